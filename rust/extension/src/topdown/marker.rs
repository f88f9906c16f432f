use crate::support::reentry::Reentrant;
use godot::classes::base_material_3d::{ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{IMeshInstance3D, MeshInstance3D, StandardMaterial3D, TorusMesh};
use godot::prelude::*;

use super::unit;

const LIFETIME: f32 = 0.8;
const GREEN: Color = Color::from_rgb(0.3, 0.95, 0.45);

/// A green ring that expands, fades, and frees itself after 0.8 s.
///
/// [ClickInput] shows one for each move order. Call [method spawn] to show one yourself.
#[derive(GodotClass)]
#[class(init, tool, base = MeshInstance3D)]
pub struct MoveMarker3D {
    age: f32,
    material: Option<Gd<StandardMaterial3D>>,
    base: Base<MeshInstance3D>,
}

#[godot_api]
impl IMeshInstance3D for MoveMarker3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        let _alive = self.begin_notification(what);
        match what {
            Node3DNotification::READY if unit::is_game() => self.build(),
            Node3DNotification::INTERNAL_PROCESS => {
                self.grow(self.base().get_process_delta_time() as f32)
            }
            _ => {}
        }
    }
}

#[godot_api]
impl MoveMarker3D {
    /// Shows a ring at the global `position`, in the world of `context`, which is any node in the
    /// tree. Returns the ring, or null if `context` is not in the tree.
    #[func]
    pub fn spawn(context: Option<Gd<Node>>, position: Vector3) -> Option<Gd<Self>> {
        let Some(mut host) = context.filter(|_| position.is_finite()).and_then(host_for) else {
            let text = "MoveMarker3D.spawn shows nothing. Pass a node that is in the tree, and a finite position.";
            godot::global::push_warning(&[text.to_variant()]);
            return None;
        };
        let mut marker = Self::new_alloc();
        marker.set_as_top_level(true);
        marker.set_position(position);
        host.add_child(&marker);
        Some(marker)
    }
}

impl MoveMarker3D {
    fn build(&mut self) {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        let mut ring = TorusMesh::new_gd();
        ring.set_inner_radius(0.55);
        ring.set_outer_radius(0.7);
        ring.set_rings(32);
        ring.set_ring_segments(6);
        let mut base = self.base_mut();
        base.set_mesh(&ring);
        base.set_material_override(&material);
        base.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        base.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        base.set_process_internal(true);
        drop(base);
        self.material = Some(material);
        self.grow(0.0);
    }

    fn grow(&mut self, delta: f32) {
        self.age += delta;
        let left = (1.0 - self.age / LIFETIME).max(0.0);
        if let Some(material) = &mut self.material {
            material.set_albedo(GREEN.with_alpha(left));
        }
        self.base_mut()
            .set_scale(Vector3::splat(1.0 - 0.7 * left * left));
        if left == 0.0 {
            self.base_mut().queue_free();
        }
    }
}

/// The scene if possible, so that the ring outlives a unit but not a level.
fn host_for(context: Gd<Node>) -> Option<Gd<Node>> {
    let viewport = context.get_viewport()?;
    let scene = context.get_tree().get_current_scene();
    let scene = scene.filter(|it| it.get_viewport().as_ref() == Some(&viewport));
    let host = scene.unwrap_or_else(|| viewport.upcast());
    Some(if unit::takes_children(&host) {
        host
    } else {
        context
    })
}
