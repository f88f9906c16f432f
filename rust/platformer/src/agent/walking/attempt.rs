//! A walker's order, and the planning that it takes.

use std::sync::Arc;

use crate::agent::order::{Goal, Order, Outcome, REPATH_INTERVAL};
use crate::agent::tick::Tick;
use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::motor::Body;
use crate::plan::budget::Ticket;
use crate::plan::{NavigationLayers, Route, shared};

use super::escape;
use super::passing::Onward;
use super::pursuit::{Aim, Pursuit};
use super::recovery::Recovery;

/// Cells that a target can move along one surface before another way there may be quicker.
pub const REPATH_DISTANCE: f64 = 3.0;

/// What a walker learns in the course of one order.
#[derive(Debug, Default)]
pub struct Attempt {
    pub recovery: Recovery,
    pub onward: Onward,
    /// Seconds for which the body has stood on something that is not in the graph.
    pub stray_time: f64,
    pub stray_direction: Option<f64>,
    /// The deck that the point was on when the order was first looked at, and how far from its middle.
    aboard: Option<Option<(u64, f64)>>,
    pub(super) planned_for: Option<Aim>,
    pub(super) since_plan: f64,
    /// A zone has opened or become cheaper, so there may be a better way than the route.
    pub is_outdated: bool,
    pub(super) pursuit: Pursuit,
    pub placing: super::places::Placing,
    pub patience: super::caution::Patience,
}

/// What a route needs now that its target has moved.
pub enum Repath {
    Nothing,
    MoveGoal(f64),
    Search,
}

impl Order<Attempt> {
    /// Lets a tick pass, and looks at the goal.
    pub fn watch(&mut self, tick: &Tick) {
        self.pass(tick.dt);
        let attempt = &mut self.attempt;
        attempt.since_plan += tick.dt;
        attempt.recovery.filter.pace.0 = tick.speed_multiplier;
        let Some(graph) = tick.map.graph() else {
            return;
        };
        if let Some(point) = self.goal.point() {
            (attempt.aboard).get_or_insert_with(|| graph.deck_below(point, tick.platforms));
        } else if let Some(target) = tick.target {
            attempt.pursuit.watch(target, graph, tick);
        }
    }

    pub fn change_graph(&mut self, graph: &Graph) {
        self.attempt.recovery.forget_places();
        self.attempt.placing = Default::default();
        self.attempt.pursuit.relocate(graph);
    }

    pub fn aim(&self, graph: &Graph) -> Option<Aim> {
        let Some(point) = self.goal.point() else {
            return self.attempt.pursuit.aim();
        };
        let location = (self.attempt.aboard.flatten())
            .and_then(|(id, offset)| graph.location_aboard(id, offset))
            .or_else(|| graph.locate(point));
        Some(Aim { point, location })
    }

    /// Whether the budget lets it plan in this tick. One of a crowd that shares a search need not wait
    /// for its first route.
    pub fn may_plan(
        &mut self,
        graph: &Arc<Graph>,
        layers: NavigationLayers,
        has_route: bool,
        ticket: &mut Ticket,
    ) -> bool {
        self.attempt.recovery.filter.layers = layers;
        let is_shared = !matches!(self.goal, Goal::Flee { .. })
            && (self.aim(graph).and_then(|aim| aim.location))
                .is_some_and(|to| shared::ask(graph, to, &self.attempt.recovery.filter));
        (is_shared && !has_route) || ticket.is_served()
    }

    /// A route, or how the order ends for want of one.
    pub fn plan(
        &mut self,
        graph: &Arc<Graph>,
        from: NavLocation,
        layers: NavigationLayers,
    ) -> Result<Route, Outcome> {
        self.attempt.recovery.filter.layers = layers;
        self.attempt.is_outdated = false;
        let has_had_setbacks = self.attempt.recovery.setbacks() > 0;
        let failure = Outcome::failure(has_had_setbacks);
        let aim = self
            .aim(graph)
            .filter(|aim| aim.point.is_finite())
            .ok_or(failure)?;
        self.attempt.planned_for = Some(aim);
        self.attempt.since_plan = 0.0;
        self.attempt.onward = Onward::Unknown;
        if let Goal::Flee { distance } = self.goal {
            return Ok(escape::route(
                graph,
                from,
                aim,
                distance,
                &self.attempt.recovery.filter,
            ));
        }
        let all_the_way = |recovery: &Recovery| {
            let (to, filter) = (aim.location?, &recovery.filter);
            shared::route(graph, [from, to], filter)
                .or_else(|| Route::between(graph, from, to, filter))
        };
        let route = all_the_way(&self.attempt.recovery)
            .or_else(|| {
                self.attempt
                    .recovery
                    .forgive_lateness()
                    .then(|| all_the_way(&self.attempt.recovery))?
            })
            .or_else(|| {
                let place = graph.place_of(aim.location, aim.point);
                self.goal
                    .accepts_partial()
                    .then(|| Route::near(graph, from, place, &self.attempt.recovery.filter))?
            })
            .ok_or(failure)?;
        if has_had_setbacks {
            self.attempt
                .recovery
                .replanned(route.path(from, false).duration);
        }
        Ok(route)
    }

    pub fn repath(&self, route: &Route) -> Repath {
        if self.attempt.is_outdated {
            return Repath::Search;
        }
        let Some((aim, planned)) = self.attempt.pursuit.aim().zip(self.attempt.planned_for) else {
            return Repath::Nothing;
        };
        let cells_moved = aim.point.distance(planned.point) / route.graph.walker().cell;
        let is_due = self.attempt.since_plan >= REPATH_INTERVAL;
        if let Goal::Flee { .. } = self.goal {
            return if is_due && cells_moved > 0.25 {
                Repath::Search
            } else {
                Repath::Nothing
            };
        }
        match aim.location.filter(|location| {
            route.is_complete && route.graph.is_same_stretch(*location, route.goal)
        }) {
            Some(_) if is_due && cells_moved > REPATH_DISTANCE && !route.links.is_empty() => {
                Repath::Search
            }
            Some(location) if location.x != route.goal.x => Repath::MoveGoal(location.x),
            Some(_) => Repath::Nothing,
            // With nothing left to walk, waiting would show as a stumble at each chunk border.
            None if route.is_complete && route.links.is_empty() => Repath::Search,
            None if is_due && (aim.location != planned.location || cells_moved > 0.25) => {
                Repath::Search
            }
            None => Repath::Nothing,
        }
    }

    /// Pixels to keep from the target: as asked, and enough not to push against it.
    pub fn distance(&self, tick: &Tick) -> f64 {
        let Goal::Follow { distance } = self.goal else {
            return 0.0;
        };
        let solid = tick.target.and_then(|target| target.solid_radius);
        distance.max(solid.map_or(0.0, |radius| radius + tick.walker.size().x / 2.0 + 0.5))
    }

    /// Whether a follower is near enough with nothing between, though the way on foot may be long.
    pub fn is_near_enough(&self, body: &Body, graph: &Graph) -> bool {
        let Goal::Follow { distance } = self.goal else {
            return false;
        };
        let walker = graph.walker();
        let middle = |feet: Vec2| feet - Vec2::Y * walker.size().y / 2.0;
        self.attempt.pursuit.aim().is_some_and(|aim| {
            aim.point.distance(body.feet) <= distance
                && graph.terrain().has_sight(
                    middle(body.feet),
                    middle(aim.point),
                    walker.spec().mask,
                )
        })
    }
}
