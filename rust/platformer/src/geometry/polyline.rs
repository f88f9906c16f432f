//! Lines of two or more points that run from left to right, as floors do.

use super::{Span, Vec2};

pub fn span(line: &[Vec2]) -> Span {
    Span::new(line[0].x, line[line.len() - 1].x)
}

/// The end that something moving in `direction` leaves by.
pub fn end(line: &[Vec2], direction: f64) -> Vec2 {
    if direction > 0.0 {
        line[line.len() - 1]
    } else {
        line[0]
    }
}

pub fn segments(line: &[Vec2]) -> impl DoubleEndedIterator<Item = (Vec2, Vec2)> {
    line.windows(2).map(|pair| (pair[0], pair[1]))
}

/// The point at `x`, or the nearer end if the line stops short of it.
pub fn point_at(line: &[Vec2], x: f64) -> Vec2 {
    let x = span(line).clamp(x);
    let next = line
        .partition_point(|point| point.x < x)
        .clamp(1, line.len() - 1);
    let (a, b) = (line[next - 1], line[next]);
    let share = if b.x > a.x {
        (x - a.x) / (b.x - a.x)
    } else {
        0.0
    };
    Vec2::new(x, a.y + (b.y - a.y) * share)
}

pub fn closest_point(line: &[Vec2], to: Vec2) -> Vec2 {
    segments(line)
        .map(|(a, b)| {
            let along = (to - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
            a.lerp(b, along.clamp(0.0, 1.0))
        })
        .min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
        .unwrap_or(to)
}

/// The least y that it has between two columns, or at its nearer end if it stops short of them.
pub fn highest(line: &[Vec2], columns: Span) -> f64 {
    let corners = line
        .iter()
        .copied()
        .filter(|point| columns.contains(point.x));
    let ends = [columns.lo, columns.hi].map(|x| point_at(line, x));
    corners
        .chain(ends)
        .fold(f64::INFINITY, |y, point| y.min(point.y))
}

/// The part between two columns. A lip at either of them is left out.
pub fn part(line: &[Vec2], columns: Span) -> impl Iterator<Item = Vec2> {
    let inside = columns.inset(1e-6);
    let corners = line.iter().copied().filter(move |it| inside.contains(it.x));
    let [first, last] =
        [-1.0, 1.0].map(|end| point_at(line, inside.end(end)).with_x(columns.end(end)));
    [first].into_iter().chain(corners).chain([last])
}
