//! Goes to a place, and looks about.

use crate::geometry::Vec2;

use super::{Command, Outbox, Perception, State};

/// Seconds for which it looks each way.
const GLANCE: f64 = 0.75;
/// Seconds that a noise is worth to an enemy with no search time: a look each way.
const LEAST_INVESTIGATION: f64 = 2.0 * GLANCE;

/// A place that an enemy wants a look at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Search {
    pub place: Vec2,
    least_time: f64,
    /// Seconds since it got there, or as near as it could.
    looked_for: f64,
    has_set_out: bool,
}

impl Search {
    /// For a target that was last seen at `place`.
    pub fn for_target(place: Vec2) -> Self {
        Self {
            place,
            least_time: 0.0,
            looked_for: 0.0,
            has_set_out: false,
        }
    }

    pub fn for_noise(place: Vec2) -> Self {
        Self {
            least_time: LEAST_INVESTIGATION,
            ..Self::for_target(place)
        }
    }

    /// Its agent's order is gone, so it must set out again.
    pub fn interrupt(&mut self) {
        self.has_set_out = false;
    }

    /// Sets out if it has not. Returns whether it is still on its way.
    pub fn travel(&mut self, perception: &Perception, out: &mut Outbox) -> bool {
        let sets_out = !std::mem::replace(&mut self.has_set_out, true);
        if sets_out {
            out.command(Command::MoveNear(self.place));
        }
        sets_out || perception.agent.has_order || perception.agent.is_suspended
    }

    /// Returns whether the search goes on.
    pub fn step(&mut self, perception: &Perception, out: &mut Outbox) -> bool {
        out.set_state(State::Search);
        if self.travel(perception, out) {
            return true;
        }
        let time = perception.detection.search_time.max(self.least_time);
        // However short the search, it has a look behind.
        let glances = |seconds: f64| (seconds / GLANCE.min(time / 2.0)).floor();
        let before = glances(self.looked_for);
        self.looked_for += perception.dt;
        let goes_on = self.looked_for < time - 1e-6;
        if goes_on && glances(self.looked_for) > before {
            out.command(Command::Face(-perception.agent.facing));
        }
        goes_on
    }
}
