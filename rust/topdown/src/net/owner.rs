//! The owner's side: orders go up, and poses are compared with what it predicted.

use std::collections::VecDeque;

use super::wire::MAX_COMMANDS;
use super::{Command, Input, Pose, SEND_EVERY, Status};
use crate::mover::{Goal, Outcome};
use crate::space::Vec3;

/// Ticks of prediction that are kept, which bounds the round trip.
const HISTORY: usize = 512;

/// What a pose means for the owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// It is about another order or moment than any that can be compared.
    Nothing,
    /// The server's position less the predicted one, after the corrections made since.
    Error(Vec3),
    /// The server has ended the order that the owner is still following.
    End(Outcome),
    /// Neither side is following an order of the owner's, so the body belongs at this pose.
    Settle,
}

struct Moment {
    ticks: u32,
    command: u32,
    /// The position, less all the corrections applied until then.
    uncorrected: Vec3,
}

#[derive(Default)]
pub struct Owner {
    run: u32,
    ticks: u32,
    command: u32,
    unacknowledged: VecDeque<Command>,
    history: VecDeque<Moment>,
    is_moving: bool,
    is_server_following: bool,
    sent_at: u32,
    sent_command: u32,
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

    /// Of several commands before one tick, only the last goes up.
    pub fn command(&mut self, goal: Option<Goal>) {
        self.is_moving = goal.is_some();
        if let Some(last) = self
            .unacknowledged
            .back_mut()
            .filter(|it| it.tick == self.ticks)
        {
            last.goal = goal;
            return;
        }
        if self.unacknowledged.len() == MAX_COMMANDS {
            self.unacknowledged.pop_front();
        }
        self.command += 1;
        self.unacknowledged.push_back(Command {
            number: self.command,
            tick: self.ticks,
            goal,
        });
    }

    /// Notes the end of a tick. `corrected` is the sum of all corrections so far.
    pub fn record(&mut self, position: Vec3, corrected: Vec3, is_moving: bool) {
        self.ticks += 1;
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

    pub fn take_input(&mut self) -> Option<Input> {
        let played = self.unacknowledged.iter().filter(|it| it.tick < self.ticks);
        let newest = played.clone().next_back().map(|it| it.number);
        let is_news = newest.is_some_and(|number| number > self.sent_command);
        let is_active = newest.is_some() || self.is_server_following;
        if !(is_news || is_active && self.ticks - self.sent_at >= SEND_EVERY) {
            return None;
        }
        self.sent_at = self.ticks;
        self.sent_command = newest.unwrap_or(self.sent_command);
        Some(Input {
            run: self.run,
            ticks: self.ticks,
            commands: played.copied().collect(),
        })
    }

    /// Takes the newest pose. It may be given again, when the owner's own state has moved on.
    pub fn judge(&mut self, pose: &Pose, corrected: Vec3) -> Verdict {
        if pose.run != self.run {
            return if self.has_commanded() {
                Verdict::Nothing
            } else {
                Verdict::Settle
            };
        }
        self.unacknowledged.retain(|it| it.number > pose.command);
        self.is_server_following = pose.status == Status::Following;
        let is_current = pose.command == self.command;
        match (pose.status, self.is_moving) {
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
                return Verdict::Error(pose.position - moment.uncorrected - corrected);
            }
        }
        Verdict::Nothing
    }
}
