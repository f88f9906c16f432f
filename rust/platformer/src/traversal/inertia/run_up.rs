//! Brings a body to a place and a speed at which an arc can start, backing up first if it must.

use crate::geometry::{Span, Vec2};
use crate::motor::StepContext;
use crate::traversal::maneuver::Maneuver;
use crate::walker::Walker;
use crate::walker::handling::Inertia;

use super::arc::{Departure, InertialArc};
use super::guide::{Guide, Opening};
use super::playback;

/// Run-ups that it breaks off before it takes off as it is.
const MAX_TRIES: u32 = 3;
/// Seconds that it would rather spend than take off with no margin.
const MARGIN_WORTH: f64 = 0.6;
/// Pixels. Less than this is rounding.
const HAIR: f64 = 0.05;

/// The body along the ground, in one tick of a run-up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub x: f64,
    /// Over the ground, and the part of that which is a belt's.
    pub speed: f64,
    pub drift: f64,
    pub top_speed: f64,
    pub on_floor: bool,
    /// Whether the ground is level for the next stride.
    pub is_level: bool,
}

/// The way to one arc's take-off.
#[derive(Debug)]
pub(crate) struct RunUp {
    guide: Guide,
    target: Option<Target>,
    is_backing: bool,
    tries: u32,
}

/// Where and how fast it means to take off.
#[derive(Clone, Copy, Debug)]
struct Target {
    x: f64,
    opening: Opening,
}

impl RunUp {
    pub fn new(arc: &InertialArc, inertia: Inertia, walker: &Walker) -> Self {
        Self {
            guide: Guide::new(arc, inertia, walker.dt),
            target: None,
            is_backing: false,
            tries: 0,
        }
    }

    /// The speed over the ground for this tick and the span that it must end in, or `None` to take off.
    pub fn step(
        &mut self,
        arc: &InertialArc,
        aim: f64,
        now: Stride,
        context: &StepContext,
    ) -> Option<(f64, Span)> {
        let (inertia, dt) = (self.guide.inertia, context.dt);
        if self.target.is_none() {
            self.target = self.choose(arc, aim, now, dt);
            self.is_backing = true;
        }
        let target = self.target?;
        let end_speed = target.opening.speed + now.drift;
        let (way, direction) = (target.x - now.x, end_speed.signum());
        let go = |way: f64, end_speed: f64| {
            let top = (now.top_speed + now.drift * way.signum()).max(end_speed);
            inertia.approach(now.speed, way, [top, end_speed], now.on_floor, dt)
        };
        if self.can_leave(arc, &target, now) {
            return None;
        }
        let is_at_rest = inertia.is_at_rest(now.speed, now.top_speed, dt);
        let precision = inertia.precision.max(HAIR);
        if end_speed == 0.0 {
            let is_there = way.abs() <= precision;
            let speed = go(if is_there { 0.0 } else { way }, 0.0);
            return (!(is_there && is_at_rest && now.on_floor)).then_some((speed, Span::ALL));
        }

        if self.is_backing {
            let back = self.start_of(arc, &target, now, dt) - now.x;
            let is_back = back.abs() <= precision && is_at_rest;
            self.is_backing = !is_back && !self.can_reach(&target, now);
            if self.is_backing {
                let back = if back.abs() <= precision { 0.0 } else { back };
                return Some((go(back, 0.0), Span::ALL));
            }
        }
        let left = way * direction;
        let speed = go(direction * left.max(1e-9), end_speed.abs());
        let far_end = target.opening.places.end(direction);
        let is_exact = !inertia.is_by_input();
        let limit = match is_exact {
            true => Span::between(now.x - direction * 1e9, far_end).union(Span::at(now.x)),
            false => Span::ALL,
        };
        if let Departure::Ledge { .. } = arc.departure {
            let can_step_off = now.is_level || !is_exact;
            let reach = if can_step_off {
                speed * direction * dt
            } else {
                0.0
            };
            return (left > reach.max(HAIR)).then_some((speed, limit));
        }
        let is_nearest = left <= (now.speed * direction * dt / 2.0).max(HAIR);
        let is_short = (target.opening.places.end(-direction) - now.x) * direction > HAIR;
        if !is_nearest || (is_exact && is_short) {
            return Some((speed, limit));
        }

        let own = now.speed - now.drift;
        let x = if is_exact { now.x } else { target.x };
        let works = self.guide.margin(0, x, own) >= -2.0 * precision;
        let rest = now.x + direction * inertia.skid(own, dt) * inertia.trust();
        let must = self.tries >= MAX_TRIES || !arc.runways[0].contains(rest);
        if now.on_floor && (works || must) {
            return None;
        }
        self.tries += 1;
        self.target = None;
        Some((go(0.0, 0.0), Span::ALL))
    }

    /// Starts on the arc, between `ends`.
    pub fn take_off(
        self,
        arc: &InertialArc,
        ends: [Vec2; 2],
        speed: f64,
        walker: &Walker,
    ) -> Box<dyn Maneuver> {
        let planned = self.target.map_or(speed, |it| it.opening.speed);
        playback::begin(arc, self.guide, ends, [speed, planned], walker)
    }

    /// Whether the arc works well from just where the body is.
    fn can_leave(&self, arc: &InertialArc, target: &Target, now: Stride) -> bool {
        let Departure::Pad(pad) = arc.departure else {
            return false;
        };
        let enough = (self.guide.wanted_margin(now.x)).min(0.8 * target.opening.margin(target.x));
        now.on_floor
            && pad.contains(now.x)
            && self.guide.margin(0, now.x, now.speed - now.drift) >= enough.max(0.0)
    }

