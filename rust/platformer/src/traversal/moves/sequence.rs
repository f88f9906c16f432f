//! What a link with moves stores.

use crate::geometry::Vec2;
use crate::motor::State;
use crate::traversal::airborne::{ArcPlayback, Gate, steer};
use crate::traversal::contract::{LinkKind, Traverse, Windows};
use crate::traversal::maneuver::Maneuver;
use crate::walker::Walker;

use super::playback::MovePlayback;

/// Something that a body does in the course of a link. A direction is -1 for left, or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// From a floor or a ladder.
    Jump,
    AirJump,
    /// With the direction away from the wall.
    WallJump(i8),
    /// With the direction of the wall.
    WallSlide(i8),
    Dash(i8),
    /// With the direction of the ledge.
    LedgeGrab(i8),
    /// It lasts until the body has left the spring.
    Spring,
}

/// A move, and the ticks that it takes: those after `first`, up to `last`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Action {
    pub first: u16,
    pub last: u16,
    pub what: Move,
}

/// A family of trips through the air that share their moves and their vertical motion. Where a move
/// allows no steering, gates of one point hold the feet to its line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MoveSequence {
    pub kind: LinkKind,
    /// After each tick but the last, from the height of the start.
    pub heights: Box<[f32]>,
    pub gates: Box<[Gate]>,
    pub actions: Box<[Action]>,
    /// `None` from or to a ladder.
    pub windows: Option<Windows>,
    pub ends_on_ladder: bool,
}

impl Move {
    /// What the body is doing meanwhile, unless it is just jumping or falling.
    pub(crate) fn state(self) -> Option<State> {
        match self {
            Self::WallSlide(_) => Some(State::WallSliding),
            Self::Dash(_) => Some(State::Dashing),
            Self::LedgeGrab(_) => Some(State::Hanging),
            Self::Jump | Self::AirJump | Self::WallJump(_) | Self::Spring => None,
        }
    }

    /// The way that the body faces meanwhile, if the move settles that.
    pub(crate) fn heading(self) -> Option<f64> {
        match self {
            Self::WallJump(way) | Self::WallSlide(way) | Self::Dash(way) | Self::LedgeGrab(way) => {
                Some(way.into())
            }
            Self::Jump | Self::AirJump | Self::Spring => None,
        }
    }
}

impl MoveSequence {
    pub fn ticks(&self) -> usize {
        self.heights.len() + 1
    }
}

impl Traverse for MoveSequence {
    fn kind(&self) -> LinkKind {
        self.kind
    }

    fn duration(&self, _: [Vec2; 2], walker: &Walker) -> f64 {
        self.ticks() as f64 * walker.dt
    }

    fn begin(&self, ends: [Vec2; 2], walker: &Walker) -> Option<Box<dyn Maneuver>> {
        let arc = ArcPlayback::new(self.track(ends, walker), walker);
        Some(Box::new(MovePlayback::new(arc, self, walker)))
    }

    fn track(&self, [start, end]: [Vec2; 2], _: &Walker) -> Vec<Vec2> {
        let airborne = self.heights.iter().map(|it| start.y + f64::from(*it));
        let heights = [start.y].into_iter().chain(airborne).chain([end.y]);
        let steering = steer(&self.gates, self.ticks(), start.x, end.x);
        (steering.into_iter().zip(heights))
            .map(|(x, y)| Vec2::new(x, y))
            .collect()
    }

    fn state_at(&self, tick: usize) -> Option<State> {
        let is_on = |it: &&Action| usize::from(it.first) < tick && tick <= usize::from(it.last);
        self.actions.iter().find(is_on)?.what.state()
    }

    fn windows(&self, _: &Walker) -> Option<Windows> {
        self.windows
    }

    fn first_dash(&self, walker: &Walker) -> Option<f64> {
        let is_dash = |action: &&Action| matches!(action.what, Move::Dash(_));
        let dash = self.actions.iter().find(is_dash)?;
        Some(f64::from(dash.first) * walker.dt)
    }
}
