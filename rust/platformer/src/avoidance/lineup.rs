//! Places for walkers: in a row on both sides of their goal, and then on the floors that are near.
//!
//! Those who are in a row keep their order in it, and each stands no further out than it has to. All is
//! worked out afresh on every tick, and gives a group at rest the places that it already has.

use std::sync::Arc;

use tiny_sort::stable::sort_by_key;

use crate::geometry::{Span, Vec2};
use crate::graph::{Graph, NavLocation};

use super::advice::Place;
use super::claims::{Claims, TOLERANCE};
use super::floors::{Floor, FloorCache};
use super::gatherings::{Gathering, ring_of};
use super::member::Member;

/// Cells, beyond the end of the row, within which one who is coming is given a place.
pub(super) const NEAR: f64 = 8.0;

/// The place that a walker had in the last tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    point: Vec2,
    /// 0 is the goal's own floor.
    row: usize,
    side: f64,
    /// Pixels from the middle of the row.
    offset: f64,
    /// Whether it has got into line. Until then it keeps its seat wherever it is.
    is_taken: bool,
}

/// One floor, filled from one point outward.
struct Row {
    floor: Arc<Floor>,
    middle: f64,
    span: Span,
    /// On the left and on the right, the offset and the index of the outermost member so far.
    last: [Option<(f64, usize)>; 2],
}

struct Lineup<'a> {
    graph: &'a Arc<Graph>,
    goal: NavLocation,
    anchor: Vec2,
    /// Those with no order stay on their floor.
    can_spill: bool,
    rows: Vec<Row>,
    /// All rows before this one are full.
    first_open: usize,
    members: &'a mut [Member],
    claims: &'a mut Claims,
    floors: &'a mut FloorCache,
    first: usize,
}

pub(super) fn arrange(
    gathering: &Gathering,
    graph: &Arc<Graph>,
    members: &mut [Member],
    claims: &mut Claims,
    floors: &mut FloorCache,
) {
    let (destination, first) = (gathering.destination, gathering.members[0]);
    let Some(goal) = destination.floor.filter(|_| !destination.only_queues) else {
        for index in &gathering.members {
            members[*index].assign(Place::InQueue, None);
        }
        return;
    };
    let floor = floors.floor(graph, goal.surface, members[first].layers);
    let mut lineup = Lineup {
        graph,
        goal,
        anchor: floor.point(goal.x),
        can_spill: members[first].destination.is_some(),
        rows: vec![Row::new(floor, goal.x)],
        first_open: 0,
        members,
        claims,
        floors,
        first,
    };
    let (mut seated, mut others) = (Vec::new(), Vec::new());
    for &index in &gathering.members {
        match lineup.seat_of(index) {
            Some(seat) => seated.push((index, seat)),
            None => others.push(index),
        }
    }
    let rank = |(index, seat): &(usize, Seat)| {
        let ring = if seat.row == 0 {
            ring_of(&lineup.members[*index])
        } else {
            0
        };
        (seat.row, ring, !seat.is_taken, seat.offset.to_bits())
    };
    seated.sort_by_cached_key(rank);
    // Those who have no seat choose in the goal's own row before any come over from another.
    let (in_first_row, elsewhere) = seated.split_at(seated.partition_point(|it| it.1.row == 0));
    lineup.keep_all(in_first_row, &mut others);
    if !elsewhere.is_empty() {
        others.retain(|it| !lineup.admit_to_first_row(*it));
        lineup.keep_all(elsewhere, &mut others);
    }
    for index in others {
        lineup.admit(index);
    }
    for row in 0..lineup.rows.len() {
        lineup.balance(row);
    }
}

impl Row {
    fn new(floor: Arc<Floor>, middle: f64) -> Self {
        Self {
            span: floor.span_from(middle),
            floor,
            middle,
            last: [None; 2],
        }
    }

    fn point(&self, side: f64, offset: f64) -> Vec2 {
        self.floor.point(self.middle + side * offset)
    }
}

