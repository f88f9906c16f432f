//! The built-in transport, and what the mover needs of it. `surefoot_topdown::net` explains the scheme.

use crate::support::reentry::Reentrant;
use godot::classes::Engine;
use godot::prelude::*;
use surefoot_topdown::mover::{Goal, Outcome};
use surefoot_topdown::net::{Command, Message, Owner, Pose, Server, Status, Verdict};
use surefoot_topdown::space::{Vec3, flat, is_in_world, resolution};

use super::relay::Line;
use super::{PredictedMovementExecutor, Role, SERVER};
use crate::topdown::checks::Checks;
use crate::topdown::convert::{rotation_of, to_core, to_engine, with_rotation};
use crate::topdown::executors::slide;
use crate::topdown::unit;

/// Ticks before a greeting is repeated. It doubles each time.
const FIRST_RETRY: u32 = 30;
/// Errors at rest within these, along the ground and in height, are the noise of collision margins.
const SETTLED: (f64, f64) = (0.003, 0.02);

#[derive(Default)]
pub struct Transport {
    /// The local id, the owner's id and `replicate`, when the state below was begun.
    begun_with: Option<(i32, i32, bool)>,
    connection: Option<InstanceId>,
    line: Option<Line>,
    server: Server,
    owner: Owner,
    newest: Option<Pose>,
    teleports_seen: Option<u32>,
    ticks_unanswered: u32,
    /// How the server has ended the order that the mover is following.
    ending: Option<Outcome>,
}

