//! Following one path to one goal, with nobody else about.
//!
//! The caller serves [`Mover::take_request`] with [`Mover::answer`], and carries out what
//! [`Mover::step`] returns.

mod progress;
mod route;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::navmesh::Walkable;
use crate::path::Path;
use crate::space::{self, STOREY, Vec2, Vec3, flat, with_height};
use crate::tuning::Tuning;
use progress::Progress;
use route::Route;

const ARRIVAL: f64 = 0.005;
/// A body that is blocked this near to the goal is as much there as its width allows.
const BLOCKED_ARRIVAL: f64 = 0.25;
/// A blocked body gives up on a corner this near: it may be wider than the mesh was baked for.
const BLOCKED_CORNER: f64 = 0.6;
/// How long a body is blocked before it makes do with being near a corner or the goal.
const BLOCKED_PATIENCE: f64 = 0.04;
/// Nearer to the goal than this, the direction to it is noise.
const MIN_FACING_DISTANCE: f64 = 0.05;
const MAX_FALL_SPEED: f64 = 60.0;
/// Each recovery steps this much further aside than the last, on the other side.
const SIDESTEP: f64 = 1.0;
/// Getting this far beyond an obstacle earns back the recoveries that it took.
const CLEARED: f64 = 2.0;

/// How an order has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Arrived = 0,
    Partial = 1,
    Unreachable = 2,
    Stuck = 3,
    Cancelled = 4,
}

/// Where a unit is sent, and whether near will do.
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
    pub radius: f64,
    pub is_grounded: bool,
}

/// The preferred move of one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// Gravity included.
    pub displacement: Vec3,
    /// The way to face, if it is walking.
    pub heading: Option<Vec2>,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Request {
    Due,
    SentFrom(Vec3),
    Answered,
    Refused,
}

struct Trip {
    goal: Goal,
    stop_distance: f64,
    /// Another goal follows, so it does not brake for this one.
    is_waypoint: bool,
    request: Request,
    is_partial: bool,
    /// Where it is stepping aside to, before it tries for the goal again.
    sidestep: Option<Vec3>,
    recoveries: i64,
    /// How much of the way was left when it last got stuck.
    stuck_with: f64,
}

/// The path follower: it speeds up, brakes, falls and gets unstuck.
#[derive(Default)]
pub struct Mover {
    order: Option<Trip>,
    route: Route,
    progress: Progress,
    speed: f64,
    heading: Vec2,
    is_new_order: bool,
    fall_speed: f64,
    last_height: f64,
}

