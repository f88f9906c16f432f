//! Walking into range and sight of a target that may move, and turning to it.

use std::f64::consts::TAU;

use godot::prelude::*;
use surefoot_topdown::navmesh::Walkable;
use surefoot_topdown::order::Order;
use surefoot_topdown::space::{STOREY, Vec2, Vec3, flat, flat_distance, with_height};

use super::command::Commanded;
use super::{Clicker, REORDER_DISTANCE, REORDER_TIME, pick};
use crate::topdown::body::{Body, Filter, Outline};

/// How far above its feet a unit looks from, and the least height that it looks at.
const EYE_HEIGHT: f64 = 0.9;
const AIM_HEIGHT: f64 = 0.3;
/// A target may be set this deep into a wall.
const INSET: f64 = 0.08;
/// The cosine of the angle within which it faces its target.
const FACING: f64 = 0.996;
/// A target that circles it faster than it turns is acted on after this many turns.
const MAX_TURNS: u8 = 3;
/// The places round a target that it tries, if the nearest has no view of it.
const VANTAGE_POINTS: u8 = 12;

/// What the unit does when it gets there.
#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Attack,
    Interact,
}

/// A walk to a target.
pub struct Approach {
    target: Body,
    intent: Intent,
    /// Where the target was when the mover was last sent.
    sent_for: Option<Vec3>,
    /// The mover's count of orders after that. Any other means that someone else has taken over.
    orders: u64,
    /// Those left to try, the nearest last.
    vantage_points: Option<Vec<Vec3>>,
    /// Above 0 once it has stopped in range.
    turns: u8,
}

impl Approach {
    pub fn new(target: Body, intent: Intent, orders: u64) -> Self {
        Self {
            target,
            intent,
            sent_for: None,
            orders,
            vantage_points: None,
            turns: 0,
        }
    }

    pub fn is_same(&self, target: &Body, intent: Intent, orders: u64) -> bool {
        self.target.is_in_tree()
            && self.target.node() == target.node()
            && (self.intent, self.orders) == (intent, orders)
    }

    fn is_part(&self, node: &Gd<Node>) -> bool {
        *node == self.target.node() || self.target.node().is_ancestor_of(node)
    }
}

