//! One physics tick of `NavAgent2D`: read the engine, step the core, apply the result, emit signals.

use godot::prelude::*;
use surefoot_platformer::Walker;
use surefoot_platformer::agent::{Event, Map, Tick};
use surefoot_platformer::motor::StepContext;

use super::NavAgent2D;
use crate::platformer::graph::SlotState;
use crate::platformer::graph::drawing;
use crate::platformer::scene::DEFAULT_CELL_SIZE;
use crate::support::overlay::Overlay;
use crate::support::reentry::Reentrant;

/// Planned ticks that one engine tick may fly, which bounds the work at a huge `time_scale`.
const MAX_STEPS: usize = 32;

impl NavAgent2D {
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
                Event::LinkStarted(kind) => signals.link_started().emit(kind as i32),
                Event::Jumped => signals.jumped().emit(),
                Event::Landed => signals.landed().emit(),
            }
        }
    }

    pub(super) fn drive(&mut self, fit: &SlotState, delta: f64) {
        let map = map_of(fit);
        let feet = self.feet_offset();
        let decks = map
            .graph()
            .map(|graph| self.decks(graph))
            .unwrap_or_default();
        let Some(controls) = &mut self.controls else {
            return;
        };
        let graph = map.graph().map(|graph| &**graph);
        let fallback;
        let walker = match graph {
            Some(graph) => graph.walker(),
            None => {
                let spec = self.fitting.slot.as_ref().map(|slot| slot.spec.clone());
                fallback = Walker::without_graph(spec, DEFAULT_CELL_SIZE);
                &fallback
            }
        };
        controls.suit(
            walker,
            graph.map_or(DEFAULT_CELL_SIZE, |it| it.terrain().cell_size()),
        );
        controls.find_deck(feet, graph, &decks, delta);
        let mut tick = Tick {
            context: StepContext {
                dt: delta,
                walker,
                speed_multiplier: self.speed_multiplier,
                platforms: &decks,
            },
            map,
            target: self
                .core
                .is_following()
                .then(|| self.quarry.read())
                .flatten(),
        };
        let mut body = controls.read(feet);
        if !body.feet.is_finite() || !body.velocity.is_finite() {
            controls.halt();
            self.core.sit_out(delta);
            let message = "its body's position or velocity is not finite. Look for a division by zero in the script that sets it";
            return self.warnings.once(&self.node(), "body", message);
        }
        for _ in 0..MAX_STEPS {
            let motion = self.core.step(&body, &tick);
            let after = controls.apply(&motion, &body, feet, delta, graph);
            self.core.observe(body.feet, &motion, &after, &tick);
            body = after;
            tick.context.dt -= motion.duration;
            if tick.dt <= 0.0 || !self.core.is_on_arc() {
                break;
            }
        }
    }

    pub(super) fn redraw(&mut self, fit: &SlotState) {
        let shown = self
            .debug_draw
            .then(|| map_of(fit).graph().zip(self.body()));
        let Some((graph, body)) = shown.flatten() else {
            self.overlay = None;
            return;
        };
        let path = self.path(graph, true);
        let overlay = self
            .overlay
            .get_or_insert_with(|| Overlay::new(body.get_canvas()));
        overlay.clear();
        drawing::draw_path(&path, graph.terrain().cell_size(), overlay);
    }
}

fn map_of(state: &SlotState) -> Map<'_> {
    match state {
        SlotState::Ready(graph) => Map::Ready(graph),
        SlotState::Baking => Map::Baking,
        SlotState::Failed | SlotState::Abandoned => Map::Missing,
    }
}
