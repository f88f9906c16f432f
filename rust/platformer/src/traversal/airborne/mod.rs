//! Jumps, falls and drops.

pub mod arcs;
mod envelope;
pub mod find;
pub mod flood;
mod playback;
mod slide;
mod steep_face;

pub(crate) use envelope::{Gate, JumpEnvelope, Launch};
pub(crate) use slide::Slide;
