//! Which tile is in each cell of a layer, and which cells differ from an earlier reading.

use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::tile::TileId;

/// The bytes of `tile_map_data`: a version, and then six little-endian 16-bit numbers for each cell.
const HEADER_BYTES: usize = 2;
const CELL_BYTES: usize = 12;
/// The source of a cell that was erased in this frame.
const ERASED: i32 = u16::MAX as i32;

type Record = [u8; CELL_BYTES];

/// A layer's cells at one moment.
pub enum Cells {
    /// Forty times quicker to get than a list, but with coordinates of 16 bits.
    Packed(PackedByteArray),
    Listed(Vec<(Vector2i, TileId)>),
}

impl Cells {
    /// Reads `layer`. If it can tell, it also gives the cells that are not as in `before`.
    pub fn read(layer: &Gd<TileMapLayer>, before: Option<&Self>) -> (Self, Option<Vec<Vector2i>>) {
        if let Some(Self::Packed(old)) = before {
            let new = layer.get_tile_map_data_as_array();
            let (mut changed, added) = difference(records(old), records(&new));
            // A cell whose coordinates have wrapped round is not where it says.
            let is_there = |(at, id): (Vector2i, TileId)| {
                id.source == ERASED || layer.get_cell_source_id(at) == id.source
            };
            if added.iter().map(decode).all(is_there) {
                changed.extend(added.iter().map(coords));
                return (Self::Packed(new), Some(changed));
            }
        }
        let used = layer.get_used_rect();
        let corners = [used.position.x, used.position.y, used.end().x, used.end().y];
        if corners.into_iter().all(|it| i16::try_from(it).is_ok()) {
            return (Self::Packed(layer.get_tile_map_data_as_array()), None);
        }
        let cell = |at: Vector2i| {
            let id = TileId {
                source: layer.get_cell_source_id(at),
                atlas: layer.get_cell_atlas_coords(at),
                alternative: layer.get_cell_alternative_tile(at),
            };
            (at, id)
        };
        let cells = layer.get_used_cells().iter_shared().map(cell).collect();
        (Self::Listed(cells), None)
    }

    pub fn for_each(&self, mut visit: impl FnMut(Vector2i, TileId)) {
        match self {
            Self::Packed(bytes) => (records(bytes).iter().map(decode))
                .filter(|(_, id)| id.source != ERASED)
                .for_each(|(at, id)| visit(at, id)),
            Self::Listed(cells) => cells.iter().for_each(|(at, id)| visit(*at, *id)),
        }
    }
}

fn records(bytes: &PackedByteArray) -> &[Record] {
    let cells = bytes.as_slice().get(HEADER_BYTES..).unwrap_or_default();
    cells.as_chunks().0
}

fn word(record: &Record, index: usize) -> u16 {
    u16::from_le_bytes([record[2 * index], record[2 * index + 1]])
}

fn coords(record: &Record) -> Vector2i {
    let [x, y] = [0, 1].map(|index| word(record, index) as i16);
    Vector2i::new(x.into(), y.into())
}

fn decode(record: &Record) -> (Vector2i, TileId) {
    let id = TileId {
        source: word(record, 2).into(),
        atlas: Vector2i::new(word(record, 3).into(), word(record, 4).into()),
        alternative: word(record, 5).into(),
    };
    (coords(record), id)
}

/// The cells of `old` that have changed or gone, and the records that are new. Godot lists cells in
/// the order in which they came. In any other order, more count as both gone and new.
fn difference<'a>(old: &[Record], mut new: &'a [Record]) -> (Vec<Vector2i>, &'a [Record]) {
    let mut changed = Vec::new();
    for record in old {
        match new.split_first() {
            Some((next, rest)) if next == record => new = rest,
            Some((next, rest)) if coords(next) == coords(record) => {
                changed.push(coords(record));
                new = rest;
            }
            _ if decode(record).1.source == ERASED => {}
            _ => changed.push(coords(record)),
        }
    }
    (changed, new)
}
