//! The follower of a solid body among others: it asks for its turn before it begins a link.

use crate::agent::tick::Tick;
use crate::avoidance::{Hop, Intent, SingleLane, Turn};
use crate::geometry::{Aabb, Vec2};
use crate::graph::NavLocation;
use crate::motor::Body;
use crate::plan::Route;

use super::{PathFollower, Phase};

/// Points of a link's track that go into one box of its sweep.
const POINTS_PER_BOX: usize = 3;

impl PathFollower {
    /// Whether it may begin the route's next link that is no step. If not, it has asked to.
    pub(super) fn has_turn(&mut self, body: &Body, tick: &Tick) -> bool {
        if self.yielding.turn == Turn::Free {
            return true;
        }
        self.yielding.intent = (self.route()).and_then(|it| intent(it, body, tick));
        let waits = self.yielding.turn == Turn::Awaited && self.yielding.intent.is_some();
        self.hold_back(waits && !self.is_crossing())
    }

    /// The same for a timed crossing. One that leads onto a deck is for one body at a time.
    pub(super) fn has_turn_to_cross(&mut self) -> bool {
        let deck = self.route().and_then(|route| {
            let link = (route.links.iter()).find(|it| !route.graph.link(**it).is_step())?;
            Some(route.graph.deck(route.graph.edge(*link).to)?.id)
        });
        let deck = deck.filter(|_| self.yielding.turn != Turn::Free);
        self.yielding.intent = deck.map(|id| Intent {
            sweep: Vec::new(),
            single_lane: Some(SingleLane::Deck(id)),
        });
        self.hold_back(deck.is_some() && self.yielding.turn == Turn::Awaited)
    }

    /// What is left of the link that it has asked for or is on.
    pub fn intent(&mut self, body: Aabb) -> Option<Intent> {
        let is_begun = self.is_committed();
        let intent = self.yielding.intent.as_mut()?;
        let here = |it: &Aabb| it.grown(Vec2::ONE).encloses(body);
        if let Some(passed) = intent.sweep.iter().position(here).filter(|_| is_begun) {
            intent.sweep.drain(..passed);
        }
        Some(intent.clone())
    }

    /// The ladder or the deck that it is on.
    pub fn single_lane(&self, body: &Body, tick: &Tick) -> Option<SingleLane> {
        let graph = tick.map.graph()?;
        if let Some(deck) = self.next_deck(graph).and_then(|it| graph.deck(it.surface)) {
            return Some(SingleLane::Deck(deck.id));
        }
        let (route, at) = self.plan.as_ref()?;
        let from = self.rung(body.feet)?;
        ladder(route, 0, *at, from, tick)
    }

    pub fn hop_over(&mut self, hop: Hop, tick: &Tick) {
        self.break_off();
        self.velocity = Vec2::Y * tick.walker.gravity.launch_speed(hop.height, tick.dt);
        (self.phase, self.yielding.hop_over) = (Phase::Homing(hop.x), Some(hop.over));
    }

    /// A wait for others says nothing about the platform.
    fn hold_back(&mut self, waits: bool) -> bool {
        if waits {
            (self.yielding.is_held, self.waited) = (true, 0.0);
            if let Phase::Aboard(rider) = &mut self.phase {
                rider.overstay = 0.0;
            }
        }
        !waits
    }
}

fn intent(route: &Route, body: &Body, tick: &Tick) -> Option<Intent> {
    let (graph, walker) = (&route.graph, tick.walker);
    let index = (route.links.iter()).position(|it| !graph.link(*it).is_step())?;
    let (link, (from, to)) = (
        graph.link(route.links[index]),
        route.ends(index, body.feet.x),
    );
    let ends = link.ends(from, to, walker);
    let mut track = vec![body.feet];
    track.extend(link.traversal.track(ends, walker));
    if link.traversal.passage().is_some() {
        track = vec![ends[1]; 2];
    }
    // The few points of a link that is no arc are corners, which one box would cut.
    let stride = if track.len() > 4 { POINTS_PER_BOX } else { 1 };
    let outline = walker.in_stance(body.is_crouched).outline.bounds();
    let part = |first: usize| track[first..].iter().take(stride + 1).copied();
    let beyond = graph.link_ends(route.links[index]).end;
    Some(Intent {
        sweep: ((0..track.len() - 1).step_by(stride))
            .map(|first| Aabb::around(part(first)).plus(outline))
            .collect(),
        single_lane: ladder(route, index + 1, beyond, ends[1], tick),
    })
}

/// The climb from `from`, if that is on a ladder `at`, to the route's link at `index`.
fn ladder(
    route: &Route,
    index: usize,
    at: NavLocation,
    from: Vec2,
    tick: &Tick,
) -> Option<SingleLane> {
    let graph = &route.graph;
    graph.is_ladder(at.surface).then_some(())?;
    let to =
        (route.links.get(index)).map_or(graph.position(route.goal), |it| graph.link(*it).start);
    Some(SingleLane::Ladder {
        column: Aabb::around([from, to]).plus(tick.walker.outline.bounds()),
        is_up: to.y < from.y,
    })
}
