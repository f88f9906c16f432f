//! The grid that terrain and graphs are stored in, and rebaked by.

use super::{Aabb, Vec2};

/// Wide, because a chunk's side cuts floors in two and its top does not.
const CELLS: Vec2 = Vec2::new(32.0, 16.0);

/// Sorts row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkKey {
    pub row: i32,
    pub column: i32,
}

impl ChunkKey {
    /// No place in a level: it stands for the ladders and decks that are laid over the chunks.
    pub const OVERLAY: Self = Self {
        row: i32::MAX,
        column: i32::MAX,
    };
}

/// Turns positions into chunks, and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChunkGrid {
    pub size: Vec2,
}

impl ChunkGrid {
    pub fn new(cell_size: f64) -> Self {
        Self {
            size: CELLS * cell_size,
        }
    }

    pub fn key_at(self, point: Vec2) -> ChunkKey {
        // `f64::floor` is a call into the C library on the processors that the library is built for.
        let floor = |it: f64| (it as i32).saturating_sub(i32::from(it < f64::from(it as i32)));
        let index = point / self.size;
        ChunkKey {
            row: floor(index.y),
            column: floor(index.x),
        }
    }

    pub fn area(self, key: ChunkKey) -> Aabb {
        let corner = Vec2::new(key.column.into(), key.row.into());
        Aabb {
            min: corner * self.size,
            max: (corner + 1.0) * self.size,
        }
    }

    /// The chunks that `area` touches, in order.
    pub fn keys_in(self, area: Aabb) -> impl Iterator<Item = ChunkKey> {
        let (first, last) = (self.key_at(area.min), self.key_at(area.max));
        (first.row..=last.row).flat_map(move |row| {
            (first.column..=last.column).map(move |column| ChunkKey { row, column })
        })
    }
}
