//! A place of its own for each unit of a group.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use tiny_sort::stable::sort_by;

use crate::navmesh::{NEAR_MESH, Walkable};
use crate::space::{Vec2, Vec3, flat, flat_distance, with_height};

/// The distance between places, in radii of the largest unit.
const SPACING: f64 = 2.8;
/// Places may be this share of the spacing apart, where the ground has no room for more.
const SQUEEZE: f64 = 0.8;
/// An assignment takes cubic time, so a larger group is halved first.
const MAX_ASSIGNED: usize = 128;

/// The shape that a group stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formation {
    Cluster = 0,
    Line = 1,
    Grid = 2,
    /// As it stands now.
    Keep = 3,
}

/// A group's order.
#[derive(Clone, Copy, Debug)]
pub struct GroupMove<'a> {
    pub formation: Formation,
    /// Where the units' feet are.
    pub units: &'a [Vec3],
    /// That of the largest unit.
    pub radius: f64,
    pub destination: Vec3,
    /// A direction.
    pub facing: Vec2,
}

impl GroupMove<'_> {
    /// One for each unit. Each can be walked to from the destination, if that is on the mesh. Units
    /// that the ground has no room for get the destination itself.
    pub fn places(&self, ground: &dyn Walkable) -> Vec<Vec3> {
        let offsets = self.offsets();
        let Some(centre) = ground
            .nearest(self.destination, NEAR_MESH)
            .map(|it| it.position)
        else {
            return self.assign(
                offsets
                    .iter()
                    .map(|&it| self.destination + with_height(it, 0.0))
                    .collect(),
            );
        };
        let mut order: Vec<usize> = (0..offsets.len()).collect();
        sort_by(&mut order, |&a, &b| {
            offsets[a].length().total_cmp(&offsets[b].length())
        });
        let mut places = vec![None; offsets.len()];
        let mut taken: Vec<Vec3> = Vec::new();
        for index in order {
            let place = centre + with_height(offsets[index], 0.0);
            let nearest = taken.iter().min_by(|a, b| {
                a.distance_squared(place)
                    .total_cmp(&b.distance_squared(place))
            });
            let is_apart = nearest.is_none_or(|&it| flat_distance(it, place) >= 2.0 * self.radius);
            let starts = nearest.into_iter().chain([&centre]).filter(|_| is_apart);
            places[index] = starts
                .filter_map(|&from| walk(ground, from, flat(place - from)))
                .find(|&it| flat_distance(it, place) < 0.01);
            taken.extend(places[index]);
        }
        let mut spare = self
            .flood(
                centre,
                taken,
                places.iter().filter(|it| it.is_none()).count(),
                ground,
            )
            .into_iter();
        self.assign(
            places
                .into_iter()
                .map(|it| it.or_else(|| spare.next()).unwrap_or(centre))
                .collect(),
        )
    }

    fn spacing(&self) -> f64 {
        self.radius * SPACING
    }

    /// The places on open ground, relative to the destination.
    fn offsets(&self) -> Vec<Vec2> {
        let count = self.units.len();
        let place = |across: f64, back: f64| {
            (self.facing.perp() * across - self.facing * back) * self.spacing()
        };
        let rows_of = |width: usize| {
            let row_count = count.div_ceil(width);
            let in_grid = |index: usize| {
                let (row, column) = (index / width, index % width);
                let in_row = width.min(count - row * width);
                place(
                    column as f64 - (in_row - 1) as f64 / 2.0,
                    row as f64 - (row_count - 1) as f64 / 2.0,
                )
            };
            (0..count).map(in_grid).collect()
        };
        let side = (count as f64).sqrt().ceil().max(1.0);
        match self.formation {
            Formation::Line => rows_of(count.max(1)),
            Formation::Grid => rows_of(side as usize),
            Formation::Keep => {
                let middle = self.units.iter().sum::<Vec3>() / count as f64;
                self.units.iter().map(|&it| flat(it - middle)).collect()
            }
            Formation::Cluster => {
                let range = -side as i32..=side as i32;
                let cells = range.clone().flat_map(|row| {
                    range
                        .clone()
                        .map(move |column| (f64::from(row), f64::from(column)))
                });
                let mut lattice: Vec<_> = cells
                    .map(|(row, column)| place(column + row / 2.0, row * 0.75f64.sqrt()))
                    .collect();
                sort_by(&mut lattice, |a, b| a.length().total_cmp(&b.length()));
                lattice.truncate(count);
                lattice
            }
        }
    }

    /// Up to `count` more places, by spreading out over the mesh from those that are taken.
    fn flood(
        &self,
        centre: Vec3,
        mut taken: Vec<Vec3>,
        count: usize,
        ground: &dyn Walkable,
    ) -> Vec<Vec3> {
        let first = taken.len();
        let mut candidates = vec![centre];
        let mut nearest = BinaryHeap::from([Reverse((0, 0))]);
        let mut spread = 0;
        while taken.len() < first + count {
            for &from in &taken[spread..] {
                let directions = (0..12)
                    .map(|it| Vec2::from_angle(TAU * f64::from(it) / 12.0).rotate(self.facing));
                for place in directions.filter_map(|it| walk(ground, from, it * self.spacing())) {
                    nearest.push(Reverse((
                        (place.distance(centre) * 1e3) as u64,
                        candidates.len(),
                    )));
                    candidates.push(place);
                }
            }
            spread = taken.len();
            let Some(Reverse((_, index))) = nearest.pop() else {
                break;
            };
            let least = (SQUEEZE * self.spacing()).powi(2);
            if taken
                .iter()
                .rev()
                .all(|it| it.distance_squared(candidates[index]) >= least)
            {
                taken.push(candidates[index]);
            }
        }
        taken.split_off(first)
    }

    /// Orders the places as the units are. The least sum of squared distances keeps paths parallel.
    fn assign(&self, places: Vec<Vec3>) -> Vec<Vec3> {
        if self.formation == Formation::Keep {
            return places;
        }
        let mut units: Vec<_> = self.units.iter().map(|&it| flat(it)).enumerate().collect();
        let mut sorted = places.clone();
        let mut assigned = places;
        match_up(&mut units, &mut sorted, &mut assigned);
        assigned
    }
}

