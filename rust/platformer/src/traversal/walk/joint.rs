//! Whether a walker that reaches the end of one floor carries on along another.

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::Obstacle;
use crate::walker::Walker;

use crate::margins;

/// A crack that even a level walk crosses.
const CRACK: f64 = 0.15;

/// How far from a floor's end the next one can begin.
pub fn reach(walker: &Walker) -> Vec2 {
    let rise = walker.max_lip + 2.0 * margins::LEVEL;
    Vec2::new(widest_gap(rise, walker), rise)
}

/// Where a walker that leaves `end` in `direction` gets onto `line`, if it is near enough.
pub fn entry(walker: &Walker, end: Vec2, direction: f64, line: &[Vec2]) -> Option<Vec2> {
    let entry = polyline::point_at(line, end.x);
    let goes_on = (polyline::end(line, direction).x - end.x) * direction > 1e-6;
    let apart = (entry - end).abs();
    (goes_on && apart.y <= reach(walker).y && apart.x <= widest_gap(apart.y, walker))
        .then_some(entry)
}

/// Whether there is room to rise from the lower of two such points and move across to the higher.
pub fn has_room<'a>(
    end: Vec2,
    entry: Vec2,
    direction: f64,
    mut obstacles: impl Iterator<Item = &'a Obstacle>,
) -> bool {
    // The floors themselves must not count as being in the way.
    const OFF_THE_FLOOR: f64 = 0.3;
    let (low, high, away) = if end.y > entry.y {
        (end, entry, -direction)
    } else {
        (entry, end, direction)
    };
    let top = high.y - margins::HEADROOM * 0.75;
    if low.y - high.y < OFF_THE_FLOOR {
        // On a slope, the tip of a ceiling leaves no more than a crack.
        let (columns, heights) = (
            Span::between(low.x, high.x),
            Span::new(top, low.y + OFF_THE_FLOOR),
        );
        let is_ceiling = |it: &Obstacle| {
            it.one_way_lean.is_none()
                && it.y_extent(columns).is_some_and(|extent| {
                    extent.lo < top - OFF_THE_FLOOR && heights.contains(extent.hi)
                })
        };
        return columns.length() < 1e-6 || !obstacles.any(is_ceiling);
    }
    let column = Aabb::new(
        Span::at(low.x + away * 0.05),
        Span::new(top, low.y - OFF_THE_FLOOR),
    );
    let bridge = Aabb::new(Span::between(column.min.x, high.x), Span::at(top));
    // The side of a one-way slope or corner stops a body as a wall does.
    !obstacles.any(|it| it.one_way_lean != Some(0.0) && (it.touches(column) || it.touches(bridge)))
}

/// A lip may lean, but only too steeply to be a floor itself.
fn widest_gap(rise: f64, walker: &Walker) -> f64 {
    CRACK + rise / walker.max_slope.max(0.5)
}
