//! The states from which an arc can still be finished, and the steering that stays among them.

use crate::geometry::{Span, Vec2};
use crate::walker::handling::{Control, Inertia};

use super::arc::{Departure, InertialArc};
use super::phase_set::PhaseSet;

/// Pixels to either side of a gate or a landing that is one point.
const PIN: f64 = 0.02;
/// The bake holds one acceleration for up to this many seconds, which makes it far quicker.
const BLOCK: f64 = 0.085;
/// The share of the way that is left which is kept in hand, for a controller that is a little off.
const RESERVE: f64 = 0.07;
/// Speeds to either side at which a take-off is looked for.
const SPEED_STEPS: i32 = 8;

/// Works back from an arc's landing. Its buffers are reused from one arc to the next.
#[derive(Debug, Default)]
pub struct Retrace {
    pub set: PhaseSet,
    spare: PhaseSet,
    /// By tick, where the feet may be, and how far a move takes them.
    rooms: Vec<Span>,
    thrusts: Vec<Option<f64>>,
}

/// A speed at which the body can take off.
#[derive(Clone, Copy, Debug)]
pub struct Opening {
    pub speed: f64,
    /// Where it can do so.
    pub places: Span,
    /// Where the arc would work from, if there were ground to run on.
    pub viable: Span,
}

/// Steers a body through one arc.
#[derive(Debug)]
pub struct Guide {
    /// By tick.
    sets: Vec<PhaseSet>,
    retrace: Retrace,
    landing: Span,
    pub inertia: Inertia,
    pub top_speed: f64,
    dt: f64,
}

impl Retrace {
    /// Leaves in `set` the states at take-off from which `arc` works, and says whether there are any.
    pub fn run(&mut self, arc: &InertialArc, inertia: &Inertia, dt: f64) -> bool {
        self.begin(arc, inertia, dt);
        if inertia.is_by_input() && !self.allow_for_timing(arc) {
            return false;
        }
        let ramp = arc.top_speed / inertia.air.pressed;
        let longest = ((ramp / 3.0).min(BLOCK) / dt).max(1.0) as usize;
        let (first, mut tick) = (arc.first_tick(), arc.sequence.ticks());
        while tick > first && !self.set.is_empty() {
            let mut from = tick - 1;
            // The places between the ends of a block are not looked at, so they must be no stricter.
            let is_implied = |inner: usize| {
                let (room, ends) = (
                    self.rooms[inner],
                    self.rooms[inner - 1].union(self.rooms[tick]),
                );
                room.lo <= ends.lo && ends.hi <= room.hi
            };
            while tick - from < longest
                && from > first + 1
                && self.thrusts[from - 1..=from] == [None; 2]
                && is_implied(from)
                && self.rooms[from] == self.rooms[tick - 1]
            {
                from -= 1;
            }
            self.step_back(from, tick, arc, inertia, dt);
            self.set.keep(Vec2::X, self.rooms[from], &mut self.spare);
            tick = from;
        }
        !self.set.is_empty()
    }

    /// Starts from the states in which the body lands, and can then stop on the ground that there is.
    fn begin(&mut self, arc: &InertialArc, inertia: &Inertia, dt: f64) {
        let (ticks, top) = (arc.sequence.ticks(), arc.top_speed);
        let widened = |span: Span| span.union(Span::at(span.middle()).grown(PIN));
        self.rooms.clear();
        self.rooms.resize(ticks + 1, Span::ALL);
        for gate in &arc.sequence.gates {
            for room in &mut self.rooms[gate.first.into()..=gate.last.into()] {
                *room = room.toward(gate.span);
            }
        }
        for room in self.rooms.iter_mut().filter(|it| it.length() < 2.0 * PIN) {
            *room = widened(*room);
        }
        self.thrusts.clear();
        self.thrusts.resize(ticks + 1, None);
        for (tick, shift) in &arc.thrusts {
            self.thrusts[usize::from(*tick)] = Some(*shift);
        }

        let landing = widened(arc.landing);
        self.set.fill(landing, Span::new(-top, top));
        let runway = arc.runways[1].union(landing);
        let skid = |speed: f64| inertia.skid(speed, dt);
        for side in [-1.0, 1.0] {
            let end = runway.end(side) * side;
            if landing.end(side) * side + skid(top) <= end {
                continue;
            }
            for [slow, fast] in [[0.0, 0.3], [0.3, 0.65], [0.65, 1.0]] {
                let slope = (skid(fast * top) - skid(slow * top)) / ((fast - slow) * top);
                let limit = end - skid(slow * top) + slope * slow * top;
                (self.set).cut(Vec2::new(side, side * slope), limit, &mut self.spare);
            }
        }
    }

