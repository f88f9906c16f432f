//! Notices changes to a level. Godot tells of few of them, so each node that matters is read again
//! and compared, a few on each tick.

use std::sync::{Arc, Mutex, PoisonError};

use godot::classes::Area2D;
use godot::classes::area_2d::SpaceOverride;
use godot::classes::{PhysicsBody2D, SceneTree};
use godot::prelude::*;

use super::Role;
use rustc_hash::{FxHashMap, FxHashSet};
use surefoot_platformer::mover::Clock;
use surefoot_platformer::terrain::Level;

use super::{LevelPart, LevelScan, MotionTracker, ScanSettings, TileCaches, exceptions};
use crate::support::node_ref::NodeRef;
use crate::support::signals;

/// Seconds in which every node is looked at once. A change of settings can take two rounds to show.
const ROUND_TIME: f64 = 0.2;
/// Rounds for which it rests after a scan, so that no level can cause a bake on every tick.
const REST: f64 = 0.4;
/// New nodes that are remembered between two rounds. After more, the tree is searched instead.
const MAX_ARRIVALS: usize = 4096;

/// Compares the scene with the last scan of it, a few nodes on each tick.
pub struct ChangeWatcher {
    source: ScanSettings,
    parts: Vec<(InstanceId, LevelPart)>,
    known: FxHashSet<InstanceId>,
    cell_size: f64,
    clock: Clock,
    /// The parts that add anything to the level.
    present: FxHashSet<InstanceId>,
    /// For each body, the parts that have a collision exception for it.
    excepted_by: FxHashMap<InstanceId, Vec<InstanceId>>,
    /// The share of this round that is over, and the parts that it has looked at.
    round: f64,
    looked_at: usize,
    /// The parts at the front that this round has added, and looks at first.
    new: usize,
    arrivals: Arrivals,
    /// Those that have been seen to override gravity since they were last taken.
    gravity_areas: FxHashSet<InstanceId>,
}

/// Nodes that have entered the tree.
struct Arrivals {
    nodes: Arc<Mutex<Vec<InstanceId>>>,
    tree: NodeRef<SceneTree>,
    listener: Callable,
}

impl ChangeWatcher {
    pub fn new(source: ScanSettings, scan: LevelScan, tree: Gd<SceneTree>) -> Self {
        let known = scan.parts.iter().map(|(id, _)| *id).collect();
        let (mut present, mut excepted_by) = (FxHashSet::default(), FxHashMap::default());
        for (id, part) in &scan.parts {
            present.extend((part.level != Level::default()).then_some(*id));
            for body in &part.exceptions {
                excepted_by.entry(*body).or_insert_with(Vec::new).push(*id);
            }
        }
        let ids = scan.parts.iter().map(|(id, _)| *id);
        Self {
            gravity_areas: ids.filter(|id| overrides_gravity(*id, &source)).collect(),
            source,
            cell_size: scan.cell_size(),
            clock: scan.clock,
            present,
            excepted_by,
            parts: scan.parts,
            known,
            round: -REST,
            looked_at: 0,
            new: 0,
            arrivals: Arrivals::new(tree),
        }
    }

