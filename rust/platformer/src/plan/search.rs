//! A* over windows. A state is "anywhere in this window of this surface, at this cost", since a
//! arc can be steered to anywhere in a window for the same price.
//!
//! It is written out, because dropping each state that another on its surface makes needless is
//! what makes it quick, and a library's search cannot. `benches/searches.rs` compares the two.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::graph::{Graph, LinkId, NavLocation, SurfaceId, Window};
use crate::plan::budget;

use super::filter::QueryFilter;
use super::heuristic::Heuristic;

/// The low bits of a key in the queue hold its state's index.
const INDEX_BITS: u32 = 26;
const LAST_INDEX: u32 = (1 << INDEX_BITS) - 1;
const NONE: u32 = u32::MAX;
/// States for which room is kept from one search to the next.
const KEPT_STATES: usize = 1 << 14;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// A search is quickest from the end that is the more awkward to get to or from: it learns of the
/// detour at once, and not after it has tried every way that is too quick to be true.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Begin {
    AtStart,
    AtGoal,
}

#[derive(Clone, Copy)]
struct State {
    cost: i64,
    window: Window,
    surface: SurfaceId,
    /// The state before, and the link from it.
    parent: u32,
    link: u32,
    /// The next state on this surface.
    sibling: u32,
    is_dominated: bool,
}

#[derive(Default)]
struct Scratch {
    states: Vec<State>,
    /// By surface, the first of its states that are not dominated.
    first: Vec<u32>,
    queue: BinaryHeap<Reverse<u64>>,
    /// Links looked at.
    budget: u64,
}

/// The links of the cheapest way, or of one that costs up to the share `slack` more, and its cost.
pub(super) fn cheapest(
    graph: &Graph,
    from: NavLocation,
    to: NavLocation,
    filter: &QueryFilter,
    slack: f64,
    begin: Begin,
) -> Option<(Vec<LinkId>, i64)> {
    if from.surface != to.surface && !graph.components().leads(from.surface, to.surface) {
        return None;
    }
    let has_zones = !graph.terrain().zones().is_empty();
    if has_zones && filter.is_known_to_be_cut_off(graph, from, to) {
        return None;
    }
    // A closed zone can be left and not entered, which only a search from the start knows.
    let begin = if has_zones { Begin::AtStart } else { begin };
    let (search_graph, from, to) = match begin {
        Begin::AtStart => (graph.search_graph(), from, to),
        Begin::AtGoal => (graph.reversed_search_graph(), to, from),
    };
    let backward = (begin == Begin::AtGoal && graph.has_belts()).then(|| filter.backward());
    let filter = backward.as_ref().unwrap_or(filter);
    SCRATCH.with_borrow_mut(|scratch| {
        let heuristic = Heuristic::new(graph, search_graph, from, to, slack);
        let found = if filter.is_plain(graph) {
            scratch.search::<true>(begin, from, to, filter, &heuristic)
        } else {
            scratch.search::<false>(begin, from, to, filter, &heuristic)
        };
        let way = found.map(|(last, cost)| (scratch.links_to(last, begin), cost));
        budget::count_search(std::mem::take(&mut scratch.budget));
        scratch.clear();
        if has_zones && way.is_none() {
            // So that the next search into the same dead end fails at once.
            graph.closures(filter.layers);
        }
        way
    })
}

impl Scratch {
    /// With `IS_PLAIN`, the filter refuses nothing and adds no cost, and the inner loop leaves it out.
    fn search<const IS_PLAIN: bool>(
        &mut self,
        begin: Begin,
        from: NavLocation,
        to: NavLocation,
        filter: &QueryFilter,
        heuristic: &Heuristic,
    ) -> Option<(u32, i64)> {
        let (graph, search_graph) = (heuristic.graph, heuristic.search_graph);
        self.first
            .resize(self.first.len().max(search_graph.heights.len()), NONE);
        let goal = Window::at(to.x);
        let start = State {
            cost: 0,
            window: Window::at(from.x),
            surface: from.surface,
            parent: NONE,
            link: NONE,
            sibling: NONE,
            is_dominated: false,
        };
        self.offer::<IS_PLAIN>(start, 0, graph, filter);
        let (mut last, mut best) = (None, i64::MAX);
        while let Some(Reverse(key)) = self
            .queue
            .pop()
            .filter(|key| ((key.0 >> INDEX_BITS) as i64) < best)
        {
            let index = !(key as u32) & LAST_INDEX;
            let at = self.states[index as usize];
            if at.is_dominated {
                continue;
            }
            if at.surface == to.surface
                && let Some(walk) = filter.walk_cost(graph, at.surface, at.window, goal)
                && at.cost + walk < best
            {
                (last, best) = (Some(index), at.cost + walk);
            }
            let exits = search_graph.exits(at.surface);
            self.budget += exits.len() as u64;
            for (edge, own) in search_graph.edges[exits.clone()]
                .iter()
                .zip(exits.start as u32..)
            {
                let link = if begin == Begin::AtStart {
                    own
                } else {
                    edge.source
                };
                let place = (at.surface, at.window);
                let leg = if IS_PLAIN {
                    Some(at.window.gap(edge.takeoff) + i64::from(edge.cost))
                } else {
                    filter.leg_cost(graph, place, LinkId(link), edge)
                };
                let Some(leg) = leg else { continue };
                let cost = at.cost + leg;
                let next = State {
                    cost,
                    window: edge.landing_from(at.window),
                    surface: edge.to,
                    parent: index,
                    link,
                    ..start
                };
                if !self.is_needless::<IS_PLAIN>(&next, graph, filter) {
                    let rank = cost + heuristic.from(next.surface, next.window);
                    if rank < best {
                        self.offer::<IS_PLAIN>(next, rank, graph, filter);
                    }
                }
            }
        }
        Some((last?, best))
    }

