//! A crawler's faces and their links, as a chunk holds them and as they are laid over a graph.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::geometry::{Aabb, ChunkKey, Vec2};
use crate::traversal::Traversal;
use crate::traversal::crawl::{Face, Transfer, Way};

use super::{Chunk, Link, Overlay, SurfaceRef};

/// What one chunk adds for a crawler. The parts are shared with the next graph while they hold.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Crawlways {
    /// Of the terrain that `faces` were made from.
    pub fingerprint: u64,
    pub faces: Arc<[Face]>,
    pub links: Arc<CrawlLinks>,
}

/// Every chunk's faces.
pub(crate) type FaceMap = FxHashMap<ChunkKey, Arc<[Face]>>;

/// The links that were found from one chunk's floors and faces.
#[derive(Debug, PartialEq)]
pub(crate) struct CrawlLinks {
    pub links: Vec<CrawlLink>,
    /// Changes outside this area cannot alter them.
    pub depends_on: Aabb,
}

/// A link with a face at one end, or at both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CrawlLink {
    pub from: Site,
    pub to: Site,
    pub ends: [Vec2; 2],
    pub cost: f64,
    pub way: Way,
}

/// A surface, by its index among its chunk's floors or among its faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Floor(SurfaceRef),
    Face(SurfaceRef),
}

/// The faces of a whole graph. Their surfaces come after all others.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LaidFaces {
    pub all: Vec<Face>,
    pub by_chunk: FxHashMap<ChunkKey, Range<u32>>,
}

impl Site {
    pub fn surface(self) -> SurfaceRef {
        let (Self::Floor(surface) | Self::Face(surface)) = self;
        surface
    }
}

impl Overlay {
    /// To be called after all other surfaces have been added.
    pub fn add_crawlways(&mut self, chunks: &[Chunk]) {
        let crawlways = || (chunks.iter()).filter_map(|it| Some((it.key, it.crawl.as_ref()?)));
        let LaidFaces { all, by_chunk } = &mut self.faces;
        for (key, crawl) in crawlways() {
            let first = all.len() as u32;
            all.extend_from_slice(&crawl.faces);
            by_chunk.insert(key, first..all.len() as u32);
        }
        let first = self.surfaces.len() as u32;
        let laid = |site: Site| match site {
            Site::Floor(floor) => floor,
            Site::Face(face) => SurfaceRef {
                chunk: ChunkKey::OVERLAY,
                index: first + by_chunk[&face.chunk].start + face.index,
            },
        };
        let links = crawlways().flat_map(|(_, crawl)| &crawl.links.links);
        self.links.extend(links.map(|it| {
            let from = laid(it.from);
            let link = Link {
                from: from.index,
                to: laid(it.to),
                start: it.ends[0],
                end: it.ends[1],
                cost: it.cost,
                traversal: Traversal::Crawl(Transfer {
                    way: it.way,
                    ends_on_face: matches!(it.to, Site::Face(_)),
                }),
            };
            (from, link)
        }));
    }
}
