//! Colliders that a tile layer's script changes in `_tile_data_runtime_update`.
//!
//! Godot does not give out the changed data, so the script's hooks are run again on a copy of it.
//! As in Godot, a cell is asked about again only when it is painted or the layer emits `changed`,
//! which `notify_runtime_tile_data_update` makes it do.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::{
    Engine, PlaceholderTexture2D, TileData, TileMapLayer, TileSet, TileSetAtlasSource,
};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::FxHashMap;

use super::tile::{Polygon, TileId};
use crate::support::signals;

const USE_HOOK: &str = "_use_tile_data_runtime_update";
const UPDATE_HOOK: &str = "_tile_data_runtime_update";

/// For each cell, the tile that was there, and its polygons if the script changed them.
type Answers = FxHashMap<Vector2i, (TileId, Option<Arc<[Polygon]>>)>;

/// By layer. A layer has an entry once its `changed` is connected.
static ANSWERS: Mutex<BTreeMap<InstanceId, Arc<Answers>>> = Mutex::new(BTreeMap::new());

/// The hooks of a layer's script, or those of its `TileMap`'s.
pub struct Hooks {
    owner: InstanceId,
    /// A `TileMap`'s hooks take the layer's index first.
    prefix: Vec<Variant>,
}

/// A tile set with the layers of another, to hold tile data that scripts may change.
struct Scratch {
    atlas: Gd<TileSetAtlasSource>,
    _tile_set: Gd<TileSet>,
}

impl Hooks {
    /// `None` if it has none, or in the editor if their script runs only in the game.
    pub fn of(layer: &Gd<TileMapLayer>) -> Option<Self> {
        let has_hooks = |node: &Gd<Node>| {
            let runs = |is_tool: bool| is_tool || !Engine::singleton().is_editor_hint();
            node.get_script()
                .is_some_and(|script| runs(script.is_tool()))
                && node.has_method(USE_HOOK)
                && node.has_method(UPDATE_HOOK)
        };
        if has_hooks(&layer.clone().upcast()) {
            return Some(Self {
                owner: layer.instance_id(),
                prefix: Vec::new(),
            });
        }
        let map = layer
            .get_parent()
            .filter(|it| it.is_class("TileMap") && has_hooks(it))?;
        let index = layer.get_index_ex().include_internal(true).done();
        let is_its_own = !map.get_children().contains(&layer.clone().upcast::<Node>());
        is_its_own.then(|| Self {
            owner: map.instance_id(),
            prefix: vec![index.to_variant()],
        })
    }

    /// The polygons of those `cells` whose colliders the script changes. The script runs in here.
    pub fn changed_cells(
        &self,
        layer: &Gd<TileMapLayer>,
        tile_set: &Gd<TileSet>,
        cells: Vec<(Vector2i, TileId)>,
    ) -> FxHashMap<Vector2i, Arc<[Polygon]>> {
        let (id, old) = (layer.instance_id(), answers_for(layer));
        let mut scratch = None;
        let answer = |(cell, tile): (Vector2i, TileId)| match old.get(&cell) {
            Some(known) if known.0 == tile => (cell, known.clone()),
            _ => (cell, (tile, self.ask(cell, tile, tile_set, &mut scratch))),
        };
        let new: Arc<Answers> = Arc::new(cells.into_iter().map(answer).collect());
        answers().insert(id, new.clone());
        let changed = new
            .iter()
            .filter_map(|(cell, it)| Some((*cell, it.1.clone()?)));
        changed.collect()
    }

    fn ask(
        &self,
        cell: Vector2i,
        tile: TileId,
        tile_set: &Gd<TileSet>,
        scratch: &mut Option<Scratch>,
    ) -> Option<Arc<[Polygon]>> {
        self.call(USE_HOOK, vslice![cell])
            .filter(Variant::booleanize)?;
        let (original, _) = tile.data(tile_set)?;
        let atlas = &mut scratch.get_or_insert_with(|| Scratch::like(tile_set)).atlas;
        let alternative = atlas.create_alternative_tile(Vector2i::ZERO);
        let copy: Gd<TileData> = atlas.get_tile_data(Vector2i::ZERO, alternative)?;
        copy_properties(&original, &mut copy.clone().upcast(), |_| true);
        let before = Polygon::all_of(&original, tile_set);
        self.call(UPDATE_HOOK, vslice![cell, copy]);
        let after = Polygon::all_of(&copy, tile_set);
        atlas.remove_alternative_tile(Vector2i::ZERO, alternative);
        (after != before).then(|| after.into())
    }

    fn call(&self, hook: &str, arguments: &[Variant]) -> Option<Variant> {
        let mut owner = Gd::<Node>::try_from_instance_id(self.owner).ok()?;
        owner
            .try_call(hook, &[&self.prefix, arguments].concat())
            .ok()
    }
}

impl Scratch {
    fn like(original: &Gd<TileSet>) -> Self {
        let mut tile_set = TileSet::new_gd();
        let is_a_layer = |name: &str| name.contains("_layer_") || name.starts_with("terrain_set_");
        copy_properties(original, &mut tile_set.clone().upcast(), is_a_layer);
        let (mut atlas, mut texture) =
            (TileSetAtlasSource::new_gd(), PlaceholderTexture2D::new_gd());
        texture.set_size(atlas.get_texture_region_size().to_vector2());
        atlas.set_use_texture_padding(false);
        atlas.set_texture(&texture);
        atlas.create_tile(Vector2i::ZERO);
        tile_set.add_source(&atlas);
        Self {
            atlas,
            _tile_set: tile_set,
        }
    }
}

/// The polygons that the script gave `cell` when a graph last read it, if it changed them.
pub fn last_seen(layer: &Gd<TileMapLayer>, cell: Vector2i) -> Option<Arc<[Polygon]>> {
    answers().get(&layer.instance_id())?.get(&cell)?.1.clone()
}

/// Has every script asked again, as its answers may have changed while the level was set up.
pub fn forget() {
    answers().values_mut().for_each(|it| *it = Arc::default());
}

fn answers_for(layer: &Gd<TileMapLayer>) -> Arc<Answers> {
    let id = layer.instance_id();
    let mut all = answers();
    if !all.contains_key(&id) {
        all.retain(|other, _| other.lookup_validity());
        signals::on(layer, "changed", move |_| {
            drop(answers().insert(id, Arc::default()))
        });
    }
    all.entry(id).or_default().clone()
}

fn copy_properties(from: &Object, to: &mut Gd<Object>, is_wanted: impl Fn(&str) -> bool) {
    for property in from.get_property_list().iter_shared() {
        let name = property.at("name").to_string();
        let usage: PropertyUsageFlags = property.at("usage").to();
        if usage.is_set(PropertyUsageFlags::STORAGE) && is_wanted(&name) {
            to.set(&name, &from.get(&name));
        }
    }
}

fn answers() -> MutexGuard<'static, BTreeMap<InstanceId, Arc<Answers>>> {
    ANSWERS.lock().unwrap_or_else(PoisonError::into_inner)
}
