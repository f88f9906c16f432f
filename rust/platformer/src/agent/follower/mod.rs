//! Moves the body along a route, or lets it fall, and reports how that goes. It makes no plans.

mod climbing;
mod crawling;
mod moves;
mod observing;
mod outlook;
mod riding;
mod running_up;
mod steering;
mod timing;
mod turns;
mod yielding;

use crate::geometry::{Span, Vec2};
use crate::graph::{Graph, LinkId, NavLocation};
use crate::motor::{Body, StallDetector, State};
use crate::plan::Route;
use crate::traversal::inertia::RunUp;
use crate::traversal::link::Passage;
use crate::traversal::platform::Rider;
use crate::traversal::walk::segment::WalkSegment;
use crate::traversal::{LinkKind, Maneuver};

use super::tick::Tick;
use crawling::Grip;
use timing::Timing;
use yielding::Yielding;

/// Something that the follower needs its agent to decide about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Report {
    /// At rest at the route's end.
    Arrived,
    /// Came down somewhere other than where the link leads.
    Missed(LinkId),
    /// Cannot walk on from here in this direction.
    Blocked(NavLocation, f64),
    /// No longer on the ground that the route follows.
    Lost,
    /// Held fast where there is no floor.
    Wedged,
    /// Has waited here for a whole cycle of this platform.
    Late(NavLocation, u64),
}

/// Where a new route can start.
pub enum Origin {
    At(NavLocation),
    /// Nowhere until the platform docks.
    Later,
    OffGraph,
}

/// The body's progress along a route, from tick to tick.
#[derive(Debug, Default)]
pub struct PathFollower {
    /// The route, and where on it the walker stands or is about to land.
    plan: Option<(Route, NavLocation)>,
    phase: Phase,
    /// The link that it is in the middle of.
    link: Option<LinkId>,
    /// Whether it has left a low surface by a link, and has yet to land.
    is_link_low: bool,
    /// A custom link that it has come to, until the agent takes over.
    pub passage: Option<Passage>,
    /// Whether the segment being walked was made from the route as it is now.
    is_on_route: bool,
    velocity: Vec2,
    /// The body after the last motion, to tell what the game has done to it since.
    last_body: Option<Body>,
    stall: StallDetector,
    /// Seconds for which the body has hung still in the air.
    wedged_for: f64,
    /// Whether this tick has found a climber or a rider at the route's end.
    is_at_goal: bool,
    /// Seconds for which it has waited for a platform, and whether it is waiting in this tick.
    waited: f64,
    is_waiting: bool,
    /// Seconds until it may dash again.
    dash_cooldown: f64,
    timing: Timing,
    grip: Option<Grip>,
    /// Whether it is on the way up in a blind jump.
    is_hopping: bool,
    /// The way to the take-off of this link, for a body with inertia.
    run_up: Option<(LinkId, Box<RunUp>)>,
    pub yielding: Yielding,
}

#[derive(Debug, Default)]
enum Phase {
    /// Standing, sliding or falling with no steering.
    #[default]
    Free,
    Walking(WalkSegment),
    /// At the end of the route.
    Resting,
    OnLink(LinkKind, Box<dyn Maneuver>),
    /// In the air with no planned arc, steering for this x.
    Homing(f64),
    /// On a ladder or a face, between getting on and getting off.
    Climbing,
    Aboard(Rider),
}

impl PathFollower {
    pub fn route(&self) -> Option<&Route> {
        let plan = self.plan.as_ref().filter(|_| !self.timing.is_abandoned());
        plan.map(|(route, _)| route)
    }

    /// `goal` is asked for only on a deck between stops, where a route can start to nowhere else.
    pub fn origin(
        &self,
        graph: &Graph,
        body: &Body,
        goal: impl FnOnce() -> Option<NavLocation>,
        tick: &Tick,
    ) -> Origin {
        if let Phase::Aboard(rider) = &self.phase {
            return riding::origin(rider, graph, goal, tick);
        } else if let Some(location) = self.location_on_deck(graph) {
            return Origin::At(location);
        }
        let location = if matches!(self.phase, Phase::Climbing) {
            (self.location_held(graph)).or_else(|| graph.location_on_ladder(body.feet))
        } else {
            (self.plan.as_ref().map(|(_, at)| *at)).or_else(|| graph.location_under(body.feet))
        };
        location.map_or(Origin::OffGraph, Origin::At)
    }

    pub fn set_route(&mut self, route: Route, from: NavLocation) {
        self.timing.clear();
        if let Some(deck) = route.graph.deck(from.surface) {
            self.timing.board(deck.id, from.x);
            self.phase = Phase::Free;
        }
        self.plan = Some((route, from));
        self.is_on_route = false;
    }

    /// Adds a route that starts at the end of this one.
    pub fn extend_route(&mut self, mut onward: Route) {
        if let Some((route, _)) = &mut self.plan {
            route.links.append(&mut onward.links);
            route.goal = onward.goal;
            self.is_on_route = false;
        }
    }

    /// Moves the end of the route along its last surface.
    pub fn move_goal(&mut self, x: f64) {
        if let Some((route, _)) = &mut self.plan {
            route.goal.x = x;
            self.is_on_route = false;
        }
        self.note_moved_goal();
    }

    /// An arc goes on to its landing, and a walk brakes. A crossing among movers goes on to its end.
    pub fn drop_route(&mut self) {
        if self.timing.abandon() {
            return;
        }
        self.timing.clear();
        self.plan = None;
        self.link = None;
        self.run_up = None;
    }

