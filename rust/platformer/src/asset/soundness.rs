//! What the rest of the crate takes for granted of a chunk. The checksum catches accidents, and this
//! catches bytes that some other program has written.

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::{Chunk, Course, Floors, Link, LinkKind};
use crate::limits;

pub fn is_sound(chunks: &[Chunk]) -> bool {
    let surface_count = |link: &Link| {
        let found = chunks.binary_search_by_key(&link.to.chunk, |chunk| chunk.key);
        found.map_or(0, |index| chunks[index].floors.surfaces.len())
    };
    chunks.is_sorted_by(|a, b| a.key < b.key)
        && chunks.iter().all(|chunk| {
            let (links, area) = (&chunk.links.links, chunk.links.depends_on);
            let is_joined = |link: &Link| {
                (link.from as usize) < chunk.floors.surfaces.len()
                    && (link.to.index as usize) < surface_count(link)
            };
            are_floors_sound(&chunk.floors)
                && links.is_sorted_by_key(|link| link.from)
                && (area == Aabb::EMPTY || (is_near(area.min) && is_near(area.max)))
                && links
                    .iter()
                    .all(|link| is_joined(link) && is_link_sound(link))
        })
}

fn are_floors_sound(floors: &Floors) -> bool {
    let is_line = |points: &[Vec2]| points.len() >= 2 && points.iter().copied().all(is_near);
    floors
        .surfaces
        .iter()
        .all(|surface| is_line(&surface.points))
        && floors.pads.iter().all(|pad| {
            (pad.surface as usize) < floors.surfaces.len()
                && is_span(pad.span)
                && is_span(Span::at(pad.y))
        })
}

fn is_link_sound(link: &Link) -> bool {
    let is_course_sound = match &link.course {
        Course::Step => link.kind == LinkKind::Walk,
        Course::Slide(points) => points.len() >= 2 && points.iter().copied().all(is_near),
        Course::Arc(corridor) => {
            corridor.ticks > 0
                && corridor.launch.speed.is_finite()
                && is_span(corridor.takeoff)
                && is_span(corridor.landing)
                && corridor
                    .gates
                    .iter()
                    .all(|gate| gate.first <= gate.last && gate.last <= corridor.ticks)
        }
        Course::Rungs(_) | Course::Crossing | Course::Ride => false,
    };
    let is_cost_sound = (0.0..=limits::MAX_CYCLE_TIME).contains(&link.cost);
    is_course_sound && is_cost_sound && is_near(link.start) && is_near(link.end)
}

fn is_span(span: Span) -> bool {
    is_near(Vec2::new(span.lo, span.hi))
}

fn is_near(point: Vec2) -> bool {
    point
        .abs()
        .cmple(Vec2::splat(4.0 * limits::MAX_COORDINATE))
        .all()
}
