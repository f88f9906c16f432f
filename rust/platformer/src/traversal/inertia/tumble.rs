//! Takes a body that is moved by buttons down a face that is too steep to stand on.

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, State, StepContext};
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::walker::Walker;

/// Seconds of its fall by which it looks ahead.
const LEAD: f64 = 0.15;

/// A way down that a body is in the middle of. It steers for where the track is a little lower.
#[derive(Debug)]
pub(crate) struct Tumble {
    track: Vec<Vec2>,
    index: usize,
    time_left: f64,
    dt: f64,
}

impl Tumble {
    pub fn new(track: Vec<Vec2>, walker: &Walker) -> Self {
        Self {
            time_left: 4.0 * track.len() as f64 * walker.dt + 1.0,
            track,
            index: 0,
            dt: walker.dt,
        }
    }

    fn end(&self) -> Vec2 {
        self.track[self.track.len() - 1]
    }
}

impl Maneuver for Tumble {
    fn step(&mut self, body: &Body, _: &mut Vec2, context: &StepContext) -> Motion {
        let walker = context.walker;
        let lead = (body.velocity.y.max(0.0) + walker.gravity.falling * LEAD / 2.0) * LEAD;
        let depth = body.feet.y.max(self.track[0].y) + walker.footing() + lead;
        let lower = self.track.iter().position(|it| it.y > depth);
        self.index = lower.unwrap_or(self.track.len() - 1);
        let direction = (self.track[1].x - self.track[0].x).signum();
        // It has to get clear of the top, however near that the way down is.
        let beyond = if body.on_floor { walker.footing() } else { 0.0 };
        let way = self.track[self.index].x + direction * beyond - body.feet.x;
        let speed = walker.inertia.map_or(0.0, |it| {
            it.approach(
                body.velocity.x,
                way,
                [walker.speed, 0.0],
                body.on_floor,
                context.dt,
            )
        });
        Motion {
            velocity: Vec2::new(speed, body.velocity.y),
            duration: context.dt,
            ..Motion::default()
        }
    }

    fn observe(
        &mut self,
        _: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Progress {
        *velocity = body.velocity;
        self.time_left -= motion.duration;
        let (start, end) = (self.track[0], self.end());
        let is_down = body.on_floor && body.feet.distance(end) < body.feet.distance(start);
        if is_down || body.feet.y > end.y + context.walker.cell || self.time_left < 0.0 {
            Progress::Landing(end.x)
        } else {
            Progress::Underway
        }
    }

    fn state(&self) -> Option<State> {
        None
    }

    fn is_airborne(&self) -> bool {
        true
    }

    fn remaining(&self) -> Option<(&[Vec2], f64)> {
        let rest = &self.track[self.index..];
        Some((rest, rest.len() as f64 * self.dt))
    }
}
