//! Dijkstra's search over windows, outward from one place to all others. It goes by time, and leaves
//! out the surcharges that make a path avoid jumps.

use std::cell::RefCell;

use pathfinding::prelude::dijkstra_reach;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::geometry::Span;
use crate::graph::{Edge, Graph, LinkId, NavLocation, SurfaceId, Window, units};

use super::budget;
use super::filter::QueryFilter;
use super::search::Begin;

/// The earliest arrivals on each surface. Its methods take the graph and the filter that it was made with.
pub(super) struct Flood {
    pub max_seconds: f64,
    /// Each that no other is as good as.
    arrivals: FxHashMap<SurfaceId, SmallVec<[Arrival; 2]>>,
}

/// Being anywhere in a window of a surface, at a time in the search graph's units.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrival {
    surface: SurfaceId,
    window: Window,
    time: i64,
}

impl Flood {
    /// Begun at the goal, it goes against the links.
    pub fn new(
        graph: &Graph,
        from: NavLocation,
        filter: &QueryFilter,
        begin: Begin,
        max_seconds: f64,
    ) -> Self {
        let search_graph = match begin {
            Begin::AtStart => graph.search_graph(),
            Begin::AtGoal => graph.reversed_search_graph(),
        };
        let flood = RefCell::new(Self {
            max_seconds,
            arrivals: FxHashMap::default(),
        });
        let mut links_seen = 0;
        let onward = |at: &Arrival| {
            let flood = &mut *flood.borrow_mut();
            if flood.is_needless(at, graph, filter) {
                return Vec::new();
            }
            flood.arrivals.entry(at.surface).or_default().push(*at);
            let exits = search_graph.exits(at.surface);
            links_seen += exits.len() as u64;
            let take = |(edge, own): (&Edge, u32)| {
                let link = LinkId(if begin == Begin::AtStart {
                    own
                } else {
                    edge.source
                });
                let cost = filter.leg_cost(graph, (at.surface, at.window), link, edge)?;
                let seconds = graph.link(link).duration(graph.walker());
                let time = cost - i64::from(edge.cost) + to_units(seconds, graph);
                let next = Arrival {
                    surface: edge.to,
                    window: edge.landing_from(at.window),
                    time: at.time + time,
                };
                (!flood.is_needless(&next, graph, filter)).then_some((next, time))
            };
            let edges = search_graph.edges[exits.clone()].iter();
            edges.zip(exits.start as u32..).filter_map(take).collect()
        };
        let start = Arrival {
            surface: from.surface,
            window: Window::at(from.x),
            time: 0,
        };
        dijkstra_reach(&start, onward).for_each(drop);
        budget::count_search(links_seen);
        flood.into_inner()
    }

    pub fn surfaces(&self) -> impl Iterator<Item = SurfaceId> {
        self.arrivals.keys().copied()
    }

    pub fn includes(&self, surface: SurfaceId) -> bool {
        self.arrivals.contains_key(&surface)
    }

    /// To the nearest part of `window`. `None` if that is over the limit.
    pub fn seconds_at(
        &self,
        graph: &Graph,
        filter: &QueryFilter,
        surface: SurfaceId,
        window: Window,
    ) -> Option<f64> {
        let times = (self.arrivals.get(&surface)?.iter())
            .filter_map(|it| self.time_from(it, window, graph, filter));
        Some(times.min()? as f64 / units_per_second(graph))
    }

    /// The parts of `surface` that are within the limit. They may overlap.
    pub fn spans(&self, graph: &Graph, filter: &QueryFilter, surface: SurfaceId) -> Vec<Span> {
        let furthest = |from: &Arrival, direction: f64| {
            let is_in_time = |x: f64| self.time_from(from, Window::at(x), graph, filter).is_some();
            let (mut near, mut far) = (
                from.window.span().end(direction),
                graph.extent(surface).end(direction),
            );
            if is_in_time(far) {
                return far;
            }
            while (units(far) - units(near)).abs() > 1 {
                let middle = near.midpoint(far);
                *(if is_in_time(middle) {
                    &mut near
                } else {
                    &mut far
                }) = middle;
            }
            near
        };
        let arrivals = self.arrivals.get(&surface).into_iter().flatten();
        arrivals
            .map(|it| Span::between(furthest(it, -1.0), furthest(it, 1.0)))
            .collect()
    }

    fn time_from(
        &self,
        from: &Arrival,
        to: Window,
        graph: &Graph,
        filter: &QueryFilter,
    ) -> Option<i64> {
        let time = from.time + filter.walk_cost(graph, from.surface, from.window, to)?;
        (time <= to_units(self.max_seconds, graph)).then_some(time)
    }

    fn is_needless(&self, new: &Arrival, graph: &Graph, filter: &QueryFilter) -> bool {
        let is_as_good = |old: &Arrival| {
            filter.covers(
                graph,
                (old.surface, old.window),
                new.window,
                new.time - old.time,
            )
        };
        new.time > to_units(self.max_seconds, graph)
            || (self.arrivals.get(&new.surface)).is_some_and(|all| all.iter().any(is_as_good))
    }
}

fn units_per_second(graph: &Graph) -> f64 {
    graph.walker().speed * f64::from(units(1.0))
}

fn to_units(seconds: f64, graph: &Graph) -> i64 {
    (seconds * units_per_second(graph)) as i64
}
