//! A graph that is kept baked in the background and drawn, and what the probes find on it.

use std::sync::Arc;

use godot::prelude::*;
use rustc_hash::FxHashSet;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::terrain::Terrain;
use surefoot_platformer::{Graph, Job, Path, Route, SurfaceId, Task, WalkerSpec};

use crate::platformer::graph::NavGraph2D;
use crate::platformer::graph::drawing;
use crate::support::node_ref::NodeRef;
use crate::support::overlay::Overlay;
use crate::support::workers;

/// The graph that the preview draws, and the path between its probes.
#[derive(Default)]
pub struct PreviewGraph {
    pub node: NodeRef<NavGraph2D>,
    /// The terrain and the walker of the newest bake.
    subject: Option<(Arc<Terrain>, WalkerSpec)>,
    task: Option<Task>,
    pub graph: Option<Arc<Graph>>,
    pub error: Option<String>,
    /// The surfaces that can be reached from the first probe. `None` if it has no floor.
    pub reachable: Option<FxHashSet<SurfaceId>>,
    pub path: Path,
    overlay: Option<Overlay>,
}

impl PreviewGraph {
    pub fn new(node: &Gd<NavGraph2D>) -> Self {
        Self {
            node: NodeRef::new(Some(node)),
            ..Self::default()
        }
    }

    pub fn is_baking(&self) -> bool {
        self.task.is_some()
    }

    /// Says whether the graph has been replaced.
    pub fn keep_baked(&mut self, wanted: Option<(Arc<Terrain>, WalkerSpec)>) -> bool {
        if let Some(task) = &mut self.task {
            let Some(mut outcome) = task.poll(|| false) else {
                return false;
            };
            let result = outcome.graphs.pop();
            self.error = result
                .clone()
                .and_then(Result::err)
                .map(|it| it.to_string());
            (self.graph, self.task) = (result.and_then(Result::ok), None);
            self.overlay = None;
            return true;
        }
        let Some((terrain, spec)) = wanted else {
            (self.subject, self.error, self.overlay) = (None, None, None);
            return self.graph.take().is_some();
        };
        let is_current = |(old, walker): &(_, _)| Arc::ptr_eq(old, &terrain) && *walker == spec;
        if !self.subject.as_ref().is_some_and(is_current) {
            let previous = self.graph.clone().filter(|it| *it.walker().spec() == spec);
            let job = Job::new(None, Some(terrain.clone()), [(spec.clone(), previous)]);
            self.task = Some(Task::start(job, workers::get()));
            self.subject = Some((terrain, spec));
        }
        false
    }

    pub fn probe(&mut self, probes: Option<[Vec2; 2]>) {
        let Some((graph, node)) = self.graph.as_ref().zip(self.node.get()) else {
            return;
        };
        let ends = probes.and_then(|[from, to]| Some((graph.locate(from)?, to)));
        let path = ends.map(|(from, to)| Route::toward(graph, from, to).path(from, true));
        self.path = path.unwrap_or_default();
        let reachable = ends.map(|(from, _)| graph.reachable(from.surface).collect());
        if self.overlay.is_none() || self.reachable != reachable {
            self.reachable = reachable;
            let is_lit = |surface| {
                self.reachable
                    .as_ref()
                    .is_none_or(|it| it.contains(&surface))
            };
            let mut overlay = Overlay::new(node.get_canvas());
            drawing::draw_graph_lit(graph, is_lit, &mut overlay);
            self.overlay = Some(overlay);
        }
    }

    pub fn verdict(&self) -> String {
        match &self.reachable {
            None => "no floor under A".into(),
            Some(_) if self.path.is_complete => format!("{:.1} s", self.path.duration),
            Some(_) => "unreachable".into(),
        }
    }
}
