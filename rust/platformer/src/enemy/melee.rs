//! Runs up to the target and strikes.

use super::group::{CROWDED, Line, Role, Verdict};
use super::{Actor, Event, Footing, MeleeSettings, Outbox, Perception, Tactic, Target, has_passed};

/// The share of its range that it closes in to. On a slope, the target is further off than it is aside.
const APPROACH: f64 = 0.6;
/// The share of its range by which it may trail that place before it makes for the target itself.
const MAX_TRAIL: f64 = 0.25;

/// The tactics of an enemy that walks up to its target and strikes.
#[derive(Debug, Default)]
pub struct Melee {
    pub settings: MeleeSettings,
    wound_up_at: Option<f64>,
    struck_at: Option<f64>,
    is_standing_by: bool,
    /// Whether it winds up on the run, after a target that was already leaving.
    is_running: bool,
    line: Line,
}

impl Tactic for Melee {
    fn engage(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        out: &mut Outbox,
    ) -> Option<bool> {
        let (target, settings) = (&tracked.body, self.settings);
        let can_hit = self.can_hit(perception, target);
        out.pace = Some(settings.chase_speed_scale);
        if self.wound_up_at.is_none() {
            let is_reachable = self.close_in(perception, tracked, can_hit, out);
            if self.wound_up_at.is_none() {
                return is_reachable;
            }
        } else if self.is_running && perception.agent.footing == Footing::Airborne {
            self.wound_up_at = None;
            out.end_attack();
        } else if self.is_running {
            self.pursue(perception, tracked, out);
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
        self.line = Line::default();
    }
}

impl Melee {
    /// Gets into position, and starts the wind-up if it can. Returns whether it can get at the target.
    fn close_in(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        can_hit: bool,
        out: &mut Outbox,
    ) -> Option<bool> {
        let (target, feet) = (&tracked.body, perception.me.feet);
        let range = self.settings.attack_range * perception.cell();
        let reach = range.max((perception.me.size.x + target.size.x) / 2.0);
        self.line.think(perception, tracked, reach, out);
        let is_rested = (self.struck_at)
            .is_none_or(|then| has_passed(self.settings.attack_cooldown, then, tracked.now));
        let is_ready = is_rested && (can_hit || self.line.is_at_hand);
        let verdict = out.turn.verdict(is_ready, perception, tracked);
        out.claims.post = (out.claims.post).filter(|it| it.distance(feet) < reach / 2.0);
        if verdict == Verdict::Wait {
            (self.is_standing_by, out.claims.post) = (false, None);
            self.line.wait(perception, tracked, reach, out);
            return perception.agent.is_route_complete;
        }
        self.line.step_up();
        let is_grounded = perception.agent.footing != Footing::Airborne;
        let strikes = verdict == Verdict::Attack
            && can_hit
            && is_grounded
            && !self.line.is_crossing(perception)
            && !is_crowded(perception, target);
        let is_overhead = tracked.is_jumping() && (target.feet.x - feet.x).abs() <= range;
        self.is_running = tracked.flight_from(feet).is_some();
        // In company it keeps its order, and with that its place in the line.
        self.is_standing_by = is_grounded
            && !self.is_running
            && (strikes || !self.line.has_company)
            && (can_hit || (self.is_standing_by && is_overhead));
        if self.is_standing_by {
            out.halt(perception);
            out.face(perception, target);
        } else {
            self.pursue(perception, tracked, out);
        }
        if strikes {
            (self.wound_up_at, out.claims.post) = (Some(tracked.now), Some(feet));
            out.begin_attack(target.id);
        }
        (can_hit && is_grounded || self.is_standing_by)
            .then_some(true)
            .or(perception.agent.is_route_complete)
    }

    fn pursue(&self, perception: &Perception, tracked: &Target, out: &mut Outbox) {
        let range = self.settings.attack_range * perception.cell();
        let falls_behind = tracked.flight_from(perception.me.feet).is_some_and(|it| {
            (perception.query.trailing_distance(it.length()))
                .is_none_or(|it| it > MAX_TRAIL * range)
        });
        let distance = if falls_behind { 0.0 } else { APPROACH * range };
        out.follow(perception, &tracked.body, distance);
    }

    fn can_hit(&self, perception: &Perception, target: &Actor) -> bool {
        let is_in_range = perception.cells_to(target) <= self.settings.attack_range
            || perception.me.touches(target);
        is_in_range && perception.has_sight_of(target)
    }
}

/// Whether an ally attacks from where it stands.
fn is_crowded(perception: &Perception, target: &Actor) -> bool {
    let least = CROWDED * perception.spacing();
    (perception.allies.peers(target.id, Role::Close))
        .filter_map(|ally| ally.claims.post)
        .any(|post| post.distance(perception.me.feet) < least)
}
