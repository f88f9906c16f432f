//! Crawling on walls and ceilings. The body's shape does not turn, so the outlines of the grown pieces
//! are where its feet go. Those that are not floors are its faces.

mod face;
pub mod find;
mod mount;
pub mod outline;
mod pounce;
mod transfer;

pub(crate) use face::Face;
pub(crate) use transfer::{Transfer, Way};

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, StepContext};

/// One tick that takes the feet to `target`, with no gravity, through any one-way floor.
pub(crate) fn motion_to(target: Vec2, body: &Body, context: &StepContext) -> Motion {
    Motion {
        velocity: (target - body.feet) / context.dt - body.carry,
        duration: context.dt,
        passes_one_way: true,
        ..Motion::default()
    }
}

/// Pixels that a crawler goes in this tick.
pub(crate) fn stride(context: &StepContext) -> f64 {
    context.walker.crawl_speed() * context.speed_multiplier * context.dt
}
