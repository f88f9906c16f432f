//! A moving platform as the bake knows it: where it stops, and when.

use serde::{Deserialize, Serialize};

use crate::geometry::{Aabb, Convex, Span, Vec2};
use crate::limits;

use super::Terrain;

/// Cells by which a deck and a ledge may differ in height, and be apart, and still be flush.
const DOCK_RISE: f64 = 0.125;
const DOCK_GAP: f64 = 0.25;
/// Stops are rounded to this many steps a pixel, so that noise in them is no reason for a rebake.
const STEPS_PER_PIXEL: f64 = 64.0;

/// A deck that calls at its stops by a timetable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    /// Matches it with its [`crate::PlatformState`].
    #[serde(skip)]
    pub id: u64,
    pub width: f64,
    /// The physics layers that it is on.
    pub layers: u32,
    /// About the top centre.
    pub outline: Convex,
    /// The top centre at each stop.
    pub stops: Vec<Vec2>,
    pub timetable: Timetable,
}

/// All in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timetable {
    pub cycle: f64,
    /// From each stop to the next, and from the last to the first.
    pub onward: Vec<f64>,
    /// To each stop but the last, from the next.
    pub back: Vec<f64>,
}

/// One of a cycle's calls at a stop. A platform that goes back and forth calls twice at most stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Visit {
    pub stop: usize,
    /// Seconds from leaving to the next visit.
    pub travel: f64,
}

/// Why a platform cannot be ridden.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlatformError {
    #[error("it has {0} stops. Give it between 2 and {max}", max = limits::MAX_STOPS)]
    StopCount(usize),
    #[error("its width is {0} px. Give it a collision shape with a width")]
    Width(f64),
    #[error(
        "a stop is not finite, or is over {} px from the origin. Move the stop",
        limits::MAX_COORDINATE
    )]
    Stop,
    #[error("its cycle time or a travel time is negative or not finite. Give it a speed above 0")]
    Time,
}

impl Platform {
    /// The same platform, if its numbers make sense.
    pub fn checked(mut self) -> Result<Self, PlatformError> {
        let Timetable {
            cycle,
            onward,
            back,
        } = &self.timetable;
        let count = self.stops.len();
        let is_near = |point: &Vec2| point.abs().cmple(Vec2::splat(limits::MAX_COORDINATE)).all();
        let is_time = |time: &f64| (0.0..=limits::MAX_CYCLE_TIME).contains(time);
        if !(2..=limits::MAX_STOPS).contains(&count) {
            return Err(PlatformError::StopCount(count));
        } else if !(self.width > 0.0 && self.width < limits::MAX_COORDINATE) {
            return Err(PlatformError::Width(self.width));
        } else if !self.stops.iter().chain(self.outline.points()).all(is_near) {
            return Err(PlatformError::Stop);
        } else if (onward.len(), back.len()) != (count, count - 1)
            || !onward.iter().chain(back).chain([cycle]).all(is_time)
        {
            return Err(PlatformError::Time);
        }
        for stop in &mut self.stops {
            *stop = (*stop * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL;
        }
        Ok(self)
    }

    /// Seconds for which it stays at each stop.
    pub fn dwell(&self) -> f64 {
        let visits = self.visits();
        let travel: f64 = visits.iter().map(|visit| visit.travel).sum();
        (self.timetable.cycle - travel).max(0.0) / visits.len() as f64
    }

    /// The area that it sweeps on each leg.
    pub fn tracks(&self) -> impl Iterator<Item = Convex> {
        let count = self.stops.len();
        (0..count - usize::from(!self.is_loop())).filter_map(move |leg| {
            let ends = [leg, (leg + 1) % count].map(|stop| self.stops[stop]);
            let points = self.outline.points().iter();
            Convex::hull(points.flat_map(|point| ends.map(|end| *point + end)))
        })
    }

    pub(crate) fn visits(&self) -> Vec<Visit> {
        let Timetable { onward, back, .. } = &self.timetable;
        let visit = |(travel, stop): (&f64, usize)| Visit {
            stop,
            travel: *travel,
        };
        let mut visits: Vec<Visit> = onward.iter().zip(0..).map(visit).collect();
        if !self.is_loop() {
            visits.pop();
            visits.extend(back.iter().zip(1..self.stops.len()).rev().map(visit));
        }
        visits
    }

    /// From its last stop, a loop reaches the first before it reaches the last but one.
    fn is_loop(&self) -> bool {
        let Timetable { onward, back, .. } = &self.timetable;
        self.stops.len() > 2 && onward.last() < back.last()
    }
}

impl Terrain {
    /// Whether a deck of this width is flush with a ledge when its top centre is at `stop`.
    pub fn is_dock(&self, stop: Vec2, width: f64, mask: u32) -> bool {
        [-1.0, 1.0].into_iter().any(|side| {
            let x = stop.x + side * (width / 2.0 + self.dock_gap() + 0.01);
            self.flush_floor(Vec2::new(x, stop.y), mask)
                .is_some_and(|floor| !self.is_occupied(floor - Vec2::Y * 0.5, mask))
        })
    }

    /// The nearest stop within `reach` of `stop` at which such a deck touches the corner of a ledge.
    pub fn dock_near(&self, stop: Vec2, width: f64, reach: f64) -> Option<Vec2> {
        let on_side = |side: f64| {
            let to_edge = Vec2::X * side * width / 2.0;
            let pieces =
                self.pieces_in(Aabb::at(stop + to_edge).grown(Vec2::splat(reach)), u32::MAX);
            (pieces.flat_map(|piece| piece.shape.points()))
                .filter(move |corner| {
                    !self.is_occupied(**corner + Vec2::new(-side, 1.0) * 0.5, u32::MAX)
                })
                .map(move |corner| *corner - to_edge)
        };
        (on_side(-1.0).chain(on_side(1.0)))
            .filter(|at| at.distance(stop) <= reach && self.is_dock(*at, width, u32::MAX))
            .min_by(|a, b| a.distance(stop).total_cmp(&b.distance(stop)))
    }

    pub(crate) fn dock_rise(&self) -> f64 {
        DOCK_RISE * self.cell_size
    }

    pub(crate) fn dock_gap(&self) -> f64 {
        DOCK_GAP * self.cell_size
    }

    /// The top of a floor that is as good as level with `point`, straight above or below it.
    pub(crate) fn flush_floor(&self, point: Vec2, mask: u32) -> Option<Vec2> {
        let heights = Span::at(point.y).grown(self.dock_rise());
        let top = self.floor_in(Aabb::new(Span::at(point.x), heights), mask)?;
        Some(point.with_y(top))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    fn stops_visited(platform: &Platform) -> Vec<usize> {
        platform.visits().iter().map(|visit| visit.stop).collect()
    }

    #[test]
    fn the_timetable_tells_a_loop_from_a_shuttle() {
        let mut platform = testing::shuttle(&[[0.0, 0.0], [96.0, 0.0], [96.0, 48.0]], 1.5);
        assert_eq!(stops_visited(&platform), [0, 1, 2, 1]);
        assert_eq!((platform.dwell(), platform.tracks().count()), (1.5, 2));
        platform.timetable = Timetable {
            cycle: 9.0,
            onward: vec![2.0, 1.0, 3.0],
            back: vec![5.0, 6.0],
        };
        assert_eq!(stops_visited(&platform), [0, 1, 2]);
        assert_eq!((platform.dwell(), platform.tracks().count()), (1.0, 3));
    }
}
