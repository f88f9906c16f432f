//! One order, and the planning that it takes.

use std::sync::Arc;

use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::plan::Route;

use super::pursuit::{Aim, Pursuit};
use super::recovery::Recovery;
use super::{Body, Outcome, Tick};

/// Seconds between two searches for a moving target.
const REPATH_INTERVAL: f64 = 0.2;
/// Cells that a target can move along one surface before another way there may be quicker.
const REPATH_DISTANCE: f64 = 3.0;
/// Seconds for which a follower that is stuck waits before it tries everything again.
const REST_TIME: f64 = 1.0;

#[derive(Debug)]
pub enum Goal {
    Point { point: Vec2, accept_partial: bool },
    Follow(Pursuit),
}

#[derive(Debug)]
pub struct Order {
    pub goal: Goal,
    pub recovery: Recovery,
    /// Seconds for which the body has stood on something that is not in the graph.
    pub stray_time: f64,
    pub stray_direction: Option<f64>,
    /// The deck that the point was on when the order was first looked at, and how far from its middle.
    aboard: Option<Option<(u64, f64)>>,
    planned_for: Option<Aim>,
    since_plan: f64,
    rest_left: f64,
}

/// What a route needs now that its target has moved.
pub enum Repath {
    Nothing,
    MoveGoal(f64),
    Search,
}

impl Goal {
    pub fn is_near(&self, other: Vec2, graph: &Graph) -> bool {
        matches!(self, Self::Point { point, .. } if point.distance(other) < graph.walker().cell)
    }
}

impl Order {
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            recovery: Recovery::default(),
            stray_time: 0.0,
            stray_direction: None,
            aboard: None,
            planned_for: None,
            since_plan: 0.0,
            rest_left: 0.0,
        }
    }

    pub fn is_following(&self) -> bool {
        matches!(self.goal, Goal::Follow(_))
    }

    pub fn accepts_partial(&self) -> bool {
        !matches!(
            self.goal,
            Goal::Point {
                accept_partial: false,
                ..
            }
        )
    }

    pub fn is_resting(&self) -> bool {
        self.rest_left > 0.0
    }

    /// A follower never gives up: it rests, and then starts afresh.
    pub fn rest(&mut self) {
        self.recovery = Recovery::default();
        self.rest_left = REST_TIME;
    }

    pub fn pass(&mut self, tick: &Tick) {
        self.since_plan += tick.dt;
        self.rest_left -= tick.dt;
        match (&mut self.goal, tick.target, tick.map.graph()) {
            (Goal::Follow(pursuit), Some(target), Some(graph)) => {
                pursuit.watch(target, graph, tick)
            }
            (Goal::Point { point, .. }, _, Some(graph)) => {
                self.aboard
                    .get_or_insert_with(|| graph.deck_below(*point, tick.platforms));
            }
            _ => {}
        }
    }

    pub fn change_graph(&mut self, graph: &Graph) {
        self.recovery.forget_places();
        if let Goal::Follow(pursuit) = &mut self.goal {
            pursuit.relocate(graph);
        }
    }

    pub fn aim(&self, graph: &Graph) -> Option<Aim> {
        match &self.goal {
            Goal::Point { point, .. } => Some(Aim {
                point: *point,
                location: (self.aboard.flatten())
                    .and_then(|(id, offset)| graph.location_aboard(id, offset))
                    .or_else(|| graph.locate(*point)),
            }),
            Goal::Follow(pursuit) => pursuit.aim(),
        }
    }

    /// A route, or how the order ends for want of one.
    pub fn plan(&mut self, graph: &Arc<Graph>, from: NavLocation) -> Result<Route, Outcome> {
        let has_had_setbacks = self.recovery.setbacks() > 0;
        let failure = if has_had_setbacks {
            Outcome::Stuck
        } else {
            Outcome::Unreachable
        };
        let aim = self
            .aim(graph)
            .filter(|aim| aim.point.is_finite())
            .ok_or(failure)?;
        self.planned_for = Some(aim);
        self.since_plan = 0.0;
        let all_the_way =
            |recovery: &Recovery| Route::between(graph, from, aim.location?, &recovery.filter);
        let route = all_the_way(&self.recovery)
            .or_else(|| {
                self.recovery
                    .forgive_lateness()
                    .then(|| all_the_way(&self.recovery))?
            })
            .or_else(|| {
                let place = graph.place_of(aim.location, aim.point);
                self.accepts_partial()
                    .then(|| Route::near(graph, from, place, &self.recovery.filter))?
            })
            .ok_or(failure)?;
        if has_had_setbacks {
            self.recovery.replanned(route.path(from, false).duration);
        }
        Ok(route)
    }

    pub fn repath(&self, route: &Route) -> Repath {
        let (Goal::Follow(pursuit), Some(planned)) = (&self.goal, self.planned_for) else {
            return Repath::Nothing;
        };
        let Some(aim) = pursuit.aim() else {
            return Repath::Nothing;
        };
        let cells_moved = aim.point.distance(planned.point) / route.graph.walker().cell;
        let is_due = self.since_plan >= REPATH_INTERVAL;
        match aim
            .location
            .filter(|location| route.is_complete && location.surface == route.goal.surface)
        {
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
        let Goal::Follow(pursuit) = &self.goal else {
            return 0.0;
        };
        let solid = tick.target.and_then(|target| target.solid_radius);
        pursuit
            .distance
            .max(solid.map_or(0.0, |radius| radius + tick.walker.size().x / 2.0 + 0.5))
    }

    /// Whether a follower is near enough with nothing between, though the way on foot may be long.
    pub fn is_near_enough(&self, body: &Body, graph: &Graph) -> bool {
        let Goal::Follow(pursuit) = &self.goal else {
            return false;
        };
        let walker = graph.walker();
        let middle = |feet: Vec2| feet - Vec2::Y * walker.size().y / 2.0;
        pursuit.aim().is_some_and(|aim| {
            aim.point.distance(body.feet) <= pursuit.distance
                && graph.terrain().has_sight(
                    middle(body.feet),
                    middle(aim.point),
                    walker.spec().mask,
                )
        })
    }
}
