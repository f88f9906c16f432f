//! The data that users edit in the inspector, save, or get back from a query.

pub mod graph_data;
pub mod movement_profile;
pub mod nav_path;
pub mod nav_reach;
pub mod tile_types;
