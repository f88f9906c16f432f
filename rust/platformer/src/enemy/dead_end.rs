//! A place where the graph shows a way to the target, and the agent has found none.

use crate::geometry::Vec2;

use super::{Actor, Footing, NavQuery, Perception};

/// Cells by which a body must be past the place to count as through.
const HEADWAY: f64 = 1.0;
/// Cells from the place beyond which a walker or a flyer is no longer just trying to get round.
const WALKER_LEEWAY: f64 = 4.0;
const FLYER_LEEWAY: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct DeadEnd(pub Vec2);

impl DeadEnd {
    /// Whether the enemy has got through, or is going another way.
    pub fn is_left_behind(self, perception: &Perception, target: &Actor) -> bool {
        let (feet, cell) = (perception.me.feet, perception.cell());
        let leeway = match perception.query {
            NavQuery::Ground(..) => WALKER_LEEWAY,
            NavQuery::Air(_) => FLYER_LEEWAY,
        };
        let gain = self.0.distance(target.feet) - feet.distance(target.feet);
        perception.agent.footing != Footing::Airborne
            && (gain > HEADWAY * cell || self.0.distance(feet) > leeway * cell)
    }

    /// Whether the target may still be on the far side.
    pub fn may_shelter(self, perception: &Perception, target: &Actor) -> bool {
        perception.cells_to(target)
            > perception.me.feet.distance(self.0) / perception.cell() + HEADWAY
    }
}
