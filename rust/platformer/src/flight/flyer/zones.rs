//! What a flyer does when zones change, and when it finds itself in a closed one with no order.

use crate::flight::waypoints::Handling;
use crate::geometry::Vec2;
use crate::terrain::RulesVersion;

use super::{Flyer, Tick};

/// What a flyer knows of the zones around it.
#[derive(Debug, Default)]
pub struct ZoneWatch {
    version: RulesVersion,
    /// Where the way out has brought it so far, if it is on one.
    leaving_at: Option<Vec2>,
    /// Where it has found no way out, or something has stopped it on the way.
    trapped_at: Option<Vec2>,
}

impl ZoneWatch {
    /// For a new airspace.
    pub fn start_afresh(&mut self) {
        (self.leaving_at, self.trapped_at) = (None, None);
    }
}

impl Flyer {
    /// Plans again if a zone's cost has changed. Closing or opening one makes another airspace.
    pub(super) fn notice_zones(&mut self, tick: &Tick) {
        if let Some(air) = tick.air
            && let Some(before) = self.locomotion.zones.version.catch_up()
            && (air.terrain().zones().iter()).any(|it| it.rules.has_changed_since(before))
        {
            self.replan();
        }
    }

    /// The move that takes it out of a closed zone. An order's path begins with that anyway.
    pub(super) fn leave_zone(&mut self, feet: Vec2, tick: &Tick) -> Option<Vec2> {
        let flying = &mut self.locomotion;
        let expected = flying.zones.leaving_at.take();
        let air = tick
            .air
            .filter(|it| self.order.is_none() && !it.closed_zones().is_empty())?;
        let is_near = |at: Vec2| at.distance(feet) < 1.0;
        if !expected.is_some_and(is_near) {
            if flying.zones.trapped_at.is_some_and(is_near) || !air.body.zones.is_closed_at(feet) {
                return None;
            }
            flying.zones.trapped_at = Some(feet);
            flying.waypoints.points = air.way_out_of_zones(feet);
            flying.waypoints.begin();
        }
        if flying.waypoints.ahead().is_empty() || flying.waypoints.is_over(feet) {
            flying.velocity = Vec2::ZERO;
            flying
                .zones
                .trapped_at
                .take_if(|_| !air.body.zones.is_closed_at(feet));
            return None;
        }
        let handling = Handling {
            speed: tick.top_speed() * tick.speed_multiplier,
            acceleration: tick.acceleration(),
            dt: tick.dt,
        };
        let step = (flying.waypoints).steer(feet, &mut flying.velocity, 0.0, handling, &air.body);
        flying.zones.leaving_at = Some(feet + step);
        Some(step)
    }
}
