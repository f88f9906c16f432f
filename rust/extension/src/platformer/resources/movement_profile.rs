//! `MovementProfile`, the settings of a walker.

use godot::classes::Engine;
use godot::prelude::*;
use surefoot_platformer::{Profile, gravity};

use crate::support::settings::settings_resource;

settings_resource! {
    /// How a [NavAgent2D] moves: what it can reach, and how fast.
    ///
    /// Lengths are in cells ([method NavGraph2D.get_effective_cell_size]), so one profile suits any
    /// tile size. Agents with equal profiles and bodies share one baked graph.
    class MovementProfile(Profile);

    group "Walking"
    /// Top sideways speed, on the ground and in the air.
    move_speed: f64, get_move_speed, set_move_speed, [range = (0.1, 30.0, 0.01, or_greater, suffix = "cells/s")];
    /// How quickly it speeds up on the ground. 0 is instant.
    acceleration: f64, get_acceleration, set_acceleration, [range = (0.0, 200.0, 0.1, or_greater, suffix = "cells/s²")];
    /// How quickly it stops on the ground, with no input. 0 means [member acceleration].
    deceleration in handling: f64, get_deceleration, set_deceleration, [range = (0.0, 200.0, 0.1, or_greater, suffix = "cells/s²")];
    /// The steepest slope that it walks. Steeper ones are walls, which it can only slide down.
    max_slope_degrees: f64, get_max_slope_degrees, set_max_slope_degrees, [range = (0.0, 80.0, 0.1, suffix = "°")];
    /// Lips up to this height are walked over without a jump.
    step_height: f64, get_step_height, set_step_height, [range = (0.0, 1.0, 0.01, or_greater, suffix = "cells")];

    group "Jumping and Falling"
    /// How far the feet can rise. Make it a little more than the highest ledge. Each jump uses only
    /// the height that it needs, and 0 never jumps.
    jump_height: f64, get_jump_height, set_jump_height, [range = (0.0, 16.0, 0.01, or_greater, suffix = "cells")];
    /// Stronger gravity makes jumps of the same height quicker, and so shorter.
    gravity: f64, get_gravity, set_gravity, [range = (1.0, 300.0, 0.1, or_greater, or_less, suffix = "cells/s²")];
    /// Multiplies [member gravity] on the way down.
    fall_gravity_scale: f64, get_fall_gravity_scale, set_fall_gravity_scale, [range = (0.1, 5.0, 0.01, or_greater)];
    /// The speed at which a fall stops speeding up.
    max_fall_speed: f64, get_max_fall_speed, set_max_fall_speed, [range = (0.1, 100.0, 0.1, or_greater, suffix = "cells/s")];
    /// No jump, fall or drop lands further than this below its start. Large values slow the bake.
    max_fall_height: f64, get_max_fall_height, set_max_fall_height, [range = (0.0, 100.0, 0.01, or_greater, suffix = "cells")];
    /// How quickly it steers in the air. 0 is instant. With less, long jumps take a run-up, and a
    /// landing takes room to brake.
    air_acceleration in handling: f64, get_air_acceleration, set_air_acceleration, [range = (0.0, 200.0, 0.1, or_greater, suffix = "cells/s²")];
    /// How quickly it loses sideways speed in the air, with no input. 0 means [member air_acceleration].
    air_deceleration in handling: f64, get_air_deceleration, set_air_deceleration, [range = (0.0, 200.0, 0.1, or_greater, suffix = "cells/s²")];
    /// The share of its upward speed that is kept when jump is released. With 1, every jump by input
    /// is full height.
    jump_cut in handling: f64, get_jump_cut, set_jump_cut, [range = (0.0, 1.0, 0.01)];
    /// Whether it drops down through one-way floors.
    can_drop_through: bool, is_able_to_drop_through, set_can_drop_through, [];

    group "Ladders and Platforms"
    /// Whether it uses ladders.
    can_climb_ladders: bool, is_able_to_climb_ladders, set_can_climb_ladders, [];
    /// Speed on a ladder.
    climb_speed: f64, get_climb_speed, set_climb_speed, [range = (0.1, 20.0, 0.01, or_greater, suffix = "cells/s")];
    /// Whether its jumps and falls may end on a ladder, and begin from one.
    can_grab_ladders in moves: bool, is_able_to_grab_ladders, set_can_grab_ladders, [];
    /// Whether it uses moving platforms.
    can_ride_platforms: bool, is_able_to_ride_platforms, set_can_ride_platforms, [];

    group "Air Jumps"
    /// Jumps that it can make in the air, also after walking off a ledge. Each replaces the vertical
    /// speed, and they come back on landing.
    air_jumps in moves: i64, get_air_jumps, set_air_jumps, [range = (0.0, 8.0, 1.0)];
    /// How far an air jump can rise. 0 means [member jump_height].
    air_jump_height in moves: f64, get_air_jump_height, set_air_jump_height, [range = (0.0, 16.0, 0.01, or_greater, suffix = "cells")];

    group "Walls and Ledges"
    /// How far it can rise by jumping off a solid wall that it touches in the air. 0 is off.
    wall_jump_height in moves: f64, get_wall_jump_height, set_wall_jump_height, [range = (0.0, 16.0, 0.01, or_greater, suffix = "cells")];
    /// The push away from the wall. 0 means [member move_speed].
    wall_jump_speed in moves: f64, get_wall_jump_speed, set_wall_jump_speed, [range = (0.0, 30.0, 0.01, or_greater, suffix = "cells/s")];
    /// How long that push lasts, with no steering. The longer it is, the less of one wall a jump climbs.
    wall_jump_lock in moves: f64, get_wall_jump_lock, set_wall_jump_lock, [range = (0.0, 1.0, 0.01, or_greater, suffix = "s")];
    /// The most that it falls at while it is pressed to a wall. 0 is off.
    wall_slide_speed in moves: f64, get_wall_slide_speed, set_wall_slide_speed, [range = (0.0, 30.0, 0.01, or_greater, suffix = "cells/s")];
    /// Whether it hangs from a solid ledge's corner that its top reaches, and pulls itself up.
    ledge_grab in moves: bool, is_ledge_grab_enabled, set_ledge_grab, [];
    /// How long it takes from grabbing a ledge to standing on it.
    ledge_climb_time in moves: f64, get_ledge_climb_time, set_ledge_climb_time, [range = (0.0, 2.0, 0.01, or_greater, suffix = "s")];

    group "Dashing"
    /// The length of a level dash with no gravity, from the ground or the air. 0 is off. A dash runs
    /// its full length unless a wall ends it, and leaves no vertical speed.
    dash_distance in moves: f64, get_dash_distance, set_dash_distance, [range = (0.0, 16.0, 0.01, or_greater, suffix = "cells")];
    /// Speed in a dash.
    dash_speed in moves: f64, get_dash_speed, set_dash_speed, [range = (0.1, 60.0, 0.01, or_greater, suffix = "cells/s")];
    /// Dashes that it can make in the air. They come back on landing.
    air_dashes in moves: i64, get_air_dashes, set_air_dashes, [range = (0.0, 8.0, 1.0)];
    /// The least time from the end of one dash to the start of the next.
    dash_cooldown in moves: f64, get_dash_cooldown, set_dash_cooldown, [range = (0.0, 3.0, 0.01, or_greater, suffix = "s")];

    group "Crouching"
    /// The body's height while it crouches through low tunnels. 0 is off.
    crouch_height in moves: f64, get_crouch_height, set_crouch_height, [range = (0.0, 4.0, 0.01, or_greater, suffix = "cells")];
    /// Speed while it crouches, up to [member move_speed].
    crouch_speed in moves: f64, get_crouch_speed, set_crouch_speed, [range = (0.1, 20.0, 0.01, or_greater, suffix = "cells/s")];

    group "Crawling"
    /// Whether it crawls on solid faces that are too steep to walk, and jumps from and to them. Its shape
    /// does not turn: turn its sprite by [method NavAgent2D.get_surface_normal].
    can_crawl_walls in crawl: bool, is_able_to_crawl_walls, set_can_crawl_walls, [];
    /// Whether it crawls under solid faces that overhang by 45° or more, jumps up to them and lets go.
    can_crawl_ceilings in crawl: bool, is_able_to_crawl_ceilings, set_can_crawl_ceilings, [];
    /// Speed on a wall or a ceiling.
    crawl_speed in crawl: f64, get_crawl_speed, set_crawl_speed, [range = (0.1, 20.0, 0.01, or_greater, suffix = "cells/s")];

    group "Path Choice"
    /// Added to the time of a path for each air jump, wall jump, dash or ledge grab in it, so that a
    /// plain jump is preferred. A dash along a floor is made only if it saves more than this.
    move_cost in moves: f64, get_move_cost, set_move_cost, [range = (0.0, 5.0, 0.01, or_greater, suffix = "s")];

    group "Body"
    /// The body's width where no shape is known: in [method NavGraph2D.find_path], and with
    /// [member NavAgent2D.fit_to_body] off.
    width: f64, get_width, set_width, [range = (0.1, 8.0, 0.01, or_greater, suffix = "cells")];
    /// The body's height where no shape is known. See [member width].
    height: f64, get_height, set_height, [range = (0.1, 8.0, 0.01, or_greater, suffix = "cells")];

    impl {
        /// Makes a profile from the constants of a character script, all in pixels and seconds.
        ///
        /// `jump_velocity` may have either sign. [member jump_height] becomes the height that it really
        /// reaches at the project's tick rate, which is a little less than the textbook's.
        #[func]
        fn from_pixels(cell_size: f64, speed: f64, jump_velocity: f64, gravity: f64) -> Gd<Self> {
            Self::converted(cell_size, speed, jump_velocity, gravity)
        }
    }
}

