//! Order to motion: what the body should do this tick.
//!
//! The caller serves [`Mover::take_request`] with [`Mover::answer`], and carries out what
//! [`Mover::step`] returns.

mod progress;
mod route;
#[cfg(test)]
mod tests;

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use crate::space::{self, STOREY, Vec2, Vec3, flat, with_height};
use crate::tuning::Tuning;
use progress::Progress;
use route::Route;

const ARRIVAL: f64 = 0.005;
/// A body that is blocked this near to the goal is as much there as its width allows.
const BLOCKED_ARRIVAL: f64 = 0.25;
/// How long a body is blocked before it makes do with being near a corner or the goal.
const BLOCKED_PATIENCE: f64 = 0.04;
/// Nearer to the goal than this, the direction to it is noise.
const MIN_FACING_DISTANCE: f64 = 0.05;
const MAX_FALL_SPEED: f64 = 60.0;
/// Each recovery steps this much further aside than the last, on the other side.
const SIDESTEP: f64 = 1.0;
/// Getting this far beyond an obstacle earns back the recoveries that it took.
const CLEARED: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Arrived = 0,
    Partial = 1,
    Unreachable = 2,
    Stuck = 3,
    Cancelled = 4,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    pub destination: Vec3,
    pub accept_partial: bool,
}

/// What the engine says of the body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub position: Vec3,
    /// How far its origin is above its feet.
    pub origin_height: f64,
    pub forward: Vec2,
    pub is_grounded: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// Gravity included.
    pub displacement: Vec3,
    /// The new rotation about +Y in radians, if it turns.
    pub yaw: Option<f64>,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Request {
    Due,
    SentFrom(Vec3),
    Answered,
    Refused,
}

struct Order {
    goal: Goal,
    request: Request,
    is_partial: bool,
    /// Where it is stepping aside to, before it tries for the goal again.
    sidestep: Option<Vec3>,
    recoveries: i64,
    /// How much of the way was left when it last got stuck.
    stuck_with: f64,
}

#[derive(Default)]
pub struct Mover {
    order: Option<Order>,
    route: Route,
    progress: Progress,
    speed: f64,
    heading: Vec2,
    is_new_order: bool,
    fall_speed: f64,
    last_height: f64,
}

impl Outcome {
    /// Whether the unit followed its path for as long as it could.
    pub fn is_arrival(self) -> bool {
        matches!(self, Self::Arrived | Self::Partial | Self::Stuck)
    }
}

impl Mover {
    /// Returns false if that is the order already. Its path is then refreshed with no loss of progress.
    pub fn move_to(&mut self, goal: Goal) -> bool {
        if let Some(order) = self.order.as_ref().filter(|order| order.goal == goal) {
            if matches!(order.request, Request::Answered | Request::Refused)
                && order.sidestep.is_none()
            {
                self.repath();
            }
            return false;
        }
        self.stop();
        self.is_new_order = true;
        let is_valid = space::is_in_world(goal.destination);
        self.order = Some(Order {
            goal,
            request: if is_valid {
                Request::Due
            } else {
                Request::Refused
            },
            is_partial: false,
            sidestep: None,
            recoveries: 0,
            stuck_with: 0.0,
        });
        true
    }

    /// Returns whether there was an order.
    pub fn stop(&mut self) -> bool {
        self.route.clear();
        self.excuse();
        self.order.take().is_some()
    }

    /// Forgets its speed, as after a teleport.
    pub fn halt(&mut self) {
        (self.speed, self.fall_speed) = (0.0, 0.0);
    }

    /// Something else is moving the body, so a lack of progress means nothing.
    pub fn excuse(&mut self) {
        self.progress = Progress::default();
    }

    /// Asks for the path again, and keeps to the old one until the answer.
    pub fn repath(&mut self) {
        let order = self.order.as_mut();
        if let Some(order) = order.filter(|order| space::is_in_world(order.goal.destination)) {
            order.request = Request::Due;
        }
    }

    pub fn is_moving(&self) -> bool {
        self.request().is_some_and(|it| it != Request::Refused)
    }

    pub fn has_order(&self) -> bool {
        self.order.is_some()
    }

    pub fn goal(&self) -> Option<Goal> {
        self.order.as_ref().map(|order| order.goal)
    }

