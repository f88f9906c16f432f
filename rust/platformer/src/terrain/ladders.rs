//! Joins ladder tiles and areas into whole ladders.

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Convex};

use super::merge::SEAM;

/// Cells between two parts of one ladder. Areas are often drawn a little smaller than their cells.
const RUNG_GAP: f64 = 0.25;

/// Columns first, and then neighbours of the same height, in an order that depends on them alone.
pub(super) fn merged(parts: &[Aabb], cell_size: f64) -> Vec<Aabb> {
    // The hull rounds away the noise that would keep two tiles of one column apart.
    let rounded = parts.iter().filter_map(|part| Convex::hull(part.corners()));
    let mut ladders: Vec<Aabb> = rounded
        .filter(Convex::has_area)
        .map(|it| it.bounds())
        .collect();
    for (axis, gap) in [(1, RUNG_GAP * cell_size), (0, SEAM)] {
        let across = 1 - axis;
        sort_by(&mut ladders, |a, b| {
            (a.min[across].total_cmp(&b.min[across]))
                .then(a.max[across].total_cmp(&b.max[across]))
                .then(a.min[axis].total_cmp(&b.min[axis]))
        });
        ladders.dedup_by(|next, run| {
            let is_in_line =
                (next.min[across], next.max[across]) == (run.min[across], run.max[across]);
            let joins = is_in_line && next.min[axis] <= run.max[axis] + gap;
            if joins {
                *run = run.union(*next);
            }
            joins
        });
    }
    ladders
}
