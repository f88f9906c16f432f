//! Last stage: the links that go round or over zones, for when those are closed or dear.
//!
//! The level is baked again with zones as hazards, which keeps every chunk that is far from them.
//! Links that only such a bake has are laid over the graph. So every kind of link finds its way round
//! a zone with no code of its own.

use std::sync::Arc;

use crate::geometry::{Aabb, ChunkKey, Span, Vec2, polyline};
use crate::graph::{Chunk, Floors, Link, Overlay, SurfaceRef};
use crate::margins;
use crate::support::workers::Workers;
use crate::terrain::Zone;

use super::Bake;

/// Zones that are near each other go into different groups, and there is a bake for each set of groups.
const GROUPS: usize = 3;
/// Cells between two zones past which no link is taken to have a choice about both.
const APART: f64 = 24.0;

/// The bakes with zones closed. The one at an index closes the groups whose bits are in the index plus one.
#[derive(Default)]
pub struct ClosedBakes {
    /// By zone.
    groups: Vec<usize>,
    /// Those of the last graph.
    pub previous: Vec<Arc<[Chunk]>>,
    done: Vec<Arc<[Chunk]>>,
    current: Option<Box<Bake>>,
}

impl ClosedBakes {
    pub fn new(zones: &[Zone], cell: f64) -> Self {
        let areas: Vec<Aabb> = zones.iter().map(Zone::bounds).collect();
        let mut groups: Vec<usize> = Vec::new();
        for area in &areas {
            let mut room = [APART * cell; GROUPS];
            for (other, group) in areas.iter().zip(&groups) {
                let gap = area.x().gap(other.x()).max(area.y().gap(other.y()));
                room[*group] = room[*group].min(gap);
            }
            let roomiest = (0..GROUPS).min_by(|a, b| room[*b].total_cmp(&room[*a]));
            groups.extend(roomiest);
        }
        Self {
            groups,
            ..Self::default()
        }
    }

    pub fn is_done(&self) -> bool {
        let groups = self.groups.iter().max().map_or(0, |last| last + 1);
        self.done.len() + 1 >= 1 << groups
    }
}

impl Bake {
    /// Works on up to `count` chunks of the next bake with zones closed.
    pub(super) fn advance_closed(&mut self, count: usize, workers: &Workers) {
        let bake = self.closed.current.take().or_else(|| self.begin_closed());
        let Some(mut bake) = bake else {
            // Zones so vast that they are past the limit on chunks get no detours.
            self.closed.done.push(self.chunks().into());
            return;
        };
        if bake.advance(count, workers) {
            self.closed.current = Some(bake);
        } else {
            self.closed.done.push(bake.chunks().into());
        }
    }

    /// Adds the links that only the bakes with zones closed have.
    pub(super) fn add_detours(&mut self, chunks: &[Chunk], overlay: &mut Overlay) {
        overlay.closed_bakes = std::mem::take(&mut self.closed.done);
        for chunk in chunks {
            let mut detours: Vec<Link> = Vec::new();
            let closed = (overlay.closed_bakes.iter()).filter_map(|bake| find(bake, chunk.key));
            let closed = closed.filter(|it| !Arc::ptr_eq(&it.links, &chunk.links));
            let links = closed.flat_map(|it| {
                it.links
                    .links
                    .iter()
                    .map(|link| (link, it.floors.is_low(link.from)))
            });
            for (link, is_crouched) in links.filter(|(link, _)| !link.is_step()) {
                let is_same = |other: &Link| {
                    (other.start, other.end) == (link.start, link.end)
                        && other.traversal == link.traversal
                };
                if !chunk.links.links.iter().chain(&detours).any(is_same) {
                    let link = self.reattached(link, chunk);
                    detours.extend(link.filter(|it| chunk.floors.is_low(it.from) == is_crouched));
                }
            }
            overlay.links.extend(detours.into_iter().map(|link| {
                let from = SurfaceRef {
                    chunk: chunk.key,
                    index: link.from,
                };
                (from, link)
            }));
        }
    }

    fn begin_closed(&self) -> Option<Box<Self>> {
        let ClosedBakes {
            groups,
            previous,
            done,
            ..
        } = &self.closed;
        let set = done.len() + 1;
        let terrain = self
            .terrain
            .with_hazards_for(|zone| set >> groups[zone] & 1 != 0);
        let with_one_less = (set & (set - 1)).checked_sub(1).map(|index| &done[index]);
        let alike = previous.get(done.len()).or(with_one_less);
        let alike = alike.cloned().unwrap_or_else(|| self.chunks().into());
        let bake = Self::new(terrain.into(), self.walker.clone(), &alike, self.revision);
        bake.ok().map(|it| Box::new(Self { crawl: None, ..it }))
    }

    /// `link`, between the whole surfaces that its own are parts of.
    fn reattached(&self, link: &Link, home: &Chunk) -> Option<Link> {
        let takeoff = link.takeoff(&self.walker);
        let landing = link.landing(takeoff, &self.walker);
        let index = surface_at(self.floors.get(&link.to.chunk)?, link.end, landing)?;
        Some(Link {
            from: surface_at(&home.floors, link.start, takeoff)?,
            to: SurfaceRef { index, ..link.to },
            ..link.clone()
        })
    }
}

fn find(chunks: &[Chunk], key: ChunkKey) -> Option<&Chunk> {
    Some(&chunks[chunks.binary_search_by_key(&key, |it| it.key).ok()?])
}

/// The surface that is nearest to `point`, if it has all of `window`.
fn surface_at(floors: &Floors, point: Vec2, window: Span) -> Option<u32> {
    let distance = |line: &[Vec2]| polyline::closest_point(line, point).distance(point);
    let (surface, index) = (floors.surfaces.iter().zip(0..))
        .min_by(|a, b| distance(&a.0.points).total_cmp(&distance(&b.0.points)))?;
    let span = polyline::span(&surface.points).grown(margins::SIDE);
    (span.contains(window.lo) && span.contains(window.hi)).then_some(index)
}
