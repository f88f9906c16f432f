//! Finds one chunk's faces: the open edges of the grown solids that are no floor, strung together.

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Convex, Span, Vec2};
use crate::margins;
use crate::terrain::{Kind, Piece, Terrain};
use crate::walker::Walker;

use super::Face;

/// Pixels between the body and what it holds on to: a little more than an arc keeps from things.
const GAP: Vec2 = Vec2::new(margins::SIDE + 0.05, 0.125);
/// The least y of a ceiling's normal. What overhangs by less than 45° is a wall.
pub(super) const CEILING: f64 = 0.7;
/// Cells of floor, wall or ceiling that are no more than a bump in another kind of face.
const BUMP: f64 = 0.25;
/// Pixels within which the end of one edge is the start of the next.
pub(super) const SEAM: f64 = 0.1;
/// Keeps a face quick to measure.
const MAX_POINTS: usize = 24;

type Edge = [Vec2; 2];

/// Where the feet cannot be.
struct Cover {
    shape: Convex,
    bounds: Aabb,
    gives_hold: bool,
}

/// The part of the terrain that can affect the faces in `area`.
pub fn reach(area: Aabb, walker: &Walker) -> Aabb {
    (surrounding(area, walker).plus(walker.outline.bounds())).grown(Vec2::ONE)
}

pub fn faces(terrain: &Terrain, walker: &Walker, area: Aabb) -> Vec<Face> {
    let edges = open_edges(&covers(terrain, walker, area), surrounding(area, walker));
    let mut held = Vec::new();
    for chain in chains(edges) {
        // An edge along the border of two chunks belongs to the right one, or the lower.
        let own = held_parts(chain, walker).filter_map(|edge| within(edge, area));
        held.extend(own.filter(|[a, b]| a.min(*b).cmplt(area.max).all()));
    }
    let mut faces = Vec::new();
    for chain in chains(held) {
        let points = straightened(&chain);
        let segments = points.len() - 1;
        let step = if is_closed(&chain) {
            segments.div_ceil(2).min(MAX_POINTS)
        } else {
            MAX_POINTS
        };
        let parts = (0..segments).step_by(step);
        faces.extend(parts.map(|first| Face::new(&points[first..=segments.min(first + step)])));
    }
    faces
}

/// `area`, and as far around it as a bump that is partly in it can reach.
fn surrounding(area: Aabb, walker: &Walker) -> Aabb {
    area.grown(Vec2::splat(BUMP * walker.cell + 1.0))
}

/// A crawler passes one-way floors as a climber does, but not a one-way door.
fn covers(terrain: &Terrain, walker: &Walker, area: Aabb) -> Vec<Cover> {
    let around = reach(area, walker);
    let mut pieces: Vec<&Piece> = (terrain.pieces_in(around, walker.spec().mask))
        .filter(|piece| !piece.kind.is_one_way() || piece.kind.is_turned())
        .collect();
    sort_by(&mut pieces, |a, b| a.compare(b));
    let [touching, kept_out] = [0.0, margins::KEEP_OUT].map(|margin| {
        let room = Convex::rectangle(Aabb::at(Vec2::ZERO).grown(GAP + margin));
        walker.outline.reflected().plus(&room)
    });
    let cover = |shape: &Convex, kind: Kind| {
        let shape = shape.plus(if kind.is_keep_out() {
            &kept_out
        } else {
            &touching
        });
        Cover {
            bounds: shape.bounds().grown(Vec2::splat(margins::LEVEL)),
            shape,
            gives_hold: kind == Kind::Solid,
        }
    };
    let tracks = (terrain.closed_tracks_in(around)).map(|(_, track)| cover(track, Kind::Hazard));
    (pieces.iter().map(|piece| cover(&piece.shape, piece.kind)))
        .chain(tracks)
        .collect()
}

/// The parts of the solids' edges that are within `area`, and in no other cover.
fn open_edges(covers: &[Cover], area: Aabb) -> Vec<Edge> {
    let (mut open, mut near, mut holes) = (Vec::new(), Vec::new(), Vec::new());
    for (owner, own) in covers.iter().enumerate().filter(|it| it.1.gives_hold) {
        near.clear();
        near.extend(
            (covers.iter().enumerate())
                .filter(|(index, other)| *index != owner && other.bounds.overlaps(own.bounds)),
        );
        for [a, b] in (own.shape.edges()).filter_map(|(a, b)| within([a, b], area)) {
            let (bounds, normal) = (Aabb::around([a, b]), outward([a, b]));
            holes.clear();
            for (index, other) in near.iter().filter(|it| it.1.bounds.overlaps(bounds)) {
                // Of two edges that are as good as one, the piece that sorts first keeps its own.
                let tie = margins::LEVEL.copysign(owner as f64 - *index as f64);
                let slack = |facing: Vec2| {
                    if facing.dot(normal) > 0.9999 {
                        tie
                    } else {
                        0.0
                    }
                };
                holes.extend(other.shape.clip(a, b, slack));
                if holes.last().is_some_and(|it| it.length() >= 1.0) {
                    break;
                }
            }
            let shares = Span::new(0.0, 1.0).without(&mut holes);
            open.extend(shares.filter_map(|share| part([a, b], share)));
        }
    }
    open
}

