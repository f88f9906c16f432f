//! First stage: grows the terrain by the walker's outline, and finds the edges that it can stand on.

use std::f64::consts::TAU;

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Convex, Span, Vec2, shapes};
use crate::graph::{Floors, Obstacle, Valve};
use crate::terrain::{Kind, Piece, Terrain};
use crate::walker::Walker;

use super::contacts;
use crate::margins;

/// Pixels added to the skin of a one-way slope, which lifts a round body from deeper than its margin.
const SLOPE_SKIN: f64 = 0.5;
/// A one-way shape stops a body at the faces that look along its up by more than this cosine.
const ONE_WAY_FACING: f64 = 0.01;
/// Shorter parts of an edge are rounding errors.
const MIN_LENGTH: f64 = 0.01;

/// An upward edge of a grown piece, from left to right.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub line: [Vec2; 2],
    /// The extent of the piece's own face, or `None` where the body rests on one of its corners.
    pub face: Option<Span>,
    pub one_way: bool,
}

/// A piece, and where the feet are while the body overlaps it.
pub struct Grown<'a> {
    pub piece: &'a Piece,
    pub shape: Convex,
    pub bounds: Aabb,
}

/// Where the feet cannot be, and the index of the piece that is the reason.
struct Cover {
    owner: usize,
    shape: Convex,
    one_way_lean: Option<f32>,
    valve: Option<Valve>,
}

/// The part of the terrain that can affect the chunk that covers `area`.
pub fn reach(area: Aabb, walker: &Walker) -> Aabb {
    let cap = Vec2::new(0.0, walker.cell);
    surrounding(area, walker).plus(walker.room()).grown(cap)
}

/// The edges within `area` that the walker can stand on, and floors that have all that is in its way.
pub fn grow(terrain: &Terrain, walker: &Walker, area: Aabb) -> (Vec<Edge>, Floors) {
    let mut pieces: Vec<&Piece> = terrain
        .pieces_in(reach(area, walker), walker.spec().mask)
        .collect();
    sort_by(&mut pieces, |a, b| a.compare(b));
    let reflected = walker.outline.reflected();
    let keep_out = reflected.plus(&Convex::rectangle(
        Aabb::at(Vec2::ZERO).grown(Vec2::splat(margins::KEEP_OUT)),
    ));
    let grown: Vec<Grown> = pieces
        .into_iter()
        .map(|piece| {
            Grown::new(
                piece,
                if piece.kind.is_keep_out() {
                    &keep_out
                } else {
                    &reflected
                },
            )
        })
        .collect();

    let mut covers = Vec::new();
    let mut tops = Vec::new();
    for (owner, item) in grown.iter().enumerate() {
        let mut edges: Vec<Edge> = item.tops().collect();
        if let Kind::OneWay { margin, .. } = item.piece.kind {
            let around = surrounding(area, walker);
            edges = (edges.iter().filter_map(|edge| edge.within(around)))
                .flat_map(|edge| without_seams(edge, owner, &grown, walker))
                .collect();
            let depth = f64::from(margin).min(walker.size().y / 2.0).max(0.1);
            covers.extend(edges.iter().filter_map(|edge| edge.skin(owner, depth)));
            covers.extend(item.flanks(owner, depth));
            if item.piece.kind.is_turned() {
                edges.clear();
            } else {
                covers.extend(item.shoulders(owner, depth, walker.rounding()));
            }
        } else {
            covers.push(Cover {
                owner,
                shape: item.shape.clone(),
                one_way_lean: None,
                valve: None,
            });
        }
        edges.retain(|edge| walker.can_stand_on(edge.line[0], edge.line[1]));
        tops.push(edges);
    }

    let mut obstacles: Vec<Obstacle> = covers
        .iter()
        .map(|cover| Obstacle {
            valve: cover.valve,
            ..Obstacle::new(&cover.shape, cover.one_way_lean)
        })
        .collect();
    for (platform, track) in terrain.closed_tracks_in(reach(area, walker)) {
        let shape = track.plus(&keep_out);
        obstacles.push(Obstacle {
            platform: Some(platform as u32),
            ..Obstacle::new(&shape, None)
        });
        covers.push(Cover {
            owner: grown.len(),
            shape,
            one_way_lean: None,
            valve: None,
        });
    }
    let mut standable = Vec::new();
    let mut near = Vec::new();
    for (owner, edges) in tops.iter().enumerate() {
        let extent = Aabb::around(edges.iter().flat_map(|edge| edge.line)).grown(Vec2::splat(0.1));
        near.clear();
        near.extend(
            (covers.iter().zip(&obstacles)).filter_map(|(cover, obstacle)| {
                (obstacle.bounds.overlaps(extent) && cover.owner != owner).then_some(cover)
            }),
        );
        for edge in edges.iter().filter_map(|edge| edge.within(area)) {
            let holes = near.iter().filter_map(|cover| cover.hides(edge, owner));
            standable.extend(edge.without(holes.collect()));
        }
    }
    obstacles.retain(|obstacle| obstacle.bounds.overlaps(area));
    let floors = Floors {
        obstacles,
        walls: contacts::walls(&grown, area, walker),
        springs: contacts::springs(&grown, area, walker),
        ..Floors::default()
    };
    (standable, floors)
}

