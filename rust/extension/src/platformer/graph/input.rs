//! What `NavGraph2D` reads: the level, and the walkers to bake for.

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_platformer::NavigationLayers;
use surefoot_platformer::WalkerSpec;
use surefoot_platformer::flight::{AirSpec, FlightProfile};
use surefoot_platformer::geometry::Aabb;
use surefoot_platformer::terrain::Level;

use super::NavGraph2D;
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::platformer::scene::{
    ChangeWatcher, DEFAULT_CELL_SIZE, LevelScan, MotionTracker, Role, ScanSettings,
};
use crate::support::convert::to_core;
use crate::support::node_ref::NodeRef;
use crate::support::reentry::Reentrant;
use crate::support::{tick_rate, warnings};

/// A node that walks on a graph, which the graph looks for before it first bakes.
pub trait GraphUser {
    /// What to bake for it, or `None` if its set-up is wrong. With no body, it collides with `box_mask`.
    fn spec(&self, box_mask: u32) -> Option<WalkerSpec>;
    /// Whether it could be using `graph`.
    fn is_for(&self, graph: &Gd<NavGraph2D>) -> bool;
}

/// A node that flies through a graph's level.
pub trait AirUser {
    /// `None` if its set-up is wrong.
    fn flyer(&self, cell: f64, box_mask: u32) -> Option<Flyer>;
}

/// All that decides a flyer's paths.
#[derive(Clone, PartialEq)]
pub struct Flyer {
    pub spec: AirSpec,
    pub profile: FlightProfile,
    pub layers: NavigationLayers,
}

/// A walker to bake for, and the node to name if that fails.
pub type BakeRequest = (WalkerSpec, Gd<Node>);

/// All that one bake needs: the level, and the walkers to bake it for.
pub struct BakeInput {
    pub level: Level,
    /// From `profiles` and `agent_scenes`.
    pub listed: Vec<BakeRequest>,
    pub agents: Vec<BakeRequest>,
}

impl NavGraph2D {
    /// Reads the level to bake it, and watches for changes to it from now on.
    pub(super) fn read_for_bake(&mut self, with_agents: bool) -> BakeInput {
        let (source, scan) = self.read();
        let node = self.node();
        for (left_out, fix) in scan.problems() {
            let message = format!("\"{}\" is left out. {fix}", warnings::label(&left_out));
            self.warnings.once(&node, &message, &message);
        }
        let scene = self.input_of(&scan, with_agents);
        self.classes.cell_size = Some(scene.level.cell_size);
        self.watcher = node
            .get_tree_or_null()
            .map(|tree| ChangeWatcher::new(source, scan, tree));
        scene
    }

    pub(super) fn read(&mut self) -> (ScanSettings, LevelScan) {
        let source = self.source();
        let before = self.watcher.as_ref().map(ChangeWatcher::tile_caches);
        let before = before.unwrap_or_default();
        let scan = self.with_motion(|motion| LevelScan::new(&source, motion, &before));
        (source, scan)
    }

    pub(super) fn input_of(&mut self, scan: &LevelScan, with_agents: bool) -> BakeInput {
        self.ladder_layers = scan.ladder_layers();
        let profiles = self.profiles.iter_shared().flatten();
        let mut specs: Vec<WalkerSpec> =
            profiles.filter_map(|it| self.box_spec(Some(&it))).collect();
        let scenes: Vec<_> = self.agent_scenes.iter_shared().flatten().collect();
        let key = (scenes, tick_rate::get());
        // Making an instance of each is too slow for every edit of a tile.
        if with_agents || self.measured_scenes.0 != key {
            let specs = key
                .0
                .iter()
                .flat_map(|scene| self.scene_specs(scene))
                .collect();
            self.measured_scenes = (key, specs);
        }
        specs.extend_from_slice(&self.measured_scenes.1);
        let characters = scan
            .characters
            .iter()
            .filter(|it| with_agents && it.is_instance_valid());
        let children =
            characters.flat_map(|it| it.get_children().iter_shared().collect::<Vec<_>>());
        let bodiless =
            with_agents.then(|| super::registry::bodiless_users_under(&self.root_node()));
        let agents = children
            .chain(bodiless.into_iter().flatten())
            .filter_map(|node| node.try_dynify::<dyn GraphUser>().ok())
            .filter_map(|agent| {
                let spec = agent
                    .dyn_bind()
                    .is_for(&self.to_gd())
                    .then(|| agent.dyn_bind().spec(self.box_mask()))??;
                Some((spec, agent.into_gd()))
            });
        BakeInput {
            level: scan.level(),
            listed: specs.into_iter().map(|spec| (spec, self.node())).collect(),
            agents: agents.collect(),
        }
    }

    /// Lets `seconds` pass, and says whether the level has turned out to differ from the last bake's.
    pub(super) fn has_level_changed(&mut self, seconds: f64) -> bool {
        let Some(mut watcher) = self.watcher.take() else {
            return false;
        };
        let has_changed = self.has_changed_under(&mut watcher, seconds);
        self.watcher.get_or_insert(watcher);
        has_changed
    }

    pub(super) fn has_changed_under(&mut self, watcher: &mut ChangeWatcher, seconds: f64) -> bool {
        let source = watcher.is_round_over().then(|| self.source());
        self.with_motion(|motion| {
            source.is_some_and(|source| watcher.next_round(source)) | watcher.look(seconds, motion)
        })
    }

