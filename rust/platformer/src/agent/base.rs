//! Orders, suspension, facing and events, once for walkers and flyers.

use std::collections::VecDeque;
use std::fmt::Debug;

use crate::avoidance::Company;
use crate::geometry::{Up, Vec2};
use crate::plan::NavigationLayers;
use crate::plan::budget::Ticket;

use super::crossing::{Crossing, Exit};
use super::order::{Event, Goal, Order, Outcome};
use super::suspension::Suspension;

/// One way of moving a body: on the ground, or through the air.
pub trait Locomotion: Debug + Default {
    /// What the body is doing. The default is standing or hovering still.
    type State: Copy + Debug + Default + PartialEq;
    /// What it learns in the course of one order.
    type Attempt: Debug + Default;

    const SUSPENDED: Self::State;
    const ON_LINK: Self::State;

    /// The state that a suspension ends in.
    fn resumed_state(&self) -> Self::State;

    /// Whether the route in use goes all the way, or `None` if there is none.
    fn is_route_complete(&self, attempt: &Self::Attempt) -> Option<bool>;

    /// Whether a goal that has moved by `shift` pixels is still the same attempt. A goal that creeps
    /// must not earn a blocked agent a fresh set of tries on every tick.
    fn is_same_attempt(&self, attempt: &Self::Attempt, shift: f64) -> bool;

    /// The goal is another now, so the route is of no use.
    fn drop_route(&mut self, attempt: &mut Self::Attempt);

    /// Forgets what has been tried, so that a follower that was stuck can try it all again.
    fn start_afresh(&mut self, attempt: &mut Self::Attempt);

    /// Takes the body back after a custom link. Returns false if that has failed too often to go on.
    fn leave_link(&mut self, exit: Exit, attempt: Option<&mut Self::Attempt>) -> bool;

    /// The order has ended.
    fn halt(&mut self);

    /// Steering is about to be suspended.
    fn pause(&mut self) {}

    /// Stops steering a body that has been pushed to `velocity`, or with `None` put somewhere else.
    fn release(&mut self, velocity: Option<Vec2>, attempt: Option<&mut Self::Attempt>);
}

/// Takes orders, has them carried out by a [`Locomotion`], and says what happens.
#[derive(Debug, Default)]
pub struct Agent<L: Locomotion> {
    pub(crate) locomotion: L,
    pub(crate) order: Option<Order<L::Attempt>>,
    pub(crate) suspension: Suspension,
    pub(crate) ticket: Ticket,
    /// Where something unbaked has left it no way on.
    pub(crate) dead_end: Option<Vec2>,
    pub(crate) events: VecDeque<Event<L::State>>,
    pub(crate) layers: NavigationLayers,
    /// Seconds after which a follower that is cut off appears beside its target, or zero for never.
    pub warp_after: f64,
    /// In a crowd, the side of its target that it is to stop on: left (-1), right (1) or either (0).
    pub side: i8,
    pub(crate) company: Company,
    /// As the game was last told.
    pub(crate) is_out_of_reach: bool,
    pub(crate) crossing: Option<Crossing>,
    pub(crate) up: Up,
    has_replaced_order: bool,
    pub(crate) relocation: Option<Vec2>,
    last_outcome: Option<Outcome>,
    state: L::State,
    faces_left: bool,
}

impl<L: Locomotion> Agent<L> {
    /// Returns false if that is the order that it already has.
    pub fn move_to(&mut self, point: Vec2, accept_partial: bool) -> bool {
        let point = self.up.to_frame(point);
        let is_same_attempt = self.order.as_ref().is_some_and(|order| {
            matches!(order.goal, Goal::Point { point: old, .. }
                if self.locomotion.is_same_attempt(&order.attempt, old.distance(point)))
        });
        self.give(
            Goal::Point {
                point,
                accept_partial,
            },
            is_same_attempt,
        )
    }

