//! Flies a line of points.

use crate::geometry::Vec2;

use super::clearance::Clearance;

/// Pixels within which a point has been reached.
const NEAR: f64 = 0.05;
/// The share of its speed that it keeps through the sharpest turn.
const CORNER_SPEED: f64 = 0.3;

/// In pixels and seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handling {
    pub speed: f64,
    /// The most that the velocity changes in a second.
    pub acceleration: f64,
    pub dt: f64,
}

#[derive(Debug, Default)]
pub(super) struct Waypoints {
    /// From where it was planned.
    pub points: Vec<Vec2>,
    next: usize,
    /// Where it goes after the last point, if it is not to stop there.
    pub beyond: Option<Vec2>,
}

impl Waypoints {
    /// For when `points` has been filled anew.
    pub fn begin(&mut self) {
        self.next = self.points.len().saturating_sub(1).min(1);
    }

    pub fn straight(&mut self, from: Vec2, to: Vec2) {
        self.points.clear();
        self.points.extend([from, to]);
        self.begin();
    }

    pub fn ahead(&self) -> &[Vec2] {
        self.points.get(self.next..).unwrap_or_default()
    }

    pub fn is_on_last_leg(&self) -> bool {
        self.ahead().len() == 1
    }

    pub fn is_over(&self, at: Vec2) -> bool {
        matches!(self.ahead(), [last] if is_at(at, *last))
    }

    pub fn remaining(&self, at: Vec2) -> f64 {
        let legs = self.ahead().iter().scan(at, |from, to| {
            Some(std::mem::replace(from, *to).distance(*to))
        });
        legs.sum()
    }

    /// Updates `velocity`, and returns the move for this tick. It comes to rest `stand_off` pixels
    /// before the end.
    ///
    /// It swings round as its acceleration allows where there is room. Where a swing would touch
    /// something or hide the next point, it turns at once, which is why it never sticks on a corner.
    pub fn steer(
        &mut self,
        at: Vec2,
        velocity: &mut Vec2,
        stand_off: f64,
        handling: Handling,
        body: &Clearance,
    ) -> Vec2 {
        let Handling {
            speed,
            acceleration,
            dt,
        } = handling;
        let braking_distance =
            velocity.length_squared() / (2.0 * acceleration) + velocity.length() * dt;
        while let [point, after, ..] = *self.ahead()
            && (is_at(at, point)
                || (at.distance(point) < braking_distance && body.is_clear(at, after)))
        {
            self.next += 1;
        }
        let Some(&point) = self.ahead().first() else {
            return Vec2::ZERO;
        };
        let (direction, mut distance) = (point - at).normalize_and_length();
        let stopping_speed = |distance: f64| {
            let change = acceleration * dt / 2.0;
            (change * change + 2.0 * acceleration * distance).sqrt() - change
        };
        let limit = match self.ahead().get(1).copied().or(self.beyond) {
            Some(after) => {
                let turn = direction.dot((after - point).normalize_or_zero());
                let last = self.points[self.points.len() - 1];
                let further = self.beyond.map_or(0.0, |it| it.distance(last));
                let corner = (speed * turn.max(CORNER_SPEED))
                    .min(stopping_speed(self.remaining(at) - distance + further));
                corner.hypot(stopping_speed(distance))
            }
            None => {
                distance = (distance - stand_off).max(0.0);
                stopping_speed(distance)
            }
        };
        let budget = acceleration * dt;
        let forward = velocity.dot(direction);
        let drift = *velocity - direction * forward;
        let sideways = drift.move_towards(Vec2::ZERO, budget);
        let left = (budget * budget - drift.length_squared()).max(0.0).sqrt();
        let top = (speed * speed - sideways.length_squared()).max(0.0).sqrt();
        let forward = (forward + (top - forward).clamp(-left, left)).min(limit);
        let step = |forward: f64| direction * (forward * dt).min(distance);
        let swing = step(forward) + sideways * dt;
        let is_straight = sideways == Vec2::ZERO && forward >= 0.0;
        if is_straight || (body.can_drift(at, at + swing) && body.can_drift(at + swing, point)) {
            *velocity = direction * forward + sideways;
            return swing;
        }
        let forward = forward.max(budget.min(speed).min(limit));
        *velocity = direction * forward;
        step(forward)
    }
}

/// Far from the origin, the engine's positions are coarser than [`NEAR`].
pub(super) fn is_at(at: Vec2, point: Vec2) -> bool {
    at.distance(point) <= NEAR + 2.0 * point.abs().max_element() * f64::from(f32::EPSILON)
}
