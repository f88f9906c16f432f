//! Terrain to graph, for one walker.
//!
//! Each chunk's floors depend on the terrain alone, its plain links on the floors alone, and its links
//! with moves on those two. So in each stage chunks bake in any order or all at once, and a rebake
//! keeps those whose inputs are the same.
//! Ladders and decks are few, and are joined to the floors afresh each time.

mod change;
mod contacts;
mod crawl;
mod detours;
mod extent;
mod grow;
mod job;
mod links;
mod moves;
mod pads;
mod surfaces;
mod task;
mod tunnels;

pub use job::{Job, JobError, Outcome};
pub use task::Task;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use crate::geometry::ChunkKey;
use crate::graph::{Chunk, FloorMap, Floors, Graph, Links, Neighborhood, Overlay};
use crate::limits;
use crate::support::workers::Workers;
use crate::terrain::Terrain;
use crate::traversal::deck::{self, find::LaidDeck};
use crate::traversal::{belt, ladder, platform};
use crate::walker::Walker;

use change::Change;
use crawl::CrawlStages;
use detours::ClosedBakes;
use moves::MoveStage;

/// Raise it whenever the same level and walker bake to other chunks than in the last release. An
/// asset of another revision still loads as it is, but a rebake keeps none of its chunks.
pub(crate) const REVISION: u32 = 2;

static CHUNKS_BAKED: AtomicU64 = AtomicU64::new(0);

/// Why a terrain cannot be baked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error(
        "the terrain covers over {} chunks of 32 by 16 cells. Raise cell_size, or give each part of the level its own graph",
        limits::MAX_CHUNKS
    )]
    TooLarge,
}

/// A bake in progress: first all the floors, then all the plain links, then those with moves.
pub(crate) struct Bake {
    terrain: Arc<Terrain>,
    walker: Walker,
    previous: FxHashMap<ChunkKey, Chunk>,
    /// The one that made `previous`.
    revision: u32,
    keys: Vec<ChunkKey>,
    /// By key, as far as the bake has come.
    fingerprints: Vec<u64>,
    links: Vec<Arc<Links>>,
    /// Once all the plain links are there.
    moves: Option<MoveStage>,
    /// For a crawler.
    crawl: Option<CrawlStages>,
    floors: FloorMap,
    /// The chunks whose floors are new, different or gone.
    changed: FxHashMap<ChunkKey, Change>,
    /// Whether all its own chunks are done.
    has_chunks: bool,
    closed: ClosedBakes,
    previous_decks: Vec<Arc<LaidDeck>>,
}

/// Bakes a graph, keeping what still holds of `previous`. The result is the same without it.
pub fn bake(
    terrain: Arc<Terrain>,
    walker: Walker,
    previous: Option<&Graph>,
    workers: &Workers,
) -> Result<Graph, BakeError> {
    Ok(Bake::after(terrain, walker, previous)?.finish(workers))
}

/// How many chunks' links this process has worked out, rather than kept or loaded.
pub fn chunks_baked() -> u64 {
    CHUNKS_BAKED.load(Ordering::Relaxed)
}

impl Bake {
    /// `previous` are chunks that were baked for the same walker.
    pub fn new(
        terrain: Arc<Terrain>,
        walker: Walker,
        previous: &[Chunk],
        revision: u32,
    ) -> Result<Self, BakeError> {
        let terrain = terrain.facing(walker.up());
        let keys = extent::chunk_keys(&terrain, &walker)?;
        let gone = previous
            .iter()
            .filter(|chunk| keys.binary_search(&chunk.key).is_err());
        Ok(Self {
            has_chunks: false,
            crawl: walker.crawls().then(CrawlStages::default),
            closed: ClosedBakes::new(terrain.zones(), walker.cell),
            terrain,
            walker,
            previous: previous
                .iter()
                .map(|chunk| (chunk.key, chunk.clone()))
                .collect(),
            changed: gone
                .map(|chunk| {
                    (
                        chunk.key,
                        Change::between(&chunk.floors, &Floors::default()),
                    )
                })
                .collect(),
            revision,
            keys,
            fingerprints: Vec::new(),
            links: Vec::new(),
            moves: None,
            floors: FloorMap::default(),
            previous_decks: Vec::new(),
        })
    }

    pub fn after(
        terrain: Arc<Terrain>,
        walker: Walker,
        previous: Option<&Graph>,
    ) -> Result<Self, BakeError> {
        let previous =
            previous.filter(|graph| *graph.walker() == walker && graph.revision() == REVISION);
        let chunks = previous.map_or(&[][..], Graph::chunks);
        let mut bake = Self::new(terrain, walker, chunks, REVISION)?;
        bake.closed.previous = previous.map_or(&[][..], Graph::closed_bakes).to_vec();
        bake.previous_decks = previous.map_or(&[][..], Graph::laid_decks).to_vec();
        Ok(bake)
    }

    /// Works on up to `count` chunks, and says whether any work on chunks is left.
    pub fn advance(&mut self, count: usize, workers: &Workers) -> bool {
        if !self.has_chunks {
            self.has_chunks =
                !self.advance_chunks(count, workers) && !self.advance_crawl(count, workers);
        } else if !self.closed.is_done() {
            self.advance_closed(count, workers);
        }
        !(self.has_chunks && self.closed.is_done())
    }

