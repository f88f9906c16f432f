//! Fourth stage: adds the links with moves or springs to each chunk's plain ones.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tiny_sort::stable::sort_by_key;

use crate::geometry::{Aabb, ChunkKey};
use crate::graph::{Link, LinkMap, Links, Neighborhood};
use crate::traversal::moves::find;

use super::{Bake, CHUNKS_BAKED};

/// What the stage works from, and how far it has come.
pub struct MoveStage {
    /// The last stage's links. Those that it kept still have their old links with moves.
    pub plain: LinkMap,
    /// Chunks, in the order of their keys.
    pub done: usize,
    /// Whether the walker has a move, or the level a spring.
    is_needed: bool,
    /// The chunks whose floors or plain links differ from the last bake's.
    changed: Vec<Aabb>,
}

impl MoveStage {
    pub fn new(bake: &Bake) -> Self {
        let is_needed = bake.walker.abilities.has_any()
            || bake
                .floors
                .values()
                .any(|floors| !floors.springs.is_empty());
        let is_idle = !is_needed && bake.links.iter().all(|it| it.moves_depend_on.is_none());
        let chunks = || bake.keys.iter().zip(&bake.links);
        let has_new_links = |(key, links): &(&ChunkKey, &Arc<Links>)| {
            (bake.previous.get(key)).is_some_and(|old| {
                !Arc::ptr_eq(&old.links, links) && !old.links.plain().eq(links.plain())
            })
        };
        let changed = (chunks().filter(|_| is_needed).filter(has_new_links))
            .map(|(key, _)| key)
            .chain(bake.changed.keys());
        Self {
            plain: chunks().map(|(key, links)| (*key, links.clone())).collect(),
            done: if is_idle { bake.keys.len() } else { 0 },
            is_needed,
            changed: changed.map(|key| bake.terrain.grid().area(*key)).collect(),
        }
    }

    pub fn links_of(&self, key: ChunkKey, bake: &Bake) -> Arc<Links> {
        let own = &self.plain[&key];
        let old = bake.previous.get(&key).map(|it| &it.links);
        let still_holds = |area: Aabb| !self.changed.iter().any(|it| it.overlaps(area));
        let (moves, moves_depend_on) = match old.and_then(|it| Some((it, it.moves_depend_on?))) {
            _ if !self.is_needed => (Vec::new(), None),
            Some((old, area)) if still_holds(area) => {
                if Arc::ptr_eq(old, own) {
                    return own.clone();
                }
                let kept = old.links.iter().filter(|link| !link.is_plain());
                (kept.cloned().collect(), Some(area))
            }
            _ => {
                if own.moves_depend_on.is_some() {
                    CHUNKS_BAKED.fetch_add(1, Ordering::Relaxed);
                }
                let grid = bake.terrain.grid();
                let around = Neighborhood::new(&bake.floors, grid);
                let (links, area) =
                    find::links(key, &bake.floors[&key], &around, &self.plain, &bake.walker);
                (links, Some(area.union(Aabb::at(grid.area(key).center()))))
            }
        };
        let mut links: Vec<Link> = own.plain().cloned().chain(moves).collect();
        sort_by_key(&mut links, |link| link.from);
        links.shrink_to_fit();
        Arc::new(Links {
            links,
            moves_depend_on,
            ..**own
        })
    }
}
