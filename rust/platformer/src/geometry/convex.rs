use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Aabb, Span, Vec2};

/// Vertices are rounded to this many steps a pixel, so that edges which only the engine's single
/// precision has tilted are level again.
const STEPS_PER_PIXEL: f64 = 256.0;

/// A convex polygon, which may have collapsed to a segment or a point.
///
/// Vertices run clockwise on the screen from the topmost of the leftmost, so equal shapes compare
/// equal, and edges that run to the right face up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec2>", into = "Vec<Vec2>")]
pub struct Convex {
    points: SmallVec<[Vec2; 4]>,
}

impl Convex {
    /// The convex hull, or `None` if there are no points or one is not finite.
    pub fn hull(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let mut sorted: SmallVec<[Vec2; 8]> = points.into_iter().map(rounded).collect();
        if sorted.is_empty() || !sorted.iter().all(|point| point.is_finite()) {
            return None;
        }
        sorted.sort_unstable_by(|a, b| compare_points(*a, *b));
        sorted.dedup();
        let mut points = SmallVec::new();
        push_half_hull(&mut points, sorted.iter());
        push_half_hull(&mut points, sorted.iter().rev());
        if points.is_empty() {
            points.push(sorted[0]);
        }
        Some(Self { points })
    }

    /// `area` must have a width and a height.
    pub fn rectangle(area: Aabb) -> Self {
        Self {
            points: SmallVec::from_buf(area.corners()),
        }
    }

    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.points.iter().copied())
    }

    pub fn has_area(&self) -> bool {
        self.points.len() > 2
    }

    pub fn is_rectangle(&self) -> bool {
        matches!(self.points[..], [a, b, c, d] if a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x)
    }

    /// The nearest point that a vertex can be at.
    pub(crate) fn snapped(point: Vec2) -> Vec2 {
        rounded(point)
    }

    pub fn translated(&self, by: Vec2) -> Self {
        let by = rounded(by);
        Self {
            points: self.points.iter().map(|point| *point + by).collect(),
        }
    }

    /// Turned half a circle about the origin.
    pub(crate) fn reflected(&self) -> Self {
        self.turned(|point| Vec2::ZERO - point)
    }

    /// `turn` must be some quarter turns about the origin.
    pub(super) fn turned(&self, turn: impl Fn(Vec2) -> Vec2) -> Self {
        let mut points: SmallVec<[Vec2; 4]> = self.points.iter().copied().map(turn).collect();
        let first = (0..points.len()).min_by(|a, b| compare_points(points[*a], points[*b]));
        points.rotate_left(first.unwrap_or(0));
        Self { points }
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let count = if self.points.len() > 1 {
            self.points.len()
        } else {
            0
        };
        (0..count).map(move |i| {
            (
                self.points[i],
                self.points[if i + 1 < count { i + 1 } else { 0 }],
            )
        })
    }

    /// The Minkowski sum: both shapes' edges, merged in order of direction.
    pub(crate) fn plus(&self, other: &Self) -> Self {
        let mut ours = self.edges().map(|(a, b)| b - a).peekable();
        let mut theirs = other.edges().map(|(a, b)| b - a).peekable();
        let mut at = self.points[0] + other.points[0];
        let mut points = SmallVec::new();
        loop {
            let order = match (ours.peek(), theirs.peek()) {
                (Some(a), Some(b)) => compare_directions(*a, *b),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => break,
            };
            points.push(at);
            at += ours.next_if(|_| order.is_le()).unwrap_or_default();
            at += theirs.next_if(|_| order.is_ge()).unwrap_or_default();
        }
        if points.is_empty() {
            points.push(at);
        }
        Self { points }
    }

    /// How far left and right the shape reaches between two heights.
    pub(crate) fn x_extent(&self, band: Span) -> Option<Span> {
        self.extent(band, |point| point)
    }

    /// The same, once `transform` has moved it.
    pub(crate) fn x_extent_at(&self, transform: &super::Transform, band: Span) -> Option<Span> {
        self.extent(band, |point| transform.transform_point2(point))
    }

    /// How far up and down the shape reaches between two columns.
    pub(crate) fn y_extent(&self, band: Span) -> Option<Span> {
        self.extent(band, |point| Vec2::new(point.y, point.x))
    }

    /// The share of the line from `from` to `to` that lies in the shape, once `slack` has moved each
    /// edge outward. `slack` gets the edge's outward normal.
    pub(crate) fn clip(&self, from: Vec2, to: Vec2, slack: impl Fn(Vec2) -> f64) -> Option<Span> {
        let mut inside = Span::new(0.0, 1.0);
        let mut cut = |point: Vec2, normal: Vec2| {
            let start = normal.dot(from - point) - slack(normal);
            let rate = normal.dot(to - from);
            if rate > 0.0 {
                inside.hi = inside.hi.min(-start / rate);
            } else if rate < 0.0 {
                inside.lo = inside.lo.max(-start / rate);
            } else if start > 0.0 {
                inside.hi = -1.0;
            }
        };
        for (a, b) in self.edges() {
            cut(a, -(b - a).normalize().perp());
        }
        if !self.has_area() {
            let bounds = self.bounds();
            cut(bounds.min, Vec2::NEG_X);
            cut(bounds.min, Vec2::NEG_Y);
            cut(bounds.max, Vec2::X);
            cut(bounds.max, Vec2::Y);
        }
        (inside.lo <= inside.hi).then_some(inside)
    }

    /// The part inside `area`, which may be endless.
    pub(crate) fn cropped(&self, area: Aabb) -> Option<Self> {
        let frame = area.intersection(self.bounds().grown(Vec2::ONE))?;
        let rectangle = Self::rectangle(frame);
        let ends = |shape: &Self, (a, b): (Vec2, Vec2)| {
            let share = shape.clip(a, b, |_| 0.0)?;
            Some([share.lo, share.hi].map(|it| a.lerp(b, it)))
        };
        let own = self.edges().filter_map(|edge| ends(&rectangle, edge));
        let cuts = rectangle.edges().filter_map(|edge| ends(self, edge));
        Self::hull(own.chain(cuts).flatten())
    }

    /// Whether `point` is inside or within about `slack` of it.
    pub fn contains(&self, point: Vec2, slack: f64) -> bool {
        self.clip(point, point, |_| slack).is_some()
    }

    /// An order that depends on the shapes alone.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let pairs = self.points.iter().zip(&other.points);
        pairs
            .map(|(a, b)| compare_points(*a, *b))
            .find(|order| order.is_ne())
            .unwrap_or_else(|| self.points.len().cmp(&other.points.len()))
    }

    pub(crate) fn feed(&self, hasher: &mut Xxh3Default) {
        hasher.update(&(self.points.len() as u32).to_le_bytes());
        for point in &self.points {
            hasher.update(&point.x.to_le_bytes());
            hasher.update(&point.y.to_le_bytes());
        }
    }

    fn extent(&self, band: Span, axes: impl Fn(Vec2) -> Vec2) -> Option<Span> {
        let mut extent = Span::new(f64::INFINITY, f64::NEG_INFINITY);
        let mut previous = axes(self.points[self.points.len() - 1]);
        for point in self.points.iter().map(|point| axes(*point)) {
            if band.contains(point.y) {
                extent = extent.union(Span::at(point.x));
            }
            for y in [band.lo, band.hi] {
                if (previous.y < y) != (point.y < y) {
                    let share = (y - previous.y) / (point.y - previous.y);
                    extent = extent.union(Span::at(previous.x + (point.x - previous.x) * share));
                }
            }
            previous = point;
        }
        (extent.lo <= extent.hi).then_some(extent)
    }
}

