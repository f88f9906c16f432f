//! Orders to motion: what the body should do this tick.
//!
//! The caller repeats three things: [`WalkingAgent::step`], having a motor carry out the motion, and
//! [`WalkingAgent::observe`]. Then it takes the events.

mod base;
mod crossing;
mod follower;
pub(crate) mod order;
mod queue;
mod suspension;
#[cfg(test)]
mod tests;
pub(crate) mod threat;
mod tick;
mod turning;
mod walking;
pub(crate) mod warp;

pub use base::{Agent, Locomotion};
pub use crossing::Exit;
pub use order::{Event, Outcome, TargetState};
pub(crate) use suspension::Suspension;
pub use tick::{Map, Tick};
pub(crate) use walking::pursuit::{Aim, Pursuit};
pub use walking::{GraphNeed, Walking, WalkingAgent};
