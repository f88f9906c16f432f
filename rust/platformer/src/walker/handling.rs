//! How a character controller answers to its buttons, and who presses them.

use serde::{Deserialize, Serialize};

use crate::geometry::Span;

use super::profile::Profile;

/// Of the top speed in one tick: the rate that stands for an instant one.
const INSTANT: f64 = 100.0;
/// Pixels from a place within which a body that is moved by buttons is there, at best.
const LEAST_PRECISION: f64 = 0.3;

/// What moves the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Control {
    /// The agent does.
    #[default]
    Body,
    /// The game's own controller, to which the agent gives any share of a direction.
    Stick,
    /// The same, where a direction is pressed or it is not.
    Keys,
}

/// As the user wrote it, in cells and seconds. The addon's `MovementProfile` documents each number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Handling {
    pub air_acceleration: f64,
    pub deceleration: f64,
    pub air_deceleration: f64,
    pub jump_cut: f64,
    /// The agent's setting, not the profile's.
    pub control: Control,
}

/// The checked form of a [`Handling`] that is not the default, in pixels. Every rate is finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Inertia {
    pub ground: Rates,
    pub air: Rates,
    pub jump_cut: f64,
    pub control: Control,
    /// The rate at which it slows down on the ground.
    braking: f64,
    /// Pixels from a place within which the body can be stopped.
    pub precision: f64,
}

/// How quickly the sideways speed changes, in pixels a second squared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rates {
    /// Toward the speed that a direction asks for.
    pub pressed: f64,
    /// Toward rest, with no direction.
    pub released: f64,
}

impl Handling {
    pub const DEFAULT: Self = Self {
        air_acceleration: 0.0,
        deceleration: 0.0,
        air_deceleration: 0.0,
        jump_cut: 1.0,
        control: Control::Body,
    };

    pub(super) fn is_default(&self) -> bool {
        *self == Self::DEFAULT
    }

    /// Whether a body in the air takes time to lose its sideways speed.
    pub(crate) fn has_air_drag(&self) -> bool {
        self.air_acceleration > 0.0 || self.air_deceleration > 0.0
    }

    /// Each setting's name and value, and the least and the most that it may be.
    pub(super) fn ranges(&self) -> [(&'static str, f64, f64, f64); 4] {
        const ANY: f64 = f64::INFINITY;
        [
            ("air_acceleration", self.air_acceleration, 0.0, ANY),
            ("deceleration", self.deceleration, 0.0, ANY),
            ("air_deceleration", self.air_deceleration, 0.0, ANY),
            ("jump_cut", self.jump_cut, 0.0, 1.0),
        ]
    }
}

impl Default for Handling {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Inertia {
    /// `None` for a body that the agent moves, and steers at once in the air.
    pub fn of(profile: &Profile, cell: f64, dt: f64) -> Option<Self> {
        let handling = Some(profile.handling).filter(|it| !it.is_default())?;
        let speed = profile.move_speed * cell;
        let instant = INSTANT * speed / dt;
        let rates = |pressed: f64, released: f64| {
            let or = |rate: f64, unset: f64| {
                if rate > 0.0 {
                    (rate * cell).clamp(1e-3, instant)
                } else {
                    unset
                }
            };
            let pressed = or(pressed, instant);
            Rates {
                pressed,
                released: or(released, pressed),
            }
        };
        let ground = rates(profile.acceleration, handling.deceleration);
        let tap = (ground.pressed * dt).min(speed);
        // Buttons can also push the other way, unless the least push of a key would turn it round.
        let braking = match handling.control {
            Control::Keys if tap > speed / 4.0 => ground.released,
            Control::Keys | Control::Stick => ground.released.max(ground.pressed),
            Control::Body => ground.released,
        };
        Some(Self {
            ground,
            braking,
            air: rates(handling.air_acceleration, handling.air_deceleration),
            jump_cut: handling.jump_cut,
            control: handling.control,
            precision: match handling.control {
                Control::Body => 0.0,
                Control::Stick => LEAST_PRECISION,
                Control::Keys => LEAST_PRECISION + 0.55 * tap * dt.max((tap / braking + dt) / 2.0),
            },
        })
    }

