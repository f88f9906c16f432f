//! Moves a convex shape along a line through the terrain.

use smallvec::SmallVec;

use crate::geometry::{Aabb, Convex, Span, Vec2};

use super::{Bucket, Kind, OVERHANG, Piece, Terrain};

/// Pixels: the most that a sweep may keep from a piece.
pub const MAX_MARGIN: f64 = 2.0;

/// A convex shape about its centre, with round padding. Tests err only on the side of touching, and
/// only beside a corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Empty for a box.
    corners: SmallVec<[Vec2; 4]>,
    half_size: Vec2,
    padding: f64,
}

impl Probe {
    pub fn circle(radius: f64) -> Self {
        Self {
            corners: SmallVec::new(),
            half_size: Vec2::ZERO,
            padding: radius,
        }
    }

    pub fn rectangle(size: Vec2) -> Self {
        Self {
            half_size: size / 2.0,
            ..Self::circle(0.0)
        }
    }

    /// `outline`, about the centre of its bounds.
    pub fn of(outline: &Convex) -> Self {
        let bounds = outline.bounds();
        let corners = outline.points().iter().filter(|_| !outline.is_rectangle());
        Self {
            corners: corners.map(|point| *point - bounds.center()).collect(),
            ..Self::rectangle(bounds.size())
        }
    }

    /// Half its size, with its padding and `margin`.
    pub fn extent(&self, margin: f64) -> Vec2 {
        self.half_size + self.padding + margin
    }

    /// The share of the way from `from` to `to` at which it first comes within `margin` of `shape`.
    pub fn touch(&self, shape: &Convex, from: Vec2, to: Vec2, margin: f64) -> Option<f64> {
        let mut inside = clip_to_box(shape.bounds().grown(self.extent(margin)), from, to)?;
        let is_cut_short = |(normal, limit): (Vec2, f64)| {
            !clip_to_side(&mut inside, normal.dot(from) - limit, normal.dot(to - from))
        };
        let misses = self.slanted_sides(shape, margin).any(is_cut_short);
        (!misses).then_some(inside.lo)
    }

    /// The shortest move that takes it from `at` to `margin` away from `shape`, if it is nearer.
    pub fn way_out(&self, shape: &Convex, at: Vec2, margin: f64) -> Option<Vec2> {
        let area = shape.bounds().grown(self.extent(margin));
        let upright = [
            (Vec2::NEG_Y, -area.min.y),
            (Vec2::NEG_X, -area.min.x),
            (Vec2::X, area.max.x),
            (Vec2::Y, area.max.y),
        ];
        let (normal, depth) = (upright.into_iter())
            .chain(self.slanted_sides(shape, margin))
            .map(|(normal, limit)| (normal, limit - normal.dot(at)))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        (depth > 0.0).then_some(normal * depth)
    }

    /// With the four upright ones, the sides of the area in which its centre touches `shape`. Each
    /// is an outward normal and a distance along it.
    fn slanted_sides(&self, shape: &Convex, margin: f64) -> impl Iterator<Item = (Vec2, f64)> {
        const D: f64 = std::f64::consts::FRAC_1_SQRT_2;
        const DIAGONALS: &[[f64; 2]] = &[[D, D], [D, -D], [-D, D], [-D, -D]];
        let is_box = self.corners.is_empty() && self.padding == 0.0;
        let bevels = if is_box { &[] } else { DIAGONALS };
        let faces = (shape.edges())
            .filter(|(a, b)| a.x != b.x && a.y != b.y)
            .map(|(a, b)| {
                let normal = -(b - a).normalize().perp();
                (normal, normal.dot(a))
            });
        let bevels = bevels.iter().map(|normal| {
            let normal = Vec2::from_array(*normal);
            (normal, furthest(shape.points(), normal))
        });
        (faces.chain(bevels))
            .map(move |(normal, limit)| (normal, limit + self.reach(-normal) + margin))
    }

    fn reach(&self, direction: Vec2) -> f64 {
        let core = if self.corners.is_empty() {
            self.half_size.dot(direction.abs())
        } else {
            furthest(&self.corners, direction)
        };
        core + self.padding
    }
}

impl Kind {
    /// Whether it is in the way of something that flies.
    pub fn stops(self, passes_one_way: bool) -> bool {
        self.is_wall() || (self.is_one_way() && !passes_one_way)
    }
}

impl Terrain {
    /// Whether no wall lies between two points. One-way floors and hazards hide nothing.
    pub fn has_sight(&self, from: Vec2, to: Vec2, mask: u32) -> bool {
        let margin =
            |piece: &Piece| (piece.kind.is_wall() || piece.kind.is_turned()).then_some(0.0);
        !self.is_touched_along(&Probe::circle(0.0), (from, to), mask, margin)
    }

