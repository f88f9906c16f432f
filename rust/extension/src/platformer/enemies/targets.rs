//! The nodes that a behaviour may go for.

use godot::classes::{CharacterBody2D, CollisionObject2D};
use godot::prelude::*;
use surefoot_platformer::enemy::Actor;
use surefoot_platformer::geometry::{Up, Vec2};

use crate::platformer::body_shape::BodyShape;
use crate::support::convert::to_core;
use crate::support::node_ref::NodeRef;

/// The nearest members of a group that are looked at.
const MAX_CANDIDATES: usize = 8;
/// Cells by which a node's origin may be further off than its feet.
const ORIGIN_SLACK: f64 = 16.0;
/// Cells: the size that a node with no shape is taken to have.
const SHAPELESS_SIZE: f64 = 0.8;
/// Looks after which shapes are read again.
const MEASURE_LIFE: u32 = 5;

/// Finds and measures the nodes that one behaviour may attack.
#[derive(Default)]
pub struct Targets {
    pub assigned: NodeRef<Node2D>,
    /// From the last [`Self::gather`].
    pub found: Vec<Actor>,
    /// A target that it was alerted to, and that was not in the group.
    outsider: NodeRef<Node2D>,
    measures: Vec<Measure>,
    looks: u32,
}

/// Where and how far to look for targets in one tick.
pub struct Search<'a> {
    pub body: &'a Gd<Node2D>,
    pub group: &'a StringName,
    pub current: Option<Gd<Node2D>>,
    /// One that it has been alerted to.
    pub rumoured: Option<Gd<Node2D>>,
    /// Cells within which to look for others, if it is time to.
    pub reach: Option<f64>,
    pub cell: f64,
    /// What is found is in its frame.
    pub up: Up,
}

#[derive(Clone, Copy)]
struct Measure {
    id: InstanceId,
    /// From the node's origin.
    feet: Vec2,
    size: Vec2,
    has_shape: bool,
}

impl Targets {
    pub fn gather(&mut self, search: Search) {
        self.found.clear();
        if search.reach.is_some() {
            self.looks += 1;
            if self.looks.is_multiple_of(MEASURE_LIFE) {
                self.measures.clear();
            }
        }
        if let Some(assigned) = self.assigned.get() {
            return self.add(assigned, &search);
        }
        if let Some(current) = search
            .current
            .clone()
            .filter(|it| it.is_in_group(search.group) || self.outsider.is(it))
        {
            self.add(current, &search);
        }
        if let Some(rumoured) = search.rumoured.clone() {
            if !rumoured.is_in_group(search.group) {
                self.outsider = NodeRef::new(Some(&rumoured));
            }
            self.add(rumoured, &search);
        }
        let Some(reach) = search.reach else {
            return;
        };
        let here = search.body.get_global_position();
        let members = search.body.get_tree().get_nodes_in_group(search.group);
        let mut near: Vec<(f64, Gd<Node2D>)> = (members.iter_shared())
            .filter_map(|node| node.try_cast::<Node2D>().ok())
            .map(|node| {
                (
                    f64::from(node.get_global_position().distance_to(here)) / search.cell,
                    node,
                )
            })
            .filter(|(cells, node)| {
                *cells <= reach + ORIGIN_SLACK && search.current.as_ref() != Some(node)
            })
            .filter(|(_, node)| node.get_world_2d() == search.body.get_world_2d())
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, node) in near.into_iter().take(MAX_CANDIDATES) {
            self.add(node, &search);
        }
    }

    fn add(&mut self, node: Gd<Node2D>, search: &Search) {
        if node == *search.body || !node.is_inside_tree() || node.is_queued_for_deletion() {
            return;
        }
        let measure = self.measure(&node, search.cell);
        let size = search.up.to_frame(measure.size).abs();
        let feet = search
            .up
            .to_frame(to_core(node.get_global_position()) + measure.feet);
        // A shape's feet are on another of its sides. A node with none has them at its origin.
        let to_side = Vec2::Y * size.y - search.up.to_frame(Vec2::Y * measure.size.y);
        let feet = feet
            + if measure.has_shape {
                to_side / 2.0
            } else {
                Vec2::ZERO
            };
        self.found.extend(feet.is_finite().then(|| {
            Actor {
                id: measure.id.to_i64(),
                feet,
                size,
                is_airborne: node
                    .try_cast::<CharacterBody2D>()
                    .is_ok_and(|body| !body.is_on_floor()),
            }
        }));
    }

    fn measure(&mut self, node: &Gd<Node2D>, cell: f64) -> Measure {
        let id = node.instance_id();
        if let Some(known) = self.measures.iter().find(|it| it.id == id) {
            return *known;
        }
        let body_shape = node
            .clone()
            .try_cast::<CollisionObject2D>()
            .ok()
            .as_ref()
            .and_then(BodyShape::of);
        let shapeless = (Vec2::ZERO, Vec2::splat(SHAPELESS_SIZE * cell));
        let has_shape = body_shape.is_some();
        let (feet, size) = body_shape.map_or(shapeless, |it| (it.feet, it.outline.bounds().size()));
        self.measures.push(Measure {
            id,
            feet,
            size,
            has_shape,
        });
        self.measures[self.measures.len() - 1]
    }
}

pub fn node_with(id: i64) -> Option<Gd<Node2D>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id)?).ok()
}
