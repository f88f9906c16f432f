//! Cutting a move so that it enters nobody and stays on the navmesh.

use super::SKIN;
use super::neighbours::Neighbour;
use crate::navmesh::Walkable;
use crate::space::{Vec2, Vec3};

/// Units that overlap by this share of their radii have been put there by the game.
const DEEP_OVERLAP: f64 = 0.1;

/// Moves may go no further than `room` along `normal`.
#[derive(Clone, Copy)]
struct HalfPlane {
    normal: Vec2,
    room: f64,
}

impl HalfPlane {
    fn of(neighbour: &Neighbour) -> Self {
        Self {
            normal: neighbour.normal,
            room: (neighbour.gap - SKIN).max(0.0),
        }
    }

    fn excess(&self, motion: Vec2) -> f64 {
        motion.dot(self.normal) - self.room
    }
}

/// The move nearest to `wanted` that the neighbours allow, and the navmesh if one is given.
pub(super) fn resolve(
    feet: Vec3,
    wanted: Vec2,
    neighbours: &[Neighbour],
    ground: Option<&dyn Walkable>,
) -> Vec2 {
    let length = wanted.length();
    let close = &neighbours[..neighbours.partition_point(|it| it.gap - SKIN < length)];
    // A unit in the middle of a heap has to get out through someone.
    let planes = close
        .iter()
        .filter(|it| it.gap > -DEEP_OVERLAP * it.reach)
        .map(HalfPlane::of);
    let motion = nearest_allowed(wanted, planes.clone());
    let Some(ground) = ground else {
        return motion;
    };
    let is_allowed = |motion: Vec2| planes.clone().all(|it| it.excess(motion) < 1e-9);
    let confined = ground.confine(feet, motion);
    if confined == motion || is_allowed(confined) {
        return confined;
    }
    let normal = (motion - confined).normalize_or_zero();
    let edge = HalfPlane {
        normal,
        room: confined.dot(normal).max(0.0),
    };
    let confined = ground.confine(feet, nearest_allowed(wanted, planes.clone().chain([edge])));
    if is_allowed(confined) {
        confined
    } else {
        Vec2::ZERO
    }
}

/// An incremental linear program. Standing still is always allowed, so there is a solution.
fn nearest_allowed(wanted: Vec2, planes: impl Iterator<Item = HalfPlane> + Clone) -> Vec2 {
    let mut best = wanted;
    for (index, plane) in planes.clone().enumerate() {
        if plane.excess(best) <= 0.0 {
            continue;
        }
        let (origin, along) = (plane.normal * plane.room, plane.normal.perp());
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        for earlier in planes.clone().take(index) {
            let slope = along.dot(earlier.normal);
            if slope > 1e-9 {
                most = most.min(-earlier.excess(origin) / slope);
            } else if slope < -1e-9 {
                least = least.max(-earlier.excess(origin) / slope);
            }
        }
        if least > most {
            return Vec2::ZERO;
        }
        best = origin + along * wanted.dot(along).clamp(least, most);
    }
    best
}
