//! The colliders of a tile layer. They are kept in blocks, so that an edit costs only its own.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{TileMapLayer, TileSet, TileSetAtlasSource, tile_set::TileShape};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::geometry::{Aabb, Transform, Vec2};
use surefoot_platformer::terrain::{Belt, TileLayer};

use super::cells::Cells;
use super::runtime_tiles::Hooks;
use super::tile::{Polygon, Tile, TileId, TileReader};
use super::{LevelPart, Role};
use crate::platformer::resources::tile_types::Override;
use crate::support::convert::{to_core, transform_to_core};
use crate::support::signals::Latch;

/// A block's row and column. It has 32 by 16 cells, as a chunk of the graph does.
type BlockKey = (i32, i32);

/// What the last reading of a layer has left for the next. It is no part of the level.
#[derive(Clone, Default)]
pub struct TileCache(Option<Rc<Reading>>);

struct Reading {
    setting: Setting,
    /// Set by any edit of the tile set, its tiles included.
    is_edited: Rc<Latch>,
    cells: Cells,
    tiles: FxHashMap<TileId, Arc<Tile>>,
    blocks: BTreeMap<BlockKey, Rc<LevelPart>>,
}

/// All but the tile set's contents that decides what a cell adds to the level.
#[derive(PartialEq)]
struct Setting {
    tile_set: Gd<TileSet>,
    transform: Transform,
    role: Role,
    collides: bool,
    overrides: Vec<Override>,
}

/// Makes the blocks of one layer.
struct BlockReader<'a> {
    layer: &'a Gd<TileMapLayer>,
    reader: TileReader<'a>,
    tiles: FxHashMap<TileId, Arc<Tile>>,
    /// The cells whose colliders the layer's script changes.
    scripted: FxHashMap<Vector2i, Arc<[Polygon]>>,
}

