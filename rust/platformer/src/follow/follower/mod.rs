//! Moves the body along a route, or lets it fall, and reports how that goes. It makes no plans.

mod climbing;
mod observing;
mod outlook;
mod riding;

use crate::geometry::{Span, Vec2};
use crate::graph::{Graph, LinkId, LinkKind, NavLocation, Traversal};
use crate::plan::Route;

use super::flight::ArcPlayback;
use super::segment::{Ending, WalkSegment};
use super::{Body, Motion, State, Tick};
use climbing::Climb;
use riding::{Crossing, Rider};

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

#[derive(Debug, Default)]
pub struct PathFollower {
    /// The route, and where on it the walker stands or is about to land.
    plan: Option<(Route, NavLocation)>,
    phase: Phase,
    /// The link that it is in the air for.
    link: Option<LinkId>,
    /// Whether the stretch being walked was made from the route as it is now.
    is_on_route: bool,
    velocity: Vec2,
    /// The body after the last motion, to tell what the game has done to it since.
    left: Option<Body>,
    progress: Progress,
    /// Seconds for which it has waited for a platform, and whether it is waiting in this tick.
    waited: f64,
    is_waiting: bool,
}

#[derive(Debug, Default)]
enum Phase {
    /// Standing, sliding or falling with no steering.
    #[default]
    Free,
    Walking(WalkSegment),
    /// At the end of the route.
    Resting,
    Flying(ArcPlayback),
    /// In the air with no envelope, steering for this x.
    Homing(f64),
    Climbing(Climb),
    /// Between a ledge and a docked deck.
    Crossing(Crossing),
    Aboard(Rider),
}

#[derive(Debug, Default)]
struct Progress {
    time: f64,
    asked: f64,
    gained: f64,
}

impl PathFollower {
    pub fn route(&self) -> Option<&Route> {
        self.plan.as_ref().map(|(route, _)| route)
    }

    /// `goal` is asked for only on a deck between stops, where a route can start to nowhere else.
    pub fn origin(
        &self,
        graph: &Graph,
        body: &Body,
        goal: impl FnOnce() -> Option<NavLocation>,
        tick: &Tick,
    ) -> Origin {
        let location = match &self.phase {
            Phase::Aboard(rider) => return rider.origin(graph, goal, tick),
            Phase::Climbing(_) => graph.location_on_ladder(body.feet),
            _ => self
                .plan
                .as_ref()
                .map(|(_, at)| *at)
                .or_else(|| graph.location_under(body.feet)),
        };
        location.map_or(Origin::OffGraph, Origin::At)
    }

    pub fn set_route(&mut self, route: Route, from: NavLocation) {
        self.plan = Some((route, from));
        self.is_on_route = false;
    }

    /// Moves the end of the route along its last surface.
    pub fn move_goal(&mut self, x: f64) {
        if let Some((route, _)) = &mut self.plan {
            route.goal.x = x;
            self.is_on_route = false;
        }
    }

    /// An arc goes on to its landing, and a walk brakes.
    pub fn drop_route(&mut self) {
        self.plan = None;
        self.link = None;
    }

    /// Gives the body up to gravity at this velocity.
    pub fn release(&mut self, velocity: Vec2) {
        self.drop_route();
        self.phase = Phase::Free;
        self.velocity = velocity;
        self.left = None;
    }

