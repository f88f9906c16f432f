//! The ground search as the `pathfinding` crate does it: the tests' oracle and the benchmark's baseline.

use pathfinding::prelude::astar;

use crate::graph::{Graph, NavLocation, SurfaceId, Window};

/// The cost of the cheapest way. `None` as a state is having walked to the goal.
pub(super) fn library_cost(
    graph: &Graph,
    from: NavLocation,
    to: NavLocation,
    heuristic: impl Fn(SurfaceId, Window) -> i64,
) -> Option<i64> {
    let search_graph = graph.search_graph();
    let successors = |state: &Option<(SurfaceId, Window)>| {
        (*state).into_iter().flat_map(|(surface, window)| {
            let exits = search_graph.edges[search_graph.exits(surface)]
                .iter()
                .map(move |edge| {
                    let cost = window.gap(edge.takeoff) + i64::from(edge.cost);
                    (Some((edge.to, edge.landing_from(window))), cost)
                });
            exits.chain((surface == to.surface).then(|| (None, window.gap(Window::at(to.x)))))
        })
    };
    let start = Some((from.surface, Window::at(from.x)));
    let heuristic =
        |state: &Option<_>| state.map_or(0, |(surface, window)| heuristic(surface, window));
    astar(&start, successors, heuristic, Option::is_none).map(|it| it.1)
}

#[cfg(feature = "bench")]
impl Graph {
    /// Searches with the project's A* or the library's, on the same heuristic, and gives the cost.
    pub fn bench_search(
        &self,
        from: NavLocation,
        to: NavLocation,
        by_library: bool,
    ) -> Option<i64> {
        use super::route::SLACK;
        use super::{QueryFilter, heuristic::Heuristic, search};

        if by_library {
            let heuristic = Heuristic::new(self, self.search_graph(), from, to, SLACK);
            return library_cost(self, from, to, |surface, window| {
                heuristic.from(surface, window)
            });
        }
        let filter = QueryFilter::default();
        search::cheapest(self, from, to, &filter, SLACK, search::Begin::AtStart).map(|it| it.1)
    }
}
