//! What an enemy is told, by the game or by its allies, and what it tells them.

use crate::enemy::search::Search;
use crate::enemy::{Perception, State, Tactic};
use crate::geometry::Vec2;

use super::Brain;

/// News that waits for the next step.
#[derive(Debug, Default)]
pub(super) struct Tidings {
    alert: Option<Alert>,
    /// In the world.
    noise: Option<Vec2>,
    /// A target that it has detected, and not yet told its allies of.
    pub cry: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
struct Alert {
    target: i64,
    /// From an ally. That is not passed on, or one cry would wake a whole level.
    is_hearsay: bool,
}

impl<T: Tactic> Brain<T> {
    /// Has it go for `target` as if it had just seen it.
    pub fn alert(&mut self, target: i64) {
        self.tidings.alert = Some(Alert {
            target,
            is_hearsay: false,
        });
    }

    /// The same for an ally's target, unless it is busy with one or knows that it cannot get there.
    pub fn hear_of(&mut self, target: i64) {
        if self.hunt.is_none() && self.spurned.iter().all(|it| it.id != target) {
            self.tidings.alert.get_or_insert(Alert {
                target,
                is_hearsay: true,
            });
        }
    }

    /// Has it search at a place in the world, unless it has a target.
    pub fn investigate(&mut self, place: Vec2) {
        self.tidings.noise = Some(place);
    }

    /// A target that it has been told of. The next step needs it among the candidates, however far off.
    pub fn rumoured(&self) -> Option<i64> {
        self.tidings.alert.map(|it| it.target)
    }

    /// A target to tell its allies of.
    pub fn take_cry(&mut self) -> Option<i64> {
        self.tidings.cry.take()
    }

    pub(super) fn heed(&mut self, perception: &Perception) {
        let is_attacking = self.state() == State::Attack;
        if let Some(alert) = self.tidings.alert.take_if(|_| !is_attacking) {
            self.heed_alert(perception, alert);
        }
        if let Some(place) = self.tidings.noise.take().filter(|_| self.hunt.is_none()) {
            self.search = Some(Search::for_noise(self.up.to_frame(place)));
        }
    }

    fn heed_alert(&mut self, perception: &Perception, alert: Alert) {
        let Some(body) = (perception.candidates.iter()).find(|it| it.id == alert.target) else {
            return;
        };
        if self.target() != Some(body.id) {
            self.go_for(perception, *body);
            self.tidings.cry = (!alert.is_hearsay).then_some(body.id);
        }
        if let Some(hunt) = &mut self.hunt {
            (hunt.doubt, hunt.last_seen, hunt.trail) = (0.0, (body.feet, self.now), None);
            if !alert.is_hearsay {
                hunt.sworn_until = self.now + perception.detection.memory_time;
            }
        }
    }
}
