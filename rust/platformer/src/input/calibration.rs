//! Runs and jumps on a flat floor, and works out the profile that describes the controller.

use crate::geometry::{Span, Vec2, polyline};
use crate::graph::Graph;
use crate::margins;
use crate::motor::Body;
use crate::walker::gravity::Gravity;
use crate::walker::profile::Profile;

use super::gamepad::Buttons;

/// Seconds that one trial may take.
const MAX_TRIAL: f64 = 6.0;
/// Seconds for which a speed must hold to count as steady.
const STEADY: f64 = 0.05;
/// Cells to either side in which it looks for room.
const MAX_ROOM: f64 = 200.0;
/// Cells a second, for a controller whose fall was not seen to stop speeding up.
const UNLIMITED_FALL: f64 = 200.0;
/// The share of a direction that tells a stick from keys. It is within the usual dead zones.
const STROLL: f64 = 0.15;
/// Ticks for which jump is held in a short one.
const TAP: usize = 2;

/// Why a controller could not be measured.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum CalibrationError {
    #[error(
        "calibrate() needs the body to stand still on a flat floor of the level. Put it on one"
    )]
    NoFloor,
    #[error("calibrate() has too little room to run. Put the body on a longer flat floor")]
    NoRoom,
    #[error("calibrate() has too little room to jump. Put the body where nothing is above it")]
    NoHeadroom,
    #[error(
        "calibrate() pressed left and right, and the body did not run. Have its script read \
         get_input_vector(), or set input_actions"
    )]
    NoAnswer,
}

/// What a calibration asks for in one tick.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Press(Buttons),
    /// With whether the controller takes a direction as all or nothing.
    Done(Box<Profile>, bool),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Trial {
    #[default]
    Settle,
    FullJump,
    ShortJump,
    Run,
    Stop,
    Stroll,
    StrollStop,
    /// A full jump, steered until it is at its top speed and then left alone.
    SteeredJump,
    LastStop,
}

/// A calibration in progress. The numbers are in pixels and seconds.
#[derive(Debug, Default)]
pub struct Calibration {
    trial: Trial,
    /// The body before each tick of this trial, and now.
    seen: Vec<Body>,
    floor: Option<Span>,
    direction: f64,
    /// The tick of a steered jump at which the direction was let go.
    released_at: Option<usize>,
    speed: f64,
    /// On the ground and in the air, pressed and released. Zero is instant.
    rates: [[f64; 2]; 2],
    jump: Option<(f64, Gravity)>,
    jump_cut: Option<f64>,
    is_digital: bool,
}

impl Calibration {
    /// One tick. `base` has the settings that are not measured.
    pub fn step(
        &mut self,
        body: &Body,
        graph: &Graph,
        base: Profile,
        dt: f64,
    ) -> Result<Step, CalibrationError> {
        self.seen.push(*body);
        while let Some(next) = self.conclude(graph, dt)? {
            if self.trial == Trial::LastStop {
                return Ok(Step::Done(
                    Box::new(self.profile(base, graph.walker().cell)),
                    self.is_digital,
                ));
            }
            (self.trial, self.seen) = (next, vec![*body]);
            if matches!(next, Trial::Run | Trial::Stroll | Trial::SteeredJump) {
                let middle = self.floor.map_or(0.0, Span::middle);
                self.direction = if body.feet.x <= middle { 1.0 } else { -1.0 };
            }
        }
        if self.seen.len() as f64 * dt > MAX_TRIAL {
            return Err(match self.trial {
                Trial::Settle => CalibrationError::NoFloor,
                _ => CalibrationError::NoRoom,
            });
        }
        let (tick, is_rising) = (self.seen.len() - 1, body.velocity.y < 0.0);
        let is_launching = self.seen.iter().all(|it| it.on_floor);
        let (x, jump) = match self.trial {
            Trial::Settle | Trial::Stop | Trial::StrollStop | Trial::LastStop => (0.0, false),
            // The tick before a jump is one with the button up.
            Trial::FullJump => (0.0, tick > 0 && (is_launching || is_rising)),
            Trial::ShortJump => (0.0, tick > 0 && self.airborne().len() < TAP),
            Trial::Run => (self.direction, false),
            Trial::Stroll => (self.direction * STROLL, false),
            Trial::SteeredJump => {
                let steers = !is_launching && self.released_at.is_none();
                (
                    self.direction * f64::from(steers),
                    tick > 0 && (is_launching || is_rising),
                )
            }
        };
        Ok(Step::Press(Buttons {
            direction: Vec2::X * x,
            jump,
            ..Buttons::default()
        }))
    }

