//! Which behaviour drives an agent, and whose order it has. It is kept in the agent.

use godot::prelude::*;

/// The behaviour that drives an agent, so that it stops only its own orders.
#[derive(Default)]
pub struct Ownership {
    /// The behaviour that drives the agent.
    owner: Option<InstanceId>,
    /// Whether the latest order came from someone else.
    is_order_foreign: bool,
    is_owner_ordering: bool,
}

/// The answer to a behaviour that asks to drive an agent.
pub enum Claim {
    Held,
    New,
    TakenBy(Gd<Node>),
}

impl Ownership {
    /// The agent calls this for every order.
    pub fn note_order(&mut self) {
        self.is_order_foreign = !self.is_owner_ordering;
    }

    pub fn set_owner_ordering(&mut self, on: bool) {
        self.is_owner_ordering = on;
    }

    pub fn claim(&mut self, behaviour: InstanceId) -> Claim {
        if self.owner == Some(behaviour) {
            return Claim::Held;
        }
        if let Some(other) = self.owner.and_then(|id| Gd::try_from_instance_id(id).ok()) {
            return Claim::TakenBy(other);
        }
        self.owner = Some(behaviour);
        Claim::New
    }

    /// Returns whether the agent's order is that of `behaviour`, which should then stop it.
    pub fn leave(&mut self, behaviour: InstanceId) -> bool {
        let was_owner = self.owner.take_if(|owner| *owner == behaviour).is_some();
        if was_owner {
            self.is_owner_ordering = false;
        }
        was_owner && !self.is_order_foreign
    }
}
