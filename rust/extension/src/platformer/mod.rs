//! The classes for 2D platformers. Each module uses only those above it in this list.
//!
//! - `resources`: the data that users edit, save or get back.
//! - `body_shape`: collision shapes as plain outlines.
//! - `scene`: the nodes of a level as plain terrain.
//! - `graph`: `NavGraph2D`, which bakes that and answers questions.
//! - `agents`: the nodes that move a body along a path.
//! - `enemies`: the behaviours that give agents orders, and their projectiles.
//! - `swarm`: `NavSwarm2D`, whose walkers have no nodes.

mod agents;
pub mod body_shape;
mod enemies;
pub mod graph;
#[cfg(feature = "probe")]
mod probe;
pub mod resources;
pub mod scene;
mod swarm;
