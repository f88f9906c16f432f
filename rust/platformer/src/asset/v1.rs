//! Format version 1. Users have assets in this layout, so no type here may change: postcard goes by
//! the order of fields and variants. Later versions reuse the types that they have no need to change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::geometry::{self, Convex, Vec2};
use crate::graph;
use crate::traversal::{self, airborne, walk};

/// An x and a y.
pub type Point = [f64; 2];

/// A whole asset, with each chunk as bytes of its own.
#[derive(Deserialize)]
pub struct Asset<Bytes> {
    pub fingerprint: u64,
    pub graphs: Vec<(WalkerSpec, Vec<Bytes>)>,
}

/// The body and profile that a graph was baked for.
#[derive(Serialize, Deserialize)]
pub struct WalkerSpec {
    pub profile: Profile,
    pub outline: Option<Vec<Point>>,
    pub mask: u32,
    pub tick_rate: u32,
}

/// A stored movement profile.
#[derive(Serialize, Deserialize)]
pub struct Profile {
    pub move_speed: f64,
    pub acceleration: f64,
    pub jump_height: f64,
    pub gravity: f64,
    pub fall_gravity_scale: f64,
    pub max_fall_speed: f64,
    pub max_fall_height: f64,
    pub width: f64,
    pub height: f64,
    pub max_slope_degrees: f64,
    pub step_height: f64,
    pub can_drop_through: bool,
    pub can_climb_ladders: bool,
    pub climb_speed: f64,
    pub can_ride_platforms: bool,
}

/// A chunk's floors and links.
#[derive(Deserialize)]
pub struct Chunk {
    key: ChunkKey,
    fingerprint: u64,
    surfaces: Vec<SmallVec<[Point; 2]>>,
    pads: Vec<Pad>,
    obstacles: Vec<Obstacle>,
    ladders: Vec<Aabb>,
    links: Vec<Link>,
    depends_on: Aabb,
}

/// The row and the column.
#[derive(Serialize, Deserialize)]
pub struct ChunkKey(pub i32, pub i32);

/// The low and the high end of a range.
#[derive(Serialize, Deserialize)]
pub struct Span(pub f64, pub f64);

/// The top left and the bottom right of a box.
#[derive(Serialize, Deserialize)]
pub struct Aabb(pub Point, pub Point);

/// A stored landing pad.
#[derive(Serialize, Deserialize)]
pub struct Pad {
    pub surface: u32,
    pub y: f64,
    pub span: Span,
    pub safe_span: Span,
    pub precarious: bool,
    pub one_way: bool,
}

/// A stored obstacle.
#[derive(Serialize, Deserialize)]
pub struct Obstacle {
    pub bounds: Aabb,
    pub shape: Option<Vec<Point>>,
    pub one_way_lean: Option<f32>,
}

/// A chunk, and the index of a surface in it.
#[derive(Serialize, Deserialize)]
pub struct SurfaceRef(pub ChunkKey, pub u32);

#[derive(Deserialize)]
struct Link {
    kind: LinkKind,
    from: u32,
    to: SurfaceRef,
    start: Point,
    end: Point,
    cost: f64,
    traversal: Traversal,
}

/// The kinds that chunks hold. Climbs and rides were never stored.
#[derive(Deserialize)]
enum LinkKind {
    Walk,
    Jump,
    Fall,
    Drop,
}

#[derive(Deserialize)]
enum Traversal {
    Step,
    Arc(JumpEnvelope),
    Slide(Vec<Point>),
}

/// A stored jump, fall or drop.
#[derive(Serialize, Deserialize)]
pub struct JumpEnvelope {
    pub launch_speed: f64,
    pub coast: u16,
    pub ticks: u16,
    pub takeoff: Span,
    pub landing: Span,
    pub gates: Vec<Gate>,
}

/// A stored gate.
#[derive(Serialize, Deserialize)]
pub struct Gate {
    pub first: u16,
    pub last: u16,
    pub span: Span,
}

impl WalkerSpec {
    pub fn load(self) -> Option<crate::WalkerSpec> {
        let Self { profile, .. } = self;
        Some(crate::WalkerSpec {
            profile: crate::Profile {
                move_speed: profile.move_speed,
                acceleration: profile.acceleration,
                jump_height: profile.jump_height,
                gravity: profile.gravity,
                fall_gravity_scale: profile.fall_gravity_scale,
                max_fall_speed: profile.max_fall_speed,
                max_fall_height: profile.max_fall_height,
                width: profile.width,
                height: profile.height,
                max_slope_degrees: profile.max_slope_degrees,
                step_height: profile.step_height,
                can_drop_through: profile.can_drop_through,
                can_climb_ladders: profile.can_climb_ladders,
                climb_speed: profile.climb_speed,
                can_ride_platforms: profile.can_ride_platforms,
                moves: crate::Moves::NONE,
                crawl: crate::Crawl::NONE,
                handling: crate::Handling::DEFAULT,
            },
            outline: load_shape(self.outline)?,
            crouch_outline: None,
            mask: self.mask,
            tick_rate: self.tick_rate,
            up: Default::default(),
        })
    }
}

