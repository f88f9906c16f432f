//! Between the engine's single precision and the core's double.

use godot::prelude::*;
use surefoot_platformer::geometry::{Transform, Vec2};

pub fn to_core(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x.into(), vector.y.into())
}

pub fn to_engine(vector: Vec2) -> Vector2 {
    Vector2::new(vector.x as f32, vector.y as f32)
}

pub fn transform_to_core(transform: Transform2D) -> Transform {
    Transform::from_cols(
        to_core(transform.a),
        to_core(transform.b),
        to_core(transform.origin),
    )
}

pub fn points_to_core(points: &PackedVector2Array) -> Vec<Vec2> {
    points.as_slice().iter().copied().map(to_core).collect()
}

pub fn points_to_engine(points: &[Vec2]) -> PackedVector2Array {
    points.iter().copied().map(to_engine).collect()
}
