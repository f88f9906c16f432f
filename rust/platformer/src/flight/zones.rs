//! Zones in the air. A closed one is a hazard, and a dear one makes the way through it count as longer.

use std::sync::Arc;

use crate::geometry::{Convex, Vec2, polyline};
use crate::margins;
use crate::terrain::{GrownZone, Terrain};

/// The zones of a level, for one flying body.
#[derive(Debug)]
pub(super) struct AirZones {
    /// The level as it is, in which closed zones are no hazards.
    pub terrain: Arc<Terrain>,
    /// See [`Terrain::closed_zones`].
    pub closed: Vec<u32>,
    grown: Vec<GrownZone>,
}

/// The open zones that are dear just now, each with what it adds to a pixel inside it.
#[derive(Default)]
pub(super) struct Tolls<'a>(Vec<(&'a GrownZone, f64)>);

impl AirZones {
    pub fn new(terrain: Arc<Terrain>, outline: &Convex, closed: Vec<u32>) -> Self {
        let zones = terrain.zones().iter();
        Self {
            grown: zones.map(|it| it.grown(outline, margins::ZONE)).collect(),
            terrain,
            closed,
        }
    }

    /// The level with hazards in place of the closed zones.
    pub fn hazardous_terrain(&self) -> Arc<Terrain> {
        if self.closed.is_empty() {
            return self.terrain.clone();
        }
        let is_closed = |zone: usize| self.closed.contains(&(zone as u32));
        Arc::new(self.terrain.with_hazards_for(is_closed))
    }

    /// Whether a body at `feet` touches a closed zone.
    pub fn is_closed_at(&self, feet: Vec2) -> bool {
        (self.closed.iter()).any(|zone| self.grown[*zone as usize].contains(feet))
    }

    pub fn tolls(&self) -> Tolls<'_> {
        let extras =
            (self.terrain.zones().iter()).map(|it| f64::from(it.rules.get().cost_scale) - 1.0);
        Tolls(
            self.grown
                .iter()
                .zip(extras)
                .filter(|it| it.1 > 0.0)
                .collect(),
        )
    }
}

impl Tolls<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The pixels by which the way through `points` counts as longer than it is.
    pub fn along(&self, points: &[Vec2]) -> f64 {
        let on_leg = |(a, b): (Vec2, Vec2)| {
            let shares = self
                .0
                .iter()
                .map(|(zone, extra)| extra * zone.share_inside(a, b));
            shares.sum::<f64>() * a.distance(b)
        };
        if self.is_empty() {
            0.0
        } else {
            polyline::segments(points).map(on_leg).sum()
        }
    }

    /// Whether going straight from the first of `points` to the last costs no more than by them all.
    pub fn allow_shortcut(&self, points: &[Vec2]) -> bool {
        let cost = |points: &[Vec2]| {
            let length: f64 = polyline::segments(points).map(|(a, b)| a.distance(b)).sum();
            length + self.along(points)
        };
        self.is_empty() || cost(&[points[0], points[points.len() - 1]]) <= cost(points) + 1e-6
    }
}
