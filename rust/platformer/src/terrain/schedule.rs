//! The motion of a platform that calls at its stops in turn.

use crate::geometry::Vec2;
use crate::limits;

/// The stops and the pace that move a `MovingPlatform2D`.
#[derive(Clone, Debug, PartialEq)]
pub struct PlatformSchedule {
    pub stops: Vec<Vec2>,
    /// Above zero.
    pub speed: f64,
    /// Seconds at each stop.
    pub wait: f64,
    /// Whether it goes from the last stop to the first, rather than back the way that it came.
    pub is_loop: bool,
}

/// How far a schedule has come. It stays valid when the schedule is edited.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// Counts the calls of one cycle.
    visit: usize,
    /// Seconds spent at the stop.
    waited: f64,
    /// The share of the leg that is behind it, once it has left.
    travelled: Option<f64>,
}

/// A platform's arrival at a stop, or its departure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    Docked(usize),
    Departed(usize),
}

impl PlatformSchedule {
    /// Lets `seconds` pass, but no more than a cycle, and adds what happened to `calls`.
    pub fn advance(&self, progress: &mut Progress, mut seconds: f64, calls: &mut Vec<Call>) {
        if self.stops.len() < 2 {
            return;
        }
        for _ in 0..self.visit_count() {
            if progress.travelled.is_none() {
                progress.waited += seconds;
                seconds = (progress.waited - self.wait).min(seconds);
                if seconds <= 0.0 {
                    return;
                }
                calls.push(Call::Departed(self.stop_of(progress.visit)));
            }
            let (time, travelled) = (
                self.leg_time(progress.visit),
                progress.travelled.unwrap_or(0.0),
            );
            let left = (1.0 - travelled) * time;
            if seconds < left {
                progress.travelled = Some(travelled + seconds / time);
                return;
            }
            seconds -= left;
            *progress = Progress {
                visit: (progress.visit + 1) % self.visit_count(),
                ..Progress::default()
            };
            calls.push(Call::Docked(self.stop_of(progress.visit)));
        }
    }

    pub fn position(&self, progress: Progress) -> Vec2 {
        let [from, to] = self.leg(progress.visit);
        from.lerp(to, progress.travelled.unwrap_or(0.0))
    }

    pub fn velocity(&self, progress: Progress) -> Vec2 {
        let [from, to] = self.leg(progress.visit);
        progress
            .travelled
            .map_or(Vec2::ZERO, |_| (to - from).normalize_or_zero() * self.speed)
    }

    pub fn docked_at(&self, progress: Progress) -> Option<usize> {
        (progress.travelled.is_none() && !self.stops.is_empty())
            .then(|| self.stop_of(progress.visit))
    }

    pub fn cycle_time(&self) -> f64 {
        (0..self.visit_count())
            .map(|visit| self.wait + self.leg_time(visit))
            .sum()
    }

    /// The least seconds from leaving one stop to reaching another, with the waits between.
    pub fn travel_time(&self, from: usize, to: usize) -> f64 {
        let is_backward = to < from && !self.is_loop;
        let first = if is_backward {
            self.visit_count() - from
        } else {
            from
        };
        let legs =
            (first..first + self.visit_count()).take_while(|visit| self.stop_of(*visit) != to);
        let times = legs.map(|visit| self.leg_time(visit));
        times
            .reduce(|sum, time| sum + self.wait + time)
            .unwrap_or(0.0)
    }

    /// Whether these could be a schedule's stops.
    pub fn are_valid(stops: &[Vec2]) -> bool {
        stops.len() <= limits::MAX_STOPS
            && stops
                .iter()
                .all(|stop| stop.length() <= limits::MAX_COORDINATE)
    }

    fn visit_count(&self) -> usize {
        let count = self.stops.len();
        if self.is_loop {
            count
        } else {
            (2 * count).saturating_sub(2)
        }
        .max(1)
    }

    fn stop_of(&self, visit: usize) -> usize {
        let visit = visit % self.visit_count();
        if visit < self.stops.len() {
            visit
        } else {
            self.visit_count() - visit
        }
    }

    fn leg(&self, visit: usize) -> [Vec2; 2] {
        [visit, visit + 1].map(|visit| {
            self.stops
                .get(self.stop_of(visit))
                .copied()
                .unwrap_or_default()
        })
    }

    fn leg_time(&self, visit: usize) -> f64 {
        let [from, to] = self.leg(visit);
        from.distance(to) / self.speed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corner(is_loop: bool) -> PlatformSchedule {
        let stops = vec![Vec2::ZERO, Vec2::new(40.0, 0.0), Vec2::new(40.0, 30.0)];
        PlatformSchedule {
            stops,
            speed: 10.0,
            wait: 1.0,
            is_loop,
        }
    }

    fn dockings(schedule: &PlatformSchedule, seconds: f64) -> Vec<usize> {
        let (mut progress, mut calls) = (Progress::default(), Vec::new());
        for _ in 0..(seconds / 0.07) as usize {
            schedule.advance(&mut progress, 0.07, &mut calls);
        }
        let docked = |call| {
            if let Call::Docked(stop) = call {
                Some(stop)
            } else {
                None
            }
        };
        calls.into_iter().filter_map(docked).collect()
    }

    #[test]
    fn a_cycle_calls_at_the_stops_in_the_order_of_its_mode_and_on_time() {
        for (is_loop, cycle, order) in [(false, 18.0, &[1, 2, 1, 0][..]), (true, 15.0, &[1, 2, 0])]
        {
            let schedule = corner(is_loop);
            assert_eq!(schedule.cycle_time(), cycle);
            assert_eq!(dockings(&schedule, 10.0 * cycle + 0.1), order.repeat(10));
            assert_eq!(
                dockings(&schedule, 10.0 * cycle - 0.1).len(),
                order.len() * 10 - 1
            );
        }
    }

    #[test]
    fn travel_time_goes_the_way_that_the_platform_does() {
        let times = |schedule: PlatformSchedule| {
            [(0, 2), (2, 0), (1, 0), (1, 1)].map(|(a, b)| schedule.travel_time(a, b))
        };
        assert_eq!(times(corner(false)), [8.0, 8.0, 4.0, 0.0]);
        assert_eq!(times(corner(true)), [8.0, 5.0, 9.0, 0.0]);
    }

    #[test]
    fn a_cycle_of_no_length_does_not_hang() {
        let schedule = PlatformSchedule {
            stops: vec![Vec2::ONE; 2],
            wait: 0.0,
            ..corner(false)
        };
        assert_eq!(dockings(&schedule, 0.1), [1, 0]);
    }
}
