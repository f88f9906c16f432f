//! What an agent does about a graph that was baked for its class, and not for its own size and speed.

use std::sync::Arc;

use crate::geometry::{Aabb, Vec2, polyline};
use crate::graph::Graph;
use crate::margins;
use crate::motor::{Body, Motion};

use super::WalkingAgent;

/// Pixels above the graph's floor within which a body can catch on what is level with it.
const TOUCHING: f64 = 0.005;

/// The share of the footing by which a body may stand lower than the graph's floor.
const DEEPEST: f64 = 0.98;

/// The graph that an agent on a shared one needs before it can plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphNeed {
    /// The shared graph has no way, and that of the best of its class would tell whether there may be one.
    BestOfClass,
    /// There may be.
    Own,
}

/// How an agent differs from the walker of the graph that it shares.
#[derive(Debug, Default)]
pub struct Sharing {
    /// Its own walking speed against the graph's.
    pace: f64,
    best_of_class: Option<Arc<Graph>>,
    need: Option<GraphNeed>,
    /// Where it is kept up with nothing under it.
    held_at: Option<Vec2>,
}

impl WalkingAgent {
    /// Says that its graph is its class's, which it outwalks by `pace`, or with `None` that it is its own.
    pub fn share_graph(&mut self, pace: Option<f64>) {
        let old = self.locomotion.sharing.take().unwrap_or_default();
        self.locomotion.sharing = pace.map(|pace| Box::new(Sharing { pace, ..*old }));
    }

    /// What to multiply its speed by, for it to walk at its own. It climbs and crouches at the graph's.
    pub fn shared_pace(&self) -> f64 {
        let is_walking = |_: &_| !self.is_climbing() && !self.locomotion.is_crouched;
        (self.locomotion.sharing.as_ref().filter(is_walking)).map_or(1.0, |it| it.pace)
    }

    /// What its order waits for. It is kept until [`Self::share_graph`] is given `None`.
    pub fn graph_need(&self) -> Option<GraphNeed> {
        self.locomotion.sharing.as_ref()?.need
    }

    /// Meets [`GraphNeed::BestOfClass`], or with `None` takes that back while it is being baked.
    pub fn set_best_of_class(&mut self, graph: Option<Arc<Graph>>) {
        if let Some(sharing) = &mut self.locomotion.sharing {
            sharing.best_of_class = graph;
        }
    }

    /// Whether `graph` is a shared one with no way between two points, and another has to tell.
    pub fn doubts_dead_end(&mut self, graph: &Graph, from: Vec2, to: Vec2) -> bool {
        let sharing = self.locomotion.sharing.as_mut();
        sharing.is_some_and(|it| !connects(graph, from, to) && it.doubts_dead_end(from, to))
    }
}

impl Sharing {
    /// Whether to wait for another graph before believing that there is no way between two points.
    fn doubts_dead_end(&mut self, from: Vec2, to: Vec2) -> bool {
        let Some(best) = &self.best_of_class else {
            self.need.get_or_insert(GraphNeed::BestOfClass);
            return true;
        };
        if connects(best, from, to) {
            self.need = Some(GraphNeed::Own);
        }
        self.need == Some(GraphNeed::Own)
    }

    /// The body before a move, which stands wherever it was held.
    pub(super) fn before(&self, body: &Body) -> Body {
        Body {
            on_floor: body.on_floor || self.held_at == Some(body.feet),
            ..*body
        }
    }

    /// Keeps a narrower body on the floor: its feet are lower on a slope, and come to a lip later.
    pub(super) fn adjust(&self, mut motion: Motion, body: &Body, graph: &Graph) -> Motion {
        let to = body.feet + motion.velocity * motion.duration;
        let Some(at) = graph.location_under(to).filter(|_| motion.snap > 0.0) else {
            return motion;
        };
        let (line, reach) = (graph.line(at.surface), graph.walker().footing());
        let height = |x: f64| polyline::point_at(line, x).y;
        let is_sloped = |side: f64| {
            let [a, b] = [0.0, margins::LIP].map(|it| polyline::point_at(line, to.x + side * it));
            (a.y - b.y).abs() > margins::LEVEL / 2.0 && graph.walker().can_stand_on(a, b)
        };
        let depth = to.y - height(to.x);
        let is_on_slope = is_sloped(-1.0) || is_sloped(1.0);
        if is_on_slope {
            motion.snap += reach.ceil();
        }
        if motion.velocity.x != 0.0 {
            let is_at_lip = depth > -TOUCHING && (!is_on_slope || depth < margins::LIP);
            // A one-way slope may catch it where the wider walker is too deep in it to be caught.
            let may_be_caught = is_at_one_way_slope(graph, to);
            motion.passes_one_way |= may_be_caught;
            if is_at_lip || may_be_caught {
                motion.lift = motion.lift.max(depth + margins::LIP);
            }
        }
        // Beside a peak that the wider walker stands on, there may be a floor too low to count.
        motion.snap = (motion.snap).min((DEEPEST * reach - depth).max(margins::LIP) + motion.lift);
        motion
    }

    /// The body after `motion`. It stands wherever the graph's wider walker would, which is a pixel or
    /// two past a ledge, and over a gap that is all but as wide as that walker.
    pub(super) fn after(&mut self, motion: &Motion, body: &Body, graph: &Graph) -> Body {
        let is_over_floor = || {
            graph
                .location_under(body.feet)
                .is_some_and(|at| polyline::span(graph.line(at.surface)).contains(body.feet.x))
        };
        self.held_at =
            (!body.on_floor && motion.snap > 0.0 && is_over_floor()).then_some(body.feet);
        self.before(body)
    }
}

fn is_at_one_way_slope(graph: &Graph, feet: Vec2) -> bool {
    let walker = graph.walker();
    let body = walker.outline.bounds().plus(Aabb::at(feet));
    let is_slanted = |(a, b): (Vec2, Vec2)| (b - a).abs().min_element() > margins::LEVEL;
    let mut pieces = graph.terrain().pieces_in(body, walker.spec().mask);
    pieces.any(|it| it.kind.is_one_way() && it.shape.edges().any(is_slanted))
}

fn connects(graph: &Graph, from: Vec2, to: Vec2) -> bool {
    let ends = graph.locate(from).zip(graph.locate(to));
    ends.is_some_and(|(from, to)| graph.components().leads(from.surface, to.surface))
}
