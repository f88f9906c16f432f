//! An agent that flies: it has its orders planned in an airspace, and flown.
//!
//! The caller repeats three things: [`Flyer::step`], moving the body, and [`Flyer::observe`]. Then
//! it takes the events.

mod caution;
mod company;
mod steering;
mod zones;

use std::sync::{Arc, Weak};

use crate::agent::order::{Goal, LINGER, Order};
use crate::agent::{Agent, Exit, Locomotion, Outcome, TargetState};
use crate::geometry::Vec2;
use crate::{CustomLink, Path};

use super::airways::{self, Leg, as_path};
use super::attempt::Attempt;
use super::waypoints::{self, Waypoints};
use super::{Airspace, Airways, FlightProfile};
pub(super) use company::CutOff;

/// Cells by which a goal may move and still be the same order, as one that tracks a runner does.
const CREEP: f64 = 3.0;
/// Pixels by which a move may be off without anything having been in its way.
const SHORTFALL: f64 = 0.1;
/// Pixels a second squared that stand for an instant change.
const INSTANT: f64 = 1e9;

/// What a flyer's body is doing. The numbers are the addon's `STATE_` constants, and match the walker's where the names do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Idle = 0,
    Flying = 1,
    Dashing = 2,
    Suspended = 7,
    OnLink = 12,
}

/// The world as it is in one of a flyer's ticks.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    /// Seconds, above zero.
    pub dt: f64,
    pub air: Option<&'a Arc<Airspace>>,
    /// The custom links that are open to it, if there are any. Another list makes it plan again.
    pub links: Option<&'a Arc<[CustomLink]>>,
    /// With no airspace, whether orders wait for one rather than fail.
    pub is_baking: bool,
    pub cell: f64,
    pub profile: FlightProfile,
    pub speed_multiplier: f64,
    pub target: Option<TargetState>,
}

/// An agent that flies.
pub type Flyer = Agent<Flying>;

/// The [`Locomotion`] of a body in the air.
#[derive(Debug, Default)]
pub struct Flying {
    waypoints: Waypoints,
    velocity: Vec2,
    /// Whether the velocity is a dash's, which stops dead when the dash does.
    is_at_dash_speed: bool,
    /// The airspace that the waypoints are for.
    air: Weak<Airspace>,
    links: Option<Arc<[CustomLink]>>,
    /// The feet after the last move, to tell whether the game has moved them since.
    left_at: Option<Vec2>,
    linger_left: f64,
    /// Whether its order has had it follow the waypoints in this tick.
    is_steered: bool,
    caution: caution::Caution,
    zones: zones::ZoneWatch,
}

impl Locomotion for Flying {
    type State = State;
    type Attempt = Attempt;

    const SUSPENDED: State = State::Suspended;
    const ON_LINK: State = State::OnLink;

    fn resumed_state(&self) -> State {
        State::Idle
    }

    fn is_route_complete(&self, attempt: &Attempt) -> Option<bool> {
        Some(attempt.plan?.is_complete)
    }

    fn is_same_attempt(&self, _: &Attempt, shift: f64) -> bool {
        (self.air.upgrade()).is_some_and(|air| shift < CREEP * air.terrain().cell_size())
    }

    fn drop_route(&mut self, attempt: &mut Attempt) {
        attempt.plan.take_if(|plan| !plan.is_sidestep);
    }

    fn start_afresh(&mut self, attempt: &mut Attempt) {
        *attempt = Attempt::default();
    }

    fn leave_link(&mut self, exit: Exit, mut attempt: Option<&mut Attempt>) -> bool {
        if let (Exit::Failed(link), Some(attempt)) = (exit, &mut attempt) {
            attempt.recovery.failed_links.push(link);
        }
        self.release(None, attempt);
        true
    }

    fn halt(&mut self) {
        self.pause();
    }

    fn pause(&mut self) {
        if std::mem::take(&mut self.is_at_dash_speed) {
            self.velocity = Vec2::ZERO;
        }
    }

