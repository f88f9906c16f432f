//! When `NavGraph2D` bakes.

use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_platformer::terrain::Terrain;
use surefoot_platformer::{Graph, WalkerSpec};

use super::library::Library;
use super::review::Review;
use super::{NavGraph2D, Slot, SlotState, registry};
use crate::platformer::movement_profile::MovementProfile;
use crate::platformer::scene::runtime_tiles;
use crate::support::editor_warnings;
use crate::support::monitors::Stopwatch;
use crate::support::reentry::Reentrant;
use crate::support::threads;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    AtOnce,
    InBackground,
}

impl NavGraph2D {
    /// The slot for an agent. Once the first bake is past it is baked for, and if `is_urgent` at once.
    pub fn slot_for(&mut self, spec: WalkerSpec, user: &Gd<Node>, is_urgent: bool) -> Arc<Slot> {
        if is_urgent {
            self.need_terrain();
        }
        let slot = self.library.slot(spec, user);
        if matches!(slot.state(), SlotState::Baking) && (self.is_baked || is_urgent) {
            if is_urgent || self.pace() == Pace::AtOnce {
                self.library.bake_slot(&slot);
                self.report();
            } else {
                self.library.start(None);
            }
            // Whoever asked is in the middle of something, and must not be called back into.
            self.news.is_due |= self.is_baked;
            self.await_frame();
        }
        slot
    }

    pub fn terrain(&self) -> Option<&Arc<Terrain>> {
        self.library.terrain()
    }

    pub(super) fn graph_for_profile(
        &mut self,
        method: &str,
        profile: Option<Gd<MovementProfile>>,
    ) -> Option<Arc<Graph>> {
        // A baked graph answers with no look at the scene, and so on any thread.
        if !self.is_baked {
            self.is_usable(method).then(|| self.need_terrain())?;
        }
        let spec = self.box_spec(profile.as_ref())?;
        if self
            .queried
            .as_ref()
            .is_none_or(|slot| slot.spec != spec || slot.graph().is_none())
        {
            self.queried = Some(self.slot_for(spec, &self.node(), true));
        }
        self.queried.as_ref()?.graph()
    }

    pub(super) fn enter(&mut self) {
        registry::add(self.base().instance_id());
        self.is_data_pending = true;
        if !Engine::singleton().is_editor_hint() {
            self.base_mut().set_physics_process_internal(true);
            self.bake_at_end_of_frame();
        }
    }

    /// Wherever it is put next, the level around it may be another.
    pub(super) fn leave(&mut self) {
        registry::remove(self.base().instance_id());
        self.review = Review::default();
        editor_warnings::post(self.base().instance_id(), Vec::new());
        self.forget_graphs();
    }

    pub(super) fn forget_graphs(&mut self) {
        self.library = Library::default();
        self.reduced.clear();
        (self.listed, self.stored, self.queried) = Default::default();
        (self.watch, self.overlay) = (None, None);
        (self.is_baked, self.news.is_due) = (false, false);
    }

    /// So that terrain that scripts build in `_ready` is included.
    pub(super) fn bake_at_end_of_frame(&mut self) {
        if std::mem::replace(&mut self.awaits_end_of_frame, true) {
            return;
        }
        let bake = self.callable(|graph| {
            graph.awaits_end_of_frame = false;
            if graph.base().is_inside_tree() {
                graph.bake_unasked();
            }
        });
        bake.call_deferred(&[]);
    }

    fn bake_unasked(&mut self) {
        runtime_tiles::forget();
        let is_manual = self.bake_mode == Self::BAKE_MANUAL;
        let is_wanted = if self.is_data_pending && self.baked_data.is_some() {
            true
        } else if self.is_baked || self.library.is_baking() {
            // A script has been quicker, but the level may have grown since. It takes a second
            // round to come to new nodes.
            !is_manual && (self.has_level_changed(f64::MAX) || self.has_level_changed(f64::MAX))
        } else {
            !is_manual || self.was_asked
        };
        let is_awaited = self.library.is_baking() || !self.news.callbacks.is_empty();
        if is_wanted {
            self.rebake(if is_awaited {
                Pace::InBackground
            } else {
                self.pace()
            });
        }
    }

    pub(super) fn tick(&mut self) {
        let _stopwatch = Stopwatch::start();
        let delta = self.base().get_physics_process_delta_time();
        self.library.age(delta);
        self.tend_reduced(delta);
        if self.news.is_due {
            // A question from another thread has caused a bake.
            self.await_frame();
        }
        if let Some(terrain) = self.library.terrain().cloned() {
            // Even with no agent about, so that the first knows how long a platform has been docked.
            let decks = self.library.decks.clone();
            self.call_out(|| decks.now(&terrain, delta));
        }
        // Slow motion is no reason to notice later.
        let real_time = 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
        if self.auto_rebake && self.is_baked && self.has_level_changed(real_time) {
            self.rebake(self.pace());
        }
    }

    pub(super) fn rebake(&mut self, pace: Pace) {
        self.update(pace, !self.is_baked);
        self.news.is_due = true;
        self.await_frame();
    }

    pub(super) fn bake_as_asked(&mut self, method: &str, pace: Pace) {
        self.was_asked |= threads::can_access(&self.node());
        if self.is_usable(method) {
            runtime_tiles::forget();
            self.movers.pardon(self.auto_rebake);
            self.rebake(pace);
        }
    }

    /// For a change that a script has told of.
    pub(super) fn take_in_change(&mut self) {
        if self.is_baked {
            self.rebake(self.pace());
        } else if self.library.is_baking() {
            self.rebake(Pace::InBackground);
        }
    }

    /// Later on, agents ask for their own graphs. At first, one bake should serve them all.
    pub(super) fn update(&mut self, pace: Pace, with_agents: bool) {
        let scene = self.read_for_bake(with_agents);
        let is_loaded = std::mem::take(&mut self.is_data_pending) && self.load_data(&scene);
        self.listed = scene
            .listed
            .into_iter()
            .map(|(spec, user)| self.library.slot(spec, &user))
            .collect();
        let _held: Vec<_> = scene
            .agents
            .into_iter()
            .map(|(spec, user)| self.library.slot(spec, &user))
            .collect();
        if self.library.slots().next().is_none() {
            let user = self.node();
            self.queried = self
                .box_spec(None)
                .map(|spec| self.library.slot(spec, &user));
        }
        match pace {
            _ if is_loaded => self.library.start(None),
            Pace::AtOnce => self.library.bake(scene.level),
            Pace::InBackground => self.library.start(Some(scene.level)),
        }
        self.update_reduced(pace);
        self.report();
    }

    pub(super) fn pace(&self) -> Pace {
        if self.bake_mode == Self::BAKE_IN_BACKGROUND {
            Pace::InBackground
        } else {
            Pace::AtOnce
        }
    }

    /// For a question that comes before the first bake has ended.
    pub fn need_terrain(&mut self) {
        if self.watch.is_none() {
            let scene = self.read_for_bake(false);
            // The level may not be whole yet, so it is for the first bake to call the data stale.
            if self.adopt_data(&scene) != Some(Ok(())) {
                self.library.bake(scene.level);
            }
        } else if !self.is_baked && self.library.terrain().is_none() && self.library.is_baking() {
            self.update(Pace::AtOnce, false);
        }
    }
}
