//! The follower on a ladder.

use crate::agent::tick::Tick;
use crate::geometry::{Span, Vec2};
use crate::graph::Graph;
use crate::motor::{Body, Motion};
use crate::traversal::LinkKind;
use crate::traversal::ladder::climb;

use super::{PathFollower, Phase, Report};

impl PathFollower {
    pub fn hold_ladder(&mut self) {
        self.phase = Phase::Climbing;
    }

    /// Lets go of a ladder or a face that a new graph does not have.
    pub fn check_hold(&mut self, graph: Option<&Graph>, body: &Body) {
        self.check_grip(graph);
        let is_gone = |rung| {
            graph
                .and_then(|graph| graph.location_on_ladder(rung))
                .is_none()
        };
        if self.rung(body.feet).is_some_and(is_gone) {
            self.release(Vec2::ZERO);
        }
    }

    /// The place on a ladder that a body at `feet` holds on to.
    pub(super) fn rung(&self, feet: Vec2) -> Option<Vec2> {
        let hanging =
            (matches!(self.phase, Phase::Climbing) && self.grip.is_none()).then_some(feet);
        hanging.or_else(|| self.maneuver()?.rung())
    }

    pub(super) fn steer_on_ladder(
        &mut self,
        body: &Body,
        stand_off: f64,
        tick: &Tick,
    ) -> (Motion, Option<LinkKind>) {
        let Some((route, at)) = &mut self.plan else {
            return (self.coast(body, None, tick), None);
        };
        let graph = &route.graph;
        *at = graph.location_at(at.surface, body.feet);
        let (rung, slack) = match route.links.front() {
            Some(link) => (graph.link(*link).start, 0.0),
            None => (graph.position(route.goal), stand_off),
        };
        let target = rung.with_y(Span::at(rung.y).grown(slack).clamp(body.feet.y));
        if !climb::has_reached(body.feet, target.with_x(body.feet.x), tick.walker) {
            if self.is_crossing() {
                return (climb::toward(target, body, tick), None);
            }
            let way = [body.feet, Vec2::Y * (target.y - body.feet.y)];
            let context = self.yielding.pace(way, tick.walker.climb_speed, tick);
            return (climb::toward(target, body, &context), None);
        }
        self.is_at_goal = route.links.is_empty();
        let x = at.x;
        let may_go = !self.is_cooling_down(tick) && self.has_turn(body, tick);
        let begun = may_go.then(|| self.begin_link(x, None, tick));
        // Getting off is part of the climb, which the game has been told of.
        let begun = begun.flatten().filter(|kind| *kind != LinkKind::Climb);
        (self.coast(body, None, tick), begun)
    }

    pub(super) fn observe_climb(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        tick: &Tick,
    ) -> Option<Report> {
        self.velocity = Vec2::ZERO;
        if self.is_at_goal {
            return Some(Report::Arrived);
        }
        let asked = motion.velocity * tick.dt;
        let is_blocked = self.stall.is_blocked(asked, moved, tick.dt);
        let (_, at) = self.plan.as_ref()?;
        is_blocked.then_some(Report::Blocked(*at, asked.y.signum()))
    }
}
