//! Conveyors: walking on them, and hopping along those that are slow going on foot.

pub mod find;
mod stride;

pub(crate) use stride::Stride;
