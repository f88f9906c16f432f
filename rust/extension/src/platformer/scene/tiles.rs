//! The colliders of a tile layer.

use godot::classes::{TileData, TileMapLayer, TileSet, TileSetAtlasSource, tile_set::TileShape};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::geometry::{Transform, Vec2, shapes};
use surefoot_platformer::terrain::{Kind, Piece, TileLayer};

use crate::support::convert::{points_to_core, to_core, transform_to_core};

/// The bytes of `tile_map_data`: a version, and then six little-endian 16-bit numbers for each cell.
const HEADER_BYTES: usize = 2;
const CELL_BYTES: usize = 12;

const FLIP_H: i32 = TileSetAtlasSource::TRANSFORM_FLIP_H;
const FLIP_V: i32 = TileSetAtlasSource::TRANSFORM_FLIP_V;
const TRANSPOSE: i32 = TileSetAtlasSource::TRANSFORM_TRANSPOSE;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TileId {
    source: i32,
    atlas: Vector2i,
    /// With the cell's flips in its high bits.
    alternative: i32,
}

/// The layer's colliding cells, and the width of one in the world.
pub fn read(layer: &Gd<TileMapLayer>) -> Option<(TileLayer, f64)> {
    let tile_set = layer
        .get_tile_set()
        .filter(|it| it.get_physics_layers_count() > 0)?;
    if !layer.is_enabled() || !layer.is_collision_enabled() {
        return None;
    }
    let transform = transform_to_core(layer.get_global_transform());
    let size = to_core(tile_set.get_tile_size().to_vector2());
    let is_square = tile_set.get_tile_shape() == TileShape::SQUARE;
    let mut result = TileLayer::default();
    let mut indices: FxHashMap<TileId, u32> = FxHashMap::default();
    for_each_cell(layer, |coords, id| {
        let index = *indices.entry(id).or_insert_with(|| {
            let data = tile_data(&tile_set, id);
            result
                .tiles
                .push(data.map_or_else(Vec::new, |data| pieces(&tile_set, &data, id, transform)));
            result.tiles.len() as u32 - 1
        });
        if !result.tiles[index as usize].is_empty() {
            let center = if is_square {
                (Vec2::new(coords.x.into(), coords.y.into()) + 0.5) * size
            } else {
                to_core(layer.map_to_local(coords))
            };
            result
                .cells
                .push((transform.transform_point2(center), index));
        }
    });
    Some((result, size.x * transform.matrix2.x_axis.length()))
}

/// Makes the layer's scene tiles its children now, which it would otherwise do later in the frame.
pub fn instantiate_scenes(layer: &mut Gd<TileMapLayer>) {
    let has_scenes = layer.get_tile_set().is_some_and(|tile_set| {
        (0..tile_set.get_source_count())
            .filter_map(|index| tile_set.get_source(tile_set.get_source_id(index)))
            .any(|source| source.try_cast::<TileSetAtlasSource>().is_err())
    });
    if has_scenes && layer.is_node_ready() {
        layer.update_internals();
    }
}

fn for_each_cell(layer: &Gd<TileMapLayer>, mut visit: impl FnMut(Vector2i, TileId)) {
    let used = layer.get_used_rect();
    let corners = [used.position.x, used.position.y, used.end().x, used.end().y];
    if corners.into_iter().any(|it| i16::try_from(it).is_err()) {
        // The bytes, which are 40 times quicker to read, hold coordinates in 16 bits.
        for coords in layer.get_used_cells().iter_shared() {
            let id = TileId {
                source: layer.get_cell_source_id(coords),
                atlas: layer.get_cell_atlas_coords(coords),
                alternative: layer.get_cell_alternative_tile(coords),
            };
            visit(coords, id);
        }
        return;
    }
    let bytes = layer.get_tile_map_data_as_array();
    for cell in bytes
        .as_slice()
        .get(HEADER_BYTES..)
        .unwrap_or_default()
        .chunks_exact(CELL_BYTES)
    {
        let word = |index: usize| u16::from_le_bytes([cell[2 * index], cell[2 * index + 1]]);
        let id = TileId {
            source: word(2).into(),
            atlas: Vector2i::new(word(3).into(), word(4).into()),
            alternative: word(5).into(),
        };
        visit(
            Vector2i::new((word(0) as i16).into(), (word(1) as i16).into()),
            id,
        );
    }
}

/// `None` for a scene tile, a cell erased in this frame, and a tile that the set no longer has.
fn tile_data(tile_set: &Gd<TileSet>, id: TileId) -> Option<Gd<TileData>> {
    let source = tile_set
        .has_source(id.source)
        .then(|| tile_set.get_source(id.source))??;
    let atlas = source.try_cast::<TileSetAtlasSource>().ok()?;
    let alternative = id.alternative & !(FLIP_H | FLIP_V | TRANSPOSE);
    let exists = atlas.has_tile(id.atlas) && atlas.has_alternative_tile(id.atlas, alternative);
    exists.then(|| atlas.get_tile_data(id.atlas, alternative))?
}

fn pieces(
    tile_set: &Gd<TileSet>,
    data: &Gd<TileData>,
    id: TileId,
    transform: Transform,
) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for physics_layer in 0..tile_set.get_physics_layers_count() {
        let layers = tile_set.get_physics_layer_collision_layer(physics_layer);
        for polygon in 0..data.get_collision_polygons_count(physics_layer) {
            let kind = if data.is_collision_polygon_one_way(physics_layer, polygon) {
                let margin = data.get_collision_polygon_one_way_margin(physics_layer, polygon);
                Kind::one_way(&transform, margin.into())
            } else {
                Kind::Solid
            };
            let mut outline =
                points_to_core(&data.get_collision_polygon_points(physics_layer, polygon));
            for point in &mut outline {
                *point = transform.transform_vector2(flipped(*point, id.alternative));
            }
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

fn flipped(point: Vec2, alternative: i32) -> Vec2 {
    let sign = |flag: i32| if alternative & flag == 0 { 1.0 } else { -1.0 };
    let point = if alternative & TRANSPOSE == 0 {
        point
    } else {
        Vec2::new(point.y, point.x)
    };
    point * Vec2::new(sign(FLIP_H), sign(FLIP_V))
}
