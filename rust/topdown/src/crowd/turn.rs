//! One unit's turn.

use super::neighbours::{Neighbour, Source};
use super::steering::HORIZON;
use super::{AgentId, Avoidance, Crowd, Rank, SKIN, Shove, Stance, Tactic, contact};
use crate::navmesh::Walkable;
use crate::space::{Vec2, flat, with_height};

/// The furthest that a unit looks for others, from its edge.
const MAX_RANGE: f64 = 2.5;
/// Neighbours within this gap are touching.
const TOUCH: f64 = 0.2;
/// How fast its direction may swing, in radians a second.
const SWERVE_RATE: f64 = 12.0;
/// One that is pressed and makes less than this share of its move is wedged.
const WEDGED: f64 = 0.1;
/// The share of the ground that a finished pack covers.
const PACK_DENSITY: f64 = 0.6;

/// What a unit would do if it were alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wish {
    pub stance: Stance,
    pub motion: Vec2,
    /// It walks with no order, and so ranks below all who have one.
    pub insists: bool,
    pub tactic: Tactic,
    pub top_speed: f64,
    /// How far it has to go.
    pub remaining: f64,
    /// The least that it has had to go on this trip.
    pub least_remaining: f64,
    pub goal: Option<Vec2>,
    /// The motion is along a path, and so need not be held to the navmesh.
    pub is_on_path: bool,
}

/// What a unit does among the others.
#[derive(Clone, Copy, Debug, Default)]
pub struct Avoided {
    pub motion: Vec2,
    /// It has made room for someone.
    pub has_yielded: bool,
    /// That was asked of it by a unit with an order, or on behalf of one.
    pub is_shoved_by_order: bool,
    pub is_touching: bool,
    /// It touches a unit that stands on its goal, or in the pack round that.
    pub is_at_pack: bool,
    /// It presses against a unit with no order.
    pub is_behind_idler: bool,
    /// It touches an obstacle that covers its goal.
    pub is_shut_out: bool,
}

impl Crowd {
    pub fn take_turn(
        &mut self,
        id: AgentId,
        wish: &Wish,
        ground: &dyn Walkable,
        dt: f64,
    ) -> Avoided {
        let me = &mut self.agents[id.0];
        let (speed, shove) = (wish.motion.length() / dt, me.shove.take());
        (me.stance, me.heading) = (wish.stance, wish.motion.normalize_or_zero());
        me.tactic = wish.tactic;
        me.is_pressed = shove.is_some_and(|it| it.is_pressing);
        let own = Rank {
            priority: match wish.stance {
                Stance::Walking if wish.insists => -1.0,
                Stance::Walking => me.settings.priority,
                Stance::Fixed | Stance::Idle | Stance::Returning => f64::NEG_INFINITY,
            },
            nearness: -wish.least_remaining,
            directness: 0,
            asserted_at: self.now,
        };
        me.take_rank(own, shove.map(|it| it.rank), self.now);
        let mut neighbours = std::mem::take(&mut self.neighbours);
        neighbours.clear();
        if me.settings.avoidance != Avoidance::None {
            let range =
                (speed * HORIZON).clamp(2.0 * TOUCH, MAX_RANGE) + wish.top_speed.max(speed) * dt;
            self.find_neighbours(id.0, range, wish.goal, &mut neighbours);
        }
        let (wanted, has_yielded) = match wish.stance {
            Stance::Fixed => (wish.motion, false),
            _ => self.steer(id.0, wish, shove, &neighbours, ground, dt),
        };
        let me = &self.agents[id.0];
        let is_clear = neighbours
            .first()
            .is_none_or(|it| it.gap - SKIN >= wanted.length());
        let motion = if wanted == Vec2::ZERO || wanted == wish.motion && wish.is_on_path && is_clear
        {
            wanted
        } else {
            let free = contact::resolve(me.feet, wanted, &neighbours, None);
            if free == wish.motion && wish.is_on_path {
                free
            } else {
                contact::resolve(me.feet, wanted, &neighbours, Some(ground))
            }
        };
        if wish.stance != Stance::Fixed {
            let is_wedged = me.is_pressed && motion.length() < WEDGED * wanted.length();
            self.shove_idlers(id.0, wish, wanted / dt, is_wedged, &neighbours, dt);
        }
        let mut avoided = Avoided {
            motion,
            has_yielded,
            is_shoved_by_order: shove.is_some_and(|it| it.is_for_order()),
            ..Avoided::default()
        };
        for it in neighbours.iter().take_while(|it| it.gap < TOUCH + 0.1) {
            avoided.is_touching = true;
            match it.source {
                Source::Obstacle(_) => avoided.is_shut_out |= it.is_at_goal,
                Source::Agent(index) => {
                    avoided.is_at_pack |= it.is_at_goal;
                    avoided.is_behind_idler |= it.normal.dot(wish.motion) > 0.0
                        && matches!(it.stance, Stance::Idle | Stance::Returning);
                    let flowed_at = self.agents[index].flowed_at;
                    let me = &mut self.agents[id.0];
                    me.flowed_at = me.flowed_at.max(flowed_at);
                }
            }
        }
        self.neighbours = neighbours;
        let me = &mut self.agents[id.0];
        me.feet += with_height(motion, 0.0);
        (me.velocity, me.intent) = (motion / dt, wanted);
        avoided
    }

