//! Settings as the user wrote them, in cells and seconds. The addon's resources document each field.

use crate::settings::{ABOVE_ZERO, Fault, Sanitizer, Settings, ZERO_OR_MORE, check_ranges};

/// How an enemy notices its target, and loses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detection {
    pub detection_range: f64,
    pub give_up_range: f64,
    pub require_line_of_sight: bool,
    pub view_angle: f64,
    pub memory_time: f64,
    pub search_time: f64,
    pub patrol_radius: f64,
    pub patrol_wait: f64,
    pub patrol_speed_scale: f64,
}

/// How an enemy gets on with its allies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grouping {
    pub spacing: f64,
    pub max_attackers: i32,
    pub surround: bool,
    pub alert_radius: f64,
}

/// How an enemy strikes at close range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeleeSettings {
    pub attack_range: f64,
    pub attack_windup: f64,
    pub attack_cooldown: f64,
    pub chase_speed_scale: f64,
}

/// How a flyer hovers and dives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SwoopSettings {
    pub hover_height: f64,
    pub hover_side_offset: f64,
    pub cover_mode: i32,
    pub hover_tolerance: f64,
    pub dive_windup: f64,
    pub dive_speed: f64,
    pub dive_overshoot: f64,
    pub hit_radius: f64,
    pub recover_time: f64,
}

/// How an enemy keeps its distance and shoots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RangedSettings {
    pub min_range: f64,
    pub max_range: f64,
    pub retreat_distance: f64,
    pub muzzle_height: f64,
    pub aim_windup: f64,
    pub fire_cooldown: f64,
    pub trajectory: i32,
    pub projectile_speed: f64,
    pub projectile_gravity: f64,
    pub prefer_high_arc: bool,
    pub projectile_lifetime: f64,
    pub lead_target: bool,
}

impl SwoopSettings {
    pub const APPROACH_LOW: i32 = 0;
    pub const WAIT_NEARBY: i32 = 1;
}

impl RangedSettings {
    pub const STRAIGHT: i32 = 0;
    pub const ARC: i32 = 1;
}

impl Default for Detection {
    fn default() -> Self {
        Self {
            detection_range: 8.0,
            give_up_range: 14.0,
            require_line_of_sight: true,
            view_angle: 360.0,
            memory_time: 3.0,
            search_time: 0.0,
            patrol_radius: 4.0,
            patrol_wait: 1.0,
            patrol_speed_scale: 0.5,
        }
    }
}

impl Default for Grouping {
    fn default() -> Self {
        Self {
            spacing: 1.0,
            max_attackers: 0,
            surround: true,
            alert_radius: 0.0,
        }
    }
}

impl Default for MeleeSettings {
    fn default() -> Self {
        Self {
            attack_range: 1.0,
            attack_windup: 0.3,
            attack_cooldown: 1.0,
            chase_speed_scale: 1.0,
        }
    }
}

impl Default for SwoopSettings {
    fn default() -> Self {
        Self {
            hover_height: 3.0,
            hover_side_offset: 2.0,
            cover_mode: Self::APPROACH_LOW,
            hover_tolerance: 0.6,
            dive_windup: 0.5,
            dive_speed: 12.0,
            dive_overshoot: 1.0,
            hit_radius: 1.0,
            recover_time: 0.8,
        }
    }
}

impl Default for RangedSettings {
    fn default() -> Self {
        Self {
            min_range: 4.0,
            max_range: 8.0,
            retreat_distance: 3.0,
            muzzle_height: 1.0,
            aim_windup: 0.5,
            fire_cooldown: 1.2,
            trajectory: Self::STRAIGHT,
            projectile_speed: 12.0,
            projectile_gravity: 15.0,
            prefer_high_arc: false,
            projectile_lifetime: 3.0,
            lead_target: false,
        }
    }
}

impl Settings for Detection {
    fn sanitize(&mut self, sanitizer: &mut Sanitizer) {
        check_ranges!(sanitizer, self,
            detection_range: ZERO_OR_MORE,
            give_up_range: ZERO_OR_MORE,
            view_angle: 0.0..=360.0,
            memory_time: ZERO_OR_MORE,
            search_time: ZERO_OR_MORE,
            patrol_radius: ZERO_OR_MORE,
            patrol_wait: ZERO_OR_MORE,
            patrol_speed_scale: 0.01..=100.0,
        );
        self.give_up_range = self.give_up_range.max(self.detection_range);
    }
}

impl Settings for Grouping {
    fn sanitize(&mut self, sanitizer: &mut Sanitizer) {
        check_ranges!(sanitizer, self,
            spacing: 0.0..=100.0,
            alert_radius: ZERO_OR_MORE,
        );
        let mut limit = f64::from(self.max_attackers);
        sanitizer.number("max_attackers", &mut limit, 0.0, ZERO_OR_MORE);
        self.max_attackers = limit as i32;
    }
}

impl Settings for MeleeSettings {
    fn sanitize(&mut self, sanitizer: &mut Sanitizer) {
        check_ranges!(sanitizer, self,
            attack_range: ZERO_OR_MORE,
            attack_windup: ZERO_OR_MORE,
            attack_cooldown: ZERO_OR_MORE,
            chase_speed_scale: 0.0..=100.0,
        );
    }
}

impl Settings for SwoopSettings {
    fn sanitize(&mut self, sanitizer: &mut Sanitizer) {
        sanitizer.choice("cover_mode", &mut self.cover_mode);
        check_ranges!(sanitizer, self,
            hover_height: 0.0..=100.0,
            hover_side_offset: 0.0..=100.0,
            hover_tolerance: ZERO_OR_MORE,
            dive_windup: ZERO_OR_MORE,
            dive_speed: 0.01..=1000.0,
            dive_overshoot: 0.0..=100.0,
            hit_radius: ZERO_OR_MORE,
            recover_time: ZERO_OR_MORE,
        );
    }
}

impl Settings for RangedSettings {
    fn sanitize(&mut self, sanitizer: &mut Sanitizer) {
        sanitizer.choice("trajectory", &mut self.trajectory);
        check_ranges!(sanitizer, self,
            min_range: ZERO_OR_MORE,
            max_range: ABOVE_ZERO,
            retreat_distance: ZERO_OR_MORE,
            muzzle_height: 0.0..=100.0,
            aim_windup: ZERO_OR_MORE,
            fire_cooldown: ZERO_OR_MORE,
            projectile_speed: ABOVE_ZERO,
            projectile_gravity: ZERO_OR_MORE,
            projectile_lifetime: ABOVE_ZERO,
        );
        if self.min_range > self.max_range {
            sanitizer.report(Fault::Order("min_range", "max_range"));
            std::mem::swap(&mut self.min_range, &mut self.max_range);
        }
    }
}
