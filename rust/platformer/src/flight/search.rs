//! A* on the grid, which remembers what it has found to be walled off.
//!
//! A flood from the goal runs alongside a long search. If there is no way, the side that runs out first
//! is marked as a region, and later searches into or out of it fail at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;
use pathfinding::prelude::dijkstra;

use crate::geometry::Vec2;

use super::clearance::Clearance;
use super::grid::{self, Grid, NodeId, STEPS};
use super::zones::Tolls;

const STRAIGHT: u32 = 12;
const DIAGONAL: u32 = 17;
/// The heuristic is raised by one part in this many. A path may be that much longer than the best
/// before it is straightened, and takes a fraction of the search.
const GREED: u32 = 5;
/// Nodes that a search expands before the flood starts. Most that have a way end sooner, and save the work.
const FLOOD_AFTER: usize = 2048;
/// Nodes that one search may expand before the goal counts as unreachable.
const MAX_EXPANDED: usize = 1_000_000;
/// The same for looking round dear zones, after which it goes through them, and for leaving a closed one.
const MAX_EXPANDED_FOR_ZONES: usize = 30_000;
/// Searches past the first limit that are remembered, and cells within which another is taken to be alike.
const MAX_REFUSED: usize = 16;
const REFUSAL_REACH: i32 = 16;
/// The most that zones add to one step, so that no sum overflows.
const MAX_TOLL: u32 = u32::MAX / (2 * MAX_EXPANDED_FOR_ZONES as u32);
/// Cells of open air that are crossed in one step, and that such a step stops short of terrain.
const MIN_LEAP: f64 = 64.0;
const LEAP_GAP: f64 = 8.0;
/// Cells around a goal in which the nearest reachable node is looked for.
const NEAREST_REACH: i32 = 96;

#[derive(Debug)]
pub(super) struct Search {
    pub grid: Grid,
    /// Counts searches, so that nodes need no clearing between them.
    visit: u32,
    open: BinaryHeap<Reverse<u64>>,
    expanded: Vec<NodeId>,
    flooded: Vec<NodeId>,
    /// The corners of each region. Region 0 is all that has not been marked.
    regions: Vec<[IVec2; 2]>,
    refused: Vec<[IVec2; 2]>,
    /// Nodes expanded or flooded, in all its life.
    pub work: usize,
}

impl Search {
    pub fn new(body: &Clearance) -> Self {
        Self {
            grid: Grid::new(body),
            visit: 0,
            open: BinaryHeap::new(),
            expanded: Vec::new(),
            flooded: Vec::new(),
            regions: vec![[IVec2::MIN, IVec2::MAX]],
            refused: Vec::new(),
            work: 0,
        }
    }

    /// The node nearest to `point` that `accepts` its position, within about `reach` cells of
    /// `around`, and in `region` if that is given.
    pub fn nearest(
        &mut self,
        body: &Clearance,
        (point, around): (Vec2, IVec2),
        mut reach: i32,
        region: Option<u32>,
        accepts: impl Fn(Vec2) -> bool,
    ) -> Option<NodeId> {
        let mut best: Option<(f64, NodeId)> = None;
        let mut radius = 0;
        while radius <= reach {
            for cell in grid::ring(around, radius) {
                let id = self.grid.node(body, cell);
                let node = self.grid.nodes[id as usize];
                if node.steps == 0 || region.is_some_and(|region| region != node.region) {
                    continue;
                }
                let at = self.grid.position(id);
                let distance = at.distance(point);
                if best.is_none_or(|best| distance < best.0) && accepts(at) {
                    best = Some((distance, id));
                    // A ring's corners are further off than the sides of the next few.
                    reach = reach.min(radius + radius / 2 + 1);
                }
            }
            radius += 1;
        }
        best.map(|(_, id)| id)
    }

    /// The node nearest to `point` that is not known to be cut off from `start`.
    pub fn nearest_from(&mut self, body: &Clearance, start: NodeId, point: Vec2) -> Option<NodeId> {
        let region = self.grid.nodes[start as usize].region;
        let [min, max] = self.regions[region as usize];
        let around = self.grid.cell_at(point).clamp(min, max);
        self.nearest(body, (point, around), NEAREST_REACH, Some(region), |_| true)
    }

    /// Adds the points from `start` to `goal` to `points`, if there is a way.
    pub fn run(
        &mut self,
        body: &Clearance,
        start: NodeId,
        goal: NodeId,
        points: &mut Vec<Vec2>,
    ) -> bool {
        self.run_with(body, &body.zones.tolls(), [start, goal], points)
    }

