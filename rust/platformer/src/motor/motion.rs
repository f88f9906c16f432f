//! What passes between the follower and a motor on each tick.

use crate::geometry::Vec2;
use crate::terrain::PlatformState;
use crate::walker::Walker;

/// Pixels from where it is going within which the walker is there.
const NEAR_ENOUGH: f64 = 0.05;

/// What the motor says of the body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    pub feet: Vec2,
    pub velocity: Vec2,
    /// The velocity of the floor, which the engine adds to the body's own.
    pub carry: Vec2,
    pub on_floor: bool,
    pub is_crouched: bool,
}

/// What the body is asked to do, to be carried out in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Whether it must be crouched. If not, it stands up as soon as there is room.
    pub crouches: bool,
    /// Pixels to rise first, as far as there is room, to get over a lip.
    pub lift: f64,
    pub velocity: Vec2,
    /// Seconds to move for. An arc goes by the ticks that it was planned in, so where those are not
    /// the engine's this falls short of the tick, and the caller steps again for the rest.
    pub duration: f64,
    /// One-way floors must not hold the body back: the bake has already reckoned with them.
    pub passes_one_way: bool,
    /// Pixels within which to settle onto a floor afterwards.
    pub snap: f64,
    /// For a body that the game's own controller moves.
    pub press: Press,
}

/// The buttons that a motion needs, besides the direction that its velocity calls for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Press {
    pub jump: bool,
    pub dash: bool,
    /// Down through a one-way floor.
    pub drop: bool,
    /// To catch hold of a ladder.
    pub up: bool,
}

/// What one tick's motion is worked out from, besides the body.
#[derive(Clone, Copy)]
pub struct StepContext<'a> {
    /// Seconds, above zero.
    pub dt: f64,
    /// The graph's walker, if there is a graph.
    pub walker: &'a Walker,
    pub speed_multiplier: f64,
    pub platforms: &'a [PlatformState],
}

impl Motion {
    /// Along a floor of unknown shape, leaving it to the motor to follow the slope.
    pub(crate) fn along_floor(speed: f64, context: &StepContext) -> Self {
        Self {
            velocity: Vec2::X * speed,
            duration: context.dt,
            snap: (speed.abs() * context.dt * context.walker.max_slope + 1.0).ceil(),
            ..Self::default()
        }
    }
}

impl StepContext<'_> {
    pub(crate) fn platform(&self, id: u64) -> Option<&PlatformState> {
        self.platforms.iter().find(|platform| platform.id == id)
    }

    /// Pixels from one x to another, or zero if this walker is as near as it gets.
    pub(crate) fn way_left(&self, from: f64, to: f64) -> f64 {
        beyond(self.walker.precision(), way_left(from, to))
    }

    /// The speed for a tick that closes in on something `remaining` pixels off, and never passes it.
    pub(crate) fn approach(&self, remaining: f64, speed: f64) -> f64 {
        if let Some(inertia) = self.walker.inertia {
            let speeds = [self.walker.speed * self.speed_multiplier, 0.0];
            return inertia.approach(speed, remaining, speeds, true, self.dt);
        }
        let top_speed = (self.walker.speed * self.speed_multiplier).min(remaining.abs() / self.dt);
        let speed = (speed * remaining.signum()).max(0.0) + self.walker.acceleration * self.dt;
        speed.min(top_speed).copysign(remaining)
    }
}

/// Pixels from one coordinate to another, or zero if the body is as near as it gets.
pub(crate) fn way_left(from: f64, to: f64) -> f64 {
    // Far from the origin the engine cannot place the body any better.
    let precision = from.abs() * f64::from(f32::EPSILON);
    if (to - from).abs() <= NEAR_ENOUGH + precision {
        0.0
    } else {
        to - from
    }
}

/// `way`, or zero if that is within `precision`.
pub(crate) fn beyond(precision: f64, way: f64) -> f64 {
    if way.abs() <= precision { 0.0 } else { way }
}
