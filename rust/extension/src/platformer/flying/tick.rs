//! One physics tick of `FlyingAgent2D`: read the engine, step the core, apply the result, emit signals.

use godot::prelude::*;
use surefoot_platformer::agent::Event;

use super::FlyingAgent2D;
use crate::platformer::graph::drawing;
use crate::support::overlay::Overlay;
use crate::support::reentry::Reentrant;

impl FlyingAgent2D {
    pub fn emit_events(&mut self) {
        // The events of a call from another thread wait for the next tick.
        if !godot::init::is_main_thread() && !crate::support::threads::can_access(&self.node()) {
            return;
        }
        let _alive = self.keep_alive();
        while let Some(event) = self.core.next_event() {
            let mut signals = self.signals();
            match event {
                Event::Finished(outcome) => signals.move_finished().emit(outcome as i32),
                Event::StateChanged(state) => signals.state_changed().emit(state as i32),
                Event::FacingChanged(direction) => {
                    signals.facing_changed().emit(i32::from(direction))
                }
                Event::LinkStarted(_) | Event::Jumped | Event::Landed => {}
            }
        }
    }

    pub(super) fn drive(&mut self, _fit: &(), delta: f64) {
        let offset = self.feet_offset();
        let Some(controls) = &mut self.controls else {
            return;
        };
        let feet = controls.origin() + offset;
        if !feet.is_finite() {
            self.core.sit_out(delta);
            let message = "its body's position is not finite. Look for a division by zero in the script that sets it";
            return self.warnings.once(&self.node(), "body", message);
        }
        if let Some(velocity) = controls.push() {
            self.core.set_velocity(velocity);
        }
        let target = self
            .core
            .is_following()
            .then(|| self.quarry.read())
            .flatten();
        let tick = self.fitting.tick(delta, self.speed_multiplier, target);
        let step = self.core.step(feet, &tick);
        let has_collided = controls.fly(step / delta, tick.profile.pass_through_one_way);
        self.core
            .observe(feet, step, controls.origin() + offset, has_collided, &tick);
        if self.core.is_at_rest() {
            controls.halt();
        }
    }

    pub(super) fn redraw(&mut self, _fit: &()) {
        let Some((body, air)) = self
            .debug_draw
            .then(|| self.body().zip(self.air()))
            .flatten()
        else {
            self.overlay = None;
            return;
        };
        let path = self.current_path();
        let overlay = self
            .overlay
            .get_or_insert_with(|| Overlay::new(body.get_canvas()));
        overlay.clear();
        drawing::draw_path(&path, air.terrain().cell_size(), overlay);
    }
}
