//! How soon the surfaces round one place are reached by plain links.
//!
//! It is Dijkstra's search, run only as far as each question needs. New starts can be added on the
//! way, for the links that the search for moves has found.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::geometry::{Aabb, Span};
use crate::graph::{LinkMap, SurfaceRef};
use crate::walker::Walker;

/// Arrivals that one search goes on from. What it has not reached by then counts as out of reach.
const MAX_ARRIVALS: usize = 1000;
/// Seconds by which an arrival must beat the others on its surface to be worth going on from.
const WORTHWHILE: f64 = 0.3;

#[derive(Clone, Copy)]
struct Arrival {
    span: Span,
    seconds: f64,
}

/// The times from one place.
pub struct TravelTimes<'a> {
    links: &'a LinkMap,
    walker: &'a Walker,
    arrivals: FxHashMap<SurfaceRef, SmallVec<[Arrival; 2]>>,
    /// The bits of a time, which sort as it does, and an index into `open`.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    open: Vec<(SurfaceRef, Arrival)>,
    /// Holds the ends of all the links that it has followed.
    pub looked_at: Aabb,
}

impl<'a> TravelTimes<'a> {
    pub fn new(links: &'a LinkMap, walker: &'a Walker) -> Self {
        Self {
            links,
            walker,
            arrivals: FxHashMap::default(),
            queue: BinaryHeap::new(),
            open: Vec::new(),
            looked_at: Aabb::EMPTY,
        }
    }

    pub fn clear(&mut self) {
        self.arrivals.clear();
        self.queue.clear();
        self.open.clear();
    }

    pub fn arrive(&mut self, surface: SurfaceRef, span: Span, seconds: f64) {
        let speed = self.walker.speed;
        let others = self.arrivals.entry(surface).or_default();
        if others
            .iter()
            .all(|it| it.time_to(span, speed) > seconds + WORTHWHILE)
        {
            let arrival = Arrival { span, seconds };
            others.push(arrival);
            self.queue
                .push(Reverse((seconds.to_bits(), self.open.len() as u32)));
            self.open.push((surface, arrival));
        }
    }

    /// Whether some of `span` is reached within `limit` seconds.
    pub fn reaches(&mut self, surface: SurfaceRef, span: Span, limit: f64) -> bool {
        let speed = self.walker.speed;
        loop {
            let arrivals = self.arrivals.get(&surface);
            if arrivals.is_some_and(|all| all.iter().any(|it| it.time_to(span, speed) <= limit)) {
                return true;
            }
            match self.queue.peek() {
                Some(&Reverse((bits, index)))
                    if f64::from_bits(bits) < limit && self.open.len() < MAX_ARRIVALS =>
                {
                    self.queue.pop();
                    self.go_on_from(index);
                }
                _ => return false,
            }
        }
    }

    fn go_on_from(&mut self, index: u32) {
        let (surface, arrival) = self.open[index as usize];
        let walker = self.walker;
        let links = self.links.get(&surface.chunk).into_iter();
        for link in links.flat_map(|it| it.plain_from(surface.index)) {
            let (takeoff, landing) = match link.windows(walker) {
                Some(it) => {
                    let takeoff = it.takeoff.toward(arrival.span);
                    (takeoff, it.landing.toward(takeoff.grown(it.range)))
                }
                None => (Span::at(link.start.x), Span::at(link.end.x)),
            };
            self.looked_at = self.looked_at.union(Aabb::at(link.end));
            self.arrive(
                link.to,
                landing,
                arrival.time_to(takeoff, walker.speed) + link.cost,
            );
        }
    }
}

impl Arrival {
    fn time_to(self, span: Span, speed: f64) -> f64 {
        self.seconds + self.span.gap(span) / speed
    }
}
