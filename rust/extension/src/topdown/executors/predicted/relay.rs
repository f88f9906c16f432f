//! The one node on each peer that all predicted units talk through.
//!
//! An RPC to a node that the other side has not made yet, or has freed, logs an error there. Units
//! come and go at different moments on each peer, so packets go to this node, which stays, and it
//! drops those for units that it does not have. After the units have had their tick, it gathers what
//! they have to say into batches.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode, SceneMultiplayer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use surefoot_topdown::net::{
    self, Input, InputBatch, MAX_PACKET, Message, Pose, PoseBatch, Report, Update,
};

use crate::support::node_ref::NodeRef;
use crate::support::reentry::Reentrant;
use crate::topdown::executors::peer::SERVER;

const NAME: &str = "SurefootRelay";
const RECEIVE: &str = "_receive";
const RECEIVE_RELIABLY: &str = "_receive_reliably";

/// The ticks in which this game has predicted any unit, and the frame of the last.
static CLOCK: (AtomicU32, AtomicU64) = (AtomicU32::new(0), AtomicU64::new(u64::MAX));

/// A unit, as the relay sees it. None of these runs a script.
pub trait Endpoint {
    fn owner_id(&self) -> i32;

    // On the server.
    fn take_pose(&mut self, serial: u32) -> Option<(Pose, bool)>;
    fn update(&self, key: i64, handle: u32) -> Option<Update>;
    fn receive_report(&mut self, ticks: u32, report: &Report);

    // On a client.
    fn has_news(&self) -> bool;
    fn take_report(&mut self) -> Option<Report>;
    fn input(&self) -> Input;
    /// False if it is an old one.
    fn receive_update(&mut self, update: &Update) -> bool;
    fn receive_pose(&mut self, pose: Pose);
}

/// Binds a unit's node for some work.
type Lend = fn(Gd<Node>, &mut dyn FnMut(&mut dyn Endpoint));

struct Unit {
    node: NodeRef<Node>,
    lend: Lend,
    /// The server makes it up, and a client is told.
    handle: Option<u32>,
    /// The peers that wait for its pose.
    askers: Vec<i32>,
}

/// Carries the packets of every [PredictedMovementExecutor]. It is added for you.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct SurefootRelay {
    /// By key.
    units: BTreeMap<i64, Unit>,
    /// The key for each handle.
    keys: FxHashMap<u32, i64>,
    handles_made: u32,
    /// The peers that have been heard from, and so have a relay.
    listeners: Vec<i32>,
    since_sent: u32,
    moving_units: usize,
    base: Base<Node>,
}

/// The owner's count of ticks, which all of its units share. It stands still while they are paused.
pub fn count_tick() -> u32 {
    let frame = Engine::singleton().get_physics_frames();
    if CLOCK.1.swap(frame, Relaxed) != frame {
        CLOCK.0.fetch_add(1, Relaxed);
    }
    CLOCK.0.load(Relaxed)
}

#[godot_api]
impl INode for SurefootRelay {
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
        if what != NodeNotification::INTERNAL_PHYSICS_PROCESS || self.units.is_empty() {
            return;
        }
        self.since_sent = self.since_sent.saturating_add(1);
        match self.is_server() {
            Some(true) => self.send_poses(),
            Some(false) => self.send_inputs(),
            None => {}
        }
    }
}

#[godot_api]
impl SurefootRelay {
    /// Takes a packet, with the key of a unit if it is for one. The arguments are untyped so that a bad
    /// one is dropped in silence.
    #[func]
    fn _receive(&mut self, unit: Variant, bytes: Variant) {
        let message = bytes
            .try_to()
            .ok()
            .and_then(|it: PackedByteArray| Message::decode(it.as_slice()));
        let sender = self
            .base()
            .get_multiplayer()
            .map(|it| it.get_remote_sender_id());
        match (message, sender, self.is_server()) {
            (Some(message), Some(sender), Some(true)) => {
                self.receive_from_client(sender, unit.try_to().ok(), message)
            }
            (Some(message), Some(SERVER), Some(false)) => self.receive_from_server(message),
            _ => {}
        }
    }

    /// The same, for packets that must arrive.
    #[func]
    fn _receive_reliably(&mut self, unit: Variant, bytes: Variant) {
        self._receive(unit, bytes);
    }
}

