//! A path, and how far along it the body is. Everything here is horizontal, so neither the body's
//! origin nor the height of the navmesh matters.

use crate::space::{Vec2, Vec3, distance_to_segment, flat, flat_distance};

/// A first point this near to where the path was asked from is that place, snapped to the mesh.
const SAME_START: f64 = 0.75;
/// How far inside a corner one tick's straight move may pass.
const CORNER_CUT: f64 = 0.05;
/// A blocked body gives up on a corner this near: it may be wider than the mesh was baked for.
const BLOCKED_CORNER: f64 = 0.6;
/// A body pushed past a corner by up to this does not go back for it.
const PUSHED_PAST: f64 = 1.5;
/// Bounds one tick's work on a very dense path.
const MAX_POINTS_A_TICK: usize = 64;

#[derive(Default)]
pub struct Route {
    points: Vec<Vec3>,
    /// The length that follows each point.
    beyond: Vec<f64>,
    next: usize,
    /// The last move was meant to pass the points before this one.
    aimed: usize,
}

impl Route {
    pub fn clear(&mut self) {
        self.set(&[], Vec3::ZERO, Vec3::ZERO);
    }

    /// Joins a path that was asked for at `from`, with the body now at `position`.
    pub fn set(&mut self, points: &[Vec3], from: Vec3, position: Vec3) {
        points.clone_into(&mut self.points);
        self.beyond.clear();
        self.beyond.resize(points.len(), 0.0);
        for i in (1..points.len()).rev() {
            self.beyond[i - 1] = self.beyond[i] + flat_distance(points[i - 1], points[i]);
        }
        (self.next, self.aimed) = (0, 0);
        if points
            .first()
            .is_some_and(|&it| flat_distance(it, from) <= SAME_START)
        {
            self.join(flat(position));
        }
    }

    /// On a slope the start snaps to a point behind the body, and so may the points after it.
    fn join(&mut self, position: Vec2) {
        let reach = 2.0 * position.distance(self.point(0));
        let mut nearest = f64::INFINITY;
        for i in 1..self.points.len() {
            if self.beyond[0] - self.beyond[i - 1] > reach {
                break;
            }
            let distance = distance_to_segment(position, self.point(i - 1), self.point(i));
            if distance <= nearest {
                (nearest, self.next) = (distance, i);
            }
        }
    }

    pub fn ahead(&self) -> &[Vec3] {
        &self.points[self.next..]
    }

    pub fn end(&self) -> Option<Vec3> {
        self.points.last().copied()
    }

    pub fn length_from(&self, position: Vec2) -> f64 {
        let next = self.ahead().first();
        next.map_or(0.0, |&next| {
            position.distance(flat(next)) + self.beyond[self.next]
        })
    }

    /// Drops the corners that the body has really passed, after a move along `heading`.
    pub fn pass_corners(&mut self, position: Vec2, heading: Vec2, is_blocked: bool) {
        while self.next + 1 < self.points.len() {
            let corner = self.point(self.next);
            let offset = position - corner;
            let is_past = self.next > 0
                && offset.dot(corner - self.point(self.next - 1)) >= 0.0
                && offset.dot(self.point(self.next + 1) - corner) >= 0.0;
            let reach = match (is_past, is_blocked) {
                (true, _) => PUSHED_PAST,
                (false, true) => BLOCKED_CORNER,
                (false, false) => 0.0,
            };
            let was_walked = self.next < self.aimed && offset.dot(heading) >= -CORNER_CUT;
            if !was_walked && offset.length() > reach {
                break;
            }
            self.next += 1;
        }
    }

    /// The point `distance` further on, or the corner before it if a straight move would cut that.
    pub fn aim(&mut self, position: Vec2, distance: f64) -> Vec2 {
        let (mut reached, mut left) = (position, distance);
        for i in (self.next..self.points.len()).take(MAX_POINTS_A_TICK) {
            self.aimed = i;
            let gap = reached.distance(self.point(i));
            let target = reached.move_towards(self.point(i), left);
            let cuts =
                |corner| distance_to_segment(self.point(corner), position, target) > CORNER_CUT;
            if (self.next..i).any(cuts) {
                break;
            }
            (reached, left) = (target, left - gap);
            if left <= 0.0 {
                break;
            }
        }
        reached
    }

    fn point(&self, index: usize) -> Vec2 {
        flat(self.points[index])
    }
}
