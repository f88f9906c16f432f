//! One physics tick of a mover: read the engine, step the core, apply the result, emit signals.

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_topdown::mover::Outcome;
use surefoot_topdown::navmesh::Walkable;
use surefoot_topdown::space::{Vec3, flat, is_in_world, with_height};
use surefoot_topdown::tuning::Tuning;
use surefoot_topdown::unit::Step;

use super::decision::{STANDING, Tick};
use super::{Driver, Properties};
use crate::support::{monitors, threads};
use crate::topdown::body::{Body, Rest};
use crate::topdown::checks::Checks;
use crate::topdown::convert::Dimension;
use crate::topdown::executors::Executor;
use crate::topdown::tuning::MovementTuning;

/// A move that ends further than this from its aim has met something.
const PUSHED: f64 = 2e-3;
/// Physics can shake a body that stands on a floor up and down by this much, for ever.
const TREMOR: f64 = 5e-3;

impl Driver<'_> {
    /// Returns whether there is a speed to report.
    pub(super) fn tick(&mut self) -> bool {
        if !godot::init::is_main_thread() && !threads::can_access(&self.node()) {
            return false;
        }
        let frame = Engine::singleton().get_physics_frames();
        self.find_parts();
        if self.left_batch_at == Some(frame) {
            return false;
        }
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
        let holds_position = self.properties().hold_position;
        let is_local = |it: &Executor| matches!(it, Executor::Local(_) | Executor::NavMesh(_));
        self.parts()
            .is_some_and(|it| it.rest.is_some() && is_local(&it.executor))
            && self.overlay.is_none() != self.properties().debug_draw
            && self.outbox.is_empty()
            && self.unfinished.is_none()
            && self.speedometer.is_still()
            && self.rests(holds_position)
    }

    /// Returns whether the body has jumped across a link at once.
    pub(super) fn step(&mut self, delta: f64, is_held: bool, stands_fast: bool) -> bool {
        // Another unit's handler may have moved this one since.
        if let Some((step, from)) = self.unfinished.take().filter(|it| it.1 == self.position()) {
            self.carry_out(step, from, delta);
            return false;
        }
        let holds_position = self.properties().hold_position || stands_fast;
        if self.rests(holds_position) {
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
        let properties = Properties {
            hold_position: holds_position,
            ..properties
        };
        let tick = Tick {
            properties,
            tuning,
            delta,
            is_held,
            is_grounded,
        };
        let forward = self.parts().map(|it| it.body.forward());
        let Some(step) = forward.and_then(|it| self.decide((position, it), &tick)) else {
            return false;
        };
        self.carry_out(step, position, delta);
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

    fn carry_out(&mut self, step: Step, from: Vec3, delta: f64) -> Option<()> {
        let facing = self.turn(self.properties().rotate_body);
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
                Step::Fly(self.glide(from, displacement)?)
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
        let parts = self.parts.as_mut()?;
        parts.position = parts.body.position();
        if let Step::Slide(displacement) = step {
            self.keep_on_mesh(from + displacement);
        }
        let is_at_rest = self.unit.is_at_rest();
        let parts = self.parts.as_mut()?;
        let moved = parts.position - from;
        if is_at_rest && flat(moved).length() < STANDING && moved.y.abs() < TREMOR {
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

    /// Physics pushes a body out of another that has jumped or been put into it, and over any edge.
    fn keep_on_mesh(&mut self, aim: Vec3) -> Option<()> {
        let parts = self.parts.as_mut()?;
        let (push, habitat) = (flat(parts.position - aim), &parts.habitat);
        if push.length() < PUSHED || !parts.body.has_hit_character() {
            return None;
        }
        let feet = aim - Vec3::Y * habitat.origin_height;
        let allowed = habitat
            .map
            .lock()
            .ground(habitat.layers)
            .confine(feet, push);
        if allowed != push {
            parts.position += with_height(allowed - push, 0.0);
            let (mut body, position) = (parts.body.clone(), parts.position);
            self.call_out(|| body.set_position(position));
        }
        None
    }
}
