//! Finds the way from the end of a floor onto a face.

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::Obstacle;
use crate::margins;
use crate::walker::Walker;

use super::Face;

/// Pixels from the end of a floor within which a face is got onto. In a sharp wedge it stops short.
pub(super) const REACH: f64 = 4.0;
/// Pixels that the way keeps from things.
const CLEARANCE: f64 = 0.03;

/// From the end of `floor` that lies in `direction` to `face`, by one corner.
pub(super) fn way(
    floor: &[Vec2],
    direction: f64,
    face: &Face,
    obstacles: &[&Obstacle],
    walker: &Walker,
) -> Option<[Vec2; 3]> {
    let end = polyline::end(floor, direction);
    let hold = polyline::closest_point(face.points(), end - Vec2::Y * margins::SIDE);
    // A round body rolls off the very end of a corner.
    let inset = margins::ONE_WAY_EDGE.max(0.04 * walker.size().x);
    let span = polyline::span(floor);
    if hold.distance(end) > REACH || span.length() < margins::EDGE {
        return None;
    }
    let x = walker.steady_x(floor, span.inset(inset).clamp(hold.x));
    let around = Span::at(x).grown(margins::SIDE + 0.02);
    let stand = Vec2::new(x, polyline::highest(floor, around) - margins::LIFT);
    let is_clear = |a: Vec2, b: Vec2| !obstacles.iter().any(|it| is_in_the_way(it, a, b));
    let corners = [hold, stand.with_y(hold.y), stand.with_x(hold.x)];
    let corner = (corners.into_iter()).find(|it| is_clear(stand, *it) && is_clear(*it, hold))?;
    Some([stand, corner, hold])
}

fn is_in_the_way(obstacle: &Obstacle, a: Vec2, b: Vec2) -> bool {
    let bounds = obstacle.bounds.grown(Vec2::splat(CLEARANCE));
    let is_floor = obstacle.one_way_lean.is_some() && obstacle.valve.is_none();
    !is_floor && bounds.overlaps(Aabb::around([a, b])) && obstacle.is_crossed(a, b, |_| CLEARANCE)
}
