//! The node that a unit moves, in either world and with or without physics. Positions are the core's.
//!
//! Moving a node notifies its children and their scripts, so callers do that inside `call_out`.

mod rest;
mod shape;
mod slide;

use godot::classes::character_body_2d::MotionMode;
use godot::classes::{CharacterBody2D, CharacterBody3D, Engine};
use godot::prelude::*;
pub use rest::Rest;
pub use shape::{Filter, Outline};
use surefoot_topdown::space::{Quat, Vec2, Vec3, direction_of, flat, yaw_of};

use super::convert::{Dimension, Vector, rotation_of, to_core, to_engine, with_rotation};
use super::unit;

/// The parent of a unit's components, or what one follows.
#[derive(Clone)]
pub enum Body {
    Character3D(Gd<CharacterBody3D>),
    Bare3D(Gd<Node3D>),
    Character2D(Gd<CharacterBody2D>),
    Bare2D(Gd<Node2D>),
}

/// Evaluates one expression for a 3D node, and another for a 2D one.
macro_rules! by_dimension {
    ($body:expr, $it:ident => $in_3d:expr, $in_2d:expr) => {
        match $body {
            Body::Character3D($it) => $in_3d,
            Body::Bare3D($it) => $in_3d,
            Body::Character2D($it) => $in_2d,
            Body::Bare2D($it) => $in_2d,
        }
    };
}

impl Body {
    pub fn new(node: Gd<Node>) -> Option<Self> {
        match_class! { node,
            it @ CharacterBody3D => Some(Self::Character3D(it)),
            it @ Node3D => Some(Self::Bare3D(it)),
            it @ CharacterBody2D => Some(Self::Character2D(it)),
            it @ Node2D => Some(Self::Bare2D(it)),
            _ => None,
        }
    }

    /// The parent of a component of this dimension.
    pub fn of(component: &Node, dimension: Dimension) -> Option<Self> {
        Self::new(component.get_parent()?).filter(|it| it.dimension() == dimension)
    }

    /// The parent of a component that serves both worlds, unless the mover there cannot use it.
    pub fn of_any(component: &Node) -> Option<Self> {
        let has_3d_mover = || {
            unit::siblings(component)
                .iter()
                .any(|it| it.is_class("ClickToMove"))
        };
        Self::new(component.get_parent()?)
            .filter(|it| !matches!(it, Self::Bare2D(_)) || !has_3d_mover())
    }

    /// The configuration warnings that all components share.
    pub fn warnings(body: Option<Self>, dimension: Dimension) -> PackedStringArray {
        let it = dimension.suffix();
        let text = format!(
            "This node works on its parent. Make it a child of a CharacterBody{it}, or of another Node{it}."
        );
        body.is_none()
            .then(|| GString::from(&text))
            .into_iter()
            .collect()
    }

    pub fn dimension(&self) -> Dimension {
        by_dimension!(self, _it => Dimension::Three, Dimension::Two)
    }

    pub fn has_physics(&self) -> bool {
        matches!(self, Self::Character3D(_) | Self::Character2D(_))
    }

    /// The same node, to be moved with no physics.
    pub fn without_physics(self) -> Self {
        by_dimension!(self, it => Self::Bare3D(it.upcast()), Self::Bare2D(it.upcast()))
    }

    pub fn node(&self) -> Gd<Node> {
        by_dimension!(self, it => it.clone().upcast(), it.clone().upcast())
    }

    /// False once it has been freed, too.
    pub fn is_in_tree(&self) -> bool {
        by_dimension!(self, it => it.is_instance_valid() && it.is_inside_tree(), it.is_instance_valid() && it.is_inside_tree())
    }

    /// Its world's physics space and navigation map.
    pub fn world(&self) -> Option<(Rid, Rid)> {
        by_dimension!(self, it =>
            it.get_world_3d().map(|it| (it.get_space(), it.get_navigation_map())),
            it.get_world_2d().map(|it| (it.get_space(), it.get_navigation_map())))
    }

    pub fn position(&self) -> Vec3 {
        by_dimension!(self, it => it.get_global_position().to_core(), it.get_global_position().to_core())
    }

    /// The way that it faces: -Z in 3D, and +X in 2D. Not of any particular length.
    pub fn forward(&self) -> Vec2 {
        flat(
            by_dimension!(self, it => to_core(-it.get_global_basis().col_c()), it.get_global_transform().a.to_core()),
        )
    }

    /// Its position and the way that it faces, for the price of one call to the engine.
    pub fn pose(&self) -> (Vec3, Vec2) {
        by_dimension!(self, it => {
            let Transform3D { basis, origin } = it.get_global_transform();
            (to_core(origin), flat(to_core(-basis.col_c())))
        }, {
            let Transform2D { a, origin, .. } = it.get_global_transform();
            (origin.to_core(), flat(a.to_core()))
        })
    }

    pub fn rotation(&self) -> Quat {
        by_dimension!(self, _it => rotation_of(_it.get_global_basis()), Quat::from_rotation_y(yaw_of(self.forward())))
    }

