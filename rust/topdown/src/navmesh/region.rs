//! The triangles of one region, in a grid.

use std::collections::HashSet;
use std::f64::consts::TAU;

use glam::I64Vec2;
use smallvec::SmallVec;

use super::MeshPoint;
use crate::space::{
    STOREY, Transform, Vec2, Vec3, flat, is_in_world, share_of_segment, with_height,
};

/// A copy of one triangle. A unit stays on one for many ticks, and so need not search the grid.
#[derive(Clone, Copy, Debug)]
pub struct Facet {
    region: u64,
    corners: [Vec3; 3],
}

/// Polygons that move as one.
pub struct Region {
    /// The caller's name for it.
    pub id: u64,
    pub layers: u32,
    /// Where they were when they were read.
    triangles: Vec<[Vec3; 3]>,
    bounds: (Vec2, Vec2),
    cell_size: f64,
    cell_count: I64Vec2,
    cells: Vec<SmallVec<[u32; 4]>>,
    /// From where it was read to where it is, and back.
    placement: Option<(Transform, Transform)>,
    /// How it has moved in this tick.
    motion: Option<Transform>,
}

impl Region {
    /// Takes convex polygons, in either winding.
    pub fn new(id: u64, layers: u32, polygons: &[Vec<Vec3>]) -> Self {
        let fans = polygons
            .iter()
            .flat_map(|it| (2..it.len()).map(|i| [it[0], it[i - 1], it[i]]));
        let is_sound =
            |it: &[Vec3; 3]| it.iter().copied().all(is_in_world) && double_area(it).abs() > 1e-9;
        let triangles: Vec<_> = fans.filter(is_sound).collect();
        let bounds = bounds_of(triangles.iter().flatten());
        let size = (bounds.1 - bounds.0).max(Vec2::ZERO);
        let count = triangles.len().max(1) as f64;
        let cell_size = (size.element_product() / count / 4.0)
            .sqrt()
            .max(size.max_element() / count / 2.0)
            .max(0.1);
        let cell_count = (size / cell_size).as_i64vec2() + 1;
        let mut region = Self {
            id,
            layers,
            triangles: Vec::new(),
            bounds,
            cell_size,
            cell_count,
            cells: Vec::new(),
            placement: None,
            motion: None,
        };
        let mut cells = vec![SmallVec::new(); cell_count.element_product() as usize];
        for (index, triangle) in triangles.iter().enumerate() {
            let (low, high) = bounds_of(triangle.iter());
            for cell in region
                .cells_between(low, high)
                .filter(|&it| region.overlaps(it, triangle))
            {
                cells[cell].push(index as u32);
            }
        }
        (region.triangles, region.cells) = (triangles, cells);
        region
    }

    /// Called once a tick, with how it has moved since the last.
    pub fn set_motion(&mut self, motion: Option<Transform>) {
        self.motion = motion;
        if let Some(motion) = motion {
            let placement = self.placement.map_or(motion, |it| motion * it.0);
            self.placement = Some((placement, placement.inverse()));
        }
    }

    pub fn has_moved(&self) -> bool {
        self.motion.is_some()
    }

    /// Where this tick has taken something that was on the region at `point`.
    pub fn carry(&self, point: Vec3) -> Vec3 {
        self.motion.map_or(point, |it| it.transform_point3(point))
    }

    /// Its nearest point on the same storey, if one is within `reach` horizontally.
    pub fn nearest(&self, point: Vec3, reach: f64) -> Option<Vec3> {
        self.project(point)
            .or_else(|| self.nearest_edge(point, reach))
    }

    /// Where two parts of it touch only at a corner, as black squares of a chessboard do: a point of
    /// each part.
    pub fn pinches(&self) -> Vec<Vec3> {
        const REACH: f64 = 0.1;
        const CHEQUERED: [u8; 4] = [0b0011_0011, 0b0110_0110, 0b1100_1100, 0b1001_1001];
        let offsets: [Vec3; 8] = std::array::from_fn(|it| {
            with_height(Vec2::from_angle(TAU * (it as f64 + 0.5) / 8.0) * REACH, 0.0)
        });
        let mut seen = HashSet::new();
        let corners = self
            .triangles
            .iter()
            .flatten()
            .filter(|it| seen.insert((**it / REACH).round().as_ivec3()));
        let round = |&corner: &Vec3| {
            let probes = offsets.map(|it| self.project(self.place(corner) + it));
            let pattern = probes
                .iter()
                .fold(0, |bits, it| bits << 1 | u8::from(it.is_some()));
            CHEQUERED.contains(&pattern).then_some(probes)
        };
        corners.filter_map(round).flatten().flatten().collect()
    }

