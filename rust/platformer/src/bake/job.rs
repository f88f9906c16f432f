//! From a level as it was read to its graphs, in steps small enough to fit between two frames.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use crate::graph::Graph;
use crate::support::workers::Workers;
use crate::terrain::{Level, Terrain, TerrainError};
use crate::walker::{Walker, WalkerError, WalkerSpec};

use super::{Bake, BakeError};

/// Why a walker got no graph.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum JobError {
    #[error(transparent)]
    Terrain(#[from] TerrainError),
    #[error(transparent)]
    Walker(#[from] WalkerError),
    #[error(transparent)]
    Bake(#[from] BakeError),
    #[error(
        "its bake failed on a fault in Surefoot ({0}), so there are no paths. Please report it, with the file from export_snapshot()"
    )]
    Panicked(String),
}

/// The making of one terrain, and of a graph on it for each walker.
pub struct Job {
    /// Until the terrain has been made from it.
    level: Option<Arc<Level>>,
    /// Each with the graph that it has so far.
    wanted: VecDeque<(WalkerSpec, Option<Arc<Graph>>)>,
    bake: Option<Bake>,
    outcome: Outcome,
}

/// What a finished [`Job`] has made.
#[derive(Default)]
pub struct Outcome {
    /// `None` if the level was refused, which each graph's error then says.
    pub terrain: Option<Arc<Terrain>>,
    /// In the order in which they were asked for.
    pub graphs: Vec<Result<Arc<Graph>, JobError>>,
}

impl Job {
    /// `terrain` is brought up to date with `level`, or without one is used as it is.
    pub fn new(
        level: Option<Arc<Level>>,
        terrain: Option<Arc<Terrain>>,
        wanted: impl IntoIterator<Item = (WalkerSpec, Option<Arc<Graph>>)>,
    ) -> Self {
        Self {
            level,
            wanted: wanted.into_iter().collect(),
            bake: None,
            outcome: Outcome {
                terrain,
                graphs: Vec::new(),
            },
        }
    }

    /// Does the next step, of up to `chunks` chunks, and says whether there are more.
    pub fn advance(&mut self, chunks: usize, workers: &Workers) -> bool {
        let is_making_terrain = self.level.is_some();
        // A step takes its work out of `self` first, so a panic leaves nothing half done there.
        if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| self.step(chunks, workers))) {
            let text = panic.downcast_ref::<&str>().map(|text| text.to_string());
            let text = text.or_else(|| panic.downcast_ref::<String>().cloned());
            let error = JobError::Panicked(text.unwrap_or_default());
            if is_making_terrain {
                self.fail_all(error);
            } else {
                self.outcome.graphs.push(Err(error));
            }
        }
        self.bake.is_some() || !self.wanted.is_empty()
    }

    pub fn finish(mut self, workers: &Workers) -> Outcome {
        while self.advance(usize::MAX, workers) {}
        self.outcome
    }

    fn step(&mut self, chunks: usize, workers: &Workers) {
        if let Some(level) = self.level.take() {
            self.make_terrain(&level, workers);
        } else if let Some(mut bake) = self.bake.take() {
            if bake.advance(chunks, workers) {
                self.bake = Some(bake);
            } else {
                self.outcome.graphs.push(Ok(Arc::new(bake.finish(workers))));
            }
        } else if let (Some((spec, graph)), Some(terrain)) =
            (self.wanted.pop_front(), self.outcome.terrain.clone())
        {
            match graph {
                Some(graph) if Arc::ptr_eq(graph.terrain(), &terrain.facing(spec.up)) => {
                    self.outcome.graphs.push(Ok(graph))
                }
                previous => match begin(terrain, spec, previous.as_deref()) {
                    Ok(bake) => self.bake = Some(bake),
                    Err(error) => self.outcome.graphs.push(Err(error)),
                },
            }
        }
    }

    fn make_terrain(&mut self, level: &Level, workers: &Workers) {
        match Terrain::after(level, self.outcome.terrain.as_deref(), workers) {
            // The same one, so that graphs and the routes on them stay as they are.
            Ok(terrain) if self.outcome.terrain.as_deref() == Some(&terrain) => {}
            Ok(terrain) => self.outcome.terrain = Some(Arc::new(terrain)),
            Err(error) => self.fail_all(error.into()),
        }
    }

    fn fail_all(&mut self, error: JobError) {
        self.outcome.terrain = None;
        let failures = self.wanted.drain(..).map(|_| Err(error.clone()));
        self.outcome.graphs.extend(failures);
    }
}

fn begin(
    terrain: Arc<Terrain>,
    spec: WalkerSpec,
    previous: Option<&Graph>,
) -> Result<Bake, JobError> {
    let walker = Walker::new(spec, terrain.cell_size())?;
    Ok(Bake::after(terrain, walker, previous)?)
}
