//! Which nodes of a scene matter to a graph, and as what.

use godot::classes::{
    AnimationPlayer, Area2D, CharacterBody2D, RigidBody2D, StaticBody2D, TileMapLayer, TileSet,
    Viewport, World2D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::geometry::Aabb;

use super::spring::NavSpring2D;
use super::tiles;
use super::zone::NavZone2D;
use crate::platformer::resources::tile_types::Override;
use crate::platformer::scene::moving_platform::MovingPlatform2D;
use crate::support::node_ref::NodeRef;

/// A graph's settings that say which nodes to read, and as what.
#[derive(Default)]
pub struct ScanSettings {
    pub root: NodeRef<Node>,
    /// A role holds for all under the node too, and makes a node count outside the root.
    pub roles: FxHashMap<InstanceId, Role>,
    pub overrides: Vec<Override>,
    /// The tile set that the overrides are for. `None` means all of them.
    pub overridden: Option<Gd<TileSet>>,
    pub finds_ladders: bool,
    pub finds_platforms: bool,
    /// Zero takes it from the tiles.
    pub cell_size: f64,
    /// The graph's bounds in the world, if it has any.
    pub room: Option<Aabb>,
    /// The one in use, or the default before the first bake.
    pub known_cell_size: f64,
    /// Seconds: the longest cycle to learn, or zero for none.
    pub longest_cycle: f64,
    /// Whether the graph itself is running. Bodies that are disabled along with it still count.
    pub is_running: bool,
    pub world: Option<Gd<World2D>>,
}

/// What a node is to a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Terrain,
    Ladder,
    Hazard,
    Platform,
    Ignored,
}

/// The nodes that a search of the tree has found.
#[derive(Default)]
pub struct FoundNodes {
    /// All that could matter, now or after a change of its settings.
    pub candidates: Vec<Gd<Node>>,
    pub characters: Vec<Gd<CharacterBody2D>>,
}

impl ScanSettings {
    /// Scene tiles' scripts may run in here, so the caller must not hold a borrow that they need.
    pub fn survey(&self) -> FoundNodes {
        let mut survey = FoundNodes::default();
        let mut listed: Vec<InstanceId> = self.roles.keys().copied().collect();
        listed.sort_unstable();
        let listed = listed
            .into_iter()
            .filter_map(|id| Gd::try_from_instance_id(id).ok());
        let mut pending: Vec<Gd<Node>> = listed
            .filter(|node| !self.root.is(node))
            .chain(self.root.get())
            .collect();
        while let Some(node) = pending.pop() {
            if !node.is_instance_valid() || !node.is_inside_tree() {
                continue;
            }
            if self.is_candidate(&node) {
                survey.candidates.push(node.clone());
            }
            match_class! { node.clone(),
                character @ CharacterBody2D => {
                    survey.characters.push(character);
                    continue;
                },
                mut layer @ TileMapLayer => tiles::instantiate_scenes(&mut layer),
                _ => {},
            }
            // A TileMap keeps its layers as internal children.
            let children = node.get_children_ex().include_internal(true).done();
            let is_visited_anyway =
                |it: &Gd<Node>| self.root.is(it) || self.roles.contains_key(&it.instance_id());
            pending.extend(children.iter_shared().filter(|it| !is_visited_anyway(it)));
        }
        survey
    }

    pub fn is_candidate(&self, node: &Gd<Node>) -> bool {
        match_class! { node.clone(),
            _ @ TileMapLayer => true,
            _ @ StaticBody2D => true,
            _ @ RigidBody2D => true,
            _ @ Area2D => !super::carriers::includes(node),
            _ @ NavSpring2D => true,
            _ @ AnimationPlayer => self.longest_cycle > 0.0,
            _ => self.roles.get(&node.instance_id()) == Some(&Role::Platform),
        }
    }

    pub fn role_of(&self, node: &Gd<Node>) -> Role {
        let (mut role, mut is_under_root) = (None, false);
        for above in std::iter::successors(Some(node.clone()), |it| it.get_parent()) {
            let is_itself = above == *node;
            let given = self.roles.get(&above.instance_id()).copied();
            let is_carrier = match_class! { above.clone(),
                _ @ CharacterBody2D => true,
                platform @ MovingPlatform2D => platform.bind().is_running(),
                viewport @ Viewport => if viewport.find_world_2d() == self.world && !is_itself {
                    break;
                } else {
                    return Role::Ignored;
                },
                _ => super::carriers::includes(&above),
            };
            // Whatever a character or a platform carries moves with it.
            let is_carried = !is_itself && (is_carrier || given == Some(Role::Platform));
            is_under_root |= self.root.is(&above);
            // A level that is going as a whole has not changed.
            let is_going = above.is_queued_for_deletion() && !is_under_root;
            if is_carried || is_going || given == Some(Role::Ignored) {
                return Role::Ignored;
            }
            role = role.or(given);
        }
        is_under_root |= self
            .root
            .get()
            .is_some_and(|root| root.is_ancestor_of(node));
        let platform = node.clone().try_cast::<MovingPlatform2D>().ok();
        match (role, platform.map(|it| it.bind().is_running())) {
            (Some(Role::Platform), Some(false)) => Role::Terrain,
            (Some(role), _) => role,
            (None, Some(true)) if self.finds_platforms && is_under_root => Role::Platform,
            (None, Some(true)) => Role::Ignored,
            _ if !is_under_root => Role::Ignored,
            _ if self.finds_ladders && is_named_ladder(node) => Role::Ladder,
            _ => Role::Terrain,
        }
    }
}

fn is_named_ladder(node: &Gd<Node>) -> bool {
    let says_so = |node: &Gd<Node>| {
        node.get_name()
            .to_string()
            .to_lowercase()
            .contains("ladder")
    };
    match_class! { node.clone(),
        _ @ NavZone2D => false,
        _ @ Area2D => says_so(node),
        _ @ TileMapLayer => says_so(node) || node.get_parent().is_some_and(|it| it.is_class("TileMap") && says_so(&it)),
        _ => false,
    }
}
