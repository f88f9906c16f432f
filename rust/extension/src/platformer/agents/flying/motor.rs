//! Carries out the flyer's motion on its `CharacterBody2D`.

use godot::classes::character_body_2d::MotionMode;
use godot::classes::{CharacterBody2D, PhysicsServer2D};
use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;

use crate::platformer::agents::node::Motor;
use crate::platformer::scene::one_way::is_one_way;
use crate::support::convert::{to_core, to_engine};

/// Godot's default, and the most that a path's margin allows for.
const SAFE_MARGIN: f32 = 0.08;
/// The most times that one move is repeated without the one-way colliders that it met.
const MAX_REPEATS: usize = 8;

/// Moves the body, and holds its settings as the game had them.
pub struct BodyMotor {
    node: Gd<CharacterBody2D>,
    motion_mode: MotionMode,
    safe_margin: f32,
    /// As the last move left it.
    velocity: Vector2,
}

impl Motor for BodyMotor {
    fn attach(mut node: Gd<CharacterBody2D>) -> Self {
        let (motion_mode, safe_margin) = (node.get_motion_mode(), node.get_safe_margin());
        node.set_motion_mode(MotionMode::FLOATING);
        node.set_safe_margin(safe_margin.min(SAFE_MARGIN));
        Self {
            node,
            motion_mode,
            safe_margin,
            velocity: Vector2::ZERO,
        }
    }

    fn restore(mut self) {
        if self.node.is_instance_valid() {
            self.node.set_motion_mode(self.motion_mode);
            self.node.set_safe_margin(self.safe_margin);
        }
    }
}

impl BodyMotor {
    pub fn origin(&self) -> Vec2 {
        to_core(self.node.get_global_position())
    }

    /// The velocity that the game has given the body since the last move, if it has.
    pub fn push(&self) -> Option<Vec2> {
        let velocity = self.node.get_velocity();
        (velocity != self.velocity && velocity.is_finite()).then(|| to_core(velocity))
    }

    /// Moves at `velocity` for this physics tick, and returns whether anything was in the way.
    pub fn fly(&mut self, velocity: Vec2, passes_one_way: bool) -> bool {
        let (from, velocity) = (self.node.get_global_position(), to_engine(velocity));
        self.node.set_velocity(velocity);
        let mut has_collided = self.node.move_and_slide();
        if has_collided && passes_one_way {
            let (mut server, own) = (PhysicsServer2D::singleton(), self.node.get_rid());
            let mut passed = Vec::new();
            for _ in 0..MAX_REPEATS {
                let Some(floor) = self.one_way_met() else {
                    break;
                };
                server.body_add_collision_exception(own, floor);
                passed.push(floor);
                self.node.set_global_position(from);
                self.node.set_velocity(velocity);
                has_collided = self.node.move_and_slide();
            }
            for floor in passed {
                server.body_remove_collision_exception(own, floor);
            }
        }
        self.velocity = self.node.get_velocity();
        has_collided
    }

    pub fn halt(&mut self) {
        self.velocity = Vector2::ZERO;
        self.node.set_velocity(self.velocity);
    }

    fn one_way_met(&mut self) -> Option<Rid> {
        (0..self.node.get_slide_collision_count()).find_map(|index| {
            let contact = self.node.get_slide_collision(index)?;
            let body = contact.get_collider_rid();
            is_one_way(
                contact.get_collider()?,
                body,
                contact.get_collider_shape_index(),
            )
            .then_some(body)
        })
    }
}
