use std::collections::VecDeque;
use std::sync::Arc;

use crate::geometry::{Span, Vec2};
use crate::graph::{Graph, LinkId, NavLocation};
use crate::terrain::PlatformState;
use crate::traversal::LinkKind;
use crate::traversal::inertia::InertialArc;

use super::search::{self, Begin};
use super::timed::{self, Traffic, Waits};
use super::{NavigationLayers, QueryFilter};

/// How many later links have a say in where an arc lands.
const FORESIGHT: usize = 4;
/// The share by which a path may cost more than the best, which saves most of the search.
pub(super) const SLACK: f64 = 0.02;
/// Surfaces up to which a search is quick anyway, and so finds the very best.
const SMALL_GRAPH: usize = 256;

/// The most ends of belts that are tried for the nearest place.
const MAX_BELT_ENDS: usize = 16;

/// The links that are still to be taken, and where to stop after the last.
#[derive(Clone, Debug)]
pub struct Route {
    pub(crate) graph: Arc<Graph>,
    pub(crate) links: VecDeque<LinkId>,
    pub(crate) goal: NavLocation,
    /// False if `goal` is only the nearest place to the real one.
    pub(crate) is_complete: bool,
    pub(crate) waits: Waits,
}

impl Route {
    /// The quickest way to `to`, or failing that to the nearest place that can be reached.
    pub fn toward(graph: &Arc<Graph>, from: NavLocation, to: Vec2) -> Self {
        Self::among(graph, from, to, &[], NavigationLayers::default())
    }

    /// The same, where `to` may be on one of `platforms`, for an agent with these `layers`.
    pub fn among(
        graph: &Arc<Graph>,
        from: NavLocation,
        to: Vec2,
        platforms: &[PlatformState],
        layers: NavigationLayers,
    ) -> Self {
        Self::filtered(graph, from, to, platforms, &QueryFilter::new(layers))
    }

    pub(crate) fn filtered(
        graph: &Arc<Graph>,
        from: NavLocation,
        to: Vec2,
        platforms: &[PlatformState],
        filter: &QueryFilter,
    ) -> Self {
        Self::to_goal(
            graph,
            from,
            (Self::goal_for(graph, to, platforms), to),
            filter,
        )
    }

    /// The place that `to` means, which may be on one of `platforms`.
    pub(super) fn goal_for(
        graph: &Graph,
        to: Vec2,
        platforms: &[PlatformState],
    ) -> Option<NavLocation> {
        let aboard = graph
            .deck_below(to, platforms)
            .and_then(|(id, offset)| graph.location_aboard(id, offset));
        aboard.or_else(|| graph.locate(to))
    }

    /// [`Self::among`], for a point whose place is known.
    pub(super) fn to_goal(
        graph: &Arc<Graph>,
        from: NavLocation,
        (goal, to): (Option<NavLocation>, Vec2),
        filter: &QueryFilter,
    ) -> Self {
        let complete = goal.and_then(|goal| Self::between(graph, from, goal, filter));
        complete
            .or_else(|| Self::near(graph, from, graph.place_of(goal, to), filter))
            .unwrap_or_else(|| Self {
                is_complete: false,
                ..Self::by(graph, [], from)
            })
    }

    /// Goes nowhere.
    pub(crate) fn staying(graph: &Arc<Graph>, at: NavLocation) -> Self {
        Self::by(graph, [], at)
    }

    /// Takes `links`, which follow on from each other, and stops at `x` on the last one's surface.
    pub fn across(graph: &Arc<Graph>, links: &[LinkId], x: f64) -> Option<Self> {
        let goal = NavLocation {
            x,
            ..graph.link_ends(*links.last()?).end
        };
        Some(Self::by(graph, links.to_vec(), goal))
    }

    pub(crate) fn between(
        graph: &Arc<Graph>,
        from: NavLocation,
        to: NavLocation,
        filter: &QueryFilter,
    ) -> Option<Self> {
        Self::search(graph, from, to, filter, Begin::AtStart)
    }

    /// As if nothing moved.
    pub(crate) fn untimed(
        graph: &Arc<Graph>,
        from: NavLocation,
        to: NavLocation,
        filter: &QueryFilter,
    ) -> Option<Self> {
        Self::search_untimed(graph, from, to, filter, Begin::AtStart)
    }

