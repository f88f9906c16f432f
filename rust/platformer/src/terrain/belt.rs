//! Conveyors: floors that carry what stands on them.

use serde::{Deserialize, Serialize};
use tiny_sort::stable::sort_by;

use crate::geometry::{Aabb, Vec2};

use super::Terrain;
use super::merge::SEAM;

/// A collider with a constant sideways velocity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Belt {
    /// The collider's bounds.
    pub area: Aabb,
    /// Pixels a second, negative to the left.
    pub speed: f64,
    /// The physics layers that it is on.
    pub layers: u32,
}

impl Terrain {
    /// With these in place of the belts that it has. Those that are side by side become one.
    pub(crate) fn with_belts(self, belts: &[Belt]) -> Self {
        let is_sound = |it: &&Belt| {
            it.speed.is_normal() && it.area.size().is_finite() && self.bounds.overlaps(it.area)
        };
        let mut belts: Vec<Belt> = belts.iter().filter(is_sound).copied().collect();
        let key = |it: &Belt| {
            [
                it.area.min.y,
                it.area.max.y,
                it.speed,
                it.layers.into(),
                it.area.min.x,
            ]
        };
        sort_by(&mut belts, |a, b| {
            key(a)
                .partial_cmp(&key(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        belts.dedup_by(|next, run| {
            let joins = key(next)[..4] == key(run)[..4] && next.area.min.x <= run.area.max.x + SEAM;
            if joins {
                run.area = run.area.union(next.area);
            }
            joins
        });
        Self { belts, ..self }
    }

    pub fn belts(&self) -> &[Belt] {
        &self.belts
    }

    /// The speed of the belt under a body that fills `body`, or zero.
    pub(crate) fn belt_under(&self, body: Aabb, mask: u32) -> f64 {
        let soles = Aabb::new(body.x(), Aabb::at(body.feet()).grown(Vec2::splat(0.5)).y());
        let found = self
            .belts
            .iter()
            .find(|it| it.layers & mask != 0 && it.area.overlaps(soles));
        found.map_or(0.0, |it| it.speed)
    }
}
