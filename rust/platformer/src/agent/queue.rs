//! Goals that wait for the present one.

use crate::geometry::Vec2;
use crate::limits;

use super::base::{Agent, Locomotion};
use super::order::{Event, Goal, Order, Outcome};

impl<L: Locomotion> Agent<L> {
    /// Goes to `point` after the goals that it has, or at once if it has none that ends. Returns false
    /// if the queue is full.
    pub fn queue_move(&mut self, point: Vec2) -> bool {
        match &mut self.order {
            Some(order) if order.queue.len() >= limits::MAX_QUEUED_GOALS => return false,
            Some(order) if !order.has_target() => order.queue.push_back(self.up.to_frame(point)),
            _ => drop(self.move_to(point, false)),
        }
        true
    }

    /// The points that it has still to go to, the present goal first.
    pub fn goals(&self) -> impl Iterator<Item = Vec2> {
        let of = |order: &'_ Order<L::Attempt>| order.goal.point();
        let queued = self.order.iter().flat_map(|order| &order.queue).copied();
        let goals = self.order.as_ref().and_then(of).into_iter().chain(queued);
        goals.map(|it| self.up.to_world(it))
    }

    pub(crate) fn next_goal(&self) -> Option<Vec2> {
        self.order.as_ref()?.queue.front().copied()
    }

    /// Makes the next queued goal the present one, and says whether there was one. The route stays.
    pub(crate) fn pass_waypoint(&mut self, outcome: Outcome) -> bool {
        let Some(order) = &mut self.order else {
            return false;
        };
        let is_done = matches!(outcome, Outcome::Arrived | Outcome::Partial);
        let Some(point) = order.queue.pop_front_if(|_| is_done) else {
            return false;
        };
        let reached = order.goal.point().filter(|_| outcome == Outcome::Arrived);
        self.events
            .extend(reached.map(|it| Event::WaypointReached(self.up.to_world(it))));
        let queue = std::mem::take(&mut order.queue);
        *order = Order::new(Goal::Point {
            point,
            accept_partial: false,
        });
        (order.queue, order.has_passed_waypoint) = (queue, true);
        true
    }
}
