//! Finds every pad that a launch can reach, with any steering, in one pass.
//!
//! The launch settles the height at each tick, and air steering is instant. So the places where the
//! feet can be at a tick are a few spans of x: the last tick's spans, widened by one stride and cut
//! by the obstacles at that height. Each span is an interval that remembers what has cut it, and those
//! cuts are the gates of an envelope.
//!
//! No arc touches a ceiling, if its height can be chosen. One that stops just short of it is slower at
//! every height than one that bumps it, and so can steer everywhere that the other can.

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::{LandingPad, LandingTarget, Neighborhood, Obstacle, select};
use crate::walker::Walker;
use crate::{limits, margins};

use super::cutter::{Cutter, Sweep};
use super::envelope::{Gate, Launch};

/// Past this, the narrowest intervals are dropped.
const MAX_INTERVALS: usize = 32;
/// Ticks that one gathering of obstacles should last.
pub const LOOKAHEAD: f64 = 10.0;
const NO_GATE: u32 = u32::MAX;

/// Where and how a flood starts.
#[derive(Clone, Copy)]
pub struct Departure<'a> {
    pub from: Span,
    pub y: f64,
    pub launch: Launch,
    /// For a drop, the pad whose one-way floor does not count.
    pub through: Option<&'a LandingPad>,
    /// The one pad to look for, or `None` for all.
    pub only: Option<&'a LandingPad>,
}

/// The y at which a jump ends against a ceiling, and whether what is over feet at a point would stop it.
pub type Bump<'a> = (f64, &'a dyn Fn(Vec2) -> bool);

/// A landing that a flood has found.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub target: LandingTarget<'a>,
    pub ticks: u16,
    pub landing: Span,
    last_gate: u32,
}

/// Its buffers are reused from one run to the next.
#[derive(Default)]
pub struct Flood<'a> {
    pub hits: Vec<Hit<'a>>,
    intervals: Vec<Interval>,
    next: Vec<Interval>,
    touched: Vec<&'a Obstacle>,
    cutter: Cutter,
    gates: Gates,
}

#[derive(Clone, Copy)]
struct Interval {
    span: Span,
    last_gate: u32,
}

/// Each gate with the index of the one before it.
#[derive(Default)]
struct Gates(Vec<(Gate, u32)>);

impl<'a> Flood<'a> {
    pub fn run(
        &mut self,
        departure: Departure<'a>,
        around: &mut Neighborhood<'a>,
        walker: &Walker,
    ) {
        let heights = departure.launch.heights(departure.y, walker);
        self.run_along(departure, heights, None, around, walker);
    }

    /// The same with the height after each tick given, in place of the launch's.
    pub fn run_along(
        &mut self,
        departure: Departure<'a>,
        heights: impl Iterator<Item = f64>,
        bump: Option<Bump>,
        around: &mut Neighborhood<'a>,
        walker: &Walker,
    ) {
        self.hits.clear();
        self.gates.0.clear();
        self.cutter.begin_arc(walker);
        self.intervals.clear();
        self.intervals.push(Interval {
            span: departure.from,
            last_gate: NO_GATE,
        });
        let lowest = departure
            .only
            .map_or(departure.y + walker.max_fall + margins::EDGE, |pad| pad.y);
        let seconds = limits::MAX_AIR_TIME.min(limits::MAX_DRIFT * walker.cell / walker.speed);
        let mut step = Sweep {
            from_y: departure.y,
            to_y: departure.y,
            stride: walker.stride(),
            through: departure.through,
        };
        let ticks = 0..(seconds / walker.dt) as u16;
        for (tick, y) in ticks.zip(heights) {
            step = Sweep {
                from_y: step.to_y,
                to_y: y,
                ..step
            };
            let Some(spread) = self.intervals.iter().map(|it| it.span).reduce(Span::union) else {
                break;
            };
            let area = Aabb::new(spread.grown(step.stride + margins::SIDE), step.band());
            let near = around.near_within(area, || {
                let way = Vec2::new(step.stride, y - step.from_y) * 2.0 * LOOKAHEAD;
                let ahead = Aabb::around([Vec2::NEG_X * way.x, way]);
                area.plus(ahead).grown(Vec2::splat(walker.cell))
            });
            if y > step.from_y {
                let heights = Span::new(step.from_y, y.min(lowest));
                let wanted = |it: &&LandingTarget| {
                    departure.only.is_none_or(|pad| std::ptr::eq(pad, it.pad))
                };
                for target in near
                    .targets
                    .iter()
                    .filter(|it| heights.contains(it.pad.y))
                    .filter(wanted)
                {
                    self.land(*target, tick, step, &near.obstacles);
                }
                if y >= lowest {
                    break;
                }
            }
            self.advance(tick, (step, area), &near.obstacles);
            if let Some(bump) = bump.filter(|it| it.0 == y) {
                let above = around.near(
                    area.grown(Vec2::Y * margins::SIDE),
                    Vec2::splat(walker.cell),
                );
                self.stay_under(tick, bump, &above.obstacles);
            }
        }
    }