    /// Keeps its scale.
    pub fn set_rotation(&mut self, rotation: Quat) {
        by_dimension!(self, it => {
            let basis = with_rotation(it.get_global_basis(), rotation);
            it.set_global_basis(basis);
        }, it.set_global_rotation(flat(rotation * Vec3::NEG_Z).to_angle() as f32))
    }

    /// Turns it about the vertical alone.
    pub fn turn_to(&mut self, direction: Vec2) {
        by_dimension!(self, it => {
            let basis = it.get_global_basis();
            let forward = flat(to_core(-basis.col_c())).normalize_or(direction_of(0.0));
            let turn = Vec2::new(forward.dot(direction), forward.perp_dot(direction)).normalize_or(Vec2::X);
            let [x, y, z] = [basis.col_a(), basis.col_b(), basis.col_c()].map(|axis| {
                let turned = turn.rotate(flat(to_core(axis)));
                Vector3::new(turned.x as f32, axis.y, turned.y as f32)
            });
            it.set_global_basis(Basis::from_cols(x, y, z));
        }, it.set_global_rotation(direction.to_angle() as f32))
    }

    /// Moves it through anything, as part of a smooth motion.
    pub fn set_position(&mut self, position: Vec3) {
        by_dimension!(self, it => it.set_global_position(to_engine(position)), it.set_global_position(Vector2::from_core(position)))
    }

    /// A tick of a jump. A 3D character learns that it is off the floor, for the game's animations.
    pub fn fly(&mut self, position: Vec3, velocity: Vec3) {
        if let Self::Character3D(it) = self
            && it.is_on_floor()
        {
            it.set_velocity(Vector3::UP);
            it.move_and_slide();
        }
        self.set_velocity(velocity);
        self.set_position(position);
    }

    /// Teleports it.
    pub fn place(&mut self, position: Vec3) {
        self.set_velocity(Vec3::ZERO);
        if self.is_in_tree() {
            self.set_position(position);
            self.reset_interpolation();
        } else {
            by_dimension!(self, it => it.set_position(to_engine(position)), it.set_position(Vector2::from_core(position)))
        }
    }

    pub fn reset_interpolation(&self) {
        if self.is_in_tree() {
            self.node().reset_physics_interpolation();
        }
    }

    pub fn set_velocity(&mut self, velocity: Vec3) {
        match self {
            Self::Character3D(it) => it.set_velocity(to_engine(velocity)),
            Self::Character2D(it) => it.set_velocity(Vector2::from_core(velocity)),
            Self::Bare3D(_) | Self::Bare2D(_) => {}
        }
    }

    /// A tick's move along collisions, in which `delta` seconds pass.
    pub fn slide(&mut self, displacement: Vec3, delta: f64) {
        match self {
            Self::Character3D(it) => slide::slide(it, to_engine(displacement), delta),
            Self::Character2D(it) if delta > 0.0 => {
                // Seen from above, no wall is a floor.
                it.set_motion_mode(MotionMode::FLOATING);
                // By default it would stop at a corner that it meets almost head on.
                it.set_wall_min_slide_angle(0.0);
                it.set_velocity(Vector2::from_core(displacement / delta));
                it.move_and_slide();
            }
            _ => self.push(displacement),
        }
    }

    /// Moves along collisions, and leaves the velocity and the floor state alone.
    pub fn push(&mut self, motion: Vec3) {
        match self {
            Self::Character3D(it) => slide::push(it, to_engine(motion)),
            Self::Character2D(it) => {
                if let Some(hit) = it.move_and_collide(Vector2::from_core(motion)) {
                    let (left, normal) = (hit.get_remainder(), hit.get_normal());
                    it.move_and_collide(left - normal * left.dot(normal));
                }
            }
            _ => self.set_position(self.position() + motion),
        }
    }

    /// Whether its last slide has met another character body.
    pub fn has_hit_character(&mut self) -> bool {
        match self {
            Self::Character3D(it) => slide::has_hit_character(it),
            Self::Character2D(it) => (0..it.get_slide_collision_count())
                .filter_map(|index| it.get_slide_collision(index)?.get_collider())
                .any(|it| it.is_class("CharacterBody2D")),
            Self::Bare3D(_) | Self::Bare2D(_) => false,
        }
    }

    /// Only a 3D character can be anything else. One that is moved from elsewhere has to be tested.
    pub fn is_grounded(&mut self, is_moved_here: bool) -> bool {
        match self {
            Self::Character3D(it) if is_moved_here => it.is_on_floor(),
            Self::Character3D(it) => slide::is_over_floor(it),
            _ => true,
        }
    }

    /// The time that `move_and_slide` would multiply the velocity by now.
    pub fn delta(&self) -> f64 {
        if Engine::singleton().is_in_physics_frame() {
            self.node().get_physics_process_delta_time()
        } else {
            self.node().get_process_delta_time()
        }
    }
}
