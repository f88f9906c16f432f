//! Ground whose edges may be walls, as with tiles, which no bake has shrunk.

use std::f64::consts::TAU;

use super::{MeshPoint, Walkable};
use crate::space::{Vec2, Vec3, flat, with_height};

const PROBES: u8 = 12;

/// Ground on which moves keep a body's radius from the edges. With a radius of 0 it is that ground.
pub struct Inset<'a, G> {
    pub ground: &'a G,
    pub radius: f64,
}

impl<G: Walkable> Inset<'_, G> {
    /// A point near `point` at which the body's rim is on the ground, as far as there is room.
    pub fn clear_of_edges(&self, point: Vec3) -> Vec3 {
        let pushed = self.push_inward(point, 0);
        if pushed == point {
            return point;
        }
        // In a tight gap the last probe wins, so going round from the other side finds the middle.
        let moved = pushed.midpoint(self.push_inward(point, PROBES / 2));
        if self.ground.contains(moved) {
            moved
        } else {
            point
        }
    }

    fn push_inward(&self, point: Vec3, first: u8) -> Vec3 {
        (first..first + PROBES).fold(point, |point, index| {
            let direction = Vec2::from_angle(TAU * f64::from(index) / f64::from(PROBES));
            let rim = point + with_height(direction * self.radius, 0.0);
            let found = self.ground.nearest(rim, self.radius + super::ON_EDGE);
            let push = found.map_or(Vec2::ZERO, |it| flat(it.position - rim));
            // The nearest ground may be on the far side of a thin wall.
            point
                + with_height(
                    if push.dot(direction) < 0.0 {
                        push
                    } else {
                        Vec2::ZERO
                    },
                    0.0,
                )
        })
    }
}

impl<G: Walkable> Walkable for Inset<'_, G> {
    fn nearest(&self, point: Vec3, reach: f64) -> Option<MeshPoint> {
        self.ground.nearest(point, reach)
    }

    fn confine(&self, from: Vec3, motion: Vec2) -> Vec2 {
        let confined = self.ground.confine(from, motion);
        if self.radius == 0.0 {
            return confined;
        }
        let end = from + with_height(confined, 0.0);
        let push = flat(self.clear_of_edges(end) - end);
        if push == Vec2::ZERO {
            confined
        } else {
            (confined + push).clamp_length_max(motion.length())
        }
    }
}
