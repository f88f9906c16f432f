//! What a swarm knows of the way: the lanes of its graph, where the target is, and the field to there.

use std::sync::Arc;

use tiny_sort::stable::sort_by;

use crate::agent::{Aim, Pursuit, TargetState, Tick};
use crate::geometry::{Vec2, polyline};
use crate::graph::{Graph, NavLocation};
use crate::plan::{GoalField, budget};
use crate::{LinkKind, NavigationLayers};

use super::lanes::{Access, Lanes, Part};

/// Cells that the target moves before the field is made again.
const REPATH_DISTANCE: f64 = 1.0;
/// Links that a tick gives to the next field, and the walkers for each of which it gives one more.
const LEAST_WORK: u64 = 2000;
const WALKERS_PER_LINK: u64 = 8;
/// In a large level it gives enough to look at every link once in this many ticks.
const MOST_TICKS: u64 = 12;

pub(super) struct Guide {
    pub graph: Arc<Graph>,
    pub layers: NavigationLayers,
    /// What each zone does to the cost of a way, or `None` if it is closed.
    zone_scales: Vec<Option<f64>>,
    pub lanes: Lanes,
    pursuit: Pursuit,
    /// The target, or the point that stands for one.
    pub target: Option<TargetState>,
    /// What `reach_distance` is measured from.
    pub reach_point: Option<Vec2>,
    aim: Option<Aim>,
    /// The part that the target is on now, and its x.
    pub goal: Option<(u32, f64)>,
    /// The field in use, and the one that is growing, a little on each tick, to take its place.
    current: Option<Search>,
    next: Option<Search>,
}

struct Search {
    aim: Aim,
    field: GoalField,
    /// Once the field is finished, the places that may have no way to the target. The nearest is last.
    fallbacks: Option<Vec<NavLocation>>,
}

impl Guide {
    /// It takes over what `old` has seen of the target.
    pub fn new(graph: &Arc<Graph>, layers: NavigationLayers, old: Option<&mut Self>) -> Self {
        let mut pursuit = old.map_or_else(Pursuit::default, |it| std::mem::take(&mut it.pursuit));
        pursuit.relocate(graph);
        Self {
            graph: graph.clone(),
            layers,
            zone_scales: zone_scales(graph, layers).collect(),
            lanes: Lanes::new(graph, layers),
            pursuit,
            target: None,
            reach_point: None,
            aim: None,
            goal: None,
            current: None,
            next: None,
        }
    }

    pub fn is_for(&self, graph: &Arc<Graph>, layers: NavigationLayers) -> bool {
        Arc::ptr_eq(graph, &self.graph)
            && layers == self.layers
            && zone_scales(graph, layers).eq(self.zone_scales.iter().copied())
    }

    /// `None` while there is nowhere to go.
    pub fn field(&self) -> Option<&GoalField> {
        self.current.as_ref().map(|it| &it.field)
    }

    pub fn part(&self, index: u32) -> &Part {
        &self.lanes.parts[index as usize]
    }

    /// Looks at the target, or else at `point`, and does this tick's share of the search.
    pub fn update(&mut self, tick: &Tick, point: Option<Vec2>, walkers: usize) {
        self.watch(tick, point);
        let Some(aim) = self.aim else {
            (self.current, self.next) = (None, None);
            return;
        };
        if self.next.is_none() && !self.current.as_ref().is_some_and(|it| self.serves(it, aim)) {
            budget::count_search(0);
            self.next = Some(Search {
                aim,
                field: GoalField::new(&self.graph, aim.location, self.layers),
                fallbacks: None,
            });
        }
        let share = (LEAST_WORK + walkers as u64 / WALKERS_PER_LINK)
            .max(self.graph.link_count() as u64 / MOST_TICKS);
        let work = self.current.as_ref().map_or(u64::MAX, |_| share);
        let (graph, lanes) = (&self.graph, &self.lanes);
        if let Some(done) = self.next.take_if(|it| it.advance(graph, lanes, work)) {
            self.current = Some(done);
        }
    }

    pub fn ways(&self) -> impl Iterator<Item = (LinkKind, Vec<Vec2>)> {
        let legs = self.field().into_iter().flat_map(GoalField::legs);
        (legs.filter_map(|leg| leg.link()))
            .map(|link| (self.graph.link_kind(link), self.graph.link_track(link)))
    }

    fn watch(&mut self, tick: &Tick, point: Option<Vec2>) {
        if let Some(target) = tick.target {
            self.pursuit.watch(target, &self.graph, tick);
            (self.aim, self.target) = (self.pursuit.aim(), Some(target));
            self.reach_point = Some(target.feet);
        } else {
            self.pursuit = Pursuit::default();
            self.aim = point.map(|point| Aim {
                point,
                location: self.graph.locate(point),
            });
            self.reach_point = self
                .aim
                .map(|it| self.graph.place_of(it.location, it.point));
            self.target = self.reach_point.map(|feet| TargetState {
                feet,
                on_floor: false,
                solid_radius: None,
            });
        }
        let location = self.aim.and_then(|it| it.location);
        self.goal = location.map(|it| (self.lanes.part_at(it), it.x));
    }

    fn serves(&self, search: &Search, aim: Aim) -> bool {
        let part = |aim: Aim| aim.location.map(|it| self.lanes.part_at(it));
        part(search.aim) == part(aim)
            && search.aim.point.distance(aim.point) <= REPATH_DISTANCE * self.graph.walker().cell
    }
}

impl Search {
    /// Looks at about `work` links, and says whether everyone now has a way: to the target, or to the
    /// place nearest to it that they can get to.
    fn advance(&mut self, graph: &Graph, lanes: &Lanes, mut work: u64) -> bool {
        loop {
            work = work.saturating_sub(self.field.grow(graph, work));
            if work == 0 {
                return false;
            }
            let Some(fallbacks) = &mut self.fallbacks else {
                self.fallbacks = Some(self.cut_off_places(graph, lanes));
                work = work.saturating_sub(lanes.parts.len() as u64);
                continue;
            };
            let Some(place) = fallbacks.pop() else {
                return true;
            };
            work -= 1;
            if self.field.leg_from(graph, place).is_none() {
                self.field.add_fallback(graph, place);
            }
        }
    }

    fn cut_off_places(&self, graph: &Graph, lanes: &Lanes) -> Vec<NavLocation> {
        let point = graph.place_of(self.aim.location, self.aim.point);
        let nearest = |part: &Part| {
            let (surface, x) = (part.surface, part.span.middle());
            let is_cut_off = self
                .field
                .leg_from(graph, NavLocation { surface, x })
                .is_none();
            (part.access == Access::Open && is_cut_off).then(|| {
                let closest = polyline::closest_point(graph.line(surface), point);
                let span = part.span.toward(lanes.lanes[part.lane as usize].span);
                let x = span.clamp(graph.location_at(surface, closest).x);
                let place = NavLocation { surface, x };
                (graph.position(place).distance_squared(point), place)
            })
        };
        let mut places: Vec<_> = lanes.parts.iter().filter_map(nearest).collect();
        sort_by(&mut places, |a, b| b.0.total_cmp(&a.0));
        places.into_iter().map(|it| it.1).collect()
    }
}

fn zone_scales(graph: &Graph, layers: NavigationLayers) -> impl Iterator<Item = Option<f64>> {
    (graph.terrain().zones().iter()).map(move |it| it.rules.get().scale_for(layers))
}
