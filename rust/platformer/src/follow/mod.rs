//! Route to motion: what the body should do this tick.
//!
//! The caller repeats three things: [`Agent::step`], carrying out the [`Motion`], and
//! [`Agent::observe`]. Then it takes the events.

mod agent;
mod facing;
mod flight;
mod follower;
mod order;
mod pursuit;
mod recovery;
mod segment;
pub(crate) mod suspension;

pub use agent::Agent;

use std::sync::Arc;

use crate::geometry::Vec2;
use crate::graph::{Graph, LinkKind, PlatformState};
use crate::walker::Walker;

/// What the engine says of the body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub feet: Vec2,
    pub velocity: Vec2,
    /// The velocity of the floor, which the engine adds to the body's own.
    pub carry: Vec2,
    pub on_floor: bool,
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

#[derive(Clone, Copy)]
pub enum Map<'a> {
    Ready(&'a Arc<Graph>),
    /// Orders wait for it.
    Baking,
    /// There will be none until the user fixes something, so orders fail.
    Missing,
}

#[derive(Clone, Copy)]
pub struct Tick<'a> {
    /// Seconds, above zero.
    pub dt: f64,
    pub map: Map<'a>,
    /// The graph's walker, if there is a graph.
    pub walker: &'a Walker,
    pub speed_multiplier: f64,
    pub target: Option<TargetState>,
    pub platforms: &'a [PlatformState],
}

/// To be carried out in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Pixels to rise first, as far as there is room, to get over a lip.
    pub lift: f64,
    pub velocity: Vec2,
    /// Seconds to move for. An arc goes by the ticks that it was planned in, so where those are not
    /// the engine's this falls short of the tick, and the caller steps again for the rest.
    pub duration: f64,
    /// One-way floors must not hold the body back: the bake has already reckoned with them.
    pub passes_one_way: bool,
    /// Pixels within which to settle onto a floor afterwards.
    pub snap: f64,
}

/// The numbers are the addon's `STATE_` constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Idle = 0,
    Walking = 1,
    Jumping = 2,
    Falling = 3,
    Climbing = 4,
    Waiting = 5,
    Riding = 6,
    Suspended = 7,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Finished(Outcome),
    StateChanged(State),
    FacingChanged(i8),
    LinkStarted(LinkKind),
    Jumped,
    Landed,
}

impl Tick<'_> {
    fn deck(&self, id: u64) -> Option<&PlatformState> {
        self.platforms.iter().find(|deck| deck.id == id)
    }
}

impl<'a> Map<'a> {
    pub fn graph(self) -> Option<&'a Arc<Graph>> {
        match self {
            Self::Ready(graph) => Some(graph),
            Self::Baking | Self::Missing => None,
        }
    }
}
