//! Click-to-move in 3D, with no engine. Lengths are in metres and times in seconds; +Y is up and
//! -Z is forward.

pub mod mover;
pub mod net;
pub mod space;
pub mod speed;
pub mod stitch;
pub mod tuning;
