//! The search's guess at the cost that is left.

use crate::graph::{Graph, NavLocation, SearchGraph, SurfaceId, Window};

/// The share of the bias that goes to getting nearer sideways, where there is also a height to gain.
const SIDEWAYS_SHARE: f64 = 0.5;

/// A cost that no way can beat, plus a bias. The bias picks, among the many ways that are about as
/// good, one that heads for the goal. It is capped, and a path costs at most that much over the best.
pub struct Heuristic<'a> {
    pub graph: &'a Graph,
    pub search_graph: &'a SearchGraph,
    goal: Window,
    goal_height: f64,
    /// Zero for a goal on board, which is at no one place.
    weight: f64,
    bias_cap: f64,
    /// For each unit sideways, and up or down.
    bias: [f64; 2],
}

impl<'a> Heuristic<'a> {
    pub fn new(
        graph: &'a Graph,
        search_graph: &'a SearchGraph,
        from: NavLocation,
        to: NavLocation,
        slack: f64,
    ) -> Self {
        let mut heuristic = Self {
            graph,
            search_graph,
            goal: Window::at(graph.position(to).x),
            goal_height: search_graph.heights[to.surface.0 as usize].into(),
            weight: if graph.is_aboard(to.surface) {
                0.0
            } else {
                1.0
            },
            bias_cap: 0.0,
            bias: [0.0; 2],
        };
        let start = Window::at(from.x);
        let (across, rise) = heuristic.way(from.surface, start);
        let cap = slack * heuristic.from(from.surface, start) as f64;
        let sideways = (SIDEWAYS_SHARE * slack).min(cap / across.max(1.0));
        heuristic.bias = [sideways, (cap - sideways * across) / rise.abs().max(1.0)];
        heuristic.bias_cap = cap;
        heuristic
    }

    #[inline]
    pub fn from(&self, surface: SurfaceId, window: Window) -> i64 {
        let pace = self.search_graph.pace;
        let (across, rise) = self.way(surface, window);
        let least = (across * pace.sideways)
            .max(rise * pace.up)
            .max(-rise * pace.down);
        let bias = (across * self.bias[0] + rise.abs() * self.bias[1]).min(self.bias_cap);
        (least * self.weight + bias) as i64
    }

    /// How far the goal is to the side, and above.
    #[inline]
    fn way(&self, surface: SurfaceId, window: Window) -> (f64, f64) {
        let columns = if self.graph.is_ladder(surface) {
            Window::at(self.graph.line(surface)[0].x)
        } else {
            window
        };
        (
            columns.gap(self.goal) as f64,
            f64::from(self.search_graph.heights[surface.0 as usize]) - self.goal_height,
        )
    }
}
