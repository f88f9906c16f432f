//! Casts a circle through the physics world.

use godot::classes::{
    Area2D, CircleShape2D, PhysicsDirectSpaceState2D, PhysicsShapeQueryParameters2D,
};
use godot::prelude::*;
use surefoot_platformer::enemy::Ammunition;

use super::membership::SharedSquad;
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
    exempt: Exempt,
}

/// The nodes that it passes through, with all that is under them.
#[derive(Default)]
pub struct Exempt {
    pub shooter: NodeRef<Node2D>,
    pub allies: Option<SharedSquad>,
    /// It is hit even if it is an ally.
    pub target: NodeRef<Node2D>,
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

impl Exempt {
    fn covers(&self, collider: &Gd<Object>) -> bool {
        let Ok(node) = collider.clone().try_cast::<Node>() else {
            return false;
        };
        let is_part_of = |whole: &NodeRef<Node2D>| {
            (whole.get()).is_some_and(|it| {
                it.instance_id() == node.instance_id() || it.is_ancestor_of(&node)
            })
        };
        let is_ally = || (self.allies.as_ref()).is_some_and(|it| it.includes(node.clone()));
        is_part_of(&self.shooter) || (!is_part_of(&self.target) && (is_ally() || is_marking(&node)))
    }
}

/// Whether `node` is an area that only marks a part of the level, which a shooter aims through.
fn is_marking(node: &Gd<Node>) -> bool {
    let mut lineage = std::iter::successors(Some(node.clone()), |it| it.get_parent());
    node.clone().try_cast::<Area2D>().is_ok()
        && (node.is_class("NavZone2D")
            || lineage.any(|it| it.is_in_group("nav_ladder") || it.is_in_group("nav_hazard")))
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
            exempt: Exempt::default(),
        }
    }
}

impl Sweep {
    pub fn set_up(&mut self, ammunition: Ammunition, exempt: Exempt) {
        let radius = ammunition.radius as f32;
        if self.circle.get_radius() != radius {
            self.circle.set_radius(radius);
        }
        self.query.set_collision_mask(ammunition.mask);
        self.query.set_collide_with_areas(ammunition.hits_areas);
        self.query.set_exclude(&Array::new());
        (self.exempt, self.passes_one_way) = (exempt, ammunition.passes_one_way);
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
                self.exempt.covers(it)
                    || (self.passes_one_way && is_one_way(it.clone(), body, shape))
            };
            if contacts.stopper.is_none() && !collider.as_ref().is_some_and(is_passed) {
                contacts.stopper = Some((collider, body));
            }
        }
        contacts
    }
}
