//! A link that a body is in the middle of. It is finished whatever the agent is told meanwhile.

use std::fmt::Debug;

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, State, StepContext};

use super::moves::Move;

/// How a maneuver stands after a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Progress {
    Underway,
    /// It is over, and the body is on a floor or is to come down on one, at this x.
    Landing(f64),
    OnLadder,
    /// It is over, and the body holds on to a wall or a ceiling.
    OnFace,
    /// It is over, and the body stands on the platform with this id.
    OnPlatform(u64),
    /// It cannot be finished, and goes on only to take the body back to where it began.
    TurnedBack {
        is_link_blocked: bool,
    },
    /// It cannot be finished, and the body falls.
    Failed,
}

/// `velocity` is the one that the follower keeps from tick to tick, and hands to what comes next.
pub(crate) trait Maneuver: Debug + Send + Sync {
    fn step(&mut self, body: &Body, velocity: &mut Vec2, context: &StepContext) -> Motion;

    /// Takes in that `motion` has moved the body by `moved`.
    fn observe(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Progress;

    /// What the body is doing, unless it is just jumping or falling.
    fn state(&self) -> Option<State>;

    /// Whether nothing holds the body up.
    fn is_airborne(&self) -> bool {
        false
    }

    /// Negative if the body should face left, positive for right, or zero.
    fn heading(&self, _context: &StepContext) -> f64 {
        0.0
    }

    /// If its way is known tick by tick, the points from the present one to the last, and the seconds left.
    fn remaining(&self) -> Option<(&[Vec2], f64)> {
        None
    }

    /// The next move that has begun since it was last asked.
    fn take_move(&mut self) -> Option<Move> {
        None
    }

    /// Whether the game's own spring may be setting the body's velocity, which is then no push.
    fn is_at_spring(&self) -> bool {
        false
    }

    /// The place on a ladder that it holds on to.
    fn rung(&self) -> Option<Vec2> {
        None
    }
}