    /// Whether running on from here gets the body to the target at its speed.
    fn can_reach(&self, target: &Target, now: Stride) -> bool {
        let inertia = &self.guide.inertia;
        let end_speed = target.opening.speed + now.drift;
        let direction = end_speed.signum();
        let (speed, left) = (now.speed * direction, (target.x - now.x) * direction);
        let left = left + speed.min(0.0).powi(2) / (2.0 * inertia.braking());
        let gain = end_speed.powi(2) - speed.max(0.0).powi(2);
        let rate = if gain > 0.0 {
            inertia.ground.pressed * inertia.trust()
        } else {
            inertia.braking()
        };
        left >= 0.0 && gain.abs() <= 2.0 * rate * left + 1e-6
    }

    /// Where a run-up to the target from rest begins.
    fn start_of(&self, arc: &InertialArc, target: &Target, now: Stride, dt: f64) -> f64 {
        let (inertia, speed) = (&self.guide.inertia, target.opening.speed + now.drift);
        let length = inertia.run_up(speed, dt) * f64::from(1 + self.tries) + inertia.precision;
        (arc.runways[0].union(Span::at(target.x))).clamp(target.x - length.copysign(speed))
    }

    /// The take-off that gets the body on soonest, with a margin if one can be had.
    fn choose(&self, arc: &InertialArc, aim: f64, now: Stride, dt: f64) -> Option<Target> {
        let (guide, top) = (&self.guide, arc.top_speed);
        let inertia = &guide.inertia;
        let air_time = (arc.sequence.ticks() - arc.first_tick()) as f64 * dt;
        let rate = |opening: Opening| {
            let speed = opening.speed + now.drift;
            let spread = (speed.abs() * dt / 2.0).max(inertia.precision);
            let change = (speed.powi(2) - now.speed.powi(2)) / (2.0 * inertia.trust());
            let soonest = now.x
                + (change / inertia.ground.pressed).max(0.0).copysign(speed)
                + (-change / inertia.braking()).max(0.0).copysign(now.speed);
            let wanted = guide.wanted_margin(opening.places.clamp(soonest));
            let roomy = opening.viable.inset(wanted + spread);
            let x = (opening.places.inset(spread).toward(roomy)).clamp(soonest);
            let target = Target { x, opening };

            let here = (now.x, now.speed);
            let seconds = if speed == 0.0 || self.can_reach(&target, now) {
                travel_time(here, (x, speed), top, inertia)
            } else {
                let start = (self.start_of(arc, &target, now, dt), 0.0);
                travel_time(here, start, top, inertia)
                    + travel_time(start, (x, speed), top, inertia)
            };
            let side = (aim - x).signum();
            let lag = (top - opening.speed * side).powi(2) / (2.0 * inertia.air.pressed);
            let short = ((aim - x).abs() - (top * air_time - lag)).max(0.0);
            let risk = (1.0 - opening.margin(x) / wanted).clamp(0.0, 2.0);
            // What has gone wrong before is less likely to at a lower speed.
            let haste = f64::from(self.tries) * speed.abs() / top;
            let risk = if inertia.is_by_input() {
                risk
            } else {
                0.1 * risk
            };
            (target, seconds + short / top + MARGIN_WORTH * risk + haste)
        };
        let set = guide.set(arc.first_tick());
        let best =
            (Opening::all(arc, set, inertia, dt).map(rate)).min_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(target, _)| target)
            .or_else(|| Some(last_resort(arc)))
    }
}

/// For an arc that the bake's longer steps have let through by a hair: flat out from its best place.
fn last_resort(arc: &InertialArc) -> Target {
    let (x, toward) = match arc.departure {
        Departure::Pad(pad) => (pad.clamp(arc.landing.middle()), arc.landing.middle()),
        Departure::Ledge { brink, clear, .. } => (brink, clear),
        Departure::Ladder(x) => (x, x),
    };
    let opening = Opening {
        speed: arc.top_speed.copysign(toward - x),
        places: Span::at(x),
        viable: Span::at(x),
    };
    Target { x, opening }
}

/// About how long the ground takes from one place and speed to another.
fn travel_time(from: (f64, f64), to: (f64, f64), top_speed: f64, inertia: &Inertia) -> f64 {
    let (up, down) = (inertia.ground.pressed, inertia.braking());
    let (mut way, mut speed, end_speed) = (to.0 - from.0, from.1, to.1.abs());
    let skid = speed * speed.abs() / (2.0 * down);
    let mut seconds = 0.0;
    if speed * way < 0.0 || (end_speed == 0.0 && skid.abs() > way.abs()) {
        (seconds, way, speed) = (speed.abs() / down, way - skid, 0.0);
    }
    let (way, speed) = (way.abs(), speed.abs());
    let squared =
        (2.0 * up * down * way + down * speed.powi(2) + up * end_speed.powi(2)) / (up + down);
    let peak = squared.sqrt().min(top_speed).max(speed).max(end_speed);
    let ramps = (peak.powi(2) - speed.powi(2)) / (2.0 * up)
        + (peak.powi(2) - end_speed.powi(2)) / (2.0 * down);
    seconds
        + (peak - speed) / up
        + (peak - end_speed) / down
        + (way - ramps).max(0.0) / peak.max(1e-9)
}
