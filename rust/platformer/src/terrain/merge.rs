//! Joins touching rectangles, which turns a wall of tiles into a handful of pieces.

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Convex, Vec2};

use super::Piece;

/// Rectangles this close count as touching: scaled tiles miss each other by a rounding error.
pub(super) const SEAM: f64 = 0.01;

/// Joins rectangles into rows, then rows into blocks. One-way rows stay apart: each is a floor.
/// Each piece comes with how far to move it.
pub(super) fn merged<'a>(pieces: impl Iterator<Item = (&'a Piece, Vec2)>) -> Vec<Piece> {
    let (mut blocks, mut others) = (Vec::new(), Vec::new());
    for (piece, offset) in pieces {
        if piece.shape.is_rectangle() {
            blocks.push(Block {
                material: piece.material(),
                area: piece.shape.bounds().plus(Aabb::at(offset)),
                piece,
            });
        } else {
            others.push(Piece {
                shape: piece.shape.translated(offset),
                ..*piece
            });
        }
    }
    join_along(0, &mut blocks);
    join_along(1, &mut blocks);
    others.extend(blocks.iter().map(|block| Piece {
        shape: Convex::rectangle(block.area),
        ..*block.piece
    }));
    others
}

struct Block<'a> {
    material: [u32; 5],
    area: Aabb,
    piece: &'a Piece,
}

fn join_along(axis: usize, blocks: &mut Vec<Block>) {
    let across = 1 - axis;
    sort_by(blocks, |a, b| {
        (a.area.min[across].total_cmp(&b.area.min[across]))
            .then_with(|| a.area.max[across].total_cmp(&b.area.max[across]))
            .then_with(|| a.material.cmp(&b.material))
            .then_with(|| a.area.min[axis].total_cmp(&b.area.min[axis]))
    });
    blocks.dedup_by(|next, run| {
        let joins = next.material == run.material
            && next.area.min[across] == run.area.min[across]
            && next.area.max[across] == run.area.max[across]
            && next.area.min[axis] <= run.area.max[axis] + SEAM
            && !(axis == 1 && run.piece.kind.is_one_way());
        if joins {
            run.area = run.area.union(next.area);
        }
        joins
    });
}
