//! When `NavGraph2D` bakes.

use std::sync::Arc;

use godot::prelude::*;
use surefoot_platformer::WalkerSpec;
use surefoot_platformer::terrain::Terrain;

use super::{NavGraph2D, Slot, SlotState};
use crate::platformer::scene::runtime_tiles;
use crate::support::optional::OptionalCallable;
use crate::support::threads;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    AtOnce,
    InBackground,
}

#[godot_api(secondary)]
impl NavGraph2D {
    /// Reads the level and bakes it now. Only the parts that have changed are worked out again.
    /// Agents find new paths on their next tick.
    #[func(gd_self)]
    fn bake(this: Gd<Self>) {
        Self::tell_after(this, |graph| graph.bake_as_asked("bake", Pace::AtOnce));
    }

    /// Reads the level now and bakes it in the background. The old graph serves until then.
    ///
    /// The newest request wins: [signal baked] is emitted, and each request's `on_complete` is called
    /// once, when that has ended. Called from another thread, it starts at the end of the frame.
    #[func(gd_self)]
    fn bake_async(
        this: Gd<Self>,
        #[opt(default = OptionalCallable::none())] on_complete: OptionalCallable,
    ) {
        if !threads::can_access(&this.clone().upcast()) {
            this.clone()
                .call_deferred("bake_async", vslice![on_complete]);
            return;
        }
        Self::tell_after(this, |graph| {
            graph.news.callbacks.extend(on_complete.given());
            graph.bake_as_asked("bake_async", Pace::InBackground);
        });
    }

    /// Whether a bake is going on in the background.
    #[func]
    fn is_baking(&self) -> bool {
        self.library.is_baking()
    }

    /// Whether the first bake has ended. See [member bake_mode].
    #[func]
    pub fn is_baked(&self) -> bool {
        self.is_baked
    }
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
