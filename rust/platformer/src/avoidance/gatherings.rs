//! Sorts a crowd into those who want to be at the same place.

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use crate::geometry::{Up, Vec2};
use crate::graph::NavLocation;

use super::advice::Place;
use super::member::{Destination, Member};

/// Agents that share out the places round one point.
pub(super) struct Gathering {
    /// Their indices. The places are laid out for the first.
    pub members: Vec<usize>,
    pub destination: Destination,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// `None` for those with no order.
    goal: Option<u64>,
    /// Roughly where, unless the goal says it all.
    area: Option<[i64; 2]>,
    floor: Option<i64>,
    /// For flyers, roughly how far from the goal they stop.
    ring: Option<u64>,
    layers: u32,
    up: Option<Up>,
}

/// In the order in which they choose.
pub(super) fn find(members: &[Member]) -> Vec<Gathering> {
    let mut gatherings = Vec::<Gathering>::new();
    let mut known = FxHashMap::default();
    for (index, member) in members.iter().enumerate() {
        let Some(destination) = member.destination.or_else(|| room_for(member)) else {
            continue;
        };
        let has_order = member.destination.is_some();
        let block = |point: Vec2| {
            (point / (2.0 * member.gap()))
                .floor()
                .to_array()
                .map(|it| it as i64)
        };
        let is_local = !has_order || destination.is_cut_off;
        let key = Key {
            goal: has_order.then_some(member.goal_id),
            area: is_local.then(|| block(destination.anchor)),
            floor: (is_local && !member.is_flyer())
                .then(|| (destination.anchor.y / member.size.y) as i64),
            ring: member.is_flyer().then(|| ring_of(member)),
            layers: member.layers.0,
            up: member.up,
        };
        let at = *known
            .entry((key, destination.only_queues))
            .or_insert_with(|| {
                gatherings.push(Gathering {
                    members: Vec::new(),
                    destination,
                });
                gatherings.len() - 1
            });
        gatherings[at].members.push(index);
    }
    sort_by_key(&mut gatherings, |it| {
        let first = &members[it.members[0]];
        (
            first.destination.is_some(),
            first.is_flyer().then(|| ring_of(first)),
        )
    });
    gatherings
}

/// Those who stop nearer to a goal go before those who stop further from it.
pub(super) fn ring_of(member: &Member) -> u64 {
    (member.stand_off() / member.gap()) as u64
}

/// What an idle member that is too near another looks for: the nearest free place to where it was.
fn room_for(member: &Member) -> Option<Destination> {
    let anchor = member.memory.crowded_at?;
    let floor: Option<NavLocation> =
        (member.medium.graph()).and_then(|it| it.location_under(anchor));
    Some(Destination {
        anchor,
        floor,
        is_cut_off: false,
        distance: 0.0,
        side: 0,
        can_pass: true,
        only_queues: false,
    })
}

impl Member {
    /// Pixels that its order has it stop short by.
    pub(super) fn stand_off(&self) -> f64 {
        self.destination.map_or(0.0, |it| it.distance)
    }

    /// Gives it its place. `point` is where that is, if it has one.
    pub(super) fn assign(&mut self, place: Place, point: Option<Vec2>) {
        self.advice.anchor = self.destination.map(|it| it.anchor);
        self.advice.place = match (self.destination, point) {
            (Some(_), _) => place,
            (None, Some(point)) if point.distance(self.feet) > 0.5 => Place::At(point),
            (None, _) => {
                self.memory.crowded_at.take_if(|_| self.status.speed == 0.0);
                Place::Undecided
            }
        };
    }
}
