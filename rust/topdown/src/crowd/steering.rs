//! Choosing a direction before anyone is touched, by sampling velocities.

use super::neighbours::{Neighbour, Source};
use super::{Agent, Crowd, SKIN, Stance};
use crate::navmesh::Walkable;
use crate::space::{Vec2, with_height};

/// How many seconds ahead a collision matters.
pub(super) const HORIZON: f64 = 0.6;
/// The angles that are tried to each side, in radians.
const SWERVES: [f64; 6] = [0.15, 0.35, 0.6, 0.95, 1.4, 1.9];
/// Everyone prefers the right, so that two streams form lanes.
const LEFT_COST: f64 = 0.25;
const CHANGE_COST: f64 = 0.1;
/// Having begun to go round something that will not move, it keeps to that side.
const SIDE_COST: f64 = 0.8;
/// The cost of a collision that is about to happen, with each kind of neighbour.
const QUEUE_COST: f64 = 0.3;
const PACK_COST: f64 = 0.6;
const TRAFFIC_COST: f64 = 2.0;
const FIXED_COST: f64 = 2.5;
/// How far ahead a direction has to be on the navmesh.
const PROBE: f64 = 0.3;
/// The room that passing a unit takes, as a share of the distance at which the two touch.
const BERTH: f64 = 1.25;
/// Headings whose dot product is above this are the same way.
pub(super) const SAME_WAY: f64 = 0.3;

/// What a walker does about the idle units in its way.
#[derive(Clone, Copy, Debug, Default)]
pub enum Tactic {
    /// It goes round those that have no room to step aside.
    #[default]
    Ask,
    GoRound,
    Push,
}

impl Crowd {
    /// The angle to turn the `preferred` velocity by, looking `horizon` seconds ahead.
    pub(super) fn choose_swerve(
        &self,
        me: &Agent,
        preferred: Vec2,
        horizon: f64,
        neighbours: &[Neighbour],
        ground: &dyn Walkable,
    ) -> f64 {
        let mut threats = [(0.0, Vec2::ZERO); 16];
        for (threat, it) in threats.iter_mut().zip(neighbours) {
            *threat = if self.must_go_round(me, it, ground) {
                (FIXED_COST, Vec2::ZERO)
            } else {
                (self.weight(me, it), it.velocity)
            };
        }
        let danger = |velocity: Vec2| {
            let dangers = neighbours.iter().zip(threats).filter(|(_, it)| it.0 > 0.0);
            dangers.fold(0.0, |worst: f64, (it, (weight, own))| {
                let time = time_to_collision(it, velocity - own);
                if time < horizon {
                    worst.max(weight * (1.0 - time / HORIZON))
                } else {
                    worst
                }
            })
        };
        let ahead = danger(preferred);
        if ahead == 0.0 {
            return 0.0;
        }
        let is_skirting = ahead > TRAFFIC_COST;
        let habit = |angle: f64| {
            let changes_side = is_skirting && angle * me.swerve < 0.0;
            CHANGE_COST * (angle - me.swerve).abs() + if changes_side { SIDE_COST } else { 0.0 }
        };
        let mut best = (ahead + habit(0.0), 0.0);
        for (size, side) in SWERVES.into_iter().flat_map(|it| [(it, 1.0), (it, -1.0)]) {
            let angle = size * side;
            let turning =
                size * size / 2.5 + habit(angle) + if side < 0.0 { LEFT_COST * size } else { 0.0 };
            if turning >= best.0 {
                continue;
            }
            let rotation = Vec2::from_angle(angle);
            let cost = turning + danger(rotation.rotate(preferred));
            if cost < best.0 && ground.allows(me, rotation.rotate(me.heading) * PROBE) {
                best = (cost, angle);
            }
        }
        best.1
    }

    /// Whether it is an idle unit that will not get out of the way, and there is room to pass it.
    /// One that cannot step aside, as along a wall, would be driven ahead all the way.
    fn must_go_round(&self, me: &Agent, neighbour: &Neighbour, ground: &dyn Walkable) -> bool {
        let (Source::Agent(index), Stance::Idle | Stance::Returning, false) =
            (neighbour.source, neighbour.stance, neighbour.is_at_goal)
        else {
            return false;
        };
        let feet = self.agents[index].feet;
        let is_open =
            |aside: f64| ground.contains(feet + with_height(me.heading.perp() * aside, 0.0));
        let beside = me.heading.perp_dot(neighbour.offset);
        let overlap = neighbour.reach - beside.abs();
        let is_pinned = || {
            overlap > 0.0
                && neighbour.offset.dot(me.heading) > 0.0
                && !is_open(if beside > 0.0 { overlap } else { -overlap })
        };
        let berth = BERTH * neighbour.reach;
        let is_in_the_way = match me.tactic {
            Tactic::Ask => is_pinned(),
            Tactic::GoRound => true,
            Tactic::Push => false,
        };
        is_in_the_way && (is_open(berth) || is_open(-berth))
    }

    fn weight(&self, me: &Agent, neighbour: &Neighbour) -> f64 {
        let other = match (neighbour.source, neighbour.stance) {
            _ if neighbour.is_at_goal => return PACK_COST,
            (Source::Obstacle(_), _) | (_, Stance::Fixed) => return FIXED_COST,
            (_, Stance::Idle | Stance::Returning) if me.stance == Stance::Walking => return 0.0,
            (_, Stance::Idle | Stance::Returning) => return TRAFFIC_COST,
            (Source::Agent(index), Stance::Walking) => &self.agents[index],
        };
        if other.settings.priority < me.settings.priority {
            0.0
        } else if other.settings.priority == me.settings.priority
            && other.heading.dot(me.heading) > SAME_WAY
        {
            QUEUE_COST
        } else {
            TRAFFIC_COST
        }
    }
}

impl dyn Walkable + '_ {
    /// Whether most of the move is left once it is held to the mesh.
    fn allows(&self, agent: &Agent, motion: Vec2) -> bool {
        self.contains(agent.feet + with_height(motion, 0.0))
            || self.confine(agent.feet, motion).distance(motion) < 0.1 * PROBE
    }
}

/// Infinite if the two pass each other.
fn time_to_collision(neighbour: &Neighbour, relative: Vec2) -> f64 {
    let closing = relative.dot(neighbour.offset);
    if closing <= 0.0 {
        return f64::INFINITY;
    }
    let reach = neighbour.reach + 3.0 * SKIN;
    let outside = (neighbour.offset.length_squared() - reach * reach).max(0.0);
    let discriminant = closing * closing - relative.length_squared() * outside;
    if discriminant < 0.0 {
        return f64::INFINITY;
    }
    outside / (closing + discriminant.sqrt())
}
