//! What is under the pointer.

use godot::classes::{Area3D, CharacterBody3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

/// How many of the unit's own shapes and of mere trigger areas a ray passes through.
const MAX_PASSES: usize = 32;

type AreaFilter<'a> = &'a dyn Fn(&Gd<Node>) -> bool;

#[derive(Clone, Copy)]
pub struct Ray {
    pub from: Vector3,
    pub to: Vector3,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Attack,
    Interact,
}

pub struct Hit {
    pub position: Vector3,
    /// None for a body that was made on the physics server.
    pub node: Option<Gd<Node>>,
}

impl Ray {
    /// The first hit that is no part of the unit. Areas count only if `takes_area` is given and says so.
    pub fn cast(
        self,
        unit: &Gd<CharacterBody3D>,
        mask: u32,
        takes_area: Option<AreaFilter>,
    ) -> Option<Hit> {
        let mut space = unit.get_world_3d()?.get_direct_space_state()?;
        let mut query = PhysicsRayQueryParameters3D::create(self.from, self.to)?;
        query.set_collision_mask(mask);
        query.set_collide_with_areas(takes_area.is_some());
        let mut passed = array![unit.get_rid()];
        for _ in 0..MAX_PASSES {
            query.set_exclude(&passed);
            let hit = space.intersect_ray(&query);
            let position = hit.get("position")?.try_to().ok()?;
            let node = hit
                .get("collider")
                .and_then(|it| it.try_to::<Gd<Node>>().ok());
            let passes = node.as_ref().is_some_and(|node| {
                let is_area = node.clone().try_cast::<Area3D>().is_ok();
                unit.is_ancestor_of(node) || is_area && !takes_area.is_some_and(|takes| takes(node))
            });
            if !passes {
                return Some(Hit { position, node });
            }
            passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
        }
        None
    }
}

/// The collider, or the nearest node above it, that says what it is. A hitbox is often a child.
pub fn subject(collider: &Gd<Node>, unit: &Gd<CharacterBody3D>) -> Option<Gd<Node3D>> {
    std::iter::successors(Some(collider.clone()), |it| it.get_parent())
        .take_while(|it| it == collider || !it.is_ancestor_of(unit))
        .filter(|it| {
            it.has_method("is_hostile_to") || it.is_in_group("hostile") || is_interactable(it)
        })
        .find_map(|it| it.try_cast().ok())
}

pub fn is_hostile(target: &Gd<Node3D>, unit: &Gd<CharacterBody3D>) -> Result<bool, &'static str> {
    if !target.has_method("is_hostile_to") {
        return Ok(target.is_in_group("hostile"));
    }
    let answer = target.clone().try_call("is_hostile_to", vslice![*unit]);
    answer
        .map(|it| it.booleanize())
        .map_err(|_| "is_hostile_to")
}

pub fn is_interactable(target: &Node) -> bool {
    target.has_method("interact") || target.is_in_group("interactable")
}
