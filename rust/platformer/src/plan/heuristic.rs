//! The search's guess at the cost that is left.

use crate::graph::{Edge, Graph, NavLocation, SearchGraph, SurfaceId, Window};

/// The share of the bias that goes to getting nearer sideways, where there is also a height to gain.
const SIDEWAYS_SHARE: f64 = 0.5;

/// Shortcuts that the guess weighs one by one. Beyond these it takes one to be at hand everywhere.
const MAX_GATEWAYS: usize = 16;

/// A cost that no way can beat, plus a bias. The bias picks, among the many ways that are about as
/// good, one that heads for the goal. It is capped, and a path costs at most that much over the best.
pub struct Heuristic<'a> {
    pub graph: &'a Graph,
    pub search_graph: &'a SearchGraph,
    goal: Target,
    /// The shortcuts that help, and the least cost by any other.
    gateways: Vec<Target>,
    ceiling: f64,
    /// Zero for a goal on board, which is at no one place.
    weight: f64,
    bias_cap: f64,
    /// For each unit sideways, and up or down.
    bias: [f64; 2],
}

/// A place to make for, and the least cost from there to the goal.
#[derive(Clone, Copy)]
struct Target {
    columns: Window,
    height: f64,
    rest: f64,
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
            goal: Target {
                columns: Window::at(graph.position(to).x),
                height: search_graph.heights[to.surface.0 as usize].into(),
                rest: 0.0,
            },
            gateways: Vec::new(),
            ceiling: f64::INFINITY,
            weight: if graph.is_aboard(to.surface) {
                0.0
            } else {
                1.0
            },
            bias_cap: 0.0,
            bias: [0.0; 2],
        };
        heuristic.find_gateways();
        let start = Window::at(from.x);
        let (across, rise) = heuristic.way(from.surface, start, &heuristic.goal);
        let cap = slack * heuristic.from(from.surface, start) as f64;
        let sideways = (SIDEWAYS_SHARE * slack).min(cap / across.max(1.0));
        heuristic.bias = [sideways, (cap - sideways * across) / rise.abs().max(1.0)];
        heuristic.bias_cap = cap;
        heuristic
    }

    #[inline]
    pub fn from(&self, surface: SurfaceId, window: Window) -> i64 {
        let (across, rise) = self.way(surface, window, &self.goal);
        let mut least = self.least_for((across, rise));
        for gateway in &self.gateways {
            least = least
                .min(self.least_by(surface, window, gateway))
                .min(self.ceiling);
        }
        let bias = (across * self.bias[0] + rise.abs() * self.bias[1]).min(self.bias_cap);
        (least * self.weight + bias) as i64
    }

    /// Dijkstra's search back from the goal among the shortcuts alone, with guesses for the ways between.
    fn find_gateways(&mut self) {
        let entry = |(from, edge): &(SurfaceId, Edge)| Target {
            columns: edge.takeoff,
            height: self.search_graph.heights[from.0 as usize].into(),
            rest: f64::INFINITY,
        };
        let mut left: Vec<_> = (self.search_graph.shortcuts.iter())
            .map(|it| (it, entry(it)))
            .collect();
        let mut settled = self.goal;
        loop {
            for ((_, edge), entry) in &mut left {
                entry.rest = entry
                    .rest
                    .min(f64::from(edge.cost) + self.least_by(edge.to, edge.landing, &settled));
            }
            let helpful = (left.iter().enumerate()).filter(|(_, ((from, edge), entry))| {
                entry.rest < self.least_by(*from, edge.takeoff, &self.goal)
            });
            let Some((next, _)) =
                helpful.min_by(|(_, (_, a)), (_, (_, b))| a.rest.total_cmp(&b.rest))
            else {
                return;
            };
            settled = left.swap_remove(next).1;
            if self.gateways.len() == MAX_GATEWAYS {
                self.ceiling = settled.rest;
                return;
            }
            self.gateways.push(settled);
        }
    }

    #[inline]
    fn least_by(&self, surface: SurfaceId, window: Window, target: &Target) -> f64 {
        self.least_for(self.way(surface, window, target)) + target.rest
    }

    #[inline]
    fn least_for(&self, (across, rise): (f64, f64)) -> f64 {
        let pace = self.search_graph.pace;
        (across * pace.sideways)
            .max(rise * pace.up)
            .max(-rise * pace.down)
    }

    /// How far `target` is to the side, and above.
    #[inline]
    fn way(&self, surface: SurfaceId, window: Window, target: &Target) -> (f64, f64) {
        let columns = if self.graph.is_ladder(surface) {
            Window::at(self.graph.line(surface)[0].x)
        } else if let Some(face) = self.graph.face(surface) {
            Window::of(face.bounds.x())
        } else {
            window
        };
        (
            columns.gap(target.columns) as f64,
            f64::from(self.search_graph.heights[surface.0 as usize]) - target.height,
        )
    }
}
