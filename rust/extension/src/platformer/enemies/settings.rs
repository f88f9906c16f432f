//! The resources that tune the behaviours.

use godot::prelude::*;
use surefoot_platformer::enemy::{
    Detection, Grouping, MeleeSettings, RangedSettings, SwoopSettings,
};

use crate::support::sanitized::impl_sanitized;
use crate::support::settings::settings_resource;

settings_resource! {
    /// When an enemy notices a target and gives it up, and how it patrols meanwhile.
    ///
    /// Lengths are in cells ([method NavGraph2D.get_effective_cell_size]), from feet to feet.
    class DetectionSettings(Detection);

    group "Detection"
    /// It notices a target that is this near.
    detection_range: f64, get_detection_range, set_detection_range, [range = (0.0, 40.0, 0.01, or_greater, suffix = "cells")];
    /// A target further off than this is out of range. Less than [member detection_range] counts as that.
    give_up_range: f64, get_give_up_range, set_give_up_range, [range = (0.0, 60.0, 0.01, or_greater, suffix = "cells")];
    /// Whether walls hide a target. One-way floors never do. Turn it off for an enemy that should keep
    /// lobbing shots over cover, or take long ways round.
    require_line_of_sight: bool, is_require_line_of_sight_enabled, set_require_line_of_sight, [];
    /// The width of the cone, about the way that its agent faces, in which it notices a target. 180 is
    /// blind behind. Once it has a target, it keeps track of it all round.
    view_angle: f64, get_view_angle, set_view_angle, [range = (0.0, 360.0, 0.1, degrees)];
    /// It gives up and goes home when the target has been out of range, unseen or unreachable for this long.
    memory_time: f64, get_memory_time, set_memory_time, [range = (0.0, 30.0, 0.01, or_greater, suffix = "s")];
    /// Above 0, it does not know where a target is that it cannot see. It goes to where it last saw it,
    /// looks about for this long, and only then goes home.
    search_time: f64, get_search_time, set_search_time, [range = (0.0, 30.0, 0.01, or_greater, suffix = "s")];

    group "Patrol"
    /// How far from home it wanders when it has no patrol points. 0 stands guard.
    patrol_radius: f64, get_patrol_radius, set_patrol_radius, [range = (0.0, 30.0, 0.01, or_greater, suffix = "cells")];
    /// The rest after each leg of a patrol.
    patrol_wait: f64, get_patrol_wait, set_patrol_wait, [range = (0.0, 10.0, 0.01, or_greater, suffix = "s")];
    /// The share of its speed at which it patrols.
    patrol_speed_scale: f64, get_patrol_speed_scale, set_patrol_speed_scale, [range = (0.05, 2.0, 0.01, or_greater)];

    impl {}
}

settings_resource! {
    /// How an enemy gets on with its allies: the bodies in its world that have a behaviour with the
    /// same `target_group`.
    ///
    /// Lengths are in cells ([method NavGraph2D.get_effective_cell_size]), from feet to feet. None of it
    /// changes an enemy that has no allies.
    class GroupSettings(Grouping);

    /// How far it keeps from its allies. Chasers line up, shooters take different firing positions, and
    /// flyers different perches. 0 lets them pile up.
    spacing: f64, get_spacing, set_spacing, [range = (0.0, 6.0, 0.01, or_greater, suffix = "cells")];
    /// How many attack one target at once, taking turns in the order in which they became ready.
    /// Meanwhile chasers wait just out of range, and shooters and flyers at their posts. With 0 it
    /// attacks whenever it can, and does not count toward the others' limit.
    max_attackers: i32, get_max_attackers, set_max_attackers, [range = (0.0, 16.0, 1.0, or_greater)];
    /// Whether it goes past the target to the side that has fewer allies, when there is a way.
    surround: bool, is_surround_enabled, set_surround, [];
    /// When it detects a target, the allies this near go for that target too, through walls as well.
    /// They do not pass the word on. 0 tells nobody.
    alert_radius: f64, get_alert_radius, set_alert_radius, [range = (0.0, 40.0, 0.01, or_greater, suffix = "cells")];

    impl {}
}

settings_resource! {
    /// How a [GroundChaser] attacks.
    ///
    /// Lengths are in cells ([method NavGraph2D.get_effective_cell_size]).
    class ChaserSettings(MeleeSettings);

    group "Attacking"
    /// How near the target's feet must be to its own. A target that it touches is always in range.
    attack_range: f64, get_attack_range, set_attack_range, [range = (0.0, 8.0, 0.01, or_greater, suffix = "cells")];
    /// From the start of an attack to the blow: the player's time to get away. It stands still
    /// for that, unless the target was already walking away.
    attack_windup: f64, get_attack_windup, set_attack_windup, [range = (0.0, 3.0, 0.01, or_greater, suffix = "s")];
    /// From one blow, hit or miss, to the start of the next attack. It keeps chasing meanwhile.
    attack_cooldown: f64, get_attack_cooldown, set_attack_cooldown, [range = (0.0, 10.0, 0.01, or_greater, suffix = "s")];

    group "Chasing"
    /// Scales its speed while it has a target. Jumps stay as they are.
    chase_speed_scale: f64, get_chase_speed_scale, set_chase_speed_scale, [range = (0.05, 3.0, 0.01, or_greater)];

    impl {}
}

