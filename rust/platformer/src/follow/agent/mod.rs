//! Takes orders, has them planned and flown, and says what happens.

mod steering;

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use crate::geometry::Vec2;
use crate::graph::{Graph, LinkKind, NavLocation, PlatformState};
use crate::plan::budget::Ticket;
use crate::plan::{Path, Route};

use super::follower::PathFollower;
use super::order::{Goal, Order};
use super::pursuit::Pursuit;
use super::suspension::Suspension;
use super::{Body, Event, Map, Motion, Outcome, State, Tick};

/// Cells within which a body that is off the graph looks for it.
const STRAY_REACH: f64 = 2.0;
/// Seconds for which a follower that has caught up still counts as walking, so that a slow target
/// does not make its animation flicker.
const LINGER: f64 = 0.1;

#[derive(Debug)]
pub struct Agent {
    order: Option<Order>,
    follower: PathFollower,
    suspension: Suspension,
    /// The graph that routes and recoveries refer to.
    graph: Weak<Graph>,
    state: State,
    pub(super) facing: i8,
    is_airborne: bool,
    /// Whether the last motion was none of its own doing, such as the slide after a knockback.
    is_coasting: bool,
    link_kind: Option<LinkKind>,
    still_time: f64,
    setbacks: u32,
    dead_end: Option<Vec2>,
    ticket: Ticket,
    pub(super) events: VecDeque<Event>,
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            order: None,
            follower: PathFollower::default(),
            suspension: Suspension::default(),
            graph: Weak::new(),
            state: State::Idle,
            facing: 1,
            is_airborne: false,
            is_coasting: false,
            link_kind: None,
            still_time: LINGER,
            setbacks: 0,
            dead_end: None,
            ticket: Ticket::default(),
            events: VecDeque::new(),
        }
    }
}

impl Agent {
    /// Returns false if that is the order that it already has.
    pub fn move_to(&mut self, point: Vec2, accept_partial: bool) -> bool {
        let goal = Goal::Point {
            point,
            accept_partial,
        };
        match &mut self.order {
            Some(Order {
                goal:
                    Goal::Point {
                        point: old,
                        accept_partial: partial,
                    },
                ..
            }) if (*old, *partial) == (point, accept_partial) => {
                return false;
            }
            // A goal that creeps must not earn a blocked agent a fresh set of tries on every tick.
            Some(Order {
                goal: old @ Goal::Point { .. },
                recovery,
                ..
            }) if recovery.setbacks() > 0
                && self
                    .graph
                    .upgrade()
                    .is_some_and(|graph| old.is_near(point, &graph)) =>
            {
                *old = goal;
            }
            order => *order = Some(Order::new(goal)),
        }
        self.follower.drop_route();
        true
    }

    /// Follows whatever [`Tick::target`] describes from now on.
    pub fn follow(&mut self, distance: f64, is_same_target: bool) {
        match &mut self.order {
            Some(Order {
                goal: Goal::Follow(pursuit),
                ..
            }) if is_same_target => {
                if std::mem::replace(&mut pursuit.distance, distance) == distance {
                    return;
                }
            }
            order => *order = Some(Order::new(Goal::Follow(Pursuit::new(distance)))),
        }
        self.follower.drop_route();
    }

    /// Sets out on a route that is already made, as if an order had led to it.
    pub fn take(&mut self, route: Route, from: NavLocation) {
        self.move_to(route.graph.position(route.goal), false);
        self.graph = Arc::downgrade(&route.graph);
        self.follower.set_route(route, from);
    }

    /// Ends the order, if there is one. An arc in progress still lands.
    pub fn finish(&mut self, outcome: Outcome) {
        self.follower.drop_route();
        self.link_kind = None;
        if self.order.take().is_some() {
            // First, so that an order given from another event's handler does not get this result.
            self.events.push_front(Event::Finished(outcome));
        }
    }

    /// For when the body has been put somewhere else, or handed to the game. The order stays.
    pub fn let_go(&mut self) {
        self.follower.release(Vec2::ZERO);
        self.is_airborne = false;
        if !self.is_suspended() {
            self.set_state(State::Idle);
        }
    }

    /// A negative time lasts until [`Self::resume`]. An arc in progress is still flown to its end.
    pub fn suspend(&mut self, seconds: f64) {
        self.suspension.extend(seconds);
        self.show_suspension();
    }

    pub fn resume(&mut self) {
        self.suspension.end();
        self.show_suspension();
    }

    /// The caller sets the body's velocity.
    pub fn knock_back(&mut self, velocity: Vec2, seconds: f64) {
        self.follower.release(velocity);
        self.suspension.knock_back(seconds);
        self.show_suspension();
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
        self.order.as_ref().is_some_and(Order::is_following)
    }

    pub fn is_suspended(&self) -> bool {
        self.suspension.is_active()
    }

    pub fn is_flying(&self) -> bool {
        self.follower.is_flying()
    }

