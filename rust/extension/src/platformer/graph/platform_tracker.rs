//! Where a level's platforms are now. They are asked once a tick, however many agents want to know.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_platformer::PlatformState;
use surefoot_platformer::terrain::Terrain;

use crate::platformer::scene::platforms;

/// The state of each moving platform in this tick, shared by a graph's agents.
#[derive(Default)]
pub struct PlatformTracker(Mutex<Observation>);

#[derive(Clone, Default)]
struct Observation {
    tick: Option<u64>,
    platforms: Arc<[PlatformState]>,
    /// Each deck's id, and the stop that it was last seen at.
    last_stops: Arc<[(u64, usize)]>,
}

impl PlatformTracker {
    /// In the frame of `terrain`. `delta` is the length of this tick. A platform's script runs in here.
    pub fn now(&self, terrain: &Terrain, delta: f64) -> Arc<[PlatformState]> {
        terrain.platform_states(self.in_world(terrain, delta))
    }

    fn in_world(&self, terrain: &Terrain, delta: f64) -> Arc<[PlatformState]> {
        if terrain.platforms().is_empty() {
            return Arc::default();
        }
        let tick = Some(Engine::singleton().get_physics_frames());
        let old = {
            let mut observation = self.lock();
            // Another thread cannot ask the platforms, and makes do with their last answers.
            if !godot::init::is_main_thread()
                || std::mem::replace(&mut observation.tick, tick) == tick
            {
                return observation.platforms.clone();
            }
            observation.clone()
        };
        let last_stop = |id: u64| old.last_stops.iter().find(|it| it.0 == id).map(|it| it.1);
        let with_history = |mut deck: PlatformState| {
            let before = old
                .platforms
                .iter()
                .find(|it| it.id == deck.id)
                .and_then(|it| it.docking);
            if let Some(docking) = &mut deck.docking {
                (docking.after, docking.seconds) = match before.filter(|it| it.stop == docking.stop)
                {
                    Some(before) => (before.after, before.seconds + delta),
                    None => (last_stop(deck.id), 0.0),
                };
            }
            deck
        };
        let platforms: Arc<[PlatformState]> = terrain
            .world_platforms()
            .iter()
            .filter_map(platforms::read_state)
            .map(with_history)
            .collect();
        let stops = platforms.iter().filter_map(|deck| {
            Some((
                deck.id,
                deck.docking.map(|it| it.stop).or(last_stop(deck.id))?,
            ))
        });
        *self.lock() = Observation {
            tick,
            last_stops: stops.collect(),
            platforms: platforms.clone(),
        };
        platforms
    }

    fn lock(&self) -> MutexGuard<'_, Observation> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
