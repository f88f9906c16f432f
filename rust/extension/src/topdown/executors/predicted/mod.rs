//! `PredictedMovementExecutor`, as scripts and the inspector see it.

mod relay;
mod transport;
mod turn;

use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use surefoot_topdown::net::{Correction, glide};
use surefoot_topdown::space::{Quat, Vec2, Vec3, flat, yaw_of};

use super::peer::SERVER;
use super::{Peer, shared};
use crate::support::reentry::Reentrant;
use crate::support::threads;
use crate::support::warnings::WarnOnce;
use crate::topdown::body::Body;
use crate::topdown::checks::{Checks, impl_checks};
use crate::topdown::convert::{Dimension, rotation_to_core, to_engine};
use crate::topdown::unit;
use crate::topdown::world::{MapCopy, Shared};
use transport::Transport;
pub use turn::UnitState;

/// A larger correction passes through walls, since the body may be on the wrong side of one.
const SLIDING_CORRECTION: f64 = 2.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Server,
    Owner,
    Replica,
}

/// Moves its parent, a [CharacterBody3D], on the server, which has the last word, and on the unit's
/// owner, which does not wait for it. On other peers the body glides after the server's pose.
///
/// Give the body the same path on every peer, and set [member owner_peer_id] on each. The owner's
/// orders then reach the server by themselves, and the server's speed modifiers reach the owner.
/// Teleports, knockbacks and dashes hold only when the server makes them. Set the base speed and the
/// tuning on both.
///
/// It serves 2D bodies too. Its own methods and signal then use `Vector3(x, y, 0)`, in pixels, and
/// rotations about the Z axis.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct PredictedMovementExecutor {
    /// The peer whose orders the unit takes. 1 is the server.
    #[export(range = (1.0, 16.0, 1.0, or_greater))]
    #[init(val = SERVER)]
    owner_peer_id: i32,
    /// How far, horizontally, the owner may be from the server's pose before it is corrected. In 2D,
    /// a metre is 32 pixels.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.25)]
    reconcile_threshold: f64,
    /// Sends the owner's orders up and the server's poses down, over the node's [MultiplayerAPI].
    /// Off leaves both to your game, which then calls [method apply_authoritative_pose].
    #[export]
    #[var(get = is_replicate_enabled)]
    #[init(val = true)]
    replicate: bool,
    /// Calls [method tick] on every physics tick.
    #[export]
    #[var(get = is_auto_tick_enabled)]
    #[init(val = true)]
    auto_tick: bool,

    peer: Peer,
    role: Role,
    pose: Option<(Vec3, Quat)>,
    correction: Correction,
    /// The owner has no order of its own, so it belongs at the server's pose.
    is_settling: bool,
    /// Where it has been teleported to, until the mover has seen that.
    jump: Option<Vec3>,
    /// What the mover last said of the unit.
    unit: UnitState,
    transport: Transport,
    map: Option<Shared<MapCopy>>,
    warnings: WarnOnce,
    base: Base<Node>,
}

impl_checks!(PredictedMovementExecutor);

#[godot_api]
impl INode for PredictedMovementExecutor {
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
        match what {
            NodeNotification::READY => self
                .base_mut()
                .set_physics_process_internal(unit::is_game()),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                self.exchange();
                if self.auto_tick && self.pose.is_some() {
                    self.advance(self.base().get_physics_process_delta_time());
                }
            }
            NodeNotification::EXIT_TREE | NodeNotification::PATH_RENAMED => self.hang_up(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        shared::warnings(&self.base())
    }
}

#[godot_api]
impl PredictedMovementExecutor {
    /// A correction has started on the owner. `error` is the server's position less the predicted one.
    #[signal]
    fn reconciled(error: Vector3);

    /// On the server and the owner, moves the body by `displacement`, which already includes gravity.
    #[func(rename = move)]
    fn move_body(&mut self, displacement: Vector3) {
        let found = shared::body_for(self, "move", displacement);
        if let Some((body, displacement)) = found.filter(|_| self.role() != Role::Replica) {
            let mut map = self.map.take();
            shared::move_body(self, body, displacement, &mut map);
            self.map = map;
        }
    }

