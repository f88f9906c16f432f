//! Picks the places on a surface where arcs start and end.

use crate::geometry::{Span, polyline};
use crate::graph::LandingPad;
use crate::walker::Walker;

use super::grow::Edge;
use crate::margins;

/// Cells between the pads of a slope.
const SPACING: f64 = 0.75;
/// Pixels. Nothing lands on a surface shorter than this.
const MIN_LENGTH: f64 = 0.5;

pub fn place(chain: &[Edge], surface: u32, walker: &Walker, pads: &mut Vec<LandingPad>) {
    let whole = Span::new(chain[0].line[0].x, chain[chain.len() - 1].line[1].x);
    let least = if chain.iter().any(|edge| edge.one_way) {
        2.0 * margins::ONE_WAY_EDGE
    } else {
        MIN_LENGTH
    };
    if whole.length() < least {
        return;
    }
    let first = pads.len();
    let level = chain
        .iter()
        .filter(|edge| is_level(edge) && polyline::span(&edge.line).length() >= MIN_LENGTH);
    pads.extend(level.map(|edge| level_pad(edge, surface)));

    let spacing = SPACING * walker.cell;
    let mut add_point = |x: f64, apart: f64, faces_only: bool| {
        let edge = chain
            .iter()
            .find(|edge| polyline::span(&edge.line).contains(x));
        if let Some(edge) = edge.filter(|edge| edge.face.is_some() || !faces_only)
            && pads[first..]
                .iter()
                .all(|pad| pad.span.gap(Span::at(x)) >= apart)
        {
            pads.push(point_pad(chain, edge, x, surface));
        }
    };
    // A round body rolls off the very end of a corner.
    let ends = whole.inset(margins::ONE_WAY_EDGE.max(0.04 * walker.size().x));
    add_point(ends.lo, margins::ONE_WAY_EDGE, false);
    add_point(ends.hi, margins::ONE_WAY_EDGE, false);
    let steps = (ends.length() / spacing).ceil();
    for step in 1..steps as usize {
        add_point(
            ends.lo + ends.length() * step as f64 / steps,
            spacing / 2.0,
            true,
        );
    }
}

fn is_level(edge: &Edge) -> bool {
    (edge.line[1].y - edge.line[0].y).abs() <= margins::LEVEL
}

fn level_pad(edge: &Edge, surface: u32) -> LandingPad {
    let inset = if edge.one_way {
        margins::ONE_WAY_EDGE
    } else {
        margins::EDGE
    };
    let whole = polyline::span(&edge.line);
    let span = whole.inset(inset);
    // Halfway from having its middle over the face to barely touching it.
    let safe_span = edge.face.and_then(|face| {
        let halfway = Span::new((face.lo + whole.lo) / 2.0, (face.hi + whole.hi) / 2.0);
        span.intersection(halfway).filter(|_| face.overlaps(whole))
    });
    LandingPad {
        surface,
        y: edge.line[0].y.min(edge.line[1].y) - margins::LIFT,
        span,
        safe_span: safe_span.unwrap_or(span),
        precarious: safe_span.is_none(),
        one_way: edge.one_way,
    }
}

fn point_pad(chain: &[Edge], edge: &Edge, x: f64, surface: u32) -> LandingPad {
    let around = Span::at(x).grown(margins::SIDE + 0.02);
    let highest = (chain
        .iter()
        .filter(|other| polyline::span(&other.line).overlaps(around)))
    .flat_map(|other| [around.lo, around.hi].map(|x| polyline::point_at(&other.line, x).y))
    .fold(f64::INFINITY, f64::min);
    LandingPad {
        surface,
        y: highest - margins::LIFT,
        span: Span::at(x),
        safe_span: Span::at(x),
        precarious: edge.face.is_none(),
        one_way: edge.one_way,
    }
}