    pub fn is_request_due(&self) -> bool {
        self.request() == Some(Request::Due)
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.request(), Some(Request::SentFrom(_)))
    }

    /// Whether a new order now would waste a request or a recovery.
    pub fn is_busy(&self) -> bool {
        self.is_waiting() || self.order.as_ref().is_some_and(|it| it.sidestep.is_some())
    }

    pub fn points_ahead(&self) -> &[Vec3] {
        self.route.ahead()
    }

    /// Where it needs a path to, from `position`.
    pub fn take_request(&mut self, position: Vec3) -> Option<Vec3> {
        let order = self
            .order
            .as_mut()
            .filter(|it| it.request == Request::Due)?;
        order.request = Request::SentFrom(position);
        Some(order.sidestep.unwrap_or(order.goal.destination))
    }

    /// Takes the answer to the last request. No points means no path.
    pub fn answer(&mut self, points: &[Vec3], reaches_goal: bool, position: Vec3) {
        let (Some(Request::SentFrom(from)), Some(order)) = (self.request(), &mut self.order) else {
            return;
        };
        self.route.set(points, from, position);
        order.request = Request::Answered;
        if let Some(aside) = order.sidestep {
            let is_roundabout = self.route.length_from(flat(from)) > 2.0 * from.distance(aside);
            if points.is_empty() || is_roundabout {
                self.try_for_goal();
            }
        } else if points.is_empty() || !(reaches_goal || order.goal.accept_partial) {
            order.request = Request::Refused;
            self.route.clear();
        } else {
            order.is_partial = !reaches_goal;
        }
    }

    pub fn step(&mut self, body: &Body, top_speed: f64, tuning: &Tuning, dt: f64) -> Motion {
        if body.is_grounded || tuning.gravity == 0.0 {
            self.fall_speed = 0.0;
        }
        self.fall_speed = (self.fall_speed + tuning.gravity * dt).min(MAX_FALL_SPEED);
        let outcome = self.review(body, tuning);
        self.last_height = body.position.y;
        if outcome.is_some() {
            self.stop();
        }

        let position = flat(body.position);
        let left = self.route.length_from(position);
        let walk = self.walk(position, left, top_speed, tuning, dt);
        let turns = walk != Vec2::ZERO && left > MIN_FACING_DISTANCE;
        let max_turn = tuning.rotation_speed.to_radians() * dt;
        Motion {
            displacement: with_height(walk, -self.fall_speed * dt),
            yaw: turns
                .then(|| turn(body.forward, self.heading, max_turn))
                .flatten(),
            outcome,
        }
    }

    fn request(&self) -> Option<Request> {
        self.order.as_ref().map(|order| order.request)
    }

    /// Judges where the last move has left the body.
    fn review(&mut self, body: &Body, tuning: &Tuning) -> Option<Outcome> {
        let order = self.order.as_mut()?;
        if order.request == Request::Refused {
            return Some(Outcome::Unreachable);
        }
        let (position, end) = (flat(body.position), self.route.end()?);
        let is_stuck = self.progress.is_stuck(position, tuning.stuck_time);
        let is_blocked = self.progress.blocked_for() > BLOCKED_PATIENCE;
        self.route.pass_corners(position, self.heading, is_blocked);
        let left = self.route.length_from(position);
        let tolerance = if is_blocked { BLOCKED_ARRIVAL } else { ARRIVAL };
        let is_at_end = left <= tolerance + space::resolution(end);

        if order.sidestep.is_some() {
            if is_at_end || is_stuck {
                self.try_for_goal();
            }
            return None;
        }
        let rise = end.y - body.position.y;
        let is_on_storey = (-STOREY - body.origin_height..=STOREY).contains(&rise);
        let is_falling = !body.is_grounded && body.position.y < self.last_height;
        if is_at_end && is_on_storey && !is_falling {
            return Some(if order.is_partial {
                Outcome::Partial
            } else {
                Outcome::Arrived
            });
        }
        if left < order.stuck_with - CLEARED {
            order.recoveries = 0;
        }
        if !is_stuck {
            return None;
        }
        if order.recoveries >= tuning.max_stuck_recoveries {
            return Some(Outcome::Stuck);
        }
        order.recoveries += 1;
        order.stuck_with = left;
        // Always to the right first, so that two units that meet head on pass each other.
        let side = if order.recoveries % 2 == 1 { 1.0 } else { -1.0 };
        let width = (order.recoveries as f64 * SIDESTEP).min(left / 2.0);
        let aside = body.position + with_height(self.heading.perp() * side * width, 0.0);
        order.sidestep = (width > BLOCKED_ARRIVAL).then_some(aside);
        self.start_afresh();
        None
    }

    fn try_for_goal(&mut self) {
        if let Some(order) = &mut self.order {
            order.sidestep = None;
        }
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.route.clear();
        self.excuse();
        self.repath();
        self.speed = 0.0;
    }

    /// The way that it faces plays no part, so however slowly it turns it cannot orbit the goal.
    fn walk(
        &mut self,
        position: Vec2,
        left: f64,
        top_speed: f64,
        tuning: &Tuning,
        dt: f64,
    ) -> Vec2 {
        let is_instant = tuning.acceleration == 0.0;
        let change = tuning.acceleration * dt;
        let Some(&next) = self.route.ahead().first() else {
            // It stands while it waits, but a prompt answer finds it still at speed.
            self.speed = if self.is_moving() {
                (self.speed - change).max(0.0)
            } else {
                0.0
            };
            return Vec2::ZERO;
        };
        if std::mem::take(&mut self.is_new_order) {
            let direction = (flat(next) - position).normalize_or(self.heading);
            self.speed *= direction.dot(self.heading).max(0.0);
        }
        self.speed = if is_instant {
            top_speed
        } else {
            // The fastest from which whole ticks of braking end at the goal.
            let braking =
                (change * change / 4.0 + 2.0 * tuning.acceleration * left).sqrt() - change / 2.0;
            (self.speed + change).min(top_speed).min(braking.max(0.0))
        };
        if top_speed <= 0.0 {
            return Vec2::ZERO;
        }
        let walk = if left > ARRIVAL {
            self.route.aim(position, self.speed * dt) - position
        } else {
            Vec2::ZERO
        };
        self.heading = walk.normalize_or(self.heading);
        self.progress.expect(position, walk, dt);
        walk
    }
}

fn turn(forward: Vec2, heading: Vec2, max_turn: f64) -> Option<f64> {
    const ALIGNED: f64 = 1e-3;
    if max_turn == 0.0 || forward.dot(heading) > 0.0 && forward.perp_dot(heading).abs() < ALIGNED {
        return None;
    }
    let yaw = space::yaw_of(forward);
    let angle = (space::yaw_of(heading) - yaw + PI).rem_euclid(TAU) - PI;
    Some(yaw + angle.clamp(-max_turn, max_turn))
}
