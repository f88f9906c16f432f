//! What an enemy asks of the level, whether it walks or flies.

use std::sync::Arc;

use crate::flight::Airspace;
use crate::geometry::{Aabb, Vec2, polyline};
use crate::graph::{Graph, NavLocation, Reach};
use crate::plan::{NavigationLayers, QueryFilter, Route};
use crate::terrain::Terrain;

/// Cells from its centre to which an area is searched for places.
const MAX_REACH: f64 = 64.0;
/// Places from the centre of an area to its edge: along a floor, and in the air.
const FLOOR_SAMPLES: f64 = 24.0;
const AIR_SAMPLES: i32 = 8;

/// Answers an enemy's questions about where it can go.
#[derive(Clone, Debug)]
pub enum NavQuery {
    Ground(Arc<Graph>, NavigationLayers),
    Air(Arc<Airspace>),
}

/// Somewhere to stand, to hold on or to hover.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub feet: Vec2,
    pub location: Option<NavLocation>,
}

/// Finds the ways from one point to many places.
pub(super) struct Pathfinder<'a> {
    query: &'a NavQuery,
    from: Vec2,
    start: Option<NavLocation>,
    reachable: Option<Reach<'a>>,
}

impl NavQuery {
    pub fn terrain(&self) -> &Terrain {
        match self {
            Self::Ground(graph, _) => graph.terrain(),
            Self::Air(air) => air.terrain(),
        }
    }

    pub fn body_size(&self) -> Vec2 {
        match self {
            Self::Ground(graph, _) => graph.walker().size(),
            Self::Air(air) => air.spec().outline.bounds().size(),
        }
    }

    pub(super) fn mask(&self) -> u32 {
        match self {
            Self::Ground(graph, _) => graph.walker().spec().mask,
            Self::Air(air) => air.spec().mask,
        }
    }

    pub(super) fn connects(&self, from: Vec2, to: Vec2) -> bool {
        match self {
            Self::Ground(graph, layers) => (start_of(graph, from).zip(start_of(graph, to)))
                .is_some_and(|(from, to)| QueryFilter::new(*layers).connects(graph, from, to)),
            Self::Air(air) => air.connects(from, to),
        }
    }

    /// Where an order to go to `point` ends: for a walker, on the floor below it.
    pub(super) fn resting_place(&self, point: Vec2) -> Vec2 {
        match self {
            Self::Ground(graph, _) => start_of(graph, point).map_or(point, |it| graph.position(it)),
            Self::Air(_) => point,
        }
    }

    /// The place nearest to `point` that is straight above or below it, by no more than `reach` pixels.
    pub(super) fn place_in_column(&self, point: Vec2, reach: f64) -> Option<Vec2> {
        let (graph, layers) = match self {
            Self::Ground(graph, layers) => (graph, layers),
            Self::Air(air) => return Some(point - Vec2::Y).filter(|it| air.fits(*it)),
        };
        let filter = QueryFilter::new(*layers);
        (graph.lines_in(Aabb::at(point).grown(Vec2::new(1.0, reach))))
            .map(|(surface, _)| {
                graph.steadied(NavLocation {
                    surface,
                    x: point.x,
                })
            })
            .filter(|location| !filter.is_closed(graph, *location))
            .map(|location| graph.position(location))
            .filter(|feet| (*feet - point).abs().cmple(Vec2::new(1.0, reach)).all())
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Pixels by which a follower trails its place behind a target that moves at `speed`, since it
    /// is always ready to stop there. `None` for a flyer, whose airspace does not know.
    pub(super) fn trailing_distance(&self, speed: f64) -> Option<f64> {
        match self {
            Self::Ground(graph, _) => Some(speed * speed / (2.0 * graph.walker().acceleration)),
            Self::Air(_) => None,
        }
    }

    /// Evenly spread, within `radius` pixels of `center`.
    pub(super) fn places(&self, center: Vec2, radius: f64) -> Vec<Place> {
        let cell = self.terrain().cell_size();
        let radius = radius.min(MAX_REACH * cell);
        let mut places = Vec::new();
        match self {
            Self::Ground(graph, layers) => {
                let area = Aabb::at(center).grown(Vec2::splat(radius));
                let spacing = (radius / FLOOR_SAMPLES).max(cell / 4.0);
                for (surface, line) in graph.lines_in(area) {
                    let Some(span) = polyline::span(line).intersection(area.x()) else {
                        continue;
                    };
                    let count = (span.length() / spacing).ceil().max(1.0);
                    places.extend((0..=count as usize).map(|index| {
                        let x = span.lo + span.length() * index as f64 / count;
                        let location = graph.steadied(NavLocation { surface, x });
                        Place {
                            feet: graph.position(location),
                            location: Some(location),
                        }
                    }));
                }
                for (surface, face) in graph.faces_in(area) {
                    let (extent, count) = (graph.extent(surface), (face.length / spacing).ceil());
                    places.extend((0..count as usize).map(|index| {
                        let x = extent.hi * (index as f64 + 0.5) / count;
                        let location = NavLocation { surface, x };
                        Place {
                            feet: graph.position(location),
                            location: Some(location),
                        }
                    }));
                }
                let filter = QueryFilter::new(*layers);
                places
                    .retain(|place| !place.location.is_some_and(|it| filter.is_closed(graph, it)));
            }
            Self::Air(air) => {
                let steps = || {
                    (-AIR_SAMPLES..=AIR_SAMPLES).map(|it| f64::from(it) / f64::from(AIR_SAMPLES))
                };
                let offsets = steps().flat_map(|y| steps().map(move |x| Vec2::new(x, y)));
                let points = offsets
                    .filter(|it| it.length() <= 1.0)
                    .map(|it| center + it * radius - Vec2::Y);
                places.extend(points.filter(|it| air.fits(*it)).map(|feet| Place {
                    feet,
                    location: None,
                }));
            }
        }
        places.retain(|place| place.feet.distance(center) <= radius);
        places
    }

    pub(super) fn pathfinder(&self, from: Vec2) -> Pathfinder<'_> {
        let (start, reachable) = match self {
            Self::Ground(graph, _) => start_of(graph, from)
                .map(|start| (start, graph.reach(start.surface)))
                .unzip(),
            Self::Air(_) => (None, None),
        };
        Pathfinder {
            query: self,
            from,
            start,
            reachable,
        }
    }
}

impl Pathfinder<'_> {
    pub fn may_reach(&self, place: &Place) -> bool {
        (self.reachable.as_ref().zip(place.location))
            .is_none_or(|(all, location)| all.includes(location.surface))
    }

    pub fn way_to(&mut self, place: &Place) -> Option<Vec<Vec2>> {
        match self.query {
            NavQuery::Ground(graph, layers) => {
                let start = self.start.filter(|_| self.may_reach(place))?;
                let route =
                    Route::between(graph, start, place.location?, &QueryFilter::new(*layers));
                Some(route?.path(start, false).points)
            }
            NavQuery::Air(air) => {
                let mut points = Vec::new();
                air.find_path(self.from, place.feet, false, &mut points)
                    .then_some(points)
            }
        }
    }
}

/// A body that is wider than the walker, or on a deck, can be where the walker has no floor.
fn start_of(graph: &Graph, feet: Vec2) -> Option<NavLocation> {
    graph
        .locate(feet)
        .or_else(|| graph.location_near(feet, graph.walker().cell))
}
