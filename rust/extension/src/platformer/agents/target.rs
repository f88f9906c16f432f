//! The node that an agent follows.

use std::cell::Cell;

use godot::classes::{CharacterBody2D, CollisionObject2D, Engine, PhysicsBody2D};
use godot::prelude::*;
use surefoot_platformer::agent::TargetState;
use surefoot_platformer::geometry::{Up, Vec2};

use super::crowd;
use crate::platformer::body_shape::BodyShape;
use crate::support::convert::to_core;
use crate::support::node_ref::NodeRef;

/// The physics frame, and the node.
type Occasion = (u64, InstanceId);

thread_local! {
    /// The last that were taken in a crowd, which mostly has one target.
    static LAST_MEASURE: Cell<Option<(Occasion, Measure)>> = const { Cell::new(None) };
    static LAST_SIGHTING: Cell<Option<(Occasion, Sighting)>> = const { Cell::new(None) };
}

/// The node that an agent follows, and its size as last measured.
#[derive(Default)]
pub struct FollowTarget {
    pub node: NodeRef<Node2D>,
    measure: Measure,
    /// The follower's.
    mask: u32,
    up: Up,
}

#[derive(Clone, Copy, Default)]
struct Measure {
    /// From the node's origin.
    middle: Vec2,
    size: Vec2,
    /// Zero unless it is a body with a shape.
    layers: u32,
}

#[derive(Clone, Copy)]
enum Sighting {
    Freed,
    OutOfTree,
    At { origin: Vec2, on_floor: bool },
}

impl FollowTarget {
    /// Reads the node's shape, which is too slow to do on every tick. `mask` and `up` are the follower's.
    pub fn measure(&mut self, mask: u32, up: Up) {
        let frame = Engine::singleton().get_physics_frames();
        self.measure = self.once_in_a_crowd(&LAST_MEASURE, frame, Measure::of);
        (self.mask, self.up) = (mask, up);
    }

    /// `None` while the node is out of the tree, or nowhere.
    pub fn read(&self) -> Option<TargetState> {
        self.state(Sighting::of(self.node.get()))
    }

    /// The same for the tick of this physics frame.
    pub fn read_in(&self, frame: u64) -> Option<TargetState> {
        self.state(self.once_in_a_crowd(&LAST_SIGHTING, frame, Sighting::of))
    }

    pub fn is_freed_in(&self, frame: u64) -> bool {
        let sighting = self.once_in_a_crowd(&LAST_SIGHTING, frame, Sighting::of);
        matches!(sighting, Sighting::Freed)
    }

    fn state(&self, sighting: Sighting) -> Option<TargetState> {
        let Sighting::At { origin, on_floor } = sighting else {
            return None;
        };
        let half = self.up.to_frame(self.measure.size).abs() / 2.0;
        let feet = origin + self.measure.middle - self.up.direction() * half.y;
        feet.is_finite().then(|| TargetState {
            feet,
            on_floor,
            solid_radius: (self.measure.layers & self.mask != 0).then_some(half.x),
        })
    }

    fn once_in_a_crowd<T: Copy>(
        &self,
        last: &'static std::thread::LocalKey<Cell<Option<(Occasion, T)>>>,
        frame: u64,
        take: fn(Option<Gd<Node2D>>) -> T,
    ) -> T {
        let Some(id) = self.node.id().filter(|_| crowd::is_crowded()) else {
            return take(self.node.get());
        };
        let known = last.get().filter(|it| it.0 == (frame, id));
        known.map_or_else(
            || {
                let value = take(self.node.get());
                last.set(Some(((frame, id), value)));
                value
            },
            |it| it.1,
        )
    }
}

impl Measure {
    fn of(node: Option<Gd<Node2D>>) -> Self {
        let object = node.and_then(|node| node.try_cast::<CollisionObject2D>().ok());
        let Some(shape) = object.as_ref().and_then(BodyShape::of) else {
            return Self::default();
        };
        let body = object.and_then(|object| object.try_cast::<PhysicsBody2D>().ok());
        let size = shape.outline.bounds().size();
        Self {
            middle: shape.feet - Vec2::Y * size.y / 2.0,
            size,
            layers: body.map_or(0, |body| body.get_collision_layer()),
        }
    }
}

impl Sighting {
    fn of(node: Option<Gd<Node2D>>) -> Self {
        match node {
            None => Self::Freed,
            Some(node) if !node.is_inside_tree() => Self::OutOfTree,
            Some(node) => Self::At {
                origin: to_core(node.get_global_position()),
                on_floor: (node.try_cast::<CharacterBody2D>()).is_ok_and(|body| body.is_on_floor()),
            },
        }
    }
}
