//! Moving platforms. The engine carries a body that stands on a deck, so all motion here is relative
//! to the deck.

mod boarding;
mod drops;
pub mod find;
mod ride;
pub mod timing;

pub(crate) use boarding::Boarding;
pub(crate) use ride::{Ride, Rider};
