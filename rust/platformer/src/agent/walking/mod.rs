//! An agent that walks: it has its orders planned on a graph, and followed.

mod attempt;
mod belts;
mod caution;
mod company;
mod crawling;
mod driving;
mod escape;
mod input;
mod passing;
mod places;
pub(super) mod pursuit;
mod questions;
mod recovery;
mod sharing;
mod steering;
mod warping;
mod zones;

use std::sync::{Arc, Weak};

use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::motor::{Body, Motion, State};
use crate::plan::Route;

use crate::traversal::LinkKind;

use super::base::{Agent, Locomotion};
use super::crossing::Exit;
use super::follower::PathFollower;
use super::order::{Event, LINGER, Order};
use super::tick::{Map, Tick};
use attempt::Attempt;
pub use sharing::GraphNeed;
use zones::ZoneWatch;

/// Cells within which a body that is off the graph looks for it.
const STRAY_REACH: f64 = 2.0;

/// An agent that walks, jumps, climbs and rides.
pub type WalkingAgent = Agent<Walking>;

/// The [`Locomotion`] of a body on the ground.
#[derive(Debug, Default)]
pub struct Walking {
    follower: PathFollower,
    /// The graph that routes and recoveries refer to.
    graph: Weak<Graph>,
    is_airborne: bool,
    is_crouched: bool,
    /// Whether it has made a step on a graph since the body was last put somewhere.
    has_been_placed: bool,
    /// Whether the last motion was none of its own doing, such as the slide after a knockback.
    is_coasting: bool,
    /// The last that the game was told had started.
    link_kind: Option<LinkKind>,
    linger_left: f64,
    setbacks: u32,
    /// If its graph is that of its class.
    sharing: Option<Box<sharing::Sharing>>,
    zones: ZoneWatch,
    caution: caution::Caution,
    /// Only for a body that the game's own controller moves.
    player: Option<Box<input::Player>>,
    manners: company::Manners,
}

impl Locomotion for Walking {
    type State = State;
    type Attempt = Attempt;

    const SUSPENDED: State = State::Suspended;
    const ON_LINK: State = State::OnLink;

    fn resumed_state(&self) -> State {
        let falling = self.is_airborne.then_some(State::Falling);
        self.follower
            .special_state()
            .or(falling)
            .or(self.is_crouched.then_some(State::Crouching))
            .unwrap_or_default()
    }

    fn is_route_complete(&self, _: &Attempt) -> Option<bool> {
        let is_own = !self.zones.is_leaving && self.manners.errand.is_none();
        let route = self.follower.route().filter(|_| is_own);
        route.map(|route| route.is_complete)
    }

    fn is_same_attempt(&self, attempt: &Attempt, shift: f64) -> bool {
        attempt.recovery.setbacks() > 0
            && (self.graph.upgrade()).is_some_and(|graph| shift < graph.walker().cell)
    }

    fn drop_route(&mut self, _: &mut Attempt) {
        self.follower.drop_route();
    }

    fn start_afresh(&mut self, attempt: &mut Attempt) {
        attempt.recovery = Default::default();
        self.follower.drop_route();
    }

    fn leave_link(&mut self, exit: Exit, attempt: Option<&mut Attempt>) -> bool {
        let link = self.follower.reappear(exit == Exit::AtEnd);
        let Some(attempt) = attempt.filter(|_| matches!(exit, Exit::Failed(_))) else {
            return true;
        };
        self.setbacks += 1;
        link.into_iter().for_each(|it| attempt.recovery.miss(it));
        attempt.recovery.count_setback();
        !attempt.recovery.is_exhausted()
    }

    fn halt(&mut self) {
        self.follower.drop_route();
        self.link_kind = None;
    }

    fn release(&mut self, velocity: Option<Vec2>, _: Option<&mut Attempt>) {
        self.follower.release(velocity.unwrap_or_default());
        self.is_airborne &= velocity.is_some();
        self.has_been_placed = velocity.is_some();
        if velocity.is_none() {
            self.player.iter_mut().for_each(|it| it.let_go());
            self.zones.start_afresh();
        }
    }
}

impl WalkingAgent {
    /// Sets out on a route that is already made, as if an order had led to it.
    pub fn take(&mut self, route: Route, from: NavLocation) {
        self.move_to(self.up.to_world(route.graph.position(route.goal)), false);
        self.locomotion.graph = Arc::downgrade(&route.graph);
        self.locomotion.follower.set_route(route, from);
    }

    /// Whether the body is on a planned arc, which goes by the ticks that it was planned in.
    pub fn is_on_arc(&self) -> bool {
        self.locomotion.follower.is_on_arc()
    }

    pub fn is_climbing(&self) -> bool {
        self.locomotion.follower.special_state() == Some(State::Climbing)
    }

    /// How often, in all its life, the body has failed to do what a route asked of it.
    pub fn setbacks(&self) -> u32 {
        self.locomotion.setbacks
    }

