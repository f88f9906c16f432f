//! Sorts a level's pieces into chunks and merges each chunk's, but for chunks that are as they were.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use crate::geometry::{Aabb, Convex, Vec2};
use crate::geometry::{ChunkGrid, ChunkKey};
use crate::support::workers::Workers;

use super::{Bucket, Level, Piece, TerrainError, TileLayer, checked_bounds, fits_in, merge};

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
#[derive(Clone, Debug, Default)]
pub struct PiecesByChunk {
    pub chunks: FxHashMap<ChunkKey, Arc<ChunkPieces>>,
    /// By the address of each tile layer, which is held so that no other can get that address.
    layers: FxHashMap<usize, (Arc<TileLayer>, Digests)>,
}

/// The chunks that some pieces are in, each with the digest of those pieces.
type Digests = SmallVec<[(ChunkKey, u64); 2]>;

/// A piece, and how far to move it.
type Placed<'a> = (&'a Piece, Vec2);

/// Where the pieces of one chunk come from.
#[derive(Default)]
struct Sources<'a> {
    digest: u64,
    loose: Vec<&'a Piece>,
    layers: SmallVec<[&'a TileLayer; 4]>,
}

pub fn sorted(
    level: &Level,
    grid: ChunkGrid,
    previous: &PiecesByChunk,
    workers: &Workers,
) -> Result<PiecesByChunk, TerrainError> {
    let mut sorted = PiecesByChunk::default();
    let mut chunks: FxHashMap<ChunkKey, Sources> = FxHashMap::default();
    for piece in &level.pieces {
        let (center, digest) = summary(piece);
        let sources = chunks.entry(grid.key_at(center)).or_default();
        sources.digest = (sources.digest).wrapping_add(placed_digest(digest, Vec2::ZERO));
        sources.loose.push(piece);
    }
    for layer in &level.tile_layers {
        let address = Arc::as_ptr(layer).addr();
        let known = previous.layers.get(&address).map(|it| it.1.clone());
        let digests = known.unwrap_or_else(|| digests(layer, grid));
        for (key, digest) in &digests {
            let sources = chunks.entry(*key).or_default();
            sources.digest = sources.digest.wrapping_add(*digest);
            sources.layers.push(layer);
        }
        sorted.layers.insert(address, (layer.clone(), digests));
    }
    let mut changed = Vec::new();
    for (key, sources) in chunks {
        match (previous.chunks.get(&key)).filter(|it| it.digest == sources.digest) {
            Some(same) => drop(sorted.chunks.insert(key, same.clone())),
            None => changed.push((key, sources)),
        }
    }
    let made = workers.map(&changed, |(key, it)| pieces_of_chunk(grid, *key, it));
    for ((key, _), pieces) in changed.iter().zip(made) {
        sorted.chunks.insert(*key, Arc::new(pieces?));
    }
    Ok(sorted)
}

fn digests(layer: &TileLayer, grid: ChunkGrid) -> Digests {
    let mut digests = Digests::new();
    for_each_piece(layer, grid, |key, (_, offset), digest| {
        let index = digests
            .iter()
            .rposition(|it| it.0 == key)
            .unwrap_or_else(|| {
                digests.push((key, 0));
                digests.len() - 1
            });
        digests[index].1 = digests[index].1.wrapping_add(placed_digest(digest, offset));
    });
    digests
}

/// Visits each piece of each cell, with its chunk and the digest that it has before it is placed.
fn for_each_piece<'a>(
    layer: &'a TileLayer,
    grid: ChunkGrid,
    mut visit: impl FnMut(ChunkKey, Placed<'a>, u64),
) {
    let tiles: Vec<Vec<_>> = (layer.tiles.iter())
        .map(|tile| tile.iter().map(|piece| (piece, summary(piece))).collect())
        .collect();
    let (mut key, mut area) = (ChunkKey::OVERLAY, Aabb::EMPTY);
    for (cell, tile) in &layer.cells {
        let offset = Convex::snapped(*cell);
        for (piece, (center, digest)) in tiles.get(*tile as usize).into_iter().flatten() {
            let center = *center + offset;
            if !(area.min.cmple(center) & center.cmplt(area.max)).all() {
                key = grid.key_at(center);
                area = grid.area(key);
            }
            visit(key, (piece, offset), *digest);
        }
    }
}

fn summary(piece: &Piece) -> (Vec2, u64) {
    let mut hasher = Xxh3Default::new();
    piece.feed(&mut hasher);
    (piece.shape.bounds().center(), hasher.digest())
}

fn placed_digest(digest: u64, offset: Vec2) -> u64 {
    xxh3_64_with_seed(
        offset.to_array().map(f64::to_le_bytes).as_flattened(),
        digest,
    )
}

fn pieces_of_chunk(
    grid: ChunkGrid,
    key: ChunkKey,
    sources: &Sources,
) -> Result<ChunkPieces, TerrainError> {
    let mut placed: Vec<Placed> = sources.loose.iter().map(|it| (*it, Vec2::ZERO)).collect();
    for layer in &sources.layers {
        for_each_piece(layer, grid, |home, piece, _| {
            placed.extend((home == key).then_some(piece));
        });
    }
    let (mut bucket, mut large, mut bounds) = (Vec::new(), Vec::new(), Aabb::EMPTY);
    for piece in merge::merged(placed.into_iter()) {
        let area = checked_bounds(&piece.shape)?;
        bounds = bounds.union(area);
        if fits_in(grid, key, area) {
            bucket.push((area, piece));
        } else {
            large.push(piece);
        }
    }
    Ok(ChunkPieces {
        digest: sources.digest,
        bounds,
        bucket: Bucket::new(bucket),
        large,
    })
}