    /// Gives the body up to gravity at this velocity.
    pub fn release(&mut self, velocity: Vec2) {
        self.break_off();
        self.timing = Timing::default();
        self.phase = Phase::Free;
        self.is_link_low = false;
        self.grip = None;
        self.velocity = velocity;
        self.last_body = None;
    }

    /// Lets the body fall if a new graph no longer has the floor that it walks on.
    pub fn check_floor(&mut self, graph: &Graph, body: &Body) {
        if matches!(self.phase, Phase::Walking(_) | Phase::Resting)
            && self.plan.is_none()
            && graph.footing_at(body.feet, false).is_none()
        {
            self.phase = Phase::Free;
        }
    }

    /// Takes the body back after a custom link, and gives that link. The route goes on if the body has
    /// come out where it leads.
    pub fn reappear(&mut self, is_at_exit: bool) -> Option<LinkId> {
        let (link, plan) = (self.link, self.plan.take().filter(|_| is_at_exit));
        self.release(Vec2::ZERO);
        self.plan = plan;
        link
    }

    /// Jumps as high as it can, blind, for `x`.
    pub fn hop(&mut self, x: f64, tick: &Tick) {
        self.break_off();
        self.velocity.y = tick
            .walker
            .gravity
            .launch_speed(tick.walker.jump_height, tick.dt);
        (self.phase, self.is_hopping) = (Phase::Homing(x), true);
    }

    /// The x nearest to `x` that the walk in progress would not have gone past.
    pub fn within_walk(&self, from: f64, x: f64) -> f64 {
        match &self.phase {
            Phase::Walking(segment) => Span::between(from, from + segment.remaining(from)).clamp(x),
            _ => from,
        }
    }

    /// Whether it has set out on a link of its route, and has not come to the end.
    pub fn is_on_link(&self) -> bool {
        self.link.is_some()
    }

    /// Whether it has left a low surface by a link, and has yet to land.
    pub fn is_on_low_link(&self) -> bool {
        self.is_link_low
    }

    pub fn is_free(&self) -> bool {
        matches!(self.phase, Phase::Free)
    }

    /// Whether it stands with nothing to do for now.
    pub fn is_at_ease(&self) -> bool {
        matches!(self.phase, Phase::Free | Phase::Resting) || self.is_waiting
    }

    /// Whether the body is on a planned arc.
    pub fn is_on_arc(&self) -> bool {
        self.maneuver().is_some_and(Maneuver::is_airborne)
    }

    /// Whether it is in the middle of a link, which it finishes whatever it is told.
    pub fn is_committed(&self) -> bool {
        self.maneuver().is_some()
    }

    /// The state of one that is not just standing, walking, jumping or falling.
    pub fn special_state(&self) -> Option<State> {
        match &self.phase {
            Phase::OnLink(_, maneuver) => maneuver.state(),
            Phase::Climbing if self.grip.is_some() => Some(State::Crawling),
            Phase::Climbing => Some(State::Climbing),
            Phase::Aboard(_) => Some(State::Riding),
            Phase::Free if self.timing.is_aboard() => Some(State::Riding),
            Phase::Free | Phase::Walking(_) | Phase::Resting | Phase::Homing(_) => {
                (self.is_waiting && self.plan.is_some()).then_some(State::Waiting)
            }
        }
    }

    /// Whether something holds it up.
    pub fn is_grounded(&self, body: &Body) -> bool {
        match &self.phase {
            Phase::Walking(_) | Phase::Resting | Phase::Climbing | Phase::Aboard(_) => true,
            Phase::OnLink(_, maneuver) => !maneuver.is_airborne(),
            // Before its first move, the body's word on the floor is about somewhere else.
            Phase::Free => body.on_floor && self.velocity.y >= 0.0 && self.last_body.is_some(),
            Phase::Homing(_) => false,
        }
    }

    /// `None` on the ground.
    pub fn air_state(&self, body: &Body) -> Option<State> {
        let rising = if self.velocity.y < 0.0 {
            State::Jumping
        } else {
            State::Falling
        };
        let is_off_the_edge =
            matches!(&self.phase, Phase::Walking(it) if !body.on_floor && !it.spans(body.feet.x));
        (is_off_the_edge || !self.is_grounded(body)).then_some(rising)
    }

    /// The way that it means to go, or zero.
    pub fn heading(&self, body: &Body, tick: &Tick) -> f64 {
        let (amount, least) = match &self.phase {
            Phase::Walking(segment) => (segment.remaining(body.feet.x), 0.5),
            Phase::OnLink(_, maneuver) => (maneuver.heading(tick), f64::MIN_POSITIVE),
            Phase::Homing(x) => (x - body.feet.x, 0.5),
            Phase::Aboard(_) => (self.velocity.x, 1.0),
            Phase::Free if self.timing.is_aboard() && self.plan.is_some() => (self.velocity.x, 1.0),
            Phase::Climbing => (self.grip.map_or(0.0, |it| it.heading), 1.0),
            Phase::Free | Phase::Resting => (0.0, 1.0),
        };
        if amount.abs() < least {
            0.0
        } else {
            amount.signum()
        }
    }

    fn maneuver(&self) -> Option<&dyn Maneuver> {
        let Phase::OnLink(_, maneuver) = &self.phase else {
            return None;
        };
        Some(&**maneuver)
    }
}
