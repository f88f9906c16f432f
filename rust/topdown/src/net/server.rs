//! The server's side: the owner's orders are replayed on the owner's count, and poses go down.

use std::collections::VecDeque;

use super::{Command, Input, Pose, Report, Status};
use crate::mover::Outcome;
use crate::order::Order;
use crate::space::{Vec3, flat_distance};

const ORDERS_A_SECOND: f64 = 20.0;
const ORDER_BURST: f64 = 10.0;
const MAX_QUEUED: usize = 128;
/// How long a unit at rest waits before it sets out, so that jitter does not make it stutter.
const JITTER_BUFFER: f64 = 0.05;
/// After this long with no word from the owner, the unit walks on without it.
const PATIENCE: f64 = 0.5;
/// Further behind the owner than this, it makes up the ticks that it has spent waiting.
const CATCH_UP_AFTER: f64 = 0.2;
/// The most that it falls behind the owner, and the most waiting that it makes up.
const MAX_LAG: f64 = 1.0;
/// A unit with an order may only be waiting for a packet, so it is at rest after this many like poses.
const STILL_POSES: u32 = 4;
/// Physics can shake a standing body by this much, along the ground and in height, for ever.
const TREMOR: (f64, f64) = (1e-4, 0.005);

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
    order: Option<Order>,
    silence: f64,
    buffered: f64,
    /// The length of a tick.
    dt: f64,
    /// When the suspension that the owner has ordered ends, in seconds of its count.
    suspended_until: f64,
}

impl Feed {
    /// A unit at rest does not run on the owner's count, so its suspension has run down at another
    /// pace than the owner's. These orders set it right.
    fn catch_up_suspension(&mut self, tick: u32) -> Vec<Order> {
        let left = self.suspended_until - f64::from(tick) * self.dt;
        if self.suspended_until == 0.0 || left.is_infinite() {
            Vec::new()
        } else if left > 1e-9 {
            vec![Order::Resume, Order::Suspend(left)]
        } else {
            self.suspended_until = 0.0;
            vec![Order::Resume]
        }
    }

    fn note_played(&mut self, command: &Command) {
        (self.played, self.buffered) = (command.number, 0.0);
        self.order = Some(command.order.clone());
        if let Order::Suspend(seconds) = command.order {
            let end = f64::from(command.tick) * self.dt + seconds;
            self.suspended_until = self.suspended_until.max(end);
        } else if command.order == Order::Resume {
            self.suspended_until = 0.0;
        }
    }
}