impl Unit {
    fn with<R>(&self, work: impl FnOnce(&mut dyn Endpoint) -> R) -> Option<R> {
        let (mut work, mut result) = (Some(work), None);
        (self.lend)(self.node.get()?, &mut |it| {
            result = work.take().map(|work| work(it))
        });
        result
    }
}

impl SurefootRelay {
    /// None with no connection.
    fn is_server(&self) -> Option<bool> {
        let mut peer = crate::topdown::executors::Peer::default();
        peer.update(&self.base());
        peer.connection.map(|_| peer.id == SERVER)
    }

    fn receive_from_client(&mut self, sender: i32, key: Option<i64>, message: Message) {
        if !self.listeners.contains(&sender) {
            self.listeners.push(sender);
        }
        let report = |unit: &Unit, ticks, report: &Report| {
            unit.with(|it| (it.owner_id() == sender).then(|| it.receive_report(ticks, report)))
        };
        match (message, key.and_then(|it| self.units.get_mut(&it))) {
            (Message::Hello, Some(unit)) if !unit.askers.contains(&sender) => {
                unit.askers.push(sender)
            }
            (Message::Input(input), Some(unit)) => {
                report(unit, input.ticks, &Report::Input(input));
            }
            (Message::Inputs(batch), _) => {
                for unit in self.units.values() {
                    if let Some(it) = unit.handle.and_then(|it| batch.report_on(it)) {
                        report(unit, batch.ticks, it);
                    }
                }
            }
            _ => {}
        }
    }

    fn receive_from_server(&mut self, message: Message) {
        match message {
            Message::Updates(updates) => {
                for update in updates {
                    let unit = self.units.get_mut(&update.key);
                    if let Some(unit) =
                        unit.filter(|it| it.with(|it| it.receive_update(&update)) == Some(true))
                    {
                        if let Some(old) = unit.handle.replace(update.handle) {
                            self.keys.remove(&old);
                        }
                        self.keys.insert(update.handle, update.key);
                    }
                }
            }
            Message::Poses(batch) => {
                for (handle, pose) in batch.poses() {
                    if let Some(unit) = self.keys.get(&handle).and_then(|it| self.units.get(it)) {
                        unit.with(|it| it.receive_pose(pose));
                    }
                }
            }
            _ => {}
        }
    }

    fn send_poses(&mut self) {
        if self.since_sent < net::pose_interval(self.moving_units) {
            return;
        }
        self.since_sent = 0;
        let serial = (Engine::singleton().get_physics_frames() as u32).saturating_add(1);
        // An update is for everyone, or for some who have asked.
        let (mut poses, mut updates) = (Vec::new(), Vec::new());
        for (&key, unit) in &mut self.units {
            let handle = *unit.handle.get_or_insert_with(|| {
                self.handles_made = self.handles_made.wrapping_add(1);
                self.handles_made
            });
            let askers = std::mem::take(&mut unit.askers);
            unit.with(|it| {
                let pose = it.take_pose(serial);
                if pose.is_some_and(|it| it.1) {
                    updates.extend(it.update(key, handle).map(|it| (it, None)));
                    return;
                }
                poses.extend(pose.map(|pose| (handle, pose.0, it.owner_id())));
                if !askers.is_empty() {
                    updates.extend(it.update(key, handle).map(|it| (it, Some(askers))));
                }
            });
        }
        self.moving_units = poses.len();
        let connected = self
            .base()
            .get_multiplayer()
            .map(|it| it.get_peers())
            .unwrap_or_default();
        self.listeners.retain(|&it| connected.contains(it));
        for peer in self.listeners.clone() {
            let wanted = updates
                .iter()
                .filter(|it| it.1.as_ref().is_none_or(|it| it.contains(&peer)));
            for message in net::updates_in_packets(wanted.map(|it| it.0).collect()) {
                self.send(peer, None, &message, true);
            }
            let poses: Vec<_> = poses.iter().map(|it| (it.0, it.1, it.2 == peer)).collect();
            for message in PoseBatch::packets(serial, &poses) {
                self.send(peer, None, &message, false);
            }
        }
    }

