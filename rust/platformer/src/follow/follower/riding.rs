//! Waiting for a moving platform, getting on, riding and getting off. The engine carries a body that
//! stands on a deck, so all motion here is relative to the deck.

use crate::follow::segment::{LIP_CLEARANCE, way_left};
use crate::follow::{Body, Motion, Tick};
use crate::geometry::{Span, Vec2, polyline};
use crate::graph::{Graph, LinkId, NavLocation, PlatformState, SurfaceId, Traversal};
use crate::margins;

use super::{Origin, PathFollower, Phase, Report, slide};

/// Cycles on board, wanting to get off, after which that counts as a setback.
const MAX_CYCLES_ABOARD: f64 = 2.5;

#[derive(Debug)]
pub struct Crossing {
    platform: u64,
    stop: usize,
    ledge: Vec2,
    deck: Vec2,
    is_boarding: bool,
}

#[derive(Debug, Default)]
pub struct Rider {
    pub platform: u64,
    /// Seconds to the stop at which it means to get off.
    pub ride_left: f64,
    /// Pixels from the middle of the deck, after the last move.
    offset: f64,
    /// Seconds for which it has wanted to get off.
    impatience: f64,
    /// Whether the platform was, in the last tick, at the stop at which it means to get off.
    was_at_exit: bool,
    /// Whether this tick has found it at the route's end.
    is_there: bool,
}

/// Whether `link` leads onto a deck that is not there, or will be gone too soon.
pub fn must_wait(graph: &Graph, link: LinkId, tick: &Tick) -> bool {
    let surface = graph.link_ends(link).end.surface;
    if !graph.is_platform(surface) {
        return false;
    }
    let link = graph.link(link);
    let seconds = match link.traversal {
        Traversal::Crossing => crossing_time(link.end.x - link.start.x, tick),
        _ => link.duration(tick.walker) + tick.dt,
    };
    !stays(graph, surface, seconds, tick)
}

/// A slowed walker gets on and off at its full speed, as it jumps. One that is held still does not try.
fn crossing_time(distance: f64, tick: &Tick) -> f64 {
    if tick.speed_multiplier == 0.0 {
        return f64::INFINITY;
    }
    tick.walker
        .crossing_time(distance, tick.speed_multiplier.max(1.0))
}

/// Whether the platform is at the stop of `surface`, and is due to be there for `seconds` more.
fn stays(graph: &Graph, surface: SurfaceId, seconds: f64, tick: &Tick) -> bool {
    graph.platform_of(surface).is_some_and(|(platform, stop)| {
        let docking = tick.deck(platform.id).and_then(|deck| deck.docking);
        docking
            .is_some_and(|it| it.stop == stop && it.seconds + seconds <= platform.dwell() + tick.dt)
    })
}

/// The speed for a tick that closes in on something `remaining` pixels off, and never passes it.
fn approach(remaining: f64, speed: f64, tick: &Tick) -> f64 {
    let top_speed = (tick.walker.speed * tick.speed_multiplier).min(remaining.abs() / tick.dt);
    let speed = (speed * remaining.signum()).max(0.0) + tick.walker.acceleration * tick.dt;
    speed.min(top_speed).copysign(remaining)
}

impl Crossing {
    pub fn new(graph: &Graph, source: SurfaceId, id: LinkId) -> Option<Self> {
        let link = graph.link(id);
        let onto = graph.platform_of(graph.link_ends(id).end.surface);
        let (platform, stop) = onto.or(graph.platform_of(source))?;
        let is_boarding = onto.is_some();
        let (ledge, deck) = if is_boarding {
            (link.start, link.end)
        } else {
            (link.end, link.start)
        };
        Some(Self {
            platform: platform.id,
            stop,
            ledge,
            deck,
            is_boarding,
        })
    }

    fn end(&self) -> Vec2 {
        if self.is_boarding {
            self.deck
        } else {
            self.ledge
        }
    }

    /// Each tick lifts the body over the higher of the two, and sets it down again.
    pub fn step(&self, body: &Body, velocity: &mut Vec2, tick: &Tick) -> Motion {
        let unslowed = Tick {
            speed_multiplier: tick.speed_multiplier.max(1.0),
            ..*tick
        };
        *velocity = Vec2::X * approach(self.end().x - body.feet.x, velocity.x, &unslowed);
        let heights = Span::between(self.ledge.y, self.deck.y);
        let below = body.feet.y - heights.lo;
        Motion {
            lift: if below > -margins::LEVEL {
                below + LIP_CLEARANCE
            } else {
                0.0
            },
            snap: (heights.length() + 1.0).ceil(),
            ..slide(velocity.x, tick)
        }
    }
}

impl Rider {
    fn on(deck: &PlatformState, body: &Body) -> Self {
        Self {
            platform: deck.id,
            offset: body.feet.x - deck.top_center.x,
            ..Self::default()
        }
    }

