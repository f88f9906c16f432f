//! What a body can collide with, as convex pieces stored by chunk, and what it can climb or ride.

mod belt;
mod bucket;
mod crop;
mod ladders;
mod level;
mod merge;
mod piece;
mod platform;
mod platform_state;
mod query;
pub mod schedule;
mod sorting;
mod sweep;
mod turned;
mod zone;

pub use belt::Belt;
pub use level::{Boundary, Level, TileLayer};
pub use piece::{Kind, Piece};
pub use platform::{Platform, PlatformError, Timetable};
pub use platform_state::{Docking, PlatformState};
pub(crate) use query::NoFloor;
pub use sweep::{MAX_MARGIN, Probe};
pub(crate) use zone::GrownZone;
pub use zone::{NavigationLayers, RulesVersion, SharedRules, Zone, ZoneRules};

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort;
use xxhash_rust::xxh3::Xxh3Default;

use crate::geometry::{Aabb, Convex, Up, Vec2};
use crate::geometry::{ChunkGrid, ChunkKey};
use crate::limits;
use crate::mover::{Clock, Moment, Mover};
use crate::support::per_up::PerUp;
use crate::support::workers::Workers;

use bucket::Bucket;
use sorting::PiecesByChunk;

/// A piece is stored with the chunk of its centre if it sticks out of it by less than this share of
/// a chunk. Larger ones are few, and are kept in one list.
const OVERHANG: f64 = 0.25;

/// Why a level is refused.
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
    #[error(
        "the ladder at ({x:.0}, {y:.0}) is over {max} cells long. Shorten it",
        x = .0.x, y = .0.y, max = limits::MAX_LADDER_SIZE
    )]
    HugeLadder(Vec2),
    #[error(
        "there are {0} zones, and the limit is {max}. Give one zone several shapes",
        max = limits::MAX_ZONES
    )]
    TooManyZones(usize),
    #[error(
        "bounds is over {} cells across, or reaches over {} px from the origin. Make it smaller, or empty for no limit",
        limits::MAX_ROOM_SIZE,
        limits::MAX_COORDINATE
    )]
    HugeRoom,
}

/// A level that has been checked, merged and sorted into chunks. All walkers share it.
#[derive(Clone, Debug)]
pub struct Terrain {
    cell_size: f64,
    bounds: Aabb,
    /// See [`Level::room`].
    room: Option<Aabb>,
    buckets: FxHashMap<ChunkKey, Arc<Bucket>>,
    large: Arc<Bucket>,
    ladders: Vec<Aabb>,
    platforms: Vec<Platform>,
    /// Each with the index of its platform.
    tracks: Vec<(usize, Convex)>,
    /// In an order that depends on their shapes.
    zones: Vec<Zone>,
    belts: Vec<Belt>,
    movers: Vec<Arc<Mover>>,
    clock: Clock,
    /// For the next terrain to keep.
    chunk_pieces: PiecesByChunk,
    up: Up,
    /// `None` unless it has been turned.
    world_platforms: Option<Vec<Platform>>,
    turned: PerUp<Terrain>,
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
            && self.platforms == other.platforms
            && self.zones == other.zones
            && self.belts == other.belts
            && self.movers == other.movers
    }
}

impl Terrain {
    pub fn new(level: &Level) -> Result<Self, TerrainError> {
        Self::after(level, None, &Workers::default())
    }

    /// Keeps what still holds of `previous`. The result is the same without it.
    pub fn after(
        level: &Level,
        previous: Option<&Self>,
        workers: &Workers,
    ) -> Result<Self, TerrainError> {
        if let Some(room) = level.room {
            let terrain = Self::after(&level.cropped(room)?, previous, workers)?;
            return Ok(Self {
                room: level.room,
                ..terrain
            });
        }
        let grid = checked_grid(level.cell_size)?;
        let previous = previous.filter(|it| it.cell_size == level.cell_size);
        let chunk_pieces = sorting::sorted(
            level,
            grid,
            previous.map_or(&PiecesByChunk::default(), |it| &it.chunk_pieces),
            workers,
        )?;
        let bounds = (chunk_pieces.chunks)
            .values()
            .fold(Aabb::EMPTY, |bounds, pieces_of_chunk| {
                bounds.union(pieces_of_chunk.bounds)
            });
        let boundaries = level
            .boundaries
            .iter()
            .filter_map(|line| line.near(bounds, grid));
        let large = (chunk_pieces.chunks)
            .values()
            .flat_map(|pieces_of_chunk| &pieces_of_chunk.large)
            .cloned()
            .chain(boundaries);
        let mut terrain = Self::from_pieces(level.cell_size, large)?;
        let filled = (chunk_pieces.chunks)
            .iter()
            .filter(|(_, pieces_of_chunk)| !pieces_of_chunk.bucket.pieces.is_empty());
        terrain
            .buckets
            .extend(filled.map(|(key, pieces_of_chunk)| (*key, pieces_of_chunk.bucket.clone())));
        let terrain = Self {
            bounds: bounds.union(terrain.bounds),
            chunk_pieces,
            movers: level.movers.clone(),
            clock: level.clock.clone(),
            ..terrain
        };
        Ok(terrain
            .with_belts(&level.belts)
            .with_ladders(&level.ladders)?
            .with_zones(level.zones.clone())?
            .with_platforms(level.platforms.clone()))
    }

