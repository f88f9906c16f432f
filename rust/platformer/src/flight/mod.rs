//! Bodies that fly: where they fit, the way between two places, and flying it.
//!
//! Nothing is baked ahead. The grid of the open air is worked out a block at a time, as searches
//! reach it, so it has no edge and empty space costs nothing.

mod airspace;
mod airways;
mod attempt;
mod clearance;
mod escape;
mod flyer;
mod grid;
mod reach;
mod search;
#[cfg(test)]
mod tests;
mod traffic;
mod waypoints;
mod zones;

pub use airspace::Airspace;
pub use airways::Airways;
pub use clearance::AirSpec;
pub use flyer::{Flyer, Flying, State, Tick};
pub use reach::AirReach;

use crate::limits;
use crate::settings::{Sanitizer, Settings, ZERO_OR_MORE, check_ranges};

/// A flyer's size and how it moves, as the user wrote them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlightProfile {
    pub fly_speed: f64,
    pub acceleration: f64,
    pub width: f64,
    pub height: f64,
    pub pass_through_one_way: bool,
}

impl Default for FlightProfile {
    fn default() -> Self {
        Self {
            fly_speed: 5.0,
            acceleration: 30.0,
            width: 0.8,
            height: 0.8,
            pass_through_one_way: true,
        }
    }
}

impl Settings for FlightProfile {
    fn sanitize(&mut self, sanitizer: &mut Sanitizer) {
        check_ranges!(sanitizer, self,
            fly_speed: 0.01..=1000.0,
            acceleration: ZERO_OR_MORE,
            width: 0.01..=limits::MAX_BODY_SIZE,
            height: 0.01..=limits::MAX_BODY_SIZE,
        );
    }
}
