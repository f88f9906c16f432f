//! What the mover and the executor tell each other, in each tick and about each order.

use surefoot_topdown::mover::Outcome;
use surefoot_topdown::net::Status;
use surefoot_topdown::order::Order;
use surefoot_topdown::space::{Vec2, Vec3};

use super::{PredictedMovementExecutor, Role, relay};
use crate::topdown::checks::Checks;

/// How long after a motion of its own accord the owner waits for the server to make it too.
const GRACE: f64 = 0.5;

/// What the mover is to do in one tick.
pub struct Turn {
    pub steps: u32,
    pub ending: Option<Outcome>,
    /// Where the body has been teleported to.
    pub jump: Option<Vec3>,
    pub is_corrected: bool,
    pub is_replica: bool,
    /// The server is moving or holding the unit, so the owner keeps its order and waits.
    pub is_held: bool,
    /// The server is giving the orders, so the owner does not step aside by itself.
    pub stands_fast: bool,
    pub is_suspended: bool,
    /// The server has ended the owner's suspension.
    pub is_resumed: bool,
    pub modifiers: Option<(f64, f64)>,
    pub facing: Option<Vec2>,
}

/// What the mover says of its unit after a tick.
#[derive(Clone, Copy, Default)]
pub struct UnitState {
    /// An owner could not predict it.
    pub is_held: bool,
    pub is_suspended: bool,
    pub is_displaced: bool,
    pub is_fidgeting: bool,
    pub modifiers: Option<(f64, f64)>,
    /// Given if the body's rotation is the game's.
    pub facing: Option<Vec2>,
}

/// The seconds for which the owner still disregards poses, after each kind of motion that is no order.
#[derive(Default)]
pub struct Grace {
    displacement: f64,
    fidgeting: f64,
}

impl PredictedMovementExecutor {
    /// A script has given the unit this order. `had_order` is from before that.
    pub fn tell_of_order(&mut self, order: &Order, had_order: bool) {
        let changes_course = order.sets_out() || *order == Order::Stop;
        match self.role() {
            Role::Server if changes_course => self.transport.server.overrule(),
            Role::Owner
                if self.replicate
                    && (*order != Order::Stop || had_order || self.is_overruled()) =>
            {
                if matches!(order, Order::Follow { .. }) && !order.is_valid() {
                    self.complain("follow", "the server cannot be told what to follow. Give the target the same short path under the multiplayer root on every peer");
                }
                self.transport.owner.command(if order.is_valid() {
                    order.clone()
                } else {
                    Order::Stop
                });
                self.is_settling = false;
                if changes_course {
                    self.transport.ending = None;
                }
            }
            _ => {}
        }
    }

    pub fn is_predicting_now(&mut self) -> bool {
        self.role();
        self.is_predicting()
    }

    pub fn begin_tick(&mut self, delta: f64) -> Turn {
        let role = self.role();
        let pose = self
            .transport
            .newest
            .filter(|_| role != Role::Server && self.replicate);
        let grace = &mut self.transport.grace;
        (grace.displacement, grace.fidgeting) =
            (grace.displacement - delta, grace.fidgeting - delta);
        let is_current = pose.is_some_and(|it| self.transport.owner.is_current(&it));
        Turn {
            steps: match role {
                Role::Server => self.transport.server.begin_tick(delta),
                Role::Owner => 1,
                Role::Replica => 0,
            },
            ending: self.transport.ending.take(),
            jump: self.jump.take(),
            is_corrected: self.correction.pending() != Vec3::ZERO,
            is_replica: role == Role::Replica,
            is_held: pose.is_some_and(|it| it.is_held) && !self.is_in_grace(),
            stands_fast: self.is_overruled(),
            is_suspended: pose
                .is_some_and(|it| it.is_suspended && (it.is_held || role == Role::Replica)),
            is_resumed: is_current && pose.is_some_and(|it| !it.is_suspended),
            modifiers: pose.and(self.transport.modifiers),
            facing: self.remote_facing(),
        }
    }

    /// The owner's orders to obey before this step.
    pub fn begin_step(&mut self) -> Vec<Order> {
        match self.role {
            Role::Server => self.transport.server.begin_step(),
            _ => Vec::new(),
        }
    }

    pub fn end_step(
        &mut self,
        position: Vec3,
        outcome: Option<Outcome>,
        has_order: bool,
        has_hopped: bool,
    ) {
        if self.is_predicting() {
            return self.transport.owner.record(
                relay::count_tick(),
                position,
                self.correction.applied(),
                has_order,
            );
        }
        if let Some(outcome) = outcome {
            self.transport.server.end(outcome);
        }
        if has_hopped {
            self.transport.server.hop();
        }
    }

    pub fn end_tick(&mut self, unit: UnitState) {
        if unit.modifiers != self.unit.modifiers {
            self.transport.server.resend();
        }
        if unit.is_displaced {
            self.transport.grace.displacement = GRACE;
        }
        if unit.is_fidgeting {
            self.transport.grace.fidgeting = GRACE;
        }
        self.unit = unit;
    }

    pub(super) fn is_predicting(&self) -> bool {
        self.role == Role::Owner && self.replicate
    }

    pub(super) fn is_in_grace(&self) -> bool {
        let (grace, is_held) = (
            &self.transport.grace,
            self.transport.newest.is_some_and(|it| it.is_held),
        );
        grace.displacement > 0.0 || grace.fidgeting > 0.0 && !is_held && !self.is_overruled()
    }

    /// Whether the server's own order is the last that the unit has had.
    fn is_overruled(&self) -> bool {
        let owner = &self.transport.owner;
        let is_last = |pose| owner.is_current(pose) || !owner.has_commanded();
        self.is_predicting()
            && self
                .transport
                .newest
                .as_ref()
                .is_some_and(|it| it.status == Status::Overruled && is_last(it))
    }
}