impl TryFrom<Vec<Vec2>> for Convex {
    type Error = &'static str;

    fn try_from(points: Vec<Vec2>) -> Result<Self, Self::Error> {
        Self::hull(points).ok_or("a polygon needs at least one point, and finite numbers")
    }
}

impl From<Convex> for Vec<Vec2> {
    fn from(shape: Convex) -> Self {
        shape.points.into_vec()
    }
}

fn rounded(point: Vec2) -> Vec2 {
    // Adding zero turns -0 into 0, which sorts and hashes differently.
    (point * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL + Vec2::ZERO
}

fn compare_points(a: Vec2, b: Vec2) -> Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

/// Clockwise on the screen, starting just after straight up.
fn compare_directions(a: Vec2, b: Vec2) -> Ordering {
    let on_the_way_back = |d: Vec2| d.x < 0.0 || (d.x == 0.0 && d.y < 0.0);
    let turn = b.perp_dot(a).partial_cmp(&0.0).unwrap_or(Ordering::Equal);
    on_the_way_back(a).cmp(&on_the_way_back(b)).then(turn)
}

/// One pass of Andrew's monotone chain, without its last point, which starts the other pass.
fn push_half_hull<'a>(hull: &mut SmallVec<[Vec2; 4]>, points: impl Iterator<Item = &'a Vec2>) {
    let start = hull.len();
    for &point in points {
        while let [.., a, b] = hull[start..]
            && (b - a).perp_dot(point - b) <= 0.0
        {
            hull.pop();
        }
        hull.push(point);
    }
    hull.pop();
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn hull(points: &[(i8, i8)]) -> Convex {
        Convex::hull(
            points
                .iter()
                .map(|(x, y)| Vec2::new((*x).into(), (*y).into())),
        )
        .unwrap()
    }

    #[test]
    fn a_triangle_with_a_repeated_vertex_is_no_rectangle() {
        let triangle = hull(&[(-8, 8), (8, -8), (8, 8), (8, 8)]);
        assert_eq!(triangle.points().len(), 3);
        assert!(!triangle.is_rectangle());
        assert!(hull(&[(8, 8), (0, -8), (-8, -8), (8, -8), (-8, 8)]).is_rectangle());
    }

    #[test]
    fn a_polygon_without_height_is_a_segment_that_contains_only_its_own_points() {
        let segment = hull(&[(-8, 0), (8, 0), (0, 0)]);
        assert!(segment.contains(Vec2::new(7.0, 0.0), 0.01));
        assert!(!segment.contains(Vec2::new(9.0, 0.0), 0.01));
    }

    #[test]
    fn points_that_are_not_finite_make_no_polygon() {
        assert_eq!(Convex::hull([Vec2::ZERO, Vec2::NAN]), None);
        assert_eq!(Convex::hull([]), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn the_minkowski_sum_is_the_hull_of_all_sums(
            a in prop::collection::vec((-9i8..9, -9i8..9), 1..7),
            b in prop::collection::vec((-9i8..9, -9i8..9), 1..7),
        ) {
            let differences: Vec<(i8, i8)> =
                a.iter().flat_map(|p| b.iter().map(|q| (p.0 - q.0, p.1 - q.1))).collect();
            prop_assert_eq!(hull(&a).plus(&hull(&b).reflected()), hull(&differences));
        }
    }
}
