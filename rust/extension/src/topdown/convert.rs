//! Between the engine's single precision and the core's double.

use glam::DMat3;
use godot::prelude::*;
use surefoot_topdown::space::{Quat, Vec3};

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn to_engine(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

pub fn points_to_core(points: &PackedVector3Array) -> Vec<Vec3> {
    points.as_slice().iter().copied().map(to_core).collect()
}

pub fn points_to_engine(points: &[Vec3]) -> PackedVector3Array {
    points.iter().copied().map(to_engine).collect()
}

/// None if it has no length, or is not finite.
pub fn rotation_to_core(it: Quaternion) -> Option<Quat> {
    let parts = glam::Vec4::new(it.x, it.y, it.z, it.w).as_dvec4();
    parts.try_normalize().map(Quat::from_vec4)
}

pub fn rotation_of(basis: Basis) -> Quat {
    let [x, y, z] = [basis.col_a(), basis.col_b(), basis.col_c()].map(|it| to_core(it).normalize());
    let rotation = Quat::from_mat3(&DMat3::from_cols(x, y, z)).normalize();
    if rotation.is_finite() {
        rotation
    } else {
        Quat::IDENTITY
    }
}

/// The same scale, with another rotation.
pub fn with_rotation(basis: Basis, rotation: Quat) -> Basis {
    let axis = |axis: Vec3, old: Vector3| to_engine(rotation * axis) * old.length();
    Basis::from_cols(
        axis(Vec3::X, basis.col_a()),
        axis(Vec3::Y, basis.col_b()),
        axis(Vec3::Z, basis.col_c()),
    )
}
