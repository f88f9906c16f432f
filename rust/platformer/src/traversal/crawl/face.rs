//! A stretch of wall or ceiling, measured along its length.

use std::sync::Arc;

use crate::geometry::{Aabb, Span, Vec2, polyline};

/// Pixels to either side over which the normal is taken, so that a bump does not jerk a sprite round.
const SMOOTHING: f64 = 2.0;
/// Pixels by which one tick's straight move may cut a corner.
const CORNER_CUT: f64 = 0.1;

/// Where the feet go on a stretch of wall or ceiling. It runs clockwise round the solid, and its two
/// ends are apart. Places on it are distances from its start.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    points: Arc<[Vec2]>,
    pub length: f64,
    pub bounds: Aabb,
}

impl Face {
    /// There must be two or more `points`.
    pub fn new(points: &[Vec2]) -> Self {
        Self {
            length: polyline::segments(points).map(|(a, b)| a.distance(b)).sum(),
            bounds: Aabb::around(points.iter().copied()),
            points: points.into(),
        }
    }

    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    pub fn ends(&self) -> [Vec2; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    /// The nearer end for a distance that is off it.
    pub fn point_at(&self, distance: f64) -> Vec2 {
        let mut left = distance.max(0.0);
        for (a, b) in polyline::segments(&self.points) {
            let length = a.distance(b);
            if left < length {
                return a.lerp(b, left / length);
            }
            left -= length;
        }
        self.ends()[1]
    }

    /// The distance of the place that is nearest to `point`.
    pub fn distance_of(&self, point: Vec2) -> f64 {
        let (mut before, mut best) = (0.0, (f64::INFINITY, 0.0));
        for (a, b) in polyline::segments(&self.points) {
            let length = a.distance(b);
            let along = Span::new(0.0, length).clamp((point - a).dot(b - a) / length);
            let off = a.lerp(b, along / length).distance_squared(point);
            if off < best.0 {
                best = (off, before + along);
            }
            before += length;
        }
        best.1
    }

    /// Points away from the solid.
    pub fn normal_at(&self, distance: f64) -> Vec2 {
        let chord = self.point_at(distance + SMOOTHING) - self.point_at(distance - SMOOTHING);
        Vec2::ZERO - chord.normalize_or(Vec2::X).perp()
    }

    /// The bends between two places, each after its distance, in order from `from`.
    pub fn corners(&self, from: f64, to: f64) -> Vec<(f64, Vec2)> {
        let way = Span::between(from, to).inset(1e-6);
        let all = polyline::segments(&self.points).scan(0.0, |distance, (a, b)| {
            *distance += a.distance(b);
            Some((*distance, b))
        });
        let mut corners: Vec<_> = all.filter(|it| way.lo < it.0 && it.0 < way.hi).collect();
        if to < from {
            corners.reverse();
        }
        corners
    }

    /// How far from `from` toward `to` one straight move can go, without cutting into a corner.
    pub fn straight_run(&self, from: f64, to: f64) -> f64 {
        let (start, corners) = (self.point_at(from), self.corners(from, to));
        let keeps_close = |end: &f64| {
            let chord = [start, self.point_at(*end)];
            (corners
                .iter()
                .filter(|it| (it.0 - from).abs() < (end - from).abs()))
            .all(|it| polyline::closest_point(&chord, it.1).distance(it.1) <= CORNER_CUT)
        };
        let mut ends = [to].into_iter().chain(corners.iter().rev().map(|it| it.0));
        ends.find(keeps_close).unwrap_or(to)
    }
}
