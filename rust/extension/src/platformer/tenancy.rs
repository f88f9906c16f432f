//! Which behaviour drives an agent, and whose order it has. It is kept in the agent.

use godot::prelude::*;

#[derive(Default)]
pub struct Tenancy {
    /// The behaviour that drives the agent.
    tenant: Option<InstanceId>,
    /// Whether the latest order came from someone else.
    is_order_foreign: bool,
    is_tenant_ordering: bool,
}

pub enum Claim {
    Held,
    New,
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
        Claim::New
    }

    /// Returns whether the agent's order is that of `behaviour`, which should then stop it.
    pub fn leave(&mut self, behaviour: InstanceId) -> bool {
        let was_tenant = self.tenant.take_if(|tenant| *tenant == behaviour).is_some();
        if was_tenant {
            self.is_tenant_ordering = false;
        }
        was_tenant && !self.is_order_foreign
    }
}
