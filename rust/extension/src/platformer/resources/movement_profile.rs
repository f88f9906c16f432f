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
    /// How quickly it speeds up and brakes on the ground. 0 is instant. Steering in the air always is.
    acceleration: f64, get_acceleration, set_acceleration, [range = (0.0, 200.0, 0.1, or_greater, suffix = "cells/s²")];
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
    /// Whether it drops down through one-way floors.
    can_drop_through: bool, is_able_to_drop_through, set_can_drop_through, [];

    group "Ladders and Platforms"
    /// Whether it uses ladders.
    can_climb_ladders: bool, is_able_to_climb_ladders, set_can_climb_ladders, [];
    /// Speed on a ladder.
    climb_speed: f64, get_climb_speed, set_climb_speed, [range = (0.1, 20.0, 0.01, or_greater, suffix = "cells/s")];
    /// Whether it uses moving platforms.
    can_ride_platforms: bool, is_able_to_ride_platforms, set_can_ride_platforms, [];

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
