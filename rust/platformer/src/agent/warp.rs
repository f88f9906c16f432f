//! A follower that has been cut off from its target for long enough appears beside it.

use crate::geometry::Vec2;

use super::base::{Agent, Locomotion};
use super::order::{Event, Goal};

/// Cells that a follower must get from where it was stuck to count as on its way again.
const HEADWAY: f64 = 4.0;

/// How long a follower has been cut off.
#[derive(Debug, Default)]
pub(crate) struct Separation {
    seconds: f64,
    /// Where it last ran out of things to try.
    pub stuck_at: Option<Vec2>,
}

impl<L: Locomotion> Agent<L> {
    /// Lets `dt` pass, and says whether it is time to warp. `is_near` is whether a body at `feet` is
    /// as near to its target as it was asked to be.
    pub(crate) fn is_warp_due(&mut self, feet: Vec2, is_near: bool, cell: f64, dt: f64) -> bool {
        let is_suspended = self.is_suspended();
        let Some(order) = &mut self.order else {
            return false;
        };
        let separation = &mut order.separation;
        (separation.stuck_at).take_if(|at| is_near || at.distance(feet) > HEADWAY * cell);
        let is_cut_off = matches!(order.goal, Goal::Follow { .. })
            && !is_near
            && (self.is_out_of_reach || separation.stuck_at.is_some());
        if !is_cut_off {
            separation.seconds = 0.0;
        } else if !is_suspended {
            separation.seconds += dt;
        }
        !is_suspended && separation.seconds >= self.warp_after
    }

    pub(crate) fn warp_to(&mut self, feet: Vec2) {
        self.relocate(feet);
        if let Some(order) = &mut self.order {
            order.separation = Separation::default();
            self.locomotion.start_afresh(&mut order.attempt);
        }
        self.events.push_back(Event::Warped);
    }
}

/// Where to look for room `distance` pixels from `target`: first on the side that `feet` are on.
pub(crate) fn sides(target: Vec2, distance: f64, feet: Vec2) -> [Vec2; 2] {
    let aside = Vec2::X * distance.copysign(feet.x - target.x);
    [target + aside, target - aside]
}
