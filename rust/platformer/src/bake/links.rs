//! Third stage: the links that leave one chunk's surfaces.

use tiny_sort::stable::sort_by_key;

use crate::geometry::{Aabb, ChunkKey, Vec2};
use crate::graph::{FloorMap, LandingPad, Link, Links, Neighborhood, SurfaceRef};
use crate::terrain::Terrain;
use crate::traversal::airborne::{self, arcs::Arcs};
use crate::traversal::inertia::find::Finder;
use crate::traversal::ladder::find::is_rung;
use crate::traversal::walk;
use crate::walker::Walker;

pub fn links(chunk: ChunkKey, floors: &FloorMap, terrain: &Terrain, walker: &Walker) -> Links {
    let grid = terrain.grid();
    let mut finder = Finder::new(walker, terrain);
    let own = &floors[&chunk];
    let mut arcs = Arcs::new(Neighborhood::new(floors, grid), walker);
    let mut links = Vec::new();
    let mut pads = &own.pads[..];
    for (surface, index) in own.standing_surfaces().iter().zip(0..) {
        let (own_pads, later) = pads.split_at(pads.partition_point(|pad| pad.surface == index));
        pads = later;
        link_surface(
            SurfaceRef { chunk, index },
            &surface.points,
            own_pads,
            &own.ladders,
            (&mut arcs, finder.as_mut()),
            &mut links,
        );
    }
    let crouched = crouched_links(chunk, floors, terrain, walker, &mut links);
    links.shrink_to_fit();
    Links {
        links,
        depends_on: arcs.around.looked_at().union(crouched),
        moves_depend_on: None,
    }
}

/// Adds the steps onto low surfaces and all that leaves them, and returns the area that it looked at.
fn crouched_links(
    chunk: ChunkKey,
    floors: &FloorMap,
    terrain: &Terrain,
    walker: &Walker,
    links: &mut Vec<Link>,
) -> Aabb {
    let (own, Some(crouched)) = (&floors[&chunk], walker.crouched()) else {
        return Aabb::EMPTY;
    };
    let mut arcs = Arcs::new(Neighborhood::crouched(floors, terrain.grid()), crouched);
    let mut finder = Finder::new(crouched, terrain);
    let (surfaces, pads, _) = own.felt(true);
    for (surface, index) in surfaces.iter().zip(0..) {
        let (from, line) = (SurfaceRef { chunk, index }, &surface.points[..]);
        if own.is_low(index) {
            let [first, last] =
                [index, index + 1].map(|it| pads.partition_point(|pad| pad.surface < it));
            link_surface(
                from,
                line,
                &pads[first..last],
                &own.ladders,
                (&mut arcs, finder.as_mut()),
                links,
            );
            continue;
        }
        for direction in [-1.0, 1.0] {
            arcs.around.move_on();
            let step = walk::find::step(from, line, direction, &mut arcs.around, crouched);
            let step = step.filter(|(link, _)| floors[&link.to.chunk].is_low(link.to.index));
            links.extend(step.map(|(link, _)| Link {
                cost: link.cost + walker.spec().profile.moves.move_cost,
                ..link
            }));
        }
    }
    sort_by_key(links, |link| link.from);
    arcs.around.looked_at()
}

fn link_surface<'a>(
    surface: SurfaceRef,
    line: &'a [Vec2],
    pads: &'a [LandingPad],
    ladders: &[Aabb],
    (arcs, finder): (&mut Arcs<'a>, Option<&mut Finder<'a>>),
    links: &mut Vec<Link>,
) {
    let walker = arcs.walker;
    arcs.skipped.clear();
    arcs.skipped.push(surface);
    let mut ledges = Vec::new();
    for direction in [-1.0, 1.0] {
        arcs.around.move_on();
        match walk::find::step(surface, line, direction, &mut arcs.around, walker) {
            Some((link, next_line)) => {
                let onward = walk::find::same_floor(
                    link.clone(),
                    next_line,
                    direction,
                    &mut arcs.around,
                    walker,
                );
                arcs.skipped.extend(onward);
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
    match finder {
        Some(finder) => finder.links((surface, line), &ledges, pads, ladders, arcs, links),
        None => airborne::find::links(surface, line, &ledges, pads, ladders, arcs, links),
    }
}
