//! What an order asks of the body in each tick, and what to try when the body fails at it.

use std::sync::Arc;

use crate::agent::follower::{Origin, Report};
use crate::agent::order::{Event, Outcome};
use crate::agent::tick::{Map, Tick};
use crate::geometry::{Vec2, polyline};
use crate::graph::{Graph, LinkId};
use crate::motor::{Body, Motion, State};
use crate::traversal::LinkKind;

use super::attempt::Repath;
use super::{WalkingAgent, footing};

/// Seconds for which a body that is off the graph waits, in case the engine is still pushing it out
/// of a wall, and then for which it walks one way to find the graph.
const STRAY_DELAY: f64 = 0.1;
const STRAY_TIME: f64 = 1.5;
/// Cells that a hop over something unbaked covers.
const HOP_LENGTH: f64 = 3.0;

impl WalkingAgent {
    /// The motion that the order calls for, if it calls for any.
    pub(super) fn steer(&mut self, body: &Body, tick: &Tick) -> Option<Motion> {
        let order = self.order.as_mut().filter(|order| !order.is_resting())?;
        let graph = match tick.map {
            Map::Ready(graph) => graph,
            Map::Baking => return None,
            Map::Missing => return self.give_up(Outcome::Unreachable, body),
        };
        if !self.locomotion.follower.is_grounded(body) {
            self.locomotion.follower.steer_off_spring(body, graph);
            // A link with moves may dip under the lowest piece, and come up again.
            let is_under_the_level = !self.locomotion.follower.is_committed()
                && body.feet.y - tick.walker.size().y > graph.terrain().bounds().max.y;
            let failure = Outcome::failure(
                order.attempt.recovery.setbacks() > 0 || self.locomotion.follower.is_on_link(),
            );
            return if is_under_the_level {
                self.give_up(failure, body)
            } else {
                None
            };
        }
        if self.locomotion.follower.is_committed() {
            return None;
        }
        let has_route = self.locomotion.follower.route().is_some();
        match self
            .locomotion
            .follower
            .route()
            .map_or(Repath::Search, |route| {
                order.repath_among(route, &self.company)
            }) {
            Repath::Nothing => {}
            Repath::MoveGoal(x) => self.locomotion.follower.move_goal(x),
            Repath::Search if !order.may_plan(graph, self.layers, has_route, &mut self.ticket) => {}
            Repath::Search => {
                match self.locomotion.follower.origin(
                    graph,
                    body,
                    || order.aim(graph)?.location,
                    tick,
                ) {
                    Origin::At(from) => {
                        order.attempt.stray_time = 0.0;
                        let planned = order.plan(graph, from, self.layers);
                        let is_cut = !planned.as_ref().is_ok_and(|it| it.is_complete);
                        let has_had_setbacks = order.attempt.recovery.setbacks() > 0;
                        if is_cut && order.goal.point().is_some() && self.awaits_mover(graph, body)
                        {
                            return None;
                        }
                        if is_cut
                            && let Some(aim) = self.order.as_ref().and_then(|it| it.aim(graph))
                            && self.doubts_dead_end(graph, body.feet, aim.point)
                        {
                            return None;
                        }
                        match planned {
                            Ok(route) => {
                                if is_cut && has_had_setbacks {
                                    self.dead_end = Some(body.feet);
                                }
                                let route = self.order.as_mut()?.divert(route, from, &self.company);
                                self.locomotion.follower.set_route(route, from);
                            }
                            Err(outcome) => return self.give_up(outcome, body),
                        }
                    }
                    Origin::Later if self.locomotion.follower.route().is_none() => {
                        return self.locomotion.follower.ride_on(graph, tick);
                    }
                    Origin::Later => {}
                    Origin::OffGraph
                        if Self::is_on_loose(graph, body) && self.awaits_mover(graph, body) =>
                    {
                        return None;
                    }
                    Origin::OffGraph => return self.stray(graph, body, tick),
                }
            }
        }
        self.look_past_waypoint(body, tick);
        self.tell_reachable(self.is_route_complete()?);
        let (order, route) = (self.order.as_ref()?, self.locomotion.follower.route()?);
        let is_parked = &mut self.locomotion.manners.is_parked;
        *is_parked = order.is_near_enough(body, graph)
            && (*is_parked || !self.company.advice.is_crowded)
            && !order.attempt.placing.is_diverted()
            && !route.is_walk();
        if *is_parked {
            return None;
        }
        let stand_off = if route.is_complete && !order.attempt.placing.is_diverted() {
            order.distance(tick)
        } else {
            0.0
        };
        Some(self.follow_route(body, stand_off, tick))
    }

    /// One tick along the route, with the events for any link that it starts.
    pub(super) fn follow_route(&mut self, body: &Body, stand_off: f64, tick: &Tick) -> Motion {
        let (motion, begun) = self.locomotion.follower.steer(body, stand_off, tick);
        let underway = match self.locomotion.follower.special_state() {
            Some(State::Climbing) => {
                Some(LinkKind::Climb).filter(|_| motion.velocity != Vec2::ZERO)
            }
            Some(State::Crawling) => Some(LinkKind::Crawl)
                .filter(|_| self.locomotion.follower.heading(body, tick) != 0.0),
            Some(State::Riding) => Some(LinkKind::Ride),
            _ if motion.crouches => Some(LinkKind::Crouch).filter(|_| motion.velocity.x != 0.0),
            _ => Some(LinkKind::Walk).filter(|_| motion.velocity.x != 0.0),
        };
        if let Some(kind) =
            begun.or(underway.filter(|kind| self.locomotion.link_kind != Some(*kind)))
        {
            self.locomotion.link_kind = Some(kind);
            self.events.push_back(Event::LinkStarted(kind));
            self.events
                .extend((kind == LinkKind::Jump).then_some(Event::Jumped));
        }
        motion
    }