    /// See [`Cutter::ceilings`].
    pub fn ceilings(&self) -> &[f64] {
        self.cutter.ceilings()
    }

    /// The gates on the way to a hit of the last run, from last to first.
    pub fn gates(&self, hit: &Hit) -> impl Iterator<Item = Gate> {
        let gate = |index: u32| self.gates.0.get(index as usize);
        std::iter::successors(gate(hit.last_gate), move |(_, before)| gate(*before)).map(|it| it.0)
    }

    fn land(&mut self, target: LandingTarget<'a>, tick: u16, step: Sweep, obstacles: &[&Obstacle]) {
        let step = Sweep {
            to_y: target.pad.y,
            ..step
        };
        for interval in self
            .intervals
            .iter()
            .filter(|it| it.span.gap(target.pad.span) <= step.stride)
        {
            self.cutter
                .cut(interval.span, step, obstacles, |free, start| {
                    let part = self.gates.pass(*interval, start, free, tick, step.stride);
                    self.hits
                        .extend(part.span.intersection(target.pad.span).map(|landing| Hit {
                            target,
                            ticks: tick + 1,
                            landing,
                            last_gate: part.last_gate,
                        }));
                });
        }
    }

    /// Keeps only what this tick has taken up against a flat ceiling.
    fn stay_under(&mut self, tick: u16, (y, is_solid): Bump, obstacles: &[&Obstacle]) {
        self.next.clear();
        let is_ceiling = |it: &&&Obstacle| {
            it.one_way_lean.is_none() && (y - it.bounds.max.y).abs() <= margins::SIDE
        };
        let undersides = (obstacles.iter().filter(is_ceiling))
            .filter_map(|it| it.x_extent(Span::at(it.bounds.max.y).grown(margins::LEVEL)))
            .filter(|it| is_solid(Vec2::new(it.middle(), y)));
        for under in Span::merged(undersides.collect()) {
            let under = under.inset(margins::ONE_WAY_EDGE);
            for interval in self.intervals.iter().filter(|_| under.length() > 0.0) {
                let part = under.intersection(interval.span);
                let gate = |part| self.gates.pass(*interval, part, under, tick, 0.0);
                self.next.extend(part.map(gate));
            }
        }
        std::mem::swap(&mut self.intervals, &mut self.next);
    }

    /// `area` is all that this tick's move can touch.
    fn advance(&mut self, tick: u16, (step, area): (Sweep, Aabb), obstacles: &[&'a Obstacle]) {
        self.touched.clear();
        (self.touched).extend(select(obstacles, |it| it.bounds.overlaps(area)));
        if self.touched.is_empty() {
            let spread = |it: &mut Interval| it.span = it.span.grown(step.stride);
            return self.intervals.iter_mut().for_each(spread);
        }
        self.next.clear();
        for interval in &self.intervals {
            self.cutter
                .cut(interval.span, step, &self.touched, |free, start| {
                    self.next
                        .push(self.gates.pass(*interval, start, free, tick, step.stride));
                });
        }
        std::mem::swap(&mut self.intervals, &mut self.next);
        thin_out(&mut self.intervals, |it| it.span);
    }
}

impl Gates {
    /// What becomes of `start`, a part of `interval`, in a tick that has to stay within `free`.
    #[inline]
    fn pass(
        &mut self,
        interval: Interval,
        start: Span,
        free: Span,
        tick: u16,
        stride: f64,
    ) -> Interval {
        let span = free.toward(start.grown(stride));
        if free == Span::ALL {
            return Interval { span, ..interval };
        }
        let mut gate = Gate {
            first: tick,
            last: tick + 1,
            span: free,
        };
        let mut before = interval.last_gate;
        if let Some((last, earlier)) = self.0.get(before as usize)
            && (last.last, last.span) == (tick, free)
        {
            (gate.first, before) = (last.first, *earlier);
        }
        self.0.push((gate, before));
        Interval {
            span,
            last_gate: self.0.len() as u32 - 1,
        }
    }
}

/// Drops the intervals that can reach nothing new, and the narrowest if there are too many. Those
/// that only overlap stay apart, since they came by different ways.
pub fn thin_out<T>(intervals: &mut Vec<T>, span: impl Fn(&T) -> Span) {
    let is_beyond = |a: &T, b: &T| span(a).lo < span(b).lo && span(a).hi < span(b).hi;
    if !intervals.is_sorted_by(is_beyond) {
        intervals.sort_by(|a, b| {
            let (a, b) = (span(a), span(b));
            a.lo.total_cmp(&b.lo).then(b.hi.total_cmp(&a.hi))
        });
        intervals.dedup_by(|next, kept| span(next).hi <= span(kept).hi);
    }
    if intervals.len() > MAX_INTERVALS {
        intervals.sort_by(|a, b| span(b).length().total_cmp(&span(a).length()));
        intervals.truncate(MAX_INTERVALS);
    }
}
