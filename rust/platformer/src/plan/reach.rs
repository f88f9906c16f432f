//! All that a body can get to from one place, and how soon.

use std::sync::{Arc, OnceLock};

use pathfinding::prelude::bfs_reach;
use tiny_sort::stable::sort_by_key;

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::{Graph, LinkId, NavLocation, SurfaceId, Window};

use super::flood::Flood;
use super::search::Begin;
use super::{NavigationLayers, QueryFilter};

/// Cells around a point in the air from which arcs that pass through it are looked for.
const ARC_REACH: f64 = 16.0;

/// The answers of one search outward from a place, for a walker or a flyer. Its points are the world's.
pub trait ReachMap: Send + Sync {
    /// The least seconds in which the body can touch `point`, or `None` if that is over the limit.
    fn time_to(&self, point: Vec2) -> Option<f64>;

    /// Whether it can touch `point`, and then return to where it started in any time.
    fn has_way_back(&self, point: Vec2) -> bool;

    /// Somewhere that it can get to. `random` gives numbers from 0 to 1.
    fn random_point(&self, random: &mut dyn FnMut() -> f64) -> Option<Vec2>;

    /// The floors and ladders that it can get to, as straight pieces.
    fn segments(&self) -> Vec<[Vec2; 2]>;
}

/// The [`ReachMap`] of a walker.
pub struct GroundReach {
    graph: Arc<Graph>,
    from: NavLocation,
    filter: QueryFilter,
    onward: Flood,
    /// Against the links, and so of all that leads to the start.
    back: OnceLock<Flood>,
}

impl Graph {
    /// `from`, and every surface that links lead to from it, the fewest links away first.
    pub fn reachable(&self, from: SurfaceId) -> impl Iterator<Item = SurfaceId> {
        bfs_reach(from, |surface| {
            self.exits(*surface).map(|link| self.link_windows(link).2)
        })
    }
}

impl GroundReach {
    pub fn new(
        graph: &Arc<Graph>,
        from: NavLocation,
        layers: NavigationLayers,
        max_seconds: f64,
    ) -> Self {
        Self::filtered(graph, from, QueryFilter::new(layers), max_seconds)
    }

    pub(crate) fn filtered(
        graph: &Arc<Graph>,
        from: NavLocation,
        filter: QueryFilter,
        max_seconds: f64,
    ) -> Self {
        Self {
            onward: Flood::new(graph, from, &filter, Begin::AtStart, max_seconds),
            graph: graph.clone(),
            from,
            filter,
            back: OnceLock::new(),
        }
    }

    /// In the order of their ids.
    pub fn surfaces(&self) -> Vec<SurfaceId> {
        let mut surfaces: Vec<SurfaceId> = self.onward.surfaces().collect();
        sort_by_key(&mut surfaces, |surface| surface.0);
        surfaces
    }

    pub fn includes(&self, surface: SurfaceId) -> bool {
        self.onward.includes(surface)
    }

    /// Whether some way leads to the start from somewhere on `surface`.
    pub fn has_way_back_from(&self, surface: SurfaceId) -> bool {
        self.back().includes(surface)
    }

    pub(crate) fn seconds_at(&self, at: NavLocation) -> Option<f64> {
        (self.onward).seconds_at(&self.graph, &self.filter, at.surface, Window::at(at.x))
    }

    fn leads_back(&self, at: NavLocation) -> bool {
        !self.filter.is_closed(&self.graph, self.from)
            && (self.back().seconds_at(
                &self.graph,
                &self.filter.backward(),
                at.surface,
                Window::at(at.x),
            ))
            .is_some()
    }

    fn back(&self) -> &Flood {
        (self.back).get_or_init(|| {
            Flood::new(
                &self.graph,
                self.from,
                &self.filter.backward(),
                Begin::AtGoal,
                f64::INFINITY,
            )
        })
    }

    /// The seconds in which the body can touch `point` of the world in each way, and where it then is.
    fn touches(&self, point: Vec2) -> Vec<(f64, NavLocation)> {
        if !point.is_finite() {
            return Vec::new();
        }
        let (graph, walker) = (&*self.graph, self.graph.walker());
        let point = walker.up().to_frame(point);
        let below = graph
            .locate(point)
            .filter(|it| graph.position(*it).y - point.y <= walker.size().y + walker.full_rise())
            .and_then(|it| Some((self.seconds_at(it)?, it)));
        if below.is_some() || graph.location_under(point).is_some() {
            return Vec::from_iter(below);
        }
        let around = Aabb::at(point).grown(Vec2::splat(ARC_REACH * walker.cell));
        let exits = |(surface, _)| graph.exits(surface).map(move |link| (surface, link));
        let through = |(surface, link): (SurfaceId, LinkId)| {
            let edge = graph.edge(link);
            let start = self
                .onward
                .seconds_at(graph, &self.filter, surface, edge.takeoff)?;
            self.filter
                .leg_cost(graph, (surface, edge.takeoff), link, edge)?;
            let track = graph.link_track(link);
            let is_at_point = |feet: &Vec2| {
                let body = Aabb::at(*feet).plus(walker.outline.bounds());
                body.distance_to(point) <= walker.stride()
            };
            let share = track.iter().position(is_at_point)? as f64 / track.len() as f64;
            let seconds = start + share * graph.link(link).duration(walker);
            (seconds <= self.onward.max_seconds).then(|| (seconds, graph.link_ends(link).end))
        };
        (graph.lines_in(around).flat_map(exits))
            .filter_map(through)
            .collect()
    }

