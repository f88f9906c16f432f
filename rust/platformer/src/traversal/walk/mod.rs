//! Along the ground, and over lips from one surface to the next.

pub mod dash;
pub mod find;
pub mod joint;
pub mod segment;
mod step;

pub(crate) use step::Step;
