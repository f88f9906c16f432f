//! How far the bake keeps from things, in pixels.
//!
//! Godot holds a body 0.08 px from what it touches, and the follower corrects each tick's error on
//! the next, so these can be small. They must be: real levels have gaps with a pixel to spare.

/// Beside a body in the air.
pub const SIDE: f64 = 0.2;
/// Under a body in the air.
pub const FLOOR: f64 = 0.06;
/// Over a body in the air.
pub const CEILING: f64 = 0.02;
/// Over a walking body. Godot passes a tunnel with 0.05 to spare, and not with 0.01.
pub const HEADROOM: f64 = 0.04;
/// From a surface's end to the nearest take-off or landing.
pub const EDGE: f64 = 0.4;
/// The same on a one-way floor, which lets a body through that barely overlaps it.
pub const ONE_WAY_EDGE: f64 = 1.0;
/// All round a hazard or a platform's track.
pub const KEEP_OUT: f64 = 0.5;
/// Edges this close are at the same height.
pub const LEVEL: f64 = 0.02;
/// How far above a surface an arc starts and ends, to be clear of it.
pub const LIFT: f64 = FLOOR + 0.01;
/// By which a walking body is lifted over a lip, and held up on either side of it.
pub const LIP: f64 = 0.12;
/// Within which a body counts as in a zone. A way round one keeps [`KEEP_OUT`] from it, which is more.
pub const ZONE: f64 = KEEP_OUT / 2.0;
/// Above a floor, at which a body that is put there is let go.
pub const PUT_DOWN: f64 = 0.1;