    /// The parts of `surface` that are within the limit, in order.
    fn spans(&self, surface: SurfaceId) -> Vec<Span> {
        Span::merged(self.onward.spans(&self.graph, &self.filter, surface))
    }
}

impl ReachMap for GroundReach {
    fn time_to(&self, point: Vec2) -> Option<f64> {
        let times = self.touches(point).into_iter().map(|it| it.0);
        times.min_by(f64::total_cmp)
    }

    fn has_way_back(&self, point: Vec2) -> bool {
        self.touches(point).iter().any(|it| self.leads_back(it.1))
    }

    fn random_point(&self, random: &mut dyn FnMut() -> f64) -> Option<Vec2> {
        let graph = &*self.graph;
        let floors = (self.surfaces().into_iter())
            .filter(|it| !graph.is_ladder(*it) && !graph.is_platform(*it));
        let spans: Vec<(SurfaceId, Span)> = floors
            .flat_map(|it| self.spans(it).into_iter().map(move |span| (it, span)))
            .collect();
        let mut left = random() * spans.iter().map(|it| it.1.length()).sum::<f64>();
        let chosen = spans.iter().find_map(|(surface, span)| {
            left -= span.length();
            let (surface, x) = (*surface, span.hi + left);
            (left <= 0.0).then(|| graph.steadied(NavLocation { surface, x }))
        });
        let point = graph.position(chosen.unwrap_or(self.from));
        Some(graph.walker().up().to_world(point))
    }

    fn segments(&self) -> Vec<[Vec2; 2]> {
        let graph = &*self.graph;
        let mut segments = Vec::new();
        for surface in self.surfaces() {
            if graph.is_platform(surface) {
                continue;
            }
            for span in self.spans(surface) {
                let [first, last] =
                    [span.lo, span.hi].map(|x| graph.position(NavLocation { surface, x }));
                let is_between =
                    |it: &Vec2| graph.is_floor(surface) && first.x < it.x && it.x < last.x;
                let corners = (graph.line(surface).iter().copied().filter(is_between)).chain(
                    graph.face_corners(
                        NavLocation {
                            surface,
                            x: span.lo,
                        },
                        span.hi,
                    ),
                );
                let line = [first].into_iter().chain(corners).chain([last]);
                let line: Vec<Vec2> = line.map(|it| graph.walker().up().to_world(it)).collect();
                segments.extend(polyline::segments(&line).map(|(a, b)| [a, b]));
            }
        }
        segments
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{self, CELL, feet};
    use crate::{Profile, Route};

    fn reach(rows: &[&str], from: Vec2, max_seconds: f64) -> GroundReach {
        let graph = testing::bake(&testing::drawn(rows), testing::spec(Profile::DEFAULT));
        let from = graph.locate(from).unwrap();
        GroundReach::new(&graph, from, NavigationLayers::default(), max_seconds)
    }

    #[test]
    fn a_coin_counts_if_a_jump_touches_it_and_a_pit_has_no_way_back() {
        let rows = ["", "####  ####", "", "", "", "", "          ######"];
        let reach = reach(&rows, feet(0, 0), f64::INFINITY);
        let across = Route::toward(&reach.graph, reach.from, feet(8, 0)).links[0];
        let arc = reach.graph.link_track(across);
        let over_the_gap = arc[arc.len() / 2] - Vec2::Y * 4.0;
        assert_eq!(reach.graph.locate(over_the_gap), None);
        for coin in [feet(8, 0), feet(8, -3), over_the_gap] {
            assert!(reach.has_way_back(coin), "{coin}");
        }
        assert!(reach.time_to(feet(13, 5)).is_some() && !reach.has_way_back(feet(13, 5)));
        for coin in [feet(8, -6), feet(30, 0), Vec2::NAN] {
            assert_eq!(reach.time_to(coin), None, "{coin}");
        }
    }

    #[test]
    fn a_limit_cuts_a_floor_short() {
        let reach = reach(&["", &"#".repeat(30)], feet(10, 0), 1.0);
        assert!((reach.time_to(feet(14, 0)).unwrap() - 0.8).abs() < 0.001);
        assert_eq!(reach.time_to(feet(16, 0)), None);
        let ends = Aabb::around(reach.segments().into_iter().flatten()).x();
        assert!((ends.lo - feet(5, 0).x).abs() < 0.1 && (ends.length() - 10.0 * CELL).abs() < 0.1);
        let point = reach.random_point(&mut || 0.75).unwrap();
        assert!(point.distance(feet(10, 0) + Vec2::X * 2.5 * CELL) < 0.1);
    }

    proptest! {
        #![proptest_config(testing::seeded(12))]

        #[test]
        fn it_agrees_with_the_paths_there_and_back(
            level in testing::any_furnished_level(),
            spec in testing::any_walker(),
            points in prop::collection::vec(testing::any_point(), 12),
        ) {
            let graph = testing::bake(&level, spec);
            let places: Vec<_> = points.iter().filter_map(|it| graph.floor_for(*it)).collect();
            let reach = GroundReach::new(&graph, places[0], NavigationLayers::default(), f64::INFINITY);
            let path = |from, to| Some(Route::between(&graph, from, to, &QueryFilter::default())?.path(from, false));
            for place in &places {
                let (there, seconds) = (path(places[0], *place), reach.seconds_at(*place));
                prop_assert_eq!(seconds.is_some(), there.is_some());
                prop_assert!(seconds <= there.map(|it| it.duration + 0.05));
                prop_assert_eq!(reach.leads_back(*place), path(*place, places[0]).is_some());
            }
        }
    }
}
