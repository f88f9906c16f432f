//! Jumps, falls and drops.

pub mod arcs;
pub mod cutter;
mod envelope;
pub mod find;
pub mod flood;
mod playback;
mod slide;
mod steep_face;

pub(crate) use envelope::{Gate, JumpEnvelope, Launch, steer};
pub(crate) use playback::ArcPlayback;
pub(crate) use slide::Slide;