    fn send_inputs(&mut self) {
        if self.since_sent < net::SEND_EVERY
            && !self
                .units
                .values()
                .any(|it| it.with(|it| it.has_news()) == Some(true))
        {
            return;
        }
        self.since_sent = 0;
        let (mut reports, mut unnamed) = (Vec::new(), Vec::new());
        for (&key, unit) in &self.units {
            unit.with(|it| match (it.take_report(), unit.handle) {
                (Some(report), Some(handle)) => reports.push((handle, report)),
                (Some(_), None) => unnamed.push((key, Message::Input(it.input()))),
                (None, _) => {}
            });
        }
        for (key, message) in unnamed {
            self.send(SERVER, Some(key), &message, false);
        }
        if !reports.is_empty() {
            reports.sort_by_key(|it| it.0);
            for message in InputBatch::packets(CLOCK.0.load(Relaxed), reports) {
                self.send(SERVER, None, &message, false);
            }
        }
    }

    fn send(
        &mut self,
        peer: i32,
        key: Option<i64>,
        message: &Message,
        is_reliable: bool,
    ) -> Option<()> {
        let mut node = self.to_gd();
        node.get_multiplayer()
            .filter(|it| it.get_peers().contains(peer))?;
        let bytes = PackedByteArray::from(message.encode(&mut [0; MAX_PACKET])?);
        let arguments = [
            key.map_or(Variant::nil(), |it| it.to_variant()),
            bytes.to_variant(),
        ];
        self.call_out(|| {
            node.rpc_id(
                peer.into(),
                if is_reliable {
                    RECEIVE_RELIABLY
                } else {
                    RECEIVE
                },
                &arguments,
            )
        });
        Some(())
    }
}

/// One unit's place at the relay.
pub struct Line {
    relay: NodeRef<SurefootRelay>,
    /// From the body's path, which is the same on every peer.
    key: i64,
}

impl Line {
    /// The node that paths on the network start from.
    pub fn root_of(node: &Gd<Node>) -> Option<Gd<Node>> {
        let api = node.get_multiplayer()?;
        let scene_api = api.clone().try_cast::<SceneMultiplayer>().ok();
        let chosen = scene_api.and_then(|it| {
            node.get_tree()
                .get_root()?
                .get_node_or_null(&it.get_root_path())
        });
        // Any other API does not say which branch it is for.
        let branch = std::iter::successors(Some(node.clone()), |it| it.get_parent());
        chosen.or_else(|| {
            branch
                .take_while(|it| it.get_multiplayer().as_ref() == Some(&api))
                .last()
        })
    }

    pub fn open(executor: Gd<Node>, lend: Lend) -> Option<Self> {
        let mut root = Self::root_of(&executor)?;
        let path = GString::from(&root.get_path_to(&executor.get_parent()?));
        let key = path.md5_buffer().decode_s64(0).ok()?;
        let mut relay = root.try_get_node_as::<SurefootRelay>(NAME).unwrap_or_else(|| {
            let mut relay = SurefootRelay::new_alloc();
            relay.set_name(NAME);
            for (method, mode) in [(RECEIVE, TransferMode::UNRELIABLE), (RECEIVE_RELIABLY, TransferMode::RELIABLE)] {
                let config = vdict! { "rpc_mode" => RpcMode::ANY_PEER.ord(), "transfer_mode" => mode.ord() };
                relay.rpc_config(method, &config.to_variant());
            }
            relay.set_process_mode(ProcessMode::ALWAYS);
            relay.set_physics_process_priority(i32::MAX);
            relay.set_physics_process_internal(true);
            root.add_child_ex(&relay).internal(InternalMode::BACK).done();
            relay
        });
        let unit = Unit {
            node: NodeRef::new(Some(&executor)),
            lend,
            handle: None,
            askers: Vec::new(),
        };
        relay.bind_mut().units.insert(key, unit);
        Some(Self {
            relay: NodeRef::new(Some(&relay)),
            key,
        })
    }

    pub fn is_open(&self) -> bool {
        self.relay.get().is_some()
    }

    pub fn close(self, executor: InstanceId) {
        let Some(mut relay) = self.relay.get() else {
            return;
        };
        let mut relay = relay.bind_mut();
        let is_ours = |it: &Unit| it.node.get().is_none_or(|it| it.instance_id() == executor);
        if relay.units.get(&self.key).is_some_and(is_ours)
            && let Some(handle) = relay.units.remove(&self.key).and_then(|it| it.handle)
        {
            relay.keys.remove(&handle);
        }
    }

    /// Reliably.
    pub fn tell_server(&self, message: &Message) {
        if let Some(mut relay) = self.relay.get() {
            relay.bind_mut().send(SERVER, Some(self.key), message, true);
        }
    }
}
