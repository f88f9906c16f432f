//! Whole floors to stand on, and those that are near one.

use std::cell::RefCell;
use std::sync::Arc;

use pathfinding::prelude::dijkstra_reach;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::{Graph, LinkId, NavLocation, SurfaceId, Window};
use crate::plan::timed::{Pace, Traffic};
use crate::plan::{NavigationLayers, QueryFilter};

use super::member::Member;

/// The most surfaces that a floor takes in on each side.
const MAX_SURFACES: usize = 64;
/// Cells that a goal can move along its floor before other floors count as nearer.
const STRETCH: f64 = 8.0;
/// Pixels between a place to stand and a closed zone.
const ZONE_MARGIN: f64 = 1.0;

/// All that can be walked to from one surface, without a jump.
pub(super) struct Floor {
    pub graph: Arc<Graph>,
    layers: NavigationLayers,
    /// From left to right.
    line: Vec<Vec2>,
    /// Each with the x that it ends at.
    surfaces: Vec<(SurfaceId, f64)>,
    closed: Vec<Span>,
}

/// A graph's address, a surface of it, and navigation layers.
type Key = (usize, SurfaceId, u32);

/// The floors that have been asked for lately. They keep their graphs, so no address is used twice.
#[derive(Default)]
pub(super) struct FloorCache {
    floors: FxHashMap<Key, Arc<Floor>>,
    nearby: FxHashMap<(Key, i64), Nearby>,
}

/// Floors by the time that it takes to get to them, each with the x that it is entered at.
#[derive(Default)]
struct Nearby {
    floors: Vec<(Arc<Floor>, f64)>,
    is_all: bool,
}

impl Floor {
    fn new(graph: &Arc<Graph>, from: SurfaceId, layers: NavigationLayers) -> Self {
        let steps = |surface: SurfaceId, direction: f64| {
            (graph.exits(surface))
                .filter(move |it| graph.step_direction(surface, *it) == Some(direction))
                .map(|it| graph.link_ends(it).end.surface)
        };
        let onward = |direction: f64| {
            let next = move |surface: &SurfaceId| {
                let end = |it: SurfaceId| polyline::end(graph.line(it), direction).x * direction;
                steps(*surface, direction).find(|it| {
                    end(*it) > end(*surface)
                        && (graph.is_low(from) || !graph.is_low(*it))
                        && steps(*it, -direction).any(|back| back == *surface)
                })
            };
            std::iter::successors(Some(from), next).take(MAX_SURFACES)
        };
        let mut all: Vec<SurfaceId> = onward(-1.0).skip(1).collect();
        all.reverse();
        all.extend(onward(1.0));
        let (mut line, mut surfaces, mut closed) = (Vec::<Vec2>::new(), Vec::new(), Vec::new());
        for surface in all {
            let (points, start) = (graph.line(surface), line.last().map(|it| it.x));
            line.extend(points.iter().filter(|it| start.is_none_or(|x| it.x >= x)));
            surfaces.push((surface, polyline::span(points).hi));
            let zones = graph.terrain().zones();
            let spans = (graph.zone_spans(surface).iter()).filter(|it| {
                zones[it.zone as usize]
                    .rules
                    .get()
                    .scale_for(layers)
                    .is_none()
            });
            closed.extend(spans.map(|it| polyline::span(points).toward(it.window.span())));
        }
        Self {
            graph: graph.clone(),
            layers,
            line,
            surfaces,
            closed,
        }
    }

    pub fn point(&self, x: f64) -> Vec2 {
        polyline::point_at(&self.line, x)
    }

    /// Whether a body with its feet there stands on it.
    pub fn holds(&self, feet: Vec2) -> bool {
        let size = self.graph.walker().size();
        (self.point(feet.x) - feet).abs().cmple(size / 2.0).all()
    }

    /// What can be walked to from `x`, with room for half a body at each end.
    pub fn span_from(&self, x: f64) -> Span {
        let mut span = polyline::span(&self.line).inset(self.graph.walker().size().x / 2.0);
        for closed in self.closed.iter().map(|it| it.grown(ZONE_MARGIN)) {
            if closed.hi <= x {
                span.lo = span.lo.max(closed.hi);
            } else if closed.lo >= x {
                span.hi = span.hi.min(closed.lo);
            } else {
                return Span::at(x);
            }
        }
        Span::new(span.lo.min(x), span.hi.max(x))
    }

    /// All of it within `reach` pixels of `x`, and the feet of whoever stands there.
    pub fn area_around(&self, x: f64, reach: f64) -> Aabb {
        let (columns, size) = (Span::at(x).grown(reach), self.graph.walker().size());
        let part = polyline::part(&self.line, polyline::span(&self.line).toward(columns));
        Aabb::new(columns, Aabb::around(part).y().grown(size.y / 2.0))
    }

