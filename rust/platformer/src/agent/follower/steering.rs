//! The motion that the follower asks for in each tick.

use crate::agent::tick::Tick;
use crate::geometry::{Span, Vec2};
use crate::graph::NavLocation;
use crate::motor::{Body, Motion, Press, StepContext};
use crate::traversal::ladder::climb;
use crate::traversal::platform::timing;
use crate::traversal::walk::segment::{Ending, WalkSegment};
use crate::traversal::{LinkKind, Maneuver};

use super::{Grip, PathFollower, Phase};

impl PathFollower {
    /// Gives way to the game where it has moved the body or set its velocity since the last tick.
    pub fn notice(&mut self, body: &Body, tick: &Tick) {
        self.is_at_goal = false;
        if !std::mem::take(&mut self.is_waiting) {
            self.waited = 0.0;
        }
        let Some(left) = self.last_body else {
            self.velocity = body.velocity;
            return;
        };
        if tick.walker.is_by_input() {
            return self.notice_controller(body, tick);
        }
        let is_moved = left.feet.distance(body.feet) > tick.walker.footing();
        let is_pushed =
            left.velocity != body.velocity && !self.maneuver().is_some_and(Maneuver::is_at_spring);
        let only_sideways = body.velocity.y >= left.velocity.y.min(0.0);
        if is_moved {
            self.release(if is_pushed { body.velocity } else { Vec2::ZERO });
        } else if is_pushed && only_sideways && self.plan.is_some() && self.is_grounded(body) {
            self.velocity.x = body.velocity.x;
        } else if is_pushed {
            self.release(body.velocity);
            self.last_body = Some(*body);
        }
    }

    /// The controller has the last word on the body's speed, and on whether it is on a ladder.
    fn notice_controller(&mut self, body: &Body, tick: &Tick) {
        self.velocity.x = body.velocity.x
            + if self.timing.is_aboard() || matches!(self.phase, Phase::Aboard(_)) {
                0.0
            } else {
                body.carry.x
            };
        if matches!(self.phase, Phase::Climbing) && tick.map.graph().is_some() {
            self.check_hold(tick.map.graph().map(|it| &**it), body);
        }
    }

