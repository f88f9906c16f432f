//! A way in for the link audit, which must fly links that no path would choose.

use godot::prelude::*;
use surefoot_platformer::{LinkKind, Route, Spot};

use super::agent::NavAgent2D;
use crate::support::convert::{to_core, to_engine};

#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
struct SurefootProbe;

#[godot_api]
impl SurefootProbe {
    /// The links of the agent's graph that leave the ground. Each has an `id`, a `type`, and the
    /// feet at both ends of its take-off window in `from` and of its landing window in `to`.
    #[func]
    fn get_links(mut agent: Gd<NavAgent2D>) -> Array<VarDictionary> {
        let Some(graph) = agent.bind_mut().graph_now() else {
            return Array::new();
        };
        let links = graph
            .surfaces()
            .flat_map(|surface| graph.exits(surface).map(move |link| (surface, link)));
        let described = links.zip(0..).filter(|((_, link), _)| {
            matches!(
                graph.link_kind(*link),
                LinkKind::Jump | LinkKind::Fall | LinkKind::Drop
            )
        });
        let described = described.map(|((from, link), id): (_, i32)| {
            let (takeoff, landing, to) = graph.link_windows(link);
            let [takeoff, landing] = [(from, takeoff), (to, landing)].map(|(surface, span)| {
                PackedVector2Array::from([span.lo, span.hi].map(|x| to_engine(graph.position(Spot { surface, x }))))
            });
            vdict! { "id" => id, "type" => graph.link_kind(link) as i32, "from" => &takeoff, "to" => &landing }
        });
        described.collect()
    }

    /// Orders an agent that stands at `from` to take one link, and then to walk to `to`.
    #[func]
    fn take_link(mut agent: Gd<NavAgent2D>, id: i32, from: Vector2, to: Vector2) {
        let mut agent = agent.bind_mut();
        if let Some(graph) = agent.graph_now() {
            let mut links = graph
                .surfaces()
                .flat_map(|surface| graph.exits(surface).map(move |link| (surface, link)));
            if let Some((surface, link)) = links.nth(id as usize)
                && let Some(route) = Route::across(&graph, &[link], to_core(to).x)
            {
                agent.core.take(
                    route,
                    Spot {
                        surface,
                        x: to_core(from).x,
                    },
                );
            }
        }
    }

    /// How often the agent's body has failed to do what a route asked of it.
    #[func]
    fn get_setbacks(agent: Gd<NavAgent2D>) -> u32 {
        agent.bind().core.setbacks()
    }
}
