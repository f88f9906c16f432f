//! Gives a route its timing among movers.
//!
//! The search finds a route as if nothing moved, with the expected wait in the cost of each leap. The
//! route is then cut into stops. A crossing leads from a stop where nothing ever comes to the next
//! such stop, and is timed by a search over its stops and the ticks. What never fits is filtered out,
//! and the route is searched for again.

mod crossing;
mod escape;
mod fit;
mod passage;
mod stops;
mod traffic;

pub(crate) use fit::{Waits, fit};
pub(crate) use passage::{Hold, Onward, Passage};
pub(crate) use traffic::{Pace, Traffic};
