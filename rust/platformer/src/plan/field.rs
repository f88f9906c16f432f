//! One search against the links, from a goal outward, which tells everyone their way there.
//!
//! It is written out for the same reason as the search is, and so that it can stop and go on later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::graph::{Edge, Graph, LinkId, NavLocation, SurfaceId, Window};

use super::{NavigationLayers, QueryFilter};

/// The low bits of a key in the queue hold its leg's index.
const INDEX_BITS: u32 = 24;
const NONE: u32 = u32::MAX;
/// More than any way costs. Each later goal costs this much more than the one before.
const RANK: i64 = 1 << 40;

/// The ways to a goal. Its methods take the graph that it was made for.
#[derive(Debug)]
pub(crate) struct GoalField {
    filter: QueryFilter,
    legs: Vec<Leg>,
    /// By surface, the first of its legs that no other is as good as.
    first: Vec<u32>,
    queue: BinaryHeap<Reverse<u64>>,
    /// What the newest goal costs.
    base: i64,
}

/// A walk to a window of a surface, and the link to take from there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub surface: SurfaceId,
    pub window: Window,
    /// From the window to the goal.
    cost: i64,
    link: u32,
    /// The leg after the link.
    next: u32,
    /// The next leg on this surface.
    sibling: u32,
    is_dominated: bool,
}

impl Leg {
    /// `None` at a goal.
    pub fn link(&self) -> Option<LinkId> {
        (self.link != NONE).then_some(LinkId(self.link))
    }

    /// Whether it leads to the first goal, and not to one that stands in for that.
    pub fn is_complete(&self) -> bool {
        self.cost < RANK
    }
}

impl GoalField {
    /// With no `goal`, or one in a closed zone, only [`Self::add_fallback`] leads anywhere.
    pub fn new(graph: &Graph, goal: Option<NavLocation>, layers: NavigationLayers) -> Self {
        let mut field = Self {
            filter: QueryFilter::new(layers),
            legs: Vec::new(),
            first: vec![NONE; graph.surfaces().len()],
            queue: BinaryHeap::new(),
            base: 0,
        };
        if let Some(goal) = goal.filter(|it| !field.filter.is_closed(graph, *it)) {
            field.add_goal(graph, goal);
        }
        field
    }

    /// Adds a goal for those that have no way to any so far. The field must be finished.
    pub fn add_fallback(&mut self, graph: &Graph, goal: NavLocation) {
        self.base += RANK;
        self.add_goal(graph, goal);
    }

    pub fn is_finished(&self) -> bool {
        self.queue.is_empty()
    }

    /// Grows until it is finished or has looked at about `most` links, and says how many it did.
    pub fn grow(&mut self, graph: &Graph, most: u64) -> u64 {
        let mut links = 0;
        while links < most && !self.is_finished() {
            links += self.expand(graph);
        }
        links
    }

    /// Grows until the best way from `from` is known, and says how many links that took.
    pub fn grow_to(&mut self, graph: &Graph, from: NavLocation) -> u64 {
        let mut links = 0;
        while let Some(Reverse(key)) = self.queue.peek() {
            let frontier = self.base + (key >> INDEX_BITS) as i64;
            if self.best(graph, from).is_some_and(|it| it.0 <= frontier) {
                break;
            }
            links += self.expand(graph);
        }
        links
    }

    /// The first leg of the way from `from`.
    #[inline]
    pub fn leg_from(&self, graph: &Graph, from: NavLocation) -> Option<&Leg> {
        self.best(graph, from).map(|(_, leg)| leg)
    }

    /// `leg` and those after it. The last is at the goal.
    pub fn way<'a>(&'a self, leg: &'a Leg) -> impl Iterator<Item = &'a Leg> {
        std::iter::successors(Some(leg), |leg| self.legs.get(leg.next as usize))
    }

    /// Every leg that is the best from somewhere.
    pub fn legs(&self) -> impl Iterator<Item = &Leg> {
        self.legs.iter().filter(|it| !it.is_dominated)
    }

    #[inline]
    fn best(&self, graph: &Graph, from: NavLocation) -> Option<(i64, &Leg)> {
        let (at, mut best) = (Window::at(from.x), None);
        let mut index = self.first[from.surface.0 as usize];
        while let Some(leg) = self.legs.get(index as usize) {
            if let Some(walk) = self.filter.walk_cost(graph, from.surface, at, leg.window)
                && best.is_none_or(|(cost, _)| leg.cost + walk <= cost)
            {
                best = Some((leg.cost + walk, leg));
            }
            index = leg.sibling;
        }
        best
    }

    fn add_goal(&mut self, graph: &Graph, goal: NavLocation) {
        let leg = Leg {
            surface: goal.surface,
            window: Window::at(goal.x),
            cost: self.base,
            link: NONE,
            next: NONE,
            sibling: NONE,
            is_dominated: false,
        };
        self.offer(graph, leg);
    }

