//! Where a walker flees to.

use std::sync::Arc;

use crate::agent::threat::{self, MAX_TRIES, Threat};
use crate::graph::{Graph, NavLocation, SurfaceId};
use crate::plan::{GroundReach, QueryFilter, Route};

use super::pursuit::Aim;

/// Cells between the places that are weighed.
const SPACING: f64 = 0.5;
/// Seconds within which a refuge is looked for, besides twice the time to run the distance.
const HORIZON: f64 = 3.0;

/// The way to a floor that is `distance` pixels from `aim`, or as far as can be, and that has a way
/// back. It stays at `from` if that is far enough, or if it is cornered.
pub fn route(
    graph: &Arc<Graph>,
    from: NavLocation,
    aim: Aim,
    distance: f64,
    filter: &QueryFilter,
) -> Route {
    Threat::new(
        aim.point,
        distance,
        graph.position(from),
        graph.walker().cell,
    )
    .and_then(|threat| away_from(&threat, graph, from, walled(filter, &threat, aim, graph)))
    .unwrap_or_else(|| Route::staying(graph, from))
}

/// `filter`, with the floor under the threat closed.
fn walled(filter: &QueryFilter, threat: &Threat, aim: Aim, graph: &Graph) -> QueryFilter {
    let mut filter = filter.clone();
    let is_near = |it: &NavLocation| graph.position(*it).distance(aim.point) < threat.berth;
    if let Some(at) = aim.location.filter(is_near) {
        let wall = |side: f64| NavLocation {
            x: at.x + side * threat.berth,
            ..at
        };
        filter.walls.extend([-1.0, 1.0].map(wall));
    }
    filter
}

fn away_from(
    threat: &Threat,
    graph: &Arc<Graph>,
    from: NavLocation,
    filter: QueryFilter,
) -> Option<Route> {
    let horizon = HORIZON + 2.0 * threat.wanted / graph.walker().speed;
    let reach = GroundReach::filtered(graph, from, filter.clone(), horizon);
    let best_on = |surface: SurfaceId| {
        let span = graph.extent(surface);
        let count = (span.length() / (SPACING * graph.walker().cell))
            .ceil()
            .max(1.0);
        let ranked = (0..=count as usize).filter_map(|index| {
            let x = span.lo + span.length() * index as f64 / count;
            let place = graph.steadied(NavLocation { surface, x });
            let rank = threat.rank(graph.position(place), reach.seconds_at(place)?)?;
            Some((rank, place))
        });
        ranked.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)))
    };
    let floors = (reach.surfaces().into_iter())
        .filter(|it| !graph.is_ladder(*it) && !graph.is_platform(*it))
        .filter(|it| graph.components().leads(*it, from.surface));
    let way_to = |place: NavLocation| {
        let route = Route::between(graph, from, place, &filter)?;
        let is_safe = threat.is_avoided_by(&route.path(from, true).points)
            && Route::between(graph, place, from, &QueryFilter::new(filter.layers)).is_some();
        is_safe.then_some(route)
    };
    let mut refuges = threat::best_first(floors.filter_map(best_on).collect());
    let found = refuges.by_ref().take(MAX_TRIES).find_map(way_to);
    found.or_else(|| way_to(refuges.find(|it| it.surface == from.surface)?))
}
