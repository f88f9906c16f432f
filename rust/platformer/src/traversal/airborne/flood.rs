//! Finds every pad that a launch can reach, with any steering, in one pass.
//!
//! The launch settles the height at each tick, and air steering is instant. So the places where the
//! feet can be at a tick are a few spans of x: the last tick's spans, widened by one stride and cut
//! by the obstacles at that height. Each span is an interval that remembers what has cut it, and those
//! cuts are the gates of an envelope.
//!
//! No arc touches a ceiling. One that stops just short of it is slower at every height than one
//! that bumps it, and so can steer everywhere that the other can.

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::{LandingPad, LandingTarget, Neighborhood, Obstacle, Valve};
use crate::walker::Walker;
use crate::{limits, margins};

use super::envelope::{Gate, Launch};

/// Past this, the narrowest intervals are dropped.
const MAX_INTERVALS: usize = 32;
/// Ticks that one gathering of obstacles should last.
const LOOKAHEAD: f64 = 10.0;
const NO_GATE: u32 = u32::MAX;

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
    cutter: Cutter,
}

#[derive(Clone, Copy)]
struct Interval {
    span: Span,
    last_gate: u32,
}

/// One tick's move, or as much of it as a landing leaves.
#[derive(Clone, Copy)]
struct Move<'a> {
    tick: u16,
    from_y: f64,
    to_y: f64,
    stride: f64,
    through: Option<&'a LandingPad>,
}

#[derive(Default)]
struct Cutter {
    /// Each with the index of the gate before it.
    gates: Vec<(Gate, u32)>,
    blocked: Vec<Span>,
    /// Heights at which a jump would stay under something that this one rose past or into.
    ceilings: Vec<f64>,
    ceiling_spacing: f64,
}

impl<'a> Flood<'a> {
    pub fn run(
        &mut self,
        departure: Departure<'a>,
        around: &mut Neighborhood<'a>,
        walker: &Walker,
    ) {
        self.hits.clear();
        self.cutter.gates.clear();
        self.cutter.ceilings.clear();
        self.cutter.ceiling_spacing = walker.cell / 2.0;
        self.intervals.clear();
        self.intervals.push(Interval {
            span: departure.from,
            last_gate: NO_GATE,
        });
        let lowest = departure
            .only
            .map_or(departure.y + walker.max_fall + margins::EDGE, |pad| pad.y);
        let seconds = limits::MAX_AIR_TIME.min(limits::MAX_DRIFT * walker.cell / walker.speed);
        let mut step = Move {
            tick: 0,
            from_y: departure.y,
            to_y: departure.y,
            stride: walker.stride(),
            through: departure.through,
        };
        let ticks = 0..(seconds / walker.dt) as u16;
        for (tick, y) in ticks.zip(departure.launch.heights(departure.y, walker)) {
            step = Move {
                tick,
                from_y: step.to_y,
                to_y: y,
                ..step
            };
            let Some(spread) = self.intervals.iter().map(|it| it.span).reduce(Span::union) else {
                break;
            };
            let area = Aabb::new(spread.grown(step.stride + margins::SIDE), step.band());
            let ahead = Vec2::new(step.stride, (y - step.from_y).abs()) * LOOKAHEAD + walker.cell;
            let near = around.near(area, ahead);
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
                    self.land(*target, step, &near.obstacles);
                }
                if y >= lowest {
                    break;
                }
            }
            self.advance(step, &near.obstacles);
        }
    }

    /// See [`Cutter::ceilings`].
    pub fn ceilings(&self) -> &[f64] {
        &self.cutter.ceilings
    }

    /// The gates on the way to a hit of the last run, from last to first.
    pub fn gates(&self, hit: &Hit) -> impl Iterator<Item = Gate> {
        let gate = |index: u32| self.cutter.gates.get(index as usize);
        std::iter::successors(gate(hit.last_gate), move |(_, before)| gate(*before)).map(|it| it.0)
    }

    fn land(&mut self, target: LandingTarget<'a>, step: Move, obstacles: &[&Obstacle]) {
        let step = Move {
            to_y: target.pad.y,
            ..step
        };
        for interval in self
            .intervals
            .iter()
            .filter(|it| it.span.gap(target.pad.span) <= step.stride)
        {
            self.cutter.cut(*interval, step, obstacles, |part| {
                self.hits
                    .extend(part.span.intersection(target.pad.span).map(|landing| Hit {
                        target,
                        ticks: step.tick + 1,
                        landing,
                        last_gate: part.last_gate,
                    }));
            });
        }
    }

    fn advance(&mut self, step: Move, obstacles: &[&Obstacle]) {
        self.next.clear();
        for interval in &self.intervals {
            self.cutter
                .cut(*interval, step, obstacles, |part| self.next.push(part));
        }
        std::mem::swap(&mut self.intervals, &mut self.next);
        if self.intervals.len() > 1 {
            // Intervals that overlap stay apart, since they came by different ways. One that lies
            // within another can reach nothing new.
            self.intervals.sort_by(|a, b| {
                a.span
                    .lo
                    .total_cmp(&b.span.lo)
                    .then(b.span.hi.total_cmp(&a.span.hi))
            });
            self.intervals
                .dedup_by(|next, kept| next.span.hi <= kept.span.hi);
        }
        if self.intervals.len() > MAX_INTERVALS {
            self.intervals
                .sort_by(|a, b| b.span.length().total_cmp(&a.span.length()));
            self.intervals.truncate(MAX_INTERVALS);
        }
    }
}

