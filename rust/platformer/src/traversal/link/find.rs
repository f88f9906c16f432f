//! Joins custom links to a baked graph.

use crate::geometry::Vec2;
use crate::graph::{Graph, Link};
use crate::traversal::Traversal;

use super::{CustomLink, Transport};

impl Graph {
    /// This graph with each of `links` whose ends have a floor. It bakes nothing, and shares the chunks.
    pub fn with_links(&self, links: &[CustomLink]) -> Self {
        let snap = |point: Vec2| {
            let floor = self.floor_for(self.walker().up().to_frame(point))?;
            Some((self.position(floor), self.surface_ref(floor.surface)))
        };
        // No button moves a body along a link, so that is left to the game's script.
        let is_usable = |link: &&CustomLink| {
            !self.walker().is_by_input() || link.settings.transport == Transport::Script
        };
        let passages = links
            .iter()
            .filter(is_usable)
            .flat_map(|link| link.passages(snap));
        self.with_overlay_links(passages.map(|(passage, [from, to])| {
            let link = Link {
                from: from.index,
                to,
                start: passage.from,
                end: passage.to,
                cost: passage.cost(),
                traversal: Traversal::Custom(Box::new(passage)),
            };
            (from, link)
        }))
    }
}
