//! A walker's order in a crowd, which leads to the place that it is given near its goal.
//!
//! The goal itself is still planned for, since it is what the game asks about, and since the crowd has
//! to know how near to it the walker can get.

use std::sync::Arc;

use crate::agent::order::{Goal, Order, REPATH_INTERVAL};
use crate::avoidance::{Company, Place};
use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::plan::Route;

use super::attempt::{Attempt, Repath};

/// What a route has been made for, besides the goal.
#[derive(Debug, Default)]
pub struct Placing {
    /// Where the last route to the goal itself ended, and whether that was all the way.
    pub end: Option<(NavLocation, bool)>,
    /// The place that it was last given, and whether the route leads there.
    given: Option<(Vec2, bool)>,
}

impl Placing {
    /// Whether the route leads to a place other than the goal.
    pub fn is_diverted(&self) -> bool {
        self.given.is_some_and(|it| it.1)
    }
}

impl Order<Attempt> {
    /// The goal, or the nearest place to it that can be reached, and whether it is the goal.
    pub fn anchor(&self, graph: &Graph) -> Option<(NavLocation, bool)> {
        let (end, is_complete) = self.attempt.placing.end?;
        let moved = matches!(self.goal, Goal::Follow { .. }) && is_complete;
        let aim = moved.then(|| self.aim(graph)?.location).flatten();
        Some((aim.unwrap_or(end), is_complete))
    }

    pub fn place(&self, company: &Company, graph: &Graph) -> Place {
        if !company.is_in_crowd() || !self.queue.is_empty() {
            return Place::Goal;
        }
        (self.anchor(graph)).map_or(Place::Undecided, |(at, _)| {
            company.place_for(graph.position(at), graph.walker().cell)
        })
    }

    /// Whether the end of the route is where the order ends.
    pub fn is_placed(&self, company: &Company, graph: &Graph) -> bool {
        let place = self.place(company, graph);
        place != Place::Undecided && place.point() == self.attempt.placing.given.map(|it| it.0)
    }

    /// `route`, which has just been planned for the goal, or else one to the walker's place.
    pub fn divert(&mut self, route: Route, from: NavLocation, company: &Company) -> Route {
        let (graph, is_complete) = (&route.graph, route.is_complete);
        self.attempt.placing = Placing {
            end: Some((route.goal, is_complete)),
            given: None,
        };
        let Some(place) = self.place(company, graph).point() else {
            return route;
        };
        let diverted = locate(graph, place)
            .filter(|it| graph.components().leads(it.surface, route.goal.surface))
            .and_then(|to| Route::between(graph, from, to, &self.attempt.recovery.filter));
        self.attempt.placing.given = Some((place, diverted.is_some()));
        diverted.map_or(route, |it| Route { is_complete, ..it })
    }

    /// As [`Self::repath`], for a walker that may have been given a place.
    pub fn repath_among(&mut self, route: &Route, company: &Company) -> Repath {
        let graph = &route.graph;
        let placing = &self.attempt.placing;
        let (place, given) = match (self.place(company, graph).point(), placing.given) {
            _ if company.is_in_crowd() && placing.end.is_none() && self.queue.is_empty() => {
                return Repath::Search;
            }
            (None, None) => return self.repath(route),
            (None, Some(_)) => return Repath::Search,
            (Some(place), given) => (place, given),
        };
        let is_due = self.attempt.since_plan >= REPATH_INTERVAL;
        if self.attempt.is_outdated || (is_due && self.has_goal_left(route)) {
            return Repath::Search;
        } else if given.is_some_and(|it| it.0 == place) {
            return Repath::Nothing;
        }
        match locate(graph, place).filter(|it| graph.is_same_stretch(*it, route.goal)) {
            Some(location) => {
                self.attempt.placing.given = Some((place, true));
                Repath::MoveGoal(location.x)
            }
            None if is_due || (route.links.is_empty() && given.is_none_or(|it| it.1)) => {
                Repath::Search
            }
            None => Repath::Nothing,
        }
    }

    /// Whether the target has gone where the last search says nothing about.
    fn has_goal_left(&self, route: &Route) -> bool {
        let aims = (self.attempt.pursuit.aim()).zip(self.attempt.planned_for);
        aims.is_some_and(|(aim, planned)| {
            let [now, then] = [aim, planned].map(|it| it.location.map(|at| at.surface));
            let cells = aim.point.distance(planned.point) / route.graph.walker().cell;
            now != then
                || cells
                    > if route.is_complete {
                        super::attempt::REPATH_DISTANCE
                    } else {
                        0.25
                    }
        })
    }
}

/// A place may have been laid out for a body of another size.
pub(super) fn locate(graph: &Arc<Graph>, place: Vec2) -> Option<NavLocation> {
    let near = graph.location_near(place, graph.walker().size().max_element())?;
    let is_level = (graph.position(near).x - place.x).abs() < graph.walker().footing();
    let x = if is_level { place.x } else { near.x };
    Some(graph.steadied(NavLocation { x, ..near }))
}