    /// The parts of the level that `body` passes through, by its exception or theirs, in order.
    pub fn excepted_for(&self, body: &Gd<PhysicsBody2D>) -> Vec<InstanceId> {
        let mut parts = exceptions::of(body);
        parts.retain(|id| self.present.contains(id));
        parts.extend(
            self.excepted_by
                .get(&body.instance_id())
                .into_iter()
                .flatten(),
        );
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// The level as it was read, for a body that passes through the `excepted` parts.
    pub fn level_without(&self, excepted: &[InstanceId]) -> Level {
        Level {
            room: self.source.room,
            clock: self.clock.clone(),
            ..LevelPart::join(&self.parts, self.cell_size, excepted)
        }
    }

    pub fn tile_caches(&self) -> TileCaches {
        let layers = (self.parts.iter()).filter(|(_, part)| !part.level.tile_layers.is_empty());
        (layers.map(|(id, part)| (*id, part.tile_cache.clone()))).collect()
    }

    pub fn take_gravity_areas(&mut self) -> Vec<Gd<Area2D>> {
        let areas = (self.gravity_areas.drain()).filter_map(|id| Gd::try_from_instance_id(id).ok());
        areas
            .filter(|it: &Gd<Area2D>| it.is_inside_tree())
            .collect()
    }

    pub fn is_round_over(&self) -> bool {
        self.round >= 1.0
    }

    /// Begins the next round with the graph's present settings. Says whether they alone call for a bake.
    pub fn next_round(&mut self, source: ScanSettings) -> bool {
        let old = std::mem::replace(&mut self.source, source);
        let (source, arrivals) = (&self.source, self.arrivals.take());
        let is_same_scene = old.root.get() == source.root.get()
            && source.roles.keys().all(|id| old.roles.contains_key(id));
        let new = if is_same_scene && arrivals.len() < MAX_ARRIVALS {
            let nodes = arrivals
                .into_iter()
                .filter_map(|id| Gd::try_from_instance_id(id).ok());
            nodes.filter(|node| source.is_candidate(node)).collect()
        } else {
            source.survey().candidates
        };
        self.parts.retain(|(id, part)| {
            let matters = id.lookup_validity() || *part != LevelPart::default();
            matters || !self.known.remove(id)
        });
        let new = new
            .iter()
            .map(Gd::instance_id)
            .filter(|id| self.known.insert(*id));
        let before = self.parts.len();
        self.parts
            .splice(0..0, new.map(|id| (id, LevelPart::default())));
        self.new = self.parts.len() - before;
        (self.round, self.looked_at) = (0.0, 0);
        old.cell_size.to_bits() != source.cell_size.to_bits() || old.room != source.room
    }

    /// Lets `seconds` pass, and says whether it has found a change. A platform's script runs in here.
    pub fn look(&mut self, seconds: f64, motion: &mut MotionTracker) -> bool {
        self.round = (self.round + seconds / ROUND_TIME).min(1.0);
        let due = self
            .new
            .max((self.round * self.parts.len() as f64).ceil() as usize);
        let first = std::mem::replace(&mut self.looked_at, due);
        let mut has_changed = false;
        for (id, old) in self.parts.iter_mut().take(due).skip(first) {
            (self.gravity_areas).extend(overrides_gravity(*id, &self.source).then_some(*id));
            let node = Gd::try_from_instance_id(*id).ok();
            let part = node.map(|node| {
                let part = LevelPart::read(&node, &self.source, Some(&old.tile_cache));
                old.tile_cache = part.tile_cache.clone();
                motion.judge(&node, part, Some(old), &self.source)
            });
            has_changed |= !motion.postpones_bake() && part.unwrap_or_default() != *old;
        }
        has_changed
    }
}

fn overrides_gravity(id: InstanceId, source: &ScanSettings) -> bool {
    Gd::<Area2D>::try_from_instance_id(id).is_ok_and(|area| {
        area.get_gravity_space_override_mode() != SpaceOverride::DISABLED
            && source.role_of(&area.upcast()) != Role::Ignored
    })
}

impl Arrivals {
    fn new(tree: Gd<SceneTree>) -> Self {
        let nodes = Arc::new(Mutex::new(Vec::new()));
        let shared = nodes.clone();
        let listener = Callable::from_fn("NavGraph2D watch", move |arguments| {
            let mut nodes = shared.lock().unwrap_or_else(PoisonError::into_inner);
            if nodes.len() < MAX_ARRIVALS {
                nodes.extend(arguments.first().and_then(|node| node.object_id()));
            }
        });
        signals::connect(&tree, "node_added", &listener);
        Self {
            nodes,
            tree: NodeRef::new(Some(&tree)),
            listener,
        }
    }

    fn take(&self) -> Vec<InstanceId> {
        std::mem::take(&mut self.nodes.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for Arrivals {
    fn drop(&mut self) {
        if let Some(mut tree) = self.tree.get() {
            tree.disconnect("node_added", &self.listener);
        }
    }
}
