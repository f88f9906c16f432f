//! Performs a move sequence: an arc's playback, which also says what move the body is in.

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, State, StepContext};
use crate::traversal::airborne::ArcPlayback;
use crate::traversal::contract::LinkKind;
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::walker::Walker;

use super::sequence::{Action, Move, MoveSequence};

/// Seconds before and after a spring in which the game may notice the body on it. An `Area2D` tells
/// of a body a tick or two late, and may be a little larger than the spring's node says.
const SPRING_GRACE: f64 = 0.1;
const MIN_GRACE_TICKS: usize = 4;
/// Pixels from a ladder within which the body has got hold of it.
const GRIP: f64 = 1.0;

/// A move sequence that a body is in the middle of.
#[derive(Debug)]
pub struct MovePlayback {
    arc: ArcPlayback,
    actions: Box<[Action]>,
    /// How many of them the game has been told of.
    told: usize,
    ends_on_ladder: bool,
    grace_ticks: usize,
}

impl MovePlayback {
    pub fn new(arc: ArcPlayback, sequence: &MoveSequence, walker: &Walker) -> Self {
        Self {
            arc,
            actions: sequence.actions.clone(),
            // The start of a link of this kind already tells of its jump.
            told: usize::from(sequence.kind == LinkKind::Jump),
            ends_on_ladder: sequence.ends_on_ladder,
            grace_ticks: MIN_GRACE_TICKS.max((SPRING_GRACE / walker.dt) as usize),
        }
    }

    /// The moves that the present tick is in, or within `slack` ticks of.
    fn moves_near(&self, slack: usize) -> impl Iterator<Item = Move> {
        let tick = self.arc.ticks_begun();
        let is_near = move |it: &&Action| {
            usize::from(it.first) < tick + slack && tick <= usize::from(it.last) + slack
        };
        self.actions.iter().filter(is_near).map(|it| it.what)
    }
}

impl Maneuver for MovePlayback {
    fn step(&mut self, body: &Body, velocity: &mut Vec2, context: &StepContext) -> Motion {
        let motion = self.arc.step(body, velocity, context);
        Motion {
            snap: if self.ends_on_ladder {
                0.0
            } else {
                motion.snap
            },
            ..motion
        }
    }

    fn observe(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        let progress = self.arc.observe(moved, motion, body, velocity, context);
        if progress == Progress::Underway {
            return progress;
        }
        // The speed of a dash or a spring is not the body's own to keep.
        velocity.x = velocity
            .x
            .clamp(-context.walker.speed, context.walker.speed);
        let is_at_the_end = |(track, _): (&[Vec2], f64)| track[0].distance(body.feet) <= GRIP;
        if self.ends_on_ladder && self.arc.is_over() && self.remaining().is_some_and(is_at_the_end)
        {
            *velocity = Vec2::ZERO;
            return Progress::OnLadder;
        }
        progress
    }

    fn state(&self) -> Option<State> {
        self.moves_near(0).next()?.state()
    }

    fn is_airborne(&self) -> bool {
        true
    }

    fn heading(&self, context: &StepContext) -> f64 {
        (self.moves_near(0).next().and_then(Move::heading))
            .unwrap_or_else(|| self.arc.heading(context))
    }

    fn remaining(&self) -> Option<(&[Vec2], f64)> {
        self.arc.remaining()
    }

    fn take_move(&mut self) -> Option<Move> {
        let has_begun = |it: &&Action| usize::from(it.first) < self.arc.ticks_begun();
        let action = self.actions.get(self.told).filter(has_begun)?;
        self.told += 1;
        Some(action.what)
    }

    fn is_at_spring(&self) -> bool {
        self.moves_near(self.grace_ticks)
            .any(|it| it == Move::Spring)
    }
}
