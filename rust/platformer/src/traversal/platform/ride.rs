//! Standing and walking on a deck.

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, StepContext};
use crate::terrain::PlatformState;
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::maneuver::Maneuver;
use crate::walker::Walker;

/// Staying on a deck from one stop to the next, for this many seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ride(pub f64);

/// A body on a deck.
#[derive(Debug, Default)]
pub(crate) struct Rider {
    pub platform: u64,
    /// Seconds to the stop at which it means to get off.
    pub ride_left: f64,
    /// Pixels from the middle of the deck, after the last move.
    pub offset: f64,
    /// Seconds for which it has wanted to get off.
    pub overstay: f64,
    /// Whether the platform was, in the last tick, at the stop at which it means to get off.
    pub was_at_exit: bool,
}

impl Traverse for Ride {
    fn kind(&self) -> LinkKind {
        LinkKind::Ride
    }

    fn duration(&self, _: [Vec2; 2], _: &Walker) -> f64 {
        self.0
    }

    fn begin(&self, _: [Vec2; 2], _: &Walker) -> Option<Box<dyn Maneuver>> {
        None
    }

    fn outruns_walking(&self) -> bool {
        true
    }
}

impl Rider {
    pub fn on(platform: &PlatformState, body: &Body) -> Self {
        Self {
            platform: platform.id,
            offset: body.feet.x - platform.top_center.x,
            ..Self::default()
        }
    }

    /// One tick toward an offset from the middle of the deck, or else of standing still.
    pub fn step(&self, target: Option<f64>, velocity: &mut Vec2, context: &StepContext) -> Motion {
        let speed = |target| context.approach(self.way_to(target, context), velocity.x);
        *velocity = Vec2::X * target.map_or(0.0, speed);
        Motion::along_floor(velocity.x, context)
    }

    /// Pixels to an offset from the middle of the deck.
    pub fn way_to(&self, offset: f64, context: &StepContext) -> f64 {
        let middle = (context.platform(self.platform)).map_or(0.0, |it| it.top_center.x);
        context.way_left(middle + self.offset, middle + offset)
    }
}
