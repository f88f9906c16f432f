//! Who and what is near a unit.

use super::{Agent, AgentSettings, Avoidance, Crowd, Stance};
use crate::space::{STOREY, Vec2, Vec3, flat};

/// More than this many change little, since the nearer ones hide them.
const MAX_NEIGHBOURS: usize = 10;
/// How far a unit may have moved since the grid was made.
const GRID_SLACK: f64 = 0.3;
/// A unit that has not said where it is for this long is paused.
const PAUSED_AFTER: f64 = 0.25;

/// A unit, or a part of an obstacle, as another unit sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub source: Source,
    pub offset: Vec2,
    /// The direction of `offset`.
    pub normal: Vec2,
    /// The distance at which the two touch.
    pub reach: f64,
    /// Negative if they overlap.
    pub gap: f64,
    pub velocity: Vec2,
    /// `Fixed` for anything that will not make room for this unit.
    pub stance: Stance,
    /// It stands on this unit's goal, or in the pack round that.
    pub is_at_goal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Agent(usize),
    Obstacle(usize),
}

impl Neighbour {
    /// Whether by enough to do something about.
    pub fn overlaps(&self) -> bool {
        self.gap < -0.01 * self.reach
    }
}

impl AgentSettings {
    fn avoids(&self, other: &Self) -> bool {
        match self.avoidance {
            Avoidance::All => true,
            Avoidance::None => false,
            Avoidance::Colliding => {
                self.mask & other.layer != 0
                    && !self.exceptions.contains(&other.id)
                    && !other.exceptions.contains(&self.id)
            }
        }
    }
}

impl Agent {
    /// Whether, standing at `feet`, it would have to keep out of the other.
    pub(super) fn meets(&self, feet: Vec3, other: &Self) -> bool {
        other.is_present
            && (other.feet.y - feet.y).abs() < STOREY
            && self.settings.avoids(&other.settings)
    }

    /// Whether it is at rest on `goal`, or as near to that as it could get.
    pub(super) fn holds(&self, goal: Vec2, reach: f64) -> bool {
        self.stands_on(goal, reach)
            || self.stance != Stance::Walking
                && self.goal.is_some_and(|it| it.distance(goal) < reach)
    }

    fn stands_on(&self, point: Vec2, reach: f64) -> bool {
        self.stance != Stance::Walking
            && self.home.unwrap_or(flat(self.feet)).distance_squared(point) < reach * reach
    }
}

impl Crowd {
    /// Those round a goal are no pack once the one in the middle has gone.
    fn is_taken(&self, me: &Agent, goal: Vec2) -> bool {
        let mut is_taken = false;
        self.grid.visit(
            goal,
            me.settings.radius + 3.0 * self.largest_radius,
            |index| {
                let other = &self.agents[index];
                is_taken |= !std::ptr::eq(me, other)
                    && me.meets(other.feet, other)
                    && other.stands_on(
                        goal,
                        me.settings.radius + other.settings.radius + 2.0 * super::SKIN,
                    );
            },
        );
        is_taken
    }

    /// Lists what is within `range` of the unit's edge, the nearest first.
    pub(super) fn find_neighbours(
        &mut self,
        index: usize,
        range: f64,
        goal: Option<Vec2>,
        found: &mut Vec<Neighbour>,
    ) {
        self.refresh_grid();
        found.clear();
        let me = &self.agents[index];
        let (position, settings) = (flat(me.feet), &me.settings);
        let disc = |source, centre: Vec2, radius: f64, fallback: Vec2| {
            let (offset, reach) = (centre - position, settings.radius + radius);
            let distance = offset.length();
            (distance - reach < range).then(|| Neighbour {
                source,
                offset,
                normal: if distance > 1e-9 {
                    offset / distance
                } else {
                    fallback
                },
                reach,
                gap: distance - reach,
                velocity: Vec2::ZERO,
                stance: Stance::Fixed,
                is_at_goal: false,
            })
        };
        if settings.avoidance == Avoidance::All || settings.mask & self.layers != 0 {
            let limit = range + settings.radius + self.largest_radius + GRID_SLACK;
            self.grid.visit(position, limit, |other_index| {
                let other = &self.agents[other_index];
                if other_index == index || !me.meets(me.feet, other) {
                    return;
                }
                let source = Source::Agent(other_index);
                let Some(mut it) =
                    disc(source, flat(other.feet), other.settings.radius, Vec2::ZERO)
                else {
                    return;
                };
                if it.normal == Vec2::ZERO {
                    // Two on one spot part in opposite directions, and each pair in another.
                    it.normal = Vec2::from_angle((index + other_index) as f64 * 2.4)
                        * if index < other_index { 1.0 } else { -1.0 };
                }
                if self.now - other.placed_at < PAUSED_AFTER {
                    it.velocity = other.velocity;
                    if other.settings.avoids(settings) {
                        it.stance = other.stance;
                    }
                }
                it.is_at_goal = goal.is_some_and(|goal| other.holds(goal, it.reach));
                found.push(it);
            });
            if goal.is_some_and(|goal| {
                found.iter().any(|it| it.is_at_goal) && !self.is_taken(me, goal)
            }) {
                found.iter_mut().for_each(|it| it.is_at_goal = false);
            }
        }
        let obstacles = self.obstacles.iter().enumerate();
        for (number, obstacle) in obstacles.filter(|(_, it)| !settings.exceptions.contains(&it.id))
        {
            obstacle.visit_discs(
                me.feet,
                range + settings.radius,
                1.5 * settings.radius,
                |centre, radius| {
                    found.extend(disc(Source::Obstacle(number), centre, radius, Vec2::X).map(
                        |it| Neighbour {
                            velocity: obstacle.velocity,
                            is_at_goal: goal.is_some_and(|goal| {
                                obstacle.covers(goal, settings.radius + super::SKIN)
                            }),
                            ..it
                        },
                    ));
                },
            );
        }
        found.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap));
        found.truncate(MAX_NEIGHBOURS);
    }
}
