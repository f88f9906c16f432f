//! The graph's surfaces as a swarm walks them: joined end to end, and cut where one may not just walk.

use std::ops::Range;

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::{Graph, LinkId, NavLocation, SurfaceId, ZONE_CLEARANCE};
use crate::{NavigationLayers, margins};

/// Pixels by which the end of a step may miss the end of the surface that it leads to, for the two to
/// be one lane.
const SEAM: f64 = 1.0;
/// The share of its width that a walker keeps from the end of a floor, when others push it.
const LEDGE_ROOM: f64 = 0.4;
/// Pixels that a walker keeps from where a mover comes.
const BERTH: f64 = 1.0;

/// What it takes to be somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Open,
    /// A closed zone, which is only left.
    Closed,
    /// It moves, or a mover comes there.
    Timed,
}

/// A stretch of one surface. Those that follow on from each other have indices that do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub surface: SurfaceId,
    pub span: Span,
    pub lane: u32,
    pub access: Access,
    /// Whether another part follows on, to the left and to the right.
    pub goes_on: [bool; 2],
    /// The steps by which its surface is joined to the ones before and after.
    pub joins: [Option<LinkId>; 2],
}

/// Parts in a row that have the same access.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    /// Where a walker can be.
    pub span: Span,
    /// Where it may be pushed to.
    pub room: Span,
    /// Of x for a pixel. It is more than 1 where walkers climb.
    pub scale: f64,
    /// Whether a timed part comes after each end.
    pub ends_timed: [bool; 2],
}

pub(super) struct Lanes {
    pub parts: Vec<Part>,
    pub lanes: Vec<Lane>,
    by_surface: Vec<Range<u32>>,
}

impl Lane {
    /// Whether it has room for one more than `count` walkers. There is always room for one.
    pub fn has_room(&self, count: u32, spacing: f64) -> bool {
        f64::from(count) * spacing * self.scale <= self.room.length()
    }
}

impl Lanes {
    pub fn new(graph: &Graph, layers: NavigationLayers) -> Self {
        let joins = joins(graph);
        let mut lanes = Self {
            parts: Vec::with_capacity(joins.len()),
            lanes: Vec::new(),
            by_surface: vec![0..0; joins.len()],
        };
        let closed = graph.terrain().closed_zones(layers);
        for first in graph
            .surfaces()
            .filter(|it| joins[it.0 as usize][0].is_none())
        {
            let start = lanes.parts.len();
            let next = |it: &SurfaceId| Some(graph.edge(joins[it.0 as usize][1]?).to);
            for surface in std::iter::successors(Some(first), next) {
                lanes.add_parts(graph, surface, joins[surface.0 as usize], &closed);
            }
            lanes.add_lanes(graph, start);
        }
        lanes
    }

    /// The index of the part that `location` is in.
    pub fn part_at(&self, location: NavLocation) -> u32 {
        let all = &self.by_surface[location.surface.0 as usize];
        let has_it = |it: &u32| location.x <= self.parts[*it as usize].span.hi;
        all.clone().find(has_it).unwrap_or(all.end - 1)
    }

    /// The part that a walk from `part` to `x` ends in.
    #[inline]
    pub fn walk(&self, mut part: u32, x: f64) -> u32 {
        while let it = &self.parts[part as usize]
            && x > it.span.hi
            && it.goes_on[1]
        {
            part += 1;
        }
        while let it = &self.parts[part as usize]
            && x < it.span.lo
            && it.goes_on[0]
        {
            part -= 1;
        }
        part
    }

    fn add_parts(
        &mut self,
        graph: &Graph,
        surface: SurfaceId,
        joins: [Option<LinkId>; 2],
        closed: &[u32],
    ) {
        let mut whole = extent(graph, surface);
        if let Some(before) = self.parts.last().filter(|_| joins[0].is_some()) {
            whole = Span::new(before.span.hi, whole.hi.max(before.span.hi));
        }
        let zones = graph.zone_spans(surface).iter();
        let shut: Vec<Span> = (zones.filter(|it| closed.binary_search(&it.zone).is_ok()))
            .map(|it| it.window.span())
            .collect();
        let timed = timed_spans(graph, surface, whole);
        let ends = shut.iter().chain(&timed).flat_map(|it| [it.lo, it.hi]);
        let mut cuts: Vec<f64> = ends.filter(|x| whole.lo < *x && *x < whole.hi).collect();
        sort_by(&mut cuts, f64::total_cmp);
        cuts.dedup();
        let (first, mut lo) = (self.parts.len() as u32, whole.lo);
        for hi in cuts.into_iter().chain([whole.hi]) {
            let span = Span::new(std::mem::replace(&mut lo, hi), hi);
            let is_in = |spans: &[Span]| spans.iter().any(|it| it.contains(span.middle()));
            self.parts.push(Part {
                surface,
                span,
                lane: 0,
                access: match (is_in(&timed), is_in(&shut)) {
                    (true, _) => Access::Timed,
                    (false, true) => Access::Closed,
                    (false, false) => Access::Open,
                },
                goes_on: [true; 2],
                joins,
            });
        }
        self.by_surface[surface.0 as usize] = first..self.parts.len() as u32;
    }

