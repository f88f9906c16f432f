//! Finds the links with moves or springs that leave one chunk's surfaces.

use crate::geometry::{Aabb, ChunkKey, Span, Vec2, polyline};
use crate::graph::{Floors, LandingPad, Link, LinkMap, Links, Neighborhood, SurfaceRef};
use crate::traversal::LinkKind;
use crate::traversal::airborne::arcs;
use crate::walker::Walker;

use super::leg::Leg;
use super::search::{Scope, Search, Start, Takeoff};

/// Cells. A longer surface is searched from in sections, so that it gets links all along.
const SECTION: f64 = 12.0;

/// The links, and an area that holds all that they depend on. `plain` has every chunk's plain links.
pub(crate) fn links(
    chunk: ChunkKey,
    own: &Floors,
    around: &Neighborhood,
    plain: &LinkMap,
    walker: &Walker,
) -> (Vec<Link>, Aabb) {
    let mut search = Search::new(around, plain, walker);
    let mut links = Vec::new();
    for index in 0..own.surfaces.len() as u32 {
        for takeoffs in sections(index, own, &plain[&chunk], walker) {
            links.extend(search.run(SurfaceRef { chunk, index }, &takeoffs, Scope::FLOORS));
        }
    }
    (links, search.looked_at())
}

/// The take-offs of each section of a surface that has any.
pub(super) fn sections<'a>(
    surface: u32,
    floors: &'a Floors,
    links: &Links,
    walker: &Walker,
) -> impl Iterator<Item = Vec<Takeoff<'a>>> {
    let line = &floors.surfaces[surface as usize].points;
    let first = floors.pads.partition_point(|pad| pad.surface < surface);
    let pads = &floors.pads[first..floors.pads.partition_point(|pad| pad.surface <= surface)];
    let whole = polyline::span(line);
    let count = (whole.length() / (SECTION * walker.cell)).ceil().max(1.0);
    let border = move |index: usize| whole.lo + whole.length() * index as f64 / count;
    let is_ledge = |direction: &f64| {
        let end = polyline::end(line, *direction);
        !(links.plain_from(surface)).any(|link| link.is_step() && link.start == end)
    };
    let falls: Vec<Takeoff> = ([-1.0, 1.0].into_iter().filter(is_ledge))
        .filter(|_| !pads.is_empty())
        .map(|direction| off_the_ledge(line, direction, walker))
        .collect();
    let sections = (0..count as usize).map(move |index| {
        let section = Span::new(border(index), border(index + 1));
        let mut takeoffs: Vec<Takeoff> = falls
            .iter()
            .copied()
            .filter(|it| it.span.overlaps(section))
            .collect();
        for pad in pads {
            if let Some(span) = pad.span.intersection(section) {
                from_pad(pad, span, walker, &mut takeoffs);
            }
        }
        takeoffs
    });
    sections.filter(|takeoffs| !takeoffs.is_empty())
}

fn from_pad<'a>(pad: &'a LandingPad, span: Span, walker: &Walker, takeoffs: &mut Vec<Takeoff<'a>>) {
    let takeoff = |kind: LinkKind, start: Start<'a>| Takeoff {
        y: pad.y,
        span,
        safe_span: pad.safe_span,
        kind,
        start,
    };
    takeoffs
        .extend(Leg::full_jump(pad.y, walker).map(|leg| takeoff(LinkKind::Jump, Start::Arc(leg))));
    if pad.one_way && walker.spec().profile.can_drop_through {
        let drop = Leg {
            through: Some(pad),
            ..Leg::fall(pad.y, walker)
        };
        takeoffs.push(takeoff(LinkKind::Drop, Start::Arc(drop)));
    }
    if walker.abilities.can_dash() {
        takeoffs.extend([-1, 1].map(|way| takeoff(LinkKind::Fall, Start::Dash(way))));
    }
}

fn off_the_ledge<'a>(line: &[Vec2], direction: f64, walker: &Walker) -> Takeoff<'a> {
    let start = arcs::ledge_start(line, direction);
    let mut fall = Leg::fall(start.y, walker);
    fall.launch.coast = (arcs::run_up(line, direction) / walker.stride()).ceil() as u16;
    Takeoff {
        y: start.y,
        span: Span::at(start.x),
        safe_span: Span::at(start.x),
        kind: LinkKind::Fall,
        start: Start::Arc(fall),
    }
}