/// `area`, and as far around it as the skin of a one-way face can reach in from.
fn surrounding(area: Aabb, walker: &Walker) -> Aabb {
    area.grown(Vec2::splat(walker.size().y / 2.0 + 1.0 + SLOPE_SKIN))
}

/// Cuts out where a one-way piece's corner is buried in its neighbour. Godot merges such pieces or
/// not depending on its quadrants, so there may be nothing to stand on. Pieces that sink into each
/// other, or lie one on the other, are separate bodies, whose steep sides stay in the way.
fn without_seams(edge: Edge, owner: usize, grown: &[Grown], walker: &Walker) -> Vec<Edge> {
    if edge.face.is_some() {
        return vec![edge];
    }
    let own = grown[owner].piece.shape.bounds().grown(Vec2::splat(0.5));
    let is_steep = !walker.can_stand_on(edge.line[0], edge.line[1]);
    let sinks_into = |other: &Grown| {
        let mut points = grown[owner].piece.shape.points().iter();
        points.any(|point| other.piece.shape.contains(*point, -0.5))
    };
    let lies_on_it = |other: &Grown| {
        let [own, other] = [&grown[owner], other].map(|it| it.piece.shape.bounds());
        other.max.y <= own.min.y + 0.5 && other.x().overlaps(own.x().inset(0.5))
    };
    let holes = (grown.iter().enumerate())
        .filter(|(index, other)| *index != owner && other.bounds.overlaps(own))
        .filter(|(_, other)| {
            other.piece.kind.is_one_way() && other.piece.shape.bounds().overlaps(own)
        })
        .filter(|(_, other)| !(is_steep && (sinks_into(other) || lies_on_it(other))))
        .filter_map(|(_, other)| {
            other
                .shape
                .clip(edge.line[0], edge.line[1], |_| -margins::LEVEL)
        });
    edge.without(holes.collect())
}

impl<'a> Grown<'a> {
    fn new(piece: &'a Piece, reflected_outline: &Convex) -> Self {
        let shape = piece.shape.plus(reflected_outline);
        Self {
            piece,
            bounds: shape.bounds(),
            shape,
        }
    }

    /// The edges that hold up a body that comes down on them, however steep.
    fn tops(&self) -> impl Iterator<Item = Edge> {
        let holds = |(a, b): &(Vec2, Vec2)| b.x > a.x && self.stops_at(*a, *b);
        self.shape.edges().filter(holds).map(|(a, b)| Edge {
            line: [a, b],
            face: (self.piece.shape.edges())
                .find(|(c, d)| d.x > c.x && (*d - *c).perp_dot(b - a).abs() < 1e-9)
                .map(|(c, d)| Span::new(c.x, d.x)),
            one_way: self.piece.kind.is_one_way(),
        })
    }

