//! A behaviour's place in the squad of its world and its `target_group`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use godot::classes::{Area2D, CollisionObject2D, Engine, PhysicsBody2D};
use godot::prelude::*;
use surefoot_platformer::enemy::{Actor, MemberId, Presence, Squad};
use surefoot_platformer::geometry::{Up, Vec2};

use crate::platformer::agents::host::Host;
use crate::platformer::body_shape::BodyShape;
use crate::support::convert::to_core;

/// Seconds between two readings of a body's layers and shape.
const REREAD_INTERVAL: f64 = 0.5;

type Squads = BTreeMap<(InstanceId, String), Weak<Mutex<Squad>>>;

static SQUADS: Mutex<Squads> = Mutex::new(BTreeMap::new());

/// A squad that lives for as long as anyone holds it.
#[derive(Clone)]
pub struct SharedSquad(Arc<Mutex<Squad>>);

/// It leaves the squad when this is dropped.
pub struct Membership {
    pub squad: SharedSquad,
    pub id: MemberId,
    group: StringName,
    body: Gd<Node2D>,
    layers: u32,
    area_layers: u32,
    /// From the body's origin to its feet, and its size, while no agent says.
    shape: Option<(Vec2, Vec2)>,
    reread_in: f64,
}

impl SharedSquad {
    /// The squad that hunts `group` in the world of `node`.
    pub fn of(node: &Node2D, group: &StringName) -> Option<Self> {
        let key = (node.get_world_2d()?.instance_id(), group.to_string());
        let mut squads = SQUADS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(squad) = squads.get(&key).and_then(Weak::upgrade) {
            return Some(Self(squad));
        }
        squads.retain(|_, it| it.strong_count() > 0);
        let squad = Arc::default();
        squads.insert(key, Arc::downgrade(&squad));
        Some(Self(squad))
    }

    /// None of the game's code may run while this is held.
    pub fn lock(&self) -> MutexGuard<'_, Squad> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether `node` is the body of a member, or is under one.
    pub fn includes(&self, node: Gd<Node>) -> bool {
        let squad = self.lock();
        std::iter::successors(Some(node), |it| it.get_parent())
            .any(|it| squad.has_body(it.instance_id().to_i64()))
    }
}

impl Membership {
    /// `None` unless the behaviour's parent is something that an agent can move.
    pub fn join(behaviour: &Node, group: &StringName) -> Option<Self> {
        let body = Host::of(behaviour)?.into_node();
        let squad = SharedSquad::of(&body, group)?;
        let id = squad.lock().join();
        Some(Self {
            squad,
            id,
            group: group.clone(),
            body,
            layers: 0,
            area_layers: 0,
            shape: None,
            reread_in: 0.0,
        })
    }

    pub fn is_for(&self, group: &StringName) -> bool {
        self.group == *group
    }

    /// Tells the squad where the body is: as its agent has it, or else as its shapes do.
    pub fn report(&mut self, known: Option<(Actor, Up)>, delta: f64) {
        self.reread_in -= delta;
        if self.reread_in <= 0.0 {
            self.reread_in = REREAD_INTERVAL;
            self.shape = None;
            self.read_layers();
        }
        let (body, up) = known.unwrap_or_else(|| (self.measure(), Up::default()));
        let presence = Presence {
            body,
            up,
            layers: self.layers,
            area_layers: self.area_layers,
        };
        let tick = Engine::singleton().get_physics_frames();
        if body.feet.is_finite() {
            self.squad.lock().report(self.id, presence, tick, delta);
        }
    }

    fn measure(&mut self) -> Actor {
        let (feet, size) = *self.shape.get_or_insert_with(|| {
            let object = self.body.clone().try_cast::<CollisionObject2D>().ok();
            let shape = object.as_ref().and_then(BodyShape::of);
            (shape.map(|it| (it.feet, it.outline.bounds().size()))).unwrap_or_default()
        });
        Actor {
            id: self.body.instance_id().to_i64(),
            feet: to_core(self.body.get_global_position()) + feet,
            size,
            is_airborne: false,
        }
    }

    fn read_layers(&mut self) {
        let body = self.body.clone().try_cast::<PhysicsBody2D>();
        self.layers = body.map_or(0, |it| it.get_collision_layer());
        let children = self.body.get_children();
        self.area_layers = (children.iter_shared().chain([self.body.clone().upcast()]))
            .filter_map(|it| it.try_cast::<Area2D>().ok())
            .fold(0, |layers, area| layers | area.get_collision_layer());
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.squad.lock().leave(self.id);
    }
}
