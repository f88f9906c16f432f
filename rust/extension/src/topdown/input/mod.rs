//! `ClickInput`, as scripts and the inspector see it.

mod approach;
mod blockers;
mod command;
mod pick;

use crate::support::reentry::Reentrant;
use godot::classes::notify::NodeNotification;
use godot::classes::{INode, InputEvent};
use godot::prelude::*;

use super::checks::{Checks, impl_checks};
use super::mover::ClickToMove;
use super::unit;
use crate::support::lenient::Layers;
use crate::support::warnings::WarnOnce;
use approach::Approach;
use pick::Ray;

/// A moving pointer or target gets a new path at most this often, which a server's rate limit allows.
const REORDER_TIME: f64 = 0.095;
/// And only once it has moved this far.
const REORDER_DISTANCE: f32 = 0.05;

/// Turns right-clicks into orders for its unit: attack a hostile, use an item, or move there.
///
/// Make it a child of the [CharacterBody3D]. It adds a [ClickToMove] if there is none. It ignores
/// clicks that the UI has taken or that a sibling blocks (see [PointerBlockers]), and acts only on
/// the peer that owns the unit.
///
/// A target is hostile if its `is_hostile_to(unit)` says so or, without that method, if it is in the
/// group `hostile`. It is interactable if it has `interact(unit)` or is in the group `interactable`.
/// The target is the collider that was clicked, or the nearest node above it that has any of these.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct ClickInput {
    /// An action of the Input Map. Empty is the right mouse button.
    #[export]
    command_action: StringName,
    /// Keeps steering toward the pointer while the button is held after a click on the ground.
    #[export]
    #[var(get = is_hold_to_move_enabled)]
    hold_to_move: bool,
    /// Shows a [MoveMarker3D] for each click on the ground.
    #[export]
    #[var(get = is_spawn_move_marker_enabled)]
    #[init(val = true)]
    spawn_move_marker: bool,
    /// Prints, for each press, what was hit, whether it is hostile or interactable, and what was done.
    #[export]
    #[var(get = is_debug_logs_enabled)]
    debug_logs: bool,

    #[export_group(name = "Ranges")]
    /// How near, along the ground, the unit gets to a hostile's origin before [signal attack_requested].
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.0)]
    attack_range: f64,
    /// How near, along the ground, the unit gets to an item's origin before [signal interacted].
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    interact_range: f64,

    #[export_group(name = "Picking")]
    /// The layers of the bodies and areas that can be clicked. The unit itself never is.
    #[export(flags_3d_physics)]
    #[init(val = Layers::ALL)]
    click_mask: Layers,
    /// The layers of the bodies on which a move order can land.
    #[export(flags_3d_physics)]
    #[init(val = Layers::ALL)]
    ground_mask: Layers,
    /// How far from the camera a click reaches.
    #[export(range = (1.0, 2000.0, 1.0, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 500.0)]
    ray_distance: f64,

    pointer: Option<Vector2>,
    press: Option<Ray>,
    is_held: bool,
    steered_to: Option<Vector3>,
    approach: Option<Approach>,
    since_order: f64,
    warnings: WarnOnce,
    base: Base<Node>,
}

impl_checks!(ClickInput);

#[godot_api]
impl INode for ClickInput {
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
        match what {
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            NodeNotification::READY if unit::is_game() => {
                self.base_mut().set_physics_process_internal(true);
                unit::once_parent_is_ready(self, |this| drop(ClickToMove::beside(this)));
            }
            // It would miss the release.
            NodeNotification::EXIT_TREE
            | NodeNotification::PAUSED
            | NodeNotification::DISABLED
            | NodeNotification::APPLICATION_FOCUS_OUT => (self.press, self.is_held) = (None, false),
            _ => {}
        }
    }

    fn input(&mut self, event: Gd<InputEvent>) {
        self.observe(event);
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        if unit::is_game() {
            self.observe(event.clone());
            self.take_press(event);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        unit::warnings(&self.base())
    }
}

#[godot_api]
impl ClickInput {
    /// The unit has come within [member attack_range] of the hostile that was clicked, and stopped.
    #[signal]
    fn attack_requested(target: Gd<Node3D>);
    /// The unit has come within [member interact_range] of the item that was clicked, stopped, and
    /// called its `interact(unit)` if it has one.
    #[signal]
    fn interacted(target: Gd<Node3D>);
    /// The unit has been sent to this point of the ground, or as near to it as it can get.
    #[signal]
    fn move_ordered(position: Vector3);

    #[func]
    fn is_hold_to_move_enabled(&self) -> bool {
        self.hold_to_move
    }

    #[func]
    fn is_spawn_move_marker_enabled(&self) -> bool {
        self.spawn_move_marker
    }

    #[func]
    fn is_debug_logs_enabled(&self) -> bool {
        self.debug_logs
    }

    #[func]
    fn set_attack_range(&mut self, range: f64) {
        self.attack_range = self
            .amount("attack_range", range)
            .unwrap_or(self.attack_range);
    }

    #[func]
    fn set_interact_range(&mut self, range: f64) {
        self.interact_range = self
            .amount("interact_range", range)
            .unwrap_or(self.interact_range);
    }

    #[func]
    fn set_ray_distance(&mut self, distance: f64) {
        self.ray_distance = self
            .at_least("ray_distance", distance, 1.0)
            .unwrap_or(self.ray_distance);
    }
}
