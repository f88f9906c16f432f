//! What an enemy decides: when to patrol, chase, attack and give up.
//!
//! A [`Brain`] is stepped with what the engine says, and answers with commands for the agent and
//! events for the game. How it fights is up to its [`Tactic`].

mod brain;
mod dead_end;
mod group;
mod melee;
mod nav_query;
mod outbox;
mod patrol;
mod perch;
mod position;
mod ranged;
mod scripted;
mod search;
mod senses;
mod settings;
mod swoop;
mod target;
#[cfg(test)]
mod tests;

pub use brain::{Brain, Memory};
pub use group::{Allies, Claims, MemberId, Presence, Squad};
pub use melee::Melee;
pub use nav_query::NavQuery;
pub use outbox::{Command, Event, Outbox, Output, State};
pub use ranged::{Ammunition, Ranged};
pub use scripted::Scripted;
pub use settings::{Detection, Grouping, MeleeSettings, RangedSettings, SwoopSettings};
pub use swoop::Swoop;
pub use target::Target;

use crate::geometry::{Aabb, Vec2};

/// Pixels between two bodies that count as touching.
const TOUCH: f64 = 1.5;

/// A body, as a box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Actor {
    pub id: i64,
    pub feet: Vec2,
    pub size: Vec2,
    /// True only for a character that says so.
    pub is_airborne: bool,
}

/// What the enemy's agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Status {
    pub has_order: bool,
    pub is_dashing: bool,
    pub is_suspended: bool,
    /// Whether it stands or hovers where it is, with or without an order.
    pub is_still: bool,
    /// -1 or 1.
    pub facing: i8,
    pub footing: Footing,
    /// `None` while it has no route.
    pub is_route_complete: Option<bool>,
    /// Where something unbaked has left it no way on, since the last step.
    pub dead_end: Option<Vec2>,
}

/// What holds an enemy's body up, if anything does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Footing {
    /// On the ground, or flying.
    #[default]
    Firm,
    /// On a ladder or a moving platform.
    Passing,
    /// In a jump, a fall or a move.
    Airborne,
}

/// What an enemy knows of the world in one tick.
#[derive(Clone, Copy)]
pub struct Perception<'a> {
    /// Seconds, above zero.
    pub dt: f64,
    pub query: &'a NavQuery,
    pub scenery: &'a dyn Scenery,
    pub me: Actor,
    pub agent: Status,
    pub detection: Detection,
    pub group: Grouping,
    pub allies: Allies<'a>,
    /// The current target for as long as it exists, and others when [`Brain::is_looking`].
    pub candidates: &'a [Actor],
    pub patrol_points: &'a [Vec2],
}

/// What is in the way now, though the terrain does not hold it: doors, decks and crates.
pub trait Scenery {
    /// Whether any of it, on a layer in `mask`, lies between two points.
    fn blocks(&self, from: Vec2, to: Vec2, mask: u32, passes_one_way: bool) -> bool;
}

/// None at all.
impl Scenery for () {
    fn blocks(&self, _: Vec2, _: Vec2, _: u32, _: bool) -> bool {
        false
    }
}

/// One way of fighting.
pub trait Tactic: Default {
    /// One tick with a target. Returns whether it can get at it, or `None` if that is not known yet.
    fn engage(
        &mut self,
        perception: &Perception,
        tracked: &Target,
        out: &mut Outbox,
    ) -> Option<bool>;

    /// Whether a target that was given up as unreachable is worth another try.
    fn can_engage(&self, perception: &Perception, tracked: &Target) -> bool {
        perception
            .query
            .connects(perception.me.feet, tracked.body.feet)
    }

    /// Forgets the attack and the plan in progress.
    fn abort(&mut self);

    /// Whether it can attack from where it is, so that a blocked way does not matter.
    fn is_in_position(&self) -> bool {
        false
    }

    /// Whether a knockback or any other suspension of the agent holds it up.
    fn needs_agent(&self) -> bool {
        true
    }
}

impl Actor {
    pub fn center(&self) -> Vec2 {
        self.feet - Vec2::Y * self.size.y / 2.0
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::at(self.center()).grown(self.size / 2.0)
    }

    fn touches(&self, other: &Self) -> bool {
        let reach = (self.size + other.size) / 2.0 + TOUCH;
        Aabb::at(self.center())
            .grown(reach)
            .overlaps(Aabb::at(other.center()))
    }
}

impl Perception<'_> {
    fn cell(&self) -> f64 {
        self.query.terrain().cell_size()
    }

    /// Pixels.
    fn spacing(&self) -> f64 {
        self.group.spacing * self.cell()
    }

    fn cells_to(&self, other: &Actor) -> f64 {
        self.me.feet.distance(other.feet) / self.cell()
    }

    fn has_sight_of(&self, other: &Actor) -> bool {
        self.has_sight(self.me.center(), other.center())
    }

    fn has_sight(&self, from: Vec2, to: Vec2) -> bool {
        let mask = self.query.mask();
        self.query.terrain().has_sight(from, to, mask) && !self.scenery.blocks(from, to, mask, true)
    }
}

/// Whole ticks must add up to the time asked for, whatever the rounding.
fn has_passed(seconds: f64, since: f64, now: f64) -> bool {
    now - since >= seconds - 1e-6
}
