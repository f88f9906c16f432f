//! On a ladder: no gravity, and no one-way floor holds the body.

use std::collections::VecDeque;

use crate::follow::{Body, Motion, Tick};
use crate::geometry::{Span, Vec2};
use crate::graph::Graph;

use super::{PathFollower, Phase, Report};

/// Pixels. Getting off ends a hair above the floor, or a little more above a slope.
const LANDING_SNAP: f64 = 1.5;
/// Pixels from a point within which it has been reached. A one-way floor can keep a body a little
/// over a tenth of a pixel from a point under its top.
const PASSED: f64 = 0.12;

#[derive(Debug)]
pub struct Climb {
    /// What is left of the way on or off.
    ahead: VecDeque<Vec2>,
    /// Where on the ladder that way ends or began.
    rung: Vec2,
    is_leaving: bool,
    /// Whether this tick has found it hanging at the route's end.
    is_there: bool,
}

impl Climb {
    pub fn new(way: &[Vec2], is_leaving: bool) -> Self {
        Self {
            ahead: way.iter().skip(1).copied().collect(),
            rung: way[if is_leaving { 0 } else { way.len() - 1 }],
            is_leaving,
            is_there: false,
        }
    }

    pub fn is_committed(&self) -> bool {
        !self.ahead.is_empty()
    }

    /// One tick of the way on or off, or else toward `target`, or else of hanging still.
    pub fn step(&mut self, target: Option<Vec2>, body: &Body, tick: &Tick) -> Motion {
        self.is_there = false;
        while self.ahead.len() > 1 && has_reached(body.feet, self.ahead[0]) {
            self.ahead.pop_front();
        }
        let target = self.ahead.front().copied().or(target).unwrap_or(body.feet);
        let stride = tick.walker.climb_speed * tick.speed_multiplier * tick.dt;
        let way = (target - body.feet).clamp_length_max(stride);
        let lands = self.is_leaving
            && self
                .ahead
                .iter()
                .all(|point| has_reached(body.feet + way, *point));
        Motion {
            lift: 0.0,
            velocity: way / tick.dt - body.carry,
            duration: tick.dt,
            passes_one_way: true,
            snap: if lands { LANDING_SNAP } else { 0.0 },
        }
    }
}

impl PathFollower {
    /// Lets go of a ladder that a new graph does not have.
    pub fn check_ladder(&mut self, graph: Option<&Graph>, body: &Body) {
        if let Phase::Climbing(climb) = &self.phase {
            let point = if climb.is_committed() {
                climb.rung
            } else {
                body.feet
            };
            if graph
                .and_then(|graph| graph.location_on_ladder(point))
                .is_none()
            {
                self.release(Vec2::ZERO);
            }
        }
    }

    pub(super) fn steer_on_ladder(&mut self, body: &Body, stand_off: f64, tick: &Tick) -> Motion {
        let (Some((route, at)), Phase::Climbing(climb)) = (&mut self.plan, &mut self.phase) else {
            return self.coast(body, None, tick);
        };
        let graph = &route.graph;
        *at = graph.location_at(at.surface, body.feet);
        let (rung, slack) = match route.links.front() {
            Some(link) => (graph.link(*link).start, 0.0),
            None => (graph.position(route.goal), stand_off),
        };
        let target = rung.with_y(Span::at(rung.y).grown(slack).clamp(body.feet.y));
        if !has_reached(body.feet, target.with_x(body.feet.x)) {
            return climb.step(Some(target), body, tick);
        }
        if route.links.is_empty() {
            let motion = climb.step(None, body, tick);
            climb.is_there = true;
            return motion;
        }
        let x = at.x;
        self.begin_link(x, tick);
        self.coast(body, None, tick)
    }

    pub(super) fn observe_climb(
        &mut self,
        moved: Vec2,
        motion: &Motion,
        body: &Body,
        tick: &Tick,
    ) -> Option<Report> {
        let Phase::Climbing(climb) = &mut self.phase else {
            return None;
        };
        self.velocity = Vec2::ZERO;
        if climb.is_there {
            return Some(Report::Arrived);
        }
        if motion.snap > 0.0 {
            return self.alight(body.feet.x, body);
        }
        while !climb.is_leaving
            && climb
                .ahead
                .front()
                .is_some_and(|point| has_reached(body.feet, *point))
        {
            climb.ahead.pop_front();
        }
        let asked = motion.velocity * tick.dt;
        if !self.progress.is_blocked(
            asked.length(),
            moved.dot(asked.normalize_or_zero()),
            tick.dt,
        ) {
            return None;
        }
        if !climb.is_committed() {
            let (_, at) = self.plan.as_ref()?;
            return Some(Report::Blocked(*at, asked.y.signum()));
        }
        if !climb.is_leaving {
            return self.abandon(body);
        }
        *climb = Climb::new(&[body.feet, climb.rung], false);
        Some(self.link.map_or(Report::Lost, Report::Missed))
    }
}

fn has_reached(feet: Vec2, point: Vec2) -> bool {
    feet.distance(point) <= PASSED + feet.abs().max_element() * 2.0 * f64::from(f32::EPSILON)
}
