//! A flyer in a crowd: what it tells the others, and the place that it goes to in place of its goal.

use crate::agent::Outcome;
use crate::agent::order::{Goal, Order};
use crate::avoidance::{Activity, Company, Destination, Medium, Place, Status};
use crate::flight::Airspace;
use crate::flight::attempt::Attempt;
use crate::flight::waypoints::Handling;
use crate::geometry::Vec2;

use super::{Flyer, Tick};

/// What a search has found when there is no way to the goal.
#[derive(Clone, Copy, Debug)]
pub(in crate::flight) struct CutOff {
    pub goal: Vec2,
    /// As near as it can get.
    pub end: Vec2,
}

impl Order<Attempt> {
    /// Its place, while its goal is at `goal`.
    pub(super) fn place(&self, goal: Vec2, company: &Company, tick: &Tick) -> Place {
        if !self.queue.is_empty() {
            return Place::Goal;
        }
        company.place_for(self.attempt.cut_off.map_or(goal, |it| it.end), tick.cell)
    }
}

impl Tick<'_> {
    /// For going in `direction`, no faster than its crowd lets it.
    pub(super) fn handling_among(&self, company: &Company, direction: Vec2) -> Handling {
        let handling = self.handling();
        Handling {
            speed: handling.speed.min(company.advice.top_speed(direction)),
            ..handling
        }
    }
}

impl Flyer {
    /// The move that takes one with no order to where it is not too near the others.
    pub(super) fn make_room(&mut self, feet: Vec2, tick: &Tick) -> Option<Vec2> {
        let to = self.company.room().filter(|_| self.order.is_none())?;
        let air = tick.air.filter(|it| it.has_clear_line(feet, to))?;
        let flying = &mut self.locomotion;
        flying.waypoints.straight(feet, to);
        flying.waypoints.beyond = None;
        Some((flying.waypoints).steer(feet, &mut flying.velocity, 0.0, tick.handling(), &air.body))
    }

    /// Whether the end of its path is where an order to a point ends.
    pub(super) fn is_placed(&self, tick: &Tick) -> bool {
        self.order.as_ref().is_none_or(|order| {
            let (Some(goal), Some(plan)) = (order.goal.point(), order.attempt.plan) else {
                return true;
            };
            let place = order.place(goal, &self.company, tick);
            place != Place::Undecided && place.point().unwrap_or(goal).distance(plan.aim) < 0.5
                || !self.company.is_in_crowd()
        })
    }

    /// How an order to a point ends if the queue for it has no room further on.
    pub(super) fn end_of_queue(&self) -> Option<Outcome> {
        let is_over = self.company.advice.is_at_end_of_queue && !self.has_target();
        Some(Outcome::at_end(
            self.is_route_complete().filter(|_| is_over)?,
        ))
    }

    /// Posts what the crowd needs to know.
    pub(super) fn post_status(&mut self, feet: Vec2, tick: &Tick) {
        let (Some(traits), Some(air)) = (self.company.traits, tick.air) else {
            return;
        };
        let goal_id = self.note_goal(traits);
        let flying = &self.locomotion;
        let speed = Some(flying.velocity.length())
            .filter(|it| *it > 0.1)
            .unwrap_or(0.0);
        let is_held = self.is_suspended() || tick.speed_multiplier == 0.0;
        let activity = match &self.order {
            None if !is_held && (speed == 0.0 || self.company.room().is_some()) => Activity::Idle,
            _ if is_held && speed == 0.0 => Activity::Fixed,
            _ => Activity::Busy,
        };
        let next = (flying.waypoints.ahead().first())
            .filter(|_| flying.is_steered && !flying.waypoints.is_over(feet) && !is_held);
        let way = next.map_or(Vec2::ZERO, |it| *it - feet);
        let handling = tick.handling();
        self.company.status = Some(Status {
            traits,
            medium: Medium::Air(air.clone()),
            layers: self.layers,
            feet,
            size: air.spec().outline.bounds().size(),
            activity,
            is_airborne: false,
            way,
            heading: way.normalize_or_zero(),
            speed,
            top_speed: handling.speed,
            braking_time: handling.speed / handling.acceleration,
            goal_id,
            footwork: Default::default(),
            destination: self
                .destination(tick)
                .filter(|_| activity == Activity::Busy),
        });
    }

    fn destination(&self, tick: &Tick) -> Option<Destination> {
        let order = self.order.as_ref().filter(|it| it.queue.is_empty())?;
        let (goal, distance) = match order.goal {
            Goal::Point { point, .. } => (point, 0.0),
            Goal::Follow { distance } => (tick.target?.feet, distance.max(tick.elbow_room())),
            Goal::Flee { .. } => (tick.target?.feet, 0.0),
            Goal::Dash { .. } => return None,
        };
        let cut_off = order.attempt.cut_off;
        let is_in_range = |it: &Vec2| it.abs().max_element() <= crate::limits::MAX_COORDINATE;
        Some(Destination {
            anchor: Some(cut_off.map_or(goal, |it| it.end)).filter(is_in_range)?,
            floor: None,
            is_cut_off: cut_off.is_some(),
            distance: if cut_off.is_some() { 0.0 } else { distance },
            side: if cut_off.is_none() && order.has_target() {
                self.side
            } else {
                0
            },
            can_pass: true,
            only_queues: self.is_fleeing(),
        })
    }
}

impl Airspace {
    /// `point`, or the nearest place to it where the body fits.
    pub(crate) fn nudged(&self, point: Vec2) -> Option<Vec2> {
        self.body.pushed_out(point)
    }

    /// Whether the body can hover at `point` for ever, and fly straight from there to `middle`.
    pub(crate) fn is_perch(&self, point: Vec2, middle: Vec2) -> bool {
        let body = self
            .spec()
            .outline
            .bounds()
            .plus(crate::geometry::Aabb::at(point));
        self.has_clear_line(point, middle)
            && (self.terrain().moment()).is_none_or(|it| !it.is_exposed(body, self.spec().mask))
    }
}
