//! An endless grid of places in the air, a cell apart, worked out in blocks on first use.
//!
//! It is lined up with the tiles, so that a body has a row of nodes along every corridor of whole
//! cells that it fits. A node that terrain only just blocks is moved aside, which finds most gaps
//! that are not lined up.

use glam::IVec2;
use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Vec2};
use crate::terrain::Piece;

use super::clearance::Clearance;

/// Nodes along the side of a block.
const SIDE: i32 = 16;
const AREA: usize = (SIDE * SIDE) as usize;
/// A block and a ring of its neighbours' nodes.
const FRAME: i32 = SIDE + 2;
/// Cells by which a node may be moved aside.
const MAX_SHIFT: f64 = 0.5;
/// Pieces that have a say in where the grid lies.
const VOTERS: usize = 512;
const UNKNOWN: u32 = u32::MAX;

/// Clockwise from the right, so that odd ones are diagonal and `i + 4` is the opposite of `i`.
pub(super) const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];

/// An index into [`Grid::nodes`].
pub(super) type NodeId = u32;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// A bit for each of [`STEPS`] that can be flown.
    pub steps: u8,
    pub is_free: bool,
    pub is_shifted: bool,
    /// The rest belongs to the search.
    pub is_closed: bool,
    pub visit: u32,
    pub cost: u32,
    pub parent: NodeId,
    pub flood: u32,
    pub region: u32,
}

#[derive(Debug)]
pub(super) struct Block {
    corner: IVec2,
    /// By row and column, with itself in the middle.
    neighbours: [u32; 9],
    pub is_open: bool,
    /// The last search that has looked for a leap from here.
    pub leap: u32,
}

#[derive(Debug)]
pub(super) struct Grid {
    origin: Vec2,
    pub cell: f64,
    index: FxHashMap<IVec2, u32>,
    blocks: Vec<Block>,
    pub nodes: Vec<Node>,
    shifted: FxHashMap<NodeId, Vec2>,
}

/// A node while its block is being worked out.
#[derive(Clone, Copy, Default)]
struct Draft {
    at: Vec2,
    /// How far it is inside the terrain.
    depth: f64,
    is_free: bool,
    is_shifted: bool,
    /// A bit for each of the first four steps that has free nodes at its ends and sides.
    open: u8,
    /// Those of them that terrain cuts.
    cut: u8,
}

