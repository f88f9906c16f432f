//! What a crowd knows of each of its agents.

use std::ops::Deref;
use std::sync::Arc;

use crate::flight::Airspace;
use crate::geometry::{Aabb, Up, Vec2};
use crate::graph::{Graph, NavLocation};
use crate::plan::NavigationLayers;

use super::advice::Advice;
use super::lineup::Seat;
use super::rings::Perch;
use super::solid::Standing;

/// Pixels between two solid bodies, besides what one moves in a tick.
const CLEARANCE: f64 = 1.0;
/// Seconds for which a goal must have been still before agents change sides round it.
const SETTLING_TIME: f64 = 0.25;

/// What the game has set on an agent that matters to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    /// Pixels, or zero.
    pub spacing: f64,
    pub solidity: Solidity,
    /// The same for all that follow or flee one node.
    pub target: u64,
    /// With no order it stays where it is, however near the others are.
    pub holds_place: bool,
    /// The caller's number for its body.
    pub body: u64,
}

/// A body's collision layer and mask. The default collides with nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Solidity {
    pub layer: u32,
    pub mask: u32,
}

/// What an agent gets about in.
#[derive(Clone, Debug)]
pub(crate) enum Medium {
    Ground(Arc<Graph>),
    Air(Arc<Airspace>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Activity {
    /// It has no order, and makes room if it is asked to.
    Idle,
    /// It is at rest, and has to stay where it is.
    Fixed,
    Busy,
}

/// Where an order leads, before the others are reckoned with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Destination {
    /// The goal, or the nearest place to it that the agent can get to.
    pub anchor: Vec2,
    /// The same for a walker, if that is a floor.
    pub floor: Option<NavLocation>,
    pub is_cut_off: bool,
    /// Pixels to stop short by.
    pub distance: f64,
    /// See [`crate::agent::Agent::side`].
    pub side: i8,
    /// Whether it can get to the other side of the anchor by going straight on.
    pub can_pass: bool,
    /// Whether it only queues, and takes no place.
    pub only_queues: bool,
}

/// A link that a solid walker wants to begin, or has begun.
#[derive(Clone, Debug)]
pub(crate) struct Intent {
    /// All that its body passes through.
    pub sweep: Vec<Aabb>,
    /// What it leads onto.
    pub single_lane: Option<SingleLane>,
}

/// A place where two cannot pass each other.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SingleLane {
    Ladder {
        column: Aabb,
        is_up: bool,
    },
    /// One that is leapt onto, by its id.
    Deck(u64),
}

/// An agent at the end of a tick.
#[derive(Clone, Debug)]
pub(crate) struct Status {
    pub traits: Traits,
    pub medium: Medium,
    pub layers: NavigationLayers,
    pub feet: Vec2,
    pub size: Vec2,
    pub activity: Activity,
    pub is_airborne: bool,
    /// From the feet to the end of the straight part that it is going along, or zero.
    pub way: Vec2,
    /// The direction of that, which it keeps while it waits at the end.
    pub heading: Vec2,
    /// Pixels a second: now, and at most.
    pub speed: f64,
    pub top_speed: f64,
    /// Seconds that it takes to stop from its top speed.
    pub braking_time: f64,
    pub goal_id: u64,
    pub destination: Option<Destination>,
    pub footwork: Footwork,
}

/// What a solid walker adds to its status.
#[derive(Clone, Debug, Default)]
pub(crate) struct Footwork {
    pub intent: Option<Intent>,
    pub single_lane: Option<SingleLane>,
    /// It is in the middle of something that it cannot stop in.
    pub is_committed: bool,
    /// It stands or walks on a floor that stays where it is.
    pub is_on_floor: bool,
    /// It is neither suspended nor held still.
    pub can_move: bool,
    /// For a platform, a mover or its dash.
    pub is_waiting: bool,
    /// Its way ends at a link.
    pub is_bound_for_link: bool,
    pub is_making_room: bool,
}

impl Deref for Status {
    type Target = Footwork;

    fn deref(&self) -> &Footwork {
        &self.footwork
    }
}

impl SingleLane {
    /// Whether the two cannot be used at once.
    pub fn excludes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Deck(a), Self::Deck(b)) => a == b,
            (
                Self::Ladder { column, is_up },
                Self::Ladder {
                    column: other,
                    is_up: other_way,
                },
            ) => is_up != other_way && column.overlaps(other),
            (Self::Deck(_), Self::Ladder { .. }) | (Self::Ladder { .. }, Self::Deck(_)) => false,
        }
    }
}

/// What the crowd keeps about an agent from tick to tick.
#[derive(Debug, Default)]
pub(super) struct Memory {
    pub seat: Option<Seat>,
    /// It has a place, but no seat, since it goes as it would alone.
    pub is_sent_to_goal: bool,
    pub perch: Option<Perch>,
    /// Where one with no order stood when it was found to be too near another.
    pub crowded_at: Option<Vec2>,
    /// Its anchor, and the seconds for which that has been there.
    anchor: Option<(Vec2, f64)>,
    goal_id: u64,
    pub standing: Standing,
}

