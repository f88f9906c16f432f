//! The level and the walker with some changes made, and whether there is then a path.

use std::sync::Arc;

use crate::bake::Job;
use crate::graph::Graph;
use crate::plan::{Path, Route};
use crate::terrain::Terrain;
use crate::{CustomLink, NavigationLayers, WalkerSpec, Workers};

use super::Question;
use super::changes::Change;

/// Chunks between two looks at whether the answer is still wanted.
const BATCH: usize = 16;

/// All that a change can alter.
pub struct Trial {
    pub terrain: Arc<Terrain>,
    pub spec: WalkerSpec,
    /// Those that are open.
    pub links: Vec<CustomLink>,
}

/// Runs the trials of one question.
pub struct Trials<'a> {
    pub question: &'a Question,
    pub workers: &'a Workers,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl Trial {
    /// With nothing changed.
    pub fn of(question: &Question) -> Self {
        Self {
            terrain: question.graph.terrain().clone(),
            spec: question.graph.walker().spec().clone(),
            links: open_links(&question.links, question.layers),
        }
    }

    pub fn with_links(&self, baked: &Arc<Graph>) -> Arc<Graph> {
        if self.links.is_empty() {
            baked.clone()
        } else {
            Arc::new(baked.with_links(&self.links))
        }
    }
}

impl Trials<'_> {
    /// A path that gets there, with each change taken that many steps.
    pub fn path_with(&self, changes: &[(&Change, u32)]) -> Option<Path> {
        let mut trial = Trial::of(self.question);
        for (change, steps) in changes {
            change.apply(*steps, &mut trial, self.question);
        }
        let previous =
            Some(self.question.graph.clone()).filter(|it| *it.walker().spec() == trial.spec);
        let mut job = Job::new(
            None,
            Some(trial.terrain.clone()),
            [(trial.spec.clone(), previous)],
        );
        while job.advance(BATCH, self.workers) {
            if (self.is_cancelled)() {
                return None;
            }
        }
        let baked = job.finish(self.workers).graphs.pop()?.ok()?;
        Some(self.path_on(&trial.with_links(&baked))).filter(|path| path.is_complete)
    }

    pub fn path_on(&self, graph: &Arc<Graph>) -> Path {
        let Question {
            from,
            to,
            platforms,
            layers,
            ..
        } = self.question;
        let path = |from| Route::among(graph, from, *to, platforms, *layers).path(from, true);
        graph.locate(*from).map(path).unwrap_or_default()
    }
}

fn open_links(links: &[CustomLink], layers: NavigationLayers) -> Vec<CustomLink> {
    links
        .iter()
        .filter(|it| it.is_open_to(layers))
        .copied()
        .collect()
}
