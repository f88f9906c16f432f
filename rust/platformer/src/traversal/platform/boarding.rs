//! Stepping between a ledge and a docked deck.

use crate::geometry::{Span, Vec2};
use crate::margins;
use crate::motor::{Body, Motion, StallDetector, State, StepContext};
use crate::terrain::PlatformState;
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::walker::Walker;

/// Onto a docked deck or off it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Boarding {
    pub platform: u64,
    pub stop: usize,
    pub is_leaving: bool,
    /// Seconds that the wait for the platform takes, on average.
    pub wait: f64,
}

#[derive(Debug)]
struct Crossing {
    boarding: Boarding,
    ledge: Vec2,
    deck: Vec2,
    speed: f64,
    stall: StallDetector,
}

impl Traverse for Boarding {
    fn kind(&self) -> LinkKind {
        LinkKind::Ride
    }

    fn duration(&self, [start, end]: [Vec2; 2], walker: &Walker) -> f64 {
        self.wait + (end.x - start.x).abs() / walker.speed
    }

    fn begin(&self, [start, end]: [Vec2; 2], _: &Walker) -> Option<Box<dyn Maneuver>> {
        let (ledge, deck) = if self.is_leaving {
            (end, start)
        } else {
            (start, end)
        };
        Some(Box::new(Crossing {
            boarding: *self,
            ledge,
            deck,
            speed: 0.0,
            stall: StallDetector::default(),
        }))
    }
}

impl Crossing {
    fn end(&self) -> Vec2 {
        if self.boarding.is_leaving {
            self.ledge
        } else {
            self.deck
        }
    }
}

impl Maneuver for Crossing {
    /// Each tick lifts the body over the higher of the two, and sets it down again.
    fn step(&mut self, body: &Body, velocity: &mut Vec2, context: &StepContext) -> Motion {
        let unslowed = StepContext {
            speed_multiplier: context.speed_multiplier.max(1.0),
            ..*context
        };
        self.speed = unslowed.approach(self.end().x - body.feet.x, velocity.x);
        *velocity = Vec2::X * self.speed;
        let heights = Span::between(self.ledge.y, self.deck.y);
        let below = body.feet.y - heights.lo;
        Motion {
            lift: if below > -margins::LEVEL {
                below + margins::LIP
            } else {
                0.0
            },
            snap: (heights.length() + 1.0).ceil(),
            ..Motion::along_floor(self.speed, context)
        }
    }

    fn observe(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        _: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        let Boarding {
            platform,
            stop,
            is_leaving,
            ..
        } = self.boarding;
        let state = context.platform(platform);
        let is_there = context.way_left(body.feet.x, self.end().x) == 0.0;
        let has_left = state.and_then(PlatformState::stop) != Some(stop);
        let is_aboard = state.is_some_and(|it| {
            (is_there && !is_leaving) || (has_left && it.holds(body.feet, 0.0, context.dt))
        });
        let has_fallen = (body.feet.y - self.ledge.y).abs() > context.walker.cell / 2.0;
        if is_aboard {
            Progress::OnPlatform(platform)
        } else if is_there && is_leaving {
            Progress::Landing(body.feet.x)
        } else if has_fallen || self.stall.is_walk_blocked(motion, moved.x) {
            Progress::Failed
        } else if has_left && !is_leaving {
            self.boarding.is_leaving = true;
            Progress::TurnedBack {
                is_link_blocked: false,
            }
        } else {
            Progress::Underway
        }
    }

    fn state(&self) -> Option<State> {
        Some(State::Riding)
    }

    fn heading(&self, _: &StepContext) -> f64 {
        self.speed.trunc()
    }
}
