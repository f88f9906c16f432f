//! What `NavGraph2D` knows in the editor. It is kept apart from the graphs that scripts and
//! `bake_to_data` see, so that looking at a level changes neither.

use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use surefoot_platformer::terrain::{Level, Terrain};
use surefoot_platformer::{Graph, WalkerSpec};

use super::baking::{Agents, BakeTiming};
use super::input::{BakeInput, Flyer};
use super::{NavGraph2D, checks, links};
use crate::platformer::resources::graph_data::NavGraphData;
use crate::platformer::scene::{ChangeWatcher, LevelScan};
use crate::support::{editor_warnings, warnings};

/// What the editor's last check of the level found.
#[derive(Default)]
pub struct Review {
    /// `None` if the level was refused.
    pub terrain: Option<Arc<Terrain>>,
    /// Each kind of walker that the game would bake for, by a name that the user knows.
    pub walkers: Vec<(String, WalkerSpec)>,
    /// The same for flyers, which need no bake.
    pub flyers: Vec<(String, Flyer)>,
    pub is_data_stale: bool,
    pub last_bake: Option<BakeStats>,
    level: Level,
    watcher: Option<ChangeWatcher>,
}

impl Review {
    /// Those of the walkers, and then those of the flyers.
    pub fn names(&self) -> impl Iterator<Item = &String> + Clone {
        (self.walkers.iter().map(|it| &it.0)).chain(self.flyers.iter().map(|it| &it.0))
    }
}

/// The size and duration of a bake, for the inspector.
pub struct BakeStats {
    pub graphs: usize,
    pub surfaces: usize,
    pub links: usize,
    pub time: Duration,
}

impl NavGraph2D {
    pub fn last_review(&self) -> &Review {
        &self.review
    }

    /// Lets `seconds` pass, and says whether the level has turned out to differ from the last review's.
    pub fn is_review_due(&mut self, seconds: f64) -> bool {
        let Some(mut watcher) = self.review.watcher.take() else {
            return true;
        };
        let (has_changed, _) = warnings::collect(|| self.has_changed_under(&mut watcher, seconds));
        self.review.watcher = Some(watcher);
        has_changed
    }

    /// Reads the level, and notes what is wrong with it and with those in it.
    pub fn review_level(&mut self) {
        let ((), found) = warnings::collect(|| self.check_level());
        editor_warnings::post(self.base().instance_id(), found);
    }

    /// Bakes from nothing all that the game would, and times it.
    pub fn bake_for_review(&mut self) {
        self.timed(|graph| graph.update(BakeTiming::AtOnce, Agents::Sharing));
    }

    /// Like [`Self::bake_for_review`], and returns the graphs as data.
    pub fn bake_data_for_review(&mut self) -> Option<Gd<NavGraphData>> {
        self.timed(Self::make_data)
    }

    pub fn forget_last_bake(&mut self) {
        self.review.last_bake = None;
    }

    fn timed<R>(&mut self, bake: impl FnOnce(&mut Self) -> R) -> R {
        self.forget_graphs();
        self.is_data_pending = false;
        let start = Instant::now();
        // The configuration warnings say it all already.
        let (result, _) = warnings::collect(|| bake(self));
        let time = start.elapsed();
        let graphs: Vec<Arc<Graph>> = self.cache.handles().filter_map(|it| it.graph()).collect();
        self.review.last_bake = Some(BakeStats {
            graphs: graphs.len(),
            surfaces: graphs.iter().map(|it| it.surfaces().len()).sum(),
            links: graphs.iter().map(|it| it.link_count()).sum(),
            time,
        });
        self.forget_graphs();
        result
    }

