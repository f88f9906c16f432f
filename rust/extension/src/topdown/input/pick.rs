//! What is under the pointer, and what is between a unit and its target.

use godot::classes::{
    CollisionObject3D, PhysicsPointQueryParameters2D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use surefoot_topdown::space::Vec3;

use crate::topdown::body::Body;
use crate::topdown::convert::Vector;
use crate::topdown::mover::AnyMover;

/// How many of the unit's own shapes and of mere trigger areas a ray passes through.
const MAX_PASSES: usize = 32;

/// Where a click points.
#[derive(Clone, Copy)]
pub enum Aim {
    Ray(Vec3, Vec3),
    /// In 2D.
    Point(Vec3),
}

/// Where a ray or a point has met something.
pub struct Hit {
    pub position: Vec3,
    /// None for a body that was made on the physics server, and for the ground in 2D.
    pub node: Option<Gd<Node>>,
}

impl Aim {
    /// The collider that a click means. Of areas, only those of a target count.
    pub fn collider(self, unit: &Body, mask: u32) -> Option<Gd<Node>> {
        let is_target = |it: &Gd<Node>| subject(it, &unit.node()).is_some();
        match self {
            Self::Ray(from, to) => {
                cast(unit, from, to, mask, &|it| {
                    is_pickable(it) && (!is_area(it) || is_target(it))
                })?
                .node
            }
            Self::Point(point) => {
                let found = colliders_at(unit, point, mask)
                    .into_iter()
                    .filter(|it| !is_area(it) || is_target(it));
                let distance = |it: &Gd<Node>| {
                    Body::new(it.clone())
                        .map_or(0, |it| (it.position().distance(point) * 1e3) as u64)
                };
                found.min_by_key(|it| (!is_target(it), distance(it)))
            }
        }
    }

    /// Where a move would land. A floor that cannot be picked still counts if nothing else does.
    pub fn ground(self, unit: &Body, mask: u32) -> Option<Hit> {
        match self {
            Self::Ray(from, to) => {
                cast(unit, from, to, mask, &|it| !is_area(it) && is_pickable(it))
                    .or_else(|| cast(unit, from, to, mask, &|it| !is_area(it) && !is_unit(it)))
            }
            Self::Point(position) => Some(Hit {
                position,
                node: None,
            }),
        }
    }
}

/// The first hit that is no part of the unit, and that `stops` the ray if it has a node.
pub fn cast(
    unit: &Body,
    from: Vec3,
    to: Vec3,
    mask: u32,
    stops: &dyn Fn(&Gd<Node>) -> bool,
) -> Option<Hit> {
    let (own, dimension) = (unit.node(), unit.dimension());
    let mut passed = Array::new();
    macro_rules! intersect {
        ($world:expr, $query:ident) => {{
            let mut query = $query::create(Vector::from_core(from), Vector::from_core(to))?;
            query.set_collision_mask(mask);
            query.set_collide_with_areas(true);
            query.set_exclude(&passed);
            $world?.get_direct_space_state()?.intersect_ray(&query)
        }};
    }
    for _ in 0..MAX_PASSES {
        let hit = match unit.clone().without_physics() {
            Body::Bare3D(it) => intersect!(it.get_world_3d(), PhysicsRayQueryParameters3D),
            Body::Bare2D(it) => intersect!(it.get_world_2d(), PhysicsRayQueryParameters2D),
            _ => return None,
        };
        let position = dimension.read(&hit.get("position")?)?;
        let node = hit
            .get("collider")
            .and_then(|it| it.try_to::<Gd<Node>>().ok());
        if node
            .as_ref()
            .is_none_or(|it| *it != own && !own.is_ancestor_of(it) && stops(it))
        {
            return Some(Hit { position, node });
        }
        passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
    }
    None
}

fn colliders_at(unit: &Body, point: Vec3, mask: u32) -> Vec<Gd<Node>> {
    let own = unit.node();
    let body = own.clone().try_cast::<Node2D>().ok();
    let Some(mut space) = body.and_then(|it| it.get_world_2d()?.get_direct_space_state()) else {
        return Vec::new();
    };
    let mut query = PhysicsPointQueryParameters2D::new_gd();
    query.set_position(Vector::from_core(point));
    query.set_collision_mask(mask);
    query.set_collide_with_areas(true);
    let hits = space.intersect_point(&query);
    let nodes = hits
        .iter_shared()
        .filter_map(|it| it.get("collider")?.try_to::<Gd<Node>>().ok());
    nodes
        .filter(|it| *it != own && !own.is_ancestor_of(it))
        .collect()
}

pub fn is_area(node: &Gd<Node>) -> bool {
    node.is_class("Area3D") || node.is_class("Area2D")
}

/// Whether it is someone, rather than a part of the level.
pub fn is_unit(node: &Gd<Node>) -> bool {
    Body::new(node.clone()).is_some_and(|it| it.has_physics()) || AnyMover::under(node).is_some()
}

fn is_pickable(node: &Gd<Node>) -> bool {
    !node
        .clone()
        .try_cast::<CollisionObject3D>()
        .is_ok_and(|it| !it.is_ray_pickable())
}

/// The collider, or the nearest node above it, that says what it is. A hitbox is often a child.
pub fn subject(collider: &Gd<Node>, unit: &Gd<Node>) -> Option<Body> {
    std::iter::successors(Some(collider.clone()), |it| it.get_parent())
        .take_while(|it| it == collider || !it.is_ancestor_of(unit))
        .filter(|it| {
            it.has_method("is_hostile_to") || it.is_in_group("hostile") || is_interactable(it)
        })
        .find_map(|it| {
            Body::new(it).filter(|it| it.node().is_class("Node2D") == unit.is_class("Node2D"))
        })
}

/// None if its method cannot be called.
pub fn is_hostile(mut target: Gd<Node>, unit: &Gd<Node>) -> Option<bool> {
    if !target.has_method("is_hostile_to") {
        return Some(target.is_in_group("hostile"));
    }
    target
        .try_call("is_hostile_to", vslice![*unit])
        .ok()
        .map(|it| it.booleanize())
}

pub fn is_interactable(target: &Node) -> bool {
    target.has_method("interact") || target.is_in_group("interactable")
}
