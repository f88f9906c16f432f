//! Finds the ticks at which to leave each stop of a crossing.

use std::cell::Cell;

use pathfinding::prelude::dfs;

use crate::geometry::{Aabb, Span};
use crate::graph::Obstacle;
use crate::mover::Running;
use crate::plan::budget;
use crate::traversal::Traversal;
use crate::traversal::deck::{Course, DeckSurface, Leaper, Stand};

use super::stops::{Gait, Stop};
use super::traffic::Traffic;

/// Seconds by which a body keeps clear of a mover, before and after.
pub(super) const MARGIN: f64 = 0.08;
/// Seconds between two times of leaving that are tried.
const QUANTUM: f64 = 1.0 / 30.0;
/// Cycles of the slowest mover, and the most seconds, for which movers of different periods are given
/// to fall into step.
const BEATS: f64 = 12.0;
const MAX_WAIT: f64 = 120.0;
/// Seconds of a ride that are tested as one box.
const PART: f64 = 0.07;
/// The most states that one search looks at.
const MAX_STATES: u32 = 60_000;

/// A crossing, ready to be timed.
pub(super) struct Crossing<'a> {
    traffic: Traffic<'a>,
    stops: &'a [Stop],
    /// The time of tick 0.
    start: f64,
    /// Seconds by which the body may be ahead of its time, and behind.
    early: f64,
    late: f64,
    margin: f64,
    movers: Vec<&'a Running>,
    /// By stop, the terrain around the leg that leads to it, and around its deck.
    obstacles: Vec<[Vec<&'a Obstacle>; 2]>,
    /// By stop, the whole ticks of the leg that leads to it.
    ticks: Vec<u32>,
}

/// When a stop is left.
#[derive(Clone, Debug)]
pub(super) struct Departure {
    pub time: f64,
    pub has_waited: bool,
    pub course: Option<Course>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    stop: u32,
    tick: u32,
    is_at_rest: bool,
}

impl<'a> Crossing<'a> {
    /// The body is at the first stop at the time `start`. It keeps `margin` seconds from movers.
    pub fn new(traffic: Traffic<'a>, stops: &'a [Stop], start: f64, margin: f64) -> Self {
        let (graph, walker) = (traffic.graph, traffic.graph.walker());
        let range = |stop: &Stop| match graph.deck(stop.location.surface) {
            Some(deck) => deck.range(Span::at(stop.location.x)),
            None => Aabb::at(stop.point),
        };
        let mut area = Aabb::EMPTY;
        let mut obstacles = Vec::with_capacity(stops.len());
        for (index, stop) in stops.iter().enumerate() {
            area = (stop.leg.risks.iter())
                .fold(area.union(traffic.body(range(stop))), |all, it| {
                    all.union(it.0)
                });
            let mut around = [Vec::new(), Vec::new()];
            if index > 0 && stop.leg.gait == Gait::Leap {
                let feet = Leaper::area(range(&stops[index - 1]), range(stop), walker);
                area = area.union(traffic.body(feet));
                around[0] = graph.obstacles_in(feet);
            }
            if let Some(deck) = graph
                .deck(stop.location.surface)
                .filter(|it| !it.is_clear(it.span))
            {
                around[1] = graph.obstacles_in(deck.range(deck.span).grown(walker.size() / 4.0));
            }
            obstacles.push(around);
        }

        // A walk's ticks are rounded as a whole, however many stops it has.
        let mut carried = 0.0;
        let ticks = stops.iter().map(|stop| {
            let exact = stop.leg.seconds / walker.dt
                + if stop.leg.gait == Gait::Walk {
                    carried
                } else {
                    0.0
                };
            let whole = (exact - 1e-6).ceil().max(0.0);
            carried = if stop.leg.gait == Gait::Walk {
                exact - whole
            } else {
                0.0
            };
            whole as u32
        });
        let is_last_walk = stops[stops.len() - 1].links_left == 0;
        let share = margin / MARGIN;
        Self {
            traffic,
            stops,
            start,
            early: margin + (traffic.lag() + 2.0 * walker.dt) * share,
            // It brakes for its goal.
            late: margin
                + if is_last_walk {
                    traffic.lag() * share
                } else {
                    0.0
                },
            margin,
            movers: (traffic.moment.running.iter())
                .filter(|it| it.mover.is_near(area, traffic.mask()))
                .collect(),
            obstacles,
            ticks: ticks.collect(),
        }
    }

    /// A departure for each stop, the last being the arrival. If it never fits, the index of the
    /// first stop that cannot be come to.
    pub fn time(&self, is_at_rest: bool) -> Result<Vec<Departure>, usize> {
        let last = self.stops.len() - 1;
        if let Some(shut) = (1..=last).find(|index| self.is_shut(*index)) {
            return Err(shut);
        } else if !self.stops[last].is_safe {
            return Err(last);
        }

        // Waiting where something comes is the last resort.
        let has_islands = (0..last).any(|index| !self.is_refuge(index));
        let mut furthest = 0;
        for waits_anywhere in [false, true].into_iter().take(1 + usize::from(has_islands)) {
            match self.search(is_at_rest, waits_anywhere) {
                Ok(states) => return Ok(self.departures(&states)),
                Err(reached) => furthest = reached,
            }
        }
        Err(furthest + 1)
    }

