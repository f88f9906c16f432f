//! Casts a circle through the physics world.

use godot::classes::{CircleShape2D, PhysicsDirectSpaceState2D, PhysicsShapeQueryParameters2D};
use godot::prelude::*;

use crate::platformer::scene::one_way::is_one_way;
use crate::support::node_ref::NodeRef;

/// Pixels to which the first touch is found, and the most halvings that that may take.
const PRECISION: f32 = 0.05;
const MAX_HALVINGS: usize = 32;
/// Shapes that one query reports.
const MAX_SHAPES: i32 = 256;

/// The engine's `cast_motion` would be one call, but it misses what the circle starts in, and cannot
/// tell a body's one-way shapes from its others.
pub struct Sweep {
    query: Gd<PhysicsShapeQueryParameters2D>,
    circle: Gd<CircleShape2D>,
    passes_one_way: bool,
    /// It passes through this node and all that is under it.
    ignored: NodeRef<Node2D>,
}

/// The first thing that a swept circle touches.
pub struct Impact {
    /// `None` for a body that was made with `PhysicsServer2D` alone.
    pub collider: Option<Gd<Object>>,
    /// The centre of the circle.
    pub center: Vector2,
    pub point: Vector2,
    pub normal: Vector2,
}

/// The bodies along a line.
#[derive(Default)]
struct Contacts {
    stopper: Option<(Option<Gd<Object>>, Rid)>,
    all: Vec<Rid>,
}

impl Default for Sweep {
    fn default() -> Self {
        let (mut query, circle) = (
            PhysicsShapeQueryParameters2D::new_gd(),
            CircleShape2D::new_gd(),
        );
        query.set_shape(&circle);
        Self {
            query,
            circle,
            passes_one_way: true,
            ignored: NodeRef::default(),
        }
    }
}

impl Sweep {
    pub fn set_up(
        &mut self,
        radius: f32,
        mask: u32,
        passes_one_way: bool,
        ignored: Option<&Gd<Node2D>>,
    ) {
        if self.circle.get_radius() != radius {
            self.circle.set_radius(radius);
        }
        self.query.set_collision_mask(mask);
        self.query.set_exclude(&Array::new());
        self.ignored = NodeRef::new(ignored);
        self.passes_one_way = passes_one_way;
    }

    pub fn first_touch(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState2D>,
        from: Vector2,
        step: Vector2,
    ) -> Option<Impact> {
        let mut contacts =
            Some(self.along(space, from, step)).filter(|contacts| contacts.stopper.is_some())?;
        let (mut free, mut rest) = (from, step);
        for _ in 0..MAX_HALVINGS {
            if rest.length() <= PRECISION {
                break;
            }
            rest /= 2.0;
            match self.along(space, free, rest) {
                nearer if nearer.stopper.is_some() => contacts = nearer,
                _ => free += rest,
            }
        }
        let (collider, body) = contacts.stopper?;
        let heading = step.normalized_or_zero();
        self.query
            .set_transform(Transform2D::from_angle_origin(0.0, free + rest));
        self.query.set_motion(Vector2::ZERO);
        let mut others = self.query.get_exclude();
        others.extend(contacts.all.into_iter().filter(|other| *other != body));
        self.query.set_exclude(&others);
        self.query.set_margin(2.0 * PRECISION);
        let contact = space.get_rest_info(&self.query);
        self.query.set_margin(0.0);
        let field = |key: &str| {
            contact
                .get(key)
                .and_then(|value| value.try_to::<Vector2>().ok())
        };
        Some(Impact {
            collider,
            center: free,
            point: field("point").unwrap_or(free + heading * self.circle.get_radius()),
            normal: field("normal").unwrap_or(-heading),
        })
    }

    fn ignores(&self, collider: &Gd<Object>) -> bool {
        let node = collider.clone().try_cast::<Node>().ok();
        (self.ignored.get().zip(node)).is_some_and(|(ignored, node)| {
            ignored.instance_id() == node.instance_id() || ignored.is_ancestor_of(&node)
        })
    }

    fn along(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState2D>,
        from: Vector2,
        step: Vector2,
    ) -> Contacts {
        self.query
            .set_transform(Transform2D::from_angle_origin(0.0, from));
        self.query.set_motion(step);
        let mut contacts = Contacts::default();
        for found in space
            .intersect_shape_ex(&self.query)
            .max_results(MAX_SHAPES)
            .done()
            .iter_shared()
        {
            let collider = found.get_or_nil("collider").try_to::<Gd<Object>>().ok();
            let (body, shape) = (
                found.get_or_nil("rid").try_to(),
                found.get_or_nil("shape").try_to(),
            );
            let (Ok(body), Ok(shape)) = (body, shape) else {
                continue;
            };
            contacts.all.push(body);
            let is_passed = |it: &Gd<Object>| {
                self.ignores(it) || (self.passes_one_way && is_one_way(it.clone(), body, shape))
            };
            if contacts.stopper.is_none() && !collider.as_ref().is_some_and(is_passed) {
                contacts.stopper = Some((collider, body));
            }
        }
        contacts
    }
}
