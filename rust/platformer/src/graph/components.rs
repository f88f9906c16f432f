//! What can be reached from where, known without a search.

use super::SurfaceId;
use super::search_graph::SearchGraph;

const UNSEEN: u32 = u32::MAX;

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
    /// Tarjan's algorithm, on a stack of its own so that a long level cannot overflow the thread's.
    pub fn new(search_graph: &SearchGraph) -> Self {
        let count = search_graph.heights.len();
        let (mut component, mut components) = (vec![UNSEEN; count], 0);
        // Each open surface's place in `open`, lowered to the earliest that it is known to lead to.
        let (mut lowest, mut open) = (vec![UNSEEN; count], Vec::new());
        let mut trail = Vec::new();
        for root in 0..count {
            let mut next = (lowest[root] == UNSEEN).then_some(root);
            loop {
                if let Some(surface) = next.take() {
                    lowest[surface] = open.len() as u32;
                    trail.push((
                        surface,
                        open.len(),
                        search_graph.exits(SurfaceId(surface as u32)),
                    ));
                    open.push(surface);
                }
                let Some((surface, place, exits)) = trail.last_mut() else {
                    break;
                };
                while exits.start < exits.end && next.is_none() {
                    let to = search_graph.edges[exits.start].to.0 as usize;
                    if lowest[to] == UNSEEN {
                        next = Some(to);
                    } else {
                        exits.start += 1;
                        if component[to] == UNSEEN {
                            lowest[*surface] = lowest[*surface].min(lowest[to]);
                        }
                    }
                }
                if next.is_none() {
                    if lowest[*surface] as usize == *place {
                        open.drain(*place..)
                            .for_each(|member| component[member] = components);
                        components += 1;
                    }
                    trail.pop();
                }
            }
        }
        let mut ways = Vec::new();
        for (surface, from) in (0..).map(SurfaceId).zip(&component) {
            let targets = search_graph.edges[search_graph.exits(surface)]
                .iter()
                .map(|edge| component[edge.to.0 as usize]);
            ways.extend(targets.filter(|to| to != from).map(|to| (*from, to)));
        }
        ways.sort_unstable();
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
