//! Projectiles: how they fly, and how to aim them.
//!
//! They move as jumps do, a tick at a time by [`Gravity::pull`], so a solved arc passes exactly
//! through its mark.

mod aim;
#[cfg(test)]
mod tests;

pub use aim::{Gun, Mark, Shot};

use crate::geometry::Vec2;
use crate::walker::gravity::Gravity;

/// Halvings that take any flight time to well under a microsecond.
const BISECTIONS: usize = 48;

/// A projectile in the air.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Projectile {
    pub velocity: Vec2,
    gravity: f64,
    /// Seconds left of the tick in progress.
    tick_left: f64,
}

/// A way to get from one point to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Launch {
    pub velocity: Vec2,
    pub seconds: f64,
}

impl Projectile {
    pub fn new(velocity: Vec2, gravity: f64) -> Self {
        Self {
            velocity,
            gravity,
            tick_left: 0.0,
        }
    }

    /// The next straight part of its way, taking its time out of `seconds`. It keeps to ticks of
    /// `tick` seconds however the time is handed out, so slow motion does not bend its course.
    pub fn advance(&mut self, seconds: &mut f64, tick: f64) -> Option<Vec2> {
        let negligible = tick * 1e-6;
        if *seconds <= negligible {
            return None;
        }
        if self.tick_left <= negligible {
            let gravity = Gravity {
                rising: self.gravity,
                falling: self.gravity,
                max_fall_speed: f64::INFINITY,
            };
            self.velocity.y = gravity.pull(self.velocity.y, tick);
            self.tick_left = tick;
        }
        let part = seconds.min(self.tick_left);
        self.tick_left -= part;
        *seconds -= part;
        Some(self.velocity * part)
    }
}

/// The flattest or the highest launch, at no more than `max_speed`, that is `offset` away at the end
/// of a tick. `None` if that is out of reach. Without gravity both are a straight line.
pub fn solve_arc(
    offset: Vec2,
    max_speed: f64,
    gravity: f64,
    high: bool,
    tick: f64,
) -> Option<Launch> {
    if !(offset.is_finite() && gravity.is_finite() && max_speed.is_finite() && max_speed > 0.0) {
        return None;
    }
    if gravity.abs() < 1e-6 {
        return Some(Launch {
            velocity: offset.try_normalize()? * max_speed,
            seconds: offset.length() / max_speed,
        });
    }
    let velocity = |seconds: f64| offset / seconds - Vec2::Y * gravity * (seconds + tick) / 2.0;
    let is_too_fast = |seconds: f64| velocity(seconds).length() > max_speed;
    // The speed that it takes falls with the flight time up to `easiest`, and then rises.
    let is_falling = |t: f64| {
        let pull = gravity * (offset.y * tick * t + gravity * (t + tick) * t.powi(3) / 2.0);
        pull < 2.0 * offset.length_squared()
    };
    let longest = 2.0 * max_speed / gravity.abs() + (2.0 * offset.length() / gravity.abs()).sqrt();
    let easiest = boundary(0.0, longest + tick, is_falling);
    if is_too_fast(easiest) {
        return None;
    }
    let exact = boundary(
        if high { longest + tick } else { 0.0 },
        easiest,
        is_too_fast,
    );
    let ticks = exact / tick;
    let whole = if high { ticks.floor() } else { ticks.ceil() }.max(1.0) * tick;
    let seconds = if is_too_fast(whole) { exact } else { whole };
    Some(Launch {
        velocity: velocity(seconds),
        seconds,
    })
}

/// The first value on the way from `from` to `to` for which `holds` no longer does.
fn boundary(mut from: f64, mut to: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..BISECTIONS {
        let middle = (from + to) / 2.0;
        *(if holds(middle) { &mut from } else { &mut to }) = middle;
    }
    to
}
