//! What can stop a body that has no physics, grown by its outline so that its feet are a point.

use std::any::Any;
use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use crate::geometry::{Aabb, Convex, Vec2};
use crate::mover::Moment;
use crate::terrain::{Kind, PlatformState, Terrain};

/// Pixels that a body keeps from what it touches.
const SKIN: f64 = 0.01;
/// Faces that one move can slide along.
pub(super) const MAX_SLIDES: usize = 4;
/// A one-way shape stops a body at the faces that look along its up by more than this cosine.
const ONE_WAY_FACING: f64 = 0.01;
/// Cells beyond a move in which the terrain is kept for the next moves.
const LOOKAHEAD: f64 = 2.0;

/// The fixed colliders around one body, kept until it leaves them.
#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings {
    /// The graph or the airspace that they are from.
    source: Option<Weak<dyn Any + Send + Sync>>,
    /// Where the feet can be for them to be all that there is, and the bounds of the outline.
    scope: Option<(Aabb, Aabb)>,
    fixed: Vec<Collider>,
}

/// Something that stops the body.
#[derive(Clone, Debug)]
pub(super) struct Collider {
    bounds: Aabb,
    /// Each face's outward normal, and how far along that it lies.
    faces: SmallVec<[(Vec2, f64); 4]>,
    pub kind: Kind,
    /// Boxed, since few have one.
    platform: Option<Box<PlatformState>>,
    /// A learned mover's serial, and its shift.
    pub mover: Option<(u64, Vec2)>,
}

/// Where a move meets a collider.
pub(super) struct Contact<'a> {
    /// The share of the move that was free.
    pub share: f64,
    pub normal: Vec2,
    pub collider: &'a Collider,
}

impl Surroundings {
    pub fn forget(&mut self) {
        (self.source, self.scope) = (None, None);
    }

    /// Keeps colliders for as long as they are from `source`. Says whether the last were from another.
    pub fn enter<T: Any + Send + Sync>(&mut self, source: &Arc<T>) -> bool {
        let is_known = (self.source.as_ref())
            .is_some_and(|it| std::ptr::addr_eq(it.as_ptr(), Arc::as_ptr(source)));
        if !is_known {
            let source: Weak<T> = Arc::downgrade(source);
            self.source = Some(source);
            self.scope = None;
        }
        !is_known
    }

    /// All that can stop feet that stay within `area`: the terrain, and then those in `moving`.
    pub fn near<'a>(
        &'a mut self,
        area: Aabb,
        terrain: &Terrain,
        outline: &Convex,
        mask: u32,
        moving: &'a [Collider],
    ) -> SmallVec<[&'a Collider; 8]> {
        let size = outline.bounds();
        if !(self.scope).is_some_and(|(known, old)| known.encloses(area) && old == size) {
            let cells = if self.source.is_some() {
                LOOKAHEAD
            } else {
                0.0
            };
            let known = area.grown(Vec2::splat(cells * terrain.cell_size()));
            let reflected = outline.reflected();
            self.scope = Some((known, size));
            self.fixed.clear();
            terrain
                .pieces_in(known.plus(size), mask)
                .filter(|piece| !piece.kind.is_keep_out())
                .for_each(|it| {
                    self.fixed
                        .push(Collider::new(&it.shape, &reflected, it.kind))
                });
        }
        let mut near = SmallVec::new();
        for collider in self.fixed.iter().chain(moving) {
            if collider.bounds.overlaps(area) {
                near.push(collider);
            }
        }
        near
    }
}