    /// Follows the target that each tick describes from now on.
    pub fn follow(&mut self, distance: f64, is_same_target: bool) {
        self.give_with_target(Goal::Follow { distance }, is_same_target);
    }

    /// Keeps `distance` pixels from the target that each tick describes from now on.
    pub fn flee(&mut self, distance: f64, is_same_target: bool) {
        self.give_with_target(Goal::Flee { distance }, is_same_target);
    }

    /// Ends the order, if there is one. A link in progress is still finished.
    pub fn finish(&mut self, outcome: Outcome) {
        if self.order.take().is_some() {
            self.locomotion.halt();
            self.last_outcome = Some(outcome);
            // First, so that an order given from another event's handler does not get this result.
            self.events.push_front(Event::Finished(outcome));
        }
    }

    /// For when the body has been put somewhere else, or handed to the game. The order stays.
    pub fn let_go(&mut self) {
        // The game may well take a body that it has been handed out of the tree for a moment.
        if self.script_link().is_some() {
            return;
        }
        self.abandon_link();
        self.release(None);
        self.show(L::State::default());
    }

    /// A negative time lasts until [`Self::resume`]. A link in progress is still finished.
    pub fn suspend(&mut self, seconds: f64) {
        self.locomotion.pause();
        self.suspension.extend(seconds);
        self.show_suspension();
    }

    pub fn resume(&mut self) {
        self.suspension.end();
        self.show_suspension();
    }

    /// The caller sets the body's velocity.
    pub fn knock_back(&mut self, velocity: Vec2, seconds: f64) {
        if !self.is_on_link() {
            self.release(Some(self.up.to_frame(velocity)));
        }
        self.suspension.knock_back(seconds);
        self.show_suspension();
    }

    /// For a tick in which it does not move the body. A suspension runs out all the same.
    pub fn sit_out(&mut self, dt: f64) {
        self.suspension.pass(dt);
        self.show_suspension();
    }

    /// Turns to face left (-1) or right (1), until it next moves the other way.
    pub fn face(&mut self, direction: i8) {
        if std::mem::replace(&mut self.faces_left, direction < 0) != self.faces_left {
            self.events.push_back(Event::FacingChanged(self.facing()));
        }
    }

    pub fn navigation_layers(&self) -> NavigationLayers {
        self.layers
    }

    /// Other layers than it has make it plan again.
    pub fn set_navigation_layers(&mut self, layers: NavigationLayers) {
        if std::mem::replace(&mut self.layers, layers) != layers
            && let Some(order) = &mut self.order
        {
            self.locomotion.drop_route(&mut order.attempt);
        }
    }

    pub fn next_event(&mut self) -> Option<Event<L::State>> {
        self.events.pop_front()
    }

    /// Where something unbaked has left it no way on, if that has happened since the last call.
    pub fn take_dead_end(&mut self) -> Option<Vec2> {
        self.dead_end.take().map(|it| self.up.to_world(it))
    }

    /// Whether an order has taken the place of one with another goal since the last call.
    pub fn take_replacement(&mut self) -> bool {
        std::mem::take(&mut self.has_replaced_order)
    }

    /// Where the caller must put the feet, at rest and whatever is between, before the next tick.
    pub fn take_relocation(&mut self) -> Option<Vec2> {
        self.relocation.take().map(|it| self.up.to_world(it))
    }

    /// How the last order ended. `None` while there is one, and before the first.
    pub fn last_outcome(&self) -> Option<Outcome> {
        self.last_outcome.filter(|_| !self.has_order())
    }

    pub fn is_fleeing(&self) -> bool {
        (self.order.as_ref()).is_some_and(|order| matches!(order.goal, Goal::Flee { .. }))
    }

    pub fn has_order(&self) -> bool {
        self.order.is_some()
    }

    pub fn has_target(&self) -> bool {
        self.order.as_ref().is_some_and(Order::has_target)
    }

