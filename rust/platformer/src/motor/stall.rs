use crate::geometry::Vec2;

use super::motion::Motion;

/// Seconds over which a body is checked for getting anywhere.
const INTERVAL: f64 = 0.25;

/// Notices a body that makes far less headway than it is asked to.
#[derive(Debug, Default)]
pub(crate) struct StallDetector {
    time: f64,
    asked: f64,
    gained: f64,
}

impl StallDetector {
    /// Counts a tick that was to move the body by `asked`, and moved it by `moved`.
    pub fn is_blocked(&mut self, asked: Vec2, moved: Vec2, dt: f64) -> bool {
        self.time += dt;
        self.asked += asked.length();
        self.gained += moved.dot(asked.normalize_or_zero());
        if self.time < INTERVAL {
            return false;
        }
        let Self { asked, gained, .. } = std::mem::take(self);
        asked > 0.1 && gained < 0.2 * asked
    }

    /// The same for the sideways part of a motion.
    pub fn is_walk_blocked(&mut self, motion: &Motion, moved: f64) -> bool {
        let asked = motion.velocity.x * motion.duration;
        self.is_blocked(Vec2::X * asked, Vec2::X * moved, motion.duration)
    }
}
