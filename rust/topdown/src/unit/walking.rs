//! A tick of following a path among others.

use super::orders::Task;
use super::{LinkMode, Step, Surroundings, Unit};
use crate::crowd::{Avoided, Stance, Tactic, Wish};
use crate::mover::Outcome;
use crate::path::Path;
use crate::space::{Vec2, Vec3, flat, with_height};

/// How often a unit that is off its line checks its way to the next corner.
const LOOK_EVERY: f64 = 0.15;
/// How far it walks between those checks, if it is left alone and its way was clear.
const CLEAR_STRETCH: f64 = 5.0;
/// How often it may ask for a new path because of that.
const REPATH_EVERY: f64 = 0.6;
/// How long it tries for a place nearer to the middle of a pack.
const PACK_PATIENCE: f64 = 0.4;
/// How long it pushes at idle units that have no room to give, and the radii from its goal within
/// which it then counts as at the edge of a pack.
const JAM_PATIENCE: f64 = 2.0;
const JAM_REACH: f64 = 5.0;
/// While it gets nowhere, it pushes at idle units and goes round them by turns, each for this long.
const TACTIC_TIME: f64 = 1.0;
/// How long it tries in vain to get back to where it stood, however the others get on.
const RETURN_PATIENCE: f64 = 1.2;
/// A crowd may stand still for this many times the stuck time.
const CROWD_PATIENCE: f64 = 4.0;
/// The longest that it waits while only others get on.
const LONGEST_WAIT: f64 = 60.0;
/// A crowd cannot all pass through one point, so a waypoint or a link is reached within this many radii.
const CROWDED_REACH: f64 = 3.0;
/// An obstacle that keeps it further than this from its goal has kept it from arriving.
const SHUT_OUT: f64 = 1.5;

/// How a trip through a crowd is going.
#[derive(Default)]
pub(super) struct Walking {
    /// Avoidance has taken it off the line of its path.
    is_off_line: bool,
    is_touching: bool,
    /// On its way back to where it stood, it has been blocked, and now has others step aside.
    insists: bool,
    /// How long it has been at the edge of the pack round its goal, or of an obstacle on it.
    at_edge_for: f64,
    least: Option<f64>,
    since_look: f64,
    /// How much further it can walk before it has to look again.
    clear_for: f64,
    since_repath: f64,
    /// The distance left when it last got on, and the time since. Giving way moves this back.
    mark: Option<(f64, f64)>,
    /// The least distance that has been left, and how long it has been hindered since.
    best: Option<(f64, f64)>,
}

impl Walking {
    pub(super) fn leave_line(&mut self) {
        (self.is_off_line, self.clear_for) = (true, 0.0);
    }

    fn tactic(&self) -> Tactic {
        match self
            .mark
            .map_or(0, |(_, since)| (since / TACTIC_TIME) as u32)
        {
            0 => Tactic::Ask,
            turn if turn % 2 == 1 => Tactic::GoRound,
            _ => Tactic::Push,
        }
    }

    fn least_remaining(&mut self, remaining: Option<f64>) -> f64 {
        self.least = self.least.into_iter().chain(remaining).reduce(f64::min);
        self.least.unwrap_or(f64::INFINITY)
    }

    /// It has a good reason not to be getting on.
    pub(super) fn excuse(&mut self, around: &mut Surroundings) {
        (self.mark, self.best) = (None, None);
        if !self.is_touching {
            around.crowd.note_progress(around.agent);
        }
    }

