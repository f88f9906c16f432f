//! A cycle, set to the game's time.

use std::sync::Arc;

use crate::geometry::{Aabb, Convex, Span, Transform, Vec2};
use crate::terrain::Piece;

use super::cycle::{FRAME, Mover, Pose};
use super::history::turn_leeway;

/// Pixels by which a mover may be off its track.
const TOLERANCE: f64 = 1.0;
/// The share of its lead or lag that is made up in one tick.
const GAIN: f64 = 0.1;
/// The share of one cycle's slip that goes into the period.
const PERIOD_GAIN: f64 = 0.3;
/// The share of a cycle by which it may slip in one, besides the jitter.
const MAX_SLIP: f64 = 0.002;
/// Pixels a second below which its place says little about its phase.
const SLOW: f64 = 8.0;

/// A mover, and where it is in its cycle.
#[derive(Clone, Debug)]
pub struct Running {
    pub mover: Arc<Mover>,
    /// Seconds. It follows the real one more closely than the mover's.
    pub period: f64,
    /// Of its pieces, as last seen.
    pub(crate) pose: Pose,
    /// When it was learned.
    pub(crate) since: f64,
    /// A time at which a cycle began.
    origin: f64,
    /// Seconds by which it has been set back since `checked_at`.
    slip: f64,
    checked_at: f64,
    cycles: u32,
}

impl Running {
    /// One whose cycle began at the time `origin`, as it is at the time `now`.
    pub fn new(mover: Arc<Mover>, origin: f64, now: f64) -> Self {
        let phase = Span::at((now - origin) / mover.period);
        let frame = mover.frames_in(phase).next().map(|it| it.pose);
        let mut pose = frame.unwrap_or(mover.frames[0].pose);
        if !mover.decks.is_empty() {
            pose.transform.translation = mover.shift_at(phase.lo);
        }
        Self {
            period: mover.period,
            pose,
            mover,
            since: now,
            origin,
            slip: 0.0,
            checked_at: now,
            cycles: 0,
        }
    }

