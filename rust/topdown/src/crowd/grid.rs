//! A spatial hash of points, made anew on each tick.

use glam::I64Vec2;

use crate::space::Vec2;

/// Finds the points near a point.
#[derive(Default)]
pub struct Grid {
    cell_size: f64,
    /// Where each bucket's entries begin, and one more for the end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    position: glam::Vec2,
    index: u32,
}

/// The hash wraps the plane on to a square of this many cells a side.
const SIDE: i64 = 64;

impl Grid {
    pub fn rebuild(&mut self, cell_size: f64, points: impl Iterator<Item = (usize, Vec2)> + Clone) {
        self.cell_size = cell_size;
        self.starts.clear();
        self.starts.resize((SIDE * SIDE + 1) as usize, 0);
        for (_, point) in points.clone() {
            let bucket = bucket(self.cell(point));
            self.starts[bucket] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(total as usize, Entry::default());
        for (index, point) in points {
            let bucket = bucket(self.cell(point));
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] = Entry {
                position: point.as_vec2(),
                index: index as u32,
            };
        }
    }

    /// Visits the index of each point that was within `range`.
    pub fn visit(&self, centre: Vec2, range: f64, mut visit: impl FnMut(usize)) {
        if self.entries.is_empty() {
            return;
        }
        let low = self.cell(centre - range);
        let high = self.cell(centre + range).min(low + SIDE - 1);
        let (centre, limit) = (centre.as_vec2(), (range * range) as f32);
        for y in low.y..=high.y {
            let [first, last, row] = [low.x, high.x, 0].map(|x| bucket(I64Vec2::new(x, y)));
            // A row of buckets is one run of entries, or two where the hash wraps.
            let runs = if first <= last {
                [(first, last + 1), (0, 0)]
            } else {
                [(first, row + SIDE as usize), (row, last + 1)]
            };
            for (start, end) in runs {
                for entry in &self.entries[self.starts[start] as usize..self.starts[end] as usize] {
                    if entry.position.distance_squared(centre) <= limit {
                        visit(entry.index as usize);
                    }
                }
            }
        }
    }

    fn cell(&self, point: Vec2) -> I64Vec2 {
        (point / self.cell_size).floor().as_ivec2().as_i64vec2()
    }
}

fn bucket(cell: I64Vec2) -> usize {
    ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
}
