//! The follower's part in moves: the dash's cooldown, dashes on the ground, and springs.

use crate::agent::tick::Tick;
use crate::geometry::{Aabb, Vec2};
use crate::graph::Graph;
use crate::motor::{Body, State};
use crate::traversal::LinkKind;
use crate::traversal::moves::Move;
use crate::traversal::walk::dash::GroundDash;
use crate::traversal::walk::segment::WalkSegment;

use super::{PathFollower, Phase};

/// Seconds. Less than this of a cooldown is rounding.
const COOLED: f64 = 1e-6;

impl PathFollower {
    /// The next move that has begun since it was last asked.
    pub fn take_move(&mut self) -> Option<Move> {
        let Phase::OnLink(_, maneuver) = &mut self.phase else {
            return None;
        };
        maneuver.take_move()
    }

    /// Steers a body that a spring has thrown by accident to the nearest floor, or else it might
    /// bounce for ever.
    pub fn steer_off_spring(&mut self, body: &Body, graph: &Graph) {
        let walker = graph.walker();
        let swept = Aabb::around([body.feet, body.feet - body.velocity * 4.0 * walker.dt]);
        let touched = swept
            .plus(walker.outline.bounds())
            .grown(Vec2::splat(walker.footing()));
        if self.is_free()
            && body.velocity.y < 0.0
            && let Some(spring) = graph.terrain().spring_in(touched)
            && let Some(floor) = graph.closest_location(body.feet)
        {
            let x = graph.position(floor).x;
            let further = x + walker.size().x.copysign(x - spring.center().x);
            self.phase = Phase::Homing(walker.steady_x(graph.line(floor.surface), further));
        }
    }

    pub(super) fn cool_down(&mut self, seconds: f64, tick: &Tick) {
        self.dash_cooldown = if self.special_state() == Some(State::Dashing) {
            f64::from(tick.walker.abilities.dash_cooldown_ticks) * tick.walker.dt
        } else {
            self.dash_cooldown - seconds
        };
    }

    pub fn has_cooled_down(&self) -> bool {
        self.dash_cooldown <= COOLED
    }

    /// Whether the route's next link would dash before the last dash has cooled down.
    pub(super) fn is_cooling_down(&self, tick: &Tick) -> bool {
        let first_dash = || {
            let route = self.route()?;
            let link = route.graph.link(*route.links.front()?);
            link.traversal.first_dash(tick.walker)
        };
        self.dash_cooldown > COOLED
            && first_dash().is_some_and(|it| self.dash_cooldown > it + COOLED)
    }

    /// Starts a dash along `segment` if that pays, and says whether it has.
    pub(super) fn begin_dash(&mut self, segment: &WalkSegment, body: &Body, tick: &Tick) -> bool {
        if tick.walker.abilities.can_dash()
            && !self.timing.has_holds()
            && body.carry.x == 0.0
            && self.has_cooled_down()
            && let Some((route, at)) = &mut self.plan
            && let Some(dash) = GroundDash::along(segment, body, tick)
        {
            at.x = dash.end;
            route.pass_steps(at, 0.0);
            self.phase = Phase::OnLink(LinkKind::Walk, Box::new(dash));
            return true;
        }
        false
    }
}