fn walk(ground: &dyn Walkable, from: Vec3, motion: Vec2) -> Option<Vec3> {
    // In strides, so that the height follows a slope.
    let strides = motion.length().ceil().clamp(1.0, 256.0);
    (0..strides as usize).try_fold(from, |at, _| {
        let end = at + with_height(ground.confine(at, motion / strides), 0.0);
        ground.nearest(end, NEAR_MESH).map(|it| it.position)
    })
}

fn match_up(units: &mut [(usize, Vec2)], places: &mut [Vec3], assigned: &mut [Vec3]) {
    let count = units.len();
    if count > MAX_ASSIGNED {
        let (low, high) = places
            .iter()
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), &it| {
                (low.min(it), high.max(it))
            });
        let axis = flat(high - low).max_position();
        sort_by(units, |a, b| a.1[axis].total_cmp(&b.1[axis]));
        sort_by(places, |a, b| flat(*a)[axis].total_cmp(&flat(*b)[axis]));
        let (units, places) = (
            units.split_at_mut(count / 2),
            places.split_at_mut(count / 2),
        );
        match_up(units.0, places.0, assigned);
        match_up(units.1, places.1, assigned);
    } else if count > 0 {
        // Taking off the common part of the way changes no choice, and keeps the costs small.
        let way = flat(places[0]) - units[0].1;
        let cost = |(unit, place): (usize, usize)| {
            ((units[unit].1 + way)
                .distance_squared(flat(places[place]))
                .min(1e12)
                * 1e3) as i64
        };
        for (unit, place) in kuhn_munkres_min(&Matrix::from_fn(count, count, cost))
            .1
            .into_iter()
            .enumerate()
        {
            assigned[units[unit].0] = places[place];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::navmesh::tests::{mesh, region_of};

    const ALL: [Formation; 4] = [
        Formation::Cluster,
        Formation::Line,
        Formation::Grid,
        Formation::Keep,
    ];

    fn block(count: usize) -> Vec<Vec3> {
        (0..count)
            .map(|it| Vec3::new(-40.0 + (it % 5) as f64, 0.0, (it / 5) as f64))
            .collect()
    }

    fn places(formation: Formation, units: &[Vec3], rectangles: &[[f64; 4]]) -> Vec<Vec3> {
        let order = GroupMove {
            formation,
            units,
            radius: 0.4,
            destination: Vec3::ZERO,
            facing: Vec2::X,
        };
        order.places(&mesh(&[region_of(1, rectangles)]))
    }

    #[test]
    fn places_are_apart_and_on_the_destinations_side_of_a_wall() {
        let (room, corridor) = ([-9.0, -9.0, 0.5, 9.0], [-60.0, 0.3, 0.5, 0.5]);
        for (formation, ground) in ALL.into_iter().flat_map(|it| [(it, room), (it, corridor)]) {
            let places = places(formation, &block(30), &[ground, [1.5, -9.0, 9.0, 9.0]]);
            for (index, &place) in places.iter().enumerate() {
                assert!(
                    mesh(&[region_of(1, &[ground])]).contains(place),
                    "{formation:?} {place}"
                );
                assert!(
                    places[..index].iter().all(|it| it.distance(place) >= 0.8),
                    "{formation:?} {place}"
                );
            }
        }
    }

    #[test]
    fn a_line_stands_across_the_facing_and_keeps_its_order() {
        for count in [1, 7, 300] {
            let units: Vec<_> = (0..count)
                .map(|it| Vec3::new(-9.0, 0.0, f64::from(it * 11 % count)))
                .collect();
            let places = places(Formation::Line, &units, &[[-200.0, -200.0, 200.0, 200.0]]);
            for (unit, place) in units.iter().zip(places) {
                let expected = Vec3::Z * (unit.z - f64::from(count - 1) / 2.0) * 0.4 * SPACING;
                assert!(place.distance(expected) < 1e-6, "{place} is not {expected}");
            }
        }
    }

    #[test]
    fn those_that_an_island_has_no_room_for_get_the_destination() {
        let places = places(Formation::Grid, &block(9), &[[-0.2, -0.2, 0.2, 0.2]]);
        assert_eq!(places, [Vec3::ZERO; 9]);
    }
}
