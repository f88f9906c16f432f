use super::{Outbox, Perception, State, Tactic, Target};

/// Leaves the fighting to a script.
#[derive(Debug, Default)]
pub struct Scripted;

impl Tactic for Scripted {
    fn engage(&mut self, perception: &Perception, _: &Target, out: &mut Outbox) -> Option<bool> {
        let is_content = out.state() == State::Attack || !perception.agent.has_order;
        is_content
            .then_some(true)
            .or(perception.agent.is_route_complete)
    }

    fn abort(&mut self) {}

    /// A script may well suspend or push its own agent as part of an attack.
    fn needs_agent(&self) -> bool {
        false
    }
}
