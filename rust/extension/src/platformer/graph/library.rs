//! The graphs of one level: one for each kind of walker, shared by all of that kind.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use godot::prelude::*;
use surefoot_platformer::terrain::{Level, Terrain};
use surefoot_platformer::{Graph, Job, JobError, JobOutcome, Task, WalkerSpec};

use super::decks::Decks;
use crate::support::node_ref::NodeRef;
use crate::support::workers;

/// Seconds for which a graph that nobody uses is kept, in case a profile is swapped back.
pub const KEEP_TIME: f64 = 10.0;
const MAX_UNUSED: usize = 8;
/// What a background bake takes of each frame where there are no threads.
const SLICE: Duration = Duration::from_millis(4);

/// Where an agent finds its graph from tick to tick, with no call to the graph's node.
pub struct Slot {
    pub spec: WalkerSpec,
    pub decks: Arc<Decks>,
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
    pub decks: Arc<Decks>,
    /// `None` until it has been read, or if it was refused.
    terrain: Option<Arc<Terrain>>,
    entries: Vec<Entry>,
    /// The bake in the background, and the slots that it is for.
    running: Option<(Task, Vec<Arc<Slot>>)>,
    /// The newest level, which waits for that bake to end.
    queued: Option<Arc<Level>>,
    /// Since they were last taken: each slot that has been baked, who wanted it, and any error.
    reports: Vec<Report>,
}

pub struct Report {
    pub user: NodeRef<Node>,
    pub outcome: Result<Arc<Graph>, JobError>,
}

struct Entry {
    slot: Arc<Slot>,
    /// The first node to ask for it.
    user: NodeRef<Node>,
    /// Whether it has been baked from the present terrain.
    is_current: bool,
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

    pub fn slots(&self) -> impl Iterator<Item = &Arc<Slot>> {
        self.entries.iter().map(|entry| &entry.slot)
    }

    /// The slot for `spec`, which is new and unbaked if there was none.
    pub fn slot(&mut self, spec: WalkerSpec, user: &Gd<Node>) -> Arc<Slot> {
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
            decks: self.decks.clone(),
            state: Mutex::new(SlotState::Baking),
        });
        self.entries.push(Entry {
            slot: slot.clone(),
            user: NodeRef::new(Some(user)),
            is_current: false,
            unused_for: 0.0,
        });
        slot
    }

    /// Brings every slot up to date with `level`, in place of any bake in the background.
    pub fn bake(&mut self, level: Level) {
        (self.running, self.queued) = (None, None);
        let slots: Vec<_> = self.slots().cloned().collect();
        let outcome = self
            .job(Some(Arc::new(level)), &slots)
            .finish(&workers::get());
        self.take_in(outcome, &slots);
    }

    /// Bakes one slot from the terrain as it is.
    pub fn bake_slot(&mut self, slot: &Arc<Slot>) {
        let slots = std::slice::from_ref(slot);
        let outcome = self.job(None, slots).finish(&workers::get());
        self.take_in(outcome, slots);
    }

    /// Takes graphs that are already baked, and gives their slots.
    pub fn adopt(
        &mut self,
        terrain: Arc<Terrain>,
        graphs: Vec<Graph>,
        user: &Gd<Node>,
    ) -> Vec<Arc<Slot>> {
        (self.running, self.queued) = (None, None);
        let slots: Vec<_> = graphs
            .iter()
            .map(|graph| self.slot(graph.walker().spec().clone(), user))
            .collect();
        let graphs = graphs
            .into_iter()
            .map(|graph| Ok(Arc::new(graph)))
            .collect();
        self.take_in(
            JobOutcome {
                terrain: Some(terrain),
                graphs,
            },
            &slots,
        );
        slots
    }

    /// Brings every slot up to date in the background, with `level` if one is given.
    pub fn start(&mut self, level: Option<Level>) {
        self.queued = level.map(Arc::new).or(self.queued.take());
        let has_work = self.queued.is_some() || self.entries.iter().any(|entry| !entry.is_current);
        if self.running.is_none() && has_work {
            let slots: Vec<_> = self.slots().cloned().collect();
            let level = self.queued.take();
            self.running = Some((Task::start(self.job(level, &slots), workers::get()), slots));
        }
    }

    pub fn is_baking(&self) -> bool {
        self.running.is_some()
    }

    /// Swaps in the graphs of a background bake that has ended, and starts the next.
    pub fn poll(&mut self) {
        let start = Instant::now();
        let outcome = self
            .running
            .as_mut()
            .and_then(|(task, _)| task.poll(|| start.elapsed() < SLICE));
        if let Some(outcome) = outcome
            && let Some((_, slots)) = self.running.take()
        {
            self.take_in(outcome, &slots);
            self.start(None);
        }
    }

    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.reports)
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

    fn job(&self, level: Option<Arc<Level>>, slots: &[Arc<Slot>]) -> Job {
        Job::new(
            level,
            self.terrain.clone(),
            slots.iter().map(|slot| (slot.spec.clone(), slot.graph())),
        )
    }

    fn take_in(&mut self, outcome: JobOutcome, slots: &[Arc<Slot>]) {
        let is_same =
            outcome.terrain.as_ref().map(Arc::as_ptr) == self.terrain.as_ref().map(Arc::as_ptr);
        self.terrain = outcome.terrain;
        for entry in &mut self.entries {
            let index = slots.iter().position(|slot| Arc::ptr_eq(slot, &entry.slot));
            entry.is_current = index.is_some() || (entry.is_current && is_same);
            let Some(index) = index else { continue };
            let graph = outcome.graphs.get(index);
            entry.slot.set(
                graph
                    .and_then(|it| it.clone().ok())
                    .map_or(SlotState::Failed, SlotState::Ready),
            );
            self.reports.extend(graph.map(|graph| Report {
                user: entry.user.clone(),
                outcome: graph.clone(),
            }));
        }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        for slot in self.slots() {
            slot.set(SlotState::Abandoned);
        }
    }
}
