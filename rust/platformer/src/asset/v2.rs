//! Format version 2, which is the one that is written. It adds the revision of the bake, valves,
//! the way up, and all that moves and crawling need.

mod crawl;
mod inertia;
mod moves;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::geometry::{self, Convex, Vec2};
use crate::graph;
use crate::traversal::{self, LinkKind, airborne, walk};

use super::v1::{
    self, Aabb, ChunkKey, Gate, JumpEnvelope, Obstacle, Pad, Point, Span, SurfaceRef, convert,
    load_all,
};

/// A whole asset, with each chunk as bytes of its own.
#[derive(Serialize, Deserialize)]
pub struct Asset<Bytes> {
    pub revision: u32,
    pub fingerprint: u64,
    pub graphs: Vec<(WalkerSpec, Vec<Bytes>)>,
}

/// The body and profile that a graph was baked for.
#[derive(Serialize, Deserialize)]
pub struct WalkerSpec {
    plain: v1::WalkerSpec,
    #[serde(with = "Moves")]
    moves: crate::Moves,
    crouch_outline: Option<Vec<Point>>,
    #[serde(with = "crawl::Settings")]
    crawl: crate::Crawl,
    #[serde(with = "Up")]
    up: geometry::Up,
    #[serde(with = "inertia::Handling")]
    handling: crate::Handling,
}

/// The stored layout of the live type. It stops compiling when that gains a field.
#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Moves")]
struct Moves {
    air_jumps: i64,
    air_jump_height: f64,
    wall_jump_height: f64,
    wall_jump_speed: f64,
    wall_jump_lock: f64,
    wall_slide_speed: f64,
    dash_distance: f64,
    dash_speed: f64,
    air_dashes: i64,
    dash_cooldown: f64,
    ledge_grab: bool,
    ledge_climb_time: f64,
    crouch_height: f64,
    crouch_speed: f64,
    can_grab_ladders: bool,
    move_cost: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "geometry::Up")]
#[expect(clippy::enum_variant_names, reason = "the names are the live type's")]
enum Up {
    Up,
    Right,
    Down,
    Left,
}

/// A chunk's floors and links.
#[derive(Serialize, Deserialize)]
pub struct Chunk {
    key: ChunkKey,
    fingerprint: u64,
    surfaces: Vec<Surface>,
    pads: Vec<Pad>,
    obstacles: Vec<(Obstacle, Option<Valve>)>,
    ladders: Vec<Aabb>,
    crouched: Option<CrouchedFloors>,
    links: Vec<Link>,
    depends_on: Aabb,
    walls: Vec<moves::Wall>,
    springs: Vec<moves::Spring>,
    moves_depend_on: Option<Aabb>,
    crawl: Option<crawl::Crawlways>,
}

#[derive(Serialize, Deserialize)]
struct CrouchedFloors {
    first_low: u32,
    pads: Vec<Pad>,
    obstacles: Vec<(Obstacle, Option<Valve>)>,
}

#[derive(Serialize, Deserialize)]
enum Valve {
    Left,
    Right,
    Down,
}

#[derive(Serialize, Deserialize)]
struct Surface {
    points: SmallVec<[Point; 2]>,
}

#[derive(Serialize, Deserialize)]
struct Link {
    from: u32,
    to: SurfaceRef,
    start: Point,
    end: Point,
    cost: f64,
    traversal: Traversal,
}

#[derive(Serialize, Deserialize)]
enum Traversal {
    Step,
    Jump(JumpEnvelope),
    Fall(JumpEnvelope),
    Drop(JumpEnvelope),
    Slide(Vec<Point>),
    Moves(moves::Sequence),
    Inertial(inertia::StoredArc),
}

impl WalkerSpec {
    pub fn store(spec: &crate::WalkerSpec) -> Self {
        let profile = spec.profile;
        let plain = v1::WalkerSpec {
            profile: v1::Profile {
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
            },
            outline: spec.outline.as_ref().map(store_shape),
            mask: spec.mask,
            tick_rate: spec.tick_rate,
        };
        Self {
            plain,
            moves: profile.moves,
            crawl: profile.crawl,
            up: spec.up,
            handling: profile.handling,
            crouch_outline: spec.crouch_outline.as_ref().map(store_shape),
        }
    }

