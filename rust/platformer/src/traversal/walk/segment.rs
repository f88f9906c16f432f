//! Walks one way along the ground, to a take-off, a turn or the goal.

use smallvec::SmallVec;

use crate::geometry::{Span, Vec2, polyline};
use crate::graph::{Graph, NavLocation, SurfaceId};
use crate::margins;
use crate::motor::{Body, Motion, StepContext, beyond, way_left};
use crate::plan::Route;
use crate::traversal::belt::Stride;
use crate::walker::Walker;

/// The share of its footing by which a body may be under the ground and still be held by it. One that
/// is deeper is in a one-way floor, standing on something else, and is lifted out.
const SUNK: f64 = 0.25;

/// A follower makes one anew on each tick in which its target moves.
type Line = SmallVec<[Vec2; 8]>;

/// What comes after a [`WalkSegment`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    TakeOff,
    /// The route doubles back, onto the floor that it has just stepped to.
    Turn,
    Goal,
    /// Only slowing down.
    Halt,
}

/// The part of a route that is one walk in one direction.
#[derive(Debug)]
pub struct WalkSegment {
    pub ending: Ending,
    /// The ground, from left to right, across all the surfaces that it takes.
    line: Line,
    /// Anywhere in here will do.
    stop: Span,
    /// The parts of the ground on which it must crouch.
    low: SmallVec<[Span; 4]>,
    /// Pixels from the stop within which the body is there.
    precision: f64,
}

impl WalkSegment {
    /// The first part of `route`. If that is all of it, it ends `stand_off` pixels short.
    pub fn new(route: &Route, from: NavLocation, stand_off: f64) -> Self {
        let graph = &route.graph;
        let mut line = Line::from_slice(graph.line(from.surface));
        // The part of the last surface that lies beyond where it is entered.
        let mut onward = Span::ALL;
        let mut links = route.links.iter();
        let mut surface = from.surface;
        let mut low = SmallVec::new();
        let (ending, stop) = loop {
            if graph.is_low(surface) {
                low.push(polyline::span(graph.line(surface)));
            }
            let next = links.next().copied();
            let window = next.map_or(Span::at(route.goal.x), |link| {
                graph.link(link).takeoff(graph.walker())
            });
            let Some(stop) = window.intersection(onward) else {
                break (
                    Ending::Turn,
                    Span::at(onward.inset(margins::EDGE).clamp(window.lo)),
                );
            };
            let Some(link) = next else {
                let [lo, hi] = [-stand_off, stand_off]
                    .map(|off| graph.walker().steady_x(&line, stop.lo + off));
                break (
                    Ending::Goal,
                    if stand_off > 0.0 {
                        Span::new(lo, hi)
                    } else {
                        stop
                    },
                );
            };
            let Some(direction) = graph.step_direction(surface, link) else {
                break (Ending::TakeOff, stop);
            };
            let left = std::mem::replace(&mut surface, graph.link_ends(link).end.surface);
            if graph.is_low(left) || graph.is_low(surface) {
                let step = graph.link(link);
                low.push(Span::between(step.start.x, step.end.x));
            }
            onward = extend(
                &mut line,
                graph.line(surface),
                graph.link(link).end,
                direction > 0.0,
            );
        };
        if let Some(inertia) = graph.walker().inertia {
            let enough = inertia.runway(graph.walker().speed, graph.walker().dt);
            for (surface, direction) in [from.surface, surface]
                .into_iter()
                .flat_map(|it| [(it, -1.0), (it, 1.0)])
            {
                widen(&mut line, graph, surface, direction, enough);
            }
        }
        Self {
            ending,
            line,
            stop,
            low,
            precision: graph.walker().precision(),
        }
    }

    /// Ends where the walker comes to rest if it brakes now, but with no inertia no further on than it did.
    pub fn halt(&mut self, x: f64, speed: f64, walker: &Walker) {
        if self.ending != Ending::Halt {
            let rest = x + speed * speed.abs() / (2.0 * walker.braking());
            let rest = match walker.inertia {
                Some(_) => rest,
                None => Span::between(x, self.stop.clamp(x)).clamp(rest),
            };
            self.stop = Span::at(walker.steady_x(&self.line, rest));
            self.ending = Ending::Halt;
        }
    }

    /// Pixels still to go, negative to the left. Zero once it is there.
    pub fn remaining(&self, x: f64) -> f64 {
        beyond(self.precision, way_left(x, self.stop.clamp(x)))
    }

    /// Makes do with a place that is `pixels` from the end.
    pub fn settle_within(&mut self, pixels: f64) {
        self.precision = self.precision.max(pixels);
    }