    /// Jumps as high as it can, blind, for `x`.
    pub fn hop(&mut self, x: f64, tick: &Tick) {
        self.drop_route();
        self.velocity.y = tick
            .walker
            .gravity
            .launch_speed(tick.walker.jump_height, tick.dt);
        self.phase = Phase::Homing(x);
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

    pub fn is_free(&self) -> bool {
        matches!(self.phase, Phase::Free)
    }

    pub fn is_flying(&self) -> bool {
        matches!(self.phase, Phase::Flying(_))
    }

    /// Whether it is getting on or off a ladder or a deck, which it finishes whatever it is told.
    pub fn is_committed(&self) -> bool {
        match &self.phase {
            Phase::Climbing(climb) => climb.is_committed(),
            phase => matches!(phase, Phase::Crossing(_)),
        }
    }

    /// The state of one that is neither in the air nor just standing or walking.
    pub fn special_state(&self) -> Option<State> {
        match self.phase {
            Phase::Climbing(_) => Some(State::Climbing),
            Phase::Crossing(_) | Phase::Aboard(_) => Some(State::Riding),
            _ => (self.is_waiting && self.plan.is_some()).then_some(State::Waiting),
        }
    }

    /// Whether something holds it up.
    pub fn is_grounded(&self, body: &Body) -> bool {
        match self.phase {
            Phase::Walking(_) | Phase::Resting => true,
            Phase::Climbing(_) | Phase::Crossing(_) | Phase::Aboard(_) => true,
            // Before its first move, the body's word on the floor is about somewhere else.
            Phase::Free => body.on_floor && self.velocity.y >= 0.0 && self.left.is_some(),
            Phase::Flying(_) | Phase::Homing(_) => false,
        }
    }

    /// `None` on the ground.
    pub fn air_state(&self, body: &Body) -> Option<State> {
        let rising = if self.velocity.y < 0.0 {
            State::Jumping
        } else {
            State::Falling
        };
        (!self.is_grounded(body)).then_some(rising)
    }

    /// The way that it means to go, or zero.
    pub fn heading(&self, body: &Body, tick: &Tick) -> f64 {
        let (amount, least) = match &self.phase {
            Phase::Walking(segment) => (segment.remaining(body.feet.x), 0.5),
            Phase::Flying(flight) => (flight.velocity().x, 0.15 * tick.walker.speed),
            Phase::Homing(x) => (x - body.feet.x, 0.5),
            Phase::Crossing(_) | Phase::Aboard(_) => (self.velocity.x, 1.0),
            Phase::Free | Phase::Resting | Phase::Climbing(_) => (0.0, 1.0),
        };
        if amount.abs() < least {
            0.0
        } else {
            amount.signum()
        }
    }

    /// Gives way to the game where it has moved the body or set its velocity since the last tick.
    pub fn notice(&mut self, body: &Body, tick: &Tick) {
        if !std::mem::take(&mut self.is_waiting) {
            self.waited = 0.0;
        }
        let Some(left) = self.left else {
            self.velocity = body.velocity;
            return;
        };
        let is_moved = left.feet.distance(body.feet) > tick.walker.footing();
        let is_pushed = left.velocity != body.velocity;
        let only_sideways = body.velocity.y >= left.velocity.y.min(0.0);
        if is_moved {
            self.release(if is_pushed { body.velocity } else { Vec2::ZERO });
        } else if is_pushed && only_sideways && self.plan.is_some() && self.is_grounded(body) {
            self.velocity.x = body.velocity.x;
        } else if is_pushed {
            self.release(body.velocity);
            self.left = Some(*body);
        }
    }

    /// One tick along the route, from the ground, and the link that it starts if it leaves the ground.
    pub fn steer(
        &mut self,
        body: &Body,
        stand_off: f64,
        tick: &Tick,
    ) -> (Motion, Option<LinkKind>) {
        match self.phase {
            Phase::Climbing(_) => return (self.steer_on_ladder(body, stand_off, tick), None),
            Phase::Aboard(_) => return (self.steer_aboard(body, stand_off, tick), None),
            _ => {}
        }
        let Some((route, at)) = &mut self.plan else {
            return (self.coast(body, None, tick), None);
        };
        let x = body.feet.x;
        at.x = x;
        let segment = match std::mem::take(&mut self.phase) {
            Phase::Walking(segment) if self.is_on_route => segment,
            _ => WalkSegment::new(route, *at, stand_off),
        };
        self.is_on_route = true;
        let is_there = segment.remaining(x) == 0.0 && body.on_floor;
        if is_there && segment.ending == Ending::Goal {
            self.phase = Phase::Resting;
            self.velocity = Vec2::ZERO;
            return (slide(0.0, tick), None);
        }
        if is_there && segment.ending == Ending::TakeOff {
            route.pass_steps(at, f64::INFINITY);
            if route
                .links
                .front()
                .is_some_and(|link| riding::must_wait(&route.graph, *link, tick))
            {
                self.is_waiting = true;
                self.velocity = Vec2::ZERO;
                self.phase = Phase::Walking(segment);
                return (slide(0.0, tick), None);
            }
            if let Some(kind) = self.begin_link(x, tick) {
                return (self.coast(body, None, tick), Some(kind));
            }
        }
        let motion = segment.step(body, &mut self.velocity, tick);
        self.phase = Phase::Walking(segment);
        (motion, None)
    }

    /// Starts on the route's next link, from `x`.
    fn begin_link(&mut self, x: f64, tick: &Tick) -> Option<LinkKind> {
        let (route, at) = self.plan.as_mut()?;
        let id = *route.links.front()?;
        let (from, to) = route.ends(0, x);
        route.links.pop_front();
        let graph = &*route.graph;
        let (link, source) = (graph.link(id), at.surface);
        *at = NavLocation {
            x: to,
            ..graph.link_ends(id).end
        };
        self.link = Some(id);
        self.phase = match &link.traversal {
            Traversal::Rungs(way) => Phase::Climbing(Climb::new(way, graph.is_ladder(source))),
            Traversal::Crossing => Phase::Crossing(Crossing::new(graph, source, id)?),
            _ => Phase::Flying(ArcPlayback::new(
                link.kind,
                link.track(from, to, tick.walker),
                tick.walker,
            )),
        };
        Some(link.kind)
    }

    /// One tick straight along whatever the body stands on.
    pub fn stray(&mut self, direction: f64, tick: &Tick) -> Motion {
        self.phase = Phase::Free;
        // The speed is not kept, so that it drops straight down where the footing ends.
        self.velocity = Vec2::ZERO;
        slide(direction * tick.walker.speed * tick.speed_multiplier, tick)
    }

    /// One tick with nothing new begun. `fade` is the share of its speed that a knocked body keeps.
    pub fn coast(&mut self, body: &Body, fade: Option<f64>, tick: &Tick) -> Motion {
        let Tick { dt, walker, .. } = *tick;
        let is_standing = body.on_floor && self.velocity.y >= 0.0;
        match &mut self.phase {
            Phase::Flying(flight) => return flight.step(body, dt),
            Phase::Climbing(climb) => return climb.step(None, body, tick),
            Phase::Crossing(crossing) => return crossing.step(body, &mut self.velocity, tick),
            Phase::Aboard(rider) => return rider.step(None, &mut self.velocity, tick),
            Phase::Walking(segment) => {
                self.is_on_route = false;
                segment.halt(body.feet.x, self.velocity.x, walker);
                return segment.step(body, &mut self.velocity, tick);
            }
            Phase::Homing(x) => {
                self.velocity.x = Span::at(0.0)
                    .grown(walker.speed)
                    .clamp((*x - body.feet.x) / dt);
            }
            Phase::Resting => {
                self.phase = Phase::Free;
                return slide(0.0, tick);
            }
            Phase::Free if is_standing => {
                let braked = Span::at(self.velocity.x)
                    .grown(walker.acceleration * dt)
                    .clamp(0.0);
                self.velocity = Vec2::X * fade.map_or(braked, |share| self.velocity.x * share);
                return slide(self.velocity.x, tick);
            }
            Phase::Free => {}
        }
        let is_just_placed = self.left.is_none() && self.velocity.y >= 0.0;
        self.velocity.y = walker.gravity.pull(self.velocity.y, dt);
        Motion {
            velocity: self.velocity,
            duration: dt,
            snap: if is_just_placed { 1.0 } else { 0.0 },
            ..Motion::default()
        }
    }
}

/// Along a floor of unknown shape, leaving it to the engine to follow the slope.
fn slide(speed: f64, tick: &Tick) -> Motion {
    Motion {
        velocity: Vec2::X * speed,
        duration: tick.dt,
        snap: (speed.abs() * tick.dt * tick.walker.max_slope + 1.0).ceil(),
        ..Motion::default()
    }
}
