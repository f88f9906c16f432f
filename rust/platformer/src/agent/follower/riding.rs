//! The follower while it waits for a moving platform or rides one.

use crate::agent::tick::Tick;
use crate::avoidance::Turn;
use crate::geometry::{Span, Vec2, polyline};
use crate::graph::{Graph, NavLocation};
use crate::motor::{Body, Motion};
use crate::terrain::PlatformState;
use crate::traversal::platform::Rider;
use crate::traversal::platform::timing::{crossing_time, stays};

use super::{Origin, PathFollower, Phase, Report};

/// Cycles on board, wanting to get off, after which that counts as a setback.
const MAX_CYCLES_ABOARD: f64 = 2.5;

/// Where a rider's new route can start. `goal` is asked for only between stops, where a route can
/// start to nowhere but the deck itself.
pub(super) fn origin(
    rider: &Rider,
    graph: &Graph,
    goal: impl FnOnce() -> Option<NavLocation>,
    tick: &Tick,
) -> Origin {
    let (Some(platform), Some(aboard)) = (
        tick.platform(rider.platform),
        graph.location_aboard(rider.platform, rider.offset),
    ) else {
        return Origin::OffGraph;
    };
    let goal = goal();
    let is_goal_here = goal.is_some_and(|goal| goal.surface == aboard.surface);
    // Where no dock leads to the goal, it may be able to leap off.
    let by_leap = goal
        .filter(|_| graph.has_decks() && !is_goal_here)
        .and_then(|goal| {
            let leads_there =
                |from: &NavLocation| graph.components().leads(from.surface, goal.surface);
            let docking = platform.docking.or_else(|| graph.next_docking(platform));
            let docked = graph.location_docked(
                &PlatformState {
                    docking,
                    ..*platform
                },
                rider.offset,
            );
            let feet = platform.top_center + Vec2::X * rider.offset;
            let moment = graph
                .moment()
                .filter(|_| !docked.as_ref().is_some_and(leads_there))?;
            graph.location_on_deck(feet, &moment).filter(leads_there)
        });
    if let Some(location) = by_leap {
        return Origin::At(location);
    }
    let location = is_goal_here
        .then_some(aboard)
        .or_else(|| graph.location_docked(platform, rider.offset));
    location.map_or(Origin::Later, Origin::At)
}

impl PathFollower {
    /// One tick of a rider with an order, which cannot be planned until the platform docks.
    pub fn ride_on(&mut self, graph: &Graph, tick: &Tick) -> Option<Motion> {
        let Phase::Aboard(rider) = &mut self.phase else {
            return None;
        };
        rider.overstay += tick.dt;
        let safe = graph.location_aboard(rider.platform, rider.offset)?;
        let (platform, stop) = graph.platform_of(safe.surface)?;
        Some(rider.step(
            Some(safe.x - platform.stops[stop].x),
            &mut self.velocity,
            tick,
        ))
    }

    pub(super) fn steer_aboard(&mut self, body: &Body, stand_off: f64, tick: &Tick) -> Motion {
        let (Some((route, at)), Phase::Aboard(rider)) = (&mut self.plan, &mut self.phase) else {
            return self.coast(body, None, tick);
        };
        let graph = &*route.graph;
        if !std::mem::replace(&mut self.is_on_route, true) {
            rider.ride_left = 0.0;
            rider.was_at_exit = false;
        }
        while let Some(id) = route.links.pop_front_if(|id| graph.link(*id).is_ride()) {
            rider.ride_left += graph.link(id).duration(tick.walker);
            at.surface = graph.link_ends(id).end.surface;
        }
        let Some((platform, stop)) = graph.platform_of(at.surface) else {
            self.drop_route();
            return self.coast(body, None, tick);
        };
        let middle = platform.stops[stop].x;
        at.x = middle + rider.offset;
        let Some(exit) = route.links.front().map(|id| graph.link(*id)) else {
            let near = Span::at(route.goal.x).grown(stand_off).clamp(at.x);
            let target = polyline::span(graph.line(at.surface)).clamp(near) - middle;
            let way = [body.feet, Vec2::X * rider.way_to(target, tick)];
            let context = self.yielding.pace(way, tick.walker.speed, tick);
            let motion = rider.step(Some(target), &mut self.velocity, &context);
            self.is_at_goal = motion.velocity.x == 0.0 && rider.way_to(target, tick) == 0.0;
            rider.overstay = 0.0;
            return motion;
        };
        rider.overstay += tick.dt;
        let seconds = crossing_time(exit.end.x - at.x, tick);
        let (x, can_leave) = (at.x, stays(graph, at.surface, seconds, tick));
        let docked_at = tick.platform(rider.platform).and_then(PlatformState::stop);
        // A solid body moves down the deck while others may be getting on.
        let target = if self.yielding.turn != Turn::Free && docked_at.is_some_and(|it| it != stop) {
            polyline::span(graph.line(at.surface)).end(self.yielding.inward) - middle
        } else {
            exit.start.x - middle
        };
        if can_leave && self.has_turn(body, tick) {
            self.begin_link(x, None, tick);
            return self.coast(body, None, tick);
        }
        let Phase::Aboard(rider) = &mut self.phase else {
            return self.coast(body, None, tick);
        };
        let way = [body.feet, Vec2::X * rider.way_to(target, tick)];
        let context = self.yielding.pace(way, tick.walker.speed, tick);
        let motion = rider.step(Some(target), &mut self.velocity, &context);
        let is_at_exit = docked_at == Some(stop);
        // It came to the exit too late. A later stop may be better than waiting for this one.
        if std::mem::replace(&mut rider.was_at_exit, is_at_exit) && !is_at_exit {
            self.drop_route();
        }
        motion
    }

