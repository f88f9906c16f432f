//! One unit's end of the built-in transport. `surefoot_topdown::net` explains the scheme.

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_topdown::mover::Outcome;
use surefoot_topdown::net::{Input, Message, Owner, Pose, Report, Server, Update, Verdict};
use surefoot_topdown::order::Order;
use surefoot_topdown::space::{Quat, Vec3, flat, resolution, yaw_of};

use super::relay::{Endpoint, Line};
use super::turn::Grace;
use super::{PredictedMovementExecutor, Role, SERVER};
use crate::support::reentry::Reentrant;
use crate::topdown::body::Body;
use crate::topdown::checks::Checks;
use crate::topdown::convert::Dimension;
use crate::topdown::unit;

/// Ticks before a greeting is repeated. It doubles each time.
const FIRST_RETRY: u32 = 30;
/// Errors at rest within these, along the ground and in height, are the noise of collision margins.
const SETTLED: (f64, f64) = (0.003, 0.02);

/// What one unit knows of the other peers.
#[derive(Default)]
pub struct Transport {
    /// The local id, the owner's id and `replicate`, when the state below was begun.
    begun_with: Option<(i32, i32, bool)>,
    connection: Option<InstanceId>,
    line: Option<Line>,
    pub server: Server,
    pub owner: Owner,
    pub newest: Option<Pose>,
    /// The server's, and the serial of the update that they came in.
    pub modifiers: Option<(f64, f64)>,
    updated_at: Option<u32>,
    /// The counts of teleports and of hops.
    jumps_seen: Option<(u32, u32)>,
    ticks_unanswered: u32,
    /// How the server has ended the order that the mover is following.
    pub ending: Option<Outcome>,
    pub grace: Grace,
}

/// Rises for as long as the game runs, so a unit that is made anew counts on from its predecessor.
fn stamp() -> u32 {
    (Engine::singleton().get_physics_frames() as u32).saturating_add(1)
}

impl PredictedMovementExecutor {
    /// Starts afresh if this peer's part has changed.
    pub(super) fn role(&mut self) -> Role {
        let node = self.node();
        if !node.is_inside_tree() {
            return self.role;
        }
        self.peer.update(&node);
        let now = (self.peer.id, self.owner_peer_id, self.replicate);
        let before = self.transport.begun_with.replace(now);
        if before != Some(now) {
            self.role = match self.peer.id {
                SERVER => Role::Server,
                id if id == self.owner_peer_id => Role::Owner,
                _ => Role::Replica,
            };
            let is_void = self.is_predicting() && before.is_some();
            let transport = &mut self.transport;
            transport.server.change_owner();
            transport.owner = Owner::new(stamp());
            transport.ending = is_void.then_some(Outcome::Cancelled);
            self.drop_correction();
            if before.is_some_and(|it| it.0 != now.0) {
                self.pose = None;
            }
        }
        self.role
    }

    /// The path by which other peers know `node`.
    pub fn name_of(&self, node: &Gd<Node>) -> Option<String> {
        let root = Line::root_of(&self.node()).filter(|it| it.is_ancestor_of(node))?;
        Some(root.get_path_to(node).to_string())
    }

    pub fn node_named(&self, name: &str) -> Option<Gd<Node>> {
        Line::root_of(&self.node())?.get_node_or_null(name)
    }

    pub(super) fn tell_of_teleport(&mut self) {
        if self.role == Role::Server {
            self.transport.server.teleport();
        } else if self.replicate {
            // Poses count for nothing until the server has answered this.
            self.transport.owner.forget();
            self.transport.owner.command(Order::Stop);
            self.transport.ending = Some(Outcome::Cancelled);
        }
    }

    pub(super) fn hang_up(&mut self) {
        if let Some(line) = self.transport.line.take() {
            line.close(self.base().instance_id());
        }
    }

    /// Once a tick: keeps its place at the relay, and acts on the newest pose.
    pub(super) fn exchange(&mut self) {
        let role = self.role();
        if self.transport.line.is_none() && Body::of_any(&self.base()).is_none() {
            return self.complain("body", unit::no_body(Dimension::Three));
        }
        self.keep_line();
        let transport = &mut self.transport;
        let Some(line) = transport.line.as_ref().filter(|_| role != Role::Server) else {
            return;
        };
        if let Some(pose) = transport.newest {
            return self.follow(pose);
        }
        let ticks = transport.ticks_unanswered;
        if ticks == 0
            || ticks.is_multiple_of(FIRST_RETRY) && (ticks / FIRST_RETRY).is_power_of_two()
        {
            line.tell_server(&Message::Hello);
        }
        transport.ticks_unanswered = ticks.saturating_add(1);
    }

