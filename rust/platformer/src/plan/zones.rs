//! What zones add to the cost of a way, and what closed ones leave of the graph.
//!
//! Nothing enters a closed zone, so whatever is in one has been caught there, and may go on until it
//! is out.

use std::sync::Arc;

use pathfinding::prelude::dijkstra;

use crate::geometry::Vec2;
use crate::graph::{Graph, LinkId, NavLocation, SurfaceId, Window, ZONE_CLEARANCE};

use super::{QueryFilter, Route, budget};

/// What time in a closed zone is multiplied by, so that one who is caught there does not linger.
const CAUGHT_SCALE: f64 = 10.0;

/// A state of the search for a way out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    surface: SurfaceId,
    window: Window,
    /// It stops here, in the open.
    is_out: bool,
}

impl QueryFilter {
    /// Whether a body at `location` is in a zone that it may not enter.
    pub(crate) fn is_closed(&self, graph: &Graph, location: NavLocation) -> bool {
        let at = Window::at(location.x);
        (graph.zone_spans(location.surface).iter())
            .any(|span| span.window.gap(at) == 0 && self.scale(graph, span.zone).is_none())
    }

    /// Whether some way leads from the one to the other, which it mostly knows without a search.
    pub(crate) fn connects(&self, graph: &Arc<Graph>, from: NavLocation, to: NavLocation) -> bool {
        if !graph.components().leads(from.surface, to.surface) {
            return false;
        }
        match graph.closures(self.layers) {
            None => true,
            Some(_) if self.is_closed(graph, from) => {
                Route::between(graph, from, to, self).is_some()
            }
            Some(closures) => closures.leads(from, to),
        }
    }

    /// The place nearest to `point`, on a floor or a ladder, that some way leads to from `from`.
    pub(crate) fn closest_reachable(
        &self,
        graph: &Graph,
        from: NavLocation,
        point: Vec2,
    ) -> Option<NavLocation> {
        match graph.closures(self.layers) {
            None => graph.closest_reachable(from.surface, point),
            Some(closures) => closures.closest_reachable(graph, self.way_out(graph, from)?, point),
        }
    }

    /// The open place that is the quickest to get to from `from`.
    pub(crate) fn way_out(&self, graph: &Graph, from: NavLocation) -> Option<NavLocation> {
        if !self.is_closed(graph, from) {
            return Some(from);
        }
        let start = Place {
            surface: from.surface,
            window: Window::at(from.x),
            is_out: false,
        };
        let mut links = 0;
        let successors = |at: &Place| {
            let by_link = graph.exits(at.surface).filter_map(|link| {
                links += 1;
                let edge = graph.edge(link);
                let cost = self.leg_cost(graph, (at.surface, at.window), link, edge)?;
                let next = Place {
                    surface: edge.to,
                    window: edge.landing_from(at.window),
                    is_out: false,
                };
                Some((next, cost))
            });
            by_link.chain(self.stops(graph, *at)).collect::<Vec<_>>()
        };
        let found = dijkstra(&start, successors, |at| at.is_out);
        budget::count_search(links);
        let end = found?.0.pop()?;
        Some(NavLocation {
            surface: end.surface,
            x: end.window.span().lo,
        })
    }

    /// Whether `to` is in a closed zone, or an earlier search has shown that closed zones cut it off.
    pub(super) fn is_known_to_be_cut_off(
        &self,
        graph: &Graph,
        from: NavLocation,
        to: NavLocation,
    ) -> bool {
        self.is_closed(graph, to)
            || (graph.known_closures(self.layers))
                .is_some_and(|closures| !self.is_closed(graph, from) && !closures.leads(from, to))
    }

    /// What zones and crouching add to the cost of a walk, or `None` if it enters a closed zone.
    pub(super) fn walk_surcharge(
        &self,
        graph: &Graph,
        surface: SurfaceId,
        from: Window,
        to: Window,
    ) -> Option<i64> {
        let start = from.toward(to);
        let walk = start.union(to.toward(from));
        let slowness = graph.walker().speed / graph.speed_on(surface);
        let mut extra = from.gap(to) as f64 * (slowness - 1.0);
        for span in graph.zone_spans(surface) {
            if span.window.gap(walk) == 0 && from.gap(to) > 0 {
                let caught = (span.window.gap(start) == 0).then_some(CAUGHT_SCALE);
                let scale = self.scale(graph, span.zone).or(caught)?;
                extra += walk.toward(span.window).length() as f64 * slowness * (scale - 1.0);
            }
        }
        Some(extra as i64)
    }

    /// What `link` costs over its own price if it is taken from `start`, or `None` if it enters a
    /// closed zone.
    pub(super) fn link_surcharge(
        &self,
        graph: &Graph,
        (surface, start): (SurfaceId, Window),
        link: LinkId,
    ) -> Option<i64> {
        let mut extra = 0.0;
        for crossing in graph.zone_crossings(link) {
            let caught = || {
                (graph.zone_spans(surface).iter())
                    .any(|span| span.zone == crossing.zone && span.window.gap(start) == 0)
                    .then_some(CAUGHT_SCALE)
            };
            let scale = self.scale(graph, crossing.zone).or_else(caught)?;
            extra += f64::from(crossing.cost) * (scale - 1.0);
        }
        Some(extra as i64)
    }

    fn scale(&self, graph: &Graph, zone: u32) -> Option<f64> {
        let rules = graph.terrain().zones()[zone as usize].rules.get();
        rules.scale_for(self.layers)
    }

    /// The open places that a walk from `at` comes to first, with the cost of the walk.
    fn stops(&self, graph: &Graph, at: Place) -> impl Iterator<Item = (Place, i64)> {
        let surface = at.surface;
        let windows = graph.zone_spans(surface).iter().map(|span| span.window);
        (windows.chain([at.window]))
            .map(|window| window.span().grown(ZONE_CLEARANCE))
            .flat_map(|span| [span.lo, span.hi])
            .map(move |x| graph.stop_at(NavLocation { surface, x }))
            .filter(move |stop| !graph.is_platform(surface) && !self.is_closed(graph, *stop))
            .filter_map(move |stop| {
                let place = Place {
                    surface,
                    window: Window::at(stop.x),
                    is_out: true,
                };
                Some((
                    place,
                    self.walk_cost(graph, surface, at.window, place.window)?,
                ))
            })
    }
}

impl Route {
    /// Whether what is left of it, from `at`, comes onto a surface or takes a link that `zone` touches.
    pub(crate) fn comes_near(&self, at: NavLocation, zone: u32) -> bool {
        let graph = &self.graph;
        let is_on = |surface| graph.zone_spans(surface).iter().any(|it| it.zone == zone);
        let crosses = |link| graph.zone_crossings(link).iter().any(|it| it.zone == zone);
        is_on(at.surface) || (self.links.iter()).any(|it| crosses(*it) || is_on(graph.edge(*it).to))
    }
}
