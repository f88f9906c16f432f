//! One physics tick of `FlyingAgent2D`: read the body, step the core, and apply the result.

use super::FlyingAgent2D;
use crate::platformer::agents::node::AgentNode;

impl FlyingAgent2D {
    pub(super) fn move_body(&mut self, delta: f64) {
        let offset = self.shared.feet_offset();
        let speed_multiplier = self.shared.speed_scale();
        let Some(motor) = &mut self.shared.motor else {
            return;
        };
        let feet = motor.origin() + offset;
        if !feet.is_finite() {
            self.shared.core.sit_out(delta);
            let message = "its body's position is not finite. Look for a division by zero in the script that sets it";
            return self.warn_once("body", message);
        }
        if let Some(velocity) = motor.push() {
            self.shared.core.set_velocity(velocity);
        }
        let target = self
            .shared
            .core
            .has_target()
            .then(|| self.shared.target.read())
            .flatten();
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
