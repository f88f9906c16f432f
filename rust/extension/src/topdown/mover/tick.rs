//! One physics tick of a mover: read the engine, step the core, apply the result, emit signals.

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_topdown::mover::{self, Outcome};
use surefoot_topdown::space::{Vec3, is_in_world};
use surefoot_topdown::tuning::Tuning;
use surefoot_topdown::unit::{Settings, Step, Surroundings};

use super::Driver;
use crate::support::{monitors, threads};
use crate::topdown::body::{Body, Rest};
use crate::topdown::checks::Checks;
use crate::topdown::convert::Dimension;
use crate::topdown::executors::Executor;
use crate::topdown::tuning::MovementTuning;

/// A move of gravity alone that shifts the body less than this has found it standing.
const STANDING: f64 = 1e-4;

impl Driver<'_> {
    /// Returns whether there is a speed to report.
    pub(super) fn tick(&mut self) -> bool {
        if !godot::init::is_main_thread() && !threads::can_access(&self.node()) {
            return false;
        }
        let frame = Engine::singleton().get_physics_frames();
        self.find_parts();
        self.catch_up(frame);
        if self.sleeps() {
            return true;
        }
        self.check_parts();
        let Some(delta) = self
            .parts()
            .map(|it| it.habitat.membership.world.lock().delta)
        else {
            self.cut_short(Outcome::Unreachable);
            self.emit_events(0);
            return false;
        };
        if !delta.is_normal() || delta < 0.0 {
            return false;
        }
        let stopwatch = monitors::begin_agent_tick();
        self.tell_executor(None);
        match self.parts().map(|it| &it.executor) {
            Some(Executor::Predicted(executor)) => {
                self.tick_predicted(executor.clone(), delta);
            }
            Some(Executor::ClientAuth(executor)) if !executor.clone().bind_mut().is_owner() => {
                self.look_on(delta)
            }
            _ => {
                self.step(delta, false, false);
            }
        }
        if let Some(position) = self.parts.as_ref().map(|it| it.position) {
            self.speedometer.measure(position, delta);
        }
        self.redraw();
        drop(stopwatch);
        self.emit_events(0);
        true
    }

    pub(super) fn tuning(&self) -> Tuning {
        let tuning = MovementTuning::checked(self.tuning.as_ref(), || self.node());
        Tuning {
            gravity: self.dimension().pick(0.0, tuning.gravity),
            ..tuning
        }
    }

    pub(super) fn turns_body(&self, tuning: &Tuning) -> bool {
        self.properties().rotate_body && tuning.rotation_speed > 0.0
    }

    /// The whole tick of an offline unit that stands still, as most units do most of the time.
    fn sleeps(&mut self) -> bool {
        let is_local = |it: &Executor| matches!(it, Executor::Local(_) | Executor::NavMesh(_));
        self.parts()
            .is_some_and(|it| it.rest.is_some() && is_local(&it.executor))
            && self.overlay.is_none() != self.properties().debug_draw
            && self.outbox.is_empty()
            && self.speedometer.is_still()
            && self.rests(false)
    }

    /// Whether it stands as it stood, and so needs no step.
    fn rests(&mut self, stands_fast: bool) -> bool {
        let holds_position = stands_fast || self.properties().hold_position;
        let state = &mut **self;
        let Some(parts) = &mut state.parts else {
            return false;
        };
        let habitat = &parts.habitat;
        let feet = parts.position - Vec3::Y * habitat.origin_height;
        let goes_on = parts.rest.as_mut().is_some_and(|rest| {
            state.unit.doze(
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

    /// Returns whether the body has jumped across a link at once.
    pub(super) fn step(&mut self, delta: f64, is_held: bool, stands_fast: bool) -> bool {
        if self.rests(stands_fast) {
            return false;
        }
        let Some(position) = self.locate() else {
            return false;
        };
        self.aim_at_target(delta);
        self.notice_map_change(delta);
        self.serve_request(delta);
        let is_grounded = self.is_grounded();
        self.landing.observe(is_grounded, delta);
        let (properties, tuning) = (self.properties(), self.tuning());
        let turns_body = self.turns_body(&tuning);
        let state = &mut **self;
        let Some(parts) = state.parts.as_ref().filter(|it| it.is_current()) else {
            return false;
        };
        let habitat = &parts.habitat;
        if turns_body {
            state.unit.facing.set_direction(parts.body.forward());
        }
        let (mut world, map) = (habitat.membership.world.lock(), habitat.map.lock());
        world.read_obstacles();
        let step = state.unit.step(&mut Surroundings {
            crowd: &mut world.crowd,
            agent: habitat.membership.agent,
            ground: &map.ground(habitat.layers),
            body: mover::Body {
                position,
                origin_height: habitat.origin_height,
                radius: habitat.radius,
                is_grounded,
            },
            settings: Settings {
                top_speed: state.modifiers.apply(properties.move_speed)
                    * properties.speed_multiplier,
                tuning,
                holds_position: properties.hold_position || stands_fast,
                can_leave_navmesh: properties.can_leave_navmesh,
                link_mode: properties.link_mode,
                is_confined: !parts.body.has_physics()
                    && !habitat.has_provider
                    && !matches!(parts.executor, Executor::Scripted(_)),
                is_held,
            },
            dt: delta,
        });
        drop((world, map));
        self.carry_out(step, position, turns_body, delta);
        matches!(step, Step::Hop(_))
    }

    /// Where the body is, once its region has carried it.
    fn locate(&mut self) -> Option<Vec3> {
        let parts = self.parts_mut()?;
        let (position, shift) = (
            parts.body.position(),
            std::mem::take(&mut parts.habitat.shift),
        );
        if !is_in_world(position) {
            self.complain("position", "its body's position is not finite, or is over 1,000 km from the origin. Teleport it back");
            self.unit.end(Outcome::Unreachable);
            return None;
        }
        let is_untouched = std::mem::replace(&mut parts.position, position) == position;
        if !(parts.body.has_physics() || is_untouched && parts.habitat.is_height_known) {
            parts.measure_height(position);
        }
        match &parts.body {
            _ if shift == Vec3::ZERO || !is_untouched => Some(position),
            // The engine carries it in the move that is to come.
            Body::Character3D(it) => Some(if it.get_platform_velocity() == Vector3::ZERO {
                position
            } else {
                position + shift
            }),
            body => {
                let mut body = body.clone();
                parts.position += shift;
                self.call_out(|| body.set_position(position + shift));
                Some(position + shift)
            }
        }
    }

    pub(super) fn aim_at_target(&mut self, delta: f64) {
        let state = &mut **self;
        let Some(parts) = state.parts.as_ref().filter(|_| state.unit.is_following()) else {
            return;
        };
        let target = state
            .target
            .as_ref()
            .and_then(|it| it.locate(parts.habitat.radius, parts.habitat.mask));
        // Only a tick ends an order, so that it can be awaited.
        if target.is_some() || delta > 0.0 {
            state.unit.prepare(
                parts.position - Vec3::Y * parts.habitat.origin_height,
                target,
                delta,
            );
        }
    }

    fn is_grounded(&mut self) -> bool {
        match self.parts_mut().map(|it| (&it.executor, &mut it.body)) {
            Some((Executor::Scripted(it), body)) if body.dimension() == Dimension::Three => {
                let executor = it.clone();
                self.call_executor(executor, "is_grounded", &[])
                    .booleanize()
            }
            Some((_, body)) => body.is_grounded(true),
            None => true,
        }
    }

    fn carry_out(&mut self, step: Step, from: Vec3, turns_body: bool, delta: f64) -> Option<()> {
        let facing =
            (turns_body && self.unit.facing.has_turned()).then(|| self.unit.facing.direction());
        let (dimension, parts) = (self.dimension(), self.parts()?);
        let mut body = parts.body.clone();
        if let Executor::Scripted(executor) = parts.executor.clone() {
            self.call_out(|| facing.map(|it| body.turn_to(it)));
            let (method, argument) = match step {
                Step::Slide(displacement) => ("move", displacement),
                Step::Fly(to) => ("move", to - from),
                Step::Hop(to) => ("teleport", to),
                Step::Leave => return None,
            };
            self.parts()?;
            if let Step::Hop(to) = step {
                self.speedometer.expect_jump(to);
            }
            self.call_executor(executor, method, &[dimension.to_variant(argument)]);
            let parts = self.parts_mut()?;
            parts.position = parts.body.position();
            return None;
        }
        let step = match step {
            Step::Slide(displacement) if !body.has_physics() => {
                let to = from + displacement.with_y(0.0);
                Step::Fly(
                    to.with_y(
                        parts
                            .height_at(to)
                            .or_else(|| {
                                self.unit.height_toward_next_corner(
                                    from,
                                    to,
                                    parts.habitat.origin_height,
                                )
                            })
                            .unwrap_or(to.y),
                    ),
                )
            }
            step => step,
        };
        self.call_out(|| {
            if let Some(direction) = facing {
                body.turn_to(direction);
            }
            match step {
                _ if facing.is_some() && !body.is_in_tree() => {}
                Step::Slide(displacement) => body.slide(displacement, delta),
                Step::Fly(to) if body.has_physics() => body.fly(to, (to - from) / delta),
                Step::Fly(to) if to.distance(from) < STANDING => {}
                Step::Fly(to) => body.set_position(to),
                Step::Hop(to) => body.place(to),
                Step::Leave => {}
            }
        });
        if let Step::Hop(to) = step {
            self.speedometer.note_jump(to);
        }
        let is_at_rest = self.unit.is_at_rest();
        let parts = self.parts.as_mut()?;
        parts.position = parts.body.position();
        if is_at_rest && parts.position.distance(from) < STANDING {
            parts.rest = match (&mut parts.body, step) {
                (Body::Character3D(body), Step::Slide(it)) if it.y == 0.0 || body.is_on_floor() => {
                    Rest::begin(body).map(Some)
                }
                (Body::Character3D(_), _) => None,
                _ => Some(None),
            };
        }
        Some(())
    }
}
