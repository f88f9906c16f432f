//! Asks physics for what blocks a line and is not in the baked terrain: doors, decks and crates.

use std::cell::RefCell;

use godot::classes::{PhysicsBody2D, PhysicsRayQueryParameters2D, RigidBody2D, StaticBody2D};
use godot::prelude::*;
use surefoot_platformer::enemy::Scenery;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::terrain::Terrain;

use crate::platformer::scene::exceptions;
use crate::platformer::scene::one_way::is_one_way;
use crate::support::convert::{to_core, to_engine};

/// The most bodies that one line is followed through.
const MAX_BODIES: usize = 8;

/// The physics world around one enemy.
pub struct PhysicsScenery<'a> {
    body: &'a Gd<Node2D>,
    terrain: &'a Terrain,
    /// Made when it is first needed.
    query: RefCell<Option<Gd<PhysicsRayQueryParameters2D>>>,
}

impl<'a> PhysicsScenery<'a> {
    pub fn new(body: &'a Gd<Node2D>, terrain: &'a Terrain) -> Self {
        Self {
            body,
            terrain,
            query: RefCell::default(),
        }
    }

    /// Whether `collider` is part of the level, and one that this enemy's body collides with.
    fn is_scenery(&self, collider: &Gd<Object>) -> bool {
        let Ok(node) = collider.clone().try_cast::<Node>() else {
            return false;
        };
        let is_fixed = match_class! { node.clone(),
            _ @ StaticBody2D => true,
            body @ RigidBody2D => body.is_freeze_enabled(),
            other => other.is_class("TileMapLayer") || other.is_class("TileMap"),
        };
        let is_carried = || {
            std::iter::successors(node.get_parent(), |it| it.get_parent())
                .any(|it| it.is_class("CharacterBody2D"))
        };
        let excepts = |a: &Gd<Node>, b: InstanceId| {
            a.clone()
                .try_cast::<PhysicsBody2D>()
                .is_ok_and(|it| exceptions::of(&it).contains(&b))
        };
        let own = self.body.clone().upcast::<Node>();
        is_fixed
            && !is_carried()
            && !excepts(&own, node.instance_id())
            && !excepts(&node, own.instance_id())
    }
}

impl Scenery for PhysicsScenery<'_> {
    fn blocks(&self, from: Vec2, to: Vec2, mask: u32, passes_one_way: bool) -> bool {
        let Some(mut space) = self
            .body
            .get_world_2d()
            // An enemy with no body knows only the baked terrain.
            .filter(|_| self.body.is_class("CharacterBody2D"))
            .and_then(|it| it.get_direct_space_state())
        else {
            return false;
        };
        let up = self.terrain.up();
        let mut query = self.query.borrow_mut();
        let query = query.get_or_insert_with(PhysicsRayQueryParameters2D::new_gd);
        query.set_from(to_engine(up.to_world(from)));
        query.set_to(to_engine(up.to_world(to)));
        query.set_collision_mask(mask);

        let mut passed = Array::<Rid>::new();
        let mut is_blocked = false;
        while !is_blocked && passed.len() < MAX_BODIES {
            let hit = space.intersect_ray(&*query);
            let Some(body) = hit.get("rid").and_then(|it| it.try_to::<Rid>().ok()) else {
                break;
            };
            let (point, shape) = (to_core(hit.at("position").to()), hit.at("shape").to());
            is_blocked = hit
                .at("collider")
                .try_to::<Gd<Object>>()
                .is_ok_and(|collider| {
                    !self.terrain.is_touched_at(up.to_frame(point), mask)
                        && self.is_scenery(&collider)
                        && !(passes_one_way && is_one_way(collider, body, shape))
                });
            passed.push(body);
            query.set_exclude(&passed);
        }
        if !passed.is_empty() {
            query.set_exclude(&Array::new());
        }
        is_blocked
    }
}
