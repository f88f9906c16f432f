//! Terrain to graph, for one walker.
//!
//! Each chunk's floors depend on the terrain alone, and each chunk's links on the floors alone. So
//! chunks bake in any order or all at once, and a rebake keeps those whose inputs are the same.

mod arcs;
mod flood;
mod grow;
mod joint;
mod links;
mod pads;
mod slide;
mod surfaces;
mod surroundings;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::chunk::ChunkKey;
use crate::geometry::{Aabb, Vec2};
use crate::graph::{Chunk, Floors, Graph};
use crate::limits;
use crate::terrain::Terrain;
use crate::walker::Walker;
use crate::workers::Workers;

use surroundings::FloorMap;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error(
        "the terrain covers over {} chunks of 32 by 16 cells. Raise cell_size, or give each part of the level its own graph",
        limits::MAX_CHUNKS
    )]
    TooLarge,
}

/// Bakes a graph, keeping what still holds of `previous`. The result is the same without it.
pub fn bake(
    terrain: Arc<Terrain>,
    walker: Walker,
    previous: Option<&Graph>,
    workers: &Workers,
) -> Result<Graph, BakeError> {
    let previous = previous.filter(|graph| *graph.walker() == walker);
    let old_chunk = |key: ChunkKey| previous.and_then(|graph| graph.chunk(key));
    let grid = terrain.grid();
    let keys = chunk_keys(&terrain, &walker)?;

    let floors: Vec<(u64, Arc<Floors>)> = workers.map(&keys, |key| {
        let fingerprint = terrain.fingerprint_in(grow::reach(grid.area(*key), &walker));
        let floors = match old_chunk(*key) {
            Some(old) if old.fingerprint == fingerprint => old.floors.clone(),
            old => {
                let new = surfaces::floors(&terrain, &walker, grid.area(*key));
                let same = old.filter(|old| *old.floors == new);
                same.map_or_else(|| Arc::new(new), |old| old.floors.clone())
            }
        };
        (fingerprint, floors)
    });
    let map: FloorMap = keys
        .iter()
        .copied()
        .zip(floors.iter().map(|it| it.1.clone()))
        .collect();

    let is_kept = |key: &ChunkKey| match (old_chunk(*key), map.get(key)) {
        (Some(old), Some(new)) => Arc::ptr_eq(&old.floors, new),
        _ => false,
    };
    let old_keys = previous
        .into_iter()
        .flat_map(Graph::chunks)
        .map(|chunk| chunk.key);
    let changed: FxHashSet<ChunkKey> = old_keys
        .chain(keys.iter().copied())
        .filter(|key| !is_kept(key))
        .collect();
    let links = workers.map(&keys, |key| {
        let is_untouched =
            |area: Aabb| area.is_empty() || grid.keys_in(area).all(|key| !changed.contains(&key));
        match old_chunk(*key) {
            Some(old) if !changed.contains(key) && is_untouched(old.links.depends_on) => {
                old.links.clone()
            }
            _ => Arc::new(links::links(*key, &map, grid, &walker)),
        }
    });

    let chunks =
        (keys.into_iter().zip(floors).zip(links)).map(|((key, (fingerprint, floors)), links)| {
            Chunk {
                key,
                fingerprint,
                floors,
                links,
            }
        });
    Ok(Graph::new(terrain, walker, chunks.collect()))
}

/// The chunks that an edge of the grown terrain may pass through, in order. The inside of a huge
/// piece needs none, since nothing gets there.
fn chunk_keys(terrain: &Terrain, walker: &Walker) -> Result<Vec<ChunkKey>, BakeError> {
    let grid = terrain.grid();
    let growth = walker.outline.reflected().bounds().grown(Vec2::ONE);
    let mut keys = BTreeSet::new();
    let mut add = |area: Aabb| {
        keys.extend(grid.keys_in(area.plus(growth)));
        if keys.len() > limits::MAX_CHUNKS {
            Err(BakeError::TooLarge)
        } else {
            Ok(())
        }
    };
    for piece in terrain
        .pieces()
        .filter(|piece| piece.layers & walker.spec().mask != 0)
    {
        let bounds = piece.shape.bounds();
        if bounds.size().cmple(grid.size).all() {
            add(bounds)?;
            continue;
        }
        for (a, b) in piece.shape.edges() {
            let parts = ((b - a).abs() / grid.size).max_element().ceil();
            for part in 0..parts as usize {
                add(Aabb::around(
                    [0.0, 1.0].map(|end| a.lerp(b, (part as f64 + end) / parts)),
                ))?;
            }
        }
    }
    Ok(keys.into_iter().collect())
}

#[cfg(test)]
mod tests;
