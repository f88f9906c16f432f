//! A dash along a level floor, which a walker makes wherever that pays.

use crate::geometry::Vec2;
use crate::margins;
use crate::motor::{Body, Motion, State, StepContext, way_left};
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::traversal::moves::Move;

use super::segment::WalkSegment;

/// The share of a tick's way that a body must make, or else a wall has ended the dash.
const LEAST_PROGRESS: f64 = 0.5;

/// A dash on the ground that a body is in the middle of.
#[derive(Debug)]
pub struct GroundDash {
    /// The x that it ends at.
    pub end: f64,
    /// Negative to the left.
    speed: f64,
    is_told: bool,
}

impl GroundDash {
    /// One from where the body is, if it fits on `segment` and saves more than a move costs. A body
    /// that has been slowed down, or must crouch, does not dash.
    pub fn along(segment: &WalkSegment, body: &Body, context: &StepContext) -> Option<Self> {
        let (walker, x) = (context.walker, body.feet.x);
        let abilities = &walker.abilities;
        let (distance, seconds) = (
            abilities.dash_distance,
            f64::from(abilities.dash_ticks) * walker.dt,
        );
        let remaining = segment.remaining(x);
        let pays = distance / (walker.speed * context.speed_multiplier) > seconds + abilities.cost;
        let end = x + distance.copysign(remaining);
        let can = body.on_floor && body.carry == Vec2::ZERO && context.speed_multiplier >= 1.0;
        let can =
            can && !body.is_crouched && !segment.is_low(x, end + margins::SIDE.copysign(remaining));
        let after = (walker.inertia).map_or(0.0, |it| it.runway(walker.speed, walker.dt));
        (pays && can && remaining.abs() >= distance + after && segment.is_level(x, end)).then(
            || Self {
                end,
                speed: (end - x) / seconds,
                is_told: false,
            },
        )
    }
}

impl Maneuver for GroundDash {
    fn step(&mut self, body: &Body, _: &mut Vec2, context: &StepContext) -> Motion {
        let speed = self
            .speed
            .abs()
            .min((self.end - body.feet.x).abs() / context.dt);
        let mut motion = Motion::along_floor(speed.copysign(self.speed), context);
        motion.press.dash = !self.is_told;
        motion
    }

    fn observe(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        *velocity = Vec2::X * context.walker.speed.copysign(self.speed);
        let is_stopped = moved.x.abs() < LEAST_PROGRESS * motion.velocity.x.abs() * motion.duration;
        if is_stopped || way_left(body.feet.x, self.end) * self.speed <= 0.0 {
            Progress::Landing(body.feet.x)
        } else {
            Progress::Underway
        }
    }

    fn state(&self) -> Option<State> {
        Some(State::Dashing)
    }

    fn heading(&self, _: &StepContext) -> f64 {
        self.speed
    }

    fn take_move(&mut self) -> Option<Move> {
        let is_new = !std::mem::replace(&mut self.is_told, true);
        is_new.then_some(Move::Dash(self.speed.signum() as i8))
    }
}
