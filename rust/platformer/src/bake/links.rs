//! Third stage: the links that leave one chunk's surfaces.

use crate::geometry::{Aabb, Vec2, polyline};
use crate::geometry::{ChunkGrid, ChunkKey};
use crate::graph::{LandingPad, Link, LinkKind, Links, Obstacle, SurfaceRef, Traversal};
use crate::walker::Walker;

use super::arcs::{self, Arcs, Candidate};
use super::joint;
use super::ladders::is_rung;
use super::neighborhood::{FloorMap, Neighborhood};
use super::slide::Slide;
use crate::margins;

/// A link is left out if another does its job for the price of walking this many cells more.
const DETOUR: f64 = 1.0;
/// The same from or to a single point, which a slope has many of.
const DETOUR_ON_SLOPES: f64 = 2.5;
/// The quickest this many are kept, plus one for each cell of the surface's length. Only a walker
/// that can jump across a large part of the level has more.
const MAX_LINKS: usize = 96;

pub fn links(chunk: ChunkKey, floors: &FloorMap, grid: ChunkGrid, walker: &Walker) -> Links {
    let own = &floors[&chunk];
    let mut arcs = Arcs::new(Neighborhood::new(floors, grid), walker);
    let mut links = Vec::new();
    let mut pads = &own.pads[..];
    for (surface, index) in own.surfaces.iter().zip(0..) {
        let (own_pads, later) = pads.split_at(pads.partition_point(|pad| pad.surface == index));
        pads = later;
        link_surface(
            SurfaceRef { chunk, index },
            &surface.points,
            own_pads,
            &own.ladders,
            &mut arcs,
            &mut links,
        );
    }
    links.shrink_to_fit();
    Links {
        links,
        depends_on: arcs.around.looked_at(),
    }
}

fn link_surface<'a>(
    surface: SurfaceRef,
    line: &'a [Vec2],
    pads: &'a [LandingPad],
    ladders: &[Aabb],
    arcs: &mut Arcs<'a>,
    links: &mut Vec<Link>,
) {
    let walker = arcs.walker;
    arcs.skipped.clear();
    arcs.skipped.push(surface);
    let mut ledges = Vec::new();
    for direction in [-1.0, 1.0] {
        arcs.around.move_on();
        match step(surface, line, direction, &mut arcs.around, walker) {
            Some((link, next_line)) => {
                skip_walkable(link.clone(), next_line, direction, arcs);
                links.push(link);
            }
            None => ledges.push(direction),
        }
    }

    // Nothing stays on a sliver that is too short to land on and leads nowhere on foot, and a
    // rung is left by climbing.
    if pads.is_empty() && (ledges.len() == 2 || is_rung(line, ladders, walker)) {
        return;
    }
    let mut candidates = Vec::new();
    for direction in ledges {
        leave_ledge(surface, line, direction, arcs, &mut candidates, links);
    }
    for pad in pads {
        arcs.drops(pad, ladders, &mut candidates);
        arcs.jumps(pad, &mut candidates);
    }

    candidates.sort_by(|a, b| a.best_cost.total_cmp(&b.best_cost));
    let first = links.len();
    let most = MAX_LINKS + (polyline::span(line).length() / walker.cell) as usize;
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

/// The link that walks on from one end of a surface, and the line that it leads to.
fn step<'a>(
    from: SurfaceRef,
    line: &[Vec2],
    direction: f64,
    around: &mut Neighborhood<'a>,
    walker: &Walker,
) -> Option<(Link, &'a [Vec2])> {
    let start = polyline::end(line, direction);
    let beyond = past_doors(start, direction, around);
    let area = Aabb::at(beyond).grown(joint::reach(walker) + margins::SIDE);
    let surfaces = around
        .surfaces(area)
        .filter(|(surface, _)| *surface != from);
    let obstacles = &around.near(area, Vec2::ZERO).obstacles;
    let (to, next_line, end) = surfaces
        .filter_map(|(to, line)| Some((to, line, joint::entry(walker, beyond, direction, line)?)))
        .filter(|(_, _, end)| {
            let closed = obstacles.iter().filter(|it| !it.opens_toward(direction));
            joint::has_room(start, *end, direction, closed.copied())
        })
        .min_by(|a, b| a.2.distance(start).total_cmp(&b.2.distance(start)))?;
    let link = Link {
        kind: LinkKind::Walk,
        from: from.index,
        to,
        start,
        end,
        cost: (end.x - start.x).abs() / walker.speed,
        traversal: Traversal::Step,
    };
    Some((link, next_line))
}

