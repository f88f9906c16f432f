//! Questions about points and lines, asked of the terrain as it is, not as a body feels it.

use crate::geometry::{Aabb, Span, Vec2};

use super::{Kind, Terrain};

/// How far a contact that the engine reports may lie from the shape that caused it.
const CONTACT_SLACK: f64 = 0.25;

/// Cells around a point inside the terrain in which a floor is looked for.
const BURIED_REACH: i32 = 2;

/// Why a point means no floor, whatever the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NoFloor {
    Buried,
    Void,
}

impl Terrain {
    /// Whether `point` is in or on a collider.
    pub fn is_occupied(&self, point: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::at(point), mask)
            .any(|piece| !piece.kind.is_keep_out() && piece.shape.contains(point, 0.0))
    }

    /// Whether a contact at `point` can be put down to a one-way piece.
    pub fn is_one_way_at(&self, point: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::at(point).grown(Vec2::splat(CONTACT_SLACK)), mask)
            .any(|piece| piece.kind.is_one_way() && piece.shape.contains(point, CONTACT_SLACK))
    }

    /// Whether a contact at `point` can be put down to the terrain.
    pub fn is_touched_at(&self, point: Vec2, mask: u32) -> bool {
        self.pieces_in(Aabb::at(point).grown(Vec2::splat(CONTACT_SLACK)), mask)
            .any(|piece| !piece.kind.is_keep_out() && piece.shape.contains(point, CONTACT_SLACK))
    }

    /// The trigger of a spring whose bounds touch `area`.
    pub(crate) fn spring_in(&self, area: Aabb) -> Option<Aabb> {
        self.pieces_in(area, u32::MAX)
            .find(|piece| matches!(piece.kind, Kind::Spring { .. }))
            .map(|piece| piece.shape.bounds())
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

    /// The floor below `point`, or the nearest if it is inside the terrain.
    pub(crate) fn floor_for(&self, point: Vec2, mask: u32) -> Result<Vec2, NoFloor> {
        if !self.is_occupied(point, mask) {
            return self.floor_below(point, mask).ok_or(NoFloor::Void);
        }
        let cell = self.cell_size;
        let steps = || (-2 * BURIED_REACH..=2 * BURIED_REACH).map(|it| f64::from(it) * cell / 2.0);
        let around = steps().flat_map(|y| steps().map(move |x| point + Vec2::new(x, y - 0.5)));
        (around.filter(|it| !self.is_occupied(*it, mask)))
            .filter_map(|it| self.floor_below(it, mask))
            .filter(|it| it.distance(point) <= f64::from(BURIED_REACH) * cell)
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
            .ok_or(NoFloor::Buried)
    }

    pub(crate) fn is_hazard_at(&self, point: Vec2) -> bool {
        self.pieces_in(Aabb::at(point), u32::MAX)
            .any(|piece| piece.kind == Kind::Hazard && piece.shape.contains(point, 0.0))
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
