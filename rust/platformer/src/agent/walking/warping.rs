//! Where a walker that is cut off from its target appears.

use crate::agent::tick::Tick;
use crate::agent::warp;
use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::margins;
use crate::motor::Body;
use crate::plan::{QueryFilter, Route};

use super::WalkingAgent;

/// Cells from a target that has no floor under it within which one is looked for.
const REACH: f64 = 3.0;

impl WalkingAgent {
    pub(super) fn warp_if_due(&mut self, body: &Body, tick: &Tick) -> Option<()> {
        let (graph, order) = (tick.map.graph()?, self.order.as_ref()?);
        let (aim, distance) = (order.aim(graph)?, order.distance(tick));
        let (is_near, cell) = (order.is_near_enough(body, graph), tick.walker.cell);
        if !self.is_warp_due(body.feet, is_near, cell, tick.dt) {
            return None;
        }
        let is_floor = |it: &NavLocation| graph.is_floor(it.surface);
        let filter = QueryFilter::new(self.layers);
        let anchor = (aim.location.filter(is_floor))
            .or_else(|| graph.location_near(aim.point, REACH * cell))
            .map(|it| graph.steadied(it))
            .filter(|it| !filter.is_closed(graph, *it))?;
        let is_a_walk_away = |place: &NavLocation| {
            let walks =
                |from, to| Route::between(graph, from, to, &filter).is_some_and(|it| it.is_walk());
            walks(*place, anchor) && walks(anchor, *place)
        };
        let gap = distance.max(tick.walker.size().x);
        let place = [gap, gap / 2.0]
            .into_iter()
            .flat_map(|gap| warp::sides(graph.position(anchor), gap, body.feet))
            .filter_map(|point| floor_at(graph, point))
            .find(is_a_walk_away)
            .unwrap_or(anchor);
        let feet = graph.position(place);
        // It is there already if the target is somewhere that it does not fit.
        let is_there = graph.location_under(body.feet).is_some_and(|here| {
            feet.distance(body.feet) <= gap + REACH * cell && is_a_walk_away(&here)
        });
        let is_stuck = self.order.as_ref()?.separation.stuck_at.is_some();
        if is_there && !is_stuck {
            self.order.as_mut()?.separation = Default::default();
        } else {
            self.warp_to(feet - Vec2::Y * margins::PUT_DOWN);
        }
        Some(())
    }
}

/// The floor at about the height of `point`, if the whole body is on it.
fn floor_at(graph: &Graph, point: Vec2) -> Option<NavLocation> {
    let place = graph.steadied(graph.location_near(point, graph.walker().cell)?);
    let feet = graph.position(place);
    let ground = graph
        .terrain()
        .floor_below(feet - Vec2::Y, graph.walker().spec().mask)?;
    ((feet.x - point.x).abs() < 1.0 && ground.y - feet.y < graph.walker().size().x).then_some(place)
}
