//! What an order asks of a flyer in each tick, and what to try when the body fails at it.

use crate::agent::order::{Goal, REPATH_INTERVAL};
use crate::agent::{Outcome, warp};
use crate::flight::attempt::Plan;
use crate::geometry::Vec2;

use super::{CutOff, Flyer, Tick};

/// Seconds between two searches for a target that is out of reach.
const RETRY_INTERVAL: f64 = 0.5;

impl Flyer {
    /// The move that the order calls for, if it calls for any.
    pub(super) fn steer(&mut self, feet: Vec2, tick: &Tick) -> Option<Vec2> {
        let is_fleeing = self.is_fleeing();
        let order = self.order.as_mut()?;
        order.pass(tick.dt);
        let (goal, accept_partial, mut stand_off) = match order.goal {
            Goal::Dash { point, speed } => {
                self.locomotion.velocity = (point - feet).normalize_or_zero() * speed;
                return Some((point - feet).clamp_length_max(speed * tick.dt));
            }
            Goal::Point {
                point,
                accept_partial,
            } => (point, accept_partial, 0.0),
            Goal::Follow { .. } | Goal::Flee { .. } if order.is_resting() => return None,
            Goal::Flee { .. } => (tick.target?.feet, false, 0.0),
            Goal::Follow { distance } => (tick.target?.feet, true, distance.max(tick.elbow_room())),
        };
        let Some(air) = tick.air else {
            if !tick.is_baking {
                self.end_order(Outcome::Unreachable);
            }
            return None;
        };
        let mut place = order.place(goal, &self.company, tick).point();
        let mut aim = place.unwrap_or(goal);
        let has_goal_moved =
            place.is_some() && order.attempt.cut_off.is_some_and(|it| it.goal != goal);
        let mut is_due =
            (order.attempt.plan).is_none_or(|it| has_goal_moved && it.age >= RETRY_INTERVAL);
        if let Some(plan) = order
            .attempt
            .plan
            .as_mut()
            .filter(|plan| !plan.is_sidestep && plan.aim != aim)
        {
            let interval = if plan.is_complete {
                REPATH_INTERVAL
            } else {
                RETRY_INTERVAL
            };
            let in_sight = air.eased(aim).filter(|aim| {
                plan.is_complete
                    && !is_fleeing
                    && order.attempt.onward.is_none()
                    && self.locomotion.waypoints.is_on_last_leg()
                    && air.has_clear_line(feet, *aim)
                    && tick.is_out_of_traffic(air, [feet, *aim])
                    && air.body.zones.tolls().along(&[feet, *aim]) == 0.0
            });
            if let Some(end) = in_sight {
                self.locomotion.waypoints.straight(feet, end);
                plan.aim = aim;
            } else {
                is_due = plan.age >= interval;
            }
        }
        if is_due && self.ticket.is_served() {
            if place.is_some() {
                let path = tick.find_path(feet, goal, true);
                let end = path.points.last().filter(|_| !path.is_complete);
                order.attempt.cut_off = end.map(|end| CutOff { goal, end: *end });
                place = (order.place(goal, &self.company, tick).point())
                    .filter(|_| path.is_complete || accept_partial);
                aim = place.unwrap_or(goal);
            }
            let points = &mut self.locomotion.waypoints.points;
            order.attempt.onward = None;
            self.locomotion.caution.detour = None;
            let is_complete = if let Goal::Flee { distance } = order.goal {
                *points = air.escape(feet, aim, distance);
                true
            } else if let Some(mut legs) = (tick.links.and_then(|_| tick.airways()))
                .and_then(|it| it.legs(feet, aim, |link| order.attempt.recovery.allows(link)))
            {
                let first = legs.remove(0);
                *points = first.points;
                order.attempt.onward = first.passage.map(|it| (it, legs));
                true
            } else {
                let (is_complete, detour) =
                    air.find_way([feet, aim], accept_partial, tick.planned_handling(), points);
                self.locomotion.caution.detour = detour;
                is_complete
            };
            if self.locomotion.waypoints.points.is_empty() {
                let outcome = Outcome::failure(order.attempt.recovery.has_had_setbacks());
                if order.has_passed_waypoint {
                    self.locomotion.velocity = Vec2::ZERO;
                }
                self.end_order(outcome);
                return None;
            }
            self.locomotion.waypoints.begin();
            if place.is_none() {
                let end = self.locomotion.waypoints.points.last().copied();
                order.attempt.cut_off = (end
                    .filter(|_| !is_complete && self.company.is_in_crowd()))
                .map(|end| CutOff { goal, end });
            }
            order.attempt.plan = Some(Plan {
                aim,
                age: 0.0,
                is_complete: is_complete && order.attempt.cut_off.is_none(),
                is_sidestep: false,
            });
        }
        let plan = order.attempt.plan.as_mut()?;
        plan.age += tick.dt;
        let (plan, has_link_ahead) = (*plan, order.attempt.onward.is_some());
        self.tell_reachable(plan.is_complete);
        self.locomotion.waypoints.beyond = (self.next_goal()).filter(|next| {
            plan.is_complete && !plan.is_sidestep && !has_link_ahead && next.is_finite()
        });
        if !plan.is_complete || plan.is_sidestep || is_fleeing || has_link_ahead || place.is_some()
        {
            stand_off = 0.0;
        } else if feet.distance(aim) <= stand_off && air.has_clear_line(feet, aim) {
            return None;
        }
        let air = self.locomotion.caution.detour.as_ref().unwrap_or(air);
        let way = (self.locomotion.waypoints.ahead().first()).map_or(Vec2::ZERO, |it| *it - feet);
        self.locomotion.is_steered = true;
        Some((self.locomotion.waypoints).steer(
            feet,
            &mut self.locomotion.velocity,
            stand_off,
            tick.handling_among(&self.company, way),
            &air.body,
        ))
    }