    fn search(&self, is_at_rest: bool, waits_anywhere: bool) -> Result<Vec<State>, usize> {
        let dt = self.traffic.graph.walker().dt;
        let quantum = (QUANTUM / dt).round().max(1.0) as u32;
        // Times of leaving lie on one grid, so that timing it again gives the same.
        let offset = ((self.start / dt).round() as u64 % u64::from(quantum)) as u32;
        let limits = self.limits();
        let (furthest, count) = (Cell::new(0), Cell::new(0));

        let successors = |state: &State| {
            let index = state.stop as usize;
            furthest.set(furthest.get().max(index));
            count.set(count.get() + 1);
            let is_in_time = state.tick <= limits[index] && count.get() < MAX_STATES;
            let onward = is_in_time.then(|| self.go(*state)).flatten().map(|it| it.0);
            let tick = state.tick + quantum - (state.tick + offset) % quantum;
            let waits = is_in_time
                && (waits_anywhere || self.is_refuge(index))
                && self.can_wait(*state, tick);
            onward.into_iter().chain(waits.then_some(State {
                tick,
                is_at_rest: true,
                ..*state
            }))
        };
        let start = State {
            stop: 0,
            tick: 0,
            is_at_rest,
        };
        let found = dfs(start, successors, |it| {
            it.stop as usize == self.stops.len() - 1
        });
        budget::spend(4 * u64::from(count.get()));
        found.ok_or(furthest.get())
    }

    /// By stop, the last tick at which it is worth leaving.
    fn limits(&self) -> Vec<u32> {
        let dt = self.traffic.graph.walker().dt;
        let periods = self.movers.iter().map(|it| it.period);
        let longest = periods.clone().fold(0.0, f64::max);
        // The cycles of the slowest after which all are as they were.
        let is_whole = |cycles: f64| (cycles - cycles.round()).abs() < 0.01;
        let beats = (1..BEATS as u32)
            .map(f64::from)
            .find(|beats| periods.clone().all(|it| is_whole(beats * longest / it)));
        let wait = (beats.unwrap_or(BEATS) * longest).min(MAX_WAIT.max(longest));
        let mut seconds = wait + 2.0 * self.early;
        let limit = |stop: &Stop| {
            let is_boarded = stop.leg.gait == Gait::Leap && self.deck(stop).is_some();
            seconds += stop.leg.seconds + self.early + if is_boarded { longest } else { 0.0 };
            (seconds / dt) as u32
        };
        self.stops.iter().map(limit).collect()
    }

    fn is_refuge(&self, index: usize) -> bool {
        index == 0 || self.stops[index].is_safe || self.deck(&self.stops[index]).is_some()
    }

    /// Whether the leg to a stop is of no use at any time.
    fn is_shut(&self, index: usize) -> bool {
        let (stop, moment) = (&self.stops[index], self.traffic.moment);
        let is_gone = |stop: &Stop| {
            self.traffic.graph.deck(stop.location.surface).is_some() && self.deck(stop).is_none()
        };
        is_gone(stop)
            || is_gone(&self.stops[index - 1])
            || stop
                .leg
                .risks
                .iter()
                .any(|it| moment.is_at_risk(it.0, self.traffic.mask()))
    }

    /// Takes the leg that leaves a state's stop, if nothing is in the way.
    fn go(&self, state: State) -> Option<(State, Option<Course>)> {
        let (index, dt) = (state.stop as usize + 1, self.traffic.graph.walker().dt);
        let (from, to) = (&self.stops[index - 1], &self.stops[index]);
        let time = self.time_of(state.tick);
        let arrive = |ticks: u32, is_at_rest: bool| State {
            stop: state.stop + 1,
            tick: state.tick + ticks,
            is_at_rest,
        };
        // Stopping at the very place of a take-off may take a tick.
        let stops_there = self
            .stops
            .get(index + 1)
            .is_some_and(|next| next.leg.gait != Gait::Walk)
            || self.deck(to).is_some();

        match to.leg.gait {
            Gait::Walk => {
                let is_slow_away = state.is_at_rest && to.leg.seconds > 0.0;
                let lag = if is_slow_away {
                    (self.traffic.lag() / dt).ceil() as u32
                } else {
                    0
                };
                let ticks = self.ticks[index] + lag + u32::from(stops_there);
                let span = Span::new(time - self.early, time + f64::from(ticks) * dt + self.late);
                let is_clear = match self.deck(to) {
                    _ if !to.leg.needs_timing => true,
                    Some(_) => {
                        self.can_ride(index, Span::between(from.location.x, to.location.x), span)
                    }
                    None => to
                        .leg
                        .risks
                        .iter()
                        .all(|it| self.is_clear(it.0, span, None)),
                };
                is_clear.then(|| {
                    (
                        arrive(ticks, stops_there || (state.is_at_rest && !is_slow_away)),
                        None,
                    )
                })
            }
            Gait::Link => {
                let is_clear = |(body, seconds): &(Aabb, Span)| {
                    self.is_clear(*body, seconds.shifted(time).grown(self.margin + dt), None)
                };
                to.leg
                    .risks
                    .iter()
                    .all(is_clear)
                    .then(|| (arrive(self.ticks[index], true), None))
            }
            Gait::Leap => {
                let course = self.leaper(index)?.course(time)?;
                let feet = |points: &[_]| self.traffic.body(Aabb::around(points.iter().copied()));
                let is_at_risk = course
                    .track
                    .windows(2)
                    .any(|it| self.traffic.is_off_limits(feet(it)));
                let landed = arrive(course.track.len() as u32 - 1, true);
                let settled = State {
                    tick: landed.tick + 2,
                    ..landed
                };
                (!is_at_risk
                    && self.can_stay(
                        index,
                        Span::new(
                            self.time_of(landed.tick),
                            self.time_of(settled.tick) + self.late,
                        ),
                    ))
                .then_some((settled, Some(course)))
            }
        }
    }

