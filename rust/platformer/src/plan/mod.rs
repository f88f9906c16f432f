//! Graph to route: the quickest way between two places, and its shape in the world.

mod answer;
#[cfg(any(test, feature = "bench"))]
mod baseline;
pub mod budget;
mod field;
mod filter;
mod flood;
mod heuristic;
mod path;
mod reach;
mod route;
mod search;
pub(crate) mod shared;
pub(crate) mod timed;
mod zones;

pub use crate::terrain::NavigationLayers;
pub use answer::Answer;
pub(crate) use field::{GoalField, Leg};
pub(crate) use filter::QueryFilter;
pub use path::Path;
pub use reach::{GroundReach, ReachMap};
pub use route::Route;
