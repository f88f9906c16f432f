//! Runs up to the target and strikes.

use super::{
    Actor, Command, Event, Footing, MeleeSettings, Outbox, Prey, Senses, Tactic, has_passed,
};

/// The share of its range that it closes in to. On a slope, the target is further off than it is aside.
const APPROACH: f64 = 0.6;

#[derive(Debug, Default)]
pub struct Melee {
    pub settings: MeleeSettings,
    wound_up_at: Option<f64>,
    struck_at: Option<f64>,
    is_standing_by: bool,
}

impl Tactic for Melee {
    fn engage(&mut self, senses: &Senses, prey: &Prey, out: &mut Outbox) -> Option<bool> {
        let (target, settings) = (&prey.body, self.settings);
        let range = settings.attack_range * senses.cell();
        let can_hit = self.can_hit(senses, target);
        out.pace = Some(settings.chase_speed_scale);
        if self.wound_up_at.is_none() {
            let is_overhead =
                prey.is_jumping() && (target.feet.x - senses.me.feet.x).abs() <= range;
            self.is_standing_by = senses.agent.footing != Footing::Airborne
                && (can_hit || (self.is_standing_by && is_overhead));
            if !self.is_standing_by {
                out.command(Command::Follow {
                    target: target.id,
                    distance: APPROACH * range,
                });
                return senses.agent.is_route_complete;
            }
            out.halt(senses);
            out.face(senses, target);
            if can_hit
                && self
                    .struck_at
                    .is_none_or(|then| has_passed(settings.attack_cooldown, then, prey.now))
            {
                self.wound_up_at = Some(prey.now);
                out.begin_attack(target.id);
            }
        }
        if self
            .wound_up_at
            .take_if(|then| has_passed(settings.attack_windup, *then, prey.now))
            .is_some()
        {
            self.struck_at = Some(prey.now);
            if can_hit {
                out.tell(Event::Hit(target.id));
            }
            out.end_attack();
        }
        Some(true)
    }

    fn can_engage(&self, senses: &Senses, prey: &Prey) -> bool {
        self.can_hit(senses, &prey.body) || senses.ways.connects(senses.me.feet, prey.body.feet)
    }

    fn abort(&mut self) {
        self.wound_up_at = None;
        self.is_standing_by = false;
    }
}

impl Melee {
    fn can_hit(&self, senses: &Senses, target: &Actor) -> bool {
        let is_in_range =
            senses.cells_to(target) <= self.settings.attack_range || senses.me.touches(target);
        is_in_range && senses.has_sight_of(target)
    }
}
