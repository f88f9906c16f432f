//! `ClickInput` and `ClickInput2D`, as scripts and the inspector see them.

use godot::classes::notify::NodeNotification;
use godot::classes::{INode, InputEvent};
use godot::prelude::*;

use super::{InputState, Press, Properties};
use crate::support::lenient::Layers;
use crate::support::node_ref::NodeRef;
use crate::support::reentry::Reentrant;
use crate::support::warnings::WarnOnce;
use crate::topdown::body::Body;
use crate::topdown::checks::Checks;
use crate::topdown::component::{Component, impl_host};
use crate::topdown::convert::Vector;
use crate::topdown::unit;

macro_rules! input_class {
    (
        $(#[doc = $doc:tt])*
        $class:ident($vector:ident, $node:ident, $layers:ident),
        length $length:tt up to $most:tt, attack $attack:tt, interact $interact:tt,
        fields { $($fields:tt)* }
        methods { $($methods:tt)* }
    ) => {
        $(#[doc = $doc])*
        ///
        /// It ignores clicks that the UI has taken or that a sibling blocks (see [PointerBlockers]), and
        /// acts only on the peer that owns the unit. A tap is a click, and with shift held a move is queued.
        ///
        /// A target is hostile if its `is_hostile_to(unit)` says so or, without that method, if it is in the
        /// group `hostile`. It is interactable if it has `interact(unit)` or is in the group `interactable`.
        /// The target is the collider that was clicked, or the nearest node above it that has any of these.
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub struct $class {
            /// An action of the Input Map. Empty is the right mouse button.
            #[export]
            command_action: StringName,
            /// Keeps steering toward the pointer while the button is held after a click on the ground.
            #[export]
            #[var(get = is_hold_to_move_enabled)]
            hold_to_move: bool,
            /// Shows a ring for each click on the ground: a [MoveMarker3D] or a [MoveMarker2D].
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
            #[export(range = (0.0, $most, 0.01, or_greater, suffix = $length))]
            #[var(set)]
            #[init(val = $attack)]
            attack_range: f64,
            /// How near, along the ground, the unit gets to an item's origin before [signal interacted].
            #[export(range = (0.0, $most, 0.01, or_greater, suffix = $length))]
            #[var(set)]
            #[init(val = $interact)]
            interact_range: f64,

            #[export_group(name = "Picking")]
            /// The layers of the bodies and areas that can be clicked. The unit itself never is.
            #[export($layers)]
            #[init(val = Layers::ALL)]
            click_mask: Layers,
            $($fields)*

            state: InputState,
            warnings: WarnOnce,
            base: Base<Node>,
        }

        impl_host!($class, InputState, $vector);

        #[godot_api]
        impl INode for $class {
            fn on_notification(&mut self, what: NodeNotification) {
                let _alive = self.begin_notification(what);
                match what {
                    NodeNotification::INTERNAL_PHYSICS_PROCESS => drop(Component(self).tick()),
                    NodeNotification::READY if unit::is_game() => {
                        self.base_mut().set_physics_process_internal(true);
                        unit::once_parent_is_ready(self, |this| drop(Component(this).find_unit()));
                    }
                    // It would miss the release.
                    NodeNotification::EXIT_TREE
                    | NodeNotification::PAUSED
                    | NodeNotification::DISABLED
                    | NodeNotification::APPLICATION_FOCUS_OUT => self.state.release(),
                    _ => {}
                }
            }

            fn input(&mut self, event: Gd<InputEvent>) {
                Component(self).observe(&event);
            }

            fn unhandled_input(&mut self, event: Gd<InputEvent>) {
                if unit::is_game() {
                    Component(self).take_event(&event);
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let mut warnings = Body::warnings(Body::of(&self.base(), $vector::DIMENSION), $vector::DIMENSION);
                warnings.extend(crate::topdown::level_checks::camera(&self.to_gd().upcast()).map(GString::from));
                warnings
            }
        }

        #[godot_api]
        impl $class {
            /// The unit has come within [member attack_range] of the hostile that was clicked, with no wall
            /// between them, and has stopped and turned to it.
            #[signal]
            fn attack_requested(target: Gd<$node>);
            /// The unit has come within [member interact_range] of the item that was clicked, with no wall
            /// between them, has stopped and turned to it, and has called its `interact(unit)` if it has one.
            #[signal]
            fn interacted(target: Gd<$node>);
            /// The unit has been sent to this point of the ground, or as near to it as it can get.
            #[signal]
            fn move_ordered(position: $vector);

            /// Does on the next tick what a click on `target` would, for hotkeys and AI: attacks it, uses it,
            /// or goes to the ground beside it. Pointer blockers do not stop this.
            #[func]
            fn command(&mut self, target: Option<Gd<$node>>) {
                match target {
                    Some(target) => self.state.press = Some(Press::Command(NodeRef::new(Some(&target.upcast())))),
                    None => self.complain("command", concat!("command was given no target. Pass a ", stringify!($node))),
                }
            }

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
                self.attack_range = self.amount("attack_range", range).unwrap_or(self.attack_range);
            }

            #[func]
            fn set_interact_range(&mut self, range: f64) {
                self.interact_range = self.amount("interact_range", range).unwrap_or(self.interact_range);
            }

            $($methods)*
        }

        impl $class {
            fn read_properties(&self) -> Properties {
                let (scale, (ground_mask, ray_distance)) = ($vector::DIMENSION.scale(), self.ray());
                Properties {
                    command_action: self.command_action.clone(),
                    hold_to_move: self.hold_to_move,
                    spawn_move_marker: self.spawn_move_marker,
                    debug_logs: self.debug_logs,
                    attack_range: self.attack_range / scale,
                    interact_range: self.interact_range / scale,
                    click_mask: self.click_mask.0,
                    ground_mask,
                    ray_distance,
                }
            }
        }
    };
}

input_class! {
    /// Turns right-clicks into orders for its unit: attack a hostile, use an item, or move there.
    ///
    /// Make it a child of the [CharacterBody3D]. It adds a [ClickToMove] if there is none. Clicks pass
    /// through anything whose [member CollisionObject3D.input_ray_pickable] is off.
    ClickInput(Vector3, Node3D, flags_3d_physics),
    length "m" up to 20.0, attack 2.0, interact 1.5,
    fields {
        /// The layers of the bodies on which a move order can land.
        #[export(flags_3d_physics)]
        #[init(val = Layers::ALL)]
        ground_mask: Layers,
        /// How far from the camera a click reaches.
        #[export(range = (1.0, 2000.0, 1.0, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = 500.0)]
        ray_distance: f64,
    }
    methods {
        #[func]
        fn set_ray_distance(&mut self, distance: f64) {
            self.ray_distance = self.at_least("ray_distance", distance, 1.0).unwrap_or(self.ray_distance);
        }
    }
}

input_class! {
    /// Turns right-clicks into orders for its 2D unit: attack a hostile, use an item, or move there.
    ///
    /// Make it a child of the [CharacterBody2D]. It adds a [ClickToMove2D] if there is none. The ground
    /// needs no collider: a move goes to the point under the pointer.
    ClickInput2D(Vector2, Node2D, flags_2d_physics),
    length "px" up to 640.0, attack 48.0, interact 32.0,
    fields {}
    methods {}
}

impl ClickInput {
    fn ray(&self) -> (u32, f64) {
        (self.ground_mask.0, self.ray_distance)
    }
}

impl ClickInput2D {
    /// It casts none.
    fn ray(&self) -> (u32, f64) {
        (0, 0.0)
    }
}
