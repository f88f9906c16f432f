//! When `NavGraph2D` bakes.

use std::sync::Arc;

use godot::prelude::*;
use surefoot_platformer::WalkerSpec;
use surefoot_platformer::terrain::Terrain;

use super::{GraphHandle, GraphStatus, NavGraph2D};
use crate::platformer::scene::runtime_tiles;
use crate::support::optional::OptionalCallable;
use crate::support::threads;

/// What a bake does about the agents in the level.
#[derive(Clone, Copy, PartialEq)]
pub enum Agents {
    /// They ask for their own graphs.
    LeftOut,
    /// Those that are nearly equal share graphs.
    Sharing,
    /// Each has its own, as in an asset.
    Exact,
}

/// Whether the caller waits for a bake.
#[derive(Clone, Copy, PartialEq)]
pub enum BakeTiming {
    AtOnce,
    InBackground,
}

#[godot_api(secondary)]
impl NavGraph2D {
    /// Reads the level and bakes it now. Only the parts that have changed are worked out again.
    /// Agents find new paths on their next tick.
    #[func(gd_self)]
    fn bake(this: Gd<Self>) {
        Self::emit_after(this, |graph| {
            graph.bake_on_request("bake", BakeTiming::AtOnce)
        });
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
        Self::emit_after(this, |graph| {
            graph.events.callbacks.extend(on_complete.given());
            graph.bake_on_request("bake_async", BakeTiming::InBackground);
        });
    }

    /// Whether a bake is going on in the background.
    #[func]
    fn is_baking(&self) -> bool {
        self.cache.is_baking()
    }

    /// Whether the first bake has ended. See [member bake_mode].
    #[func]
    pub fn is_baked(&self) -> bool {
        self.is_baked
    }
}

impl NavGraph2D {
    /// The handle of the graph for `spec`. A missing graph is baked if the first bake is past, and at
    /// once if `is_urgent`.
    pub fn handle_for(
        &mut self,
        spec: WalkerSpec,
        user: &Gd<Node>,
        is_urgent: bool,
    ) -> Arc<GraphHandle> {
        if is_urgent {
            self.need_terrain();
        }
        let handle = self.cache.handle(spec, user);
        if matches!(handle.state(), GraphStatus::Baking) && (self.is_baked || is_urgent) {
            if is_urgent || self.timing() == BakeTiming::AtOnce {
                self.cache.bake_one(&handle);
                self.report();
            } else {
                self.cache.start(None);
            }
            // The signal waits for the next frame, since the agent that asked is still running.
            self.events.is_due |= self.is_baked;
            self.await_frame();
        }
        handle
    }

    pub fn terrain(&self) -> Option<&Arc<Terrain>> {
        self.cache.terrain()
    }

    /// Defers the bake, so that terrain that scripts build in `_ready` is included.
    pub(super) fn bake_at_end_of_frame(&mut self) {
        if std::mem::replace(&mut self.awaits_end_of_frame, true) {
            return;
        }
        let bake = self.callable(|graph| {
            graph.awaits_end_of_frame = false;
            if graph.base().is_inside_tree() {
                graph.bake_automatically();
            }
        });
        bake.call_deferred(&[]);
    }

    fn bake_automatically(&mut self) {
        runtime_tiles::forget();
        let is_manual = self.bake_mode == Self::BAKE_MANUAL;
        let is_wanted = if self.is_data_pending && self.baked_data.is_some() {
            true
        } else if self.is_baked || self.cache.is_baking() {
            // A script has been quicker, but the level may have grown since. It takes a second
            // round to come to new nodes.
            !is_manual && (self.has_level_changed(f64::MAX) || self.has_level_changed(f64::MAX))
        } else {
            !is_manual || self.was_asked
        };
        let is_awaited = self.cache.is_baking() || !self.events.callbacks.is_empty();
        if is_wanted {
            self.rebake(if is_awaited {
                BakeTiming::InBackground
            } else {
                self.timing()
            });
        }
    }

    pub(super) fn rebake(&mut self, timing: BakeTiming) {
        let agents = if self.is_baked {
            Agents::LeftOut
        } else {
            Agents::Sharing
        };
        self.update(timing, agents);
        self.events.is_due = true;
        self.await_frame();
    }

    pub(super) fn bake_on_request(&mut self, method: &str, timing: BakeTiming) {
        self.was_asked |= threads::can_access(&self.node());
        if self.is_usable(method) {
            runtime_tiles::forget();
            if !self.auto_rebake {
                self.motion.forget_unlearned();
            }
            self.rebake(timing);
        }
    }

    /// Bakes again after a script has changed the settings, unless there has been no bake yet.
    pub(super) fn rebake_after_change(&mut self) {
        if self.is_baked {
            self.rebake(self.timing());
        } else if self.cache.is_baking() {
            self.rebake(BakeTiming::InBackground);
        }
    }

    /// Reads the level and bakes it. The first bake takes in the `agents`, so that it serves them all.
    pub(super) fn update(&mut self, timing: BakeTiming, agents: Agents) {
        let scene = self.read_for_bake(agents != Agents::LeftOut);
        let is_loaded = std::mem::take(&mut self.is_data_pending) && self.load_data(&scene);
        self.listed = scene
            .listed
            .into_iter()
            .map(|(spec, user)| self.cache.handle(spec, &user))
            .collect();
        let mut held = Vec::new();
        for (mut spec, user) in scene.agents {
            if agents == Agents::Sharing {
                spec = self.spec_to_share(spec);
            }
            held.push(self.cache.handle(spec, &user));
        }
        if self.cache.handles().next().is_none() && self.flyers().is_empty() {
            let user = self.node();
            self.queried = self
                .box_spec(None)
                .map(|spec| self.cache.handle(spec, &user));
        }
        match timing {
            _ if is_loaded => self.cache.start(None),
            BakeTiming::AtOnce => self.cache.bake(scene.level),
            BakeTiming::InBackground => self.cache.start(Some(scene.level)),
        }
        self.rebake_reduced(timing);
        self.report();
    }

    pub(super) fn timing(&self) -> BakeTiming {
        if self.bake_mode == Self::BAKE_IN_BACKGROUND {
            BakeTiming::InBackground
        } else {
            BakeTiming::AtOnce
        }
    }

    /// Makes sure that there is terrain, for a query that comes before the first bake has ended.
    pub fn need_terrain(&mut self) {
        if self.watcher.is_none() {
            let scene = self.read_for_bake(false);
            // The level may not be whole yet, so it is for the first bake to call the data stale.
            if self.adopt_data(&scene) != Some(Ok(())) {
                self.cache.bake(scene.level);
            }
        } else if !self.is_baked && self.cache.terrain().is_none() && self.cache.is_baking() {
            self.update(BakeTiming::AtOnce, Agents::LeftOut);
        }
    }
}
