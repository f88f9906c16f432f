//! Explores the chains of legs that start from one place, cheapest first, and makes links of those
//! that land somewhere wanted.

mod branching;
mod landing;
mod visited;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::geometry::{Aabb, ChunkKey, Span};
use crate::graph::{LandingTarget, Link, LinkMap, Neighborhood, Spring, SurfaceRef};
use crate::traversal::LinkKind;
use crate::traversal::inertia::fit::Fitter;
use crate::walker::Walker;
use crate::walker::abilities::Charges;

use super::bound::Bound;
use super::interests::{Interest, Interests};
use super::leg::Leg;
use super::tracer::{Findings, Tracer, Wanted};
use super::trail::SampleId;
use landing::TightLanding;
use visited::Visited;

/// Seconds by which each air jump or air dash puts a chain back in the queue. A chain that has kept
/// its moves then gets to a wall first, and makes those that have not needless.
const CHARGE_DELAY: f64 = 0.8;
/// Floods in a row that may find nothing new, and more for each air jump and air dash.
const PATIENCE: usize = 80;
const PATIENCE_PER_CHARGE: usize = 60;
/// Into how many stretches a jump's height is cut, to pick the places for the next move.
const BRANCHES: f64 = 5.0;

/// Somewhere that a chain can start, and its first leg.
#[derive(Clone, Copy)]
pub struct Takeoff<'a> {
    pub y: f64,
    pub span: Span,
    pub safe_span: Span,
    pub kind: LinkKind,
    pub start: Start<'a>,
}

/// How a leg comes about.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    Arc(Leg<'a>),
    /// A dash this way, and the fall after it.
    Dash(i8),
}

/// What a search may land on.
#[derive(Clone, Copy)]
pub struct Scope<'a, 'b> {
    pub rungs: &'b [LandingTarget<'a>],
    /// Whether it looks for floors, walls and springs too.
    pub has_floors: bool,
    /// Places that the start is joined to already.
    pub joined: &'b [(SurfaceRef, f64)],
    /// The most legs that it floods, besides one for each take-off.
    pub max_floods: usize,
}

/// What a chain has used so far.
#[derive(Clone, Copy)]
struct Effort {
    takeoff: usize,
    charges: Charges,
    moves: u16,
    /// Ticks after the take-off at which it may dash.
    dash_ready: u32,
    /// The greatest y at which it may land.
    lowest: f64,
}

/// A leg that waits to be flooded.
#[derive(Clone)]
struct Candidate<'a> {
    origin: SampleId,
    start: Start<'a>,
    effort: Effort,
    /// The part of `pool` that holds all that it might reach, unless it needs a survey of its own.
    interests: Option<Range<usize>>,
    /// Whether it is a jump that has been lowered to stay under a ceiling.
    is_lowered: bool,
}

/// Its buffers, and what it has learned of the walls, are reused from one place to the next.
pub struct Search<'a> {
    walker: &'a Walker,
    tracer: Tracer<'a>,
    interests: Interests<'a>,
    from: SurfaceRef,
    fitter: Fitter<'a>,
    is_from_ladder: bool,
    takeoffs: Vec<Takeoff<'a>>,
    candidates: Vec<Candidate<'a>>,
    /// Each candidate's priority in milliseconds, and its index.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    visited: Visited,
    pool: Vec<Interest<'a>>,
    /// The interests of the leg being flooded.
    pads: Vec<LandingTarget<'a>>,
    springs: Vec<&'a Spring>,
    found: Findings<'a>,
    tight: Vec<TightLanding<'a>>,
    links: Vec<Link>,
    futile_floods: usize,
}

impl Takeoff<'_> {
    /// Holds the feet at all of them.
    pub fn area(takeoffs: &[Self]) -> Aabb {
        let areas = takeoffs.iter().map(|it| Aabb::new(it.span, Span::at(it.y)));
        areas.fold(Aabb::EMPTY, Aabb::union)
    }
}

impl Scope<'_, '_> {
    pub const FLOORS: Self = Self {
        rungs: &[],
        has_floors: true,
        joined: &[],
        max_floods: 3000,
    };
}

impl Effort {
    fn is_plain(&self) -> bool {
        self.moves == 0
    }

