//! What a walker can do besides walking, jumping and climbing.

use serde::{Deserialize, Serialize};

use crate::limits;

/// As the user wrote them, in cells and seconds. The addon's `MovementProfile` documents each field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Moves {
    pub air_jumps: i64,
    pub air_jump_height: f64,
    pub wall_jump_height: f64,
    pub wall_jump_speed: f64,
    pub wall_jump_lock: f64,
    pub wall_slide_speed: f64,
    pub dash_distance: f64,
    pub dash_speed: f64,
    pub air_dashes: i64,
    pub dash_cooldown: f64,
    pub ledge_grab: bool,
    pub ledge_climb_time: f64,
    pub crouch_height: f64,
    pub crouch_speed: f64,
    pub can_grab_ladders: bool,
    pub move_cost: f64,
}

impl Moves {
    pub const NONE: Self = Self {
        air_jumps: 0,
        air_jump_height: 0.0,
        wall_jump_height: 0.0,
        wall_jump_speed: 0.0,
        wall_jump_lock: 0.15,
        wall_slide_speed: 0.0,
        dash_distance: 0.0,
        dash_speed: 15.0,
        air_dashes: 1,
        dash_cooldown: 0.5,
        ledge_grab: false,
        ledge_climb_time: 0.3,
        crouch_height: 0.0,
        crouch_speed: 2.0,
        can_grab_ladders: false,
        move_cost: 0.25,
    };

    pub(super) fn is_default(&self) -> bool {
        *self == Self::NONE
    }

    /// Each setting's name and value, and the least and the most that it may be.
    pub(super) fn ranges(&self) -> [(&'static str, f64, f64, f64); 14] {
        const REACH: f64 = limits::MAX_JUMP_REACH;
        const TIME: f64 = limits::MAX_MOVE_TIME;
        let least_dash_speed = (self.dash_distance / TIME).min(1000.0);
        let least_crouch_speed = if self.crouch_height > 0.0 { 0.01 } else { 0.0 };
        [
            (
                "air_jumps",
                self.air_jumps as f64,
                0.0,
                limits::MAX_AIR_MOVES.into(),
            ),
            ("air_jump_height", self.air_jump_height, 0.0, REACH),
            ("wall_jump_height", self.wall_jump_height, 0.0, REACH),
            ("wall_jump_speed", self.wall_jump_speed, 0.0, 1000.0),
            ("wall_jump_lock", self.wall_jump_lock, 0.0, TIME),
            (
                "wall_slide_speed",
                self.wall_slide_speed,
                0.0,
                f64::INFINITY,
            ),
            ("dash_distance", self.dash_distance, 0.0, REACH),
            ("dash_speed", self.dash_speed, least_dash_speed, 1000.0),
            (
                "air_dashes",
                self.air_dashes as f64,
                0.0,
                limits::MAX_AIR_MOVES.into(),
            ),
            ("dash_cooldown", self.dash_cooldown, 0.0, 60.0),
            ("ledge_climb_time", self.ledge_climb_time, 0.0, TIME),
            (
                "crouch_height",
                self.crouch_height,
                0.0,
                limits::MAX_BODY_SIZE,
            ),
            (
                "crouch_speed",
                self.crouch_speed,
                least_crouch_speed,
                1000.0,
            ),
            ("move_cost", self.move_cost, 0.0, 1000.0),
        ]
    }
}

impl Default for Moves {
    fn default() -> Self {
        Self::NONE
    }
}
