//! What can be reached from where while some zones are closed, known without a search.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::geometry::{Span, Vec2, polyline};
use crate::terrain::NavigationLayers;

use super::components::Components;
use super::zones::ZONE_CLEARANCE;
use super::{Graph, NavLocation, SurfaceId, Window};

/// Sets of closed zones that a graph remembers.
const KEPT: usize = 8;

/// The graph's connectivity with one set of zones closed.
///
/// Closed zones cut surfaces into open parts. Those are numbered after the surfaces, and a surface
/// that is whole is its own part.
#[derive(Debug)]
pub(crate) struct Closures {
    /// See [`crate::terrain::Terrain::closed_zones`].
    closed: Vec<u32>,
    parts: Parts,
    components: Components,
}

/// By surface that is cut, each open part and its number.
#[derive(Debug)]
struct Parts(FxHashMap<SurfaceId, Vec<(Span, SurfaceId)>>);

/// The newest is last.
#[derive(Debug, Default)]
pub(super) struct ClosureCache(Mutex<Vec<Arc<Closures>>>);

impl Graph {
    /// For an agent with `layers`, as the zones are now. `None` if none is closed to it.
    pub(crate) fn closures(&self, layers: NavigationLayers) -> Option<Arc<Closures>> {
        self.known_closures(layers).or_else(|| {
            let closed = Some(self.terrain.closed_zones(layers)).filter(|it| !it.is_empty())?;
            let closures = Arc::new(Closures::new(self, closed));
            let mut cache = self.closure_cache.lock();
            if cache.len() == KEPT {
                cache.remove(0);
            }
            cache.push(closures.clone());
            Some(closures)
        })
    }

    /// The same, but only if that has been worked out before.
    pub(crate) fn known_closures(&self, layers: NavigationLayers) -> Option<Arc<Closures>> {
        let closed = Some(self.terrain.closed_zones(layers)).filter(|it| !it.is_empty())?;
        let cache = self.closure_cache.lock();
        cache.iter().find(|it| it.closed == closed).cloned()
    }
}

impl Closures {
    fn new(graph: &Graph, closed: Vec<u32>) -> Self {
        let is_closed = |zone: u32| closed.binary_search(&zone).is_ok();
        let mut owners: Vec<SurfaceId> = graph.surfaces().collect();
        let mut parts = Parts(FxHashMap::default());
        for surface in graph.surfaces() {
            let spans = graph
                .zone_spans(surface)
                .iter()
                .filter(|it| is_closed(it.zone));
            let mut holes: Vec<Span> = spans.map(|it| it.window.span()).collect();
            if !holes.is_empty() {
                let open = Window::of(Span::ALL)
                    .span()
                    .without(&mut holes)
                    .map(|span| {
                        owners.push(surface);
                        (span, SurfaceId(owners.len() as u32 - 1))
                    });
                parts.0.insert(surface, open.collect());
            }
        }
        let components = Components::of(owners.len(), |part| {
            let (surface, parts) = (owners[part.0 as usize], &parts);
            let links = graph.exits(surface).filter(move |link| {
                !graph
                    .zone_crossings(*link)
                    .iter()
                    .any(|it| is_closed(it.zone))
            });
            (links.map(|link| graph.edge(link)))
                .filter(move |edge| parts.at(surface, edge.takeoff) == Some(part))
                .filter_map(|edge| parts.at(edge.to, edge.landing))
        });
        Self {
            closed,
            parts,
            components,
        }
    }

    /// False if either is in a closed zone.
    pub fn leads(&self, from: NavLocation, to: NavLocation) -> bool {
        let [from, to] = [from, to].map(|it| self.parts.at(it.surface, Window::at(it.x)));
        from.zip(to)
            .is_some_and(|(from, to)| self.components.leads(from, to))
    }

    /// See [`Graph::closest_reachable`]. `None` if `from` is in a closed zone.
    pub fn closest_reachable(
        &self,
        graph: &Graph,
        from: NavLocation,
        point: Vec2,
    ) -> Option<NavLocation> {
        let reach = (self.components).reach(self.parts.at(from.surface, Window::at(from.x))?);
        let whole = graph.closest_among(
            |it| !self.parts.0.contains_key(&it) && reach.includes(it),
            point,
        );
        let cut = self
            .parts
            .0
            .iter()
            .filter(|(surface, _)| !graph.is_platform(**surface));
        let cut = cut.flat_map(|(&surface, parts)| {
            let nearest =
                graph.location_at(surface, polyline::closest_point(graph.line(surface), point));
            let parts = parts.iter().filter(|(_, part)| reach.includes(*part));
            parts.filter_map(move |(span, part)| {
                let x = span.inset(ZONE_CLEARANCE).clamp(nearest.x);
                let stop = graph.stop_at(NavLocation { surface, x });
                (self.parts.at(surface, Window::at(stop.x)) == Some(*part)).then_some(stop)
            })
        });
        let distance = |location: &NavLocation| graph.position(*location).distance(point);
        (whole.into_iter().chain(cut)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

impl Parts {
    /// The part that `window` begins in.
    fn at(&self, surface: SurfaceId, window: Window) -> Option<SurfaceId> {
        let Some(parts) = self.0.get(&surface) else {
            return Some(surface);
        };
        let x = window.span().lo;
        let found = parts.iter().find(|(span, _)| span.lo < x && x < span.hi);
        found.map(|(_, part)| *part)
    }
}

impl ClosureCache {
    fn lock(&self) -> MutexGuard<'_, Vec<Arc<Closures>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
