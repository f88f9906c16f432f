//! What a walker tells its crowd, and the errands that the crowd sends it on.

use crate::agent::follower::{Origin, Report};
use crate::agent::order::{Event, Goal, Outcome};
use crate::agent::tick::Tick;
use crate::avoidance::{Activity, Destination, Footwork, Medium, Status};
use crate::geometry::{Aabb, Vec2};
use crate::graph::Graph;
use crate::motor::{Body, Motion};
use crate::plan::{QueryFilter, Route};

use super::{WalkingAgent, places};

/// Seconds after a failed errand before it tries another.
const RETRY_INTERVAL: f64 = 0.5;

/// What a walker remembers of its crowd from tick to tick.
#[derive(Debug, Default)]
pub struct Manners {
    /// Where the follower's route leads, if it is not the order's but only makes room.
    pub errand: Option<Vec2>,
    retry_in: f64,
    /// It follows a target, and has stopped where that is near enough.
    pub is_parked: bool,
}

impl WalkingAgent {
    /// The motion that makes room for others, if that is called for.
    pub(super) fn make_room(&mut self, body: &Body, tick: &Tick) -> Option<Motion> {
        let (follower, manners) = (&mut self.locomotion.follower, &mut self.locomotion.manners);
        manners.errand.take_if(|_| follower.route().is_none());
        manners.retry_in -= tick.dt;
        let is_free =
            follower.is_grounded(body) && !follower.is_off_the_floors() && !follower.is_crossing();
        if let Some(hop) = self.company.advice.hop.filter(|_| is_free) {
            follower.hop_over(hop, tick);
            self.events.push_back(Event::Jumped);
            return Some(follower.coast(body, None, tick));
        }
        let room = self.company.room().filter(|_| self.order.is_none());
        let Some(to) = self.company.advice.give_way.or(room) else {
            if manners.errand.take().is_some() {
                follower.drop_route();
            }
            return None;
        };
        let graph = tick.map.graph().filter(|_| is_free)?;
        if manners.errand.is_none_or(|it| it.distance(to) > 0.1) {
            let Origin::At(from) = follower.origin(graph, body, || None, tick) else {
                return None;
            };
            let goal = places::locate(graph, to).filter(|_| manners.retry_in <= 0.0)?;
            let route = Route::between(graph, from, goal, &QueryFilter::new(self.layers));
            let Some(route) = route.filter(Route::is_walk) else {
                manners.retry_in = RETRY_INTERVAL;
                return None;
            };
            follower.set_route(route, from);
            manners.errand = Some(to);
        }
        Some(follower.steer(body, 0.0, tick).0)
    }

    /// Takes `report` if it is about an errand, and otherwise gives it back.
    pub(super) fn unless_on_errand(&mut self, report: Report) -> Option<Report> {
        let walking = &mut self.locomotion;
        if walking.manners.errand.is_none() {
            return Some(report);
        } else if report != Report::Arrived {
            walking.manners.retry_in = RETRY_INTERVAL;
            walking.follower.break_off();
        }
        None
    }

    /// How an order to a point ends if the others leave it no room further on.
    pub(super) fn end_of_queue(&self) -> Option<Outcome> {
        let order = self.order.as_ref()?;
        if self.company.advice.is_blocked && !order.has_target() {
            return Some(Outcome::Stuck);
        }
        let is_over = self.company.advice.is_at_end_of_queue && !order.has_target();
        Some(Outcome::at_end(
            self.is_route_complete().filter(|_| is_over)?,
        ))
    }