    /// Takes the pieces as they are, with no merging.
    pub fn from_pieces(
        cell_size: f64,
        pieces: impl IntoIterator<Item = Piece>,
    ) -> Result<Self, TerrainError> {
        let grid = checked_grid(cell_size)?;
        let checked = |piece: Piece| Ok((checked_bounds(&piece.shape)?, piece));
        let pieces: Result<Vec<_>, TerrainError> = pieces.into_iter().map(checked).collect();
        Ok(Self::sorted(grid, cell_size, pieces?.into_iter()))
    }

    /// Each piece is after its bounds.
    fn sorted(
        grid: ChunkGrid,
        cell_size: f64,
        pieces: impl Iterator<Item = (Aabb, Piece)>,
    ) -> Self {
        let mut bounds = Aabb::EMPTY;
        let mut buckets: FxHashMap<ChunkKey, Vec<(Aabb, Piece)>> = FxHashMap::default();
        let mut large = Vec::new();
        for (area, piece) in pieces {
            bounds = bounds.union(area);
            let key = grid.key_at(area.center());
            let bucket = if fits_in(grid, key, area) {
                buckets.entry(key).or_default()
            } else {
                &mut large
            };
            bucket.push((area, piece));
        }
        Self {
            cell_size,
            bounds,
            room: None,
            buckets: buckets
                .into_iter()
                .map(|(key, bucket)| (key, Bucket::new(bucket)))
                .collect(),
            large: Bucket::new(large),
            ladders: Vec::new(),
            platforms: Vec::new(),
            tracks: Vec::new(),
            zones: Vec::new(),
            belts: Vec::new(),
            movers: Vec::new(),
            clock: Clock::default(),
            chunk_pieces: PiecesByChunk::default(),
            up: Up::Up,
            world_platforms: None,
            turned: PerUp::default(),
        }
    }

    pub(crate) fn with_ladders(self, parts: &[Aabb]) -> Result<Self, TerrainError> {
        let ladders = ladders::merged(parts, self.cell_size);
        for ladder in &ladders {
            checked_bounds(&Convex::rectangle(*ladder))?;
            if ladder.size().max_element() > limits::MAX_LADDER_SIZE * self.cell_size {
                return Err(TerrainError::HugeLadder(ladder.min));
            }
        }
        Ok(Self { ladders, ..self })
    }

    /// With these in place of the platforms that it has.
    pub fn with_platforms(self, platforms: Vec<Platform>) -> Self {
        let tracks = (platforms.iter().enumerate())
            .flat_map(|(index, platform)| platform.tracks().map(move |track| (index, track)))
            .collect();
        Self {
            platforms,
            tracks,
            ..self
        }
    }

    pub(crate) fn without_hazards(&self) -> Self {
        let mut terrain = self.clone();
        for bucket in terrain.buckets.values_mut().chain([&mut terrain.large]) {
            let mut pieces = bucket.pieces.clone();
            pieces.retain(|(_, piece)| piece.kind != Kind::Hazard);
            *bucket = Bucket::new(pieces);
        }
        terrain
    }

    pub fn ladders(&self) -> &[Aabb] {
        &self.ladders
    }

    pub fn platforms(&self) -> &[Platform] {
        &self.platforms
    }

    pub fn movers(&self) -> &[Arc<Mover>] {
        &self.movers
    }

    /// What moves in the level, as it is in this tick. `None` if nothing does.
    pub fn moment(&self) -> Option<Arc<Moment>> {
        self.clock.moment(self.up)
    }

