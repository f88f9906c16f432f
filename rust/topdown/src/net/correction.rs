//! Taking up an error smoothly.

use crate::space::{Quat, Vec3, flat};

/// Each second leaves e to the minus this of the gap.
const RATE: f64 = 12.0;
/// A gap this small is closed at once.
const CLOSED: f64 = 1e-3;

/// The error that the owner is taking up.
#[derive(Default)]
pub struct Correction {
    pending: Vec3,
    applied: Vec3,
}

impl Correction {
    pub fn pending(&self) -> Vec3 {
        self.pending
    }

    /// The sum of all that has been applied.
    pub fn applied(&self) -> Vec3 {
        self.applied
    }

    /// Takes the latest measure of the whole error. True if that starts a correction: one that is
    /// under way only has its aim improved.
    pub fn report(&mut self, error: Vec3, threshold: f64) -> bool {
        let starts =
            flat(error).length() > threshold && flat(error - self.pending).length() > threshold;
        if starts || self.pending != Vec3::ZERO {
            self.pending = error;
        }
        starts
    }

    pub fn set(&mut self, error: Vec3) {
        self.pending = error;
    }

    /// How far to move the body now.
    pub fn advance(&mut self, dt: f64) -> Vec3 {
        let is_closed = self.pending.length() < CLOSED;
        let step = self.pending * if is_closed { 1.0 } else { share(dt) };
        self.pending -= step;
        self.applied += step;
        step
    }
}

/// A pose `dt` later, on its way to another.
pub fn glide(from: (Vec3, Quat), to: (Vec3, Quat), dt: f64) -> (Vec3, Quat) {
    let is_there = from.0.distance(to.0) < CLOSED + 8.0 * crate::space::resolution(to.0);
    let is_turned = from.1.angle_between(to.1) < 5.0 * CLOSED;
    (
        if is_there {
            to.0
        } else {
            from.0.lerp(to.0, share(dt))
        },
        if is_turned {
            to.1
        } else {
            from.1.slerp(to.1, share(dt))
        },
    )
}

fn share(dt: f64) -> f64 {
    1.0 - (-RATE * dt).exp()
}
