//! One cycle of a mover, frame by frame.

use std::sync::atomic::{AtomicU64, Ordering};

use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Span, Transform, Vec2};
use crate::support::per_up::PerUp;
use crate::terrain::{Kind, Piece};

/// Seconds between two poses of a cycle, whatever the tick rate.
pub const FRAME: f64 = 1.0 / 60.0;
/// Cells a second. What goes faster has been put somewhere else, and has not swept the way there.
pub(super) const TELEPORT_SPEED: f64 = 60.0;
/// Frames that share one bounding box, so that a test can skip them together.
const SLICE: usize = 16;
/// Pixels by which a point may stray in a cycle and count as keeping still.
const STILL: f64 = 0.25;
/// Pixels between a body and a mover that it passes.
const ROOM: f64 = 0.75;
/// Pixels above the feet in which something solid is underfoot, and not in the way.
const SOLE: f64 = 0.2;
/// Pixels above the feet in which a one-way shape can catch a body.
const ANKLE: f64 = 1.5;

static SERIAL: AtomicU64 = AtomicU64::new(1);

/// Where a node is, and whether it collides or hurts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub transform: Transform,
    pub is_on: bool,
}

/// The colliders of a node that moves as a whole.
#[derive(Clone, Debug, PartialEq)]
pub struct MoverShape {
    /// In the world, with the node at `placed`, which can be inverted.
    pub pieces: Vec<Piece>,
    pub placed: Transform,
    /// Whether the engine takes along what stands on it.
    pub carries: bool,
    pub cell: f64,
}

/// A body, layer or hazard whose cycle is known.
#[derive(Debug)]
pub struct Mover {
    /// Tells it from all others, also from another cycle of the same node.
    pub(crate) serial: u64,
    /// The node that it is of, and the id of that node's [`crate::terrain::Platform`] if it is one.
    pub node: u64,
    /// Seconds.
    pub period: f64,
    /// All that it ever covers.
    pub(crate) sweep: Aabb,
    /// The shifts that it goes through, from where it is laid out.
    pub(crate) travel: Aabb,
    pub(crate) layers: u32,
    /// Pixels a second, along each axis.
    pub(crate) top_speed: Vec2,
    pub(crate) decks: Vec<Deck>,
    /// Whether it is always there, and is never put somewhere else.
    pub(crate) is_steady: bool,
    /// Laid out in the middle of its track.
    pub(crate) pieces: Vec<Piece>,
    pub(super) frames: Vec<Frame>,
    /// Takes a node's transform to that of the pieces.
    pub(super) unplace: Transform,
    slices: Vec<Aabb>,
    turns: bool,
    /// As in its [`MoverShape`].
    pub(super) carries: bool,
    pub(super) cell: f64,
    pub(super) turned: PerUp<Mover>,
}

/// A level top of a mover, where its pieces are laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Deck {
    pub span: Span,
    pub y: f64,
    pub layers: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// Of the pieces.
    pub pose: Pose,
    /// What they cover from this frame to the next. Empty while it is off.
    pub bounds: Aabb,
    /// Holds the move of every point of them to the next frame.
    pub step: Aabb,
    /// It is put somewhere else before the next frame.
    pub is_cut: bool,
}

impl PartialEq for Mover {
    fn eq(&self, other: &Self) -> bool {
        self.serial == other.serial
    }
}

impl MoverShape {
    /// Where its pieces are as they were read.
    pub fn bounds(&self) -> Aabb {
        bounds_of(&self.pieces)
    }

    /// The corners of its bounds, when the node is at `transform`.
    pub(super) fn corners(&self) -> impl Fn(&Transform) -> [Vec2; 4] + use<> {
        let unplace = self.placed.inverse();
        let local = (self.bounds().corners()).map(|it| unplace.transform_point2(it));
        move |transform| local.map(|it| transform.transform_point2(it))
    }
}

