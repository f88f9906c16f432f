//! What a search may not use, so that closing a way needs no bake.

use crate::geometry::Span;
use crate::graph::{Edge, Graph, LinkId, NavLocation, SurfaceId, Window, units};
use crate::terrain::NavigationLayers;

/// What one agent may use, and what it has found in its way that the bake did not know of.
#[derive(Clone, Debug, Default)]
pub(crate) struct QueryFilter {
    pub layers: NavigationLayers,
    pub links: Vec<LinkId>,
    /// Places that cannot be walked past.
    pub walls: Vec<NavLocation>,
    /// What a route is timed for among movers.
    pub pace: super::timed::Pace,
    /// The search goes against the links, so each walk is really the other way.
    pub is_backward: bool,
}

impl QueryFilter {
    pub fn new(layers: NavigationLayers) -> Self {
        Self {
            layers,
            ..Self::default()
        }
    }

    /// Whether every walk and link on `graph` costs just what its search graph says.
    pub(super) fn is_plain(&self, graph: &Graph) -> bool {
        self.links.is_empty() && self.walls.is_empty() && graph.is_uniform()
    }

    /// The same, for a search that goes against the links.
    pub(crate) fn backward(&self) -> Self {
        Self {
            is_backward: true,
            ..self.clone()
        }
    }

    /// What it costs to walk from `from` on `surface` to where `link` starts, and to take it. `None`
    /// if either is refused.
    #[inline]
    pub(crate) fn leg_cost(
        &self,
        graph: &Graph,
        (surface, from): (SurfaceId, Window),
        link: LinkId,
        edge: &Edge,
    ) -> Option<i64> {
        let walk = self.walk_cost(graph, surface, from, edge.takeoff)?;
        let cost = walk + self.link_cost(graph, link, edge)?;
        if graph.is_uniform() {
            return Some(cost);
        }
        Some(cost + self.link_surcharge(graph, (surface, edge.takeoff.toward(from)), link)?)
    }

    /// What it costs to walk from `from` to the nearest part of `to`, or `None` if that is refused.
    #[inline]
    pub(crate) fn walk_cost(
        &self,
        graph: &Graph,
        surface: SurfaceId,
        from: Window,
        to: Window,
    ) -> Option<i64> {
        let blocks = |wall: &NavLocation| {
            let walk = Span::between(from.toward(to).span().lo, to.toward(from).span().lo);
            wall.surface == surface && from.gap(to) > 0 && walk.contains(wall.x)
        };
        if self.walls.iter().any(blocks) {
            None
        } else if graph.is_uniform() {
            Some(from.gap(to))
        } else {
            let mut ends = [from.toward(to), to.toward(from)].map(|it| it.span().lo);
            if self.is_backward {
                ends.reverse();
            }
            let belts = graph.belt_surcharge(surface, ends[0], ends[1], self.pace.share())?;
            Some(
                from.gap(to)
                    + i64::from(units(belts))
                    + self.walk_surcharge(graph, surface, from, to)?,
            )
        }
    }

    /// Whether all of `to` can be walked to from `from` for `most` or less.
    #[inline]
    pub(crate) fn covers(
        &self,
        graph: &Graph,
        (surface, from): (SurfaceId, Window),
        to: Window,
        most: i64,
    ) -> bool {
        let is_within = |x: i32| {
            let cost = self.walk_cost(graph, surface, from, Window { lo: x, hi: x });
            cost.is_some_and(|cost| cost <= most)
        };
        from.gap_to_all(to) <= most
            && ((self.walls.is_empty() && graph.is_uniform())
                || (is_within(to.lo) && is_within(to.hi)))
    }

    /// What `link` costs in this search, or `None` if it is refused. It must not be less than the
    /// cost of its `edge`, which the heuristic counts on.
    #[inline]
    fn link_cost(&self, _graph: &Graph, link: LinkId, edge: &Edge) -> Option<i64> {
        (!self.links.contains(&link)).then_some(edge.cost.into())
    }
}
