//! `NavGraph2D` and its `NavGraphData`.

use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_platformer::terrain::{Level, Terrain};
use surefoot_platformer::{Asset, AssetError};

use super::NavGraph2D;
use super::baking::{Agents, BakeTiming};
use super::input::BakeInput;
use crate::platformer::resources::graph_data::NavGraphData;
use crate::support::{warnings, workers};

#[godot_api(secondary)]
impl NavGraph2D {
    /// Bakes now, and returns the graphs to save and assign to [member baked_data]. They are for
    /// [member profiles], [member agent_scenes] and the agents in the level.
    #[func(gd_self)]
    fn bake_to_data(this: Gd<Self>) -> Option<Gd<NavGraphData>> {
        Self::emit_after(this, |graph| {
            let data = graph.is_usable("bake_to_data").then(|| graph.make_data())?;
            graph.events.is_due = true;
            data
        })
    }

    /// Whether there is [member baked_data] that could not be loaded for the level as it is now.
    #[func]
    fn is_baked_data_stale(&mut self) -> bool {
        self.is_usable("is_baked_data_stale") && self.data_problem().is_some()
    }
}

impl NavGraph2D {
    /// Takes the graphs from `baked_data` if it is fit for `scene`, and warns if it is not.
    pub(super) fn load_data(&mut self, scene: &BakeInput) -> bool {
        let outcome = self.adopt_data(scene);
        if let Some(Err(error)) = &outcome {
            let message = format!("it bakes at run time, because {}", advice(error));
            warnings::warn(&self.node(), message);
        }
        outcome == Some(Ok(()))
    }

    /// Takes the graphs from `baked_data` with no warning. `None` if there is no data.
    pub(super) fn adopt_data(&mut self, scene: &BakeInput) -> Option<Result<(), AssetError>> {
        self.stored.clear();
        Some(self.check_data(scene)?.and_then(|(asset, terrain)| {
            let graphs = asset.graphs(&terrain, &workers::get())?;
            self.stored = self.cache.adopt(terrain, graphs, &self.node());
            Ok(())
        }))
    }

    /// What is wrong with `baked_data`, and the fix.
    pub(super) fn data_problem(&mut self) -> Option<String> {
        self.baked_data.as_ref()?;
        let (_, scan) = self.read();
        let scene = self.input_of(&scan, true);
        self.data_problem_in(&scene)
    }

    pub(super) fn data_problem_in(&self, scene: &BakeInput) -> Option<String> {
        self.check_data(scene)?.err().as_ref().map(advice)
    }

    pub(super) fn make_data(&mut self) -> Option<Gd<NavGraphData>> {
        // No time passes in the editor, so nothing else drops the graphs that are no longer wanted.
        if Engine::singleton().is_editor_hint() {
            self.forget_graphs();
        }
        self.is_data_pending = false;
        self.update(BakeTiming::AtOnce, Agents::Exact);
        let graphs: Vec<_> = self
            .cache
            .handles()
            .filter_map(|handle| handle.graph())
            .collect();
        let asset = Asset::new(self.cache.terrain()?, &graphs, &workers::get());
        asset.ok().as_ref().map(NavGraphData::wrap)
    }

    fn check_data(&self, scene: &BakeInput) -> Option<Result<(Asset, Arc<Terrain>), AssetError>> {
        let asset = self.baked_data.as_ref()?.bind().decode();
        Some(asset.and_then(|asset| {
            let build = |level: &Level| {
                let previous = self.cache.terrain().map(|it| &**it);
                Terrain::after(level, previous, &workers::get()).map_err(|_| AssetError::StaleLevel)
            };
            let mut terrain = build(&scene.level)?;
            if asset.check(&terrain, []).is_err()
                && let Some(older) = scene.level.with_turned_one_ways_shut()
            {
                terrain = build(&older)?;
            }
            let mut wanted: Vec<_> = scene
                .listed
                .iter()
                .chain(&scene.agents)
                .map(|(spec, _)| spec.clone())
                .collect();
            // With nobody to bake for, it must at least be for this game's physics.
            if wanted.is_empty() && !asset.has_tick_rate(crate::support::tick_rate::get()) {
                wanted.extend(self.box_spec(None));
            }
            asset.check(&terrain, &wanted)?;
            Ok((asset, Arc::new(terrain)))
        }))
    }
}

fn advice(error: &AssetError) -> String {
    let fix = match error {
        AssetError::Newer(_) => "Update Surefoot, or press Bake To Asset",
        _ => "Press Bake To Asset",
    };
    format!("baked_data {error}. {fix}")
}
