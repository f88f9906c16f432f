//! The node that an agent follows.

use godot::classes::{CharacterBody2D, CollisionObject2D, PhysicsBody2D};
use godot::prelude::*;
use surefoot_platformer::agent::TargetState;
use surefoot_platformer::geometry::Vec2;

use crate::platformer::body_shape::BodyShape;
use crate::support::convert::to_core;
use crate::support::node_ref::NodeRef;

/// The node that an agent follows, and its size as last measured.
#[derive(Default)]
pub struct FollowTarget {
    pub node: NodeRef<Node2D>,
    /// From the node's origin.
    feet: Vec2,
    solid_radius: Option<f64>,
}

impl FollowTarget {
    /// Reads the node's shape, which is too slow to do on every tick. `mask` is the follower's.
    pub fn measure(&mut self, mask: u32) {
        let node = self.node.get();
        let object = node.and_then(|node| node.try_cast::<CollisionObject2D>().ok());
        let body_shape = object.as_ref().and_then(BodyShape::of);
        let body = object.and_then(|object| object.try_cast::<PhysicsBody2D>().ok());
        let is_solid = body.is_some_and(|body| body.get_collision_layer() & mask != 0);
        self.feet = body_shape
            .as_ref()
            .map_or(Vec2::ZERO, |body_shape| body_shape.feet);
        self.solid_radius = body_shape
            .filter(|_| is_solid)
            .map(|body_shape| body_shape.outline.bounds().size().x / 2.0);
    }

    /// `None` while the node is out of the tree, or nowhere.
    pub fn read(&self) -> Option<TargetState> {
        let node = self.node.get().filter(|node| node.is_inside_tree())?;
        let feet = to_core(node.get_global_position()) + self.feet;
        feet.is_finite().then(|| TargetState {
            feet,
            on_floor: node
                .try_cast::<CharacterBody2D>()
                .is_ok_and(|body| body.is_on_floor()),
            solid_radius: self.solid_radius,
        })
    }
}