impl PartialEq for TileCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Adds `layer` to `part`, and brings the part's cache up to date. The layer's script may run in here.
pub fn add(layer: &Gd<TileMapLayer>, role: Role, overrides: &[Override], part: &mut LevelPart) {
    let before = part.tile_cache.0.take();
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
    let scripted = Hooks::of(layer).map_or_else(FxHashMap::default, |hooks| {
        let mut cells = Vec::new();
        (Cells::read(layer, None).0).for_each(|coords, id| cells.push((coords, id)));
        hooks.changed_cells(layer, &tile_set, cells)
    });
    if !layer.is_instance_valid() || !layer.is_inside_tree() {
        return;
    }
    let setting = Setting {
        tile_set,
        transform: transform_to_core(layer.get_global_transform()),
        role,
        collides,
        overrides: overrides.to_vec(),
    };
    let is_plain = scripted.is_empty();
    let before = before.filter(|it| is_plain && it.setting == setting && !it.is_edited.is_set());
    let reading = Reading::after(before, layer, setting, scripted);
    for block in reading.blocks.values() {
        part.include(block);
    }
    part.disputed_tiles.sort_unstable_by_key(|it| (it.y, it.x));
    part.disputed_tiles.dedup();
    if !part.level.tile_layers.is_empty() {
        let Setting {
            tile_set,
            transform,
            ..
        } = &reading.setting;
        part.level.cell_size =
            f64::from(tile_set.get_tile_size().x) * transform.matrix2.x_axis.length();
    }
    part.tile_cache = TileCache(is_plain.then_some(reading));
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

impl Reading {
    /// Keeps the blocks of `before`, which had the same `setting`, whose cells are as they were.
    fn after(
        before: Option<Rc<Self>>,
        layer: &Gd<TileMapLayer>,
        setting: Setting,
        scripted: FxHashMap<Vector2i, Arc<[Polygon]>>,
    ) -> Rc<Self> {
        let (cells, changed) = Cells::read(layer, before.as_ref().map(|it| &it.cells));
        let mut stale: Vec<BlockKey> = changed.iter().flatten().copied().map(block_of).collect();
        stale.sort_unstable();
        stale.dedup();
        let before = before.filter(|_| changed.is_some());
        if let Some(same) = before.as_ref().filter(|_| stale.is_empty()) {
            return same.clone();
        }
        let is_stale = |key: &BlockKey| before.is_none() || stale.binary_search(key).is_ok();
        let mut by_block: FxHashMap<BlockKey, Vec<(Vector2i, TileId)>> = FxHashMap::default();
        cells.for_each(|coords, id| {
            if is_stale(&block_of(coords)) {
                (by_block.entry(block_of(coords)).or_default()).push((coords, id));
            }
        });
        let mut reader = BlockReader {
            layer,
            reader: TileReader {
                tile_set: setting.tile_set.clone(),
                transform: setting.transform,
                role: setting.role,
                collides: setting.collides,
                overrides: &setting.overrides,
            },
            tiles: (before.as_ref()).map_or_else(FxHashMap::default, |it| it.tiles.clone()),
            scripted,
        };
        let mut blocks = (before.as_ref()).map_or_else(BTreeMap::new, |it| it.blocks.clone());
        blocks.retain(|key, _| !is_stale(key));
        for (key, cells) in by_block {
            blocks.insert(key, Rc::new(reader.block(cells)));
        }
        let tiles = reader.tiles;
        let new_latch = || Rc::new(Latch::on(&setting.tile_set, "changed"));
        Rc::new(Self {
            is_edited: before.map_or_else(new_latch, |it| it.is_edited.clone()),
            setting,
            cells,
            tiles,
            blocks,
        })
    }
}

impl BlockReader<'_> {
    fn block(&mut self, mut cells: Vec<(Vector2i, TileId)>) -> LevelPart {
        cells.sort_unstable_by_key(|(coords, _)| (coords.y, coords.x));
        let size = to_core(self.reader.tile_set.get_tile_size().to_vector2());
        let is_square = self.reader.tile_set.get_tile_shape() == TileShape::SQUARE;
        let mut part = LevelPart::default();
        let mut result = TileLayer {
            tiles: Vec::new(),
            cells: Vec::with_capacity(cells.len()),
        };
        let mut used: Vec<Arc<Tile>> = Vec::new();
        let mut indices: FxHashMap<TileId, usize> = FxHashMap::default();
        for (coords, id) in cells {
            let polygons = self.scripted.get(&coords).map(|it| &**it);
            let mut add_tile = || {
                let read = || Arc::new(self.reader.tile(id, polygons));
                let tile = match polygons {
                    Some(_) => read(),
                    None => self.tiles.entry(id).or_insert_with(read).clone(),
                };
                for piece in &tile.pieces {
                    part.count(piece.kind, piece.layers, tile.ladder.is_some());
                }
                part.disputed_tiles
                    .extend(tile.is_disputed.then_some(id.atlas));
                result.tiles.push(tile.pieces.clone());
                used.push(tile);
                used.len() - 1
            };
            let index = match polygons {
                Some(_) => add_tile(),
                None => *indices.entry(id).or_insert_with(add_tile),
            };
            let center = self.reader.transform.transform_point2(if is_square {
                (Vec2::new(coords.x.into(), coords.y.into()) + 0.5) * size
            } else {
                to_core(self.layer.map_to_local(coords))
            });
            let (tile, placed) = (&used[index], |area: Aabb| area.plus(Aabb::at(center)));
            part.level.ladders.extend(tile.ladder.map(placed));
            part.level.belts.extend(tile.belts.iter().map(|belt| Belt {
                area: placed(belt.area),
                ..*belt
            }));
            if !tile.pieces.is_empty() {
                result.cells.push((center, index as u32));
            }
        }
        if !result.cells.is_empty() {
            part.level.tile_layers.push(Arc::new(result));
        }
        part
    }
}

fn block_of(coords: Vector2i) -> BlockKey {
    (coords.y >> 4, coords.x >> 5)
}