impl Move<'_> {
    fn band(self) -> Span {
        let Span { lo, hi } = Span::between(self.from_y, self.to_y);
        Span::new(lo - margins::CEILING, hi + margins::FLOOR)
    }

    fn is_rising(self) -> bool {
        self.to_y < self.from_y
    }

    /// Whether `obstacle`, which fills `extent`, is a valve that lets `interval` through.
    fn passes(self, obstacle: &Obstacle, extent: Span, interval: Span) -> bool {
        // Feet that come into a door's height from above or below must first pick a side of it.
        let is_level = || obstacle.bounds.y().contains(self.from_y);
        obstacle.valve.is_some_and(|valve| match valve {
            Valve::Left => is_level() && interval.hi > extent.lo,
            Valve::Right => is_level() && interval.lo < extent.hi,
            Valve::Down => !self.is_rising(),
        })
    }

    /// Whether the skin of a one-way face that leans by `lean` and fills `extent` stops `interval`.
    fn is_stopped_by(self, skin: &Obstacle, lean: f32, extent: Span, interval: Span) -> bool {
        if self.is_rising() {
            // Only by coming at its upper side, which takes a slope.
            return (lean < 0.0 && interval.hi <= extent.lo)
                || (lean > 0.0 && interval.lo >= extent.hi);
        }
        self.through.is_none_or(|pad| {
            let at_the_pad = skin.y_extent(pad.span.grown(margins::SIDE));
            at_the_pad.is_none_or(|heights| heights.gap(Span::at(pad.y)) > 0.5)
        })
    }
}

impl Cutter {
    /// Gives `emit` what is left of `interval` after `step`.
    fn cut(
        &mut self,
        interval: Interval,
        step: Move,
        obstacles: &[&Obstacle],
        mut emit: impl FnMut(Interval),
    ) {
        let reach = interval.span.grown(step.stride);
        let swept = Aabb::new(reach.grown(margins::SIDE), step.band());
        self.blocked.clear();
        for obstacle in obstacles.iter().filter(|it| it.bounds.overlaps(swept)) {
            let Some(extent) = obstacle
                .x_extent(swept.y())
                .filter(|it| it.overlaps(swept.x()))
            else {
                continue;
            };
            if step.is_rising() {
                self.note_ceiling(obstacle, step, extent.overlaps(interval.span));
            }
            if step.passes(obstacle, extent, interval.span) {
                continue;
            }
            let lean = obstacle.one_way_lean;
            if lean.is_none_or(|lean| step.is_stopped_by(obstacle, lean, extent, interval.span)) {
                self.blocked.push(extent.grown(margins::SIDE));
            }
        }
        if self.blocked.is_empty() {
            return emit(Interval {
                span: reach,
                ..interval
            });
        }
        for free in Span::ALL.without(&mut self.blocked) {
            let Some(start) = free.intersection(interval.span) else {
                continue;
            };
            let mut gate = Gate {
                first: step.tick,
                last: step.tick + 1,
                span: free,
            };
            let mut before = interval.last_gate;
            if let Some((last, earlier)) = self.gates.get(before as usize)
                && (last.last, last.span) == (step.tick, free)
            {
                (gate.first, before) = (last.first, *earlier);
            }
            self.gates.push((gate, before));
            emit(Interval {
                span: free.toward(start.grown(step.stride)),
                last_gate: self.gates.len() as u32 - 1,
            });
        }
    }

    fn note_ceiling(&mut self, obstacle: &Obstacle, step: Move, is_overhead: bool) {
        let under = obstacle.bounds.max.y + margins::CEILING + 0.005;
        if !self.ceilings.contains(&under) {
            self.ceilings.push(under);
        }
        // A sloped ceiling has no one height, so it gets several.
        let is_new = |y: &f64| (y - step.from_y).abs() > self.ceiling_spacing;
        if is_overhead && obstacle.shape.is_some() && self.ceilings.iter().all(is_new) {
            self.ceilings.push(step.from_y);
        }
    }
}