    /// Its point straight above or below.
    pub(super) fn project(&self, point: Vec3) -> Option<Vec3> {
        Some(self.best(point, 0.0, project)?.0)
    }

    /// The triangle that holds that point.
    pub(super) fn facet_under(&self, point: Vec3) -> Option<Facet> {
        let corners = self.best(point, 0.0, project)?.1.map(|it| self.place(it));
        Some(Facet {
            region: self.id,
            corners,
        })
    }

    fn place(&self, point: Vec3) -> Vec3 {
        self.placement
            .map_or(point, |it| it.0.transform_point3(point))
    }

    pub(super) fn nearest_edge(&self, point: Vec3, reach: f64) -> Option<Vec3> {
        self.best(point, reach, |it, point| {
            let on_edges = [(0, 1), (1, 2), (2, 0)].map(|(a, b)| {
                it[a].lerp(
                    it[b],
                    share_of_segment(flat(point), flat(it[a]), flat(it[b])),
                )
            });
            let distance = |it: &Vec3| flat(*it - point).length_squared();
            let nearest = on_edges
                .into_iter()
                .min_by(|a, b| distance(a).total_cmp(&distance(b)));
            nearest.filter(|it| distance(it) <= reach * reach)
        })
        .map(|it| it.0)
    }

    fn best(
        &self,
        point: Vec3,
        reach: f64,
        find: impl Fn(&[Vec3; 3], Vec3) -> Option<Vec3>,
    ) -> Option<(Vec3, &[Vec3; 3])> {
        let point = self
            .placement
            .map_or(point, |it| it.1.transform_point3(point));
        let (low, high) = (flat(point) - reach, flat(point) + reach);
        if !(low.cmple(self.bounds.1).all() && high.cmpge(self.bounds.0).all()) {
            return None;
        }
        let mut best = (f64::INFINITY, None);
        for &index in self.cells_between(low, high).flat_map(|it| &self.cells[it]) {
            let triangle = &self.triangles[index as usize];
            let Some(found) = find(triangle, point) else {
                continue;
            };
            // Height only tells floors apart. On a slope, the true nearest point lies to one side.
            let rise = (found.y - point.y).abs();
            let distance = flat(found - point).length() + rise * 1e-3;
            if rise < STOREY && distance < best.0 {
                best = (distance, Some((found, triangle)));
            }
        }
        best.1
            .map(|(found, triangle)| (self.place(found), triangle))
    }

    /// For a cell within the triangle's bounds.
    fn overlaps(&self, cell: usize, triangle: &[Vec3; 3]) -> bool {
        let (cell, width) = (cell as i64, self.cell_count.x);
        let centre = self.bounds.0
            + (I64Vec2::new(cell % width, cell / width).as_dvec2() + 0.5) * self.cell_size;
        let winding = double_area(triangle).signum();
        [(0, 1), (1, 2), (2, 0)].into_iter().all(|(a, b)| {
            let edge = flat(triangle[b] - triangle[a]);
            let reach = edge.abs().element_sum() * self.cell_size * 0.501;
            edge.perp_dot(centre - flat(triangle[a])) * winding >= -reach
        })
    }

    fn cells_between(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + use<> {
        let cell = |point: Vec2| {
            let cell = ((point - self.bounds.0) / self.cell_size).as_i64vec2();
            cell.clamp(I64Vec2::ZERO, self.cell_count - 1)
        };
        let (low, high, width) = (cell(low), cell(high), self.cell_count.x);
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * width + x) as usize))
    }
}

impl Facet {
    /// Its point straight above or below, unless another floor could be nearer.
    pub fn project(&self, point: Vec3) -> Option<MeshPoint> {
        let position =
            project(&self.corners, point).filter(|it| (it.y - point.y).abs() < STOREY / 2.0)?;
        Some(MeshPoint {
            position,
            region: self.region,
        })
    }
}

fn project(triangle: &[Vec3; 3], point: Vec3) -> Option<Vec3> {
    let weights =
        [(1, 2), (2, 0), (0, 1)].map(|(a, b)| double_area(&[point, triangle[a], triangle[b]]));
    let weights = Vec3::from(weights) / double_area(triangle);
    (weights.min_element() >= -1e-9)
        .then(|| point.with_y(weights.dot(triangle.map(|it| it.y).into())))
}

fn double_area(triangle: &[Vec3; 3]) -> f64 {
    flat(triangle[1] - triangle[0]).perp_dot(flat(triangle[2] - triangle[0]))
}

fn bounds_of<'a>(points: impl Iterator<Item = &'a Vec3>) -> (Vec2, Vec2) {
    points.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), &it| {
        (low.min(flat(it)), high.max(flat(it)))
    })
}
