use super::{Outbox, Prey, Senses, State, Tactic};

/// Leaves the fighting to a script.
#[derive(Debug, Default)]
pub struct Scripted;

impl Tactic for Scripted {
    fn engage(&mut self, senses: &Senses, _: &Prey, out: &mut Outbox) -> Option<bool> {
        let is_content = out.state() == State::Attack || !senses.agent.has_order;
        is_content
            .then_some(true)
            .or(senses.agent.is_route_complete)
    }

    fn abort(&mut self) {}

    /// A script may well suspend or push its own agent as part of an attack.
    fn needs_agent(&self) -> bool {
        false
    }
}