    /// Walks off whatever unbaked thing the body stands on: first the way that the route goes, and
    /// after a setback the other way. It stays above the floor that it means to come down on.
    fn stray(&mut self, graph: &Arc<Graph>, body: &Body, tick: &Tick) -> Option<Motion> {
        let order = self.order.as_mut()?;
        order.attempt.stray_time += tick.dt;
        if order.attempt.stray_time < STRAY_DELAY {
            return None;
        }
        let Some(below) = footing(graph, body.feet) else {
            return self.give_up(Outcome::Unreachable, body);
        };
        let direction = match order.attempt.stray_direction {
            Some(direction) if order.attempt.stray_time >= STRAY_DELAY + tick.dt => direction,
            _ => match order.plan(graph, below, self.layers) {
                Ok(route) => {
                    let aside = (below.x - body.feet.x).abs() > tick.walker.footing();
                    let next = if aside {
                        below.x
                    } else {
                        route.first_stop(below.x)
                    };
                    let turns = if order.attempt.stray_direction.is_some() && !aside {
                        -1.0
                    } else {
                        1.0
                    };
                    (next - body.feet.x).signum() * turns
                }
                Err(outcome) => return self.give_up(outcome, body),
            },
        };
        order.attempt.stray_direction = Some(direction);
        let end = polyline::span(graph.line(below.surface))
            .inset(tick.walker.stride())
            .end(direction);
        if order.attempt.stray_time > STRAY_TIME || (end - body.feet.x) * direction <= 0.0 {
            order.attempt.stray_time = 0.0;
            let outcome = self.set_back()?;
            return self.give_up(outcome, body);
        }
        Some(self.locomotion.follower.stray(direction, tick))
    }

    pub(super) fn handle(&mut self, report: Report, body: &Body, tick: &Tick) -> Option<Outcome> {
        if self.locomotion.follower.is_crossing() && self.locomotion.follower.route().is_none() {
            // That was only its way to safety.
            self.locomotion.follower.break_off();
            return None;
        } else if report == Report::Wedged && self.crawl_free(body, tick) {
            return None;
        }
        let order = self.order.as_mut()?;
        let walker = tick.walker;
        match report {
            Report::Arrived if order.has_target() => {
                order.attempt.recovery = Default::default();
                return None;
            }
            Report::Arrived if !order.is_placed(&self.company, tick.map.graph()?) => return None,
            Report::Arrived => return self.is_route_complete().map(Outcome::at_end),
            Report::Missed(link) => {
                order.attempt.recovery.miss(link);
                if let Some((player, graph)) = self.locomotion.player.as_mut().zip(tick.map.graph())
                {
                    player.miss(link, graph);
                }
            }
            Report::Late(at, platform) => {
                let graph = tick.map.graph()?;
                let leads_aboard = |link: &LinkId| {
                    graph
                        .platform_of(graph.link_ends(*link).end.surface)
                        .is_some_and(|(it, _)| it.id == platform)
                };
                order
                    .attempt
                    .recovery
                    .give_up_waiting(graph.exits(at.surface).filter(leads_aboard));
            }
            Report::Blocked(at, _)
                if walker.is_by_input()
                    && tick.map.graph()?.is_ladder(at.surface)
                    && body.on_floor =>
            {
                self.locomotion.player.as_mut()?.miss_climb(body.feet);
                self.locomotion.follower.release(Vec2::ZERO);
            }
            Report::Blocked(at, direction)
                if order
                    .attempt
                    .recovery
                    .should_hop(at, direction, tick.map.graph()?) =>
            {
                let x = self
                    .locomotion
                    .follower
                    .within_walk(at.x, at.x + direction * HOP_LENGTH * walker.cell);
                self.hop(x, tick);
            }
            Report::Wedged if walker.jump_height > 0.0 && !self.suspension.is_active() => {
                let side = if order.attempt.recovery.setbacks() % 2 == 0 {
                    1.0
                } else {
                    -1.0
                };
                self.hop(
                    body.feet.x + side * f64::from(self.facing()) * walker.cell,
                    tick,
                );
            }
            Report::Blocked(..) | Report::Lost | Report::Wedged => {}
        }
        self.set_back()
    }

    fn hop(&mut self, x: f64, tick: &Tick) {
        self.locomotion.follower.hop(x, tick);
        self.events.push_back(Event::Jumped);
    }

    fn set_back(&mut self) -> Option<Outcome> {
        self.locomotion.setbacks += 1;
        self.locomotion.follower.break_off();
        let recovery = &mut self.order.as_mut()?.attempt.recovery;
        recovery.count_setback();
        recovery.is_exhausted().then_some(Outcome::Stuck)
    }

    fn give_up(&mut self, outcome: Outcome, body: &Body) -> Option<Motion> {
        self.end_order(outcome, body);
        None
    }

    pub(super) fn end_order(&mut self, outcome: Outcome, body: &Body) {
        if outcome == Outcome::Stuck {
            self.dead_end = Some(body.feet);
        }
        self.conclude(outcome);
    }
}
