//! Turns to attack: first come, first served.

use crate::enemy::{Perception, Target};

use super::Claims;

/// Seconds after which an enemy that has stopped asking loses its place in the queue, and after
/// which the others no longer make room for it.
const LEASE: f64 = 0.5;
const INTEREST: f64 = 5.0;
/// Seconds for which it keeps a turn without attacking or getting [`HEADWAY`] cells nearer.
const PATIENCE: f64 = 2.5;
const HEADWAY: f64 = 0.5;

/// One enemy's standing in the queue at its target.
#[derive(Debug, Default)]
pub struct Turn {
    ticket: Option<u64>,
    asked_at: Option<f64>,
    /// While it has the turn: the nearest that it has been to the target, in cells, and when.
    best: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Attack,
    /// It has not asked, and there are turns enough for all.
    Free,
    /// It is to make room for others.
    Wait,
}

impl Turn {
    /// Joins the queue or stays in it, and says whether it may attack now.
    pub fn ask(&mut self, perception: &Perception, tracked: &Target) -> bool {
        let limit = perception.group.max_attackers as usize;
        if limit == 0 {
            return true;
        }
        let (now, cells) = (tracked.now, perception.cells_to(&tracked.body));
        if self.best.is_some_and(|(_, then)| now - then > PATIENCE) {
            self.end();
        }
        self.asked_at = Some(now);
        let ticket = *self.ticket.get_or_insert(perception.allies.next_ticket());
        let mut ahead = (perception.allies.after(tracked.body.id))
            .filter(|it| it.claims.ticket.is_some_and(|theirs| theirs < ticket));
        let is_granted = ahead.nth(limit - 1).is_none();
        self.best = is_granted.then(|| {
            (self.best.filter(|(best, _)| cells > best - HEADWAY)).unwrap_or((cells, now))
        });
        is_granted
    }

    /// The same for one that waits out of range, and asks only if `is_ready`.
    pub fn verdict(
        &mut self,
        is_ready: bool,
        perception: &Perception,
        tracked: &Target,
    ) -> Verdict {
        if is_ready && self.ask(perception, tracked) {
            return Verdict::Attack;
        }
        let mut others = (perception.allies.after(tracked.body.id)).filter(|it| it.claims.contends);
        let last = (perception.group.max_attackers as usize).checked_sub(1);
        match last.and_then(|last| others.nth(last)) {
            Some(_) => Verdict::Wait,
            None => Verdict::Free,
        }
    }

    pub fn is_held(&self) -> bool {
        self.best.is_some()
    }

    /// Goes to the back of the queue when it next asks.
    pub fn end(&mut self) {
        (self.ticket, self.best) = (None, None);
    }

    /// Lets a place lapse that is not being asked for, and writes down what is left.
    pub fn update(&mut self, is_attacking: bool, now: f64, claims: &mut Claims) {
        if is_attacking && self.ticket.is_some() {
            self.asked_at = Some(now);
        }
        let silence = self.asked_at.map_or(f64::INFINITY, |then| now - then);
        if silence > LEASE {
            self.end();
        }
        (claims.ticket, claims.contends) = (self.ticket, silence <= INTEREST);
    }
}
