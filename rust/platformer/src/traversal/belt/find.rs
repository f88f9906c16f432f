//! Jumps from a belt to itself and to the floor beside it, which the bake leaves out as walks.

use crate::geometry::Vec2;
use crate::graph::{LandingPad, Link, Neighborhood, Overlay, SurfaceRef};
use crate::terrain::Terrain;
use crate::traversal::airborne::arcs::Arcs;
use crate::walker::Walker;

/// The share of a walker's speed from which a belt is worth jumping along.
const WORTH_JUMPING: f64 = 0.4;

pub(crate) fn add(
    terrain: &Terrain,
    around: &Neighborhood,
    walker: &Walker,
    overlay: &mut Overlay,
) {
    let is_fast = |speed: f64| speed.abs() >= WORTH_JUMPING * walker.speed;
    let belts = terrain
        .belts()
        .iter()
        .filter(|it| it.layers & walker.spec().mask != 0 && is_fast(it.speed));
    // The search takes off as early as it can, so a hop must not start where walking is better.
    let mut pads: Vec<(SurfaceRef, LandingPad)> = Vec::new();
    for area in belts.map(|it| it.reach(walker).grown(Vec2::X)) {
        for (chunk, floors) in around.chunks(area) {
            for pad in floors.pads.iter().filter(|it| area.y().contains(it.y)) {
                let span = pad
                    .span
                    .intersection(area.x())
                    .filter(|it| it.length() > 0.0);
                pads.extend(span.map(|span| {
                    let part = LandingPad {
                        span,
                        safe_span: span.toward(pad.safe_span),
                        ..*pad
                    };
                    (
                        SurfaceRef {
                            chunk,
                            index: pad.surface,
                        },
                        part,
                    )
                }));
            }
        }
    }

    for (from, pad) in &pads {
        let (mut arcs, mut found) = (Arcs::new(around.fresh(), walker), Vec::new());
        arcs.jumps(pad, &mut found);
        let mut hops: Vec<Link> = Vec::new();
        // The highest come first, and go furthest.
        for link in found
            .into_iter()
            .map(|it| it.link)
            .filter(|it| (it.end.y - pad.y).abs() < 0.1)
        {
            let is_covered = |other: &Link| {
                let [own, other] = [&link, other].map(|it| (it.to, it.takeoff(walker)));
                own.0 == other.0 && other.1.lo <= own.1.lo && own.1.hi <= other.1.hi
            };
            if !hops.iter().any(is_covered) {
                hops.push(link);
            }
        }
        overlay
            .links
            .extend(hops.into_iter().map(|link| (*from, link)));
    }
}
