//! Moves a body through the terrain with no engine, as Godot's `move_and_slide` would.

use crate::geometry::{Aabb, Convex, Vec2};
use crate::terrain::{Kind, PlatformState, Terrain};
use crate::walker::Walker;

use super::motion::{Body, Motion, StepContext};

/// Pixels that it keeps from what it touches.
const SKIN: f64 = 0.01;
/// Faces that one move can slide along.
const MAX_SLIDES: usize = 4;
/// A one-way shape stops a body at the faces that look along its up by more than this cosine.
const ONE_WAY_FACING: f64 = 0.01;

/// A body with the walker's outline, which the terrain and its platforms stop and carry.
#[derive(Clone, Debug, Default)]
pub struct KinematicMotor {
    pub body: Body,
    /// The platform that it stands on, as it was after the last move.
    platform: Option<PlatformState>,
    /// The same for a learned mover: its serial, and its shift.
    mover: Option<(u64, Vec2)>,
}

/// Something that stops the body, grown by its outline so that the feet are a point.
struct Collider {
    shape: Convex,
    kind: Kind,
    platform: Option<PlatformState>,
    mover: Option<(u64, Vec2)>,
}

struct Contact<'a> {
    /// The share of the move that was free.
    share: f64,
    normal: Vec2,
    collider: &'a Collider,
}

impl KinematicMotor {
    pub fn at(feet: Vec2) -> Self {
        Self {
            body: Body {
                feet,
                ..Body::default()
            },
            ..Self::default()
        }
    }

    /// Carries out `motion`. The platforms in `context` have already made this tick's move.
    pub fn apply(&mut self, motion: &Motion, terrain: &Terrain, context: &StepContext) -> Body {
        let walker = context.walker;
        let carried = self
            .platform
            .take()
            .and_then(|before| Some(context.platform(before.id)?.top_center - before.top_center));
        let moment = terrain.moment();
        let borne =
            (self.mover.take().zip(moment.as_ref())).and_then(|((serial, before), moment)| {
                Some(moment.find(serial).filter(|it| it.pose.is_on)?.shift() - before)
            });
        let mut feet = self.body.feet + carried.or(borne).unwrap_or_default();
        let is_crouched = walker.crouch.as_ref().is_some_and(|crouch| {
            motion.crouches || (self.body.is_crouched && !crouch.has_headroom(terrain, feet))
        });
        let context = &StepContext {
            walker: walker.in_stance(is_crouched),
            ..*context
        };
        let on_belt = if carried.or(borne).is_none() {
            self.body.carry
        } else {
            Vec2::ZERO
        };
        let mut way = (motion.velocity + on_belt) * motion.duration;
        let reach = way.abs() + motion.lift + motion.snap + 1.0;
        let colliders = colliders(Aabb::at(feet).grown(reach), terrain, context);
        let in_the_way =
            || (colliders.iter()).filter(|it| !(motion.passes_one_way && it.kind.is_one_way()));
        let is_floor = |normal: Vec2| -normal.y >= walker.floor_angle().cos();

        for collider in in_the_way() {
            feet += collider.way_out(feet).unwrap_or_default();
        }
        let lift = Vec2::NEG_Y * motion.lift;
        feet += lift * first_contact(in_the_way(), feet, lift).map_or(1.0, |it| it.share);

        let (mut velocity, mut floor) = (motion.velocity, None);
        for _ in 0..MAX_SLIDES {
            let Some(contact) = first_contact(in_the_way(), feet, way) else {
                feet += way;
                break;
            };
            feet += way * contact.share;
            way *= 1.0 - contact.share;
            let mut normal = contact.normal;
            if is_floor(normal) {
                floor = Some(contact.collider);
                // Falling onto a slope does not slide the body down it.
                way.y = way.y.min(0.0);
                velocity.y = 0.0;
            } else {
                // A steep face is not walked up.
                if normal.y < 0.0 && self.body.on_floor && motion.snap > 0.0 {
                    normal = Vec2::X * normal.x.signum();
                }
                velocity -= normal * velocity.dot(normal).min(0.0);
            }
            way -= normal * way.dot(normal).min(0.0);
        }
        if motion.snap > 0.0 {
            let down = Vec2::Y * motion.snap;
            let below = first_contact(colliders.iter(), feet, down);
            if let Some(contact) = below.filter(|it| is_floor(it.normal)) {
                feet += down * contact.share;
                (floor, velocity.y) = (Some(contact.collider), 0.0);
            }
        }
        self.platform = floor.and_then(|it| it.platform);
        self.mover = floor.and_then(|it| it.mover);
        let belt = || {
            terrain.belt_under(
                walker.outline.bounds().plus(Aabb::at(feet)),
                walker.spec().mask,
            )
        };
        let drift = match (floor, self.mover) {
            (None, _) => Vec2::ZERO,
            (Some(_), Some(_)) => borne.unwrap_or_default() / context.dt,
            (Some(_), None) => Vec2::X * belt(),
        };
        self.body = Body {
            feet,
            velocity,
            carry: self.platform.map_or(drift, |it| it.velocity),
            on_floor: floor.is_some(),
            is_crouched,
        };
        self.body
    }
}

