//! Prediction with a server that has the last word.
//!
//! The owner counts its ticks and stamps each order with one. The server replays the orders at the
//! same counts, and does not run ahead of the count that the owner has confirmed. So both walk the
//! same way however the packets are delayed, and a pose can be compared with the very tick that
//! predicted it. A unit at rest causes no traffic.

mod correction;
mod owner;
mod server;
#[cfg(test)]
mod tests;
mod wire;

pub use correction::{Correction, glide};
pub use owner::{Owner, Verdict};
pub use server::Server;
pub use wire::{Command, Input, MAX_PACKET, Message, Pose, Status};

/// Ticks between packets while something is happening.
const SEND_EVERY: u32 = 2;
