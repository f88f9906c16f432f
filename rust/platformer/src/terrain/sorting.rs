//! Sorts a level's pieces into chunks and merges each chunk's, but for chunks that are as they were.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use crate::geometry::{Aabb, Convex, Vec2};
use crate::geometry::{ChunkGrid, ChunkKey};
use crate::support::workers::Workers;

use super::{Bucket, Level, Piece, TerrainError, checked_bounds, fits_in, merge};

/// What became of the pieces whose centres are in one chunk.
#[derive(Debug)]
pub struct ChunkPieces {
    /// Of the pieces as they came, in any order.
    digest: u64,
    pub bounds: Aabb,
    pub bucket: Arc<Bucket>,
    /// Those that stick out too far for the bucket.
    pub large: Vec<Piece>,
}

/// Every chunk's merged pieces.
pub type PiecesByChunk = FxHashMap<ChunkKey, Arc<ChunkPieces>>;

/// A piece, and how far to move it.
type Placed<'a> = (&'a Piece, Vec2);

/// Pieces in a row that are in the same chunk, as most are.
struct Run {
    key: ChunkKey,
    end: usize,
    digest: u64,
}

pub fn sorted(
    level: &Level,
    grid: ChunkGrid,
    previous: &PiecesByChunk,
    workers: &Workers,
) -> Result<PiecesByChunk, TerrainError> {
    let (placed, runs) = runs(level, grid);
    let mut chunks: FxHashMap<ChunkKey, (u64, Vec<&[Placed]>)> = FxHashMap::default();
    let mut start = 0;
    for run in &runs {
        let (digest, parts) = chunks.entry(run.key).or_default();
        *digest = digest.wrapping_add(run.digest);
        parts.push(&placed[std::mem::replace(&mut start, run.end)..run.end]);
    }
    let mut chunk_pieces = PiecesByChunk::default();
    let mut changed = Vec::new();
    for (key, (digest, parts)) in chunks {
        match previous
            .get(&key)
            .filter(|pieces_of_chunk| pieces_of_chunk.digest == digest)
        {
            Some(pieces_of_chunk) => drop(chunk_pieces.insert(key, pieces_of_chunk.clone())),
            None => changed.push((key, digest, parts)),
        }
    }
    let made = workers.map(&changed, |(key, digest, parts)| {
        pieces_of_chunk(grid, *key, *digest, parts)
    });
    for ((key, ..), pieces_of_chunk) in changed.iter().zip(made) {
        chunk_pieces.insert(*key, Arc::new(pieces_of_chunk?));
    }
    Ok(chunk_pieces)
}

fn runs(level: &Level, grid: ChunkGrid) -> (Vec<Placed<'_>>, Vec<Run>) {
    let cells = level.tile_layers.iter().map(|layer| layer.cells.len());
    let mut placed = Vec::with_capacity(level.pieces.len() + cells.sum::<usize>());
    let mut runs: Vec<Run> = Vec::new();
    let mut area = Aabb::EMPTY;
    let mut add = |piece, (center, digest): (Vec2, u64), offset: Vec2| {
        let center = center + offset;
        if !(area.min.cmple(center) & center.cmplt(area.max)).all() {
            let key = grid.key_at(center);
            area = grid.area(key);
            runs.push(Run {
                key,
                end: 0,
                digest: 0,
            });
        }
        placed.push((piece, offset));
        if let Some(run) = runs.last_mut() {
            let bytes = offset.to_array().map(f64::to_le_bytes);
            run.digest = run
                .digest
                .wrapping_add(xxh3_64_with_seed(bytes.as_flattened(), digest));
            run.end = placed.len();
        }
    };
    for piece in &level.pieces {
        add(piece, summary(piece), Vec2::ZERO);
    }
    for layer in &level.tile_layers {
        let tiles: Vec<Vec<_>> = layer
            .tiles
            .iter()
            .map(|tile| tile.iter().map(|piece| (piece, summary(piece))).collect())
            .collect();
        for (center, tile) in &layer.cells {
            for (piece, summary) in tiles.get(*tile as usize).into_iter().flatten() {
                add(*piece, *summary, Convex::snapped(*center));
            }
        }
    }
    (placed, runs)
}

fn summary(piece: &Piece) -> (Vec2, u64) {
    let mut hasher = Xxh3Default::new();
    piece.feed(&mut hasher);
    (piece.shape.bounds().center(), hasher.digest())
}

fn pieces_of_chunk(
    grid: ChunkGrid,
    key: ChunkKey,
    digest: u64,
    parts: &[&[Placed]],
) -> Result<ChunkPieces, TerrainError> {
    let (mut bucket, mut large, mut bounds) = (Bucket::default(), Vec::new(), Aabb::EMPTY);
    for piece in merge::merged(parts.iter().copied().flatten().copied()) {
        let area = checked_bounds(&piece.shape)?;
        bounds = bounds.union(area);
        if fits_in(grid, key, area) {
            bucket.pieces.push((area, piece));
        } else {
            large.push(piece);
        }
    }
    Ok(ChunkPieces {
        digest,
        bounds,
        bucket: bucket.sealed(),
        large,
    })
}