/// All that can stop feet that stay within `area`.
fn colliders(area: Aabb, terrain: &Terrain, context: &StepContext) -> Vec<Collider> {
    let Walker { outline, .. } = context.walker;
    let (mask, reflected) = (context.walker.spec().mask, outline.reflected());
    let pieces = (terrain.pieces_in(area.plus(outline.bounds()), mask))
        .filter(|piece| !piece.kind.is_keep_out())
        .map(|piece| Collider {
            shape: piece.shape.plus(&reflected),
            kind: piece.kind,
            platform: None,
            mover: None,
        });
    let platforms = (terrain.platforms().iter())
        .filter(|platform| platform.layers & mask != 0)
        .filter_map(|platform| {
            let state = context.platform(platform.id)?;
            Some(Collider {
                shape: platform
                    .outline
                    .translated(state.top_center)
                    .plus(&reflected),
                kind: Kind::Solid,
                platform: Some(*state),
                mover: None,
            })
        });
    let moment = terrain.moment();
    let running = (moment.iter().flat_map(|it| &it.running)).filter(|it| {
        it.mover.is_near(area.plus(outline.bounds()), mask)
            && context.platform(it.mover.node).is_none()
    });
    let movers = running.flat_map(|running| {
        let pieces = running
            .pieces()
            .filter(|it| it.kind != Kind::Hazard && it.layers & mask != 0);
        pieces.map(|piece| Collider {
            shape: piece.shape.plus(&reflected),
            kind: piece.kind,
            platform: None,
            mover: Some((running.mover.serial, running.shift())),
        })
    });
    pieces.chain(platforms).chain(movers).collect()
}

fn first_contact<'a>(
    colliders: impl Iterator<Item = &'a Collider>,
    from: Vec2,
    way: Vec2,
) -> Option<Contact<'a>> {
    (colliders.filter_map(|collider| collider.contact(from, way)))
        .min_by(|a, b| a.share.total_cmp(&b.share))
}

impl Collider {
    /// Each face's outward normal, and how far outside it `point` is.
    fn faces(&self, point: Vec2) -> impl Iterator<Item = (Vec2, f64)> {
        self.shape.edges().map(move |(a, b)| {
            let normal = -(b - a).normalize().perp();
            (normal, normal.dot(point - a))
        })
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

    fn way_out(&self, feet: Vec2) -> Option<Vec2> {
        let (normal, outside) = self.faces(feet).max_by(|a, b| a.1.total_cmp(&b.1))?;
        (outside < 0.0 && -outside <= self.depth_at(normal)?).then(|| normal * (SKIN - outside))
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
