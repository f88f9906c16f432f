//! From a press to an order.

use godot::prelude::*;
use surefoot_topdown::mover::Goal;
use surefoot_topdown::order::{Finish, Order};
use surefoot_topdown::space::{Vec2, Vec3, flat, with_height};

use super::approach::{Approach, Intent};
use super::pick::{self, Aim};
use super::{Clicker, Press, REORDER_DISTANCE, REORDER_TIME};
use crate::support::warnings::label;
use crate::topdown::body::{Body, Outline};
use crate::topdown::checks::Checks;
use crate::topdown::marker;
use crate::topdown::mover::AnyMover;
use crate::topdown::unit;

/// The room between a unit and the one that it is sent to stand beside.
const BESIDE: f64 = 0.2;

/// The unit that an input node gives orders to. Any script may free either part.
pub struct Commanded {
    pub body: Body,
    pub mover: AnyMover,
}

impl Commanded {
    /// None once a script has taken it away.
    pub fn if_present(&self) -> Option<&Self> {
        (self.body.is_in_tree() && self.mover.node().is_some()).then_some(self)
    }
}

impl Clicker<'_> {
    /// Adds a mover if there is none.
    pub(super) fn find_unit(&mut self) -> Option<Commanded> {
        let Some(body) = Body::of(&self.node(), self.dimension()) else {
            self.complain("body", unit::no_body(self.dimension()));
            return None;
        };
        let mover = self.call_out(|| AnyMover::find_or_add(&body))?;
        Some(Commanded { body, mover })
    }

    pub(super) fn tick(&mut self) -> Option<()> {
        let is_steering =
            self.pointer.is_held && self.steered_to.is_some() && self.properties().hold_to_move;
        if self.press.is_none() && self.approach.is_none() && !is_steering {
            return None;
        }
        let node = self.node();
        self.since_order += node.get_physics_process_delta_time();
        let (press, approach) = (self.press.take(), self.approach.take());
        let unit = self.find_unit()?;
        if !self.call_out(|| unit.mover.with(|it| it.is_owner(&node)))? {
            self.log(|| "ignored, since another peer owns the unit".into());
            return None;
        }
        self.approach = approach;
        match press {
            // A blocker may have taken the mouse on the very event that this node saw first.
            Some(Press::Click { aim, is_queued }) if !self.is_blocked(true) => {
                self.click_on(unit.if_present()?, aim, is_queued)
            }
            Some(Press::Command(target)) => {
                self.command(&unit, target.get().filter(|it| it.is_inside_tree())?)
            }
            _ if is_steering => self.steer(unit.if_present()?),
            _ => None,
        };
        let approach = self.approach.take()?;
        self.approach = self.pursue(approach, unit.if_present()?);
        None
    }

    /// Sends the unit as near to `position` as it can get.
    pub(super) fn order(
        &mut self,
        unit: &Commanded,
        position: Vec3,
        order: impl FnOnce(Goal, Finish) -> Order,
    ) {
        self.since_order = 0.0;
        let goal = Goal {
            destination: position,
            accept_partial: true,
        };
        self.call_out(|| {
            unit.mover.with(|it| {
                let finish = Finish {
                    stop_distance: it.properties().stop_distance,
                    facing: None,
                };
                it.command(order(goal, finish), None);
            })
        });
    }

    pub(super) fn log(&self, text: impl FnOnce() -> String) {
        if self.properties().debug_logs {
            godot_print!(
                "{} \"{}\": {}",
                self.node().get_class(),
                label(&self.node()),
                text()
            );
        }
    }

    pub(super) fn complain_of_call(&mut self, target: &str, method: &str) {
        self.complain(
            method,
            format!(
                "{method} cannot be called on \"{target}\". Declare it with one argument, the unit"
            ),
        );
    }

    fn click_on(&mut self, unit: &Commanded, aim: Aim, is_queued: bool) -> Option<()> {
        let properties = self.properties();
        let collider = aim.collider(&unit.body, properties.click_mask);
        match &collider {
            Some(collider) if self.engage(unit, collider) => return None,
            Some(_) => {}
            None => self.log(|| "hit nothing on click_mask".into()),
        }
        unit.if_present()?;
        let ground = aim.ground(&unit.body, properties.ground_mask);
        let other = collider
            .into_iter()
            .chain(ground.as_ref().and_then(|it| it.node.clone()))
            .find(|it| it.is_instance_valid() && pick::is_unit(it));
        let Some(position) = other
            .and_then(|it| beside(unit, it))
            .or(ground.map(|it| it.position))
        else {
            self.log(|| "did nothing, since the ray met no body on ground_mask".into());
            return None;
        };
        self.move_on_ground(unit, position, is_queued);
        None
    }

    fn command(&mut self, unit: &Commanded, target: Gd<Node>) -> Option<()> {
        if !self.engage(unit, &target) && target.is_instance_valid() {
            let position = beside(unit.if_present()?, target)?;
            self.move_on_ground(unit, position, false);
        }
        self.steered_to = None;
        None
    }

    /// Begins to approach what `collider` belongs to, if that is hostile or interactable.
    fn engage(&mut self, unit: &Commanded, collider: &Gd<Node>) -> bool {
        let (name, body) = (label(collider), unit.body.node());
        let target = pick::subject(collider, &body);
        let is_interactable = target
            .as_ref()
            .is_some_and(|it| pick::is_interactable(&it.node()));
        let is_hostile = target.as_ref().is_some_and(|target| {
            let name = target.node().get_name().to_string();
            self.call_out(|| pick::is_hostile(target.node(), &body))
                .unwrap_or_else(|| {
                    self.complain_of_call(&name, "is_hostile_to");
                    false
                })
        });
        self.log(|| {
            format!("hit \"{name}\", hostile: {is_hostile}, interactable: {is_interactable}")
        });
        let Some(target) = target.filter(|it| it.is_in_tree() && (is_hostile || is_interactable))
        else {
            return false;
        };
        let (intent, verb) = if is_hostile {
            (Intent::Attack, "attack")
        } else {
            (Intent::Interact, "interact with")
        };
        self.log(|| format!("going to {verb} \"{}\"", target.node().get_name()));
        let orders = unit.mover.with(|it| it.orders()).unwrap_or(0);
        if !self
            .approach
            .as_ref()
            .is_some_and(|it| it.is_same(&target, intent, orders))
        {
            self.approach = Some(Approach::new(target, intent, orders));
        }
        true
    }

    fn steer(&mut self, unit: &Commanded) -> Option<()> {
        if self.since_order < REORDER_TIME
            || unit.mover.with(|it| it.unit.mover.is_busy())?
            || self.is_blocked(false)
        {
            return None;
        }
        let position = self
            .aim()?
            .ground(&unit.if_present()?.body, self.properties().ground_mask)?
            .position;
        if self.steered_to?.distance(position) > REORDER_DISTANCE {
            self.steered_to = Some(position);
            self.order(unit, position, Order::moving);
            self.emit("move_ordered", &[self.dimension().to_variant(position)]);
        }
        None
    }

    fn move_on_ground(&mut self, unit: &Commanded, position: Vec3, is_queued: bool) {
        (self.steered_to, self.approach) = ((!is_queued).then_some(position), None);
        self.order(
            unit,
            position,
            if is_queued {
                Order::Queue
            } else {
                Order::moving
            },
        );
        let (node, dimension) = (self.node(), self.dimension());
        self.log(|| format!("moving to {}", dimension.to_variant(position)));
        if self.properties().spawn_move_marker && unit.body.is_in_tree() {
            self.call_out(|| marker::spawn(unit.body.node(), dimension, position));
        }
        if node.is_instance_valid() {
            self.emit("move_ordered", &[dimension.to_variant(position)]);
        }
    }
}

/// The ground on this unit's side of `other`.
fn beside(unit: &Commanded, other: Gd<Node>) -> Option<Vec3> {
    let outline = Outline::of(&other);
    let feet = Body::new(other)?.position() - Vec3::Y * outline.origin_height;
    let radius = Outline::of(&unit.body.node()).radius;
    let room = if outline.radius > 0.0 {
        outline.radius + radius
    } else {
        2.0 * radius
    } + BESIDE;
    Some(
        feet + with_height(
            flat(unit.body.position() - feet).normalize_or(Vec2::X) * room,
            0.0,
        ),
    )
}