impl Chunk {
    pub fn load(self) -> Option<graph::Chunk> {
        let surface = |points: SmallVec<[Point; 2]>| graph::Surface {
            points: points.into_iter().map(Vec2::from).collect(),
        };
        let floors = graph::Floors {
            crouched: None,
            surfaces: self.surfaces.into_iter().map(surface).collect(),
            pads: convert(self.pads),
            obstacles: load_all(self.obstacles, Obstacle::load)?,
            ladders: convert(self.ladders),
            ..graph::Floors::default()
        };
        let links = graph::Links {
            links: load_all(self.links, Link::load)?,
            depends_on: self.depends_on.into(),
            moves_depend_on: None,
        };
        Some(graph::Chunk {
            key: self.key.into(),
            fingerprint: self.fingerprint,
            floors: Arc::new(floors),
            links: Arc::new(links),
            crawl: None,
        })
    }
}

impl Obstacle {
    pub fn load(self) -> Option<graph::Obstacle> {
        Some(graph::Obstacle {
            bounds: self.bounds.into(),
            shape: load_shape(self.shape)?.map(Box::new),
            one_way_lean: self.one_way_lean,
            valve: None,
            platform: None,
        })
    }
}

impl Link {
    fn load(self) -> Option<graph::Link> {
        Some(graph::Link {
            from: self.from,
            to: self.to.into(),
            start: self.start.into(),
            end: self.end.into(),
            cost: self.cost,
            traversal: match (self.kind, self.traversal) {
                (LinkKind::Walk, Traversal::Step) => traversal::Traversal::Step(walk::Step),
                (LinkKind::Jump, Traversal::Arc(arc)) => arc.load(crate::LinkKind::Jump),
                (LinkKind::Fall, Traversal::Arc(arc)) => arc.load(crate::LinkKind::Fall),
                (LinkKind::Drop, Traversal::Arc(arc)) => arc.load(crate::LinkKind::Drop),
                (LinkKind::Fall, Traversal::Slide(points)) => load_slide(points),
                (LinkKind::Walk, Traversal::Arc(_) | Traversal::Slide(_))
                | (LinkKind::Jump | LinkKind::Drop, Traversal::Slide(_))
                | (LinkKind::Jump | LinkKind::Fall | LinkKind::Drop, Traversal::Step) => {
                    return None;
                }
            },
        })
    }
}

impl JumpEnvelope {
    pub fn load(self, kind: crate::LinkKind) -> traversal::Traversal {
        traversal::Traversal::Arc(airborne::JumpEnvelope {
            kind,
            launch: airborne::Launch {
                speed: self.launch_speed,
                coast: self.coast,
            },
            ticks: self.ticks,
            takeoff: self.takeoff.into(),
            landing: self.landing.into(),
            gates: convert(self.gates).into(),
        })
    }
}

pub fn load_slide(points: Vec<Point>) -> traversal::Traversal {
    traversal::Traversal::Slide(airborne::Slide(convert(points).into()))
}

impl From<Gate> for airborne::Gate {
    fn from(Gate { first, last, span }: Gate) -> Self {
        let span = span.into();
        Self { first, last, span }
    }
}

impl From<Pad> for graph::LandingPad {
    fn from(stored: Pad) -> Self {
        Self {
            surface: stored.surface,
            y: stored.y,
            span: stored.span.into(),
            safe_span: stored.safe_span.into(),
            precarious: stored.precarious,
            one_way: stored.one_way,
        }
    }
}

impl From<SurfaceRef> for graph::SurfaceRef {
    fn from(SurfaceRef(chunk, index): SurfaceRef) -> Self {
        let chunk = chunk.into();
        Self { chunk, index }
    }
}

impl From<ChunkKey> for geometry::ChunkKey {
    fn from(ChunkKey(row, column): ChunkKey) -> Self {
        Self { row, column }
    }
}

impl From<Span> for geometry::Span {
    fn from(Span(lo, hi): Span) -> Self {
        Self { lo, hi }
    }
}

impl From<Aabb> for geometry::Aabb {
    fn from(Aabb(min, max): Aabb) -> Self {
        let (min, max) = (min.into(), max.into());
        Self { min, max }
    }
}

pub fn convert<A, B: From<A>>(items: impl IntoIterator<Item = A>) -> Vec<B> {
    items.into_iter().map(B::from).collect()
}

/// `None` if any of them is damaged. The result has no spare room, since a graph keeps it.
pub fn load_all<A, B>(items: Vec<A>, load: impl Fn(A) -> Option<B>) -> Option<Vec<B>> {
    let mut loaded = Vec::with_capacity(items.len());
    for item in items {
        loaded.push(load(item)?);
    }
    Some(loaded)
}

/// `None` if there are points and they are no polygon.
fn load_shape(points: Option<Vec<Point>>) -> Option<Option<Convex>> {
    points.map_or(Some(None), |points| {
        Convex::hull(points.into_iter().map(Vec2::from)).map(Some)
    })
}
