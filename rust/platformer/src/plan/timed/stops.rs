//! Cuts a route into the places at which a walker could wait, and the legs between them.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::{LinkId, NavLocation, SurfaceId};
use crate::plan::Route;
use crate::traversal::deck::DeckSurface;
use crate::traversal::{LinkKind, Traversal};

use super::traffic::Traffic;

/// Cells between two stops where something comes.
const SPACING: f64 = 0.5;
/// The most stops for one mover on one surface.
const MAX_STOPS: f64 = 256.0;
/// Pixels between a body that waits and what it waits for.
const CLEARANCE: f64 = 1.5;
/// Seconds of a link that are tested as one box.
const PART: f64 = 0.05;
/// Ticks that coming down from a link may take, before the walk goes on.
const SETTLING: f64 = 2.0;

/// A place on a route, and how it is come to from the one before.
#[derive(Debug)]
pub(super) struct Stop {
    pub location: NavLocation,
    /// The links that are still to be taken from here.
    pub links_left: usize,
    pub point: Vec2,
    pub is_safe: bool,
    pub can_hold: bool,
    pub leg: Leg,
}

#[derive(Debug, Default)]
pub(super) struct Leg {
    pub gait: Gait,
    pub link: Option<LinkId>,
    /// At full speed.
    pub seconds: f64,
    /// The way that a walk goes along x, or zero.
    pub direction: f64,
    /// The boxes of the body in which something may come, each with the seconds in which it is there.
    pub risks: SmallVec<[(Aabb, Span); 1]>,
    /// Whether it works only at some times.
    pub needs_timing: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Gait {
    /// Also along a ladder or a deck.
    #[default]
    Walk,
    Link,
    Leap,
}

impl Stop {
    fn is_troubled(&self) -> bool {
        self.leg.needs_timing || !self.is_safe
    }
}

/// The first crossing from the stop `first` on. It ends at a safe stop, or else at the last.
pub(super) fn next_crossing(stops: &[Stop], first: usize) -> Option<RangeInclusive<usize>> {
    let trouble = match stops[first].is_safe {
        true => (first + 1..stops.len()).find(|index| stops[*index].is_troubled())?,
        false => first + 1,
    };
    // Nobody can wait on a belt that is too fast, so the crossing begins before it.
    let gate = (first..trouble)
        .rfind(|index| stops[*index].can_hold)
        .unwrap_or(first);
    let end = (trouble..stops.len()).find(|index| stops[*index].is_safe);
    Some(gate..=end.unwrap_or(stops.len() - 1))
}

impl Traffic<'_> {
    /// With `is_whole` off, they end soon after the first crossing.
    pub(super) fn stops(&self, route: &Route, from: NavLocation, is_whole: bool) -> Vec<Stop> {
        let mut stops = vec![self.stop(from, route.links.len(), Leg::default())];
        let (mut at, mut has_trouble) = (from, false);
        for (index, id) in route.links.iter().enumerate() {
            let (links_left, first) = (route.links.len() - index, stops.len() - 1);
            let (start, end) = route.ends(index, at.x);
            self.walk(&mut stops, start, links_left);
            at = NavLocation {
                x: end,
                ..self.graph.link_ends(*id).end
            };
            let leg = self.link_leg(*id, [start, end], stops[stops.len() - 1].leg.direction);
            stops.push(self.stop(at, links_left - 1, leg));

            has_trouble |= stops[first..].iter().any(Stop::is_troubled);
            if !is_whole && has_trouble && stops[stops.len() - 1].is_safe {
                return stops;
            }
        }
        self.walk(&mut stops, route.goal.x, 0);
        stops
    }

    /// The xs between two on a floor or a ladder at which to think of waiting, in order from `from`.
    pub(super) fn waiting_places(&self, surface: SurfaceId, from: f64, to: f64) -> Vec<f64> {
        let (graph, walker) = (self.graph, self.graph.walker());
        let (line, way) = (graph.line(surface), Span::between(from, to));
        let (outline, mut xs) = (walker.outline.bounds(), Vec::new());
        for sweep in self.sweeps_near(Aabb::around(line.iter().copied())) {
            let feet = Aabb {
                min: sweep.min - outline.max - CLEARANCE,
                max: sweep.max - outline.min + CLEARANCE,
            };
            // A face may wind in and out of it.
            let [lo, hi] = if graph.is_face(surface) {
                [way.lo, way.hi]
            } else {
                [feet.min, feet.max].map(|it| graph.location_at(surface, it).x)
            };
            let part = way.toward(Span::new(lo, hi));
            // They are the same places wherever the walk begins.
            let spacing = (SPACING * walker.cell).max(part.length() / MAX_STOPS);
            let steps = (part.lo / spacing).ceil() as i64..=(part.hi / spacing).floor() as i64;
            xs.extend(steps.map(|it| it as f64 * spacing).chain([lo, hi]));
        }
        if !graph.is_ladder(surface) && !graph.is_face(surface) {
            xs.iter_mut().for_each(|x| *x = walker.steady_x(line, *x));
        }
        xs.retain(|x| way.lo + 0.25 < *x && *x < way.hi - 0.25);
        sort_by(&mut xs, |a, b| {
            (a - from).abs().total_cmp(&(b - from).abs())
        });
        xs.dedup_by(|a, b| (*a - *b).abs() < 0.25);
        xs
    }

