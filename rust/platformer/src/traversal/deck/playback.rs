//! Performs a leap: an arc's playback, which also tells of its air jumps.

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, State, StepContext};
use crate::traversal::airborne::ArcPlayback;
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::traversal::moves::Move;
use crate::walker::Walker;

/// A leap that a body is in the middle of.
#[derive(Debug)]
pub(super) struct LeapPlayback {
    arc: ArcPlayback,
    /// The ticks of those that the game has yet to be told of, the last first.
    air_jumps: Vec<usize>,
}

impl LeapPlayback {
    pub fn new(track: Vec<Vec2>, mut air_jumps: Vec<usize>, walker: &Walker) -> Self {
        air_jumps.reverse();
        Self {
            arc: ArcPlayback::new(track, walker),
            air_jumps,
        }
    }
}

impl Maneuver for LeapPlayback {
    fn step(&mut self, body: &Body, velocity: &mut Vec2, context: &StepContext) -> Motion {
        self.arc.step(body, velocity, context)
    }

    fn observe(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        self.arc.observe(moved, motion, body, velocity, context)
    }

    fn state(&self) -> Option<State> {
        None
    }

    fn is_airborne(&self) -> bool {
        true
    }

    fn heading(&self, context: &StepContext) -> f64 {
        self.arc.heading(context)
    }

    fn remaining(&self) -> Option<(&[Vec2], f64)> {
        self.arc.remaining()
    }

    fn take_move(&mut self) -> Option<Move> {
        let begun = self.arc.ticks_begun();
        self.air_jumps
            .pop_if(|tick| *tick <= begun)
            .map(|_| Move::AirJump)
    }
}
