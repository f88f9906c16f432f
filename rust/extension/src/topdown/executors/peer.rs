//! Who this copy of the game is on the network.

use godot::classes::OfflineMultiplayerPeer;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;

pub const SERVER: i32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub struct Peer {
    pub id: i32,
    /// The peer object, while it is connected to a real network.
    pub connection: Option<InstanceId>,
}

impl Peer {
    /// A closed peer has no id to ask for, so it keeps the one that it had.
    pub fn update(&mut self, node: &Node) {
        let peer = node
            .get_multiplayer()
            .and_then(|api| api.get_multiplayer_peer());
        let Some(peer) = peer.filter(|it| it.clone().try_cast::<OfflineMultiplayerPeer>().is_err())
        else {
            *self = Self::default();
            return;
        };
        let status = peer.get_connection_status();
        if status != ConnectionStatus::DISCONNECTED {
            self.id = peer.get_unique_id();
        }
        self.connection = (status == ConnectionStatus::CONNECTED).then(|| peer.instance_id());
    }

    /// Whether it is the authority of the component, or of its body if the component was given none.
    pub fn is_authority_of(&mut self, component: &Node) -> bool {
        self.update(component);
        self.id
            == match component.get_multiplayer_authority() {
                SERVER => component
                    .get_parent()
                    .map_or(SERVER, |it| it.get_multiplayer_authority()),
                own => own,
            }
    }
}

impl Default for Peer {
    fn default() -> Self {
        Self {
            id: SERVER,
            connection: None,
        }
    }
}
