//! Paths through the air for one kind of body.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::geometry::{Aabb, Vec2};
use crate::plan::budget;
use crate::terrain::Terrain;
use crate::{WalkerError, limits};

use super::clearance::{AirSpec, Clearance};
use super::grid::NodeId;
use super::search::Search;

/// Cells around a point where the body does not fit in which a place is looked for.
const BURIED_REACH: f64 = 2.0;
/// Cells within which a body looks for the grid, and for a way out of a hazard.
const ENTRY_REACH: i32 = 3;
const ESCAPE_REACH: i32 = 24;
/// Sealed pockets that are tried, and so found out, in looking for the nearest reachable place.
const MAX_POCKETS: usize = 64;
/// Nodes, of 24 bytes each, past which the grid is dropped and begun again.
const MAX_NODES: usize = 4_000_000;

/// Shared by all flyers with one [`AirSpec`]. Positions are the body's feet.
#[derive(Debug)]
pub struct Airspace {
    pub(super) body: Clearance,
    search: Mutex<Search>,
    /// The same with no zone closed, if some are, to find the way out of one.
    open: Option<Box<Self>>,
    pub(super) detours: super::traffic::DetourCache,
}

impl Airspace {
    pub fn new(terrain: Arc<Terrain>, spec: AirSpec) -> Result<Self, WalkerError> {
        Self::with_closed_zones(terrain, spec, Vec::new())
    }

