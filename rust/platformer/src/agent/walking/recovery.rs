//! What to try next when something that was not baked gets in the way, and when to give up.

use crate::graph::{Graph, LinkId, NavLocation};
use crate::plan::QueryFilter;

/// Setbacks in a row, with no real progress between them, that end an order.
const MAX_SETBACKS: u32 = 8;
/// Seconds by which the way that is left must shorten for that to count as progress.
const PROGRESS: f64 = 1.0;

/// What has gone wrong in one order.
#[derive(Debug, Default)]
pub struct Recovery {
    pub(super) filter: QueryFilter,
    setbacks: u32,
    missed_once: Vec<LinkId>,
    /// Ways onto platforms that did not come.
    late: Vec<LinkId>,
    hopped_at: Vec<NavLocation>,
    /// The shortest that the rest of the way has been after a setback, in seconds.
    least_left: Option<f64>,
}

impl Recovery {
    pub fn setbacks(&self) -> u32 {
        self.setbacks
    }

    pub fn is_exhausted(&self) -> bool {
        self.setbacks >= MAX_SETBACKS
    }

    pub fn count_setback(&mut self) {
        self.setbacks += 1;
    }

    /// A link gets a second try, since what was in its way may have been passing.
    pub fn miss(&mut self, link: LinkId) {
        let list = if self.missed_once.contains(&link) {
            &mut self.filter.links
        } else {
            &mut self.missed_once
        };
        list.push(link);
    }

    pub fn give_up_waiting(&mut self, links: impl Iterator<Item = LinkId>) {
        for link in links {
            self.late.push(link);
            self.filter.links.push(link);
        }
    }

    /// Gives late platforms another chance, and says whether there were any.
    pub fn forgive_lateness(&mut self) -> bool {
        let late = std::mem::take(&mut self.late);
        self.filter.links.retain(|link| !late.contains(link));
        !late.is_empty()
    }

    /// Whether to try hopping over what blocks the walk at `at`. Otherwise it is taken as a wall.
    pub fn should_hop(&mut self, at: NavLocation, direction: f64, graph: &Graph) -> bool {
        let walker = graph.walker();
        let is_floor = graph.is_floor(at.surface);
        let is_same = |location: &NavLocation| {
            location.surface == at.surface && (location.x - at.x).abs() < walker.cell
        };
        let hops = is_floor && walker.jump_height > 0.0 && !self.hopped_at.iter().any(is_same);
        if hops {
            self.hopped_at.push(at);
        } else {
            self.filter.walls.push(NavLocation {
                x: at.x + direction * 0.25,
                ..at
            });
        }
        hops
    }

    /// Notes how long the route planned after a setback is. A long trip may have many setbacks.
    pub fn replanned(&mut self, seconds_left: f64) {
        match self.least_left {
            Some(least) if seconds_left > least - PROGRESS => return,
            Some(_) => self.setbacks = 1,
            None => {}
        }
        self.least_left = Some(seconds_left);
    }

    /// For a new graph, in which the old links and surfaces mean nothing.
    pub fn forget_places(&mut self) {
        *self = Self {
            setbacks: self.setbacks,
            least_left: self.least_left,
            ..Self::default()
        };
    }
}
