//! Plane geometry in pixels, with y pointing down.
//!
//! Everything is double precision, so that one set of tolerances holds at any distance from the
//! origin.

mod aabb;
mod chunk_grid;
mod convex;
pub(crate) mod polyline;
pub mod shapes;
mod span;
mod up;

pub use aabb::Aabb;
pub(crate) use chunk_grid::{ChunkGrid, ChunkKey};
pub use convex::Convex;
pub use glam::{DAffine2 as Transform, DVec2 as Vec2};
pub use span::Span;
pub use up::Up;
