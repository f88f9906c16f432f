//! The engine's shapes as convex polygons.

use std::f64::consts::{PI, TAU};

use i_triangle::float::triangulatable::Triangulatable;

use super::{Convex, Vec2};

/// Sides of the polygon that stands in for a round body. A multiple of 8 gives it level, upright
/// and 45° sides, so it meets floors, walls and the commonest slope just where the circle does.
pub const BODY_SIDES: usize = 24;

/// How far, in pixels, round terrain may stick out of its true outline.
const ROUNDING_ERROR: f64 = 0.1;
/// A polygon with fewer sides does not stand for anything round.
pub const MIN_SIDES: usize = 8;
const MAX_SIDES: usize = 256;

/// Sides enough for round terrain of this radius.
pub fn sides_for(radius: f64) -> usize {
    let sides = PI / (radius / (radius + ROUNDING_ERROR)).acos();
    (sides as usize)
        .clamp(MIN_SIDES, MAX_SIDES)
        .next_multiple_of(8)
}

/// The corners of a polygon around an upright capsule centred on the origin. With a height of two
/// radii or less, that is a circle.
pub fn capsule(radius: f64, height: f64, sides: usize) -> Vec<Vec2> {
    let step = TAU / sides as f64;
    let reach = radius / (step / 2.0).cos();
    let half_shaft = (height / 2.0 - radius).max(0.0);
    (0..sides)
        .map(|side| Vec2::from_angle(step * (side as f64 + 0.5)) * reach)
        .map(|point| point + Vec2::new(0.0, half_shaft.copysign(point.y)))
        .collect()
}

/// Convex parts that cover what `outline` encloses. It may be concave, or touch or cross itself.
/// Parts without area are left out, as Godot leaves them out of tiles.
pub fn convex_parts(outline: &[Vec2]) -> Vec<Convex> {
    let Some(hull) = Convex::hull(outline.iter().copied()).filter(Convex::has_area) else {
        return Vec::new();
    };
    if (area(outline) - area(hull.points())).abs() < 1e-6 {
        return vec![hull];
    }
    let contour: Vec<[f64; 2]> = outline.iter().map(Vec2::to_array).collect();
    let parts = contour.triangulate().into_delaunay().to_convex_polygons();
    parts
        .into_iter()
        .filter_map(|part| Convex::hull(part.into_iter().map(Vec2::from_array)))
        .filter(Convex::has_area)
        .collect()
}

fn area(outline: &[Vec2]) -> f64 {
    let next = outline.iter().cycle().skip(1);
    outline
        .iter()
        .zip(next)
        .map(|(a, b)| a.perp_dot(*b))
        .sum::<f64>()
        .abs()
        / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covered_area(points: &[[f64; 2]]) -> f64 {
        let outline: Vec<Vec2> = points.iter().copied().map(Vec2::from_array).collect();
        convex_parts(&outline)
            .iter()
            .map(|part| area(part.points()))
            .sum()
    }

    #[test]
    fn parts_cover_what_an_outline_encloses_and_no_more() {
        let ell = [
            [0.0, 0.0],
            [4.0, 0.0],
            [4.0, 4.0],
            [8.0, 4.0],
            [8.0, 8.0],
            [0.0, 8.0],
        ];
        assert_eq!(covered_area(&ell), 48.0);
        assert_eq!(
            covered_area(&[[0.0, 0.0], [8.0, 8.0], [8.0, 0.0], [0.0, 8.0]]),
            32.0
        );
        assert_eq!(covered_area(&[[0.0, 0.0], [8.0, 0.0], [4.0, 0.0]]), 0.0);
    }

    #[test]
    fn a_capsule_is_exactly_as_wide_and_as_high_as_asked() {
        let shape = Convex::hull(capsule(7.0, 30.0, BODY_SIDES)).unwrap();
        assert_eq!(shape.bounds().size(), Vec2::new(14.0, 30.0));
    }
}
