//! What the link stage sees of the floors around a surface. It records where it has looked, which
//! is what lets a rebake keep the links that an edit cannot have touched.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::geometry::{Aabb, Vec2};
use crate::geometry::{ChunkGrid, ChunkKey};

use super::floors::{Floors, LandingPad, Obstacle, Wall};
use super::link::SurfaceRef;

/// Every chunk's floors.
pub type FloorMap = FxHashMap<ChunkKey, Arc<Floors>>;

/// A pad lies a little above its surface, and so perhaps above its chunk.
const FRINGE: Vec2 = Vec2::splat(2.0);

/// A pad, and the surface that it is on.
#[derive(Clone, Copy)]
pub struct LandingTarget<'a> {
    pub pad: &'a LandingPad,
    pub surface: SurfaceRef,
}

/// A view of the floors that caches what is near, and records where it has looked.
pub struct Neighborhood<'a> {
    floors: &'a FloorMap,
    grid: ChunkGrid,
    looked_at: Aabb,
    /// Whether it is for a crouched walker, which alone sees low surfaces.
    is_crouched: bool,
    /// A deck to land on, and its platform, whose track is then not in the way.
    deck: Option<(u32, LandingTarget<'a>)>,
    /// Two caches: what all arcs from one pad come near, and what the next few ticks of one do.
    wide: Gathered<'a>,
    close: Gathered<'a>,
}

/// All that touches one area.
pub struct Gathered<'a> {
    area: Aabb,
    pub obstacles: Vec<&'a Obstacle>,
    pub targets: Vec<LandingTarget<'a>>,
    pub walls: Vec<&'a Wall>,
}

impl Floors {
    /// The pads that touch `area`, for a standing walker. `chunk` is the one that these floors are of.
    pub fn targets_in(
        &self,
        area: Aabb,
        chunk: ChunkKey,
    ) -> impl Iterator<Item = LandingTarget<'_>> {
        targets_in(&self.pads, area, chunk)
    }
}

fn targets_in(
    pads: &[LandingPad],
    area: Aabb,
    chunk: ChunkKey,
) -> impl Iterator<Item = LandingTarget<'_>> {
    select(pads, move |pad| pad.bounds().overlaps(area)).map(move |pad| LandingTarget {
        pad,
        surface: SurfaceRef {
            chunk,
            index: pad.surface,
        },
    })
}

impl<'a> Neighborhood<'a> {
    pub fn new(floors: &'a FloorMap, grid: ChunkGrid) -> Self {
        let nothing = || Gathered {
            area: Aabb::EMPTY,
            obstacles: Vec::new(),
            targets: Vec::new(),
            walls: Vec::new(),
        };
        Self {
            floors,
            grid,
            looked_at: Aabb::EMPTY,
            is_crouched: false,
            deck: None,
            wide: nothing(),
            close: nothing(),
        }
    }

    pub fn crouched(floors: &'a FloorMap, grid: ChunkGrid) -> Self {
        Self {
            is_crouched: true,
            ..Self::new(floors, grid)
        }
    }

    pub fn with_deck(&self, platform: usize, deck: LandingTarget<'a>) -> Self {
        Self {
            deck: Some((platform as u32, deck)),
            ..Self::new(self.floors, self.grid)
        }
    }

    /// Another view of the same floors, which has looked nowhere yet.
    pub fn fresh(&self) -> Self {
        Self::new(self.floors, self.grid)
    }

    pub fn looked_at(&self) -> Aabb {
        self.looked_at.grown(FRINGE)
    }

    /// Starts afresh somewhere else, so that the caches do not grow to cover both places.
    pub fn move_on(&mut self) {
        self.wide.area = Aabb::EMPTY;
    }

