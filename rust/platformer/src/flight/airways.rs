//! The paths of one flyer: flights, and the custom links between them.

use std::sync::Arc;

use pathfinding::prelude::astar;
use rustc_hash::FxHashMap;

use crate::geometry::Vec2;
use crate::{CustomLink, LinkKind, Passage, Path};

use super::Airspace;

/// Flights that one search may try. After that, it makes do with those that it has.
const MAX_FLIGHTS: usize = 512;
/// The search's costs are whole numbers of these in a second.
const UNITS: f64 = 1000.0;

/// Where a flyer can go, and how fast.
#[derive(Clone, Debug)]
pub struct Airways {
    pub air: Arc<Airspace>,
    /// Those that are open to it.
    pub links: Arc<[CustomLink]>,
    /// Pixels a second.
    pub speed: f64,
    /// Pixels a second squared.
    pub acceleration: f64,
}

/// A flight, and the link that is taken at its end.
#[derive(Clone, Debug)]
pub(super) struct Leg {
    pub points: Vec<Vec2>,
    pub passage: Option<Passage>,
}

/// A node of the search. `None` is the start as a place to be at, and the goal as one to fly to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    /// At the end of the passage with this index.
    At(Option<usize>),
    /// About to fly from there to the start of another. That is priced as a straight line, and searched
    /// only if it then still looks the best.
    Flying(Option<usize>, Option<usize>),
    Arrived,
}

impl Airways {
    /// One that is incomplete takes no link.
    pub fn find_path(&self, from: Vec2, to: Vec2, accept_partial: bool) -> Path {
        if let Some(legs) = self.legs(from, to, |_| true) {
            return join(legs, self.speed);
        }
        let mut points = Vec::new();
        let handling = super::waypoints::Handling {
            speed: self.speed,
            acceleration: self.acceleration,
            dt: 0.0,
        };
        let (is_complete, _) = self
            .air
            .find_way([from, to], accept_partial, handling, &mut points);
        as_path(points, is_complete, self.speed)
    }

    /// The quickest way, by the links whose ids are allowed. `None` if there is none, or no link at all.
    pub(super) fn legs(
        &self,
        from: Vec2,
        to: Vec2,
        allows: impl Fn(u64) -> bool,
    ) -> Option<Vec<Leg>> {
        let snap = |point: Vec2| Some((self.air.place_near(point)?, ()));
        let links = self.links.iter().filter(|link| allows(link.id));
        let passages: Vec<Passage> = links
            .flat_map(|link| link.passages(snap))
            .map(|it| it.0)
            .collect();
        if passages.is_empty() || !from.is_finite() || !to.is_finite() {
            return None;
        }
        let exit = |at: Option<usize>| at.map_or(from, |it| passages[it].to);
        let entry = |next: Option<usize>| next.map_or(to, |it| passages[it].from);
        let straight = |a: Vec2, b: Vec2| a.distance(b) / self.speed;
        let units = |seconds: f64| (seconds * UNITS) as u32 as u64;
        let last_link = (passages.iter().map(|it| it.cost() + straight(it.to, to)))
            .fold(f64::INFINITY, f64::min);
        let least_from = |at: Option<usize>| straight(exit(at), to).min(last_link);
        let mut is_left = vec![false; passages.len()];
        let mut flights = FxHashMap::default();
        let successors = |step: &Step| match *step {
            Step::At(at) => {
                at.into_iter().for_each(|it| is_left[it] = true);
                let onward = (0..passages.len())
                    .filter(|it| !is_left[*it])
                    .map(Some)
                    .chain([None]);
                onward
                    .map(|next| {
                        (
                            Step::Flying(at, next),
                            units(straight(exit(at), entry(next))),
                        )
                    })
                    .collect()
            }
            Step::Flying(_, Some(next)) if is_left[next] || flights.len() >= MAX_FLIGHTS => {
                Vec::new()
            }
            Step::Flying(at, next) => {
                let points = flights.entry((at, next)).or_default();
                let is_open = self.air.find_path(exit(at), entry(next), false, points);
                let detour =
                    (length(points) / self.speed - straight(exit(at), entry(next))).max(0.0);
                let step = next.map_or((Step::Arrived, units(detour)), |it| {
                    (Step::At(next), units(detour + passages[it].cost()))
                });
                Vec::from_iter(is_open.then_some(step))
            }
            Step::Arrived => Vec::new(),
        };
        let heuristic = |step: &Step| match *step {
            Step::At(at) => units(least_from(at)),
            Step::Flying(_, Some(next)) => units(passages[next].cost() + least_from(Some(next))),
            Step::Flying(_, None) | Step::Arrived => 0,
        };
        let (steps, _) = astar(&Step::At(None), successors, heuristic, |it| {
            *it == Step::Arrived
        })?;
        let leg = |step: Step| match step {
            Step::Flying(at, next) => Some(Leg {
                points: flights.remove(&(at, next))?,
                passage: next.map(|it| passages[it]),
            }),
            Step::At(_) | Step::Arrived => None,
        };
        Some(steps.into_iter().filter_map(leg).collect())
    }
}

/// The whole of a way that gets there.
pub(super) fn join(legs: impl IntoIterator<Item = Leg>, speed: f64) -> Path {
    let mut path = Path {
        is_complete: true,
        ..Path::default()
    };
    for leg in legs {
        let flight = as_path(leg.points, true, speed);
        path.points.extend(flight.points);
        path.kinds.extend(
            flight
                .kinds
                .into_iter()
                .chain(leg.passage.map(|_| LinkKind::Custom)),
        );
        path.duration += flight.duration + leg.passage.map_or(0.0, |it| it.seconds());
    }
    path
}

pub(super) fn as_path(points: Vec<Vec2>, is_complete: bool, speed: f64) -> Path {
    Path {
        kinds: vec![LinkKind::Walk; points.len().saturating_sub(1)],
        duration: length(&points) / speed,
        points,
        is_complete,
    }
}

fn length(points: &[Vec2]) -> f64 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}
