//! A baked graph: surfaces and the links between them, for one walker. It never changes.

mod floors;
mod lanes;
mod link;
mod locate;

pub(crate) use floors::{Floors, Obstacle, Pad, Surface};
pub use lanes::{Deck, Docking};
pub(crate) use lanes::{LaneKind, Lanes};
pub use link::LinkKind;
pub(crate) use link::{Corridor, Course, Gate, Launch, Link, Links, SurfaceRef};

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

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

/// A place to stand or to hang.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub surface: SurfaceId,
    pub x: f64,
}

/// Shared with the next graph if a rebake leaves it as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Counts through the chunks' links, and then the lanes'.
    source: u32,
}

#[derive(Debug, PartialEq)]
pub struct Graph {
    terrain: Arc<Terrain>,
    walker: Walker,
    chunks: Vec<Chunk>,
    lanes: Lanes,
    chunk_index: FxHashMap<ChunkKey, usize>,
    /// By chunk, and one more.
    first_surface: Vec<u32>,
    first_link: Vec<u32>,
    /// By surface, and one more.
    first_exit: Vec<u32>,
    /// By link.
    hops: Vec<Hop>,
}

impl Graph {
    pub(crate) fn new(
        terrain: Arc<Terrain>,
        walker: Walker,
        chunks: Vec<Chunk>,
        lanes: Lanes,
    ) -> Self {
        let graph = Self {
            terrain,
            walker,
            chunk_index: chunks.iter().map(|chunk| chunk.key).zip(0..).collect(),
            first_surface: offsets(chunks.iter().map(|chunk| chunk.floors.surfaces.len())),
            first_link: offsets(chunks.iter().map(|chunk| chunk.links.links.len())),
            chunks,
            lanes,
            first_exit: Vec::new(),
            hops: Vec::new(),
        };
        let mut counts = vec![0; graph.floor_count() as usize + graph.lanes.lanes.len()];
        graph
            .all_links()
            .for_each(|(from, _)| counts[from.0 as usize] += 1);
        let first_exit = offsets(counts.into_iter());
        let mut next_exit = first_exit.clone();
        let blank = Hop {
            start_x: 0.0,
            end: Spot {
                surface: SurfaceId(0),
                x: 0.0,
            },
            cost: 0,
            source: 0,
        };
        let mut hops = vec![blank; first_exit[first_exit.len() - 1] as usize];
        let mut source = 0;
        graph.all_links().for_each(|(from, link)| {
            let cost = (link.search_cost(&graph.walker) * COST_RESOLUTION) as u64;
            let slot = &mut next_exit[from.0 as usize];
            hops[*slot as usize] = Hop {
                start_x: graph.spot_at(from, link.start).x,
                end: graph.spot_at(graph.surface_id(link.to), link.end),
                cost: match link.course {
                    Course::Ride => cost,
                    _ => cost.max(graph.walk_cost(link.start.x, link.end.x)),
                },
                source,
            };
            *slot += 1;
            source += 1;
        });
        Self {
            first_exit,
            hops,
            ..graph
        }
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

    /// Where the feet go along a surface: from left to right, or down a ladder.
    pub fn line(&self, surface: SurfaceId) -> &[Vec2] {
        if let Some(lane) = self.lane(surface) {
            return &lane.line;
        }
        let (chunk, index) = self.split(&self.first_surface, surface.0);
        &chunk.floors.surfaces[index].points
    }

    pub fn position(&self, spot: Spot) -> Vec2 {
        let line = self.line(spot.surface);
        if self.is_ladder(spot.surface) {
            let heights = Span::new(line[0].y, line[1].y);
            return line[0].with_y(heights.clamp(spot.x / self.walker.ladder_stretch()));
        }
        polyline::point_at(line, spot.x)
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
        let (link, hop) = (self.link(id), self.hop(id));
        match link.course {
            Course::Arc(_) => (
                link.takeoff(),
                link.landing(link.takeoff(), &self.walker),
                hop.end.surface,
            ),
            _ => (Span::at(hop.start_x), Span::at(hop.end.x), hop.end.surface),
        }
    }

    pub(crate) fn link(&self, link: LinkId) -> &Link {
        let source = self.hop(link).source;
        if let Some(index) = source.checked_sub(self.first_link[self.chunks.len()]) {
            return &self.lanes.links[index as usize].1;
        }
        let (chunk, index) = self.split(&self.first_link, source);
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

    /// The lanes' ids come after these.
    fn floor_count(&self) -> u32 {
        self.first_surface[self.chunks.len()]
    }

    fn surface_id(&self, surface: SurfaceRef) -> SurfaceId {
        let chunk = self.chunk_index.get(&surface.chunk).copied();
        SurfaceId(self.first_surface[chunk.unwrap_or(self.chunks.len())] + surface.index)
    }

    /// Every link with the surface that it leaves, in the order that [`Hop::source`] counts in.
    fn all_links(&self) -> impl Iterator<Item = (SurfaceId, &Link)> {
        let baked = self
            .chunks
            .iter()
            .zip(&self.first_surface)
            .flat_map(|(chunk, first)| {
                chunk
                    .links
                    .links
                    .iter()
                    .map(move |link| (SurfaceId(first + link.from), link))
            });
        baked.chain(
            self.lanes
                .links
                .iter()
                .map(|(from, link)| (self.surface_id(*from), link)),
        )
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
