//! A chunk of the level as one walker feels it: grown by its outline, so that the walker is a point.

use smallvec::SmallVec;

use crate::geometry::{Aabb, Convex, Span, Vec2};

/// All of one chunk that its links are found from.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Floors {
    pub surfaces: Vec<Surface>,
    /// In the order of their surfaces.
    pub pads: Vec<LandingPad>,
    /// All that touch the chunk, so a neighbour may list some of them too.
    pub obstacles: Vec<Obstacle>,
    /// Where a climber goes down by a ladder, and so does not drop.
    pub ladders: Vec<Aabb>,
    /// Empty unless the walker has a move that uses them.
    pub walls: Vec<Wall>,
    /// All that touch the chunk.
    pub springs: Vec<Spring>,
    /// For a walker that can crouch.
    pub crouched: Option<Box<CrouchedFloors>>,
}

/// The same chunk as the walker feels it while it crouches.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct CrouchedFloors {
    /// The surfaces from this index on are low: too low to stand on. They have only the pads in here.
    pub first_low: u32,
    /// On low surfaces and others, in the order of their surfaces.
    pub pads: Vec<LandingPad>,
    pub obstacles: Vec<Obstacle>,
}

/// Where the feet are while the body's side touches something solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall {
    /// From top to bottom.
    pub line: [Vec2; 2],
    /// The side that is open: -1 for left, or 1.
    pub facing: i8,
}

/// Where the feet are while the body touches a spring.
#[derive(Debug, PartialEq)]
pub(crate) struct Spring {
    pub trigger: Convex,
    /// The bounds of the obstacle that keeps other paths off it, by which that is known.
    pub keep_out: Aabb,
    pub velocity: Vec2,
}

/// Where the feet go on a stretch of floor that can be walked both ways. A segment too steep to
/// stand on is a lip, and is stepped over.
#[derive(Debug, PartialEq)]
pub(crate) struct Surface {
    pub points: SmallVec<[Vec2; 2]>,
}

/// Where arcs start and end: a level part of a surface, or one point on a slope.
#[derive(Debug, PartialEq)]
pub(crate) struct LandingPad {
    pub surface: u32,
    /// The height of an arc's first and last point, which is a hair above the surface.
    pub y: f64,
    pub span: Span,
    /// The part of `span` where the body does not hang far over an edge.
    pub safe_span: Span,
    /// All of it is a corner, a peak or a sliver.
    pub precarious: bool,
    /// Some of it is a one-way floor.
    pub one_way: bool,
}

/// Somewhere that the feet cannot be.
#[derive(Debug, PartialEq)]
pub(crate) struct Obstacle {
    pub bounds: Aabb,
    /// `None` when it fills its bounds.
    pub shape: Option<Box<Convex>>,
    /// For the thin skin under a one-way face, the x of that face's normal.
    pub one_way_lean: Option<f32>,
    /// For the thin skin behind a face of a turned one-way shape, the way that it can be passed.
    pub valve: Option<Valve>,
    /// For a track, the index of its platform.
    pub platform: Option<u32>,
}

/// The face of a turned one-way shape, named by the way that a body can pass it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Valve {
    Left,
    Right,
    Down,
}

impl Floors {
    pub fn is_low(&self, surface: u32) -> bool {
        (self.crouched.as_ref()).is_some_and(|it| surface >= it.first_low)
    }

    /// The surfaces that are not low.
    pub fn standing_surfaces(&self) -> &[Surface] {
        let count = self.crouched.as_ref().map(|it| it.first_low as usize);
        &self.surfaces[..count.unwrap_or(self.surfaces.len())]
    }

    /// The surfaces, pads and obstacles that there are for a walker that is crouched, or is not.
    pub fn felt(&self, is_crouched: bool) -> (&[Surface], &[LandingPad], &[Obstacle]) {
        match self.crouched.as_ref().filter(|_| is_crouched) {
            Some(crouched) => (&self.surfaces, &crouched.pads, &crouched.obstacles),
            None => (self.standing_surfaces(), &self.pads, &self.obstacles),
        }
    }
}

impl LandingPad {
    /// One point of a surface, such as where a fall starts.
    pub fn at(surface: u32, point: Vec2) -> Self {
        Self {
            surface,
            y: point.y,
            span: Span::at(point.x),
            safe_span: Span::at(point.x),
            precarious: false,
            one_way: false,
        }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.span, Span::at(self.y))
    }
}

impl Wall {
    pub fn heights(&self) -> Span {
        Span::new(self.line[0].y, self.line[1].y)
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.line)
    }

    pub fn x_at(&self, y: f64) -> f64 {
        let [top, bottom] = self.line;
        top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y)
    }

    /// The part between two heights, if that has any length.
    pub fn between(&self, heights: Span) -> Option<Self> {
        let part = self.heights().intersection(heights)?;
        (part.length() > 0.01).then(|| Self {
            line: [part.lo, part.hi].map(|y| Vec2::new(self.x_at(y), y)),
            ..*self
        })
    }
}

impl Valve {
    /// For a face with this outward normal. A slanted one has none, and counts as solid.
    pub fn facing(normal: Vec2) -> Option<Self> {
        let ways = [
            (Self::Left, Vec2::NEG_X),
            (Self::Right, Vec2::X),
            (Self::Down, Vec2::Y),
        ];
        let found = ways.into_iter().find(|(_, way)| way.dot(normal) > 0.9999);
        found.map(|(valve, _)| valve)
    }
}

impl Obstacle {
    /// Whether it is a one-way door that lets a walker through in `direction`.
    pub fn opens_toward(&self, direction: f64) -> bool {
        self.valve == Valve::facing(Vec2::X * direction)
    }

    pub fn new(shape: &Convex, one_way_lean: Option<f32>) -> Self {
        Self {
            bounds: shape.bounds(),
            shape: (!shape.is_rectangle()).then(|| Box::new(shape.clone())),
            one_way_lean,
            valve: None,
            platform: None,
        }
    }

    pub fn x_extent(&self, band: Span) -> Option<Span> {
        match &self.shape {
            _ if !self.bounds.y().overlaps(band) => None,
            Some(shape) => shape.x_extent(band),
            None => Some(self.bounds.x()),
        }
    }

    pub fn y_extent(&self, band: Span) -> Option<Span> {
        match &self.shape {
            _ if !self.bounds.x().overlaps(band) => None,
            Some(shape) => shape.y_extent(band),
            None => Some(self.bounds.y()),
        }
    }

    /// Whether the line from `a` to `b` comes within `slack` of it. See [`Convex::clip`].
    pub fn is_crossed(&self, a: Vec2, b: Vec2, slack: impl Fn(Vec2) -> f64) -> bool {
        match &self.shape {
            Some(shape) => shape.clip(a, b, slack).is_some(),
            None => Convex::rectangle(self.bounds).clip(a, b, slack).is_some(),
        }
    }

    pub fn touches(&self, area: Aabb) -> bool {
        self.x_extent(area.y())
            .is_some_and(|extent| extent.overlaps(area.x()))
    }
}
