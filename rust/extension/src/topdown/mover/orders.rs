//! What scripts and the other components ask of a mover.

use godot::prelude::*;
use surefoot_topdown::mover::Outcome;
use surefoot_topdown::order::Order;
use surefoot_topdown::space::{Vec2, Vec3};
use surefoot_topdown::unit::{Issuer, MAX_QUEUED};

use super::Driver;
use super::requests::{Landing, Plan};
use crate::support::threads;
use crate::topdown::body::{Body, Filter, Outline};
use crate::topdown::checks::Checks;
use crate::topdown::executors::Executor;

/// The room that a follower leaves to a body that it would collide with.
const CLEARANCE: f64 = 0.15;

/// What the unit follows.
pub struct Target {
    body: Body,
    outline: Outline,
    layer: u32,
}

impl Target {
    pub(super) fn new(node: Gd<Node>) -> Option<Self> {
        Some(Self {
            outline: Outline::of(&node),
            layer: Filter::of(&node).layer,
            body: Body::new(node)?,
        })
    }

    /// Its feet, and how near to them a follower with this radius and mask can get. None once it is gone.
    pub(super) fn locate(&self, radius: f64, mask: u32) -> Option<(Vec3, f64)> {
        let clearance = if self.layer & mask == 0 {
            0.0
        } else {
            radius + self.outline.radius + CLEARANCE
        };
        self.body.is_in_tree().then(|| {
            (
                self.body.position() - Vec3::Y * self.outline.origin_height,
                clearance,
            )
        })
    }
}

impl Driver<'_> {
    /// Obeys an order from this peer. Only `Stop` can end one before this returns.
    pub fn command(&mut self, order: Order, on_arrived: Option<Callable>) {
        self.find_parts();
        let first = self.event_count();
        if order.sets_out() {
            self.prepare_for_order();
        }
        let issuer = self.issuer();
        let is_repeat = matches!(order, Order::Move(goal) | Order::Approach(goal, _) if self.unit.is_sent_to(goal));
        if order.sets_out() || order == Order::Stop {
            self.orders += 1;
        }
        if order.sets_out()
            && !(matches!(order, Order::Queue(..)) && self.unit.last_stop().is_some())
        {
            self.on_arrived = on_arrived;
        }
        // The server is not told of a repeat, so a new path here could differ from the one there.
        if is_repeat && issuer == Issuer::Owner {
            return;
        }
        if matches!(order, Order::Queue(..)) && self.unit.queued().len() == MAX_QUEUED {
            return self.complain("queue", format!("it has {MAX_QUEUED} moves waiting, so more are dropped. Queue them as it reaches waypoints"));
        }
        self.tell_executor(Some(&order));
        self.obey(&order, issuer);
        self.collect_events();
        if order.sets_out() {
            self.aim_at_target(0.0);
            self.serve_request(0.0);
        }
        self.emit_events(first);
    }

    /// With no target, the order ends as cancelled on the next tick.
    pub(super) fn follow(&mut self, target: Option<Gd<Node>>, distance: f64) {
        let is_same = |it: &Target| it.body.is_in_tree() && Some(it.body.node()) == target;
        if self.unit.follows_at() == Some(distance) && self.target.as_ref().is_some_and(is_same) {
            return;
        }
        self.find_parts();
        let name = target
            .as_ref()
            .and_then(|it| self.predicted()?.bind().name_of(it));
        self.target = target.and_then(Target::new);
        self.command(
            Order::Follow {
                target: name.unwrap_or_default(),
                distance,
            },
            None,
        );
    }

    pub(super) fn teleport(&mut self, position: Vec3) {
        self.find_parts();
        let dimension = self.dimension();
        match (self.executor(), Body::of(&self.node(), dimension)) {
            (Some(Executor::Scripted(executor)), Some(body)) => {
                self.call_executor(executor, "teleport", &[dimension.to_variant(position)]);
                self.call_out(|| body.reset_interpolation());
            }
            // Every peer that moves the unit runs the link's script.
            (Some(Executor::Predicted(it)), _) if !self.unit.awaits_script() => {
                self.call_out(|| it.clone().bind_mut().place(position))
            }
            (Some(Executor::ClientAuth(it)), _) if !it.clone().bind_mut().is_owner() => {}
            (_, Some(mut body)) => self.call_out(|| body.place(position)),
            (_, None) => {}
        }
        self.speedometer.expect_jump(position);
        self.landing = Landing::default();
        self.unit.halt();
        if !self.unit.awaits_script() {
            self.command(Order::Stop, None);
        }
    }

    /// Ends any order before its time. The signal goes out at the end of the tick.
    pub(super) fn cut_short(&mut self, outcome: Outcome) {
        self.orders += 1;
        self.pending = None;
        self.untold.clear();
        self.unit.end(outcome);
        self.collect_events();
    }

    pub(super) fn obey(&mut self, order: &Order, issuer: Issuer) {
        let position = self.position();
        if self.unit.obey(order, issuer, position)
            && order.sets_out()
            && !self.unit.mover.is_waiting()
            && self.unit.queued().len() == 0
        {
            self.plan = Plan::default();
        }
    }

    /// Changes whenever anyone gives or cancels an order.
    pub fn orders(&self) -> u64 {
        self.orders
    }

    /// Whether this peer gives the unit its orders.
    pub fn is_owner(&mut self, asker: &Node) -> bool {
        self.find_parts();
        match self.executor() {
            Some(Executor::Predicted(mut it)) => it.bind_mut().is_owner(),
            Some(Executor::ClientAuth(mut it)) => it.bind_mut().is_owner(),
            _ => self.peer.is_authority_of(asker),
        }
    }

    /// The body's. On another thread, where the last tick left it.
    pub fn position(&self) -> Vec3 {
        let node = self.node();
        if !threads::can_access(&node) {
            return self.parts.as_ref().map_or(Vec3::ZERO, |it| it.position);
        }
        let body = self
            .parts()
            .map(|it| it.body.clone())
            .or_else(|| Body::of(&node, self.dimension()));
        body.filter(Body::is_in_tree)
            .map_or(Vec3::ZERO, |it| it.position())
    }

    pub fn facing(&mut self) -> Vec2 {
        let node = self.node();
        if threads::can_access(&node) && (self.parts.is_none() || self.turns_body(&self.tuning())) {
            let body = Body::of(&node, self.dimension()).filter(Body::is_in_tree);
            let forward = body.map_or(self.dimension().pick(Vec2::X, Vec2::NEG_Y), |it| {
                it.forward()
            });
            self.unit.facing.set_direction(forward);
        }
        self.unit.facing.direction()
    }
}
