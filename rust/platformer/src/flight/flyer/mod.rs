//! Takes orders, has them planned and flown, and says what happens.
//!
//! The caller repeats three things: [`Flyer::step`], moving the body, and [`Flyer::observe`]. Then
//! it takes the events.

mod steering;

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use crate::follow::suspension::Suspension;
use crate::follow::{Outcome, TargetState};
use crate::geometry::Vec2;
use crate::plan::budget::Ticket;
use crate::{LinkKind, Path};

use super::order::{Goal, Order};
use super::waypoints::{self, Waypoints};
use super::{Airspace, FlightProfile};

/// Seconds for which a follower that has caught up still counts as flying, so that a slow target
/// does not make its animation flicker.
const LINGER: f64 = 0.1;
/// Cells by which a goal may move and still be the same order, as one that tracks a runner does.
const CREEP: f64 = 3.0;
/// Pixels by which a move may be off without anything having been in its way.
const SHORTFALL: f64 = 0.1;
/// Pixels a second squared that stand for an instant change.
const INSTANT: f64 = 1e9;

/// The numbers are the addon's `STATE_` constants, and match the walker's where the names do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Idle = 0,
    Flying = 1,
    Dashing = 2,
    Suspended = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Finished(Outcome),
    StateChanged(State),
    FacingChanged(i8),
}

#[derive(Clone, Copy)]
pub struct Tick<'a> {
    /// Seconds, above zero.
    pub dt: f64,
    pub air: Option<&'a Arc<Airspace>>,
    /// With no airspace, whether orders wait for one rather than fail.
    pub is_baking: bool,
    pub cell: f64,
    pub profile: FlightProfile,
    pub speed_multiplier: f64,
    pub target: Option<TargetState>,
}

#[derive(Debug, Default)]
pub struct Flyer {
    order: Option<Order>,
    waypoints: Waypoints,
    velocity: Vec2,
    suspension: Suspension,
    /// The airspace that the path is for.
    air: Weak<Airspace>,
    /// The feet after the last move, to tell whether the game has moved them since.
    left_at: Option<Vec2>,
    state: State,
    faces_left: bool,
    linger_left: f64,
    dead_end: Option<Vec2>,
    ticket: Ticket,
    events: VecDeque<Event>,
}

impl Flyer {
    /// Returns false if that is the order that it already has.
    pub fn move_to(&mut self, point: Vec2, accept_partial: bool) -> bool {
        self.give(Goal::Point {
            point,
            accept_partial,
        })
    }

    /// Follows whatever [`Tick::target`] describes from now on.
    pub fn follow(&mut self, distance: f64, is_same_target: bool) {
        let goal = Goal::Follow { distance };
        match &mut self.order {
            Some(order) if is_same_target => order.goal = goal,
            order => *order = Some(Order::new(goal)),
        }
    }

    /// `speed` must be above zero.
    pub fn dash(&mut self, point: Vec2, speed: f64) {
        self.give(Goal::Dash { point, speed });
    }

    /// Ends the order, if there is one.
    pub fn finish(&mut self, outcome: Outcome) {
        if self.is_dashing() && !self.is_suspended() {
            self.velocity = Vec2::ZERO;
        }
        if self.order.take().is_some() {
            // First, so that an order given from another event's handler does not get this result.
            self.events.push_front(Event::Finished(outcome));
        }
    }

    /// For when the body has been put somewhere else, or handed to the game. The order stays.
    pub fn let_go(&mut self) {
        self.set_velocity(Vec2::ZERO);
        self.left_at = None;
        if !self.is_suspended() {
            self.set_state(State::Idle);
        }
    }

    /// A negative time lasts until [`Self::resume`].
    pub fn suspend(&mut self, seconds: f64) {
        if self.state == State::Dashing {
            self.velocity = Vec2::ZERO;
        }
        self.suspension.extend(seconds);
        self.show_suspension();
    }

    pub fn resume(&mut self) {
        self.suspension.end();
        self.show_suspension();
    }

