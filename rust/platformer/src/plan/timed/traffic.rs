//! The movers as one walker meets them.

use crate::geometry::{Aabb, Span};
use crate::graph::{Graph, NavLocation};
use crate::mover::{Moment, Running};
use crate::terrain::NavigationLayers;
use crate::traversal::deck::DeckSurface;

/// The slowest that a walker is reckoned with, as a share of its speed.
const LEAST_PACE: f64 = 0.02;

/// The share of its speed at which a walker walks and climbs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace(pub f64);

/// A graph, and its movers in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Traffic<'a> {
    pub graph: &'a Graph,
    pub moment: &'a Moment,
    /// The time at which the body was where it is. It has yet to make this tick's move.
    pub now: f64,
    pub(super) pace: f64,
    pub(super) layers: NavigationLayers,
}

impl Default for Pace {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Pace {
    /// One that is held still keeps the route that it will take when it is let go.
    pub fn share(self) -> f64 {
        if self.0 > 0.0 {
            self.0.max(LEAST_PACE)
        } else {
            1.0
        }
    }
}

impl<'a> Traffic<'a> {
    pub fn new(graph: &'a Graph, moment: &'a Moment, pace: Pace, layers: NavigationLayers) -> Self {
        Self {
            graph,
            moment,
            now: moment.now - moment.dt,
            pace: pace.share(),
            layers,
        }
    }

    /// Whether a body can stay at `location` for ever.
    pub fn is_safe(&self, location: NavLocation) -> bool {
        let columns = Span::at(location.x);
        match self.graph.deck(location.surface) {
            Some(deck) => self.is_safe_aboard(deck, columns),
            None if self.graph.is_platform(location.surface) => true,
            None => !self.is_exposed(Aabb::at(self.graph.position(location))),
        }
    }

    pub(super) fn is_safe_aboard(&self, deck: &DeckSurface, columns: Span) -> bool {
        let body = self.body(deck.range(columns));
        let is_threat =
            |it: &Running| it.mover != deck.mover && it.mover.ever_touches(body, self.mask());
        deck.mover.is_steady
            && deck.is_clear(columns)
            && !self.moment.running.iter().any(is_threat)
            && !self.is_off_limits(body)
    }

    /// Whether a body that a deck or a leap takes to `body` is in a closed zone there, or in the way of
    /// something loose. The search sees neither, since where a deck is depends on the time.
    pub(super) fn is_off_limits(&self, body: Aabb) -> bool {
        let zones = self.graph.terrain().zones().iter();
        let closed = zones.filter(|it| it.rules.get().scale_for(self.layers).is_none());
        let mut extents = (closed.flat_map(|it| &it.shapes)).filter_map(|it| it.x_extent(body.y()));
        extents.any(|it| it.overlaps(body.x())) || self.moment.is_at_risk(body, self.mask())
    }

    /// Whether anything ever comes to a body whose feet are in `feet`.
    pub(super) fn is_exposed(&self, feet: Aabb) -> bool {
        self.moment.is_exposed(self.body(feet), self.mask())
    }

    /// The areas that are swept near a body whose feet are in `feet`.
    pub(super) fn sweeps_near(&self, feet: Aabb) -> impl Iterator<Item = Aabb> {
        let (body, mask) = (self.body(feet), self.mask());
        let learned = (self.moment.running.iter())
            .filter(move |it| it.mover.is_near(body, mask))
            .map(|it| it.mover.sweep);
        let loose = (self.moment.loose.iter())
            .filter(move |it| it.layers & mask != 0 && it.area.overlaps(body));
        learned.chain(loose.map(|it| it.area))
    }

    pub(super) fn body(&self, feet: Aabb) -> Aabb {
        feet.plus(self.graph.walker().outline.bounds())
    }

    pub(super) fn mask(&self) -> u32 {
        self.graph.walker().spec().mask
    }

    /// Seconds at full speed from a place to an x on its surface.
    pub(super) fn walk_time(&self, from: NavLocation, to: f64) -> f64 {
        self.graph.walk_time(from, to, self.pace)
    }

    /// The most seconds that it loses by starting from rest.
    pub(super) fn lag(&self) -> f64 {
        let walker = self.graph.walker();
        walker.speed * self.pace / (2.0 * walker.acceleration)
    }
}