/// One unit on the server.
#[derive(Default)]
pub struct Server {
    feed: Feed,
    status: Status,
    /// How much of the burst of orders is used up.
    spent: f64,
    /// Time spent waiting. Only that is ever made up, so no owner can make its unit faster.
    owed: f64,
    teleports: u32,
    hops: u32,
    sent: Option<Pose>,
    /// How often that has been sent since.
    repeats: u32,
    is_introduced: bool,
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
        if input.run != feed.run {
            return;
        }
        for command in &input.commands {
            if command.number > feed.received {
                feed.received = command.number;
                if feed.queue.len() == MAX_QUEUED {
                    feed.queue.pop_front();
                }
                feed.queue.push_back(command.clone());
            }
        }
        self.confirm(input.ticks, 0);
    }

    /// Takes what the unit's owner says of it, having finished `ticks`.
    pub fn receive_report(&mut self, ticks: u32, report: &Report) {
        match report {
            Report::Nothing => self.confirm(ticks, 0),
            Report::Sent(number) => self.confirm(ticks, *number),
            Report::Input(input) => self.receive(input),
        }
    }

    /// The owner has finished `ticks`, and gave no command in them after the number `last_command`.
    fn confirm(&mut self, ticks: u32, last_command: u32) {
        let feed = &mut self.feed;
        if feed.run > 0 && ticks > feed.confirmed && last_command <= feed.received {
            (feed.confirmed, feed.silence) = (ticks, 0.0);
        }
    }

    /// How many steps the unit takes in this tick: 0, 1 or 2.
    pub fn begin_tick(&mut self, dt: f64) -> u32 {
        self.spent = (self.spent - ORDERS_A_SECOND * dt).max(0.0);
        let feed = &mut self.feed;
        (feed.silence, feed.dt) = (feed.silence + dt, dt);
        if self.status != Status::Following {
            self.owed = 0.0;
            // Orders that end at once must not pile up, as when a script repeats one on every tick.
            let is_limited = self.spent + 1.0 > ORDER_BURST;
            let has_ended = matches!(self.status, Status::Ended(_));
            while feed.queue.len() > 1
                && feed.queue[1].order.supersedes(&feed.queue[0].order)
                && (is_limited || has_ended && Some(&feed.queue[0].order) == feed.order.as_ref())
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

    /// Begins a step, and returns the orders to obey first. Past the rate limit, commands wait, and
    /// those that a newer one supersedes are dropped.
    pub fn begin_step(&mut self) -> Vec<Order> {
        let feed = &mut self.feed;
        let is_ready = self.status == Status::Following
            || feed.buffered > JITTER_BUFFER
            || feed.queue.len() > 1;
        let mut orders = Vec::new();
        while is_ready
            && self.spent + 1.0 <= ORDER_BURST
            && let Some(command) = feed.queue.pop_front_if(|it| it.tick <= feed.ticks)
        {
            let mut due = feed.queue.iter().take_while(|it| it.tick <= feed.ticks);
            if due.any(|it| it.order.supersedes(&command.order)) {
                continue;
            }
            self.spent += 1.0;
            feed.note_played(&command);
            if command.order.sets_out() {
                if self.status != Status::Following {
                    orders.extend(feed.catch_up_suspension(command.tick));
                }
                self.status = Status::Following;
            } else if command.order == Order::Stop {
                self.status = Status::Idle;
            }
            orders.push(command.order);
        }
        if self.status == Status::Following {
            feed.ticks = feed.ticks.saturating_add(1);
        }
        orders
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

    /// The unit has crossed a link at once, as its owner predicts too.
    pub fn hop(&mut self) {
        self.hops = self.hops.wrapping_add(1);
    }

    /// Makes the next pose go out, and reliably, even if nothing has changed.
    pub fn resend(&mut self) {
        self.is_introduced = false;
    }

    /// The last that [`Self::take_pose`] has completed, whether or not it was sent.
    pub fn last_pose(&self) -> Option<Pose> {
        self.sent
    }

    /// Completes the body's pose, if it is to be sent. True if it is the last for now, or has been asked
    /// for, and so must arrive.
    pub fn take_pose(&mut self, body: Pose) -> Option<(Pose, bool)> {
        let is_tremor = |it: &Vec3| {
            flat_distance(*it, body.position) < TREMOR.0
                && (it.y - body.position.y).abs() < TREMOR.1
        };
        let pose = Pose {
            position: self
                .sent
                .map(|it| it.position)
                .filter(is_tremor)
                .unwrap_or(body.position),
            teleports: self.teleports,
            hops: self.hops,
            run: self.feed.run,
            ticks: self.feed.ticks,
            command: self.feed.played,
            status: self.status,
            ..body
        };
        let is_same = |sent: Pose| {
            pose == Pose {
                serial: pose.serial,
                ticks: pose.ticks,
                ..sent
            }
        };
        self.repeats = if self.sent.is_some_and(is_same) {
            self.repeats.saturating_add(1)
        } else {
            0
        };
        self.sent = Some(pose);
        let rest_after = if self.status == Status::Following {
            STILL_POSES
        } else {
            1
        };
        let is_asked_for = !std::mem::replace(&mut self.is_introduced, true);
        (is_asked_for || self.repeats <= rest_after)
            .then_some((pose, is_asked_for || self.repeats == rest_after))
    }
}