    /// Narrows the rooms for a controller, which may get to any height a tick early, and lands in the
    /// middle of a tick. Says whether there is still room at every tick.
    fn allow_for_timing(&mut self, arc: &InertialArc) -> bool {
        let ticks = arc.sequence.ticks();
        let last = (ticks - 1, arc.runways[1].union(arc.landing));
        let gates = (arc.sequence.gates.iter()).filter(|_| arc.is_plain());
        let earlier = gates.map(|it| (usize::from(it.first).saturating_sub(1), it.span));
        let mut is_free = true;
        for (tick, span) in earlier.chain([last]) {
            if tick > arc.first_tick() + 1 && self.thrusts[tick].is_none() {
                is_free &= self.rooms[tick].overlaps(span);
                self.rooms[tick] = self.rooms[tick].toward(span);
            }
        }
        is_free
    }

    /// Makes the states at the tick `to` those at `from`, but for the room that there is then.
    fn step_back(&mut self, from: usize, to: usize, arc: &InertialArc, inertia: &Inertia, dt: f64) {
        let speeds = Span::at(0.0).grown(arc.top_speed);
        if let Some(shift) = self.thrusts[from] {
            // Where a move ends at a pin, the next one sets the speed, or the body takes what it gets.
            let kept = self.set.speeds().clamp(speeds.clamp(shift / dt));
            let is_near = (kept - speeds.clamp(shift / dt)).abs() <= inertia.air.pressed * dt;
            match self.set.slice(kept).filter(|_| is_near) {
                Some(places) => self.set.fill(places.shifted(-shift), speeds),
                None => self.set = PhaseSet::default(),
            }
            return;
        }
        // A controller makes the tick of a jump as one on the ground.
        let rate = if from == 0 && inertia.is_by_input() {
            inertia.air.pressed.min(inertia.ground.pressed)
        } else {
            inertia.air.pressed
        };
        if rate * dt >= speeds.length() {
            return self.set.fill(self.set.places_before(dt), speeds);
        }
        (self.set).step_back((to - from) as f64, rate * dt, dt, &mut self.spare);
        self.set.keep(Vec2::Y, speeds, &mut self.spare);
    }
}

impl Opening {
    /// The speeds at which a run-up leads into `set`, which is of the arc's first tick.
    pub fn all<'a>(
        arc: &'a InertialArc,
        set: &'a PhaseSet,
        inertia: &'a Inertia,
        dt: f64,
    ) -> impl Iterator<Item = Self> + 'a {
        let top = arc.top_speed;
        // Keys give no speeds between those that one tick leads to.
        let steps = match inertia.control {
            Control::Keys => ((top / (inertia.ground.pressed * dt)) as i32).clamp(1, SPEED_STEPS),
            Control::Body | Control::Stick => SPEED_STEPS,
        };
        (-steps..=steps).filter_map(move |step| {
            let speed = top * f64::from(step) / f64::from(steps);
            let viable = set.slice(speed)?;
            let stride = speed.abs() * dt;
            let runway = arc.runways[0];
            let runnable = match step.signum() {
                0 => Span::ALL,
                1 => Span::new(runway.lo + inertia.run_up(speed, dt), f64::INFINITY),
                _ => Span::new(f64::NEG_INFINITY, runway.hi - inertia.run_up(speed, dt)),
            };
            let (places, viable) = match arc.departure {
                Departure::Ladder(x) => (
                    Some(Span::at(x)).filter(|_| step == 0 && viable.grown(PIN).contains(x))?,
                    viable,
                ),
                Departure::Ledge { brink, clear, .. } => {
                    // The tick that takes it clear of the ledge may end anywhere in here.
                    let passed = Span::between(clear, clear + speed * dt);
                    let works = speed * (clear - brink) > 0.0
                        && viable.grown(PIN).contains(passed.lo)
                        && viable.grown(PIN).contains(passed.hi)
                        && runnable.contains(brink);
                    (
                        works.then_some(Span::at(brink))?,
                        viable.shifted(brink - passed.middle()),
                    )
                }
                Departure::Pad(pad) => {
                    let places = (pad.intersection(runnable)?).intersection(viable.grown(PIN))?;
                    // Buttons cannot pick the place at which a tick ends.
                    let spread = stride.max(2.0 * inertia.precision);
                    let is_hit = if pad.length() < spread {
                        viable.length() >= spread
                            && runway
                                .grown(PIN)
                                .contains(places.middle() + speed * dt / 2.0)
                    } else {
                        places.length() >= spread
                    };
                    (
                        (is_hit || !inertia.is_by_input()).then_some(places)?,
                        viable,
                    )
                }
            };
            Some(Self {
                speed,
                places,
                viable,
            })
        })
    }

    /// Pixels by which a take-off at `x` could be off, to either side.
    pub fn margin(&self, x: f64) -> f64 {
        depth_in(self.viable, x)
    }
}

