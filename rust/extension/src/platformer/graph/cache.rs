//! The graphs of one level: one for each kind of walker, shared by all of that kind.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use godot::prelude::*;
use surefoot_platformer::geometry::Up;
use surefoot_platformer::terrain::{Level, Terrain};
use surefoot_platformer::{Graph, Job, JobError, JobOutcome, Task, WalkerSpec};

use super::platform_tracker::PlatformTracker;
use crate::support::node_ref::NodeRef;
use crate::support::workers;

/// Seconds for which a graph that nobody uses is kept, in case a profile is swapped back.
pub const KEEP_TIME: f64 = 10.0;
const MAX_UNUSED: usize = 8;
/// What a background bake takes of each frame where there are no threads.
const SLICE: Duration = Duration::from_millis(4);

/// Where an agent finds its graph from tick to tick, with no call to the graph's node.
pub struct GraphHandle {
    pub spec: WalkerSpec,
    pub platforms: Arc<PlatformTracker>,
    state: Mutex<GraphStatus>,
}

/// Whether a [`GraphHandle`] has a graph, and if not why.
#[derive(Clone)]
pub enum GraphStatus {
    Baking,
    Ready(Arc<Graph>),
    Failed,
    /// The graph's node has left the tree.
    Abandoned,
}

/// One terrain, the graph of each kind of walker on it, and the bake in progress.
#[derive(Default)]
pub struct GraphCache {
    pub platforms: Arc<PlatformTracker>,
    /// `None` until it has been read, or if it was refused.
    terrain: Option<Arc<Terrain>>,
    entries: Vec<Entry>,
    /// The bake in the background, and the handles that it is for.
    running: Option<(Task, Vec<Arc<GraphHandle>>)>,
    /// The newest level, which waits for that bake to end.
    queued: Option<Arc<Level>>,
    /// Since they were last taken: each graph that has been baked, who wanted it, and any error.
    reports: Vec<Report>,
}

/// How the bake of one graph ended, and the node to name in a warning about it.
pub struct Report {
    pub user: NodeRef<Node>,
    pub outcome: Result<Arc<Graph>, JobError>,
}

struct Entry {
    handle: Arc<GraphHandle>,
    /// The first node to ask for it.
    user: NodeRef<Node>,
    /// Whether it has been baked from the present terrain.
    is_current: bool,
    unused_for: f64,
}

impl GraphHandle {
    pub fn state(&self) -> GraphStatus {
        self.state
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn graph(&self) -> Option<Arc<Graph>> {
        match self.state() {
            GraphStatus::Ready(graph) => Some(graph),
            _ => None,
        }
    }

    fn set(&self, state: GraphStatus) {
        *self.state.lock().unwrap_or_else(PoisonError::into_inner) = state;
    }
}

impl GraphCache {
    pub fn terrain(&self) -> Option<&Arc<Terrain>> {
        self.terrain.as_ref()
    }

    pub fn handles(&self) -> impl Iterator<Item = &Arc<GraphHandle>> {
        self.entries.iter().map(|entry| &entry.handle)
    }

    /// The handles that somebody holds.
    pub fn in_use(&self) -> impl Iterator<Item = &Arc<GraphHandle>> {
        self.handles().filter(|it| Arc::strong_count(it) > 1)
    }

    /// `terrain` in the frame of each way up that a graph is for, or as it is if there is no graph.
    pub fn frames_of(&self, terrain: &Arc<Terrain>) -> Vec<Arc<Terrain>> {
        frames(terrain, self.handles().map(|it| it.spec.up))
    }

    /// The handle for `spec`, which is new and unbaked if there was none.
    pub fn handle(&mut self, spec: WalkerSpec, user: &Gd<Node>) -> Arc<GraphHandle> {
        if let Some(entry) = self
            .entries
            .iter_mut()
            .find(|entry| entry.handle.spec == spec)
        {
            entry.unused_for = 0.0;
            return entry.handle.clone();
        }
        self.age(0.0);
        let handle = Arc::new(GraphHandle {
            spec,
            platforms: self.platforms.clone(),
            state: Mutex::new(GraphStatus::Baking),
        });
        self.entries.push(Entry {
            handle: handle.clone(),
            user: NodeRef::new(Some(user)),
            is_current: false,
            unused_for: 0.0,
        });
        handle
    }

