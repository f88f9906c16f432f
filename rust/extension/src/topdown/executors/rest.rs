//! A unit that stands on still ground needs no physics, until it or the ground changes.

use godot::classes::{AnimatableBody3D, CharacterBody3D, PhysicsBody3D, StaticBody3D};
use godot::prelude::*;

use crate::support::node_ref::NodeRef;

/// Ticks between looks at the floor's node.
const LOOK_EVERY: u32 = 8;
/// Ticks of rest on a floor whose changes cannot be seen from its node, such as a `GridMap`.
const BLIND_REST: u32 = 30;

pub struct Rest {
    position: Vector3,
    floor: Option<(NodeRef<StaticBody3D>, u32, Footing)>,
    ticks: u32,
}

#[derive(PartialEq)]
struct Footing {
    transform: Transform3D,
    layer: u32,
    conveyor: (Vector3, Vector3),
    shape_transform: Transform3D,
}

impl Rest {
    /// After a move that left the body where it was. None on a floor that is made to move.
    pub fn begin(body: &mut Gd<CharacterBody3D>, position: Vector3) -> Option<Self> {
        let hit = body.get_last_slide_collision();
        let collider = hit.as_ref().and_then(|it| it.get_collider());
        let floor = match collider.and_then(|it| it.try_cast::<PhysicsBody3D>().ok()) {
            Some(floor) => {
                let floor = floor.try_cast::<StaticBody3D>().ok();
                let floor =
                    floor.filter(|it| it.clone().try_cast::<AnimatableBody3D>().is_err())?;
                let shape = hit?.get_collider_shape().map(|it| it.instance_id());
                let owners = floor.clone().get_shape_owners();
                let is_hit = |&owner: &u32| {
                    floor
                        .shape_owner_get_owner(owner)
                        .map(|it| it.instance_id())
                        == shape
                };
                let owner = owners.as_slice().iter().map(|&it| it as u32).find(is_hit);
                owner.and_then(|owner| {
                    Some((
                        NodeRef::new(Some(&floor)),
                        owner,
                        Footing::of(&floor, owner)?,
                    ))
                })
            }
            None => None,
        };
        Some(Self {
            position,
            floor,
            ticks: 0,
        })
    }

    /// Called once a tick.
    pub fn goes_on(&mut self, position: Vector3) -> bool {
        self.ticks = self.ticks.wrapping_add(1);
        position == self.position
            && match &self.floor {
                Some((floor, owner, footing)) => {
                    !self.ticks.is_multiple_of(LOOK_EVERY)
                        || floor.get().and_then(|it| Footing::of(&it, *owner)).as_ref()
                            == Some(footing)
                }
                None => self.ticks < BLIND_REST,
            }
    }
}

impl Footing {
    fn of(floor: &Gd<StaticBody3D>, owner: u32) -> Option<Self> {
        let is_solid = floor.is_inside_tree()
            && floor.clone().get_shape_owners().contains(owner as i32)
            && !floor.is_shape_owner_disabled(owner);
        is_solid.then(|| Self {
            transform: floor.get_global_transform(),
            layer: floor.get_collision_layer(),
            conveyor: (
                floor.get_constant_linear_velocity(),
                floor.get_constant_angular_velocity(),
            ),
            shape_transform: floor.shape_owner_get_transform(owner),
        })
    }
}
