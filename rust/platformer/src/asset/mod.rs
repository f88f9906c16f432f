//! Baked graphs as bytes: an XXH3 checksum of the rest, little-endian, and then [`Stored`] in
//! postcard's encoding. The version is kept beside the bytes.
//!
//! Every type that is serialised with [`Chunk`] is part of the format. To change one, raise
//! [`Asset::VERSION`] and keep reading the older layout.

mod soundness;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::bake::{self, Bake, JobError};
use crate::graph::{Chunk, Graph};
use crate::terrain::Terrain;
use crate::walker::{Walker, WalkerSpec};
use crate::workers::Workers;

/// LZ4 packs no better than this, so a chunk that claims to is damaged, and gets no memory.
const MAX_PACKING: usize = 256;

#[derive(Serialize, Deserialize)]
struct Stored<Bytes> {
    fingerprint: u64,
    /// Each chunk is in postcard's encoding and then an LZ4 block, after its size in four
    /// little-endian bytes. Apart, they can be read on several threads.
    graphs: Vec<(WalkerSpec, Vec<Bytes>)>,
}

#[derive(Debug)]
pub struct Asset {
    /// Of the terrain.
    fingerprint: u64,
    graphs: Vec<(WalkerSpec, Vec<Chunk>)>,
}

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
    pub const VERSION: u32 = 1;

    /// Holds `graphs`, which were baked from `terrain`, as they are without its platforms.
    pub fn new(
        terrain: &Arc<Terrain>,
        graphs: &[Arc<Graph>],
        workers: &Workers,
    ) -> Result<Self, JobError> {
        let still = Arc::new(Terrain::clone(terrain).with_platforms(Vec::new()));
        let stored = |graph: &Arc<Graph>| {
            let graph = bake::bake(still.clone(), graph.walker().clone(), Some(graph), workers)?;
            Ok((graph.walker().spec().clone(), graph.chunks().to_vec()))
        };
        Ok(Self {
            fingerprint: terrain.fingerprint(),
            graphs: graphs.iter().map(stored).collect::<Result<_, JobError>>()?,
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        // Postcard fails only for a sequence of unknown length, and there is none.
        let pack = |chunk: &Chunk| {
            lz4_flex::compress_prepend_size(&postcard::to_allocvec(chunk).unwrap_or_default())
        };
        let graphs = self
            .graphs
            .iter()
            .map(|(spec, chunks)| (spec.clone(), chunks.iter().map(pack).collect()));
        let stored = Stored {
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
        let stored: Stored<&[u8]> = postcard::from_bytes(rest).or(Err(AssetError::Damaged))?;
        let graphs = stored.graphs.into_iter().map(|(spec, packed)| {
            let chunks: Vec<Chunk> = workers
                .map(&packed, |bytes| unpack(bytes))
                .into_iter()
                .collect::<Option<_>>()?;
            soundness::are_joined(&chunks, workers).then_some((spec, chunks))
        });
        Ok(Self {
            fingerprint: stored.fingerprint,
            graphs: graphs.collect::<Option<_>>().ok_or(AssetError::Damaged)?,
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

    /// Its graphs, with the terrain's platforms laid over them.
    pub fn graphs(
        &self,
        terrain: &Arc<Terrain>,
        workers: &Workers,
    ) -> Result<Vec<Graph>, AssetError> {
        let load = |(spec, chunks): &(WalkerSpec, Vec<Chunk>)| {
            let walker = Walker::new(spec.clone(), terrain.cell_size()).ok()?;
            Some(
                Bake::new(terrain.clone(), walker, chunks)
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

fn unpack(bytes: &[u8]) -> Option<Chunk> {
    let (size, block) = lz4_flex::block::uncompressed_size(bytes).ok()?;
    let plain =
        (size / MAX_PACKING <= block.len()).then(|| lz4_flex::decompress(block, size).ok())??;
    postcard::from_bytes(&plain)
        .ok()
        .filter(soundness::is_sound)
}