    /// On the server and the owner, puts the body at the global `position` and drops any correction.
    /// It holds only when the server does it.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        let found = shared::body_for(self, "teleport", position);
        if let Some((_, position)) = found.filter(|_| self.role() != Role::Replica) {
            self.place(position);
            self.jump = Some(position);
        }
    }

    /// Whether the body is on a floor. On a peer that only watches, it is only good for visuals.
    #[func]
    fn is_grounded(&mut self) -> bool {
        self.may_call("is_grounded")
            && shared::is_grounded(&self.node(), self.role() != Role::Replica)
    }

    /// Takes the server's global pose, for games that send it themselves. On the owner, a horizontal
    /// error over [member reconcile_threshold] begins a correction. On a peer that only watches, it
    /// is the new pose to follow. On the server it does nothing.
    #[func]
    fn apply_authoritative_pose(&mut self, position: Vector3, rotation: Quaternion) {
        let Some((body, position)) = shared::body_for(self, "apply_authoritative_pose", position)
        else {
            return;
        };
        let Some(rotation) = rotation_to_core(rotation) else {
            return self.complain(
                "rotation",
                format!(
                    "apply_authoritative_pose was given {rotation}. Pass the body's quaternion"
                ),
            );
        };
        let about_z = Quat::from_rotation_y(yaw_of((rotation * Vec3::X).truncate()));
        let rotation = body.dimension().pick(about_z, rotation);
        if self.role() != Role::Server {
            self.pose = Some((position, rotation));
        }
        if self.role == Role::Owner {
            self.is_settling = false;
            self.correct((position - self.position()).with_y(0.0));
        }
    }

    /// The last position from the server. Before any has come, the body's own.
    #[func]
    fn get_authoritative_position(&self) -> Vector3 {
        self.dimension()
            .widen(self.pose.map_or_else(|| self.position(), |pose| pose.0))
    }

    /// Whether a pose has come from the server.
    #[func]
    fn has_authoritative_pose(&self) -> bool {
        self.pose.is_some()
    }

    /// How far the owner has still to move to agree with the server. Zero when they agree.
    #[func]
    fn get_pending_correction(&self) -> Vector3 {
        self.dimension().widen(self.correction.pending())
    }

    /// Advances smoothing and correction by `delta` seconds. It does nothing on the server. It is
    /// called for you unless [member auto_tick] is off.
    #[func]
    fn tick(&mut self, delta: f64) {
        if let Some(delta) = self
            .amount("delta", delta)
            .filter(|_| self.may_call("tick"))
        {
            self.role();
            self.advance(delta);
        }
    }

    #[func]
    fn set_reconcile_threshold(&mut self, distance: f64) {
        self.reconcile_threshold = self
            .amount("reconcile_threshold", distance)
            .unwrap_or(self.reconcile_threshold);
    }

    #[func]
    fn is_replicate_enabled(&self) -> bool {
        self.replicate
    }

    #[func]
    fn is_auto_tick_enabled(&self) -> bool {
        self.auto_tick
    }
}

impl PredictedMovementExecutor {
    pub fn is_owner(&mut self) -> bool {
        self.role();
        self.peer.id == self.owner_peer_id
    }

    /// Teleports the body, unless this peer only watches it.
    pub fn place(&mut self, position: Vec3) {
        if let Some(mut body) = Body::of_any(&self.base()).filter(|_| self.role() != Role::Replica)
        {
            self.call_out(|| body.place(position));
            self.drop_correction();
            self.tell_of_teleport();
        }
    }

    /// None out of the tree, and on the wrong thread.
    fn body(&self) -> Option<Body> {
        let parent = threads::can_access(&self.node()).then(|| self.base().get_parent())??;
        Body::new(parent).filter(Body::is_in_tree)
    }

    fn dimension(&self) -> Dimension {
        let is_2d = self
            .base()
            .get_parent()
            .is_some_and(|it| it.is_class("Node2D"));
        if is_2d {
            Dimension::Two
        } else {
            Dimension::Three
        }
    }

    fn position(&self) -> Vec3 {
        self.body().map_or(Vec3::ZERO, |it| it.position())
    }

    /// The way that the server's unit faces, if the game and not the mover turns its body.
    fn remote_facing(&self) -> Option<Vec2> {
        let is_followed = self.role == Role::Replica || self.is_settling;
        let pose = self
            .pose
            .filter(|_| is_followed && self.has_free_rotation())?;
        Some(flat(pose.1 * Vec3::NEG_Z))
    }

    /// Then the poses of the built-in transport hold the facing, and leave the body's rotation alone.
    fn has_free_rotation(&self) -> bool {
        self.replicate && self.unit.facing.is_some()
    }

    fn drop_correction(&mut self) {
        self.correction.set(Vec3::ZERO);
        self.is_settling = false;
    }

    fn correct(&mut self, error: Vec3) {
        let starts = self.correction.report(error, self.reconcile_threshold);
        if self.is_settling {
            self.correction.set(error);
        }
        if starts {
            let (_alive, error) = (self.keep_alive(), self.dimension().widen(error));
            self.signals().reconciled().emit(error);
        }
    }

    fn advance(&mut self, delta: f64) {
        let Some((pose, mut body)) = self.pose.zip(self.body()) else {
            return;
        };
        let now = (body.position(), body.rotation());
        let mut next = glide(now, pose, delta);
        if self.role == Role::Owner {
            let slides =
                !self.is_settling && self.correction.pending().length() < SLIDING_CORRECTION;
            let step = self.correction.advance(delta);
            if slides {
                if step != Vec3::ZERO {
                    self.call_out(|| body.push(step));
                }
                return;
            }
            next = (now.0 + step, if self.is_settling { next.1 } else { now.1 });
        }
        if !self.has_free_rotation() && next.1.angle_between(now.1) > 1e-4 {
            self.call_out(|| body.set_rotation(next.1));
        }
        if to_engine(next.0) != to_engine(now.0) && body.is_in_tree() {
            self.call_out(|| body.set_position(next.0));
        }
    }
}
