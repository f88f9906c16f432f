//! In a crowd, a body that stands on still ground needs no `move_and_slide` until something changes.
//!
//! The game's own changes to its position or velocity, and the floor's moving or going, are noticed on
//! the next tick. It does not rest near anything that the graph knows to move. For whatever else may
//! push it, it still makes a move every few ticks.

use std::cell::RefCell;

use godot::classes::{
    AnimatableBody2D, CharacterBody2D, CollisionObject2D, PhysicsServer2D, StaticBody2D,
    TileMapLayer,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_platformer::Graph;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::motor::{Body, Motion};

use crate::platformer::agents::crowd;

/// Ticks from one real move to the next, and of standing before it first rests.
const INTERVAL: u64 = 12;

thread_local! {
    /// A physics frame, and the floors that have been looked at in it.
    static FLOORS: RefCell<(u64, FxHashMap<Floor, Option<FloorState>>)> = RefCell::default();
}

/// How long a body has stood still, and what on.
#[derive(Default)]
pub struct Rest {
    ticks_still: u64,
    resting: Option<Resting>,
}

/// What has to stay as it is for a resting agent's tick to be left out altogether.
pub struct Sleep {
    node: Gd<CharacterBody2D>,
    /// The body's position, velocity and up.
    pose: [Vector2; 3],
    resting: Resting,
}

#[derive(Clone, Copy)]
struct Resting {
    body: Body,
    floor: Floor,
    state: FloorState,
    /// Which ticks it moves in, so that a crowd's moves are spread out.
    turn: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Floor {
    body: Rid,
    /// A static body, and the shape owner. Tiles get another physics body when they change.
    shape: Option<(InstanceId, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
struct FloorState {
    transform: Transform2D,
    layers: u32,
}

impl Rest {
    pub fn is_resting(&self) -> bool {
        self.resting.is_some()
    }

    /// To be called straight after a tick, before the game can have changed the body.
    pub fn sleep(&self, node: &Gd<CharacterBody2D>) -> Option<Sleep> {
        Some(Sleep {
            resting: self.resting?,
            pose: pose(node),
            node: node.clone(),
        })
    }

    /// Whether `motion` would leave `body` as it is, in the tick of this physics frame.
    pub fn spares(&self, motion: &Motion, body: &Body, frame: u64) -> bool {
        (self.resting).is_some_and(|it| is_standing(motion) && it.body == *body && it.lasts(frame))
    }

    /// Takes in a real move of `node`, and the body before and after it.
    pub fn observe(
        &mut self,
        node: &Gd<CharacterBody2D>,
        (motion, [before, after]): (&Motion, [&Body; 2]),
        graph: Option<&Graph>,
        frame: u64,
    ) {
        let is_still = is_standing(motion)
            && before == after
            && after.on_floor
            && after.carry == Vec2::ZERO
            && crowd::is_crowded();
        self.ticks_still = if is_still { self.ticks_still + 1 } else { 0 };
        let is_calm = || graph.is_some_and(|it| it.is_still_around(after.feet));
        if let Some(resting) = &self.resting {
            let is_same_floor = resting.floor.state_in(frame) == Some(resting.state);
            if !(is_still && resting.body == *after && is_same_floor && is_calm()) {
                *self = Self::default();
            }
            return;
        }
        let turn = node.instance_id().to_i64().unsigned_abs() % 1021 % INTERVAL;
        if self.ticks_still >= INTERVAL && frame % INTERVAL == turn && is_calm() {
            self.resting = Floor::under(node.clone()).and_then(|floor| {
                Some(Resting {
                    body: *after,
                    floor,
                    state: floor.state_in(frame)?,
                    turn,
                })
            });
        }
    }
}

impl Resting {
    fn lasts(&self, frame: u64) -> bool {
        frame % INTERVAL != self.turn && self.floor.state_in(frame) == Some(self.state)
    }
}

impl Sleep {
    pub fn lasts(&self, frame: u64) -> bool {
        self.resting.lasts(frame) && pose(&self.node) == self.pose
    }
}

fn pose(node: &Gd<CharacterBody2D>) -> [Vector2; 3] {
    [
        node.get_global_position(),
        node.get_velocity(),
        node.get_up_direction(),
    ]
}

fn is_standing(motion: &Motion) -> bool {
    motion.velocity == Vec2::ZERO && motion.lift == 0.0 && motion.snap > 0.0
}

impl Floor {
    /// `None` unless it is of a kind that stays where it is.
    fn under(mut node: Gd<CharacterBody2D>) -> Option<Self> {
        let down = -node.get_up_direction();
        let contact = (node.move_and_collide_ex(down).test_only(true)).done()?;
        let shape = match_class! { contact.get_collider()?,
            _ @ AnimatableBody2D => return None,
            body @ StaticBody2D => Some((body.instance_id(), body.shape_find_owner(contact.get_collider_shape_index()))),
            _ @ TileMapLayer => None,
            other => other.is_class("TileMap").then_some(None)?,
        };
        Some(Self {
            body: contact.get_collider_rid(),
            shape,
        })
    }

    /// `None` if it is gone, or carries what stands on it.
    fn state_in(self, frame: u64) -> Option<FloorState> {
        FLOORS.with_borrow_mut(|(seen_in, floors)| {
            if std::mem::replace(seen_in, frame) != frame {
                floors.clear();
            }
            *floors.entry(self).or_insert_with(|| self.state())
        })
    }

    fn state(self) -> Option<FloorState> {
        if let Some((id, owner)) = self.shape {
            let node = Gd::<CollisionObject2D>::try_from_instance_id(id).ok()?;
            let is_there = node.get_shape_owners().contains(owner as i32);
            (is_there && !node.is_shape_owner_disabled(owner)).then_some(())?;
        }
        let mut server = PhysicsServer2D::singleton();
        let state = server.body_get_direct_state(self.body)?;
        let is_still =
            state.get_linear_velocity() == Vector2::ZERO && state.get_angular_velocity() == 0.0;
        is_still.then(|| FloorState {
            transform: state.get_transform(),
            layers: server.body_get_collision_layer(self.body),
        })
    }
}
