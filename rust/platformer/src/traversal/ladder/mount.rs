//! Getting onto a ladder and off it.

use std::collections::VecDeque;

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, StallDetector, State, StepContext};
use crate::traversal::contract::{LinkKind, Traverse};
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::walker::Walker;

use super::climb::{self, has_reached};

/// Pixels. Getting off ends a hair above the floor, or a little more above a slope.
const LANDING_SNAP: f64 = 1.5;

/// Between a floor and a ladder, by one corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LadderMount {
    pub corner: Vec2,
    pub is_leaving: bool,
}

#[derive(Debug)]
struct Mounting {
    /// What is left of the way.
    ahead: VecDeque<Vec2>,
    /// Where on the ladder that way ends or began.
    rung: Vec2,
    is_leaving: bool,
    stall: StallDetector,
}

impl Traverse for LadderMount {
    fn kind(&self) -> LinkKind {
        LinkKind::Climb
    }

    fn duration(&self, [start, end]: [Vec2; 2], walker: &Walker) -> f64 {
        (start.distance(self.corner) + self.corner.distance(end)) / walker.climb_speed
    }

    fn begin(&self, [start, end]: [Vec2; 2], _: &Walker) -> Option<Box<dyn Maneuver>> {
        Some(Box::new(Mounting {
            ahead: [self.corner, end].into(),
            rung: if self.is_leaving { start } else { end },
            is_leaving: self.is_leaving,
            stall: StallDetector::default(),
        }))
    }

    fn track(&self, [start, end]: [Vec2; 2], _: &Walker) -> Vec<Vec2> {
        vec![start, self.corner, end]
    }
}

impl Maneuver for Mounting {
    fn step(&mut self, body: &Body, _: &mut Vec2, context: &StepContext) -> Motion {
        while self.ahead.len() > 1 && has_reached(body.feet, self.ahead[0], context.walker) {
            self.ahead.pop_front();
        }
        let target = self.ahead.front().copied().unwrap_or(body.feet);
        let motion = climb::toward(target, body, context);
        let after = body.feet + (motion.velocity + body.carry) * context.dt;
        let lands = self.is_leaving
            && self
                .ahead
                .iter()
                .all(|point| has_reached(after, *point, context.walker));
        Motion {
            snap: if lands { LANDING_SNAP } else { 0.0 },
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
        *velocity = Vec2::ZERO;
        if motion.snap > 0.0 {
            return Progress::Landing(body.feet.x);
        }
        if !self.is_leaving {
            while (self
                .ahead
                .pop_front_if(|point| has_reached(body.feet, *point, context.walker)))
            .is_some()
            {}
        }
        let asked = motion.velocity * context.dt;
        if self.ahead.is_empty() {
            Progress::OnLadder
        } else if !self.stall.is_blocked(asked, moved, context.dt) {
            Progress::Underway
        } else if std::mem::take(&mut self.is_leaving) {
            self.ahead = [self.rung].into();
            Progress::TurnedBack {
                is_link_blocked: true,
            }
        } else {
            Progress::Failed
        }
    }

    fn state(&self) -> Option<State> {
        Some(State::Climbing)
    }

    fn rung(&self) -> Option<Vec2> {
        Some(self.rung)
    }
}
