use serde::{Deserialize, Serialize};

use super::{Span, Vec2};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: Vec2,
    pub max: Vec2,
}

impl Aabb {
    /// Overlaps nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self {
        min: Vec2::INFINITY,
        max: Vec2::NEG_INFINITY,
    };

    pub fn new(x: Span, y: Span) -> Self {
        Self {
            min: Vec2::new(x.lo, y.lo),
            max: Vec2::new(x.hi, y.hi),
        }
    }

    pub fn at(point: Vec2) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points
            .into_iter()
            .map(Self::at)
            .fold(Self::EMPTY, Self::union)
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x || self.min.y > self.max.y
    }

    pub fn x(self) -> Span {
        Span::new(self.min.x, self.max.x)
    }

    pub fn y(self) -> Span {
        Span::new(self.min.y, self.max.y)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// The bottom centre, which is where a body of this size has its feet.
    pub fn feet(self) -> Vec2 {
        Vec2::new(self.x().middle(), self.max.y)
    }

    /// Clockwise on the screen, from the top left.
    pub fn corners(self) -> [Vec2; 4] {
        let Self { min, max } = self;
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// `None` unless what they share has a width and a height.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmplt(max).all().then_some(Self { min, max })
    }

    pub fn grown(self, by: Vec2) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    /// The Minkowski sum.
    pub fn plus(self, other: Self) -> Self {
        Self {
            min: self.min + other.min,
            max: self.max + other.max,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x().overlaps(other.x()) & self.y().overlaps(other.y())
    }

    pub fn encloses(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    /// Whether any of the segment between two points is in it.
    pub fn is_crossed_by(self, from: Vec2, to: Vec2) -> bool {
        let normal = (to - from).perp();
        self.overlaps(Self::around([from, to]))
            & (normal.dot(self.center() - from).abs() <= normal.abs().dot(self.size() / 2.0))
    }

    pub fn distance_to(self, point: Vec2) -> f64 {
        point.max(self.min).min(self.max).distance(point)
    }
}
