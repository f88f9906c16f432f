//! Aims arcs between faces and floors. Each has one of a few launches and one sideways speed, so
//! when it passes any obstacle is known without following it tick by tick.

use crate::geometry::{Aabb, Span, Vec2};
use crate::graph::Obstacle;
use crate::walker::Walker;
use crate::{limits, margins};

/// The shares of a full jump that are tried, besides letting go.
const JUMPS: [f64; 2] = [0.4, 1.0];

/// One launch, and the height that it gives at every tick.
pub(super) struct Launch {
    pub speed: f64,
    /// Pixels below the start, from tick zero.
    descents: Vec<f64>,
    /// The tick at which it is highest.
    apex: usize,
}

/// An arc between two points.
#[derive(Clone, Copy)]
pub(super) struct Pounce<'a> {
    pub launch: &'a Launch,
    pub ticks: usize,
    pub ends: [Vec2; 2],
}

/// Pixels below the start at each tick from tick zero, without end.
pub(super) fn descents(launch_speed: f64, walker: &Walker) -> impl Iterator<Item = f64> + use<> {
    let (gravity, dt) = (walker.gravity, walker.dt);
    let states = std::iter::successors(Some((0.0, launch_speed)), move |(y, speed)| {
        let speed = gravity.pull(*speed, dt);
        Some((y + speed * dt, speed))
    });
    states.map(|(y, _)| y)
}

impl Launch {
    /// Letting go, and then the jumps from the lowest.
    pub fn all(walker: &Walker) -> Vec<Self> {
        let heights = JUMPS.map(|share| share * walker.jump_height - margins::LIFT);
        let jumps = (heights.into_iter().filter(|it| *it > 2.0 * margins::SIDE))
            .map(|height| walker.gravity.launch_speed(height, walker.dt));
        let speeds = [0.0].into_iter().chain(jumps);
        speeds.map(|speed| Self::new(speed, walker)).collect()
    }

    /// Pixels that it rises.
    pub fn height(&self) -> f64 {
        -self.descents[self.apex]
    }

    /// The tick in which it rises to `descent` pixels below its start.
    pub fn rises_to(&self, descent: f64) -> Option<usize> {
        let tick = self.descents[..=self.apex].partition_point(|it| *it > descent);
        (1..=self.apex).contains(&tick).then_some(tick)
    }

    /// The tick in which it comes down to that.
    pub fn falls_to(&self, descent: f64) -> Option<usize> {
        let falling = &self.descents[self.apex..];
        let tick = falling.partition_point(|it| *it < descent);
        (1..falling.len())
            .contains(&tick)
            .then_some(self.apex + tick)
    }

    pub fn most_ticks(&self) -> usize {
        self.descents.len() - 1
    }

    fn new(speed: f64, walker: &Walker) -> Self {
        let mut is_over = false;
        let descents: Vec<f64> = descents(speed, walker)
            .take((limits::MAX_AIR_TIME / walker.dt) as usize)
            .take_while(|it| !std::mem::replace(&mut is_over, *it > walker.max_fall))
            .collect();
        Self {
            speed,
            apex: descents.windows(2).take_while(|it| it[1] < it[0]).count(),
            descents,
        }
    }
}

impl Pounce<'_> {
    /// Brings what blocks it to the front of `obstacles`, since that may well block the next one too.
    pub fn is_clear(&self, obstacles: &mut [&Obstacle]) -> bool {
        let area = Aabb::new(
            Span::between(self.ends[0].x, self.ends[1].x),
            self.heights(0, self.ticks),
        );
        let blocks = |it: &&Obstacle| keep_out(it).overlaps(area) && self.is_blocked_by(it);
        let blocker = obstacles.iter().position(blocks);
        blocker
            .inspect(|it| obstacles[..=*it].rotate_right(1))
            .is_none()
    }

    fn is_blocked_by(&self, obstacle: &Obstacle) -> bool {
        let (area, [start, end]) = (keep_out(obstacle), self.ends);
        let step = (end.x - start.x) / self.ticks as f64;
        let (first, last) = if step.abs() < 1e-9 {
            (0, self.ticks)
        } else {
            let ticks = Span::between((area.min.x - start.x) / step, (area.max.x - start.x) / step);
            let last = (ticks.hi.ceil() as usize).clamp(1, self.ticks);
            ((ticks.lo as usize).min(last - 1), last)
        };
        let is_passed_upward = obstacle.one_way_lean == Some(0.0) && obstacle.valve.is_none();
        let slack = |normal: Vec2| {
            let upright = if normal.y < 0.0 {
                margins::FLOOR
            } else {
                margins::CEILING
            };
            normal.abs().dot(Vec2::new(margins::SIDE, upright))
        };
        let point = |tick: usize| Vec2::new(start.x + step * tick as f64, self.y_at(tick));
        let is_hit_in = |tick: usize| {
            let (a, b) = (point(tick), point(tick + 1));
            area.overlaps(Aabb::around([a, b]))
                && !(is_passed_upward && b.y < a.y)
                && (obstacle.shape.is_none() || obstacle.is_crossed(a, b, slack))
        };
        self.heights(first, last).overlaps(area.y()) && (first..last).any(is_hit_in)
    }

    fn y_at(&self, tick: usize) -> f64 {
        if tick == self.ticks {
            self.ends[1].y
        } else {
            self.ends[0].y + self.launch.descents[tick]
        }
    }

    /// All that it passes from one tick to another.
    fn heights(&self, first: usize, last: usize) -> Span {
        let top = self.y_at(self.launch.apex.clamp(first, last));
        Span::between(self.y_at(first), self.y_at(last)).union(Span::at(top))
    }
}

/// The bounds of `obstacle`, and what a body in the air keeps from them.
fn keep_out(obstacle: &Obstacle) -> Aabb {
    Aabb {
        min: obstacle.bounds.min - Vec2::new(margins::SIDE, margins::FLOOR),
        max: obstacle.bounds.max + Vec2::new(margins::SIDE, margins::CEILING),
    }
}