    /// Makes lanes of the parts from `start` on, which are one row.
    fn add_lanes(&mut self, graph: &Graph, start: usize) {
        let row = &mut self.parts[start..];
        let last = row.len() - 1;
        (row[0].goes_on[0], row[last].goes_on[1]) = (false, false);
        let whole = row[0].span.union(row[last].span);
        let line = graph.line(row[0].surface);
        let is_floor = extent(graph, row[0].surface) == polyline::span(line);
        let length: f64 = polyline::segments(line).map(|(a, b)| a.distance(b)).sum();
        let (scale, ledge) = if is_floor {
            (1.0, LEDGE_ROOM * graph.walker().size().x)
        } else {
            (whole.length() / length.max(f64::MIN_POSITIVE), 0.0)
        };
        let mut first = 0;
        while first <= last {
            let access = row[first].access;
            let end = first
                + row[first..]
                    .iter()
                    .take_while(|it| it.access == access)
                    .count();
            let beyond = [first.wrapping_sub(1), end].map(|it| row.get(it).map(|it| it.access));
            let own = row[first].span.union(row[end - 1].span);
            let within = |edge: f64| {
                let [lo, hi] = beyond.map(|it| it.map_or(edge, |_| ZONE_CLEARANCE));
                Span::new(own.inset(lo).lo, own.inset(hi).hi)
            };
            let is_open = access == Access::Open;
            self.lanes.push(Lane {
                span: if is_open {
                    within(margins::EDGE)
                } else {
                    whole
                },
                room: within(ledge.max(margins::EDGE)),
                scale,
                ends_timed: beyond.map(|it| is_open && it == Some(Access::Timed)),
            });
            for part in &mut row[first..end] {
                part.lane = self.lanes.len() as u32 - 1;
            }
            first = end;
        }
    }
}

fn extent(graph: &Graph, surface: SurfaceId) -> Span {
    let x_of = |end| {
        graph
            .location_at(surface, polyline::end(graph.line(surface), end))
            .x
    };
    Span::new(x_of(-1.0), x_of(1.0))
}

/// By surface, the steps to the left and to the right that lead to the near end of a surface, from
/// which a step leads back.
fn joins(graph: &Graph) -> Vec<[Option<LinkId>; 2]> {
    let steps_of = |surface: SurfaceId| {
        let mut steps = [None; 2];
        for link in graph.exits(surface).filter(|it| graph.edge(*it).range == 0) {
            if let Some(direction) = graph.step_direction(surface, link) {
                let (step, next) = (graph.link(link), graph.line(graph.edge(link).to));
                let is_flush = polyline::end(next, -direction).distance(step.end) <= SEAM
                    && (step.end.x - step.start.x).abs() <= SEAM;
                // It must lead further on, or two slivers could make a ring.
                let leads_on = (polyline::end(next, direction).x - step.start.x) * direction > 0.0;
                if is_flush && leads_on {
                    steps[usize::from(direction > 0.0)] = Some(link);
                }
            }
        }
        steps
    };
    let steps: Vec<[Option<LinkId>; 2]> = graph.surfaces().map(steps_of).collect();
    let mutual = |surface: SurfaceId| {
        [0, 1].map(|side| {
            steps[surface.0 as usize][side].filter(|link| {
                let back = steps[graph.edge(*link).to.0 as usize][1 - side];
                back.is_some_and(|it| graph.edge(it).to == surface)
            })
        })
    };
    graph.surfaces().map(mutual).collect()
}

/// The stretches of a surface that move, or that a mover ever comes to.
fn timed_spans(graph: &Graph, surface: SurfaceId, whole: Span) -> Vec<Span> {
    let (walker, movers) = (graph.walker(), graph.terrain().movers());
    if graph.is_platform(surface) {
        return vec![Span::ALL];
    } else if movers.is_empty() {
        return Vec::new();
    }
    let body = walker.outline.bounds().grown(Vec2::X * BERTH);
    let mask = walker.spec().mask;
    let around = Aabb::around(graph.line(surface).iter().copied()).plus(body);
    let near: Vec<_> = movers
        .iter()
        .filter(|it| it.is_near(around, mask))
        .collect();
    let stride = walker.cell / 2.0;
    let count = if near.is_empty() {
        0
    } else {
        (whole.length() / stride) as u32 + 1
    };
    let pieces =
        (0..count).map(|it| Span::new(0.0, stride).shifted(whole.lo + f64::from(it) * stride));
    let is_exposed = |piece: &Span| {
        let feet = [piece.lo, piece.hi].map(|x| graph.position(NavLocation { surface, x }));
        (near.iter()).any(|it| it.ever_touches(Aabb::around(feet).plus(body), mask))
    };
    Span::merged(pieces.filter(is_exposed).map(|it| it.grown(1e-6)).collect())
}