    fn after_move(self) -> Self {
        Self {
            moves: self.moves + 1,
            ..self
        }
    }
}

impl<'a> Search<'a> {
    pub fn new(around: &Neighborhood<'a>, links: &'a LinkMap, walker: &'a Walker) -> Self {
        Self {
            walker,
            tracer: Tracer::new(around.fresh(), walker),
            interests: Interests::new(around.fresh(), links, walker),
            from: SurfaceRef {
                chunk: ChunkKey::OVERLAY,
                index: 0,
            },
            fitter: Fitter::default(),
            is_from_ladder: false,
            takeoffs: Vec::new(),
            candidates: Vec::new(),
            queue: BinaryHeap::new(),
            visited: Visited::new(spacing(walker), walker),
            pool: Vec::new(),
            pads: Vec::new(),
            springs: Vec::new(),
            found: Findings::default(),
            tight: Vec::new(),
            links: Vec::new(),
            futile_floods: 0,
        }
    }

    /// Holds all that its searches so far depend on.
    pub fn looked_at(&self) -> Aabb {
        self.tracer
            .around
            .looked_at()
            .union(self.interests.looked_at())
    }

    /// The links from `takeoffs`, which are all on `surface`.
    pub fn run(
        &mut self,
        surface: SurfaceRef,
        takeoffs: &[Takeoff<'a>],
        scope: Scope<'a, '_>,
    ) -> Vec<Link> {
        self.begin(surface, takeoffs, scope);
        let charges = usize::from(self.walker.abilities.charges.count());
        let mut floods = 0;
        while let Some(Reverse((priority, index))) = self.queue.pop()
            && floods < takeoffs.len() + scope.max_floods
            && self.futile_floods < PATIENCE + PATIENCE_PER_CHARGE * charges
        {
            self.settle_for_tight(priority);
            self.interests
                .raise_least_cost(f64::from(priority) / 1000.0);
            floods +=
                usize::from(self.explore(self.candidates[index as usize].clone(), priority, scope));
        }
        self.settle_for_tight(u32::MAX);
        std::mem::take(&mut self.links)
    }

    fn begin(&mut self, surface: SurfaceRef, takeoffs: &[Takeoff<'a>], scope: Scope<'a, '_>) {
        let area = Takeoff::area(takeoffs);
        self.interests.start_from(surface, area);
        for (surface, x) in scope.joined {
            self.interests.times.arrive(*surface, Span::at(*x), 0.0);
        }
        self.from = surface;
        self.is_from_ladder = surface.chunk == ChunkKey::OVERLAY;
        self.takeoffs.clear();
        self.takeoffs.extend(takeoffs);
        self.tracer.trail.clear();
        self.tracer.around.move_on();
        self.candidates.clear();
        self.queue.clear();
        self.visited.clear();
        self.pool.clear();
        self.futile_floods = 0;

        let walker = self.walker;
        let charges = walker.abilities.charges;
        let bound = Bound::of_takeoffs(area, walker);
        let mut all = self.survey(&bound, scope);
        if !walker.abilities.has_any() && !self.is_from_ladder {
            // Without a move, only a spring can take it to a floor that plain links do not.
            self.pool.retain(|it| !matches!(it, Interest::Pad(_)));
            self.pool
                .extend(scope.rungs.iter().copied().map(Interest::Pad));
            all = 0..self.pool.len();
        }
        let Some((interests, _)) = self.select(all, &bound, charges) else {
            return;
        };
        for (index, takeoff) in takeoffs.iter().enumerate() {
            let effort = Effort {
                takeoff: index,
                charges,
                moves: matches!(takeoff.start, Start::Dash(_)).into(),
                dash_ready: 0,
                lowest: Leg::fall(takeoff.y, walker).lowest,
            };
            let origin = self.tracer.trail.take_off(takeoff.span, takeoff.y);
            self.add(origin, takeoff.start, effort, Some(interests.clone()));
        }
    }

    fn add(
        &mut self,
        origin: SampleId,
        start: Start<'a>,
        effort: Effort,
        interests: Option<Range<usize>>,
    ) {
        self.enqueue(Candidate {
            origin,
            start,
            effort,
            interests,
            is_lowered: false,
        });
    }

    fn enqueue(&mut self, candidate: Candidate<'a>) {
        let Walker { abilities, dt, .. } = self.walker;
        let effort = candidate.effort;
        let seconds = f64::from(self.tracer.trail[candidate.origin].elapsed) * dt
            + f64::from(effort.moves) * abilities.cost.min(CHARGE_DELAY)
            + f64::from(abilities.charges.count() - effort.charges.count()) * CHARGE_DELAY;
        self.queue.push(Reverse((
            (seconds * 1000.0) as u32,
            self.candidates.len() as u32,
        )));
        self.candidates.push(candidate);
    }

    /// Floods the candidate's leg if that may find something, and says whether it did so.
    fn explore(
        &mut self,
        mut candidate: Candidate<'a>,
        priority: u32,
        scope: Scope<'a, '_>,
    ) -> bool {
        let Some(mut leg) = self.leg_of(&mut candidate) else {
            return false;
        };
        let Candidate { origin, effort, .. } = candidate;
        let sample = self.tracer.trail[origin];
        let mut bound = Bound::new(sample.span, sample.y, &leg, effort.charges, self.walker);
        if effort.is_plain() {
            bound = bound.with_rebound();
        } else if self.visited.has(&sample, &leg, effort.charges) {
            return false;
        }
        let all = (candidate.interests.clone()).unwrap_or_else(|| self.survey(&bound, scope));
        let Some((interests, deepest)) = self.select(all, &bound, effort.charges) else {
            return false;
        };
        if !effort.is_plain() {
            self.visited.add(&sample, &leg, effort.charges);
        }
        // Any lower, and the moves that are left could not bring it back up to anything.
        let regained = bound.rise_from(sample.y) - leg.rise(self.walker);
        leg.lowest = leg.lowest.min(deepest + regained + 1.0);

        let wanted = Wanted {
            pads: &self.pads,
            springs: &self.springs,
            spacing: (effort.charges.count() > 0).then(|| spacing(self.walker)),
            dash_ready: effort.dash_ready,
        };
        let mut found = std::mem::take(&mut self.found);
        self.tracer.flood(origin, &leg, wanted, &mut found);
        self.futile_floods += usize::from(!effort.is_plain());
        candidate.interests = Some(interests);
        self.land(&candidate, &leg, &found, priority);
        self.branch(&candidate, &leg, &found);
        self.found = found;
        true
    }

    /// Adds to the pool all that lies round `bound`.
    fn survey(&mut self, bound: &Bound, scope: Scope<'a, '_>) -> Range<usize> {
        let first = self.pool.len();
        if scope.has_floors {
            let area = bound.area(self.walker.size().max_element() + 2.0);
            self.interests.survey(area, &mut self.pool);
        }
        self.pool
            .extend(scope.rungs.iter().copied().map(Interest::Pad));
        first..self.pool.len()
    }

    /// Adds to the pool those of `among` that are wanted and within `bound`, if there are any. They
    /// come with the greatest y that any is at.
    fn select(
        &mut self,
        among: Range<usize>,
        bound: &Bound,
        charges: Charges,
    ) -> Option<(Range<usize>, f64)> {
        let first = self.pool.len();
        let mut deepest = f64::NEG_INFINITY;
        self.pads.clear();
        self.springs.clear();
        for index in among {
            let interest = self.pool[index];
            let Some(goal) = self.interests.goal(interest, bound, charges) else {
                continue;
            };
            deepest = deepest.max(goal.max.y);
            self.pool.push(interest);
            match interest {
                Interest::Pad(target) => self.pads.push(target),
                Interest::Spring(spring) => self.springs.push(spring),
                Interest::Wall(_) => {}
            }
        }
        (self.pool.len() > first).then_some((first..self.pool.len(), deepest))
    }
}

/// Pixels of descent between two places from which a move is tried.
fn spacing(walker: &Walker) -> f64 {
    let abilities = &walker.abilities;
    let heights = [
        walker.jump_height,
        abilities.air_jump_height,
        abilities.wall_jump_height,
    ];
    let least = heights.into_iter().filter(|it| *it > 0.0).reduce(f64::min);
    (least.unwrap_or(0.0) / BRANCHES).max(walker.cell / 4.0)
}
