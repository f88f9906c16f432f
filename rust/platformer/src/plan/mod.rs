//! Graph to route: the quickest way between two places, and its shape in the world.

pub mod budget;
mod heuristic;
mod path;
mod reach;
mod route;
mod search;

pub use path::Path;
pub use route::Route;
pub(crate) use search::QueryFilter;