    fn release(&mut self, velocity: Option<Vec2>, attempt: Option<&mut Attempt>) {
        (self.velocity, self.is_at_dash_speed) = (velocity.unwrap_or_default(), false);
        self.left_at = velocity.and(self.left_at);
        if let Some(attempt) = attempt {
            attempt.plan = None;
        }
    }
}

impl Flyer {
    /// `speed` must be above zero.
    pub fn dash(&mut self, point: Vec2, speed: f64) {
        self.give(Goal::Dash { point, speed }, false);
    }

    /// For when the game has pushed the body.
    pub fn set_velocity(&mut self, velocity: Vec2) {
        self.release(Some(velocity));
    }

    pub fn is_dashing(&self) -> bool {
        matches!(self.goal(), Some(Goal::Dash { .. }))
    }

    pub fn is_at_rest(&self) -> bool {
        self.locomotion.velocity == Vec2::ZERO && !self.has_order()
    }

    /// What is left of the order's path. One that the next tick would plan is planned here too.
    pub fn path(&self, feet: Vec2, tick: &Tick) -> Path {
        self.after_link(self.flight_path(self.beyond_link(feet), tick), feet)
    }

    fn flight_path(&self, feet: Vec2, tick: &Tick) -> Path {
        let Some(order) = &self.order else {
            return Path::default();
        };
        match (order.goal, order.attempt.plan) {
            (Goal::Dash { point, speed }, _) => as_path(vec![feet, point], true, speed),
            (_, Some(plan)) => {
                let points = [&[feet], self.locomotion.waypoints.ahead()].concat();
                let Some((passage, onward)) =
                    order.attempt.onward.as_ref().filter(|_| !plan.is_sidestep)
                else {
                    return as_path(points, plan.is_complete, tick.top_speed());
                };
                let first = Leg {
                    points,
                    passage: Some(*passage),
                };
                airways::join(
                    [first].into_iter().chain(onward.iter().cloned()),
                    tick.top_speed(),
                )
            }
            (
                Goal::Point {
                    point,
                    accept_partial,
                },
                None,
            ) => tick.find_path(feet, point, accept_partial),
            (Goal::Flee { .. }, None) => Path::default(),
            (Goal::Follow { .. }, None) => (tick.target)
                .map(|target| tick.find_path(feet, target.feet, true))
                .unwrap_or_default(),
        }
    }

    /// Seconds to the last goal, by `path` to the present one. Infinite if one cannot be reached.
    pub fn remaining_time(&self, path: &Path, tick: &Tick) -> f64 {
        let Some(order) = &self.order else {
            return 0.0;
        };
        let scaled = |seconds: f64| seconds / tick.speed_multiplier.max(f64::MIN_POSITIVE);
        let mut seconds = if self.is_dashing() {
            path.duration
        } else {
            scaled(path.duration)
        };
        let mut end = path
            .points
            .last()
            .copied()
            .filter(|_| path.is_complete || !order.has_target());
        for goal in &order.queue {
            let leg = end
                .map(|from| tick.find_path(from, *goal, false))
                .unwrap_or_default();
            seconds += scaled(leg.duration);
            end = leg.points.last().copied();
        }
        end.map_or(f64::INFINITY, |_| seconds)
    }

    /// The move that the body should make this tick.
    pub fn step(&mut self, feet: Vec2, tick: &Tick) -> Vec2 {
        let is_same_air = tick
            .air
            .is_some_and(|air| Arc::as_ptr(air) == self.locomotion.air.as_ptr());
        if !is_same_air {
            self.locomotion.air = tick.air.map_or_else(Weak::new, Arc::downgrade);
            self.locomotion.zones.start_afresh();
        }
        self.notice_zones(tick);
        if self.locomotion.links.as_ref().map(Arc::as_ptr) != tick.links.map(Arc::as_ptr) {
            self.locomotion.links = tick.links.cloned();
            self.replan();
        }
        if !is_same_air
            || self
                .locomotion
                .left_at
                .is_none_or(|at| at.distance(feet) > 1.0)
            || self.is_suspended()
        {
            self.replan();
        }
        self.locomotion.is_at_dash_speed = self.is_dashing() && !self.is_suspended();
        self.locomotion.is_steered = false;
        let steered = if self.is_suspended() {
            None
        } else {
            let steered = self
                .leave_zone(feet, tick)
                .or_else(|| self.make_room(feet, tick))
                .or_else(|| self.steer(feet, tick));
            self.take_care(feet, steered, tick)
        };
        if steered.is_some()
            && self.locomotion.velocity.x.abs() > 0.2 * self.locomotion.velocity.length()
        {
            self.face(self.locomotion.velocity.x.signum() as i8);
        }
        let step = steered.unwrap_or_else(|| self.coast(feet, tick));
        self.suspension.pass(tick.dt);
        step
    }

