//! `NavSpring2D`.

use godot::classes::INode2D;
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Convex, Vec2};
use surefoot_platformer::terrain::Piece;

use crate::support::convert::{to_core, transform_to_core};
use crate::support::{editor_warnings, warnings};

/// Pixels a second. No game's spring comes near it, and so it catches slips such as an infinity.
const MAX_SPEED: f32 = 16_000.0;

/// Marks a spring of the game's, so that agents bounce on it when that helps and keep off it otherwise.
///
/// Put it under the spring's node. The agent launches its own body, so the game's script need not know
/// of agents. If that script sets the body's velocity too, there is still one launch.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct NavSpring2D {
    /// The rectangle that triggers it, centred on the node. It turns and scales with the node.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:px", set)]
    #[init(val = Vector2::new(16.0, 8.0))]
    pub size: Vector2,
    /// The velocity that it gives, in global coordinates however the node is turned. Up is negative.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:px/s", set)]
    #[init(val = Vector2::new(0.0, -500.0))]
    pub launch_velocity: Vector2,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for NavSpring2D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let own = self.mistake().map(|fix| format!("it is left out. {fix}"));
        let reviewed = editor_warnings::about(self.base().instance_id());
        warnings::as_warnings(own.into_iter().chain(reviewed))
    }
}

#[godot_api]
impl NavSpring2D {
    #[func]
    pub fn set_size(&mut self, size: Vector2) {
        self.size = size;
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    pub fn set_launch_velocity(&mut self, launch_velocity: Vector2) {
        self.launch_velocity = launch_velocity;
        self.base_mut().update_configuration_warnings();
    }
}

impl NavSpring2D {
    /// What it adds to the level, or the fix for why it adds nothing.
    pub(super) fn piece(&self) -> Result<Piece, String> {
        if let Some(fix) = self.mistake() {
            return Err(fix);
        }
        let transform = transform_to_core(self.base().get_global_transform());
        let corners = Aabb::at(Vec2::ZERO)
            .grown(to_core(self.size) / 2.0)
            .corners();
        let shape = Convex::hull(corners.map(|corner| transform.transform_point2(corner)));
        let shape = shape.ok_or("Give it a finite position")?;
        Ok(Piece::spring(shape, to_core(self.launch_velocity)))
    }

    fn mistake(&self) -> Option<String> {
        let speed = self.launch_velocity.length();
        if !(self.size.is_finite() && self.size.x > 0.0 && self.size.y > 0.0) {
            Some("Give its size a width and a height above 0".into())
        } else if speed > 0.0 && speed <= MAX_SPEED {
            None
        } else {
            Some(format!(
                "Give its launch_velocity a length above 0, and up to {MAX_SPEED}"
            ))
        }
    }
}
