//! Graph to route: the quickest way between two places, and its shape in the world.

mod estimate;
mod path;
mod reach;
mod route;
mod search;

pub use path::Path;
pub use route::Route;
pub(crate) use search::Obstructions;
