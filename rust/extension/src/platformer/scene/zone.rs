//! `NavZone2D`.

use godot::classes::{Area2D, IArea2D};
use godot::prelude::*;
use surefoot_platformer::limits;
use surefoot_platformer::terrain::{SharedRules, ZoneRules};

use crate::platformer::body_shape::BodyShape;
use crate::support::editor_warnings;
use crate::support::lenient::Layers;
use crate::support::warnings::{self, WarnOnce};

/// An area that agents avoid, or that only some of them may enter: mud, a turret's view, a locked room.
///
/// Give it one or more collision shapes. A [NavGraph2D] finds it by itself. An agent is inside as soon
/// as its body touches a shape, whatever the area's collision layers are.
///
/// Changing [member cost_scale], [member blocked] or [member navigation_layers] needs no bake, and
/// agents whose path it affects plan again on their next tick. Moving or reshaping it bakes again
/// what is near it.
#[derive(GodotClass)]
#[class(init, tool, base = Area2D)]
pub struct NavZone2D {
    /// Multiplies the time spent inside when paths are compared, from 1 to 1000. It does not slow
    /// the agent down: [member NavAgent2D.speed_multiplier] does that.
    #[export(range = (1.0, 1000.0, 0.01, exp))]
    #[var(set)]
    #[init(val = 1.0)]
    cost_scale: f64,
    /// No path enters it. An agent that is caught inside makes its way out, even with no order.
    #[export]
    #[var(get = is_blocked, set)]
    blocked: bool,
    /// Only agents that share one of these layers may enter. For all others it is [member blocked].
    #[export(flags_2d_navigation)]
    #[var(set)]
    #[init(val = Layers(1))]
    navigation_layers: Layers,

    rules: SharedRules,
    warnings: WarnOnce,
    base: Base<Area2D>,
}

#[godot_api]
impl IArea2D for NavZone2D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut messages = editor_warnings::about(self.base().instance_id());
        if messages.is_empty() && BodyShape::of(&self.to_gd().upcast()).is_none() {
            messages.push("it covers nothing. Add a CollisionShape2D with a shape".into());
        }
        let mut ancestors = std::iter::successors(self.base().get_parent(), |it| it.get_parent());
        if ancestors.any(|it| it.is_class("CharacterBody2D")) {
            messages.push(
                "a graph does not see what a character carries. Move it into the level".into(),
            );
        }
        warnings::as_warnings(messages)
    }
}

#[godot_api]
impl NavZone2D {
    #[func]
    pub fn set_cost_scale(&mut self, scale: f64) {
        if limits::COST_SCALE.contains(&scale) {
            self.cost_scale = scale;
            return self.publish();
        }
        let (least, most) = limits::COST_SCALE.into_inner();
        let message = format!(
            "cost_scale cannot be {scale}. Set it between {least} and {most}, or turn blocked on"
        );
        self.warnings
            .once(&self.to_gd().upcast(), "cost_scale", message);
    }

    #[func]
    pub fn is_blocked(&self) -> bool {
        self.blocked
    }

    #[func]
    pub fn set_blocked(&mut self, blocked: bool) {
        self.blocked = blocked;
        self.publish();
    }

    #[func]
    pub fn set_navigation_layers(&mut self, layers: Layers) {
        self.navigation_layers = layers;
        self.publish();
    }
}

impl NavZone2D {
    /// Its rules as they are now and will be later.
    pub fn rules(&self) -> SharedRules {
        self.rules.clone()
    }

    fn publish(&self) {
        self.rules.set(ZoneRules {
            cost_scale: self.cost_scale as f32,
            layers: if self.blocked {
                0
            } else {
                self.navigation_layers.0
            },
        });
    }
}
