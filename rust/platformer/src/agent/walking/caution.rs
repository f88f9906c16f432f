//! What a walker does about movers whatever its order: it finishes a crossing, leaves a place where
//! something will come, and waits for what is still being learned.

use crate::agent::follower::Origin;
use crate::agent::tick::Tick;
use crate::geometry::{Aabb, Vec2};
use crate::graph::{Graph, SurfaceId};
use crate::motor::{Body, Motion};
use crate::plan::QueryFilter;
use crate::plan::timed::{Pace, Traffic};

use super::{WalkingAgent, footing};

/// Seconds between two looks at whether a walker that stands is safe, or at whether its way has opened.
const LOOK_INTERVAL: f64 = 0.1;
const RETRY_INTERVAL: f64 = 0.3;
/// Seconds for which a bake is awaited after something has been learned.
const BAKE_TIME: f64 = 5.0;
/// Cells around what is being learned in which it may turn out to be of use.
const HOPE_REACH: f64 = 16.0;

/// What a walker remembers of movers from tick to tick.
#[derive(Debug, Default)]
pub struct Caution {
    /// Where it last found nothing to do, and seconds until it looks there again.
    looked_at: (Vec2, f64),
    /// Seconds until a route that a mover has cut short is planned again.
    retry_in: f64,
}

/// How long one order has waited for something to be learned.
#[derive(Debug, Default)]
pub struct Patience {
    waited: f64,
    retry_in: f64,
}

impl Patience {
    fn is_waiting(&self) -> bool {
        self.retry_in > 0.0
    }
}

impl WalkingAgent {
    /// The motion that safety calls for in this tick, if any. `Some(None)` is to do nothing.
    pub(super) fn take_care(&mut self, body: &Body, tick: &Tick) -> Option<Option<Motion>> {
        let follower = &mut self.locomotion.follower;
        if follower.is_crossing() {
            follower.reconsider_leap(body, tick);
            let is_free = follower.is_grounded(body) && !follower.is_committed();
            return is_free.then(|| Some(self.follow_route(body, 0.0, tick)));
        }
        if self.escape(body, tick).is_some() {
            return Some(Some(self.follow_route(body, 0.0, tick)));
        }
        let patience = &mut self.order.as_mut()?.attempt.patience;
        if patience.is_waiting() {
            patience.retry_in -= tick.dt;
            patience.waited += tick.dt;
        }
        patience.is_waiting().then_some(None)
    }

    pub(super) fn is_awaiting_mover(&self) -> bool {
        (self.order.as_ref()).is_some_and(|it| it.attempt.patience.waited > 0.0)
            && self.locomotion.follower.route().is_none()
    }

    /// Says whether an order that has no way yet should wait, because something that may give it one
    /// is being learned.
    pub(super) fn awaits_mover(&mut self, graph: &Graph, body: &Body) -> bool {
        let (Some(moment), Some(order)) = (graph.moment(), &mut self.order) else {
            return false;
        };
        let walker = graph.walker();
        let (from, to) = (
            footing(graph, body.feet),
            order.aim(graph).and_then(|aim| aim.location),
        );
        let reach = from.map(|it| graph.reach(it.surface));
        let is_of_use = |surface: SurfaceId| {
            reach.as_ref().is_some_and(|it| it.includes(surface))
                || to.is_some_and(|it| it.surface == surface)
        };
        let is_near = |range: Aabb| {
            let around = range.grown(Vec2::splat(HOPE_REACH * walker.cell));
            let is_in = |line: &[Vec2]| line.iter().any(|it| around.y().contains(it.y));
            around.overlaps(Aabb::at(body.feet))
                || graph
                    .lines_in(around)
                    .any(|(surface, line)| is_in(line) && is_of_use(surface))
        };
        let patience = &mut order.attempt.patience;
        let pending =
            (moment.loose.iter().filter(|it| it.is_pending)).map(|it| (it.layers, it.range));
        let unbaked = (moment.running.iter())
            .filter(|it| {
                moment.now - it.since < BAKE_TIME && !graph.terrain().movers().contains(&it.mover)
            })
            .map(|it| (it.mover.layers, it.mover.sweep));
        let is_worth_it = patience.waited < moment.patience
            && (pending.chain(unbaked))
                .any(|(layers, range)| layers & walker.spec().mask != 0 && is_near(range));
        if is_worth_it {
            patience.retry_in = RETRY_INTERVAL;
            self.locomotion.follower.drop_route();
        }
        is_worth_it
    }

    /// Whether the body stands on something that moves, and is not in the graph yet.
    pub(super) fn is_on_loose(graph: &Graph, body: &Body) -> bool {
        let feet = Aabb::at(body.feet).grown(graph.walker().size() / 2.0);
        graph
            .moment()
            .is_some_and(|moment| moment.loose.iter().any(|it| it.here.overlaps(feet)))
    }

    /// Sets out for a safe place if it has no route and stands where something will come.
    fn escape(&mut self, body: &Body, tick: &Tick) -> Option<()> {
        let graph = tick.map.graph()?;
        let moment = graph.moment()?;
        let (follower, caution) = (&mut self.locomotion.follower, &mut self.locomotion.caution);
        if let Some(route) = follower.route() {
            caution.retry_in -= tick.dt;
            if route.waits.is_cut_short && !moment.loose.is_empty() && caution.retry_in <= 0.0 {
                caution.retry_in = RETRY_INTERVAL;
                follower.drop_route();
            } else if !self.locomotion.is_coasting {
                return None;
            }
        }
        caution.looked_at.1 -= tick.dt;
        let is_as_it_was = caution.looked_at.1 > 0.0
            && (caution.looked_at.0 == body.feet || follower.location_on_deck(graph).is_some());
        if is_as_it_was || !follower.is_grounded(body) || follower.is_committed() {
            return None;
        }
        caution.looked_at = (body.feet, LOOK_INTERVAL);

        let Origin::At(from) = follower.origin(graph, body, || None, tick) else {
            return None;
        };
        let traffic = Traffic::new(graph, &moment, Pace(tick.speed_multiplier), self.layers);
        if traffic.is_safe(from) || tick.speed_multiplier == 0.0 {
            return None;
        }
        let Some((route, passage)) =
            traffic.escape(graph, from, body.feet, &QueryFilter::new(self.layers))
        else {
            caution.looked_at.1 = RETRY_INTERVAL;
            return None;
        };
        follower.escape_by(route, from, passage, &moment, tick);
        Some(())
    }
}