    /// Brings every graph up to date with `level`, in place of any bake in the background.
    pub fn bake(&mut self, level: Level) {
        (self.running, self.queued) = (None, None);
        let handles: Vec<_> = self.handles().cloned().collect();
        let outcome = self
            .job(Some(Arc::new(level)), &handles)
            .finish(&workers::get());
        self.apply_outcome(outcome, &handles);
    }

    /// Bakes one graph from the terrain as it is.
    pub fn bake_one(&mut self, handle: &Arc<GraphHandle>) {
        let handles = std::slice::from_ref(handle);
        let outcome = self.job(None, handles).finish(&workers::get());
        self.apply_outcome(outcome, handles);
    }

    /// Takes graphs that are already baked, and gives their handles.
    pub fn adopt(
        &mut self,
        terrain: Arc<Terrain>,
        graphs: Vec<Graph>,
        user: &Gd<Node>,
    ) -> Vec<Arc<GraphHandle>> {
        (self.running, self.queued) = (None, None);
        let handles: Vec<_> = graphs
            .iter()
            .map(|graph| self.handle(graph.walker().spec().clone(), user))
            .collect();
        let graphs = graphs
            .into_iter()
            .map(|graph| Ok(Arc::new(graph)))
            .collect();
        self.apply_outcome(
            JobOutcome {
                terrain: Some(terrain),
                graphs,
            },
            &handles,
        );
        handles
    }

    /// Brings every graph up to date in the background, with `level` if one is given.
    pub fn start(&mut self, level: Option<Level>) {
        self.queued = level.map(Arc::new).or(self.queued.take());
        let has_work = self.queued.is_some() || self.entries.iter().any(|entry| !entry.is_current);
        if self.running.is_none() && has_work {
            let handles: Vec<_> = self.handles().cloned().collect();
            let level = self.queued.take();
            self.running = Some((
                Task::start(self.job(level, &handles), workers::get()),
                handles,
            ));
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
            && let Some((_, handles)) = self.running.take()
        {
            self.apply_outcome(outcome, &handles);
            self.start(None);
        }
    }

    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.reports)
    }

    /// Lets `seconds` pass, and drops the graphs that nobody has used for long.
    pub fn age(&mut self, seconds: f64) {
        let is_unused = |entry: &Entry| Arc::strong_count(&entry.handle) == 1;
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

    fn job(&self, level: Option<Arc<Level>>, handles: &[Arc<GraphHandle>]) -> Job {
        Job::new(
            level,
            self.terrain.clone(),
            handles
                .iter()
                .map(|handle| (handle.spec.clone(), handle.graph())),
        )
    }

    fn apply_outcome(&mut self, outcome: JobOutcome, handles: &[Arc<GraphHandle>]) {
        let is_same =
            outcome.terrain.as_ref().map(Arc::as_ptr) == self.terrain.as_ref().map(Arc::as_ptr);
        self.terrain = outcome.terrain;
        for entry in &mut self.entries {
            let index = handles
                .iter()
                .position(|handle| Arc::ptr_eq(handle, &entry.handle));
            entry.is_current = index.is_some() || (entry.is_current && is_same);
            let Some(index) = index else { continue };
            let graph = outcome.graphs.get(index);
            entry.handle.set(
                graph
                    .and_then(|it| it.clone().ok())
                    .map_or(GraphStatus::Failed, GraphStatus::Ready),
            );
            self.reports.extend(graph.map(|graph| Report {
                user: entry.user.clone(),
                outcome: graph.clone(),
            }));
        }
    }
}

/// `terrain` in the frame of each of `ups`, or as it is if there are none.
pub fn frames(terrain: &Arc<Terrain>, ups: impl Iterator<Item = Up>) -> Vec<Arc<Terrain>> {
    let ups: Vec<Up> = ups.collect();
    let is_wanted = |up: &Up| ups.contains(up) || (ups.is_empty() && up.is_upright());
    let wanted = Up::ALL.into_iter().filter(is_wanted);
    wanted.map(|up| terrain.facing(up)).collect()
}

impl Drop for GraphCache {
    fn drop(&mut self) {
        for handle in self.handles() {
            handle.set(GraphStatus::Abandoned);
        }
    }
}
