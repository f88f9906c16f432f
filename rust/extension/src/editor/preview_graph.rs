//! A graph that is kept baked in the background and drawn, and what the probes find on it.

use std::sync::Arc;

use godot::prelude::*;

use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::terrain::Terrain;
use surefoot_platformer::{
    CustomLink, Explanation, Graph, GroundReach, Job, NavigationLayers, Path, Question, Route,
    SurfaceId, Task, WalkerSpec,
};

use super::explainer::Explainer;
use super::preview_flight::PreviewFlight;
use crate::platformer::graph::drawing;
use crate::platformer::graph::{Flyer, NavGraph2D};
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
    /// In place of the graph, when a flyer is shown.
    pub flight: Option<PreviewFlight>,
    pub error: Option<String>,
    links: Option<Arc<[CustomLink]>>,
    /// The one that the first probe is on.
    start: Option<SurfaceId>,
    /// How many surfaces can be reached from there, and how many of those have no way back.
    pub reachable: Option<usize>,
    pub traps: usize,
    pub explainer: Option<Explainer>,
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

    /// Says whether the flight has been replaced.
    pub fn keep_flight(&mut self, wanted: Option<(Arc<Terrain>, Flyer)>) -> bool {
        let Some((terrain, flyer)) = wanted else {
            return self.flight.take().is_some();
        };
        if self
            .flight
            .as_ref()
            .is_some_and(|it| it.is_for(&terrain, &flyer))
        {
            return false;
        }
        let old = std::mem::replace(&mut self.flight, PreviewFlight::new(terrain, flyer));
        old.is_some() || self.flight.is_some()
    }

    /// Says whether the level's links have changed since the last call.
    pub fn notice_links(&mut self) -> bool {
        let links = self.node.get().and_then(|node| node.bind().links().all());
        let has_changed = links.as_ref().map(Arc::as_ptr) != self.links.as_ref().map(Arc::as_ptr);
        if has_changed {
            (self.links, self.overlay) = (links, None);
        }
        has_changed
    }

    pub fn probe(&mut self, probes: Option<[Vec2; 2]>) {
        self.explainer = None;
        if let Some((flight, node)) = self.flight.as_ref().zip(self.node.get()) {
            let links = node.bind().links().open_to(flight.flyer().layers);
            self.path = probes
                .map(|it| flight.path(it, links.unwrap_or_default()))
                .unwrap_or_default();
            return;
        }
        let Some((baked, node)) = self.graph.clone().zip(self.node.get()) else {
            return;
        };
        let layers = NavigationLayers::default();
        let graph = &node.bind().links().lay_over(baked.clone(), layers);
        let up = graph.walker().up();
        let probes = probes.map(|ends| ends.map(|it| up.to_frame(it)));
        let ends = probes.and_then(|[from, to]| Some((graph.locate(from)?, to)));
        let path = ends.map(|(from, to)| Route::toward(graph, from, to).path(from, true));
        self.path = path.unwrap_or_default().in_world(up);
        self.explainer = probes.filter(|_| !self.path.is_complete).map(|[from, to]| {
            let (links, platforms) = (self.links.clone().unwrap_or_default(), Arc::default());
            Explainer::new(Question {
                graph: baked,
                links,
                platforms,
                layers,
                from,
                to,
            })
        });
        // Which surfaces can be reached depends on little but the one that it starts on.
        let start = ends.map(|(from, _)| from.surface);
        let is_same = self.overlay.is_some() && std::mem::replace(&mut self.start, start) == start;
        if is_same && graph.terrain().zones().is_empty() {
            return;
        }
        let reach = ends.map(|(from, _)| GroundReach::new(graph, from, layers, f64::INFINITY));
        let reachable = reach.as_ref().map(GroundReach::surfaces);
        let is_trap = |it: &SurfaceId| {
            !graph.is_platform(*it)
                && reach
                    .as_ref()
                    .is_some_and(|reach| !reach.has_way_back_from(*it))
        };
        let traps: Vec<SurfaceId> = reachable
            .iter()
            .flatten()
            .copied()
            .filter(is_trap)
            .collect();
        let mut overlay = Overlay::new(node.get_canvas());
        drawing::shade(graph, &traps, &mut overlay);
        drawing::draw_graph_lit(
            graph,
            |it| reach.as_ref().is_none_or(|reach| reach.includes(it)),
            &mut overlay,
        );
        (self.start, self.overlay) = (start, Some(overlay));
        (self.reachable, self.traps) = (reachable.map(|it| it.len()), traps.len());
    }

    pub fn explanation(&self) -> Option<&Explanation> {
        self.explainer.as_ref()?.answer.as_ref()
    }

    pub fn verdict(&self) -> String {
        if self.reachable.is_none() && self.flight.is_none() {
            "no floor under A".into()
        } else if self.path.is_complete {
            format!("{:.1} s", self.path.duration)
        } else {
            "unreachable".into()
        }
    }
}
