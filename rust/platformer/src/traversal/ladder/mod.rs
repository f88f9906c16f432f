//! Ladders. A climbing body has no gravity, and no one-way floor holds it.

pub mod climb;
pub mod find;
mod mount;

pub(crate) use mount::LadderMount;
