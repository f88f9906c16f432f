//! Questions about points and lines, asked of the terrain as it is, not as a body feels it.

use crate::geometry::{Aabb, Span, Vec2};

use super::{Kind, Terrain};

/// How far a contact that the engine reports may lie from the shape that caused it.
const CONTACT_SLACK: f64 = 0.25;

impl Terrain {
    /// Whether `point` is in or on a collider.
    pub fn is_occupied(&self, point: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::at(point), mask)
            .any(|piece| piece.kind != Kind::Hazard && piece.shape.contains(point, 0.0))
    }

    /// Whether a contact at `point` can be put down to a one-way piece.
    pub fn is_one_way_at(&self, point: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::at(point).grown(Vec2::splat(CONTACT_SLACK)), mask)
            .any(|piece| piece.kind.is_one_way() && piece.shape.contains(point, CONTACT_SLACK))
    }

    /// Whether a contact at `point` can be put down to the terrain.
    pub fn is_touched_at(&self, point: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::at(point).grown(Vec2::splat(CONTACT_SLACK)), mask)
            .any(|piece| piece.kind != Kind::Hazard && piece.shape.contains(point, CONTACT_SLACK))
    }

    /// The first top of a piece straight under `point`.
    pub fn floor_below(&self, point: Vec2, mask: u32) -> Option<Vec2> {
        let column = Span::at(point.x);
        let stride = self.grid().size.y;
        let mut top = point.y.max(self.bounds.min.y);
        while top <= self.bounds.max.y {
            let rows = Span::new(top, top + stride);
            if let Some(y) = self.floor_in(Aabb::new(column, rows), mask) {
                return Some(Vec2::new(point.x, y));
            }
            top = rows.hi;
        }
        None
    }

    /// The height of the highest top of a floor in `area`.
    pub(super) fn floor_in(&self, area: Aabb, mask: u32) -> Option<f64> {
        self.pieces_in(area, mask)
            .filter(|piece| piece.kind.is_floor())
            .filter_map(|piece| piece.shape.y_extent(area.x()))
            .map(|extent| extent.lo)
            .filter(|y| area.y().contains(*y))
            .min_by(f64::total_cmp)
    }
}