impl Clicker<'_> {
    /// One tick. Returns the approach unless it has ended.
    pub(super) fn pursue(&mut self, mut approach: Approach, unit: &Commanded) -> Option<Approach> {
        let (orders, has_order, is_busy) = unit.mover.with(|it| {
            (
                it.orders(),
                it.unit.has_order(),
                it.unit.mover.is_busy() || it.unit.is_on_link(),
            )
        })?;
        if orders != approach.orders {
            return None;
        }
        if !approach.target.is_in_tree() {
            self.call_out(|| unit.mover.with(|it| it.command(Order::Stop, None)));
            return None;
        }
        let properties = self.properties();
        let range = if approach.intent == Intent::Attack {
            properties.attack_range
        } else {
            properties.interact_range
        };
        let (from, to) = (unit.body.position(), approach.target.position());
        let has_ended = approach.sent_for.is_some() && !has_order;
        let is_near = || {
            is_within(from, to, range) && self.sees(unit, from, &approach)
                || has_ended && self.touches(unit, &approach, range)
        };
        if approach.turns > 0 || !unit.mover.with(|it| it.unit.is_on_link())? && is_near() {
            return self.turn_and_act(approach, unit);
        }
        let has_moved = approach
            .sent_for
            .is_none_or(|it| it.distance(to) > REORDER_DISTANCE);
        let destination = if approach.sent_for.is_none()
            || has_moved && !is_busy && self.since_order >= REORDER_TIME
        {
            (approach.sent_for, approach.vantage_points) = (Some(to), None);
            to
        } else if has_ended && !has_moved {
            let mut points = approach
                .vantage_points
                .take()
                .unwrap_or_else(|| self.vantage_points(unit, &approach, range));
            let Some(point) = points.pop() else {
                self.log(|| {
                    format!(
                        "could not get within range and sight of \"{}\"",
                        approach.target.node().get_name()
                    )
                });
                return None;
            };
            approach.vantage_points = Some(points);
            point
        } else {
            return Some(approach);
        };
        self.order(unit, destination, |goal, _| Order::Move(goal));
        // A handler may have given an order of its own.
        approach.orders += 1;
        Some(approach)
    }

    /// Whether no wall would be between the target and the unit, with its origin at `from`.
    fn sees(&self, unit: &Commanded, from: Vec3, approach: &Approach) -> bool {
        let (body, dimension) = (unit.body.node(), self.dimension());
        let feet = from.y - Outline::of(&body).origin_height;
        let to = approach.target.position();
        let eye = dimension.pick(from, from.with_y(feet + EYE_HEIGHT));
        let aim = dimension.pick(
            to,
            to.with_y((to.y + AIM_HEIGHT).max(eye.y.min(to.y + EYE_HEIGHT))),
        );
        let mask = if unit.body.has_physics() {
            Filter::of(&body).mask
        } else {
            self.properties().click_mask
        };
        let stops =
            |it: &Gd<Node>| approach.is_part(it) || !pick::is_area(it) && !pick::is_unit(it);
        let hit = pick::cast(&unit.body, eye, aim, mask, &stops);
        hit.is_none_or(|it| {
            it.node.is_some_and(|it| approach.is_part(&it)) || it.position.distance(aim) < INSET
        })
    }

    /// A target wider than the range can only be reached at its surface.
    fn touches(&self, unit: &Commanded, approach: &Approach, range: f64) -> bool {
        let height = self
            .dimension()
            .pick(0.0, 0.5 - Outline::of(&unit.body.node()).origin_height);
        let from = unit.body.position() + Vec3::Y * height;
        let stops = |it: &Gd<Node>| approach.is_part(it) || !pick::is_area(it);
        let hit = pick::cast(
            &unit.body,
            from,
            approach.target.position(),
            self.properties().click_mask,
            &stops,
        );
        hit.is_some_and(|hit| {
            hit.node.is_some_and(|it| approach.is_part(&it)) && is_within(from, hit.position, range)
        })
    }

    /// The navmesh nearest to a target that stands by a wall may be on the wrong side of that.
    fn vantage_points(&mut self, unit: &Commanded, approach: &Approach, range: f64) -> Vec<Vec3> {
        const MOST_TRIED: usize = 3;
        let Some((feet, _, map, layers)) = self
            .call_out(|| unit.mover.with(|it| it.footing()))
            .flatten()
            .filter(|_| unit.if_present().is_some() && approach.target.is_in_tree())
        else {
            return Vec::new();
        };
        let (target, lift) = (approach.target.position(), unit.body.position() - feet);
        let around = |it: u8| {
            target
                + with_height(
                    Vec2::from_angle(TAU * f64::from(it) / f64::from(VANTAGE_POINTS)) * 0.9 * range,
                    0.0,
                )
        };
        let on_mesh: Vec<_> = (0..VANTAGE_POINTS)
            .filter_map(|it| map.lock().ground(layers).nearest(around(it), range / 2.0))
            .map(|it| it.position)
            .collect();
        let is_fit =
            |&it: &Vec3| is_within(it, target, range) && self.sees(unit, it + lift, approach);
        let mut points: Vec<_> = on_mesh.into_iter().filter(is_fit).collect();
        points.sort_by(|a, b| b.distance(feet).total_cmp(&a.distance(feet)));
        points.split_off(points.len().saturating_sub(MOST_TRIED))
    }

    fn turn_and_act(&mut self, mut approach: Approach, unit: &Commanded) -> Option<Approach> {
        if approach.turns == 0 {
            self.call_out(|| unit.mover.with(|it| it.command(Order::Stop, None)));
            approach.orders += 1;
        }
        let to = approach
            .target
            .is_in_tree()
            .then(|| approach.target.position())?;
        let direction = flat(to - unit.if_present()?.body.position()).try_normalize();
        let (orders, facing, is_turning, is_busy) = unit.mover.with(|it| {
            (
                it.orders(),
                it.facing(),
                it.unit.facing.is_turning(),
                it.unit
                    .is_suspended_by(surefoot_topdown::unit::Issuer::Authority)
                    || it.unit.is_displaced(),
            )
        })?;
        let is_facing = direction.is_none_or(|it| it.dot(facing) >= FACING)
            || approach.turns >= MAX_TURNS && !is_turning;
        if orders == approach.orders && (!is_facing || is_busy) {
            if approach.turns == 0 || !is_turning && !is_facing {
                approach.turns += 1;
                self.call_out(|| unit.mover.with(|it| it.command(Order::Face(to), None)));
            }
            if is_busy {
                // It may be out of range by the time that it can act.
                (approach.turns, approach.sent_for) = (0, None);
            }
            return Some(approach);
        }
        let mut target = approach.target.node();
        if approach.intent == Intent::Interact && target.has_method("interact") {
            let (name, body) = (target.get_name().to_string(), unit.body.node());
            if !self.call_out(|| target.try_call("interact", vslice![body]).is_ok()) {
                self.complain_of_call(&name, "interact");
            }
        }
        if target.is_instance_valid() {
            let signal = if approach.intent == Intent::Attack {
                "attack_requested"
            } else {
                "interacted"
            };
            self.emit(signal, vslice![target]);
        }
        None
    }
}

/// Along the ground, so that it does not matter where in each body its origin is.
fn is_within(from: Vec3, to: Vec3, range: f64) -> bool {
    flat_distance(from, to) <= range && (from.y - to.y).abs() <= range.max(STOREY)
}
