//! Walkers whose bodies collide: they take turns at links, and keep out of each other's way.
//!
//! A link is begun only once all that the body will sweep is free, and nobody walks into that until it
//! has been passed. Whoever is held up notes by whom, and [`super::impasse`] deals with the waits that
//! would never end.

use tiny_sort::stable::{sort, sort_by_key};

use crate::geometry::{Aabb, Vec2};

use super::advice::{Place, Turn};
use super::grid::Grid;
use super::headway::{SAME_WAY, lookahead, speed_behind};
use super::impasse::Demand;
use super::member::{Intent, Member};

/// Pixels by which two boxes may overlap and still count as apart.
pub(super) const GRAZE: f64 = 0.3;
/// Pixels of room under which a walker counts as held up.
const HELD: f64 = 2.0;
/// Cells within which there must be another solid body for a walker to ask for its turns.
const COMPANY: f64 = 12.0;
/// Seconds after which those who walk by stop for one who waits for its turn.
const PATIENCE: f64 = 1.0;

/// What the crowd keeps about a solid walker from tick to tick.
#[derive(Debug, Default)]
pub(super) struct Standing {
    /// Seconds for which it has been held up.
    pub waited: f64,
    pub has_turn: bool,
    pub demand: Option<Demand>,
    /// The ids of those that it has no other way past than through.
    pub squeezing: Vec<usize>,
}

/// The solid walkers in one tick.
pub(super) struct Traffic<'a> {
    pub members: &'a mut [Member],
    /// Their indices, those with the right of way first.
    pub solid: Vec<usize>,
    bodies: Grid,
    /// Those that have [`Member::claim`]ed some room, and whether they have been given it.
    claimants: Vec<(usize, Aabb, bool)>,
    claims: Grid,
    pub dt: f64,
}

pub(super) fn arrange(members: &mut [Member], floors: &mut super::FloorCache, dt: f64) {
    let is_solid_walker = |it: &usize| members[*it].is_solid() && !members[*it].is_flyer();
    let mut solid: Vec<usize> = (0..members.len()).filter(is_solid_walker).collect();
    if solid.len() < 2 {
        return;
    }
    sort_by_key(&mut solid, |it| members[*it].right_of_way());
    let mut traffic = Traffic::new(members, solid, dt);
    traffic.note_company();
    traffic.give_turns();
    for at in 0..traffic.solid.len() {
        traffic.note_contacts(traffic.solid[at]);
        traffic.keep_clear(traffic.solid[at]);
    }
    traffic.resolve(floors);
}

pub(super) fn intersects(a: Aabb, b: Aabb) -> bool {
    a.grown(Vec2::splat(-GRAZE)).overlaps(b)
}

impl Member {
    pub(super) fn body(&self) -> Aabb {
        Aabb::at(self.feet - Vec2::Y * self.size.y / 2.0).grown(self.size / 2.0)
    }

    /// Pixels that it keeps between its body and another.
    pub(super) fn clearance(&self) -> f64 {
        self.girth - self.size.x - 0.5
    }

    /// Lower goes first. One on a ladder or a deck cannot step aside, and so has to be let off.
    pub(super) fn right_of_way(&self) -> (bool, i64, usize) {
        let waited = (self.memory.standing.waited * 1000.0) as i64;
        (self.is_on_floor, -waited, self.id)
    }

    /// The room that it wants to itself.
    pub(super) fn claim(&self) -> &[Aabb] {
        match (&self.memory.standing.demand, &self.intent) {
            (Some(demand), _) => &demand.room,
            (None, Some(intent)) => &intent.sweep,
            (None, None) => &[],
        }
    }

    /// What it is waiting for its turn at.
    pub(super) fn request(&self) -> Option<&Intent> {
        (self.intent.as_ref()).filter(|_| !self.is_committed && !self.memory.standing.has_turn)
    }

    /// Whether the two have to keep apart. Once they overlap, they can only go on until they do not.
    pub(super) fn minds(&self, other: &Self) -> bool {
        self.id != other.id
            && self.collides_with(other)
            && !intersects(self.body(), other.body())
            && !self.squeezes(other)
    }

    pub(super) fn squeezes(&self, other: &Self) -> bool {
        let lists = |a: &Self, b: &Self| a.memory.standing.squeezing.contains(&b.id);
        lists(self, other) || lists(other, self)
    }

