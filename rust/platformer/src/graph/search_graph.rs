//! A graph as the search sees it: flat arrays of whole numbers.
//!
//! Places and costs share one unit, a small step along x and the time that it takes to walk. So the
//! cost of a walk is a difference, and the parts of a walk add up to the whole.

use std::ops::Range;

use crate::geometry::{Aabb, Span};
use crate::walker::Walker;

use super::{Link, SurfaceId};

const UNITS_PER_PIXEL: f64 = 64.0;
/// More than rounding can take from an arc's range.
const ROUNDING: u32 = 2;

/// A range of places along one surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    pub lo: i32,
    pub hi: i32,
}

/// A link, in the search's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Edge {
    pub takeoff: Window,
    pub landing: Window,
    /// How far it can steer sideways.
    pub range: u32,
    pub cost: u32,
    pub to: SurfaceId,
    /// Counts through the chunks' links, and then the overlay's.
    pub source: u32,
}

/// The edges of a graph, by the surface that they leave.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct SearchGraph {
    /// In the order of the surfaces that they leave.
    pub edges: Vec<Edge>,
    /// By surface, and one more.
    first_exit: Vec<u32>,
    /// The middle height of each surface.
    pub heights: Vec<i32>,
    pub pace: Pace,
    /// The edges that the pace leaves out, since a teleporter would make it zero. Each is after the
    /// surface that it leaves.
    pub shortcuts: Vec<(SurfaceId, Edge)>,
}

/// The least cost, over all links, of going one unit in each direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    /// Under 1 only where a platform is faster than a walk.
    pub sideways: f64,
    pub up: f64,
    pub down: f64,
}

pub(crate) fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL) as i32
}

impl Window {
    pub fn of(span: Span) -> Self {
        Self {
            lo: units(span.lo),
            hi: units(span.hi),
        }
    }

    pub fn at(x: f64) -> Self {
        Self::of(Span::at(x))
    }

    pub fn span(self) -> Span {
        Span::new(
            f64::from(self.lo) / UNITS_PER_PIXEL,
            f64::from(self.hi) / UNITS_PER_PIXEL,
        )
    }

    pub fn length(self) -> i64 {
        i64::from(self.hi) - i64::from(self.lo)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            lo: self.lo.min(other.lo),
            hi: self.hi.max(other.hi),
        }
    }

    /// The cost of walking from the one to the other.
    pub fn gap(self, other: Self) -> i64 {
        (i64::from(other.lo) - i64::from(self.hi))
            .max(i64::from(self.lo) - i64::from(other.hi))
            .max(0)
    }

    /// The cost of walking to the furthest part of `other`.
    pub fn gap_to_all(self, other: Self) -> i64 {
        (i64::from(other.hi) - i64::from(self.hi))
            .max(i64::from(self.lo) - i64::from(other.lo))
            .max(0)
    }

    /// The part inside `other`, or the end nearest to it if they are apart.
    pub fn toward(self, other: Self) -> Self {
        let clamp = |x: i32| x.max(self.lo).min(self.hi);
        Self {
            lo: clamp(other.lo),
            hi: clamp(other.hi),
        }
    }
}

impl Edge {
    /// `ends` are its start and its end, along their surfaces.
    pub(super) fn new(
        link: &Link,
        ends: [f64; 2],
        to: SurfaceId,
        source: u32,
        walker: &Walker,
    ) -> Self {
        let cost = (link.cost * walker.speed * UNITS_PER_PIXEL) as u32;
        let across = units(link.start.x).abs_diff(units(link.end.x));
        let (takeoff, landing, range, cost) = match link.windows(walker) {
            Some(it) => {
                let range = (it.range * UNITS_PER_PIXEL) as u32;
                let cost = cost.max(range).saturating_add(ROUNDING);
                (it.takeoff, it.landing, range, cost)
            }
            None => {
                let least = if link.traversal.outruns_walking() {
                    0
                } else {
                    across
                };
                (Span::at(ends[0]), Span::at(ends[1]), 0, cost.max(least))
            }
        };
        Self {
            takeoff: Window::of(takeoff),
            landing: Window::of(landing),
            range,
            cost,
            to,
            source,
        }
    }

    fn reversed(&self, from: SurfaceId) -> Self {
        Self {
            takeoff: self.landing,
            landing: self.takeoff,
            to: from,
            ..*self
        }
    }

    /// Where it can end for a walker that is anywhere in `from`, with no more walking than it must.
    pub fn landing_from(&self, from: Window) -> Window {
        let start = self.takeoff.toward(from);
        self.landing.toward(Window {
            lo: start.lo.saturating_sub_unsigned(self.range),
            hi: start.hi.saturating_add_unsigned(self.range),
        })
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            sideways: 1.0,
            up: f64::from(i16::MAX),
            down: f64::from(i16::MAX),
        }
    }
}

impl SearchGraph {
    pub(super) fn new(surfaces: impl Iterator<Item = Aabb>, links: usize) -> Self {
        let heights: Vec<i32> = surfaces.map(|bounds| units(bounds.center().y)).collect();
        Self {
            edges: Vec::with_capacity(links),
            first_exit: Vec::with_capacity(heights.len() + 1),
            heights,
            pace: Pace::default(),
            shortcuts: Vec::new(),
        }
    }

    /// To be called in the order of the surfaces.
    pub(super) fn add(&mut self, from: SurfaceId, edge: Edge) {
        self.first_exit
            .resize(from.0 as usize + 1, self.edges.len() as u32);
        self.edges.push(edge);
    }

    /// Lowers the pace to that of `edge`, which stands for `link`.
    pub(super) fn time(&mut self, from: SurfaceId, edge: &Edge, link: &Link) {
        let across = f64::from(units(link.start.x).abs_diff(units(link.end.x)));
        let cost = f64::from(edge.cost);
        let rise =
            f64::from(self.heights[from.0 as usize]) - f64::from(self.heights[edge.to.0 as usize]);
        let Pace { sideways, up, down } = &mut self.pace;
        for (pace, way) in [(sideways, across), (up, rise), (down, -rise)] {
            if cost < *pace * way {
                *pace = cost / way;
            }
        }
    }

    pub(super) fn close(&mut self) {
        self.first_exit
            .resize(self.heights.len() + 1, self.edges.len() as u32);
    }

    /// The same with every edge turned round, whose `source` is then its index in this one.
    pub(super) fn reversed(&self) -> Self {
        let mut counts = vec![0; self.heights.len()];
        self.edges
            .iter()
            .for_each(|edge| counts[edge.to.0 as usize] += 1);
        let first_exit = super::offsets(counts.into_iter());
        let (mut next, mut edges) = (first_exit.clone(), self.edges.clone());
        for from in (0..self.heights.len() as u32).map(SurfaceId) {
            for index in self.exits(from) {
                let edge = self.edges[index];
                let place = &mut next[edge.to.0 as usize];
                edges[*place as usize] = Edge {
                    source: index as u32,
                    ..edge.reversed(from)
                };
                *place += 1;
            }
        }
        let pace = Pace {
            up: self.pace.down,
            down: self.pace.up,
            ..self.pace
        };
        Self {
            edges,
            first_exit,
            heights: self.heights.clone(),
            pace,
            shortcuts: (self.shortcuts.iter())
                .map(|(from, edge)| (edge.to, edge.reversed(*from)))
                .collect(),
        }
    }

    /// The indices of the edges that leave a surface.
    pub fn exits(&self, surface: SurfaceId) -> Range<usize> {
        let index = surface.0 as usize;
        self.first_exit[index] as usize..self.first_exit[index + 1] as usize
    }
}
