//! Baked graphs as bytes: an XXH3 checksum of the rest, little-endian, and then a version's `Asset`
//! in postcard's encoding. The version is kept beside the bytes.
//!
//! Each chunk is in postcard's encoding and then an LZ4 block, after its size in four little-endian
//! bytes. Apart, they can be read on several threads.
//!
//! Each version has types of its own, which are converted to the live ones. To store something new
//! after a release, add a version.

mod snapshot;
mod soundness;
#[cfg(test)]
mod tests;
mod v1;
mod v2;

pub use snapshot::{Snapshot, SnapshotError};

use std::sync::Arc;

use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::bake::{self, Bake, JobError};
use crate::graph::{Chunk, Graph};
use crate::support::workers::Workers;
use crate::terrain::Terrain;
use crate::walker::{Walker, WalkerSpec};

/// LZ4 packs no better than this, so a chunk that claims to is damaged, and gets no memory.
const MAX_PACKING: usize = 256;
/// The bake that made every version 1 asset, which did not store it.
const FIRST_REVISION: u32 = 1;

type Graphs = Vec<(WalkerSpec, Vec<Chunk>)>;

/// The graphs of one level, to be saved or just loaded.
#[derive(Debug)]
pub struct Asset {
    /// See [`bake::REVISION`].
    revision: u32,
    /// Of the terrain.
    fingerprint: u64,
    graphs: Graphs,
}

/// Why an asset cannot be used. Each message follows the asset's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AssetError {
    #[error("is damaged")]
    Damaged,
    #[error("has the newer format version {0}, and this Surefoot reads up to {newest}", newest = Asset::VERSION)]
    Newer(u32),
    #[error("is stale: the level's terrain, ladders, hazards or cell size have changed")]
    StaleLevel,
    #[error("is stale: a profile, body shape, collision mask or the tick rate has changed")]
    StaleWalker,
}

impl Asset {
    pub const VERSION: u32 = 2;

    /// Holds `graphs`, which were baked from `terrain`, as they are without its platforms and zones.
    pub fn new(
        terrain: &Arc<Terrain>,
        graphs: &[Arc<Graph>],
        workers: &Workers,
    ) -> Result<Self, JobError> {
        let still = Terrain::clone(terrain).with_platforms(Vec::new());
        let still = Arc::new(still.with_zones(Vec::new())?);
        let stored = |graph: &Arc<Graph>| {
            let graph = bake::bake(still.clone(), graph.walker().clone(), Some(graph), workers)?;
            Ok((graph.walker().spec().clone(), graph.chunks().to_vec()))
        };
        Ok(Self {
            revision: bake::REVISION,
            fingerprint: terrain.fingerprint(),
            graphs: graphs.iter().map(stored).collect::<Result<_, JobError>>()?,
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        // Postcard fails only for a sequence of unknown length, and there is none.
        let pack = |chunk: &Chunk| {
            let plain = postcard::to_allocvec(&v2::Chunk::store(chunk)).unwrap_or_default();
            lz4_flex::compress_prepend_size(&plain)
        };
        let graphs = (self.graphs.iter()).map(|(spec, chunks)| {
            (
                v2::WalkerSpec::store(spec),
                chunks.iter().map(pack).collect(),
            )
        });
        let stored = v2::Asset {
            revision: self.revision,
            fingerprint: self.fingerprint,
            graphs: graphs.collect(),
        };
        let mut bytes = postcard::to_extend(&stored, vec![0; size_of::<u64>()]).unwrap_or_default();
        if let Some((checksum, rest)) = bytes.split_first_chunk_mut() {
            *checksum = xxh3_64(rest).to_le_bytes();
        }
        bytes
    }

    pub fn decode(version: u32, bytes: &[u8], workers: &Workers) -> Result<Self, AssetError> {
        if version > Self::VERSION {
            return Err(AssetError::Newer(version));
        }
        let (checksum, rest) = bytes.split_first_chunk().ok_or(AssetError::Damaged)?;
        if version == 0 || u64::from_le_bytes(*checksum) != xxh3_64(rest) {
            return Err(AssetError::Damaged);
        }
        Self::load(version, rest, workers).ok_or(AssetError::Damaged)
    }

    fn load(version: u32, bytes: &[u8], workers: &Workers) -> Option<Self> {
        if version == 1 {
            let stored: v1::Asset<&[u8]> = postcard::from_bytes(bytes).ok()?;
            return Some(Self {
                revision: FIRST_REVISION,
                fingerprint: stored.fingerprint,
                graphs: load_graphs(
                    stored.graphs,
                    v1::WalkerSpec::load,
                    v1::Chunk::load,
                    workers,
                )?,
            });
        }
        let stored: v2::Asset<&[u8]> = postcard::from_bytes(bytes).ok()?;
        Some(Self {
            revision: stored.revision,
            fingerprint: stored.fingerprint,
            graphs: load_graphs(
                stored.graphs,
                v2::WalkerSpec::load,
                v2::Chunk::load,
                workers,
            )?,
        })
    }

    /// Whether it was baked from this terrain, and for all of these walkers.
    pub fn check<'a>(
        &self,
        terrain: &Terrain,
        wanted: impl IntoIterator<Item = &'a WalkerSpec>,
    ) -> Result<(), AssetError> {
        let is_stored = |spec: &WalkerSpec| self.graphs.iter().any(|(stored, _)| stored == spec);
        if self.fingerprint != terrain.fingerprint() {
            Err(AssetError::StaleLevel)
        } else if !wanted.into_iter().all(is_stored) {
            Err(AssetError::StaleWalker)
        } else {
            Ok(())
        }
    }

    pub fn has_tick_rate(&self, tick_rate: u32) -> bool {
        self.graphs
            .iter()
            .any(|(spec, _)| spec.tick_rate == tick_rate)
    }

    /// Its graphs, with the terrain's platforms and zones laid over them.
    pub fn graphs(
        &self,
        terrain: &Arc<Terrain>,
        workers: &Workers,
    ) -> Result<Vec<Graph>, AssetError> {
        let load = |(spec, chunks): &(WalkerSpec, Vec<Chunk>)| {
            let walker = Walker::new(spec.clone(), terrain.cell_size()).ok()?;
            Some(
                Bake::new(terrain.clone(), walker, chunks, self.revision)
                    .ok()?
                    .finish(workers),
            )
        };
        self.graphs
            .iter()
            .map(load)
            .collect::<Option<_>>()
            .ok_or(AssetError::Damaged)
    }
}

fn load_graphs<Spec, Stored: DeserializeOwned>(
    graphs: Vec<(Spec, Vec<&[u8]>)>,
    load_spec: fn(Spec) -> Option<WalkerSpec>,
    load_chunk: fn(Stored) -> Option<Chunk>,
    workers: &Workers,
) -> Option<Graphs> {
    let load = |bytes: &&[u8]| load_chunk(unpack(bytes)?).filter(soundness::is_sound);
    let graphs = graphs.into_iter().map(|(spec, packed)| {
        let chunks: Vec<Chunk> = workers
            .map(&packed, load)
            .into_iter()
            .collect::<Option<_>>()?;
        soundness::are_joined(&chunks, workers).then_some((load_spec(spec)?, chunks))
    });
    graphs.collect()
}

fn unpack<Stored: DeserializeOwned>(bytes: &[u8]) -> Option<Stored> {
    let (size, block) = lz4_flex::block::uncompressed_size(bytes).ok()?;
    let plain =
        (size / MAX_PACKING <= block.len()).then(|| lz4_flex::decompress(block, size).ok())??;
    postcard::from_bytes(&plain).ok()
}
#[cfg(test)]
mod version_2_tests;
