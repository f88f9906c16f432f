//! A target, watched from tick to tick.

use crate::geometry::Vec2;

use super::Actor;

/// Seconds off the floor after which a target is climbing or flying rather than jumping.
const JUMP_TIME: f64 = 1.0;
/// Seconds over which its velocity is averaged, since not every game moves it on every tick.
const SMOOTHING: f64 = 0.05;
/// Seconds for which it must keep going one way to count as on the move.
const STEADY_TIME: f64 = 0.3;

/// The one that an enemy is after, as it is in this tick.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub body: Actor,
    /// The same, but where it took off while it is in a jump.
    pub(super) settled: Actor,
    /// Seconds on the brain's clock.
    pub(super) now: f64,
    velocity: Vec2,
    air_time: f64,
    steady_time: f64,
}

impl Target {
    pub(super) fn new(body: Actor, now: f64) -> Self {
        Self {
            body,
            settled: body,
            now,
            velocity: Vec2::ZERO,
            air_time: 0.0,
            steady_time: 0.0,
        }
    }

    pub(super) fn watch(&mut self, body: Actor, now: f64) {
        let dt = now - self.now;
        if dt > 0.0 {
            let measured = (body.feet - self.body.feet) / dt;
            let before = self.traversal();
            self.velocity = self.velocity.lerp(measured, (dt / SMOOTHING).min(1.0));
            let keeps_going = before.dot(self.traversal()) > 0.0;
            self.steady_time = if keeps_going {
                self.steady_time + dt
            } else {
                0.0
            };
        }
        self.air_time = if body.is_airborne {
            self.air_time + dt
        } else {
            0.0
        };
        (self.body, self.now) = (body, now);
        if !self.is_jumping() {
            self.settled = body;
        }
    }

    pub(super) fn is_jumping(&self) -> bool {
        self.body.is_airborne && self.air_time < JUMP_TIME
    }

    pub(super) fn is_on_the_move(&self) -> bool {
        self.steady_time >= STEADY_TIME
    }

    /// Its velocity, if it is steadily moving away from `point`.
    pub(super) fn flight_from(&self, point: Vec2) -> Option<Vec2> {
        let velocity = self.traversal();
        (self.is_on_the_move() && velocity.dot(self.body.feet - point) > 0.0).then_some(velocity)
    }

    /// The part of its velocity that it is likely to keep.
    pub(super) fn traversal(&self) -> Vec2 {
        match self.velocity {
            velocity if velocity.length() < 1.0 => Vec2::ZERO,
            velocity if self.is_jumping() => velocity.with_y(0.0),
            velocity => velocity,
        }
    }
}
