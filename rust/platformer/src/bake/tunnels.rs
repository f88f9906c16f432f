//! For a walker that can crouch: the floors on which it must, and the pads that it lands on crouched.

use crate::geometry::{Aabb, Span, Vec2, polyline};
use crate::graph::{CrouchedFloors, Floors, LandingPad, Surface};
use crate::margins;
use crate::terrain::Terrain;
use crate::walker::Walker;

use super::surfaces;

/// Pixels. A shorter low part is a rounding error.
const MIN_LENGTH: f64 = 0.05;
/// Pixels by which a pad may be over the surface that it is for.
const PAD_HEIGHT: f64 = 0.6;

/// Adds to a chunk's `floors` what the crouched walker has there and the standing one has not.
pub fn add(floors: &mut Floors, terrain: &Terrain, walker: &Walker, area: Aabb) {
    let Some(crouch) = &walker.crouch else {
        return;
    };
    let own = surfaces::floors(terrain, &crouch.walker, area);
    // A body of another width gets nearer to walls, or further over ledges, and rests at another
    // height on slopes. None of that makes a tunnel.
    let mismatch = (walker.size().x - crouch.walker.size().x).abs();
    let rise = walker.footing() + walker.max_lip + mismatch / 2.0 * walker.max_slope;
    let least = (MIN_LENGTH + mismatch).min(walker.size().x * 0.75);
    let goes_on = |part: Span| area.x().inset(margins::LEVEL).intersection(part) != Some(part);

    let first_low = floors.surfaces.len();
    for Surface { points: line } in &own.surfaces {
        let standing = floors.surfaces[..first_low].iter();
        let mut holes: Vec<Span> =
            (standing.flat_map(|it| shared(line, &it.points, rise))).collect();
        for part in polyline::span(line).without(&mut holes) {
            let points = polyline::part(line, part).collect();
            let surface = Surface { points };
            let bounds = Aabb::around(surface.points.iter().copied());
            if part.length() >= if goes_on(part) { margins::LEVEL } else { least }
                && crouch.has_anything_overhead(terrain, bounds)
            {
                floors.surfaces.push(surface);
            }
        }
    }
    let pads = (floors.surfaces.iter().zip(0..)).flat_map(|(surface, index)| {
        (own.pads.iter()).filter_map(move |pad| pad_on(&surface.points, index, pad))
    });
    floors.crouched = Some(Box::new(CrouchedFloors {
        first_low: first_low as u32,
        pads: pads.collect(),
        obstacles: own.obstacles,
    }));
}

/// The ranges of x in which the two lines are within `rise` of each other.
fn shared(line: &[Vec2], other: &[Vec2], rise: f64) -> impl Iterator<Item = Span> {
    polyline::segments(other).filter_map(move |(a, b)| {
        let span = Span::new(a.x, b.x).intersection(polyline::span(line))?;
        let [own, other] = [line, &[a, b]].map(|it| polyline::point_at(it, span.middle()).y);
        ((own - other).abs() <= rise).then_some(span)
    })
}

/// The longest part of `pad` that is on `line`. A body of another width rests at another height near slopes.
fn pad_on(line: &[Vec2], surface: u32, pad: &LandingPad) -> Option<LandingPad> {
    let within = pad
        .span
        .intersection(polyline::span(line).inset(margins::EDGE))?;
    let is_level = |x: f64| (0.0..=PAD_HEIGHT).contains(&(polyline::point_at(line, x).y - pad.y));
    let span = polyline::segments(line)
        .filter_map(|(a, b)| within.intersection(Span::new(a.x, b.x).inset(margins::LEVEL)))
        .filter(|span| is_level(span.lo) && is_level(span.hi))
        .max_by(|a, b| a.length().total_cmp(&b.length()))?;
    Some(LandingPad {
        surface,
        span,
        safe_span: span.toward(pad.safe_span),
        precarious: pad.precarious || !span.overlaps(pad.safe_span),
        ..*pad
    })
}
