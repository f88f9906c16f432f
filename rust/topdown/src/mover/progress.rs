//! Noticing that the body is not getting where it is sent.

use crate::space::Vec2;

/// A tick that gains less than this share of its move is blocked. A 45° slope still gives half.
const BLOCKED_SHARE: f64 = 0.3;
/// Gaining less than this share for the whole of the stuck time is being stuck.
const STUCK_SHARE: f64 = 0.15;

/// What the body has gained of the moves that it was given.
#[derive(Default)]
pub struct Progress {
    /// Where the last move began, what it was, and how long it took.
    last: Option<(Vec2, Vec2, f64)>,
    /// Where the move before that began.
    earlier: Option<Vec2>,
    blocked_for: f64,
    elapsed: f64,
    wanted: f64,
    gained: f64,
}

impl Progress {
    /// A move of nothing, where one was needed, gains nothing.
    pub fn expect(&mut self, position: Vec2, motion: Vec2, dt: f64) {
        self.last = Some((position, motion, dt));
    }

    /// Compares whole ticks, since an executor may carry out a move after it has returned.
    pub fn is_stuck(&mut self, position: Vec2, stuck_time: f64) -> bool {
        let Some((start, motion, dt)) = self.last.take() else {
            return false;
        };
        let wanted = motion.length();
        let gained = (position - start)
            .dot(motion.normalize_or_zero())
            .clamp(-wanted, wanted);
        // A 2D body slides along a wall at full speed, and so can swing to and fro for ever.
        let is_back = |it: Vec2| it.distance(position) < wanted * STUCK_SHARE;
        let gained = if self.earlier.replace(start).is_some_and(is_back) {
            0.0
        } else {
            gained
        };
        let is_blocked = gained <= wanted * BLOCKED_SHARE;
        self.blocked_for = if is_blocked {
            self.blocked_for + dt
        } else {
            0.0
        };
        self.elapsed += dt;
        self.wanted += wanted;
        self.gained += gained;
        let is_failing = self.gained <= self.wanted * STUCK_SHARE;
        let is_over = self.elapsed >= stuck_time;
        if is_over || !is_failing {
            self.forgive();
        }
        is_over && is_failing
    }

    /// The ground has moved the body by this much since the last move began.
    pub fn carry(&mut self, shift: Vec2) {
        if let Some((start, ..)) = &mut self.last {
            *start += shift;
        }
    }

    /// The last move was changed to this one.
    pub fn amend(&mut self, motion: Vec2) {
        const LEAST: f64 = 1e-3;
        let last = self.last.filter(|_| motion.length() > LEAST);
        self.last = last.map(|(start, _, dt)| (start, motion, dt));
    }

    /// The stuck time begins anew.
    pub fn forgive(&mut self) {
        (self.elapsed, self.wanted, self.gained) = (0.0, 0.0, 0.0);
    }

    pub fn blocked_for(&self) -> f64 {
        self.blocked_for
    }
}
