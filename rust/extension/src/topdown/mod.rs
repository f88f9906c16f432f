//! The classes for click to move in 3D.
//!
//! They call each other and the user's scripts, and any of those may call back. So whatever leaves
//! a class does so under its `base_mut()` guard.

mod animator;
mod checks;
mod convert;
mod executors;
mod input;
mod marker;
mod mover;
mod paths;
mod tuning;
mod unit;
mod watch;
