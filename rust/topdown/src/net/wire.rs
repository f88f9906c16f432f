//! What peers send each other.

use serde::{Deserialize, Serialize};

use super::{InputBatch, PoseBatch};
use crate::mover::Outcome;
use crate::order::Order;
use crate::space::{self, Quat, Vec3};
use crate::tuning::is_amount;

/// In bytes. Longer packets are refused unread.
pub const MAX_PACKET: usize = 1024;
pub(super) const MAX_COMMANDS: usize = 16;

/// One packet. The first two are addressed to one unit, by its key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// A client has the unit, and wants its poses.
    Hello,
    /// From an owner that has not yet been told the unit's handle.
    Input(Input),
    Inputs(InputBatch),
    Poses(PoseBatch),
    Updates(Vec<Update>),
}

/// All that a client needs to know of a unit. It is sent reliably.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// From the unit's path, which is the same on every peer.
    pub key: i64,
    /// The server's short name for the unit, which batches use.
    pub handle: u32,
    /// The sums of its flat and percent speed modifiers, if it has any.
    pub modifiers: Option<(f64, f64)>,
    pub pose: Pose,
}

/// An owner's commands to one unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Rises whenever the owner starts counting anew.
    pub run: u32,
    /// The ticks that the owner has finished. No order will be stamped with an earlier one.
    pub ticks: u32,
    /// Those that the server has not acknowledged, oldest first.
    pub commands: Vec<Command>,
}

/// An order, and the tick on which it was given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// Counts from 1.
    pub number: u32,
    pub tick: u32,
    pub order: Order,
}

/// Where the server has a unit, and why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Rises with time.
    pub serial: u32,
    pub teleports: u32,
    /// The links that it has crossed at once. Only those who watch jump for these.
    pub hops: u32,
    pub position: Vec3,
    pub rotation: Quat,
    /// The owner's run, tick and last command that have led to this pose.
    pub run: u32,
    pub ticks: u32,
    pub command: u32,
    pub status: Status,
    /// The server is moving or holding the unit in a way that its owner cannot predict.
    pub is_held: bool,
    pub is_suspended: bool,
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
        let (message, rest): (Self, _) = postcard::take_from_bytes(bytes).ok()?;
        (rest.is_empty() && message.is_valid()).then_some(message)
    }

    fn is_valid(&self) -> bool {
        match self {
            Self::Hello => true,
            Self::Input(input) => input.is_valid(),
            Self::Inputs(batch) => batch.is_valid(),
            Self::Poses(batch) => batch.poses().all(|it| it.1.is_valid()),
            Self::Updates(updates) => updates.iter().all(|it| {
                let (flat, percent) = it.modifiers.unwrap_or_default();
                it.pose.is_valid() && is_amount(flat.abs()) && is_amount(percent.abs())
            }),
        }
    }
}

impl Input {
    pub(super) fn is_valid(&self) -> bool {
        let is_valid = |it: &Command| it.tick < self.ticks && it.order.is_valid();
        self.commands.len() <= MAX_COMMANDS && self.commands.iter().all(is_valid)
    }
}

impl Pose {
    pub fn is_valid(&self) -> bool {
        space::is_in_world(self.position) && self.rotation.is_normalized()
    }
}
