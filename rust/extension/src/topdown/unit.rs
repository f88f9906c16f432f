//! A unit is a `CharacterBody3D` whose children are its components.

use godot::classes::object::ConnectFlags;
use godot::classes::{
    BoxShape3D, CapsuleShape3D, CharacterBody3D, CollisionShape3D, ConvexPolygonShape3D,
    CylinderShape3D, Engine, SphereShape3D,
};
use godot::prelude::*;

pub const NO_BODY: &str = "its parent is not a CharacterBody3D. Make it a child of one";

pub fn is_game() -> bool {
    !Engine::singleton().is_editor_hint()
}

pub fn body_of(component: &Node) -> Option<Gd<CharacterBody3D>> {
    component.get_parent()?.try_cast().ok()
}

/// The component itself is among them.
pub fn siblings(component: &Node) -> Vec<Gd<Node>> {
    let children = component.get_parent().map(|parent| parent.get_children());
    children.map_or(Vec::new(), |it| it.iter_shared().collect())
}

pub fn sibling<T: Inherits<Node>>(component: &Node) -> Option<Gd<T>> {
    siblings(component)
        .into_iter()
        .find_map(|it| it.try_cast().ok())
}

/// Godot refuses a new child while a node is readying those that it has.
pub fn takes_children(node: &Node) -> bool {
    !node.is_inside_tree() || node.is_node_ready()
}

/// Calls `then` as soon as the component's parent takes children.
pub fn once_parent_is_ready<T>(component: &mut T, then: fn(&mut T))
where
    T: super::checks::Checks,
{
    match component
        .node()
        .get_parent()
        .filter(|parent| !takes_children(parent))
    {
        Some(parent) => {
            let ready = parent.signals().ready();
            ready
                .builder()
                .flags(ConnectFlags::ONE_SHOT)
                .connect_other_mut(&component.to_gd(), then);
        }
        None => then(component),
    }
}

/// Adds `node` under its class's name.
pub fn add_component(body: &mut Gd<CharacterBody3D>, node: &Gd<Node>) {
    body.add_child_ex(node).force_readable_name(true).done();
}

/// The configuration warnings that all components share.
pub fn warnings(component: &Node) -> PackedStringArray {
    let mut warnings = PackedStringArray::new();
    if body_of(component).is_none() {
        warnings.push("This node works on its parent. Make it a child of a CharacterBody3D.");
    }
    warnings
}

/// How far the body's origin is above the lowest of its shapes.
pub fn origin_height(body: &Gd<CharacterBody3D>) -> f64 {
    let shapes = body.get_children();
    let depths = shapes
        .iter_shared()
        .filter_map(|it| depth(&it.try_cast().ok()?));
    f64::from(depths.fold(0.0, f32::max) * body.get_scale().y.abs())
}

fn depth(node: &Gd<CollisionShape3D>) -> Option<f32> {
    let transform = node.get_transform();
    let up = transform.basis.rows[1];
    let (along, across) = (up.y.abs(), up.x.hypot(up.z));
    let shape = node.get_shape().filter(|_| !node.is_disabled())?;
    let extent = match_class! { shape,
        it @ CapsuleShape3D => (it.get_height() / 2.0 - it.get_radius()) * along + it.get_radius() * up.length(),
        it @ CylinderShape3D => it.get_height() / 2.0 * along + it.get_radius() * across,
        it @ BoxShape3D => it.get_size().dot(up.abs()) / 2.0,
        it @ SphereShape3D => it.get_radius() * up.length(),
        it @ ConvexPolygonShape3D => it.get_points().as_slice().iter().map(|point| -point.dot(up)).fold(0.0, f32::max),
        _ => 0.0,
    };
    Some(extent - transform.origin.y)
}