impl Guide {
    pub fn new(arc: &InertialArc, inertia: Inertia, dt: f64) -> Self {
        let mut retrace = Retrace::default();
        retrace.begin(arc, &inertia, dt);
        if inertia.is_by_input() {
            retrace.allow_for_timing(arc);
        }
        let ticks = arc.sequence.ticks();
        let mut sets = vec![PhaseSet::default(); ticks + 1];
        sets[ticks] = retrace.set.clone();
        for tick in (arc.first_tick()..ticks).rev() {
            retrace.step_back(tick, tick + 1, arc, &inertia, dt);
            let room = retrace.rooms[tick];
            let Retrace { set, spare, .. } = &mut retrace;
            if set.is_empty() {
                let places = room.toward(sets[tick + 1].places());
                set.fill(places.grown(PIN), Span::at(0.0).grown(arc.top_speed));
            }
            // The bake's longer steps may have let through what misses by a hair.
            let nearest = set.places().inset(PIN).toward(room);
            set.keep(Vec2::X, room.union(nearest), spare);
            sets[tick] = set.clone();
        }
        Self {
            sets,
            retrace,
            landing: arc.landing,
            inertia,
            top_speed: arc.top_speed,
            dt,
        }
    }

    pub fn set(&self, tick: usize) -> &PhaseSet {
        &self.sets[tick]
    }

    pub fn room(&self, tick: usize) -> Span {
        self.retrace.rooms[tick]
    }

    /// Pixels by which a body could be off at `tick` and still finish. Negative if it cannot.
    pub fn margin(&self, tick: usize, x: f64, speed: f64) -> f64 {
        let set = &self.sets[tick];
        let speed = Span::at(0.0).grown(self.top_speed).clamp(speed);
        let nearest = set.speeds().clamp(speed);
        let excess = (speed - nearest).powi(2) / self.inertia.air.pressed;
        let depth = set.slice(nearest).map_or(f64::MIN, |it| depth_in(it, x));
        if excess > 0.0 {
            depth.min(0.0) - excess
        } else {
            depth
        }
    }

    pub fn wanted_margin(&self, x: f64) -> f64 {
        wanted_margin(x, self.landing, &self.inertia)
    }

    /// The speed for the tick after `tick`. It makes for `aim`, as far as the margin allows.
    pub fn steer(&self, tick: usize, x: f64, speed: f64, aim: f64) -> f64 {
        let Self {
            dt,
            top_speed,
            inertia,
            ..
        } = *self;
        if let Some(shift) = self.retrace.thrusts[tick] {
            return shift / dt;
        }
        let wanted = self.wanted_margin(x);
        let margin = |next: f64| self.margin(tick + 1, x + next * dt, next);
        let last = self.sets.len() - 1;
        let pin = (tick + 1..last).find(|it| self.room(*it).length() < 3.0 * PIN);
        let (due, aim) = pin.map_or((last, self.landing.inset(wanted).clamp(aim)), |pin| {
            // A controller knows of a wall only a tick after it has touched it.
            let lead = 2 * usize::from(inertia.is_by_input());
            (
                pin.saturating_sub(lead).max(tick + 1),
                self.room(pin).middle(),
            )
        });
        if inertia.control == Control::Keys {
            // Holding a key until it is there looks better than tapping it all the way.
            let way = Some(aim - x).filter(|it| it.abs() > inertia.precision);
            let wish = inertia.approach(speed, way.unwrap_or(0.0), [top_speed, 0.0], false, dt);
            let merit = |next: &f64| margin(*next).min(wanted) - 0.05 * (next - wish).abs() * dt;
            let choices = [0.0, -1.0, 1.0].map(|it| inertia.air.after(speed, it, top_speed, dt));
            let best = choices
                .into_iter()
                .max_by(|a, b| merit(a).total_cmp(&merit(b)));
            return best.unwrap_or(speed);
        }
        let speeds = Span::at(0.0).grown(top_speed);
        let choices = (speeds.toward(Span::at(speed).grown(inertia.air.pressed * dt)))
            .toward(self.sets[tick + 1].speeds());
        let wish = choices.clamp((aim - x) / ((due - tick) as f64 * dt));
        if margin(wish) >= wanted {
            return wish;
        }
        let (mut safe, mut unsafe_speed) = (peak(choices, margin), wish);
        let enough = wanted.min(margin(safe) - 1e-3);
        for _ in 0..10 {
            let middle = (safe + unsafe_speed) / 2.0;
            *(if margin(middle) >= enough {
                &mut safe
            } else {
                &mut unsafe_speed
            }) = middle;
        }
        safe
    }
}

/// Pixels that a body at `x` should have to spare on its way to `landing`.
pub fn wanted_margin(x: f64, landing: Span, inertia: &Inertia) -> f64 {
    if inertia.is_by_input() {
        1.0 + inertia.precision + RESERVE * landing.gap(Span::at(x))
    } else {
        0.1
    }
}

fn depth_in(span: Span, x: f64) -> f64 {
    (x - span.lo).min(span.hi - x)
}

/// Where in `span` a concave function is greatest.
fn peak(mut span: Span, value: impl Fn(f64) -> f64) -> f64 {
    let ends = span;
    for _ in 0..14 {
        let [left, right] = [0.48, 0.52].map(|share| span.lo + span.length() * share);
        if value(left) < value(right) {
            span.lo = left;
        } else {
            span.hi = right;
        }
    }
    // Full input is not the same as nearly full to every controller.
    match (span.lo == ends.lo, span.hi == ends.hi) {
        (true, _) => ends.lo,
        (_, true) => ends.hi,
        _ => span.middle(),
    }
}
