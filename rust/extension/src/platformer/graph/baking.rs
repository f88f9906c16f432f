//! What `NavGraph2D` reads and bakes, and when.

use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_platformer::terrain::Terrain;
use surefoot_platformer::{Graph, WalkerSpec};

use super::{NavGraph2D, Slot, SlotState};
use crate::platformer::agent::NavAgent2D;
use crate::platformer::movement_profile::MovementProfile;
use crate::platformer::scene::{Reading, Source};
use crate::support::{complaints, workers};

impl NavGraph2D {
    /// The slot for an agent. It is baked at once if the first bake is past, or if `is_urgent`.
    pub fn slot_for(&mut self, spec: WalkerSpec, user: &Gd<Node>, is_urgent: bool) -> Arc<Slot> {
        let slot = self.library.slot(spec);
        if matches!(slot.state(), SlotState::Baking) && (self.is_baked || is_urgent) {
            if !self.has_read_scene {
                self.read_terrain();
            }
            self.bake_slot(&slot, user);
            // Whoever asked is in the middle of something, and must not be called back into.
            if self.is_baked && !std::mem::replace(&mut self.is_announcement_due, true) {
                self.defer(|graph| {
                    if graph.is_announcement_due {
                        graph.announce();
                    }
                });
            }
        }
        slot
    }

    pub(super) fn graph_for_profile(
        &mut self,
        method: &str,
        profile: Option<Gd<MovementProfile>>,
    ) -> Option<Arc<Graph>> {
        let spec = self
            .is_usable(method)
            .then(|| self.box_spec(profile.as_ref()))??;
        self.slot_for(spec, &self.node(), true).graph()
    }

    pub(super) fn bake_all(&mut self) {
        let characters = self.read_terrain().characters;
        let mut specs: Vec<WalkerSpec> = self
            .profiles
            .iter_shared()
            .flatten()
            .filter_map(|it| self.box_spec(Some(&it)))
            .collect();
        for scene in self.agent_scenes.clone().iter_shared().flatten() {
            specs.extend(self.scene_specs(&scene));
        }
        self.listed = specs
            .into_iter()
            .map(|spec| self.library.slot(spec))
            .collect();

        // Later on, agents ask for their own graphs. At first, one bake should serve them all.
        let mut users: Vec<(Arc<Slot>, Gd<Node>)> = Vec::new();
        let children = characters
            .iter()
            .filter(|_| !self.is_baked)
            .flat_map(|it| it.get_children().iter_shared().collect::<Vec<_>>());
        for agent in children
            .filter_map(|node| node.try_cast::<NavAgent2D>().ok())
            .collect::<Vec<_>>()
        {
            let spec = agent
                .bind()
                .is_for(&self.to_gd())
                .then(|| agent.bind().spec());
            users.extend(
                spec.flatten()
                    .map(|spec| (self.library.slot(spec), agent.upcast())),
            );
        }
        if self.library.slots().next().is_none() {
            self.box_spec(None).map(|spec| self.library.slot(spec));
        }
        for slot in self.library.slots().cloned().collect::<Vec<_>>() {
            let user = users.iter().find(|(it, _)| Arc::ptr_eq(it, &slot));
            self.bake_slot(
                &slot,
                &user.map_or_else(|| self.node(), |(_, user)| user.clone()),
            );
        }
        self.is_baked = true;
    }

    pub(super) fn read(&mut self) -> Reading {
        let node = self.node();
        let mut ignored = Vec::new();
        for path in self.ignored.iter_shared().filter(|path| !path.is_empty()) {
            ignored.extend(node.get_node_or_null(&path));
        }
        let source = Source {
            root: self
                .root
                .get()
                .or_else(|| node.get_parent())
                .unwrap_or_else(|| node.clone()),
            ignored,
            cell_size: self.cell_size,
            is_running: node.is_inside_tree() && node.can_process(),
        };
        let _reentrant = self.base_mut();
        source.read()
    }

    fn read_terrain(&mut self) -> Reading {
        let reading = self.read();
        let node = self.node();
        for broken in reading.broken.iter().map(complaints::label) {
            let message = format!("\"{broken}\" is left out. Give it a finite position and shape");
            self.complaints.once(&node, &broken, message);
        }
        let terrain = Terrain::new(&reading.level);
        if let Err(error) = &terrain {
            self.complaints.once(&node, "terrain", error);
        }
        self.library.set_terrain(terrain.ok());
        self.has_read_scene = true;
        reading
    }

    fn bake_slot(&mut self, slot: &Slot, user: &Gd<Node>) {
        if let Err(message) = self.library.bake(slot, &workers::get()) {
            self.complaints.once(user, &message, &message);
        }
        let mask = slot.spec.mask;
        let has_none =
            |terrain: &&Arc<Terrain>| !terrain.pieces().any(|piece| piece.layers & mask != 0);
        if let Some(terrain) = self.library.terrain().filter(has_none) {
            let (node, message) = if terrain.bounds().is_empty() {
                (
                    self.node(),
                    "found no terrain. Put it beside the level's tile layers and static bodies, or set source_root, and give the tiles collision polygons",
                )
            } else {
                (
                    user.clone(),
                    "no terrain is on a layer in the collision_mask. Add the terrain's physics layer to the mask",
                )
            };
            self.complaints.once(&node, message, message);
        }
    }

    fn box_spec(&self, profile: Option<&Gd<MovementProfile>>) -> Option<WalkerSpec> {
        Some(WalkerSpec {
            profile: MovementProfile::checked(profile, &self.node())?,
            outline: None,
            mask: self.collision_mask,
            tick_rate: Engine::singleton().get_physics_ticks_per_second() as u32,
        })
    }

    fn scene_specs(&mut self, scene: &Gd<PackedScene>) -> Vec<WalkerSpec> {
        let root = {
            // The scene's scripts run their `_init`.
            let _reentrant = self.base_mut();
            scene
                .can_instantiate()
                .then(|| scene.instantiate())
                .flatten()
        };
        let mut specs = Vec::new();
        if let Some(root) = root {
            let found = root
                .find_children_ex("*")
                .type_("NavAgent2D")
                .owned(false)
                .done();
            specs.extend(
                found
                    .iter_shared()
                    .filter_map(|node| node.cast::<NavAgent2D>().bind().spec()),
            );
            root.free();
        }
        if specs.is_empty() {
            let message = format!(
                "\"{}\" in agent_scenes has no usable agent. Give it a NavAgent2D under a CharacterBody2D with a shape",
                scene.get_path()
            );
            self.complaints.once(&self.node(), &message, &message);
        }
        specs
    }
}
