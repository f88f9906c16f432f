//! A way in for the link audit, which must take links that no path would choose.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Span};
use surefoot_platformer::{Graph, LinkId, LinkKind, NavLocation, Route, SurfaceId};

use super::agents::NavAgent2D;
use super::graph::NavGraph2D;
use crate::support::convert::{to_core, to_engine};

/// A floor, and a run of links that leaves it.
type Passage = (SurfaceId, Vec<LinkId>);

thread_local! {
    /// What `get_links` found last, since there can be thousands.
    static LISTED: RefCell<(Weak<Graph>, Vec<Passage>)> = RefCell::default();
}

#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
struct SurefootProbe;

#[godot_api]
impl SurefootProbe {
    /// The XML of each class's F1 help.
    #[func]
    fn get_help() -> PackedStringArray {
        let pages = godot::docs::__gather_xml_docs();
        pages.map(|page| GString::from(&page)).collect()
    }

    /// The ways in the agent's graph that leave the ground: arcs, and whole climbs, rides and tunnels. Each
    /// has an `id`, a `type`, and the feet at both ends of its take-off window in `from` and of its
    /// landing window in `to`. With `is_aboard` it ends on a deck, wherever that has gone by then.
    #[func]
    fn get_links(mut agent: Gd<NavAgent2D>) -> Array<VarDictionary> {
        let Some(graph) = agent.bind_mut().graph_now() else {
            return Array::new();
        };
        let ends = |surface: SurfaceId, span: Span| {
            PackedVector2Array::from([span.lo, span.hi].map(|x| in_world(&graph, surface, x)))
        };
        let describe = |((from, links), id): (Passage, i32)| {
            let (takeoff, ..) = graph.link_windows(links[0]);
            let last = links[links.len() - 1];
            let (_, mut landing, to) = graph.link_windows(last);
            if graph.link_kind(last) == LinkKind::Walk {
                // No order ends at the very end of a floor, which may be against a wall or on a lip.
                let floor = Aabb::around(graph.line(to).iter().copied());
                landing = floor.x().inset(0.5).toward(landing);
            }
            if graph.is_face(to) {
                let (extent, cell) = (graph.extent(to), graph.terrain().cell_size());
                // Onto a face it goes on to the far end. From the air, a little way.
                let is_crawl = graph.link_kind(last) == LinkKind::Crawl;
                let onward = if is_crawl { extent.length() } else { cell };
                landing = Span::at(
                    extent.clamp(landing.lo + onward.copysign(extent.middle() - landing.lo)),
                );
            } else if graph.is_face(from) {
                landing = graph.extent(to).inset(0.5).toward(landing);
            }
            vdict! {
                "from_face" => graph.is_face(from),
                "to_face" => graph.is_face(to),
                "id" => id,
                "type" => kind_of(&graph, links[0]) as i32,
                "from" => &ends(from, takeoff),
                "to" => &ends(to, landing),
                "has_moves" => links.iter().any(|link| graph.has_moves(*link)),
                "link_count" => links.len() as i32,
                "is_aboard" => graph.is_platform(to),
            }
        };
        let ways: Vec<_> = passages(&graph).collect();
        LISTED.set((Arc::downgrade(&graph), ways.clone()));
        ways.into_iter().zip(0..).map(describe).collect()
    }

    /// Orders an agent that stands at `from` to take one of those ways, and then to walk to `to`.
    #[func]
    fn take_link(mut agent: Gd<NavAgent2D>, id: i32, from: Vector2, to: Vector2) {
        let mut agent = agent.bind_mut();
        if let Some(graph) = agent.graph_now()
            && let Some((surface, links)) = passage(&graph, id as usize)
            && let [from, to] = [from, to].map(|it| graph.walker().up().to_frame(to_core(it)))
            && let end = graph.link_windows(links[links.len() - 1]).2
            && let Some(route) = Route::across(&graph, &links, graph.location_at(end, to).x)
        {
            agent
                .shared
                .core
                .take(route, graph.location_at(surface, from));
        }
    }

    /// How often the agent's body has failed to do what a route asked of it.
    #[func]
    fn get_setbacks(agent: Gd<NavAgent2D>) -> u32 {
        agent.bind().shared.core.setbacks()
    }

    /// How many walkers the node has a graph for.
    #[func]
    fn graph_count(graph: Gd<NavGraph2D>) -> i32 {
        graph.bind().graph_count() as i32
    }

    /// Makes the bake's workers panic, or work again.
    #[func]
    fn set_workers_faulty(on: bool) {
        crate::support::workers::get()
            .is_faulty
            .store(on, std::sync::atomic::Ordering::Relaxed);
    }

    /// How many chunks this process has baked, rather than kept or loaded.
    #[func]
    fn get_chunks_baked() -> i64 {
        surefoot_platformer::chunks_baked() as i64
    }
}

fn in_world(graph: &Graph, surface: SurfaceId, x: f64) -> Vector2 {
    let point = graph.position(NavLocation { surface, x });
    to_engine(graph.walker().up().to_world(point))
}

fn passage(graph: &Arc<Graph>, id: usize) -> Option<Passage> {
    LISTED.with_borrow(|(listed, ways)| {
        if listed.as_ptr() == Arc::as_ptr(graph) {
            ways.get(id).cloned()
        } else {
            passages(graph).nth(id)
        }
    })
}

/// Each floor, with each run of links that leaves it and ends on a floor or on board.
/// Those that work only at some times have an audit of their own.
fn passages(graph: &Graph) -> impl Iterator<Item = Passage> {
    let floors = graph.surfaces().filter(|it| is_floor(graph, *it));
    floors.flat_map(move |floor| {
        let exits = graph.exits(floor);
        let exits = exits
            .filter(|link| kind_of(graph, *link) != LinkKind::Walk && !graph.needs_timing(*link));
        exits.flat_map(move |link| {
            runs(graph, vec![link])
                .into_iter()
                .map(move |run| (floor, run))
        })
    })
}

/// The ways to finish `begun` that visit no ladder or deck twice, and do not end where it began.
fn runs(graph: &Graph, begun: Vec<LinkId>) -> Vec<Vec<LinkId>> {
    let end = |link: LinkId| graph.link_windows(link).2;
    let last = begun[begun.len() - 1];
    if is_floor(graph, end(last)) || graph.exits(end(last)).next().is_none() {
        let is_round_trip = graph.link_track(last).last() == graph.link_track(begun[0]).first();
        return if is_round_trip {
            Vec::new()
        } else {
            vec![begun]
        };
    }
    let onward = graph.exits(end(last));
    let onward = onward.filter(|next| begun.iter().all(|link| end(*link) != end(*next)));
    // Ladders that can be jumped between would make more ways than any audit could take.
    let ladders = begun.iter().filter(|it| graph.is_ladder(end(**it))).count();
    let onward = onward.filter(|next| ladders < 2 || !graph.is_ladder(end(*next)));
    onward
        .flat_map(|next| runs(graph, [&begun[..], &[next]].concat()))
        .collect()
}

/// A face counts as one, since a crawler can start and stop there.
fn is_floor(graph: &Graph, surface: SurfaceId) -> bool {
    !graph.is_ladder(surface) && !graph.is_platform(surface) && !graph.is_low(surface)
}

/// A step onto a low surface begins a crouch.
fn kind_of(graph: &Graph, link: LinkId) -> LinkKind {
    let kind = graph.link_kind(link);
    if kind == LinkKind::Walk && graph.is_low(graph.link_windows(link).2) {
        LinkKind::Crouch
    } else {
        kind
    }
}