    pub(super) fn observe_wait(&mut self, body: &Body, tick: &Tick) -> Option<Report> {
        if !matches!(&self.phase, Phase::Walking(segment) if segment.holds(body.feet, tick.walker))
        {
            return self.abandon(body);
        }
        let (route, at) = self.plan.as_ref()?;
        let (platform, _) = route
            .graph
            .platform_of(route.graph.link_ends(*route.links.front()?).end.surface)?;
        self.waited += tick.dt;
        (self.waited > platform.timetable.cycle + 2.0 * tick.dt).then(|| {
            self.waited = 0.0;
            Report::Late(*at, platform.id)
        })
    }

    pub(super) fn observe_ride(
        &mut self,
        motion: &Motion,
        body: &Body,
        tick: &Tick,
    ) -> Option<Report> {
        let Phase::Aboard(rider) = &mut self.phase else {
            return None;
        };
        // A platform that is gone or switched off is a change of the level, and no failure.
        if tick.platform(rider.platform).is_none() {
            self.abandon(body);
            return None;
        }
        let overhang = tick.walker.size().x / 2.0;
        let Some(deck) = tick
            .platform(rider.platform)
            .filter(|deck| deck.holds(body.feet, overhang, tick.dt))
        else {
            return self.abandon(body);
        };
        let offset = body.feet.x - deck.top_center.x;
        let moved = offset - std::mem::replace(&mut rider.offset, offset);
        rider.ride_left -= tick.dt;
        if self.is_at_goal {
            return Some(Report::Arrived);
        }
        let platform = tick.map.graph().and_then(|graph| graph.platform(deck.id));
        if platform.is_some_and(|(_, it)| rider.overstay > MAX_CYCLES_ABOARD * it.timetable.cycle) {
            rider.overstay = 0.0;
            return Some(Report::Lost);
        }
        // Other riders may be in the way to the exit, and will be gone when the platform docks.
        let is_blocked = self.stall.is_walk_blocked(motion, moved);
        (is_blocked
            && self
                .plan
                .as_ref()
                .is_some_and(|(route, _)| route.links.is_empty()))
        .then_some(Report::Lost)
    }

    /// Becomes a rider if it has come to rest on a deck, and says whether it has.
    pub(super) fn settle_on_deck(&mut self, body: &Body, tick: &Tick) -> bool {
        let overhang = if body.carry == Vec2::ZERO {
            0.0
        } else {
            tick.walker.size().x / 2.0
        };
        let is_settled = matches!(self.phase, Phase::Homing(_)) || self.velocity.x == 0.0;
        let Some(deck) = tick
            .platforms
            .iter()
            .find(|deck| is_settled && deck.holds(body.feet, overhang, tick.dt))
        else {
            return false;
        };
        if tick
            .map
            .graph()
            .is_some_and(|graph| graph.location_under(body.feet).is_some())
        {
            return false;
        }
        self.board(deck, body);
        true
    }

    /// Becomes a rider. A route that did not lead on board is of no use there.
    pub(super) fn board(&mut self, deck: &PlatformState, body: &Body) {
        self.plan
            .take_if(|(route, at)| !route.graph.is_platform(at.surface));
        self.phase = Phase::Aboard(Rider::on(deck, body));
        self.yielding.inward = (deck.top_center.x - body.feet.x).signum();
        self.link = None;
        self.is_on_route = false;
        self.velocity.y = 0.0;
    }
}