/// Where a walker comes out if a one-way door at `start` opens in `direction`, or else `start`.
fn past_doors(start: Vec2, direction: f64, around: &mut Neighborhood) -> Vec2 {
    let threshold = Aabb::at(start).grown(Vec2::splat(margins::LEVEL));
    let obstacles = &around.near(threshold, Vec2::ZERO).obstacles;
    let doors = || obstacles.iter().filter(|it| it.opens_toward(direction));
    let Some(door) = doors().find(|it| it.touches(threshold)) else {
        return start;
    };
    let beyond = start.with_x(door.bounds.x().end(direction));
    // The door's gap in the floor must not hide a wall, or a door that opens the other way.
    let way = Aabb::around([start, beyond]).plus(Aabb::at(Vec2::NEG_Y * margins::HEADROOM / 2.0));
    let obstacles = &around.near(way, Vec2::ZERO).obstacles;
    let is_shut = |it: &&Obstacle| {
        let is_floor = it
            .y_extent(way.x())
            .is_none_or(|y| y.lo > start.y - way.size().x);
        !it.opens_toward(direction) && it.touches(way) && !is_floor
    };
    if obstacles.iter().any(is_shut) {
        start
    } else {
        beyond
    }
}

/// Notes the surfaces that are the same floor going on, which chunk borders have cut up.
fn skip_walkable<'a>(mut link: Link, mut line: &'a [Vec2], direction: f64, arcs: &mut Arcs<'a>) {
    let walker = arcs.walker;
    let from = link.start.x;
    let range = walker.speed
        * walker
            .gravity
            .air_time(walker.jump_height, walker.jump_height * 2.0);
    while polyline::end(line, -direction).distance(link.end) < margins::SIDE {
        arcs.skipped.push(link.to);
        if (polyline::end(line, direction).x - from).abs() > range {
            break;
        }
        arcs.around.move_on();
        match step(link.to, line, direction, &mut arcs.around, walker) {
            Some(next) => (link, line) = next,
            None => break,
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
    let edge = polyline::end(line, direction);
    let start = arcs::ledge_start(line, direction);
    let x = start.x;
    let run_up = (edge.x - x).abs() + margins::SIDE + 0.01;

    let beyond = Aabb::at(Vec2::new(x + direction * run_up, start.y));
    let near = arcs
        .around
        .near(beyond.grown(Vec2::splat(margins::SIDE)), Vec2::ZERO);
    if near.obstacles.iter().any(|it| it.touches(beyond)) {
        return;
    }
    let before = candidates.len();
    arcs.falls(from.index, start, run_up, candidates);
    let first = links.len();
    for presses_on in [false, true]
        .into_iter()
        .filter(|_| candidates.len() == before)
    {
        let slide = Slide {
            from,
            start,
            direction,
            presses_on,
        };
        let link = slide.link(&mut arcs.around, arcs.walker);
        let link = link.filter(|link| is_needed(link, link.cost, &links[first..], arcs.walker));
        links.extend(link);
    }
}

/// Whether none of `kept`, which leave the same surface, makes the trip of `link` in about `cost`.
fn is_needed(link: &Link, cost: f64, kept: &[Link], walker: &Walker) -> bool {
    let is_point_to_point = match &link.traversal {
        Traversal::Arc(envelope) => {
            envelope.takeoff.length() == 0.0 || envelope.landing.length() == 0.0
        }
        _ => true,
    };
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
