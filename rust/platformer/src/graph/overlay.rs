//! Surfaces that are not floors. Ladders and decks are worked out afresh for each graph and laid over
//! its chunks, and are never stored. A crawler's faces are gathered from the chunks.

use std::sync::Arc;

use crate::geometry::ChunkKey;
use crate::geometry::{Span, Vec2, polyline};
use crate::terrain::{Docking, Platform, PlatformState};
use crate::traversal::deck::find::LaidDeck;

use super::crawlways::LaidFaces;
use super::{Chunk, Graph, Link, NavLocation, SurfaceId, SurfaceRef};

/// The surfaces and links that are laid over the chunks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overlay {
    pub surfaces: Vec<OverlaySurface>,
    /// Each with the surface that it leaves.
    pub links: Vec<(SurfaceRef, Link)>,
    /// The chunks with zones closed that some of the links are from, for the next bake to keep.
    pub closed_bakes: Vec<Arc<[Chunk]>>,
    /// Those of learned movers. Their surfaces are in a row, from the index `first_deck`.
    pub decks: Vec<Arc<LaidDeck>>,
    pub first_deck: u32,
    pub faces: LaidFaces,
}

/// A ladder or a deck, as a surface.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OverlaySurface {
    /// Where the feet go: from top to bottom, or from left to right.
    pub line: [Vec2; 2],
    pub kind: OverlayKind,
}

/// What an overlay surface stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OverlayKind {
    /// A location's `x` on it is its height, stretched so that a walk that long takes as long as the climb.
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
    /// A deck of a learned mover, laid out in the middle of its track.
    Learned,
}

impl Overlay {
    pub fn add(&mut self, line: [Vec2; 2], kind: OverlayKind) -> SurfaceRef {
        self.surfaces.push(OverlaySurface { line, kind });
        SurfaceRef {
            chunk: ChunkKey::OVERLAY,
            index: self.surfaces.len() as u32 - 1,
        }
    }
}

impl Graph {
    pub fn is_ladder(&self, surface: SurfaceId) -> bool {
        matches!(self.overlay_kind(surface), Some(OverlayKind::Ladder { .. }))
    }

    pub fn is_platform(&self, surface: SurfaceId) -> bool {
        self.platform_of(surface).is_some() || self.deck(surface).is_some()
    }