impl Grid {
    pub fn new(body: &Clearance) -> Self {
        let cell = body.terrain.cell_size();
        let cells_needed = (body.room() / cell).ceil();
        Self {
            origin: tile_corner(body) + cells_needed * cell / 2.0 - body.center,
            cell,
            index: FxHashMap::default(),
            blocks: Vec::new(),
            nodes: Vec::new(),
            shifted: FxHashMap::default(),
        }
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / self.cell).round().as_ivec2()
    }

    pub fn cell_of(&self, id: NodeId) -> IVec2 {
        self.blocks[id as usize / AREA].corner + within_block(id)
    }

    pub fn position(&self, id: NodeId) -> Vec2 {
        if self.nodes[id as usize].is_shifted {
            self.shifted[&id]
        } else {
            self.place_of(self.cell_of(id))
        }
    }

    pub fn block_of(&mut self, id: NodeId) -> &mut Block {
        &mut self.blocks[id as usize / AREA]
    }

    pub fn node(&mut self, body: &Clearance, cell: IVec2) -> NodeId {
        let corner = cell & !(SIDE - 1);
        let block = match self.index.get(&corner) {
            Some(block) => *block,
            None => self.add_block(body, corner),
        };
        id_in(block, cell - corner)
    }

    #[inline]
    pub fn neighbour(&mut self, body: &Clearance, id: NodeId, step: usize) -> NodeId {
        let place = within_block(id) + STEPS[step];
        let block = id as usize / AREA;
        if (place.x | place.y) & !(SIDE - 1) == 0 {
            return id_in(block as u32, place);
        }
        let side = (place.y.div_euclid(SIDE) * 3 + place.x.div_euclid(SIDE) + 4) as usize;
        if self.blocks[block].neighbours[side] == UNKNOWN {
            let next = self.node(body, self.blocks[block].corner + place);
            self.blocks[block].neighbours[side] = next / AREA as u32;
        }
        id_in(self.blocks[block].neighbours[side], place & (SIDE - 1))
    }

    fn place_of(&self, cell: IVec2) -> Vec2 {
        self.origin + cell.as_dvec2() * self.cell
    }

    fn add_block(&mut self, body: &Clearance, corner: IVec2) -> u32 {
        let block = self.blocks.len() as u32;
        let frame = Aabb::around([corner - 1, corner + SIDE].map(|cell| self.place_of(cell)));
        let pieces: Vec<&Piece> =
            (body.obstacles_in(frame.grown(Vec2::splat(MAX_SHIFT * self.cell)))).collect();
        self.index.insert(corner, block);
        self.blocks.push(Block {
            corner,
            neighbours: [UNKNOWN; 9],
            is_open: pieces.is_empty(),
            leap: 0,
        });
        if pieces.is_empty() {
            let open = Node {
                steps: u8::MAX,
                is_free: true,
                ..Node::default()
            };
            self.nodes.extend([open; AREA]);
            return block;
        }
        let drafts = self.draft(body, corner - 1, &pieces);
        let draft = |place: IVec2| &drafts[frame_index(place + 1)];
        for place in cells(IVec2::ZERO, IVec2::splat(SIDE - 1)) {
            let here = draft(place);
            let flown = |draft: &Draft| draft.open & !draft.cut;
            let back = |step: usize| (flown(draft(place - STEPS[step])) & 1 << step) << 4;
            if here.is_shifted {
                self.shifted.insert(id_in(block, place), here.at);
            }
            self.nodes.push(Node {
                steps: flown(here) | back(0) | back(1) | back(2) | back(3),
                is_free: here.is_free,
                is_shifted: here.is_shifted,
                ..Node::default()
            });
        }
        block
    }

    /// The frame of nodes that starts at `corner`.
    fn draft(&self, body: &Clearance, corner: IVec2, pieces: &[&Piece]) -> Vec<Draft> {
        let last = IVec2::splat(FRAME - 1);
        let free = |place: IVec2| Draft {
            at: self.place_of(corner + place),
            is_free: true,
            ..Draft::default()
        };
        let mut drafts: Vec<Draft> = cells(IVec2::ZERO, last).map(free).collect();
        let corners_in = |area: Aabb| {
            let [min, max] =
                [area.min, area.max].map(|it| (it - self.place_of(corner)) / self.cell);
            // Casts round toward zero, and are much quicker than `ceil` and `floor`.
            let outside = f64::from(FRAME);
            [
                (FRAME - (outside - min).as_ivec2()).max(IVec2::ZERO),
                ((max + 1.0).as_ivec2() - 1).min(last),
            ]
        };
        for piece in pieces {
            let [first, end] = corners_in(body.shadow(piece));
            for place in cells(first, end) {
                let draft = &mut drafts[frame_index(place)];
                if let Some(push) = body.way_out(piece, draft.at) {
                    draft.depth = draft.depth.max(push.abs().max_element());
                    draft.is_free = false;
                }
            }
        }
        let max_shift = MAX_SHIFT * self.cell;
        for draft in drafts
            .iter_mut()
            .filter(|it| !it.is_free && it.depth <= max_shift)
        {
            let is_near = |at: &Vec2| (*at - draft.at).abs().max_element() <= max_shift;
            if let Some(at) = body.pushed_out(draft.at).filter(is_near) {
                (draft.at, draft.is_free, draft.is_shifted) = (at, true, true);
            }
        }
        let pairs = |place: IVec2| {
            let others = (0..4).map(move |step| (step, place + STEPS[step]));
            let inside = others.filter(move |(_, it)| it.x >= 0 && it.cmple(last).all());
            inside.map(move |(step, other)| (1u8 << step, frame_index(place), frame_index(other)))
        };
        for y in 0..FRAME {
            for x in 0..FRAME {
                let from = frame_index(IVec2::new(x, y));
                let is_free = |step: usize, is_inside: bool| {
                    is_inside && drafts[from + frame_index(STEPS[step])].is_free
                };
                let (right, down) = (is_free(0, x < last.x), is_free(2, y < last.y));
                let left = x > 0 && drafts[from - 1].is_free;
                let open = u8::from(right)
                    | u8::from(is_free(1, right & down)) << 1
                    | u8::from(down) << 2
                    | u8::from(is_free(3, left & down)) << 3;
                drafts[from].open = if drafts[from].is_free { open } else { 0 };
            }
        }
        let has_shifted = drafts.iter().any(|it| it.is_shifted);
        let step_reach = self.cell + if has_shifted { max_shift } else { 0.0 };
        for piece in pieces {
            let shadow = body.shadow(piece);
            // No step of the first four goes up.
            let mut near = shadow.grown(Vec2::splat(step_reach));
            near.max.y -= self.cell - 1e-6;
            let [first, end] = corners_in(near);
            for y in first.y..end.y + 1 {
                for x in first.x..end.x + 1 {
                    let from = frame_index(IVec2::new(x, y));
                    let (a, mut steps) = (drafts[from].at, drafts[from].open & !drafts[from].cut);
                    while steps != 0 {
                        let step = steps.trailing_zeros() as usize;
                        steps &= steps - 1;
                        let b = drafts[from + frame_index(STEPS[step])].at;
                        if shadow.overlaps(Aabb::at(a).union(Aabb::at(b)))
                            && body.touches(piece, a, b)
                        {
                            drafts[from].cut |= 1 << step;
                        }
                    }
                }
            }
        }
        if !has_shifted {
            return drafts;
        }
        for (bit, from, to) in cells(IVec2::ZERO, last).flat_map(pairs) {
            let (a, b) = (drafts[from], drafts[to]);
            if a.cut & bit != 0
                && (a.is_shifted || b.is_shifted)
                && bend(body, a.at, b.at).is_some()
            {
                drafts[from].cut &= !bit;
            }
        }
        drafts
    }
}

