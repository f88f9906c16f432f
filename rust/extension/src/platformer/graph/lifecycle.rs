//! What `NavGraph2D` does as it enters the tree, on each tick, and as it leaves.

use godot::classes::Engine;
use godot::prelude::*;

use super::{NavGraph2D, registry};
use crate::support::editor_warnings;
use crate::support::monitors::Stopwatch;
use crate::support::reentry::Reentrant;

impl NavGraph2D {
    pub(super) fn enter(&mut self) {
        registry::add(self.base().instance_id());
        self.is_data_pending = true;
        if !Engine::singleton().is_editor_hint() {
            self.base_mut().set_physics_process_internal(true);
            self.bake_at_end_of_frame();
        }
    }

    /// Forgets the level, since the graph may be put into another one next.
    pub(super) fn leave(&mut self) {
        registry::remove(self.base().instance_id());
        self.review = Default::default();
        editor_warnings::post(self.base().instance_id(), Vec::new());
        self.links.set_root(None);
        self.forget_graphs();
        self.motion.clear();
    }

    pub(super) fn forget_graphs(&mut self) {
        self.cache = Default::default();
        self.reduced.clear();
        (self.listed, self.stored, self.queried) = Default::default();
        (self.watcher, self.overlay) = (None, None);
        (self.is_baked, self.events.is_due) = (false, false);
    }

    pub(super) fn tick(&mut self) {
        let _stopwatch = Stopwatch::start();
        let delta = self.base().get_physics_process_delta_time();
        self.cache.age(delta);
        self.update_reduced_bakes(delta);
        self.check_links();
        self.check_gravity_areas();
        if self.events.is_due {
            // A question from another thread has caused a bake.
            self.await_frame();
        }
        if let Some(terrain) = self.cache.terrain().cloned() {
            // Even with no agent about, so that the first knows how long a platform has been docked.
            let platforms = self.cache.platforms.clone();
            self.call_out(|| platforms.now(&terrain, delta));
        }
        // Slow motion is no reason to notice later.
        let real_time = 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
        if self.auto_rebake && self.is_baked && self.has_level_changed(real_time) {
            self.rebake(self.timing());
        }
        self.await_tick();
    }
}
