//! A walker that has been sent somewhere does not let a belt take it away.

use crate::agent::order::Outcome;
use crate::agent::tick::Tick;
use crate::geometry::Span;
use crate::motor::{Body, Motion};

use super::WalkingAgent;

impl WalkingAgent {
    /// `motion`, or if that is to stand on a belt, the walk against it.
    pub(super) fn hold_place(&self, motion: Motion, body: &Body, tick: &Tick) -> Motion {
        let is_standing = body.on_floor
            && motion.velocity.x == 0.0
            && motion.velocity.y == 0.0
            && motion.snap > 0.0;
        if body.carry.x == 0.0
            || !is_standing
            || !self.locomotion.follower.is_at_ease()
            || self.is_suspended()
        {
            return motion;
        }
        let has_a_place = self.has_order()
            || matches!(
                self.last_outcome(),
                Some(Outcome::Arrived | Outcome::Partial)
            );
        if !has_a_place || !tick.map.graph().is_some_and(|it| it.is_on_belt(body.feet)) {
            return motion;
        }
        let top_speed = tick.walker.in_stance(body.is_crouched).speed * tick.speed_multiplier;
        Motion {
            crouches: motion.crouches,
            ..Motion::along_floor(Span::at(0.0).grown(top_speed).clamp(-body.carry.x), tick)
        }
    }
}
