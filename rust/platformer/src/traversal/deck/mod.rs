//! The decks of learned movers, and the leaps onto them, off them and between them.
//!
//! A deck is one surface, laid out in the middle of its track. A leap is a link between two points,
//! which the graph has if it works at some time. Its course is worked out once that time is known.

mod course;
pub mod find;
mod leap;
mod playback;
mod stride;
mod surface;

pub(crate) use course::{Course, Leaper, Stand};
pub(crate) use leap::Leap;
pub(crate) use surface::DeckSurface;