    /// Posts what the crowd needs to know, after a move from `before`.
    pub(super) fn post_status(&mut self, before: Vec2, motion: &Motion, body: &Body, tick: &Tick) {
        let (Some(traits), Some(graph)) = (self.company.traits, tick.map.graph()) else {
            return;
        };
        let goal_id = self.note_goal(traits);
        let is_solid = traits.solidity != Default::default();
        let footwork = if is_solid {
            self.footwork(body, tick)
        } else {
            Footwork::default()
        };
        let (follower, walker) = (&self.locomotion.follower, tick.walker);
        let is_airborne = !follower.is_grounded(body);
        let is_steered =
            follower.route().is_some() && !follower.is_resting() && tick.speed_multiplier > 0.0;
        let end = follower
            .yielding
            .end
            .filter(|_| is_steered && !follower.is_committed());
        let heading = end.map_or(Vec2::ZERO, |_| follower.yielding.heading);
        let moved = (body.feet - before) / motion.duration - body.carry;
        let speed = match heading {
            _ if motion.velocity == Vec2::ZERO => 0.0,
            Vec2::ZERO => moved.length(),
            _ => moved.dot(heading).max(0.0),
        };
        let is_at_rest = !is_airborne && !follower.is_committed() && speed < 1.0;
        let is_held = self.is_suspended() || tick.speed_multiplier == 0.0;
        let activity = match &self.order {
            None if self.locomotion.manners.errand.is_some() && !is_held => Activity::Idle,
            _ if !is_at_rest => Activity::Busy,
            None if !is_held && !follower.is_off_the_floors() => Activity::Idle,
            Some(_) if !is_held && !self.locomotion.manners.is_parked => Activity::Busy,
            _ => Activity::Fixed,
        };
        let destination = self
            .destination(graph, tick)
            .filter(|_| activity == Activity::Busy);
        let has_arrived = follower.is_resting() && destination.is_some_and(|it| it.floor.is_some());
        if has_arrived && self.has_target() && traits.spacing > 0.0 {
            self.face_toward(destination.map_or(0.0, |it| it.anchor.x - body.feet.x));
        }
        self.company.status = Some(Status {
            traits,
            medium: Medium::Ground(graph.clone()),
            layers: self.layers,
            feet: body.feet,
            size: walker.in_stance(body.is_crouched).size(),
            activity,
            is_airborne,
            way: end.map_or(Vec2::ZERO, |it| (it - body.feet) * heading.abs()),
            heading,
            speed: if is_at_rest && heading == Vec2::ZERO {
                0.0
            } else {
                speed
            },
            top_speed: walker.speed.max(walker.climb_speed) * tick.speed_multiplier,
            braking_time: walker.speed * tick.speed_multiplier / walker.acceleration,
            goal_id,
            destination,
            footwork,
        });
    }

    fn footwork(&mut self, body: &Body, tick: &Tick) -> Footwork {
        let can_move = !self.is_suspended() && tick.speed_multiplier > 0.0;
        let (has_order, follower) = (self.has_order(), &mut self.locomotion.follower);
        let is_committed = follower.is_committed()
            || follower.is_crossing()
            || (can_move && !follower.is_grounded(body));
        Footwork {
            intent: follower.intent(tick.walker.outline.bounds().plus(Aabb::at(body.feet))),
            single_lane: follower.single_lane(body, tick),
            is_committed,
            is_on_floor: !is_committed
                && follower.is_grounded(body)
                && !follower.is_off_the_floors(),
            can_move,
            is_waiting: has_order && follower.is_waiting(),
            is_bound_for_link: follower.route().is_some_and(|it| !it.is_walk()),
            is_making_room: self.locomotion.manners.errand.is_some(),
        }
    }

    fn face_toward(&mut self, way: f64) {
        if way.abs() > 1.0 {
            self.face(way.signum() as i8);
        }
    }

    fn destination(&self, graph: &Graph, tick: &Tick) -> Option<Destination> {
        let order = self.order.as_ref().filter(|it| it.queue.is_empty())?;
        let (at, is_complete) = order.anchor(graph)?;
        let is_floor = !graph.is_ladder(at.surface) && !graph.is_platform(at.surface);
        Some(Destination {
            anchor: graph.position(at),
            floor: is_floor.then_some(at),
            is_cut_off: !is_complete,
            distance: if is_complete {
                order.distance(tick)
            } else {
                0.0
            },
            side: if is_complete && order.has_target() {
                self.side
            } else {
                0
            },
            can_pass: !is_complete || tick.target.is_none_or(|it| it.solid_radius.is_none()),
            only_queues: !is_floor || matches!(order.goal, Goal::Flee { .. }),
        })
    }
}