    /// Of all but the platforms, belts, movers and zones. It is the same on every machine.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        hasher.update(&self.cell_size.to_le_bytes());
        for bucket in self.buckets_in_order() {
            hasher.update(&bucket.fingerprint.to_le_bytes());
        }
        for ladder in &self.ladders {
            Convex::rectangle(*ladder).feed(&mut hasher);
        }
        hasher.digest()
    }

    /// The physics layers that its colliders are on.
    pub fn collision_layers(&self) -> u32 {
        self.buckets
            .values()
            .fold(self.large.layers, |layers, bucket| layers | bucket.layers)
    }

    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Every piece, in an order that depends on the pieces alone.
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.buckets_in_order()
            .flat_map(|bucket| &bucket.pieces)
            .map(|(_, piece)| piece)
    }

    /// The pieces on a layer in `mask` whose bounds touch `area`.
    pub fn pieces_in(&self, area: Aabb, mask: u32) -> impl Iterator<Item = &Piece> {
        let buckets = self.buckets_near(area).chain([&*self.large]);
        buckets.flat_map(move |bucket| bucket.pieces_in(area, mask))
    }

    /// The tracks whose bounds touch `area`, each with the index of its platform.
    pub(crate) fn tracks_in(&self, area: Aabb) -> impl Iterator<Item = (usize, &Convex)> {
        let tracks = self
            .tracks
            .iter()
            .map(|(platform, track)| (*platform, track));
        tracks.filter(move |(_, track)| track.bounds().overlaps(area))
    }

    /// Those of them that are kept clear of at all times, as their platforms' cycles are not known.
    pub(crate) fn closed_tracks_in(&self, area: Aabb) -> impl Iterator<Item = (usize, &Convex)> {
        (self.tracks_in(area)).filter(|(platform, _)| !self.is_learned(&self.platforms[*platform]))
    }

    /// Whether `platform` is one of the movers too.
    pub(crate) fn is_learned(&self, platform: &Platform) -> bool {
        self.movers.iter().any(|it| it.node == platform.id)
    }

    pub(crate) fn ladders_in(&self, area: Aabb) -> impl Iterator<Item = Aabb> {
        self.ladders
            .iter()
            .copied()
            .filter(move |ladder| ladder.overlaps(area))
    }

    /// Changes whenever a piece, ladder or track in `area` does, and sometimes for one nearby.
    pub(crate) fn fingerprint_in(&self, area: Aabb) -> u64 {
        let mut hasher = Xxh3Default::new();
        for bucket in self.buckets_near(area) {
            hasher.update(&bucket.fingerprint.to_le_bytes());
        }
        for piece in self.large.pieces_in(area, u32::MAX) {
            piece.feed(&mut hasher);
        }
        for ladder in self.ladders_in(area) {
            Convex::rectangle(ladder).feed(&mut hasher);
        }
        for (platform, track) in self.closed_tracks_in(area) {
            hasher.update(&(platform as u64).to_le_bytes());
            track.feed(&mut hasher);
        }
        hasher.digest()
    }

    pub(crate) fn grid(&self) -> ChunkGrid {
        ChunkGrid::new(self.cell_size)
    }

    fn buckets_in_order(&self) -> impl Iterator<Item = &Arc<Bucket>> {
        let mut keys: Vec<ChunkKey> = self.buckets.keys().copied().collect();
        sort(&mut keys);
        keys.into_iter()
            .map(|key| &self.buckets[&key])
            .chain([&self.large])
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
            .filter_map(|key| self.buckets.get(&key).map(|bucket| &**bucket))
    }
}

fn fits_in(grid: ChunkGrid, key: ChunkKey, area: Aabb) -> bool {
    grid.area(key).grown(grid.size * OVERHANG).encloses(area)
}

fn checked_grid(cell_size: f64) -> Result<ChunkGrid, TerrainError> {
    if limits::CELL_SIZE.contains(&cell_size) {
        Ok(ChunkGrid::new(cell_size))
    } else {
        Err(TerrainError::CellSize(cell_size))
    }
}

fn checked_bounds(shape: &Convex) -> Result<Aabb, TerrainError> {
    let in_range = |point: &&Vec2| point.abs().cmple(Vec2::splat(limits::MAX_COORDINATE)).all();
    match shape.points().iter().find(|point| !in_range(point)) {
        Some(point) => Err(TerrainError::TooFar(*point)),
        None => Ok(shape.bounds()),
    }
}