    /// `closed` is from [`Terrain::closed_zones`].
    pub fn with_closed_zones(
        terrain: Arc<Terrain>,
        spec: AirSpec,
        closed: Vec<u32>,
    ) -> Result<Self, WalkerError> {
        let across = spec.outline.bounds().size().max_element() / terrain.cell_size();
        if across > limits::MAX_BODY_SIZE {
            return Err(WalkerError::HugeBody(across));
        }
        let open = (!closed.is_empty()).then(|| Self::new(terrain.clone(), spec.clone()));
        let body = Clearance::new(terrain, spec, closed);
        Ok(Self {
            search: Mutex::new(Search::new(&body)),
            body,
            detours: Default::default(),
            open: open.transpose()?.map(Box::new),
        })
    }

    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.body.zones.terrain
    }

    pub fn closed_zones(&self) -> &[u32] {
        &self.body.zones.closed
    }

    pub fn spec(&self) -> &AirSpec {
        &self.body.spec
    }

    pub fn fits(&self, at: Vec2) -> bool {
        self.body.is_clear(at, at)
    }

    /// Whether the body can fly straight from one point to the other. It may rest against the
    /// terrain at either end.
    pub fn has_clear_line(&self, from: Vec2, to: Vec2) -> bool {
        let ends = self.eased(from).zip(self.eased(to));
        ends.is_some_and(|(from, to)| self.body.is_clear(from, to))
    }

    /// How far the body gets on a straight line from `from` to `to`.
    pub fn advance(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.eased(from)
            .map_or(from, |from| self.body.advance(from, to))
    }

    pub fn connects(&self, from: Vec2, to: Vec2) -> bool {
        self.has_clear_line(from, to) || self.find_path(from, to, false, &mut Vec::new())
    }

    /// Replaces `points` with the way from `from` to `to`, and says whether it gets there. One that
    /// does not ends at the nearest place with `accept_partial`, and is empty without.
    pub fn find_path(
        &self,
        from: Vec2,
        to: Vec2,
        accept_partial: bool,
        points: &mut Vec<Vec2>,
    ) -> bool {
        points.clear();
        let is_in_range = |point: Vec2| {
            point
                .abs()
                .cmple(Vec2::splat(2.0 * limits::MAX_COORDINATE))
                .all()
        };
        if !is_in_range(from) || !is_in_range(to) {
            return false;
        }
        let search = &mut *self.search();
        let work = search.work;
        let mut lead_in = self.way_out_of_zones(from);
        let from = lead_in.pop().unwrap_or(from);
        let is_known = |at: &Vec2| self.terrain().knows_of(Aabb::at(*at + self.body.center));
        let Some(start) = self.way_in(search, from).filter(is_known) else {
            return false;
        };
        points.push(start);
        let goal = (self.place_for(search, to)).filter(|_| !self.body.zones.is_closed_at(to));
        let is_complete = goal.is_some_and(|goal| self.join(search, start, goal, points));
        if !is_complete && accept_partial {
            self.approach(search, start, to, points);
        }
        // A node is about as much work as four links on the ground.
        budget::count_search(4 * (search.work - work) as u64);
        if !is_complete && !accept_partial {
            points.clear();
            return false;
        }
        self.straighten(points);
        if start != from {
            // A body that only rests against the terrain needs no step away from it first.
            let is_resting = self.eased(from).is_some() && points.len() > 1;
            points.splice(0..usize::from(is_resting), [from]);
        }
        points.splice(0..0, lead_in);
        is_complete
    }

    /// The shortest way from `from` out of the closed zones. Empty if it is in none, or cannot get out.
    pub(super) fn way_out_of_zones(&self, from: Vec2) -> Vec<Vec2> {
        let Some(open) = self
            .open
            .as_ref()
            .filter(|_| self.body.zones.is_closed_at(from))
        else {
            return Vec::new();
        };
        let nearest = self.body.pushed_out(from);
        if let Some(to) = nearest.filter(|to| open.has_clear_line(from, *to)) {
            return vec![from, to];
        }
        let search = &mut *open.search();
        let (mut points, work) = (vec![from], search.work);
        let start = open.eased(from).and_then(|at| open.entry(search, at));
        let is_out = start.is_some_and(|start| {
            search.run_until(&open.body, start, |at| self.fits(at), &mut points)
        });
        budget::count_search(4 * (search.work - work) as u64);
        if !is_out {
            return Vec::new();
        }
        open.straighten(&mut points);
        points
    }

    /// Searches the grid with the project's A* or the library's, and says whether there is a way.
    #[cfg(feature = "bench")]
    pub fn bench_search(&self, from: Vec2, to: Vec2, by_library: bool) -> bool {
        let search = &mut *self.search();
        let ends = self.entry(search, from).zip(self.entry(search, to));
        ends.is_some_and(|(start, goal)| {
            if by_library {
                search.run_by_library(&self.body, start, goal)
            } else {
                search.run(&self.body, start, goal, &mut Vec::new())
            }
        })
    }

    /// The place that an order to go to `point` means.
    pub(crate) fn place_near(&self, point: Vec2) -> Option<Vec2> {
        let is_in_range = point.abs().max_element() <= limits::MAX_COORDINATE;
        (is_in_range && !self.body.zones.is_closed_at(point))
            .then(|| self.place_for(&mut self.search(), point))?
    }

    /// `at`, or a hair from it, where it is clear of what it rests against.
    pub(super) fn eased(&self, at: Vec2) -> Option<Vec2> {
        self.body.pushed_out(at).filter(|it| it.distance(at) < 0.5)
    }

    /// Nodes that searches have looked at so far.
    #[cfg(test)]
    pub(super) fn work(&self) -> usize {
        self.search().work
    }

    fn search(&self) -> MutexGuard<'_, Search> {
        let mut search = self.search.lock().unwrap_or_else(PoisonError::into_inner);
        if search.grid.nodes.len() > MAX_NODES {
            *search = Search::new(&self.body);
        }
        search
    }

    /// The first free place for a body that is at `from`.
    fn way_in(&self, search: &mut Search, from: Vec2) -> Option<Vec2> {
        let can_escape = |to: Vec2| self.body.can_escape(from, to);
        let is_in_a_wall = !can_escape(from);
        let pushed = self.body.pushed_out(from);
        pushed
            .filter(|to| is_in_a_wall || can_escape(*to))
            .or_else(|| {
                let reach = if is_in_a_wall {
                    ENTRY_REACH
                } else {
                    ESCAPE_REACH
                };
                let node = self.node_near(search, from, reach, |to| is_in_a_wall || can_escape(to));
                node.map(|node| search.grid.position(node))
            })
    }

    /// What a user means by `point`: the nearest place where the body fits. It is not on the other
    /// side of a wall, unless the point is inside one.
    fn place_for(&self, search: &mut Search, point: Vec2) -> Option<Vec2> {
        let pushed = self.body.pushed_out(point);
        if pushed.is_some_and(|at| at.distance(point) < 0.5) {
            return pushed;
        }
        let (terrain, mask) = (self.terrain(), self.spec().mask);
        let reach = BURIED_REACH * search.grid.cell + self.body.room().max_element();
        let raised = point - Vec2::Y * 0.5;
        let is_buried = !terrain.has_sight(raised, raised, mask);
        let accepts = |at: Vec2| {
            at.distance(point) <= reach
                && (is_buried || terrain.has_sight(raised, at + self.body.center, mask))
        };
        pushed.filter(|at| accepts(*at)).or_else(|| {
            let node = self.node_near(
                search,
                point,
                (reach / search.grid.cell) as i32 + 1,
                accepts,
            )?;
            Some(self.body.advance(search.grid.position(node), point))
        })
    }

    fn node_near(
        &self,
        search: &mut Search,
        point: Vec2,
        reach: i32,
        accepts: impl Fn(Vec2) -> bool,
    ) -> Option<NodeId> {
        let around = search.grid.cell_at(point);
        search.nearest(&self.body, (point, around), reach, None, accepts)
    }

    fn entry(&self, search: &mut Search, point: Vec2) -> Option<NodeId> {
        self.node_near(search, point, ENTRY_REACH, |at| {
            self.body.is_clear(point, at)
        })
    }

    fn join(&self, search: &mut Search, start: Vec2, goal: Vec2, points: &mut Vec<Vec2>) -> bool {
        let is_direct = self.body.is_clear(start, goal);
        let is_free = is_direct && self.body.zones.tolls().along(&[start, goal]) == 0.0;
        let is_joined = is_free
            || {
                let ends = self.entry(search, start).zip(self.entry(search, goal));
                ends.is_some_and(|(start, goal)| search.run(&self.body, start, goal, points))
            }
            || is_direct;
        points.extend(is_joined.then_some(goal));
        is_joined
    }

    /// Adds the way to the reachable place that is nearest to `to`.
    fn approach(&self, search: &mut Search, start: Vec2, to: Vec2, points: &mut Vec<Vec2>) {
        if let Some(first) = self.entry(search, start) {
            let mut tried = None;
            for _ in 0..MAX_POCKETS {
                let nearest = search.nearest_from(&self.body, first, to);
                let Some(last) = nearest.filter(|last| tried.replace(*last) != Some(*last)) else {
                    break;
                };
                if search.run(&self.body, first, last, points) {
                    break;
                }
            }
        }
        let last = points[points.len() - 1];
        points.push(self.body.advance(last, to));
    }

    /// Drops the points that the body can fly straight past.
    fn straighten(&self, points: &mut Vec<Vec2>) {
        points.dedup();
        let tolls = self.body.zones.tolls();
        // The second pass takes out the bends that the first left before it knew the next.
        for _ in 0..2 {
            let last = points.len() - 1;
            let (mut kept, mut from) = (0, 0);
            while from < last {
                let sees = |to: usize| {
                    self.body.is_clear(points[from], points[to])
                        && tolls.allow_shortcut(&points[from..=to])
                };
                let (mut seen, mut hidden) = (from + 1, last + 1);
                while seen + 1 < hidden {
                    let doubled = (2 * seen - from).min(last);
                    let next = if hidden > last {
                        doubled
                    } else {
                        (seen + hidden) / 2
                    };
                    *(if sees(next) { &mut seen } else { &mut hidden }) = next;
                }
                (kept, from) = (kept + 1, seen);
                points[kept] = points[seen];
            }
            points.truncate(kept + 1);
        }
    }
}
