//! The answer to a query for a path.

use std::sync::{Arc, OnceLock};

use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::terrain::PlatformState;

use super::{Path, QueryFilter, Route};

/// A path. Where it is known with no search that the goal cannot be reached, the way to the nearest
/// place is searched for only once somebody asks for it.
#[derive(Debug, Default)]
pub struct Answer {
    path: OnceLock<Path>,
    unsearched: Option<(Arc<Graph>, NavLocation, Vec2)>,
}

impl Answer {
    /// See [`Route::among`]. It is for the default navigation layer.
    pub fn new(
        graph: &Arc<Graph>,
        from: NavLocation,
        to: Vec2,
        platforms: &[PlatformState],
    ) -> Self {
        let goal = Route::goal_for(graph, to, platforms);
        let terrain = graph.terrain();
        let is_timeless = terrain.zones().is_empty()
            && terrain.platforms().is_empty()
            && terrain.movers().is_empty();
        let leads = |goal: NavLocation| graph.components().leads(from.surface, goal.surface);
        if is_timeless && !goal.is_some_and(leads) {
            return Self {
                path: OnceLock::new(),
                unsearched: Some((graph.clone(), from, to)),
            };
        }
        let route = Route::to_goal(graph, from, (goal, to), &QueryFilter::default());
        route.path(from, false).into()
    }

    pub fn is_complete(&self) -> bool {
        self.path.get().is_some_and(|it| it.is_complete)
    }

    pub fn path(&self) -> &Path {
        self.path.get_or_init(|| {
            let search = |(graph, from, to): &(Arc<Graph>, NavLocation, Vec2)| {
                Route::toward(graph, *from, *to).path(*from, false)
            };
            self.unsearched.as_ref().map(search).unwrap_or_default()
        })
    }
}

impl From<Path> for Answer {
    fn from(path: Path) -> Self {
        Self {
            path: path.into(),
            unsearched: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Profile;
    use crate::testing::{self, feet};

    #[test]
    fn a_goal_that_is_cut_off_costs_no_search_until_its_points_are_asked_for() {
        let level = testing::drawn(&["", "####  ####            ####"]);
        let graph = testing::bake(&level, testing::spec(Profile::DEFAULT));
        let from = graph.locate(feet(0, 0)).unwrap();
        let answer = Answer::new(&graph, from, feet(24, 0), &[]);
        assert!(!answer.is_complete() && answer.path.get().is_none());
        let nearest = Route::toward(&graph, from, feet(24, 0)).path(from, false);
        assert!(nearest.points.len() > 2);
        assert_eq!(*answer.path(), nearest);
        assert!(Answer::new(&graph, from, feet(8, 0), &[]).is_complete());
    }
}
