//! All that a flyer can get to. The air has no edge, so each question is a search of its own.

use std::f64::consts::TAU;

use crate::geometry::Vec2;
use crate::plan::ReachMap;

use super::Airways;

/// Random points that are tried before the start itself is given.
const MAX_TRIES: usize = 64;

/// The [`ReachMap`] of a flyer.
pub struct AirReach {
    pub airways: Airways,
    pub from: Vec2,
    pub max_seconds: f64,
}

impl ReachMap for AirReach {
    fn time_to(&self, point: Vec2) -> Option<f64> {
        let path = self.airways.find_path(self.from, point, false);
        (path.is_complete && path.duration <= self.max_seconds).then_some(path.duration)
    }

    fn has_way_back(&self, point: Vec2) -> bool {
        self.time_to(point).is_some() && self.airways.find_path(point, self.from, false).is_complete
    }

    /// Unless the limit is nearer, it is within the bounds of the terrain.
    fn random_point(&self, random: &mut dyn FnMut() -> f64) -> Option<Vec2> {
        let air = &self.airways.air;
        let across = air.terrain().bounds().size().length();
        let mut radius = (self.max_seconds * self.airways.speed).min(across);
        let attempt = |_| {
            let point = self.from + Vec2::from_angle(TAU * random()) * radius * random().sqrt();
            // A flyer in a small room would otherwise never hit it.
            radius *= 0.95;
            let is_inside = air.terrain().bounds().distance_to(point) == 0.0
                || self.max_seconds * self.airways.speed < across;
            (is_inside && air.fits(point) && self.time_to(point).is_some()).then_some(point)
        };
        (0..MAX_TRIES).find_map(attempt).or(Some(self.from))
    }

    fn segments(&self) -> Vec<[Vec2; 2]> {
        Vec::new()
    }
}
