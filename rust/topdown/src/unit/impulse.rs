//! Knockback and dashes: motion that interrupts an order.

use super::{Issuer, Step, Surroundings, Unit};
use crate::space::{Vec2, Vec3, flat};

/// A push, and how much of it is left.
pub(super) struct Impulse {
    velocity: Vec2,
    duration: f64,
    left: f64,
    /// A dash keeps its speed, and turns the unit. A knockback fades.
    is_dash: bool,
}

impl Unit {
    /// Suspends it for `seconds`, over which the push fades.
    pub fn knock_back(&mut self, velocity: Vec3, seconds: f64) {
        self.suspend(seconds, Issuer::Authority);
        if self.crossing.is_none() {
            self.push(flat(velocity), seconds, false);
            if velocity.y > 0.0 {
                self.mover.launch(velocity.y);
            }
        }
    }

    pub fn dash(&mut self, direction: Vec2, distance: f64, speed: f64) {
        if self.crossing.is_none() && direction != Vec2::ZERO && speed > 0.0 {
            self.push(
                direction.normalize_or_zero() * speed,
                distance / speed,
                true,
            );
        }
    }

    /// Whether a knockback or a dash is moving it.
    pub fn is_displaced(&self) -> bool {
        self.impulse.is_some()
    }

    pub(super) fn end_knockback(&mut self) {
        if let Some(impulse) = self.impulse.as_mut().filter(|it| !it.is_dash) {
            impulse.left = 0.0;
        }
    }

    fn push(&mut self, velocity: Vec2, duration: f64, is_dash: bool) {
        if duration > 0.0 {
            self.halt();
            self.impulse = Some(Impulse {
                velocity,
                duration,
                left: duration,
                is_dash,
            });
        }
    }

    pub(super) fn take_impulse(&mut self, around: &mut Surroundings) -> (Step, Option<Vec2>) {
        let Some(mut impulse) = self.impulse.take() else {
            return (Step::Leave, None);
        };
        let time = impulse.left.min(around.dt);
        let share = if impulse.is_dash {
            1.0
        } else {
            (impulse.left - time / 2.0) / impulse.duration
        };
        impulse.left -= time;
        let ground = (!around.settings.can_leave_navmesh).then_some(around.ground);
        let motion = around.crowd.force(
            around.agent,
            impulse.velocity * share * time,
            ground,
            around.dt,
        );
        let heading = impulse
            .is_dash
            .then(|| impulse.velocity.normalize_or_zero());
        self.mover.pause();
        self.walking.excuse(around);
        if impulse.left > 1e-9 {
            self.impulse = Some(impulse);
        } else {
            self.walking.leave_line();
            self.mover.repath();
        }
        (self.slide(around, motion), heading)
    }
}
