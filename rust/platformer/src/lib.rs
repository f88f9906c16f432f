//! Navigation for 2D platformers, with no engine in it.
//!
//! ```text
//! Level ──▶ Terrain ──bake──▶ Graph ──plan──▶ Route ──follow──▶ Motion
//! ```
//!
//! Units are pixels and seconds with y down, except in a [`Profile`]. A position is a body's feet.

pub mod agent;
mod asset;
pub mod avoidance;
mod bake;
pub mod ballistics;
pub mod enemy;
mod explain;
pub mod flight;
pub mod geometry;
mod graph;
pub mod input;
pub mod motor;
pub mod mover;
mod plan;
mod support;
pub mod swarm;
pub mod terrain;
#[cfg(test)]
mod testing;
mod traversal;
mod walker;

pub use asset::{Asset, AssetError, Snapshot, SnapshotError};
pub use bake::{BakeError, Job, JobError, Outcome as JobOutcome, Task, bake, chunks_baked};
pub use explain::{Explanation, Question};
pub use graph::{Graph, LinkId, NavLocation, Reach, SurfaceId};
pub use plan::{Answer, GroundReach, NavigationLayers, Path, ReachMap, Route, budget};
pub use support::workers::Workers;
pub use support::{limits, settings};
pub use terrain::{Docking, PlatformState, schedule};
pub use traversal::LinkKind;
pub use traversal::link::{CustomLink, LinkFault, LinkSettings, Passage, Transport};
pub use traversal::moves::Move;
pub use walker::crawl::Crawl;
pub use walker::handling::{Control, Handling};
pub use walker::moves::Moves;
pub use walker::profile::{Profile, ProfileError};
pub use walker::{Walker, WalkerError, WalkerSpec, gravity};

use support::margins;