    /// Whether nothing ever comes to a body at `x`, and no belt takes it away.
    pub fn is_safe(&self, x: f64) -> bool {
        let index = self.surfaces.partition_point(|(_, end)| *end < x);
        let surface = self.surfaces[index.min(self.surfaces.len() - 1)].0;
        let (graph, at) = (&*self.graph, NavLocation { surface, x });
        graph.can_hold(at, 1.0)
            && (graph.moment())
                .is_none_or(|it| Traffic::new(graph, &it, Pace::default(), self.layers).is_safe(at))
    }
}

impl FloorCache {
    /// The floor that `surface`, which is no ladder or deck, is part of.
    pub fn floor(
        &mut self,
        graph: &Arc<Graph>,
        surface: SurfaceId,
        layers: NavigationLayers,
    ) -> Arc<Floor> {
        let entry = self.floors.entry(key(graph, surface, layers));
        (entry.or_insert_with(|| Arc::new(Floor::new(graph, surface, layers)))).clone()
    }

    /// The floor that `member` stands on.
    pub fn under(&mut self, member: &Member) -> Option<Arc<Floor>> {
        let graph = member.medium.graph().filter(|_| member.is_on_floor)?;
        Some(self.floor(
            graph,
            graph.location_under(member.feet)?.surface,
            member.layers,
        ))
    }

    /// The floor that is `rank` in nearness to the one at `from`, of those with a way there and back,
    /// and the x at which it is entered.
    pub fn nearby(
        &mut self,
        graph: &Arc<Graph>,
        from: NavLocation,
        layers: NavigationLayers,
        rank: usize,
    ) -> Option<(Arc<Floor>, f64)> {
        let length = STRETCH * graph.walker().cell;
        let stretch = (from.x / length).floor();
        let key = (key(graph, from.surface, layers), stretch as i64);
        let is_known = |it: &Nearby| it.is_all || rank < it.floors.len();
        if !self.nearby.get(&key).is_some_and(is_known) {
            let span = self.floor(graph, from.surface, layers).span_from(from.x);
            let on_surface = polyline::span(graph.line(from.surface)).toward(span);
            let x = on_surface.clamp((stretch + 0.5) * length);
            let found = self.search(graph, NavLocation { x, ..from }, layers, 2 * rank + 4);
            self.nearby.insert(key, found);
        }
        self.nearby[&key].floors.get(rank).cloned()
    }

    fn search(
        &mut self,
        graph: &Arc<Graph>,
        from: NavLocation,
        layers: NavigationLayers,
        count: usize,
    ) -> Nearby {
        let filter = QueryFilter::new(layers);
        let expanded = RefCell::new(FxHashSet::default());
        let onward = |&(surface, window): &(SurfaceId, Window)| {
            let is_new = expanded.borrow_mut().insert(surface);
            let take = |link: LinkId| {
                let edge = graph.edge(link);
                let is_of_use =
                    !graph.is_platform(edge.to) && graph.components().leads(edge.to, from.surface);
                let cost = filter.leg_cost(graph, (surface, window), link, edge)?;
                is_of_use.then(|| ((edge.to, edge.landing_from(window)), cost))
            };
            (graph.exits(surface).filter(|_| is_new).filter_map(take)).collect::<Vec<_>>()
        };
        let mut seen = FxHashSet::default();
        let mut floors = Vec::new();
        for reached in dijkstra_reach(&(from.surface, Window::at(from.x)), onward) {
            let (surface, window) = reached.node;
            let is_floor =
                surface == from.surface || !(graph.is_ladder(surface) || graph.is_low(surface));
            if !is_floor || seen.contains(&surface) {
                continue;
            }
            let floor = self.floor(graph, surface, layers);
            seen.extend(floor.surfaces.iter().map(|it| it.0));
            let firm = polyline::span(&floor.line).inset(graph.walker().size().x / 2.0);
            let entry = NavLocation {
                surface,
                x: firm.clamp(window.span().clamp(from.x)),
            };
            if surface != from.surface && !filter.is_closed(graph, entry) {
                floors.push((floor, entry.x));
            }
            if floors.len() == count {
                break;
            }
        }
        Nearby {
            is_all: floors.len() < count,
            floors,
        }
    }
}

fn key(graph: &Arc<Graph>, surface: SurfaceId, layers: NavigationLayers) -> Key {
    (Arc::as_ptr(graph) as usize, surface, layers.0)
}
