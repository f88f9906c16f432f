//! One order to a flyer, and what it does about things in the way that the terrain does not hold.

use crate::geometry::Vec2;

/// Seconds over which a flight is checked for getting anywhere.
const PATIENCE: f64 = 0.25;
/// Sidesteps in one place before it gives up.
const MAX_SETBACKS: u32 = 6;
/// Cells: the first sidestep, and the headway after which a setback is in another place.
const SIDESTEP: f64 = 1.5;
const HEADWAY: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Goal {
    Point { point: Vec2, accept_partial: bool },
    Follow { distance: f64 },
    Dash { point: Vec2, speed: f64 },
}

#[derive(Debug)]
pub(super) struct Order {
    pub goal: Goal,
    /// `None` while the path is not for this order.
    pub plan: Option<Plan>,
    /// Seconds for which a follower that is stuck waits before it tries everything again.
    pub rest_left: f64,
    pub recovery: Recovery,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub aim: Vec2,
    pub age: f64,
    pub is_complete: bool,
    /// The path only leads round something, and another is planned from its end.
    pub is_sidestep: bool,
}

#[derive(Debug, Default)]
pub(super) struct Recovery {
    setbacks: u32,
    /// Pixels that were left to go at the first of them.
    remaining: f64,
    /// Where the first of them was.
    pub blocked_at: Option<Vec2>,
    time: f64,
    asked: f64,
    gained: f64,
}

impl Order {
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            plan: None,
            rest_left: 0.0,
            recovery: Recovery::default(),
        }
    }
}

impl Recovery {
    pub fn has_had_setbacks(&self) -> bool {
        self.setbacks > 0
    }

    /// Counts a tick in which the body was to move by `asked`, and moved by `moved`.
    pub fn is_blocked(&mut self, asked: Vec2, moved: Vec2, dt: f64) -> bool {
        self.time += dt;
        self.asked += asked.length();
        self.gained += moved.dot(asked.normalize_or_zero());
        if self.time < PATIENCE {
            return false;
        }
        let is_blocked = self.gained < 0.2 * self.asked;
        (self.time, self.asked, self.gained) = (0.0, 0.0, 0.0);
        is_blocked
    }

    /// The pixels to step to the right of its way, further and to the other side each time, or
    /// `None` when it has tried enough. `remaining` is the distance left to go.
    pub fn sidestep(&mut self, at: Vec2, remaining: f64, cell: f64) -> Option<f64> {
        if self.setbacks == 0 || remaining < self.remaining - HEADWAY * cell {
            (self.setbacks, self.remaining, self.blocked_at) = (0, remaining, Some(at));
        }
        self.setbacks += 1;
        let side = if self.setbacks.is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        (self.setbacks <= MAX_SETBACKS).then(|| side * f64::from(self.setbacks) * SIDESTEP * cell)
    }
}
