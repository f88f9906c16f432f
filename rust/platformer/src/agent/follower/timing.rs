//! The follower among movers: it stops where its passage says, and goes when it says.

use crate::agent::tick::Tick;
use crate::geometry::{Span, Vec2};
use crate::graph::{Graph, NavLocation};
use crate::motor::{Body, Motion};
use crate::mover::Moment;
use crate::plan::Route;
use crate::plan::timed::{Hold, Onward, Pace, Passage, Traffic};
use crate::traversal::LinkKind;
use crate::traversal::ladder::climb;

use super::{PathFollower, Phase, Report};

/// Seconds after which a passage is timed again: while something is loose, and before a long wait ends.
const REVIEW: f64 = 0.25;
/// Seconds in which a mover may have slipped enough to matter.
const LONG_WAIT: f64 = 1.0;
/// Seconds of standing that are too few to count as waiting.
const BLINK: f64 = 0.1;
/// The most holds that are dealt with in one tick.
const MAX_HOLDS: usize = 8;

/// Where the follower is in a route's timing.
#[derive(Debug, Default)]
pub(super) struct Timing {
    /// `None` until the route has been looked at.
    passage: Option<Passage>,
    /// What the passage was timed for, and the time at which it is timed again.
    timed_for: (u64, f64),
    review_at: f64,
    /// It has come to the first hold.
    is_there: bool,
    /// It is in a crossing, which it finishes whatever it is told.
    is_underway: bool,
    /// The route is wanted only as far as the end of that crossing.
    is_abandoned: bool,
    /// This tick's motion is not that of a walk along the route.
    is_holding: bool,
    has_waited: bool,
    /// The learned deck that it stands on, and where.
    aboard: Option<(u64, f64)>,
}

/// What a hold asks for in this tick.
enum Act {
    /// It is not there yet.
    Approach,
    Move(Motion, Option<LinkKind>),
    Next,
    Review,
}

impl Timing {
    /// Forgets all but where the body stands.
    pub fn clear(&mut self) {
        *self = Self {
            aboard: self.aboard,
            ..Self::default()
        };
    }

    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned
    }

    /// Whether there is a place ahead that it must not come to early.
    pub fn has_holds(&self) -> bool {
        self.passage.as_ref().is_some_and(|it| !it.is_empty())
    }

    pub fn board(&mut self, deck: u64, x: f64) {
        self.aboard = Some((deck, x));
    }

    pub fn is_aboard(&self) -> bool {
        self.aboard.is_some()
    }

    /// Says whether the route must be kept, as far as the end of a crossing.
    pub fn abandon(&mut self) -> bool {
        self.is_abandoned = self.is_underway;
        self.is_underway
    }
}

impl PathFollower {
    /// Whether it is in a crossing, where it must not stop or change its mind.
    pub fn is_crossing(&self) -> bool {
        self.timing.is_underway
    }

    /// Gives up the route even in the middle of a crossing.
    pub fn break_off(&mut self) {
        self.timing.clear();
        self.drop_route();
    }

    /// Sets out on a way to safety, and drops it on getting there.
    pub fn escape_by(
        &mut self,
        route: Route,
        from: NavLocation,
        passage: Passage,
        moment: &Moment,
        tick: &Tick,
    ) {
        self.set_route(route, from);
        self.timing = Timing {
            passage: Some(passage),
            timed_for: (moment.epoch, tick.speed_multiplier),
            review_at: f64::INFINITY,
            is_underway: true,
            is_abandoned: true,
            aboard: self.timing.aboard,
            ..Timing::default()
        };
        self.velocity.x = 0.0;
    }

    /// Where it stands, if that is on a learned deck.
    pub fn location_on_deck(&self, graph: &Graph) -> Option<NavLocation> {
        let (id, x) = self.timing.aboard?;
        Some(NavLocation {
            x,
            ..graph.location_on_deck_with(id, x)?
        })
    }

    /// The same, or where it is about to land on one.
    pub fn next_deck(&self, graph: &Graph) -> Option<NavLocation> {
        self.location_on_deck(graph).or_else(|| {
            let (route, at) = self.plan.as_ref()?;
            graph.location_on_deck_with(route.graph.deck(at.surface)?.id, at.x)
        })
    }

