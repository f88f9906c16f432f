//! One physics tick of `FlyingAgent2D`: read the body, step the core, and apply the result.

use super::FlyingAgent2D;
use crate::platformer::agents::crowd::Frame;
use crate::platformer::agents::node::AgentNode;
use crate::platformer::agents::setup::NOWHERE;

impl FlyingAgent2D {
    pub(super) fn move_body(&mut self, frame: Frame) {
        let (delta, target) = (frame.delta, self.shared.target_in(frame));
        let offset = self.shared.feet_offset();
        let speed_multiplier = self.shared.speed_scale();
        let Some(motor) = &mut self.shared.motor else {
            return;
        };
        let feet = motor.origin() + offset;
        if !feet.is_finite() {
            self.shared.core.sit_out(delta);
            return self.warn_once("body", NOWHERE);
        }
        if let Some(velocity) = motor.push() {
            self.shared.core.set_velocity(velocity);
        }
        let tick = self.binding.tick(delta, speed_multiplier, target);
        let step = self.shared.core.step(feet, &tick);
        let has_collided = motor.fly(step / delta, tick.profile.pass_through_one_way);
        self.shared
            .core
            .observe(feet, step, motor.origin() + offset, has_collided, &tick);
        if self.shared.core.is_at_rest() {
            motor.halt();
        }
    }
}
