//! Ends the waits among solid walkers that would go on for ever: behind one who stands, or in a circle.
//!
//! One of them hops over the other, or has the others give way. Where there is room for neither, the
//! two squeeze past each other, unless both are going to points on that floor: then they give up.

use tiny_sort::stable::{sort, sort_by};

use crate::geometry::{Aabb, Vec2};

use super::advice::Place;
use super::floors::FloorCache;
use super::hop::Hop;
use super::member::{Activity, Member};
use super::solid::{Traffic, intersects};

/// Seconds for which one waits before it does anything about it, and before it squeezes.
const HESITATION: f64 = 0.08;
const LAST_RESORT: f64 = 0.5;
/// Seconds that the others have to give way in, besides the time of any walk.
const NOTICE: f64 = 2.0;
/// Cells for which one may be made to back away, to where it can be hopped over.
const MAX_RETREAT: usize = 24;
/// The most that give way for one.
const MAX_CHAIN: usize = 64;

/// Room that the others have to get out of.
#[derive(Debug)]
pub(super) struct Demand {
    purpose: Purpose,
    pub room: Vec<Aabb>,
    seconds_left: f64,
}

#[derive(Clone, Copy, Debug)]
enum Purpose {
    /// The link that it asks for.
    Link,
    /// Going straight on, until its feet have come this far in this direction.
    Stretch(Vec2, Vec2),
    Hop(Hop),
    /// With whether it has left the ground.
    Hopping(bool),
}

impl Member {
    pub(super) fn wants_to_hop(&self) -> bool {
        matches!(self.purpose(), Some(Purpose::Hop(_)))
    }

    /// Drops a demand that has been met, or is of no more use.
    pub(super) fn review_demand(&mut self, dt: f64) {
        let (status, standing) = (&self.status, &mut self.memory.standing);
        let Some(demand) = &mut standing.demand else {
            return;
        };
        demand.seconds_left -= dt;
        let holds = match demand.purpose {
            Purpose::Link => status.intent.is_some() && !status.is_committed,
            Purpose::Stretch(end, heading) => {
                status.heading == heading
                    && status.intent.is_none()
                    && (end - status.feet).dot(heading) > 0.5
            }
            Purpose::Hop(hop) => status.heading.x == hop.direction && status.is_on_floor,
            Purpose::Hopping(has_left) => {
                demand.purpose = Purpose::Hopping(true);
                status.is_airborne || !has_left
            }
        };
        if !holds {
            standing.demand = None;
        }
    }

    pub(super) fn give_turn(&mut self) {
        let standing = &mut self.memory.standing;
        match &mut standing.demand {
            Some(Demand {
                purpose: purpose @ Purpose::Hop(_),
                ..
            }) => {
                if let Purpose::Hop(hop) = std::mem::replace(purpose, Purpose::Hopping(false)) {
                    self.advice.hop = Some(hop);
                }
            }
            _ => (standing.has_turn, standing.demand) = (true, None),
        }
    }

    fn purpose(&self) -> Option<Purpose> {
        self.memory.standing.demand.as_ref().map(|it| it.purpose)
    }

    /// Whether it will be out of the way by itself, unless another holds it up.
    fn is_getting_on(&self) -> bool {
        self.speed > 0.0
            || self.is_committed
            || self.is_airborne
            || self.is_waiting
            || self.memory.standing.has_turn
    }

    fn can_give_way(&self) -> bool {
        self.is_on_floor && self.can_move && !self.memory.standing.has_turn
    }

    fn demand(&mut self, purpose: Purpose, room: Vec<Aabb>, walk: f64) {
        self.memory.standing.demand = Some(Demand {
            purpose,
            room,
            seconds_left: NOTICE + 2.0 * walk / self.top_speed.max(1.0),
        });
    }

    fn demand_stretch(&mut self, length: f64) {
        let (way, body) = (self.heading * length, self.body());
        let room = vec![body.union(body.plus(Aabb::at(way)))];
        self.demand(
            Purpose::Stretch(self.feet + way, self.heading),
            room,
            length,
        );
    }
}

