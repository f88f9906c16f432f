//! The search's guess at the cost that is left.

use crate::graph::{Graph, Network, Spot, SurfaceId, Window};

/// The share of the lure that goes to getting nearer sideways, where there is also a height to gain.
const SIDEWAYS_SHARE: f64 = 0.5;

/// A cost that no way can beat, plus a lure. The lure picks, among the many ways that are about as
/// good, one that heads for the goal. It is capped, and a path costs at most that much over the best.
pub struct Estimate<'a> {
    graph: &'a Graph,
    pub network: &'a Network,
    goal: Window,
    goal_height: f64,
    /// Zero for a goal on board, which is at no one place.
    weight: f64,
    lure_cap: f64,
    /// For each unit sideways, and up or down.
    lure: [f64; 2],
}

impl<'a> Estimate<'a> {
    pub fn new(graph: &'a Graph, network: &'a Network, from: Spot, to: Spot, slack: f64) -> Self {
        let mut estimate = Self {
            graph,
            network,
            goal: Window::at(graph.position(to).x),
            goal_height: network.heights[to.surface.0 as usize].into(),
            weight: if graph.is_aboard(to.surface) {
                0.0
            } else {
                1.0
            },
            lure_cap: 0.0,
            lure: [0.0; 2],
        };
        let start = Window::at(from.x);
        let (across, rise) = estimate.way(from.surface, start);
        let cap = slack * estimate.from(from.surface, start) as f64;
        let sideways = (SIDEWAYS_SHARE * slack).min(cap / across.max(1.0));
        estimate.lure = [sideways, (cap - sideways * across) / rise.abs().max(1.0)];
        estimate.lure_cap = cap;
        estimate
    }

    #[inline]
    pub fn from(&self, surface: SurfaceId, window: Window) -> i64 {
        let pace = self.network.pace;
        let (across, rise) = self.way(surface, window);
        let least = (across * pace.sideways)
            .max(rise * pace.up)
            .max(-rise * pace.down);
        let lure = (across * self.lure[0] + rise.abs() * self.lure[1]).min(self.lure_cap);
        (least * self.weight + lure) as i64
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
            f64::from(self.network.heights[surface.0 as usize]) - self.goal_height,
        )
    }
}
