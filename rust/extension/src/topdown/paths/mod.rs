//! Where routes come from.

mod finder;
mod provider;
mod readiness;
mod reply;
mod search;
mod stitcher;

pub use finder::Request;
pub use provider::{OwnProvider, revision};
pub use reply::Reply;
