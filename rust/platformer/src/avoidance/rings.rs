//! Places for flyers: on rings round their goal, wherever there is room and a clear line to it.

use std::f64::consts::{PI, TAU};

use tiny_sort::stable::sort_by_key;

use crate::flight::Airspace;
use crate::geometry::Vec2;

use super::advice::Place;
use super::claims::Claims;
use super::gatherings::Gathering;
use super::lineup::NEAR;
use super::member::Member;

/// Rings in a row with no room in them, after which the goal is taken to be walled in.
const MAX_BLOCKED_RINGS: usize = 3;
/// The most places on one ring.
const MAX_PLACES: f64 = 512.0;

/// The place that a flyer had in the last tick.
#[derive(Clone, Copy, Debug)]
pub(super) enum Perch {
    /// Where it would stop if it were alone.
    Own,
    /// This far from the middle, which was at the second point.
    Offset(Vec2, Vec2),
}

/// The places that are still to be given out, from the middle outward.
struct Rings<'a> {
    air: &'a Airspace,
    middle: Vec2,
    gap: f64,
    /// Of the next ring.
    radius: f64,
    blocked: usize,
    /// What is left of the last one.
    open: Vec<Vec2>,
}

pub(super) fn arrange(
    gathering: &Gathering,
    air: &Airspace,
    members: &mut [Member],
    claims: &mut Claims,
    is_review: bool,
) {
    let (anchor, indices) = (gathering.destination.anchor, &gathering.members);
    let middle = (air.place_near(anchor)).filter(|_| !gathering.destination.only_queues);
    let Some(middle) = middle else {
        return (indices.iter()).for_each(|it| members[*it].assign(Place::InQueue, None));
    };
    let all = || indices.iter().map(|it| &members[*it]);
    let mut rings = Rings {
        air,
        middle,
        gap: all().map(Member::gap).fold(0.0, f64::max),
        radius: all().map(Member::stand_off).fold(f64::MAX, f64::min),
        blocked: 0,
        open: Vec::new(),
    };
    let mut order = indices.clone();
    sort_by_key(&mut order, |it| {
        let (rank, distance) = match members[*it].memory.perch {
            Some(Perch::Own) => (0, members[*it].feet.distance(middle)),
            Some(Perch::Offset(offset, _)) => (1, offset.length()),
            None => (2, members[*it].feet.distance(middle)),
        };
        (rank, distance.to_bits())
    });
    let mut waiting = Vec::new();
    for &index in &order {
        let member = &members[index];
        let is_free = |point: &Vec2| claims.is_free(*point, member, members);
        let kept = match member.memory.perch {
            Some(Perch::Offset(offset, from)) => Some(middle + offset)
                .filter(|it| is_free(it) && is_on_its_side(member, *it - middle))
                .filter(|it| (from == middle && !is_review) || air.is_perch(*it, middle))
                .map(|it| (it, Perch::Offset(offset, middle))),
            Some(Perch::Own) => own_place(member, anchor, middle)
                .filter(is_free)
                .map(|it| (it, Perch::Own)),
            None => None,
        };
        match kept {
            Some((point, perch)) => give(index, point, perch, members, claims),
            None => waiting.push(index),
        }
    }
    for index in waiting {
        members[index].memory.perch = None;
        let member = &members[index];
        let reach = rings.radius + NEAR * member.medium.cell();
        let own =
            own_place(member, anchor, middle).filter(|it| claims.is_free(*it, member, members));
        if let Some(point) = own {
            if member.feet.distance(middle) <= reach + member.stand_off() {
                give(index, point, Perch::Own, members, claims);
            }
        } else if let Some(point) = rings.best_for(member, members, claims) {
            if member.feet.distance(middle) <= rings.radius + NEAR * member.medium.cell() {
                give(
                    index,
                    point,
                    Perch::Offset(point - middle, middle),
                    members,
                    claims,
                );
            }
        } else {
            members[index].assign(Place::InQueue, None);
        }
    }
    // The outermost move in to what others have left.
    for &index in order.iter().rev().filter(|_| is_review) {
        let member = &members[index];
        let Some(Perch::Offset(offset, _)) = member.memory.perch else {
            continue;
        };
        let (bound, nearer) = (
            offset.length() - rings.gap / 2.0,
            rings.best_for(member, members, claims),
        );
        match nearer.filter(|it| it.distance(middle) < bound) {
            Some(point) => give(
                index,
                point,
                Perch::Offset(point - middle, middle),
                members,
                claims,
            ),
            None => break,
        }
    }
}

/// Where it would stop if it were alone, unless that is on the wrong side.
fn own_place(member: &Member, anchor: Vec2, middle: Vec2) -> Option<Vec2> {
    let offset = (member.feet - anchor).clamp_length_max(member.stand_off());
    let place = if offset == Vec2::ZERO {
        middle
    } else {
        anchor + offset
    };
    is_on_its_side(member, offset).then_some(place)
}

fn is_on_its_side(member: &Member, offset: Vec2) -> bool {
    member
        .destination
        .is_none_or(|it| f64::from(it.side) * offset.x >= -0.5)
}

fn give(index: usize, point: Vec2, perch: Perch, members: &mut [Member], claims: &mut Claims) {
    let place = match perch {
        Perch::Own => Place::Goal,
        Perch::Offset(..) => Place::At(point),
    };
    members[index].assign(place, Some(point));
    members[index].memory.perch = Some(perch);
    claims.add(point, index);
}

impl Rings<'_> {
    /// The place nearest to `member` in the innermost ring that has one.
    fn best_for(&mut self, member: &Member, members: &[Member], claims: &Claims) -> Option<Vec2> {
        loop {
            let rank = |it: &(usize, &Vec2)| {
                let is_wrong = !is_on_its_side(member, *it.1 - self.middle);
                (is_wrong, it.1.distance_squared(member.feet).to_bits())
            };
            match self.open.iter().enumerate().min_by_key(rank) {
                Some((_, point)) if claims.is_free(*point, member, members) => return Some(*point),
                Some((index, _)) => drop(self.open.swap_remove(index)),
                None if self.blocked < MAX_BLOCKED_RINGS => self.open_next(member, members, claims),
                None => return None,
            }
        }
    }

    fn open_next(&mut self, member: &Member, members: &[Member], claims: &Claims) {
        // An even number, so that there is one each way along a corridor.
        let count = match self.gap / (2.0 * self.radius) {
            1.0.. => 1.0,
            sine => (2.0 * (PI / sine.asin() / 2.0 + 1e-6).floor()).min(MAX_PLACES),
        };
        let mut has_room = false;
        for step in 0..count as usize {
            let point = self.middle + Vec2::from_angle(TAU * step as f64 / count) * self.radius;
            if !claims.is_free(point, member, members) {
                has_room = true;
            } else if let Some(point) = self.air.nudged(point)
                && self.air.is_perch(point, self.middle)
            {
                has_room = true;
                self.open.push(point);
            }
        }
        self.blocked = if has_room { 0 } else { self.blocked + 1 };
        self.radius += self.gap;
    }
}
