//! What a path provider answers with.

use crate::navmesh::Walkable;
use crate::space::{Vec3, distance_to_segment, flat, flat_distance, with_height};

/// A way through the world. No points means that there is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub points: Vec<Vec3>,
    /// In the order in which they are crossed.
    pub links: Vec<Link>,
    pub reaches_goal: bool,
}

/// An off-mesh link: the segment of a path that begins at the point `start`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub start: usize,
    /// The caller's name for it.
    pub id: u64,
}

impl Path {
    /// A whole path with no links.
    pub fn through(points: Vec<Vec3>) -> Self {
        Self {
            points,
            links: Vec::new(),
            reaches_goal: true,
        }
    }

    /// Keeps a body of this radius off the corners at which the navmesh `touches_wall`.
    pub fn round_corners(
        &mut self,
        radius: f64,
        ground: &dyn Walkable,
        touches_wall: impl Fn(Vec3) -> bool,
    ) {
        self.drop_straight_points();
        let corners = self.points.clone();
        for (index, it) in corners.windows(3).enumerate() {
            let [incoming, outgoing] =
                [it[1] - it[0], it[2] - it[1]].map(|it| flat(it).normalize_or_zero());
            let outward = (incoming - outgoing).normalize_or_zero();
            let has_room = |distance: &f64| {
                ground.contains(it[1] + with_height(outward * 2.0 * distance, 0.0))
            };
            let distance = [1.2, 0.8, 0.4]
                .map(|it| it * radius)
                .into_iter()
                .find(has_room);
            if let Some(distance) =
                distance.filter(|_| !self.is_link_end(index + 1) && touches_wall(it[1]))
            {
                self.points[index + 1] += with_height(outward * distance, 0.0);
            }
        }
    }

    /// Drops each corner that a body of this radius can cut, over ground that `is_open`. On a grid of
    /// tiles, the engine's search leaves such kinks in the middle of a field.
    pub fn pull_taut(&mut self, radius: f64, is_open: impl Fn(Vec3) -> bool) {
        const STRIDE: f64 = 0.2;
        const LONGEST: f64 = 64.0;
        let is_clear = |from: Vec3, to: Vec3| {
            let (direction, length) = flat(to - from).normalize_and_length();
            let side = with_height(direction.perp() * 0.95 * radius, 0.0);
            let count = (length / STRIDE).ceil();
            let mut points = (1..count as usize).map(|it| from.lerp(to, it as f64 / count));
            length < LONGEST
                && points.all(|it| [it, it - side, it + side].into_iter().all(&is_open))
        };
        let mut index = 1;
        while index + 1 < self.points.len() {
            if !self.is_link_end(index) && is_clear(self.points[index - 1], self.points[index + 1])
            {
                self.remove(index);
            } else {
                index += 1;
            }
        }
    }

    /// Moves or adds a corner wherever a body of this radius would clip an edge, as `clear_of_edges` tells.
    pub fn bend_clear(&mut self, radius: f64, clear_of_edges: impl Fn(Vec3) -> Vec3) {
        const MOST_BENDS: usize = 64;
        const MOST_SAMPLES: f64 = 256.0;
        for index in 1..self.points.len().saturating_sub(1) {
            if !self.is_link_end(index) {
                self.points[index] = clear_of_edges(self.points[index]);
            }
        }
        let (mut index, mut bends) = (0, 0);
        while index + 1 < self.points.len() && bends < MOST_BENDS {
            let (from, to) = (self.points[index], self.points[index + 1]);
            let count = (flat_distance(from, to) / radius).floor().min(MOST_SAMPLES);
            let samples = (1..count as usize).map(|it| from.lerp(to, it as f64 / count));
            let pushes = samples
                .map(|it| (it, clear_of_edges(it)))
                .map(|(it, clear)| (clear, clear.distance(it)));
            let is_new = |it: Vec3| it.distance(from).min(it.distance(to)) > radius / 2.0;
            let is_walked = self.links.iter().all(|it| it.start != index);
            let worst = pushes
                .filter(|it| is_walked && it.1 > 0.15 * radius && is_new(it.0))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((corner, _)) = worst {
                self.points.insert(index + 1, corner);
                for link in self.links.iter_mut().filter(|it| it.start > index) {
                    link.start += 1;
                }
                bends += 1;
            } else {
                index += 1;
            }
        }
    }

    fn remove(&mut self, index: usize) {
        self.points.remove(index);
        for link in self.links.iter_mut().filter(|it| it.start > index) {
            link.start -= 1;
        }
    }

    /// The engine puts a point wherever a straight line enters another polygon.
    fn drop_straight_points(&mut self) {
        const STRAIGHT: f64 = 2e-3;
        for index in (1..self.points.len().saturating_sub(1)).rev() {
            let [before, point, after] = [index - 1, index, index + 1].map(|it| self.points[it]);
            let is_straight = distance_to_segment(flat(point), flat(before), flat(after))
                < STRAIGHT
                || flat_distance(before, point) < STRAIGHT;
            if is_straight && !self.is_link_end(index) {
                self.remove(index);
            }
        }
    }

    fn is_link_end(&self, index: usize) -> bool {
        self.links
            .iter()
            .any(|it| it.start == index || it.start + 1 == index)
    }
}
