//! The graphs of bodies that have collision exceptions for parts of the level. Each set of parts
//! makes another terrain, which is baked apart and is never stored.

use std::sync::Arc;

use godot::classes::CharacterBody2D;
use godot::prelude::*;
use surefoot_platformer::WalkerSpec;
use surefoot_platformer::terrain::Terrain;

use super::baking::Pace;
use super::library::{KEEP_TIME, Library};
use super::{NavGraph2D, Slot, SlotState};

/// The level without some of its bodies, and the graphs on it.
pub struct ReducedLevel {
    excepted: Vec<InstanceId>,
    pub library: Library,
    unused_for: f64,
}

impl NavGraph2D {
    /// The slot for the agent `user` of `body`. See [`Self::slot_for`].
    pub fn slot_for_body(
        &mut self,
        body: &Gd<CharacterBody2D>,
        spec: WalkerSpec,
        user: &Gd<Node>,
        is_urgent: bool,
    ) -> Arc<Slot> {
        if is_urgent {
            self.need_terrain();
        }
        let pace = if is_urgent { Pace::AtOnce } else { self.pace() };
        let Some(library) = self.reduced_for(body, is_urgent) else {
            return self.slot_for(spec, user, is_urgent);
        };
        let slot = library.slot(spec, user);
        if matches!(slot.state(), SlotState::Baking) {
            match pace {
                Pace::AtOnce => library.bake_slot(&slot),
                Pace::InBackground => library.start(None),
            }
            self.report();
        }
        slot
    }

    /// What stops `body`. `None` until the level has been read, or if it was refused.
    pub fn terrain_for(
        &mut self,
        body: &Gd<CharacterBody2D>,
        is_urgent: bool,
    ) -> Option<Arc<Terrain>> {
        if is_urgent {
            self.need_terrain();
        }
        match self.reduced_for(body, is_urgent) {
            Some(library) => library.terrain().cloned(),
            None => self.library.terrain().cloned(),
        }
    }

    /// Whether `terrain` is one that [`Self::terrain_for`] could give now.
    pub fn has_terrain(&self, terrain: &Arc<Terrain>) -> bool {
        let reduced = self.reduced.iter().map(|level| &level.library);
        let mut libraries = [&self.library].into_iter().chain(reduced);
        libraries.any(|library| library.terrain().is_some_and(|it| Arc::ptr_eq(it, terrain)))
    }

    /// After the level has been read again.
    pub(super) fn update_reduced(&mut self, pace: Pace) {
        let Some(watch) = &self.watch else { return };
        for reduced in &mut self.reduced {
            let level = watch.level_without(&reduced.excepted);
            match pace {
                Pace::AtOnce => reduced.library.bake(level),
                Pace::InBackground => reduced.library.start(Some(level)),
            }
        }
    }

    /// Lets `seconds` pass, takes in background bakes, and drops what no body has asked for in long.
    pub(super) fn tend_reduced(&mut self, seconds: f64) {
        self.reduced.retain_mut(|reduced| {
            reduced.library.poll();
            reduced.library.age(seconds);
            reduced.unused_for += seconds;
            reduced.unused_for < KEEP_TIME
        });
        if !self.reduced.is_empty() {
            self.report();
        }
    }

    /// `None` if `body` collides with the whole level, or the first bake has yet to end.
    fn reduced_for(&mut self, body: &Gd<CharacterBody2D>, is_urgent: bool) -> Option<&mut Library> {
        let is_ready = (self.is_baked || is_urgent) && body.is_instance_valid();
        let watch = self.watch.as_ref().filter(|_| is_ready)?;
        let excepted =
            Some(watch.excepted_for(&body.clone().upcast())).filter(|it| !it.is_empty())?;
        let known = self.reduced.iter().position(|it| it.excepted == excepted);
        let index = known.unwrap_or_else(|| {
            // With no slot yet, this makes only the terrain.
            let mut library = Library::default();
            library.bake(watch.level_without(&excepted));
            self.reduced.push(ReducedLevel {
                excepted,
                library,
                unused_for: 0.0,
            });
            self.reduced.len() - 1
        });
        self.reduced[index].unused_for = 0.0;
        Some(&mut self.reduced[index].library)
    }
}