    pub fn load(self) -> Option<crate::WalkerSpec> {
        let mut spec = self.plain.load()?;
        spec.profile.moves = self.moves;
        (spec.profile.crawl, spec.up) = (self.crawl, self.up);
        spec.profile.handling = self.handling;
        if let Some(points) = self.crouch_outline {
            spec.crouch_outline = Some(Convex::hull(points.into_iter().map(Vec2::from))?);
        }
        Some(spec)
    }
}

impl Chunk {
    pub fn store(chunk: &graph::Chunk) -> Self {
        let graph::Chunk { floors, links, .. } = chunk;
        Self {
            key: chunk.key.into(),
            fingerprint: chunk.fingerprint,
            surfaces: floors.surfaces.iter().map(Surface::store).collect(),
            pads: convert(&floors.pads),
            obstacles: floors.obstacles.iter().map(store_obstacle).collect(),
            ladders: convert(floors.ladders.iter().copied()),
            crouched: floors.crouched.as_deref().map(CrouchedFloors::store),
            links: links.links.iter().filter_map(Link::store).collect(),
            depends_on: links.depends_on.into(),
            walls: convert(&floors.walls),
            springs: convert(&floors.springs),
            moves_depend_on: links.moves_depend_on.map(Into::into),
            crawl: chunk.crawl.as_ref().map(crawl::Crawlways::store),
        }
    }

    pub fn load(self) -> Option<graph::Chunk> {
        let floors = graph::Floors {
            surfaces: self.surfaces.into_iter().map(Surface::load).collect(),
            pads: convert(self.pads),
            obstacles: load_all(self.obstacles, load_obstacle)?,
            ladders: convert(self.ladders),
            crouched: match self.crouched {
                Some(crouched) => Some(Box::new(crouched.load()?)),
                None => None,
            },
            walls: convert(self.walls),
            springs: load_all(self.springs, moves::Spring::load)?,
        };
        let links = graph::Links {
            links: load_all(self.links, Link::load)?,
            depends_on: self.depends_on.into(),
            moves_depend_on: self.moves_depend_on.map(Into::into),
        };
        Some(graph::Chunk {
            key: self.key.into(),
            fingerprint: self.fingerprint,
            floors: Arc::new(floors),
            links: Arc::new(links),
            crawl: self.crawl.map(crawl::Crawlways::load),
        })
    }
}

impl CrouchedFloors {
    fn store(floors: &graph::CrouchedFloors) -> Self {
        Self {
            first_low: floors.first_low,
            pads: convert(&floors.pads),
            obstacles: floors.obstacles.iter().map(store_obstacle).collect(),
        }
    }

    fn load(self) -> Option<graph::CrouchedFloors> {
        Some(graph::CrouchedFloors {
            first_low: self.first_low,
            pads: convert(self.pads),
            obstacles: load_all(self.obstacles, load_obstacle)?,
        })
    }
}

impl Surface {
    fn store(surface: &graph::Surface) -> Self {
        Self {
            points: surface.points.iter().map(Vec2::to_array).collect(),
        }
    }

    fn load(self) -> graph::Surface {
        graph::Surface {
            points: self.points.into_iter().map(Vec2::from).collect(),
        }
    }
}

impl Link {
    /// `None` for the kinds that are laid over the chunks, and so are never in one.
    fn store(link: &graph::Link) -> Option<Self> {
        use traversal::Traversal as Live;
        let traversal = match &link.traversal {
            Live::Step(_) => Traversal::Step,
            Live::Arc(arc) if arc.kind == LinkKind::Jump => Traversal::Jump(arc.into()),
            Live::Arc(arc) if arc.kind == LinkKind::Drop => Traversal::Drop(arc.into()),
            Live::Arc(arc) => Traversal::Fall(arc.into()),
            Live::Slide(slide) => Traversal::Slide(convert(slide.0.iter().copied())),
            Live::Moves(sequence) => Traversal::Moves(moves::Sequence::store(sequence)?),
            Live::Inertial(arc) => Traversal::Inertial(inertia::StoredArc::store(arc)?),
            Live::Mount(_)
            | Live::Boarding(_)
            | Live::Ride(_)
            | Live::Leap(_)
            | Live::Crawl(_)
            | Live::Custom(_) => return None,
        };
        Some(Self {
            from: link.from,
            to: SurfaceRef(link.to.chunk.into(), link.to.index),
            start: link.start.into(),
            end: link.end.into(),
            cost: link.cost,
            traversal,
        })
    }