    /// Whether a body that goes at `speed` over the ground has come to the end, and will stay there.
    pub fn is_over(&self, body: &Body, speed: f64, walker: &Walker) -> bool {
        let own = (speed.abs() - body.carry.x.abs()).max(0.0);
        self.remaining(body.feet.x) == 0.0
            && body.on_floor
            && (walker.inertia).is_none_or(|it| it.is_at_rest(own, walker.speed, walker.dt))
    }

    /// Whether the ground is at one height all the way between two columns.
    pub fn is_level(&self, from: f64, to: f64) -> bool {
        let columns = Span::between(from, to);
        let corners = self
            .line
            .iter()
            .copied()
            .filter(|it| columns.contains(it.x));
        let ends = [from, to].map(|x| polyline::point_at(&self.line, x));
        (corners.chain(ends)).all(|it| (it.y - ends[0].y).abs() <= 2.0 * margins::LEVEL)
    }

    /// Whether it must crouch anywhere between two columns.
    pub fn is_low(&self, from: f64, to: f64) -> bool {
        (self.low.iter()).any(|low| low.overlaps(Span::between(from, to)))
    }

    /// Whether there is ground at `x`.
    pub fn spans(&self, x: f64) -> bool {
        polyline::span(&self.line).grown(margins::SIDE).contains(x)
    }

    /// Whether the body is still on this ground, give or take a lip.
    pub fn holds(&self, feet: Vec2, walker: &Walker) -> bool {
        let off = (polyline::point_at(&self.line, feet.x) - feet).abs();
        // A controller that does not snap to the floor flies off the top of a slope.
        let is_over_it = walker.is_by_input() && feet.y < polyline::point_at(&self.line, feet.x).y;
        off.x <= walker.footing()
            && (is_over_it || off.y <= walker.footing() + walker.max_lip + walker.stride())
    }

    /// `velocity` is the last tick's, over the ground, and becomes this one's.
    pub fn step(&self, body: &Body, velocity: &mut Vec2, context: &StepContext) -> Motion {
        let StepContext { dt, walker, .. } = *context;
        let x = body.feet.x + body.carry.x * dt;
        let drift = body.carry.x;
        let remaining = self.remaining(body.feet.x);
        let crouches = self.is_low_ahead(x, context);
        if let Some(inertia) = walker.inertia.filter(|_| drift == 0.0) {
            let speeds = [self.top_speed(body, context), 0.0];
            let on_floor = body.on_floor || !inertia.is_by_input();
            let speed = inertia.approach(velocity.x, remaining, speeds, on_floor, dt);
            return self.run(body, (speed, Span::ALL), velocity, context);
        }
        let is_crouched = crouches || body.is_crouched;
        let mut top_speed = walker.in_stance(is_crouched).speed * context.speed_multiplier;
        let own_speed = top_speed;
        if is_crouched && drift == 0.0 {
            velocity.x = Span::at(0.0).grown(top_speed).clamp(velocity.x);
        }
        // Steering in the air is instant, so only a stop on the ground needs braking.
        let furthest = if self.ending == Ending::TakeOff {
            self.stop.end(remaining)
        } else {
            top_speed = top_speed.min((2.0 * walker.acceleration * remaining.abs()).sqrt());
            body.feet.x + remaining
        };
        let change = walker.acceleration * dt;
        let speed = Span::at(velocity.x)
            .grown(change)
            .clamp(top_speed.copysign(remaining));
        let mut to = x + speed * dt;
        if drift != 0.0 {
            let stride = Stride {
                drift,
                top_speed: own_speed,
                remaining,
                furthest: furthest - body.feet.x,
                brakes: self.ending != Ending::TakeOff,
            };
            to = body.feet.x + stride.speed(velocity.x, context) * dt;
        } else if speed * remaining >= 0.0 {
            to = Span::between(x, furthest).clamp(to);
        } else {
            // Still drifting the wrong way, which must not take it over an edge.
            to = polyline::span(&self.line)
                .inset(margins::ONE_WAY_EDGE)
                .union(Span::at(x))
                .clamp(to);
        }
        self.step_to(to, crouches, body, velocity, context)
    }

    /// The most that it may go at in this tick.
    pub fn top_speed(&self, body: &Body, context: &StepContext) -> f64 {
        let is_crouched = body.is_crouched || self.is_low_ahead(body.feet.x, context);
        context.walker.in_stance(is_crouched).speed * context.speed_multiplier
    }

