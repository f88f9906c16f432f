//! The cells of a tile layer.

use godot::classes::{TileMapLayer, TileSetAtlasSource, tile_set::TileShape};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::geometry::{Aabb, Vec2};
use surefoot_platformer::terrain::{Belt, TileLayer};

use super::runtime_tiles::Hooks;
use super::tile::{TileId, TileReader};
use super::{LevelPart, Role};
use crate::platformer::resources::tile_types::Override;
use crate::support::convert::{to_core, transform_to_core};

/// The bytes of `tile_map_data`: a version, and then six little-endian 16-bit numbers for each cell.
const HEADER_BYTES: usize = 2;
const CELL_BYTES: usize = 12;

/// The layer's script may run in here.
pub fn add(layer: &Gd<TileMapLayer>, role: Role, overrides: &[Override], part: &mut LevelPart) {
    let Some(tile_set) = layer.get_tile_set().filter(|_| layer.is_enabled()) else {
        return;
    };
    let collides = layer.is_collision_enabled();
    if role == Role::Terrain
        && overrides.is_empty()
        && !(collides && tile_set.get_physics_layers_count() > 0)
    {
        return;
    }
    let changed = Hooks::of(layer).map_or_else(FxHashMap::default, |hooks| {
        let mut cells = Vec::new();
        for_each_cell(layer, |coords, id| cells.push((coords, id)));
        hooks.changed_cells(layer, &tile_set, cells)
    });
    if !layer.is_instance_valid() || !layer.is_inside_tree() {
        return;
    }
    let transform = transform_to_core(layer.get_global_transform());
    let size = to_core(tile_set.get_tile_size().to_vector2());
    let is_square = tile_set.get_tile_shape() == TileShape::SQUARE;
    let reader = TileReader {
        tile_set,
        transform,
        role,
        collides,
        overrides,
    };
    let mut result = TileLayer::default();
    // By tile.
    let mut belts: Vec<Vec<Belt>> = Vec::new();
    let mut known: FxHashMap<TileId, (u32, Option<Aabb>)> = FxHashMap::default();
    for_each_cell(layer, |coords, id| {
        let polygons = changed.get(&coords).map(|polygons| &**polygons);
        let mut add_tile = || {
            let tile = reader.tile(id, polygons);
            for piece in &tile.pieces {
                part.count(piece.kind, piece.layers, tile.ladder.is_some());
            }
            part.disputed_tiles
                .extend(tile.is_disputed.then_some(id.atlas));
            result.tiles.push(tile.pieces);
            belts.push(tile.belts);
            (result.tiles.len() as u32 - 1, tile.ladder)
        };
        let (index, ladder) = match polygons {
            Some(_) => add_tile(),
            None => *known.entry(id).or_insert_with(add_tile),
        };
        let center = || {
            transform.transform_point2(if is_square {
                (Vec2::new(coords.x.into(), coords.y.into()) + 0.5) * size
            } else {
                to_core(layer.map_to_local(coords))
            })
        };
        part.level
            .ladders
            .extend(ladder.map(|area| area.plus(Aabb::at(center()))));
        for belt in &belts[index as usize] {
            let area = belt.area.plus(Aabb::at(center()));
            part.level.belts.push(Belt { area, ..*belt });
        }
        if !result.tiles[index as usize].is_empty() {
            result.cells.push((center(), index));
        }
    });
    if !result.cells.is_empty() {
        part.level.cell_size = size.x * transform.matrix2.x_axis.length();
        part.level.tile_layers.push(result);
    }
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
