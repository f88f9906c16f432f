//! Keeps each agent behind the one that is going the same way in front of it.

use crate::geometry::{Aabb, Vec2};

use super::advice::Place;
use super::grid::Grid;
use super::member::Member;

/// The least seconds over which a gap is closed.
const RESPONSE_TIME: f64 = 0.15;
/// How much harder it brakes when it is too near than it speeds up when it is too far.
const ALARM: f64 = 4.0;
/// Pixels of room that are not worth closing up for.
const SLACK: f64 = 0.3;
/// The cosine of the widest angle between two that go the same way.
pub(super) const SAME_WAY: f64 = 0.5;
/// The share of its speed that a flyer keeps behind others, since several could each be behind the next.
const LEAST_PACE: f64 = 0.2;

pub(super) fn keep(members: &mut [Member]) {
    let mut grid = Grid::new(members.iter().map(|it| it.gap() + lookahead(it)));
    for (index, member) in members.iter().enumerate() {
        if member.heading != Vec2::ZERO {
            grid.insert(Aabb::at(member.feet), index);
        }
    }
    if members.iter().any(|it| it.advice.place == Place::InQueue) {
        for (index, member) in members.iter().enumerate().filter(|it| it.1.stands()) {
            grid.insert(Aabb::at(member.feet), index);
        }
    }
    for index in 0..members.len() {
        let member = &members[index];
        if member.heading == Vec2::ZERO {
            continue;
        }
        let (mut limit, mut is_at_end, mut blocker) = (f64::INFINITY, false, None);
        for at in grid.near(Aabb::at(member.feet).grown(Vec2::splat(grid.reach))) {
            let other = &members[at];
            let Some(room) = room_behind(member, other) else {
                continue;
            };
            let speed = speed_behind(member, other.speed, room);
            is_at_end |= speed == 0.0 && other.stands();
            if speed == 0.0 && !other.stands() && member.collides_with(other) {
                blocker = Some(at);
            }
            let least = if member.is_flyer() && other.speed > 0.0 {
                LEAST_PACE * member.top_speed
            } else {
                0.0
            };
            limit = limit.min(speed.max(least));
        }
        members[index].advice.is_at_end_of_queue = is_at_end;
        members[index].blocker = blocker;
        members[index].limit_speed(limit);
    }
}

/// The speed for one who has `room` pixels to spare behind something that goes at `speed`.
pub(super) fn speed_behind(member: &Member, speed: f64, room: f64) -> f64 {
    let closing = room / member.braking_time.max(RESPONSE_TIME);
    if speed == 0.0 && room < SLACK {
        0.0
    } else if room < 0.0 {
        (speed + ALARM * closing).max(0.0)
    } else {
        speed + closing
    }
}

/// Pixels before a gap at which it begins to slow down.
pub(super) fn lookahead(member: &Member) -> f64 {
    let wanted = member.top_speed * member.braking_time.max(RESPONSE_TIME);
    wanted.min(4.0 * member.medium.cell())
}

/// The pixels that `member` can gain on `other`, or `None` if it does not have to stay behind it.
fn room_behind(member: &Member, other: &Member) -> Option<f64> {
    let off = other.feet - member.feet;
    let (gap, is_same_goal) = (member.gap_to(other), member.goal_id == other.goal_id);
    let is_leader = if other.heading == Vec2::ZERO {
        member.advice.place == Place::InQueue && is_same_goal
    } else {
        // One that waits for something of its own, such as a lift, is passed.
        let is_same_walk = (off + other.way - member.way).length() < member.medium.cell();
        member.heading.dot(other.heading) > SAME_WAY
            && (other.speed > 0.0 || is_same_goal || is_same_walk)
    };
    if gap == 0.0 || !is_leader || other.id == member.id || member.squeezes(other) {
        return None;
    }
    let lead = off.dot(member.heading + other.heading);
    let is_ahead = if lead.abs() > 1e-3 {
        lead > 0.0
    } else {
        other.id < member.id || other.stands()
    };
    let (is_in_line, distance) = if member.is_flyer() {
        (off.perp_dot(member.heading).abs() < gap - 1.0, off.length())
    } else if member.heading.x == 0.0 {
        (off.x.abs() < member.size.x, off.y.abs())
    } else {
        (member.is_level_with(other.feet), off.x.abs())
    };
    (is_ahead && is_in_line).then_some(distance - gap)
}

impl Member {
    /// Has it go no faster than this, in pixels a second, the way that it is going.
    pub(super) fn limit_speed(&mut self, speed: f64) {
        if speed < self.top_speed.min(self.advice.top_speed(self.heading)) {
            self.advice.speed_limit = Some((self.heading, speed));
        }
    }
}
