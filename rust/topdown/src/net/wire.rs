//! What peers send each other.

use serde::{Deserialize, Serialize};

use crate::mover::{Goal, Outcome};
use crate::space::{self, Quat, Vec3};

/// In bytes. Longer packets are refused unread.
pub const MAX_PACKET: usize = 1024;
pub(super) const MAX_COMMANDS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// A client has the unit, and wants its poses.
    Hello,
    Input(Input),
    Pose(Pose),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Rises whenever the owner starts counting anew.
    pub run: u32,
    /// The ticks that the owner has finished. No order will be stamped with an earlier one.
    pub ticks: u32,
    /// Those that the server has not acknowledged, oldest first.
    pub commands: Vec<Command>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// Counts from 1.
    pub number: u32,
    pub tick: u32,
    /// None is a stop.
    pub goal: Option<Goal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub serial: u32,
    pub teleports: u32,
    pub position: Vec3,
    pub rotation: Quat,
    /// The owner's run, tick and last command that have led to this pose.
    pub run: u32,
    pub ticks: u32,
    pub command: u32,
    pub status: Status,
}

/// What has become of the owner's last command on the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Idle,
    Following,
    Ended(Outcome),
    /// The server has given the unit an order of its own since.
    Overruled,
}

impl Message {
    pub fn encode<'a>(&self, buffer: &'a mut [u8; MAX_PACKET]) -> Option<&'a [u8]> {
        postcard::to_slice(self, buffer).ok().map(|bytes| &*bytes)
    }

    /// None unless it is whole, and every number in it is finite and in range.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let bytes = Some(bytes).filter(|bytes| bytes.len() <= MAX_PACKET)?;
        postcard::from_bytes(bytes).ok().filter(Self::is_valid)
    }

    fn is_valid(&self) -> bool {
        match self {
            Self::Hello => true,
            Self::Input(input) => {
                let is_valid = |command: &Command| {
                    command.tick < input.ticks
                        && command
                            .goal
                            .is_none_or(|goal| space::is_in_world(goal.destination))
                };
                input.commands.len() <= MAX_COMMANDS && input.commands.iter().all(is_valid)
            }
            Self::Pose(pose) => space::is_in_world(pose.position) && pose.rotation.is_normalized(),
        }
    }
}
