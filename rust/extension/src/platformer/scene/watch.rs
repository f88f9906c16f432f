//! Notices changes to a level. Godot tells of few of them, so each node that matters is read again
//! and compared, a few on each tick.

use std::sync::{Arc, Mutex, PoisonError};

use godot::classes::SceneTree;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use surefoot_platformer::geometry::Transform;

use super::{Part, Reading, Source};
use crate::support::node_ref::NodeRef;
use crate::support::wiring;

/// Seconds in which every node is looked at once. A change of settings can take two rounds to show.
const ROUND_TIME: f64 = 0.2;
/// A node that has been put somewhere else once is still terrain.
const MAX_MOVES: u32 = 1;
/// Looks after which a body that has moved counts as having come to rest.
const REST_LOOKS: u32 = 5;
/// New nodes that are remembered between two rounds. After more, the tree is searched instead.
const MAX_ARRIVALS: usize = 4096;

pub struct Watch {
    source: Source,
    parts: Vec<(InstanceId, Part)>,
    known: FxHashSet<InstanceId>,
    /// The share of this round that is over, and the parts that it has looked at.
    round: f64,
    looked_at: usize,
    arrivals: Arrivals,
}

/// Nodes that have been seen to move. It outlasts any one reading.
#[derive(Default)]
pub struct Movers {
    records: FxHashMap<InstanceId, Record>,
}

struct Record {
    place: Option<Transform>,
    moves: u32,
    still_looks: u32,
}

/// Nodes that have entered the tree.
struct Arrivals {
    nodes: Arc<Mutex<Vec<InstanceId>>>,
    tree: NodeRef<SceneTree>,
    listener: Callable,
}

impl Watch {
    pub fn new(source: Source, reading: Reading, tree: Gd<SceneTree>) -> Self {
        let known = reading.parts.iter().map(|(id, _)| *id).collect();
        Self {
            source,
            parts: reading.parts,
            known,
            round: 0.0,
            looked_at: 0,
            arrivals: Arrivals::new(tree),
        }
    }

    pub fn is_round_over(&self) -> bool {
        self.round >= 1.0
    }

    /// Begins the next round with the graph's present settings. Says whether they alone call for a bake.
    pub fn next_round(&mut self, source: Source) -> bool {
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
            let matters = id.lookup_validity() || *part != Part::default();
            matters || !self.known.remove(id)
        });
        let new = new
            .iter()
            .map(Gd::instance_id)
            .filter(|id| self.known.insert(*id));
        self.parts.splice(0..0, new.map(|id| (id, Part::default())));
        (self.round, self.looked_at) = (0.0, 0);
        old.cell_size.to_bits() != source.cell_size.to_bits()
    }

    /// Lets `seconds` pass, and says whether it has found a change. A platform's script runs in here.
    pub fn look(&mut self, seconds: f64, movers: &mut Movers) -> bool {
        self.round = (self.round + seconds / ROUND_TIME).min(1.0);
        let due = (self.round * self.parts.len() as f64).ceil() as usize;
        let first = std::mem::replace(&mut self.looked_at, due);
        let mut has_changed = false;
        for (id, old) in self.parts.iter().take(due).skip(first) {
            let node = Gd::try_from_instance_id(*id).ok();
            let part = node
                .map(|node| Part::read(&node, &self.source))
                .unwrap_or_default();
            movers.notice(*id, old.place, part.place);
            has_changed |= movers.sift(*id, part) != *old;
        }
        has_changed
    }
}

impl Movers {
    /// Takes back those that have come to rest.
    pub fn pardon(&mut self) {
        self.records
            .retain(|_, record| record.moves > MAX_MOVES && record.still_looks < REST_LOOKS);
    }

    /// The part as it is, or its problem if the node moves.
    pub(super) fn sift(&self, node: InstanceId, part: Part) -> Part {
        if part.place.is_none()
            || self
                .records
                .get(&node)
                .is_none_or(|record| record.moves <= MAX_MOVES)
        {
            return part;
        }
        let fix = "It moves. Make it a moving platform, add it to the group nav_ignore, or call bake() once it has come to rest";
        Part {
            problem: Some(fix.into()),
            ..Part::default()
        }
    }

    fn notice(&mut self, node: InstanceId, before: Option<Transform>, now: Option<Transform>) {
        let before = self
            .records
            .get(&node)
            .map_or(before, |record| record.place);
        let has_moved = before.zip(now).is_some_and(|(before, now)| before != now);
        if has_moved {
            self.records.retain(|id, _| id.lookup_validity());
            let moves = self
                .records
                .get(&node)
                .map_or(0, |record| record.moves)
                .saturating_add(1);
            self.records.insert(
                node,
                Record {
                    place: now,
                    moves,
                    still_looks: 0,
                },
            );
        } else if let Some(record) = self.records.get_mut(&node) {
            record.place = now;
            record.still_looks = record.still_looks.saturating_add(1);
        }
    }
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
        wiring::connect(&tree, "node_added", &listener);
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
