//! Whether a platform will stay for long enough to get on or off.

use crate::graph::{Graph, LinkId, SurfaceId};
use crate::motor::StepContext;
use crate::traversal::Traversal;

/// Whether `link` leads onto a deck that is not there, or will be gone too soon.
pub(crate) fn must_wait(graph: &Graph, link: LinkId, context: &StepContext) -> bool {
    let surface = graph.link_ends(link).end.surface;
    if !graph.is_platform(surface) {
        return false;
    }
    let link = graph.link(link);
    let seconds = if let Traversal::Boarding(_) = link.traversal {
        crossing_time(link.end.x - link.start.x, context)
    } else {
        link.duration(context.walker) + context.dt
    };
    !stays(graph, surface, seconds, context)
}

/// A slowed walker gets on and off at its full speed, as it jumps. One that is held still does not try.
pub(crate) fn crossing_time(distance: f64, context: &StepContext) -> f64 {
    if context.speed_multiplier == 0.0 {
        return f64::INFINITY;
    }
    context
        .walker
        .crossing_time(distance, context.speed_multiplier.max(1.0))
}

/// Whether the platform is at the stop of `surface`, and is due to be there for `seconds` more.
pub(crate) fn stays(
    graph: &Graph,
    surface: SurfaceId,
    seconds: f64,
    context: &StepContext,
) -> bool {
    graph.platform_of(surface).is_some_and(|(platform, stop)| {
        let docking = context.platform(platform.id).and_then(|deck| deck.docking);
        docking.is_some_and(|it| {
            it.stop == stop && it.seconds + seconds <= platform.dwell() + context.dt
        })
    })
}
