//! One physics tick of `ClickToMove`: read the engine, step the core, apply the result, emit signals.

use crate::support::reentry::Reentrant;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use surefoot_topdown::mover::{Body, Outcome};
use surefoot_topdown::space::{Vec3, flat, is_in_world};

use super::ClickToMove;
use super::overlay::PathOverlay;
use crate::support::monitors;
use crate::topdown::checks::Checks;
use crate::topdown::convert::{to_core, to_engine};
use crate::topdown::executors::{Executor, PredictedMovementExecutor, Rest, slide};

/// A move of gravity alone that shifts the body less than this has found it standing.
const STANDING: f64 = 1e-4;

impl ClickToMove {
    pub(super) fn tick(&mut self) {
        if self.sleeps() {
            return self.report_speed();
        }
        self.find_parts();
        self.check_parts();
        let Some(parts) = self.parts() else {
            return self.cut_short(Outcome::Unreachable);
        };
        let delta = parts.body.get_physics_process_delta_time();
        if !delta.is_normal() || delta < 0.0 {
            return;
        }
        let stopwatch = monitors::begin_agent_tick();
        self.tell_executor();
        let outcome = match self.executor() {
            Some(Executor::Predicted(executor)) => self.tick_predicted(executor, delta),
            Some(Executor::ClientAuth(executor)) if !executor.clone().bind_mut().is_owner() => {
                self.cut_short(Outcome::Cancelled);
                None
            }
            _ => self.step(delta),
        };
        // Before any handler runs, since one may give the next order.
        let ending = outcome.map(|outcome| (outcome, self.on_arrived.take()));
        if let Some(parts) = &self.parts {
            self.speedometer
                .measure(to_core(parts.body.get_global_position()), delta);
        }
        self.redraw();
        drop(stopwatch);
        if let Some((outcome, on_arrived)) = ending {
            self.announce(outcome, on_arrived);
        }
        self.report_speed();
    }

    /// The whole tick of an offline unit that stands still, as most units do most of the time.
    fn sleeps(&mut self) -> bool {
        let is_idle =
            !self.core.has_order() && self.overlay.is_none() && self.speedometer.is_still();
        let parts = self.parts.as_ref().filter(|it| is_idle && it.is_local());
        let (Some(parts), Some(rest)) = (parts, &mut self.rest) else {
            return false;
        };
        if !rest.goes_on(parts.body.get_global_position()) {
            self.rest = None;
        }
        self.rest.is_some()
    }

    fn report_speed(&mut self) {
        if self.base().has_connections(&self.speed_signal) {
            let (signal, speed) = (self.speed_signal.clone(), self.speedometer.speed());
            self.base_mut().emit_signal(&signal, vslice![speed]);
        }
    }

    /// Ends any order before its time.
    pub(super) fn cut_short(&mut self, outcome: Outcome) {
        self.orders += 1;
        (self.pending, self.is_untold) = (None, false);
        let on_arrived = self.on_arrived.take();
        if self.core.stop() {
            self.announce(outcome, on_arrived);
        }
    }

    fn announce(&mut self, outcome: Outcome, on_arrived: Option<Callable>) {
        let _alive = self.keep_alive();
        if outcome.is_arrival() {
            self.signals().arrived().emit();
            if let Some(callback) = on_arrived.filter(|it| {
                it.is_valid() && !crate::support::reentry::is_freed(self.base().instance_id())
            }) {
                let _reentrant = (self.keep_alive(), self.base_mut());
                callback.call(&[]);
            }
        }
        self.signals().move_finished().emit(outcome as i32);
    }

