//! The 3D set-up's body.

use godot::classes::{
    CapsuleMesh, CapsuleShape3D, CharacterBody3D, CollisionShape3D, EditorInterface, MeshInstance3D,
};
use godot::prelude::*;

/// Metres.
const UNIT_RADIUS: f32 = 0.4;
const UNIT_HEIGHT: f32 = 1.8;

pub fn body(parent: &Gd<Node>, has_physics: bool) -> Gd<Node> {
    let mut mesh = CapsuleMesh::new_gd();
    mesh.set_radius(UNIT_RADIUS);
    mesh.set_height(UNIT_HEIGHT);
    let mut placeholder = MeshInstance3D::new_alloc();
    placeholder.set_mesh(&mesh);

    let mut parts = vec![(placeholder.upcast::<Node3D>(), "Placeholder")];
    let mut body = if has_physics {
        let mut capsule = CapsuleShape3D::new_gd();
        capsule.set_radius(UNIT_RADIUS);
        capsule.set_height(UNIT_HEIGHT);
        let mut collider = CollisionShape3D::new_alloc();
        collider.set_shape(&capsule);
        parts.push((collider.upcast(), "CollisionShape3D"));
        CharacterBody3D::new_alloc().upcast()
    } else {
        Node3D::new_alloc()
    };
    let space = parent.clone().try_cast::<Node3D>();
    let to_parent = space.map_or(Transform3D::IDENTITY, |it| {
        it.get_global_transform().affine_inverse()
    });
    body.set_position(to_parent * ground_in_view());
    for (mut part, name) in parts {
        part.set_name(name);
        part.set_position(Vector3::UP * UNIT_HEIGHT / 2.0);
        body.add_child(&part);
    }
    body.upcast()
}

/// Where the 3D view looks at the plane y = 0, or the origin if that is far off.
fn ground_in_view() -> Vector3 {
    const MAX_DISTANCE: f32 = 200.0;
    let viewport = EditorInterface::singleton().get_editor_viewport_3d();
    let eye = viewport
        .and_then(|it| it.get_camera_3d())
        .map(|it| it.get_global_transform());
    let hit = eye.and_then(|eye| {
        let hit = Plane::new(Vector3::UP, 0.0).intersect_ray(eye.origin, -eye.basis.col_c())?;
        (hit.distance_to(eye.origin) < MAX_DISTANCE).then_some(hit)
    });
    hit.unwrap_or_default().round()
}
