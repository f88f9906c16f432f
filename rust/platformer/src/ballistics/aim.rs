//! Finds a shot that connects.

use smallvec::SmallVec;

use crate::geometry::{Aabb, Vec2, polyline};
use crate::terrain::{Piece, Probe, Terrain};

use super::{Launch, Projectile, solve_arc};

/// Pixels to keep between a shot and the terrain, for the engine's coarser arithmetic.
const MARGIN: f64 = 0.25;
/// Times that the aim is moved to where the target will be when the last aim arrives.
const LEAD_ROUNDS: usize = 24;
/// Pixels within which that must settle.
const LEAD_TOLERANCE: f64 = 1.0;
/// Ticks in the air. Longer shots are not taken.
const MAX_TICKS: f64 = 2400.0;
/// Ticks of an arc that one look at the terrain clears, if they span no more than so many cells.
const LEG_TICKS: usize = 8;
const MAX_LEG: f64 = 32.0;

/// What is fired, in pixels and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gun {
    pub speed: f64,
    /// Zero shoots straight.
    pub gravity: f64,
    pub prefers_high: bool,
    pub lifetime: f64,
    pub radius: f64,
    /// The physics layers that stop it.
    pub mask: u32,
    pub passes_one_way: bool,
    /// Seconds a tick.
    pub tick: f64,
}

/// What is fired at: a circle that lies wholly inside the target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mark {
    pub center: Vec2,
    pub radius: f64,
    /// Zero aims at where it is now.
    pub velocity: Vec2,
}

/// A shot as it leaves the muzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub from: Vec2,
    pub velocity: Vec2,
    pub gravity: f64,
    pub lifetime: f64,
}

impl Gun {
    /// A shot that reaches `mark` without touching terrain. Where none meets a moving mark, one at
    /// where it is now. `blocks` says whether anything else lies between two points.
    pub fn aim(
        &self,
        terrain: &Terrain,
        blocks: impl Fn(Vec2, Vec2) -> bool,
        from: Vec2,
        mark: Mark,
    ) -> Option<Shot> {
        let arcs = [self.prefers_high, !self.prefers_high];
        let arcs = &arcs[..if self.gravity == 0.0 { 1 } else { 2 }];
        let lead = (mark.velocity != Vec2::ZERO).then_some(mark.velocity);
        let mut tries = (lead.into_iter().chain([Vec2::ZERO]))
            .flat_map(|velocity| arcs.iter().map(move |high| (velocity, *high)));
        tries.find_map(|(velocity, high)| {
            let (launch, center) = self.meet(from, Mark { velocity, ..mark }, high)?;
            let shot = Shot {
                from,
                velocity: launch.velocity,
                gravity: self.gravity,
                lifetime: self.lifetime,
            };
            let mark = Mark { center, ..mark };
            let is_clear = self.connects(terrain, from, launch, mark)
                && !self.is_blocked(&blocks, from, launch, mark);
            is_clear.then_some(shot)
        })
    }

    /// The launch that meets `mark`, and where.
    fn meet(&self, from: Vec2, mark: Mark, high: bool) -> Option<(Launch, Vec2)> {
        let mut at = mark.center;
        // An arc takes whole ticks, so the aim can hop for ever between two neighbouring ones.
        let tolerance = LEAD_TOLERANCE + mark.velocity.length() * self.tick;
        for _ in 0..LEAD_ROUNDS {
            let launch = solve_arc(at - from, self.speed, self.gravity, high, self.tick)?;
            let then = mark.center + mark.velocity * launch.seconds;
            if then.distance(at) <= tolerance {
                return Some((launch, at));
            }
            at = then;
        }
        None
    }

    fn connects(&self, terrain: &Terrain, mut at: Vec2, launch: Launch, mark: Mark) -> bool {
        if launch.seconds > self.lifetime.min(MAX_TICKS * self.tick) {
            return false;
        }

        let mut projectile = Projectile::new(launch.velocity, self.gravity);
        let mut seconds = launch.seconds;
        let tick = if self.gravity == 0.0 {
            seconds
        } else {
            self.tick
        };
        let mut line: SmallVec<[Vec2; LEG_TICKS + 1]> = SmallVec::new();
        while seconds > tick * 1e-6 {
            line.clear();
            line.push(at);
            for step in
                std::iter::from_fn(|| projectile.advance(&mut seconds, tick)).take(LEG_TICKS)
            {
                at += step;
                line.push(at);
            }
            if let Some(stop) = self.first_touch(terrain, &line) {
                // A large projectile meets the target before it meets the floor under it.
                return stop.distance(mark.center) < self.radius + mark.radius - 1.0;
            }
        }
        true
    }

    /// Tests the middle and both edges of its way, a few ticks at a time, until it is in the mark.
    fn is_blocked(
        &self,
        blocks: &impl Fn(Vec2, Vec2) -> bool,
        mut at: Vec2,
        launch: Launch,
        mark: Mark,
    ) -> bool {
        let mut projectile = Projectile::new(launch.velocity, self.gravity);
        let mut seconds = launch.seconds;
        let tick = if self.gravity == 0.0 {
            seconds
        } else {
            self.tick
        };
        while seconds > tick * 1e-6 && at.distance(mark.center) > mark.radius {
            let way: Vec2 = std::iter::from_fn(|| projectile.advance(&mut seconds, tick))
                .take(LEG_TICKS / 2)
                .sum();
            let side = way.normalize_or_zero().perp() * (self.radius + MARGIN);
            // Its edge may graze what the mark stands on.
            let is_at_mark = (at + way).distance(mark.center) < mark.radius;
            let edge = if is_at_mark {
                way.move_towards(Vec2::ZERO, mark.radius + self.radius)
            } else {
                way
            };
            if blocks(at, at + way)
                || [side, -side]
                    .into_iter()
                    .any(|it| blocks(at + it, at + it + edge))
            {
                return true;
            }
            at += way;
        }
        false
    }

    fn first_touch(&self, terrain: &Terrain, line: &[Vec2]) -> Option<Vec2> {
        let probe = Probe::circle(self.radius);
        let stops = |piece: &Piece| piece.kind.stops(self.passes_one_way);
        let area = Aabb::around(line.iter().copied()).grown(probe.extent(MARGIN));
        let is_short = area.size().max_element() < MAX_LEG * terrain.cell_size();
        if is_short && !terrain.pieces_in(area, self.mask).any(stops) {
            return None;
        }
        polyline::segments(line).find_map(|(from, to)| {
            let share = terrain.sweep(&probe, (from, to), self.mask, |it| {
                stops(it).then_some(MARGIN)
            });
            Some(from.lerp(to, share?))
        })
    }
}
