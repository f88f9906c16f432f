//! The owner's side: orders go up, and poses are compared with what it predicted.

use std::collections::VecDeque;

use super::batch::{PAYLOAD, POSITION_STEP, size_of};
use super::wire::MAX_COMMANDS;
use super::{Command, Input, Pose, Report, Status};
use crate::mover::Outcome;
use crate::order::Order;
use crate::space::Vec3;

/// Ticks of prediction that are kept, which bounds the round trip.
const HISTORY: usize = 512;
const MAX_UNACKNOWLEDGED: usize = 128;
/// A command goes up in this many packets in a row, and then in every so many until it is acknowledged.
const COPIES: u32 = 3;
const REPEAT_EVERY: u32 = 6;

/// What a pose means for the owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// It is about another order or moment than any that can be compared.
    Nothing,
    /// The server's position less the predicted one, after the corrections made since.
    Error(Vec3),
    /// The server has ended the order that the owner is still following.
    End(Outcome),
    /// The server is not following an order of the owner's just now, so the body belongs at this pose.
    Settle,
}

struct Moment {
    ticks: u32,
    command: u32,
    /// The position, less all the corrections applied until then.
    uncorrected: Vec3,
}

/// One unit on its owner.
#[derive(Default)]
pub struct Owner {
    run: u32,
    ticks: u32,
    command: u32,
    unacknowledged: VecDeque<Command>,
    history: VecDeque<Moment>,
    is_moving: bool,
    is_server_following: bool,
    sent_command: u32,
    /// Reports since that command was first sent.
    reports: u32,
}

impl Owner {
    /// `run` must be above 0, and above that of this peer's earlier owners of the unit.
    pub fn new(run: u32) -> Self {
        Self {
            run,
            ..Self::default()
        }
    }

    pub fn has_commanded(&self) -> bool {
        self.command > 0
    }

    /// Whether the pose is from after all the commands that it has given.
    pub fn is_current(&self, pose: &Pose) -> bool {
        (pose.run, pose.command) == (self.run, self.command)
    }

    /// Of several commands before one tick, those that a later one supersedes do not go up.
    pub fn command(&mut self, order: Order) {
        self.is_moving = order.sets_out() || self.is_moving && order != Order::Stop;
        let is_full = self.unacknowledged.len() >= MAX_COMMANDS;
        self.unacknowledged
            .retain(|it| !((is_full || it.tick == self.ticks) && order.supersedes(&it.order)));
        if self.unacknowledged.len() == MAX_UNACKNOWLEDGED {
            self.unacknowledged.pop_front();
        }
        self.command += 1;
        self.unacknowledged.push_back(Command {
            number: self.command,
            tick: self.ticks,
            order,
        });
    }

    /// Notes the end of the tick `now`. `corrected` is the sum of all corrections so far.
    pub fn record(&mut self, now: u32, position: Vec3, corrected: Vec3, is_moving: bool) {
        // The count goes on while this unit is paused or out of the tree.
        for command in self
            .unacknowledged
            .iter_mut()
            .filter(|it| it.tick == self.ticks)
        {
            command.tick = now.saturating_sub(1);
        }
        self.ticks = now;
        self.is_moving = is_moving;
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(Moment {
            ticks: self.ticks,
            command: self.command,
            uncorrected: position - corrected,
        });
    }

    /// After a teleport, nothing predicted before it is worth comparing.
    pub fn forget(&mut self) {
        self.history.clear();
    }

    /// Whether a command has yet to go up for the first time.
    pub fn has_news(&self) -> bool {
        self.to_send()
            .last()
            .is_some_and(|it| it.number > self.sent_command)
    }

    /// What the next packet says of this unit. None while the server needs no word of it.
    pub fn take_report(&mut self) -> Option<Report> {
        let Some(newest) = self.to_send().last().map(|it| it.number) else {
            return self.is_server_following.then_some(Report::Nothing);
        };
        self.reports = if newest > self.sent_command {
            0
        } else {
            self.reports.wrapping_add(1)
        };
        self.sent_command = newest;
        Some(
            if self.reports < COPIES || self.reports.is_multiple_of(REPEAT_EVERY) {
                Report::Input(self.input())
            } else {
                Report::Sent(newest)
            },
        )
    }

    /// The whole of what the server has not acknowledged.
    pub fn input(&self) -> Input {
        Input {
            run: self.run,
            ticks: self.ticks,
            commands: self.to_send().cloned().collect(),
        }
    }

    /// The oldest commands that it has played, as many as fit in a packet.
    fn to_send(&self) -> impl Iterator<Item = &Command> {
        const HEADER: usize = 24;
        let played = self.unacknowledged.iter().filter(|it| it.tick < self.ticks);
        played.take(MAX_COMMANDS).scan(HEADER, |size, it| {
            *size += size_of(it);
            (*size <= PAYLOAD).then_some(it)
        })
    }

    /// Takes the newest pose. It may be given again, when the owner's own state has moved on.
    pub fn judge(&mut self, pose: &Pose, corrected: Vec3) -> Verdict {
        if pose.run != self.run {
            return if self.has_commanded() && !pose.is_held {
                Verdict::Nothing
            } else {
                Verdict::Settle
            };
        }
        self.unacknowledged.retain(|it| it.number > pose.command);
        self.is_server_following = pose.status == Status::Following;
        let is_current = pose.command == self.command;
        match (pose.status, self.is_moving) {
            (Status::Following, _) if pose.is_held => Verdict::Settle,
            (Status::Following, true) => self.compare(pose, corrected),
            // It is at the end of the way already, and the server's unit is coming.
            (Status::Following, false) => Verdict::Nothing,
            _ if !is_current => Verdict::Nothing,
            (_, false) => Verdict::Settle,
            (Status::Ended(Outcome::Arrived | Outcome::Partial), true) => Verdict::Nothing,
            (Status::Ended(outcome), true) => Verdict::End(outcome),
            (Status::Idle | Status::Overruled, true) => Verdict::End(Outcome::Cancelled),
        }
    }

    fn compare(&mut self, pose: &Pose, corrected: Vec3) -> Verdict {
        while let Some(moment) = self.history.pop_front_if(|it| it.ticks <= pose.ticks) {
            if (moment.ticks, moment.command) == (pose.ticks, pose.command) {
                let error = pose.position - moment.uncorrected - corrected;
                let is_rounding = error.abs().max_element() <= POSITION_STEP;
                return Verdict::Error(if is_rounding { Vec3::ZERO } else { error });
            }
        }
        Verdict::Nothing
    }
}