    fn sweeps(&self, area: Aabb) -> bool {
        self.claim().iter().any(|it| intersects(*it, area))
    }
}

impl<'a> Traffic<'a> {
    fn new(members: &'a mut [Member], solid: Vec<usize>, dt: f64) -> Self {
        let sizes = || solid.iter().map(|it| members[*it].girth);
        let mut bodies = Grid::new(sizes());
        for &index in &solid {
            bodies.insert(members[index].body(), index);
        }
        Self {
            claims: Grid::new(sizes().map(|it| 2.0 * it)),
            members,
            solid,
            bodies,
            claimants: Vec::new(),
            dt,
        }
    }

    /// Those in `area` that the member at `index` has to keep apart from. Some come several times.
    pub fn bodies_in(&self, area: Aabb, index: usize) -> impl Iterator<Item = usize> {
        self.bodies.near(area).filter(move |it| {
            let other = &self.members[*it];
            intersects(other.body(), area) && self.members[index].minds(other)
        })
    }

    /// Tells those who are far from all others that they need not ask for turns.
    fn note_company(&mut self) {
        let reach = COMPANY * self.members[self.solid[0]].medium.cell();
        let mut grid = Grid::new(self.solid.iter().map(|_| reach));
        for &index in &self.solid {
            grid.insert(Aabb::at(self.members[index].feet), index);
        }
        for &index in &self.solid {
            let area = Aabb::at(self.members[index].feet).grown(Vec2::splat(reach));
            if grid.near(area).any(|it| it != index) {
                self.members[index].advice.turn = Turn::Awaited;
            }
        }
    }

    fn give_turns(&mut self) {
        let mut asking = Vec::new();
        for index in self.solid.clone() {
            let member = &mut self.members[index];
            member.review_demand(self.dt);
            let is_asking = member.intent.is_some() && !member.is_committed;
            member.memory.standing.has_turn &= is_asking;
            if member.request().is_some() || member.wants_to_hop() {
                asking.push(index);
            } else {
                self.stake_claim(index, true);
            }
        }
        for index in asking {
            let blocker = self.in_the_way_of(index);
            let member = &mut self.members[index];
            member.blocker = blocker;
            if blocker.is_none() {
                member.give_turn();
            }
            let standing = &member.memory.standing;
            if blocker.is_none() || standing.waited > PATIENCE || standing.demand.is_some() {
                self.stake_claim(index, blocker.is_none());
            }
        }
        for &index in &self.solid {
            if self.members[index].memory.standing.has_turn {
                self.members[index].advice.turn = Turn::Given;
            }
        }
    }

    fn stake_claim(&mut self, index: usize, is_given: bool) {
        let claim = self.members[index].claim();
        if let Some(bounds) = claim.iter().copied().reduce(Aabb::union) {
            for area in claim {
                self.claims.insert(*area, self.claimants.len());
            }
            self.claimants.push((index, bounds, is_given));
        }
    }

    /// The others whose claims may reach into `area`, and whether they have been given them.
    fn claimants_in(&self, area: Aabb, index: usize) -> impl Iterator<Item = (usize, bool)> {
        let claimants = self.claims.near(area).map(|it| self.claimants[it]);
        let member = &self.members[index];
        claimants
            .filter(move |(other, bounds, _)| {
                let other = &self.members[*other];
                bounds.overlaps(area)
                    && other.id != member.id
                    && member.collides_with(other)
                    && !member.squeezes(other)
            })
            .map(|(other, _, is_given)| (other, is_given))
    }

    /// Who keeps the member at `index` from having its turn.
    fn in_the_way_of(&self, index: usize) -> Option<usize> {
        let member = &self.members[index];
        let in_sweep = member.claim().iter().find_map(|area| {
            let is_there = |it: &(usize, bool)| it.1 && self.members[it.0].sweeps(*area);
            let claimant = || self.claimants_in(*area, index).find(is_there);
            (self.bodies_in(*area, index).next()).or_else(|| Some(claimant()?.0))
        });
        let wanted = member.request().and_then(|it| it.single_lane);
        in_sweep.or_else(|| {
            let wanted = wanted?;
            self.solid.iter().copied().find(|it| {
                let other = &self.members[*it];
                let given = (other.intent.as_ref()).filter(|_| other.request().is_none());
                let held = other.single_lane.or(given.and_then(|it| it.single_lane));
                *it != index
                    && member.collides_with(other)
                    && held.is_some_and(|it| it.excludes(wanted))
            })
        })
    }

