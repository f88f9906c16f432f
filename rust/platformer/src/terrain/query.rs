//! Questions about points and lines, asked of the terrain as it is, not as a body feels it.

use crate::geometry::{Aabb, Span, Vec2};

use super::{Kind, Terrain};

/// How far a contact that the engine reports may lie from the shape that caused it.
const CONTACT_SLACK: f64 = 0.25;

impl Terrain {
    /// Whether `point` is in or on a piece of any kind.
    pub fn is_occupied(&self, point: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::at(point), mask)
            .any(|piece| piece.shape.contains(point, 0.0))
    }

    /// Whether a contact at `point` can be put down to a one-way piece.
    pub fn is_one_way_at(&self, point: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::at(point).grown(Vec2::splat(CONTACT_SLACK)), mask)
            .any(|piece| piece.kind.is_one_way() && piece.shape.contains(point, CONTACT_SLACK))
    }

    /// The first top of a piece straight under `point`.
    pub fn floor_below(&self, point: Vec2, mask: u32) -> Option<Vec2> {
        let column = Span::at(point.x);
        let stride = self.grid().size.y;
        let mut top = point.y.max(self.bounds.min.y);
        while top <= self.bounds.max.y {
            let rows = Span::new(top, top + stride);
            let floor = self
                .pieces_in(Aabb::new(column, rows), mask)
                .filter(|piece| piece.kind != Kind::Blocker)
                .filter_map(|piece| piece.shape.y_extent(column))
                .map(|extent| extent.lo)
                .filter(|y| rows.contains(*y))
                .min_by(f64::total_cmp);
            if let Some(y) = floor {
                return Some(Vec2::new(point.x, y));
            }
            top = rows.hi;
        }
        None
    }

    /// Whether only one-way pieces, or none, lie between two points.
    pub fn is_line_clear(&self, from: Vec2, to: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::around([from, to]), mask)
            .all(|piece| piece.kind.is_one_way() || piece.shape.clip(from, to, |_| 0.0).is_none())
    }
}
