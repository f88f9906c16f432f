use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::{Peer, shared};
use crate::support::reentry::Reentrant;
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::{Checks, impl_checks};
use crate::topdown::world::{MapCopy, Shared};

/// Moves its parent, a [CharacterBody3D], only on the peer that is the body's multiplayer authority.
///
/// Send the body's position and rotation to the other peers with a [MultiplayerSynchronizer]. They
/// take the owner's word for it, so this suits games whose players trust each other. Otherwise use
/// a [PredictedMovementExecutor].
///
/// It serves 2D bodies too. Its own methods then take `Vector3(x, y, 0)`, in pixels.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct ClientAuthMovementExecutor {
    peer: Peer,
    map: Option<Shared<MapCopy>>,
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
        shared::warnings(&self.base())
    }
}

#[godot_api]
impl ClientAuthMovementExecutor {
    /// On the owner, moves the body by `displacement`, which already includes gravity.
    #[func(rename = move)]
    fn move_body(&mut self, displacement: Vector3) {
        if let Some((body, displacement)) =
            shared::body_for(self, "move", displacement).filter(|_| self.is_owner())
        {
            let mut map = self.map.take();
            shared::move_body(self, body, displacement, &mut map);
            self.map = map;
        }
    }

    /// On the owner, puts the body at the global `position`.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        if let Some((mut body, position)) =
            shared::body_for(self, "teleport", position).filter(|_| self.is_owner())
        {
            self.call_out(|| body.place(position));
        }
    }

    /// Whether the body is on a floor. On other peers than the owner, it is only good for visuals.
    #[func]
    fn is_grounded(&mut self) -> bool {
        self.may_call("is_grounded") && shared::is_grounded(&self.node(), self.is_owner())
    }
}

impl ClientAuthMovementExecutor {
    pub fn is_owner(&mut self) -> bool {
        let node = self.node();
        !node.is_inside_tree() || self.peer.is_authority_of(&node)
    }
}
