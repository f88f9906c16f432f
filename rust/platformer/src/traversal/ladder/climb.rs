//! One tick of climbing.

use crate::geometry::Vec2;
use crate::motor::{Body, Motion, StepContext};
use crate::walker::Walker;

/// Pixels from a point within which it has been reached. A one-way floor can keep a body a little
/// over a tenth of a pixel from a point under its top.
const PASSED: f64 = 0.12;

/// The motion toward `target`. With the body's own feet for that, it hangs still.
pub(crate) fn toward(target: Vec2, body: &Body, context: &StepContext) -> Motion {
    let stride = context.walker.climb_speed * context.speed_multiplier * context.dt;
    Motion {
        velocity: (target - body.feet).clamp_length_max(stride) / context.dt - body.carry,
        duration: context.dt,
        passes_one_way: true,
        ..Motion::default()
    }
}

pub(crate) fn has_reached(feet: Vec2, point: Vec2, walker: &Walker) -> bool {
    if walker.is_by_input() {
        let across = walker.precision().max(0.1 * walker.size().x);
        let up = PASSED + 0.55 * walker.climb_speed * walker.dt;
        return (feet - point).abs().cmple(Vec2::new(across, up)).all();
    }
    is_exactly_at(feet, point)
}

/// The same for a body that the agent moves itself.
pub(crate) fn is_exactly_at(feet: Vec2, point: Vec2) -> bool {
    feet.distance(point) <= PASSED + feet.abs().max_element() * 2.0 * f64::from(f32::EPSILON)
}
