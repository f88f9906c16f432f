//! The classes for 2D platformers.

mod agent;
mod agent_class;
mod agent_warnings;
mod enemies;
pub mod figure;
mod flying;
pub mod graph;
pub mod graph_data;
mod movement_profile;
pub mod moving_platform;
mod nav_path;
mod one_way;
#[cfg(feature = "probe")]
mod probe;
mod quarry;
pub mod scene;
mod tenancy;
mod tile_types;