    pub fn is_by_input(&self) -> bool {
        self.control != Control::Body
    }

    /// Whether a jump can be launched at any speed. If not, it is full, and can at most be cut short.
    pub fn chooses_launch(&self) -> bool {
        !self.is_by_input() && self.jump_cut == 1.0
    }

    pub fn rates(&self, on_floor: bool) -> Rates {
        if on_floor { self.ground } else { self.air }
    }

    pub fn braking(&self) -> f64 {
        self.braking
    }

    /// The share of a rate that plans count on. The rest makes up for a controller's errors.
    pub fn trust(&self) -> f64 {
        if self.is_by_input() { 0.8 } else { 1.0 }
    }

    /// Pixels that it takes to get from rest to `speed` on the ground, with a tick to spare.
    pub fn run_up(&self, speed: f64, dt: f64) -> f64 {
        speed * speed / (2.0 * self.ground.pressed * self.trust()) + speed.abs() * dt
    }

    /// Pixels that it takes to stop from `speed` on the ground. A controller lands within a tick, and
    /// goes on for the rest of it.
    pub fn skid(&self, speed: f64, dt: f64) -> f64 {
        let late = if self.is_by_input() { dt / 2.0 } else { 0.0 };
        speed * speed / (2.0 * self.braking() * self.trust()) + speed.abs() * late
    }

    /// Pixels of ground beside a take-off or a landing that it can have a use for.
    pub fn runway(&self, speed: f64, dt: f64) -> f64 {
        self.run_up(speed, dt) + self.skid(speed, dt) + 4.0 * self.precision + 8.0
    }

    /// Whether a body at `speed` stays where it is from now on.
    pub fn is_at_rest(&self, speed: f64, top_speed: f64, dt: f64) -> bool {
        let least = if self.is_by_input() {
            0.03 * top_speed
        } else {
            self.braking() * dt
        };
        speed.abs() <= least
    }

    /// The speed a tick after `speed`, as near to `wish` as it can get.
    pub fn change(&self, speed: f64, wish: f64, on_floor: bool, dt: f64) -> f64 {
        let Rates { pressed, released } = self.rates(on_floor);
        let toward = |to: f64, rate: f64| speed + (to - speed).clamp(-rate * dt, rate * dt);
        let pushed = toward(wish, pressed);
        if speed * (wish - speed) >= 0.0 {
            return pushed;
        }
        let braked = toward(Span::between(0.0, speed).clamp(wish), released);
        let is_push_better = (pushed - wish).abs() < (braked - wish).abs();
        let can_push = self.is_by_input() || !on_floor || braked == 0.0;
        if is_push_better && can_push {
            pushed
        } else {
            braked
        }
    }

    /// The speed a tick after `speed`, to go `way` pixels. `speeds` are the most that it may go at,
    /// and the one to arrive at.
    pub fn approach(
        &self,
        speed: f64,
        way: f64,
        [top_speed, end_speed]: [f64; 2],
        on_floor: bool,
        dt: f64,
    ) -> f64 {
        let rate = self.trust()
            * if on_floor {
                self.braking()
            } else {
                self.air.pressed
            };
        let left = (way.abs() - end_speed * dt / 2.0).max(0.0);
        let half = rate * dt / 2.0;
        let safe = (half * half + 2.0 * rate * left + end_speed * end_speed).sqrt() - half;
        let wish = safe.min(left / dt).min(top_speed).max(end_speed);
        self.change(speed, wish.copysign(way), on_floor, dt)
    }
}

impl Rates {
    /// The speed a tick after `speed`, where `input` is the share of `top_speed` that is asked for.
    pub fn after(self, speed: f64, input: f64, top_speed: f64, dt: f64) -> f64 {
        let rate = if input == 0.0 {
            self.released
        } else {
            self.pressed
        };
        speed + (input * top_speed - speed).clamp(-rate * dt, rate * dt)
    }
}
