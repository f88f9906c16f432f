//! What `ClickToMove` and `ClickToMove2D` do. `class.rs` declares them.

mod batch;
mod class;
mod decision;
mod events;
mod lent;
mod network;
mod orders;
mod overlay;
mod parts;
mod requests;
mod surroundings;
mod tick;

pub use class::{ClickToMove, ClickToMove2D};
use godot::prelude::*;
use surefoot_topdown::crowd::Avoidance;
use surefoot_topdown::order::Order;
use surefoot_topdown::space::Vec3;
use surefoot_topdown::speed::{Modifiers, Speedometer};
use surefoot_topdown::unit::{LinkMode, Step, Unit};

use super::body::Body;
use super::component::{Component, State};
use super::convert::Dimension;
use super::executors::Peer;
use super::tuning::MovementTuning;
use super::unit;
use crate::support::reentry::KeepAlive;
use events::Outbox;
use orders::Target;
use overlay::PathOverlay;
use parts::{Parts, Spare};
use requests::{Assigned, Landing, Pending, Plan};

/// A bound mover of either dimension.
pub type Driver<'a> = Component<'a, MoverState>;

/// The properties of a mover.
#[derive(Clone, Copy)]
pub struct Properties {
    pub move_speed: f64,
    pub speed_multiplier: f64,
    pub stop_distance: f64,
    pub rotate_body: bool,
    pub can_leave_navmesh: bool,
    pub link_mode: LinkMode,
    pub avoidance: Avoidance,
    pub avoidance_priority: f64,
    pub avoidance_radius: f64,
    pub hold_position: bool,
    pub debug_draw: bool,
}

/// What a mover keeps from tick to tick.
#[derive(Default)]
pub struct MoverState {
    pub unit: Unit,
    tuning: Option<Gd<MovementTuning>>,
    modifiers: Modifiers,
    speedometer: Speedometer,
    on_arrived: Option<Callable>,
    target: Option<Target>,
    /// Counts the times that an order was given or cancelled.
    orders: u64,
    /// Orders that the executor has not been told of, since the unit was out of the tree.
    untold: Vec<Order>,
    outbox: Outbox,
    assigned: Assigned,
    pending: Option<Pending>,
    plan: Plan,
    landing: Landing,
    parts: Option<Parts>,
    spare: Spare,
    peer: Peer,
    /// The server says that the unit is suspended.
    is_suspended_remotely: bool,
    overlay: Option<PathOverlay>,
    /// A step that the batch has decided on and could not carry out, and where that begins.
    unfinished: Option<(Step, Vec3)>,
    /// The frame in which it last went from the batch's ticks back to its own.
    left_batch_at: Option<u64>,
}

impl State for MoverState {
    type Properties = Properties;
}

/// A mover of either dimension, which may have been freed.
#[derive(Clone, PartialEq)]
pub enum AnyMover {
    Two(Gd<ClickToMove2D>),
    Three(Gd<ClickToMove>),
}

impl AnyMover {
    pub fn new(node: Gd<Node>) -> Option<Self> {
        match_class! { node,
            it @ ClickToMove => Some(Self::Three(it)),
            it @ ClickToMove2D => Some(Self::Two(it)),
            _ => None,
        }
    }

    /// The first among the children of `body`.
    pub fn under(body: &Gd<Node>) -> Option<Self> {
        body.get_children().iter_shared().find_map(Self::new)
    }

    /// The mover of `body`, which is added if there is none. Scripts may run.
    pub fn find_or_add(body: &Body) -> Option<Self> {
        let mut node = body.node();
        let found = node
            .get_children()
            .iter_shared()
            .filter_map(Self::new)
            .find(|it| it.dimension() == body.dimension());
        found.or_else(|| {
            let mover = match body.dimension() {
                Dimension::Two => Self::Two(ClickToMove2D::new_alloc()),
                Dimension::Three => Self::Three(ClickToMove::new_alloc()),
            };
            unit::add_component(&mut node, &mover.node()?);
            Some(mover)
        })
    }

    pub fn dimension(&self) -> Dimension {
        match self {
            Self::Two(_) => Dimension::Two,
            Self::Three(_) => Dimension::Three,
        }
    }

    pub fn node(&self) -> Option<Gd<Node>> {
        match self {
            Self::Two(it) => it.is_instance_valid().then(|| it.clone().upcast()),
            Self::Three(it) => it.is_instance_valid().then(|| it.clone().upcast()),
        }
    }

    /// Scripts may run in `work`, so a caller that is bound does this inside its `call_out`.
    pub fn with<R>(&self, work: impl FnOnce(&mut Driver) -> R) -> Option<R> {
        let _alive = KeepAlive::new(self.node()?.instance_id());
        Some(match self.clone() {
            Self::Two(mut it) => work(&mut Component(&mut *it.bind_mut())),
            Self::Three(mut it) => work(&mut Component(&mut *it.bind_mut())),
        })
    }
}
