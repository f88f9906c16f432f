//! What can be reached from where, known without a search.

use pathfinding::prelude::strongly_connected_components;
use tiny_sort::stable::sort;

use super::SurfaceId;
use super::search_graph::SearchGraph;

/// A component is a set of surfaces that all lead to each other.
#[derive(Debug)]
pub(crate) struct Components {
    /// By surface. A component leads only to components with lower numbers.
    component: Vec<u32>,
    /// Pairs of a component and one that a link from it leads to, in order.
    ways: Vec<(u32, u32)>,
}

/// The surfaces that can be reached from one.
pub struct Reach<'a> {
    components: &'a Components,
    is_reached: Vec<bool>,
}

impl Components {
    pub fn new(search_graph: &SearchGraph) -> Self {
        Self::of(search_graph.heights.len(), |surface| {
            let edges = &search_graph.edges[search_graph.exits(surface)];
            edges.iter().map(|edge| edge.to)
        })
    }

    /// For `count` surfaces, each of which has links to its `successors`.
    pub fn of<I: Iterator<Item = SurfaceId>>(
        count: usize,
        successors: impl Fn(SurfaceId) -> I,
    ) -> Self {
        let surfaces: Vec<SurfaceId> = (0..count as u32).map(SurfaceId).collect();
        let mut component = vec![0; surfaces.len()];
        // Each is found after all that it leads to.
        for (members, number) in strongly_connected_components(&surfaces, |it| successors(*it))
            .iter()
            .zip(0..)
        {
            for member in members {
                component[member.0 as usize] = number;
            }
        }
        let mut ways = Vec::new();
        for (surface, from) in (0..).map(SurfaceId).zip(&component) {
            let targets = successors(surface).map(|to| component[to.0 as usize]);
            ways.extend(targets.filter(|to| to != from).map(|to| (*from, to)));
        }
        sort(&mut ways);
        ways.dedup();
        Self { component, ways }
    }

    pub fn leads(&self, from: SurfaceId, to: SurfaceId) -> bool {
        let [start, end] = [from, to].map(|surface| self.component[surface.0 as usize]);
        start == end || (start > end && self.reach(from).includes(to))
    }

    pub fn reach(&self, from: SurfaceId) -> Reach<'_> {
        let start = self.component[from.0 as usize];
        let mut is_reached = vec![false; start as usize + 1];
        is_reached[start as usize] = true;
        for (from, to) in self.ways[..self.ways.partition_point(|way| way.0 <= start)]
            .iter()
            .rev()
        {
            is_reached[*to as usize] |= is_reached[*from as usize];
        }
        Reach {
            components: self,
            is_reached,
        }
    }
}

impl Reach<'_> {
    pub fn includes(&self, surface: SurfaceId) -> bool {
        self.is_reached
            .get(self.components.component[surface.0 as usize] as usize)
            == Some(&true)
    }
}

#[cfg(test)]
mod tests {
    use pathfinding::prelude::bfs_reach;
    use proptest::prelude::*;
    use rustc_hash::FxHashSet;

    use crate::testing;

    proptest! {
        #![proptest_config(testing::seeded(16))]

        #[test]
        fn a_surface_leads_to_just_those_that_a_search_finds(level in testing::any_level(), spec in testing::any_walker()) {
            let graph = testing::bake(&level, spec);
            for from in graph.surfaces() {
                let found: FxHashSet<_> = bfs_reach(from, |it| graph.exits(*it).map(|link| graph.edge(link).to)).collect();
                let reach = graph.reach(from);
                for to in graph.surfaces() {
                    prop_assert_eq!((graph.components().leads(from, to), reach.includes(to)), (found.contains(&to), found.contains(&to)));
                }
            }
        }
    }
}