    fn load(self) -> Option<graph::Link> {
        let traversal = match self.traversal {
            Traversal::Step => traversal::Traversal::Step(walk::Step),
            Traversal::Jump(arc) => arc.load(LinkKind::Jump),
            Traversal::Fall(arc) => arc.load(LinkKind::Fall),
            Traversal::Drop(arc) => arc.load(LinkKind::Drop),
            Traversal::Slide(points) => v1::load_slide(points),
            Traversal::Moves(sequence) => traversal::Traversal::Moves(sequence.load()?.into()),
            Traversal::Inertial(arc) => traversal::Traversal::Inertial(arc.load()?.into()),
        };
        Some(graph::Link {
            from: self.from,
            to: self.to.into(),
            start: self.start.into(),
            end: self.end.into(),
            cost: self.cost,
            traversal,
        })
    }
}

impl From<&airborne::JumpEnvelope> for JumpEnvelope {
    fn from(envelope: &airborne::JumpEnvelope) -> Self {
        Self {
            launch_speed: envelope.launch.speed,
            coast: envelope.launch.coast,
            ticks: envelope.ticks,
            takeoff: envelope.takeoff.into(),
            landing: envelope.landing.into(),
            gates: convert(&envelope.gates),
        }
    }
}

impl From<&airborne::Gate> for Gate {
    fn from(&airborne::Gate { first, last, span }: &airborne::Gate) -> Self {
        let span = span.into();
        Self { first, last, span }
    }
}

impl From<&graph::LandingPad> for Pad {
    fn from(pad: &graph::LandingPad) -> Self {
        Self {
            surface: pad.surface,
            y: pad.y,
            span: pad.span.into(),
            safe_span: pad.safe_span.into(),
            precarious: pad.precarious,
            one_way: pad.one_way,
        }
    }
}

impl From<&graph::Obstacle> for Obstacle {
    fn from(obstacle: &graph::Obstacle) -> Self {
        Self {
            bounds: obstacle.bounds.into(),
            shape: obstacle.shape.as_deref().map(store_shape),
            one_way_lean: obstacle.one_way_lean,
        }
    }
}

impl From<geometry::ChunkKey> for ChunkKey {
    fn from(key: geometry::ChunkKey) -> Self {
        Self(key.row, key.column)
    }
}

impl From<geometry::Span> for Span {
    fn from(span: geometry::Span) -> Self {
        Self(span.lo, span.hi)
    }
}

impl From<geometry::Aabb> for Aabb {
    fn from(area: geometry::Aabb) -> Self {
        Self(area.min.into(), area.max.into())
    }
}

fn store_obstacle(obstacle: &graph::Obstacle) -> (Obstacle, Option<Valve>) {
    let valve = obstacle.valve.map(|valve| match valve {
        graph::Valve::Left => Valve::Left,
        graph::Valve::Right => Valve::Right,
        graph::Valve::Down => Valve::Down,
    });
    (obstacle.into(), valve)
}

fn load_obstacle((plain, valve): (Obstacle, Option<Valve>)) -> Option<graph::Obstacle> {
    let valve = valve.map(|valve| match valve {
        Valve::Left => graph::Valve::Left,
        Valve::Right => graph::Valve::Right,
        Valve::Down => graph::Valve::Down,
    });
    Some(graph::Obstacle {
        valve,
        ..plain.load()?
    })
}

fn store_shape(shape: &Convex) -> Vec<Point> {
    convert(shape.points().iter().copied())
}