    fn tick_predicted(
        &mut self,
        mut executor: Gd<PredictedMovementExecutor>,
        delta: f64,
    ) -> Option<Outcome> {
        let turn = executor.bind_mut().begin_tick(delta);
        if let Some(position) = turn.jump {
            self.speedometer.note_jump(position);
            self.replan();
        }
        if turn.is_corrected {
            self.core.excuse();
        }
        if let Some(outcome) = turn.ending {
            self.cut_short(outcome);
        }
        // Scripts run between these calls, and any of them may take the executor away.
        for _ in 0..turn.steps {
            let command = self.predicted()?.bind_mut().begin_step();
            match command.map(|it| it.goal) {
                Some(Some(goal)) => {
                    (self.orders, self.on_arrived) = (self.orders + 1, None);
                    self.core.move_to(goal);
                }
                Some(None) => self.cut_short(Outcome::Cancelled),
                None => {}
            }
            let outcome = self.step(delta);
            if let (Some(mut executor), Some(parts)) = (self.predicted(), self.parts()) {
                let position = to_core(parts.body.get_global_position());
                executor
                    .bind_mut()
                    .end_step(position, outcome, self.core.has_order());
            }
            if outcome.is_some() {
                return outcome;
            }
        }
        None
    }

    fn step(&mut self, delta: f64) -> Option<Outcome> {
        let transform = self.parts()?.body.get_global_transform();
        if !self.core.has_order()
            && self
                .rest
                .as_mut()
                .is_some_and(|it| it.goes_on(transform.origin))
        {
            return None;
        }
        self.rest = None;
        let position = to_core(transform.origin);
        if !is_in_world(position) {
            self.complain("position", "its body's position is not finite, or is over 1,000 km from the origin. Teleport it back");
            return self.core.stop().then_some(Outcome::Unreachable);
        }
        self.serve_request(delta);
        let is_grounded = match self.scripted_executor() {
            Some(executor) => self
                .call_executor(executor, "is_grounded", &[])
                .booleanize(),
            None => self.parts()?.body.is_on_floor(),
        };
        self.landing.observe(is_grounded, delta);
        let parts = self.parts()?;
        let mut body = parts.body.clone();
        let state = Body {
            position,
            origin_height: parts.origin_height,
            forward: flat(to_core(-transform.basis.col_c())).normalize_or_zero(),
            is_grounded,
        };
        let top_speed = self.modifiers.apply(self.move_speed) * self.speed_multiplier;
        let motion = self
            .core
            .step(&state, top_speed, &self.checked_tuning(), delta);
        if let Some(yaw) = motion.yaw {
            let rotation = Vector3 {
                y: yaw as f32,
                ..body.get_global_rotation()
            };
            let _reentrant = (self.keep_alive(), self.base_mut());
            body.set_global_rotation(rotation);
        }
        self.carry_out(body, position, motion.displacement, delta);
        motion.outcome
    }

    fn scripted_executor(&self) -> Option<Gd<Node>> {
        match self.executor()? {
            Executor::Scripted(it) => Some(it),
            _ => None,
        }
    }

    fn carry_out(
        &mut self,
        mut body: Gd<CharacterBody3D>,
        from: Vec3,
        displacement: Vec3,
        delta: f64,
    ) {
        if let Some(executor) = self.scripted_executor() {
            self.call_executor(executor, "move", vslice![to_engine(displacement)]);
            return;
        }
        let reentrant = (self.keep_alive(), self.base_mut());
        slide::slide(&mut body, to_engine(displacement), delta);
        drop(reentrant);
        if !self.core.has_order() && (displacement.y == 0.0 || body.is_on_floor()) {
            let position = body.get_global_position();
            if to_core(position).distance(from) < STANDING {
                self.rest = Rest::begin(&mut body, position);
            }
        }
    }

    fn redraw(&mut self) {
        let Some(parts) = self
            .parts
            .as_ref()
            .filter(|_| self.debug_draw && self.core.has_order())
        else {
            self.overlay = None;
            return;
        };
        if let Some(world) = parts.body.get_world_3d() {
            let feet = to_core(parts.body.get_global_position()) - Vec3::Y * parts.origin_height;
            let overlay = self
                .overlay
                .get_or_insert_with(|| PathOverlay::new(world.get_scenario()));
            overlay.draw(feet, self.core.points_ahead());
        }
    }
}
