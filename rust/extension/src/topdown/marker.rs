use crate::support::reentry::Reentrant;
use godot::classes::base_material_3d::{ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{IMeshInstance3D, MeshInstance3D, StandardMaterial3D, TorusMesh};
use godot::prelude::*;
use surefoot_topdown::space::Vec3;

use super::convert::{Dimension, Vector};
use super::unit;
use crate::support::threads;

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
        let mut host = host_for("MoveMarker3D", context, position.is_finite())?;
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
        let (size, left) = size_and_alpha(self.age);
        if let Some(material) = &mut self.material {
            material.set_albedo(GREEN.with_alpha(left));
        }
        self.base_mut().set_scale(Vector3::splat(size));
        if left == 0.0 {
            self.base_mut().queue_free();
        }
    }
}

/// A green ring that expands, fades, and frees itself after 0.8 s.
///
/// [ClickInput2D] shows one for each move order. Call [method spawn] to show one yourself.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct MoveMarker2D {
    age: f32,
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for MoveMarker2D {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        const RADIUS: f32 = 14.0;
        let _alive = self.begin_notification(what);
        match what {
            CanvasItemNotification::READY if unit::is_game() => {
                self.base_mut()
                    .set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                self.base_mut().set_process_internal(true);
                self.grow(0.0);
            }
            CanvasItemNotification::INTERNAL_PROCESS => {
                self.grow(self.base().get_process_delta_time() as f32)
            }
            CanvasItemNotification::DRAW => self
                .base_mut()
                .draw_circle_ex(Vector2::ZERO, RADIUS, GREEN)
                .filled(false)
                .width(2.5)
                .done(),
            _ => {}
        }
    }
}

#[godot_api]
impl MoveMarker2D {
    /// Shows a ring at the global `position`, on the canvas of `context`, which is any node in the
    /// tree. Returns the ring, or null if `context` is not in the tree.
    #[func]
    pub fn spawn(context: Option<Gd<Node>>, position: Vector2) -> Option<Gd<Self>> {
        let host = host_for("MoveMarker2D", context.clone(), position.is_finite())?;
        let mut ancestors = std::iter::successors(context, |it| it.get_parent())
            .take_while(|it| !it.is_class("Viewport"));
        let layer = ancestors
            .find(|it| it.is_class("CanvasLayer"))
            .filter(|it| unit::takes_children(it));
        let mut marker = Self::new_alloc();
        marker.set_as_top_level(true);
        marker.set_position(position);
        layer.unwrap_or(host).add_child(&marker);
        Some(marker)
    }
}

impl MoveMarker2D {
    fn grow(&mut self, delta: f32) {
        self.age += delta;
        let (size, alpha) = size_and_alpha(self.age);
        let mut base = self.base_mut();
        base.set_scale(Vector2::splat(size));
        base.set_self_modulate(Color::WHITE.with_alpha(alpha));
        if alpha == 0.0 {
            base.queue_free();
        }
    }
}

/// Shows the ring of this dimension.
pub fn spawn(context: Gd<Node>, dimension: Dimension, position: Vec3) {
    match dimension {
        Dimension::Two => drop(MoveMarker2D::spawn(
            Some(context),
            Vector::from_core(position),
        )),
        Dimension::Three => drop(MoveMarker3D::spawn(
            Some(context),
            Vector::from_core(position),
        )),
    }
}

fn size_and_alpha(age: f32) -> (f32, f32) {
    let left = (1.0 - age / LIFETIME).max(0.0);
    (1.0 - 0.7 * left * left, left)
}

/// The scene if possible, so that the ring outlives a unit but not a level. None after a warning.
fn host_for(class: &str, context: Option<Gd<Node>>, is_finite: bool) -> Option<Gd<Node>> {
    let context = context.filter(|it| is_finite && threads::can_access(it));
    let Some((viewport, context)) = context.and_then(|it| Some((it.get_viewport()?, it))) else {
        let text = format!(
            "{class}.spawn shows nothing. On the main thread, pass a node that is in the tree and a finite position."
        );
        godot::global::push_warning(vslice![text]);
        return None;
    };
    let scene = context.get_tree().get_current_scene();
    let scene = scene.filter(|it| it.get_viewport().as_ref() == Some(&viewport));
    let host = scene.unwrap_or_else(|| viewport.upcast());
    Some(if unit::takes_children(&host) {
        host
    } else {
        context
    })
}
