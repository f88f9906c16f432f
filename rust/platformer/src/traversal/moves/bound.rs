//! How far a body could get with the moves that it has left, if nothing were in the way.

use crate::geometry::{Aabb, Span};
use crate::limits;
use crate::walker::Walker;
use crate::walker::abilities::Charges;

use super::leg::Leg;

/// What lies outside it is not worth a flood.
pub struct Bound<'a> {
    walker: &'a Walker,
    from: Span,
    /// The highest that the feet get, and the lowest that they may land.
    heights: Span,
    rising_time: f64,
    /// How many arcs share the way down. Each starts slowly, so more of them take longer.
    descents: f64,
    speed: f64,
    /// Pixels covered sideways besides by steering.
    thrust: f64,
}

impl<'a> Bound<'a> {
    /// For `leg`, from `from` at height `y`, and then `charges`.
    pub fn new(from: Span, y: f64, leg: &Leg, charges: Charges, walker: &'a Walker) -> Self {
        let abilities = &walker.abilities;
        let (push_ticks, push) = leg.push;
        let mut bound = Self {
            walker,
            from,
            heights: Span::new(y, leg.lowest),
            // A tick is to spare for rounding.
            rising_time: f64::from(leg.launch.coast + 1) * walker.dt,
            descents: f64::from(charges.air_dashes),
            speed: leg.steering.hi.max(-leg.steering.lo) / walker.dt,
            thrust: f64::from(charges.air_dashes) * abilities.dash_distance
                + f64::from(push_ticks) * (push.abs() - walker.stride()).max(0.0),
        };
        bound.add_arc(leg.rise(walker));
        for _ in 0..charges.air_jumps {
            bound.add_arc(abilities.air_jump_height);
        }
        bound
    }

    /// For any way of leaving `area`. None gets further than a full jump from its top, after a dash.
    pub fn of_takeoffs(area: Aabb, walker: &'a Walker) -> Self {
        let jump = Leg::fall(area.max.y, walker).rising_by(walker.jump_height.max(1.0), walker);
        let from = area.x().grown(walker.abilities.dash_distance + 2.0);
        Self::new(from, area.min.y, &jump, walker.abilities.charges, walker).with_rebound()
    }

    /// With one rebound from a wall as well, wherever that suits best.
    pub fn with_rebound(mut self) -> Self {
        let abilities = &self.walker.abilities;
        if abilities.rebounds() {
            self.add_arc(abilities.wall_jump_height);
            let faster = (abilities.wall_jump_speed - self.walker.speed).max(0.0);
            self.thrust += faster * f64::from(abilities.wall_lock_ticks) * self.walker.dt;
        }
        self
    }

    /// Holds all that it reaches, with `margin` pixels to spare above and to the sides.
    pub fn area(&self, margin: f64) -> Aabb {
        let cell = self.walker.cell;
        let range = self.range_at(self.heights.hi).min(limits::MAX_DRIFT * cell);
        let top = self
            .heights
            .lo
            .max(self.heights.hi - 2.0 * limits::MAX_FALL * cell);
        Aabb::new(
            self.from.grown(range + margin),
            Span::new(top - margin, self.heights.hi),
        )
    }

    pub fn reaches(&self, target: Aabb) -> bool {
        let gap = self.from.gap(target.x());
        self.heights.overlaps(target.y())
            && (gap <= self.thrust + self.speed * self.rising_time
                || gap <= self.range_at(target.max.y.min(self.heights.hi)))
    }

    /// Pixels that the body can rise.
    pub fn rise_from(&self, y: f64) -> f64 {
        y - self.heights.lo
    }

    fn add_arc(&mut self, height: f64) {
        self.heights.lo -= height;
        self.rising_time += self.walker.gravity.air_time(height, 0.0);
        self.descents += 1.0;
    }

    fn range_at(&self, y: f64) -> f64 {
        let each = (y - self.heights.lo).max(0.0) / self.descents;
        let time = self.rising_time + self.descents * self.walker.gravity.air_time(0.0, each);
        self.speed * time + self.thrust
    }
}
