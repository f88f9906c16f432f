use super::group::{Line, Verdict};
use super::{Outbox, Perception, State, Tactic, Target};

/// Cells from which a script is taken to attack, until it has done so.
const ASSUMED_REACH: f64 = 2.0;

/// Leaves the fighting to a script.
#[derive(Debug, Default)]
pub struct Scripted {
    line: Line,
    /// Cells from the target at which its last attack began.
    reach: Option<f64>,
    cells_to_target: f64,
    /// Whether it has no turn, so that the script must not run.
    is_waiting: bool,
}

impl Scripted {
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    pub(super) fn note_attack(&mut self) {
        self.reach = Some(self.cells_to_target);
    }
}

impl Tactic for Scripted {
    fn engage(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        out: &mut Outbox,
    ) -> Option<bool> {
        self.cells_to_target = perception.cells_to(&tracked.body);
        if out.state() != State::Attack {
            let reach = self.reach.unwrap_or(ASSUMED_REACH) * perception.cell();
            self.line.think(perception, tracked, reach, out);
            let was_waiting = self.is_waiting;
            self.is_waiting = match out.turn.verdict(self.line.is_at_hand, perception, tracked) {
                Verdict::Attack => false,
                // Only the script knows how far off is too far.
                Verdict::Free => !out.turn.ask(perception, tracked),
                Verdict::Wait => !out.turn.is_held() || !out.turn.ask(perception, tracked),
            };
            if self.is_waiting {
                self.line.wait(perception, tracked, reach, out);
            } else if was_waiting {
                self.line.step_up();
                out.halt(perception);
            }
        }
        let is_content = out.state() == State::Attack || !perception.agent.has_order;
        is_content
            .then_some(true)
            .or(perception.agent.is_route_complete)
    }

    fn abort(&mut self) {
        (self.line, self.is_waiting) = (Line::default(), false);
    }

    /// A script may well suspend or push its own agent as part of an attack.
    fn needs_agent(&self) -> bool {
        false
    }
}
