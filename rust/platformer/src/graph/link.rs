//! Ways from one surface to another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::geometry::ChunkKey;
use crate::geometry::{Aabb, Span, Vec2};
use crate::traversal::inertia::InertialArc;
use crate::traversal::{LinkKind, Traversal, Windows};
use crate::walker::Walker;

/// Names a surface for as long as its chunk is not rebaked, whatever happens to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SurfaceRef {
    pub chunk: ChunkKey,
    pub index: u32,
}

/// The links that start in one chunk.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Links {
    /// In the order of the surfaces that they leave.
    pub links: Vec<Link>,
    /// Changes outside this area cannot alter the plain ones.
    pub depends_on: Aabb,
    /// The same for those with moves or springs, or `None` if the bake had none to look for.
    pub moves_depend_on: Option<Aabb>,
}

/// Every chunk's links.
pub(crate) type LinkMap = FxHashMap<ChunkKey, Arc<Links>>;

impl Links {
    /// Those that use no move and no spring.
    pub fn plain(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(|link| link.is_plain())
    }

    /// The plain ones that leave one surface.
    pub fn plain_from(&self, surface: u32) -> impl Iterator<Item = &Link> {
        let first = self.links.partition_point(|link| link.from < surface);
        let exits = self.links[first..].iter();
        (exits.take_while(move |link| link.from == surface)).filter(|link| link.is_plain())
    }
}

/// A way from one surface to another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub from: u32,
    pub to: SurfaceRef,
    /// One that has windows can also be taken from and to their other points.
    pub start: Vec2,
    pub end: Vec2,
    /// Seconds, with a surcharge for effort and risk.
    pub cost: f64,
    pub traversal: Traversal,
}

impl Link {
    pub fn kind(&self) -> LinkKind {
        self.traversal.kind()
    }

    pub fn is_step(&self) -> bool {
        matches!(self.traversal, Traversal::Step(_))
    }

    pub fn is_plain(&self) -> bool {
        !matches!(self.traversal, Traversal::Moves(_))
            && self.inertial_arc().is_none_or(InertialArc::is_plain)
    }

    pub fn inertial_arc(&self) -> Option<&InertialArc> {
        let Traversal::Inertial(arc) = &self.traversal else {
            return None;
        };
        Some(arc)
    }

    /// Hops along belts and arcs onto decks count on steering that no controller has.
    pub fn works_by_input(&self) -> bool {
        !matches!(self.traversal, Traversal::Arc(_) | Traversal::Leap(_))
    }

    pub fn is_ride(&self) -> bool {
        matches!(self.traversal, Traversal::Ride(_))
    }

    pub fn windows(&self, walker: &Walker) -> Option<Windows> {
        self.traversal.windows(walker)
    }

    pub fn takeoff(&self, walker: &Walker) -> Span {
        (self.windows(walker)).map_or(Span::at(self.start.x), |it| it.takeoff)
    }

    /// Where it can end when it starts at `from`.
    pub fn landing(&self, from: Span, walker: &Walker) -> Span {
        (self.windows(walker)).map_or(Span::at(self.end.x), |it| {
            it.landing.toward(from.grown(it.range))
        })
    }

    pub fn duration(&self, walker: &Walker) -> f64 {
        self.traversal.duration([self.start, self.end], walker)
    }

    /// The feet at take-off at `from` and at landing at `to`, which count only if it has windows.
    pub fn ends(&self, from: f64, to: f64, walker: &Walker) -> [Vec2; 2] {
        if self.windows(walker).is_some() {
            [self.start.with_x(from), self.end.with_x(to)]
        } else {
            [self.start, self.end]
        }
    }

    /// The feet along the way from take-off at `from` to landing at `to`.
    pub fn track(&self, from: f64, to: f64, walker: &Walker) -> Vec<Vec2> {
        self.traversal.track(self.ends(from, to, walker), walker)
    }
}