/// A right-angled turn by which to get from `a` to `b`, as into the mouth of a narrow slot.
pub(super) fn bend(body: &Clearance, a: Vec2, b: Vec2) -> Option<Vec2> {
    [Vec2::new(a.x, b.y), Vec2::new(b.x, a.y)]
        .into_iter()
        .find(|corner| body.is_clear(a, *corner) && body.is_clear(*corner, b))
}

/// The cells that are `radius` steps from `center`.
pub(super) fn ring(center: IVec2, radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |y| {
        let stride = if y.abs() == radius { 1 } else { 2 * radius };
        let columns = (-radius..=radius).step_by(stride as usize);
        columns.map(move |x| center + IVec2::new(x, y))
    })
}

fn cells(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..last.y + 1).flat_map(move |y| (first.x..last.x + 1).map(move |x| IVec2::new(x, y)))
}

fn frame_index(place: IVec2) -> usize {
    (place.y * FRAME + place.x) as usize
}

fn within_block(id: NodeId) -> IVec2 {
    IVec2::new(
        (id % SIDE as u32) as i32,
        (id / SIDE as u32 % SIDE as u32) as i32,
    )
}

fn id_in(block: u32, place: IVec2) -> NodeId {
    block * AREA as u32 + (place.y * SIDE + place.x) as u32
}

/// A corner of the grid that most pieces of whole cells lie on.
fn tile_corner(body: &Clearance) -> Vec2 {
    let cell = body.terrain.cell_size();
    let areas: Vec<Aabb> = (body.terrain.pieces().take(VOTERS))
        .map(|piece| piece.shape.bounds())
        .collect();
    Vec2::from_array([0, 1].map(|axis| {
        let is_whole = |area: &&Aabb| {
            let cells = area.size()[axis] / cell;
            cells > 0.5 && (cells - cells.round()).abs() < 1e-3
        };
        let mut votes: Vec<f64> = (areas.iter().filter(is_whole))
            .map(|area| area.min[axis].rem_euclid(cell))
            .collect();
        sort_by(&mut votes, f64::total_cmp);
        let parties = votes.chunk_by(|a, b| b - a < 0.05);
        parties.max_by_key(|it| it.len()).map_or(0.0, |it| it[0])
    }))
}