    /// In the air, turns back to a floor if the deck that it has leapt for has left its cycle.
    pub fn reconsider_leap(&mut self, body: &Body, tick: &Tick) {
        let Some((route, at)) = self
            .plan
            .as_ref()
            .filter(|_| self.timing.is_underway && self.is_on_arc())
        else {
            return;
        };
        let graph = route.graph.clone();
        let (Some(deck), Some(moment)) = (graph.deck(at.surface), graph.moment()) else {
            return;
        };
        if moment.find(deck.mover.serial).is_none() {
            let course = Traffic::new(&graph, &moment, Pace::default(), route.waits.layers)
                .rescue(body.feet, self.velocity.y);
            self.break_off();
            if let Some(course) = course {
                self.phase = Phase::OnLink(course.kind, course.begin(tick.walker));
            }
        }
    }

    /// Has the route timed again before it goes on, since it has been held up.
    pub fn lose_time(&mut self) {
        self.timing.review_at = f64::NEG_INFINITY;
    }

    pub(super) fn note_moved_goal(&mut self) {
        if !self.timing.is_underway && self.route().is_some_and(Route::is_walk) {
            self.timing.passage = None;
        }
    }

    /// The motion for this tick, unless it is just to go on along the route.
    pub(super) fn keep_time(
        &mut self,
        body: &Body,
        stand_off: f64,
        tick: &Tick,
    ) -> Option<(Motion, Option<LinkKind>)> {
        let graph = &self.plan.as_ref()?.0.graph;
        let moment = graph
            .moment()
            .or_else(|| self.timing.passage.as_ref().map(|_| Default::default()))?;
        if matches!(self.phase, Phase::Aboard(_)) {
            self.timing.clear();
            return None;
        }
        let graph = graph.clone();
        let traffic = Traffic::new(
            &graph,
            &moment,
            Pace(tick.speed_multiplier),
            self.plan.as_ref()?.0.waits.layers,
        );
        if self.locate(&graph, body).is_none() {
            return Some(self.give_up_route(body, tick));
        }
        let (route, at) = self.plan.as_ref()?;
        let is_near_enough =
            stand_off > 0.0 && route.is_walk() && (route.goal.x - at.x).abs() <= stand_off + 0.1;
        if (is_near_enough && !self.timing.is_underway) || tick.speed_multiplier == 0.0 {
            return self.ride_to(None, stand_off, tick);
        }

        let mut is_stale = self.timing.timed_for != (moment.epoch, tick.speed_multiplier)
            || traffic.now >= self.timing.review_at;
        for _ in 0..MAX_HOLDS {
            if (std::mem::take(&mut is_stale) || self.timing.passage.is_none())
                && !self.review(&traffic, tick)
            {
                return Some(self.give_up_route(body, tick));
            }
            let Some(hold) = self.timing.passage.as_ref()?.front().cloned() else {
                return self.ride_to(None, stand_off, tick);
            };
            match self.act_on(&hold, &traffic, body, tick) {
                Act::Approach => return self.ride_to(Some(hold.x), 0.0, tick),
                Act::Move(motion, kind) => return Some((motion, kind)),
                Act::Next => {}
                Act::Review if self.timing.is_abandoned && !self.timing.is_underway => {
                    return Some(self.give_up_route(body, tick));
                }
                Act::Review => is_stale = true,
            }
        }
        Some((self.stand_at(None, body, tick), None))
    }

    /// Takes in a motion of [`Self::keep_time`]. `None` if this tick's was another.
    pub(super) fn observe_hold(&mut self, body: &Body, tick: &Tick) -> Option<Option<Report>> {
        let is_holding = std::mem::take(&mut self.timing.is_holding);
        let was_aboard = self.timing.aboard.take().is_some();
        if !is_holding {
            return None;
        } else if matches!(self.phase, Phase::Climbing) || (!was_aboard && body.on_floor) {
            return Some(None);
        } else if was_aboard && body.on_floor && self.settle_on_mover(body, tick) {
            return Some(self.is_at_goal.then_some(Report::Arrived));
        }
        // It falls, and finds out where it is when it has landed.
        self.phase = Phase::Free;
        None
    }