    /// One tick at `speed` over the ground, for a body with inertia. If the agent moves the body, it
    /// goes no further than `limit` or the ground's end.
    pub fn run(
        &self,
        body: &Body,
        (speed, limit): (f64, Span),
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Motion {
        let wanted = body.feet.x + speed * context.dt;
        let ground = match context.walker.is_by_input() {
            true => Span::ALL,
            false => polyline::span(&self.line).inset(margins::EDGE),
        };
        let held = ground.union(Span::at(body.feet.x)).clamp(wanted);
        let to = limit.clamp(held);
        let crouches = self.is_low_ahead(body.feet.x, context) || self.is_low(body.feet.x, to);
        let motion = self.step_to(to, crouches, body, velocity, context);
        if to != held || held == wanted {
            velocity.x = speed;
        }
        motion
    }

    fn step_to(
        &self,
        to: f64,
        crouches: bool,
        body: &Body,
        velocity: &mut Vec2,
        context: &StepContext,
    ) -> Motion {
        let StepContext { dt, walker, .. } = *context;
        let drift = body.carry.x;
        let way = Span::new(body.feet.x + drift * dt, to);
        let (motion, is_at_lip) = self.along_ground(body, way, context);
        // Gravity would pull a body that has been lifted over a lip down beside the corner.
        let is_falling = !body.on_floor && motion.lift == 0.0 && !is_at_lip;
        let fall = if is_falling {
            walker.gravity.pull(velocity.y, dt)
        } else {
            0.0
        };
        *velocity = Vec2::new(motion.velocity.x + drift, fall);
        Motion {
            crouches,
            velocity: motion.velocity + Vec2::Y * fall,
            ..motion
        }
    }

    /// Whether one tick at full speed from `x` could take it onto low ground.
    fn is_low_ahead(&self, x: f64, context: &StepContext) -> bool {
        let stride = context.walker.speed * context.speed_multiplier * context.dt;
        let reach = Span::at(x).grown(stride + margins::SIDE);
        self.is_low(x, reach.clamp(self.stop.clamp(x)))
    }

    /// Moves from `way.lo` to `way.hi`, which may be to its left, and says whether that is at a lip.
    fn along_ground(&self, body: &Body, way: Span, context: &StepContext) -> (Motion, bool) {
        let (from, to) = (way.lo, way.hi);
        let ground = |x: f64| polyline::point_at(&self.line, x).y;
        let passed = Span::between(from, to).grown(margins::LIP);
        let first = self
            .line
            .partition_point(|point| point.x < passed.lo)
            .saturating_sub(1);
        let lips = polyline::segments(&self.line[first..])
            .take_while(|(a, _)| a.x <= passed.hi)
            .filter(|(a, b)| from != to && !context.walker.can_stand_on(*a, *b));
        let mut motion = Motion {
            velocity: Vec2::new(to - from, ground(to) - ground(from)) / context.dt,
            duration: context.dt,
            ..Motion::default()
        };
        let (mut is_at_lip, mut is_over_lip) = (false, false);
        for (a, b) in lips {
            is_at_lip = true;
            let top = a.y.min(b.y).min(ground(to));
            if body.feet.y > top - margins::LEVEL {
                motion.lift = motion.lift.max(body.feet.y - top + margins::LIP);
            }
            motion.velocity.y = 0.0;
            is_over_lip |=
                Span::new(a.x, b.x).grown(margins::LIP).contains(to) && b.x - a.x > margins::LIP;
        }
        let depth = body.feet.y - ground(from);
        if !is_at_lip && from != to && depth > SUNK * context.walker.footing() {
            motion.lift = depth + margins::LIP;
        }
        if !is_over_lip {
            let height = ground(to) - (body.feet.y - motion.lift + motion.velocity.y * context.dt);
            motion.snap = (height.max(0.0) + 0.75).ceil();
        }
        (motion, is_at_lip)
    }
}

/// Where `line` ends with `surface`, adds the floors that go on from there for `enough` pixels. A body
/// with inertia may back onto them, or skid.
fn widen(line: &mut Line, graph: &Graph, mut surface: SurfaceId, direction: f64, enough: f64) {
    let from = polyline::end(graph.line(surface), direction);
    let is_end = polyline::end(line, direction) == from;
    while is_end && (polyline::end(line, direction).x - from.x).abs() < enough {
        let leads_on = |link: &_| graph.step_direction(surface, *link) == Some(direction);
        let Some(link) = graph.exits(surface).find(leads_on) else {
            return;
        };
        surface = graph.edge(link).to;
        if graph.is_low(surface) {
            return;
        }
        extend(
            line,
            graph.line(surface),
            graph.link(link).end,
            direction > 0.0,
        );
    }
}

/// Adds the part of `next` beyond `entry` to one end of `line`, and returns that part's span.
fn extend(line: &mut Line, next: &[Vec2], entry: Vec2, rightward: bool) -> Span {
    let span = polyline::span(next);
    if rightward {
        line.push(entry);
        line.extend(next.iter().filter(|point| point.x > entry.x).copied());
        Span::new(entry.x, span.hi)
    } else {
        let before = next.iter().copied().filter(|point| point.x < entry.x);
        line.insert_many(0, before.chain([entry]));
        Span::new(span.lo, entry.x)
    }
}
