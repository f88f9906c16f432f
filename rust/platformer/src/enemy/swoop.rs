//! Takes up a perch in the air, and dives through the target.

use crate::flight::Airspace;
use crate::geometry::{Vec2, polyline};

use super::perch::Survey;
use super::{
    Actor, Command, Event, NavQuery, Outbox, Perception, SwoopSettings, Tactic, Target, has_passed,
};

/// Seconds between two searches for a perch.
const SEARCH_INTERVAL: f64 = 0.2;
/// Cells that the target must move for the flyer to think again about which side it is on.
const SIDE_SLACK: f64 = 0.5;
/// Cells from which it dives at a target that leaves no room for any perch.
const POINT_BLANK: f64 = 2.0;

/// The tactics of a flyer that dives at its target.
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
    fn engage(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        out: &mut Outbox,
    ) -> Option<bool> {
        let NavQuery::Air(air) = perception.query else {
            return Some(false);
        };
        let settings = self.settings;
        let survey = Survey {
            perception,
            air,
            settings: &settings,
            target: &tracked.body,
        };
        match self.phase {
            Phase::Approach
                if self
                    .dived_at
                    .is_some_and(|then| !has_passed(settings.recover_time, then, tracked.now)) => {}
            Phase::Approach => return self.approach(&survey, tracked, out),
            Phase::Windup { since } if has_passed(settings.dive_windup, since, tracked.now) => {
                self.dive(&survey, out)
            }
            Phase::Windup { .. } => out.face(perception, &tracked.body),
            Phase::Dive {
                last_center,
                end,
                has_hit,
            } => {
                let (me, target) = (&perception.me, &tracked.body);
                let nearest = polyline::closest_point(&[last_center, me.center()], target.center());
                let is_near =
                    nearest.distance(target.center()) <= settings.hit_radius * perception.cell();
                let has_rammed = !perception.agent.is_dashing
                    && me.feet.distance(end) > 1.0
                    && me.touches(target);
                let hits = !has_hit
                    && (is_near || has_rammed)
                    && perception.has_sight(nearest, target.center());
                self.phase = Phase::Dive {
                    last_center: me.center(),
                    end,
                    has_hit: has_hit || hits,
                };
                if hits {
                    out.tell(Event::Hit(target.id));
                }
                if !perception.agent.is_dashing {
                    self.abort();
                    self.dived_at = Some(tracked.now);
                    out.end_attack();
                }
            }
        }
        Some(true)
    }

    fn can_engage(&self, perception: &Perception, tracked: &Target) -> bool {
        let NavQuery::Air(air) = perception.query else {
            return false;
        };
        self.choose(perception, air, &tracked.body, 1.0) != Goal::Target
            || air.connects(perception.me.feet, tracked.body.feet)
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

    fn approach(&mut self, survey: &Survey, tracked: &Target, out: &mut Outbox) -> Option<bool> {
        let perception = survey.perception;
        let (feet, cell) = (perception.me.feet, perception.cell());
        let goal = self.keep_plan(survey, tracked, out);
        let is_at =
            |place: Vec2| place.distance(feet) <= (self.settings.hover_tolerance * cell).max(1.0);
        let is_ready = match goal {
            Goal::Perch(place) => is_at(place),
            Goal::Lookout(_) => false,
            Goal::Target => {
                perception.cells_to(&tracked.body) <= POINT_BLANK
                    || perception.me.touches(&tracked.body)
            }
        };
        self.is_waiting = matches!(goal, Goal::Lookout(place) if self.is_waiting || (is_at(place) && !perception.agent.has_order));
        if self.is_waiting && !perception.agent.has_order {
            out.face(perception, &tracked.body);
        }
        if is_ready && survey.can_dive_from(feet) {
            if goal == Goal::Target {
                out.command(Command::Stop);
            }
            self.phase = Phase::Windup { since: tracked.now };
            out.begin_attack(tracked.body.id);
        } else if goal == Goal::Target {
            return perception.agent.is_route_complete;
        }
        Some(true)
    }

    fn keep_plan(&mut self, survey: &Survey, tracked: &Target, out: &mut Outbox) -> Goal {
        if let Some(plan) = self
            .plan
            .filter(|plan| !has_passed(SEARCH_INTERVAL, plan.made_at, tracked.now))
        {
            return plan.goal;
        }
        let (perception, target) = (survey.perception, &tracked.settled);
        let kept = self
            .plan
            .filter(|plan| plan.sided_for.distance(target.feet) < SIDE_SLACK * perception.cell());
        let own_side = ((perception.me.feet.x - target.feet.x).signum(), target.feet);
        let (side, sided_for) = kept.map_or(own_side, |plan| (plan.side, plan.sided_for));
        let goal = self.choose(perception, survey.air, target, side);
        match goal {
            Goal::Perch(place) | Goal::Lookout(place)
                if place.distance(perception.me.feet) > 0.5 =>
            {
                out.command(Command::MoveTo(place));
            }
            Goal::Perch(_) | Goal::Lookout(_) => out.halt(perception),
            Goal::Target => out.command(Command::Follow {
                target: target.id,
                distance: 0.0,
            }),
        }
        self.plan = Some(Plan {
            goal,
            made_at: tracked.now,
            side,
            sided_for,
        });
        goal
    }

    fn choose(&self, perception: &Perception, air: &Airspace, target: &Actor, side: f64) -> Goal {
        let survey = Survey {
            perception,
            air,
            settings: &self.settings,
            target,
        };
        match survey.high_perch(side) {
            Some(perch) => Goal::Perch(perch),
            None if self.settings.cover_mode == SwoopSettings::WAIT_NEARBY => {
                Goal::Lookout(survey.lookout(side).unwrap_or(perception.me.feet))
            }
            None => survey.low_perch(side).map_or(Goal::Target, Goal::Perch),
        }
    }

    fn dive(&mut self, survey: &Survey, out: &mut Outbox) {
        let (me, cell) = (&survey.perception.me, survey.perception.cell());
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