    /// Returns how long it is since it got on, and whether it has waited for as long as it will.
    fn watch(
        &mut self,
        around: &mut Surroundings,
        remaining: f64,
        avoided: &Avoided,
        is_hindered: bool,
    ) -> (f64, bool) {
        let gain = (around.body.radius / 2.0).min(around.settings.top_speed / 4.0);
        let (mut mark, mut since) = self.mark.unwrap_or((f64::INFINITY, 0.0));
        since += around.dt;
        if remaining < mark - gain {
            (mark, since) = (remaining, 0.0);
            around.crowd.note_progress(around.agent);
        } else if avoided.has_yielded || !is_hindered && remaining > mark + 10.0 * gain {
            mark = mark.max(remaining);
        }
        self.mark = Some((mark, since));
        let best = self
            .best
            .filter(|it| remaining > it.0 - gain)
            .unwrap_or((remaining, 0.0));
        self.best = Some((best.0, best.1 + if is_hindered { around.dt } else { 0.0 }));
        let patience = CROWD_PATIENCE * around.settings.tuning.stuck_time.max(0.25);
        let has_stalled = around.crowd.stalled_for(around.agent) > patience;
        (since, is_hindered && has_stalled || best.1 > LONGEST_WAIT)
    }
}

impl Unit {
    /// Takes the answer to the mover's request, with the body now at `position`.
    pub fn answer(&mut self, path: &Path, position: Vec3) {
        self.mover.answer(path, position);
        self.walking.is_off_line = false;
    }

    /// Something else is moving the body, so a lack of progress means nothing.
    pub fn note_correction(&mut self) {
        self.mover.excuse();
        (self.walking.mark, self.walking.best) = (None, None);
    }

    /// The height that its path has at `to`, for a body that has neither physics nor a navmesh.
    pub fn height_toward_next_corner(
        &self,
        from: Vec3,
        to: Vec3,
        origin_height: f64,
    ) -> Option<f64> {
        let next = self.mover.points_ahead().first()?;
        let share = (flat(to - from).length() / flat(*next - from).length().max(1e-9)).min(1.0);
        Some(from.y + (next.y + origin_height - from.y) * share)
    }

    pub(super) fn walk(&mut self, around: &mut Surroundings) -> (Step, Option<Vec2>) {
        let (body, settings) = (around.body, around.settings);
        let is_returning = self.task == Task::Returning;
        if is_returning && around.crowd.is_shoved(around.agent) {
            self.task = Task::None;
            self.mover.stop();
            return (self.rest(around), None);
        }
        self.look_ahead(around);
        let reach = if self.walking.is_touching {
            CROWDED_REACH * body.radius
        } else {
            0.0
        };
        let link = self
            .mover
            .link_at(&body, reach)
            .filter(|_| settings.top_speed > 0.0);
        if link.is_some_and(|it| self.enter_link(around, it)) {
            // The game hears of a teleport while the body is still at the near end.
            let waits = settings.link_mode == LinkMode::Teleport;
            return if waits {
                (Step::Leave, None)
            } else {
                self.cross(around)
            };
        }
        let end = self.mover.end();
        let motion = self
            .mover
            .step(&body, settings.top_speed, &settings.tuning, around.dt);
        let remaining = self.mover.remaining(body.position);
        let to_goal = remaining.filter(|_| end.is_some());
        let wish = Wish {
            stance: match () {
                _ if settings.top_speed <= 0.0 => Stance::Fixed,
                _ if is_returning && !self.walking.insists => Stance::Returning,
                _ => Stance::Walking,
            },
            motion: flat(motion.displacement),
            insists: self.walking.insists,
            tactic: self.walking.tactic(),
            top_speed: settings.top_speed,
            remaining: remaining.unwrap_or(0.0),
            least_remaining: self.walking.least_remaining(to_goal),
            goal: end.map(flat),
            is_on_path: !self.walking.is_off_line && !settings.is_confined,
        };
        let mut avoided = Avoided::default();
        let mut outcome = motion.outcome;
        if outcome.is_none() {
            avoided = around
                .crowd
                .take_turn(around.agent, &wish, around.ground, around.dt);
            let is_hindered = avoided.motion != wish.motion || link.is_some();
            if is_hindered {
                self.mover.deviate(avoided.motion);
                self.walking.leave_line();
            }
            self.walking.is_touching = avoided.is_touching;
            if avoided.is_touching {
                self.mover.note_throng();
            }
            if !is_hindered && self.mover.passes_waypoint(body.position, avoided.motion) {
                outcome = Some(self.mover.arrival());
            } else if remaining.is_some() && settings.top_speed > 0.0 {
                outcome = self.review(around, &wish, &avoided, is_hindered || avoided.is_touching);
            } else {
                self.walking.excuse(around);
            }
        }
        if let Some(outcome) = outcome {
            if is_returning {
                self.standing.end_return(&body);
            } else {
                self.standing
                    .arrive_at(end.filter(|_| outcome.is_arrival()));
            }
            around
                .crowd
                .skip_turn(around.agent, Stance::Idle, Vec2::ZERO);
            self.finish_trip(outcome);
        }
        // In a jam the direction of each small move is noise.
        let is_free = !avoided.is_touching && !avoided.has_yielded;
        let heading = motion.heading.map(|it| {
            if is_free {
                avoided.motion.normalize_or(it)
            } else {
                it
            }
        });
        (
            Step::Slide(with_height(avoided.motion, motion.displacement.y)),
            heading.filter(|_| !is_returning),
        )
    }

