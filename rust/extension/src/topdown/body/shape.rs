//! How large a body is, and what it collides with.

use godot::classes::{
    BoxShape3D, CapsuleShape2D, CapsuleShape3D, CircleShape2D, CollisionPolygon2D,
    CollisionShape2D, CollisionShape3D, ConvexPolygonShape3D, CylinderShape3D,
    NavigationObstacle2D, NavigationObstacle3D, PhysicsBody2D, PhysicsBody3D, SphereShape3D,
};
use godot::prelude::*;

use crate::topdown::convert::PIXELS_PER_METRE;

/// What the enabled shapes among a node's children take up, in metres.
#[derive(Clone, Default)]
pub struct Outline {
    /// How far they reach from its vertical axis, whichever way it turns. 0 with no shape.
    pub radius: f64,
    /// How far its origin is above the lowest of them.
    pub origin_height: f64,
    /// The navigation obstacles among its children.
    pub obstacles: Vec<u64>,
}

/// What a physics body collides with. Any other node collides with nothing.
#[derive(Clone, Default)]
pub struct Filter {
    pub layer: u32,
    pub mask: u32,
    /// Instance ids.
    pub exceptions: Vec<u64>,
}

impl Outline {
    pub fn of(body: &Gd<Node>) -> Self {
        let mut outline = Self::default();
        let (mut radius, mut depth) = (0.0f32, 0.0f32);
        for child in body.get_children().iter_shared() {
            match_class! { child,
                it @ CollisionShape3D => {
                    let (reach, below) = extents(&it).unwrap_or_default();
                    (radius, depth) = (radius.max(reach), depth.max(below));
                },
                it @ CollisionShape2D => radius = radius.max(reach_2d(&it).unwrap_or(0.0)),
                it @ CollisionPolygon2D => {
                    let corners = it.get_polygon();
                    let reaches = corners.as_slice().iter().map(|&corner| (it.get_transform() * corner).length());
                    radius = reaches.filter(|_| !it.is_disabled()).fold(radius, f32::max);
                },
                it @ NavigationObstacle3D => outline.obstacles.push(it.get_rid().to_u64()),
                it @ NavigationObstacle2D => outline.obstacles.push(it.get_rid().to_u64()),
                _ => {},
            }
        }
        let (across, up) = match_class! { body.clone(),
            it @ Node3D => (it.get_scale().x.abs().max(it.get_scale().z.abs()), it.get_scale().y.abs()),
            it @ Node2D => (it.get_scale().x.abs().max(it.get_scale().y.abs()) / PIXELS_PER_METRE as f32, 0.0),
            _ => (0.0, 0.0),
        };
        let finite = |it: f32| if it.is_finite() { f64::from(it) } else { 0.0 };
        (outline.radius, outline.origin_height) = (finite(radius * across), finite(depth * up));
        outline
    }
}

impl Filter {
    pub fn of(body: &Gd<Node>) -> Self {
        macro_rules! read {
            ($body:ident) => {{
                // An exception for a body that has no node is listed as null.
                let exceptions = $body.get_collision_exceptions().upcast_any_array();
                let ids = exceptions.iter_shared().filter_map(|it| it.object_id());
                Self {
                    layer: $body.get_collision_layer(),
                    mask: $body.get_collision_mask(),
                    exceptions: ids.map(|it| it.to_i64() as u64).collect(),
                }
            }};
        }
        match_class! { body.clone(),
            mut it @ PhysicsBody3D => read!(it),
            mut it @ PhysicsBody2D => read!(it),
            _ => Self::default(),
        }
    }
}

/// How far the shape reaches from the body's vertical axis, and below its origin.
fn extents(node: &Gd<CollisionShape3D>) -> Option<(f32, f32)> {
    let Transform3D { basis, origin } = node.get_transform();
    let up = basis.rows[1];
    let (along, across) = (up.y.abs(), up.x.hypot(up.z));
    let flat = |it: Vector3| it.x.hypot(it.z);
    let (lean, width) = (
        flat(basis.col_b()),
        flat(basis.col_a()).max(flat(basis.col_c())),
    );
    let shape = node.get_shape().filter(|_| !node.is_disabled())?;
    let (reach, depth) = match_class! { shape,
        it @ CapsuleShape3D => {
            let (radius, half) = (it.get_radius(), it.get_height() / 2.0 - it.get_radius());
            (half * lean + radius * width, half * along + radius * up.length())
        },
        it @ CylinderShape3D => {
            let (radius, half) = (it.get_radius(), it.get_height() / 2.0);
            (half * lean + radius * width, half * along + radius * across)
        },
        it @ BoxShape3D => {
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, z)| Vector3::new(x, 1.0, z) * it.get_size() / 2.0);
            (corners.map(|it| flat(basis * it)).into_iter().fold(0.0, f32::max), it.get_size().dot(up.abs()) / 2.0)
        },
        it @ SphereShape3D => (it.get_radius() * width, it.get_radius() * up.length()),
        it @ ConvexPolygonShape3D => it.get_points().as_slice().iter().fold((0.0f32, 0.0f32), |most, &point| {
            (most.0.max(flat(basis * point)), most.1.max(-point.dot(up)))
        }),
        _ => (0.0, 0.0),
    };
    Some((reach + flat(origin), depth - origin.y))
}

/// From the shape's own centre: units that do not turn are all offset alike.
fn reach_2d(node: &Gd<CollisionShape2D>) -> Option<f32> {
    let shape = node.get_shape().filter(|_| !node.is_disabled())?;
    let reach = match_class! { shape.clone(),
        it @ CircleShape2D => it.get_radius(),
        it @ CapsuleShape2D => it.get_height() / 2.0,
        _ => shape.get_rect().size.length() / 2.0,
    };
    Some(reach * node.get_scale().x.abs().max(node.get_scale().y.abs()))
}
