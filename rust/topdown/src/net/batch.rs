//! Many units in one packet.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::{Input, MAX_PACKET, Message, Pose, Status, Update};
use crate::mover::Outcome;
use crate::space::Quat;

/// The bytes of a packet that its entries may take.
pub(super) const PAYLOAD: usize = MAX_PACKET - 32;
/// How coarse the position of a moving unit is.
pub(super) const POSITION_STEP: f64 = 1.0 / 256.0;
const YAW_STEP: f64 = TAU / 256.0;
const STATUSES: [Status; 8] = [
    Status::Idle,
    Status::Following,
    Status::Overruled,
    Status::Ended(Outcome::Arrived),
    Status::Ended(Outcome::Partial),
    Status::Ended(Outcome::Unreachable),
    Status::Ended(Outcome::Stuck),
    Status::Ended(Outcome::Cancelled),
];
const HELD: u8 = 8;
const SUSPENDED: u8 = 16;

/// What an owner says of one unit, beside its count of ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// The server has acknowledged every command. This one goes without saying.
    Nothing,
    /// The commands up to this number went up in earlier packets.
    Sent(u32),
    Input(Input),
}

/// An owner's count of ticks, with its reports on a range of units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputBatch {
    pub ticks: u32,
    /// It speaks for all of the owner's units with these handles, so one lost packet of several
    /// confirms nothing wrongly.
    pub handles: RangeInclusive<u32>,
    /// By rising handle.
    reports: Vec<(u32, Report)>,
}

/// The coarse poses of moving units, for one peer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoseBatch {
    serial: u32,
    /// The run and the ticks that those of the entries are relative to.
    base: (u32, u32),
    entries: Vec<PackedPose>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PackedPose {
    handle: u32,
    teleports: u32,
    position: [i32; 3],
    rotation: PackedRotation,
    /// The status, and the flags above it.
    state: u8,
    audience: Audience,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum PackedRotation {
    Yaw(u8),
    Tilted([f32; 4]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Audience {
    Watcher { hops: u32 },
    Owner { run: i32, ticks: i32, command: u32 },
}

impl InputBatch {
    /// Takes the reports by rising handle.
    pub fn packets(ticks: u32, mut reports: Vec<(u32, Report)>) -> Vec<Message> {
        reports.retain(|it| it.1 != Report::Nothing);
        let mut chunks = in_packets(reports);
        if chunks.is_empty() {
            chunks.push(Vec::new());
        }
        let starts: Vec<_> = chunks.iter().skip(1).map(|it| it[0].0).collect();
        let ends = starts
            .iter()
            .map(|it| it.saturating_sub(1))
            .chain([u32::MAX]);
        let ranges = [0].into_iter().chain(starts.iter().copied()).zip(ends);
        let batch = |(reports, (first, last))| {
            Message::Inputs(Self {
                ticks,
                handles: first..=last,
                reports,
            })
        };
        chunks.into_iter().zip(ranges).map(batch).collect()
    }

    /// None if it does not speak for that unit.
    pub fn report_on(&self, handle: u32) -> Option<&Report> {
        let found = self.reports.binary_search_by_key(&handle, |it| it.0);
        self.handles
            .contains(&handle)
            .then(|| found.map_or(&Report::Nothing, |it| &self.reports[it].1))
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_valid =
            |report: &Report| !matches!(report, Report::Input(input) if !input.is_valid());
        !self.handles.is_empty()
            && self.reports.is_sorted_by(|a, b| a.0 < b.0)
            && self.reports.iter().all(|it| is_valid(&it.1))
    }
}

impl PoseBatch {
    /// Takes each unit's handle and pose, and whether the packets are for its owner.
    pub fn packets(serial: u32, poses: &[(u32, Pose, bool)]) -> Vec<Message> {
        let base = poses
            .iter()
            .find(|it| it.2)
            .map_or((0, 0), |it| (it.1.run, it.1.ticks));
        let pack = |&(handle, pose, is_owner): &(u32, Pose, bool)| PackedPose {
            handle,
            teleports: pose.teleports,
            position: (pose.position / POSITION_STEP).round().as_ivec3().into(),
            rotation: PackedRotation::of(pose.rotation),
            state: STATUSES
                .iter()
                .position(|&it| it == pose.status)
                .unwrap_or(0) as u8
                | if pose.is_held { HELD } else { 0 }
                | if pose.is_suspended { SUSPENDED } else { 0 },
            audience: if is_owner {
                Audience::Owner {
                    run: pose.run.wrapping_sub(base.0) as i32,
                    ticks: pose.ticks.wrapping_sub(base.1) as i32,
                    command: pose.command,
                }
            } else {
                Audience::Watcher { hops: pose.hops }
            },
        };
        let chunks = in_packets(poses.iter().map(pack).collect()).into_iter();
        chunks
            .map(|entries| {
                Message::Poses(Self {
                    serial,
                    base,
                    entries,
                })
            })
            .collect()
    }

    /// Each with its unit's handle.
    pub fn poses(&self) -> impl Iterator<Item = (u32, Pose)> {
        self.entries.iter().map(|it| {
            let mut pose = Pose {
                serial: self.serial,
                teleports: it.teleports,
                position: IVec3::from(it.position).as_dvec3() * POSITION_STEP,
                rotation: match it.rotation {
                    PackedRotation::Yaw(steps) => {
                        Quat::from_rotation_y(f64::from(steps) * YAW_STEP)
                    }
                    PackedRotation::Tilted(parts) => Quat::from_array(parts.map(f64::from)),
                },
                status: STATUSES[usize::from(it.state) % STATUSES.len()],
                is_held: it.state & HELD != 0,
                is_suspended: it.state & SUSPENDED != 0,
                ..Pose::default()
            };
            match it.audience {
                Audience::Watcher { hops } => pose.hops = hops,
                Audience::Owner {
                    run,
                    ticks,
                    command,
                } => {
                    pose.run = self.base.0.wrapping_add_signed(run);
                    pose.ticks = self.base.1.wrapping_add_signed(ticks);
                    pose.command = command;
                }
            }
            (it.handle, pose)
        })
    }
}

impl PackedRotation {
    fn of(rotation: Quat) -> Self {
        if rotation.x.hypot(rotation.z) < 1e-4 {
            Self::Yaw((2.0 * rotation.y.atan2(rotation.w) / YAW_STEP).round() as i32 as u8)
        } else {
            Self::Tilted(rotation.as_quat().into())
        }
    }
}

/// As few messages as hold them all.
pub fn updates_in_packets(updates: Vec<Update>) -> Vec<Message> {
    in_packets(updates)
        .into_iter()
        .map(Message::Updates)
        .collect()
}

pub(super) fn size_of(value: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default()).unwrap_or(0)
}

fn in_packets<T: Serialize>(entries: Vec<T>) -> Vec<Vec<T>> {
    let mut packets: Vec<Vec<T>> = Vec::new();
    let mut room = 0;
    for entry in entries {
        let size = size_of(&entry);
        match packets.last_mut() {
            Some(packet) if size <= room => {
                packet.push(entry);
                room -= size;
            }
            _ => {
                packets.push(vec![entry]);
                room = PAYLOAD.saturating_sub(size);
            }
        }
    }
    packets
}