impl Mover {
    /// `poses` are the node's, evenly spread over `period` seconds. There must be at least one.
    pub fn new(node: u64, shape: &MoverShape, period: f64, poses: &[Pose]) -> Self {
        let corners = shape.bounds().corners();
        let unplace = shape.placed.inverse();
        let moves =
            |pose: &Pose| corners.map(|it| (pose.transform * unplace).transform_point2(it) - it);
        let turns = poses
            .iter()
            .filter(|pose| pose.is_on)
            .any(|pose| Aabb::around(moves(pose)).size().max_element() > STILL);
        let track = Aabb::around(poses.iter().map(|pose| moves(pose)[0]));
        let middle = crate::geometry::Convex::snapped(track.center());
        let unplace = unplace * Transform::from_translation(-middle);
        let pieces: Vec<Piece> = (shape.pieces.iter())
            .map(|piece| Piece {
                shape: piece.shape.translated(middle),
                ..*piece
            })
            .collect();

        let corners = corners.map(|it| it + middle);
        let seconds = period / poses.len() as f64;
        let frame = |(pose, next): (&Pose, &Pose)| {
            let [now, next] = [pose, next].map(|it| it.transform * unplace);
            let [from, to] =
                [now, next].map(|it| corners.map(|corner| it.transform_point2(corner)));
            let step = Aabb::around((0..4).map(|index| to[index] - from[index]));
            let is_cut = step.center().length() > TELEPORT_SPEED * shape.cell * seconds;
            let step = if is_cut { Aabb::EMPTY } else { step }.union(Aabb::at(Vec2::ZERO));
            let shifted = Transform::from_translation(from[0] - corners[0]);
            Frame {
                pose: Pose {
                    transform: if turns { now } else { shifted },
                    is_on: pose.is_on,
                },
                bounds: if pose.is_on {
                    Aabb::around(from).plus(step)
                } else {
                    Aabb::EMPTY
                },
                step,
                is_cut,
            }
        };
        let frames: Vec<Frame> = (poses.iter().zip(poses.iter().cycle().skip(1)))
            .map(frame)
            .collect();
        let cover = |frames: &[Frame]| {
            frames
                .iter()
                .fold(Aabb::EMPTY, |all, it| all.union(it.bounds))
        };
        let steps = frames
            .iter()
            .fold(Aabb::EMPTY, |all, it| all.union(it.step));
        let has_decks = !turns && (shape.carries || track.size().max_element() <= STILL);

        Self {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            node,
            period,
            sweep: cover(&frames),
            travel: track.plus(Aabb::at(-middle)),
            layers: pieces.iter().fold(0, |all, piece| all | piece.layers),
            top_speed: steps.max.max(-steps.min) / seconds,
            decks: if has_decks {
                decks_of(&pieces)
            } else {
                Vec::new()
            },
            is_steady: frames.iter().all(|it| it.pose.is_on && !it.is_cut),
            slices: frames.chunks(SLICE).map(cover).collect(),
            pieces,
            frames,
            unplace,
            turns,
            carries: shape.carries,
            cell: shape.cell,
            turned: PerUp::default(),
        }
    }

    /// Whether any of it hurts.
    pub fn is_hazard(&self) -> bool {
        self.pieces.iter().any(|piece| piece.kind == Kind::Hazard)
    }

    /// The outline of all that it covers in a cycle.
    pub fn sweep(&self) -> Aabb {
        self.sweep
    }

    /// The way that its middle takes, as one line for each stretch between two teleports.
    pub fn track(&self) -> Vec<Vec<Vec2>> {
        let middle = bounds_of(&self.pieces).center();
        let point = |frame: &Frame| frame.pose.transform.transform_point2(middle);
        (self.frames.split_inclusive(|frame| frame.is_cut))
            .map(|stretch| stretch.iter().map(point).collect())
            .collect()
    }

    /// How far it is from where it is laid out, at this share of its cycle.
    pub(crate) fn shift_at(&self, phase: f64) -> Vec2 {
        let place = (phase - phase.floor()) * self.frames.len() as f64;
        let index = (place as usize).min(self.frames.len() - 1);
        let frame = &self.frames[index];
        frame.pose.transform.translation
            + (frame.step.min + frame.step.max) * (place - index as f64)
    }

    /// The frames that a range of phases takes in.
    pub(super) fn frames_in(&self, phases: Span) -> impl Iterator<Item = &Frame> {
        let count = self.frames.len();
        let [first, last] = [phases.lo, phases.hi].map(|it| (it * count as f64).floor() as i64);
        let (before, after) = self
            .frames
            .split_at(first.rem_euclid(count as i64) as usize);
        after
            .iter()
            .chain(before)
            .take((last - first + 1).max(1) as usize)
    }

    /// Whether it can be stood on all through these phases.
    pub(crate) fn holds(&self, phases: Span) -> bool {
        self.is_steady || self.frames_in(phases).all(|it| it.pose.is_on && !it.is_cut)
    }

    /// Whether it is off all through these phases.
    pub(crate) fn is_off(&self, phases: Span) -> bool {
        !self.is_steady && self.frames_in(phases).all(|it| !it.pose.is_on)
    }

