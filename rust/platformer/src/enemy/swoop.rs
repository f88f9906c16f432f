//! Takes up a perch in the air, and dives through the target.

use crate::flight::Airspace;
use crate::geometry::{Vec2, polyline};

use super::group::Role;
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
/// Seconds by which its perch is ahead, over a target that is getting away.
const PERCH_LEAD: f64 = 0.6;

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
    /// How far ahead of the target it was made for.
    lead: Vec2,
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
            held: None,
        };
        out.claims.role = Role::Perched;
        match self.phase {
            Phase::Approach
                if self
                    .dived_at
                    .is_some_and(|then| !has_passed(settings.recover_time, then, tracked.now)) => {}
            Phase::Approach => return self.approach(&survey, tracked, out),
            Phase::Windup { since } if has_passed(settings.dive_windup, since, tracked.now) => {
                self.dive(&survey, tracked, out)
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
        self.choose(perception, air, &tracked.body, 1.0, None) != Goal::Target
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
        let Plan { goal, lead, .. } = self.keep_plan(survey, tracked, out);
        let tolerance = (self.settings.hover_tolerance * cell).max(1.0);
        // Its agent stops short of a place where an ally hovers.
        let is_held_off = !perception.agent.has_order && !perception.allies.is_empty();
        let tolerance = tolerance
            + if is_held_off {
                perception.spacing()
            } else {
                0.0
            };
        let is_at = |place: Vec2| {
            polyline::closest_point(&[place - lead, place], feet).distance(feet) <= tolerance
        };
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
            if !out.turn.ask(perception, tracked) {
                if !perception.agent.has_order {
                    out.face(perception, &tracked.body);
                }
                return Some(true);
            }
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

    fn keep_plan(&mut self, survey: &Survey, tracked: &Target, out: &mut Outbox) -> Plan {
        if let Some(plan) = self
            .plan
            .filter(|plan| !has_passed(SEARCH_INTERVAL, plan.made_at, tracked.now))
        {
            return plan;
        }
        let (perception, target) = (survey.perception, &tracked.settled);
        let kept = self
            .plan
            .filter(|plan| plan.sided_for.distance(target.feet) < SIDE_SLACK * perception.cell());
        let (side, sided_for) = kept.map_or_else(
            || (best_side(survey, tracked), target.feet),
            |plan| (plan.side, plan.sided_for),
        );
        let choose = |lead: Vec2| {
            let ahead = Actor {
                feet: target.feet + lead,
                ..*target
            };
            (
                self.choose(perception, survey.air, &ahead, side, out.claims.post),
                lead,
            )
        };
        let (goal, lead) = (escape(perception, tracked).map(|it| choose(it * PERCH_LEAD)))
            .filter(|(goal, _)| matches!(goal, Goal::Perch(_)))
            .unwrap_or_else(|| choose(Vec2::ZERO));
        out.claims.post = match goal {
            Goal::Perch(place) | Goal::Lookout(place) => Some(place - target.feet - lead),
            Goal::Target => None,
        };
        out.claims.side = out.claims.post.map_or(0, |it| it.x.signum() as i8);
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
        *self.plan.insert(Plan {
            goal,
            made_at: tracked.now,
            side,
            lead,
            sided_for,
        })
    }

    fn choose(
        &self,
        perception: &Perception,
        air: &Airspace,
        target: &Actor,
        side: f64,
        held: Option<Vec2>,
    ) -> Goal {
        let survey = Survey {
            perception,
            air,
            settings: &self.settings,
            target,
            held,
        };
        match survey.high_perch(side) {
            Some(perch) => Goal::Perch(perch),
            None if self.settings.cover_mode == SwoopSettings::WAIT_NEARBY => {
                Goal::Lookout(survey.lookout(side).unwrap_or(perception.me.feet))
            }
            None => survey.low_perch(side).map_or(Goal::Target, Goal::Perch),
        }
    }

    fn dive(&mut self, survey: &Survey, tracked: &Target, out: &mut Outbox) {
        let (me, cell) = (&survey.perception.me, survey.perception.cell());
        if !survey.can_dive_from(me.feet) {
            self.abort();
            return out.end_attack();
        }
        (out.claims.post, out.claims.side) = (None, 0);
        let speed = self.settings.dive_speed * cell;
        let aim = escape(survey.perception, tracked)
            .and_then(|velocity| survey.intercept(velocity, speed))
            .unwrap_or_else(|| survey.aim());
        let beyond =
            aim + (aim - me.feet).normalize_or_zero() * self.settings.dive_overshoot * cell;
        let end = survey.air.advance(me.feet, beyond);
        out.command(Command::Dash { point: end, speed });
        self.phase = Phase::Dive {
            last_center: me.center(),
            end,
            has_hit: false,
        };
    }
}

/// The velocity of a target that is steadily walking away, in plain sight.
fn escape(perception: &Perception, tracked: &Target) -> Option<Vec2> {
    let level = perception.me.feet.with_y(tracked.body.feet.y);
    let velocity = tracked.flight_from(level)?;
    (perception.has_sight_of(&tracked.body)).then_some(velocity.with_y(0.0))
}

/// Its own side of the target, unless it surrounds, and the other has fewer allies and room for a perch.
fn best_side(survey: &Survey, tracked: &Target) -> f64 {
    let perception = survey.perception;
    let own = (perception.me.feet.x - tracked.settled.feet.x).signum();
    let count =
        |side: f64| (perception.allies).count_on(side as i8, tracked.body.id, Role::Perched);
    let crosses = perception.group.surround
        && !tracked.is_on_the_move()
        && count(own) > count(-own)
        && survey.high_perch(-own).is_some();
    if crosses { -own } else { own }
}
