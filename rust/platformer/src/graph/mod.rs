//! A baked graph: surfaces and the links between them, for one walker. It never changes.

mod belts;
mod clearance;
mod closures;
mod components;
mod crawlways;
mod decks;
mod faces;
mod floors;
mod link;
mod locate;
mod neighborhood;
mod overlay;
mod search_graph;
mod tunnels;
mod zones;

use closures::ClosureCache;
use components::Components;
pub use components::Reach;
pub(crate) use crawlways::{CrawlLink, CrawlLinks, Crawlways, FaceMap, Site};
pub(crate) use floors::{
    CrouchedFloors, Floors, LandingPad, Obstacle, Spring, Surface, Valve, Wall,
};
pub(crate) use link::{Link, LinkMap, Links, SurfaceRef};
pub(crate) use neighborhood::{FloorMap, LandingTarget, Neighborhood, select};
pub(crate) use overlay::{Overlay, OverlayKind};
pub(crate) use search_graph::{Edge, SearchGraph, Window, units};
pub(crate) use zones::ZONE_CLEARANCE;
use zones::ZoneMap;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use crate::geometry::ChunkKey;
use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::terrain::Terrain;
use crate::traversal::LinkKind;
use crate::walker::Walker;

/// Counts across the whole of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurfaceId(pub(crate) u32);

/// Counts across the whole of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LinkId(pub(crate) u32);

/// A place to stand or to hang.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NavLocation {
    pub surface: SurfaceId,
    pub x: f64,
}

/// Shared with the next graph if a rebake leaves it as it is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chunk {
    pub key: ChunkKey,
    /// Of the terrain that `floors` was made from.
    pub fingerprint: u64,
    pub floors: Arc<Floors>,
    pub links: Arc<Links>,
    /// For a crawler.
    pub crawl: Option<Crawlways>,
}

/// The ends of a link, where it has no windows to choose from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LinkEnds {
    pub start_x: f64,
    pub end: NavLocation,
}

/// Where one walker can stand in a level, and how it gets from place to place.
#[derive(Debug)]
pub struct Graph {
    terrain: Arc<Terrain>,
    walker: Walker,
    chunks: Vec<Chunk>,
    overlay: Overlay,
    /// Of the bake that made the chunks.
    revision: u32,
    chunk_index: FxHashMap<ChunkKey, usize>,
    /// By chunk, and one more.
    first_surface: Vec<u32>,
    first_link: Vec<u32>,
    /// By surface, the index of its chunk, but for the overlay's.
    homes: Vec<u32>,
    search_graph: SearchGraph,
    zones: ZoneMap,
    belts: Vec<belts::BeltSpan>,
    has_low_surfaces: bool,
    /// Worked out when first needed, so that a rebake does not pay for them.
    components: OnceLock<Components>,
    reversed: OnceLock<SearchGraph>,
    closure_cache: ClosureCache,
}

/// The rest follows from these.
impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        (&self.terrain, &self.walker, &self.chunks, &self.overlay)
            == (&other.terrain, &other.walker, &other.chunks, &other.overlay)
    }
}

impl Graph {
    pub(crate) fn new(
        terrain: Arc<Terrain>,
        walker: Walker,
        chunks: Vec<Chunk>,
        overlay: Overlay,
        revision: u32,
    ) -> Self {
        let homes = chunks
            .iter()
            .zip(0..)
            .flat_map(|(chunk, index)| std::iter::repeat_n(index, chunk.floors.surfaces.len()));
        let mut graph = Self {
            terrain,
            walker,
            chunk_index: chunks.iter().map(|chunk| chunk.key).zip(0..).collect(),
            first_surface: offsets(chunks.iter().map(|chunk| chunk.floors.surfaces.len())),
            first_link: offsets(chunks.iter().map(|chunk| chunk.links.links.len())),
            homes: homes.collect(),
            has_low_surfaces: (chunks.iter())
                .any(|it| it.floors.standing_surfaces().len() < it.floors.surfaces.len()),
            chunks,
            overlay,
            revision,
            search_graph: SearchGraph::default(),
            zones: ZoneMap::default(),
            belts: Vec::new(),
            closure_cache: ClosureCache::default(),
            components: OnceLock::new(),
            reversed: OnceLock::new(),
        };
        graph.search_graph = graph.join_up();
        graph.zones = ZoneMap::new(&graph);
        graph.belts = graph.find_belt_spans();
        graph.search_graph.pace.sideways = graph.search_graph.pace.sideways.min(graph.belt_pace());
        if graph.walker.crawls() {
            graph.search_graph.pace.sideways =
                (graph.search_graph.pace.sideways).min(graph.crawl_scale());
        }
        graph
    }

    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    pub fn surfaces(&self) -> impl ExactSizeIterator<Item = SurfaceId> + use<> {
        (0..self.first_face() + self.overlay.faces.all.len() as u32).map(SurfaceId)
    }

