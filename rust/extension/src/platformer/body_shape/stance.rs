//! Crouching. Physics gets a lower shape in place of the body's own. No node and no resource is
//! changed, so bodies that share a shape are not affected.

use godot::classes::{CharacterBody2D, CollisionObject2D, ConvexPolygonShape2D, Shape2D};
use godot::prelude::*;
use surefoot_platformer::Walker;
use surefoot_platformer::geometry::{Transform, Up, Vec2};

use super::BodyShape;
use super::filling::set_shapes;
use crate::support::convert::{points_to_engine, to_engine, transform_to_core};

/// Pixels of its standing height that a body does without. Godot holds it a little off the floor.
const SNUG: f64 = 0.2;

/// Whether a body is crouched, and what it needs to stand up again.
#[derive(Default)]
pub struct Stance(Option<Crouched>);

struct Crouched {
    body: Gd<CharacterBody2D>,
    /// The shape owner that holds the crouched shape.
    owner: u32,
    /// The owners that have been emptied, and what they held.
    emptied: Vec<(u32, Vec<Gd<Shape2D>>)>,
    /// Pixels that standing up takes.
    rise: f64,
    up: Up,
}

impl Stance {
    pub fn is_crouched(&self) -> bool {
        self.0.is_some()
    }

    /// Crouches as `walker` does, in `shape` if that was baked for. `feet` are from the body's origin.
    pub fn crouch(
        &mut self,
        body: &Gd<CharacterBody2D>,
        walker: &Walker,
        shape: Option<&Gd<Shape2D>>,
        feet: Vec2,
    ) {
        if let Some(crouched) = &mut self.0 {
            return crouched.keep_low();
        }
        let Some(low) = walker.crouched() else { return };
        let basis = Transform::from_mat2(transform_to_core(body.get_global_transform()).matrix2);
        let given = (shape.filter(|_| walker.spec().crouch_outline.is_some())).and_then(|shape| {
            Some((
                shape.clone(),
                BodyShape::of_shape(shape, &body.clone().upcast())?
                    .standing(walker.up())
                    .feet,
            ))
        });
        let (shape, placement) = match given {
            Some((shape, own_feet)) => {
                (shape, Transform::from_translation(feet - own_feet) * basis)
            }
            None => {
                let mut shape = ConvexPolygonShape2D::new_gd();
                let outline = walker.up().inverse().shape_to_frame(low.outline());
                shape.set_point_cloud(&points_to_engine(outline.points()));
                (shape.upcast(), Transform::from_translation(feet))
            }
        };
        let mut crouched = Crouched {
            body: body.clone(),
            owner: body.clone().create_shape_owner(body),
            emptied: Vec::new(),
            up: walker.up(),
            rise: walker.size().y - low.size().y,
        };
        // The old shapes go first. The new one then has the first's index, so areas see no exit and entry.
        crouched.keep_low();
        let local = basis.inverse() * placement;
        let [x, y, origin] = [local.x_axis, local.y_axis, local.translation].map(to_engine);
        let Crouched { body, owner, .. } = &mut crouched;
        body.shape_owner_set_transform(*owner, Transform2D::from_cols(x, y, origin));
        body.shape_owner_add_shape(*owner, &shape);
        self.0 = Some(crouched);
    }

    /// Stands up unless something is over it.
    pub fn stand_if_room(&mut self) {
        let Some(crouched) = &mut self.0 else { return };
        let (body, way) = (
            &mut crouched.body,
            to_engine(crouched.up.direction() * (crouched.rise - SNUG).max(0.0)),
        );
        if body.is_instance_valid()
            && body.is_inside_tree()
            && body
                .move_and_collide_ex(way)
                .test_only(true)
                .done()
                .is_some()
        {
            crouched.keep_low();
        } else {
            self.stand();
        }
    }

    /// Gives the body its shapes back, but for those that the game has replaced.
    pub fn stand(&mut self) {
        let Some(crouched) = self.0.take().filter(|it| it.body.is_instance_valid()) else {
            return;
        };
        let mut body: Gd<CollisionObject2D> = crouched.body.upcast();
        body.remove_shape_owner(crouched.owner);
        let owners = body.get_shape_owners();
        for (owner, shapes) in crouched.emptied {
            if owners.contains(owner as i32) && body.shape_owner_get_shape_count(owner) == 0 {
                set_shapes(&mut body, owner, &shapes);
            }
        }
    }
}

impl Crouched {
    /// Takes out any shape that the game has put in since, and disables its own when the game has
    /// disabled all the others.
    fn keep_low(&mut self) {
        let body = &mut self.body;
        let mut is_disabled = true;
        for owner in body
            .get_shape_owners()
            .as_slice()
            .iter()
            .map(|it| *it as u32)
        {
            if owner == self.owner || body.is_shape_owner_disabled(owner) {
                continue;
            }
            is_disabled = false;
            let count = body.shape_owner_get_shape_count(owner);
            if count > 0 {
                let shapes =
                    (0..count).filter_map(|index| body.shape_owner_get_shape(owner, index));
                self.emptied.retain(|(other, _)| *other != owner);
                self.emptied.push((owner, shapes.collect()));
                body.shape_owner_clear_shapes(owner);
            }
        }
        if body.is_shape_owner_disabled(self.owner) != is_disabled {
            body.shape_owner_set_disabled(self.owner, is_disabled);
        }
    }
}
