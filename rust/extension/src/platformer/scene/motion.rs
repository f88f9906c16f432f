//! Nodes that have been seen to move, which no bake can keep up with.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::geometry::Transform;
use surefoot_platformer::terrain::Level;

use super::LevelPart;

/// A node that has been put somewhere else once is still terrain.
const MAX_MOVES: u32 = 1;
/// Looks in a row at which a node's shapes or stops may have changed. After more, they are animated.
const MAX_STREAK: u32 = 2;
/// Looks after which a node that has moved counts as having come to rest.
const REST_LOOKS: u32 = 5;

/// Remembers from one scan to the next which nodes have moved, so that they can be left out.
#[derive(Default)]
pub struct MotionTracker {
    records: FxHashMap<InstanceId, Record>,
}

#[derive(Default)]
struct Record {
    /// As at the last look. Tiles are left out, since painting them is no movement.
    place: Option<Transform>,
    shapes: Level,
    moves: u32,
    streak: u32,
    still_looks: u32,
    is_moving: bool,
}

impl MotionTracker {
    /// Counts nodes as terrain again if they have come to rest, or all of them if none was watched.
    pub fn forget_resting(&mut self, are_watched: bool) {
        self.records
            .retain(|_, record| are_watched && record.is_moving && record.still_looks < REST_LOOKS);
    }

    /// The part as it is, or its problem if the node moves.
    pub(super) fn unless_moving(&self, node: InstanceId, part: LevelPart) -> LevelPart {
        if !self
            .records
            .get(&node)
            .is_some_and(|record| record.is_moving)
            || part.level == Level::default()
            || is_only_zones(&part.level)
        {
            return part;
        }
        let fix = if part.level.platforms.is_empty() {
            "It moves. Make it a moving platform, add it to the group nav_ignore, or call bake() once it has come to rest"
        } else {
            "Its stops, times or shape keep changing. Agents will ride it once they stay as they are"
        };
        LevelPart {
            problem: Some(fix.into()),
            ..LevelPart::default()
        }
    }

    /// Records how a node is `now`, which was `baked` at the last bake.
    pub(super) fn observe(&mut self, node: InstanceId, baked: &LevelPart, now: &LevelPart) {
        if !self.records.contains_key(&node) {
            if baked == now || baked.level == Level::default() {
                return;
            }
            self.records.retain(|id, _| id.lookup_validity());
        }
        let first = || Record {
            place: baked.place,
            shapes: shapes(baked),
            ..Record::default()
        };
        let record = self.records.entry(node).or_insert_with(first);
        let is_there = |level: &Level| *level != Level::default();
        let before = std::mem::replace(&mut record.shapes, shapes(now));
        let is_reshaped = before != record.shapes && is_there(&before) && is_there(&record.shapes);
        let was_at = std::mem::replace(&mut record.place, now.place);
        let has_moved = was_at
            .zip(now.place)
            .is_some_and(|(before, now)| before != now);
        let count = |on: bool, count: u32| if on { count.saturating_add(1) } else { 0 };
        record.moves = record.moves.saturating_add(has_moved.into());
        record.streak = count(is_reshaped, record.streak);
        record.still_looks = count(!has_moved && !is_reshaped, record.still_looks);
        record.is_moving |= record.moves > MAX_MOVES || record.streak > MAX_STREAK;
        if !now.level.platforms.is_empty() && record.still_looks >= REST_LOOKS {
            self.records.remove(&node);
        }
    }
}

/// A zone may move as often as it likes, since a bake that lags behind it breaks no path.
fn is_only_zones(level: &Level) -> bool {
    let zones = Level {
        zones: level.zones.clone(),
        ..Level::default()
    };
    *level == zones
}

fn shapes(part: &LevelPart) -> Level {
    if part.level.tile_layers.is_empty() {
        part.level.clone()
    } else {
        Level::default()
    }
}
