//! What a crowd tells one of its agents.

use crate::agent::{Agent, Locomotion};
use crate::geometry::Vec2;

use super::hop::Hop;
use super::member::{Status, Traits};

/// Cells by which a goal may have moved since a place was found for it.
const DRIFT: f64 = 2.0;

/// Where an agent is to stand, or to hover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Place {
    /// It is to head for its goal, and is told later where to stop.
    #[default]
    Undecided,
    /// Where its order would take it if it were alone.
    Goal,
    At(Vec2),
    /// There is none, so it stops behind the others who have come for the same goal.
    InQueue,
}

/// Whether a solid walker may begin a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Turn {
    /// It need not ask.
    #[default]
    Free,
    Awaited,
    Given,
}

/// What holds for one tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Advice {
    pub place: Place,
    /// What `place` is for. `None` for an agent with no order, which is to make room.
    pub anchor: Option<Vec2>,
    /// A direction, and the most pixels a second that it may go that way.
    pub speed_limit: Option<(Vec2, f64)>,
    /// It is in a queue, and has come up behind one who stands.
    pub is_at_end_of_queue: bool,
    /// It has met another head-on, and their floor has no place to pass.
    pub is_blocked: bool,
    /// Someone stands so near that it could not stop here.
    pub is_crowded: bool,
    pub turn: Turn,
    /// Where to walk to, whatever its order, for another to get by.
    pub give_way: Option<Vec2>,
    pub hop: Option<Hop>,
    /// See [`Agent::bodies_to_pass`].
    pub passing: Vec<u64>,
}

/// An agent's side of its dealings with a crowd.
#[derive(Debug, Default)]
pub(crate) struct Company {
    /// `None` while it is in no crowd.
    pub traits: Option<Traits>,
    pub advice: Advice,
    pub status: Option<Status>,
    /// The same for all agents whose present or last goal is the same.
    pub goal_id: u64,
}

impl Place {
    pub fn point(self) -> Option<Vec2> {
        match self {
            Self::At(point) => Some(point),
            Self::Undecided | Self::Goal | Self::InQueue => None,
        }
    }
}

impl Advice {
    /// The most pixels a second that it may go in `direction`.
    pub fn top_speed(&self, direction: Vec2) -> f64 {
        (self.speed_limit.filter(|it| it.0.dot(direction) > 0.0)).map_or(f64::INFINITY, |it| it.1)
    }
}

impl Company {
    pub fn is_in_crowd(&self) -> bool {
        self.traits.is_some()
    }

    /// Its place, for an order that leads to `anchor`.
    pub fn place_for(&self, anchor: Vec2, cell: f64) -> Place {
        if !self.is_in_crowd() {
            Place::Goal
        } else if (self.advice.anchor).is_some_and(|it| it.distance(anchor) <= DRIFT * cell) {
            self.advice.place
        } else {
            Place::Undecided
        }
    }

    /// Where one with no order is to go, to make room.
    pub fn room(&self) -> Option<Vec2> {
        (self.advice.place.point()).filter(|_| self.advice.anchor.is_none())
    }
}

impl<L: Locomotion> Agent<L> {
    /// For when it no longer minds the others.
    pub fn leave_crowd(&mut self) {
        self.company = Company::default();
    }

    /// With `debug_draw`, the place that its crowd has given it in place of its goal.
    pub fn place_in_crowd(&self) -> Option<Vec2> {
        self.company.advice.place.point()
    }

    /// The [`Traits::body`] of each agent that its own body must not collide with in this tick.
    pub fn bodies_to_pass(&self) -> &[u64] {
        &self.company.advice.passing
    }

    /// Notes what its order is for, and gives that.
    pub(crate) fn note_goal(&mut self, traits: Traits) -> u64 {
        if let Some(order) = &self.order {
            let of_point = |it: Vec2| it.x.to_bits() ^ it.y.to_bits().rotate_left(32);
            self.company.goal_id = order.goal.point().map_or(traits.target, of_point);
        }
        self.company.goal_id
    }
}
