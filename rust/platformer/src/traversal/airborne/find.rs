//! Finds the jumps, falls and drops that leave one surface, and keeps those that are needed.

use crate::geometry::{Aabb, Vec2, polyline};
use crate::graph::{LandingPad, Link, Neighborhood, SurfaceRef};
use crate::margins;
use crate::walker::Walker;

use super::arcs::{self, Arcs, Candidate};
use super::steep_face::Descent;

/// A link is left out if another does its job for the price of walking this many cells more.
const DETOUR: f64 = 1.0;
/// The same from or to a single point, which a slope has many of.
const DETOUR_ON_SLOPES: f64 = 2.5;
/// The quickest this many are kept, plus one for each cell of the surface's length. Only a walker
/// that can jump across a large part of the level has more.
const MAX_LINKS: usize = 96;

/// `ledges` are the directions in which the surface ends with nothing to walk on to.
pub(crate) fn links<'a>(
    surface: SurfaceRef,
    line: &[Vec2],
    ledges: &[f64],
    pads: &'a [LandingPad],
    ladders: &[Aabb],
    arcs: &mut Arcs<'a>,
    links: &mut Vec<Link>,
) {
    let walker = arcs.walker;
    let mut candidates = Vec::new();
    for &direction in ledges {
        leave_ledge(surface, line, direction, arcs, &mut candidates, links);
    }
    for pad in pads {
        arcs.drops(pad, ladders, &mut candidates);
        arcs.jumps(pad, &mut candidates);
    }

    candidates.sort_by(|a, b| a.best_cost.total_cmp(&b.best_cost));
    let first = links.len();
    let most = most_links(line, walker);
    for candidate in candidates {
        if links.len() - first >= most {
            break;
        }
        if is_needed(
            &candidate.link,
            candidate.best_cost,
            &links[first..],
            walker,
        ) {
            let link = arcs.finish(candidate);
            if is_needed(&link, link.cost, &links[first..], walker) {
                links.push(link);
            }
        }
    }
}

fn leave_ledge<'a>(
    from: SurfaceRef,
    line: &[Vec2],
    direction: f64,
    arcs: &mut Arcs<'a>,
    candidates: &mut Vec<Candidate<'a>>,
    links: &mut Vec<Link>,
) {
    if !is_ledge_free(line, direction, &mut arcs.around) {
        return;
    }
    let (before, start) = (candidates.len(), arcs::ledge_start(line, direction));
    arcs.falls(from.index, start, arcs::run_up(line, direction), candidates);
    if candidates.len() == before {
        descend(from, line, direction, arcs, links);
    }
}

/// The most links that are kept from the surface along `line`.
pub(crate) fn most_links(line: &[Vec2], walker: &Walker) -> usize {
    MAX_LINKS + (polyline::span(line).length() / walker.cell) as usize
}

/// Whether there is room to walk off one end of `line`.
pub(crate) fn is_ledge_free(line: &[Vec2], direction: f64, around: &mut Neighborhood) -> bool {
    let start = arcs::ledge_start(line, direction);
    let beyond = Aabb::at(start + Vec2::X * direction * arcs::run_up(line, direction));
    let near = around.near(beyond.grown(Vec2::splat(margins::SIDE)), Vec2::ZERO);
    !near.obstacles.iter().any(|it| it.touches(beyond))
}

/// Adds the ways down a steep face at one end of `line`.
pub(crate) fn descend(
    from: SurfaceRef,
    line: &[Vec2],
    direction: f64,
    arcs: &mut Arcs,
    links: &mut Vec<Link>,
) {
    let (first, start) = (links.len(), arcs::ledge_start(line, direction));
    // Pressing on is planned at full speed from the first tick, which a controller does not have.
    let is_by_input = arcs.walker.is_by_input();
    for presses_on in [false, true].into_iter().filter(|it| !(*it && is_by_input)) {
        let descent = Descent {
            from,
            start,
            direction,
            presses_on,
        };
        let link = descent.link(&mut arcs.around, arcs.walker);
        let link = link.filter(|link| is_needed(link, link.cost, &links[first..], arcs.walker));
        links.extend(link);
    }
}

/// Whether none of `kept`, which leave the same surface, makes the trip of `link` in about `cost`.
pub(crate) fn is_needed(link: &Link, cost: f64, kept: &[Link], walker: &Walker) -> bool {
    let is_point_to_point = (link.windows(walker))
        .is_none_or(|it| it.takeoff.length() == 0.0 || it.landing.length() == 0.0);
    let allowance = if is_point_to_point {
        DETOUR_ON_SLOPES
    } else {
        DETOUR
    } * walker.cell;
    kept.iter()
        .filter(|other| other.to == link.to)
        .all(|other| {
            let walk = (other.start.x - link.start.x).abs() + (other.end.x - link.end.x).abs();
            other.cost + (walk - allowance) / walker.speed > cost
        })
}