impl Traffic<'_> {
    pub(super) fn resolve(&mut self, floors: &mut FloorCache) {
        let circles = self.circles();
        for index in self.solid.clone() {
            let member = &mut self.members[index];
            let waited = &mut member.memory.standing.waited;
            *waited = member.blocker.map_or(0.0, |_| *waited + self.dt);
            let member = &self.members[index];
            if member.memory.standing.demand.is_some() {
                self.press_demand(index, floors);
            } else if let Some(at) = member.blocker
                && member.memory.standing.waited >= HESITATION
            {
                let other = &self.members[at];
                let is_front = other.blocker.is_none();
                if circles.contains(&index) || (is_front && !other.is_getting_on()) {
                    self.break_impasse(index, at, floors);
                } else if other.is_waiting && other.speed == 0.0 {
                    self.try_hop(index, at, floors);
                }
            }
        }
    }

    /// Of each circle of members who wait for each other, the one with the right of way, unless any of
    /// them is doing something about it.
    fn circles(&self) -> Vec<usize> {
        let (mut seen_from, mut firsts) = (vec![usize::MAX; self.members.len()], Vec::new());
        let next = |it: &usize| self.members[*it].blocker;
        for &start in &self.solid {
            let mut at = Some(start);
            while let Some(index) = at.filter(|it| seen_from[*it] == usize::MAX) {
                (seen_from[index], at) = (start, next(&index));
            }
            let Some(entry) = at.filter(|it| seen_from[*it] == start) else {
                continue;
            };
            let rest = std::iter::successors(next(&entry), next).take_while(|it| *it != entry);
            let circle: Vec<usize> = rest.chain([entry]).collect();
            if circle
                .iter()
                .all(|it| self.members[*it].purpose().is_none())
            {
                firsts
                    .extend((circle.into_iter()).min_by_key(|it| self.members[*it].right_of_way()));
            }
        }
        firsts
    }

    fn break_impasse(&mut self, index: usize, at: usize, floors: &mut FloorCache) {
        let (member, other) = (&self.members[index], &self.members[at]);
        if let Some(intent) = member.request() {
            let room = intent.sweep.clone();
            return self.members[index].demand(Purpose::Link, room, 0.0);
        }
        let is_head_on = other.blocker == Some(index) && other.request().is_none();
        let (length, girth) = (member.way.length(), member.girth);
        let ends_here = length < (other.feet - member.feet).length() + member.gap_to(other);
        if !member.is_on_floor || (member.is_bound_for_link && ends_here) {
            return self.members[index].demand_stretch(length.min(3.0 * girth));
        } else if self.try_hop(index, at, floors) || (is_head_on && self.try_hop(at, index, floors))
        {
            return;
        }
        let pairs = [(index, at), (at, index)]
            .into_iter()
            .filter(|_| is_head_on);
        let retreats = pairs.filter_map(|(a, b)| Some((self.passing_place(a, b, floors)?, a)));
        match retreats.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((length, winner)) => self.members[winner].demand_stretch(length),
            None => {
                let waited = self.members[index].memory.standing.waited;
                let stays_on_floor = |it: &usize| !self.members[*it].is_bound_for_link;
                let is_dead_end = is_head_on && [index, at].iter().all(stays_on_floor);
                if !is_dead_end || waited >= 2.0 * LAST_RESORT {
                    self.squeeze(index, at);
                } else if waited >= LAST_RESORT {
                    self.members[index].advice.is_blocked = true;
                    self.members[at].advice.is_blocked = true;
                }
            }
        }
    }

    /// Says whether the member at `index` is going to hop over the one at `at`.
    fn try_hop(&mut self, index: usize, mut at: usize, floors: &mut FloorCache) -> bool {
        loop {
            let (member, other) = (&self.members[index], &self.members[at]);
            let Some((hop, room)) = Hop::over(member, other, 0.0, floors) else {
                return false;
            };
            // Those who have arrived are not asked to move, so it has to clear them too.
            let stays = |it: &usize| {
                let other = &self.members[*it];
                *it != at && (other.activity != Activity::Busy || other.stands())
            };
            let next = self.bodies_in(room[1], index).find(stays);
            match next {
                Some(next) => at = next,
                None => {
                    self.members[index].demand(Purpose::Hop(hop), room.into(), 0.0);
                    return true;
                }
            }
        }
    }

    /// How far the member at `at` has to back away, for the one at `index` to hop over it or leave the floor.
    fn passing_place(&self, index: usize, at: usize, floors: &mut FloorCache) -> Option<f64> {
        let (member, other) = (&self.members[index], &self.members[at]);
        let (cell, length) = (member.medium.cell(), member.way.length());
        let shifts = (1..=2 * MAX_RETREAT).map(|it| it as f64 * cell / 2.0);
        let mut shifts = shifts.take_while(|it| *it < length);
        let to_link =
            (member.is_bound_for_link && length < MAX_RETREAT as f64 * cell).then_some(length);
        let found = shifts.find(|it| Hop::over(member, other, *it, floors).is_some());
        let shift = found.map(|it| it + cell / 2.0).or(to_link)?;
        let x = other.feet.x + member.heading.x * shift;
        (other.can_give_way() && floors.under(other)?.span_from(other.feet.x).contains(x))
            .then_some(shift)
    }

    fn squeeze(&mut self, index: usize, at: usize) {
        let id = self.members[at].id;
        let member = &mut self.members[index];
        let is_in_the_thick = !member.memory.standing.squeezing.is_empty();
        if is_in_the_thick || member.memory.standing.waited >= LAST_RESORT {
            member.memory.standing.squeezing.push(id);
        }
    }

    /// Has those in the room that a member demands give way, or has it go on regardless.
    fn press_demand(&mut self, index: usize, floors: &mut FloorCache) {
        let member = &self.members[index];
        let Some(demand) = &member.memory.standing.demand else {
            return;
        };
        if matches!(demand.purpose, Purpose::Hopping(_)) {
            return;
        }
        let margin = Vec2::X * member.clearance();
        let room: Vec<Aabb> = demand.room.iter().map(|it| it.grown(margin)).collect();
        let mut inside: Vec<usize> =
            (room.iter().flat_map(|it| self.bodies_in(*it, index))).collect();
        sort(&mut inside);
        inside.dedup();
        let mut is_hopeless = demand.seconds_left < 0.0;
        for at in inside {
            let (member, other) = (&self.members[index], &self.members[at]);
            let is_in_the_way = member
                .claim()
                .iter()
                .any(|it| intersects(*it, other.body()));
            if !is_in_the_way && !other.is_making_room {
                continue;
            }
            match self.retreat(index, at, &room, floors) {
                Some(chain) => {
                    (chain.into_iter()).for_each(|(it, to)| self.members[it].give_way(to))
                }
                None => is_hopeless |= member.blocker == Some(at) && !other.is_getting_on(),
            }
        }
        if is_hopeless {
            let blocker = self.members[index].blocker.map(|it| self.members[it].id);
            let member = &mut self.members[index];
            member.memory.standing.demand = None;
            if member.request().is_some() {
                member.give_turn();
            } else {
                member.memory.standing.squeezing.extend(blocker);
            }
        }
    }

    /// Where the member at `at` can go to be out of `room`, and where those behind it then have to.
    fn retreat(
        &self,
        index: usize,
        at: usize,
        room: &[Aabb],
        floors: &mut FloorCache,
    ) -> Option<Vec<(usize, Vec2)>> {
        let (member, other) = (&self.members[index], &self.members[at]);
        let (floor, body) = (floors.under(other)?, other.body());
        let span = floor.span_from(other.feet.x);
        let way_out = |direction: f64| {
            let mut shift = 0.0;
            while let Some(area) =
                (room.iter()).find(|it| intersects(**it, body.plus(Aabb::at(Vec2::X * shift))))
            {
                shift = area.x().end(direction) - body.x().end(-direction) + direction;
            }
            shift
        };
        let chain = |shift: f64| {
            let (direction, mut chain) = (shift.signum(), Vec::new());
            let mut next = Some((at, other.feet.x + shift));
            while let Some((at, x)) = next {
                let mover = &self.members[at];
                let outranks =
                    mover.purpose().is_some() && mover.right_of_way() < member.right_of_way();
                let can_go = mover.can_give_way() && span.contains(x) && floor.is_safe(x);
                (can_go && !outranks && at != index && chain.len() < MAX_CHAIN).then_some(())?;
                chain.push((at, floor.point(x)));
                let beyond = floor.point(x + direction * mover.clearance()) - mover.feet;
                let passed = mover.body().union(mover.body().plus(Aabb::at(beyond)));
                let lead = |it: &usize| (self.members[*it].feet.x - mover.feet.x) * direction;
                let behind = self.bodies_in(passed, at).filter(|it| lead(it) > 0.0);
                next = (behind.min_by(|a, b| lead(a).total_cmp(&lead(b))))
                    .map(|it| (it, x + direction * mover.gap_to(&self.members[it])));
            }
            Some(chain)
        };
        let mut shifts = [-1.0, 1.0].map(way_out);
        sort_by(&mut shifts, |a, b| a.abs().total_cmp(&b.abs()));
        shifts.into_iter().find_map(chain)
    }
}

impl Member {
    fn give_way(&mut self, to: Vec2) {
        self.memory.standing.demand = None;
        self.advice.give_way = Some(to);
        if self.destination.is_none() {
            self.advice.place = Place::Undecided;
        }
    }
}
