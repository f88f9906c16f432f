//! Falls and drops onto a docked deck, which are the only arcs that enter a platform's track.

use crate::geometry::{Aabb, ChunkKey, Span, Vec2, polyline};
use crate::graph::{LandingPad, LandingTarget, Link, Neighborhood, SurfaceRef};
use crate::margins;
use crate::traversal::airborne::arcs::{self, Arcs};
use crate::walker::Walker;

/// Stands for the deck, which gets its surface only if something lands on it.
const DECK: SurfaceRef = SurfaceRef {
    chunk: ChunkKey::OVERLAY,
    index: u32::MAX,
};

/// The quickest way onto `deck` from each end and each one-way part of the floors above it. The
/// caller says what surface the links lead to.
pub fn onto(
    platform: usize,
    deck: [Vec2; 2],
    around: &Neighborhood,
    walker: &Walker,
) -> Vec<(SurfaceRef, Link)> {
    let span = polyline::span(&deck);
    let pad = LandingPad {
        surface: 0,
        y: deck[0].y - margins::LIFT,
        span,
        safe_span: span,
        precarious: false,
        one_way: false,
    };
    let target = LandingTarget {
        pad: &pad,
        surface: DECK,
    };
    let mut arcs = Arcs::new(around.with_deck(platform, target), walker);
    let drift = walker.speed * walker.gravity.air_time(0.0, walker.max_fall);
    let drift = drift.min(crate::limits::MAX_DRIFT * walker.cell) + walker.size().x;
    let above = Aabb::new(
        span.grown(drift),
        Span::new(
            pad.y - walker.max_fall - margins::EDGE,
            pad.y - walker.cell / 4.0,
        ),
    );
    let mut links = Vec::new();
    let mut keep_best = |from: SurfaceRef, found: Vec<arcs::Candidate>| {
        let onto_deck = found
            .into_iter()
            .map(|it| it.link)
            .filter(|link| link.to == DECK);
        links.extend(
            onto_deck
                .min_by(|a, b| a.cost.total_cmp(&b.cost))
                .map(|link| (from, link)),
        );
    };
    for (from, line) in arcs.around.surfaces(above) {
        for direction in [-1.0, 1.0] {
            let start = arcs::ledge_start(line, direction);
            if above.overlaps(Aabb::at(start))
                && let Some(run_up) = run_up(start, direction, &mut arcs.around, walker)
            {
                let mut found = Vec::new();
                arcs.falls(from.index, start, run_up, &mut found);
                keep_best(from, found);
            }
        }
    }
    for (chunk, floors) in arcs.around.chunks(above) {
        for pad in floors
            .pads
            .iter()
            .filter(|pad| above.overlaps(Aabb::new(pad.span, Span::at(pad.y))))
        {
            let mut found = Vec::new();
            arcs.drops(pad, &floors.ladders, &mut found);
            keep_best(
                SurfaceRef {
                    chunk,
                    index: pad.surface,
                },
                found,
            );
        }
    }
    links
}

/// Pixels from `start` to where there is nothing underfoot. A track ends a surface short of there.
fn run_up(start: Vec2, direction: f64, around: &mut Neighborhood, walker: &Walker) -> Option<f64> {
    const STEPS: u32 = 64;
    let furthest = 2.0 * walker.size().x + walker.cell;
    around.move_on();
    let obstacles = &around
        .near(
            Aabb::at(start).grown(Vec2::splat(furthest + 1.0)),
            Vec2::ZERO,
        )
        .obstacles;
    (1..=STEPS)
        .map(|step| furthest * f64::from(step) / f64::from(STEPS))
        .find(|distance| {
            let columns = Span::at(start.x + direction * distance).grown(margins::SIDE);
            let underfoot = Aabb::new(columns, Span::new(start.y, start.y + walker.size().x / 2.0));
            !obstacles.iter().any(|it| it.touches(underfoot))
        })
}