    /// Takes the measurements of a trial that is over, and gives the next.
    fn conclude(&mut self, graph: &Graph, dt: f64) -> Result<Option<Trial>, CalibrationError> {
        let (first, now) = (self.seen[0], self.seen[self.seen.len() - 1]);
        let seconds = (self.seen.len() - 1) as f64 * dt;
        let speeds: Vec<f64> = self
            .seen
            .iter()
            .map(|it| it.velocity.x * self.direction)
            .collect();
        let speed = now.velocity.x.abs();
        let is_still = now.on_floor && speed <= 0.01 * self.speed;
        let has_landed = now.on_floor && !self.airborne().is_empty();
        let ticks = (STEADY / dt).ceil() as usize;
        let is_steady = speeds.len() > ticks + 1
            && (speed - speeds[speeds.len() - 1 - ticks]).abs() <= 2e-3 * speed;
        let room = self.floor.map_or(0.0, |it| {
            (it.end(self.direction) - now.feet.x) * self.direction
        });
        // Stopping may take as long as getting up to speed did.
        let is_cramped = room < (now.feet.x - first.feet.x).abs() + 2.0 * speed * dt;
        if self
            .floor
            .is_some_and(|it| !it.grown(graph.walker().footing()).contains(now.feet.x))
        {
            return Err(CalibrationError::NoRoom);
        }

        let next = match self.trial {
            Trial::Settle if now.on_floor && speed < 0.5 && self.seen.len() > 2 => {
                self.floor = Some(flat_floor(graph, now.feet).ok_or(CalibrationError::NoFloor)?);
                Trial::Run
            }
            Trial::Run if is_steady && speed > 0.0 => {
                self.speed = speed;
                self.rates[0][0] = fit_rate(&speeds, speed, dt);
                Trial::Stop
            }
            Trial::Run if is_cramped || !now.on_floor => return Err(CalibrationError::NoRoom),
            Trial::Run if speed == 0.0 && seconds > 1.0 => return Err(CalibrationError::NoAnswer),
            Trial::Stop if is_still => {
                self.rates[0][1] = fit_rate(&speeds, 0.0, dt);
                Trial::Stroll
            }
            Trial::Stroll if is_steady || is_cramped || speed > 2.0 * STROLL * self.speed => {
                self.is_digital = !(0.8..=1.2).contains(&(speed / self.speed / STROLL));
                Trial::StrollStop
            }
            Trial::StrollStop if is_still => Trial::FullJump,
            // A controller that cannot jump is one too.
            Trial::FullJump if self.airborne().is_empty() && seconds > 0.5 => Trial::LastStop,
            Trial::FullJump if has_landed => {
                self.jump = Some(self.measure_jump(dt)?);
                Trial::ShortJump
            }
            Trial::ShortJump if has_landed => {
                self.jump_cut = self.measure_cut(dt);
                Trial::SteeredJump
            }
            Trial::SteeredJump if has_landed => {
                let first = self.seen.iter().position(|it| !it.on_floor).unwrap_or(0);
                let released = self.released_at.unwrap_or(speeds.len() - 1);
                self.rates[1] = [
                    fit_rate(&speeds[first..=released], self.speed, dt),
                    fit_rate(&speeds[released..], 0.0, dt),
                ];
                Trial::LastStop
            }
            Trial::SteeredJump => {
                let is_late = now.velocity.y > 0.0 || speed >= 0.99 * self.speed || is_cramped;
                if is_late && self.airborne().len() > 2 {
                    self.released_at.get_or_insert(speeds.len() - 1);
                }
                return Ok(None);
            }
            Trial::LastStop if is_still => Trial::LastStop,
            _ => return Ok(None),
        };
        Ok(Some(next))
    }

    /// The body after each tick of this trial that left it in the air.
    fn airborne(&self) -> &[Body] {
        let first = self.seen.iter().position(|it| !it.on_floor);
        let rest = &self.seen[first.unwrap_or(self.seen.len())..];
        &rest[..rest.iter().position(|it| it.on_floor).unwrap_or(rest.len())]
    }

    fn rise(&self) -> f64 {
        let peak = self
            .seen
            .iter()
            .map(|it| it.feet.y)
            .fold(f64::MAX, f64::min);
        self.seen[0].feet.y - peak
    }

    fn measure_jump(&self, dt: f64) -> Result<(f64, Gravity), CalibrationError> {
        let speeds: Vec<f64> = self.airborne().iter().map(|it| it.velocity.y).collect();
        let (up, down) = speeds.split_at(speeds.partition_point(|it| *it < 0.0));
        let fastest = down.iter().copied().fold(0.0, f64::max);
        let is_capped = down
            .iter()
            .filter(|it| **it > fastest * (1.0 - 1e-6))
            .count()
            > 1;
        let pull = |speeds: &[f64]| match speeds {
            [first, .., last] => Some((last - first) / ((speeds.len() - 1) as f64 * dt)),
            _ => None,
        };
        let rising = pull(up)
            .filter(|it| *it > 0.0)
            .ok_or(CalibrationError::NoHeadroom)?;
        let (last, now) = (up[up.len() - 1], self.seen[self.seen.len() - 1]);
        let has_bumped = -last > 1.5 * rising * dt;
        if has_bumped || (now.feet.y - self.seen[0].feet.y).abs() > 1.0 {
            return Err(CalibrationError::NoHeadroom);
        }
        let free = down.partition_point(|it| !is_capped || *it < fastest * (1.0 - 1e-6));
        let gravity = Gravity {
            rising,
            falling: pull(&down[..free]).filter(|it| *it > 0.0).unwrap_or(rising),
            max_fall_speed: if is_capped { fastest } else { f64::INFINITY },
        };
        Ok((self.rise(), gravity))
    }