impl MovementProfile {
    pub fn of(values: Profile) -> Gd<Self> {
        let mut profile = Self::new_gd();
        profile.bind_mut().values = values;
        profile
    }

    /// Lets an agent tell of an edit without connecting to `changed`.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The numbers of `profile`, or the defaults without one. Bad numbers get one warning, in the
    /// name of the first `user` to meet them, however many share the profile.
    pub fn checked(profile: Option<&Gd<Self>>, user: &Gd<Node>) -> Option<Profile> {
        let Some(mut profile) = profile.cloned() else {
            return Some(Profile::DEFAULT);
        };
        let values = profile.bind().values;
        let result = values.check();
        if let Err(error) = &result {
            profile.bind_mut().warnings.once(user, error.setting, error);
        }
        result.ok().map(|()| values)
    }

    fn converted(cell_size: f64, speed: f64, jump_velocity: f64, gravity: f64) -> Gd<Self> {
        let mut profile = Self::new_gd();
        let dt = 1.0 / f64::from(Engine::singleton().get_physics_ticks_per_second());
        let values = Profile {
            move_speed: speed / cell_size,
            jump_height: gravity::jump_height(jump_velocity, gravity, dt) / cell_size,
            gravity: gravity / cell_size,
            ..Profile::DEFAULT
        };
        if cell_size > 0.0 && values.check().is_ok() {
            profile.bind_mut().values = values;
        } else {
            let text = format!(
                "MovementProfile.from_pixels({cell_size}, {speed}, {jump_velocity}, {gravity}) returns the \
                 default profile. Give it a cell size, speed and gravity above zero, all in pixels."
            );
            godot::global::push_warning(&[text.to_variant()]);
        }
        profile
    }
}
