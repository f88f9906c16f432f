//! The follower among other agents: it says where it is going, and goes no faster than it is told.

use crate::agent::tick::Tick;
use crate::avoidance::{Advice, Intent, Turn};
use crate::geometry::Vec2;
use crate::motor::StepContext;

use super::{PathFollower, Phase};

/// What passes between the follower and its crowd in one tick.
#[derive(Debug, Default)]
pub struct Yielding {
    /// A direction, and the most pixels a second that it may go that way.
    pub speed_limit: Option<(Vec2, f64)>,
    /// Where the straight part that it has been steered along ends, if it has been.
    pub end: Option<Vec2>,
    /// The last direction of such a part.
    pub heading: Vec2,
    /// Whether another agent has slowed it down, or stopped it.
    pub is_held: bool,
    pub(super) turn: Turn,
    /// The link that it has asked for in this tick, or is on.
    pub(super) intent: Option<Intent>,
    /// In a hop, the y that the feet must be above before it goes sideways.
    pub(super) hop_over: Option<f64>,
    /// The way that it faced as it came onto a deck.
    pub(super) inward: f64,
}

impl Yielding {
    /// Notes that the body goes by `way` from `feet`, at up to `speed`, and gives the context to do so in.
    pub(super) fn pace<'a>(
        &mut self,
        [feet, way]: [Vec2; 2],
        speed: f64,
        tick: &Tick<'a>,
    ) -> StepContext<'a> {
        self.end = Some(feet + way);
        if way != Vec2::ZERO {
            self.heading = way.normalize_or_zero();
        }
        let limit = self.speed_limit.filter(|it| it.0.dot(way) > 0.0);
        let share = limit.map_or(f64::INFINITY, |it| it.1 / speed);
        self.is_held = share < tick.speed_multiplier;
        StepContext {
            speed_multiplier: tick.speed_multiplier.min(share),
            ..tick.context
        }
    }
}

impl PathFollower {
    pub fn heed(&mut self, advice: &Advice) {
        let (is_on_link, is_homing) = (self.is_committed(), matches!(self.phase, Phase::Homing(_)));
        let yielding = &mut self.yielding;
        (yielding.speed_limit, yielding.turn) = (advice.speed_limit, advice.turn);
        (yielding.end, yielding.is_held) = (None, false);
        yielding.intent.take_if(|_| !is_on_link && !is_homing);
        yielding.hop_over.take_if(|_| !is_homing);
    }

    /// The context for a walk of `way` pixels along a floor or a deck.
    pub(super) fn walking_pace<'a>(
        &mut self,
        feet: Vec2,
        way: f64,
        tick: &Tick<'a>,
    ) -> StepContext<'a> {
        if self.is_crossing() {
            self.yielding.speed_limit = None;
        }
        let context = (self.yielding).pace([feet, Vec2::X * way], tick.walker.speed, tick);
        let top_speed = context.walker.speed * context.speed_multiplier;
        if self.yielding.is_held && self.velocity.x * way > 0.0 && self.velocity.x.abs() > top_speed
        {
            self.velocity.x = top_speed.copysign(way);
        }
        context
    }

    /// Whether it is on a ladder or a deck, or between one and a floor.
    pub fn is_off_the_floors(&self) -> bool {
        matches!(
            self.phase,
            Phase::Climbing | Phase::Aboard(_) | Phase::OnLink(..)
        ) || self.timing.is_aboard()
    }

    /// Whether it stands at the end of its route.
    pub fn is_resting(&self) -> bool {
        matches!(self.phase, Phase::Resting) || self.is_at_goal
    }

    /// Whether it waits for a platform, a mover or its dash, or is being carried on its way.
    pub fn is_waiting(&self) -> bool {
        let is_aboard = matches!(self.phase, Phase::Aboard(_)) || self.timing.is_aboard();
        let is_delayed = self.is_waiting || (self.dash_cooldown > 0.0 && self.plan.is_some());
        is_delayed || (is_aboard && self.route().is_none_or(|it| !it.links.is_empty()))
    }
}