    pub fn is_suspended(&self) -> bool {
        self.suspension.is_active()
    }

    pub fn suspension_left(&self) -> f64 {
        self.suspension.seconds_left()
    }

    pub fn state(&self) -> L::State {
        self.state
    }

    pub fn facing(&self) -> i8 {
        if self.faces_left { -1 } else { 1 }
    }

    /// Whether the route in use goes all the way, or `None` if there is none yet.
    pub fn is_route_complete(&self) -> Option<bool> {
        (self.locomotion).is_route_complete(&self.order.as_ref()?.attempt)
    }

    /// Whether the order's goal can be reached, or with no order whether the last one's was. `None`
    /// while that takes a search to tell.
    pub fn is_target_reachable(&self) -> Option<bool> {
        if self.has_order() {
            self.is_route_complete()
        } else {
            Some(self.last_outcome == Some(Outcome::Arrived))
        }
    }

    /// Returns false if that is the goal that it already has.
    pub(crate) fn give(&mut self, goal: Goal, is_same_attempt: bool) -> bool {
        let is_other = |order: &Order<_>| !order.goal.is_like(goal) || !order.queue.is_empty();
        self.has_replaced_order |= self.order.as_ref().is_some_and(is_other);
        let order = match self.order.take().filter(|order| order.queue.is_empty()) {
            Some(order) if order.goal == goal => {
                self.order = Some(order);
                return false;
            }
            Some(order) if is_same_attempt => self.order.insert(order),
            _ => self.order.insert(Order::new(goal)),
        };
        order.goal = goal;
        self.locomotion.drop_route(&mut order.attempt);
        true
    }

    fn give_with_target(&mut self, goal: Goal, is_same_target: bool) {
        let old = (self.order).take_if(|order| !(is_same_target && order.goal.is_like(goal)));
        self.has_replaced_order |= old.is_some();
        self.give(goal, true);
    }

    /// Ends the order, or goes on to its next goal. One with a target never gives up: it rests, and
    /// then starts afresh.
    pub(crate) fn conclude(&mut self, outcome: Outcome) {
        if outcome == Outcome::Unreachable {
            self.tell_reachable(false);
        }
        let goes_on = self.pass_waypoint(outcome);
        match &mut self.order {
            Some(order) if goes_on => self.locomotion.drop_route(&mut order.attempt),
            Some(order) if order.has_target() => {
                order.rest();
                if outcome == Outcome::Stuck {
                    order.separation.stuck_at = self.dead_end;
                }
                self.locomotion.start_afresh(&mut order.attempt);
            }
            _ => self.finish(outcome),
        }
    }

    /// Tells the game whether the goal can be reached, if that is news.
    pub(crate) fn tell_reachable(&mut self, is_reachable: bool) {
        if self.is_out_of_reach == is_reachable && !self.is_fleeing() {
            self.is_out_of_reach = !is_reachable;
            self.events
                .push_back(Event::ReachabilityChanged(is_reachable));
        }
    }

    pub(crate) fn relocate(&mut self, feet: Vec2) {
        self.relocation = Some(feet);
        self.release(None);
    }

    pub(crate) fn release(&mut self, velocity: Option<Vec2>) {
        let attempt = self.order.as_mut().map(|order| &mut order.attempt);
        self.locomotion.release(velocity, attempt);
    }

    /// Makes `state` the one that the game sees, unless it is suspended.
    pub(crate) fn show(&mut self, state: L::State) {
        let state = if self.is_suspended() {
            L::SUSPENDED
        } else if self.is_on_link() {
            L::ON_LINK
        } else {
            state
        };
        if std::mem::replace(&mut self.state, state) != state {
            self.events.push_back(Event::StateChanged(state));
        }
    }

    fn show_suspension(&mut self) {
        if self.is_suspended() || self.state == L::SUSPENDED {
            self.show(self.locomotion.resumed_state());
        }
    }
}