    /// Whether [`Self::sweep`] would find anything. It is quicker on a short line, which saves a
    /// twelfth of a flying path's instructions.
    pub fn is_touched_along(
        &self,
        probe: &Probe,
        (from, to): (Vec2, Vec2),
        mask: u32,
        margin: impl Fn(&Piece) -> Option<f64>,
    ) -> bool {
        if !(to - from).abs().cmple(self.grid().size).all() {
            return self.sweep(probe, (from, to), mask, margin).is_some();
        }
        let reach = probe.extent(MAX_MARGIN);
        let area = Aabb::around([from, to]).grown(reach);
        let is_near = |bounds: Aabb| bounds.grown(reach).is_crossed_by(from, to);
        let touch = |piece: &Piece| probe.touch(&piece.shape, from, to, margin(piece)?);
        let is_in = |bucket: &Bucket| {
            bucket
                .pieces_where(area, mask, is_near)
                .any(|it| touch(it).is_some())
        };
        self.buckets_near(area).any(is_in) || is_in(&self.large)
    }

    /// The share of the way from `from` to `to` at which `probe` first touches a piece. `margin`
    /// says how far to keep from a piece, or `None` to pass through it.
    pub fn sweep(
        &self,
        probe: &Probe,
        (from, to): (Vec2, Vec2),
        mask: u32,
        margin: impl Fn(&Piece) -> Option<f64>,
    ) -> Option<f64> {
        let reach = probe.extent(MAX_MARGIN);
        let grid = self.grid();
        let touch = |piece: &Piece| probe.touch(&piece.shape, from, to, margin(piece)?);
        let area = Aabb::around([from, to]).grown(reach);
        let within = clip_to_box(self.bounds.grown(reach), from, to)?;
        let strides = ((to - from).abs() * within.length() / grid.size).max_element();
        if strides > self.buckets.len() as f64 {
            // A long line through a sparse level.
            let crossed = self.buckets.iter().filter(|(key, _)| {
                let near = grid.area(**key).grown(grid.size * OVERHANG + reach);
                clip_to_box(near, from, to).is_some()
            });
            let buckets = crossed.map(|(_, bucket)| bucket).chain([&self.large]);
            let pieces = buckets.flat_map(|bucket| bucket.pieces_in(area, mask));
            return pieces.filter_map(touch).min_by(f64::total_cmp);
        }
        let strides = strides.ceil().max(1.0);
        let share = |stride: usize| within.lo + within.length() * stride as f64 / strides;
        let mut first: Option<f64> = None;
        for stride in 0..strides as usize {
            let ends = [stride, stride + 1].map(|it| from.lerp(to, share(it)));
            let pieces = self.pieces_in(Aabb::around(ends).grown(reach), mask);
            first = pieces.filter_map(touch).chain(first).min_by(f64::total_cmp);
            if first.is_some_and(|first| first <= share(stride + 1)) {
                break;
            }
        }
        first
    }
}

fn furthest(points: &[Vec2], direction: Vec2) -> f64 {
    let distances = points.iter().map(|point| point.dot(direction));
    distances.fold(f64::NEG_INFINITY, f64::max)
}

fn clip_to_box(area: Aabb, from: Vec2, to: Vec2) -> Option<Span> {
    let mut inside = Span::new(0.0, 1.0);
    let step = to - from;
    let is_inside = area.overlaps(Aabb::at(from).union(Aabb::at(to)))
        && clip_to_side(&mut inside, area.min.x - from.x, -step.x)
        && clip_to_side(&mut inside, from.x - area.max.x, step.x)
        && clip_to_side(&mut inside, area.min.y - from.y, -step.y)
        && clip_to_side(&mut inside, from.y - area.max.y, step.y);
    is_inside.then_some(inside)
}

/// Keeps the shares at which `outside + rate * share` is not positive, and says if any are left.
fn clip_to_side(inside: &mut Span, outside: f64, rate: f64) -> bool {
    if rate > 0.0 {
        inside.hi = inside.hi.min(-outside / rate);
    } else if rate < 0.0 {
        inside.lo = inside.lo.max(-outside / rate);
    } else if outside > 0.0 {
        return false;
    }
    inside.lo <= inside.hi
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing;

    proptest! {
        #![proptest_config(testing::seeded(64))]

        #[test]
        fn a_box_is_stopped_where_a_point_meets_the_grown_terrain(
            level in testing::any_level(),
            size in [2u8..60, 2..60],
            lines in prop::collection::vec([[-900.0..1500.0, -600.0..900.0f64], [-900.0..1500.0, -600.0..900.0]], 40),
        ) {
            let terrain = Terrain::new(&level).unwrap();
            let size = Vec2::from_array(size.map(f64::from));
            let outline = Convex::rectangle(Aabb::at(Vec2::ZERO).grown(size / 2.0));
            for [from, to] in lines.into_iter().map(|line| line.map(Vec2::from_array)) {
                let expected = (terrain.pieces())
                    .filter_map(|piece| piece.shape.plus(&outline).clip(from, to, |_| 0.0))
                    .fold(2.0, |first, inside| inside.lo.min(first));
                let found = terrain.sweep(&Probe::of(&outline), (from, to), 1, |_| Some(0.0));
                prop_assert!((found.unwrap_or(2.0) - expected).abs() < 1e-9);
                let short = (from, from.lerp(to, 0.1));
                prop_assert_eq!(terrain.is_touched_along(&Probe::of(&outline), short, 1, |_| Some(0.0)), expected <= 0.1);
            }
        }
    }
}
