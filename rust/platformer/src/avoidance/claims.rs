//! The places that are taken: where agents stand, and where those under way are going to.

use rustc_hash::FxHashMap;

use crate::geometry::{Aabb, Vec2};

use super::floors::Floor;
use super::grid::Grid;
use super::member::{Activity, Member};

/// Pixels by which two may be too near each other without either having to move.
pub(super) const TOLERANCE: f64 = 0.25;
/// The share of their spacing within which two that have no orders move apart.
const TOO_NEAR: f64 = 0.95;

/// The places that have been given out so far in one tick.
pub(super) struct Claims {
    /// Each with the index of its member.
    places: Vec<(Vec2, usize)>,
    grid: Grid,
    /// By a claim, a direction and a gap, the x up to which the floor beyond is known to be full. It
    /// keeps many agents from each going past the whole of one long row.
    row_ends: FxHashMap<(usize, bool, u64), f64>,
}

impl Claims {
    /// Those of the members that are not going anywhere. Idle ones that are too near another get no
    /// claim, and are marked as having to make room.
    pub fn of_those_who_stand(members: &mut [Member]) -> Self {
        let mut claims = Self {
            places: Vec::with_capacity(members.len()),
            grid: Grid::new(members.iter().map(Member::gap)),
            row_ends: FxHashMap::default(),
        };
        for (index, member) in members.iter_mut().enumerate() {
            if member.activity == Activity::Fixed {
                claims.add(member.feet, index);
            }
            if member.activity != Activity::Idle {
                member.memory.crowded_at = None;
            }
        }
        for index in 0..members.len() {
            let member = &members[index];
            if member.activity != Activity::Idle || member.memory.crowded_at.is_some() {
                continue;
            }
            let is_too_near = |(place, other): (Vec2, &Member)| {
                let width = member.size.x.midpoint(other.size.x);
                let least = member
                    .spacing_to(other)
                    .max(width * f64::from(member.collides_with(other)));
                member.is_level_with(place) && place.distance(member.feet) < TOO_NEAR * least
            };
            if claims.near(member.feet, members).any(is_too_near) {
                members[index].memory.crowded_at = Some(member.feet);
            } else {
                claims.add(member.feet, index);
            }
        }
        for index in 0..members.len() {
            let member = &members[index];
            // It needs some room to stop in.
            let ahead = member.feet + member.heading * member.speed * member.braking_time / 2.0;
            members[index].advice.is_crowded =
                member.destination.is_some_and(|it| it.distance > 0.0)
                    && !claims.is_free(ahead, member, members);
        }
        claims
    }

    pub fn add(&mut self, place: Vec2, member: usize) {
        self.grid.insert(Aabb::at(place), self.places.len());
        self.places.push((place, member));
    }

    /// Whether `member` could be at `place`, whichever way the others are from there.
    pub fn is_free(&self, place: Vec2, member: &Member, members: &[Member]) -> bool {
        self.near(place, members).all(|(taken, other)| {
            other.id == member.id || taken.distance(place) >= member.gap_to(other) - TOLERANCE
        })
    }

    /// The first x, from `x` on in `direction`, at which `member` could stand on `floor`.
    pub fn first_free(
        &mut self,
        floor: &Floor,
        (mut x, direction): (f64, f64),
        member: &Member,
        members: &[Member],
    ) -> f64 {
        let key = |claim: usize| (claim, direction > 0.0, member.gap().to_bits());
        let mut passed = Vec::new();
        loop {
            let area = floor.area_around(x, self.grid.reach);
            // Another floor may cross this one.
            let is_level = |it: Vec2| (it.y - floor.point(x).y).abs() < member.size.y / 2.0;
            let beyond = self.grid.near(area).filter_map(|claim| {
                let (place, other) = (self.places[claim].0, &members[self.places[claim].1]);
                let gap = member.gap_to(other);
                let is_in_the_way = other.id != member.id
                    && (place.x - x).abs() < gap - TOLERANCE
                    && (floor.holds(place) || is_level(place));
                is_in_the_way.then_some((claim, place.x + direction * gap))
            });
            let furthest = beyond.max_by(|a, b| (a.1 * direction).total_cmp(&(b.1 * direction)));
            let Some((claim, past)) = furthest else {
                break;
            };
            let known = self.row_ends.get(&key(claim)).copied();
            x = known
                .filter(|it| (it - past) * direction > 0.0)
                .unwrap_or(past);
            passed.push(claim);
        }
        (self.row_ends).extend(passed.into_iter().map(|claim| (key(claim), x)));
        x
    }

    fn near<'a>(
        &self,
        place: Vec2,
        members: &'a [Member],
    ) -> impl Iterator<Item = (Vec2, &'a Member)> {
        let area = Aabb::at(place).grown(Vec2::splat(self.grid.reach));
        (self.grid.near(area)).map(|it| (self.places[it].0, &members[self.places[it].1]))
    }
}
