//! `NavAgent2D`'s configuration warnings.

use godot::prelude::*;

use super::NavAgent2D;
use crate::platformer::graph::{registry, review};
use crate::platformer::movement_profile::MovementProfile;
use crate::platformer::scene::Figure;
use crate::support::complaints;

impl NavAgent2D {
    pub(super) fn warnings(&self) -> PackedStringArray {
        let node = self.node();
        let ((), found) = complaints::gather(|| {
            match self.body().map(|body| Figure::of(&body.upcast())) {
                None => complaints::warn(&node, NO_BODY),
                Some(None) => complaints::warn(&node, NO_SHAPE),
                Some(Some(_)) => {}
            }
            MovementProfile::checked(self.profile.as_ref(), &node);
            if registry::all().is_empty() && is_in_a_level(&node) {
                complaints::warn(&node, NO_GRAPH);
            }
        });
        let own = found.into_iter().map(|it| it.message);
        complaints::as_warnings(own.chain(review::findings_about(node.instance_id())))
    }
}

pub const NO_BODY: &str =
    "its parent is not a CharacterBody2D. Make it a child of the body that it should move";
pub const NO_SHAPE: &str =
    "its body has no collision shape. Add a CollisionShape2D with a shape to the body";
pub const NO_GRAPH: &str = "there is no NavGraph2D in its world. Add one to the level";

/// An enemy's own scene has no graph, and needs none.
fn is_in_a_level(agent: &Gd<Node>) -> bool {
    let tree = agent.get_tree_or_null();
    let root = tree.and_then(|tree| tree.get_edited_scene_root());
    root.filter(|root| !root.is_class("CharacterBody2D"))
        .is_some_and(|root| {
            ["TileMapLayer", "TileMap", "StaticBody2D"]
                .into_iter()
                .any(|class| {
                    !root
                        .find_children_ex("*")
                        .type_(class)
                        .owned(false)
                        .done()
                        .is_empty()
                })
        })
}
