//! A movement profile as the user wrote it, in cells and seconds.

use serde::{Deserialize, Serialize};

use crate::limits;

use super::crawl::Crawl;
use super::handling::Handling;
use super::moves::Moves;

/// Unchecked: [`crate::Walker::new`] checks it. The addon's `MovementProfile` documents each field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    pub move_speed: f64,
    pub acceleration: f64,
    pub jump_height: f64,
    pub gravity: f64,
    pub fall_gravity_scale: f64,
    pub max_fall_speed: f64,
    pub max_fall_height: f64,
    pub width: f64,
    pub height: f64,
    pub max_slope_degrees: f64,
    pub step_height: f64,
    pub can_drop_through: bool,
    pub can_climb_ladders: bool,
    pub climb_speed: f64,
    pub can_ride_platforms: bool,
    #[serde(default, skip_serializing_if = "Moves::is_default")]
    pub moves: Moves,
    #[serde(default, skip_serializing_if = "Crawl::is_default")]
    pub crawl: Crawl,
    #[serde(default, skip_serializing_if = "Handling::is_default")]
    pub handling: Handling,
}

/// A setting that is out of range.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the profile's {setting} is {value}. Set it {}", advice(*.min, *.max))]
pub struct ProfileError {
    pub setting: &'static str,
    pub value: f64,
    min: f64,
    max: f64,
}

impl Profile {
    pub const DEFAULT: Self = Self {
        move_speed: 5.0,
        acceleration: 40.0,
        jump_height: 3.25,
        gravity: 60.0,
        fall_gravity_scale: 1.0,
        max_fall_speed: 30.0,
        max_fall_height: 10.0,
        width: 0.8,
        height: 0.9,
        max_slope_degrees: 50.0,
        step_height: 0.25,
        can_drop_through: true,
        can_climb_ladders: true,
        climb_speed: 3.0,
        can_ride_platforms: true,
        moves: Moves::NONE,
        crawl: Crawl::NONE,
        handling: Handling::DEFAULT,
    };

    /// Names the first setting that is out of range. Infinity means "no limit" where that makes sense.
    pub fn check(&self) -> Result<(), ProfileError> {
        const LEAST: f64 = 0.01;
        let least_climb_speed = if self.can_climb_ladders { LEAST } else { 0.0 };
        let ranges = [
            ("move_speed", self.move_speed, LEAST, 1000.0),
            ("acceleration", self.acceleration, 0.0, f64::INFINITY),
            ("jump_height", self.jump_height, 0.0, limits::MAX_JUMP_REACH),
            ("gravity", self.gravity, LEAST, 100_000.0),
            ("fall_gravity_scale", self.fall_gravity_scale, LEAST, 100.0),
            ("max_fall_speed", self.max_fall_speed, LEAST, f64::INFINITY),
            ("max_fall_height", self.max_fall_height, 0.0, f64::INFINITY),
            ("width", self.width, LEAST, limits::MAX_BODY_SIZE),
            ("height", self.height, LEAST, limits::MAX_BODY_SIZE),
            ("max_slope_degrees", self.max_slope_degrees, 0.0, 80.0),
            ("step_height", self.step_height, 0.0, 4.0),
            ("climb_speed", self.climb_speed, least_climb_speed, 1000.0),
        ];
        match ranges
            .into_iter()
            .chain(self.moves.ranges())
            .chain([self.crawl.range()])
            .chain(self.handling.ranges())
            .find(|(_, value, min, max)| !(*min..=*max).contains(value))
        {
            Some((setting, value, min, max)) => Err(ProfileError {
                setting,
                value,
                min,
                max,
            }),
            None => Ok(()),
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::DEFAULT
    }
}

fn advice(min: f64, max: f64) -> String {
    if max.is_finite() {
        format!("between {min} and {max}")
    } else {
        format!("to {min} or more")
    }
}
