//! One physics tick of a `FlyingAgent2D` whose parent is no physics body.

use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::motor::FloatingMotor;

use super::FlyingAgent2D;
use crate::platformer::agents::crowd::Frame;
use crate::platformer::agents::node::{AgentNode, BodilessMotor};
use crate::platformer::agents::setup::NOWHERE;

impl BodilessMotor for FloatingMotor {
    /// A flyer keeps its own velocity.
    fn push(&mut self, _: Vec2) {}
}

impl FlyingAgent2D {
    pub(super) fn move_bodiless(&mut self, frame: Frame) {
        let (offset, speed_multiplier) = (self.shared.feet_offset(), self.shared.speed_scale());
        let target = self.shared.target_in(frame);
        let Some(node) = &mut self.shared.bodiless else {
            return;
        };
        let (feet, has_been_moved) = node.read(offset);
        if !feet.is_finite() {
            self.shared.core.sit_out(frame.delta);
            return self.warn_once("body", NOWHERE);
        } else if has_been_moved {
            node.motor.start_afresh();
        }
        let tick = self.binding.tick(frame.delta, speed_multiplier, target);
        let step = self.shared.core.step(feet, &tick);
        let (after, has_collided) =
            (tick.air).map_or((feet + step, false), |air| node.motor.fly(feet, step, air));
        (self.shared.core).observe(feet, step, after, has_collided, &tick);
        node.write(after, offset);
    }
}
