//! What a behaviour leaves for the next one on its body, whichever agents the two drive.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_platformer::enemy::Memory;

/// Physics ticks within which a behaviour carries on from the one before it.
const HANDOVER_TICKS: u64 = 2;

/// By the tick in which each was left, and then by body.
type Waiting = BTreeMap<u64, BTreeMap<InstanceId, Handover>>;

static WAITING: Mutex<Waiting> = Mutex::new(BTreeMap::new());

/// The memory and the stun that a behaviour leaves when it is disabled.
pub struct Handover {
    pub from: InstanceId,
    pub memory: Memory,
    pub stun: Option<Stun>,
}

/// A stun is a suspension of one agent, so it has to be moved to the next.
#[derive(Clone, Copy)]
pub struct Stun {
    pub agent: InstanceId,
    /// As last seen, in case the agent is freed.
    pub seconds_left: f64,
}

impl Handover {
    pub fn leave_on(self, body: InstanceId) {
        waiting().entry(now()).or_default().insert(body, self);
    }

    pub fn take(body: InstanceId, behaviour: InstanceId) -> Option<Self> {
        let mut latest = None;
        for of_tick in waiting().values_mut() {
            latest = of_tick.remove(&body).or(latest);
        }
        let mut handover = latest?;
        // Switched off and on again, it starts afresh, but a stun runs its course.
        if handover.from == behaviour {
            (handover.memory.home, handover.memory.target) = (None, None);
        }
        Some(handover)
    }
}

fn waiting() -> MutexGuard<'static, Waiting> {
    let now = now();
    let mut waiting = WAITING.lock().unwrap_or_else(PoisonError::into_inner);
    waiting.retain(|tick, _| now <= tick + HANDOVER_TICKS);
    waiting
}

fn now() -> u64 {
    Engine::singleton().get_physics_frames()
}