impl Lineup<'_> {
    /// Where a member belongs by what it is doing now, if it is in a row or on its way to one.
    fn seat_of(&mut self, index: usize) -> Option<Seat> {
        let old = self.members[index].memory.seat.take();
        let old = old.and_then(|it| {
            Some(Seat {
                row: self.row_of(it)?,
                ..it
            })
        });
        let member = &self.members[index];
        let row = &self.rows[old.map_or(0, |it| it.row)];
        let is_hopping = member.is_airborne && old.is_some_and(|it| it.is_taken);
        if !(row.floor.holds(member.feet) || is_hopping)
            || !row.span.grown(member.size.x).contains(member.feet.x)
        {
            return old.map(|it| Seat {
                is_taken: false,
                ..it
            });
        }
        let off = member.feet.x - row.middle;
        let side = match old {
            _ if off.abs() > 0.5 => off.signum(),
            Some(old) => old.side,
            None if member.id.is_multiple_of(2) => -1.0,
            None => 1.0,
        };
        let here = Seat {
            point: member.feet,
            row: old.map_or(0, |it| it.row),
            side,
            offset: off.abs(),
            is_taken: true,
        };
        let forced = forced_side(member).filter(|_| here.row == 0);
        let is_crossing = |it: &Seat| {
            let is_short = side != it.side || here.offset < it.offset - TOLERANCE;
            let goes_on =
                it.row > 0 || forced.map_or(member.is_goal_still(), |side| side == it.side);
            !it.is_taken && is_short && goes_on
        };
        Some(match (old.filter(is_crossing), forced) {
            (Some(old), _) => old,
            (None, Some(forced)) if forced != side => Seat {
                side: forced,
                offset: f64::MAX,
                is_taken: false,
                ..here
            },
            (None, _) => here,
        })
    }

    /// The row that a seat of the last tick is in now.
    fn row_of(&mut self, seat: Seat) -> Option<usize> {
        let holds = |row: &Row| row.floor.holds(seat.point);
        if self.load(seat.row) && holds(&self.rows[seat.row]) {
            return Some(seat.row);
        }
        let rows = if seat.row == 0 { 1 } else { self.rows.len() };
        self.rows[..rows].iter().position(holds)
    }

    /// Says whether there is such a row.
    fn load(&mut self, row: usize) -> bool {
        while self.can_spill && self.rows.len() <= row {
            let layers = self.members[self.first].layers;
            match (self.floors).nearby(self.graph, self.goal, layers, self.rows.len() - 1) {
                Some((floor, x)) => self.rows.push(Row::new(floor, x)),
                None => break,
            }
        }
        row < self.rows.len()
    }

    /// Adds those for whom there is no room to `others`, and sorts those by their claim to a place.
    fn keep_all(&mut self, seated: &[(usize, Seat)], others: &mut Vec<usize>) {
        for &(index, seat) in seated {
            if !self.keep(index, seat) {
                others.push(index);
            }
        }
        sort_by_key(others, |it| {
            let distance = self.members[*it].feet.distance(self.anchor);
            (!self.is_expected(*it), distance.to_bits())
        });
    }

    /// Says whether there was a place for it.
    fn admit_to_first_row(&mut self, index: usize) -> bool {
        let seat = self.first_place(index, 1, 0.0);
        let seat = seat.filter(|it| self.is_near(index, *it));
        seat.inspect(|it| self.give(index, *it)).is_some()
    }

    /// Whether it is on its way to the place that it would have alone, however far round that leads.
    fn is_expected(&self, index: usize) -> bool {
        self.members[index].was_sent_to_goal && self.members[index].is_goal_still()
    }

    /// Gives a member the next place on its side of its row, or in a nearer row. Says whether there is one.
    fn keep(&mut self, index: usize, seat: Seat) -> bool {
        // Room that comes and goes as the goal moves is not worth changing floors for.
        let spare = if self.members[index].is_goal_still() {
            0.0
        } else {
            2.0
        };
        let nearer = self.first_place(index, seat.row, spare);
        let Some(new) = nearer.or_else(|| {
            let offset = self.next_offset(index, seat, 0.0)?;
            let point = self.rows[seat.row].point(seat.side, offset);
            Some(Seat {
                point,
                offset,
                ..seat
            })
        }) else {
            return false;
        };
        if !seat.is_taken || self.is_near(index, new) {
            self.give(index, new);
        }
        true
    }

    /// Gives one who has no seat the nearest that is left, if it is near enough to need one.
    fn admit(&mut self, index: usize) {
        match self.first_place(index, usize::MAX, 0.0) {
            Some(seat) if self.is_near(index, seat) => self.give(index, seat),
            Some(_) => {}
            None => self.members[index].assign(Place::InQueue, None),
        }
    }

    fn is_near(&self, index: usize, seat: Seat) -> bool {
        let reach = seat.point.distance(self.anchor) + NEAR * self.graph.walker().cell;
        seat.row > 0
            || self.is_expected(index)
            || self.members[index].feet.distance(self.anchor) <= reach
    }

    /// The best free place in the rows before `end`, with `spare` more places beyond it.
    fn first_place(&mut self, index: usize, end: usize, spare: f64) -> Option<Seat> {
        let mut row = self.first_open;
        while row < end && self.load(row) {
            let member = &self.members[index];
            let own = (member.feet.x - self.rows[row].middle).signum();
            let own = forced_side(member).filter(|_| row == 0).unwrap_or(own);
            let (may_choose, gap) = (self.may_change_sides(index, row), member.gap());
            let can_pass = row > 0 || member.destination.is_none_or(|it| it.can_pass);
            let [near, far] = [own, -own].map(|side| self.free_seat(index, row, side, spare));
            let best = match (near, far.filter(|_| can_pass)) {
                (Some(near), Some(far)) if may_choose && far.offset < near.offset - gap / 2.0 => {
                    Some(far)
                }
                (near, far) => near.or(far),
            };
            if best.is_some() {
                return best;
            } else if row == self.first_open && far.is_none() && spare == 0.0 {
                self.first_open += 1;
            }
            row += 1;
        }
        None
    }

    /// The place at the end of one side of a row, for one who is not there yet.
    fn free_seat(&mut self, index: usize, row: usize, side: f64, spare: f64) -> Option<Seat> {
        let seat = Seat {
            point: Vec2::ZERO,
            row,
            side,
            offset: f64::MAX,
            is_taken: false,
        };
        let offset = self.next_offset(index, seat, spare)?;
        Some(Seat {
            point: self.rows[row].point(side, offset),
            offset,
            ..seat
        })
    }

    /// How far out the next place is on the side of `seat`. One who is in line there, and nearer than
    /// it was told to come, does not back away.
    fn next_offset(&mut self, index: usize, seat: Seat, spare: f64) -> Option<f64> {
        let (member, row, side) = (&self.members[index], &self.rows[seat.row], seat.side);
        let length = (row.span.end(side) - row.middle) * side;
        let stand_off = if seat.row == 0 {
            member.stand_off()
        } else {
            0.0
        };
        let (least, wanted) = match seat.is_taken {
            true => (0.0, stand_off.min(seat.offset)),
            false => (stand_off.min(member.gap() / 2.0), stand_off),
        };
        let behind = row.last[usize::from(side > 0.0)];
        let behind = behind.map_or(0.0, |(offset, it)| {
            offset + member.gap_to(&self.members[it])
        });
        let mut offset = wanted.min(length).max(least).max(behind);
        let end = length - spare * member.gap() + TOLERANCE;
        while offset <= end {
            let from = (row.middle + side * offset, side);
            let x = (self.claims).first_free(&row.floor, from, member, self.members);
            // An order to the goal itself is no more dangerous in company than alone.
            let is_goal = seat.row == 0 && x == from.0 && offset <= stand_off;
            offset += (x - from.0) * side;
            if is_goal || row.floor.is_safe(x) {
                break;
            }
            offset += self.graph.walker().cell / 4.0;
        }
        (offset <= end).then_some(offset)
    }

    fn give(&mut self, index: usize, seat: Seat) {
        let member = &mut self.members[index];
        let off = (member.feet.x - self.goal.x) * seat.side;
        let is_as_alone = seat.row == 0
            && off
                >= if seat.is_taken {
                    0.0
                } else {
                    member.stand_off()
                }
            && seat.offset
                == if seat.is_taken {
                    member.stand_off().min(off)
                } else {
                    member.stand_off()
                }
            && (seat.is_taken || forced_side(member).is_none());
        let place = if is_as_alone || (seat.row == 0 && seat.offset == 0.0) {
            Place::Goal
        } else {
            Place::At(seat.point)
        };
        member.assign(place, Some(seat.point));
        // One that goes as it would alone may come in from either side.
        member.memory.seat = Some(seat).filter(|it| it.is_taken || place != Place::Goal);
        member.memory.is_sent_to_goal = member.memory.seat.is_none();
        self.claims.add(seat.point, index);
        self.rows[seat.row].last[usize::from(seat.side > 0.0)] = Some((seat.offset, index));
    }

    /// Has the outermost of a row go to the other side, from the next tick on, if it would be nearer there.
    fn balance(&mut self, row: usize) {
        for (last, side) in self.rows[row].last.into_iter().zip([-1.0, 1.0]) {
            if let Some((offset, index)) = last
                && self.may_change_sides(index, row)
                && let Some(seat) = self.free_seat(index, row, -side, 0.0)
                && seat.offset < offset - self.members[index].gap() / 2.0
            {
                self.members[index].memory.seat = Some(seat);
                self.members[index].assign(Place::At(seat.point), Some(seat.point));
                return;
            }
        }
    }

    /// Solid bodies would have to hop over each other to do so, which only `spacing` asks of them.
    fn may_change_sides(&self, index: usize, row: usize) -> bool {
        let member = &self.members[index];
        let is_free = member
            .destination
            .is_none_or(|it| it.can_pass && it.side == 0);
        member.traits.spacing > 0.0 && (row > 0 || (is_free && member.is_goal_still()))
    }
}

fn forced_side(member: &Member) -> Option<f64> {
    let side = member.destination?.side;
    (side != 0).then(|| f64::from(side.signum()))
}