    /// The place on a ladder that `point` is at.
    pub fn location_on_ladder(&self, point: Vec2) -> Option<NavLocation> {
        let footing = self.walker.footing();
        let near = self.overlay_surfaces().filter_map(|(surface, laid)| {
            let (OverlayKind::Ladder { width }, [top, bottom]) = (laid.kind, laid.line) else {
                return None;
            };
            let (heights, aside) = (Span::new(top.y, bottom.y), (point.x - top.x).abs());
            (aside <= width / 2.0 && heights.grown(footing).contains(point.y)).then(|| {
                (
                    aside,
                    self.location_at(surface, point.with_y(heights.clamp(point.y))),
                )
            })
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// The deck that `point` is on, or above with no floor between, and how far from its middle.
    pub(crate) fn deck_below(
        &self,
        point: Vec2,
        platforms: &[PlatformState],
    ) -> Option<(u64, f64)> {
        let is_below = |deck: &&PlatformState| {
            deck.holds(
                point.with_y(point.y.max(deck.top_center.y)),
                0.0,
                self.walker.dt,
            )
        };
        let docking = (platforms.iter().filter(is_below))
            .filter(|deck| !self.has_decks() || self.has_docks(deck.id))
            .map(|deck| (deck.id, point.x - deck.top_center.x, deck.top_center.y));
        // A platform with docks is also a learned deck, which gives way to it.
        let learned = self
            .learned_deck_below(point)
            .map(|(id, x, top)| (id, x, top + 0.1));
        let (id, offset, top) = docking.chain(learned).min_by(|a, b| a.2.total_cmp(&b.2))?;
        let is_higher =
            |location: NavLocation| self.position(location).y < top + self.terrain.dock_rise();
        // The floor beside a learned deck reaches as far as a body can hang over its edge.
        let floor = || {
            self.terrain
                .floor_below(point - Vec2::Y, self.walker.spec().mask)
        };
        if self.has_decks() && floor().is_none_or(|it| it.y > top + self.terrain.dock_rise()) {
            return Some((id, offset));
        }
        let is_under_the_point = |location: &NavLocation| {
            (self.position(*location).x - point.x).abs() <= self.walker.footing()
        };
        (!self
            .locate(point)
            .filter(is_under_the_point)
            .is_some_and(is_higher))
        .then_some((id, offset))
    }

    /// The destination on board a platform that is `offset` pixels from its middle.
    pub(crate) fn location_aboard(&self, id: u64, offset: f64) -> Option<NavLocation> {
        let Some((platform, route)) = self.platform(id) else {
            return self.location_on_deck_with(id, offset);
        };
        let kind = OverlayKind::Aboard { platform };
        let (surface, _) = self
            .overlay_surfaces()
            .find(|(_, laid)| laid.kind == kind)?;
        Some(self.steadied(NavLocation {
            surface,
            x: route.stops[0].x + offset,
        }))
    }

    /// Where a rider is who stands `offset` pixels from the middle of a docked platform.
    pub(crate) fn location_docked(&self, deck: &PlatformState, offset: f64) -> Option<NavLocation> {
        let (index, route) = self.platform(deck.id)?;
        let docking = deck.docking?;
        let visits = self
            .overlay_surfaces()
            .filter_map(|(surface, laid)| match laid.kind {
                OverlayKind::Deck {
                    platform,
                    stop,
                    after: Some(after),
                } if (platform, stop) == (index, docking.stop) => Some((surface, after)),
                _ => None,
            });
        let (surface, _) = visits.min_by_key(|(_, after)| Some(*after) != docking.after)?;
        Some(NavLocation {
            surface,
            x: route.stops[docking.stop].x + offset,
        })
    }

    /// The docking that a platform between two stops is heading for.
    pub(crate) fn next_docking(&self, deck: &PlatformState) -> Option<Docking> {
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
        let (platform, stop) = match self.overlay_kind(surface)? {
            OverlayKind::Ladder { .. } | OverlayKind::Learned => return None,
            OverlayKind::Deck { platform, stop, .. } => (platform, stop),
            OverlayKind::Aboard { platform } => (platform, 0),
        };
        Some((&self.terrain.platforms()[platform], stop))
    }

    pub(crate) fn is_aboard(&self, surface: SurfaceId) -> bool {
        matches!(self.overlay_kind(surface), Some(OverlayKind::Aboard { .. }))
    }

    pub(crate) fn platform(&self, id: u64) -> Option<(usize, &Platform)> {
        self.terrain
            .platforms()
            .iter()
            .enumerate()
            .find(|(_, platform)| platform.id == id)
    }

    /// The location of a point that is on `surface`.
    pub fn location_at(&self, surface: SurfaceId, point: Vec2) -> NavLocation {
        let x = if self.is_ladder(surface) {
            point.y * self.walker.ladder_scale()
        } else if let Some(face) = self.face(surface) {
            face.distance_of(point) * self.crawl_scale()
        } else {
            point.x
        };
        NavLocation { surface, x }
    }

    /// This graph with more links, each after the surface that it leaves.
    pub(crate) fn with_overlay_links(
        &self,
        links: impl Iterator<Item = (SurfaceRef, Link)>,
    ) -> Self {
        let mut overlay = self.overlay.clone();
        overlay.links.extend(links);
        let (terrain, walker) = (self.terrain.clone(), self.walker.clone());
        Self::new(terrain, walker, self.chunks.clone(), overlay, self.revision)
    }

    /// The lasting name of a floor.
    pub(crate) fn surface_ref(&self, floor: SurfaceId) -> SurfaceRef {
        let chunk = self.homes[floor.0 as usize] as usize;
        SurfaceRef {
            chunk: self.chunks[chunk].key,
            index: floor.0 - self.first_surface[chunk],
        }
    }

    pub(super) fn overlay_surface(&self, surface: SurfaceId) -> Option<&OverlaySurface> {
        let index = surface.0.checked_sub(self.floor_count())?;
        self.overlay.surfaces.get(index as usize)
    }

    fn overlay_kind(&self, surface: SurfaceId) -> Option<OverlayKind> {
        self.overlay_surface(surface).map(|laid| laid.kind)
    }

    fn overlay_surfaces(&self) -> impl Iterator<Item = (SurfaceId, &OverlaySurface)> {
        (self.floor_count()..)
            .map(SurfaceId)
            .zip(&self.overlay.surfaces)
    }
}