    pub fn knock_back(&mut self, velocity: Vec2, seconds: f64) {
        self.set_velocity(velocity);
        self.suspension.knock_back(seconds);
        self.show_suspension();
    }

    /// For when the game has pushed the body.
    pub fn set_velocity(&mut self, velocity: Vec2) {
        self.velocity = velocity;
        self.replan();
    }

    /// Turns to face left (-1) or right (1), until it next moves the other way.
    pub fn face(&mut self, direction: i8) {
        if std::mem::replace(&mut self.faces_left, direction < 0) != self.faces_left {
            self.events.push_back(Event::FacingChanged(self.facing()));
        }
    }

    /// For a tick in which it does not move the body. A suspension runs out all the same.
    pub fn sit_out(&mut self, dt: f64) {
        self.suspension.pass(dt);
        self.show_suspension();
    }

    pub fn suspension_left(&self) -> f64 {
        self.suspension.seconds_left()
    }

    /// Where something unbaked has left it no way on, if that has happened since the last call.
    pub fn take_dead_end(&mut self) -> Option<Vec2> {
        self.dead_end.take()
    }

    pub fn has_order(&self) -> bool {
        self.order.is_some()
    }

    pub fn is_following(&self) -> bool {
        matches!(self.goal(), Some(Goal::Follow { .. }))
    }

    pub fn is_dashing(&self) -> bool {
        matches!(self.goal(), Some(Goal::Dash { .. }))
    }

    pub fn is_suspended(&self) -> bool {
        self.suspension.is_active()
    }