    /// A search that begins at the goal is for the nearest place, and so may stop short of it.
    fn search(
        graph: &Arc<Graph>,
        from: NavLocation,
        to: NavLocation,
        filter: &QueryFilter,
        begin: Begin,
    ) -> Option<Self> {
        let search = |filter: &QueryFilter| Self::search_untimed(graph, from, to, filter, begin);
        let route = search(filter)?;
        let Some(moment) = graph.moment() else {
            return Some(route);
        };
        let traffic = Traffic::new(graph, &moment, filter.pace, filter.layers);
        timed::fit(traffic, route, from, filter, begin == Begin::AtGoal, search)
    }

    fn search_untimed(
        graph: &Arc<Graph>,
        from: NavLocation,
        to: NavLocation,
        filter: &QueryFilter,
        begin: Begin,
    ) -> Option<Self> {
        let slack = if graph.surfaces().len() > SMALL_GRAPH {
            SLACK
        } else {
            0.0
        };
        search::cheapest(graph, from, to, filter, slack, begin)
            .map(|(links, _)| Self::by(graph, links, to))
    }

    /// An incomplete route to the place nearest `point`. Only `avoid` can leave there being none.
    pub(crate) fn near(
        graph: &Arc<Graph>,
        from: NavLocation,
        point: Vec2,
        filter: &QueryFilter,
    ) -> Option<Self> {
        let end = filter.closest_reachable(graph, from, point).unwrap_or(from);
        // It is hard by whatever is in the way.
        let route = Self::search(graph, from, end, filter, Begin::AtGoal).or_else(|| {
            // What can be reached is known only as if every belt could be walked both ways.
            let ends = graph.belt_ends(point).into_iter().take(MAX_BELT_ENDS);
            ends.filter_map(|end| Self::search(graph, from, end, filter, Begin::AtGoal))
                .next()
        })?;
        Some(Self {
            is_complete: false,
            ..route
        })
    }

    /// Where the link at `index` is best taken from and to, for a walker that is at `x`.
    ///
    /// Sideways motion is free in the air, so it takes off as early as it can and lands as near as
    /// it can to where it goes next.
    pub(crate) fn ends(&self, index: usize, x: f64) -> (f64, f64) {
        let graph = &*self.graph;
        let link = graph.link(self.links[index]);
        if link.windows(graph.walker()).is_none() {
            let ends = graph.link_ends(self.links[index]);
            return (ends.start_x, ends.end.x);
        }
        let later = index + 1..self.links.len().min(index + 1 + FORESIGHT);
        let beyond = self.links.get(later.end).map_or(self.goal.x, |link| {
            graph.edge(*link).takeoff.span().middle()
        });
        let aim = later
            .rev()
            .map(|index| graph.edge(self.links[index]))
            .fold(beyond, |aim, edge| {
                edge.takeoff.span().clamp(edge.landing.span().clamp(aim))
            });
        let from = link.takeoff(graph.walker()).clamp(x);
        (
            from,
            link.landing(Span::at(from), graph.walker()).clamp(aim),
        )
    }

    /// Takes the links off the front that a walker at `at` has walked across, or is within `slack`
    /// pixels of crossing, and moves `at` to the surface that they lead to.
    pub(crate) fn pass_steps(&mut self, at: &mut NavLocation, slack: f64) {
        while let Some(&id) = self.links.front()
            && let Some(direction) = self.graph.step_direction(at.surface, id)
            && (at.x - self.graph.link_ends(id).end.x) * direction + slack > 0.0
        {
            at.surface = self.graph.link_ends(id).end.surface;
            self.links.pop_front();
        }
    }

    /// The first link that is no step and its index, if that is an arc with a run-up.
    pub(crate) fn next_arc(&self) -> Option<(usize, &InertialArc)> {
        let mut links = self.links.iter().map(|it| self.graph.link(*it)).enumerate();
        let (index, link) = links.find(|(_, link)| !link.is_step())?;
        Some((index, link.inertial_arc()?))
    }

    /// The x that a walker at `x` makes for first.
    pub(crate) fn first_stop(&self, x: f64) -> f64 {
        if self.links.is_empty() {
            self.goal.x
        } else {
            self.ends(0, x).0
        }
    }

    /// Whether the rest of it is all on the ground.
    pub(crate) fn is_walk(&self) -> bool {
        self.links
            .iter()
            .all(|link| self.graph.link_kind(*link) == LinkKind::Walk)
    }

    fn by(graph: &Arc<Graph>, links: impl Into<VecDeque<LinkId>>, goal: NavLocation) -> Self {
        Self {
            graph: graph.clone(),
            links: links.into(),
            goal,
            is_complete: true,
            waits: Waits::default(),
        }
    }
}
