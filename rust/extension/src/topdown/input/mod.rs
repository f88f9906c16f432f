//! What `ClickInput` and `ClickInput2D` do. `class.rs` declares them.

mod approach;
mod blockers;
mod class;
mod command;
mod pick;
mod pointer;

use godot::prelude::*;
use surefoot_topdown::space::Vec3;

use super::component::{Component, State};
use crate::support::node_ref::NodeRef;
use approach::Approach;
use pick::Aim;
use pointer::Pointer;

/// A moving pointer or target gets a new path at most this often, which a server's rate limit allows.
const REORDER_TIME: f64 = 0.095;
/// And only once it has moved this far.
const REORDER_DISTANCE: f64 = 0.05;

/// A bound input node of either dimension.
type Clicker<'a> = Component<'a, InputState>;

/// The properties of an input node.
#[derive(Clone)]
pub struct Properties {
    command_action: StringName,
    hold_to_move: bool,
    spawn_move_marker: bool,
    debug_logs: bool,
    attack_range: f64,
    interact_range: f64,
    click_mask: u32,
    ground_mask: u32,
    ray_distance: f64,
}

/// What the next tick is to act on.
enum Press {
    /// With shift held, the move is queued.
    Click {
        aim: Aim,
        is_queued: bool,
    },
    Command(NodeRef<Node>),
}

/// What an input node keeps from tick to tick.
#[derive(Default)]
pub struct InputState {
    pointer: Pointer,
    press: Option<Press>,
    steered_to: Option<Vec3>,
    approach: Option<Approach>,
    since_order: f64,
}

impl State for InputState {
    type Properties = Properties;
}