    pub fn is_at_rest(&self) -> bool {
        self.velocity == Vec2::ZERO && !self.has_order()
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn facing(&self) -> i8 {
        if self.faces_left { -1 } else { 1 }
    }

    /// Whether the path in use goes all the way, or `None` if there is none yet.
    pub fn is_route_complete(&self) -> Option<bool> {
        Some(self.order.as_ref()?.plan?.is_complete)
    }

    /// What is left of the order's path. One that the next tick would plan is planned here too.
    pub fn path(&self, feet: Vec2, tick: &Tick) -> Path {
        let Some(order) = &self.order else {
            return Path::default();
        };
        match (order.goal, order.plan) {
            (Goal::Dash { point, speed }, _) => as_path(vec![feet, point], true, speed),
            (_, Some(plan)) => {
                let points = [&[feet], self.waypoints.ahead()].concat();
                as_path(points, plan.is_complete, tick.top_speed())
            }
            (
                Goal::Point {
                    point,
                    accept_partial,
                },
                None,
            ) => tick.find_path(feet, point, accept_partial),
            (Goal::Follow { .. }, None) => (tick.target)
                .map(|target| tick.find_path(feet, target.feet, true))
                .unwrap_or_default(),
        }
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The move that the body should make this tick.
    pub fn step(&mut self, feet: Vec2, tick: &Tick) -> Vec2 {
        let is_same_air = tick
            .air
            .is_some_and(|air| Arc::as_ptr(air) == self.air.as_ptr());
        if !is_same_air {
            self.air = tick.air.map_or_else(Weak::new, Arc::downgrade);
        }
        if !is_same_air
            || self.left_at.is_none_or(|at| at.distance(feet) > 1.0)
            || self.is_suspended()
        {
            self.replan();
        }
        let steered = if self.is_suspended() {
            None
        } else {
            self.steer(feet, tick)
        };
        if steered.is_some() && self.velocity.x.abs() > 0.2 * self.velocity.length() {
            self.face(self.velocity.x.signum() as i8);
        }
        let step = steered.unwrap_or_else(|| self.coast(feet, tick));
        self.suspension.pass(tick.dt);
        step
    }

    /// Takes in that the body, told to move by `asked` from `before`, is now at `after`.
    pub fn observe(
        &mut self,
        before: Vec2,
        asked: Vec2,
        after: Vec2,
        has_collided: bool,
        tick: &Tick,
    ) {
        self.left_at = Some(after);
        let is_deflected =
            has_collided && after.distance(before + asked) > SHORTFALL.min(asked.length() / 2.0);
        if is_deflected && self.is_route_complete().is_none() {
            self.velocity = ((after - before) / tick.dt).clamp_length_max(self.velocity.length());
        }
        let outcome = match self.goal() {
            _ if self.is_suspended() => None,
            Some(Goal::Dash { point, .. }) if waypoints::is_at(after, point) => {
                Some(Outcome::Arrived)
            }
            Some(Goal::Dash { point, .. }) if is_deflected => {
                // A dash to a point on the floor ends a hair above it.
                Some(if after.distance(point) < 0.5 {
                    Outcome::Arrived
                } else {
                    Outcome::Stuck
                })
            }
            Some(Goal::Dash { .. }) | None => None,
            Some(_) => self.judge(asked, after - before, after, is_deflected, tick),
        };
        self.linger_left = if asked.length() > 1e-3 {
            LINGER
        } else {
            self.linger_left - tick.dt
        };
        if let Some(outcome) = outcome {
            self.velocity = Vec2::ZERO;
            self.end_order(outcome);
        }
        let lingers = self.is_following() && self.linger_left > 0.0;
        self.set_state(match () {
            () if self.is_suspended() => State::Suspended,
            () if self.is_dashing() => State::Dashing,
            () if self.velocity.length() > 0.1 || lingers => State::Flying,
            () => State::Idle,
        });
    }

    fn goal(&self) -> Option<Goal> {
        self.order.as_ref().map(|order| order.goal)
    }

    fn give(&mut self, goal: Goal) -> bool {
        if self.goal() == Some(goal) {
            return false;
        }
        let cell = self
            .air
            .upgrade()
            .map_or(0.0, |air| air.terrain().cell_size());
        match (&mut self.order, goal) {
            // A goal that creeps must not earn a blocked flyer a fresh set of tries on every tick.
            (Some(order), Goal::Point { point, .. }) if matches!(order.goal, Goal::Point { point: old, .. } if old.distance(point) < CREEP * cell) =>
            {
                order.goal = goal;
                order.plan.take_if(|plan| !plan.is_sidestep);
            }
            (order, _) => *order = Some(Order::new(goal)),
        }
        true
    }

    fn replan(&mut self) {
        if let Some(order) = &mut self.order {
            order.plan = None;
        }
    }

    fn show_suspension(&mut self) {
        if self.is_suspended() {
            self.set_state(State::Suspended);
        } else if self.state == State::Suspended {
            self.set_state(State::Idle);
        }
    }

    fn set_state(&mut self, state: State) {
        if std::mem::replace(&mut self.state, state) != state {
            self.events.push_back(Event::StateChanged(state));
        }
    }
}

impl Tick<'_> {
    pub fn find_path(&self, from: Vec2, to: Vec2, accept_partial: bool) -> Path {
        let mut points = Vec::new();
        let is_complete =
            (self.air).is_some_and(|air| air.find_path(from, to, accept_partial, &mut points));
        as_path(points, is_complete, self.top_speed())
    }

    fn top_speed(&self) -> f64 {
        self.profile.fly_speed * self.cell
    }

    fn acceleration(&self) -> f64 {
        if self.profile.acceleration == 0.0 {
            INSTANT
        } else {
            self.profile.acceleration * self.cell
        }
    }

    /// Pixels to keep from a target that the body collides with.
    fn elbow_room(&self) -> f64 {
        let radius = self.target.and_then(|target| target.solid_radius);
        (radius.zip(self.air)).map_or(0.0, |(radius, air)| radius + air.body.room().x / 2.0 + 0.5)
    }
}

fn as_path(points: Vec<Vec2>, is_complete: bool, speed: f64) -> Path {
    let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    Path {
        kinds: vec![LinkKind::Walk; points.len().saturating_sub(1)],
        duration: length / speed,
        points,
        is_complete,
    }
}