    fn advance_chunks(&mut self, count: usize, workers: &Workers) -> bool {
        let batch = |done: usize| &self.keys[done..self.keys.len().min(done.saturating_add(count))];
        if self.fingerprints.len() < self.keys.len() {
            let keys = batch(self.fingerprints.len());
            for (key, (fingerprint, floors)) in keys
                .iter()
                .zip(workers.map(keys, |key| self.floors_of(*key)))
            {
                let old = self.previous.get(key).map(|old| &old.floors);
                if !self.previous.is_empty() && !old.is_some_and(|old| Arc::ptr_eq(old, &floors)) {
                    self.changed.insert(
                        *key,
                        Change::between(old.map_or(&Floors::default(), |it| it), &floors),
                    );
                }
                self.fingerprints.push(fingerprint);
                self.floors.insert(*key, floors);
            }
        } else if self.links.len() < self.keys.len() {
            let links = workers.map(batch(self.links.len()), |key| self.links_of(*key));
            self.links.extend(links);
        } else if let Some(stage) = &self.moves {
            let done = stage.done;
            let links = workers.map(batch(done), |key| stage.links_of(*key, self));
            self.moves.iter_mut().for_each(|it| it.done += links.len());
            self.links.splice(done..done + links.len(), links);
        }
        if self.links.len() < self.keys.len() {
            return true;
        }
        if self.moves.is_none() {
            self.moves = Some(MoveStage::new(self));
        }
        self.moves
            .as_ref()
            .is_some_and(|it| it.done < self.keys.len())
    }

    pub fn finish(mut self, workers: &Workers) -> Graph {
        while self.advance(usize::MAX, workers) {}
        let (chunks, mut overlay) = (self.chunks(), self.overlay_surfaces());
        self.add_detours(&chunks, &mut overlay);
        overlay.add_crawlways(&chunks);
        Graph::new(self.terrain, self.walker, chunks, overlay, self.revision)
    }

    fn chunks(&self) -> Vec<Chunk> {
        let parts = self.keys.iter().zip(&self.fingerprints).zip(&self.links);
        let chunks = parts
            .enumerate()
            .map(|(index, ((key, fingerprint), links))| Chunk {
                key: *key,
                fingerprint: *fingerprint,
                floors: self.floors[key].clone(),
                links: links.clone(),
                crawl: self.crawlways(index),
            });
        chunks.collect()
    }

    fn floors_of(&self, key: ChunkKey) -> (u64, Arc<Floors>) {
        let area = self.terrain.grid().area(key);
        let fingerprint = self.terrain.fingerprint_in(grow::reach(area, &self.walker));
        let floors = match self.previous.get(&key) {
            Some(old) if old.fingerprint == fingerprint => old.floors.clone(),
            old => {
                let mut new = surfaces::floors(&self.terrain, &self.walker, area);
                tunnels::add(&mut new, &self.terrain, &self.walker, area);
                let same = old.filter(|old| *old.floors == new);
                same.map_or_else(|| Arc::new(new), |old| old.floors.clone())
            }
        };
        (fingerprint, floors)
    }

    fn links_of(&self, key: ChunkKey) -> Arc<Links> {
        self.kept_links(key).unwrap_or_else(|| {
            CHUNKS_BAKED.fetch_add(1, Ordering::Relaxed);
            Arc::new(links::links(key, &self.floors, &self.terrain, &self.walker))
        })
    }

    /// The chunk's old links if nothing that they depend on has changed.
    fn kept_links(&self, key: ChunkKey) -> Option<Arc<Links>> {
        let old = &self
            .previous
            .get(&key)
            .filter(|_| !self.changed.contains_key(&key))?
            .links;
        if old.depends_on.is_empty() {
            return Some(old.clone());
        }
        let changes = || {
            self.terrain
                .grid()
                .keys_in(old.depends_on)
                .filter_map(|key| self.changed.get(&key))
        };
        if changes().any(|change| change.area.overlaps(old.depends_on)) {
            return None;
        } else if changes().next().is_none()
            || !old
                .links
                .iter()
                .any(|link| self.changed.contains_key(&link.to.chunk))
        {
            return Some(old.clone());
        }
        let mut links = old.links.clone();
        for link in &mut links {
            if let Some(change) = self.changed.get(&link.to.chunk) {
                link.to.index = change.surfaces[link.to.index as usize]?;
            }
        }
        Some(Arc::new(Links { links, ..**old }))
    }

    fn overlay_surfaces(&self) -> Overlay {
        let Self {
            terrain, walker, ..
        } = self;
        let mut around = Neighborhood::new(&self.floors, terrain.grid());
        let mut overlay = Overlay::default();
        for ladder in terrain
            .ladders()
            .iter()
            .filter(|_| walker.spec().profile.can_climb_ladders)
        {
            ladder::find::add(*ladder, &mut around, walker, &mut overlay);
        }
        if let Some(stage) = &self.moves
            && walker.spec().profile.moves.can_grab_ladders
        {
            crate::traversal::moves::ladder::add(&around, &stage.plain, walker, &mut overlay);
        }
        for platform in 0..terrain.platforms().len() {
            platform::find::add(platform, terrain, &mut around, walker, &mut overlay);
        }
        belt::find::add(terrain, &around, walker, &mut overlay);
        deck::find::add(terrain, &around, walker, &self.previous_decks, &mut overlay);
        if walker.is_by_input() {
            overlay.links.retain(|(_, link)| link.works_by_input());
        }
        overlay
    }
}

#[cfg(test)]
mod tests;
