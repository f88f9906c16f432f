//! What the rest of the crate takes for granted of a chunk. The checksum catches accidents, and this
//! catches bytes that some other program has written.

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::{Chunk, CrawlLink, Crawlways, Floors, Link, Site};
use crate::limits;
use crate::support::workers::Workers;
use crate::traversal::Traversal;
use crate::traversal::airborne::Gate;
use crate::traversal::crawl::{Face, Way};
use crate::traversal::inertia::{Departure, InertialArc};
use crate::traversal::moves::MoveSequence;

pub fn is_sound(chunk: &Chunk) -> bool {
    let (links, area) = (&chunk.links.links, chunk.links.depends_on);
    let is_own = |link: &Link| (link.from as usize) < chunk.floors.surfaces.len();
    are_floors_sound(&chunk.floors)
        && chunk.crawl.iter().all(are_crawlways_sound)
        && links.is_sorted_by_key(|link| link.from)
        && (area == Aabb::EMPTY || (is_near(area.min) && is_near(area.max)))
        && links.iter().all(|link| is_own(link) && is_link_sound(link))
}

/// Whether they are in order, and every link leads to a surface.
pub fn are_joined(chunks: &[Chunk], workers: &Workers) -> bool {
    let leads_somewhere = |home: &Chunk, link: &Link| {
        let other = || {
            Some(
                &chunks[chunks
                    .binary_search_by_key(&link.to.chunk, |it| it.key)
                    .ok()?],
            )
        };
        let target = Some(home)
            .filter(|home| home.key == link.to.chunk)
            .or_else(other);
        target.is_some_and(|chunk| (link.to.index as usize) < chunk.floors.surfaces.len())
    };
    let exists = |site: Site| {
        let found = chunks.binary_search_by_key(&site.surface().chunk, |it| it.key);
        let count = found.map_or(0, |index| match site {
            Site::Floor(_) => chunks[index].floors.surfaces.len(),
            Site::Face(_) => chunks[index].crawl.as_ref().map_or(0, |it| it.faces.len()),
        });
        (site.surface().index as usize) < count
    };
    let is_joined = |chunk: &Chunk| {
        let mut crawls = chunk.crawl.iter().flat_map(|it| &it.links.links);
        (chunk.links.links.iter()).all(|link| leads_somewhere(chunk, link))
            && crawls.all(|link| exists(link.from) && exists(link.to))
    };
    chunks.is_sorted_by(|a, b| a.key < b.key) && !workers.map(chunks, is_joined).contains(&false)
}

fn are_floors_sound(floors: &Floors) -> bool {
    let is_line = |points: &[Vec2]| points.len() >= 2 && points.iter().copied().all(is_near);
    floors
        .surfaces
        .iter()
        .all(|surface| is_line(&surface.points))
        && floors
            .walls
            .iter()
            .all(|wall| is_line(&wall.line) && wall.facing.unsigned_abs() == 1)
        && floors
            .springs
            .iter()
            .all(|spring| is_line(&[spring.keep_out.min, spring.keep_out.max, spring.velocity]))
        && (floors.crouched.iter()).all(|it| it.first_low as usize <= floors.surfaces.len())
        && floors.pads.iter().chain(floors.felt(true).1).all(|pad| {
            (pad.surface as usize) < floors.surfaces.len()
                && is_span(pad.span)
                && is_span(Span::at(pad.y))
        })
}

fn are_crawlways_sound(crawl: &Crawlways) -> bool {
    let is_face = |face: &Face| {
        let points = face.points();
        points.len() >= 2
            && points.iter().copied().all(is_near)
            && points.windows(2).all(|it| it[0] != it[1])
    };
    let is_link = |link: &CrawlLink| {
        let is_way_sound = match link.way {
            Way::Seam => matches!((link.from, link.to), (Site::Face(_), Site::Face(_))),
            Way::Mount { corner } => is_near(corner),
            Way::Pounce {
                launch_speed,
                ticks,
            } => ticks > 0 && is_span(Span::at(launch_speed)),
        };
        is_way_sound
            && (0.0..=limits::MAX_CYCLE_TIME).contains(&link.cost)
            && link.ends.into_iter().all(is_near)
    };
    let area = crawl.links.depends_on;
    crawl.faces.iter().all(is_face)
        && crawl.links.links.iter().all(is_link)
        && is_near(area.min)
        && is_near(area.max)
}

fn is_link_sound(link: &Link) -> bool {
    let is_traversal_sound = match &link.traversal {
        Traversal::Step(_) => true,
        Traversal::Slide(slide) => slide.0.len() >= 2 && slide.0.iter().copied().all(is_near),
        Traversal::Arc(envelope) => {
            envelope.ticks > 0
                && envelope.launch.speed.is_finite()
                && is_span(envelope.takeoff)
                && is_span(envelope.landing)
                && envelope
                    .gates
                    .iter()
                    .all(|gate| gate.first <= gate.last && gate.last <= envelope.ticks)
        }
        Traversal::Moves(sequence) => is_sequence_sound(sequence),
        Traversal::Inertial(arc) => is_arc_sound(arc),
        Traversal::Mount(_)
        | Traversal::Boarding(_)
        | Traversal::Ride(_)
        | Traversal::Leap(_)
        | Traversal::Crawl(_)
        | Traversal::Custom(_) => false,
    };
    let is_cost_sound = (0.0..=limits::MAX_CYCLE_TIME).contains(&link.cost);
    is_traversal_sound && is_cost_sound && is_near(link.start) && is_near(link.end)
}

fn is_sequence_sound(sequence: &MoveSequence) -> bool {
    let is_inside =
        |gate: &Gate| gate.first <= gate.last && usize::from(gate.last) <= sequence.ticks();
    (sequence.heights.iter()).all(|it| is_span(Span::at((*it).into())))
        && sequence.gates.iter().all(is_inside)
        && (sequence.windows)
            .is_some_and(|it| is_span(it.takeoff) && is_span(it.landing) && it.range >= 0.0)
}

fn is_arc_sound(arc: &InertialArc) -> bool {
    let is_inside = |tick: u16| usize::from(tick) < arc.sequence.ticks();
    let is_departure_sound = match arc.departure {
        Departure::Pad(span) => is_span(span),
        Departure::Ledge {
            brink,
            clear,
            ticks,
        } => is_span(Span::at(brink)) && (clear - brink).abs() < 4.0 && is_inside(ticks),
        Departure::Ladder(_) => false,
    };
    is_departure_sound
        && is_sequence_sound(&arc.sequence)
        && arc.runways.into_iter().all(is_span)
        && (arc.thrusts.iter()).all(|(tick, shift)| is_inside(*tick) && is_span(Span::at(*shift)))
        && (arc.sequence.actions.iter()).all(|it| is_inside(it.first))
        && (0.01..=limits::MAX_COORDINATE * 2.0).contains(&arc.top_speed)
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