/// The edges, each followed by the one that starts at its end.
fn chains(mut edges: Vec<Edge>) -> Vec<Vec<Edge>> {
    sort_by(&mut edges, |a, b| a[0].x.total_cmp(&b[0].x));
    let mut pairs = Vec::new();
    for (before, [_, end]) in edges.iter().enumerate() {
        let first = edges.partition_point(|it| it[0].x < end.x - SEAM);
        let near = (first..edges.len()).take_while(|it| edges[*it][0].x <= end.x + SEAM);
        let gaps = near.map(|after| (edges[after][0].distance_squared(*end), before, after));
        pairs.extend(gaps.filter(|(gap, _, after)| *gap <= SEAM * SEAM && *after != before));
    }
    sort_by(&mut pairs, |a, b| a.0.total_cmp(&b.0));
    let (mut next, mut is_led_to) = (vec![None; edges.len()], vec![false; edges.len()]);
    for (_, before, after) in pairs {
        if next[before].is_none() && !is_led_to[after] {
            (next[before], is_led_to[after]) = (Some(after), true);
        }
    }
    // What is left after the chains that have a start are loops.
    let starts = (0..edges.len()).filter(|it| !is_led_to[*it]);
    let mut is_used = vec![false; edges.len()];
    let chain_from = |start: usize| -> Vec<Edge> {
        std::iter::successors(Some(start), |it| next[*it])
            .take_while(|it| !std::mem::replace(&mut is_used[*it], true))
            .map(|it| edges[it])
            .collect()
    };
    let chains = starts.chain(0..edges.len()).map(chain_from);
    chains.filter(|it| !it.is_empty()).collect()
}

/// The edges of `chain` that `walker` holds on to, and the bumps between them.
fn held_parts(mut chain: Vec<Edge>, walker: &Walker) -> impl Iterator<Item = Edge> {
    let crawl = walker.spec().profile.crawl;
    let holds = |edge: &Edge| match outward(*edge).y {
        y if y < 0.0 && walker.can_stand_on(edge[0], edge[1]) => false,
        y if y > CEILING => crawl.can_crawl_ceilings,
        _ => crawl.can_crawl_walls,
    };
    let is_loop = is_closed(&chain);
    let first = chain.iter().position(holds);
    chain.rotate_left(first.filter(|_| is_loop).unwrap_or(0));
    let runs: Vec<&[Edge]> = chain.chunk_by(|a, b| holds(a) == holds(b)).collect();
    let is_kept = |(index, run): &(usize, &&[Edge])| {
        let is_between = *index > 0 && (is_loop || index + 1 < runs.len());
        let length = || run.iter().map(|[a, b]| a.distance(*b)).sum::<f64>();
        holds(&run[0]) || (is_between && length() <= BUMP * walker.cell)
    };
    let kept = runs.iter().enumerate().filter(is_kept);
    let kept: Vec<Edge> = kept.flat_map(|(_, run)| run.iter().copied()).collect();
    kept.into_iter()
}

/// The ends of the edges, but for those in the middle of a straight run.
fn straightened(chain: &[Edge]) -> Vec<Vec2> {
    let mut points = vec![chain[0][0]];
    for point in chain.iter().flatten() {
        match &mut points[..] {
            [.., last] if last.distance(*point) < margins::LEVEL / 2.0 => {}
            [.., before, last] if carries_on(*before, *last, *point) => *last = *point,
            _ => points.push(*point),
        }
    }
    points
}

fn carries_on(a: Vec2, b: Vec2, c: Vec2) -> bool {
    (b - a).dot(c - b) > 0.0 && (c - a).normalize().perp_dot(b - a).abs() < 1e-3
}

fn is_closed(chain: &[Edge]) -> bool {
    chain.len() > 2 && chain[0][0].distance(chain[chain.len() - 1][1]) <= SEAM
}

fn within([a, b]: Edge, area: Aabb) -> Option<Edge> {
    if area.encloses(Aabb::around([a, b])) {
        return part([a, b], Span::new(0.0, 1.0));
    }
    part([a, b], Convex::rectangle(area).clip(a, b, |_| 0.0)?)
}

/// `None` for what is no more than a rounding error.
fn part([a, b]: Edge, share: Span) -> Option<Edge> {
    let [a, b] = [share.lo, share.hi].map(|it| a + (b - a) * it);
    (a.distance(b) >= 1.5 * margins::LEVEL).then_some([a, b])
}

fn outward([a, b]: Edge) -> Vec2 {
    -(b - a).normalize().perp()
}