    /// One tick with no steering.
    pub(super) fn coast(&mut self, feet: Vec2, tick: &Tick) -> Vec2 {
        if let Some(share) = self.suspension.knockback_fade(tick.dt) {
            let step = self.locomotion.velocity * tick.dt;
            self.locomotion.velocity *= (1.0 - (1.0 - share) / share).max(0.0);
            return step;
        }
        if self.locomotion.velocity != Vec2::ZERO {
            self.locomotion.velocity = self
                .locomotion
                .velocity
                .move_towards(Vec2::ZERO, tick.acceleration() * tick.dt);
            if (tick.air).is_some_and(|air| {
                !air.body
                    .can_drift(feet, feet + self.locomotion.velocity * tick.dt)
            }) {
                self.locomotion.velocity = Vec2::ZERO;
            }
        }
        self.locomotion.velocity * tick.dt
    }

    /// How the order ends after a tick along its path, if it does.
    pub(super) fn judge(
        &mut self,
        asked: Vec2,
        moved: Vec2,
        at: Vec2,
        is_deflected: bool,
        tick: &Tick,
    ) -> Option<Outcome> {
        let (has_target, is_placed) = (self.has_target(), self.is_placed(tick));
        let (order, air) = (self.order.as_mut()?, tick.air?);
        let plan = order.attempt.plan?;
        if self.locomotion.waypoints.is_over(at) {
            if let Some((passage, _)) = order.attempt.onward.take().filter(|_| !plan.is_sidestep) {
                self.release(None);
                self.enter_link(passage);
                return None;
            }
            order.attempt.plan.take_if(|plan| plan.is_sidestep);
            let result = Outcome::at_end(plan.is_complete);
            return (!plan.is_sidestep && !has_target && is_placed).then_some(result);
        }
        let is_against_target = has_target && at.distance(plan.aim) < 2.5 * tick.elbow_room();
        let next = *self.locomotion.waypoints.ahead().first()?;
        // Far from the origin, a move can be too small for the engine's positions to show.
        let moved = if is_deflected && !is_against_target {
            moved
        } else {
            asked
        };
        if order
            .attempt
            .recovery
            .stall
            .is_blocked(asked, moved, tick.dt)
        {
            let remaining = if plan.is_sidestep {
                f64::MAX
            } else {
                self.locomotion.waypoints.remaining(at)
            };
            let Some(aside) = order.attempt.recovery.sidestep(at, remaining, tick.cell) else {
                return Some(Outcome::Stuck);
            };
            let way = (next - at).normalize_or_zero();
            self.locomotion.velocity = Vec2::ZERO;
            self.locomotion
                .waypoints
                .straight(at, air.advance(at, at + (way.perp() * aside - way * 2.0)));
            order.attempt.plan = Some(Plan {
                is_sidestep: true,
                ..plan
            });
        } else if is_deflected && plan.age > REPATH_INTERVAL && !air.has_clear_line(at, next) {
            order.attempt.plan = None;
        }
        None
    }

    pub(super) fn warp_if_due(&mut self, feet: Vec2, tick: &Tick) -> Option<()> {
        let (Goal::Follow { distance }, air) = (self.goal()?, tick.air?) else {
            return None;
        };
        let (target, gap) = (tick.target?.feet, distance.max(tick.elbow_room()));
        let is_near =
            |to: Vec2| feet.distance(to) <= gap + tick.cell && air.has_clear_line(feet, to);
        if !self.is_warp_due(feet, is_near(target), tick.cell, tick.dt) {
            return None;
        }
        let anchor = air.place_near(target).filter(|it| !is_near(*it))?;
        let sides = warp::sides(anchor, gap.max(air.body.room().x), feet);
        let place = sides.into_iter().find(|it| air.body.is_clear(anchor, *it));
        self.warp_to(place.unwrap_or(anchor));
        Some(())
    }

    pub(super) fn end_order(&mut self, outcome: Outcome) {
        if outcome == Outcome::Stuck {
            self.dead_end = self
                .order
                .as_ref()
                .and_then(|it| it.attempt.recovery.blocked_at);
        }
        self.conclude(outcome);
    }
}