    /// One tick along the route, from the ground, and the link that it starts if it leaves the ground.
    pub fn steer(
        &mut self,
        body: &Body,
        stand_off: f64,
        tick: &Tick,
    ) -> (Motion, Option<LinkKind>) {
        if let Some(timed) = self.keep_time(body, stand_off, tick) {
            return timed;
        }
        match self.phase {
            Phase::Climbing if self.grip.is_some() => {
                return self.steer_on_face(body, stand_off, tick);
            }
            Phase::Climbing => return self.steer_on_ladder(body, stand_off, tick),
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
        if tick.walker.inertia.is_some()
            && segment.ending == Ending::TakeOff
            && route.next_arc().is_some()
        {
            return self.run_up_among(segment, body, tick);
        }
        // Buttons cannot stop a body on the brink of a way down.
        let is_on_brink = tick.walker.is_by_input()
            && segment.remaining(x).abs() <= tick.walker.stride()
            && (route.links.front()).is_some_and(|it| route.graph.link_kind(*it) == LinkKind::Fall);
        let is_there = is_on_brink || segment.is_over(body, self.velocity.x, tick.walker);
        if is_there && segment.ending == Ending::Goal {
            self.phase = Phase::Resting;
            self.velocity = Vec2::ZERO;
            return (Motion::along_floor(0.0, tick), None);
        }
        if is_there && segment.ending == Ending::TakeOff {
            self.yielding.end = Some(body.feet);
            route.pass_steps(at, f64::INFINITY);
            if route
                .links
                .front()
                .is_some_and(|link| timing::must_wait(&route.graph, *link, tick))
            {
                self.is_waiting = true;
                self.velocity = Vec2::ZERO;
                self.phase = Phase::Walking(segment);
                return (Motion::along_floor(0.0, tick), None);
            }
            if self.is_cooling_down(tick) || !self.has_turn(body, tick) {
                self.velocity = Vec2::ZERO;
                self.phase = Phase::Walking(segment);
                return (Motion::along_floor(0.0, tick), None);
            }
            if let Some(kind) = self.begin_link(x, None, tick) {
                return (self.coast(body, None, tick), Some(kind));
            }
        }
        let context = self.walking_pace(body.feet, segment.remaining(x), tick);
        if !self.yielding.is_held && self.begin_dash(&segment, body, tick) {
            return (self.coast(body, None, tick), None);
        }
        let motion = segment.step(body, &mut self.velocity, &context);
        self.phase = Phase::Walking(segment);
        (motion, None)
    }

    /// Starts on the route's next link, from `x`. `begun` is its maneuver, if a run-up has made that.
    pub(super) fn begin_link(
        &mut self,
        x: f64,
        begun: Option<Box<dyn Maneuver>>,
        tick: &Tick,
    ) -> Option<LinkKind> {
        let (route, at) = self.plan.as_mut()?;
        let id = *route.links.front()?;
        let (from, to) = route.ends(0, x);
        route.links.pop_front();
        let graph = &*route.graph;
        let link = graph.link(id);
        self.is_link_low = graph.is_low(at.surface);
        *at = NavLocation {
            x: to,
            ..graph.link_ends(id).end
        };
        let held = self.grip.filter(|_| link.kind() == LinkKind::Crawl);
        self.grip = Grip::at(graph, *at).or(held);
        if let Some(passage) = link.traversal.passage() {
            (self.link, self.passage) = (Some(id), Some(*passage));
            (self.phase, self.velocity) = (Phase::Free, Vec2::ZERO);
            return Some(link.kind());
        }
        let maneuver = begun
            .or_else(|| (link.traversal).begin(link.ends(from, to, tick.walker), tick.walker))?;
        self.link = Some(id);
        self.phase = Phase::OnLink(link.kind(), maneuver);
        Some(link.kind())
    }

    /// One tick straight along whatever the body stands on.
    pub fn stray(&mut self, direction: f64, tick: &Tick) -> Motion {
        self.phase = Phase::Free;
        // The speed is not kept, so that it drops straight down where the footing ends.
        self.velocity = Vec2::ZERO;
        Motion::along_floor(direction * tick.walker.speed * tick.speed_multiplier, tick)
    }

    /// One tick with nothing new begun. `fade` is the share of its speed that a knocked body keeps.
    pub fn coast(&mut self, body: &Body, fade: Option<f64>, tick: &Tick) -> Motion {
        let StepContext { dt, walker, .. } = tick.context;
        let is_standing = body.on_floor && self.velocity.y >= 0.0;
        match &mut self.phase {
            Phase::OnLink(_, maneuver) => return maneuver.step(body, &mut self.velocity, tick),
            Phase::Climbing => {
                return (self.cling(body, tick))
                    .unwrap_or_else(|| climb::toward(body.feet, body, tick));
            }
            Phase::Aboard(rider) => return rider.step(None, &mut self.velocity, tick),
            // With no button pressed, the controller brakes by itself.
            Phase::Walking(_) if walker.is_by_input() => {
                (self.phase, self.is_on_route) = (Phase::Free, false);
                return Motion::along_floor(0.0, tick);
            }
            Phase::Walking(segment) => {
                self.is_on_route = false;
                segment.halt(body.feet.x, self.velocity.x, walker);
                return segment.step(body, &mut self.velocity, tick);
            }
            Phase::Homing(x) => {
                let is_below = |y: &mut f64| body.feet.y > *y && self.velocity.y < 0.0;
                self.yielding.hop_over.take_if(|y| !is_below(y));
                let way = self.yielding.hop_over.map_or(*x - body.feet.x, |_| 0.0);
                self.velocity.x = match walker.inertia {
                    Some(it) => it.approach(self.velocity.x, way, [walker.speed, 0.0], false, dt),
                    None => Span::at(0.0).grown(walker.speed).clamp(way / dt),
                };
            }
            Phase::Resting => {
                self.phase = Phase::Free;
                return Motion::along_floor(0.0, tick);
            }
            Phase::Free if is_standing => {
                let braked = Span::at(self.velocity.x)
                    .grown(walker.braking() * dt)
                    .clamp(0.0);
                self.velocity = Vec2::X * fade.map_or(braked, |share| self.velocity.x * share);
                return Motion::along_floor(self.velocity.x, tick);
            }
            Phase::Free => {
                // A knockback keeps its speed, and so does a body that steers at once.
                let drags = fade.is_none() && walker.spec().profile.handling.has_air_drag();
                if let Some(inertia) = walker.inertia.filter(|_| drags) {
                    self.velocity.x = inertia.air.after(self.velocity.x, 0.0, walker.speed, dt);
                }
            }
        }
        self.is_hopping &= self.velocity.y < 0.0 && matches!(self.phase, Phase::Homing(_));
        let is_just_placed = self.last_body.is_none() && self.velocity.y >= 0.0;
        self.velocity.y = walker.gravity.pull(self.velocity.y, dt);
        Motion {
            velocity: self.velocity,
            duration: dt,
            snap: if is_just_placed { 1.0 } else { 0.0 },
            press: Press {
                jump: self.is_hopping,
                ..Press::default()
            },
            ..Motion::default()
        }
    }
}