    pub fn is_climbing(&self) -> bool {
        self.follower.special_state() == Some(State::Climbing)
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn facing(&self) -> i8 {
        self.facing
    }

    /// How often, in all its life, the body has failed to do what a route asked of it.
    pub fn setbacks(&self) -> u32 {
        self.setbacks
    }

    /// Whether the route in use goes all the way, or `None` if there is none yet.
    pub fn is_route_complete(&self) -> Option<bool> {
        self.follower.route().map(|route| route.is_complete)
    }

    /// The way from where the body is, or from where its arc ends, to `to`.
    pub fn find_path(
        &self,
        graph: &Arc<Graph>,
        platforms: &[PlatformState],
        feet: Vec2,
        to: Vec2,
        every_tick: bool,
    ) -> Path {
        let from = (self.follower.next_footing(graph, platforms, feet))
            .or_else(|| footing(graph, self.follower.landing().unwrap_or(feet)));
        from.filter(|_| to.is_finite())
            .map_or_else(Path::default, |from| {
                let path = Route::among(graph, from, to, platforms).path(from, every_tick);
                self.follower.with_lead_in(path, feet, every_tick)
            })
    }

    /// What is left of the order's path. One that the next tick would plan is planned here too.
    pub fn path(
        &self,
        graph: &Arc<Graph>,
        platforms: &[PlatformState],
        feet: Vec2,
        target: Option<Vec2>,
        every_tick: bool,
    ) -> Path {
        let Some(order) = &self.order else {
            return Path::default();
        };
        if let Some(path) = self.follower.path(platforms, every_tick) {
            return self.follower.with_lead_in(path, feet, every_tick);
        }
        let to = order.aim(graph).map(|aim| aim.point).or(target);
        let path = to.map(|to| self.find_path(graph, platforms, feet, to, every_tick));
        path.filter(|path| path.is_complete || order.accepts_partial())
            .unwrap_or_default()
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub fn step(&mut self, body: &Body, tick: &Tick) -> Motion {
        self.notice_graph(tick.map, body);
        self.follower.notice(body, tick);
        if let Some(order) = &mut self.order {
            order.pass(tick);
        }
        let steered = if self.is_suspended() {
            None
        } else {
            self.steer(body, tick)
        };
        self.is_coasting = steered.is_none() && self.follower.is_free();
        let motion = steered.unwrap_or_else(|| {
            self.follower
                .coast(body, self.suspension.knockback_fade(tick.dt), tick)
        });
        self.suspension.pass(motion.duration);
        let heading = self.follower.heading(body, tick) as i8;
        if heading != 0 && heading != self.facing {
            self.facing = heading;
            self.events.push_back(Event::FacingChanged(heading));
        }
        motion
    }

    /// Takes in what `motion` did to the body, which was at `before`.
    pub fn observe(&mut self, before: Vec2, motion: &Motion, body: &Body, tick: &Tick) {
        let report = self.follower.observe(before, motion, body, tick);
        let air_state = self.follower.air_state(body);
        let has_landed = self.is_airborne && air_state.is_none();
        self.is_airborne = air_state.is_some();
        if has_landed {
            self.events.push_back(Event::Landed);
        }
        let is_walking =
            (motion.velocity.x != 0.0 && !self.is_coasting) || (has_landed && self.has_order());
        self.still_time = if is_walking {
            0.0
        } else {
            self.still_time + motion.duration
        };
        let outcome = report.and_then(|report| self.handle(report, body, tick));
        let keeps_walking = self.is_following() && self.still_time < LINGER;
        let on_ground = if let Some(state) = self.follower.special_state() {
            state
        } else if outcome.is_none() && (is_walking || keeps_walking) {
            State::Walking
        } else {
            State::Idle
        };
        self.set_state(if self.is_suspended() {
            State::Suspended
        } else {
            air_state.unwrap_or(on_ground)
        });
        if let Some(outcome) = outcome {
            self.end_order(outcome, body);
        }
    }

    fn notice_graph(&mut self, map: Map, body: &Body) {
        let graph = map.graph();
        if graph.is_some_and(|graph| Arc::as_ptr(graph) == self.graph.as_ptr()) {
            return;
        }
        self.follower.drop_route();
        self.graph = graph.map_or_else(Weak::new, Arc::downgrade);
        if !matches!(map, Map::Baking) {
            self.follower
                .check_ladder(graph.map(|graph| &**graph), body);
        }
        if let (Some(order), Some(graph)) = (&mut self.order, graph) {
            order.change_graph(graph);
        }
    }

    fn show_suspension(&mut self) {
        if self.is_suspended() {
            self.set_state(State::Suspended);
        } else if self.state == State::Suspended {
            let on_ground = self.follower.special_state().unwrap_or_default();
            self.set_state(if self.is_airborne {
                State::Falling
            } else {
                on_ground
            });
        }
    }

    fn set_state(&mut self, state: State) {
        if std::mem::replace(&mut self.state, state) != state {
            self.events.push_back(Event::StateChanged(state));
        }
    }
}

/// The place in the graph that a body at `feet` is on, will come down on, or is beside.
fn footing(graph: &Graph, feet: Vec2) -> Option<NavLocation> {
    let beside = || {
        graph
            .location_near(feet, STRAY_REACH * graph.walker().cell)
            .filter(|_| feet.is_finite())
    };
    graph
        .location_under(feet)
        .or_else(|| graph.floor_for(feet))
        .or_else(beside)
}
