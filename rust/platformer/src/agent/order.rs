//! What an agent is told to do, and how that ends.

use std::collections::VecDeque;

use crate::geometry::Vec2;
use crate::traversal::LinkKind;
use crate::traversal::link::Passage;
use crate::traversal::moves::Move;

use super::warp::Separation;

/// Seconds for which a follower that is stuck waits before it tries everything again.
const REST_TIME: f64 = 1.0;
/// Seconds between two searches for a moving target.
pub(crate) const REPATH_INTERVAL: f64 = 0.2;
/// Seconds for which a follower that has caught up still counts as moving, so that a slow target
/// does not make its animation flicker.
pub(crate) const LINGER: f64 = 0.1;

/// Where an order leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    Point {
        point: Vec2,
        accept_partial: bool,
    },
    /// To within `distance` pixels of the target that each tick describes.
    Follow {
        distance: f64,
    },
    /// To `distance` pixels or more from that target.
    Flee {
        distance: f64,
    },
    /// In a straight line, with no search. Only a flyer is given one.
    Dash {
        point: Vec2,
        speed: f64,
    },
}

/// A goal, and what has been learned in trying for it.
#[derive(Debug)]
pub(crate) struct Order<Attempt> {
    pub goal: Goal,
    /// The points to go to afterwards.
    pub queue: VecDeque<Vec2>,
    pub has_passed_waypoint: bool,
    pub separation: Separation,
    pub attempt: Attempt,
    rest_left: f64,
}

/// How an order ended. The numbers are the addon's `RESULT_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Arrived = 0,
    Partial = 1,
    Unreachable = 2,
    Stuck = 3,
    Cancelled = 4,
}

/// Something that the game is told by a signal. A flyer neither jumps nor lands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event<State> {
    Finished(Outcome),
    StateChanged(State),
    FacingChanged(i8),
    WaypointReached(Vec2),
    ReachabilityChanged(bool),
    Warped,
    LinkEntered(Passage),
    /// The game is to take the body through.
    LinkReached(Passage),
    LinkExited(Passage),
    LinkStarted(LinkKind),
    Jumped,
    Landed,
    MoveMade(Move),
}

/// What the engine says of the node that is being followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TargetState {
    pub feet: Vec2,
    /// True only for a character that says so.
    pub on_floor: bool,
    /// Half its width if the agent's body collides with it.
    pub solid_radius: Option<f64>,
}

impl Goal {
    /// `None` for one that moves.
    pub fn point(self) -> Option<Vec2> {
        match self {
            Self::Point { point, .. } | Self::Dash { point, .. } => Some(point),
            Self::Follow { .. } | Self::Flee { .. } => None,
        }
    }

    /// Whether the two differ in no more than how near is near enough.
    pub fn is_like(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
            && self.point() == other.point()
    }

    pub fn accepts_partial(self) -> bool {
        match self {
            Self::Point { accept_partial, .. } => accept_partial,
            Self::Follow { .. } => true,
            Self::Flee { .. } | Self::Dash { .. } => false,
        }
    }
}

impl Outcome {
    /// For an order that has come to the end of its route.
    pub(crate) fn at_end(is_route_complete: bool) -> Self {
        if is_route_complete {
            Self::Arrived
        } else {
            Self::Partial
        }
    }

    /// For an order that has no way on.
    pub(crate) fn failure(has_had_setbacks: bool) -> Self {
        if has_had_setbacks {
            Self::Stuck
        } else {
            Self::Unreachable
        }
    }
}

impl<Attempt: Default> Order<Attempt> {
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            queue: VecDeque::new(),
            has_passed_waypoint: false,
            separation: Separation::default(),
            attempt: Attempt::default(),
            rest_left: 0.0,
        }
    }

    /// Whether it follows or flees, and so never ends by itself.
    pub fn has_target(&self) -> bool {
        self.goal.point().is_none()
    }

    /// Whether a short stop is no more than a pause.
    pub fn lingers(&self) -> bool {
        self.has_target() || self.has_passed_waypoint || !self.queue.is_empty()
    }

    pub fn is_resting(&self) -> bool {
        self.rest_left > 0.0
    }

    pub fn rest(&mut self) {
        self.rest_left = REST_TIME;
    }

    pub fn pass(&mut self, dt: f64) {
        self.rest_left -= dt;
    }
}
