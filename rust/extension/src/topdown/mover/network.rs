//! The mover's side of a `PredictedMovementExecutor`.

use godot::prelude::*;
use surefoot_topdown::mover::Outcome;
use surefoot_topdown::order::Order;
use surefoot_topdown::unit::Issuer;

use super::Driver;
use super::orders::Target;
use crate::topdown::executors::{PredictedMovementExecutor, UnitState};

impl Driver<'_> {
    /// Whose word an order from this peer is.
    pub(super) fn issuer(&self) -> Issuer {
        let is_predicting = self
            .predicted()
            .is_some_and(|mut it| it.bind_mut().is_predicting_now());
        if is_predicting {
            Issuer::Owner
        } else {
            Issuer::Authority
        }
    }

    /// Passes on `order`, before it is obeyed, and any that were given out of the tree.
    pub(super) fn tell_executor(&mut self, order: Option<&Order>) {
        if self.parts().is_none() {
            if let Some(order) = order {
                self.untold.retain(|it| !order.supersedes(it));
                self.untold.push(order.clone());
            }
            return;
        }
        let untold = std::mem::take(&mut self.untold);
        if let Some(mut executor) = self.predicted() {
            for order in untold.iter().chain(order) {
                executor
                    .bind_mut()
                    .tell_of_order(order, self.unit.has_order());
            }
        }
    }

    pub(super) fn tick_predicted(
        &mut self,
        mut executor: Gd<PredictedMovementExecutor>,
        delta: f64,
    ) -> Option<()> {
        let turn = executor.bind_mut().begin_tick(delta);
        if let Some(position) = turn.jump {
            self.speedometer.note_jump(position);
            self.unit.halt();
            self.replan();
        }
        if turn.is_corrected {
            self.unit.note_correction();
        }
        if let Some(outcome) = turn.ending {
            self.cut_short(outcome);
        }
        self.modifiers.set_server_sums(turn.modifiers);
        self.is_suspended_remotely = turn.is_suspended;
        if let Some(facing) = turn.facing {
            self.unit.facing.set_direction(facing);
        }
        if turn.is_resumed {
            self.unit.end_endless_suspension(Issuer::Owner);
        }
        if turn.is_replica {
            self.look_on(delta);
        } else if turn.steps == 0 {
            self.wait_in_crowd();
        }
        // Scripts run between these calls, and any of them may take the executor away.
        for _ in 0..turn.steps {
            let orders = self.predicted()?.bind_mut().begin_step();
            for order in orders {
                self.obey_owner(&order);
            }
            // The server's status already tells of a stop.
            self.collect_events();
            let has_hopped = self.step(delta, turn.is_held, turn.stands_fast);
            let outcome = self.collect_events();
            let position = self.parts()?.position;
            self.predicted()?.bind_mut().end_step(
                position,
                outcome,
                self.unit.has_order(),
                has_hopped,
            );
            if outcome.is_some() {
                break;
            }
        }
        let state = UnitState {
            is_held: self.unit.is_displaced() || self.unit.is_suspended_by(Issuer::Authority),
            is_suspended: self.unit.is_suspended(),
            is_displaced: self.unit.is_displaced(),
            is_fidgeting: self.unit.is_fidgeting(),
            modifiers: self.modifiers.sums(),
            facing: (!self.properties().rotate_body).then(|| self.unit.facing.direction()),
        };
        self.predicted()?.bind_mut().end_tick(state);
        Some(())
    }

    /// The tick of a unit that another peer moves.
    pub(super) fn look_on(&mut self, delta: f64) {
        if self.unit.has_order() {
            self.cut_short(Outcome::Cancelled);
        }
        self.unit.idle();
        if let Some(parts) = self.parts_mut() {
            let (position, habitat) = (parts.body.position(), &parts.habitat);
            let motion = position - std::mem::replace(&mut parts.position, position);
            habitat
                .membership
                .stand_fast(position, habitat.origin_height, motion / delta);
        }
    }

    fn wait_in_crowd(&mut self) {
        if let Some(parts) = self.parts() {
            let membership = &parts.habitat.membership;
            membership.world.lock().crowd.wait(membership.agent);
        }
    }

    fn obey_owner(&mut self, order: &Order) {
        if order.sets_out() || *order == Order::Stop {
            self.orders += 1;
            self.on_arrived = None;
        }
        if let Order::Follow { target, .. } = order {
            let node = self.predicted().and_then(|it| it.bind().node_named(target));
            let is_fit = |it: &Gd<Node>| it.is_class(self.dimension().pick("Node2D", "Node3D"));
            self.target = node.filter(is_fit).and_then(Target::new);
        }
        self.obey(order, Issuer::Owner);
    }
}
