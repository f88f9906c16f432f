//! Finds a shot that connects.

use crate::geometry::Vec2;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub from: Vec2,
    pub velocity: Vec2,
    pub gravity: f64,
    pub lifetime: f64,
}

impl Gun {
    /// A shot that reaches `mark` without touching terrain. Where none meets a moving mark, one at
    /// where it is now.
    pub fn aim(&self, terrain: &Terrain, from: Vec2, mark: Mark) -> Option<Shot> {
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
            (self.connects(terrain, from, launch, mark)).then_some(shot)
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
        let probe = Probe::circle(self.radius);
        let margin = |piece: &Piece| piece.kind.stops(self.passes_one_way).then_some(MARGIN);
        let mut projectile = Projectile::new(launch.velocity, self.gravity);
        let mut seconds = launch.seconds;
        let tick = if self.gravity == 0.0 {
            seconds
        } else {
            self.tick
        };
        while let Some(step) = projectile.advance(&mut seconds, tick) {
            if let Some(share) = terrain.sweep(&probe, (at, at + step), self.mask, margin) {
                // A large projectile meets the target before it meets the floor under it.
                return (at + step * share).distance(mark.center) < self.radius + mark.radius - 1.0;
            }
            at += step;
        }
        true
    }
}
