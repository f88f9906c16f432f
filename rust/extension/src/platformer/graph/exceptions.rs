//! The graphs of bodies that have collision exceptions for parts of the level. Each set of parts
//! makes another terrain, which is baked apart and is never stored.

use std::sync::Arc;

use godot::classes::CharacterBody2D;
use godot::prelude::*;
use surefoot_platformer::WalkerSpec;
use surefoot_platformer::terrain::Terrain;

use super::baking::BakeTiming;
use super::cache::{GraphCache, KEEP_TIME};
use super::{GraphHandle, GraphStatus, NavGraph2D};

/// The level without some of its bodies, and the graphs on it.
pub struct ReducedLevel {
    excepted: Vec<InstanceId>,
    pub cache: GraphCache,
    unused_for: f64,
}

impl NavGraph2D {
    /// The handle for the agent `user` of `body`. See [`Self::handle_for`].
    pub fn handle_for_body(
        &mut self,
        body: &Gd<CharacterBody2D>,
        spec: WalkerSpec,
        user: &Gd<Node>,
        is_urgent: bool,
    ) -> Arc<GraphHandle> {
        if is_urgent {
            self.need_terrain();
        }
        let timing = if is_urgent {
            BakeTiming::AtOnce
        } else {
            self.timing()
        };
        let Some(cache) = self.reduced_for(body, is_urgent) else {
            return self.handle_for(spec, user, is_urgent);
        };
        let handle = cache.handle(spec, user);
        if matches!(handle.state(), GraphStatus::Baking) {
            match timing {
                BakeTiming::AtOnce => cache.bake_one(&handle),
                BakeTiming::InBackground => cache.start(None),
            }
            self.report();
        }
        handle
    }

    /// What stops `body`, or a flyer with none. `None` until the level has been read, or if it was refused.
    pub fn terrain_for(
        &mut self,
        body: Option<&Gd<CharacterBody2D>>,
        is_urgent: bool,
    ) -> Option<Arc<Terrain>> {
        if is_urgent {
            self.need_terrain();
        }
        match body.and_then(|body| self.reduced_for(body, is_urgent)) {
            Some(cache) => cache.terrain().cloned(),
            None => self.cache.terrain().cloned(),
        }
    }

    /// Whether `terrain` is one that [`Self::terrain_for`] could give now.
    pub fn has_terrain(&self, terrain: &Arc<Terrain>) -> bool {
        let reduced = self.reduced.iter().map(|level| &level.cache);
        let mut libraries = [&self.cache].into_iter().chain(reduced);
        libraries.any(|cache| cache.terrain().is_some_and(|it| Arc::ptr_eq(it, terrain)))
    }

    /// After the level has been read again.
    pub(super) fn rebake_reduced(&mut self, timing: BakeTiming) {
        let Some(watcher) = &self.watcher else { return };
        for reduced in &mut self.reduced {
            let level = watcher.level_without(&reduced.excepted);
            match timing {
                BakeTiming::AtOnce => reduced.cache.bake(level),
                BakeTiming::InBackground => reduced.cache.start(Some(level)),
            }
        }
    }

    /// Lets `seconds` pass, takes in background bakes, and drops what no body has asked for in long.
    pub(super) fn update_reduced_bakes(&mut self, seconds: f64) {
        self.reduced.retain_mut(|reduced| {
            reduced.cache.poll();
            reduced.cache.age(seconds);
            reduced.unused_for += seconds;
            reduced.unused_for < KEEP_TIME
        });
        if !self.reduced.is_empty() {
            self.report();
        }
    }

    /// `None` if `body` collides with the whole level, or the first bake has yet to end.
    fn reduced_for(
        &mut self,
        body: &Gd<CharacterBody2D>,
        is_urgent: bool,
    ) -> Option<&mut GraphCache> {
        let is_ready = (self.is_baked || is_urgent) && body.is_instance_valid();
        let watcher = self.watcher.as_ref().filter(|_| is_ready)?;
        let excepted =
            Some(watcher.excepted_for(&body.clone().upcast())).filter(|it| !it.is_empty())?;
        let known = self.reduced.iter().position(|it| it.excepted == excepted);
        let index = known.unwrap_or_else(|| {
            // With no walker yet, this makes only the terrain.
            let mut cache = GraphCache::default();
            cache.bake(watcher.level_without(&excepted));
            self.reduced.push(ReducedLevel {
                excepted,
                cache,
                unused_for: 0.0,
            });
            self.reduced.len() - 1
        });
        self.reduced[index].unused_for = 0.0;
        Some(&mut self.reduced[index].cache)
    }
}
