//! Performs an arc: each tick aims at the next planned point, which also undoes the last tick's error.

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, State, StepContext};
use crate::traversal::maneuver::{Maneuver, Progress};
use crate::walker::Walker;

/// Cells off course at which something unforeseen must be in the way.
const TOLERANCE: f64 = 0.2;
/// Pixels. An arc ends a hair above the floor, or a little more above a slope.
const LANDING_SNAP: f64 = 1.0;
/// The share of its top speed below which a body in the air does not turn to face the way that it goes.
const TURNING_SPEED: f64 = 0.15;
/// Of a tick. The engine's time step is the planned one, but for rounding.
const SAME_TICK: f64 = 1e-4;

/// A track of one point for each planned tick, and how far along it the body is.
#[derive(Debug)]
pub struct ArcPlayback {
    track: Vec<Vec2>,
    /// Seconds a planned tick.
    dt: f64,
    /// Planned ticks performed so far.
    progress: f64,
    tolerance: f64,
    landing_snap: f64,
}

impl ArcPlayback {
    pub fn new(track: Vec<Vec2>, walker: &Walker) -> Self {
        Self {
            track,
            dt: walker.dt,
            progress: 0.0,
            tolerance: (TOLERANCE * walker.cell).max(walker.footing()),
            landing_snap: LANDING_SNAP + 0.01 * walker.size().x,
        }
    }

    /// The planned ticks that it has performed or begun.
    pub fn ticks_begun(&self) -> usize {
        self.progress.ceil() as usize
    }

    pub fn is_over(&self) -> bool {
        self.progress as usize >= self.track.len() - 1
    }

    fn is_on_course(&self, feet: Vec2) -> bool {
        feet.distance(self.position()) <= self.tolerance
    }

    /// The planned velocity of the tick being performed.
    fn velocity(&self) -> Vec2 {
        let tick = (self.progress.ceil() as usize).clamp(1, self.track.len() - 1);
        (self.track[tick] - self.track[tick - 1]) / self.dt
    }

    fn end(&self) -> Vec2 {
        self.track[self.track.len() - 1]
    }

    fn position(&self) -> Vec2 {
        let tick = self.progress as usize;
        match self.track.get(tick..tick + 2) {
            Some([a, b]) => a.lerp(*b, self.progress.fract()),
            _ => self.end(),
        }
    }
}

impl Maneuver for ArcPlayback {
    fn step(&mut self, body: &Body, _: &mut Vec2, context: &StepContext) -> Motion {
        let dt = context.dt;
        let to_next_tick = 1.0 - self.progress.fract();
        let ticks = dt / self.dt;
        let (progress, duration) = if ticks < to_next_tick - SAME_TICK {
            (self.progress + ticks, dt)
        } else if ticks <= to_next_tick + SAME_TICK {
            (self.progress.floor() + 1.0, dt)
        } else {
            (self.progress.floor() + 1.0, to_next_tick * self.dt)
        };
        self.progress = progress;
        let carried = if body.on_floor {
            body.carry * dt
        } else {
            Vec2::ZERO
        };
        Motion {
            velocity: (self.position() - body.feet - carried) / duration,
            duration,
            passes_one_way: true,
            snap: if self.is_over() {
                self.landing_snap
            } else {
                0.0
            },
            ..Motion::default()
        }
    }

    fn observe(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        velocity: &mut Vec2,
        _: &StepContext,
    ) -> Progress {
        if !self.is_on_course(body.feet) {
            *velocity = moved / motion.duration;
            return Progress::Landing(self.end().x);
        }
        *velocity = self.velocity();
        if !self.is_over() {
            return Progress::Underway;
        }
        velocity.y = velocity.y.max(0.0);
        Progress::Landing(self.end().x)
    }

    fn state(&self) -> Option<State> {
        None
    }

    fn is_airborne(&self) -> bool {
        true
    }

    fn heading(&self, context: &StepContext) -> f64 {
        (self.velocity().x / (TURNING_SPEED * context.walker.speed)).trunc()
    }

    fn remaining(&self) -> Option<(&[Vec2], f64)> {
        let last = self.track.len() - 1;
        Some((
            &self.track[(self.progress as usize).min(last)..],
            (last as f64 - self.progress) * self.dt,
        ))
    }
}
