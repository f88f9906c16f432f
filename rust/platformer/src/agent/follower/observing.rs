//! What the follower makes of where a motion has left the body.

use crate::agent::tick::Tick;
use crate::geometry::Vec2;
use crate::margins;
use crate::motor::{Body, Motion, StallDetector};
use crate::traversal::Progress;
use crate::traversal::walk::segment::{Ending, WalkSegment};

use super::{PathFollower, Phase, Report};

/// Seconds of hanging still in the air after which the body counts as wedged.
const WEDGED_AFTER: f64 = 0.5;
/// Pixels from its stop at which a heavy body creeps so slowly that a steep slope can hold it back.
const CREEP: f64 = 0.25;

impl PathFollower {
    /// Takes in what `motion` did to the body, which was at `before`.
    pub fn observe(
        &mut self,
        before: Vec2,
        motion: &Motion,
        body: &Body,
        tick: &Tick,
    ) -> Option<Report> {
        self.last_body = Some(*body);
        self.cool_down(motion.duration, tick);
        if let Some(report) = self.observe_hold(body, tick) {
            return report;
        }
        let moved = body.feet - before;
        match &mut self.phase {
            Phase::Walking(_) if self.is_waiting => return self.observe_wait(body, tick),
            Phase::Walking(_) => return self.observe_walk(moved.x, motion, body, tick),
            Phase::Climbing if self.grip.is_some() => {
                return self.observe_crawl(moved, motion, body, tick);
            }
            Phase::Climbing => return self.observe_climb(moved, motion, tick),
            Phase::Aboard(_) => return self.observe_ride(motion, body, tick),
            Phase::Resting if body.on_floor => return Some(Report::Arrived),
            Phase::Resting => {
                self.drop_route();
                self.phase = Phase::Free;
            }
            Phase::OnLink(_, maneuver) => {
                let progress = maneuver.observe(moved, motion, body, &mut self.velocity, tick);
                let report = self.observe_link(progress, body, tick);
                if !matches!(progress, Progress::Landing(_)) {
                    return report;
                }
            }
            Phase::Free | Phase::Homing(_) => {
                let sideways = if self.velocity.x == 0.0 {
                    0.0
                } else {
                    body.velocity.x
                };
                self.velocity = Vec2::new(sideways, body.velocity.y);
            }
        }
        if body.on_floor && self.velocity.y >= 0.0 {
            (self.stall, self.wedged_for) = (StallDetector::default(), 0.0);
            self.is_link_low = false;
            if self.settle_on_mover(body, tick) || self.settle_on_deck(body, tick) {
                return None;
            }
            return matches!(self.phase, Phase::Homing(_))
                .then(|| self.land(body, tick))
                .flatten();
        }
        self.wedged_for = if moved.length() < 0.01 {
            self.wedged_for + tick.dt
        } else {
            0.0
        };
        (self.wedged_for >= WEDGED_AFTER).then(|| {
            self.wedged_for = 0.0;
            Report::Wedged
        })
    }

    fn observe_link(&mut self, progress: Progress, body: &Body, tick: &Tick) -> Option<Report> {
        match progress {
            Progress::Underway => {}
            Progress::Landing(x) => (self.phase, self.grip) = (Phase::Homing(x), None),
            Progress::OnFace => {
                (self.phase, self.link) = (Phase::Climbing, None);
                self.stall = StallDetector::default();
            }
            Progress::OnLadder => self.phase = Phase::Climbing,
            Progress::OnPlatform(id) => self.board(tick.platform(id)?, body),
            Progress::TurnedBack { is_link_blocked } => {
                let blocked = self.link.filter(|_| is_link_blocked);
                return Some(blocked.map_or(Report::Lost, Report::Missed));
            }
            Progress::Failed => return self.abandon(body),
        }
        None
    }

    /// Gives up the link in progress, and the body with it.
    pub(super) fn abandon(&mut self, body: &Body) -> Option<Report> {
        let report = self.link.map_or(Report::Lost, Report::Missed);
        self.release(Vec2::ZERO);
        self.last_body = Some(*body);
        Some(report)
    }

    pub(super) fn land(&mut self, body: &Body, tick: &Tick) -> Option<Report> {
        let (speed, has_inertia) = (self.velocity.x, tick.walker.inertia.is_some());
        self.phase = Phase::Free;
        self.velocity.y = 0.0;
        let link = self.link.take();
        let Some((route, at)) = &mut self.plan else {
            // Nothing would keep it from skidding off what it has landed on.
            self.velocity.x = 0.0;
            self.skid(speed, body, tick);
            return None;
        };
        let under = route.graph.surface_under(body.feet, at.surface);
        // A controller may come down on the same floor a little further on.
        let is_beside = |surface| {
            let mut steps = route
                .graph
                .exits(at.surface)
                .filter(|it| route.graph.link(*it).is_step());
            tick.walker.is_by_input() && steps.any(|it| route.graph.edge(it).to == surface)
        };
        if under.is_some_and(|it| it != at.surface && is_beside(it)) {
            self.drop_route();
            return None;
        } else if under == Some(at.surface) {
            let onward = WalkSegment::new(route, *at, 0.0);
            if onward.remaining(body.feet.x) * self.velocity.x <= 0.0 && !has_inertia {
                self.velocity.x = 0.0;
            }
            self.phase = Phase::Walking(onward);
            self.is_on_route = false;
            return None;
        }
        self.velocity.x = 0.0;
        self.break_off();
        link.map(Report::Missed)
    }

    fn observe_walk(
        &mut self,
        moved: f64,
        motion: &Motion,
        body: &Body,
        tick: &Tick,
    ) -> Option<Report> {
        let Phase::Walking(segment) = &self.phase else {
            return None;
        };
        if !segment.holds(body.feet, tick.walker) {
            let had_route = self.plan.is_some();
            self.release(Vec2::new(0.0, body.velocity.y.max(0.0)));
            self.last_body = Some(*body);
            return had_route.then_some(Report::Lost);
        }
        let x = body.feet.x;
        let (ending, remaining) = (segment.ending, segment.remaining(x));
        let is_there = segment.is_over(body, self.velocity.x, tick.walker);
        let is_swept_back = body.carry.x * remaining < 0.0 && moved * remaining <= 0.0;
        let own = if is_swept_back {
            0.0
        } else {
            moved - body.carry.x * tick.dt
        };
        let mut is_blocked = self.stall.is_walk_blocked(motion, own);
        let is_creeping =
            tick.walker.inertia.is_some() && remaining != 0.0 && remaining.abs() < CREEP;
        if is_blocked
            && is_creeping
            && let Phase::Walking(segment) = &mut self.phase
        {
            segment.settle_within(CREEP);
            is_blocked = false;
        }
        let has_turned = ending == Ending::Turn && is_there;
        if has_turned || (ending == Ending::Halt && (is_there || is_blocked)) {
            self.phase = Phase::Free;
            self.velocity = Vec2::ZERO;
        }
        let direction = match tick.walker.inertia {
            Some(_) => motion.velocity.x.signum(),
            None => remaining.signum(),
        };
        let (route, at) = self.plan.as_mut()?;
        at.x = x;
        route.pass_steps(
            at,
            if has_turned {
                margins::EDGE + tick.walker.precision()
            } else {
                0.0
            },
        );
        (is_blocked && ending != Ending::Halt).then_some(Report::Blocked(*at, direction))
    }
}
