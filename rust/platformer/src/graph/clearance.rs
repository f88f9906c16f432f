//! Whether a body has room where it is, and whether anything can come to disturb it.

use crate::geometry::{Aabb, Convex, Vec2, polyline};
use crate::margins;
use crate::terrain::Terrain;

use super::{Graph, NavLocation};

/// Pixels by which a body may be in a wall, and still be pushed out of the side that it came in by.
const SHALLOW: f64 = 0.5;
/// Cells around a body in which something that moves may soon be upon it.
const BERTH: f64 = 4.0;

impl Terrain {
    /// Whether a body with `outline` at `feet` is well inside a wall.
    pub(crate) fn buries(&self, outline: &Convex, feet: Vec2, mask: u32) -> bool {
        let core = outline.bounds().grown(Vec2::splat(-SHALLOW));
        self.pieces_in(core.plus(Aabb::at(feet)), mask)
            .any(|piece| {
                piece.kind.is_wall()
                    && (piece.shape.plus(&outline.reflected())).contains(feet, -SHALLOW)
            })
    }
}

impl Graph {
    /// The place that holds up a body at `feet`: a floor that it has not stepped off, or if it
    /// `is_hanging` a ladder.
    pub(crate) fn footing_at(&self, feet: Vec2, is_hanging: bool) -> Option<NavLocation> {
        let is_over = |it: &NavLocation| {
            (polyline::span(self.line(it.surface)).grown(margins::LEVEL)).contains(feet.x)
        };
        let rung = is_hanging.then(|| self.location_on_ladder(feet)).flatten();
        rung.or_else(|| self.location_under(feet).filter(is_over))
    }

    /// `feet`, or the nearest place to stand if there is no room for the body there.
    pub(crate) fn unburied(&self, feet: Vec2) -> Vec2 {
        let (outline, mask) = (
            &self.walker.in_stance(true).outline,
            self.walker.spec().mask,
        );
        (self.terrain.buries(outline, feet, mask))
            .then(|| self.closest_location(feet))
            .flatten()
            .map_or(feet, |it| self.position(it) - Vec2::Y * margins::PUT_DOWN)
    }

    /// Whether nothing that is known to move comes near a body at `feet`.
    pub fn is_still_around(&self, feet: Vec2) -> bool {
        let body = self.walker.outline.bounds().plus(Aabb::at(feet));
        let around = body.grown(Vec2::splat(BERTH * self.walker.cell));
        self.terrain.tracks_in(around).next().is_none()
            && self.terrain.moment().is_none_or(|moment| {
                let running = moment.running.iter().map(|it| it.mover.sweep);
                let loose = moment.loose.iter().map(|it| it.range.union(it.here));
                !running.chain(loose).any(|it| it.overlaps(around))
            })
    }
}
