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
pub mod enemy;
pub mod flight;
pub mod follow;
pub mod geometry;
mod graph;
mod plan;
mod support;
pub mod terrain;
#[cfg(test)]
mod testing;
mod walker;

pub use asset::{Asset, AssetError, Snapshot, SnapshotError};
pub use bake::{BakeError, Job, JobError, Outcome as JobOutcome, Task, bake, chunks_baked};
pub use graph::{Docking, Graph, LinkId, LinkKind, NavLocation, PlatformState, Reach, SurfaceId};
pub use plan::{Path, Route, budget};
pub use support::workers::Workers;
pub use support::{limits, settings};
pub use terrain::schedule;
pub use walker::profile::{Profile, ProfileError};
pub use walker::{Walker, WalkerError, WalkerSpec, gravity};

use support::margins;
