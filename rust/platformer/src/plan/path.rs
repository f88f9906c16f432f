use crate::geometry::{Span, Up, Vec2, polyline};
use crate::graph::{Graph, NavLocation};
use crate::traversal::deck::Leap;
use crate::traversal::{LinkKind, Traversal};
use crate::walker::Walker;

use super::Route;

/// Points closer than this are one point.
const SAME_PLACE: f64 = 0.01;

/// A route as points in the world, for users and for drawing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub points: Vec<Vec2>,
    /// How to get from each point to the next.
    pub kinds: Vec<LinkKind>,
    /// Seconds at full speed.
    pub duration: f64,
    pub is_complete: bool,
}

impl Route {
    /// An arc, climb or ride is its two ends, or with `every_tick` its real course.
    pub fn path(&self, from: NavLocation, every_tick: bool) -> Path {
        let graph = &*self.graph;
        let walker = graph.walker();
        let mut path = Path {
            points: vec![graph.position(from)],
            is_complete: self.is_complete,
            ..Path::default()
        };
        let mut at = from;
        // From where a destination on board is laid out to the stop at which the deck is boarded.
        let mut shift = Vec2::ZERO;
        for (index, id) in self.links.iter().enumerate() {
            let (start, end) = self.ends(index, at.x);
            let link = graph.link(*id);
            let to = NavLocation {
                x: end,
                ..graph.link_ends(*id).end
            };
            path.duration += link.duration(walker);
            let is_low = graph.is_low(at.surface) || graph.is_low(to.surface);
            let kind = if link.is_step() && is_low {
                LinkKind::Crouch
            } else {
                link.kind()
            };
            if let Traversal::Leap(leap) = &link.traversal {
                path.leap(graph, (at, start), leap, every_tick);
                at = to;
                shift = leap.example[leap.example.len() - 1] - link.end;
                shift *= f64::from(u8::from(graph.deck(to.surface).is_some()));
            } else if link.is_ride() {
                let offset = graph.position(at) - link.start;
                at = NavLocation {
                    x: to.x + offset.x,
                    ..to
                };
                if graph.is_aboard(to.surface) {
                    shift = link.start - link.end;
                }
            } else {
                path.go_along(graph, at, start);
                at = to;
                if every_tick && !link.is_step() {
                    for point in link.track(start, end, walker) {
                        path.push(link.kind(), point);
                    }
                }
            }
            path.push(kind, graph.position(at) + shift);
        }
        if let Some(moment) = graph.moment() {
            path.duration += self.waits.left(moment.now);
            // A deck that it is on already is shown where it is.
            if let Some(deck) = graph.deck(from.surface) {
                let now = moment
                    .find(deck.mover.serial)
                    .map_or(Vec2::ZERO, |it| it.shift());
                path.points[0] += now;
                shift = if self.links.is_empty() { now } else { shift };
            }
        }
        if graph.is_aboard(at.surface) || graph.deck(at.surface).is_some() {
            path.push(LinkKind::Ride, graph.position(self.goal) + shift);
            path.duration += (self.goal.x - at.x).abs() / walker.speed;
        } else {
            path.go_along(graph, at, self.goal.x);
        }
        if !every_tick {
            path.join_parts();
        }
        path
    }
}

impl Path {
    /// This path of the frame of `up`, in the world.
    pub fn in_world(mut self, up: Up) -> Self {
        self.points.iter_mut().for_each(|it| *it = up.to_world(*it));
        self
    }

    /// Seconds that it takes a walker whose walking and climbing is scaled by `speed_multiplier`.
    pub(crate) fn seconds_at(&self, speed_multiplier: f64, walker: &Walker) -> f64 {
        let seconds_of = |kind: LinkKind, length: fn(Vec2) -> f64, speed: f64| -> f64 {
            let legs = self
                .points
                .windows(2)
                .zip(&self.kinds)
                .filter(|it| *it.1 == kind);
            legs.map(|(leg, _)| length(leg[1] - leg[0]) / speed).sum()
        };
        let scaled = seconds_of(LinkKind::Walk, |way| way.x.abs(), walker.speed)
            + seconds_of(
                LinkKind::Crouch,
                |way| way.x.abs(),
                walker.in_stance(true).speed,
            )
            + seconds_of(LinkKind::Climb, Vec2::length, walker.climb_speed)
            + seconds_of(LinkKind::Crawl, Vec2::length, walker.crawl_speed());
        self.duration - scaled + scaled / speed_multiplier.max(f64::MIN_POSITIVE)
    }

