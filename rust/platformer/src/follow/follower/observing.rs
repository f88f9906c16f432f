//! What the follower makes of where a motion has left the body.

use crate::follow::segment::{Ending, WalkSegment};
use crate::follow::{Body, Motion, Tick};
use crate::geometry::Vec2;
use crate::margins;

use super::{PathFollower, Phase, Progress, Report};

/// Seconds over which a walk is checked for getting anywhere.
const PATIENCE: f64 = 0.25;
/// Seconds of hanging still in the air after which the body counts as wedged.
const WEDGED_AFTER: f64 = 0.5;

impl PathFollower {
    /// Takes in what `motion` did to the body, which was at `before`.
    pub fn observe(
        &mut self,
        before: Vec2,
        motion: &Motion,
        body: &Body,
        tick: &Tick,
    ) -> Option<Report> {
        self.left = Some(*body);
        let moved = body.feet - before;
        match &self.phase {
            Phase::Walking(_) if self.is_waiting => return self.observe_wait(body, tick),
            Phase::Walking(_) => return self.observe_walk(moved.x, motion, body, tick),
            Phase::Climbing(_) => return self.observe_climb(moved, motion, body, tick),
            Phase::Crossing(_) => return self.observe_crossing(moved.x, motion, body, tick),
            Phase::Aboard(_) => return self.observe_ride(motion, body, tick),
            Phase::Resting if body.on_floor => return Some(Report::Arrived),
            Phase::Resting => {
                self.drop_route();
                self.phase = Phase::Free;
            }
            Phase::Flying(flight) if !flight.is_on_course(body.feet) => {
                self.velocity = moved / motion.duration;
                self.phase = Phase::Homing(flight.end().x);
            }
            Phase::Flying(flight) => {
                self.velocity = flight.velocity();
                if !flight.is_over() {
                    return None;
                }
                self.velocity.y = self.velocity.y.max(0.0);
                self.phase = Phase::Homing(flight.end().x);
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
            self.progress = Progress::default();
            if self.settle_on_deck(body, tick) {
                return None;
            }
            return matches!(self.phase, Phase::Homing(_))
                .then(|| self.land(body))
                .flatten();
        }
        self.progress.time = if moved.length() < 0.01 {
            self.progress.time + tick.dt
        } else {
            0.0
        };
        (self.progress.time >= WEDGED_AFTER).then(|| {
            self.progress.time = 0.0;
            Report::Wedged
        })
    }

    /// Ends a climb or a crossing on the floor at `x`.
    pub(super) fn alight(&mut self, x: f64, body: &Body) -> Option<Report> {
        self.phase = Phase::Homing(x);
        self.progress = Progress::default();
        self.velocity.y = 0.0;
        body.on_floor.then(|| self.land(body))?
    }

    /// Gives up the link in progress, and the body with it.
    pub(super) fn abandon(&mut self, body: &Body) -> Option<Report> {
        let report = self.link.map_or(Report::Lost, Report::Missed);
        self.release(Vec2::ZERO);
        self.left = Some(*body);
        Some(report)
    }

    pub(super) fn land(&mut self, body: &Body) -> Option<Report> {
        self.phase = Phase::Free;
        self.velocity.y = 0.0;
        let link = self.link.take();
        let Some((route, at)) = &mut self.plan else {
            // Nothing would keep it from skidding off what it has landed on.
            self.velocity.x = 0.0;
            return None;
        };
        if route
            .graph
            .location_under(body.feet)
            .is_some_and(|location| location.surface == at.surface)
        {
            let onward = WalkSegment::new(route, *at, 0.0);
            if onward.remaining(body.feet.x) * self.velocity.x <= 0.0 {
                self.velocity.x = 0.0;
            }
            self.phase = Phase::Walking(onward);
            self.is_on_route = false;
            return None;
        }
        self.velocity.x = 0.0;
        self.drop_route();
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
            self.left = Some(*body);
            return had_route.then_some(Report::Lost);
        }
        let x = body.feet.x;
        let (ending, remaining) = (segment.ending, segment.remaining(x));
        let is_there = remaining == 0.0 && body.on_floor;
        let is_blocked = self.progress.is_blocked(
            motion.velocity.x * tick.dt,
            moved - body.carry.x * tick.dt,
            tick.dt,
        );
        let has_turned = ending == Ending::Turn && is_there;
        if has_turned || (ending == Ending::Halt && (is_there || is_blocked)) {
            self.phase = Phase::Free;
            self.velocity = Vec2::ZERO;
        }
        let (route, at) = self.plan.as_mut()?;
        at.x = x;
        route.pass_steps(at, if has_turned { margins::EDGE } else { 0.0 });
        (is_blocked && ending != Ending::Halt).then_some(Report::Blocked(*at, remaining.signum()))
    }
}

impl Progress {
    /// Counts a tick that was to move the body by `asked` pixels and moved it by `moved`.
    pub fn is_blocked(&mut self, asked: f64, moved: f64, dt: f64) -> bool {
        self.time += dt;
        self.asked += asked.abs();
        self.gained += moved * asked.signum();
        if self.time < PATIENCE {
            return false;
        }
        let Self { asked, gained, .. } = std::mem::take(self);
        asked > 0.1 && gained < 0.2 * asked
    }
}