    /// Whether a body that fills `body` is hurt or pushed at any of these phases.
    pub(crate) fn touches(&self, body: Aabb, mask: u32, phases: Span) -> bool {
        self.is_near(body, mask)
            && self
                .frames_in(phases)
                .any(|it| self.frame_touches(it, body, mask))
    }

    /// The same, at any time.
    pub(crate) fn ever_touches(&self, body: Aabb, mask: u32) -> bool {
        let near = body.grown(Vec2::splat(ROOM));
        self.is_near(body, mask)
            && (self.frames.chunks(SLICE).zip(&self.slices))
                .filter(|(_, bounds)| bounds.overlaps(near))
                .any(|(frames, _)| frames.iter().any(|it| self.frame_touches(it, body, mask)))
    }

    pub(crate) fn is_near(&self, body: Aabb, mask: u32) -> bool {
        self.layers & mask != 0 && self.sweep.overlaps(body.grown(Vec2::splat(ROOM)))
    }

    /// Gives `blocked` the ranges of x that it takes up at the heights of `body`, at these phases.
    pub(crate) fn block(
        &self,
        body: Aabb,
        mask: u32,
        phases: Span,
        is_rising: bool,
        mut blocked: impl FnMut(Span),
    ) {
        for frame in self.frames_in(phases) {
            self.extents(frame, body, mask, is_rising)
                .for_each(&mut blocked);
        }
    }

    fn frame_touches(&self, frame: &Frame, body: Aabb, mask: u32) -> bool {
        self.extents(frame, body, mask, false)
            .any(|extent| extent.overlaps(body.x()))
    }

    fn extents(
        &self,
        frame: &Frame,
        body: Aabb,
        mask: u32,
        is_rising: bool,
    ) -> impl Iterator<Item = Span> {
        let is_near = frame.bounds.overlaps(body.grown(Vec2::splat(ROOM)));
        let pieces = if is_near { &self.pieces[..] } else { &[] };
        let Frame { pose, step, .. } = *frame;
        pieces.iter().filter_map(move |piece| {
            let heights = heights_at_risk(piece, body.y(), mask, is_rising)?;
            let band = Span::new(heights.lo - step.max.y, heights.hi - step.min.y);
            let extent = if self.turns {
                piece.shape.x_extent_at(&pose.transform, band)?
            } else {
                let shift = pose.transform.translation;
                piece
                    .shape
                    .x_extent(band.shifted(-shift.y))?
                    .shifted(shift.x)
            };
            Some(Span::new(extent.lo + step.min.x, extent.hi + step.max.x).grown(ROOM))
        })
    }
}

/// The part of a body's `heights` that `piece` must keep out of, if any.
pub(crate) fn heights_at_risk(
    piece: &Piece,
    heights: Span,
    mask: u32,
    is_rising: bool,
) -> Option<Span> {
    match piece.kind {
        _ if piece.layers & mask == 0 => None,
        Kind::Hazard | Kind::Spring { .. } => Some(heights.grown(ROOM)),
        Kind::OneWay { .. } if !piece.kind.is_turned() => {
            let ankles = (heights.hi - ANKLE).min(heights.middle());
            (!is_rising).then_some(Span::new(ankles, heights.hi - SOLE))
        }
        Kind::Solid | Kind::Blocker | Kind::OneWay { .. } => {
            Some(Span::new(heights.lo - ROOM / 2.0, heights.hi - SOLE))
        }
    }
}

fn bounds_of(pieces: &[Piece]) -> Aabb {
    (pieces.iter()).fold(Aabb::EMPTY, |all, piece| all.union(piece.shape.bounds()))
}

/// Tops that are level with each other and touch are one deck.
fn decks_of(pieces: &[Piece]) -> Vec<Deck> {
    let top_of = |piece: &Piece| {
        let (a, b) =
            (piece.shape.edges()).find(|(a, b)| b.x > a.x + 1.0 && (b.y - a.y).abs() < 0.02)?;
        Some(Deck {
            span: Span::new(a.x, b.x),
            y: a.y.min(b.y),
            layers: piece.layers,
        })
    };
    let mut decks: Vec<Deck> = (pieces.iter().filter(|it| it.kind.is_floor()))
        .filter_map(top_of)
        .collect();
    sort_by(&mut decks, |a, b| {
        a.y.total_cmp(&b.y).then(a.span.lo.total_cmp(&b.span.lo))
    });
    decks.dedup_by(|next, run| {
        let joins =
            next.layers == run.layers && next.y - run.y < 0.02 && next.span.gap(run.span) < 0.1;
        if joins {
            run.span = run.span.union(next.span);
        }
        joins
    });
    decks
}
