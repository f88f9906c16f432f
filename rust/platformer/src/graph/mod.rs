//! A baked graph: surfaces and the links between them, for one walker. It never changes.

mod floors;
mod link;
mod locate;

pub(crate) use floors::{Floors, Obstacle, Pad, Surface};
pub use link::LinkKind;
pub(crate) use link::{Corridor, Course, Gate, Launch, Link, Links, SurfaceRef};

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::chunk::ChunkKey;
use crate::geometry::{Span, Vec2, polyline};
use crate::terrain::Terrain;
use crate::walker::Walker;

/// Search costs are whole numbers of this many a second.
const COST_RESOLUTION: f64 = 10_000.0;

/// Counts across the whole of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurfaceId(pub(crate) u32);

/// Counts across the whole of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LinkId(pub(crate) u32);

/// A place to stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub surface: SurfaceId,
    pub x: f64,
}

/// Shared with the next graph if a rebake leaves it as it is.
#[derive(Debug, PartialEq)]
pub(crate) struct Chunk {
    pub key: ChunkKey,
    /// Of the terrain that `floors` was made from.
    pub fingerprint: u64,
    pub floors: Arc<Floors>,
    pub links: Arc<Links>,
}

/// What a search needs of a link, kept in one flat array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hop {
    pub start_x: f64,
    pub end: Spot,
    pub cost: u64,
}

#[derive(Debug, PartialEq)]
pub struct Graph {
    terrain: Arc<Terrain>,
    walker: Walker,
    chunks: Vec<Chunk>,
    chunk_index: FxHashMap<ChunkKey, usize>,
    /// By chunk.
    first_surface: Vec<u32>,
    first_link: Vec<u32>,
    /// By surface, and one more.
    first_exit: Vec<u32>,
    /// By link.
    hops: Vec<Hop>,
}

impl Graph {
    pub(crate) fn new(terrain: Arc<Terrain>, walker: Walker, chunks: Vec<Chunk>) -> Self {
        let chunk_index: FxHashMap<ChunkKey, usize> =
            chunks.iter().map(|chunk| chunk.key).zip(0..).collect();
        let first_surface = offsets(chunks.iter().map(|chunk| chunk.floors.surfaces.len()));
        let first_link = offsets(chunks.iter().map(|chunk| chunk.links.links.len()));
        let first_exit = offsets(chunks.iter().flat_map(|chunk| {
            let before = |surface: usize| {
                chunk
                    .links
                    .links
                    .partition_point(|link| (link.from as usize) < surface)
            };
            (0..chunk.floors.surfaces.len())
                .map(move |surface| before(surface + 1) - before(surface))
        }));
        let mut graph = Self {
            terrain,
            walker,
            chunks,
            chunk_index,
            first_surface,
            first_link,
            first_exit,
            hops: Vec::new(),
        };
        let mut hops = Vec::with_capacity(graph.first_link[graph.chunks.len()] as usize);
        hops.extend(
            graph
                .chunks
                .iter()
                .flat_map(|chunk| &chunk.links.links)
                .map(|link| Hop {
                    start_x: link.start.x,
                    end: Spot {
                        surface: SurfaceId(
                            graph.first_surface[graph.chunk_index[&link.to.chunk]] + link.to.index,
                        ),
                        x: link.end.x,
                    },
                    cost: ((link.cost * COST_RESOLUTION) as u64)
                        .max(graph.walk_cost(link.start.x, link.end.x)),
                }),
        );
        graph.hops = hops;
        graph
    }

    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    pub fn surfaces(&self) -> impl ExactSizeIterator<Item = SurfaceId> + use<> {
        (0..self.first_exit.len() as u32 - 1).map(SurfaceId)
    }

    /// Where the feet go along a surface, from left to right.
    pub fn line(&self, surface: SurfaceId) -> &[Vec2] {
        let (chunk, index) = self.split(&self.first_surface, surface.0);
        &chunk.floors.surfaces[index].points
    }

    pub fn position(&self, spot: Spot) -> Vec2 {
        polyline::point_at(self.line(spot.surface), spot.x)
    }

    /// The links that leave a surface.
    pub fn exits(&self, surface: SurfaceId) -> impl Iterator<Item = LinkId> + use<> {
        let index = surface.0 as usize;
        (self.first_exit[index]..self.first_exit[index + 1]).map(LinkId)
    }

    pub fn link_count(&self) -> usize {
        self.hops.len()
    }

    pub fn link_kind(&self, link: LinkId) -> LinkKind {
        self.link(link).kind
    }

    /// The feet at each tick of a link, taken the way that the search reckons with.
    pub fn link_track(&self, link: LinkId) -> Vec<Vec2> {
        let link = self.link(link);
        link.track(link.start.x, link.end.x, &self.walker)
    }

    /// The ranges of x in which a link can start and end, and the surface that it ends on.
    pub fn link_windows(&self, id: LinkId) -> (Span, Span, SurfaceId) {
        let link = self.link(id);
        (
            link.takeoff(),
            link.landing(link.takeoff(), &self.walker),
            self.hop(id).end.surface,
        )
    }

    pub(crate) fn link(&self, link: LinkId) -> &Link {
        let (chunk, index) = self.split(&self.first_link, link.0);
        &chunk.links.links[index]
    }

    /// Which way a link walks on from the surface that it leaves, or `None` if it is no walk.
    pub(crate) fn step_direction(&self, from: SurfaceId, link: LinkId) -> Option<f64> {
        let link = self.link(link);
        let is_leftward = link.start == self.line(from)[0];
        (link.course == Course::Step).then_some(if is_leftward { -1.0 } else { 1.0 })
    }

    pub(crate) fn hop(&self, link: LinkId) -> Hop {
        self.hops[link.0 as usize]
    }

    /// Positions are rounded, not the distance, so that the parts of a walk add up to the whole.
    pub(crate) fn walk_cost(&self, from_x: f64, to_x: f64) -> u64 {
        let scale = COST_RESOLUTION / self.walker.speed;
        ((from_x * scale) as i64).abs_diff((to_x * scale) as i64)
    }

    pub(crate) fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub(crate) fn chunk(&self, key: ChunkKey) -> Option<&Chunk> {
        self.chunk_index.get(&key).map(|index| &self.chunks[*index])
    }

    fn surface_ids(&self, chunk: usize) -> Range<u32> {
        self.first_surface[chunk]..self.first_surface[chunk + 1]
    }

    fn split(&self, firsts: &[u32], id: u32) -> (&Chunk, usize) {
        let chunk = firsts.partition_point(|first| *first <= id) - 1;
        (&self.chunks[chunk], (id - firsts[chunk]) as usize)
    }
}

/// Where each of several runs starts when they are laid end to end, and where the last one ends.
fn offsets(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut offsets = vec![0];
    for length in lengths {
        offsets.push(offsets[offsets.len() - 1] + length as u32);
    }
    offsets
}