/// What the mover is to do in one tick.
pub struct Turn {
    pub steps: u32,
    pub ending: Option<Outcome>,
    pub jump: Option<Vec3>,
    pub is_corrected: bool,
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
            self.correction.set(Vec3::ZERO);
            self.is_settling = false;
            if before.is_some_and(|it| it.0 != now.0) {
                self.pose = None;
            }
        }
        self.role
    }

    /// A script has ordered the unit, or with no goal stopped it. `was_moving` is from before that.
    pub fn tell_of_order(&mut self, goal: Option<Goal>, was_moving: bool) {
        let is_driven = self
            .transport
            .newest
            .is_some_and(|it| it.status == Status::Overruled);
        match self.role() {
            Role::Server => self.transport.server.overrule(),
            Role::Owner if self.replicate && (goal.is_some() || was_moving || is_driven) => {
                self.transport
                    .owner
                    .command(goal.filter(|it| is_in_world(it.destination)));
                (self.transport.ending, self.is_settling) = (None, false);
            }
            _ => {}
        }
    }

    pub(super) fn tell_of_teleport(&mut self) {
        if self.role == Role::Server {
            self.transport.server.teleport();
        } else if self.replicate {
            // Poses count for nothing until the server has answered this.
            self.transport.owner.forget();
            self.transport.owner.command(None);
            self.transport.ending = Some(Outcome::Cancelled);
        }
    }

    pub fn is_predicting(&self) -> bool {
        self.role == Role::Owner && self.replicate
    }

    pub fn begin_tick(&mut self, delta: f64) -> Turn {
        let role = self.role();
        let cancelled = (role == Role::Replica).then_some(Outcome::Cancelled);
        Turn {
            steps: match role {
                Role::Server => self.transport.server.begin_tick(delta),
                Role::Owner => 1,
                Role::Replica => 0,
            },
            ending: self.transport.ending.take().or(cancelled),
            jump: self.jump.take(),
            is_corrected: self.correction.pending() != Vec3::ZERO,
        }
    }

    /// The owner's command to obey before this step.
    pub fn begin_step(&mut self) -> Option<Command> {
        (self.role == Role::Server).then(|| self.transport.server.begin_step())?
    }

    pub fn end_step(&mut self, position: Vec3, outcome: Option<Outcome>, has_order: bool) {
        if self.is_predicting() {
            self.transport
                .owner
                .record(position, self.correction.applied(), has_order);
        } else if let Some(outcome) = outcome {
            self.transport.server.end(outcome);
        }
    }

    pub(super) fn receive(&mut self, sender: i32, message: Message) {
        let (role, transport) = (self.role(), &mut self.transport);
        match message {
            Message::Hello => transport.server.resend(),
            Message::Input(input) if role == Role::Server && sender == self.owner_peer_id => {
                transport.server.receive(&input)
            }
            Message::Pose(pose)
                if role != Role::Server
                    && sender == SERVER
                    && transport.newest.is_none_or(|it| it.serial < pose.serial) =>
            {
                transport.newest = Some(pose);
            }
            _ => {}
        }
    }

    pub(super) fn hang_up(&mut self) {
        if let Some(line) = self.transport.line.take() {
            line.close(&self.to_gd());
        }
    }

    /// Once a tick: sends what is due, and acts on the newest pose.
    pub(super) fn exchange(&mut self) {
        let role = self.role();
        let Some(body) = unit::body_of(&self.base()) else {
            return self.complain("body", unit::NO_BODY);
        };
        self.keep_line();
        let transport = &mut self.transport;
        let Some(line) = &transport.line else {
            return;
        };
        if role == Role::Server {
            let transform = body.get_global_transform();
            let pose = transport
                .server
                .take_pose(to_core(transform.origin), rotation_of(transform.basis));
            if let Some((pose, is_last)) = pose {
                line.send(
                    None,
                    &Message::Pose(Pose {
                        serial: stamp(),
                        ..pose
                    }),
                    is_last,
                );
            }
            return;
        }
        if let Some(input) = (role == Role::Owner)
            .then(|| transport.owner.take_input())
            .flatten()
        {
            line.send(Some(SERVER), &Message::Input(input), false);
        }
        if let Some(pose) = transport.newest {
            return self.follow(pose);
        }
        let ticks = transport.ticks_unanswered;
        if ticks == 0
            || ticks.is_multiple_of(FIRST_RETRY) && (ticks / FIRST_RETRY).is_power_of_two()
        {
            line.send(Some(SERVER), &Message::Hello, true);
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
        if connection.is_some() {
            let this = self.to_gd();
            let reentrant = (self.keep_alive(), self.base_mut());
            let line = Line::open(&this);
            drop(reentrant);
            let transport = &mut self.transport;
            (
                transport.newest,
                transport.teleports_seen,
                transport.ticks_unanswered,
            ) = (None, None, 0);
            transport.line = line;
            transport.server.resend();
        }
    }

    fn follow(&mut self, pose: Pose) {
        self.pose = Some((pose.position, pose.rotation));
        let jumps = match self.transport.teleports_seen.replace(pose.teleports) {
            Some(seen) => seen != pose.teleports,
            None => !self.transport.owner.has_commanded(),
        };
        if let Some(mut body) = unit::body_of(&self.base()).filter(|_| jumps) {
            self.note_jump(pose.position);
            self.transport.owner.forget();
            let _reentrant = (self.keep_alive(), self.base_mut());
            let basis = with_rotation(body.get_global_basis(), pose.rotation);
            body.set_global_basis(basis);
            slide::place(&mut body, to_engine(pose.position));
        }
        if self.role != Role::Owner {
            return;
        }
        let verdict = self.transport.owner.judge(&pose, self.correction.applied());
        self.is_settling = verdict == Verdict::Settle;
        match verdict {
            Verdict::Nothing => {}
            Verdict::End(outcome) => self.transport.ending = Some(outcome),
            Verdict::Error(error) => self.correct(error.with_y(0.0)),
            Verdict::Settle => {
                let error = pose.position - self.position();
                let is_there = flat(error).length() < SETTLED.0 + resolution(pose.position)
                    && error.y.abs() < SETTLED.1;
                self.correct(if is_there { Vec3::ZERO } else { error });
            }
        }
    }
}
