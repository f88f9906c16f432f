//! `NavTileTypes` and its entries.

use godot::classes::TileSet;
use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;

use crate::support::lenient::List;
use crate::support::settings::settings_resource;

/// The numbers are the `KIND_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileKind {
    Solid = 0,
    OneWay = 1,
    Slope = 2,
    HalfSlopeLow = 3,
    HalfSlopeHigh = 4,
    Ladder = 5,
    Hazard = 6,
    Empty = 7,
}

/// The plain values of one `NavTileOverride`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Override {
    pub source_id: i32,
    pub atlas_coords: Vector2i,
    pub alternative: i32,
    pub kind: i32,
    pub mirrored: bool,
}

settings_resource! {
    /// Tells a [NavGraph2D] what one tile is, whatever its collider says. See [NavTileTypes].
    class NavTileOverride(Override);

    /// The ID of the tile's source in the [TileSet].
    source_id: i32, get_source_id, set_source_id, [range = (0.0, 100.0, 1.0, or_greater)];
    /// The tile's place in that atlas.
    atlas_coords: Vector2i, get_atlas_coords, set_atlas_coords, [];
    /// The alternative tile that is meant, or -1 for all of them.
    alternative: i32, get_alternative, set_alternative, [range = (-1.0, 100.0, 1.0, or_greater)];
    /// What the tile is, as a `KIND_` constant.
    kind: i32, get_kind, set_kind, [enum = (Solid = 0, OneWay = 1, Slope = 2, HalfSlopeLow = 3, HalfSlopeHigh = 4, Ladder = 5, Hazard = 6, Empty = 7)];
    /// Makes a slope rise to the left. Flipping the cell turns it round again.
    mirrored: bool, is_mirrored, set_mirrored, [];

    impl {
        /// A full block.
        #[constant]
        const KIND_SOLID: i32 = TileKind::Solid as i32;
        /// A floor along the top of the cell that can be jumped through from below.
        #[constant]
        const KIND_ONE_WAY: i32 = TileKind::OneWay as i32;
        /// A 45° slope that rises to the right.
        #[constant]
        const KIND_SLOPE: i32 = TileKind::Slope as i32;
        /// The lower half of a 1:2 slope that rises to the right.
        #[constant]
        const KIND_HALF_SLOPE_LOW: i32 = TileKind::HalfSlopeLow as i32;
        /// The upper half of a 1:2 slope that rises to the right.
        #[constant]
        const KIND_HALF_SLOPE_HIGH: i32 = TileKind::HalfSlopeHigh as i32;
        /// A part of a ladder. Its collider, such as a one-way cap, still counts.
        #[constant]
        const KIND_LADDER: i32 = TileKind::Ladder as i32;
        /// Never to be touched: its collider, or the whole cell if it has none.
        #[constant]
        const KIND_HAZARD: i32 = TileKind::Hazard as i32;
        /// Nowhere to stand. Its collider still blocks walks and jumps.
        #[constant]
        const KIND_EMPTY: i32 = TileKind::Empty as i32;
    }
}

/// Marks tiles as ladders or hazards, or overrules their colliders, for a [NavGraph2D].
///
/// Most levels need none: the graph reads the tiles' collision polygons. An override that disagrees
/// with a collider is your word against the physics, and agents may fail on paths that rely on it.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct NavTileTypes {
    /// The [TileSet] that the overrides are for. Empty means the same tiles of every set in the level.
    #[export]
    #[var(set)]
    pub tile_set: Option<Gd<TileSet>>,
    /// One for each tile. One that names an alternative beats one for all of them.
    #[export]
    #[var(get, set)]
    overrides: List<Option<Gd<NavTileOverride>>>,
    /// The entries whose `changed` is passed on.
    connected: Vec<Gd<NavTileOverride>>,
    base: Base<Resource>,
}

