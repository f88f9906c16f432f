//! Which parts of a graph's surfaces are on belts, and how long a walk takes there. It follows from
//! the graph, and is never stored.

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::terrain::Belt;
use crate::walker::Walker;

use super::{Graph, NavLocation, SurfaceId};

/// The share of its speed that a walker must have left to walk against a belt.
const LEAST_HEADWAY: f64 = 0.08;

/// A part of a surface on which the body may be carried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BeltSpan {
    pub surface: SurfaceId,
    pub span: Span,
    pub speed: f64,
}

impl Belt {
    /// Where the feet are while `walker` touches it. Which of two floors carries a body that is on
    /// both is up to the engine.
    pub(crate) fn reach(&self, walker: &Walker) -> Aabb {
        let outline = walker.outline.bounds();
        let columns = Span::new(
            self.area.min.x - outline.max.x,
            self.area.max.x - outline.min.x,
        );
        Aabb::new(
            columns,
            Span::new(
                self.area.min.y - walker.footing(),
                self.area.max.y.max(self.area.min.y + 1.0) - 0.5,
            ),
        )
    }
}

impl Graph {
    /// In the order of their surfaces, and then from left to right, with no overlap.
    pub(super) fn find_belt_spans(&self) -> Vec<BeltSpan> {
        let mut spans = Vec::new();
        for belt in self
            .terrain
            .belts()
            .iter()
            .filter(|it| it.layers & self.walker.spec().mask != 0)
        {
            let reach = belt.reach(&self.walker);
            for (surface, line) in self.lines_in(reach) {
                let span = polyline::span(line).toward(reach.x());
                let is_on_it = reach
                    .y()
                    .contains(polyline::point_at(line, span.middle()).y);
                spans.extend((is_on_it && span.length() > 0.0).then_some(BeltSpan {
                    surface,
                    span,
                    speed: belt.speed,
                }));
            }
        }
        sort_by(&mut spans, |a, b| {
            a.surface
                .0
                .cmp(&b.surface.0)
                .then(a.span.lo.total_cmp(&b.span.lo))
        });
        for index in 1..spans.len() {
            let (before, next) = (spans[index - 1], spans[index]);
            if before.surface == next.surface && before.span.hi > next.span.lo {
                let seam = next.span.lo.midpoint(before.span.hi.min(next.span.hi));
                (spans[index - 1].span.hi, spans[index].span.lo) = (seam, seam);
            }
        }
        spans
    }

    #[inline]
    pub(crate) fn has_belts(&self) -> bool {
        !self.belts.is_empty()
    }

    pub(crate) fn belts_on(&self, surface: SurfaceId) -> &[BeltSpan] {
        let first = self.belts.partition_point(|it| it.surface.0 < surface.0);
        let count = self.belts[first..]
            .iter()
            .take_while(|it| it.surface == surface)
            .count();
        &self.belts[first..first + count]
    }

    /// The least share of its length that a walk along a belt costs.
    pub(super) fn belt_pace(&self) -> f64 {
        let fastest = self
            .belts
            .iter()
            .fold(0.0, |most, it| it.speed.abs().max(most));
        self.walker.speed / (self.walker.speed + fastest)
    }

    /// Pixels by which belts make a walk from one x to another longer, for a walker with this share
    /// of its speed. `None` if one is too fast to walk against.
    pub(crate) fn belt_surcharge(
        &self,
        surface: SurfaceId,
        from: f64,
        to: f64,
        pace: f64,
    ) -> Option<f64> {
        let (walk, speed) = (Span::between(from, to), self.speed_on(surface) * pace);
        let on_belt = |belt: &BeltSpan| {
            let (length, net) = (
                walk.toward(belt.span).length(),
                speed + belt.speed * (to - from).signum(),
            );
            (length == 0.0 || net >= LEAST_HEADWAY * speed).then(|| {
                if length == 0.0 {
                    0.0
                } else {
                    length * (speed / net - 1.0)
                }
            })
        };
        self.belts_on(surface).iter().map(on_belt).sum()
    }

    /// Seconds at this share of full speed from a place to an x on its surface.
    pub(crate) fn walk_time(&self, from: NavLocation, to: f64, pace: f64) -> f64 {
        let extra = self
            .belt_surcharge(from.surface, from.x, to, pace)
            .unwrap_or(0.0);
        ((to - from.x).abs() + extra) / (self.speed_on(from.surface) * pace)
    }

    /// Whether a walker with this share of its speed can stand still at `location`.
    pub(crate) fn can_hold(&self, location: NavLocation, pace: f64) -> bool {
        let speed = self.speed_on(location.surface) * pace;
        (self.belts_on(location.surface).iter())
            .all(|it| !it.span.contains(location.x) || it.speed.abs() <= speed)
    }

    /// Whether a body at `feet` stands on a belt.
    pub(crate) fn is_on_belt(&self, feet: Vec2) -> bool {
        let is_on = |at: NavLocation| {
            self.belts_on(at.surface)
                .iter()
                .any(|it| it.span.grown(1.0).contains(at.x))
        };
        self.has_belts() && self.location_under(feet).is_some_and(is_on)
    }

    /// The places just off the ends of belts, the nearest to `point` first.
    pub(crate) fn belt_ends(&self, point: Vec2) -> Vec<NavLocation> {
        let ends = |belt: &BeltSpan| {
            let surface = belt.surface;
            [belt.span.lo - 1.0, belt.span.hi + 1.0]
                .map(|x| self.steadied(NavLocation { surface, x }))
        };
        let mut places: Vec<NavLocation> = self.belts.iter().flat_map(ends).collect();
        sort_by(&mut places, |a, b| {
            self.position(*a)
                .distance(point)
                .total_cmp(&self.position(*b).distance(point))
        });
        places
    }
}
