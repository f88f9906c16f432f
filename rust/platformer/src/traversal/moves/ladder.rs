//! Jumps and falls that end on a ladder or begin from one.

use tiny_sort::stable::sort_by_key;

use crate::geometry::{Aabb, ChunkKey, Span, Vec2};
use crate::graph::{
    LandingPad, LandingTarget, LinkMap, Neighborhood, Overlay, OverlayKind, SurfaceRef,
};
use crate::traversal::LinkKind;
use crate::walker::Walker;

use super::bound::Bound;
use super::find;
use super::leg::Leg;
use super::search::{Scope, Search, Start, Takeoff};

/// Cells between the places on a ladder that can be grabbed or left.
const RUNG_SPACING: f64 = 1.0;
/// A longer ladder has its rungs further apart.
const MAX_RUNGS: f64 = 256.0;
/// Rungs that one search starts from.
const SECTION: usize = 4;
/// These searches are made anew for each graph, even one from an asset, so they are kept short.
const MAX_FLOODS: usize = 32;

/// Joins the ladders of `overlay` to the floors round them, and to each other.
pub(crate) fn add(around: &Neighborhood, plain: &LinkMap, walker: &Walker, overlay: &mut Overlay) {
    let rungs: Vec<LandingPad> = (overlay.surfaces.iter().zip(0..))
        .filter(|(it, _)| matches!(it.kind, OverlayKind::Ladder { .. }))
        .flat_map(|(it, index)| rungs(it.line, index, walker))
        .collect();
    let targets: Vec<LandingTarget> = rungs.iter().map(target).collect();
    let within = |area: Aabb, other_than: &dyn Fn(SurfaceRef) -> bool| -> Vec<LandingTarget> {
        let is_inside =
            |it: &&LandingTarget| area.overlaps(Aabb::new(it.pad.span, Span::at(it.pad.y)));
        targets
            .iter()
            .filter(is_inside)
            .filter(|it| other_than(it.surface))
            .copied()
            .collect()
    };
    let mut search = Search::new(around, plain, walker);
    let mut links = Vec::new();
    let mut chunks = Vec::new();
    for ladder in rungs.chunk_by(|a, b| a.surface == b.surface) {
        let from = target(&ladder[0]).surface;
        let mounts = overlay.links.iter().filter(|(surface, _)| *surface == from);
        let joined: Vec<_> = mounts.map(|(_, link)| (link.to, link.end)).collect();
        for section in ladder.chunks(SECTION) {
            let takeoffs: Vec<Takeoff> = section
                .iter()
                .flat_map(|rung| from_rung(rung, walker))
                .collect();
            let area = reach(&takeoffs, walker);
            let is_near =
                |end: &Vec2| (end.y - section[0].y).abs() <= 2.0 * SECTION as f64 * walker.cell;
            let joined: Vec<_> = joined
                .iter()
                .filter(|it| is_near(&it.1))
                .map(|(to, end)| (*to, end.x))
                .collect();
            let scope = Scope {
                rungs: &within(area, &|it| it != from),
                has_floors: true,
                joined: &joined,
                max_floods: MAX_FLOODS,
            };
            links.extend(
                search
                    .run(from, &takeoffs, scope)
                    .into_iter()
                    .map(|link| (from, link)),
            );
            // What can get here is as far off as what can be got to, but upside down.
            let y = section[0].y;
            let sources = Aabb::new(
                area.x(),
                Span::new(2.0 * y - area.max.y, 2.0 * y - area.min.y),
            );
            chunks.extend(around.chunks(sources.grown(Vec2::splat(SECTION as f64 * walker.cell))));
        }
    }
    sort_by_key(&mut chunks, |(key, _)| *key);
    chunks.dedup_by_key(|(key, _)| *key);
    for (chunk, floors) in chunks {
        for index in 0..floors.surfaces.len() as u32 {
            let from = SurfaceRef { chunk, index };
            let is_apart = |ladder: SurfaceRef| {
                !overlay
                    .links
                    .iter()
                    .any(|(surface, link)| (*surface, link.to) == (from, ladder))
            };
            for takeoffs in find::sections(index, floors, &plain[&chunk], walker) {
                let scope = Scope {
                    rungs: &within(reach(&takeoffs, walker), &is_apart),
                    has_floors: false,
                    joined: &[],
                    max_floods: MAX_FLOODS,
                };
                links.extend(
                    search
                        .run(from, &takeoffs, scope)
                        .into_iter()
                        .map(|link| (from, link)),
                );
            }
        }
    }
    overlay.links.extend(links);
}

/// From top to bottom.
fn rungs(
    [top, bottom]: [Vec2; 2],
    surface: u32,
    walker: &Walker,
) -> impl Iterator<Item = LandingPad> {
    let gaps = ((bottom.y - top.y) / (RUNG_SPACING * walker.cell))
        .ceil()
        .clamp(1.0, MAX_RUNGS);
    (0..=gaps as usize).map(move |index| LandingPad {
        surface,
        y: top.y + (bottom.y - top.y) * index as f64 / gaps,
        span: Span::at(top.x),
        safe_span: Span::at(top.x),
        precarious: false,
        one_way: false,
    })
}

fn target(rung: &LandingPad) -> LandingTarget<'_> {
    LandingTarget {
        pad: rung,
        surface: SurfaceRef {
            chunk: ChunkKey::OVERLAY,
            index: rung.surface,
        },
    }
}

fn from_rung<'a>(rung: &LandingPad, walker: &Walker) -> impl Iterator<Item = Takeoff<'a>> {
    let fall = (LinkKind::Fall, Start::Arc(Leg::fall(rung.y, walker)));
    let jump = Leg::full_jump(rung.y, walker).map(|leg| (LinkKind::Jump, Start::Arc(leg)));
    [fall].into_iter().chain(jump).map(|(kind, start)| Takeoff {
        y: rung.y,
        span: rung.span,
        safe_span: rung.span,
        kind,
        start,
    })
}

fn reach(takeoffs: &[Takeoff], walker: &Walker) -> Aabb {
    Bound::of_takeoffs(Takeoff::area(takeoffs), walker).area(0.0)
}
