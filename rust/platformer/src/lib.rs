//! Navigation for 2D platformers, with no engine in it.
//!
//! ```text
//! Level ──▶ Terrain ──bake──▶ Graph ──plan──▶ Route ──follow──▶ Motion
//! ```
//!
//! Units are pixels and seconds with y down, except in a [`Profile`]. A position is a body's feet.

mod asset;
mod bake;
pub mod ballistics;
mod chunk;
pub mod effort;
pub mod enemy;
pub mod flight;
pub mod follow;
pub mod geometry;
mod graph;
pub mod gravity;
pub mod limits;
mod margins;
mod plan;
mod profile;
pub mod settings;
pub mod shuttle;
mod snapshot;
pub mod terrain;
#[cfg(test)]
mod testing;
mod walker;
mod workers;

pub use asset::{Asset, AssetError};
pub use bake::{BakeError, Job, JobError, Outcome as JobOutcome, Task, bake, chunks_baked};
pub use graph::{Deck, Docking, Graph, LinkId, LinkKind, Reach, Spot, SurfaceId};
pub use plan::{Path, Route};
pub use profile::{Profile, ProfileError};
pub use snapshot::{Snapshot, SnapshotError};
pub use walker::{Walker, WalkerError, WalkerSpec};
pub use workers::Workers;
