//! What a body can collide with: convex pieces, stored by chunk.

mod level;
mod merge;
mod piece;
mod query;

pub use level::{Boundary, Level, TileLayer};
pub use piece::{Kind, Piece};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use crate::chunk::{ChunkGrid, ChunkKey};
use crate::geometry::{Aabb, Vec2};
use crate::limits;

/// A piece is stored with the chunk of its centre if it sticks out of it by less than this share of
/// a chunk. Larger ones are few, and are kept in one list.
const OVERHANG: f64 = 0.25;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TerrainError {
    #[error(
        "the cell size is {0} px. Set cell_size between {min} and {max}, or to 0 to take it from the tiles",
        min = limits::CELL_SIZE.start(), max = limits::CELL_SIZE.end()
    )]
    CellSize(f64),
    #[error(
        "there is a collider at ({x:.0}, {y:.0}), over {max} px from the origin. Move it, or add it to `ignored`",
        x = .0.x, y = .0.y, max = limits::MAX_COORDINATE
    )]
    TooFar(Vec2),
}

#[derive(Debug, PartialEq)]
pub struct Terrain {
    cell_size: f64,
    bounds: Aabb,
    buckets: FxHashMap<ChunkKey, Bucket>,
    large: Bucket,
}

#[derive(Debug, Default, PartialEq)]
struct Bucket {
    pieces: Vec<(Aabb, Piece)>,
    fingerprint: u64,
}

impl Terrain {
    pub fn new(level: &Level) -> Result<Self, TerrainError> {
        let grid = checked_grid(level.cell_size)?;
        let mut by_chunk: FxHashMap<ChunkKey, Vec<Piece>> = FxHashMap::default();
        let mut bounds = Aabb::EMPTY;
        let tiles = level.tile_layers.iter().flat_map(TileLayer::pieces);
        for piece in tiles.chain(level.pieces.iter().cloned()) {
            let area = checked_bounds(&piece)?;
            bounds = bounds.union(area);
            by_chunk
                .entry(grid.key_at(area.center()))
                .or_default()
                .push(piece);
        }
        let boundaries = level
            .boundaries
            .iter()
            .filter_map(|line| line.near(bounds, grid));
        let pieces = by_chunk
            .into_values()
            .flat_map(merge::merged)
            .chain(boundaries);
        Self::from_pieces(level.cell_size, pieces)
    }

    /// Takes the pieces as they are, with no merging.
    pub fn from_pieces(
        cell_size: f64,
        pieces: impl IntoIterator<Item = Piece>,
    ) -> Result<Self, TerrainError> {
        let grid = checked_grid(cell_size)?;
        let mut terrain = Self {
            cell_size,
            bounds: Aabb::EMPTY,
            buckets: FxHashMap::default(),
            large: Bucket::default(),
        };
        for piece in pieces {
            let area = checked_bounds(&piece)?;
            terrain.bounds = terrain.bounds.union(area);
            let key = grid.key_at(area.center());
            let bucket = if grid.area(key).grown(grid.size * OVERHANG).encloses(area) {
                terrain.buckets.entry(key).or_default()
            } else {
                &mut terrain.large
            };
            bucket.pieces.push((area, piece));
        }
        for bucket in terrain.buckets.values_mut().chain([&mut terrain.large]) {
            bucket.seal();
        }
        Ok(terrain)
    }

    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Every piece, in an order that depends on the pieces alone.
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        let mut keys: Vec<ChunkKey> = self.buckets.keys().copied().collect();
        keys.sort_unstable();
        let buckets = keys
            .into_iter()
            .map(|key| &self.buckets[&key])
            .chain([&self.large]);
        buckets
            .flat_map(|bucket| &bucket.pieces)
            .map(|(_, piece)| piece)
    }

    /// The pieces on a layer in `mask` whose bounds touch `area`.
    pub fn pieces_in(&self, area: Aabb, mask: u32) -> impl Iterator<Item = &Piece> {
        let buckets = self.buckets_near(area).chain([&self.large]);
        buckets.flat_map(move |bucket| bucket.pieces_in(area, mask))
    }

    /// Changes whenever a piece in `area` does, and sometimes for one nearby.
    pub(crate) fn fingerprint_in(&self, area: Aabb) -> u64 {
        let mut hasher = Xxh3Default::new();
        for bucket in self.buckets_near(area) {
            hasher.update(&bucket.fingerprint.to_le_bytes());
        }
        for piece in self.large.pieces_in(area, u32::MAX) {
            piece.feed(&mut hasher);
        }
        hasher.digest()
    }

    pub(crate) fn grid(&self) -> ChunkGrid {
        ChunkGrid::new(self.cell_size)
    }

    fn buckets_near(&self, area: Aabb) -> impl Iterator<Item = &Bucket> {
        let grid = self.grid();
        let near = area.grown(grid.size * OVERHANG);
        let near = Aabb {
            min: near.min.max(self.bounds.min),
            max: near.max.min(self.bounds.max),
        };
        let keys = (!near.is_empty()).then(|| grid.keys_in(near));
        keys.into_iter()
            .flatten()
            .filter_map(|key| self.buckets.get(&key))
    }
}

impl Bucket {
    fn seal(&mut self) {
        self.pieces.sort_unstable_by(|a, b| a.1.compare(&b.1));
        self.pieces.dedup();
        let mut hasher = Xxh3Default::new();
        for (_, piece) in &self.pieces {
            piece.feed(&mut hasher);
        }
        self.fingerprint = hasher.digest();
    }

    fn pieces_in(&self, area: Aabb, mask: u32) -> impl Iterator<Item = &Piece> {
        self.pieces
            .iter()
            .filter(move |(bounds, piece)| bounds.overlaps(area) && piece.layers & mask != 0)
            .map(|(_, piece)| piece)
    }
}

fn checked_grid(cell_size: f64) -> Result<ChunkGrid, TerrainError> {
    if limits::CELL_SIZE.contains(&cell_size) {
        Ok(ChunkGrid::new(cell_size))
    } else {
        Err(TerrainError::CellSize(cell_size))
    }
}

fn checked_bounds(piece: &Piece) -> Result<Aabb, TerrainError> {
    let in_range = |point: &&Vec2| point.abs().cmple(Vec2::splat(limits::MAX_COORDINATE)).all();
    match piece.shape.points().iter().find(|point| !in_range(point)) {
        Some(point) => Err(TerrainError::TooFar(*point)),
        None => Ok(piece.shape.bounds()),
    }
}