    fn keep_line(&mut self) {
        let connection = self.peer.connection.filter(|_| self.replicate);
        let is_same = std::mem::replace(&mut self.transport.connection, connection) == connection;
        if is_same && self.transport.line.as_ref().is_some_and(Line::is_open) {
            return;
        }
        self.hang_up();
        // A client is connected before it has been let in, and what it sent then would be lost.
        let is_admitted = || {
            self.peer.id == SERVER
                || self
                    .base()
                    .get_multiplayer()
                    .is_some_and(|it| it.get_peers().contains(SERVER))
        };
        if connection.is_some() && is_admitted() {
            let this = self.to_gd();
            let line = self.call_out(|| Line::open(this.upcast(), Self::lend));
            let transport = &mut self.transport;
            (
                transport.newest,
                transport.updated_at,
                transport.jumps_seen,
                transport.ticks_unanswered,
            ) = Default::default();
            transport.line = line;
            transport.server.resend();
        }
    }

    fn lend(node: Gd<Node>, work: &mut dyn FnMut(&mut dyn Endpoint)) {
        if let Ok(mut executor) = node.try_cast::<Self>() {
            work(&mut *executor.bind_mut());
        }
    }

    fn follow(&mut self, pose: Pose) {
        self.pose = Some((pose.position, pose.rotation));
        let counts = (
            pose.teleports,
            if self.role == Role::Replica {
                pose.hops
            } else {
                0
            },
        );
        let jumps = match self.transport.jumps_seen.replace(counts) {
            Some(seen) => seen != counts,
            None => !self.transport.owner.has_commanded(),
        };
        if let Some(mut body) = jumps.then(|| self.body()).flatten() {
            self.drop_correction();
            self.jump = Some(pose.position);
            self.transport.owner.forget();
            let turns = !self.has_free_rotation();
            self.call_out(|| {
                if turns {
                    body.set_rotation(pose.rotation);
                }
                if body.is_in_tree() {
                    body.place(pose.position);
                }
            });
        }
        if self.role != Role::Owner {
            return;
        }
        let verdict = self.transport.owner.judge(&pose, self.correction.applied());
        let is_in_grace = self.is_in_grace();
        if is_in_grace && self.is_settling {
            self.drop_correction();
        }
        self.is_settling = verdict == Verdict::Settle && !is_in_grace;
        match verdict {
            Verdict::End(outcome) => self.transport.ending = Some(outcome),
            Verdict::Error(error) if !is_in_grace => self.correct(error.with_y(0.0)),
            Verdict::Settle if !is_in_grace => {
                let error = pose.position - self.position();
                let is_there = flat(error).length() < SETTLED.0 + resolution(pose.position)
                    && error.y.abs() < SETTLED.1;
                self.correct(if is_there { Vec3::ZERO } else { error });
            }
            _ => {}
        }
    }
}

impl Endpoint for PredictedMovementExecutor {
    fn owner_id(&self) -> i32 {
        self.owner_peer_id
    }

    fn take_pose(&mut self, serial: u32) -> Option<(Pose, bool)> {
        let body = self.body()?;
        let pose = Pose {
            serial,
            position: body.position(),
            rotation: self
                .unit
                .facing
                .map_or_else(|| body.rotation(), |it| Quat::from_rotation_y(yaw_of(it))),
            is_held: self.unit.is_held,
            is_suspended: self.unit.is_suspended,
            ..Pose::default()
        };
        // One bad pose would void the whole of its packet.
        pose.is_valid()
            .then(|| self.transport.server.take_pose(pose))?
    }

    fn update(&self, key: i64, handle: u32) -> Option<Update> {
        let most = f64::from(f32::MAX);
        let modifiers = self
            .unit
            .modifiers
            .map(|it| (it.0.clamp(-most, most), it.1.clamp(-most, most)));
        Some(Update {
            key,
            handle,
            modifiers,
            pose: self.transport.server.last_pose()?,
        })
    }

    fn receive_report(&mut self, ticks: u32, report: &Report) {
        self.transport.server.receive_report(ticks, report);
    }

    fn has_news(&self) -> bool {
        self.is_predicting() && self.transport.owner.has_news()
    }

    fn take_report(&mut self) -> Option<Report> {
        self.is_predicting()
            .then(|| self.transport.owner.take_report())?
    }

    fn input(&self) -> Input {
        self.transport.owner.input()
    }

    fn receive_update(&mut self, update: &Update) -> bool {
        let transport = &mut self.transport;
        let is_new = transport
            .updated_at
            .is_none_or(|it| it < update.pose.serial);
        if is_new {
            (transport.updated_at, transport.modifiers) =
                (Some(update.pose.serial), update.modifiers);
            // It is more exact than a batch's pose of the same moment.
            transport.newest = transport
                .newest
                .filter(|it| it.serial > update.pose.serial)
                .or(Some(update.pose));
        }
        is_new
    }

    fn receive_pose(&mut self, pose: Pose) {
        if self
            .transport
            .newest
            .is_some_and(|it| it.serial < pose.serial)
        {
            self.transport.newest = Some(pose);
        }
    }
}
