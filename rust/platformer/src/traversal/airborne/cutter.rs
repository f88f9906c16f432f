//! Cuts a span of x by the obstacles that one tick's move passes.

use crate::geometry::{Aabb, Span};
use crate::graph::{LandingPad, Obstacle, Valve};
use crate::margins;
use crate::walker::Walker;

/// One tick's move, or as much of it as a landing leaves.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub from_y: f64,
    pub to_y: f64,
    /// The most that it goes to either side.
    pub stride: f64,
    /// For a drop, the pad whose one-way floor does not count.
    pub through: Option<&'a LandingPad>,
}

/// Its buffers are reused from one arc to the next.
#[derive(Default)]
pub struct Cutter {
    blocked: Vec<Span>,
    /// Heights at which a jump would stay under something that this one rose past or into.
    ceilings: Vec<f64>,
    ceiling_spacing: f64,
}

impl Sweep<'_> {
    pub fn band(self) -> Span {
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
    pub fn begin_arc(&mut self, walker: &Walker) {
        self.ceilings.clear();
        self.ceiling_spacing = walker.cell / 2.0;
    }

    pub fn ceilings(&self) -> &[f64] {
        &self.ceilings
    }

    /// Gives `emit` each free span that feet in `interval` can stay in during `step`, and the part of
    /// `interval` that is in it. With nothing in reach, that is [`Span::ALL`].
    #[inline]
    pub fn cut(
        &mut self,
        interval: Span,
        step: Sweep,
        obstacles: &[&Obstacle],
        mut emit: impl FnMut(Span, Span),
    ) {
        let swept = Aabb::new(interval.grown(step.stride + margins::SIDE), step.band());
        self.blocked.clear();
        for obstacle in obstacles.iter().filter(|it| it.bounds.overlaps(swept)) {
            let Some(extent) = obstacle
                .x_extent(swept.y())
                .filter(|it| it.overlaps(swept.x()))
            else {
                continue;
            };
            if step.is_rising() {
                self.note_ceiling(obstacle, step, extent.overlaps(interval));
            }
            if step.passes(obstacle, extent, interval) {
                continue;
            }
            let lean = obstacle.one_way_lean;
            if lean.is_none_or(|lean| step.is_stopped_by(obstacle, lean, extent, interval)) {
                self.blocked.push(extent.grown(margins::SIDE));
            }
        }
        if self.blocked.is_empty() {
            return emit(Span::ALL, interval);
        }
        for free in Span::ALL.without(&mut self.blocked) {
            if let Some(start) = free.intersection(interval) {
                emit(free, start);
            }
        }
    }

    fn note_ceiling(&mut self, obstacle: &Obstacle, step: Sweep, is_overhead: bool) {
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
