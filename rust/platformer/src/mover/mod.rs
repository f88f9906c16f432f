//! Things that move, or switch on and off, in a repeating cycle: how they are learned, and where they
//! will be.
//!
//! A [`Mover`] is one cycle, and never changes. Where each is in its cycle changes on every tick, and
//! is in the [`Moment`] that the game puts in the level's [`Clock`].

mod cycle;
mod history;
mod learner;
mod moment;
mod running;
#[cfg(test)]
mod tests;
mod turned;

pub(crate) use cycle::{Deck, heights_at_risk};
pub use cycle::{FRAME, Mover, MoverShape, Pose};
pub use learner::{Forecast, Learner, Status, patience};
pub use moment::{Clock, Loose, Moment};
pub use running::Running;
