//! The surfaces of a graph that are decks of learned movers.

use std::sync::Arc;

use crate::geometry::{Aabb, Vec2};
use crate::mover::Moment;
use crate::traversal::Traversal;
use crate::traversal::deck::DeckSurface;
use crate::traversal::deck::find::LaidDeck;

use super::{Floors, Graph, LinkId, SurfaceId};

impl Graph {
    /// What moves in the level, as it is in this tick. `None` if routes need no timing.
    pub(crate) fn moment(&self) -> Option<Arc<Moment>> {
        (self.terrain.moment()).or_else(|| self.has_decks().then(Arc::default))
    }

    pub(crate) fn has_decks(&self) -> bool {
        !self.overlay.decks.is_empty()
    }

    /// Whether the platform with this id can be stepped off at a dock.
    pub(crate) fn has_docks(&self, id: u64) -> bool {
        self.platform(id).is_some()
            && (self.overlay.links.iter()).any(
                |(_, link)| matches!(link.traversal, Traversal::Boarding(it) if it.platform == id),
            )
    }

    /// Whether a link is a leap, or may come near a mover other than to use its dock.
    pub fn needs_timing(&self, id: LinkId) -> bool {
        let (link, (takeoff, landing, to)) = (self.link(id), self.link_windows(id));
        let is_near_a_mover = || {
            let track = Aabb::around(self.link_track(id));
            let feet = track.grown(Vec2::X * takeoff.length().max(landing.length()));
            let body = feet.plus(self.walker.outline.bounds());
            self.terrain
                .movers()
                .iter()
                .any(|it| it.is_near(body, self.walker.spec().mask))
        };
        matches!(link.traversal, Traversal::Leap(_))
            || (!self.terrain.movers().is_empty() && !self.is_platform(to) && is_near_a_mover())
    }

    pub(crate) fn deck(&self, surface: SurfaceId) -> Option<&DeckSurface> {
        let index = surface.0.checked_sub(self.first_deck())?;
        Some(&self.overlay.decks.get(index as usize)?.surface)
    }

    pub(crate) fn decks(&self) -> impl Iterator<Item = (SurfaceId, &DeckSurface)> {
        ((self.first_deck()..).map(SurfaceId)).zip(self.overlay.decks.iter().map(|it| &it.surface))
    }

    pub(crate) fn laid_decks(&self) -> &[Arc<LaidDeck>] {
        &self.overlay.decks
    }

    /// The chunks that `area` touches.
    pub(crate) fn floors_in(&self, area: Aabb) -> impl Iterator<Item = &Floors> {
        let keys = self.terrain.grid().keys_in(area);
        keys.filter_map(|key| Some(&*self.chunks[*self.chunk_index.get(&key)?].floors))
    }

    fn first_deck(&self) -> u32 {
        self.floor_count() + self.overlay.first_deck
    }
}
