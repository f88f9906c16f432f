//! Moves a body through the terrain with no engine, as Godot's `move_and_slide` would.

use std::sync::Arc;

use crate::geometry::{Aabb, Vec2};
use crate::graph::Graph;
use crate::terrain::{PlatformState, Terrain};

use super::motion::{Body, Motion, StepContext};
use super::surroundings::{MAX_SLIDES, Surroundings, first_contact, moving_colliders};

/// A body with the walker's outline, which the terrain and its platforms stop and carry.
#[derive(Clone, Debug, Default)]
pub struct KinematicMotor {
    pub body: Body,
    /// The platform that it stands on, as it was after the last move.
    platform: Option<PlatformState>,
    /// The same for a learned mover: its serial, and its shift.
    mover: Option<(u64, Vec2)>,
    surroundings: Surroundings,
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
        self.surroundings.forget();
        self.move_through(motion, terrain, context)
    }

    /// The same for the walker of `graph`. It is quicker, since it keeps what is near from tick to tick.
    pub fn apply_on(&mut self, motion: &Motion, graph: &Arc<Graph>, context: &StepContext) -> Body {
        if self.surroundings.enter(graph) {
            self.body.feet = graph.unburied(self.body.feet);
        }
        self.move_through(motion, graph.terrain(), context)
    }

    /// Puts the feet somewhere else, on nothing.
    pub fn place(&mut self, feet: Vec2) {
        (self.body.feet, self.body.carry, self.body.on_floor) = (feet, Vec2::ZERO, false);
        (self.platform, self.mover) = (None, None);
        self.surroundings.forget();
    }

    fn move_through(&mut self, motion: &Motion, terrain: &Terrain, context: &StepContext) -> Body {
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
        let (area, mask) = (Aabb::at(feet).grown(reach), walker.spec().mask);
        let outline = &context.walker.outline;
        let moving = moving_colliders(
            area,
            terrain,
            moment.as_deref(),
            context.platforms,
            outline,
            mask,
        );
        let colliders = self
            .surroundings
            .near(area, terrain, outline, mask, &moving);
        let in_the_way = || {
            (colliders.iter().copied())
                .filter(|it| !(motion.passes_one_way && it.kind.is_one_way()))
        };
        let is_floor = |normal: Vec2| normal.y == -1.0 || -normal.y >= walker.floor_angle().cos();

        for collider in in_the_way() {
            feet += collider.way_out(feet).unwrap_or_default();
        }
        if motion.lift != 0.0 {
            let lift = Vec2::NEG_Y * motion.lift;
            feet += lift * first_contact(in_the_way(), feet, lift).map_or(1.0, |it| it.share);
        }

        let (mut velocity, mut floor, aim) = (motion.velocity, None, feet + way);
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
            // Brushing the floor on the way down a slope leaves the body higher than it was sent.
            let lost = floor.map_or(0.0, |_| (aim.y - feet.y).max(0.0));
            let down = Vec2::Y * (motion.snap + lost);
            let below = first_contact(colliders.iter().copied(), feet, down);
            if let Some(contact) = below.filter(|it| is_floor(it.normal)) {
                feet += down * contact.share;
                (floor, velocity.y) = (Some(contact.collider), 0.0);
            }
        } else if floor.is_some() {
            // It may have slid on, off the corner that it came down on.
            let down = Vec2::Y * 2.0 * reach.x;
            floor = floor.filter(|_| first_contact(in_the_way(), feet, down).is_some());
        }
        self.platform = floor.and_then(|it| it.platform());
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
            (Some(_), None) if terrain.belts().is_empty() => Vec2::ZERO,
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