    /// Lists the bodies that physics must not hold this one against: any that it is in or on top of,
    /// and any that it comes near on a link, which it could neither stop for nor steer round.
    fn note_contacts(&mut self, index: usize) {
        let member = &self.members[index];
        let (body, mut squeezing) = (member.body(), Vec::new());
        let mut passing = std::mem::take(&mut self.members[index].advice.passing);
        let member = &self.members[index];
        let around = body.grown(Vec2::splat(self.bodies.reach.max(member.size.y)));
        for other in self.bodies.near(around).map(|it| &self.members[it]) {
            if other.id == member.id || !member.collides_with(other) {
                continue;
            }
            let is_within = |pixels: f64| body.grown(Vec2::splat(pixels)).overlaps(other.body());
            let is_squeeze = member.squeezes(other) && is_within(member.clearance() + 2.0 * HELD);
            if is_squeeze && member.memory.standing.squeezing.contains(&other.id) {
                squeezing.push(other.id);
            }
            let is_on_link = |it: &Member| {
                (it.can_move && !it.is_on_floor) || it.is_committed || it.memory.standing.has_turn
            };
            let stride = 2.0 * (member.speed + other.speed) * self.dt + 1.0;
            let is_stacked = is_within(1.0) && (body.x().grown(-GRAZE)).overlaps(other.body().x());
            let is_passing = is_squeeze
                || is_stacked
                || ((is_on_link(member) || is_on_link(other)) && is_within(stride));
            if is_passing && !passing.contains(&other.traits.body) {
                passing.push(other.traits.body);
            }
        }
        let member = &mut self.members[index];
        sort(&mut squeezing);
        squeezing.dedup();
        (member.advice.passing, member.memory.standing.squeezing) = (passing, squeezing);
    }

    /// Stops a member short of the bodies and the claims in its way.
    fn keep_clear(&mut self, index: usize) {
        let member = &self.members[index];
        let (body, length) = (member.body(), member.way.length());
        if length == 0.0 || member.is_committed || member.memory.standing.has_turn {
            return;
        }
        let reach = length.min(lookahead(member)) + member.clearance();
        let ahead = body.union(body.plus(Aabb::at(member.heading * reach)));
        let mut nearest: Option<(f64, f64, usize)> = None;
        let mut heed = |area: Aabb, speed: f64, other: usize| {
            let gap = (area.center() - body.center()).dot(member.heading)
                - (area.size() + body.size()).dot(member.heading.abs()) / 2.0;
            let room = gap - member.clearance();
            if intersects(area, ahead) && !intersects(area, body) && room < length {
                let limit = speed_behind(member, speed, room);
                if nearest.is_none_or(|it| (limit, room) < (it.0, it.1)) {
                    nearest = Some((limit, room, other));
                }
            }
        };
        let has_precedence = member.memory.standing.demand.is_some() || member.is_making_room;
        for at in self.bodies_in(ahead.grown(Vec2::X * 2.0 * member.girth), index) {
            let other = &self.members[at];
            let alike = other.heading.dot(member.heading);
            heed(other.body(), other.speed * f64::from(alike > SAME_WAY), at);
            // Of two who make for one take-off from either side, the nearer goes first.
            let end = other.feet + other.way;
            let distances = [other.way.length(), (end.x - member.feet.x).abs()];
            let is_nearer = (distances[0].round(), other.id) < (distances[1].round(), member.id);
            if other.is_bound_for_link && alike < -SAME_WAY && is_nearer && !has_precedence {
                heed(other.body().plus(Aabb::at(other.way)), 0.0, at);
            }
        }
        for (at, is_given) in self.claimants_in(ahead, index) {
            let other = &self.members[at];
            if (is_given || (member.is_on_floor && !has_precedence)) && !other.sweeps(body) {
                other.claim().iter().for_each(|it| heed(*it, 0.0, at));
            }
        }
        let Some((limit, room, at)) = nearest else {
            return;
        };
        let other = &self.members[at];
        let is_queue = member.advice.place == Place::InQueue
            && member.goal_id == other.goal_id
            && other.stands();
        let member = &mut self.members[index];
        member.limit_speed(limit);
        if is_queue {
            member.advice.is_at_end_of_queue |= limit == 0.0;
        } else if room < HELD && !member.wants_to_hop() {
            member.blocker = Some(at);
        }
    }
}
