//! What a flyer does about movers whatever its order: it hovers until a crossing is clear, and leaves
//! a place where something will come.

use std::sync::Arc;

use crate::flight::Airspace;
use crate::flight::traffic::AirTraffic;
use crate::flight::waypoints::Handling;
use crate::geometry::Vec2;

use super::{Flyer, Tick};

/// Seconds of hovering before something loose, after which it looks for another way.
const REPLAN_AFTER: f64 = 0.3;

/// What a flyer remembers of movers from tick to tick.
#[derive(Debug, Default)]
pub struct Caution {
    /// The airspace that its path is in, if that goes round tracks.
    pub detour: Option<Arc<Airspace>>,
    /// The safe place that it is making for.
    refuge: Option<Vec2>,
    epoch: u64,
    hovered: f64,
}

impl Tick<'_> {
    pub(super) fn handling(&self) -> Handling {
        Handling {
            speed: self.top_speed() * self.speed_multiplier,
            acceleration: self.acceleration(),
            dt: self.dt,
        }
    }

    /// The same to plan by. One that is held still keeps the path that it will take when it is let go.
    pub(super) fn planned_handling(&self) -> Handling {
        let share = if self.speed_multiplier > 0.0 {
            self.speed_multiplier
        } else {
            1.0
        };
        Handling {
            speed: self.top_speed() * share,
            ..self.handling()
        }
    }

    /// Whether no mover ever comes to the line between two points.
    pub(super) fn is_out_of_traffic(&self, air: &Airspace, line: [Vec2; 2]) -> bool {
        let handling = self.handling();
        (air.terrain().moment()).is_none_or(|moment| {
            !AirTraffic {
                air,
                moment: &moment,
                handling,
            }
            .is_exposed(&line)
        })
    }
}

impl Flyer {
    /// The move to make in place of `steered`, which is what its order asks for.
    pub(super) fn take_care(
        &mut self,
        feet: Vec2,
        steered: Option<Vec2>,
        tick: &Tick,
    ) -> Option<Vec2> {
        let Some((air, moment)) = tick
            .air
            .and_then(|air| Some((air, air.terrain().moment()?)))
            .filter(|_| !self.is_dashing())
        else {
            self.locomotion.caution.refuge = None;
            return steered;
        };
        let traffic = AirTraffic {
            air,
            moment: &moment,
            handling: tick.handling(),
        };
        if std::mem::replace(&mut self.locomotion.caution.epoch, moment.epoch) != moment.epoch {
            self.replan();
        }
        let (speed, is_safe) = (self.locomotion.velocity.length(), traffic.is_safe(feet));
        let ahead = [
            &[feet][..],
            steered.map_or(&[][..], |_| self.locomotion.waypoints.ahead()),
        ]
        .concat();
        let crossing = traffic.crossings(&ahead).next();

        if is_safe {
            self.locomotion.caution.refuge = None;
            let step = steered.map_or(speed * speed / tick.acceleration(), Vec2::length);
            let is_near = |distance: f64| {
                distance <= 2.0 * step + speed * speed / (2.0 * tick.acceleration())
            };
            if crossing
                .is_none_or(|it| !is_near(it.distance()) || traffic.is_clear(&it, speed, 1.0))
            {
                self.locomotion.caution.hovered = 0.0;
                return steered;
            }
            self.locomotion.caution.hovered += tick.dt;
            if self.locomotion.caution.hovered > REPLAN_AFTER {
                self.locomotion.caution.hovered = 0.0;
                self.replan();
            }
            self.locomotion.velocity = Vec2::ZERO;
            return Some(Vec2::ZERO);
        }

        let caution = &mut self.locomotion.caution;
        if caution.refuge.is_none() && crossing.is_some_and(|it| traffic.is_clear(&it, speed, 0.0))
        {
            return steered;
        }
        caution.refuge = caution
            .refuge
            .filter(|it| traffic.is_safe(*it))
            .or_else(|| traffic.refuge(feet));
        let Some(refuge) = caution.refuge else {
            return steered;
        };
        let step = (refuge - feet).clamp_length_max(tick.handling().speed * tick.dt);
        self.locomotion.velocity = step / tick.dt;
        self.replan();
        Some(step)
    }
}
