//! What a walking agent can be asked about its way. Points are the world's, and `platforms` the graph's.

use std::sync::Arc;

use crate::geometry::Vec2;
use crate::graph::{Graph, NavLocation};
use crate::plan::{GroundReach, Path, Route};
use crate::terrain::PlatformState;

use super::passing::Onward;
use super::{WalkingAgent, footing};

impl WalkingAgent {
    /// The way from where the body is, or from where its arc ends, to `to`.
    pub fn find_path(
        &self,
        graph: &Arc<Graph>,
        platforms: &[PlatformState],
        feet: Vec2,
        to: Vec2,
        every_tick: bool,
    ) -> Path {
        let [feet, to] = [feet, to].map(|it| self.up.to_frame(it));
        let from = self.start(graph, platforms, feet);
        from.filter(|_| to.is_finite())
            .map_or_else(Path::default, |from| {
                let path = Route::filtered(graph, from, to, platforms, &self.filter(graph))
                    .path(from, every_tick);
                self.with_lead_in(path, feet, every_tick).in_world(self.up)
            })
    }

    /// What is left of the order's path. One that the next tick would plan is planned here too.
    pub fn path(
        &self,
        graph: &Arc<Graph>,
        platforms: &[PlatformState],
        feet: Vec2,
        target: Option<Vec2>,
        every_tick: bool,
    ) -> Path {
        let Some(order) = &self.order else {
            return Path::default();
        };
        if let Some(path) = self.locomotion.follower.path(platforms, every_tick) {
            let feet = self.up.to_frame(feet);
            return self.with_lead_in(path, feet, every_tick).in_world(self.up);
        }
        let to = (order
            .aim(graph)
            .map(|aim| self.up.to_world(aim.point))
            .or(target))
        .filter(|_| !self.is_fleeing());
        let path = to.map(|to| self.find_path(graph, platforms, feet, to, every_tick));
        path.filter(|path| path.is_complete || order.goal.accepts_partial())
            .unwrap_or_default()
    }

    /// Seconds to the last goal, by `path` to the present one. Infinite if one cannot be reached.
    pub fn remaining_time(
        &self,
        graph: &Arc<Graph>,
        platforms: &[PlatformState],
        path: &Path,
        speed_multiplier: f64,
    ) -> f64 {
        let Some(order) = &self.order else {
            return 0.0;
        };
        let is_joined = matches!(order.attempt.onward, Onward::Joined { .. })
            && self.locomotion.follower.route().is_some();
        let path = path.clone().in_world(self.up.inverse());
        let mut seconds = path.seconds_at(speed_multiplier, graph.walker());
        let mut end = path
            .points
            .last()
            .copied()
            .filter(|_| path.is_complete || !order.has_target());
        for goal in order.queue.iter().skip(is_joined.into()) {
            let from = end.and_then(|point| graph.locate(point).or_else(|| footing(graph, point)));
            let leg = from.map(|from| {
                Route::filtered(graph, from, *goal, platforms, &self.filter(graph))
                    .path(from, false)
            });
            let leg = leg.filter(|leg| leg.is_complete).unwrap_or_default();
            seconds += leg.seconds_at(speed_multiplier, graph.walker());
            end = leg.points.last().copied();
        }
        end.map_or(f64::INFINITY, |_| seconds)
    }

    /// All that it can get to in `max_seconds`, from where the body is or its arc ends.
    pub fn reach(
        &self,
        graph: &Arc<Graph>,
        platforms: &[PlatformState],
        feet: Vec2,
        max_seconds: f64,
    ) -> Option<GroundReach> {
        let from = self.start(graph, platforms, self.up.to_frame(feet))?;
        Some(GroundReach::new(graph, from, self.layers, max_seconds))
    }

    fn with_lead_in(&self, path: Path, feet: Vec2, every_tick: bool) -> Path {
        self.after_link(
            self.locomotion
                .follower
                .with_lead_in(path, feet, every_tick),
            feet,
        )
    }

    fn start(&self, graph: &Graph, platforms: &[PlatformState], feet: Vec2) -> Option<NavLocation> {
        let follower = &self.locomotion.follower;
        (follower.next_footing(graph, platforms, feet))
            .or_else(|| follower.next_deck(graph))
            .or_else(|| footing(graph, follower.landing().unwrap_or(self.beyond_link(feet))))
    }
}