    /// The turn of a unit that is thrown or dashes. It stops at the others, and asks nothing of them.
    pub fn force(
        &mut self,
        id: AgentId,
        motion: Vec2,
        ground: Option<&dyn Walkable>,
        dt: f64,
    ) -> Vec2 {
        let mut neighbours = Vec::new();
        if self.agents[id.0].settings.avoidance != Avoidance::None {
            self.find_neighbours(id.0, motion.length() + TOUCH, None, &mut neighbours);
        }
        neighbours.retain(|it| matches!(it.source, Source::Agent(_)));
        let motion = contact::resolve(self.agents[id.0].feet, motion, &neighbours, ground);
        self.skip_turn(id, Stance::Fixed, motion / dt);
        self.agents[id.0].feet += with_height(motion, 0.0);
        motion
    }

    /// Whether those at rest round `goal` leave no room for the unit any nearer to it.
    pub fn is_packed(&self, id: AgentId, goal: Vec2) -> bool {
        let me = &self.agents[id.0];
        let distance = flat(me.feet).distance(goal);
        let mut taken = me.settings.radius.powi(2);
        self.grid
            .visit(goal, distance + self.largest_radius, |index| {
                let other = &self.agents[index];
                if me.meets(me.feet, other)
                    && other.holds(goal, me.settings.radius + other.settings.radius)
                {
                    taken += other.settings.radius.powi(2);
                }
            });
        taken >= PACK_DENSITY * distance * distance || distance < 2.0 * me.settings.radius + TOUCH
    }

    /// The move that it tries for, before contact, and whether that gives way to anyone.
    fn steer(
        &mut self,
        index: usize,
        wish: &Wish,
        shove: Option<Shove>,
        neighbours: &[Neighbour],
        ground: &dyn Walkable,
        dt: f64,
    ) -> (Vec2, bool) {
        let me = &self.agents[index];
        let preferred = wish.motion / dt;
        let mut swerve = 0.0;
        if preferred != Vec2::ZERO && !neighbours.is_empty() {
            let horizon = HORIZON.min(wish.remaining / preferred.length());
            swerve = self.choose_swerve(me, preferred, horizon, neighbours, ground);
        }
        let most = SWERVE_RATE * dt;
        swerve = swerve.clamp(me.swerve - most, me.swerve + most);
        self.agents[index].swerve = swerve;
        let unpushed = if swerve == 0.0 {
            wish.motion
        } else {
            Vec2::from_angle(swerve).rotate(wish.motion)
        };
        let (mut motion, has_yielded) = match wish.stance {
            Stance::Walking => self.give_way(index, unpushed, neighbours, dt),
            _ => {
                let room = shove.map(|it| self.agents[index].yield_to(it, ground, dt));
                (unpushed + room.unwrap_or_default(), room.is_some())
            }
        };
        for it in neighbours.iter().take_while(|it| it.overlaps()) {
            motion += it.normal * it.gap;
        }
        (
            if motion == unpushed {
                motion
            } else {
                motion.clamp_length_max(wish.top_speed * dt)
            },
            has_yielded,
        )
    }
}
