//! Things that units walk round, and that are not in the navmesh.

use crate::space::{STOREY, Vec2, Vec3, distance_to_segment, flat, share_of_segment};

/// A disc, an outline, or both.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Obstacle {
    /// The caller's name for it.
    pub id: u64,
    pub position: Vec3,
    pub height: f64,
    pub velocity: Vec2,
    pub radius: f64,
    /// Relative to `position`.
    pub outline: Vec<Vec2>,
}

impl Obstacle {
    /// Visits the centres and radii of discs that stand for what is within `range` of a unit. An
    /// outline is a row of points, `spacing` apart, and does not hold in a unit that is inside it.
    pub(super) fn visit_discs(
        &self,
        feet: Vec3,
        range: f64,
        spacing: f64,
        mut visit: impl FnMut(Vec2, f64),
    ) {
        if !(-STOREY..self.height.max(STOREY)).contains(&(feet.y - self.position.y)) {
            return;
        }
        let (centre, point) = (flat(self.position), flat(feet - self.position));
        if self.radius > 0.0 && point.length() < range + self.radius {
            visit(centre, self.radius);
        }
        let mut near = self
            .edges()
            .filter(|&(a, b)| distance_to_segment(point, a, b) < range)
            .peekable();
        if near.peek().is_none() || self.encloses(point) {
            return;
        }
        for (a, b) in near {
            let (nearest, stride) = (
                share_of_segment(point, a, b),
                spacing / a.distance(b).max(spacing),
            );
            for count in [-2.0, -1.0, 0.0, 1.0, 2.0] {
                visit(
                    centre + a.lerp(b, (nearest + count * stride).clamp(0.0, 1.0)),
                    0.0,
                );
            }
        }
    }

    /// Whether a unit of this radius cannot stand at `point`.
    pub(super) fn covers(&self, point: Vec2, radius: f64) -> bool {
        let point = point - flat(self.position);
        self.radius > 0.0 && point.length() < self.radius + radius
            || self
                .edges()
                .any(|(a, b)| distance_to_segment(point, a, b) < radius)
            || self.encloses(point)
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let corners = self.outline.iter().copied();
        corners.clone().zip(corners.cycle().skip(1))
    }

    fn encloses(&self, point: Vec2) -> bool {
        let is_crossed = |&(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        self.edges().filter(is_crossed).count() % 2 == 1
    }
}
