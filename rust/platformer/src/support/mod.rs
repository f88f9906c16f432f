//! What every other part of the crate may use, and that uses none of them.

pub mod limits;
pub mod margins;
pub(crate) mod per_up;
pub mod settings;
pub mod workers;
