//! Makes sure that a route can be timed from end to end, and finds another if it cannot.

use crate::graph::NavLocation;
use crate::plan::{NavigationLayers, QueryFilter, Route};

use super::crossing::{Crossing, MARGIN};
use super::stops::{Gait, Stop, next_crossing};
use super::traffic::Traffic;

/// The most ways that are ruled out, one by one, before it is taken that there is none.
const MAX_TRIES: usize = 16;
/// Seconds of waiting for something to pass that make it worth looking for a way round.
const LONG_WAIT: f64 = 0.5;

/// What movers add to a route.
#[derive(Clone, Debug, Default)]
pub(crate) struct Waits {
    /// For each crossing, the time at which it ends and the seconds of waiting in it.
    crossings: Vec<(f64, f64)>,
    /// It ends early because of something that moves, which may be gone soon.
    pub is_cut_short: bool,
    /// Those of the walker that it was timed for.
    pub layers: NavigationLayers,
}

/// A route that can be timed.
struct Timed {
    waits: Waits,
    arrival: f64,
    /// The stop that the longest wait for something to pass is on the way to.
    slowest: Option<usize>,
}

impl Waits {
    /// Seconds of waiting that are still to come.
    pub fn left(&self, now: f64) -> f64 {
        (self.crossings.iter())
            .map(|(end, seconds)| seconds.min(end - now).max(0.0))
            .sum()
    }
}

/// `route`, or the next that `search` finds, with its waits. With `may_stop_short`, a route that
/// cannot be finished ends at its last safe place.
pub(crate) fn fit(
    traffic: Traffic,
    mut route: Route,
    from: NavLocation,
    filter: &QueryFilter,
    may_stop_short: bool,
    search: impl Fn(&QueryFilter) -> Option<Route>,
) -> Option<Route> {
    let is_cut = !traffic.is_safe(route.goal);
    if is_cut && !may_stop_short {
        return None;
    }
    let stops_of = |route: &mut Route| {
        let mut stops = traffic.stops(route, from, true);
        if is_cut {
            stops.truncate(last_safe(traffic, &stops)? + 1);
            cut(route, &stops[stops.len() - 1]);
            let dropped = stops[stops.len() - 1].links_left;
            stops.iter_mut().for_each(|it| it.links_left -= dropped);
        }
        Some(stops)
    };

    let (mut filter, mut fallback) = (filter.clone(), None);
    for _ in 0..MAX_TRIES {
        let stops = stops_of(&mut route)?;
        match time(traffic, &stops) {
            Ok(timed) => {
                let way_round = timed.slowest.and_then(|slowest| {
                    rule_out(&stops, slowest, &mut filter);
                    let mut other = search(&filter)?;
                    let other_timed = time(traffic, &stops_of(&mut other)?).ok()?;
                    (other_timed.arrival < timed.arrival).then_some((other, other_timed))
                });
                let (route, timed) = way_round.unwrap_or((route, timed));
                let waits = Waits {
                    is_cut_short: is_cut,
                    ..timed.waits
                };
                return Some(Route { waits, ..route });
            }
            Err(shut) => {
                rule_out(&stops, shut, &mut filter);
                if may_stop_short && fallback.is_none() {
                    fallback = last_safe(traffic, &stops[..shut]).and_then(|end| {
                        let waits = time(traffic, &stops[..=end]).ok()?.waits;
                        cut(&mut route, &stops[end]);
                        Some(Route {
                            waits: Waits {
                                is_cut_short: true,
                                ..waits
                            },
                            ..route.clone()
                        })
                    });
                }
                match search(&filter) {
                    Some(other) => route = other,
                    None => break,
                }
            }
        }
    }
    fallback
}

/// If it never fits, the index of the first stop that cannot be come to.
fn time(traffic: Traffic, stops: &[Stop]) -> Result<Timed, usize> {
    let seconds = |stops: &[Stop]| stops.iter().skip(1).map(|it| it.leg.seconds).sum::<f64>();
    let mut timed = Timed {
        waits: Waits {
            layers: traffic.layers,
            ..Waits::default()
        },
        arrival: traffic.now,
        slowest: None,
    };
    let (mut at, mut longest) = (0, LONG_WAIT);
    while let Some(range) = next_crossing(stops, at).filter(|_| at + 1 < stops.len()) {
        let (first, part) = (*range.start(), &stops[range.clone()]);
        let start = timed.arrival + seconds(&stops[at..=first]);
        let departures = (Crossing::new(traffic, part, start, MARGIN).time(true))
            .map_err(|shut| first + shut)?;
        timed.arrival = departures[departures.len() - 1].time;
        let wait = timed.arrival - start - seconds(part);
        timed.waits.crossings.push((timed.arrival, wait));
        if wait > longest && part[1..].iter().all(|it| it.leg.gait != Gait::Leap) {
            (longest, timed.slowest) = (wait, Some(first + part.len() / 2));
        }
        at = *range.end();
    }
    timed.arrival += seconds(&stops[at..]);
    Ok(timed)
}

/// Keeps later searches from the leg that leads to a stop.
fn rule_out(stops: &[Stop], index: usize, filter: &mut QueryFilter) {
    let (from, to) = (stops[index - 1].location, stops[index].location);
    match stops[index].leg.link {
        Some(link) => filter.links.push(link),
        None => filter.walls.push(NavLocation {
            x: (from.x + to.x) / 2.0,
            ..to
        }),
    }
}

/// Not on a deck, unless there is no other.
fn last_safe(traffic: Traffic, stops: &[Stop]) -> Option<usize> {
    let is_ashore = |stop: &Stop| stop.is_safe && !traffic.graph.is_platform(stop.location.surface);
    (stops.iter().rposition(is_ashore)).or_else(|| stops.iter().rposition(|it| it.is_safe))
}

/// Makes `stop` the route's goal.
fn cut(route: &mut Route, stop: &Stop) {
    route.links.truncate(route.links.len() - stop.links_left);
    route.goal = route.graph.steadied(stop.location);
}
