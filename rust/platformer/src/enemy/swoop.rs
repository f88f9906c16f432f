//! Takes up a perch in the air, and dives through the target.

use crate::flight::Airspace;
use crate::geometry::{Vec2, polyline};

use super::perch::Survey;
use super::{Actor, Command, Event, Outbox, Prey, Senses, SwoopSettings, Tactic, Ways, has_passed};

/// Seconds between two searches for a perch.
const SEARCH_INTERVAL: f64 = 0.2;
/// Cells that the target must move for the flyer to think again about which side it is on.
const SIDE_SLACK: f64 = 0.5;
/// Cells from which it dives at a target that leaves no room for any perch.
const POINT_BLANK: f64 = 2.0;

#[derive(Debug, Default)]
pub struct Swoop {
    pub settings: SwoopSettings,
    phase: Phase,
    plan: Option<Plan>,
    is_waiting: bool,
    dived_at: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Phase {
    #[default]
    Approach,
    Windup {
        since: f64,
    },
    Dive {
        last_center: Vec2,
        end: Vec2,
        has_hit: bool,
    },
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    goal: Goal,
    made_at: f64,
    side: f64,
    /// Where the target was when the side was chosen.
    sided_for: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    Perch(Vec2),
    Lookout(Vec2),
    Target,
}

impl Tactic for Swoop {
    fn engage(&mut self, senses: &Senses, prey: &Prey, out: &mut Outbox) -> Option<bool> {
        let Ways::Air(air) = senses.ways else {
            return Some(false);
        };
        let settings = self.settings;
        let survey = Survey {
            senses,
            air,
            settings: &settings,
            target: &prey.body,
        };
        match self.phase {
            Phase::Approach
                if self
                    .dived_at
                    .is_some_and(|then| !has_passed(settings.recover_time, then, prey.now)) => {}
            Phase::Approach => return self.approach(&survey, prey, out),
            Phase::Windup { since } if has_passed(settings.dive_windup, since, prey.now) => {
                self.dive(&survey, out)
            }
            Phase::Windup { .. } => out.face(senses, &prey.body),
            Phase::Dive {
                last_center,
                end,
                has_hit,
            } => {
                let (me, target) = (&senses.me, &prey.body);
                let nearest = polyline::closest_point(&[last_center, me.center()], target.center());
                let is_near =
                    nearest.distance(target.center()) <= settings.hit_radius * senses.cell();
                let has_rammed =
                    !senses.agent.is_dashing && me.feet.distance(end) > 1.0 && me.touches(target);
                let hits = !has_hit
                    && (is_near || has_rammed)
                    && senses.ways.has_sight(nearest, target.center());
                self.phase = Phase::Dive {
                    last_center: me.center(),
                    end,
                    has_hit: has_hit || hits,
                };
                if hits {
                    out.tell(Event::Hit(target.id));
                }
                if !senses.agent.is_dashing {
                    self.abort();
                    self.dived_at = Some(prey.now);
                    out.end_attack();
                }
            }
        }
        Some(true)
    }

    fn can_engage(&self, senses: &Senses, prey: &Prey) -> bool {
        let Ways::Air(air) = senses.ways else {
            return false;
        };
        self.choose(senses, air, &prey.body, 1.0) != Goal::Target
            || air.connects(senses.me.feet, prey.body.feet)
    }

    fn abort(&mut self) {
        (self.phase, self.plan, self.is_waiting) = (Phase::Approach, None, false);
    }
}

impl Swoop {
    /// Whether it has taken up its place beside the target's shelter.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    fn approach(&mut self, survey: &Survey, prey: &Prey, out: &mut Outbox) -> Option<bool> {
        let senses = survey.senses;
        let (feet, cell) = (senses.me.feet, senses.cell());
        let goal = self.keep_plan(survey, prey, out);
        let is_at =
            |place: Vec2| place.distance(feet) <= (self.settings.hover_tolerance * cell).max(1.0);
        let is_ready = match goal {
            Goal::Perch(place) => is_at(place),
            Goal::Lookout(_) => false,
            Goal::Target => {
                senses.cells_to(&prey.body) <= POINT_BLANK || senses.me.touches(&prey.body)
            }
        };
        self.is_waiting = matches!(goal, Goal::Lookout(place) if self.is_waiting || (is_at(place) && !senses.agent.has_order));
        if self.is_waiting && !senses.agent.has_order {
            out.face(senses, &prey.body);
        }
        if is_ready && survey.can_dive_from(feet) {
            if goal == Goal::Target {
                out.command(Command::Stop);
            }
            self.phase = Phase::Windup { since: prey.now };
            out.begin_attack(prey.body.id);
        } else if goal == Goal::Target {
            return senses.agent.is_route_complete;
        }
        Some(true)
    }

    fn keep_plan(&mut self, survey: &Survey, prey: &Prey, out: &mut Outbox) -> Goal {
        if let Some(plan) = self
            .plan
            .filter(|plan| !has_passed(SEARCH_INTERVAL, plan.made_at, prey.now))
        {
            return plan.goal;
        }
        let (senses, target) = (survey.senses, &prey.settled);
        let kept = self
            .plan
            .filter(|plan| plan.sided_for.distance(target.feet) < SIDE_SLACK * senses.cell());
        let own_side = ((senses.me.feet.x - target.feet.x).signum(), target.feet);
        let (side, sided_for) = kept.map_or(own_side, |plan| (plan.side, plan.sided_for));
        let goal = self.choose(senses, survey.air, target, side);
        match goal {
            Goal::Perch(place) | Goal::Lookout(place) if place.distance(senses.me.feet) > 0.5 => {
                out.command(Command::MoveTo(place));
            }
            Goal::Perch(_) | Goal::Lookout(_) => out.halt(senses),
            Goal::Target => out.command(Command::Follow {
                target: target.id,
                distance: 0.0,
            }),
        }
        self.plan = Some(Plan {
            goal,
            made_at: prey.now,
            side,
            sided_for,
        });
        goal
    }

    fn choose(&self, senses: &Senses, air: &Airspace, target: &Actor, side: f64) -> Goal {
        let survey = Survey {
            senses,
            air,
            settings: &self.settings,
            target,
        };
        match survey.high_perch(side) {
            Some(perch) => Goal::Perch(perch),
            None if self.settings.cover_mode == SwoopSettings::WAIT_NEARBY => {
                Goal::Lookout(survey.lookout(side).unwrap_or(senses.me.feet))
            }
            None => survey.low_perch(side).map_or(Goal::Target, Goal::Perch),
        }
    }

    fn dive(&mut self, survey: &Survey, out: &mut Outbox) {
        let (me, cell) = (&survey.senses.me, survey.senses.cell());
        if !survey.can_dive_from(me.feet) {
            self.abort();
            return out.end_attack();
        }
        let aim = survey.aim();
        let beyond =
            aim + (aim - me.feet).normalize_or_zero() * self.settings.dive_overshoot * cell;
        let end = survey.air.advance(me.feet, beyond);
        out.command(Command::Dash {
            point: end,
            speed: self.settings.dive_speed * cell,
        });
        self.phase = Phase::Dive {
            last_center: me.center(),
            end,
            has_hit: false,
        };
    }
}
