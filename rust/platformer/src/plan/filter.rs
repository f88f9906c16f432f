//! What a search may not use, so that closing a way needs no bake.

use crate::geometry::Span;
use crate::graph::{LinkId, NavLocation, SurfaceId, Window};

/// What one agent has found in its way that the bake did not know of.
#[derive(Debug, Default)]
pub(crate) struct QueryFilter {
    pub links: Vec<LinkId>,
    /// Places that cannot be walked past.
    pub walls: Vec<NavLocation>,
}

impl QueryFilter {
    pub(super) fn allows_link(&self, link: LinkId) -> bool {
        !self.links.contains(&link)
    }

    pub(super) fn allows_walk(&self, surface: SurfaceId, from: Window, to: Window) -> bool {
        let blocks = |wall: &NavLocation| {
            let walk = Span::between(from.toward(to).span().lo, to.toward(from).span().lo);
            wall.surface == surface && from.gap(to) > 0 && walk.contains(wall.x)
        };
        !self.walls.iter().any(blocks)
    }

    /// Whether all of `to` can be walked to from `from`.
    pub(super) fn allows_walks(&self, surface: SurfaceId, from: Window, to: Window) -> bool {
        [to.lo, to.hi]
            .into_iter()
            .all(|x| self.allows_walk(surface, from, Window { lo: x, hi: x }))
    }
}
