//! The graphs of one level: one for each kind of walker, shared by all of that kind.

use std::sync::{Arc, Mutex, PoisonError};

use surefoot_platformer::terrain::Terrain;
use surefoot_platformer::{Graph, Walker, WalkerSpec, Workers};

/// Seconds for which a graph that nobody uses is kept, in case a profile is swapped back.
const KEEP_TIME: f64 = 10.0;
const MAX_UNUSED: usize = 8;

/// Where an agent finds its graph from tick to tick, with no call to the graph's node.
pub struct Slot {
    pub spec: WalkerSpec,
    state: Mutex<SlotState>,
}

#[derive(Clone)]
pub enum SlotState {
    Baking,
    Ready(Arc<Graph>),
    Failed,
    /// The graph's node has left the tree.
    Abandoned,
}

#[derive(Default)]
pub struct Library {
    /// `None` until it has been read, or if it was refused.
    terrain: Option<Arc<Terrain>>,
    entries: Vec<Entry>,
}

struct Entry {
    slot: Arc<Slot>,
    unused_for: f64,
}

impl Slot {
    pub fn state(&self) -> SlotState {
        self.state
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn graph(&self) -> Option<Arc<Graph>> {
        match self.state() {
            SlotState::Ready(graph) => Some(graph),
            _ => None,
        }
    }

    fn set(&self, state: SlotState) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) = state;
    }
}

impl Library {
    pub fn terrain(&self) -> Option<&Arc<Terrain>> {
        self.terrain.as_ref()
    }

    /// The graphs stay as they are until each is baked again.
    pub fn set_terrain(&mut self, terrain: Option<Terrain>) {
        if terrain.as_ref() != self.terrain.as_deref() {
            self.terrain = terrain.map(Arc::new);
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = &Arc<Slot>> {
        self.entries.iter().map(|entry| &entry.slot)
    }

    /// The slot for `spec`, which is new and unbaked if there was none.
    pub fn slot(&mut self, spec: WalkerSpec) -> Arc<Slot> {
        if let Some(entry) = self
            .entries
            .iter_mut()
            .find(|entry| entry.slot.spec == spec)
        {
            entry.unused_for = 0.0;
            return entry.slot.clone();
        }
        self.age(0.0);
        let slot = Arc::new(Slot {
            spec,
            state: Mutex::new(SlotState::Baking),
        });
        self.entries.push(Entry {
            slot: slot.clone(),
            unused_for: 0.0,
        });
        slot
    }

    /// Brings a slot up to date with the terrain. An error is a message for the user.
    pub fn bake(&self, slot: &Slot, workers: &Workers) -> Result<(), String> {
        let previous = slot.graph();
        let Some(terrain) = &self.terrain else {
            slot.set(SlotState::Failed);
            return Ok(());
        };
        if previous
            .as_ref()
            .is_some_and(|graph| Arc::ptr_eq(graph.terrain(), terrain))
        {
            return Ok(());
        }
        let graph = Walker::new(slot.spec.clone(), terrain.cell_size())
            .map_err(|error| error.to_string())
            .and_then(|walker| {
                let graph = surefoot_platformer::bake(
                    terrain.clone(),
                    walker,
                    previous.as_deref(),
                    workers,
                );
                graph.map_err(|error| error.to_string())
            });
        slot.set(SlotState::Failed);
        graph.map(|graph| slot.set(SlotState::Ready(Arc::new(graph))))
    }

    /// Lets `seconds` pass, and drops the graphs that nobody has used for long.
    pub fn age(&mut self, seconds: f64) {
        let is_unused = |entry: &Entry| Arc::strong_count(&entry.slot) == 1;
        let mut excess = self
            .entries
            .iter()
            .filter(|entry| is_unused(entry))
            .count()
            .saturating_sub(MAX_UNUSED);
        self.entries.retain_mut(|entry| {
            entry.unused_for = if is_unused(entry) {
                entry.unused_for + seconds
            } else {
                0.0
            };
            let is_excess = is_unused(entry) && excess > 0;
            excess -= usize::from(is_excess);
            !is_excess && entry.unused_for < KEEP_TIME
        });
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        for slot in self.slots() {
            slot.set(SlotState::Abandoned);
        }
    }
}
