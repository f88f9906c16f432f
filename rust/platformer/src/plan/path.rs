use crate::geometry::{Span, Vec2, polyline};
use crate::graph::{Course, LinkKind, Spot};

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
    /// A flight is its two ends, or with `every_tick` its real arc.
    pub fn path(&self, from: Spot, every_tick: bool) -> Path {
        let graph = &self.graph;
        let walker = graph.walker();
        let mut path = Path {
            points: vec![graph.position(from)],
            is_complete: self.is_complete,
            ..Path::default()
        };
        let mut at = from;
        for (index, id) in self.links.iter().enumerate() {
            let (start, end) = self.ends(index, at.x);
            path.walk(graph.line(at.surface), at.x, start, walker.speed);
            at = Spot {
                x: end,
                ..graph.hop(*id).end
            };
            let link = graph.link(*id);
            if every_tick && link.course != Course::Step {
                for point in link.track(start, end, walker) {
                    path.push(link.kind, point);
                }
            }
            path.push(link.kind, graph.position(at));
            path.duration += link.duration(walker);
        }
        path.walk(graph.line(at.surface), at.x, self.goal.x, walker.speed);
        path
    }
}

impl Path {
    /// This path, after the rest of a flight that ends where it starts.
    pub(crate) fn after(mut self, kind: LinkKind, points: &[Vec2], duration: f64) -> Self {
        self.points.splice(0..0, points.iter().copied());
        self.kinds.splice(0..0, points.iter().map(|_| kind));
        self.duration += duration;
        self
    }

    fn walk(&mut self, line: &[Vec2], from: f64, to: f64, speed: f64) {
        let passed = |point: &&Vec2| Span::between(from, to).contains(point.x);
        let corners = line[1..line.len() - 1].iter().filter(passed);
        if to > from {
            corners.for_each(|point| self.push(LinkKind::Walk, *point));
        } else {
            corners
                .rev()
                .for_each(|point| self.push(LinkKind::Walk, *point));
        }
        self.push(LinkKind::Walk, polyline::point_at(line, to));
        self.duration += (to - from).abs() / speed;
    }

    fn push(&mut self, kind: LinkKind, point: Vec2) {
        match &mut self.points[..] {
            [.., last] if last.distance(point) < SAME_PLACE => {}
            // Chunk borders would otherwise show as points in the middle of a straight walk.
            [.., before, last]
                if kind == LinkKind::Walk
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
