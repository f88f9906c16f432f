//! The classes for 2D platformers.

mod agent;
mod drawing;
mod graph;
mod movement_profile;
mod nav_path;
#[cfg(feature = "probe")]
mod probe;
mod scene;
