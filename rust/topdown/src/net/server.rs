//! The server's side: the owner's orders are replayed on the owner's count, and poses go down.

use std::collections::VecDeque;

use super::{Command, Input, Pose, SEND_EVERY, Status};
use crate::mover::{Goal, Outcome};
use crate::space::{Quat, Vec3};

const ORDERS_A_SECOND: f64 = 20.0;
const ORDER_BURST: f64 = 10.0;
const MAX_QUEUED: usize = 64;
/// How long a unit at rest waits before it sets out, so that jitter does not make it stutter.
const JITTER_BUFFER: f64 = 0.05;
/// After this long with no word from the owner, the unit walks on without it.
const PATIENCE: f64 = 0.5;
/// Further behind the owner than this, it makes up the ticks that it has spent waiting.
const CATCH_UP_AFTER: f64 = 0.2;
/// The most that it falls behind the owner, and the most waiting that it makes up.
const MAX_LAG: f64 = 1.0;

/// What belongs to one run of one owner.
#[derive(Default)]
struct Feed {
    run: u32,
    confirmed: u32,
    ticks: u32,
    queue: VecDeque<Command>,
    received: u32,
    played: u32,
    /// That of the command last played.
    goal: Option<Goal>,
    silence: f64,
    buffered: f64,
}

#[derive(Default)]
pub struct Server {
    feed: Feed,
    status: Status,
    /// How much of the burst of orders is used up.
    spent: f64,
    /// Time spent waiting. Only that is ever made up, so no owner can make its unit faster.
    owed: f64,
    teleports: u32,
    sent: Option<Pose>,
    since_sent: u32,
    is_rest_sent: bool,
}

impl Server {
    pub fn change_owner(&mut self) {
        self.feed = Feed::default();
        self.overrule();
    }

    /// Takes an input that has come from the unit's owner.
    pub fn receive(&mut self, input: &Input) {
        if input.run > self.feed.run {
            self.change_owner();
            self.feed.run = input.run;
        }
        let feed = &mut self.feed;
        if input.run != feed.run || input.ticks <= feed.confirmed {
            return;
        }
        (feed.confirmed, feed.silence) = (input.ticks, 0.0);
        for &command in &input.commands {
            if command.number > feed.received {
                feed.received = command.number;
                if feed.queue.len() == MAX_QUEUED {
                    feed.queue.pop_front();
                }
                feed.queue.push_back(command);
            }
        }
    }

    /// How many steps the unit takes in this tick: 0, 1 or 2.
    pub fn begin_tick(&mut self, dt: f64) -> u32 {
        self.spent = (self.spent - ORDERS_A_SECOND * dt).max(0.0);
        let feed = &mut self.feed;
        feed.silence += dt;
        if self.status != Status::Following {
            self.owed = 0.0;
            // Orders that end at once must not pile up, as when a script repeats one on every tick.
            let is_limited = self.spent + 1.0 > ORDER_BURST;
            let has_ended = matches!(self.status, Status::Ended(_));
            while feed.queue.len() > 1
                && (is_limited || has_ended && feed.queue[0].goal == feed.goal)
            {
                feed.queue.pop_front();
            }
            if let Some(first) = feed.queue.front() {
                feed.buffered += dt;
                feed.ticks = first.tick;
            }
            return 1;
        }
        feed.ticks = feed
            .ticks
            .max(feed.confirmed.saturating_sub((MAX_LAG / dt) as u32));
        let lag = f64::from(feed.confirmed.saturating_sub(feed.ticks)) * dt;
        if lag == 0.0 && feed.silence < PATIENCE {
            self.owed = (self.owed + dt).min(MAX_LAG);
            0
        } else if lag > CATCH_UP_AFTER.max(dt) && self.owed >= dt {
            self.owed -= dt;
            2
        } else {
            1
        }
    }

    /// Begins a step, and returns the command to obey first. Past the rate limit, commands wait, and
    /// only the newest is obeyed.
    pub fn begin_step(&mut self) -> Option<Command> {
        let feed = &mut self.feed;
        let is_ready = self.status == Status::Following
            || feed.buffered > JITTER_BUFFER
            || feed.queue.len() > 1;
        let mut due = None;
        if is_ready && self.spent + 1.0 <= ORDER_BURST {
            while let Some(command) = feed.queue.pop_front_if(|it| it.tick <= feed.ticks) {
                due = Some(command);
            }
        }
        if let Some(command) = due {
            self.spent += 1.0;
            (feed.played, feed.goal, feed.buffered) = (command.number, command.goal, 0.0);
            self.status = command.goal.map_or(Status::Idle, |_| Status::Following);
        }
        if self.status == Status::Following {
            feed.ticks = feed.ticks.saturating_add(1);
        }
        due
    }

    /// The unit's order has ended.
    pub fn end(&mut self, outcome: Outcome) {
        if self.status == Status::Following {
            self.status = Status::Ended(outcome);
        }
    }

    /// The server has ordered or stopped the unit itself.
    pub fn overrule(&mut self) {
        self.status = Status::Overruled;
    }

    pub fn teleport(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }

    /// Makes the next pose go out, and reliably, even if nothing has changed.
    pub fn resend(&mut self) {
        self.is_rest_sent = false;
    }

    /// Called once a tick. Returns a pose to send, and whether it is the last for now and so must arrive.
    pub fn take_pose(&mut self, position: Vec3, rotation: Quat) -> Option<(Pose, bool)> {
        self.since_sent = self.since_sent.saturating_add(1);
        if self.since_sent < SEND_EVERY {
            return None;
        }
        let mut pose = Pose {
            serial: self.sent.map_or(0, |it| it.serial),
            teleports: self.teleports,
            position,
            rotation,
            run: self.feed.run,
            ticks: self.feed.ticks,
            command: self.feed.played,
            status: self.status,
        };
        let is_rest = self.sent == Some(pose);
        if is_rest && self.is_rest_sent {
            return None;
        }
        pose.serial += 1;
        (self.sent, self.since_sent, self.is_rest_sent) = (Some(pose), 0, is_rest);
        Some((pose, is_rest))
    }
}
