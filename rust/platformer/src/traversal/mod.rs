//! The ways of getting about. Each has a folder, which holds what its links store, how the bake finds
//! them, and how a body performs them.

pub mod airborne;
pub mod belt;
mod contract;
pub mod crawl;
pub mod deck;
pub mod inertia;
pub mod ladder;
pub mod link;
mod maneuver;
pub mod moves;
pub mod platform;
pub mod walk;

pub use contract::LinkKind;
pub(crate) use contract::{Traverse, Windows};
pub(crate) use maneuver::{Maneuver, Progress};

use std::ops::Deref;

/// How a link is taken.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Traversal {
    Step(walk::Step),
    Arc(airborne::JumpEnvelope),
    Slide(airborne::Slide),
    Moves(Box<moves::MoveSequence>),
    Inertial(Box<inertia::InertialArc>),
    Mount(ladder::LadderMount),
    Boarding(platform::Boarding),
    Ride(platform::Ride),
    Custom(Box<link::Passage>),
    Leap(deck::Leap),
    Crawl(crawl::Transfer),
}

/// The one dispatch over the kinds. All else asks a link through [`Traverse`].
impl Deref for Traversal {
    type Target = dyn Traverse;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Step(it) => it,
            Self::Arc(it) => it,
            Self::Slide(it) => it,
            Self::Moves(it) => &**it,
            Self::Inertial(it) => &**it,
            Self::Mount(it) => it,
            Self::Boarding(it) => it,
            Self::Ride(it) => it,
            Self::Custom(it) => &**it,
            Self::Leap(it) => it,
            Self::Crawl(it) => it,
        }
    }
}
