//! The classes for click to move, in 3D and in 2D.
//!
//! They call each other and the user's scripts, and any of those may call back or free them. So
//! whatever leaves a class does so inside its `call_out`, and signals go out at the end of a tick.

mod animator;
mod body;
mod checks;
mod component;
mod convert;
mod executors;
mod group;
mod input;
mod level_checks;
mod marker;
mod mover;
mod paths;
mod tuning;
mod unit;
mod watch;
mod world;