    #[inline]
    fn is_needless<const IS_PLAIN: bool>(
        &self,
        state: &State,
        graph: &Graph,
        filter: &QueryFilter,
    ) -> bool {
        let mut index = self.first[state.surface.0 as usize];
        while let Some(other) = self.states.get(index as usize) {
            if other.dominates::<IS_PLAIN>(state, graph, filter) {
                return true;
            }
            index = other.sibling;
        }
        self.states.len() > LAST_INDEX as usize
    }

    #[inline]
    fn offer<const IS_PLAIN: bool>(
        &mut self,
        state: State,
        rank: i64,
        graph: &Graph,
        filter: &QueryFilter,
    ) {
        let index = self.states.len() as u32;
        let (mut before, mut next) = (
            index,
            std::mem::replace(&mut self.first[state.surface.0 as usize], index),
        );
        self.states.push(State {
            sibling: next,
            ..state
        });
        while let Some(other) = self.states.get_mut(next as usize) {
            let after = other.sibling;
            other.is_dominated = state.dominates::<IS_PLAIN>(other, graph, filter);
            if other.is_dominated {
                self.states[before as usize].sibling = after;
            } else {
                before = next;
            }
            next = after;
        }
        // Of equals, the newest comes first: it is the furthest along.
        let rank = (rank as u64).min(u64::MAX >> INDEX_BITS);
        self.queue
            .push(Reverse(rank << INDEX_BITS | u64::from(!index & LAST_INDEX)));
    }

    fn links_to(&self, last: u32, begin: Begin) -> Vec<LinkId> {
        let back = std::iter::successors(self.states.get(last as usize), |state| {
            self.states.get(state.parent as usize)
        });
        let mut links: Vec<LinkId> = back
            .filter(|state| state.link != NONE)
            .map(|state| LinkId(state.link))
            .collect();
        if begin == Begin::AtStart {
            links.reverse();
        }
        links
    }

    fn clear(&mut self) {
        for state in self.states.drain(..) {
            self.first[state.surface.0 as usize] = NONE;
        }
        self.queue.clear();
        self.states.shrink_to(KEPT_STATES);
        self.queue.shrink_to(KEPT_STATES);
    }
}

impl State {
    /// Whether walking on from here is as good as being at `other`, which is on the same surface.
    #[inline]
    fn dominates<const IS_PLAIN: bool>(
        &self,
        other: &Self,
        graph: &Graph,
        filter: &QueryFilter,
    ) -> bool {
        let lead = other.cost - self.cost;
        if IS_PLAIN {
            return self.window.gap_to_all(other.window) <= lead;
        }
        filter.covers(graph, (self.surface, self.window), other.window, lead)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::polyline;
    use crate::plan::baseline::library_cost;
    use crate::plan::route::SLACK;
    use crate::testing;

    proptest! {
        #![proptest_config(testing::seeded(72))]

        #[test]
        fn a_path_costs_what_dijkstra_finds_and_a_hasty_one_within_its_slack(
            level in testing::any_furnished_level(),
            spec in testing::any_walker(),
            links in prop::option::of(testing::any_links()),
            ends in prop::collection::vec(any::<[(prop::sample::Index, u8); 2]>(), 8),
        ) {
            let graph = testing::bake(&level, spec).with_links(&links.unwrap_or_default());
            let surfaces: Vec<_> = graph.surfaces().collect();
            for pair in ends {
                let [from, to] = pair.map(|(index, share)| {
                    let surface = *index.get(&surfaces);
                    let line = graph.line(surface);
                    let point = line[0].lerp(polyline::end(line, 1.0), f64::from(share) / 255.0);
                    graph.location_at(surface, point)
                });
                let [exact, hasty] = [0.0, SLACK].map(|slack| cheapest(&graph, from, to, &QueryFilter::default(), slack, Begin::AtStart).map(|it| it.1));
                prop_assert_eq!(exact, library_cost(&graph, from, to, |_, _| 0));
                prop_assert_eq!(hasty.is_some(), exact.is_some());
                prop_assert!(hasty <= exact.map(|cost| cost + cost / 50));
                let backward = cheapest(&graph, from, to, &QueryFilter::default(), 0.0, Begin::AtGoal);
                prop_assert_eq!(backward.is_some(), exact.is_some());
                if let Some(((links, cost), exact)) = backward.zip(exact).filter(|_| !graph.is_aboard(to.surface)) {
                    prop_assert!(cost.abs_diff(exact) <= 2 * links.len() as u64, "{cost} for {exact}");
                    let mut at = from.surface;
                    for link in links {
                        prop_assert!(graph.exits(at).any(|it| it == link));
                        at = graph.edge(link).to;
                    }
                    prop_assert_eq!(at, to.surface);
                }
            }
        }
    }
}