    fn check_level(&mut self) {
        let node = self.node();
        let (source, scan) = self.read();
        let scene = self.input_of(&scan, true);
        self.review.walkers = self.named_walkers(&scene);
        checks::note_parts(&node, &scan);

        let problem = self.data_problem_in(&scene);
        self.review.is_data_stale = problem.is_some();
        problem.inspect(|it| warnings::warn(&node, it));

        if self.review.terrain.is_none() || self.review.level != scene.level {
            let terrain = Terrain::new(&scene.level);
            let terrain = terrain.inspect_err(|error| warnings::warn(&node, error));
            self.review.terrain = terrain.ok().map(Arc::new);
        }
        let has_script = source.root.get().and_then(|it| it.get_script()).is_some();
        if let Some(terrain) = &self.review.terrain
            && !may_be_built_by_script(&scan, has_script)
        {
            let mask = self.collision_mask.0 & !self.ladder_layers;
            checks::note_terrain(&node, terrain, mask, &scene);
            let frames =
                super::cache::frames(terrain, self.review.walkers.iter().map(|it| it.1.up));
            checks::note_platforms(&frames, &self.review.walkers);
            for link in self.links.all().as_deref().unwrap_or_default() {
                links::warn_of(link, &frames, mask);
            }
        }
        self.review.flyers = self.named_flyers();
        self.review.level = scene.level;
        self.review.watcher =
            (node.get_tree_or_null()).map(|tree| ChangeWatcher::new(source, scan, tree));
    }

    fn named_walkers(&mut self, scene: &BakeInput) -> Vec<(String, WalkerSpec)> {
        let file_name = |resource: &Resource| {
            let path = resource.get_path();
            (!resource.is_built_in()).then(|| path.get_file().get_basename().to_string())
        };
        let mut named = Vec::new();
        for (index, profile) in self.profiles.iter_shared().enumerate() {
            let Some(profile) = profile else { continue };
            let name = file_name(&profile).unwrap_or_else(|| format!("Profile {index}"));
            named.extend(self.box_spec(Some(&profile)).map(|spec| (name, spec)));
        }
        let mut agents: Vec<_> = scene.agents.iter().collect();
        agents.sort_by(|a, b| a.1.is_greater_than(&b.1).cmp(&b.1.is_greater_than(&a.1)));
        for (spec, agent) in agents {
            let body = agent.get_parent();
            named.extend(body.map(|body| (body.get_name().to_string(), spec.clone())));
        }
        for scene in self.agent_scenes.clone().iter_shared().flatten() {
            let name = file_name(&scene).unwrap_or_else(|| "Scene".into());
            let specs = self.scene_specs(&scene).into_iter();
            named.extend(specs.map(|spec| (name.clone(), spec)));
        }
        if named.is_empty() && self.flyers().is_empty() {
            named.extend(self.box_spec(None).map(|it| ("Default profile".into(), it)));
        }

        distinct(named, &[])
    }

    fn named_flyers(&self) -> Vec<(String, Flyer)> {
        let named = self.flyers().into_iter().filter_map(|node| {
            let cell = self.review.terrain.as_ref()?.cell_size();
            let flyer = node.dyn_bind().flyer(cell, self.box_mask())?;
            Some((node.get_parent()?.get_name().to_string(), flyer))
        });
        distinct(named.collect(), &self.review.walkers)
    }
}

/// One of each kind, each by a name of its own that none of `walkers` has.
fn distinct<T: PartialEq>(
    named: Vec<(String, T)>,
    walkers: &[(String, WalkerSpec)],
) -> Vec<(String, T)> {
    let mut distinct: Vec<(String, T)> = Vec::new();
    for (name, kind) in named {
        let is_taken = |name: &str| {
            distinct.iter().any(|it| it.0 == name) || walkers.iter().any(|it| it.0 == name)
        };
        if distinct.iter().all(|it| it.1 != kind) {
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            let free = std::iter::once(name.clone())
                .chain(numbered)
                .find(|it| !is_taken(it));
            distinct.extend(free.map(|name| (name, kind)));
        }
    }
    distinct
}

/// Such a level is not there until the game runs, which is no mistake.
fn may_be_built_by_script(scan: &LevelScan, has_script: bool) -> bool {
    has_script
        && !scan
            .nodes()
            .any(|(node, _)| node.is_class("TileMapLayer") || node.get_class() == "StaticBody2D")
}