#[godot_api]
impl NavTileTypes {
    /// Makes a tile, with all its alternatives, one of the `KIND_` constants of [NavTileOverride].
    #[func]
    fn set_kind(&mut self, source_id: i32, atlas_coords: Vector2i, kind: i32) {
        let new = Override {
            source_id,
            atlas_coords,
            kind,
            ..Override::default()
        };
        let is_same_tile = |entry: &Gd<NavTileOverride>| {
            let old = entry.bind().values;
            (old.source_id, old.atlas_coords, old.alternative)
                == (source_id, atlas_coords, new.alternative)
        };
        // New ones, since a duplicate of this resource shares the array's entries.
        let old = self
            .overrides
            .iter_shared()
            .flatten()
            .filter(is_same_tile)
            .last();
        let mirrored = old.as_ref().is_some_and(|old| old.bind().values.mirrored);
        let mut entry = NavTileOverride::new_gd();
        entry.bind_mut().values = Override { mirrored, ..new };
        let others = self
            .overrides
            .iter_shared()
            .filter(|it| old.is_none() || *it != old);
        self.set_overrides(others.chain([Some(entry)]).collect::<Array<_>>().into());
    }

    #[func]
    fn set_tile_set(&mut self, tile_set: Option<Gd<TileSet>>) {
        self.tile_set = tile_set;
        self.base_mut().emit_changed();
    }

    #[func]
    fn get_overrides(&self) -> List<Option<Gd<NavTileOverride>>> {
        self.overrides.clone()
    }

    #[func]
    fn set_overrides(&mut self, overrides: List<Option<Gd<NavTileOverride>>>) {
        let overrides = overrides.checked(self.to_gd(), "overrides", "a NavTileOverride");
        let pass_on = self.base().callable("emit_changed");
        for mut entry in self.connected.drain(..) {
            entry.disconnect("changed", &pass_on);
        }
        for mut entry in overrides.iter_shared().flatten() {
            if !entry.is_connected("changed", &pass_on) {
                entry.connect("changed", &pass_on);
                self.connected.push(entry);
            }
        }
        self.overrides = overrides;
        self.base_mut().emit_changed();
    }
}

impl NavTileTypes {
    /// An entry of an unknown kind is left out, with one warning in the name of `user`.
    pub fn checked(&self, user: &Gd<Node>) -> Vec<Override> {
        let check = |mut entry: Gd<NavTileOverride>| {
            let values = entry.bind().values;
            if values.kind().is_none() {
                let message = format!(
                    "tile {} has the kind {} in tile_types. Use a KIND_ constant of NavTileOverride",
                    values.atlas_coords, values.kind
                );
                entry.bind_mut().warnings.once(user, "kind", message);
            }
            values.kind().map(|_| values)
        };
        self.overrides
            .iter_shared()
            .flatten()
            .filter_map(check)
            .collect()
    }
}

impl Default for Override {
    fn default() -> Self {
        Self {
            source_id: 0,
            atlas_coords: Vector2i::ZERO,
            alternative: -1,
            kind: 0,
            mirrored: false,
        }
    }
}

impl Override {
    pub fn kind(&self) -> Option<TileKind> {
        use TileKind::*;
        let kinds = [
            Solid,
            OneWay,
            Slope,
            HalfSlopeLow,
            HalfSlopeHigh,
            Ladder,
            Hazard,
            Empty,
        ];
        kinds.into_iter().find(|kind| *kind as i32 == self.kind)
    }

    /// The collider that it stands for, in a cell of size 1 about the centre.
    pub fn outline(&self) -> Option<Vec<Vec2>> {
        let (left, right, bottom) = match self.kind()? {
            TileKind::Solid => (-0.5, -0.5, 0.5),
            TileKind::OneWay => (-0.5, -0.5, -0.25),
            TileKind::Slope => (0.5, -0.5, 0.5),
            TileKind::HalfSlopeLow => (0.5, 0.0, 0.5),
            TileKind::HalfSlopeHigh => (0.0, -0.5, 0.5),
            TileKind::Ladder | TileKind::Hazard | TileKind::Empty => return None,
        };
        let side = if self.mirrored { -0.5 } else { 0.5 };
        Some(
            [
                (-side, left),
                (side, right),
                (side, bottom),
                (-side, bottom),
            ]
            .map(Vec2::from)
            .to_vec(),
        )
    }
}
