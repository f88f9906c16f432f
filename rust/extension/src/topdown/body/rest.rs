//! A unit that stands on still ground needs no physics, until it or the ground changes.

use godot::classes::{
    AnimatableBody3D, CharacterBody3D, CollisionShape3D, PhysicsBody3D, StaticBody3D,
};
use godot::prelude::*;

use crate::support::node_ref::NodeRef;
use crate::topdown::watch::Watch;

/// Ticks between looks at the floor's nodes.
const LOOK_EVERY: u32 = 8;
/// Ticks of rest on a floor whose changes cannot be seen from its nodes, such as a `GridMap`.
const BLIND_REST: u32 = 30;

/// What a body rests on.
pub struct Rest {
    floor: Option<Floor>,
    /// What the body collides with: its mask, and the number of its exceptions.
    filter: (u32, usize),
    ticks: u32,
}

struct Floor {
    node: NodeRef<CollisionShape3D>,
    footing: Footing,
    outline: Watch,
}

#[derive(PartialEq)]
struct Footing {
    transform: Transform3D,
    shape: InstanceId,
    layer: u32,
    /// A body that is disabled leaves the physics world.
    is_enabled: bool,
    conveyor: (Vector3, Vector3),
}

impl Rest {
    /// After a move that left the body where it was. None on a floor that is made to move.
    pub fn begin(body: &mut Gd<CharacterBody3D>) -> Option<Self> {
        let hit = body.get_last_slide_collision();
        let collider = hit
            .as_ref()
            .and_then(|it| it.get_collider()?.try_cast::<PhysicsBody3D>().ok());
        let is_still = collider.is_none_or(|it| {
            it.try_cast::<StaticBody3D>().is_ok_and(|it| {
                conveyor_of(&it) == Default::default() && it.try_cast::<AnimatableBody3D>().is_err()
            })
        });
        is_still.then(|| Self {
            floor: hit.and_then(|it| Floor::of(&it.get_collider_shape()?.try_cast().ok()?)),
            filter: filter_of(body),
            ticks: 0,
        })
    }

    /// Called once a tick, for as long as the body stays where it is.
    pub fn goes_on(&mut self, body: &mut Gd<CharacterBody3D>) -> bool {
        self.ticks = self.ticks.wrapping_add(1);
        match &self.floor {
            Some(floor) => {
                !self.ticks.is_multiple_of(LOOK_EVERY)
                    || floor.is_unchanged() && filter_of(body) == self.filter
            }
            None => self.ticks < BLIND_REST,
        }
    }
}

fn filter_of(body: &mut Gd<CharacterBody3D>) -> (u32, usize) {
    (
        body.get_collision_mask(),
        body.get_collision_exceptions().len(),
    )
}

fn conveyor_of(body: &StaticBody3D) -> (Vector3, Vector3) {
    (
        body.get_constant_linear_velocity(),
        body.get_constant_angular_velocity(),
    )
}

impl Floor {
    fn of(node: &Gd<CollisionShape3D>) -> Option<Self> {
        Some(Self {
            node: NodeRef::new(Some(node)),
            footing: Footing::of(node)?,
            outline: Watch::new(node.get_shape()?.upcast(), "changed"),
        })
    }

    fn is_unchanged(&self) -> bool {
        !self.outline.has_changed()
            && self.node.get().and_then(|it| Footing::of(&it)).as_ref() == Some(&self.footing)
    }
}

impl Footing {
    fn of(node: &Gd<CollisionShape3D>) -> Option<Self> {
        let body = node
            .get_parent()
            .filter(|_| node.is_inside_tree() && !node.is_disabled())?;
        let body = body.try_cast::<StaticBody3D>().ok()?;
        Some(Self {
            transform: node.get_global_transform(),
            shape: node.get_shape()?.instance_id(),
            layer: body.get_collision_layer(),
            is_enabled: body.can_process(),
            conveyor: conveyor_of(&body),
        })
    }
}