    /// Off its line, it need not go back for a corner, but a wall may now be in its way.
    fn look_ahead(&mut self, around: &Surroundings) {
        let walking = &mut self.walking;
        walking.since_look += around.dt;
        walking.since_repath += around.dt;
        walking.clear_for -= around.settings.top_speed * around.dt;
        if !walking.is_off_line || walking.since_look < LOOK_EVERY || walking.clear_for > 0.0 {
            return;
        }
        walking.since_look = 0.0;
        let is_clear = self.mover.take_shortcuts(around.body.feet(), around.ground);
        walking.clear_for = if is_clear { CLEAR_STRETCH } else { 0.0 };
        if !is_clear
            && walking.since_repath > REPATH_EVERY
            && !self.mover.is_busy()
            && around.ground.contains(around.body.feet())
        {
            walking.since_repath = 0.0;
            self.mover.repath();
        }
    }

    /// Whether the crowd has ended its trip, for better or worse.
    fn review(
        &mut self,
        around: &mut Surroundings,
        wish: &Wish,
        avoided: &Avoided,
        is_hindered: bool,
    ) -> Option<Outcome> {
        let (since_progress, gives_up) =
            self.walking
                .watch(around, wish.remaining, avoided, is_hindered);
        if self.task == Task::Returning && since_progress > PACK_PATIENCE {
            self.walking.insists |= self.standing.take_right_to_insist(&around.body);
        }
        if avoided.is_at_pack || avoided.is_shut_out {
            self.walking.at_edge_for += around.dt;
        }
        let own_stall = since_progress;
        let since_progress = since_progress.min(self.walking.at_edge_for);
        if let Some(goal) = wish.goal {
            let is_passing = !self.queue.is_empty();
            let is_packed = avoided.is_at_pack
                && (since_progress > PACK_PATIENCE || around.crowd.is_packed(around.agent, goal))
                // Not on the other side of a wall.
                && wish.remaining < 2.0 * goal.distance(flat(around.body.position)) + around.body.radius;
            let is_near = is_passing
                && avoided.is_touching
                && wish.remaining < CROWDED_REACH * around.body.radius;
            let is_jammed = avoided.is_behind_idler
                && own_stall > JAM_PATIENCE
                && wish.remaining < JAM_REACH * around.body.radius;
            if is_packed || is_near || is_jammed {
                return Some(self.mover.arrival());
            }
            if avoided.is_shut_out && since_progress > PACK_PATIENCE {
                return Some(match self.mover.goal() {
                    _ if wish.remaining < SHUT_OUT + around.body.radius => self.mover.arrival(),
                    Some(goal) if goal.accept_partial => Outcome::Partial,
                    _ => Outcome::Stuck,
                });
            }
        }
        if self.task == Task::Returning && (gives_up || own_stall > RETURN_PATIENCE) {
            return Some(Outcome::Stuck);
        }
        if !gives_up {
            return None;
        }
        (self.walking.mark, self.walking.best) = (None, None);
        self.mover.recover(&around.body, &around.settings.tuning)
    }
}
