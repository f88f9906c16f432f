//! What the four behaviours have in common, declared once.

/// Declares a behaviour's class, with the members that all behaviours have. `struct` holds its own
/// fields, and `impl` its own signals and methods.
///
/// The class implements `Behaviour` itself. The names in [`prelude`] must be in scope.
macro_rules! behaviour_class {
    (
        $(#[doc = $class_doc:tt])*
        class $class:ident($tactic:ident);
        struct { $($fields:tt)* }
        impl { $($members:tt)* }
    ) => {
        $(#[doc = $class_doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub struct $class {
            /// Off ends the order that it gave, and then leaves the agent alone. Of several behaviours on
            /// one body, enable exactly one: it takes over the target, the home and any stun from one
            /// that was disabled in the same frame. Otherwise its home is where it is when enabled.
            #[export]
            #[var(get = is_enabled, set)]
            #[init(val = true)]
            enabled: bool,
            $($fields)*

            #[export_group(name = "Target")]
            /// The only node that it goes for, once it has detected it. Empty, or once that is freed, it
            /// goes for the nearest of [member target_group] that it can detect.
            #[export]
            #[var(get, set)]
            target: PhantomVar<Option<Gd<Node2D>>>,
            /// The group that it looks in while [member target] is empty.
            #[export]
            #[init(val = "player".into())]
            target_group: StringName,
            /// When it notices a target and gives it up, and how it patrols. Empty uses the defaults.
            #[export]
            detection: Option<Gd<DetectionSettings>>,
            /// How it gets on with its allies, which are the enemies with the same [member target_group].
            /// Empty uses the defaults.
            #[export]
            group_settings: Option<Gd<GroupSettings>>,

            #[export_group(name = "Patrol")]
            /// Nodes to visit in turn, round and round. Keep them out of the body, or they move with it.
            /// With none it wanders near its home, and never to a spot that it cannot come back from.
            #[export]
            #[var(get, set)]
            patrol_points: $crate::support::lenient::List<Option<Gd<Node2D>>>,

            shared: Shared<$tactic>,
            base: Base<Node>,
        }

        #[godot_api]
        impl $class {
            /// It has no target, and is resting between two legs of its patrol or has nowhere to go.
            #[constant]
            const STATE_IDLE: i32 = State::Idle as i32;
            /// On its way to a patrol point, or wandering.
            #[constant]
            const STATE_PATROL: i32 = State::Patrol as i32;
            /// It has a target, and is getting into position or is between two attacks.
            #[constant]
            const STATE_CHASE: i32 = State::Chase as i32;
            /// From the start of an attack's wind-up to its end.
            #[constant]
            const STATE_ATTACK: i32 = State::Attack as i32;
            /// It has given up, and is going home.
            #[constant]
            const STATE_RETURN: i32 = State::Return as i32;
            /// After [method stun].
            #[constant]
            const STATE_STUNNED: i32 = State::Stunned as i32;
            /// It has no target, and is going to where it last saw one or to a noise, or is looking about
            /// there. See [member DetectionSettings.search_time] and [method investigate].
            #[constant]
            const STATE_SEARCH: i32 = State::Search as i32;

            /// [method get_state] has changed to this `STATE_` constant.
            #[signal]
            fn state_changed(state: i32);
            /// It has noticed `target`, and is going for it.
            #[signal]
            fn target_detected(target: Gd<Node2D>);
            /// It has given up its target, the target is gone, or it was disabled while it had one. One comes
            /// between any two [signal target_detected].
            #[signal]
            fn target_lost();
            /// An attack's wind-up has begun: the time to warn the player.
            #[signal]
            fn attack_started(target: Gd<Node2D>);
            /// An attack has hit. Health and damage are up to you.
            #[signal]
            fn attack_hit(target: Gd<Node2D>);
            $($members)*

            /// The [NavAgent2D] or [FlyingAgent2D] beside it, or null.
            #[func]
            fn get_agent(&self) -> Option<Gd<Node>> {
                AnyAgent::beside(&self.node(), Self::MUST_FLY).map(|agent| agent.node())
            }

            /// The node that it has detected and is going for, or null.
            #[func]
            fn get_current_target(&mut self) -> Option<Gd<Node2D>> {
                self.current_target()
            }

            /// What it is doing, as a `STATE_` constant.
            #[func]
            fn get_state(&self) -> i32 {
                self.shared.brain.state() as i32
            }

            /// Aborts any attack, and suspends the agent for `seconds`, or until the agent's `resume` if
            /// that is negative. A longer knockback or suspension prolongs it. Afterwards it chases a
            /// target that is in range, or else goes back to its patrol. It does nothing while disabled.
            #[func]
            fn stun(&mut self, seconds: f64) {
                self.stun_for(seconds);
            }

            /// Has it go for `target` as if it had just seen it, wherever that is: for a blow from behind
            /// or a shot from afar. It takes effect on the next tick, or when an attack ends, and alerts
            /// its allies as detection does. It then gives up as usual. It does nothing while disabled,
            /// or while [member target] is another node.
            #[func]
            fn alert(&mut self, target: Option<Gd<Node2D>>) {
                match target {
                    Some(target) if self.enabled => self.shared.brain.alert(target.instance_id().to_i64()),
                    Some(_) => {}
                    None => self.warn_once("alert", "alert was given no target. Pass a Node2D"),
                }
            }

            /// Has it go to a global `position`, or as near as it can, in [constant STATE_SEARCH]: for a
            /// noise. It looks about for [member DetectionSettings.search_time], or 1.5 s if that is
            /// longer, and goes home. It does nothing while disabled, or while it has a target.
            #[func]
            fn investigate(&mut self, position: Vector2) {
                if !position.is_finite() {
                    let message = format!("investigate was given {position}. Pass a finite position");
                    self.warn_once("investigate", &message);
                } else if self.enabled {
                    self.shared.brain.investigate($crate::support::convert::to_core(position));
                }
            }

            /// Whether its state is [constant STATE_STUNNED].
            #[func]
            fn is_stunned(&self) -> bool {
                self.shared.brain.state() == State::Stunned
            }

            #[func]
            pub fn is_enabled(&self) -> bool {
                self.enabled
            }

            #[func]
            fn set_enabled(&mut self, enabled: bool) {
                if std::mem::replace(&mut self.enabled, enabled) && !enabled {
                    self.release();
                    self.flush_outputs();
                }
            }

            #[func]
            fn get_target(&self) -> Option<Gd<Node2D>> {
                self.shared.targets.assigned.get()
            }

            #[func]
            fn get_patrol_points(&self) -> $crate::support::lenient::List<Option<Gd<Node2D>>> {
                self.patrol_points.clone()
            }

            #[func]
            fn set_patrol_points(&mut self, points: $crate::support::lenient::List<Option<Gd<Node2D>>>) {
                self.patrol_points = points.checked(self.to_gd(), "patrol_points", "a Node2D");
            }

            #[func]
            fn set_target(&mut self, target: Option<Gd<Node2D>>) {
                self.shared.targets.assigned = NodeRef::new(target.as_ref());
            }
        }

        #[godot_api]
        impl INode for $class {
            // Notifications rather than virtual methods, which an attached script would replace.
            fn on_notification(&mut self, what: NodeNotification) {
                let _alive = self.begin_notification(what);
                self.handle_notification(what);
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.warnings(self.enabled, self.detection.as_ref(), self.group_settings.as_ref())
            }
        }

        #[godot_dyn]
        impl AnyBehaviour for $class {
            fn is_switched_on(&self) -> bool {
                self.enabled
            }

            fn hunted_group(&self) -> StringName {
                self.target_group.clone()
            }
        }

        impl HasParts for $class {
            type Tactic = $tactic;

            fn parts(&mut self) -> Parts<'_, $tactic> {
                Parts {
                    enabled: self.enabled,
                    target_group: &self.target_group,
                    detection: self.detection.as_ref(),
                    group_settings: self.group_settings.as_ref(),
                    patrol_points: &self.patrol_points,
                    shared: &mut self.shared,
                }
            }
        }
    };
}

pub(crate) use behaviour_class;

pub(super) mod prelude {
    pub use godot::classes::notify::NodeNotification;
    pub use godot::prelude::*;
    pub use surefoot_platformer::enemy::State;

    pub(crate) use super::behaviour_class;

    pub use crate::platformer::enemies::any_agent::AnyAgent;
    pub use crate::platformer::enemies::behaviour::{
        AnyBehaviour, Behaviour, HasParts, Parts, Shared,
    };
    pub use crate::platformer::enemies::settings::{DetectionSettings, GroupSettings};
    pub use crate::support::node_ref::NodeRef;
    pub use crate::support::reentry::Reentrant;
}