    /// Whether it has nothing to do, and nothing that it counts down. Its ticks may then be left out.
    pub fn is_dormant(&self) -> bool {
        !self.has_order()
            && !self.is_suspended()
            && !self.company.is_in_crowd()
            && self.events.is_empty()
            && self.locomotion.follower.has_cooled_down()
    }

    /// What the body should do in this tick.
    pub fn step(&mut self, body: &Body, tick: &Tick) -> Motion {
        let body = &(self.locomotion.sharing.as_ref()).map_or(*body, |it| it.before(body));
        self.notice_graph(tick.map, body);
        self.locomotion.follower.notice(body, tick);
        self.notice_placing(body, tick);
        self.locomotion.follower.heed(&self.company.advice);
        self.notice_zones(body, tick);
        if let Some(order) = &mut self.order {
            order.watch(tick);
        }
        let steered = if self.is_suspended() {
            self.locomotion.follower.lose_time();
            None
        } else {
            (self.take_care(body, tick)).unwrap_or_else(|| {
                self.leave_zone(body, tick)
                    .or_else(|| self.make_room(body, tick))
                    .or_else(|| self.steer(body, tick))
            })
        };
        self.locomotion.is_coasting = steered.is_none() && self.locomotion.follower.is_free();
        let mut motion = steered.unwrap_or_else(|| {
            self.locomotion
                .follower
                .coast(body, self.suspension.knockback_fade(tick.dt), tick)
        });
        motion = self.hold_place(motion, body, tick);
        if let (Some(sharing), Some(graph)) = (&self.locomotion.sharing, tick.map.graph()) {
            motion = sharing.adjust(motion, body, graph);
        }
        motion.crouches = motion.crouches
            || self.locomotion.follower.is_on_low_link()
            || tick.map.graph().is_some_and(|it| it.is_too_low_for(body));
        while let Some(what) = self.locomotion.follower.take_move() {
            self.events.push_back(Event::MoveMade(what));
        }
        self.suspension.pass(motion.duration);
        let heading = self.locomotion.follower.heading(body, tick) as i8;
        if heading != 0 {
            self.face(heading);
        }
        motion
    }

    /// Takes in what `motion` did to the body, which was at `before`.
    pub fn observe(&mut self, before: Vec2, motion: &Motion, body: &Body, tick: &Tick) {
        let shared = self.locomotion.sharing.as_mut().zip(tick.map.graph());
        let body = &shared.map_or(*body, |(it, graph)| it.after(motion, body, graph));
        let report = self.locomotion.follower.observe(before, motion, body, tick);
        let report = report.and_then(|report| self.unless_leaving(report));
        let report = report.and_then(|report| self.unless_on_errand(report));
        let air_state = self.locomotion.follower.air_state(body);
        let has_landed = self.locomotion.is_airborne && air_state.is_none();
        self.locomotion.is_airborne = air_state.is_some();
        self.locomotion.is_crouched = body.is_crouched;
        if has_landed {
            self.events.push_back(Event::Landed);
        }
        let is_walking = (motion.velocity.x != 0.0 && !self.locomotion.is_coasting)
            || (has_landed && self.has_order());
        self.locomotion.linger_left = if is_walking {
            LINGER
        } else {
            self.locomotion.linger_left - motion.duration
        };
        self.notice_waypoint(body);
        let outcome = report.and_then(|report| self.handle(report, body, tick));
        let outcome = outcome.or_else(|| self.end_of_queue());
        let is_held = self.locomotion.follower.yielding.is_held && self.has_order();
        let keeps_walking = self.locomotion.linger_left > 0.0
            && (is_held || self.order.as_ref().is_some_and(Order::lingers));
        let plain =
            if (outcome.is_none() || self.next_goal().is_some()) && (is_walking || keeps_walking) {
                State::Walking
            } else if outcome.is_none() && (is_held || self.is_awaiting_mover()) {
                State::Waiting
            } else {
                State::Idle
            };
        self.show(
            self.locomotion
                .follower
                .special_state()
                .or(air_state)
                .or(body.is_crouched.then_some(State::Crouching))
                .unwrap_or(plain),
        );
        if let Some(outcome) = outcome {
            self.end_order(outcome, body);
        }
        if let Some(passage) = self.locomotion.follower.passage.take() {
            self.enter_link(passage);
        } else if self.warp_after > 0.0 {
            self.warp_if_due(body, tick);
        }
        self.post_status(before, motion, body, tick);
    }

    fn notice_graph(&mut self, map: Map, body: &Body) {
        let graph = map.graph();
        if graph.is_some_and(|graph| Arc::as_ptr(graph) == self.locomotion.graph.as_ptr()) {
            return;
        }
        self.locomotion.follower.drop_route();
        self.locomotion.zones.start_afresh();
        self.locomotion.graph = graph.map_or_else(Weak::new, Arc::downgrade);
        if !matches!(map, Map::Baking) {
            self.locomotion
                .follower
                .check_hold(graph.map(|graph| &**graph), body);
        }
        if let Some(graph) = graph {
            self.locomotion.follower.check_floor(graph, body);
        }
        if let (Some(order), Some(graph)) = (&mut self.order, graph) {
            order.change_graph(graph);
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
