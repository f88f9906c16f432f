//! Ways down that no free fall finds: along a face that is too steep to stand on and too flat to
//! fall past.

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::{Link, Neighborhood, SurfaceRef};
use crate::traversal::Traversal;
use crate::walker::Walker;
use crate::{limits, margins};

use super::slide::Slide;

/// One way of leaving a ledge, to be tried tick by tick.
pub struct Descent {
    pub from: SurfaceRef,
    pub start: Vec2,
    pub direction: f64,
    /// Whether to keep moving in `direction` when nothing is underfoot.
    pub presses_on: bool,
}

impl Descent {
    pub fn link(&self, around: &mut Neighborhood, walker: &Walker) -> Option<Link> {
        let mut track = vec![self.start];
        let mut at = self.start;
        let mut speed = 0.0;
        let mut is_resting = true;
        while track.len() as f64 * walker.dt < limits::MAX_AIR_TIME
            && at.y < self.start.y + walker.max_fall
        {
            speed = walker.gravity.pull(speed, walker.dt);
            let stride = if is_resting || self.presses_on {
                walker.stride()
            } else {
                0.0
            };
            let wanted = Vec2::new(stride * self.direction, speed * walker.dt);
            let next = advance(at, wanted, around, walker);
            if next.distance(at) < 1e-3 {
                return None;
            }
            is_resting = next.y < at.y + wanted.y;
            speed = (next.y - at.y) / walker.dt;
            at = next;
            track.push(at);
            if is_resting && let Some((to, end)) = self.floor_under(at, around, walker) {
                track.push(end);
                return Some(Link {
                    from: self.from.index,
                    to,
                    start: self.start,
                    end,
                    cost: (track.len() - 1) as f64 * walker.dt,
                    traversal: Traversal::Slide(Slide(track.into())),
                });
            }
        }
        None
    }

    fn floor_under(
        &self,
        at: Vec2,
        around: &mut Neighborhood,
        walker: &Walker,
    ) -> Option<(SurfaceRef, Vec2)> {
        let depth = (walker.stride() + margins::SIDE) * walker.max_slope + margins::EDGE;
        let below = Span::new(at.y, at.y + depth);
        (around.surfaces(Aabb::new(Span::at(at.x), below)))
            .filter(|(surface, _)| *surface != self.from)
            .map(|(surface, line)| (surface, line, polyline::point_at(line, at.x)))
            .filter(|(_, line, floor)| {
                below.contains(floor.y)
                    && polyline::span(line)
                        .inset(margins::ONE_WAY_EDGE)
                        .contains(at.x)
            })
            .min_by(|a, b| a.2.y.total_cmp(&b.2.y))
            .map(|(surface, _, floor)| (surface, floor - Vec2::Y * margins::LIFT))
    }
}

/// As much of `wanted` as is free: first sideways, then down.
fn advance(at: Vec2, wanted: Vec2, around: &mut Neighborhood, walker: &Walker) -> Vec2 {
    let area = Aabb::around([at, at + wanted]).grown(Vec2::splat(margins::SIDE));
    let obstacles = &around.near(area, Vec2::splat(walker.cell)).obstacles;
    let columns = |dx: f64| Span::between(at.x, at.x + dx).grown(margins::SIDE);
    let band = Span::new(at.y - margins::CEILING, at.y + margins::FLOOR);
    let dx = [wanted.x, wanted.x / 2.0, wanted.x / 8.0]
        .into_iter()
        .find(|dx| {
            !obstacles
                .iter()
                .any(|it| it.touches(Aabb::new(columns(*dx), band)))
        })
        .unwrap_or(0.0);
    let y = (obstacles.iter().filter_map(|it| it.y_extent(columns(dx))))
        .filter(|heights| heights.hi >= at.y)
        .map(|heights| heights.lo - margins::LIFT)
        .fold(at.y + wanted.y, f64::min);
    Vec2::new(at.x + dx, y.max(at.y))
}
