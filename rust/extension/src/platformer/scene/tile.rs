//! What one tile is, from its colliders, its override and its layer's role.

use godot::classes::{TileData, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Convex, Transform, Vec2, shapes};
use surefoot_platformer::terrain::{Kind, Piece};

use super::Role;
use crate::platformer::tile_types::{Override, TileKind};
use crate::support::convert::{points_to_core, to_core};

const FLIP_H: i32 = TileSetAtlasSource::TRANSFORM_FLIP_H;
const FLIP_V: i32 = TileSetAtlasSource::TRANSFORM_FLIP_V;
const TRANSPOSE: i32 = TileSetAtlasSource::TRANSFORM_TRANSPOSE;
/// Pixels: Godot's default.
const ONE_WAY_MARGIN: f64 = 1.0;
/// Cells by which an override's top may miss its collider's.
const AGREEMENT: f64 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileId {
    pub source: i32,
    pub atlas: Vector2i,
    /// With the cell's flips in its high bits.
    pub alternative: i32,
}

/// What all the tiles of one layer share.
pub struct Palette<'a> {
    pub tile_set: Gd<TileSet>,
    pub transform: Transform,
    pub role: Role,
    pub collides: bool,
    pub overrides: &'a [Override],
}

/// Turned and scaled as in the world, about the cell's centre.
#[derive(Default)]
pub struct Tile {
    pub pieces: Vec<Piece>,
    pub ladder: Option<Aabb>,
    /// Its override disagrees with its collider.
    pub is_disputed: bool,
}

impl Palette<'_> {
    /// Empty for a scene tile, a cell erased in this frame, and a tile that the set no longer has.
    pub fn tile(&self, id: TileId) -> Tile {
        let mut tile = Tile::default();
        let alternative = id.alternative & !(FLIP_H | FLIP_V | TRANSPOSE);
        let Some((data, cells)) = self.data(id, alternative) else {
            return tile;
        };
        let size = cells * to_core(self.tile_set.get_tile_size().to_vector2());
        let placed = |outline: &[Vec2]| {
            Convex::hull(outline.iter().map(|point| self.placed(*point * size, id)))
        };
        let cell = placed(&Aabb::at(Vec2::ZERO).grown(Vec2::splat(0.5)).corners());
        let entries = self.overrides.iter().filter(|it| {
            (it.source_id, it.atlas_coords) == (id.source, id.atlas)
                && (it.alternative < 0 || it.alternative == alternative)
        });
        let entry = entries.max_by_key(|it| it.alternative);
        let kind = entry.and_then(Override::kind);
        let mut colliders = self.colliders(&data, id);
        if let Some(shape) = entry
            .and_then(Override::outline)
            .and_then(|outline| placed(&outline))
        {
            let stated = Piece {
                shape,
                kind: if kind == Some(TileKind::OneWay) {
                    Kind::one_way(&self.transform, ONE_WAY_MARGIN)
                } else {
                    Kind::Solid
                },
                layers: colliders
                    .iter()
                    .map(|piece| piece.layers)
                    .reduce(|a, b| a | b)
                    .unwrap_or(u32::MAX),
            };
            tile.is_disputed = !agrees(&stated, &colliders);
            colliders = vec![stated];
        } else if kind == Some(TileKind::Empty) {
            colliders
                .iter_mut()
                .for_each(|piece| piece.kind = Kind::Blocker);
        }
        match (kind, self.role) {
            (Some(TileKind::Empty), _) => {}
            (Some(TileKind::Ladder), _) | (None, Role::Ladder) => {
                tile.ladder = cell.map(|it| it.bounds())
            }
            (Some(TileKind::Hazard), _) | (_, Role::Hazard) => {
                let shapes = colliders.iter().map(|piece| piece.shape.clone());
                tile.pieces.extend(
                    shapes
                        .chain(cell.filter(|_| colliders.is_empty()))
                        .map(Piece::hazard),
                );
            }
            (_, Role::Ladder) => tile.ladder = cell.map(|it| it.bounds()),
            _ => {}
        }
        tile.pieces
            .extend(colliders.into_iter().filter(|_| self.collides));
        tile
    }

    /// With the tile's size in cells.
    fn data(&self, id: TileId, alternative: i32) -> Option<(Gd<TileData>, Vec2)> {
        let source = self
            .tile_set
            .has_source(id.source)
            .then(|| self.tile_set.get_source(id.source))??;
        let atlas = source.try_cast::<TileSetAtlasSource>().ok()?;
        let exists = atlas.has_tile(id.atlas) && atlas.has_alternative_tile(id.atlas, alternative);
        let data = exists.then(|| atlas.get_tile_data(id.atlas, alternative))??;
        Some((
            data,
            to_core(atlas.get_tile_size_in_atlas(id.atlas).to_vector2()),
        ))
    }

    fn colliders(&self, data: &Gd<TileData>, id: TileId) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for physics_layer in 0..self.tile_set.get_physics_layers_count() {
            let layers = self
                .tile_set
                .get_physics_layer_collision_layer(physics_layer);
            for polygon in 0..data.get_collision_polygons_count(physics_layer) {
                let kind = if data.is_collision_polygon_one_way(physics_layer, polygon) {
                    let margin = data.get_collision_polygon_one_way_margin(physics_layer, polygon);
                    Kind::one_way(&self.transform, margin.into())
                } else {
                    Kind::Solid
                };
                let mut outline =
                    points_to_core(&data.get_collision_polygon_points(physics_layer, polygon));
                outline
                    .iter_mut()
                    .for_each(|point| *point = self.placed(*point, id));
                pieces.extend(
                    shapes::convex_parts(&outline)
                        .into_iter()
                        .map(|shape| Piece {
                            shape,
                            kind,
                            layers,
                        }),
                );
            }
        }
        pieces
    }

    fn placed(&self, point: Vec2, id: TileId) -> Vec2 {
        let sign = |flag: i32| {
            if id.alternative & flag == 0 {
                1.0
            } else {
                -1.0
            }
        };
        let point = if id.alternative & TRANSPOSE == 0 {
            point
        } else {
            Vec2::new(point.y, point.x)
        };
        self.transform
            .transform_vector2(point * Vec2::new(sign(FLIP_H), sign(FLIP_V)))
    }
}

/// Whether the colliders are as one-way as `stated`, and have their top where it has.
fn agrees(stated: &Piece, colliders: &[Piece]) -> bool {
    let bounds = stated.shape.bounds();
    let slack = AGREEMENT * bounds.size().x;
    let top = |pieces: &[Piece], x: f64| {
        let heights =
            (0..=64).map(|step| bounds.min.y - 2.0 * slack + f64::from(step) * slack / 4.0);
        heights.into_iter().find(|y| {
            pieces
                .iter()
                .any(|piece| piece.shape.contains(Vec2::new(x, *y), 0.0))
        })
    };
    colliders
        .iter()
        .all(|piece| piece.kind.is_one_way() == stated.kind.is_one_way())
        && [0.25, 0.5, 0.75].into_iter().all(|share| {
            let x = bounds.min.x + share * bounds.size().x;
            top(std::slice::from_ref(stated), x)
                .zip(top(colliders, x))
                .is_some_and(|(a, b)| (a - b).abs() <= slack)
        })
}