    /// Adds the points from `start` to the nearest node whose position `is_wanted`, if there is one.
    pub fn run_until(
        &mut self,
        body: &Clearance,
        start: NodeId,
        is_wanted: impl Fn(Vec2) -> bool,
        points: &mut Vec<Vec2>,
    ) -> bool {
        let mut left = MAX_EXPANDED_FOR_ZONES;
        let first = (start, is_wanted(self.grid.position(start)));
        let successors = |&(id, _): &(NodeId, bool)| {
            left = left.saturating_sub(1);
            let steps = if left > 0 {
                self.grid.nodes[id as usize].steps
            } else {
                0
            };
            let next = bits(steps).map(|step| {
                let next = self.grid.neighbour(body, id, step);
                (
                    (next, is_wanted(self.grid.position(next))),
                    octile(STEPS[step]),
                )
            });
            next.collect::<Vec<_>>()
        };
        let found = dijkstra(&first, successors, |it| it.1);
        self.work += MAX_EXPANDED_FOR_ZONES - left;
        let goal = found.and_then(|(way, _)| Some(way.last()?.0));
        goal.is_some_and(|goal| self.run(body, start, goal, points))
    }

    fn run_with(
        &mut self,
        body: &Clearance,
        tolls: &Tolls,
        [start, goal]: [NodeId; 2],
        points: &mut Vec<Vec2>,
    ) -> bool {
        let [start_region, goal_region] =
            [start, goal].map(|id| self.grid.nodes[id as usize].region);
        let ends = [start, goal].map(|id| self.grid.cell_of(id));
        let is_alike = |other: &[IVec2; 2]| {
            (0..2).all(|end| (other[end] - ends[end]).abs().max_element() <= REFUSAL_REACH)
        };
        if start_region != goal_region || self.refused.iter().any(is_alike) {
            return false;
        }
        self.visit += 1;
        self.open.clear();
        self.expanded.clear();
        self.flooded.clear();
        self.reach(start, start, 0, ends[1] - ends[0]);
        self.flooded.push(goal);
        self.grid.nodes[goal as usize].flood = self.visit;
        // Two nodes of one region are known to be joined.
        let mut next_to_flood = (goal_region == 0).then_some(0);
        while let Some(Reverse(entry)) = self.open.pop() {
            let id = entry as NodeId;
            if std::mem::replace(&mut self.grid.nodes[id as usize].is_closed, true) {
                continue;
            }
            if id == goal {
                self.trace(body, start, goal, points);
                return true;
            }
            if self.expanded.len() > MAX_EXPANDED_FOR_ZONES && !tolls.is_empty() {
                return self.run_with(body, &Tolls::default(), [start, goal], points);
            }
            self.expand(body, tolls, id, ends[1]);
            if let Some(next) = next_to_flood.filter(|_| self.expanded.len() > FLOOD_AFTER) {
                let Some(&from) = self.flooded.get(next) else {
                    Self::mark(&mut self.grid, &mut self.regions, &self.flooded);
                    return false;
                };
                next_to_flood = self.flood(body, from).then_some(next + 1);
            }
            if self.expanded.len() > MAX_EXPANDED {
                self.refused.truncate(MAX_REFUSED - 1);
                self.refused.insert(0, ends);
                return false;
            }
        }
        Self::mark(&mut self.grid, &mut self.regions, &self.expanded);
        false
    }

    /// The same search by the `pathfinding` crate, as the benchmark's baseline.
    #[cfg(feature = "bench")]
    pub fn run_by_library(&mut self, body: &Clearance, start: NodeId, goal: NodeId) -> bool {
        let end = self.grid.cell_of(goal);
        let first = (start, self.grid.cell_of(start));
        let successors = |&(id, cell): &(NodeId, IVec2)| {
            let next = bits(self.grid.nodes[id as usize].steps).map(|step| {
                let node = (self.grid.neighbour(body, id, step), cell + STEPS[step]);
                (node, octile(STEPS[step]))
            });
            next.collect::<smallvec::SmallVec<[_; 8]>>()
        };
        let heuristic = |it: &(NodeId, IVec2)| octile(end - it.1) * (GREED + 1) / GREED;
        pathfinding::prelude::astar(&first, successors, heuristic, |it| it.0 == goal).is_some()
    }

