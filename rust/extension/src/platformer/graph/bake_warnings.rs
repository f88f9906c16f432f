//! What `NavGraph2D` finds wrong with a level once it has baked it.

use godot::prelude::*;
use surefoot_platformer::terrain::Terrain;
use surefoot_platformer::{Graph, JobError};

use super::{NavGraph2D, checks};
use crate::platformer::scene::platforms;

const NO_TERRAIN: &str = "it found no terrain. Put it beside the level's tile layers and static bodies, or set source_root, and give the tiles collision polygons";
const NONE_IN_MASK: &str =
    "no terrain is on a layer in the collision_mask. Add the terrain's physics layer to the mask";

impl NavGraph2D {
    /// Warns of what the latest bakes have brought up.
    pub(super) fn report(&mut self) {
        let mut reports = self.cache.take_reports();
        for reduced in &mut self.reduced {
            // What is wrong with the level itself is said of the whole one.
            let own = reduced.cache.take_reports().into_iter();
            reports.extend(own.filter(|report| report.outcome.is_err()));
        }
        for report in reports {
            let user = report.user.get().unwrap_or_else(|| self.node());
            match report.outcome {
                Err(JobError::Terrain(error)) => self.warnings.once(&self.node(), "terrain", error),
                Err(error) => self.warnings.once(&user, &error.to_string(), &error),
                Ok(graph) => self.review(&graph, &user),
            }
        }
    }

    fn review(&mut self, graph: &Graph, user: &Gd<Node>) {
        let (terrain, mask) = (graph.terrain(), graph.walker().spec().mask);
        if let Some(message) = lack_of_terrain(terrain, mask) {
            let node = if message == NO_TERRAIN {
                self.node()
            } else {
                user.clone()
            };
            return self.warnings.once(&node, message, message);
        }
        let whole = self
            .cache
            .terrain()
            .filter(|it| it.platforms().len() == terrain.platforms().len());
        let mut frames = whole.map(|it| self.cache.frames_of(it)).unwrap_or_default();
        frames.retain(|it| it.up() != terrain.up());
        frames.push(terrain.clone());
        for (index, platform) in terrain.platforms().iter().enumerate() {
            let has_dock =
                (0..platform.stops.len()).any(|stop| checks::is_dock(&frames, index, stop));
            if let Some(node) = platforms::node_of(platform).filter(|_| !has_dock) {
                let message = "none of its stops is a dock, so agents cannot wait for it and step on. Put a stop where the deck is level with a ledge, and beside it";
                self.warnings
                    .once(&node, &format!("dock {}", platform.id), message);
            }
        }
    }
}

pub(super) fn lack_of_terrain(terrain: &Terrain, mask: u32) -> Option<&'static str> {
    match terrain.collision_layers() {
        _ if terrain.bounds().is_empty() => Some(NO_TERRAIN),
        layers if layers & mask == 0 => Some(NONE_IN_MASK),
        _ => None,
    }
}
