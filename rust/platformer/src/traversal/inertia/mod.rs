//! Jumps, falls, drops and moves for a body whose sideways speed takes time to change.
//!
//! The flood proposes an arc as if steering were instant. Going back from its landing, tick by tick,
//! then gives the places and speeds from which the rest of it can still be done. The arc is kept if a
//! run-up leads into the first of those sets, and the body is steered so that it stays in the others.

mod arc;
pub mod find;
pub mod fit;
mod guide;
mod phase_set;
mod playback;
mod rise;
mod run_up;
mod tumble;

pub(crate) use arc::{Departure, InertialArc};
pub(crate) use run_up::{RunUp, Stride};
pub(crate) use tumble::Tumble;
