//! Joins ladder tiles and areas into whole ladders.

use crate::geometry::{Aabb, Convex};

use super::merge::SEAM;

/// Columns first, and then neighbours of the same height, in an order that depends on them alone.
pub(super) fn merged(parts: &[Aabb]) -> Vec<Aabb> {
    // The hull rounds away the noise that would keep two tiles of one column apart.
    let rounded = parts.iter().filter_map(|part| Convex::hull(part.corners()));
    let mut ladders: Vec<Aabb> = rounded
        .filter(Convex::has_area)
        .map(|it| it.bounds())
        .collect();
    for axis in [1, 0] {
        let across = 1 - axis;
        ladders.sort_by(|a, b| {
            (a.min[across].total_cmp(&b.min[across]))
                .then(a.max[across].total_cmp(&b.max[across]))
                .then(a.min[axis].total_cmp(&b.min[axis]))
        });
        ladders.dedup_by(|next, run| {
            let is_in_line =
                (next.min[across], next.max[across]) == (run.min[across], run.max[across]);
            let joins = is_in_line && next.min[axis] <= run.max[axis] + SEAM;
            if joins {
                *run = run.union(*next);
            }
            joins
        });
    }
    ladders
}
