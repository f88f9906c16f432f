//! Godot cannot slide a hollow shape reliably: it catches on slopes and sinks into floors. So while
//! an agent moves a body, physics gets solid parts in its place. The shape's node is not changed.

use godot::classes::{
    CharacterBody2D, CollisionObject2D, ConcavePolygonShape2D, ConvexPolygonShape2D, Shape2D,
};
use godot::prelude::*;
use surefoot_platformer::geometry::{Convex, Transform};

use super::shapes;
use crate::support::convert::{points_to_core, points_to_engine};

/// The hollow shapes of one body that have been replaced.
#[derive(Default)]
pub struct FilledShapes(Vec<Replacement>);

struct Replacement {
    owner: u32,
    hollow: Gd<ConcavePolygonShape2D>,
    first_part: Gd<Shape2D>,
}

impl FilledShapes {
    /// Replaces any hollow shape that `body` has now.
    pub fn fill(&mut self, body: &Gd<CharacterBody2D>) {
        let mut body: Gd<CollisionObject2D> = body.clone().upcast();
        for owner in body
            .get_shape_owners()
            .as_slice()
            .iter()
            .map(|it| *it as u32)
        {
            let is_alone = body.shape_owner_get_shape_count(owner) == 1;
            let shape = is_alone
                .then(|| body.shape_owner_get_shape(owner, 0))
                .flatten();
            let Some(Ok(hollow)) = shape.map(Gd::try_cast::<ConcavePolygonShape2D>) else {
                continue;
            };
            let hull = || {
                let hull = Convex::hull(points_to_core(&hollow.get_segments()))?;
                (hull.points().len() > 2).then(|| vec![hull.points().to_vec()])
            };
            let parts = shapes::filled_parts(&body, owner, Transform::IDENTITY).or_else(hull);
            let solid = |points: Vec<_>| {
                let mut shape = ConvexPolygonShape2D::new_gd();
                shape.set_point_cloud(&points_to_engine(&points));
                shape.upcast()
            };
            let parts: Vec<Gd<Shape2D>> = parts.into_iter().flatten().map(solid).collect();
            if let Some(first_part) = parts.first().cloned() {
                set_shapes(&mut body, owner, &parts);
                self.0.retain(|it| it.owner != owner);
                self.0.push(Replacement {
                    owner,
                    hollow,
                    first_part,
                });
            }
        }
    }

    /// Puts back those that the game has not changed since.
    pub fn restore(self, body: &Gd<CharacterBody2D>) {
        let mut body: Gd<CollisionObject2D> = body.clone().upcast();
        for Replacement {
            owner,
            hollow,
            first_part,
        } in self.0
        {
            if body.get_shape_owners().contains(owner as i32)
                && body.shape_owner_get_shape_count(owner) > 0
                && body.shape_owner_get_shape(owner, 0) == Some(first_part)
            {
                set_shapes(&mut body, owner, &[hollow.upcast()]);
            }
        }
    }
}

pub(super) fn set_shapes(body: &mut Gd<CollisionObject2D>, owner: u32, shapes: &[Gd<Shape2D>]) {
    let is_one_way = body.is_shape_owner_one_way_collision_enabled(owner);
    let margin = body.get_shape_owner_one_way_collision_margin(owner);
    body.shape_owner_clear_shapes(owner);
    for shape in shapes {
        body.shape_owner_add_shape(owner, shape);
    }
    // New shapes do not take these from their owner.
    if is_one_way {
        body.shape_owner_set_one_way_collision(owner, true);
        body.shape_owner_set_one_way_collision_margin(owner, margin);
    }
}
