//! The mistakes in a set-up that `NavAgent2D` and `FlyingAgent2D` both warn of.

use godot::prelude::*;

use super::host::Host;
use crate::platformer::body_shape::BodyShape;
use crate::platformer::graph::registry;
use crate::support::editor_warnings;

pub const NO_BODY: &str = "its parent is not a CharacterBody2D, or a Node2D or Area2D with no terrain in it. Make it a child of the node that it should move";
pub const NOWHERE: &str =
    "its body's position is not finite. Look for a division by zero in the script that sets it";
pub const NO_SHAPE: &str =
    "its body has no collision shape. Add a CollisionShape2D with a shape to the body";
pub const NO_GRAPH: &str = "there is no NavGraph2D in its world. Add one to the level";

/// The agent's configuration warnings, apart from those about its profile.
pub fn mistakes(agent: &Gd<Node>) -> Vec<String> {
    let of_body = match Host::of(agent) {
        None => Some(NO_BODY),
        Some(Host::Body(body)) => BodyShape::of(&body.upcast()).is_none().then_some(NO_SHAPE),
        Some(Host::Bodiless(_)) => None,
    };
    let of_level = (registry::all().is_empty() && is_in_a_level(agent)).then_some(NO_GRAPH);
    let own = of_body.into_iter().chain(of_level).map(String::from);
    own.chain(editor_warnings::about(agent.instance_id()))
        .collect()
}

/// An enemy's own scene has no graph, and needs none.
pub fn is_in_a_level(agent: &Gd<Node>) -> bool {
    let root = agent
        .get_tree_or_null()
        .and_then(|it| it.get_edited_scene_root());
    let Some(root) = root.filter(|root| !root.is_class("CharacterBody2D")) else {
        return false;
    };
    let find = |class: &str| root.find_children_ex("*").type_(class).owned(false).done();
    ["TileMapLayer", "TileMap", "StaticBody2D"]
        .into_iter()
        .any(|class| !find(class).is_empty())
}