    /// Its pieces where they are now, or none while it is off.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let pieces = self.mover.pieces.iter().filter(|_| self.pose.is_on);
        pieces.filter_map(|piece| {
            let points = piece
                .shape
                .points()
                .iter()
                .map(|it| self.pose.transform.transform_point2(*it));
            Some(Piece {
                shape: Convex::hull(points)?,
                ..*piece
            })
        })
    }

    /// The whole cycles that it has kept to.
    pub(super) fn cycles(&self) -> u32 {
        self.cycles
    }

    pub(crate) fn phases(&self, time: Span) -> Span {
        Span::new(
            (time.lo - self.origin) / self.period,
            (time.hi - self.origin) / self.period,
        )
    }

    /// How far a deck is now from where it is laid out.
    pub(crate) fn shift(&self) -> Vec2 {
        self.pose.transform.translation
    }

    pub(crate) fn shift_at(&self, time: f64) -> Vec2 {
        self.mover.shift_at((time - self.origin) / self.period)
    }

    pub(crate) fn holds(&self, time: Span) -> bool {
        self.mover.holds(self.phases(time))
    }

    pub(crate) fn touches(&self, body: Aabb, mask: u32, time: Span) -> bool {
        self.mover.touches(body, mask, self.phases(time))
    }

    /// Takes in the node's `pose`, which may be `jitter` seconds early or late, and says whether it
    /// is still in its cycle. `corners` gives the corners of the node's bounds.
    pub(super) fn keeps_to(
        &mut self,
        now: f64,
        pose: Pose,
        jitter: f64,
        corners: [Vec2; 4],
    ) -> bool {
        let was_on = self.pose.is_on;
        let transform = pose.transform * self.mover.unplace;
        let unmove = transform.inverse();
        self.pose = Pose { transform, ..pose };

        let around = self.phases(Span::at(now).grown(jitter + FRAME));
        let frames = || self.mover.frames_in(around);
        // A switch is only seen to the tick, both when it is learned and now.
        let lately = self.phases(Span::at(now).grown(2.0 * jitter + FRAME));
        if !(self.mover.frames_in(lately)).any(|it| it.pose.is_on == pose.is_on) {
            return false;
        }
        // A shape that is scaled to nothing is nowhere, and one that is being teleported is anywhere.
        if unmove.is_finite() && pose.is_on && !frames().any(|it| it.is_cut) {
            let is_on_track = |corner: Vec2| {
                let laid_out = unmove.transform_point2(corner);
                let places = || frames().map(|it| it.pose.transform.transform_point2(laid_out));
                let track =
                    (places().zip(frames())).map(|(place, it)| Aabb::at(place).plus(it.step));
                track.fold(Aabb::EMPTY, Aabb::union).distance_to(corner)
                    <= TOLERANCE + turn_leeway(places())
            };
            if !is_on_track(corners[0]) || !is_on_track(corners[2]) {
                return false;
            }
            let laid_out = unmove.transform_point2(corners[0]);
            self.set_back(
                GAIN * self
                    .lag_of(now, laid_out, corners[0])
                    .clamp(-jitter, jitter),
            );
        }
        if was_on != pose.is_on {
            self.set_back(self.lag_of_switch(now, pose.is_on, jitter) / 2.0);
        }
        self.end_cycle(now, jitter)
    }

    fn set_back(&mut self, seconds: f64) {
        self.origin += seconds;
        self.slip += seconds;
    }

    /// Seconds by which a point that is laid out at `laid_out`, and is at `seen`, is behind.
    fn lag_of(&self, now: f64, laid_out: Vec2, seen: Vec2) -> f64 {
        let count = self.mover.frames.len() as f64;
        let phase = self.phases(Span::at(now)).lo;
        let mut frames = self.mover.frames_in(Span::new(phase, phase + 1.5 / count));
        let (Some(from), Some(to)) = (frames.next().filter(|it| !it.is_cut), frames.next()) else {
            return 0.0;
        };
        let place = |transform: &Transform| transform.transform_point2(laid_out);
        let [from, to] = [place(&from.pose.transform), place(&to.pose.transform)];
        let velocity = (to - from) * count / self.period;
        let due = from.lerp(to, (phase * count).rem_euclid(1.0));
        (due - seen).dot(velocity) / (velocity.length_squared() + SLOW * SLOW)
    }

    /// Seconds by which a switch that was first seen `now` is behind.
    fn lag_of_switch(&self, now: f64, is_on: bool, jitter: f64) -> f64 {
        let is_so = |time: f64| {
            (self.mover.frames_in(self.phases(Span::at(time)))).all(|it| it.pose.is_on == is_on)
        };
        let reach = ((2.0 * jitter + FRAME) / FRAME).ceil() as i32;
        (-reach..=reach)
            .map(|frames| f64::from(frames) * FRAME)
            .filter(|lag| is_so(now - lag + FRAME / 2.0) && !is_so(now - lag - FRAME / 2.0))
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))
            .unwrap_or(0.0)
    }

    /// Says whether it has kept time. The first cycle's slip only puts the phase right.
    fn end_cycle(&mut self, now: f64, jitter: f64) -> bool {
        let jitter = if self.mover.is_steady {
            jitter
        } else {
            2.0 * jitter
        };
        if self.slip.abs() > jitter + 2.0 * FRAME + MAX_SLIP * self.period {
            return false;
        }
        if now - self.checked_at >= self.period {
            let phase = self.phases(Span::at(now)).lo.rem_euclid(1.0);
            if self.cycles > 0 {
                self.period += PERIOD_GAIN * self.slip;
            }
            self.origin = now - phase * self.period;
            (self.slip, self.checked_at) = (0.0, now);
            self.cycles += 1;
        }
        (self.period - self.mover.period).abs() <= jitter + FRAME + MAX_SLIP * self.period
    }
}