    /// The cut that would peak where the short jump did. Some controllers pull harder instead.
    fn measure_cut(&self, dt: f64) -> Option<f64> {
        let (full, gravity) = self.jump?;
        let released = self.airborne().get(TAP - 1)?;
        let rest = self.rise() - (self.seen[0].feet.y - released.feet.y);
        let speed = if rest > 0.0 {
            gravity.launch_speed(rest, dt)
        } else {
            0.0
        };
        (self.rise() < 0.97 * full).then(|| (speed / released.velocity.y).clamp(0.0, 1.0))
    }

    fn profile(&self, base: Profile, cell: f64) -> Profile {
        // A rate of zero would mean "as the acceleration", where it is instant.
        let or_instant = |rate: f64, pressed: f64| match rate == 0.0 && pressed > 0.0 {
            true => 1000.0 * self.speed / cell,
            false => rate / cell,
        };
        let [[pressed, released], [air_pressed, air_released]] = self.rates;
        let mut profile = Profile {
            move_speed: self.speed / cell,
            acceleration: pressed / cell,
            jump_height: 0.0,
            step_height: 0.0,
            ..base
        };
        profile.handling.deceleration = or_instant(released, pressed);
        profile.handling.air_acceleration = air_pressed / cell;
        profile.handling.air_deceleration = or_instant(air_released, air_pressed);
        profile.handling.jump_cut = self.jump_cut.unwrap_or(1.0);
        if let Some((height, gravity)) = self.jump {
            profile.jump_height = height / cell;
            profile.gravity = gravity.rising / cell;
            profile.fall_gravity_scale = gravity.falling / gravity.rising;
            profile.max_fall_speed = Some(gravity.max_fall_speed / cell)
                .filter(|it| it.is_finite())
                .unwrap_or(UNLIMITED_FALL);
        }
        profile
    }
}

/// The steady rate toward `target` that covers as much ground as `speeds` do, or zero if it is instant.
/// That is the rate itself for `move_toward`, and what a plan needs to know of any other easing.
fn fit_rate(speeds: &[f64], target: f64, dt: f64) -> f64 {
    let [first, second, ..] = *speeds else {
        return 0.0;
    };
    let gap = (target - first).abs();
    if (target - second).abs() <= 1e-3 * gap {
        return 0.0;
    }
    let lag: f64 = speeds[1..].iter().map(|it| (target - it).abs()).sum();
    let lag_at = |rate: f64| -> f64 {
        (1..speeds.len())
            .map(|tick| (gap - rate * dt * tick as f64).max(0.0))
            .sum()
    };
    let mut rates = Span::new(1e-3 * gap, gap / dt);
    for _ in 0..40 {
        let middle = rates.middle();
        *(if lag_at(middle) > lag {
            &mut rates.lo
        } else {
            &mut rates.hi
        }) = middle;
    }
    rates.middle()
}

/// The level ground round `feet`.
fn flat_floor(graph: &Graph, feet: Vec2) -> Option<Span> {
    let start = graph.location_under(feet)?.surface;
    let (walker, y) = (
        graph.walker(),
        polyline::point_at(graph.line(start), feet.x).y,
    );
    let [lo, hi] = [-1.0, 1.0].map(|direction: f64| {
        let (mut surface, mut reached) = (Some(start), feet.x);
        while let Some(here) = surface.filter(|_| (reached - feet.x).abs() < MAX_ROOM * walker.cell)
        {
            let mut ahead: Vec<Vec2> = graph.line(here).to_vec();
            ahead.retain(|it| (it.x - reached) * direction > 0.0);
            if direction < 0.0 {
                ahead.reverse();
            }
            for point in ahead {
                if (point.y - y).abs() > 2.0 * margins::LEVEL {
                    return reached;
                }
                reached = point.x;
            }
            let step = graph
                .exits(here)
                .find(|it| graph.step_direction(here, *it) == Some(direction));
            surface = step
                .map(|it| graph.edge(it).to)
                .filter(|it| !graph.is_low(*it));
        }
        reached
    });
    Some(Span::new(lo, hi).inset(margins::ONE_WAY_EDGE))
}
