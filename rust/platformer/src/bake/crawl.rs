//! A crawler's stages: each chunk's faces from the terrain, and then their links from those and the floors.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rustc_hash::FxHashSet;

use crate::geometry::ChunkKey;
use crate::graph::{CrawlLinks, Crawlways, FaceMap};
use crate::support::workers::Workers;
use crate::traversal::crawl::{Face, find, outline};

use super::{Bake, CHUNKS_BAKED};

/// What the stages have made so far. The lists are in the order of the chunks' keys.
#[derive(Default)]
pub struct CrawlStages {
    fingerprints: Vec<u64>,
    faces: FaceMap,
    /// The chunks whose faces are new or different.
    changed: FxHashSet<ChunkKey>,
    links: Vec<Arc<CrawlLinks>>,
}

impl Bake {
    /// Works on up to `count` chunks, and says whether any are left.
    pub(super) fn advance_crawl(&mut self, count: usize, workers: &Workers) -> bool {
        let Some(mut stages) = self.crawl.take() else {
            return false;
        };
        let batch = |done: usize| &self.keys[done..self.keys.len().min(done.saturating_add(count))];
        if stages.fingerprints.len() < self.keys.len() {
            let keys = batch(stages.fingerprints.len());
            let made = workers.map(keys, |key| self.faces_of(*key));
            for (key, (fingerprint, faces)) in keys.iter().zip(made) {
                if !(self.old_crawlways(*key)).is_some_and(|it| Arc::ptr_eq(&it.faces, &faces)) {
                    stages.changed.insert(*key);
                }
                stages.fingerprints.push(fingerprint);
                stages.faces.insert(*key, faces);
            }
        } else {
            let keys = batch(stages.links.len());
            let links = workers.map(keys, |key| self.crawl_links_of(*key, &stages));
            stages.links.extend(links);
        }
        self.crawl.insert(stages).links.len() < self.keys.len()
    }

    /// Those of the chunk with this index among the keys, if they have been made.
    pub(super) fn crawlways(&self, index: usize) -> Option<Crawlways> {
        let stages = self.crawl.as_ref()?;
        Some(Crawlways {
            links: stages.links.get(index)?.clone(),
            fingerprint: stages.fingerprints[index],
            faces: stages.faces[&self.keys[index]].clone(),
        })
    }

    fn old_crawlways(&self, key: ChunkKey) -> Option<&Crawlways> {
        self.previous.get(&key)?.crawl.as_ref()
    }

    fn faces_of(&self, key: ChunkKey) -> (u64, Arc<[Face]>) {
        let area = self.terrain.grid().area(key);
        let fingerprint = (self.terrain).fingerprint_in(outline::reach(area, &self.walker));
        let faces = match self.old_crawlways(key) {
            Some(old) if old.fingerprint == fingerprint => old.faces.clone(),
            old => {
                let new = outline::faces(&self.terrain, &self.walker, area);
                let same = old.filter(|old| *old.faces == new);
                same.map_or_else(|| new.into(), |old| old.faces.clone())
            }
        };
        (fingerprint, faces)
    }

    fn crawl_links_of(&self, key: ChunkKey, stages: &CrawlStages) -> Arc<CrawlLinks> {
        let grid = self.terrain.grid();
        let is_changed = |key| self.changed.contains_key(&key) || stages.changed.contains(&key);
        let old = self.old_crawlways(key).map(|it| &it.links);
        let kept = old.filter(|old| !grid.keys_in(old.depends_on).any(is_changed));
        kept.cloned().unwrap_or_else(|| {
            CHUNKS_BAKED.fetch_add(1, Ordering::Relaxed);
            let links = find::links(key, &self.floors, &stages.faces, grid, &self.walker);
            Arc::new(links)
        })
    }
}
