//! Air jumps, wall jumps and slides, dashes, ledge grabs and springs, alone or one after another.
//!
//! Each move sets the vertical speed anew, so a trip through the air is a chain of legs, and each leg
//! is flooded as a plain jump is. The chains from one place form a tree, which `search` explores
//! cheapest first, and only toward what plain links reach late or never.

mod bound;
pub mod find;
mod interests;
pub mod ladder;
mod leg;
mod plain_contacts;
mod playback;
mod search;
mod sequence;
mod tracer;
mod trail;
mod travel_times;

pub(crate) use playback::MovePlayback;
pub use sequence::Move;
pub(crate) use sequence::{Action, MoveSequence};