impl Body {
    pub fn feet(&self) -> Vec3 {
        self.position - Vec3::Y * self.origin_height
    }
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
        self.order = Some(Trip {
            goal,
            stop_distance: 0.0,
            is_waypoint: false,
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

    /// Makes it arrive this far short of the goal, along the path.
    pub fn set_stop_distance(&mut self, distance: f64) {
        if let Some(order) = &mut self.order {
            (order.stop_distance, order.is_waypoint) = (distance, false);
        }
    }

    /// Makes it walk through the goal, since another follows.
    pub fn make_waypoint(&mut self) {
        if let Some(order) = &mut self.order {
            (order.stop_distance, order.is_waypoint) = (0.0, true);
        }
    }

    /// Whether this move takes the body to a waypoint, from which it goes on with no tick at rest.
    pub fn passes_waypoint(&self, position: Vec3, motion: Vec2) -> bool {
        let is_reached = |left: f64| left - motion.length() <= ARRIVAL;
        self.is_at_speed_to_the_end()
            && motion != Vec2::ZERO
            && self.remaining(position).is_some_and(is_reached)
    }

    fn is_at_speed_to_the_end(&self) -> bool {
        let order = self.order.as_ref();
        order.is_some_and(|it| it.is_waypoint && it.sidestep.is_none()) && !self.route.has_links()
    }

    /// The goal has moved. It keeps to the old path until the new one comes.
    pub fn retarget(&mut self, destination: Vec3) {
        if let Some(order) = &mut self.order {
            order.goal.destination = destination;
        }
        self.repath();
    }

    /// Moves the goal and the route, as their regions have moved.
    pub fn carry(&mut self, feet: Vec3, moved: impl Fn(Vec3) -> Vec3) {
        if let Some(order) = &mut self.order {
            order.goal.destination = moved(order.goal.destination);
            order.sidestep = order.sidestep.map(&moved);
            self.progress.carry(flat(moved(feet) - feet));
            self.route.carry(moved);
        }
    }

    /// The body is making this move instead of the one that [`Self::step`] returned.
    pub fn deviate(&mut self, motion: Vec2) {
        self.progress.amend(motion);
        self.route.forget_aim();
    }

    /// For a body that is off its line. Returns false if it needs a new path.
    pub fn take_shortcuts(&mut self, feet: Vec3, ground: &dyn Walkable) -> bool {
        self.route.take_shortcuts(feet, ground)
    }

    /// The id and the ends of the link that the body is at, or within `reach` of.
    pub fn link_at(&self, body: &Body, reach: f64) -> Option<(u64, Vec3, Vec3)> {
        let reach = reach.max(self.tolerance(body));
        self.route.link_within(flat(body.position), reach)
    }

    pub fn pass_link(&mut self) {
        self.route.pass_link();
        self.excuse();
    }

    /// Sets how fast it is rising, or falling if that is negative.
    pub fn launch(&mut self, upward_speed: f64) {
        self.fall_speed = -upward_speed;
    }

    /// A tick of gravity alone. Returns the change in height.
    pub fn fall(&mut self, body: &Body, tuning: &Tuning, dt: f64) -> f64 {
        if body.is_grounded && self.fall_speed >= 0.0 || tuning.gravity == 0.0 {
            self.fall_speed = 0.0;
        }
        self.fall_speed = (self.fall_speed + tuning.gravity * dt).min(MAX_FALL_SPEED);
        -self.fall_speed * dt
    }

    /// It has to speed up from rest when it next walks.
    pub fn pause(&mut self) {
        self.speed = 0.0;
        self.excuse();
    }

    /// How far it has still to walk along its path. None while it has no path.
    pub fn remaining(&self, position: Vec3) -> Option<f64> {
        let (order, end) = (self.order.as_ref()?, self.route.end()?);
        let short = match order.sidestep {
            Some(_) => 0.0,
            // A partial path is short of the goal already.
            None if order.is_partial => order.stop_distance - end.distance(order.goal.destination),
            None => order.stop_distance,
        };
        Some((self.route.length_from(flat(position)) - short.max(0.0)).max(0.0))
    }

    /// Where its path to the goal ends.
    pub fn end(&self) -> Option<Vec3> {
        let order = self.order.as_ref()?;
        self.route.end().filter(|_| order.sidestep.is_none())
    }

    /// The outcome of coming to the end of its path.
    pub fn arrival(&self) -> Outcome {
        match &self.order {
            Some(order) if order.is_partial => Outcome::Partial,
            _ => Outcome::Arrived,
        }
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

    /// It is in a throng, which may press it against a wall. Whether that is being stuck is for the
    /// caller to say.
    pub fn note_throng(&mut self) {
        self.progress.forgive();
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

    /// Takes the answer to the last request.
    pub fn answer(&mut self, path: &Path, position: Vec3) {
        let (points, reaches_goal) = (&path.points, path.reaches_goal);
        let (Some(Request::SentFrom(from)), Some(order)) = (self.request(), &mut self.order) else {
            return;
        };
        self.route.set(path, from, position);
        order.request = Request::Answered;
        if let Some(aside) = order.sidestep {
            let is_roundabout = self.route.length_from(flat(from)) > 2.0 * from.distance(aside);
            if points.is_empty() || is_roundabout || self.route.has_links() {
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
        let rise = self.fall(body, tuning, dt);
        let outcome = self.review(body, tuning);
        self.last_height = body.position.y;
        if outcome.is_some() {
            self.stop();
        }

        let position = flat(body.position);
        let left = self.remaining(body.position).unwrap_or(0.0);
        let walk = self.walk(position, left, top_speed, tuning, dt);
        let turns = walk != Vec2::ZERO && left > MIN_FACING_DISTANCE;
        Motion {
            displacement: with_height(walk, rise),
            heading: turns.then_some(self.heading),
            outcome,
        }
    }

    fn request(&self) -> Option<Request> {
        self.order.as_ref().map(|order| order.request)
    }

    fn is_blocked(&self) -> bool {
        self.progress.blocked_for() > BLOCKED_PATIENCE
    }

    /// How near to a point counts as being there.
    fn tolerance(&self, body: &Body) -> f64 {
        let near = if self.is_blocked() {
            BLOCKED_ARRIVAL
        } else {
            ARRIVAL
        };
        near + space::resolution(body.position)
    }

    /// Judges where the last move has left the body.
    fn review(&mut self, body: &Body, tuning: &Tuning) -> Option<Outcome> {
        if self.request()? == Request::Refused {
            return Some(Outcome::Unreachable);
        }
        let (position, end) = (flat(body.position), self.route.end()?);
        let is_stuck = self.progress.is_stuck(position, tuning.stuck_time);
        let reach = if self.is_blocked() {
            BLOCKED_CORNER.max(1.5 * body.radius)
        } else {
            0.0
        };
        self.route.pass_corners(position, self.heading, reach);
        let left = self.remaining(body.position)?;
        let is_at_end = left <= self.tolerance(body);
        let order = self.order.as_mut()?;
        if order.sidestep.is_some() {
            if is_at_end || is_stuck {
                self.try_for_goal();
            }
            return None;
        }
        let rise = end.y - body.position.y;
        let slack = STOREY + order.stop_distance;
        let is_on_storey = (-slack - body.origin_height..=slack).contains(&rise);
        let is_falling = !body.is_grounded && body.position.y < self.last_height;
        if is_at_end
            && is_on_storey
            && !is_falling
            && (order.stop_distance > 0.0 || !self.route.has_links())
        {
            return Some(self.arrival());
        }
        if left < order.stuck_with - CLEARED {
            order.recoveries = 0;
        }
        is_stuck.then(|| self.recover(body, tuning))?
    }

    /// Steps aside before it tries again, or gives up.
    pub fn recover(&mut self, body: &Body, tuning: &Tuning) -> Option<Outcome> {
        let left = self.remaining(body.position)?;
        let order = self.order.as_mut()?;
        if order.sidestep.is_some() {
            self.try_for_goal();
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
        } else if self.is_at_speed_to_the_end() {
            (self.speed + change).min(top_speed)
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
            self.route.aim(position, (self.speed * dt).min(left)) - position
        } else {
            Vec2::ZERO
        };
        self.heading = walk.normalize_or(self.heading);
        self.progress.expect(position, walk, dt);
        walk
    }
}