    /// The upright and overhanging edges at which a tilted one-way piece stops a body.
    fn flanks(&self, owner: usize, depth: f64) -> impl Iterator<Item = Cover> {
        let is_round = self.piece.shape.points().len() >= shapes::MIN_SIDES;
        // The sides of a round piece stand for a curve, which stops a body up to a side further on.
        let slack = if is_round {
            TAU / self.piece.shape.points().len() as f64
        } else {
            0.0
        };
        let stops = move |a: Vec2, b: Vec2| {
            [-slack, slack]
                .into_iter()
                .any(|turn| self.stops_at(a, a + Vec2::from_angle(turn).rotate(b - a)))
        };
        let flanks = self
            .shape
            .edges()
            .filter(move |(a, b)| b.x <= a.x && stops(*a, *b));
        flanks.filter_map(move |(a, b)| {
            Some(Cover {
                owner,
                shape: layer_behind(a, b, depth + SLOPE_SKIN)?,
                one_way_lean: None,
                valve: Valve::facing(outward(a, b)).filter(|_| self.piece.kind.is_turned()),
            })
        })
    }

    /// The top `height` pixels of its upright edges, which stand for a curve that looks a little upward.
    fn shoulders(&self, owner: usize, depth: f64, height: f64) -> impl Iterator<Item = Cover> {
        let upright = self
            .shape
            .edges()
            .filter(move |(a, b)| height > 0.0 && a.x == b.x);
        upright.filter_map(move |(a, b)| {
            let [a, b] = [a, b].map(|end| end.with_y(end.y.min(a.y.min(b.y) + height)));
            Some(Cover {
                owner,
                shape: layer_behind(a, b, depth)?,
                one_way_lean: Some(outward(a, b).x as f32),
                valve: None,
            })
        })
    }

    fn stops_at(&self, a: Vec2, b: Vec2) -> bool {
        match self.piece.kind {
            Kind::Solid => true,
            Kind::Blocker | Kind::Hazard | Kind::Spring { .. } => false,
            Kind::OneWay { up, .. } => {
                outward(a, b).dot(Vec2::new(up[0].into(), up[1].into())) > ONE_WAY_FACING
            }
        }
    }
}

impl Cover {
    /// The share of another piece's edge that it buries or leaves no headroom over. Where two edges
    /// are level, the piece that sorts first keeps its own.
    fn hides(&self, edge: Edge, edge_owner: usize) -> Option<Span> {
        let tie = if self.owner < edge_owner {
            margins::LEVEL
        } else {
            -margins::LEVEL
        };
        self.shape.clip(edge.line[0], edge.line[1], |normal| {
            if normal.y < 0.0 {
                tie
            } else {
                margins::HEADROOM * normal.y
            }
        })
    }
}

impl Edge {
    fn part(self, share: Span) -> Option<Self> {
        let [a, b] = self.line;
        let line = [a + (b - a) * share.lo, a + (b - a) * share.hi];
        (line[1].x - line[0].x >= MIN_LENGTH).then_some(Self { line, ..self })
    }

    fn without(self, mut holes: Vec<Span>) -> Vec<Self> {
        Span::new(0.0, 1.0)
            .without(&mut holes)
            .filter_map(|share| self.part(share))
            .collect()
    }

    /// An edge along the bottom of `area` belongs to the area below.
    fn within(self, area: Aabb) -> Option<Self> {
        let [a, b] = self.line;
        let share = Convex::rectangle(area).clip(a, b, |_| 0.0)?;
        self.part(share).filter(|_| a.y.min(b.y) < area.max.y)
    }

    /// The layer under a one-way face, from which Godot pushes a body up onto it.
    fn skin(self, owner: usize, depth: f64) -> Option<Cover> {
        let [a, b] = self.line;
        let is_slope = self.face.is_some() && a.y != b.y;
        Some(Cover {
            owner,
            shape: layer_behind(a, b, depth + if is_slope { SLOPE_SKIN } else { 0.0 })?,
            one_way_lean: Some(outward(a, b).x as f32),
            valve: None,
        })
    }
}

fn layer_behind(a: Vec2, b: Vec2, depth: f64) -> Option<Convex> {
    let inward = -outward(a, b) * depth;
    Convex::hull([a, b, a + inward, b + inward])
}

pub fn outward(a: Vec2, b: Vec2) -> Vec2 {
    -(b - a).normalize().perp()
}