    /// Where the feet go along a surface: from left to right, down a ladder, or clockwise round a solid.
    pub fn line(&self, surface: SurfaceId) -> &[Vec2] {
        if let Some(laid) = self.overlay_surface(surface) {
            return &laid.line;
        } else if let Some(face) = self.face(surface) {
            return face.points();
        }
        let chunk = self.homes[surface.0 as usize] as usize;
        &self.chunks[chunk].floors.surfaces[(surface.0 - self.first_surface[chunk]) as usize].points
    }

    pub fn position(&self, location: NavLocation) -> Vec2 {
        if let Some(face) = self.face(location.surface) {
            return face.point_at(location.x / self.crawl_scale());
        }
        let line = self.line(location.surface);
        if self.is_ladder(location.surface) {
            let heights = Span::new(line[0].y, line[1].y);
            return line[0].with_y(heights.clamp(location.x / self.walker.ladder_scale()));
        }
        polyline::point_at(line, location.x)
    }

    /// The links that leave a surface.
    pub fn exits(&self, surface: SurfaceId) -> impl Iterator<Item = LinkId> + use<> {
        self.search_graph
            .exits(surface)
            .map(|index| LinkId(index as u32))
    }

    /// The surfaces that some way leads to from `from`.
    pub fn reach(&self, from: SurfaceId) -> Reach<'_> {
        self.components().reach(from)
    }

    pub fn link_count(&self) -> usize {
        self.search_graph.edges.len()
    }

    pub fn link_kind(&self, link: LinkId) -> LinkKind {
        self.link(link).kind()
    }

    /// Whether a link takes more than a plain jump or fall: a move, a spring, or a ladder in the air.
    pub fn has_moves(&self, link: LinkId) -> bool {
        !self.link(link).is_plain()
    }

    /// The feet at each tick of a link, taken the way that the search reckons with.
    pub fn link_track(&self, link: LinkId) -> Vec<Vec2> {
        let link = self.link(link);
        link.track(link.start.x, link.end.x, &self.walker)
    }

    /// The ranges of x in which a link can start and end, and the surface that it ends on.
    pub fn link_windows(&self, id: LinkId) -> (Span, Span, SurfaceId) {
        let (link, ends) = (self.link(id), self.link_ends(id));
        let (takeoff, landing) = match link.windows(&self.walker) {
            Some(it) => (it.takeoff, link.landing(it.takeoff, &self.walker)),
            None => (Span::at(ends.start_x), Span::at(ends.end.x)),
        };
        (takeoff, landing, ends.end.surface)
    }

    pub(crate) fn link(&self, link: LinkId) -> &Link {
        let source = self.edge(link).source;
        if let Some(index) = source.checked_sub(self.first_link[self.chunks.len()]) {
            return &self.overlay.links[index as usize].1;
        }
        let chunk = self.first_link.partition_point(|first| *first <= source) - 1;
        &self.chunks[chunk].links.links[(source - self.first_link[chunk]) as usize]
    }

    /// Which way a link walks on from the surface that it leaves, or `None` if it is no walk.
    pub(crate) fn step_direction(&self, from: SurfaceId, link: LinkId) -> Option<f64> {
        let link = self.link(link);
        let is_leftward = link.start == self.line(from)[0];
        link.is_step()
            .then_some(if is_leftward { -1.0 } else { 1.0 })
    }

    pub(crate) fn link_ends(&self, id: LinkId) -> LinkEnds {
        let (link, edge) = (self.link(id), self.edge(id));
        let overlay_link = edge.source.checked_sub(self.first_link[self.chunks.len()]);
        let from = overlay_link.map(|index| self.surface_id(self.overlay.links[index as usize].0));
        LinkEnds {
            start_x: from.map_or(link.start.x, |from| self.location_at(from, link.start).x),
            end: self.location_at(edge.to, link.end),
        }
    }

    pub(crate) fn edge(&self, link: LinkId) -> &Edge {
        &self.search_graph.edges[link.0 as usize]
    }

    pub(crate) fn search_graph(&self) -> &SearchGraph {
        &self.search_graph
    }

    pub(crate) fn reversed_search_graph(&self) -> &SearchGraph {
        self.reversed.get_or_init(|| self.search_graph.reversed())
    }

    pub(crate) fn components(&self) -> &Components {
        self.components
            .get_or_init(|| Components::new(&self.search_graph))
    }

    pub(crate) fn revision(&self) -> u32 {
        self.revision
    }

    pub(crate) fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub(crate) fn closed_bakes(&self) -> &[Arc<[Chunk]>] {
        &self.overlay.closed_bakes
    }

    /// The ids of the overlay's surfaces come after these.
    fn floor_count(&self) -> u32 {
        self.homes.len() as u32
    }

    fn surface_id(&self, surface: SurfaceRef) -> SurfaceId {
        let chunk = self.chunk_index.get(&surface.chunk).copied();
        SurfaceId(self.first_surface[chunk.unwrap_or(self.chunks.len())] + surface.index)
    }

    fn join_up(&self) -> SearchGraph {
        let baked = self.first_link[self.chunks.len()];
        let bounds = self
            .surfaces()
            .map(|surface| Aabb::around(self.line(surface).iter().copied()));
        let mut search_graph = SearchGraph::new(bounds, baked as usize + self.overlay.links.len());
        let laid_over = self
            .overlay
            .links
            .iter()
            .zip(baked..)
            .map(|((from, link), source)| (self.surface_id(*from), link, source));
        let mut laid_over: Vec<_> = laid_over.collect();
        sort_by_key(&mut laid_over, |(from, ..)| from.0);
        let mut laid_over = laid_over.into_iter().peekable();
        let mut add_laid_over = |search_graph: &mut SearchGraph, before: u32| {
            while let Some((from, link, source)) = laid_over.next_if(|(from, ..)| from.0 < before) {
                let to = self.surface_id(link.to);
                let edge = Edge::new(
                    link,
                    [
                        self.location_at(from, link.start).x,
                        self.location_at(to, link.end).x,
                    ],
                    to,
                    source,
                    &self.walker,
                );
                if link.traversal.passage().is_some() {
                    search_graph.shortcuts.push((from, edge));
                } else if !self.is_aboard(to) {
                    search_graph.time(from, &edge, link);
                }
                search_graph.add(from, edge);
            }
        };
        for (index, chunk) in self.chunks.iter().enumerate() {
            let first = self.first_surface[index];
            for (link, source) in chunk.links.links.iter().zip(self.first_link[index]..) {
                let from = SurfaceId(first + link.from);
                add_laid_over(&mut search_graph, from.0);
                let to = if link.to.chunk == chunk.key {
                    SurfaceId(first + link.to.index)
                } else {
                    self.surface_id(link.to)
                };
                let edge = Edge::new(link, [link.start.x, link.end.x], to, source, &self.walker);
                search_graph.time(from, &edge, link);
                search_graph.add(from, edge);
            }
        }
        add_laid_over(&mut search_graph, u32::MAX);
        search_graph.close();
        search_graph
    }

    fn surface_ids(&self, chunk: usize) -> Range<u32> {
        self.first_surface[chunk]..self.first_surface[chunk + 1]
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
