//! A path, and how far along it the body is. Everything here is horizontal, so neither the body's
//! origin nor the height of the navmesh matters.

use crate::navmesh::Walkable;
use crate::path::{Link, Path};
use crate::space::{Vec2, Vec3, distance_to_segment, flat, flat_distance};

/// A first point this near to where the path was asked from is that place, snapped to the mesh.
const SAME_START: f64 = 0.75;
/// How far inside a corner one tick's straight move may pass.
const CORNER_CUT: f64 = 0.05;
/// A body pushed past a corner by up to this does not go back for it.
const PUSHED_PAST: f64 = 1.5;
/// Bounds one tick's work on a very dense path.
const MAX_POINTS_A_TICK: usize = 64;
/// A body that is off its line looks for a way past the corners within this distance.
const SHORTCUT_RANGE: f64 = 5.0;
const MAX_SHORTCUTS: usize = 4;

/// The points of a path, and the next one to walk to.
#[derive(Default)]
pub struct Route {
    points: Vec<Vec3>,
    /// Those not yet crossed, the nearest last.
    links: Vec<Link>,
    /// The length that follows each point.
    beyond: Vec<f64>,
    next: usize,
    /// The last move was meant to pass the points before this one.
    aimed: usize,
}

impl Route {
    pub fn clear(&mut self) {
        self.set(&Path::default(), Vec3::ZERO, Vec3::ZERO);
    }

    /// Joins a path that was asked for at `from`, with the body now at `position`.
    pub fn set(&mut self, path: &Path, from: Vec3, position: Vec3) {
        let points = &path.points;
        points.clone_into(&mut self.points);
        self.links = path.links.iter().rev().copied().collect();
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
        for i in 1..=self.last_walked() {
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

    /// Drops the corners that the body has really passed, after a move along `heading`, and those
    /// within `blocked_reach`.
    pub fn pass_corners(&mut self, position: Vec2, heading: Vec2, blocked_reach: f64) {
        while self.next < self.last_walked() {
            let corner = self.point(self.next);
            let offset = position - corner;
            let is_past = self.next > 0
                && offset.dot(corner - self.point(self.next - 1)) >= 0.0
                && offset.dot(self.point(self.next + 1) - corner) >= 0.0;
            let reach = if is_past { PUSHED_PAST } else { blocked_reach };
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
        for i in (self.next..=self.last_walked()).take(MAX_POINTS_A_TICK) {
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

    /// The last move went elsewhere than it was aimed.
    pub fn forget_aim(&mut self) {
        self.aimed = self.next;
    }

    /// Drops the corners that a body off its line can walk straight past. Returns whether it can
    /// walk straight to the next one.
    pub fn take_shortcuts(&mut self, feet: Vec3, ground: &dyn Walkable) -> bool {
        let first = self.next;
        while self.next < self.last_walked().min(first + MAX_SHORTCUTS)
            && flat_distance(feet, self.points[self.next]) < SHORTCUT_RANGE
            && ground.is_straight_walk(feet, self.points[self.next + 1])
        {
            self.next += 1;
        }
        let next = self.ahead().first();
        self.next > first || next.is_none_or(|&it| ground.is_straight_walk(feet, it))
    }

    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    /// The id and the ends of the next link, if only `reach` is left to walk to it.
    pub fn link_within(&self, position: Vec2, reach: f64) -> Option<(u64, Vec3, Vec3)> {
        let link = self.links.last()?;
        let left = self.length_from(position) - self.beyond[link.start];
        (left <= reach).then(|| {
            (
                link.id,
                self.points[link.start],
                self.points[link.start + 1],
            )
        })
    }

    /// Goes on from the far end of the next link.
    pub fn pass_link(&mut self) {
        if let Some(link) = self.links.pop() {
            self.next = (link.start + 2).min(self.last_walked());
            self.aimed = self.next;
        }
    }

    /// Moves each point that is still of use, as its region has moved.
    pub fn carry(&mut self, moved: impl Fn(Vec3) -> Vec3) {
        for point in self.points.iter_mut().skip(self.next.saturating_sub(1)) {
            *point = moved(*point);
        }
    }

    /// The start of the next link, or else the end.
    fn last_walked(&self) -> usize {
        let end = self.points.len().saturating_sub(1);
        self.links.last().map_or(end, |link| link.start)
    }

    fn point(&self, index: usize) -> Vec2 {
        flat(self.points[index])
    }
}
