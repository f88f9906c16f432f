//! Who makes room for whom.

use super::neighbours::{Neighbour, Source};
use super::steering::{HORIZON, SAME_WAY};
use super::{Agent, Crowd, Rank, SKIN, Shove, Stance, Wish};
use crate::space::Vec2;

/// The gap that a unit leaves to one that has the right of way. That one may close it, and so pushes.
const COURTESY: f64 = 0.2;
/// One that comes nearer than this is pushing.
const PRESSED: f64 = 0.6 * COURTESY;
/// One that is this near behind lends its rank to the one in front.
const QUEUED: f64 = 1.5 * COURTESY;
/// How long after a step back it still counts as backing away.
const RETREAT_TIME: f64 = 0.1;
/// The time in which it makes that gap good.
const RESPONSE: f64 = 0.04;
/// How long it keeps the rank of one that it has made room for.
const RELAY_TIME: f64 = 0.4;

impl Agent {
    pub(super) fn take_rank(&mut self, own: Rank, shover: Option<Rank>, now: f64) {
        if !self.is_relaying() || now > self.rank.asserted_at + RELAY_TIME || own > self.rank {
            self.rank = own;
        }
        if let Some(rank) = shover {
            self.relay(rank);
        }
    }

    fn relay(&mut self, rank: Rank) {
        let relayed = Rank {
            directness: rank.directness - 1,
            ..rank
        };
        if relayed > self.rank {
            self.rank = relayed;
        }
    }

    fn is_relaying(&self) -> bool {
        self.rank.directness < 0
    }
}

impl Crowd {
    /// Keeps a walker's `motion` clear of those who have the right of way. True if it backs off.
    pub(super) fn give_way(
        &mut self,
        index: usize,
        mut motion: Vec2,
        neighbours: &[Neighbour],
        dt: f64,
    ) -> (Vec2, bool) {
        let me = &self.agents[index];
        let (mut rank, mut retreat) = (me.rank, Vec2::ZERO);
        let length = motion.length();
        let rate = (dt / RESPONSE).min(1.0);
        for it in neighbours
            .iter()
            .rev()
            .filter(|it| it.stance != Stance::Fixed)
        {
            let room = (it.gap - COURTESY) * rate;
            let (Source::Agent(other), true) = (it.source, room < length) else {
                continue;
            };
            let other = &self.agents[other];
            let is_queue = me.retreats_until.max(other.retreats_until) < self.now
                && me.settings.priority == other.settings.priority
                && me.heading.dot(other.heading) > SAME_WAY;
            // Of two equals who go the same way, the one in front has it, wherever they are bound.
            let yields = if is_queue {
                it.offset.dot(me.heading + other.heading) > 0.0
            } else if it.stance == Stance::Walking {
                other.rank > me.rank
            } else {
                // An idle unit has no way to go with the rank that it holds, unless it is driven.
                other.rank > me.rank && other.intent.dot(it.normal) < 0.0
            };
            if yields {
                motion -= it.normal * (motion.dot(it.normal) - room.max(0.0)).max(0.0);
            }
            let presses = it.gap < PRESSED && other.intent.dot(it.normal) < 0.0;
            if yields && room < 0.0 {
                if is_queue || !presses {
                    motion += it.normal * room;
                } else {
                    // Out of its lane too, or it would be driven ahead of the other for ever.
                    let aside = other.heading.perp();
                    let side = if aside.dot(it.normal) > 0.0 {
                        1.0
                    } else {
                        -1.0
                    };
                    retreat += (it.normal + aside * side / 2.0) * room;
                }
            }
            let lends = if is_queue {
                !yields && it.gap < QUEUED
            } else {
                yields && presses
            };
            if lends && other.rank > rank {
                rank = other.rank;
            }
        }
        let me = &mut self.agents[index];
        me.relay(rank);
        if retreat == Vec2::ZERO {
            return (motion, false);
        }
        me.retreats_until = self.now + RETREAT_TIME;
        (motion / 2.0 + retreat, true)
    }

    /// Asks the idle units that are in the way of `velocity` to make room. They may be asleep.
    pub(super) fn shove_idlers(
        &mut self,
        index: usize,
        wish: &Wish,
        velocity: Vec2,
        is_wedged: bool,
        neighbours: &[Neighbour],
        dt: f64,
    ) {
        let me = &self.agents[index];
        let (rank, is_relaying) = (me.rank, me.is_relaying());
        let (direction, speed) = velocity.normalize_and_length();
        for it in neighbours
            .iter()
            .filter(|it| matches!(it.stance, Stance::Idle | Stance::Returning))
        {
            let Source::Agent(other) = it.source else {
                continue;
            };
            // A shove that was handed back would go to and fro for ever.
            let shoves_me = || {
                let other = &self.agents[other];
                other.is_pressed && other.rank >= rank && other.intent.dot(it.normal) < 0.0
            };
            let (push, is_pressing) = if it.overlaps() {
                (it.normal * -it.gap / dt / 2.0, true)
            } else if speed > 0.0
                && !it.is_at_goal
                && (wish.stance == Stance::Walking || is_relaying && !shoves_me())
            {
                let (ahead, beside) = (it.offset.dot(direction), direction.perp_dot(it.offset));
                let overlap = it.reach + 2.0 * SKIN - beside.abs();
                let is_in_lane = !is_relaying
                    && ahead > 0.0
                    && ahead < wish.remaining + it.reach
                    && overlap > 0.0
                    && it.gap < speed * HORIZON / 2.0;
                let aside = direction.perp() * if beside > 0.0 { 1.0 } else { -1.0 };
                let mut closing = velocity.dot(it.normal);
                // At a corner, it may be held by one that it does not move toward.
                if is_wedged && it.gap < 2.0 * SKIN {
                    closing = closing.max(speed / 2.0);
                }
                let is_pressed = closing * dt > (it.gap - SKIN).max(0.0);
                let across = if is_in_lane {
                    speed.min(overlap / dt)
                } else {
                    0.0
                };
                let along = if is_pressed { closing } else { 0.0 };
                (aside * across + it.normal * along, is_pressed)
            } else {
                continue;
            };
            let other = &mut self.agents[other];
            let is_weaker = |it: Shove| (it.is_pressing, it.rank) < (is_pressing, rank);
            if push != Vec2::ZERO && other.shove.is_none_or(is_weaker) {
                other.shove = Some(Shove {
                    velocity: push,
                    is_pressing,
                    rank,
                });
            }
        }
    }
}
