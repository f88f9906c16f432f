//! Where a watched node is, as physics has it, and whether it is switched on.

use std::hash::{Hash, Hasher};

use godot::classes::physics_server_2d::BodyState;
use godot::classes::rigid_body_2d::FreezeMode;
use godot::classes::{
    AnimatableBody2D, Area2D, CollisionObject2D, PhysicsServer2D, RigidBody2D, TileMapLayer,
};
use godot::prelude::*;
use rustc_hash::FxHasher;
use surefoot_platformer::geometry::Transform;
use surefoot_platformer::mover::Pose;

use crate::support::convert::transform_to_core;

/// Reads one node on every tick.
pub struct PoseReader {
    pub node: Gd<Node2D>,
    kind: Kind,
    /// The owners of its shapes. A single one's transform counts as the node's.
    owners: Vec<u32>,
    /// It is one circle, whose spin means nothing.
    is_round: bool,
    /// The switches that have been seen on. It is off while any of them is not.
    needed: u8,
}

enum Kind {
    /// With whether physics moves it, a tick after it is told to.
    Body(Gd<CollisionObject2D>, bool),
    Area(Gd<Area2D>),
    /// With whether it counts only while it collides.
    Layer(Gd<TileMapLayer>, bool),
    Other,
}

/// One bit for each setting that a game may turn an area's harm off by.
pub fn area_switches(area: &Gd<Area2D>) -> u8 {
    bits([
        area.is_monitoring(),
        area.is_monitorable(),
        area.get_collision_layer() != 0,
        area.get_collision_mask() != 0,
    ])
}

impl PoseReader {
    pub fn new(node: Gd<Node2D>, is_hazard: bool) -> Self {
        let kind = match_class! { node.clone(),
            area @ Area2D => Kind::Area(area),
            layer @ TileMapLayer => Kind::Layer(layer, !is_hazard),
            body @ AnimatableBody2D => Kind::Body(body.upcast(), true),
            body @ RigidBody2D => Kind::Body(body.clone().upcast(), body.get_freeze_mode() == FreezeMode::KINEMATIC),
            body @ CollisionObject2D => Kind::Body(body, false),
            _ => Kind::Other,
        };
        let mut reader = Self {
            node,
            kind,
            owners: Vec::new(),
            is_round: false,
            needed: 0,
        };
        reader.find_shapes();
        reader
    }

    pub fn is_alive(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    /// Whether the engine takes along what stands on it.
    pub fn carries(&self) -> bool {
        match &self.kind {
            Kind::Body(_, is_kinematic) => *is_kinematic,
            Kind::Layer(layer, _) => layer.is_using_kinematic_bodies(),
            Kind::Area(_) | Kind::Other => false,
        }
    }

    /// The nodes that hold its shapes.
    pub fn shape_nodes(&self) -> Vec<Gd<Node2D>> {
        let owner = |owner: &u32| {
            self.object()?
                .shape_owner_get_owner(*owner)?
                .try_cast()
                .ok()
        };
        self.owners.iter().filter_map(owner).collect()
    }

    /// Notes its shapes, and gives a number that changes when they do, other than as a whole.
    pub fn find_shapes(&mut self) -> u64 {
        let mut hasher = FxHasher::default();
        let Some(object) = self.object() else {
            return 0;
        };
        self.owners = object
            .get_shape_owners()
            .as_slice()
            .iter()
            .map(|it| *it as u32)
            .collect();
        let is_any_on = self
            .owners
            .iter()
            .any(|it| !object.is_shape_owner_disabled(*it));
        let mut is_round = self.owners.len() == 1;
        for owner in &self.owners {
            (is_any_on && object.is_shape_owner_disabled(*owner)).hash(&mut hasher);
            object
                .is_shape_owner_one_way_collision_enabled(*owner)
                .hash(&mut hasher);
            if self.owners.len() > 1 {
                let transform = transform_to_core(object.shape_owner_get_transform(*owner));
                transform
                    .to_cols_array()
                    .map(f64::to_bits)
                    .hash(&mut hasher);
            }
            let shapes = (0..object.shape_owner_get_shape_count(*owner))
                .filter_map(|it| object.shape_owner_get_shape(*owner, it));
            for shape in shapes {
                let Rect2 { position, size } = shape.get_rect();
                [position.x, position.y, size.x, size.y]
                    .map(f32::to_bits)
                    .hash(&mut hasher);
                is_round &= shape.is_class("CircleShape2D");
            }
        }
        self.is_round = is_round;
        hasher.finish()
    }

    /// The transform that goes with its colliders as they are read from the node.
    pub fn placed(&self) -> Transform {
        self.with_shape(transform_to_core(self.node.get_global_transform()), None)
    }

    /// The pose's transform for a node that is at `transform`, and its only shape at `shape`.
    pub fn with_shape(&self, transform: Transform, shape: Option<Transform>) -> Transform {
        let own = |owner: u32| {
            Some(transform_to_core(
                self.object()?.shape_owner_get_transform(owner),
            ))
        };
        let whole = match self.owners[..] {
            [owner] => transform * shape.or_else(|| own(owner)).unwrap_or_default(),
            _ => transform,
        };
        if !self.is_round {
            return whole;
        }
        // Rounded, or the noise of a spin would be movement.
        let scale = (whole.matrix2.x_axis.length() * 1024.0).round() / 1024.0;
        Transform::from_scale_angle_translation([scale; 2].into(), 0.0, whole.translation)
    }

    /// The node must be alive. Shapes that were freed since they were last found count as off.
    pub fn read(&mut self) -> Pose {
        let server = PhysicsServer2D::singleton();
        let mut transform = None;
        let (is_on, switches) = match &self.kind {
            Kind::Body(body, is_kinematic) => {
                let rid = body.get_rid();
                transform = is_kinematic
                    .then(|| {
                        server
                            .body_get_state(rid, BodyState::TRANSFORM)
                            .try_to()
                            .ok()
                    })
                    .flatten();
                (
                    server.body_get_space(rid).is_valid(),
                    bits([body.get_collision_layer() != 0]),
                )
            }
            Kind::Area(area) => (
                true,
                area_switches(area) << 1
                    | u8::from(server.area_get_space(area.get_rid()).is_valid()),
            ),
            Kind::Layer(layer, must_collide) => (
                layer.is_enabled() && (!must_collide || layer.is_collision_enabled()),
                0,
            ),
            Kind::Other => (true, 0),
        };
        let has_shape = self.object().is_none_or(|object| {
            let owners = object.get_shape_owners();
            self.owners
                .retain(|owner| owners.as_slice().contains(&(*owner as i32)));
            self.owners
                .iter()
                .any(|owner| !object.is_shape_owner_disabled(*owner))
        });
        self.needed |= switches;
        let transform = transform.unwrap_or_else(|| self.node.get_global_transform());
        Pose {
            transform: self.with_shape(transform_to_core(transform), None),
            is_on: is_on && has_shape && switches == self.needed,
        }
    }

    fn object(&self) -> Option<Gd<CollisionObject2D>> {
        match &self.kind {
            Kind::Body(body, _) => Some(body.clone()),
            Kind::Area(area) => Some(area.clone().upcast()),
            Kind::Layer(..) | Kind::Other => None,
        }
    }
}

fn bits<const N: usize>(flags: [bool; N]) -> u8 {
    flags
        .into_iter()
        .fold(0, |bits, flag| bits << 1 | u8::from(flag))
}
