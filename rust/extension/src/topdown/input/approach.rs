//! Walking into range of a target that may move.

use crate::support::reentry::Reentrant;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use surefoot_topdown::space::{STOREY, flat_distance};

use super::pick::{Intent, Ray};
use super::{ClickInput, REORDER_DISTANCE, REORDER_TIME};
use crate::support::node_ref::NodeRef;
use crate::topdown::convert::to_core;
use crate::topdown::mover::ClickToMove;
use crate::topdown::unit;

pub struct Approach {
    target: NodeRef<Node3D>,
    intent: Intent,
    /// Where the mover was last sent.
    sent_to: Option<Vector3>,
    /// The mover's count of orders after that. Any other means that someone else has taken over.
    orders: u64,
}

impl Approach {
    pub fn new(target: &Gd<Node3D>, intent: Intent, mover: &Gd<ClickToMove>) -> Self {
        Self {
            target: NodeRef::new(Some(target)),
            intent,
            sent_to: None,
            orders: mover.bind().orders(),
        }
    }
}

impl ClickInput {
    pub(super) fn approach(
        &mut self,
        mut approach: Approach,
        body: &Gd<CharacterBody3D>,
        mut mover: Gd<ClickToMove>,
    ) {
        if mover.bind().orders() != approach.orders {
            return;
        }
        let Some(target) = approach.target.get().filter(|it| it.is_inside_tree()) else {
            let _reentrant = (self.keep_alive(), self.base_mut());
            return mover.bind_mut().stop();
        };
        let range = match approach.intent {
            Intent::Attack => self.attack_range,
            Intent::Interact => self.interact_range,
        };
        let (from, to) = (body.get_global_position(), target.get_global_position());
        let (has_order, is_busy) = {
            let mover = mover.bind();
            (mover.core().has_order(), mover.core().is_busy())
        };
        let has_ended = approach.sent_to.is_some() && !has_order;
        if is_within(from, to, range) || has_ended && self.touches(body, &target, range) {
            return self.act(approach.intent, target, body, mover);
        }
        let has_moved = approach
            .sent_to
            .is_none_or(|it| it.distance_to(to) > REORDER_DISTANCE);
        if approach.sent_to.is_none() || has_moved && !is_busy && self.since_order >= REORDER_TIME {
            self.order(&mut mover, to);
            if !mover.is_instance_valid() {
                return;
            }
            (approach.sent_to, approach.orders) = (Some(to), mover.bind().orders());
        } else if has_ended && !has_moved {
            return self.log(|| {
                format!(
                    "could not get within {range} m of \"{}\"",
                    target.get_name()
                )
            });
        }
        self.approach = Some(approach);
    }

    /// A target wider than the range can only be reached at its surface.
    fn touches(&self, body: &Gd<CharacterBody3D>, target: &Gd<Node3D>, range: f64) -> bool {
        let is_target = |node: &Gd<Node>| {
            node.instance_id() == target.instance_id() || target.is_ancestor_of(node)
        };
        let from =
            body.get_global_position() + Vector3::UP * (0.5 - unit::origin_height(body) as f32);
        let hit = Ray {
            from,
            to: target.get_global_position(),
        }
        .cast(body, self.click_mask.0, Some(&is_target));
        hit.is_some_and(|hit| {
            hit.node.as_ref().is_some_and(is_target) && is_within(from, hit.position, range)
        })
    }

    fn act(
        &mut self,
        intent: Intent,
        mut target: Gd<Node3D>,
        body: &Gd<CharacterBody3D>,
        mut mover: Gd<ClickToMove>,
    ) {
        let reentrant = (self.keep_alive(), self.base_mut());
        mover.bind_mut().stop();
        let is_called = intent == Intent::Interact
            && target.is_instance_valid()
            && body.is_instance_valid()
            && target.has_method("interact");
        let has_failed = is_called && target.try_call("interact", vslice![*body]).is_err();
        drop(reentrant);
        if has_failed {
            self.complain_of_call(&target, "interact");
        }
        match intent {
            _ if !target.is_instance_valid() => {}
            Intent::Attack => self.signals().attack_requested().emit(&target),
            Intent::Interact => self.signals().interacted().emit(&target),
        }
    }
}

/// Along the ground, so that it does not matter where in each body its origin is.
fn is_within(from: Vector3, to: Vector3, range: f64) -> bool {
    let (from, to) = (to_core(from), to_core(to));
    flat_distance(from, to) <= range && (from.y - to.y).abs() <= range.max(STOREY)
}
