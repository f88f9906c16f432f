use std::sync::Arc;

use crate::geometry::ChunkGrid;
use crate::geometry::{Aabb, Convex, Vec2};
use crate::mover::{Clock, Mover};

use super::{Kind, Piece, Platform, Zone};

/// How many chunks an endless boundary reaches past everything else.
const BOUNDARY_REACH: Vec2 = Vec2::new(8.0, 16.0);

/// A scene's colliders as they were read: cheap to collect, and not yet checked or merged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub cell_size: f64,
    /// A terrain does not look again at those that the last one had, so a large layer comes in blocks.
    pub tile_layers: Vec<Arc<TileLayer>>,
    pub pieces: Vec<Piece>,
    pub boundaries: Vec<Boundary>,
    /// Tiles and areas, which may be parts of one ladder.
    pub ladders: Vec<Aabb>,
    /// Each has passed [`Platform::checked`].
    pub platforms: Vec<Platform>,
    pub zones: Vec<Zone>,
    /// The only part that counts, and that paths stay in. `None` is all of it.
    pub room: Option<Aabb>,
    pub belts: Vec<super::Belt>,
    /// What has been learned to move in a cycle, and where it all is from tick to tick.
    pub movers: Vec<Arc<Mover>>,
    pub clock: Clock,
}

/// A tile layer's colliders, with each tile's shapes stored once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TileLayer {
    /// The pieces of each tile in use, turned and scaled as in the world, about the cell's centre.
    pub tiles: Vec<Vec<Piece>>,
    /// Each cell's centre in the world, and its index in `tiles`.
    pub cells: Vec<(Vec2, u32)>,
}

/// Everything behind an endless line.
#[derive(Clone, Debug, PartialEq)]
pub struct Boundary {
    pub point: Vec2,
    /// Points out of the solid side.
    pub normal: Vec2,
    pub kind: Kind,
    pub layers: u32,
}

impl Level {
    /// With its turned one-way shapes as walls, which is how version 1 assets were baked. `None` if
    /// it has no such shape.
    pub fn with_turned_one_ways_shut(&self) -> Option<Self> {
        let mut level = self.clone();
        let tiles = level
            .tile_layers
            .iter_mut()
            .flat_map(|layer| &mut Arc::make_mut(layer).tiles);
        let pieces = tiles
            .flatten()
            .chain(&mut level.pieces)
            .map(|it| &mut it.kind);
        let kinds = pieces.chain(level.boundaries.iter_mut().map(|it| &mut it.kind));
        let mut has_any = false;
        for kind in kinds.filter(|kind| kind.is_turned()) {
            (*kind, has_any) = (Kind::Blocker, true);
        }
        has_any.then_some(level)
    }
}

impl Boundary {
    /// The part of it around `level`. It ends on chunk borders, so that few edits move its ends.
    pub(super) fn near(&self, level: Aabb, grid: ChunkGrid) -> Option<Piece> {
        let around = level
            .union(Aabb::at(self.point))
            .grown(BOUNDARY_REACH * grid.size);
        let frame = grid
            .area(grid.key_at(around.min))
            .union(grid.area(grid.key_at(around.max)));
        let height = |point: Vec2| self.normal.dot(point - self.point);
        let mut points = Vec::new();
        for (a, b) in Convex::rectangle(frame).edges() {
            if height(a) <= 0.0 {
                points.push(a);
            }
            if (height(a) <= 0.0) != (height(b) <= 0.0) {
                points.push(a.lerp(b, height(a) / (height(a) - height(b))));
            }
        }
        Some(Piece {
            shape: Convex::hull(points)?,
            kind: self.kind,
            layers: self.layers,
        })
    }
}
