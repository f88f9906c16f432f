//! The follower's part in arcs with inertia: the run-up before one, and the skid after.

use crate::agent::tick::Tick;
use crate::geometry::Span;
use crate::motor::{Body, Motion};
use crate::plan::Route;
use crate::traversal::LinkKind;
use crate::traversal::Traverse;
use crate::traversal::inertia::{RunUp, Stride};
use crate::traversal::walk::segment::WalkSegment;

use super::{PathFollower, Phase};

impl PathFollower {
    /// [`Self::run_up`], unless it has to slow down for others or wait for its turn.
    pub(super) fn run_up_among(
        &mut self,
        segment: WalkSegment,
        body: &Body,
        tick: &Tick,
    ) -> (Motion, Option<LinkKind>) {
        let (way, walker) = (segment.remaining(body.feet.x), tick.walker);
        let runway = walker
            .inertia
            .map_or(0.0, |it| it.runway(walker.speed, tick.dt));
        let mut context = tick.context;
        if self.run_up.is_none() && way.abs() > runway + 3.0 * walker.stride() {
            context = self.walking_pace(body.feet, way, tick);
        } else if !self.has_turn(body, tick) {
            context.speed_multiplier = 0.0;
        }
        if !self.yielding.is_held {
            return self.run_up(segment, body, tick);
        }
        let motion = segment.step(body, &mut self.velocity, &context);
        self.phase = Phase::Walking(segment);
        (motion, None)
    }

    /// One tick along `segment`, which leads to such an arc, and the arc's kind if that starts.
    fn run_up(
        &mut self,
        segment: WalkSegment,
        body: &Body,
        tick: &Tick,
    ) -> (Motion, Option<LinkKind>) {
        if self.begin_dash(&segment, body, tick) {
            return (self.coast(body, None, tick), None);
        }
        let motion = match self.next_stride(&segment, body, tick) {
            Some(stride) => segment.run(body, stride, &mut self.velocity, tick),
            None => match self.take_off(body, tick) {
                Some(kind) => return (self.coast(body, None, tick), Some(kind)),
                None => Motion::along_floor(0.0, tick),
            },
        };
        self.phase = Phase::Walking(segment);
        (motion, None)
    }

    /// Has a body that has landed at `speed` with nowhere to go brake, and stay on the floor.
    pub(super) fn skid(&mut self, speed: f64, body: &Body, tick: &Tick) {
        if tick.walker.inertia.is_some_and(|it| !it.is_by_input())
            && let Some(graph) = tick.map.graph()
            && let Some(at) = graph.location_under(body.feet)
        {
            self.velocity.x = speed;
            self.phase = Phase::Walking(WalkSegment::new(&Route::staying(graph, at), at, 0.0));
        }
    }

    /// The speed for this tick and the span that it must end in, or `None` if it is time to take off.
    fn next_stride(
        &mut self,
        segment: &WalkSegment,
        body: &Body,
        tick: &Tick,
    ) -> Option<(f64, Span)> {
        let (route, walker) = (&self.plan.as_ref()?.0, tick.walker);
        let ((index, arc), inertia) = (route.next_arc()?, walker.inertia?);
        let (x, link) = (body.feet.x, route.links[index]);
        let now = Stride {
            x,
            speed: self.velocity.x,
            drift: body.carry.x,
            top_speed: segment.top_speed(body, tick),
            on_floor: body.on_floor || !inertia.is_by_input(),
            is_level: segment.is_level(x, x + segment.remaining(x)),
        };
        let way = segment.remaining(x);
        let fastest = now.top_speed.max(now.speed.abs()).max(walker.speed);
        let is_near = way.abs() <= inertia.runway(fastest, tick.dt) + 2.0 * fastest * tick.dt;
        let is_cooling = arc
            .first_dash(walker)
            .is_some_and(|it| self.dash_cooldown > it + 1e-6);
        let is_begun = self.run_up.as_ref().is_some_and(|it| it.0 == link);
        if !(is_near || is_begun) || is_cooling || now.top_speed == 0.0 {
            self.run_up = None;
            let speeds = [(now.top_speed + now.drift * way.signum()).max(0.0), 0.0];
            let way = if is_near { 0.0 } else { way };
            let speed = inertia.approach(now.speed, way, speeds, now.on_floor, tick.dt);
            return Some((speed, Span::ALL));
        }
        if !is_begun {
            self.run_up = Some((link, Box::new(RunUp::new(arc, inertia, walker))));
        }
        let aim = route.ends(index, x).1;
        self.run_up.as_mut()?.1.step(arc, aim, now, tick)
    }

    fn take_off(&mut self, body: &Body, tick: &Tick) -> Option<LinkKind> {
        let (_, run_up) = self.run_up.take()?;
        let (route, at) = self.plan.as_mut()?;
        route.pass_steps(at, f64::INFINITY);
        let (x, arc) = (body.feet.x, route.next_arc()?.1);
        let link = route.graph.link(route.links[0]);
        let end = link.end.with_x(arc.landing.clamp(route.ends(0, x).1));
        let start = link.start.with_x(x);
        let maneuver = run_up.take_off(
            arc,
            [start, end],
            self.velocity.x - body.carry.x,
            tick.walker,
        );
        self.begin_link(x, Some(maneuver), tick)
    }
}
