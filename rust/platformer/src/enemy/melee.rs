//! Runs up to the target and strikes.

use super::{
    Actor, Command, Event, Footing, MeleeSettings, Outbox, Perception, Tactic, Target, has_passed,
};

/// The share of its range that it closes in to. On a slope, the target is further off than it is aside.
const APPROACH: f64 = 0.6;

/// The tactics of an enemy that walks up to its target and strikes.
#[derive(Debug, Default)]
pub struct Melee {
    pub settings: MeleeSettings,
    wound_up_at: Option<f64>,
    struck_at: Option<f64>,
    is_standing_by: bool,
}

impl Tactic for Melee {
    fn engage(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        out: &mut Outbox,
    ) -> Option<bool> {
        let (target, settings) = (&tracked.body, self.settings);
        let range = settings.attack_range * perception.cell();
        let can_hit = self.can_hit(perception, target);
        out.pace = Some(settings.chase_speed_scale);
        if self.wound_up_at.is_none() {
            let is_overhead =
                tracked.is_jumping() && (target.feet.x - perception.me.feet.x).abs() <= range;
            self.is_standing_by = perception.agent.footing != Footing::Airborne
                && (can_hit || (self.is_standing_by && is_overhead));
            if !self.is_standing_by {
                out.command(Command::Follow {
                    target: target.id,
                    distance: APPROACH * range,
                });
                return perception.agent.is_route_complete;
            }
            out.halt(perception);
            out.face(perception, target);
            if can_hit
                && self
                    .struck_at
                    .is_none_or(|then| has_passed(settings.attack_cooldown, then, tracked.now))
            {
                self.wound_up_at = Some(tracked.now);
                out.begin_attack(target.id);
            }
        }
        if self
            .wound_up_at
            .take_if(|then| has_passed(settings.attack_windup, *then, tracked.now))
            .is_some()
        {
            self.struck_at = Some(tracked.now);
            if can_hit {
                out.tell(Event::Hit(target.id));
            }
            out.end_attack();
        }
        Some(true)
    }

    fn can_engage(&self, perception: &Perception, tracked: &Target) -> bool {
        self.can_hit(perception, &tracked.body)
            || perception
                .query
                .connects(perception.me.feet, tracked.body.feet)
    }

    fn abort(&mut self) {
        self.wound_up_at = None;
        self.is_standing_by = false;
    }
}

impl Melee {
    fn can_hit(&self, perception: &Perception, target: &Actor) -> bool {
        let is_in_range = perception.cells_to(target) <= self.settings.attack_range
            || perception.me.touches(target);
        is_in_range && perception.has_sight_of(target)
    }
}
