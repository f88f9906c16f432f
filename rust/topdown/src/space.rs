//! Points in the world, mostly seen from above.

pub use glam::{DAffine3 as Transform, DQuat as Quat, DVec2 as Vec2, DVec3 as Vec3};

/// No coordinate of a destination may be larger. Single precision is 6 cm coarse out there.
pub const WORLD_LIMIT: f64 = 1e6;

/// Points further apart in height than this are on different floors.
pub const STOREY: f64 = 1.5;

/// How far a baked navmesh floats above the floor, at most.
pub const MESH_FLOAT: f64 = 0.55;

/// False for NaN too.
pub fn is_in_world(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(WORLD_LIMIT)).all()
}

pub fn flat(point: Vec3) -> Vec2 {
    Vec2::new(point.x, point.z)
}

pub fn flat_distance(a: Vec3, b: Vec3) -> f64 {
    flat(a - b).length()
}

pub fn with_height(point: Vec2, y: f64) -> Vec3 {
    Vec3::new(point.x, y, point.y)
}

/// The rotation about +Y that faces along `direction`, in radians.
pub fn yaw_of(direction: Vec2) -> f64 {
    (-direction.x).atan2(-direction.y)
}

/// How near to `point` the engine's single precision can be relied on to put a body.
pub fn resolution(point: Vec3) -> f64 {
    point.abs().max_element() * f64::from(f32::EPSILON) * 2.0
}

/// The direction that faces at this rotation about +Y.
pub fn direction_of(yaw: f64) -> Vec2 {
    Vec2::new(-yaw.sin(), -yaw.cos())
}

/// Where the segment is nearest to `point`, from 0 at `a` to 1 at `b`.
pub(crate) fn share_of_segment(point: Vec2, a: Vec2, b: Vec2) -> f64 {
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
    along.clamp(0.0, 1.0)
}

pub(crate) fn distance_to_segment(point: Vec2, a: Vec2, b: Vec2) -> f64 {
    point.distance(a.lerp(b, share_of_segment(point, a, b)))
}
