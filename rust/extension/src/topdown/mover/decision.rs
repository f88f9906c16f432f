//! The part of a tick that only reads the engine, and so runs no script.

use surefoot_topdown::mover;
use surefoot_topdown::space::{Vec2, Vec3};
use surefoot_topdown::tuning::Tuning;
use surefoot_topdown::unit::{Settings, Step, Surroundings};

use super::{MoverState, Properties};
use crate::topdown::body::Body;
use crate::topdown::executors::Executor;

/// A move of gravity alone that shifts the body less than this has found it standing.
pub const STANDING: f64 = 1e-4;

/// What holds for one unit in one tick.
pub struct Tick {
    pub properties: Properties,
    pub tuning: Tuning,
    pub delta: f64,
    /// The server is moving it.
    pub is_held: bool,
    pub is_grounded: bool,
}

impl MoverState {
    /// Whether it stands as it stood, and so needs no step.
    pub(super) fn rests(&mut self, holds_position: bool) -> bool {
        let Some(parts) = &mut self.parts else {
            return false;
        };
        let habitat = &parts.habitat;
        let feet = parts.position - Vec3::Y * habitat.origin_height;
        let goes_on = parts.rest.as_mut().is_some_and(|rest| {
            self.unit.doze(
                &mut habitat.membership.world.lock().crowd,
                habitat.membership.agent,
                feet,
                holds_position,
            ) && habitat.shift == Vec3::ZERO
                && parts.body.position() == parts.position
                && match (rest, &mut parts.body) {
                    (Some(rest), Body::Character3D(body)) => rest.goes_on(body),
                    _ => true,
                }
        });
        if !goes_on {
            parts.rest = None;
        }
        goes_on
    }

    pub(super) fn aim_at_target(&mut self, delta: f64) {
        let Some(parts) = self.parts.as_ref().filter(|_| self.unit.is_following()) else {
            return;
        };
        let target = self
            .target
            .as_ref()
            .and_then(|it| it.locate(parts.habitat.radius, parts.habitat.mask));
        // Only a tick ends an order, so that it can be awaited.
        if target.is_some() || delta > 0.0 {
            self.unit.prepare(
                parts.position - Vec3::Y * parts.habitat.origin_height,
                target,
                delta,
            );
        }
    }

    /// Steps the core, for a body that is at `position` and faces `forward`.
    pub(super) fn decide(
        &mut self,
        (position, forward): (Vec3, Vec2),
        tick: &Tick,
    ) -> Option<Step> {
        let parts = self.parts.as_mut().filter(|it| it.is_current())?;
        if !parts.body.has_physics() {
            parts
                .habitat
                .stand_at(position - Vec3::Y * parts.habitat.origin_height);
        }
        let (properties, habitat) = (&tick.properties, &parts.habitat);
        if properties.rotate_body && tick.tuning.rotation_speed > 0.0 {
            self.unit.facing.set_direction(forward);
        }
        let (mut world, map) = (habitat.membership.world.lock(), habitat.map.lock());
        world.read_obstacles();
        Some(self.unit.step(&mut Surroundings {
            crowd: &mut world.crowd,
            agent: habitat.membership.agent,
            ground: &habitat.ground(&map).inset(position, habitat.radius),
            body: mover::Body {
                position,
                origin_height: habitat.origin_height,
                radius: habitat.radius,
                is_grounded: tick.is_grounded,
            },
            settings: Settings {
                top_speed: self.modifiers.apply(properties.move_speed)
                    * properties.speed_multiplier,
                tuning: tick.tuning,
                holds_position: properties.hold_position,
                can_leave_navmesh: properties.can_leave_navmesh,
                link_mode: properties.link_mode,
                is_confined: !parts.body.has_physics()
                    && !habitat.has_provider
                    && !matches!(parts.executor, Executor::Scripted(_)),
                is_held: tick.is_held,
            },
            dt: tick.delta,
        }))
    }

    /// The way to turn the body to, if the last step has changed that.
    pub(super) fn turn(&self, rotates_body: bool) -> Option<Vec2> {
        let facing = &self.unit.facing;
        (rotates_body && facing.has_turned()).then(|| facing.direction())
    }

    /// Where a move takes a node that has no physics.
    pub(super) fn glide(&self, from: Vec3, displacement: Vec3) -> Option<Vec3> {
        let (parts, to) = (self.parts()?, from + displacement.with_y(0.0));
        let origin_height = parts.habitat.origin_height;
        let off_mesh = || self.unit.height_toward_next_corner(from, to, origin_height);
        Some(to.with_y(parts.height_at(to).or_else(off_mesh).unwrap_or(to.y)))
    }
}
