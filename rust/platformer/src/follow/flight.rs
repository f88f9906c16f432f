//! Flies a link: each tick aims at the next planned point, which also undoes the last tick's error.

use crate::geometry::Vec2;
use crate::graph::LinkKind;
use crate::walker::Walker;

use super::{Body, Motion};

/// Cells off course at which something unforeseen must be in the way.
const TOLERANCE: f64 = 0.2;
/// Pixels. An arc ends a hair above the floor, or a little more above a slope.
const LANDING_SNAP: f64 = 1.0;
/// Of a tick. The engine's time step is the planned one, but for rounding.
const SAME_TICK: f64 = 1e-4;

#[derive(Debug)]
pub struct ArcPlayback {
    pub kind: LinkKind,
    track: Vec<Vec2>,
    /// Seconds a planned tick.
    dt: f64,
    /// Planned ticks flown so far.
    progress: f64,
    tolerance: f64,
    landing_snap: f64,
}

impl ArcPlayback {
    pub fn new(kind: LinkKind, track: Vec<Vec2>, walker: &Walker) -> Self {
        Self {
            kind,
            track,
            dt: walker.dt,
            progress: 0.0,
            tolerance: (TOLERANCE * walker.cell).max(walker.footing()),
            landing_snap: LANDING_SNAP + 0.01 * walker.size().x,
        }
    }

    pub fn step(&mut self, body: &Body, dt: f64) -> Motion {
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
            lift: 0.0,
            velocity: (self.position() - body.feet - carried) / duration,
            duration,
            passes_one_way: true,
            snap: if self.is_over() {
                self.landing_snap
            } else {
                0.0
            },
        }
    }

    pub fn is_over(&self) -> bool {
        self.progress as usize >= self.track.len() - 1
    }

    pub fn is_on_course(&self, feet: Vec2) -> bool {
        feet.distance(self.position()) <= self.tolerance
    }

    /// The planned velocity of the tick being flown.
    pub fn velocity(&self) -> Vec2 {
        let tick = (self.progress.ceil() as usize).clamp(1, self.track.len() - 1);
        (self.track[tick] - self.track[tick - 1]) / self.dt
    }

    pub fn end(&self) -> Vec2 {
        self.track[self.track.len() - 1]
    }

    /// The points still to come before the last one, and the seconds to the last.
    pub fn rest(&self) -> (&[Vec2], f64) {
        let last = self.track.len() - 1;
        (
            &self.track[(self.progress as usize).min(last)..last],
            (last as f64 - self.progress) * self.dt,
        )
    }

    fn position(&self) -> Vec2 {
        let tick = self.progress as usize;
        match self.track.get(tick..tick + 2) {
            Some([a, b]) => a.lerp(*b, self.progress.fract()),
            _ => self.end(),
        }
    }
}
