//! How version 2 stores walls, springs and move sequences.

use serde::{Deserialize, Serialize};

use crate::asset::v1::{Aabb, Gate, Point, Span, convert};
use crate::geometry::{Convex, Vec2};
use crate::graph;
use crate::traversal::moves::{Action, MoveSequence};
use crate::traversal::{LinkKind, Windows};

/// A sequence's kind is stored as its index in this list.
const KINDS: [LinkKind; 4] = [
    LinkKind::Jump,
    LinkKind::Fall,
    LinkKind::Drop,
    LinkKind::Spring,
];

/// A wall's line, and the side that is open.
#[derive(Serialize, Deserialize)]
pub struct Wall([Point; 2], i8);

/// A stored spring.
#[derive(Serialize, Deserialize)]
pub struct Spring {
    trigger: Vec<Point>,
    keep_out: Aabb,
    velocity: Point,
}

/// A stored move sequence.
#[derive(Serialize, Deserialize)]
pub struct Sequence {
    kind: u8,
    heights: Box<[f32]>,
    gates: Vec<Gate>,
    actions: Vec<StoredAction>,
    takeoff: Span,
    landing: Span,
    range: f64,
}

#[derive(Serialize, Deserialize)]
struct StoredAction(u16, u16, #[serde(with = "Move")] crate::Move);

/// The stored layout of the live type. It stops compiling when that gains a variant.
#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Move")]
enum Move {
    Jump,
    AirJump,
    WallJump(i8),
    WallSlide(i8),
    Dash(i8),
    LedgeGrab(i8),
    Spring,
}

impl From<&graph::Wall> for Wall {
    fn from(wall: &graph::Wall) -> Self {
        Self(wall.line.map(Into::into), wall.facing)
    }
}

impl From<Wall> for graph::Wall {
    fn from(Wall(line, facing): Wall) -> Self {
        let line = line.map(Vec2::from);
        Self { line, facing }
    }
}

impl From<&graph::Spring> for Spring {
    fn from(spring: &graph::Spring) -> Self {
        Self {
            trigger: super::store_shape(&spring.trigger),
            keep_out: spring.keep_out.into(),
            velocity: spring.velocity.into(),
        }
    }
}

impl Spring {
    pub fn load(self) -> Option<graph::Spring> {
        Some(graph::Spring {
            trigger: Convex::hull(self.trigger.into_iter().map(Vec2::from))?,
            keep_out: self.keep_out.into(),
            velocity: self.velocity.into(),
        })
    }
}

impl Sequence {
    /// `None` for one from or to a ladder, which is never in a chunk.
    pub fn store(sequence: &MoveSequence) -> Option<Self> {
        let windows = sequence.windows?;
        let action = |it: &Action| StoredAction(it.first, it.last, it.what);
        Some(Self {
            kind: KINDS.iter().position(|it| *it == sequence.kind)? as u8,
            heights: sequence.heights.clone(),
            gates: convert(&sequence.gates),
            actions: sequence.actions.iter().map(action).collect(),
            takeoff: windows.takeoff.into(),
            landing: windows.landing.into(),
            range: windows.range,
        })
    }

    pub fn load(self) -> Option<MoveSequence> {
        let action = |StoredAction(first, last, what)| Action { first, last, what };
        Some(MoveSequence {
            kind: *KINDS.get(usize::from(self.kind))?,
            heights: self.heights,
            gates: convert(self.gates).into(),
            actions: self.actions.into_iter().map(action).collect(),
            windows: Some(Windows {
                takeoff: self.takeoff.into(),
                landing: self.landing.into(),
                range: self.range,
            }),
            ends_on_ladder: false,
        })
    }
}