    fn stop(&self, location: NavLocation, links_left: usize, leg: Leg) -> Stop {
        Stop {
            location,
            links_left,
            point: self.graph.position(location),
            is_safe: self.is_safe(location),
            can_hold: self.graph.can_hold(location, self.pace),
            leg,
        }
    }

    /// Adds the stops from the last one to `x` on its surface.
    fn walk(&self, stops: &mut Vec<Stop>, x: f64, links_left: usize) {
        let from = stops[stops.len() - 1].location;
        let deck = self.graph.deck(from.surface);
        let between = match deck {
            Some(deck) => places_aboard(deck, from.x, x),
            None if self.graph.is_platform(from.surface) => return,
            None => self.waiting_places(from.surface, from.x, x),
        };
        for x in between.into_iter().chain([x]) {
            let last = &stops[stops.len() - 1];
            let way = x - last.location.x;
            if way.abs() < 0.1 {
                continue;
            }
            let location = NavLocation { x, ..from };
            let (columns, point) = (
                Span::between(last.location.x, x),
                self.graph.position(location),
            );
            let seconds = self.walk_time(last.location, x);
            let mut leg = Leg {
                seconds,
                direction: way.signum(),
                ..Leg::default()
            };
            if let Some(deck) = deck {
                leg.needs_timing = !self.is_safe_aboard(deck, columns);
            } else {
                let corners = self.graph.face_corners(last.location, x);
                let mut feet = Aabb::around(corners.chain([last.point, point]));
                if self.graph.is_floor(from.surface) {
                    feet.min.y = polyline::highest(self.graph.line(from.surface), columns);
                }
                self.add_risk(&mut leg, feet, Span::new(0.0, seconds));
            }
            stops.push(self.stop(location, links_left, leg));
        }
    }

    /// `direction` is that of the walk before it.
    fn link_leg(&self, id: LinkId, [from, to]: [f64; 2], direction: f64) -> Leg {
        let (link, walker) = (self.graph.link(id), self.graph.walker());
        let is_slowed = link.is_step() || matches!(link.kind(), LinkKind::Climb | LinkKind::Crawl);
        let seconds = link.duration(walker) / if is_slowed { self.pace } else { 1.0 };
        let mut leg = Leg {
            gait: Gait::Link,
            link: Some(id),
            seconds: seconds + SETTLING * walker.dt,
            ..Leg::default()
        };
        if link.traversal.first_dash(walker).is_some() {
            // The next link may need the dash again.
            leg.seconds += f64::from(walker.abilities.dash_cooldown_ticks) * walker.dt;
        }
        if link.is_step() {
            (leg.gait, leg.seconds, leg.direction) = (Gait::Walk, seconds, direction);
        } else if matches!(link.traversal, Traversal::Leap(_)) {
            (leg.gait, leg.needs_timing) = (Gait::Leap, true);
            return leg;
        } else if self.graph.is_platform(self.graph.edge(id).to)
            || matches!(link.kind(), LinkKind::Ride | LinkKind::Custom)
        {
            // A docked platform keeps its own time, and the game's own link goes through anything.
            return leg;
        }

        let track = link.track(from, to, walker);
        // A walker that does not stop first takes off up to a stride further on.
        let spread = Vec2::X * walker.stride();
        if self
            .sweeps_near(Aabb::around(track.iter().copied()).grown(spread))
            .next()
            .is_none()
        {
            return leg;
        }
        let is_by_tick = track.len() > 3;
        let length: f64 = polyline::segments(&track).map(|(a, b)| a.distance(b)).sum();
        let (mut feet, mut begun, mut time) = (Aabb::EMPTY, 0.0, 0.0);
        for (a, b) in polyline::segments(&track) {
            let share = if is_by_tick {
                1.0 / (track.len() - 1) as f64
            } else {
                a.distance(b) / length.max(1e-9)
            };
            let parts = (share * seconds / PART).ceil().max(1.0);
            for part in 0..parts as usize {
                let ends = [part, part + 1].map(|it| a.lerp(b, it as f64 / parts));
                feet = feet.union(Aabb::around(ends));
                time += share * seconds / parts;
                if time - begun >= PART * 0.9 {
                    self.add_risk(&mut leg, feet.grown(spread / 2.0), Span::new(begun, time));
                    (feet, begun) = (Aabb::EMPTY, time);
                }
            }
        }
        let (end, seconds) = (track.last().copied(), leg.seconds);
        self.add_risk(
            &mut leg,
            feet.union(Aabb::around(end)),
            Span::new(begun, seconds),
        );
        leg
    }

    fn add_risk(&self, leg: &mut Leg, feet: Aabb, seconds: Span) {
        if self.is_exposed(feet) {
            leg.risks.push((self.body(feet), seconds));
            leg.needs_timing = true;
        }
    }
}

/// A rider waits away from the deck's ends, where the walls that it passes cannot catch it.
fn places_aboard(deck: &DeckSurface, from: f64, to: f64) -> Vec<f64> {
    let inner = deck
        .clear
        .map_or(deck.inner, |clear| clear.toward(deck.inner));
    let is_of_use =
        |x: &f64| Span::between(from, to).contains(*x) || !deck.is_clear(Span::at(from));
    [from, to]
        .map(|x| inner.clamp(x))
        .into_iter()
        .filter(is_of_use)
        .collect()
}
