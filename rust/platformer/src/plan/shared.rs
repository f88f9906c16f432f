//! Gives a crowd that is bound for one goal its routes from one search. Each thread has its own.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use crate::graph::{Graph, NavLocation};
use crate::terrain::RulesVersion;

use super::{GoalField, NavigationLayers, QueryFilter, Route, budget};

/// Agents that ask for one goal, with no tick between that has none, before they share a search.
const CROWD: u32 = 24;
/// Goals that are counted at once.
const MAX_GOALS: usize = 8;
/// Ticks for which a search is kept after it was last asked for.
const KEEP_TICKS: u64 = 15;
/// Cells by which a goal may have moved along its surface, and be the same one.
const DRIFT: f64 = 3.0;
/// What reading a route off the field counts as, in links.
const READING: u64 = 100;

thread_local! {
    static GOALS: RefCell<Vec<SharedGoal>> = const { RefCell::new(Vec::new()) };
}

struct SharedGoal {
    graph: Weak<Graph>,
    location: NavLocation,
    layers: NavigationLayers,
    version: RulesVersion,
    askers: u32,
    last_asked: u64,
    field: Option<GoalField>,
}

/// Counts one more agent that wants a way to `to`, and says whether [`route`] has one ready.
pub(crate) fn ask(graph: &Arc<Graph>, to: NavLocation, filter: &QueryFilter) -> bool {
    is_plain(graph, filter)
        && GOALS.with_borrow_mut(|goals| {
            let index = goals.iter().position(|it| it.is(graph, to, filter));
            let index = index.unwrap_or_else(|| {
                if goals.len() == MAX_GOALS {
                    let least = (0..MAX_GOALS).min_by_key(|it| goals[*it].askers);
                    goals.remove(least.unwrap_or_default());
                }
                goals.push(SharedGoal::new(graph, to, filter.layers));
                goals.len() - 1
            });
            let goal = &mut goals[index];
            if goal.version.catch_up().is_some() {
                goal.field = None;
            }
            (goal.askers, goal.last_asked) = (goal.askers.saturating_add(1), budget::tick());
            if goal.askers >= CROWD && goal.field.is_none() {
                goal.field = Some(GoalField::new(graph, Some(goal.location), goal.layers));
                budget::count_search(0);
            }
            goal.field.is_some()
        })
}

/// The way to `to`, if a crowd has just asked for that and there is one.
pub(crate) fn route(
    graph: &Arc<Graph>,
    [from, to]: [NavLocation; 2],
    filter: &QueryFilter,
) -> Option<Route> {
    // The field's goal may be a little way off, which matters to those who are close to it.
    (is_plain(graph, filter) && from.surface != to.surface).then_some(())?;
    GOALS.with_borrow_mut(|goals| {
        let goal = goals.iter_mut().find(|it| it.is(graph, to, filter))?;
        if goal.version.catch_up().is_some() {
            goal.field = None;
        }
        let field = goal.field.as_mut()?;
        (graph.components().leads(from.surface, to.surface)).then_some(())?;
        budget::spend(READING + field.grow_to(graph, from));
        let way = field.way(field.leg_from(graph, from)?);
        let links: Vec<_> = way.filter_map(|leg| leg.link()).collect();
        Route::across(graph, &links, to.x)
    })
}

/// Forgets the goals that nobody has asked for of late.
pub(super) fn expire(tick: u64) {
    GOALS.with_borrow_mut(|goals| {
        goals.retain(|it| {
            let patience = if it.field.is_some() { KEEP_TICKS } else { 1 };
            tick.abs_diff(it.last_asked) <= patience
        });
    });
}

/// A route that must be timed, or must keep clear of what one agent has met, is that agent's own.
fn is_plain(graph: &Graph, filter: &QueryFilter) -> bool {
    filter.links.is_empty()
        && filter.walls.is_empty()
        && (!graph.has_belts() || filter.pace.share() == 1.0)
        && graph.moment().is_none()
}

impl SharedGoal {
    fn new(graph: &Arc<Graph>, location: NavLocation, layers: NavigationLayers) -> Self {
        Self {
            graph: Arc::downgrade(graph),
            location,
            layers,
            version: RulesVersion::default(),
            askers: 0,
            last_asked: 0,
            field: None,
        }
    }

    fn is(&self, graph: &Arc<Graph>, to: NavLocation, filter: &QueryFilter) -> bool {
        let drift = if graph.has_belts() { 0.0 } else { DRIFT };
        (self.graph.as_ptr(), self.layers) == (Arc::as_ptr(graph), filter.layers)
            && (self.location.x - to.x).abs() <= drift * graph.walker().cell
            && graph.is_same_stretch(self.location, to)
    }
}
