//! What the behaviours on one body know of each other. It is kept in the agent that they share.

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_platformer::enemy::Memory;

/// Physics ticks within which a behaviour carries on from the one before it.
const HANDOVER_TICKS: u64 = 2;

#[derive(Default)]
pub struct Tenancy {
    /// The behaviour that drives the agent.
    tenant: Option<InstanceId>,
    /// Whether the latest order came from someone else.
    is_order_foreign: bool,
    is_tenant_ordering: bool,
    /// From the last tenant, with the tick in which it left.
    handover: Option<(InstanceId, u64, Memory)>,
}

pub enum Claim {
    Held,
    New(Memory),
    TakenBy(Gd<Node>),
}

impl Tenancy {
    /// The agent calls this for every order.
    pub fn count_order(&mut self) {
        self.is_order_foreign = !self.is_tenant_ordering;
    }

    pub fn set_tenant_ordering(&mut self, on: bool) {
        self.is_tenant_ordering = on;
    }

    pub fn claim(&mut self, behaviour: InstanceId) -> Claim {
        if self.tenant == Some(behaviour) {
            return Claim::Held;
        }
        if let Some(other) = self.tenant.and_then(|id| Gd::try_from_instance_id(id).ok()) {
            return Claim::TakenBy(other);
        }
        self.tenant = Some(behaviour);
        let recent = self
            .handover
            .take()
            .filter(|it| now() <= it.1 + HANDOVER_TICKS);
        Claim::New(match recent {
            Some((from, _, memory)) if from != behaviour => memory,
            // Switched off and on again, it starts afresh, but a stun runs its course.
            Some((_, _, memory)) => Memory {
                is_stunned: memory.is_stunned,
                ..Memory::default()
            },
            None => Memory::default(),
        })
    }

    /// Returns whether the agent's order is that of `behaviour`, which should then stop it.
    pub fn leave(&mut self, behaviour: InstanceId, memory: Memory) -> bool {
        let was_tenant = self.tenant.take_if(|tenant| *tenant == behaviour).is_some();
        if was_tenant {
            self.handover = Some((behaviour, now(), memory));
            self.is_tenant_ordering = false;
        }
        was_tenant && !self.is_order_foreign
    }
}

fn now() -> u64 {
    Engine::singleton().get_physics_frames()
}
