//! Surfaces that are not floors: ladders and decks. They are worked out afresh for each graph and
//! laid over its chunks, and are never stored.

use crate::chunk::ChunkKey;
use crate::geometry::{Span, Vec2, polyline};
use crate::terrain::Platform;

use super::{Graph, Link, Spot, SurfaceId, SurfaceRef};

/// Pixels from a deck's top within which feet are on it, besides what it moves in a tick or two.
const DECK_FOOTING: f64 = 1.5;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Lanes {
    pub lanes: Vec<Lane>,
    /// Each with the surface that it leaves.
    pub links: Vec<(SurfaceRef, Link)>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Lane {
    /// Where the feet go: from top to bottom, or from left to right.
    pub line: [Vec2; 2],
    pub kind: LaneKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LaneKind {
    /// A spot's `x` on it is its height, stretched so that a walk that long takes as long as the climb.
    Ladder { width: f64 },
    /// A deck at a stop, which it has come to from the stop `after`. With `None` there, the deck as
    /// it is dropped onto, which leads on only to [`Self::Aboard`].
    Deck {
        platform: usize,
        stop: usize,
        after: Option<usize>,
    },
    /// A deck wherever it is, as a destination. It is laid out as at stop 0.
    Aboard { platform: usize },
}

/// What the engine says of a moving platform, now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deck {
    pub id: u64,
    pub top_center: Vec2,
    pub width: f64,
    pub velocity: Vec2,
    pub docking: Option<Docking>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Docking {
    pub stop: usize,
    /// The stop before, if it was seen.
    pub after: Option<usize>,
    /// Seconds since it came.
    pub seconds: f64,
}

impl Lanes {
    pub fn add(&mut self, line: [Vec2; 2], kind: LaneKind) -> SurfaceRef {
        self.lanes.push(Lane { line, kind });
        SurfaceRef {
            chunk: ChunkKey::LANES,
            index: self.lanes.len() as u32 - 1,
        }
    }
}

impl Deck {
    /// Whether feet that may stick out by `overhang` pixels are standing on it.
    pub(crate) fn holds(&self, feet: Vec2, overhang: f64, dt: f64) -> bool {
        let lag = 2.0 * self.velocity.abs() * dt;
        let reach = Vec2::new(self.width / 2.0 + overhang, DECK_FOOTING + overhang / 2.0) + lag;
        (feet - self.top_center).abs().cmple(reach).all()
    }

    /// The stop that it is at.
    pub(crate) fn stop(&self) -> Option<usize> {
        self.docking.map(|docking| docking.stop)
    }
}

impl Graph {
    pub fn is_ladder(&self, surface: SurfaceId) -> bool {
        matches!(self.lane_kind(surface), Some(LaneKind::Ladder { .. }))
    }

    pub fn is_deck(&self, surface: SurfaceId) -> bool {
        self.platform_of(surface).is_some()
    }

    /// The place on a ladder that `point` is at.
    pub fn spot_on_ladder(&self, point: Vec2) -> Option<Spot> {
        let footing = self.walker.footing();
        let near = self.lanes().filter_map(|(surface, lane)| {
            let (LaneKind::Ladder { width }, [top, bottom]) = (lane.kind, lane.line) else {
                return None;
            };
            let (heights, aside) = (Span::new(top.y, bottom.y), (point.x - top.x).abs());
            (aside <= width / 2.0 && heights.grown(footing).contains(point.y)).then(|| {
                (
                    aside,
                    self.spot_at(surface, point.with_y(heights.clamp(point.y))),
                )
            })
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// The deck that `point` is on, or above with no floor between, and how far from its middle.
    pub(crate) fn deck_below(&self, point: Vec2, decks: &[Deck]) -> Option<(u64, f64)> {
        let is_below = |deck: &&Deck| {
            deck.holds(
                point.with_y(point.y.max(deck.top_center.y)),
                0.0,
                self.walker.dt,
            )
        };
        let deck = (decks.iter().filter(is_below))
            .min_by(|a, b| a.top_center.y.total_cmp(&b.top_center.y))?;
        let is_higher =
            |spot: Spot| self.position(spot).y < deck.top_center.y + self.terrain.dock_rise();
        let is_under_the_point =
            |spot: &Spot| (self.position(*spot).x - point.x).abs() <= self.walker.footing();
        (!self
            .spot_for(point)
            .filter(is_under_the_point)
            .is_some_and(is_higher))
        .then_some((deck.id, point.x - deck.top_center.x))
    }

    /// The destination on board a platform that is `offset` pixels from its middle.
    pub(crate) fn spot_aboard(&self, id: u64, offset: f64) -> Option<Spot> {
        let (platform, route) = self.platform(id)?;
        let kind = LaneKind::Aboard { platform };
        let (surface, _) = self.lanes().find(|(_, lane)| lane.kind == kind)?;
        Some(self.steadied(Spot {
            surface,
            x: route.stops[0].x + offset,
        }))
    }

    /// Where a rider is who stands `offset` pixels from the middle of a docked platform.
    pub(crate) fn spot_docked(&self, deck: &Deck, offset: f64) -> Option<Spot> {
        let (index, route) = self.platform(deck.id)?;
        let docking = deck.docking?;
        let visits = self.lanes().filter_map(|(surface, lane)| match lane.kind {
            LaneKind::Deck {
                platform,
                stop,
                after: Some(after),
            } if (platform, stop) == (index, docking.stop) => Some((surface, after)),
            _ => None,
        });
        let (surface, _) = visits.min_by_key(|(_, after)| Some(*after) != docking.after)?;
        Some(Spot {
            surface,
            x: route.stops[docking.stop].x + offset,
        })
    }

    /// The docking that a platform between two stops is heading for.
    pub(crate) fn next_docking(&self, deck: &Deck) -> Option<Docking> {
        let (_, platform) = self.platform(deck.id)?;
        let visits = platform.visits();
        let legs = visits
            .iter()
            .zip(visits.iter().cycle().skip(1))
            .map(|(from, to)| {
                let leg = [from.stop, to.stop].map(|stop| platform.stops[stop]);
                let is_backward = (leg[1] - leg[0]).dot(deck.velocity) < 0.0;
                let off = polyline::closest_point(&leg, deck.top_center).distance(deck.top_center);
                (
                    (is_backward, off.round() as u64),
                    Docking {
                        stop: to.stop,
                        after: Some(from.stop),
                        seconds: 0.0,
                    },
                )
            });
        legs.min_by_key(|(rank, _)| *rank)
            .map(|(_, docking)| docking)
    }

    /// The platform whose deck `surface` is, and the stop that it is laid out at.
    pub(crate) fn platform_of(&self, surface: SurfaceId) -> Option<(&Platform, usize)> {
        let (platform, stop) = match self.lane_kind(surface)? {
            LaneKind::Ladder { .. } => return None,
            LaneKind::Deck { platform, stop, .. } => (platform, stop),
            LaneKind::Aboard { platform } => (platform, 0),
        };
        Some((&self.terrain.platforms()[platform], stop))
    }

    pub(crate) fn is_aboard(&self, surface: SurfaceId) -> bool {
        matches!(self.lane_kind(surface), Some(LaneKind::Aboard { .. }))
    }

    pub(crate) fn platform(&self, id: u64) -> Option<(usize, &Platform)> {
        self.terrain
            .platforms()
            .iter()
            .enumerate()
            .find(|(_, platform)| platform.id == id)
    }

    /// The spot of a point that is on `surface`.
    pub(crate) fn spot_at(&self, surface: SurfaceId, point: Vec2) -> Spot {
        let x = if self.is_ladder(surface) {
            point.y * self.walker.ladder_stretch()
        } else {
            point.x
        };
        Spot { surface, x }
    }

    pub(super) fn lane(&self, surface: SurfaceId) -> Option<&Lane> {
        let index = surface.0.checked_sub(self.floor_count())?;
        self.lanes.lanes.get(index as usize)
    }

    fn lane_kind(&self, surface: SurfaceId) -> Option<LaneKind> {
        self.lane(surface).map(|lane| lane.kind)
    }

    fn lanes(&self) -> impl Iterator<Item = (SurfaceId, &Lane)> {
        (self.floor_count()..).map(SurfaceId).zip(&self.lanes.lanes)
    }
}
