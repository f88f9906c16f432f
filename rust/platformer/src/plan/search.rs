//! A* over links. A state is "at the end of this link", and walking along a surface joins one
//! link's end to the next one's start.

use pathfinding::prelude::{astar, bfs_reach};

use crate::geometry::{Span, Vec2};
use crate::graph::{Graph, LinkId, Spot};

/// What one agent has found in its way that the bake did not know of.
#[derive(Debug, Default)]
pub(crate) struct Obstructions {
    pub links: Vec<LinkId>,
    /// Places that cannot be walked past.
    pub walls: Vec<Spot>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Start,
    After(LinkId),
    Goal,
}

impl Obstructions {
    fn allows_walk(&self, from: Spot, to_x: f64) -> bool {
        let walk = Span::between(from.x, to_x);
        !self
            .walls
            .iter()
            .any(|wall| wall.surface == from.surface && walk.contains(wall.x))
    }
}

/// The links of the cheapest way, and its cost.
pub(super) fn cheapest(
    graph: &Graph,
    from: Spot,
    to: Spot,
    avoid: &Obstructions,
) -> Option<(Vec<LinkId>, u64)> {
    let spot = |state: &State| match state {
        State::Start => from,
        State::After(link) => graph.hop(*link).end,
        State::Goal => to,
    };
    let successors = |state: &State| {
        let at = spot(state);
        let exits = graph.exits(at.surface).filter_map(move |link| {
            let hop = graph.hop(link);
            (avoid.allows_walk(at, hop.start_x) && !avoid.links.contains(&link)).then(|| {
                (
                    State::After(link),
                    graph.walk_cost(at.x, hop.start_x) + hop.cost,
                )
            })
        });
        let arrives = at.surface == to.surface && avoid.allows_walk(at, to.x);
        exits.chain(arrives.then(|| (State::Goal, graph.walk_cost(at.x, to.x))))
    };
    // Ladders and decks have coordinates of their own, and a ride may be faster than a walk.
    let is_plain = graph.terrain().platforms().is_empty();
    let goal_x = graph.position(to).x;
    let estimate = |state: &State| {
        let at = spot(state);
        let x = if graph.is_ladder(at.surface) {
            graph.position(at).x
        } else {
            at.x
        };
        if is_plain {
            graph.walk_cost(x, goal_x)
        } else {
            0
        }
    };
    let (states, cost) = astar(&State::Start, successors, estimate, |state| {
        *state == State::Goal
    })?;
    let links = states.into_iter().filter_map(|state| match state {
        State::After(link) => Some(link),
        State::Start | State::Goal => None,
    });
    Some((links.collect(), cost))
}

/// The place nearest to `point` that can be reached from `from`.
pub(super) fn nearest_reachable(graph: &Graph, from: Spot, point: Vec2) -> Spot {
    let reachable = bfs_reach(from.surface, |surface| {
        graph
            .exits(*surface)
            .map(|link| graph.hop(link).end.surface)
    });
    graph.closest_among(reachable, point).unwrap_or(from)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::polyline;
    use crate::testing;

    /// Dijkstra's search over a graph laid out differently: a node at each end of each link, joined
    /// only to its neighbours along the surface.
    fn dijkstra_cost(graph: &Graph, from: Spot, to: Spot) -> Option<u64> {
        let starts = graph.surfaces().flat_map(|surface| {
            graph.exits(surface).map(move |link| {
                (
                    Spot {
                        surface,
                        x: graph.hop(link).start_x,
                    },
                    link,
                )
            })
        });
        let (mut nodes, links): (Vec<Spot>, Vec<LinkId>) = starts.unzip();
        nodes.extend(links.iter().map(|link| graph.hop(*link).end));
        nodes.extend([from, to]);
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.sort_by(|a, b| {
            (nodes[*a].surface.0, nodes[*a].x)
                .partial_cmp(&(nodes[*b].surface.0, nodes[*b].x))
                .unwrap()
        });
        let mut edges = vec![Vec::new(); nodes.len()];
        for pair in order
            .windows(2)
            .filter(|pair| nodes[pair[0]].surface == nodes[pair[1]].surface)
        {
            let cost = graph.walk_cost(nodes[pair[0]].x, nodes[pair[1]].x);
            edges[pair[0]].push((pair[1], cost));
            edges[pair[1]].push((pair[0], cost));
        }
        for (index, link) in links.iter().enumerate() {
            edges[index].push((links.len() + index, graph.hop(*link).cost));
        }
        let goal = nodes.len() - 1;
        pathfinding::prelude::dijkstra(
            &(goal - 1),
            |node| edges[*node].clone(),
            |node| *node == goal,
        )
        .map(|it| it.1)
    }

    proptest! {
        #![proptest_config(testing::seeded(48))]

        #[test]
        fn a_path_costs_what_dijkstra_finds(
            level in testing::any_level(),
            spec in testing::any_walker(),
            ends in prop::collection::vec(any::<[(prop::sample::Index, u8); 2]>(), 8),
        ) {
            let graph = testing::bake(&level, spec);
            let surfaces: Vec<_> = graph.surfaces().collect();
            for pair in ends {
                let [from, to] = pair.map(|(index, share)| {
                    let surface = *index.get(&surfaces);
                    let span = polyline::span(graph.line(surface));
                    Spot { surface, x: span.lo + span.length() * f64::from(share) / 255.0 }
                });
                let found = cheapest(&graph, from, to, &Obstructions::default());
                prop_assert_eq!(found.map(|it| it.1), dijkstra_cost(&graph, from, to));
            }
        }
    }
}