    /// Notes the learned deck that it has come to stand on, and says whether there is one.
    pub(super) fn settle_on_mover(&mut self, body: &Body, tick: &Tick) -> bool {
        let routed = self.plan.as_ref().map(|(route, _)| &route.graph);
        let Some(graph) = routed.or(tick.map.graph()).filter(|it| it.has_decks()) else {
            return false;
        };
        let found = graph
            .moment()
            .and_then(|it| graph.location_on_deck(body.feet, &it));
        let Some((location, deck)) = found.and_then(|it| Some((it, graph.deck(it.surface)?)))
        else {
            return false;
        };
        let is_planned = self
            .plan
            .as_ref()
            .is_some_and(|(_, at)| at.surface == location.surface);
        if !is_planned
            && (graph.location_under(body.feet).is_some() || graph.has_docks(deck.mover.node))
        {
            return false;
        }
        self.timing.aboard = Some((deck.id, location.x));
        if matches!(self.phase, Phase::Homing(_)) {
            self.velocity = Vec2::ZERO;
        }
        (self.phase, self.link) = (Phase::Free, None);
        if !is_planned {
            self.break_off();
        }
        true
    }

    /// Brings its place on the route up to date. `None` if it is not on the route's deck.
    fn locate(&mut self, graph: &Graph, body: &Body) -> Option<()> {
        let (aboard, is_climbing) = (
            self.location_on_deck(graph),
            matches!(self.phase, Phase::Climbing),
        );
        let (_, at) = self.plan.as_mut()?;
        *at = match graph.deck(at.surface) {
            Some(_) => aboard.filter(|it| it.surface == at.surface)?,
            None if graph.is_face(at.surface) => *at,
            None if is_climbing => graph.location_at(at.surface, body.feet),
            None => NavLocation {
                x: body.feet.x,
                ..*at
            },
        };
        Some(())
    }

    /// Times the next crossing from where it is, and says whether that fits.
    fn review(&mut self, traffic: &Traffic, tick: &Tick) -> bool {
        let Some((route, at)) = &self.plan else {
            return false;
        };
        let is_exposed = !traffic.is_safe(*at);
        let Some(passage) = traffic.passage(route, *at, self.velocity.x, is_exposed) else {
            return false;
        };
        let first_wait = passage.iter().find_map(|hold| match hold.onward {
            Onward::Go { earliest, .. } => {
                Some(earliest - REVIEW).filter(|it| *it > traffic.now + LONG_WAIT)
            }
            Onward::Look | Onward::Out => None,
        });
        let has_loose = !traffic.moment.loose.is_empty();
        let timing = &mut self.timing;
        timing.review_at = if has_loose {
            traffic.now + REVIEW
        } else {
            first_wait.unwrap_or(f64::INFINITY)
        };
        (timing.timed_for, timing.is_there) =
            ((traffic.moment.epoch, tick.speed_multiplier), false);
        timing.is_underway &= is_exposed;
        timing.passage = Some(passage);
        timing.is_underway || !timing.is_abandoned
    }

    fn act_on(&mut self, hold: &Hold, traffic: &Traffic, body: &Body, tick: &Tick) -> Act {
        let Some(way) = self.way_to(hold, tick) else {
            return Act::Approach;
        };
        let must_be_exact = match hold.onward {
            Onward::Look => false,
            Onward::Go { earliest, .. } => earliest.is_finite() || self.timing.is_aboard(),
            Onward::Out => true,
        };
        if !std::mem::replace(&mut self.timing.is_there, true) && must_be_exact && way.abs() > 0.05
        {
            // The walk goes on at the speed that it had.
            return Act::Move(self.nudge(way, body, tick), None);
        }

        let Onward::Go {
            earliest,
            latest,
            commits,
            course,
        } = &hold.onward
        else {
            self.timing.is_underway = false;
            self.is_on_route = false;
            return Act::Review;
        };
        let has_turn = !*commits || self.timing.is_underway || self.has_turn_to_cross();
        let is_early = traffic.now < earliest - 1e-6 || (!has_turn && traffic.now <= *latest);
        if is_early || (earliest.is_finite() && self.is_cooling_down(tick)) {
            self.timing.has_waited |= earliest - traffic.now > BLINK;
            self.is_waiting = self.timing.has_waited;
            return Act::Move(self.stand_at(Some(way), body, tick), None);
        } else if traffic.now > *latest {
            return Act::Review;
        }

        (self.timing.is_there, self.timing.has_waited) = (false, false);
        let next = self.timing.passage.as_mut().and_then(|it| {
            it.pop_front();
            it.front()
        });
        if next.is_some_and(|it| it.direction * self.velocity.x < 0.0) {
            self.velocity.x = 0.0;
        }
        if *commits && !std::mem::replace(&mut self.timing.is_underway, true) {
            // A follower must not stop short of its target in here.
            self.is_on_route = false;
        }
        let (Some(course), Some((route, at))) = (course, &mut self.plan) else {
            return Act::Next;
        };
        route.pass_steps(at, f64::INFINITY);
        self.link = route.links.pop_front();
        *at = self.link.map_or(*at, |it| route.graph.link_ends(it).end);
        self.phase = Phase::OnLink(course.kind, course.clone().begin(tick.walker));
        Act::Move(self.coast(body, None, tick), Some(course.kind))
    }