    /// This path, after the rest of an arc or ride that ends where it starts.
    pub(crate) fn after(mut self, kind: LinkKind, points: &[Vec2], duration: f64) -> Self {
        self.points.splice(0..0, points.iter().copied());
        self.kinds.splice(0..0, points.iter().map(|_| kind));
        self.duration += duration;
        self
    }

    /// Goes along a surface from one place to an x, and takes `leap` from there, up to its last point.
    fn leap(
        &mut self,
        graph: &Graph,
        (from, to): (NavLocation, f64),
        leap: &Leap,
        every_tick: bool,
    ) {
        if graph.deck(from.surface).is_some() {
            self.duration += (to - from.x).abs() / graph.walker().speed;
            self.push(LinkKind::Ride, leap.example[0]);
        } else {
            self.go_along(graph, from, to);
        }
        for point in leap.example[1..].iter().filter(|_| every_tick) {
            self.push(leap.kind, *point);
        }
    }

    fn go_along(&mut self, graph: &Graph, from: NavLocation, to: f64) {
        self.duration += graph.walk_time(from, to, 1.0);
        let end = graph.position(NavLocation { x: to, ..from });
        if graph.is_ladder(from.surface) {
            self.push(LinkKind::Climb, end);
        } else if graph.is_face(from.surface) {
            (graph.face_corners(from, to).chain([end]))
                .for_each(|it| self.push(LinkKind::Crawl, it));
        } else if graph.is_platform(from.surface) {
            self.push(LinkKind::Ride, end);
        } else if graph.is_low(from.surface) {
            self.walk(LinkKind::Crouch, graph.line(from.surface), from.x, to);
        } else {
            self.walk(LinkKind::Walk, graph.line(from.surface), from.x, to);
        }
    }

    /// Makes one step of getting on, going along and getting off a ladder or a platform.
    pub(crate) fn join_parts(&mut self) {
        let mut kept = 0;
        for index in 0..self.kinds.len() {
            let kind = self.kinds[index];
            let goes_on = kept > 0 && self.kinds[kept - 1] == kind;
            kept += usize::from(!(goes_on && matches!(kind, LinkKind::Climb | LinkKind::Ride)));
            self.kinds[kept - 1] = kind;
            self.points[kept] = self.points[index + 1];
        }
        self.kinds.truncate(kept);
        self.points.truncate(kept + 1);
    }

    fn walk(&mut self, kind: LinkKind, line: &[Vec2], from: f64, to: f64) {
        let passed = |point: &&Vec2| Span::between(from, to).contains(point.x);
        let corners = line[1..line.len() - 1].iter().filter(passed);
        if to > from {
            corners.for_each(|point| self.push(kind, *point));
        } else {
            corners.rev().for_each(|point| self.push(kind, *point));
        }
        self.push(kind, polyline::point_at(line, to));
    }

    fn push(&mut self, kind: LinkKind, point: Vec2) {
        match &mut self.points[..] {
            [.., last] if last.distance(point) < SAME_PLACE => {}
            // Chunk borders would otherwise show as points in the middle of a straight walk.
            [.., before, last]
                if matches!(kind, LinkKind::Walk | LinkKind::Crouch | LinkKind::Crawl)
                    && self.kinds.last() == Some(&kind)
                    && (*last - *before)
                        .normalize()
                        .dot((point - *last).normalize())
                        > 1.0 - 1e-9 =>
            {
                *last = point;
            }
            _ => {
                self.points.push(point);
                self.kinds.push(kind);
            }
        }
    }
}
