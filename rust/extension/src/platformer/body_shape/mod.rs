//! The shapes of bodies and areas.

mod filling;
pub mod shapes;
mod stance;

pub use filling::FilledShapes;
pub use stance::Stance;

use godot::classes::{CollisionObject2D, Shape2D};
use godot::prelude::*;
use surefoot_platformer::geometry::{Aabb, Convex, Transform, Up, Vec2, shapes::BODY_SIDES};

use self::shapes::{Geometry, Segments};
use crate::support::convert::transform_to_core;

/// A body's shapes as one convex outline, turned and scaled as in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyShape {
    /// About the feet, in the frame of `up`.
    pub outline: Convex,
    /// From the body's origin, in the world.
    pub feet: Vec2,
    up: Up,
}

impl BodyShape {
    /// `None` if the body has no enabled shape.
    pub fn of(body: &Gd<CollisionObject2D>) -> Option<Self> {
        let basis = Transform::from_mat2(world_transform(body.clone().upcast()).matrix2);
        let parts = shapes::read(body, basis, |_| BODY_SIDES, Segments::Hollow)
            .into_iter()
            .flat_map(|shape| match shape.geometry {
                Geometry::Parts(parts) => parts,
                Geometry::HalfPlane { .. } => Vec::new(),
            });
        Self::around(parts.flatten().collect())
    }

    /// What `shape` would be at the origin of `body`. `None` unless it is one solid with an area.
    pub fn of_shape(shape: &Gd<Shape2D>, body: &Gd<Node2D>) -> Option<Self> {
        let basis = Transform::from_mat2(world_transform(body.clone()).matrix2);
        match shapes::geometry(shape.clone(), basis, |_| BODY_SIDES) {
            Geometry::Parts(mut parts) if parts.len() == 1 => {
                Self::around(parts.remove(0)).filter(|it| it.outline.has_area())
            }
            Geometry::Parts(_) | Geometry::HalfPlane { .. } => None,
        }
    }

    /// The same shape, with its feet on the side that faces away from `up`.
    pub fn standing(self, up: Up) -> Self {
        if up == self.up {
            return self;
        }
        let outline = up.after(self.up).shape_to_frame(&self.outline);
        let shift = outline.bounds().feet();
        Self {
            outline: outline.translated(-shift),
            feet: self.feet + up.to_world(shift),
            up,
        }
    }

    fn around(points: Vec<Vec2>) -> Option<Self> {
        let feet = Aabb::around(points.iter().copied()).feet();
        let outline = Convex::hull(points.iter().map(|point| *point - feet))?;
        Some(Self {
            outline,
            feet,
            up: Up::Up,
        })
    }
}

/// Works outside the tree too, for a scene that is instantiated only to be measured.
fn world_transform(node: Gd<Node2D>) -> Transform {
    if node.is_inside_tree() {
        return transform_to_core(node.get_global_transform());
    }
    let parent = node.get_parent().and_then(|parent| parent.try_cast().ok());
    parent.map_or(Transform::IDENTITY, world_transform) * transform_to_core(node.get_transform())
}
