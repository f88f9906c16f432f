//! Joins touching rectangles, which turns a wall of tiles into a handful of pieces.

use crate::geometry::{Aabb, Convex};

use super::Piece;

/// Rectangles this close count as touching: scaled tiles miss each other by a rounding error.
pub(super) const SEAM: f64 = 0.01;

/// Joins rectangles into rows, then rows into blocks. One-way rows stay apart: each is a floor.
pub(super) fn merged(pieces: Vec<Piece>) -> Vec<Piece> {
    let (rectangles, mut others): (Vec<Piece>, Vec<Piece>) = pieces
        .into_iter()
        .partition(|piece| piece.shape.is_rectangle());
    let mut blocks: Vec<Block> = rectangles
        .iter()
        .map(|piece| Block {
            material: piece.material(),
            area: piece.shape.bounds(),
            piece,
        })
        .collect();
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
    blocks.sort_by(|a, b| {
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
