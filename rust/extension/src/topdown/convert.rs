//! Between the engine's vectors and the core's, which are in metres and double precision.

use glam::DMat3;
use godot::meta::Element;
use godot::prelude::*;
use surefoot_topdown::space::{Quat, Transform, Vec3};

/// A power of two, so that a position comes back from the core exactly.
pub const PIXELS_PER_METRE: f64 = 32.0;

/// Which of the engine's worlds a unit is in. The 2D one is the core's ground, seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Two,
    Three,
}

/// A position or an offset in one of the two worlds.
pub trait Vector: Copy + std::fmt::Display + Element + FromGodot {
    const DIMENSION: Dimension;

    fn to_core(self) -> Vec3;
    fn from_core(vector: Vec3) -> Self;
}

impl Vector for Vector3 {
    const DIMENSION: Dimension = Dimension::Three;

    fn to_core(self) -> Vec3 {
        to_core(self)
    }

    fn from_core(vector: Vec3) -> Self {
        to_engine(vector)
    }
}

impl Vector for Vector2 {
    const DIMENSION: Dimension = Dimension::Two;

    fn to_core(self) -> Vec3 {
        Vec3::new(self.x.into(), 0.0, self.y.into()) / PIXELS_PER_METRE
    }

    fn from_core(vector: Vec3) -> Self {
        let vector = vector * PIXELS_PER_METRE;
        Self::new(vector.x as f32, vector.z as f32)
    }
}

impl Dimension {
    /// The engine's units in a metre.
    pub fn scale(self) -> f64 {
        self.pick(PIXELS_PER_METRE, 1.0)
    }

    /// As class names end.
    pub fn suffix(self) -> &'static str {
        self.pick("2D", "3D")
    }

    pub fn vector_name(self) -> &'static str {
        self.pick("Vector2", "Vector3")
    }

    pub fn to_variant(self, vector: Vec3) -> Variant {
        match self {
            Self::Two => Vector2::from_core(vector).to_variant(),
            Self::Three => to_engine(vector).to_variant(),
        }
    }

    /// None unless it is this world's kind of vector.
    pub fn read(self, value: &Variant) -> Option<Vec3> {
        match self {
            Self::Two => value.try_to_relaxed().ok().map(Vector2::to_core),
            Self::Three => value.try_to_relaxed().ok().map(to_core),
        }
    }

    pub fn points_to_variant(self, points: &[Vec3]) -> Variant {
        match self {
            Self::Two => {
                PackedVector2Array::from_iter(points.iter().copied().map(Vector2::from_core))
                    .to_variant()
            }
            Self::Three => points_to_engine(points).to_variant(),
        }
    }

    /// The executors serve both worlds, so in 2D they take `Vector3(x, y, 0)`.
    pub fn widen(self, vector: Vec3) -> Vector3 {
        let flat = Vector2::from_core(vector);
        self.pick(Vector3::new(flat.x, flat.y, 0.0), to_engine(vector))
    }

    pub fn narrow(self, vector: Vector3) -> Vec3 {
        self.pick(Vector2::new(vector.x, vector.y).to_core(), to_core(vector))
    }

    pub fn pick<T>(self, in_2d: T, in_3d: T) -> T {
        match self {
            Self::Two => in_2d,
            Self::Three => in_3d,
        }
    }
}

/// The global transform of a `Node2D` or a `Node3D`.
pub fn transform_of(node: &Gd<Node>) -> Option<Transform> {
    match_class! { node.clone(),
        it @ Node3D => {
            let Transform3D { basis, origin } = it.get_global_transform();
            let [x, y, z, origin] = [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(to_core);
            Some(Transform::from_cols(x, y, z, origin))
        },
        it @ Node2D => {
            let Transform2D { a, b, origin } = it.get_global_transform();
            let [x, z] = [a, b].map(|it| it.to_core() * PIXELS_PER_METRE);
            Some(Transform::from_cols(x, Vec3::Y, z, origin.to_core()))
        },
        _ => None,
    }
}

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn to_engine(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

pub fn points_to_core(points: &[impl Vector]) -> Vec<Vec3> {
    points.iter().map(|it| it.to_core()).collect()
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
