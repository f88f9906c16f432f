use crate::support::reentry::Reentrant;
use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::{Peer, local};
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::{Checks, impl_checks};
use crate::topdown::unit;

/// Moves its parent, a [CharacterBody3D], only on the peer that is the body's multiplayer authority.
///
/// Send the body's position and rotation to the other peers with a [MultiplayerSynchronizer]. They
/// take the owner's word for it, so this suits games whose players trust each other. Otherwise use
/// a [PredictedMovementExecutor].
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct ClientAuthMovementExecutor {
    peer: Peer,
    warnings: WarnOnce,
    base: Base<Node>,
}

impl_checks!(ClientAuthMovementExecutor);

#[godot_api]
impl INode for ClientAuthMovementExecutor {
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        unit::warnings(&self.base())
    }
}

#[godot_api]
impl ClientAuthMovementExecutor {
    /// On the owner, moves the body by `displacement`, in metres, which already includes gravity.
    #[func(rename = move)]
    fn move_body(&mut self, displacement: Vector3) {
        if self.is_owner() {
            local::move_body(self, displacement);
        }
    }

    /// On the owner, puts the body at the global `position`.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        if self.is_owner() {
            local::teleport(self, position);
        }
    }

    /// Whether the body is on a floor. On other peers than the owner, it is only good for visuals.
    #[func]
    fn is_grounded(&mut self) -> bool {
        let is_owner = self.is_owner();
        local::is_grounded(&self.base(), is_owner)
    }
}

impl ClientAuthMovementExecutor {
    pub fn is_owner(&mut self) -> bool {
        let node = self.node();
        !node.is_inside_tree() || self.peer.is_authority_of(&node)
    }
}