    /// Follows the links into the cheapest leg that is left, and says how many there were.
    fn expand(&mut self, graph: &Graph) -> u64 {
        let Some(Reverse(key)) = self.queue.pop() else {
            return 0;
        };
        let index = (key % (1 << INDEX_BITS)) as u32;
        let after = self.legs[index as usize];
        if after.is_dominated {
            return 0;
        }
        let reversed = graph.reversed_search_graph();
        let edges = &reversed.edges[reversed.exits(after.surface)];
        for edge in edges {
            let window = edge.landing_from(after.window);
            if let Some(cost) = self.cost_by(graph, edge, window, &after) {
                let leg = Leg {
                    surface: edge.to,
                    window,
                    cost: after.cost + cost,
                    link: edge.source,
                    next: index,
                    ..after
                };
                self.offer(graph, leg);
            }
        }
        edges.len() as u64
    }

    /// Of taking off in `takeoff` by the link that `edge` is the reverse of, and walking to `after`.
    #[inline]
    fn cost_by(&self, graph: &Graph, edge: &Edge, takeoff: Window, after: &Leg) -> Option<i64> {
        let landing = edge.takeoff.toward(after.window);
        let walk = (self.filter).walk_cost(graph, after.surface, landing, after.window)?;
        let cost = walk + i64::from(edge.cost);
        if graph.is_uniform() {
            return Some(cost);
        }
        // A window that is partly in a closed zone must not pass for a way out of it.
        let [lo, hi] = [takeoff.lo, takeoff.hi].map(|x| {
            let start = (edge.to, Window { lo: x, hi: x });
            (self.filter).link_surcharge(graph, start, LinkId(edge.source))
        });
        Some(cost + lo?.max(hi?))
    }

    #[inline]
    fn offer(&mut self, graph: &Graph, leg: Leg) {
        let head = self.first[leg.surface.0 as usize];
        let mut next = head;
        while let Some(other) = self.legs.get(next as usize) {
            if self.dominates(graph, other, &leg) {
                return;
            }
            next = other.sibling;
        }
        let (index, cost) = (self.legs.len() as u32, leg.cost - self.base);
        if index >> INDEX_BITS != 0 || cost >= RANK {
            return;
        }
        self.first[leg.surface.0 as usize] = index;
        self.legs.push(Leg {
            sibling: head,
            ..leg
        });
        let (mut before, mut next) = (index, head);
        while let Some(&other) = self.legs.get(next as usize) {
            if self.dominates(graph, &leg, &other) {
                self.legs[next as usize].is_dominated = true;
                self.legs[before as usize].sibling = other.sibling;
            } else {
                before = next;
            }
            next = other.sibling;
        }
        (self.queue).push(Reverse((cost as u64) << INDEX_BITS | u64::from(index)));
    }

    /// Whether walking to `leg` is as good as `other`, from anywhere in the window of that.
    #[inline]
    fn dominates(&self, graph: &Graph, leg: &Leg, other: &Leg) -> bool {
        let most = other.cost - leg.cost;
        if graph.is_uniform() {
            return leg.window.gap_to_all(other.window) <= most;
        }
        [other.window.lo, other.window.hi].into_iter().all(|x| {
            let from = Window { lo: x, hi: x };
            let walk = self.filter.walk_cost(graph, leg.surface, from, leg.window);
            walk.is_some_and(|cost| cost <= most)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::plan::baseline::library_cost;
    use crate::testing;

    proptest! {
        #![proptest_config(testing::seeded(16))]

        #[test]
        fn a_way_costs_what_dijkstra_finds_however_far_the_field_has_grown(
            level in testing::any_sprung_level(),
            links in prop::option::of(testing::any_links()),
            points in prop::collection::vec(testing::any_point(), 9),
        ) {
            let spec = testing::spec(crate::Profile::DEFAULT);
            let graph = testing::bake(&level, spec).with_links(&links.unwrap_or_default());
            let mut places = points.iter().filter_map(|it| graph.closest_location(*it));
            let goal = places.next().unwrap();
            let mut field = GoalField::new(&graph, Some(goal), NavigationLayers::default());
            for from in places {
                field.grow_to(&graph, from);
                let (found, exact) = (field.best(&graph, from), library_cost(&graph, from, goal, |_, _| 0));
                prop_assert_eq!(found.is_some(), exact.is_some());
                if let Some(((cost, leg), exact)) = found.zip(exact) {
                    let rounding = 2 * field.way(leg).count() as u64;
                    prop_assert!(cost.abs_diff(exact) <= rounding, "{cost} for {exact}");
                }
            }
        }
    }
}