    fn can_wait(&self, state: State, until: u32) -> bool {
        self.can_stay(
            state.stop as usize,
            Span::new(self.time_of(state.tick), self.time_of(until) + self.late),
        )
    }

    fn can_stay(&self, index: usize, time: Span) -> bool {
        let stop = &self.stops[index];
        match self.deck(stop) {
            _ if !stop.can_hold => false,
            _ if stop.is_safe => true,
            Some(_) => self.can_ride(index, Span::at(stop.location.x), time),
            None => self.is_clear(self.traffic.body(Aabb::at(stop.point)), time, None),
        }
    }

    /// Whether a rider can be within `columns` of a stop's deck all through `time`.
    fn can_ride(&self, index: usize, columns: Span, time: Span) -> bool {
        let Some((deck, running)) = self.deck(&self.stops[index]) else {
            return false;
        };
        // Before it has landed, the deck need not be there.
        let time = Span::new((time.lo + self.early).min(time.hi), time.hi);
        let parts = (time.length() / PART).ceil().max(1.0);
        running.holds(time)
            && (0..parts as usize).all(|part| {
                let ends = [part, part + 1].map(|it| time.lo + time.length() * it as f64 / parts);
                let shifts = ends.map(|it| running.shift_at(it));
                let body = self
                    .traffic
                    .body(Aabb::new(columns, Span::at(deck.y)).plus(Aabb::around(shifts)));
                !self.traffic.is_off_limits(body)
                    && (deck.is_clear(columns)
                        || !deck.scrapes(columns, shifts, &self.obstacles[index][1]))
                    && self.is_clear(
                        body,
                        Span::new(ends[0], ends[1]).grown(self.margin),
                        Some(running),
                    )
            })
    }

    fn is_clear(&self, body: Aabb, time: Span, carrier: Option<&Running>) -> bool {
        let (time, mask) = (
            Span::new(time.lo.max(self.traffic.now), time.hi),
            self.traffic.mask(),
        );
        let is_other = |it: &&&Running| carrier.is_none_or(|own| own.mover != it.mover);
        !self
            .movers
            .iter()
            .filter(is_other)
            .any(|it| it.touches(body, mask, time))
            && !self.traffic.moment.is_at_risk(body, mask)
    }

    fn leaper(&self, index: usize) -> Option<Leaper<'_>> {
        let graph = self.traffic.graph;
        let link = graph.link(self.stops[index].leg.link?);
        let Traversal::Leap(leap) = &link.traversal else {
            return None;
        };
        let stand = |stop: &Stop, point| Stand {
            point,
            carrier: self.deck(stop).map(|it| it.1),
        };
        Some(Leaper {
            walker: graph.walker(),
            from: stand(&self.stops[index - 1], link.start),
            to: stand(&self.stops[index], link.end),
            edges: leap.edges,
            is_from_one_way: leap.is_from_one_way,
            obstacles: &self.obstacles[index][0],
            movers: &self.movers,
            margin: self.margin,
        })
    }

    fn deck(&self, stop: &Stop) -> Option<(&'a DeckSurface, &'a Running)> {
        let deck = self.traffic.graph.deck(stop.location.surface)?;
        Some((deck, self.movers.iter().find(|it| it.mover == deck.mover)?))
    }

    fn time_of(&self, tick: u32) -> f64 {
        self.start + f64::from(tick) * self.traffic.graph.walker().dt
    }

    fn departures(&self, states: &[State]) -> Vec<Departure> {
        let departure = |stay: &[State]| {
            let leaving = stay[stay.len() - 1];
            let is_leap = self
                .stops
                .get(leaving.stop as usize + 1)
                .is_some_and(|it| it.leg.gait == Gait::Leap);
            Departure {
                time: self.time_of(leaving.tick),
                has_waited: stay.len() > 1,
                course: is_leap.then(|| self.go(leaving)?.1).flatten(),
            }
        };
        states
            .chunk_by(|a, b| a.stop == b.stop)
            .map(departure)
            .collect()
    }
}
