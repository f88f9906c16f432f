//! `NavAgent2D` and `FlyingAgent2D`.
//!
//! A member that both have is declared once in `class`, and its logic is a function in `orders`,
//! `questions` or `tick`, generic over [`node::AgentNode`]. `walking` and `flying` hold what differs.

mod bodiless;
mod class;
mod company;
mod crowd;
mod flying;
pub mod host;
mod links;
pub mod node;
mod orders;
pub mod ownership;
mod questions;
pub mod setup;
pub mod target;
mod tick;
mod walking;

pub use flying::FlyingAgent2D;
pub use walking::NavAgent2D;
