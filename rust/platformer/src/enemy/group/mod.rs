//! What enemies do differently among allies.
//!
//! Nobody is in command. Each enemy posts its [`Claims`] in the [`Squad`] after its step, and the
//! next to step reads them there, so whoever claims a place or a turn first has it.

mod firing;
mod line;
mod squad;
mod turn;

pub(super) use firing::Firing;
pub(super) use line::Line;
pub use squad::{Allies, Claims, MemberId, Presence, Squad};
pub(super) use squad::{LineOfFire, Role};
pub(super) use turn::{Turn, Verdict};

/// Shares of the spacing. Places are chosen a little further apart than it, and count as too near
/// only well within it, so that a body which stops a pixel off sets nobody moving.
pub(super) const ROOMY: f64 = 1.05;
pub(super) const CROWDED: f64 = 0.8;