    /// Takes in that the body, told to move by `asked` from `before`, is now at `after`.
    pub fn observe(
        &mut self,
        before: Vec2,
        asked: Vec2,
        after: Vec2,
        has_collided: bool,
        tick: &Tick,
    ) {
        self.locomotion.left_at = Some(after);
        let is_deflected =
            has_collided && after.distance(before + asked) > SHORTFALL.min(asked.length() / 2.0);
        if is_deflected && self.is_route_complete().is_none() {
            self.locomotion.velocity =
                ((after - before) / tick.dt).clamp_length_max(self.locomotion.velocity.length());
        }
        let outcome = match self.goal() {
            _ if self.is_suspended() => None,
            Some(Goal::Dash { point, .. }) if waypoints::is_at(after, point) => {
                Some(Outcome::Arrived)
            }
            Some(Goal::Dash { point, .. }) if is_deflected => {
                // A dash to a point on the floor ends a hair above it.
                Some(if after.distance(point) < 0.5 {
                    Outcome::Arrived
                } else {
                    Outcome::Stuck
                })
            }
            Some(Goal::Dash { .. }) | None => None,
            Some(_) => (self.judge(asked, after - before, after, is_deflected, tick))
                .or_else(|| self.end_of_queue()),
        };
        self.locomotion.linger_left = if asked.length() > 1e-3 {
            LINGER
        } else {
            self.locomotion.linger_left - tick.dt
        };
        if let Some(outcome) = outcome {
            if outcome != Outcome::Arrived || self.is_dashing() || self.next_goal().is_none() {
                self.locomotion.velocity = Vec2::ZERO;
            }
            self.end_order(outcome);
        }
        if self.warp_after > 0.0 {
            self.warp_if_due(after, tick);
        }
        let lingers =
            self.order.as_ref().is_some_and(Order::lingers) && self.locomotion.linger_left > 0.0;
        self.show(match () {
            () if self.is_dashing() => State::Dashing,
            () if self.locomotion.velocity.length() > 0.1 || lingers => State::Flying,
            () => State::Idle,
        });
        self.post_status(after, tick);
    }

    fn goal(&self) -> Option<Goal> {
        self.order.as_ref().map(|order| order.goal)
    }

    fn replan(&mut self) {
        if let Some(order) = &mut self.order {
            order.attempt.plan = None;
        }
    }
}

impl Tick<'_> {
    pub fn find_path(&self, from: Vec2, to: Vec2, accept_partial: bool) -> Path {
        let path = self
            .airways()
            .map(|it| it.find_path(from, to, accept_partial));
        path.unwrap_or_default()
    }

    pub fn airways(&self) -> Option<Airways> {
        Some(Airways {
            air: self.air?.clone(),
            links: self.links.cloned().unwrap_or_default(),
            speed: self.top_speed(),
            acceleration: self.acceleration(),
        })
    }

    fn top_speed(&self) -> f64 {
        self.profile.fly_speed * self.cell
    }

    fn acceleration(&self) -> f64 {
        if self.profile.acceleration == 0.0 {
            INSTANT
        } else {
            self.profile.acceleration * self.cell
        }
    }

    /// Pixels to keep from a target that the body collides with.
    fn elbow_room(&self) -> f64 {
        let radius = self.target.and_then(|target| target.solid_radius);
        (radius.zip(self.air)).map_or(0.0, |(radius, air)| radius + air.body.room().x / 2.0 + 0.5)
    }
}
