//! How a shooter chooses and changes its place among allies.

use crate::enemy::group::{Firing, LineOfFire, Role};
use crate::enemy::{Actor, Outbox, Perception, RangedSettings, Target};
use crate::geometry::{Aabb, Vec2};

use super::{Phase, Ranged, SEARCH_PAUSE, mark};

/// Seconds for which it lets an ally pass before it looks for another line.
const PATIENCE: f64 = 0.4;
/// Seconds after going round to the far side, or finding no way to, before it thinks of that again.
const CROSSING_PAUSE: f64 = 10.0;
/// The most seconds of a shot's flight for which it reckons with where allies are heading.
const FORESIGHT: f64 = 1.0;

#[derive(Debug, Default)]
pub(super) struct Company {
    /// Whether it has fired since it last thought.
    pub has_fired: bool,
    blocked_since: Option<f64>,
    next_search: f64,
    next_crossing: f64,
}

impl Company {
    pub fn reset(&mut self) {
        (self.has_fired, self.blocked_since, self.next_search) = (false, None, 0.0);
    }
}

impl Ranged {
    /// A place to go to for its allies' sake. `is_content` says whether it would stay if it were alone.
    pub(super) fn regroup(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        is_content: bool,
        out: &mut Outbox,
    ) -> Option<Vec2> {
        let has_fired = std::mem::take(&mut self.company.has_fired);
        let blocked_since = self.company.blocked_since.take();
        out.claims.swap = None;
        if perception.allies.is_empty() {
            return None;
        }
        let (target, now) = (&tracked.settled, tracked.now);
        let firing = self.firing(perception, target);
        if let Some(post) = blocked_since.and_then(|_| firing.offer()) {
            return Some(post);
        }
        let is_new = matches!(self.phase, Phase::Unplaced | Phase::Closing);
        if is_new
            && now >= self.company.next_crossing
            && let Some(side) = firing.emptier_side()
        {
            self.company.next_crossing = now + CROSSING_PAUSE;
            if let Some(post) = self.search_on(side, firing) {
                return Some(post);
            }
        }
        if !is_content {
            return None;
        }
        // The front rank makes way after each shot, where there is only one line for several.
        if has_fired && let Some((ally, post)) = firing.longest_blocked() {
            out.claims.swap = Some((ally, perception.me.feet));
            return Some(post);
        }
        if !matches!(self.phase, Phase::Placed | Phase::Arrived { .. }) && firing.is_crowded() {
            return self.search_among_allies(perception, target, false);
        }
        let allies = self.allies_in_the_way(perception, target);
        let feet = perception.me.feet;
        if allies.is_empty()
            || (self.aim(perception, feet, self.muzzle, mark(target), 0.0, &allies)).is_some()
        {
            return None;
        }
        let since = *self
            .company
            .blocked_since
            .insert(blocked_since.unwrap_or(now));
        if now - since < PATIENCE || now < self.company.next_search {
            return None;
        }
        self.company.next_search = now + SEARCH_PAUSE;
        let (is_free, nearest) = (firing.vacancies(), self.crowding(perception));
        let is_usable = |it: Vec2| it.distance(target.feet) >= nearest && is_free(it);
        (self.find(
            perception,
            target,
            false,
            &is_usable,
            &firing.obstacles_later(),
        ))
        .filter(|post| post.distance(feet) > perception.cell() / 2.0)
    }

    /// A place of its own, with a clear line if there is one in its band. `None` if it has no allies.
    pub(super) fn search_among_allies(
        &self,
        perception: &Perception,
        target: &Actor,
        is_retreat: bool,
    ) -> Option<Vec2> {
        if perception.allies.is_empty() {
            return None;
        }
        let firing = self.firing(perception, target);
        let (is_free, allies) = (firing.vacancies(), firing.obstacles_later());
        let nearest = self.band(perception).lo;
        let is_in_band = |it: Vec2| it.distance(target.feet) >= nearest && is_free(it);
        (!allies.is_empty())
            .then(|| self.find(perception, target, is_retreat, &is_in_band, &allies))
            .flatten()
            .or_else(|| self.find(perception, target, is_retreat, &is_free, &[]))
    }

    pub(super) fn allies_in_the_way(&self, perception: &Perception, target: &Actor) -> Vec<Aabb> {
        let seconds = perception.cells_to(target) / self.settings.projectile_speed;
        (self.firing(perception, target)).obstacles_now(seconds.min(FORESIGHT))
    }

    /// Tells its allies of its post and its line.
    pub(super) fn claim(&self, perception: &Perception, tracked: &Target, out: &mut Outbox) {
        let post = match self.phase {
            Phase::Unplaced | Phase::Closing => None,
            Phase::Travelling { to, .. } => Some(to),
            Phase::Arrived { .. } | Phase::Placed | Phase::Aiming { .. } => {
                Some(perception.me.feet)
            }
        };
        let height = Vec2::NEG_Y * self.settings.muzzle_height * perception.cell();
        let is_straight = self.settings.trajectory == RangedSettings::STRAIGHT;
        let claims = &mut out.claims;
        (claims.role, claims.post) = (Role::Distant, post);
        claims.side = post.map_or(0, |it| (it.x - tracked.settled.feet.x).signum() as i8);
        claims.blocked_for = (self.company.blocked_since).map_or(0.0, |then| tracked.now - then);
        claims.line_of_fire = post.filter(|_| is_straight).map(|post| LineOfFire {
            muzzle: post + self.muzzle.unwrap_or(height),
            ammunition: self.ammunition,
        });
    }

    /// A place in its band on one side of the target, with a clear line if there is one.
    fn search_on(&self, side: i8, firing: Firing) -> Option<Vec2> {
        let Firing {
            perception, target, ..
        } = firing;
        let (is_free, nearest) = (firing.vacancies(), self.band(perception).lo);
        let is_usable = |it: Vec2| {
            (it.x - target.feet.x) * f64::from(side) > 0.0
                && it.distance(target.feet) >= nearest
                && is_free(it)
        };
        let allies = firing.obstacles_later();
        let find = |allies| self.find(perception, target, false, &is_usable, allies);
        find(&allies).or_else(|| (!allies.is_empty()).then(|| find(&[]))?)
    }

    fn firing<'a>(&self, perception: &'a Perception, target: &'a Actor) -> Firing<'a> {
        Firing {
            perception,
            target,
            ammunition: self.ammunition,
        }
    }
}
