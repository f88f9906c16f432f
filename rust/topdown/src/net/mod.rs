//! Prediction with a server that has the last word.
//!
//! The owner counts its ticks and stamps each order with one. The server replays the orders at the
//! same counts, and does not run ahead of the count that the owner has confirmed. So both walk the
//! same way however the packets are delayed, and a pose can be compared with the very tick that
//! predicted it. A unit at rest causes no traffic.
//!
//! All of an owner's units share one count, so one small packet confirms it for them all. Poses go
//! down in batches: coarse and unreliable ones while a unit moves, and an exact one when it rests.

mod batch;
#[cfg(test)]
mod batch_tests;
mod correction;
mod owner;
mod server;
#[cfg(test)]
mod tests;
mod wire;

pub use batch::{InputBatch, PoseBatch, Report, updates_in_packets};
pub use correction::{Correction, glide};
pub use owner::{Owner, Verdict};
pub use server::Server;
pub use wire::{Command, Input, MAX_PACKET, Message, Pose, Status, Update};

/// Ticks between packets while something is happening.
pub const SEND_EVERY: u32 = 2;

/// Ticks between poses while this many units move. A crowd hides the coarser motion.
pub fn pose_interval(moving_units: usize) -> u32 {
    const CROWD: usize = 32;
    SEND_EVERY + u32::from(moving_units > CROWD)
}
