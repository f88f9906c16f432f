//! Finds where a walk carries on from the end of a surface.

use crate::geometry::{Aabb, Vec2, polyline};
use crate::graph::{Link, Neighborhood, Obstacle, SurfaceRef};
use crate::margins;
use crate::traversal::Traversal;
use crate::walker::Walker;

use super::joint;
use super::step::Step;

/// The link that walks on from one end of a surface, and the line that it leads to.
pub(crate) fn step<'a>(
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
        .filter(|(surface, line)| polyline::span(line).overlaps(area.x()) && *surface != from);
    let obstacles = &around.near(area, Vec2::ZERO).obstacles;
    let (to, next_line, end) = surfaces
        .filter_map(|(to, line)| Some((to, line, joint::entry(walker, beyond, direction, line)?)))
        .filter(|(_, _, end)| {
            let closed = obstacles.iter().filter(|it| !it.opens_toward(direction));
            joint::has_room(start, *end, direction, closed.copied())
        })
        .min_by(|a, b| a.2.distance(start).total_cmp(&b.2.distance(start)))?;
    let link = Link {
        from: from.index,
        to,
        start,
        end,
        cost: (end.x - start.x).abs() / walker.speed,
        traversal: Traversal::Step(Step),
    };
    Some((link, next_line))
}

/// The surfaces from the end of `link` on that are the same floor going on, which chunk borders have cut up.
pub(crate) fn same_floor<'a>(
    mut link: Link,
    mut line: &'a [Vec2],
    direction: f64,
    around: &mut Neighborhood<'a>,
    walker: &Walker,
) -> Vec<SurfaceRef> {
    let mut surfaces = Vec::new();
    let from = link.start.x;
    let range = walker.speed
        * walker
            .gravity
            .air_time(walker.jump_height, walker.jump_height * 2.0);
    while polyline::end(line, -direction).distance(link.end) < margins::SIDE {
        surfaces.push(link.to);
        if (polyline::end(line, direction).x - from).abs() > range {
            break;
        }
        around.move_on();
        match step(link.to, line, direction, around, walker) {
            Some(next) => (link, line) = next,
            None => break,
        }
    }
    surfaces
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
