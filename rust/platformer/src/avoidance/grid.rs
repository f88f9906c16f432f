//! Finds what is near a point, at a cost that does not grow with the crowd.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::geometry::Aabb;

/// The most that one cell holds. More are on one spot than that only for a moment, as when a wave is
/// spawned, and the first few are enough to tell each of the rest that it has to move.
const CAPACITY: usize = 24;
/// The most cells that the largest thing is across.
const MAX_SPREAD: f64 = 4.0;

/// A spatial hash of indices.
pub(super) struct Grid {
    cell: f64,
    cells: FxHashMap<(i32, i32), SmallVec<[u32; 4]>>,
    /// The largest of the sizes that it was made for.
    pub reach: f64,
}

impl Grid {
    /// For queries of about these sizes.
    pub fn new(sizes: impl Iterator<Item = f64>) -> Self {
        let (count, sum, reach) = sizes.fold((0, 0.0, 0.0), |(count, sum, most), size| {
            (count + 1, sum + size, size.max(most))
        });
        let mean = sum / count.max(1) as f64;
        Self {
            cell: 2.0 * mean.max(reach / MAX_SPREAD).max(1.0),
            cells: FxHashMap::with_capacity_and_hasher(count, Default::default()),
            reach,
        }
    }

    pub fn insert(&mut self, area: Aabb, index: usize) {
        for key in self.keys(area) {
            let cell = self.cells.entry(key).or_default();
            if cell.len() < CAPACITY && cell.last() != Some(&(index as u32)) {
                cell.push(index as u32);
            }
        }
    }

    /// What may be in `area`. One that is in several cells comes several times.
    pub fn near(&self, area: Aabb) -> impl Iterator<Item = usize> {
        let cells = self.keys(area).filter_map(|key| self.cells.get(&key));
        cells.flatten().map(|it| *it as usize)
    }

    fn keys(&self, area: Aabb) -> impl Iterator<Item = (i32, i32)> + use<> {
        let [min, max] = [area.min, area.max].map(|it| (it / self.cell).floor());
        let columns = min.x as i32..=max.x as i32;
        (min.y as i32..=max.y as i32).flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}
