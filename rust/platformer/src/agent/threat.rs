//! What an agent that flees asks of a refuge, and of the way there.

use tiny_sort::stable::sort_by;

use crate::geometry::{Vec2, polyline};
use crate::limits;

/// Cells beyond the distance asked for at which it starts to flee, and to which it then goes.
const ALARM: f64 = 0.5;
const MARGIN: f64 = 1.5;
/// The share of its present distance, or of the one asked for, that its way keeps from the threat.
const BERTH: f64 = 0.6;
/// Cells that a refuge must gain, if it is not far enough, to be worth going to.
const LEAST_GAIN: f64 = 1.0;
/// Refuges to which a way is looked for in one plan.
pub(crate) const MAX_TRIES: usize = 6;

/// Something to keep away from, as seen from where the body is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threat {
    pub point: Vec2,
    /// Pixels from it: where the body is, where it wants to be, and the least on the way.
    now: f64,
    pub wanted: f64,
    pub berth: f64,
    cell: f64,
}

impl Threat {
    /// `None` if a body at `feet` is far enough from `point`.
    pub fn new(point: Vec2, distance: f64, feet: Vec2, cell: f64) -> Option<Self> {
        let (now, distance) = (
            point.distance(feet),
            distance.min(limits::MAX_FLEE_DISTANCE * cell),
        );
        (now < distance + ALARM * cell).then_some(Self {
            point,
            now,
            wanted: distance + MARGIN * cell,
            berth: BERTH * now.min(distance),
            cell,
        })
    }

    /// Lower is better: the nearest of the places that are far enough, and then the furthest of the
    /// rest. `effort` is what it takes to get there. `None` for one that is no gain.
    pub fn rank(&self, place: Vec2, effort: f64) -> Option<(f64, f64)> {
        let distance = place.distance(self.point);
        (distance >= self.now + LEAST_GAIN * self.cell)
            .then(|| ((self.wanted - distance - 0.01).max(0.0), effort))
    }

    pub fn is_avoided_by(&self, way: &[Vec2]) -> bool {
        polyline::closest_point(way, self.point).distance(self.point) >= self.berth
    }
}

/// `ranked`, the best first.
pub(crate) fn best_first<T>(mut ranked: Vec<((f64, f64), T)>) -> impl Iterator<Item = T> {
    sort_by(&mut ranked, |(a, _), (b, _)| {
        a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))
    });
    ranked.into_iter().map(|(_, it)| it)
}
