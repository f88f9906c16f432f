//! Where a unit may stand. The engine finds paths, but its test of one point looks at every polygon,
//! which a crowd cannot afford on each tick. So the polygons are copied into a grid.

mod inset;
mod region;
#[cfg(test)]
pub(crate) mod tests;

pub use inset::Inset;
pub use region::{Facet, Region};

use crate::space::{STOREY, Vec2, Vec3, flat, flat_distance, with_height};

/// A body further than this from the navmesh is not held to it.
pub const NEAR_MESH: f64 = 1.0;
/// Rounding leaves a point on an edge this far to either side.
const ON_EDGE: f64 = 2e-3;
/// No wall is thinner than this, once a bake has grown it by the agent's radius.
const STRIDE: f64 = 0.25;
/// The engine joins regions across a gap of up to this.
const SEAM: f64 = 0.3;
/// How much of a line is tested.
const SIGHT: f64 = 8.0;
/// Bounds the work of one move.
const MAX_STRIDES: f64 = 256.0;

/// A point of the navmesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshPoint {
    pub position: Vec3,
    /// The id of its region.
    pub region: u64,
}

/// Ground that can be walked on.
pub trait Walkable {
    /// The nearest point on the same storey, if one is within `reach` horizontally.
    fn nearest(&self, point: Vec3, reach: f64) -> Option<MeshPoint>;

    fn contains(&self, point: Vec3) -> bool {
        self.nearest(point, ON_EDGE).is_some()
    }

    /// Whether the line stays on the mesh, as far as a unit looks ahead.
    fn is_straight_walk(&self, from: Vec3, to: Vec3) -> bool {
        const GRAZE: f64 = 0.03;
        let length = flat_distance(from, to);
        let strides = (length.min(SIGHT) / STRIDE).ceil().max(1.0);
        let stride = flat(to - from).clamp_length_max(SIGHT) / strides;
        let end = (1..=strides as usize).try_fold(from.y, |height, count| {
            let point = with_height(flat(from) + stride * count as f64, height);
            self.nearest(point, GRAZE).map(|it| it.position.y)
        });
        end.is_some_and(|height| length > SIGHT || (height - to.y).abs() < STOREY)
    }

    /// What is left of a move that slides along the mesh's edges. A body that is off the mesh gets no
    /// further from it.
    fn confine(&self, from: Vec3, motion: Vec2) -> Vec2 {
        let Some(start) = self
            .nearest(from, ON_EDGE)
            .or_else(|| self.nearest(from, NEAR_MESH))
        else {
            return motion;
        };
        let slack = Some(flat_distance(start.position, from)).filter(|&it| it > ON_EDGE);
        let slack = slack.unwrap_or(0.0);
        let strides = (motion.length() / STRIDE).ceil().max(1.0);
        let stride = motion / strides;
        let mut at = from.with_y(start.position.y);
        let mut is_whole = strides <= MAX_STRIDES;
        for _ in 0..strides.min(MAX_STRIDES) as usize {
            let target = at + with_height(stride, 0.0);
            let Some(found) = self.nearest(target, slack + stride.length() + 2.0 * ON_EDGE) else {
                return flat(at - from);
            };
            let off = flat(target - found.position);
            let is_seam = || {
                let beyond = self.nearest(
                    target + with_height(stride.normalize_or_zero() * SEAM, 0.0),
                    ON_EDGE,
                );
                beyond.is_some_and(|it| it.region != found.region)
            };
            at = if off.length() <= slack + 1e-9 || is_seam() {
                target.with_y(found.position.y)
            } else {
                is_whole = false;
                found.position + with_height(off.normalize_or_zero() * slack, 0.0)
            };
        }
        if is_whole { motion } else { flat(at - from) }
    }
}

/// The regions of a map that are on some navigation layers.
#[derive(Clone, Copy)]
pub struct NavMesh<'a> {
    pub regions: &'a [Region],
    pub layers: u32,
}

impl NavMesh<'_> {
    fn regions(&self) -> impl Iterator<Item = &Region> {
        self.regions
            .iter()
            .filter(|it| it.layers & self.layers != 0)
    }

    pub fn facet_under(&self, point: Vec3) -> Option<Facet> {
        self.regions()
            .filter_map(|it| it.facet_under(point))
            .find(|it| it.project(point).is_some())
    }

    /// The region that `point` was on before this tick's moves, if that region has moved.
    pub fn carrier_of(&self, point: Vec3) -> Option<&Region> {
        let point_of = |region: &Region| region.nearest(region.carry(point), STOREY);
        if !self
            .regions()
            .any(|it| it.has_moved() && point_of(it).is_some())
        {
            return None;
        }
        let distances = self
            .regions()
            .filter_map(|it| Some((it, point_of(it)?.distance(it.carry(point)))));
        let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1))?.0;
        nearest.has_moved().then_some(nearest)
    }
}

impl Walkable for NavMesh<'_> {
    fn nearest(&self, point: Vec3, reach: f64) -> Option<MeshPoint> {
        let best = |find: &dyn Fn(&Region) -> Option<Vec3>| {
            let found = self.regions().filter_map(|it| {
                Some(MeshPoint {
                    position: find(it)?,
                    region: it.id,
                })
            });
            found.min_by(|a, b| {
                a.position
                    .distance_squared(point)
                    .total_cmp(&b.position.distance_squared(point))
            })
        };
        best(&|it| it.project(point)).or_else(|| best(&|it| it.nearest_edge(point, reach)))
    }
}