/// An agent, while the crowd works out its advice.
pub(super) struct Member {
    pub id: usize,
    pub status: Status,
    pub memory: Memory,
    pub advice: Advice,
    /// A walker's way up, which its positions go by. Only those with the same mind each other.
    pub up: Option<Up>,
    /// Pixels between its feet and those of its like, for their bodies not to touch.
    pub girth: f64,
    /// The index of the one that holds it up.
    pub blocker: Option<usize>,
    /// [`Memory::is_sent_to_goal`] of the last tick.
    pub was_sent_to_goal: bool,
}

impl Solidity {
    /// Whether each of the two stops the other.
    pub fn collides_with(self, other: Self) -> bool {
        self.layer & other.mask != 0 && other.layer & self.mask != 0
    }
}

impl Medium {
    pub fn cell(&self) -> f64 {
        match self {
            Self::Ground(graph) => graph.walker().cell,
            Self::Air(air) => air.terrain().cell_size(),
        }
    }

    pub fn graph(&self) -> Option<&Arc<Graph>> {
        match self {
            Self::Ground(graph) => Some(graph),
            Self::Air(_) => None,
        }
    }
}

impl Deref for Member {
    type Target = Status;

    fn deref(&self) -> &Status {
        &self.status
    }
}

impl Member {
    pub fn new(id: usize, mut status: Status, mut memory: Memory, dt: f64) -> Self {
        if status.traits.holds_place && status.activity == Activity::Idle {
            status.activity = Activity::Fixed;
        }
        let anchor = status.destination.map(|it| it.anchor);
        let has_jumped =
            |(old, _): (Vec2, f64)| anchor.is_none_or(|it| it.distance(old) > status.medium.cell());
        let is_other_goal =
            std::mem::replace(&mut memory.goal_id, status.goal_id) != status.goal_id;
        if is_other_goal && memory.anchor.is_none_or(has_jumped) {
            (memory.seat, memory.perch) = (None, None);
        }
        memory.anchor = anchor.map(|anchor| match memory.anchor {
            Some((old, seconds)) if old.distance(anchor) < 0.5 => (old, seconds + dt),
            Some(_) => (anchor, 0.0),
            None => (anchor, SETTLING_TIME),
        });
        let across = match status.medium {
            Medium::Ground(_) => status.size.x,
            Medium::Air(_) => status.size.length(),
        };
        Self {
            id,
            up: status.medium.graph().map(|it| it.walker().up()),
            // The engine shows a body the others where they were a tick ago.
            girth: across + CLEARANCE + status.top_speed * dt,
            was_sent_to_goal: std::mem::take(&mut memory.is_sent_to_goal) && !is_other_goal,
            status,
            memory,
            advice: Advice::default(),
            blocker: None,
        }
    }

    pub fn is_flyer(&self) -> bool {
        matches!(self.medium, Medium::Air(_))
    }

    pub fn is_solid(&self) -> bool {
        self.traits.solidity != Solidity::default()
    }

    pub fn is_goal_still(&self) -> bool {
        (self.memory.anchor).is_none_or(|(_, seconds)| seconds >= SETTLING_TIME)
    }

    /// Whether it stands or hovers, and means to go on doing so.
    pub fn stands(&self) -> bool {
        self.heading == Vec2::ZERO && self.speed == 0.0 && !self.is_airborne
    }

    /// The pixels that it keeps from its like.
    pub fn gap(&self) -> f64 {
        let girth = if self.is_solid() { self.girth } else { 0.0 };
        self.traits.spacing.max(girth)
    }

    /// The pixels that its feet keep from those of `other`, which may be zero.
    pub fn gap_to(&self, other: &Self) -> f64 {
        let girth = if self.collides_with(other) {
            self.girth.midpoint(other.girth)
        } else {
            0.0
        };
        self.spacing_to(other).max(girth)
    }

    /// The same, as far as the game has asked for it.
    pub fn spacing_to(&self, other: &Self) -> f64 {
        let (own, others) = (self.traits.spacing, other.traits.spacing);
        let applies = own > 0.0 && others > 0.0 && self.up == other.up;
        if applies { own.max(others) } else { 0.0 }
    }

    pub fn collides_with(&self, other: &Self) -> bool {
        self.up == other.up && self.traits.solidity.collides_with(other.traits.solidity)
    }

    /// Whether `point` could be on the floor that it is on. For a flyer, any could.
    pub fn is_level_with(&self, point: Vec2) -> bool {
        let off = (point - self.feet).abs();
        (self.medium.graph())
            .is_none_or(|it| off.y <= self.size.y / 2.0 + off.x * it.walker().max_slope)
    }
}
