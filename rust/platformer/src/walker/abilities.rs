//! A walker's moves in the air, in pixels and ticks.

use super::handling::Control;
use super::profile::Profile;

/// The checked form of the [`crate::Moves`] that are made in the air. A height or distance of zero
/// means that the move is off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Abilities {
    /// What it has each time that it leaves the ground.
    pub charges: Charges,
    pub air_jump_height: f64,
    pub wall_jump_height: f64,
    pub wall_jump_speed: f64,
    /// At least one, which takes the body off the wall.
    pub wall_lock_ticks: u16,
    pub wall_slide_speed: f64,
    pub dash_distance: f64,
    pub dash_ticks: u16,
    /// From the end of one dash to the start of the next.
    pub dash_cooldown_ticks: u32,
    /// `None` if it grabs no ledges.
    pub ledge_climb_ticks: Option<u16>,
    /// Seconds added for each move.
    pub cost: f64,
}

/// The moves that are left until the next landing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Charges {
    pub air_jumps: u8,
    pub air_dashes: u8,
}

impl Abilities {
    pub fn of(profile: &Profile, cell: f64, dt: f64) -> Self {
        let moves = &profile.moves;
        let or = |value: f64, default: f64| if value > 0.0 { value } else { default } * cell;
        // The allowance keeps a tenth of a second from being rounded up to seven ticks of sixty.
        let ticks = |seconds: f64| (seconds / dt - 1e-6).ceil();
        let count = |count: i64, size: f64| if size > 0.0 { count as u8 } else { 0 };
        let air_jump_height = or(moves.air_jump_height, profile.jump_height);
        Self {
            charges: Charges {
                air_jumps: count(moves.air_jumps, air_jump_height),
                air_dashes: count(moves.air_dashes, moves.dash_distance),
            },
            air_jump_height,
            wall_jump_height: moves.wall_jump_height * cell,
            wall_jump_speed: or(moves.wall_jump_speed, profile.move_speed),
            wall_lock_ticks: ticks(moves.wall_jump_lock).max(1.0) as u16,
            wall_slide_speed: moves.wall_slide_speed * cell,
            dash_distance: moves.dash_distance * cell,
            dash_ticks: ticks(moves.dash_distance / moves.dash_speed).max(1.0) as u16,
            dash_cooldown_ticks: ticks(moves.dash_cooldown) as u32,
            // No button stands for pulling itself up.
            ledge_climb_ticks: (moves.ledge_grab && profile.handling.control == Control::Body)
                .then(|| ticks(moves.ledge_climb_time) as u16),
            cost: moves.move_cost,
        }
    }

    /// Whether touching a wall starts a new arc.
    pub fn rebounds(&self) -> bool {
        self.wall_jump_height > 0.0 || self.wall_slide_speed > 0.0
    }

    pub fn can_dash(&self) -> bool {
        self.dash_distance > 0.0
    }

    pub fn needs_walls(&self) -> bool {
        self.rebounds() || self.can_dash() || self.ledge_climb_ticks.is_some()
    }

    pub fn has_any(&self) -> bool {
        self.needs_walls() || self.charges.air_jumps > 0
    }
}

impl Charges {
    pub fn count(self) -> u8 {
        self.air_jumps + self.air_dashes
    }

    /// Whether it has at least as many of each move.
    pub fn covers(self, other: Self) -> bool {
        self.air_jumps >= other.air_jumps && self.air_dashes >= other.air_dashes
    }
}
