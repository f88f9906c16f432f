//! Walking between a floor and a deck that is level with it for long enough.

use crate::geometry::Vec2;
use crate::margins;
use crate::motor::{Body, Motion, State, StepContext};
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::walker::Walker;

/// Follows a track that runs just over the higher of the two, and sets the body down on each tick.
#[derive(Debug)]
pub(super) struct Stride {
    track: Vec<Vec2>,
    /// Seconds between two points.
    dt: f64,
    elapsed: f64,
}

/// Pixels by which two things may differ in height for a walker to step from one to the other.
pub(super) fn rise(walker: &Walker) -> f64 {
    walker.max_lip.max(1.0)
}

impl Stride {
    pub fn new(track: Vec<Vec2>, walker: &Walker) -> Self {
        Self {
            track,
            dt: walker.dt,
            elapsed: 0.0,
        }
    }

    fn position(&self) -> Vec2 {
        let place = self.elapsed / self.dt;
        match self.track.get(place as usize..place as usize + 2) {
            Some([a, b]) => a.lerp(*b, place.fract()),
            _ => self.end(),
        }
    }

    fn end(&self) -> Vec2 {
        self.track[self.track.len() - 1]
    }
}

impl Maneuver for Stride {
    fn step(&mut self, body: &Body, velocity: &mut Vec2, context: &StepContext) -> Motion {
        self.elapsed += context.dt;
        let way = self.position() - body.feet;
        *velocity = Vec2::X * (way.x / context.dt - body.carry.x);
        Motion {
            lift: (margins::LIP - way.y + body.carry.y.max(0.0) * context.dt).max(0.0),
            velocity: *velocity,
            duration: context.dt,
            snap: (rise(context.walker) + 2.0).ceil(),
            ..Motion::default()
        }
    }

    fn observe(
        &mut self,
        _: Vec2,
        _: &Motion,
        body: &Body,
        _: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        let off = (body.feet - self.position()).abs();
        if off.max_element() > rise(context.walker) + context.walker.cell / 2.0 {
            Progress::Failed
        } else if self.elapsed + 1e-6 >= (self.track.len() - 1) as f64 * self.dt {
            Progress::Landing(self.end().x)
        } else {
            Progress::Underway
        }
    }

    fn state(&self) -> Option<State> {
        Some(State::Riding)
    }

    fn heading(&self, _: &StepContext) -> f64 {
        self.end().x - self.track[0].x
    }
}