    pub(super) fn flyers(&self) -> Vec<DynGd<Node, dyn AirUser>> {
        let root = self.root_node();
        let found = root
            .find_children_ex("*")
            .type_("FlyingAgent2D")
            .owned(false)
            .done();
        found
            .iter_shared()
            .filter_map(|it| it.try_dynify().ok())
            .collect()
    }

    /// What stops a walker or a flyer that has no body.
    pub fn box_mask(&self) -> u32 {
        self.collision_mask.0 & !self.ladder_layers
    }

    pub(super) fn box_spec(&self, profile: Option<&Gd<MovementProfile>>) -> Option<WalkerSpec> {
        Some(WalkerSpec {
            profile: MovementProfile::checked(profile, &self.node())?,
            outline: None,
            crouch_outline: None,
            mask: self.box_mask(),
            tick_rate: tick_rate::get(),
            up: Default::default(),
        })
    }

    /// Lends the motion tracker to `work`, which may run scripts that call the graph.
    fn with_motion<R>(&mut self, work: impl FnOnce(&mut MotionTracker) -> R) -> R {
        let mut motion = self.motion.lend();
        let result = self.call_out(|| work(&mut motion));
        // In the editor, it is the user who moves things.
        if !Engine::singleton().is_editor_hint() {
            self.motion = motion;
        }
        result
    }

    /// `bounds` in the world, unless that is empty.
    pub(super) fn room(&self) -> Option<Aabb> {
        let is_set = self.bounds.has_area() && self.base().is_inside_tree();
        let area = is_set.then(|| self.base().get_global_transform() * self.bounds);
        let area = area.filter(|it| it.is_finite())?;
        Some(Aabb::around([area.position, area.end()].map(to_core)))
    }

    fn root_node(&self) -> Gd<Node> {
        let parent = || self.base().get_parent();
        self.root
            .get()
            .or_else(parent)
            .unwrap_or_else(|| self.node())
    }

    fn source(&mut self) -> ScanSettings {
        let (node, root) = (self.node(), self.root_node());
        self.links.set_root(Some(&root));
        let mut source = ScanSettings {
            root: NodeRef::new(Some(&root)),
            overrides: self
                .tile_types
                .as_ref()
                .map(|it| it.bind().checked(&node))
                .unwrap_or_default(),
            overridden: self
                .tile_types
                .as_ref()
                .and_then(|it| it.bind().tile_set.clone()),
            finds_ladders: self.auto_find_ladders,
            finds_platforms: self.auto_find_moving_platforms,
            cell_size: self.cell_size,
            room: self.room(),
            known_cell_size: self
                .cache
                .terrain()
                .map_or(DEFAULT_CELL_SIZE, |it| it.cell_size()),
            longest_cycle: self.longest_cycle(),
            is_running: node.is_inside_tree() && node.can_process(),
            world: root
                .get_viewport()
                .and_then(|viewport| viewport.find_world_2d()),
            ..ScanSettings::default()
        };
        // A later role overrules an earlier one.
        let lists = [
            (Role::Ladder, "ladders", &self.ladders, Some("nav_ladder")),
            (Role::Hazard, "hazards", &self.hazards, Some("nav_hazard")),
            (
                Role::Platform,
                "moving_platforms",
                &self.moving_platforms,
                None,
            ),
            (Role::Ignored, "ignored", &self.ignored, Some("nav_ignore")),
        ];
        self.platform_choices.retain(|id, _| id.lookup_validity());
        for (role, property, paths, group) in lists {
            let members = group
                .zip(node.get_tree_or_null())
                .map(|(group, tree)| tree.get_nodes_in_group(group));
            let members = members.unwrap_or_default();
            // A group is everybody's, so it adds no ladder or hazard from another graph's level.
            let is_ours = |it: &Gd<Node>| *it == root || root.is_ancestor_of(it);
            source.roles.extend(
                members
                    .iter_shared()
                    .filter(is_ours)
                    .map(|it| (it.instance_id(), role)),
            );
            for path in paths.iter_shared().filter(|path| !path.is_empty()) {
                match node.get_node_or_null(&path) {
                    Some(found) => drop(source.roles.insert(found.instance_id(), role)),
                    // Later on, the game may well have freed it.
                    None if !self.is_baked => {
                        let message = format!(
                            "there is no node at \"{path}\" in {property}. Assign the entry again, or remove it"
                        );
                        self.warnings.once(&node, &message, &message);
                    }
                    None => {}
                }
            }
        }
        source.roles.extend(&self.platform_choices);
        source
    }

    pub(super) fn scene_specs(&mut self, scene: &Gd<PackedScene>) -> Vec<WalkerSpec> {
        // The scene's scripts run their `_init`.
        let root = self.call_out(|| scene.can_instantiate().then(|| scene.instantiate())?);
        let (mut specs, mut has_flyer) = (Vec::new(), false);
        if let Some(root) = root {
            let find = |class: &str| root.find_children_ex("*").type_(class).owned(false).done();
            specs.extend(find("NavAgent2D").iter_shared().filter_map(|node| {
                node.try_dynify::<dyn GraphUser>()
                    .ok()?
                    .dyn_bind()
                    .spec(self.box_mask())
            }));
            has_flyer = !find("FlyingAgent2D").is_empty();
            self.call_out(|| root.free());
        }
        if specs.is_empty() && !has_flyer {
            let message = format!(
                "\"{}\" in agent_scenes has no usable agent. Give it a NavAgent2D under a CharacterBody2D with a shape, or under a Node2D",
                scene.get_path()
            );
            self.warnings.once(&self.node(), &message, &message);
        }
        specs
    }
}
