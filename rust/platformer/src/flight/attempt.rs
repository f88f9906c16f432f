//! What a flyer learns in one order, and what it does about things in the way that the terrain does not hold.

use crate::geometry::Vec2;
use crate::motor::StallDetector;
use crate::traversal::link::Passage;

use super::airways::Leg;
use super::flyer::CutOff;

/// Sidesteps in one place before it gives up.
const MAX_SETBACKS: u32 = 6;
/// Cells: the first sidestep, and the headway after which a setback is in another place.
const SIDESTEP: f64 = 1.5;
const HEADWAY: f64 = 3.0;

/// What a flyer learns in the course of one order.
#[derive(Debug, Default)]
pub struct Attempt {
    /// `None` while the waypoints are not for this order.
    pub(super) plan: Option<Plan>,
    pub(super) recovery: Recovery,
    /// Only a flyer in a crowd keeps this.
    pub(super) cut_off: Option<CutOff>,
    /// The link at the end of the waypoints, and the rest of the way from there.
    pub(super) onward: Option<(Passage, Vec<Leg>)>,
}

/// What the waypoints were found for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub aim: Vec2,
    pub age: f64,
    pub is_complete: bool,
    /// The path only leads round something, and another is planned from its end.
    pub is_sidestep: bool,
}

#[derive(Debug, Default)]
pub(super) struct Recovery {
    setbacks: u32,
    /// Pixels that were left to go at the first of them.
    remaining: f64,
    /// Where the first of them was.
    pub blocked_at: Option<Vec2>,
    pub stall: StallDetector,
    /// The id of a custom link for each time that it has failed.
    pub failed_links: Vec<u64>,
}

impl Recovery {
    pub fn has_had_setbacks(&self) -> bool {
        self.setbacks > 0 || !self.failed_links.is_empty()
    }

    /// A link gets a second try.
    pub fn allows(&self, link: u64) -> bool {
        self.failed_links.iter().filter(|it| **it == link).count() < 2
    }

    /// The pixels to step to the right of its way, further and to the other side each time, or
    /// `None` when it has tried enough. `remaining` is the distance left to go.
    pub fn sidestep(&mut self, at: Vec2, remaining: f64, cell: f64) -> Option<f64> {
        if self.setbacks == 0 || remaining < self.remaining - HEADWAY * cell {
            (self.setbacks, self.remaining, self.blocked_at) = (0, remaining, Some(at));
        }
        self.setbacks += 1;
        let side = if self.setbacks.is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        (self.setbacks <= MAX_SETBACKS).then(|| side * f64::from(self.setbacks) * SIDESTEP * cell)
    }
}
