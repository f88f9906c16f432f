//! Click-to-move, with no engine. Lengths are in metres and times in seconds; +Y is up and -Z is
//! forward. A 2D game is the same world seen from above, at height 0.

pub mod crowd;
pub mod formation;
pub mod mover;
pub mod navmesh;
pub mod net;
pub mod order;
pub mod path;
pub mod space;
pub mod speed;
pub mod stitch;
pub mod tuning;
pub mod unit;
