//! `PredictedMovementExecutor`, as scripts and the inspector see it.

mod relay;
mod transport;

use crate::support::reentry::Reentrant;
use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use surefoot_topdown::net::{Correction, glide};
use surefoot_topdown::space::{Quat, Vec3};

use super::peer::SERVER;
use super::{Peer, local, slide};
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::{Checks, impl_checks};
use crate::topdown::convert::{rotation_of, rotation_to_core, to_core, to_engine, with_rotation};
use crate::topdown::unit;
use transport::Transport;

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
/// calls of [method ClickToMove.move_to] and [method ClickToMove.stop] then reach the server by
/// themselves. Speeds are not sent: set them on the server and on the owner.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct PredictedMovementExecutor {
    /// The peer whose orders the unit takes. 1 is the server.
    #[export(range = (1.0, 16.0, 1.0, or_greater))]
    #[init(val = SERVER)]
    owner_peer_id: i32,
    /// How far, horizontally, the owner may be from the server's pose before it is corrected.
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
    transport: Transport,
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
                if self.auto_tick {
                    self.advance(self.base().get_physics_process_delta_time());
                }
            }
            NodeNotification::EXIT_TREE | NodeNotification::PATH_RENAMED => self.hang_up(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        unit::warnings(&self.base())
    }
}

#[godot_api]
impl PredictedMovementExecutor {
    /// A correction has started on the owner. `error` is the server's position less the predicted one.
    #[signal]
    fn reconciled(error: Vector3);

    /// On the server and the owner, moves the body by `displacement`, in metres, which already
    /// includes gravity.
    #[func(rename = move)]
    fn move_body(&mut self, displacement: Vector3) {
        if self.role() != Role::Replica {
            local::move_body(self, displacement);
        }
    }

    /// On the server and the owner, puts the body at the global `position` and drops any correction.
    /// It holds only when the server does it.
    #[func]
    pub fn teleport(&mut self, position: Vector3) {
        if self.role() != Role::Replica && local::teleport(self, position) {
            self.note_jump(to_core(position));
            self.tell_of_teleport();
        }
    }

    /// Whether the body is on a floor. On a peer that only watches, it is only good for visuals.
    #[func]
    fn is_grounded(&mut self) -> bool {
        let is_moved_here = self.role() != Role::Replica;
        local::is_grounded(&self.base(), is_moved_here)
    }

    /// Takes the server's global pose, for games that send it themselves. On the owner, a horizontal
    /// error over [member reconcile_threshold] begins a correction. On a peer that only watches, it
    /// is the new pose to follow. On the server it does nothing.
    #[func]
    fn apply_authoritative_pose(&mut self, position: Vector3, rotation: Quaternion) {
        let Some(position) = self.point("apply_authoritative_pose", position) else {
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
        to_engine(self.pose.map_or_else(|| self.position(), |pose| pose.0))
    }

    /// Whether a pose has come from the server.
    #[func]
    fn has_authoritative_pose(&self) -> bool {
        self.pose.is_some()
    }

    /// How far the owner has still to move to agree with the server. Zero when they agree.
    #[func]
    fn get_pending_correction(&self) -> Vector3 {
        to_engine(self.correction.pending())
    }

    /// Advances smoothing and correction by `delta` seconds. It does nothing on the server. It is
    /// called for you unless [member auto_tick] is off.
    #[func]
    fn tick(&mut self, delta: f64) {
        if let Some(delta) = self.amount("delta", delta) {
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

    fn position(&self) -> Vec3 {
        let body = unit::body_of(&self.base()).filter(|it| it.is_inside_tree());
        body.map_or(Vec3::ZERO, |it| to_core(it.get_global_position()))
    }

    fn note_jump(&mut self, position: Vec3) {
        self.correction.set(Vec3::ZERO);
        (self.jump, self.is_settling) = (Some(position), false);
    }

    fn correct(&mut self, error: Vec3) {
        let starts = self.correction.report(error, self.reconcile_threshold);
        if self.is_settling {
            self.correction.set(error);
        }
        if starts {
            let _alive = self.keep_alive();
            self.signals().reconciled().emit(to_engine(error));
        }
    }

    fn advance(&mut self, delta: f64) {
        let Some(pose) = self.pose else {
            return;
        };
        let Some(mut body) = unit::body_of(&self.base()).filter(|it| it.is_inside_tree()) else {
            return;
        };
        let transform = body.get_global_transform();
        let now = (to_core(transform.origin), rotation_of(transform.basis));
        let mut next = glide(now, pose, delta);
        if self.role == Role::Owner {
            let slides =
                !self.is_settling && self.correction.pending().length() < SLIDING_CORRECTION;
            let step = self.correction.advance(delta);
            if slides {
                let _reentrant = (self.keep_alive(), self.base_mut());
                if step != Vec3::ZERO {
                    slide::push(&mut body, to_engine(step));
                }
                return;
            }
            next = (now.0 + step, if self.is_settling { next.1 } else { now.1 });
        }
        if to_engine(next.0) != transform.origin || next.1.angle_between(now.1) > 1e-4 {
            let _reentrant = (self.keep_alive(), self.base_mut());
            body.set_global_transform(Transform3D::new(
                with_rotation(transform.basis, next.1),
                to_engine(next.0),
            ));
        }
    }
}