/// The platforms and learned movers that can stop feet that stay within `area`.
pub(super) fn moving_colliders(
    area: Aabb,
    terrain: &Terrain,
    moment: Option<&Moment>,
    states: &[PlatformState],
    outline: &Convex,
    mask: u32,
) -> Vec<Collider> {
    if states.is_empty() && moment.is_none() {
        return Vec::new();
    }
    let body = area.plus(outline.bounds());
    let state_of = |id: u64| states.iter().find(|it| it.id == id);
    let platforms = (terrain.platforms().iter())
        .filter(|platform| platform.layers & mask != 0)
        .filter_map(|platform| {
            let state = state_of(platform.id)?;
            let bounds = platform.outline.bounds().plus(Aabb::at(state.top_center));
            bounds.overlaps(body).then(|| {
                let shape = platform.outline.translated(state.top_center);
                Collider {
                    platform: Some(Box::new(*state)),
                    ..Collider::new(&shape, &outline.reflected(), Kind::Solid)
                }
            })
        });
    let running = (moment.iter().flat_map(|it| &it.running))
        .filter(|it| it.mover.is_near(body, mask) && state_of(it.mover.node).is_none());
    let movers = running.flat_map(|running| {
        let pieces = running
            .pieces()
            .filter(|it| it.kind != Kind::Hazard && it.layers & mask != 0);
        pieces.map(|piece| Collider {
            mover: Some((running.mover.serial, running.shift())),
            ..Collider::new(&piece.shape, &outline.reflected(), piece.kind)
        })
    });
    platforms.chain(movers).collect()
}

pub(super) fn first_contact<'a>(
    colliders: impl Iterator<Item = &'a Collider>,
    from: Vec2,
    way: Vec2,
) -> Option<Contact<'a>> {
    (colliders.filter_map(|collider| collider.contact(from, way)))
        .min_by(|a, b| a.share.total_cmp(&b.share))
}

impl Collider {
    fn new(shape: &Convex, reflected_outline: &Convex, kind: Kind) -> Self {
        let shape = shape.plus(reflected_outline);
        let face = |(a, b): (Vec2, Vec2)| {
            let normal = -(b - a).normalize().perp();
            (normal, normal.dot(a))
        };
        Self {
            bounds: shape.bounds(),
            faces: shape.edges().map(face).collect(),
            kind,
            platform: None,
            mover: None,
        }
    }

    pub fn platform(&self) -> Option<PlatformState> {
        self.platform.as_deref().copied()
    }

    /// The shortest move that takes `feet` out of it, if they are in it.
    pub fn way_out(&self, feet: Vec2) -> Option<Vec2> {
        self.bounds.overlaps(Aabb::at(feet)).then_some(())?;
        let (normal, outside) = self.faces(feet).max_by(|a, b| a.1.total_cmp(&b.1))?;
        (outside < 0.0 && -outside <= self.depth_at(normal)?).then(|| normal * (SKIN - outside))
    }

    /// Each face's outward normal, and how far outside it `point` is.
    fn faces(&self, point: Vec2) -> impl Iterator<Item = (Vec2, f64)> {
        (self.faces.iter()).map(move |(normal, offset)| (*normal, normal.dot(point) - offset))
    }

    /// How deep behind a face a body is still pushed out of it, or `None` if the face stops nothing.
    fn depth_at(&self, normal: Vec2) -> Option<f64> {
        match self.kind {
            Kind::OneWay { up, margin } => {
                let up = Vec2::new(up[0].into(), up[1].into());
                (normal.dot(up) > ONE_WAY_FACING).then_some(margin.into())
            }
            Kind::Solid | Kind::Blocker | Kind::Hazard | Kind::Spring { .. } => Some(f64::INFINITY),
        }
    }

    fn contact(&self, from: Vec2, way: Vec2) -> Option<Contact<'_>> {
        let (mut entry, mut exit, mut normal) = (f64::NEG_INFINITY, f64::INFINITY, Vec2::ZERO);
        for (face, outside) in self.faces(from) {
            let rate = face.dot(way);
            if rate < -1e-9 && -outside / rate > entry {
                (entry, normal) = (-outside / rate, face);
            } else if rate > 1e-9 {
                exit = exit.min(-outside / rate);
            } else if rate.abs() <= 1e-9 && outside >= 0.0 {
                return None;
            }
        }
        self.depth_at(normal)?;
        ((0.0..=1.0).contains(&entry) && entry < exit).then(|| Contact {
            share: (entry + SKIN / normal.dot(way)).max(0.0),
            normal,
            collider: self,
        })
    }
}