    /// All that touches `area`, and maybe more. `ahead` is how far around it the next calls will go.
    pub fn near(&mut self, area: Aabb, ahead: Vec2) -> &Gathered<'a> {
        self.near_within(area, || area.grown(ahead))
    }

    /// The same, where the next calls will be in `wanted`, which holds `area`.
    #[inline]
    pub fn near_within(&mut self, area: Aabb, wanted: impl FnOnce() -> Aabb) -> &Gathered<'a> {
        self.looked_at = self.looked_at.union(area);
        if !self.close.area.encloses(area) {
            self.gather(wanted());
        }
        &self.close
    }

    /// The surfaces of the chunks that `area` touches.
    pub fn surfaces(
        &mut self,
        area: Aabb,
    ) -> impl Iterator<Item = (SurfaceRef, &'a [Vec2])> + use<'a> {
        let is_crouched = self.is_crouched;
        self.survey(area).flat_map(move |(chunk, floors)| {
            (floors.felt(is_crouched).0.iter().zip(0..))
                .map(move |(surface, index)| (SurfaceRef { chunk, index }, &surface.points[..]))
        })
    }

    /// The chunks that `area` touches, for a caller whose result depends on what is in it.
    pub fn survey(&mut self, area: Aabb) -> impl Iterator<Item = (ChunkKey, &'a Floors)> + use<'a> {
        self.looked_at = self.looked_at.union(area);
        self.chunks(area)
    }

    pub fn chunks(&self, area: Aabb) -> impl Iterator<Item = (ChunkKey, &'a Floors)> + use<'a> {
        let floors = self.floors;
        let keys = self.grid.keys_in(area.grown(FRINGE));
        keys.filter_map(move |key| Some((key, &**floors.get(&key)?)))
    }

    /// The same chunks, to be kept.
    pub fn shared_chunks(&self, area: Aabb) -> impl Iterator<Item = (ChunkKey, Arc<Floors>)> {
        let keys = self.grid.keys_in(area.grown(FRINGE));
        keys.filter_map(|key| Some((key, self.floors.get(&key)?.clone())))
    }

    fn gather(&mut self, area: Aabb) {
        if !self.wide.area.encloses(area) {
            let wanted = self.wide.area.union(area);
            self.gather_wide(wanted.grown(wanted.size() / 3.0));
        }
        let (wide, close) = (&self.wide, &mut self.close);
        close.clear(area);
        close
            .walls
            .extend(select(&wide.walls, |it| it.bounds().overlaps(area)));
        close
            .obstacles
            .extend(select(&wide.obstacles, |it| it.bounds.overlaps(area)));
        close
            .targets
            .extend(select(&wide.targets, |it| it.pad.bounds().overlaps(area)));
    }

    fn gather_wide(&mut self, area: Aabb) {
        let chunks = self.chunks(area);
        let wide = &mut self.wide;
        wide.clear(area);
        for (chunk, floors) in chunks {
            let (_, pads, obstacles) = floors.felt(self.is_crouched);
            (wide.obstacles).extend(select(obstacles, |it| it.bounds.overlaps(area)));
            wide.targets.extend(targets_in(pads, area, chunk));
            (wide.walls).extend(floors.walls.iter().filter(|it| it.bounds().overlaps(area)));
        }
        if let Some((platform, deck)) = self.deck {
            wide.obstacles.retain(|it| it.platform != Some(platform));
            wide.targets.push(deck);
        }
    }
}

impl Gathered<'_> {
    fn clear(&mut self, area: Aabb) {
        self.area = area;
        self.obstacles.clear();
        self.targets.clear();
        self.walls.clear();
    }
}

/// The items that are wanted. The processor cannot foresee the test's outcome here, so it is made on
/// many at a time, with no branch.
#[inline]
pub fn select<T>(items: &[T], is_wanted: impl Fn(&T) -> bool) -> impl Iterator<Item = &T> {
    let (mut groups, mut group, mut bits) = (items.chunks(u64::BITS as usize), &items[..0], 0u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            group = groups.next()?;
            bits = (group.iter()).rfold(0, |bits, it| bits << 1 | u64::from(is_wanted(it)));
        }
        let item = &group[bits.trailing_zeros() as usize];
        bits &= bits - 1;
        Some(item)
    })
}