    /// How far along x a hold is, if it is passed or within this tick's step.
    fn way_to(&self, hold: &Hold, tick: &Tick) -> Option<f64> {
        let (route, at) = self.plan.as_ref()?;
        let before = route.links.len().saturating_sub(hold.links_left);
        let way = hold.x - at.x;
        let top_speed = tick.walker.speed * tick.speed_multiplier;
        let own = match self.phase {
            Phase::Climbing => top_speed,
            _ => (self.velocity.x.abs() + tick.walker.acceleration * tick.dt).min(top_speed),
        };
        let carried = self
            .last_body
            .filter(|_| !self.timing.is_aboard())
            .map_or(0.0, |it| it.carry.x.abs());
        let is_near = way.abs() <= (own + carried) * tick.dt + 0.05;
        let is_by_steps = route
            .links
            .iter()
            .take(before)
            .all(|it| route.graph.link(*it).is_step());
        if is_by_steps && (is_near || self.timing.is_there) {
            Some(way)
        } else {
            let is_passed =
                route.links.len() < hold.links_left || (before == 0 && way * hold.direction <= 0.0);
            is_passed.then_some(0.0)
        }
    }

    /// Stands still, having made up a small `way` along x.
    fn stand_at(&mut self, way: Option<f64>, body: &Body, tick: &Tick) -> Motion {
        self.velocity = Vec2::ZERO;
        self.nudge(way.filter(|it| it.abs() > 0.02).unwrap_or(0.0), body, tick)
    }

    fn nudge(&mut self, way: f64, body: &Body, tick: &Tick) -> Motion {
        self.timing.is_holding = true;
        if self.grip().is_some() {
            return self.crawl_by(way, body, tick);
        } else if matches!(self.phase, Phase::Climbing) {
            return climb::toward(
                body.feet + Vec2::Y * way / tick.walker.ladder_scale(),
                body,
                tick,
            );
        }
        let drift = if self.timing.is_aboard() {
            0.0
        } else {
            body.carry.x
        };
        let top_speed = Span::at(0.0).grown(tick.walker.speed * tick.speed_multiplier.max(1.0));
        Motion {
            crouches: body.is_crouched,
            ..Motion::along_floor(top_speed.clamp(way / tick.dt - drift), tick)
        }
    }

    /// On a deck, one tick toward `x` or else the route's goal. `None` anywhere else.
    fn ride_to(
        &mut self,
        x: Option<f64>,
        stand_off: f64,
        tick: &Tick,
    ) -> Option<(Motion, Option<LinkKind>)> {
        let (route, at) = self.plan.as_ref().filter(|_| self.timing.is_aboard())?;
        let is_last = x.is_none() && route.links.is_empty();
        let goal = if is_last {
            Span::at(route.goal.x).grown(stand_off).clamp(at.x)
        } else {
            at.x
        };
        let way = Some(x.unwrap_or(goal) - at.x)
            .filter(|it| it.abs() > 0.1)
            .unwrap_or(0.0);
        self.velocity = Vec2::X * tick.approach(way, self.velocity.x);
        (self.is_at_goal, self.timing.is_holding) = (is_last && way == 0.0, true);
        Some((Motion::along_floor(self.velocity.x, tick), None))
    }

    fn give_up_route(&mut self, body: &Body, tick: &Tick) -> (Motion, Option<LinkKind>) {
        self.break_off();
        if !matches!(self.phase, Phase::Climbing) {
            self.phase = Phase::Free;
        }
        (self.stand_at(None, body, tick), None)
    }
}
