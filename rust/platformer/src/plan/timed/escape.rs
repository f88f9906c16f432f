//! Ways out of trouble: off a place where something will come, and down from a leap at a deck that
//! is not going to be there.

use std::sync::Arc;

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::{Graph, NavLocation, SurfaceId};
use crate::plan::{QueryFilter, Route};
use crate::traversal::deck::{Course, Leaper, Stand};

use super::passage::{Hold, Onward, Passage};
use super::traffic::Traffic;

/// The nearest surfaces on which a safe place is looked for, and the places that are tried.
const MAX_SURFACES: usize = 24;
const MAX_PLACES: usize = 8;

impl Traffic<'_> {
    /// The way from `from` to a safe place nearby. If no way is clear, it runs for the nearest.
    pub fn escape(
        &self,
        graph: &Arc<Graph>,
        from: NavLocation,
        feet: Vec2,
        filter: &QueryFilter,
    ) -> Option<(Route, Passage)> {
        let surfaces = graph.reachable(from.surface).take(MAX_SURFACES);
        let mut places: Vec<NavLocation> = surfaces
            .flat_map(|it| self.refuges(it, from, feet))
            .collect();
        let distance = |it: &NavLocation| {
            if it.surface == from.surface {
                (it.x - from.x).abs()
            } else {
                graph.position(*it).distance(feet)
            }
        };
        sort_by(&mut places, |a, b| distance(a).total_cmp(&distance(b)));
        let mut routes: Vec<Route> = (places.into_iter())
            .filter_map(|to| Route::untimed(graph, from, to, filter))
            .take(MAX_PLACES)
            .collect();
        routes
            .iter_mut()
            .for_each(|it| it.waits.layers = self.layers);
        routes.sort_by_cached_key(|it| (it.path(from, false).duration * 1e3) as u64);

        let timed = |in_a_hurry| {
            routes
                .iter()
                .find_map(|it| Some((it.clone(), self.passage(it, from, 0.0, in_a_hurry)?)))
        };
        timed(false).or_else(|| timed(true)).or_else(|| {
            let route = routes.into_iter().find(Route::is_walk)?;
            let out = Hold {
                x: route.goal.x,
                links_left: 0,
                direction: (route.goal.x - from.x).signum(),
                onward: Onward::Out,
            };
            Some((route, [out].into()))
        })
    }

    /// A course to the nearest floor for a body in the air, whose vertical speed is `speed`.
    pub fn rescue(&self, feet: Vec2, speed: f64) -> Option<Course> {
        let (graph, walker) = (self.graph, self.graph.walker());
        let across = walker.speed * walker.leap_time(walker.max_fall);
        let area = Aabb::new(
            Span::at(feet.x).grown(across),
            Span::new(feet.y - walker.leap_height(), feet.y + walker.max_fall),
        );
        let nearest = |(surface, line): (SurfaceId, &[Vec2])| {
            let x = polyline::span(line)
                .inset(walker.size().x / 4.0)
                .clamp(feet.x);
            graph.steadied(NavLocation { surface, x })
        };
        let mut places: Vec<(bool, Vec2)> = (graph.lines_in(area).map(nearest))
            .map(|it| (self.is_safe(it), graph.position(it)))
            .collect();
        sort_by(&mut places, |a, b| {
            b.0.cmp(&a.0)
                .then(a.1.distance(feet).total_cmp(&b.1.distance(feet)))
        });

        let (obstacles, movers) = (
            graph.obstacles_in(area),
            self.moment.running.iter().collect::<Vec<_>>(),
        );
        places.into_iter().find_map(|(_, point)| {
            let leaper = Leaper {
                walker,
                from: Stand {
                    point: feet,
                    carrier: None,
                },
                to: Stand {
                    point,
                    carrier: None,
                },
                edges: Span::at(feet.x),
                is_from_one_way: false,
                obstacles: &obstacles,
                movers: &movers,
                margin: 0.0,
            };
            leaper.rescue(self.now, speed)
        })
    }

    /// The safe places on `surface` that are nearest to `feet`, one on each side.
    fn refuges(&self, surface: SurfaceId, from: NavLocation, feet: Vec2) -> Vec<NavLocation> {
        let graph = self.graph;
        let place = |x: f64| graph.steadied(NavLocation { surface, x });
        if let Some(deck) = graph.deck(surface) {
            let near = graph.location_on_deck_with(
                deck.id,
                if surface == from.surface {
                    from.x
                } else {
                    feet.x
                },
            );
            return near.into_iter().filter(|it| self.is_safe(*it)).collect();
        } else if graph.is_platform(surface) {
            return Vec::new();
        }
        let line = graph.line(surface);
        let [lo, hi] = [line[0], line[line.len() - 1]].map(|it| graph.location_at(surface, it).x);
        let span = Span::new(lo, hi).inset(graph.walker().size().x / 4.0);
        let near = span.clamp(graph.location_at(surface, feet).x);
        let toward = |end: f64| {
            let xs = [near]
                .into_iter()
                .chain(self.waiting_places(surface, near, end))
                .chain([end]);
            xs.map(place).find(|it| self.is_safe(*it))
        };
        let mut places: Vec<NavLocation> =
            [span.lo, span.hi].into_iter().filter_map(toward).collect();
        places.dedup();
        places
    }
}
