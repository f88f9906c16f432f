//! What one tile is, from its colliders, its override and its layer's role.

use godot::classes::{TileData, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Convex, Transform, Vec2, shapes};
use surefoot_platformer::terrain::{Belt, Kind, Piece};

use super::Role;
use crate::platformer::resources::tile_types::{Override, TileKind};
use crate::support::convert::{points_to_core, to_core};

const FLIP_H: i32 = TileSetAtlasSource::TRANSFORM_FLIP_H;
const FLIP_V: i32 = TileSetAtlasSource::TRANSFORM_FLIP_V;
const TRANSPOSE: i32 = TileSetAtlasSource::TRANSFORM_TRANSPOSE;
/// Pixels: Godot's default.
const ONE_WAY_MARGIN: f64 = 1.0;
/// Cells by which an override's top may miss its collider's.
const AGREEMENT: f64 = 0.1;

/// Names one tile of a tile set, as a cell refers to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileId {
    pub source: i32,
    pub atlas: Vector2i,
    /// With the cell's flips in its high bits.
    pub alternative: i32,
}

/// One collision polygon of a tile, about the cell's centre and before any flip.
#[derive(PartialEq)]
pub struct Polygon {
    pub points: Vec<Vec2>,
    pub one_way_margin: Option<f64>,
    /// The physics layers that it is on.
    layers: u32,
    /// Pixels a second at which it carries a body sideways.
    speed: f64,
}

impl TileId {
    /// Its data, and its size in cells. `None` for a scene tile, and for one that the set lacks.
    pub fn data(self, tile_set: &Gd<TileSet>) -> Option<(Gd<TileData>, Vec2)> {
        let source = tile_set
            .has_source(self.source)
            .then(|| tile_set.get_source(self.source))??;
        let atlas = source.try_cast::<TileSetAtlasSource>().ok()?;
        let exists =
            atlas.has_tile(self.atlas) && atlas.has_alternative_tile(self.atlas, self.unflipped());
        let data = exists.then(|| atlas.get_tile_data(self.atlas, self.unflipped()))??;
        Some((
            data,
            to_core(atlas.get_tile_size_in_atlas(self.atlas).to_vector2()),
        ))
    }

    fn unflipped(self) -> i32 {
        self.alternative & !(FLIP_H | FLIP_V | TRANSPOSE)
    }
}

impl Polygon {
    pub fn all_of(data: &Gd<TileData>, tile_set: &Gd<TileSet>) -> Vec<Self> {
        let of_layer = |layer: i32| {
            (0..data.get_collision_polygons_count(layer)).map(move |index| Self {
                points: points_to_core(&data.get_collision_polygon_points(layer, index)),
                one_way_margin: (data.is_collision_polygon_one_way(layer, index)).then(|| {
                    data.get_collision_polygon_one_way_margin(layer, index)
                        .into()
                }),
                layers: tile_set.get_physics_layer_collision_layer(layer),
                speed: data.get_constant_linear_velocity(layer).x.into(),
            })
        };
        (0..tile_set.get_physics_layers_count())
            .flat_map(of_layer)
            .collect()
    }
}

/// Turns the tiles of one layer into pieces of terrain.
pub struct TileReader<'a> {
    pub tile_set: Gd<TileSet>,
    pub transform: Transform,
    pub role: Role,
    pub collides: bool,
    pub overrides: &'a [Override],
}

/// What one tile adds to a level: turned and scaled as in the world, about the cell's centre.
#[derive(Default)]
pub struct Tile {
    pub pieces: Vec<Piece>,
    pub ladder: Option<Aabb>,
    pub belts: Vec<Belt>,
    /// Its override disagrees with its collider.
    pub is_disputed: bool,
}

impl TileReader<'_> {
    /// Empty for a scene tile, a cell erased in this frame, and a tile that the set no longer has.
    /// `changed` holds the polygons that a script has given one cell in place of the tile's own.
    pub fn tile(&self, id: TileId, changed: Option<&[Polygon]>) -> Tile {
        let mut tile = Tile::default();
        let alternative = id.unflipped();
        let Some((data, cells)) = id.data(&self.tile_set) else {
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
        let own = Polygon::all_of(&data, &self.tile_set);
        let polygons = changed.unwrap_or(&own);
        let mut colliders = self.colliders(polygons, id);
        let moving = polygons
            .iter()
            .filter(|it| self.collides && it.speed.is_normal());
        tile.belts.extend(moving.map(|polygon| Belt {
            area: Aabb::around(polygon.points.iter().map(|it| self.placed(*it, id))),
            speed: polygon.speed,
            layers: polygon.layers,
        }));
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

    fn colliders(&self, polygons: &[Polygon], id: TileId) -> Vec<Piece> {
        let pieces = |polygon: &Polygon| {
            let one_way = |margin| Kind::one_way(&self.transform, margin);
            let (kind, layers) = (
                polygon.one_way_margin.map_or(Kind::Solid, one_way),
                polygon.layers,
            );
            let outline: Vec<Vec2> = polygon
                .points
                .iter()
                .map(|it| self.placed(*it, id))
                .collect();
            let parts = shapes::convex_parts(&outline).into_iter();
            parts.map(move |shape| Piece {
                shape,
                kind,
                layers,
            })
        };
        polygons.iter().flat_map(pieces).collect()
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