    pub fn origin(
        &self,
        graph: &Graph,
        goal: impl FnOnce() -> Option<NavLocation>,
        tick: &Tick,
    ) -> Origin {
        let (Some(deck), Some(aboard)) = (
            tick.deck(self.platform),
            graph.location_aboard(self.platform, self.offset),
        ) else {
            return Origin::OffGraph;
        };
        let is_goal_here = goal().is_some_and(|goal| goal.surface == aboard.surface);
        let location = is_goal_here
            .then_some(aboard)
            .or_else(|| graph.location_docked(deck, self.offset));
        location.map_or(Origin::Later, Origin::At)
    }

    /// One tick toward an offset from the middle of the deck, or else of standing still.
    pub fn step(&mut self, target: Option<f64>, velocity: &mut Vec2, tick: &Tick) -> Motion {
        self.is_there = false;
        *velocity = Vec2::X
            * target.map_or(0.0, |target| {
                approach(self.way_to(target, tick), velocity.x, tick)
            });
        slide(velocity.x, tick)
    }

    fn way_to(&self, offset: f64, tick: &Tick) -> f64 {
        let middle = tick
            .deck(self.platform)
            .map_or(0.0, |deck| deck.top_center.x);
        way_left(middle + self.offset, middle + offset)
    }
}

impl PathFollower {
    /// One tick of a rider with an order, which cannot be planned until the platform docks.
    pub fn ride_on(&mut self, graph: &Graph, tick: &Tick) -> Option<Motion> {
        let Phase::Aboard(rider) = &mut self.phase else {
            return None;
        };
        rider.impatience += tick.dt;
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
        while let Some(id) = route
            .links
            .pop_front_if(|id| graph.link(*id).traversal == Traversal::Ride)
        {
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
            let motion = rider.step(Some(target), &mut self.velocity, tick);
            rider.is_there = motion.velocity.x == 0.0 && rider.way_to(target, tick) == 0.0;
            rider.impatience = 0.0;
            return motion;
        };
        rider.impatience += tick.dt;
        let seconds = crossing_time(exit.end.x - at.x, tick);
        if stays(graph, at.surface, seconds, tick) {
            let x = at.x;
            self.begin_link(x, tick);
            return self.coast(body, None, tick);
        }
        let motion = rider.step(Some(exit.start.x - middle), &mut self.velocity, tick);
        let is_at_exit = tick.deck(rider.platform).and_then(PlatformState::stop) == Some(stop);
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

    pub(super) fn observe_crossing(
        &mut self,
        moved: f64,
        motion: &Motion,
        body: &Body,
        tick: &Tick,
    ) -> Option<Report> {
        let Phase::Crossing(crossing) = &mut self.phase else {
            return None;
        };
        let deck = tick.deck(crossing.platform);
        let is_there = way_left(body.feet.x, crossing.end().x) == 0.0;
        let has_left = deck.and_then(PlatformState::stop) != Some(crossing.stop);
        let under = deck.filter(|deck| {
            deck.holds(body.feet, 0.0, tick.dt) || (is_there && crossing.is_boarding)
        });
        if let Some(deck) = under.filter(|_| has_left || (is_there && crossing.is_boarding)) {
            if !crossing.is_boarding {
                self.drop_route();
            }
            self.board(deck, body);
            return None;
        }
        if is_there && !crossing.is_boarding {
            return self.alight(body.feet.x, body);
        }
        let has_fallen = (body.feet.y - crossing.ledge.y).abs() > tick.walker.cell / 2.0;
        if has_fallen
            || self
                .progress
                .is_blocked(motion.velocity.x * tick.dt, moved, tick.dt)
        {
            return self.abandon(body);
        }
        if has_left && std::mem::take(&mut crossing.is_boarding) {
            return Some(Report::Lost);
        }
        None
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
        if tick.deck(rider.platform).is_none() {
            self.abandon(body);
            return None;
        }
        let overhang = tick.walker.size().x / 2.0;
        let Some(deck) = tick
            .deck(rider.platform)
            .filter(|deck| deck.holds(body.feet, overhang, tick.dt))
        else {
            return self.abandon(body);
        };
        let offset = body.feet.x - deck.top_center.x;
        let moved = offset - std::mem::replace(&mut rider.offset, offset);
        rider.ride_left -= tick.dt;
        if rider.is_there {
            return Some(Report::Arrived);
        }
        let platform = tick.map.graph().and_then(|graph| graph.platform(deck.id));
        if platform.is_some_and(|(_, it)| rider.impatience > MAX_CYCLES_ABOARD * it.timetable.cycle)
        {
            rider.impatience = 0.0;
            return Some(Report::Lost);
        }
        // Other riders may be in the way to the exit, and will be gone when the platform docks.
        let is_blocked = self
            .progress
            .is_blocked(motion.velocity.x * tick.dt, moved, tick.dt);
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
        if !self
            .plan
            .as_ref()
            .is_some_and(|(route, at)| route.graph.is_platform(at.surface))
        {
            self.drop_route();
        }
        self.board(deck, body);
        true
    }

    fn board(&mut self, deck: &PlatformState, body: &Body) {
        self.phase = Phase::Aboard(Rider::on(deck, body));
        self.link = None;
        self.is_on_route = false;
        self.velocity.y = 0.0;
    }
}
