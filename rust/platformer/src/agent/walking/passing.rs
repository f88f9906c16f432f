//! Walking through a waypoint without braking for it, where the way on leads the same way.

use crate::agent::order::Outcome;
use crate::agent::tick::Tick;
use crate::motor::Body;
use crate::plan::{QueryFilter, Route};

use super::WalkingAgent;

/// What is known of the way on from the present goal to the next.
#[derive(Clone, Copy, Debug, Default)]
pub enum Onward {
    #[default]
    Unknown,
    /// It turns back or takes off there, so the body has to stop first.
    FromRest,
    /// It has been added to the route, which passes the goal at `x` in `direction`.
    Joined { x: f64, direction: f64 },
}

impl WalkingAgent {
    /// Adds the way to the next goal to the route, when it would otherwise start to brake.
    pub(super) fn look_past_waypoint(&mut self, body: &Body, tick: &Tick) -> Option<()> {
        let next = self.next_goal()?;
        let (order, route) = (self.order.as_mut()?, self.locomotion.follower.route()?);
        let (graph, goal, walker) = (&route.graph, route.goal, tick.walker);
        let speed = walker.speed * tick.speed_multiplier;
        let braking_distance = speed * speed / (2.0 * walker.braking()) + 2.0 * speed * tick.dt;
        let way = goal.x - body.feet.x;
        let is_due = matches!(order.attempt.onward, Onward::Unknown)
            && way.abs() <= braking_distance
            && route.is_complete
            && route.is_walk()
            && graph.is_floor(goal.surface);
        if !is_due {
            return None;
        }
        order.attempt.onward = Onward::FromRest;
        let filter = QueryFilter {
            links: order.attempt.recovery.filter.links.clone(),
            ..QueryFilter::new(self.layers)
        };
        let to =
            (graph.locate(next)).filter(|_| graph.deck_below(next, tick.platforms).is_none())?;
        let onward = Route::between(graph, goal, to, &filter)
            .filter(|it| (it.first_stop(goal.x) - goal.x) * way > 0.0)?;
        order.attempt.onward = Onward::Joined {
            x: goal.x,
            direction: way.signum(),
        };
        self.locomotion.follower.extend_route(onward);
        Some(())
    }

    pub(super) fn notice_waypoint(&mut self, body: &Body) {
        let onward = self.order.as_ref().map(|order| order.attempt.onward);
        if let Some(Onward::Joined { x, direction }) = onward
            && self.locomotion.follower.route().is_some()
            && (body.feet.x - x) * direction >= 0.0
        {
            self.pass_waypoint(Outcome::Arrived);
        }
    }
}
