//! Second stage: strings a chunk's standable edges together into surfaces.

use smallvec::SmallVec;
use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Vec2};
use crate::graph::{Floors, Obstacle, Surface};
use crate::terrain::Terrain;
use crate::traversal::ladder::find as ladders;
use crate::traversal::walk::joint;
use crate::walker::Walker;

use super::grow::{self, Edge};
use super::pads;
use crate::margins;

pub fn floors(terrain: &Terrain, walker: &Walker, area: Aabb) -> Floors {
    let (mut edges, grown) = grow::grow(terrain, walker, area);
    sort_by(&mut edges, |a, b| a.line[0].x.total_cmp(&b.line[0].x));
    let next = pair_up(&edges, &grown.obstacles, walker);
    let mut is_first = vec![true; edges.len()];
    for index in next.iter().flatten() {
        is_first[*index] = false;
    }
    let mut floors = Floors {
        ladders: (terrain.ladders_in(grow::reach(area, walker)))
            .filter(|_| walker.spec().profile.can_climb_ladders)
            .map(|ladder| ladders::with_cap(ladder, walker))
            .collect(),
        ..grown
    };
    for first in (0..edges.len()).filter(|index| is_first[*index]) {
        let chain = std::iter::successors(Some(first), |index| next[*index]);
        let chain = straightened(chain.map(|index| edges[index]));
        let surface = surface(&chain);
        let is_one_way = chain.iter().all(|edge| edge.one_way);
        if !(is_one_way && ladders::is_rung(&surface.points, &floors.ladders, walker)) {
            pads::place(
                &chain,
                floors.surfaces.len() as u32,
                walker,
                &mut floors.pads,
            );
        }
        floors.surfaces.push(surface);
    }
    floors
}

/// For each edge, the one that carries on from its right end. The closest pairs are made first.
fn pair_up(edges: &[Edge], obstacles: &[Obstacle], walker: &Walker) -> Vec<Option<usize>> {
    let reach = joint::reach(walker);
    let mut pairs = Vec::new();
    for (left, edge) in edges.iter().enumerate() {
        let end = edge.line[1];
        let first = edges.partition_point(|other| other.line[0].x < end.x - 2.0 * margins::LEVEL);
        let near = (edges.iter().enumerate().skip(first.max(left + 1)))
            .take_while(|(_, other)| other.line[0].x <= end.x + reach.x);
        for (right, other) in near {
            if let Some(entry) = joint::entry(walker, end, 1.0, &other.line)
                && joint::has_room(end, entry, 1.0, obstacles.iter())
            {
                pairs.push((end.distance(entry), left, right));
            }
        }
    }
    sort_by(&mut pairs, |a, b| a.0.total_cmp(&b.0));
    let mut next = vec![None; edges.len()];
    let mut taken = vec![false; edges.len()];
    for (_, left, right) in pairs {
        if next[left].is_none() && !taken[right] {
            next[left] = Some(right);
            taken[right] = true;
        }
    }
    next
}

/// Makes one edge of those that are in line, and leaves none starting left of the last one's end.
fn straightened(chain: impl Iterator<Item = Edge>) -> Vec<Edge> {
    let mut result: Vec<Edge> = Vec::new();
    for mut edge in chain {
        if let Some(last) = result.last_mut() {
            let [a, b] = last.line;
            let along = (edge.line[1] - a).normalize();
            let in_line = |point: Vec2| along.perp_dot(point - a).abs() <= margins::LEVEL / 2.0;
            if in_line(b) && in_line(edge.line[0]) {
                last.line[1] = edge.line[1];
                last.one_way |= edge.one_way;
                last.face = last
                    .face
                    .into_iter()
                    .chain(edge.face)
                    .reduce(|a, b| a.union(b));
                continue;
            }
            edge.line[0].x = edge.line[0].x.max(b.x);
        }
        result.push(edge);
    }
    result
}

/// Where two edges all but meet, the longer one's end counts. The other is often what is left of a
/// rounded corner at a seam, and would tilt a level floor.
fn surface(chain: &[Edge]) -> Surface {
    let mut points: SmallVec<[Vec2; 2]> = SmallVec::new();
    for [start, end] in chain.iter().map(|edge| edge.line) {
        match &mut points[..] {
            [.., before, last] if last.distance(start) <= 2.0 * margins::LEVEL => {
                if end.x - start.x > last.x - before.x {
                    *last = start;
                }
            }
            _ => points.push(start),
        }
        points.push(end);
    }
    Surface { points }
}
