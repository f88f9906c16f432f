//! The node that an agent moves: its parent.

use godot::classes::{CharacterBody2D, PhysicsBody2D, StaticBody2D, TileMapLayer};
use godot::prelude::*;

use crate::platformer::graph::NavGraph2D;

/// A parent that an agent can move.
#[derive(Clone)]
pub enum Host {
    /// Godot's physics moves it.
    Body(Gd<CharacterBody2D>),
    /// The agent moves it through the baked terrain.
    Bodiless(Gd<Node2D>),
}

impl Host {
    /// The parent of `child`, unless that is another kind of body, or holds a part of the level.
    pub fn of(child: &Node) -> Option<Self> {
        match_class! { child.get_parent()?,
            body @ CharacterBody2D => Some(Self::Body(body)),
            _ @ PhysicsBody2D => None,
            node @ Node2D => (!holds_a_level(node.clone().upcast())).then_some(Self::Bodiless(node)),
            _ => None,
        }
    }

    pub fn node(&self) -> &Node2D {
        match self {
            Self::Body(body) => body,
            Self::Bodiless(node) => node,
        }
    }

    pub fn into_node(self) -> Gd<Node2D> {
        match self {
            Self::Body(body) => body.upcast(),
            Self::Bodiless(node) => node,
        }
    }

    pub fn into_body(self) -> Option<Gd<CharacterBody2D>> {
        match self {
            Self::Body(body) => Some(body),
            Self::Bodiless(_) => None,
        }
    }
}

fn holds_a_level(node: Gd<Node>) -> bool {
    match_class! { node,
        _ @ TileMapLayer => true,
        _ @ StaticBody2D => true,
        _ @ NavGraph2D => true,
        // A `TileMap` keeps its layers as internal children.
        other => (other.get_children_ex().include_internal(true).done().iter_shared()).any(holds_a_level),
    }
}