settings_resource! {
    /// How a [FlyingChaser] attacks.
    ///
    /// Lengths are in cells ([method NavGraph2D.get_effective_cell_size]).
    class FlyerSettings(SwoopSettings);

    group "Perching"
    /// The height of the perch, from the target's feet to its own.
    hover_height: f64, get_hover_height, set_hover_height, [range = (0.0, 12.0, 0.01, or_greater, suffix = "cells")];
    /// How far the perch is to one side of the target: the flyer's own side, if that is free.
    hover_side_offset: f64, get_hover_side_offset, set_hover_side_offset, [range = (0.0, 12.0, 0.01, or_greater, suffix = "cells")];
    /// What it does when the target's shelter leaves no perch: one of the `COVER_` constants.
    cover_mode: i32, get_cover_mode, set_cover_mode, [enum = (ApproachLow = 0, WaitNearby = 1)];
    /// How near to the perch it must be to attack. Raise it if it never settles over a moving target.
    hover_tolerance: f64, get_hover_tolerance, set_hover_tolerance, [range = (0.0, 4.0, 0.01, or_greater, suffix = "cells")];

    group "Diving"
    /// How long it holds the perch before it dives: the player's warning.
    dive_windup: f64, get_dive_windup, set_dive_windup, [range = (0.0, 3.0, 0.01, or_greater, suffix = "s")];
    /// The speed of the dive, which goes straight to where the target was when it began, or to
    /// where it will be if it is walking away.
    dive_speed: f64, get_dive_speed, set_dive_speed, [range = (0.1, 60.0, 0.01, or_greater, suffix = "cells/s")];
    /// How far the dive carries on past the target, where the terrain leaves room.
    dive_overshoot: f64, get_dive_overshoot, set_dive_overshoot, [range = (0.0, 8.0, 0.01, or_greater, suffix = "cells")];
    /// A dive hits if the centres of the two bodies come this near, or if the bodies collide.
    hit_radius: f64, get_hit_radius, set_hit_radius, [range = (0.0, 4.0, 0.01, or_greater, suffix = "cells")];
    /// The rest at the end of a dive: the player's time to strike back.
    recover_time: f64, get_recover_time, set_recover_time, [range = (0.0, 10.0, 0.01, or_greater, suffix = "s")];

    impl {
        /// It looks for a perch nearer the ground and further out, and attacks sideways.
        #[constant]
        const COVER_APPROACH_LOW: i32 = SwoopSettings::APPROACH_LOW;
        /// It waits in the open beside the shelter, and attacks once the target is exposed.
        #[constant]
        const COVER_WAIT_NEARBY: i32 = SwoopSettings::WAIT_NEARBY;
    }
}

settings_resource! {
    /// Where a [RangedShooter] stands, and how it shoots.
    ///
    /// Lengths are in cells ([method NavGraph2D.get_effective_cell_size]), and ranges from feet to feet.
    class ShooterSettings(RangedSettings);

    group "Position"
    /// The nearest to the target that it chooses to stand, if it has the choice.
    min_range: f64, get_min_range, set_min_range, [range = (0.0, 30.0, 0.01, or_greater, suffix = "cells")];
    /// The furthest that it shoots from. Keep it under [member DetectionSettings.give_up_range].
    max_range: f64, get_max_range, set_max_range, [range = (0.1, 40.0, 0.01, or_greater, suffix = "cells")];
    /// A target this near drives it to a more distant position. Cornered, it keeps firing. 0 never retreats.
    retreat_distance: f64, get_retreat_distance, set_retreat_distance, [range = (0.0, 20.0, 0.01, or_greater, suffix = "cells")];

    group "Firing"
    /// How far above the feet shots start, unless [member RangedShooter.muzzle] is set.
    muzzle_height: f64, get_muzzle_height, set_muzzle_height, [range = (0.0, 6.0, 0.01, or_greater, suffix = "cells")];
    /// From the start of an attack to the shot: the player's warning.
    aim_windup: f64, get_aim_windup, set_aim_windup, [range = (0.0, 3.0, 0.01, or_greater, suffix = "s")];
    /// From one shot to the start of the next attack.
    fire_cooldown: f64, get_fire_cooldown, set_fire_cooldown, [range = (0.0, 10.0, 0.01, or_greater, suffix = "s")];
    /// Aims at where the target's velocity will take it, rather than at where it is.
    lead_target: bool, is_lead_target_enabled, set_lead_target, [];

    group "Projectile"
    /// How shots fly: one of the `TRAJECTORY_` constants.
    trajectory: i32, get_trajectory, set_trajectory, [enum = (Straight = 0, Arc = 1)];
    /// The speed of a straight shot, and the most that an arc is launched at.
    projectile_speed: f64, get_projectile_speed, set_projectile_speed, [range = (0.1, 60.0, 0.01, or_greater, suffix = "cells/s")];
    /// The pull on an arc. Its reach on level ground is about the speed squared over this.
    projectile_gravity: f64, get_projectile_gravity, set_projectile_gravity, [range = (0.0, 100.0, 0.01, or_greater, suffix = "cells/s²")];
    /// Takes the high arc when both are clear. Either way, it takes the other if one is blocked.
    prefer_high_arc: bool, is_prefer_high_arc_enabled, set_prefer_high_arc, [];
    /// A projectile is freed after this long. No shot is fired that would take longer.
    projectile_lifetime: f64, get_projectile_lifetime, set_projectile_lifetime, [range = (0.1, 20.0, 0.01, or_greater, suffix = "s")];

    impl {
        /// In a straight line.
        #[constant]
        const TRAJECTORY_STRAIGHT: i32 = RangedSettings::STRAIGHT;
        /// In an arc under [member projectile_gravity], which can clear a wall.
        #[constant]
        const TRAJECTORY_ARC: i32 = RangedSettings::ARC;
    }
}

impl_sanitized!(DetectionSettings(Detection));
impl_sanitized!(GroupSettings(Grouping));
impl_sanitized!(ChaserSettings(MeleeSettings));
impl_sanitized!(FlyerSettings(SwoopSettings));
impl_sanitized!(ShooterSettings(RangedSettings));
