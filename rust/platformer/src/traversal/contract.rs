//! What the graph, the search and the follower ask of every kind of link.

use crate::geometry::{Span, Vec2};
use crate::motor::State;
use crate::walker::Walker;

use super::link::Passage;
use super::maneuver::Maneuver;

/// What users are told that a link is. The numbers are the addon's `LINK_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Walk = 0,
    Jump = 1,
    Fall = 2,
    Drop = 3,
    Climb = 4,
    Ride = 5,
    Crouch = 6,
    Spring = 7,
    Custom = 8,
    Crawl = 9,
}

/// The ranges of x in which a link can start and end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Windows {
    pub takeoff: Span,
    pub landing: Span,
    /// Pixels that it can be steered sideways between the two.
    pub range: f64,
}

/// `ends` are the feet where the link starts and ends, within its windows if it has any.
pub(crate) trait Traverse {
    fn kind(&self) -> LinkKind;

    /// Seconds.
    fn duration(&self, ends: [Vec2; 2], walker: &Walker) -> f64;

    /// Starts on it. `None` if the body passes it just by going on as it is.
    fn begin(&self, ends: [Vec2; 2], walker: &Walker) -> Option<Box<dyn Maneuver>>;

    /// The feet along the way. In the air that is at every tick.
    fn track(&self, ends: [Vec2; 2], _walker: &Walker) -> Vec<Vec2> {
        ends.to_vec()
    }

    /// What the body does in this tick of its track, counted from 1, if that changes along the way and
    /// is not just to jump or fall.
    fn state_at(&self, _tick: usize) -> Option<State> {
        None
    }

    /// `None` if it goes from one point to another.
    fn windows(&self, _walker: &Walker) -> Option<Windows> {
        None
    }

    /// For one that the follower does not take itself, and hands to the agent.
    fn passage(&self) -> Option<&Passage> {
        None
    }

    /// Seconds into it at which it first dashes, by when the last dash must have cooled down.
    fn first_dash(&self, _walker: &Walker) -> Option<f64> {
        None
    }

    /// Whether it may cost less than walking as far sideways would. The search's heuristic allows for
    /// the quickest such link in the whole graph, so each makes all searches slower.
    fn outruns_walking(&self) -> bool {
        false
    }
}
