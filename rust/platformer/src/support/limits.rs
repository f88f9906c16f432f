//! Sizes past which work is refused, so that no setting or file can hang the game or exhaust memory.

use std::ops::RangeInclusive;

/// Pixels from the origin. Further out, Godot's own positions are too coarse to stand on.
pub const MAX_COORDINATE: f64 = 4_000_000.0;
/// Pixels.
pub const CELL_SIZE: RangeInclusive<f64> = 1.0..=4096.0;
/// Chunks of 32 by 16 cells that hold an edge of the terrain.
pub const MAX_CHUNKS: usize = 100_000;
/// Cells, for a body's width and height.
pub const MAX_BODY_SIZE: f64 = 64.0;
/// Pixels between two agents.
pub const MAX_SPACING: f64 = 4096.0;
/// Cells that one jump may cover, upward or sideways.
pub const MAX_JUMP_REACH: f64 = 128.0;
/// Cells. Longer falls are not planned, whatever the profile allows.
pub const MAX_FALL: f64 = 1000.0;
/// Cells that a planned fall may drift sideways.
pub const MAX_DRIFT: f64 = 256.0;
/// Seconds in the air.
pub const MAX_AIR_TIME: f64 = 20.0;
/// Air jumps, and also air dashes, between two landings.
pub const MAX_AIR_MOVES: u8 = 8;
/// Seconds that a dash, a ledge climb or the lock after a wall jump may take.
pub const MAX_MOVE_TIME: f64 = 5.0;
/// Seconds from leaving the ground to landing, over all the moves and springs between.
pub const MAX_SEQUENCE_TIME: f64 = 60.0;
/// Cells a second that a spring may give.
pub const MAX_LAUNCH_SPEED: f64 = 1000.0;
/// Stops of one moving platform.
pub const MAX_STOPS: usize = 256;
/// Seconds that a moving platform's cycle may take.
pub const MAX_CYCLE_TIME: f64 = 1e6;
/// Seconds: the longest cycle that can be learned.
pub const MAX_LEARN_PERIOD: f64 = 300.0;

/// Cells that a ladder may be high or wide.
pub const MAX_LADDER_SIZE: f64 = 10_000.0;
/// Goals that one agent may have waiting.
pub const MAX_QUEUED_GOALS: usize = 1024;
/// Walkers in one swarm.
pub const MAX_WALKERS: usize = 250_000;
/// Cells. An agent that is told to flee further goes this far.
pub const MAX_FLEE_DISTANCE: f64 = 1000.0;
/// Physics ticks a second.
pub const TICK_RATE: RangeInclusive<u32> = 1..=1000;
/// Bytes of snapshot text.
pub const MAX_SNAPSHOT_SIZE: usize = 256 << 20;
/// Zones in one graph's level.
pub const MAX_ZONES: usize = 4096;
/// What a zone may multiply time by.
pub const COST_SCALE: RangeInclusive<f64> = 1.0..=1000.0;
/// Cells that a graph's bounds may be high or wide.
pub const MAX_ROOM_SIZE: f64 = 100_000.0;
