//! What a walker does when zones change, and when it finds itself in a closed one.

use std::sync::Arc;

use crate::agent::follower::{Origin, Report};
use crate::agent::tick::Tick;
use crate::geometry::{Aabb, Vec2};
use crate::graph::{Graph, NavLocation};
use crate::motor::{Body, Motion};
use crate::plan::{NavigationLayers, QueryFilter, Route};
use crate::terrain::RulesVersion;

use super::WalkingAgent;

/// What a walker knows of the zones around it.
#[derive(Debug, Default)]
pub struct ZoneWatch {
    version: RulesVersion,
    layers: NavigationLayers,
    /// The feet at the last look, and their place if that is in a closed zone.
    last_look: Option<(Vec2, Option<NavLocation>)>,
    /// Whether it has been in the open since the zones around it last changed. If it is in a closed
    /// one now, it has slid or been pushed in, and may not use that to get through.
    was_outside: bool,
    /// It has found no way out, and does not look again until something changes.
    is_trapped: bool,
    /// Whether the follower's route is the way out, and not the order's.
    pub is_leaving: bool,
}

impl ZoneWatch {
    /// For when the body is somewhere else, or the zones are.
    pub fn start_afresh(&mut self) {
        (self.last_look, self.was_outside, self.is_trapped) = (None, false, false);
    }
}

impl WalkingAgent {
    /// Has the route planned again if the rules of a zone have changed that may matter to it.
    pub(super) fn notice_zones(&mut self, body: &Body, tick: &Tick) {
        let walking = &mut self.locomotion;
        walking.zones.is_leaving &= walking.follower.route().is_some();
        let Some(graph) = tick
            .map
            .graph()
            .filter(|it| !it.terrain().zones().is_empty())
        else {
            return;
        };
        if std::mem::replace(&mut walking.zones.layers, self.layers) != self.layers {
            walking.zones.start_afresh();
            walking.follower.drop_route();
        }
        if let Some(before) = walking.zones.version.catch_up() {
            let outline = graph.walker().outline.bounds();
            let around = outline.grown(Vec2::ONE).plus(Aabb::at(body.feet));
            let zones = graph.terrain().zones().iter().zip(0..);
            for (zone, index) in zones.filter(|(it, _)| it.rules.has_changed_since(before)) {
                walking.zones.is_trapped = false;
                if zone.bounds().overlaps(around)
                    && zone.rules.get().scale_for(self.layers).is_none()
                {
                    walking.zones.was_outside = false;
                }
                walking.zones.last_look = None;
                if walking.follower.comes_near(index) {
                    walking.follower.drop_route();
                } else if let Some(order) = &mut self.order {
                    order.attempt.is_outdated |= zone.rules.has_eased_since(before);
                }
            }
        }
        walking.zones.is_leaving &= walking.follower.route().is_some();
    }

    /// The motion that takes it out of a closed zone, unless its order will.
    pub(super) fn leave_zone(&mut self, body: &Body, tick: &Tick) -> Option<Motion> {
        let graph = tick
            .map
            .graph()
            .filter(|it| !it.terrain().zones().is_empty())?;
        let follower = &self.locomotion.follower;
        if !follower.is_grounded(body) || follower.is_committed() {
            return None;
        }
        if !self.locomotion.zones.is_leaving || follower.route().is_none() {
            self.locomotion.zones.is_leaving = false;
            let from = self.caught_at(graph, body, tick)?;
            let watch = &mut self.locomotion.zones;
            let is_on_its_way = self.order.as_ref().is_some_and(|it| !it.is_resting());
            if watch.is_trapped || (is_on_its_way && !watch.was_outside) {
                return None;
            }
            let filter = QueryFilter::new(self.layers);
            let exit = filter.way_out(graph, from);
            let route = exit.and_then(|to| Route::between(graph, from, to, &filter));
            (watch.is_leaving, watch.is_trapped) = (route.is_some(), route.is_none());
            self.locomotion.follower.set_route(route?, from);
        }
        Some(self.follow_route(body, 0.0, tick))
    }

    /// Takes `report` if it is about the way out of a zone, and otherwise gives it back.
    pub(super) fn unless_leaving(&mut self, report: Report) -> Option<Report> {
        let walking = &mut self.locomotion;
        if !std::mem::take(&mut walking.zones.is_leaving) {
            return Some(report);
        }
        walking.follower.drop_route();
        // Whatever is in the way would be in the way again.
        walking.zones.is_trapped = !matches!(report, Report::Missed(_) | Report::Lost);
        None
    }

    /// Where the body is, if that is in a closed zone.
    fn caught_at(&mut self, graph: &Arc<Graph>, body: &Body, tick: &Tick) -> Option<NavLocation> {
        let watch = &mut self.locomotion.zones;
        if let Some((_, place)) = watch.last_look.filter(|(feet, _)| *feet == body.feet) {
            return place;
        }
        let place = match self.locomotion.follower.origin(graph, body, || None, tick) {
            Origin::At(at) => Some(at),
            Origin::Later | Origin::OffGraph => None,
        };
        let caught = place.filter(|at| QueryFilter::new(self.layers).is_closed(graph, *at));
        watch.last_look = Some((body.feet, caught));
        if place.is_some() && caught.is_none() {
            (watch.was_outside, watch.is_trapped) = (true, false);
        }
        caught
    }
}
