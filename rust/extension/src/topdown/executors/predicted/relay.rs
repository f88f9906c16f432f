//! The one node on each peer that all predicted units talk through.
//!
//! An RPC to a node that the other side has not made yet, or has freed, logs an error there. Units
//! come and go at different moments on each peer, so packets go to this node, which stays, and it
//! drops those for units that it does not have.

use godot::classes::SceneMultiplayer;
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_topdown::net::{MAX_PACKET, Message};

use super::PredictedMovementExecutor;
use crate::support::node_ref::NodeRef;

const NAME: &str = "SurefootRelay";
const RECEIVE: &str = "_receive";
const RECEIVE_RELIABLY: &str = "_receive_reliably";

/// Carries the packets of every [PredictedMovementExecutor]. It is added for you.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct SurefootRelay {
    units: FxHashMap<i64, NodeRef<PredictedMovementExecutor>>,
    /// The peers that have been heard from, and so have a relay.
    listeners: Vec<i32>,
    base: Base<Node>,
}

#[godot_api]
impl SurefootRelay {
    /// Takes a packet for a unit. The arguments are untyped so that a bad one is dropped in silence.
    #[func]
    fn _receive(&mut self, unit: Variant, bytes: Variant) {
        let Some(api) = self.base().get_multiplayer() else {
            return;
        };
        let sender = api.get_remote_sender_id();
        if !self.listeners.contains(&sender) {
            self.listeners.push(sender);
        }
        let executor = unit
            .try_to()
            .ok()
            .and_then(|key: i64| self.units.get(&key)?.get());
        let message = bytes
            .try_to()
            .ok()
            .and_then(|it: PackedByteArray| Message::decode(it.as_slice()));
        if let (Some(mut executor), Some(message)) = (executor, message) {
            executor.bind_mut().receive(sender, message);
        }
    }

    /// The same, for packets that must arrive.
    #[func]
    fn _receive_reliably(&mut self, unit: Variant, bytes: Variant) {
        self._receive(unit, bytes);
    }
}

/// One unit's place at the relay.
pub struct Line {
    relay: NodeRef<SurefootRelay>,
    /// From the body's path, which is the same on every peer.
    key: i64,
}

impl Line {
    pub fn open(executor: &Gd<PredictedMovementExecutor>) -> Option<Self> {
        let window = executor.get_tree().get_root()?;
        let api = executor
            .get_multiplayer()?
            .try_cast::<SceneMultiplayer>()
            .ok();
        let root = api.and_then(|api| window.get_node_or_null(&api.get_root_path()));
        let mut root = root.unwrap_or_else(|| window.upcast());
        let path = GString::from(&root.get_path_to(&executor.get_parent()?));
        let key = path.md5_buffer().decode_s64(0).ok()?;
        let mut relay = root.try_get_node_as::<SurefootRelay>(NAME).unwrap_or_else(|| {
            let mut relay = SurefootRelay::new_alloc();
            relay.set_name(NAME);
            for (method, mode) in [(RECEIVE, TransferMode::UNRELIABLE), (RECEIVE_RELIABLY, TransferMode::RELIABLE)] {
                let config = vdict! { "rpc_mode" => RpcMode::ANY_PEER.ord(), "transfer_mode" => mode.ord() };
                relay.rpc_config(method, &config.to_variant());
            }
            root.add_child_ex(&relay).internal(InternalMode::BACK).done();
            relay
        });
        relay
            .bind_mut()
            .units
            .insert(key, NodeRef::new(Some(executor)));
        Some(Self {
            relay: NodeRef::new(Some(&relay)),
            key,
        })
    }

    pub fn is_open(&self) -> bool {
        self.relay.get().is_some()
    }

    pub fn close(self, executor: &Gd<PredictedMovementExecutor>) {
        if let Some(mut relay) = self.relay.get() {
            let units = &mut relay.bind_mut().units;
            if units.get(&self.key).is_some_and(|it| it.is(executor)) {
                units.remove(&self.key);
            }
        }
    }

    /// To one peer, or else to every listener.
    pub fn send(&self, peer: Option<i32>, message: &Message, is_reliable: bool) -> Option<()> {
        let mut relay = self.relay.get()?;
        let connected = relay.get_multiplayer()?.get_peers();
        let bytes = PackedByteArray::from(message.encode(&mut [0; MAX_PACKET])?);
        let arguments = [self.key.to_variant(), bytes.to_variant()];
        relay
            .bind_mut()
            .listeners
            .retain(|&it| connected.contains(it));
        for &id in connected.as_slice() {
            if peer.map_or_else(|| relay.bind().listeners.contains(&id), |peer| peer == id) {
                relay.rpc_id(
                    id.into(),
                    if is_reliable {
                        RECEIVE_RELIABLY
                    } else {
                        RECEIVE
                    },
                    &arguments,
                );
            }
        }
        Some(())
    }
}