    fn expand(&mut self, body: &Clearance, tolls: &Tolls, id: NodeId, goal: IVec2) {
        self.expanded.push(id);
        self.work += 1;
        let node = self.grid.nodes[id as usize];
        let to_goal = goal - self.grid.cell_of(id);
        for step in bits(node.steps) {
            let next = self.grid.neighbour(body, id, step);
            let cost = node.cost + if step % 2 == 0 { STRAIGHT } else { DIAGONAL };
            let cost = cost + self.toll(tolls, id, next);
            self.reach(next, id, cost, to_goal - STEPS[step]);
        }
        let block = self.grid.block_of(id);
        if block.is_open && std::mem::replace(&mut block.leap, self.visit) != self.visit {
            self.leap(body, tolls, id, goal);
        }
    }

    /// Crosses open air toward the goal, as far as it is open.
    fn leap(&mut self, body: &Clearance, tolls: &Tolls, id: NodeId, goal: IVec2) {
        let (cell, from) = (self.grid.cell_of(id), self.grid.position(id));
        let to_goal = (goal - cell).as_dvec2();
        if to_goal.length() < MIN_LEAP {
            return;
        }
        let end = body.advance(from, from + to_goal * self.grid.cell);
        let open = end.distance(from) / self.grid.cell;
        if open < MIN_LEAP {
            return;
        }
        let leap = (to_goal.normalize() * (open - LEAP_GAP)).round().as_ivec2();
        let next = self.grid.node(body, cell + leap);
        if self.grid.nodes[next as usize].is_free && body.is_clear(from, self.grid.position(next)) {
            let cost = self.grid.nodes[id as usize].cost + octile(leap);
            let cost = cost + self.toll(tolls, id, next);
            self.reach(next, id, cost, goal - cell - leap);
        }
    }

    #[inline]
    fn toll(&self, tolls: &Tolls, from: NodeId, to: NodeId) -> u32 {
        if tolls.is_empty() {
            return 0;
        }
        let pixels = tolls.along(&[from, to].map(|id| self.grid.position(id)));
        ((pixels / self.grid.cell * f64::from(STRAIGHT)) as u32).min(MAX_TOLL)
    }

    #[inline]
    fn reach(&mut self, id: NodeId, parent: NodeId, cost: u32, to_goal: IVec2) {
        let node = &mut self.grid.nodes[id as usize];
        if node.visit != self.visit || (cost < node.cost && !node.is_closed) {
            (node.visit, node.is_closed, node.cost, node.parent) =
                (self.visit, false, cost, parent);
            let heuristic = octile(to_goal);
            let total = cost.saturating_add(heuristic + heuristic / GREED);
            self.open
                .push(Reverse(u64::from(total) << 32 | u64::from(id)));
        }
    }

    /// Returns false once it has met the search, and so has nothing left to prove.
    fn flood(&mut self, body: &Clearance, from: NodeId) -> bool {
        self.work += 1;
        for step in bits(self.grid.nodes[from as usize].steps) {
            let next = self.grid.neighbour(body, from, step);
            if std::mem::replace(&mut self.grid.nodes[next as usize].flood, self.visit)
                != self.visit
            {
                self.flooded.push(next);
            }
        }
        self.grid.nodes[from as usize].visit != self.visit
    }

    fn mark(grid: &mut Grid, regions: &mut Vec<[IVec2; 2]>, members: &[NodeId]) {
        let mut corners = [IVec2::MAX, IVec2::MIN];
        for id in members {
            grid.nodes[*id as usize].region = regions.len() as u32;
            let cell = grid.cell_of(*id);
            corners = [corners[0].min(cell), corners[1].max(cell)];
        }
        regions.push(corners);
    }

    fn trace(&self, body: &Clearance, start: NodeId, goal: NodeId, points: &mut Vec<Vec2>) {
        let first = points.len();
        let mut id = goal;
        points.push(self.grid.position(id));
        while id != start {
            let parent = self.grid.nodes[id as usize].parent;
            let [a, b] = [id, parent].map(|id| self.grid.position(id));
            let is_shifted = [id, parent]
                .iter()
                .any(|id| self.grid.nodes[*id as usize].is_shifted);
            if is_shifted && !body.is_clear(a, b) {
                points.extend(grid::bend(body, a, b));
            }
            points.push(b);
            id = parent;
        }
        points[first..].reverse();
    }
}

fn octile(offset: IVec2) -> u32 {
    let offset = offset.abs().as_uvec2();
    offset.max_element() * STRAIGHT + offset.min_element() * (DIAGONAL - STRAIGHT)
}

fn bits(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
