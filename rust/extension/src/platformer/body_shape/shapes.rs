//! The shapes of a collision object, read from the physics side rather than from its children. That
//! way polygons come as the engine has split them, and shapes added by script are included.

use godot::classes::collision_polygon_2d::BuildMode;
use godot::classes::{
    CapsuleShape2D, CircleShape2D, CollisionObject2D, CollisionPolygon2D, ConcavePolygonShape2D,
    ConvexPolygonShape2D, RectangleShape2D, SegmentShape2D, SeparationRayShape2D, Shape2D,
    WorldBoundaryShape2D,
};
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Transform, Vec2, shapes};

use crate::support::convert::{points_to_core, to_core, transform_to_core};

/// One collision shape, in the coordinates that it was asked for in.
pub struct PlacedShape {
    pub geometry: Geometry,
    pub transform: Transform,
    pub one_way_margin: Option<f64>,
}

/// The area that a collision shape covers.
pub enum Geometry {
    /// The points of each convex part.
    Parts(Vec<Vec<Vec2>>),
    HalfPlane {
        point: Vec2,
        normal: Vec2,
    },
}

/// How to read a `CollisionPolygon2D` that is built of segments.
#[derive(Clone, Copy, PartialEq)]
pub enum Segments {
    /// As the outline that physics collides with.
    Hollow,
    /// As if it were built of solids.
    Filled,
}

/// The enabled shapes of `object`, placed by `transform`. `sides` says how finely to round a radius.
pub fn read(
    object: &Gd<CollisionObject2D>,
    transform: Transform,
    sides: fn(f64) -> usize,
    segments: Segments,
) -> Vec<PlacedShape> {
    read_some(object, transform, sides, segments, |owner| {
        !object.is_shape_owner_disabled(owner)
    })
}

/// The same, with the disabled ones.
pub fn read_all(
    object: &Gd<CollisionObject2D>,
    transform: Transform,
    sides: fn(f64) -> usize,
    segments: Segments,
) -> Vec<PlacedShape> {
    read_some(object, transform, sides, segments, |_| true)
}

fn read_some(
    object: &Gd<CollisionObject2D>,
    transform: Transform,
    sides: fn(f64) -> usize,
    segments: Segments,
    is_wanted: impl Fn(u32) -> bool,
) -> Vec<PlacedShape> {
    let mut placed = Vec::new();
    for owner in object
        .get_shape_owners()
        .as_slice()
        .iter()
        .map(|owner| *owner as u32)
    {
        if !is_wanted(owner) {
            continue;
        }
        let transform = transform * transform_to_core(object.shape_owner_get_transform(owner));
        let one_way_margin = (object.is_shape_owner_one_way_collision_enabled(owner)).then(|| {
            object
                .get_shape_owner_one_way_collision_margin(owner)
                .into()
        });
        let filled = (segments == Segments::Filled).then(|| filled_parts(object, owner, transform));
        if let Some(parts) = filled.flatten() {
            placed.push(PlacedShape {
                geometry: Geometry::Parts(parts),
                transform,
                one_way_margin,
            });
            continue;
        }
        let owned = (0..object.shape_owner_get_shape_count(owner))
            .filter_map(|index| object.shape_owner_get_shape(owner, index));
        placed.extend(owned.map(|shape| PlacedShape {
            geometry: geometry(shape, transform, sides),
            transform,
            one_way_margin,
        }));
    }
    placed
}

/// The parts that `owner` would have if it were built of solids. `None` unless it is a polygon that
/// is built of segments, and can be split.
pub fn filled_parts(
    object: &Gd<CollisionObject2D>,
    owner: u32,
    transform: Transform,
) -> Option<Vec<Vec<Vec2>>> {
    let polygon = object
        .shape_owner_get_owner(owner)?
        .try_cast::<CollisionPolygon2D>()
        .ok();
    let polygon = polygon.filter(|it| it.get_build_mode() == BuildMode::SEGMENTS)?;
    let mut outline = points_to_core(&polygon.get_polygon());
    for point in &mut outline {
        *point = transform.transform_point2(*point);
    }
    let parts = shapes::convex_parts(&outline);
    (!parts.is_empty()).then(|| parts.iter().map(|it| it.points().to_vec()).collect())
}

pub(super) fn geometry(
    shape: Gd<Shape2D>,
    transform: Transform,
    sides: fn(f64) -> usize,
) -> Geometry {
    let scale = transform
        .matrix2
        .x_axis
        .length()
        .max(transform.matrix2.y_axis.length());
    let round = |radius: f32, height: f32| {
        shapes::capsule(
            radius.into(),
            height.into(),
            sides(f64::from(radius) * scale),
        )
    };
    let mut parts = match_class! { shape,
        it @ RectangleShape2D => vec![Aabb::at(Vec2::ZERO).grown(to_core(it.get_size()) / 2.0).corners().to_vec()],
        it @ CapsuleShape2D => vec![round(it.get_radius(), it.get_height())],
        it @ CircleShape2D => vec![round(it.get_radius(), 0.0)],
        it @ ConvexPolygonShape2D => vec![points_to_core(&it.get_points())],
        it @ ConcavePolygonShape2D => points_to_core(&it.get_segments()).chunks_exact(2).map(<[Vec2]>::to_vec).collect(),
        it @ SegmentShape2D => vec![vec![to_core(it.get_a()), to_core(it.get_b())]],
        it @ SeparationRayShape2D => vec![vec![Vec2::ZERO, Vec2::Y * f64::from(it.get_length())]],
        it @ WorldBoundaryShape2D => {
            let normal = to_core(it.get_normal());
            return Geometry::HalfPlane {
                point: transform.transform_point2(normal * f64::from(it.get_distance())),
                normal: transform.transform_vector2(normal).normalize_or_zero(),
            };
        },
        _ => Vec::new(),
    };
    parts.retain(|part| !part.is_empty());
    for point in parts.iter_mut().flatten() {
        *point = transform.transform_point2(*point);
    }
    Geometry::Parts(parts)
}
