//! The classes for 2D platformers.

mod agent;
mod agent_class;
mod drawing;
mod enemies;
mod flying;
mod graph;
mod graph_data;
mod movement_profile;
mod moving_platform;
mod nav_path;
mod one_way;
#[cfg(feature = "probe")]
mod probe;
mod scene;
mod tile_types;
