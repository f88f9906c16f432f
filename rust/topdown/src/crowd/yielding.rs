//! How a unit with no order makes the room that it is asked for.

use super::{Agent, Shove};
use crate::navmesh::Walkable;
use crate::space::{Vec2, flat};

/// The radii from its place that are enough to let anyone by. Only an order drives it further.
const LEASH: f64 = 2.5;
/// How many times longer than the shove a slide along a wall may be.
const MAX_SLIDE: f64 = 20.0;

impl Shove {
    /// Whether it comes from a unit with an order, or on behalf of one.
    pub(super) fn is_for_order(&self) -> bool {
        self.rank.priority >= 0.0
    }
}

impl Agent {
    /// The direction from its place, if it has been pushed further than stepping aside takes.
    fn strays(&self) -> Option<Vec2> {
        let (outward, distance) = (flat(self.feet) - self.home?).normalize_and_length();
        (distance >= LEASH * self.settings.radius).then_some(outward)
    }

    /// The move that it answers a shove with.
    pub(super) fn yield_to(&self, shove: Shove, ground: &dyn Walkable, dt: f64) -> Vec2 {
        let mut push = shove.velocity * dt;
        if let Some(outward) = self.strays().filter(|_| !shove.is_for_order()) {
            push -= outward * push.dot(outward).max(0.0);
        }
        // Pushed at a wall, it slides as far along it as gives the same room. Otherwise each unit of
        // a staggered file would pass on less than it got, and the file would wedge in a corridor.
        let slide = ground.confine(self.feet, push);
        let given = slide.dot(push);
        if shove.is_pressing && given > 1e-12 {
            slide * (push.length_squared() / given).min(MAX_SLIDE)
        } else {
            push
        }
    }
}
