//! `FlyingProfile`, the settings of a flyer.

use godot::prelude::*;
use surefoot_platformer::flight::FlightProfile;

use crate::support::sanitized::impl_sanitized;
use crate::support::settings::settings_resource;

settings_resource! {
    /// How a [FlyingAgent2D] moves.
    ///
    /// Lengths are in cells ([method NavGraph2D.get_effective_cell_size]), so one profile suits any
    /// tile size.
    class FlyingProfile(FlightProfile);

    group "Flying"
    /// Top speed, in any direction.
    fly_speed: f64, get_fly_speed, set_fly_speed, [range = (0.1, 30.0, 0.01, or_greater, suffix = "cells/s")];
    /// How quickly it speeds up, brakes and turns. 0 is instant. Where a wide turn would touch the
    /// terrain, it turns sharply anyway.
    acceleration: f64, get_acceleration, set_acceleration, [range = (0.0, 200.0, 0.1, or_greater, suffix = "cells/s²")];
    /// Whether it flies through one-way floors, from above too. Off goes round them.
    pass_through_one_way: bool, is_pass_through_one_way_enabled, set_pass_through_one_way, [];

    group "Body"
    /// The body's width, with [member FlyingAgent2D.fit_to_body] off.
    width: f64, get_width, set_width, [range = (0.1, 8.0, 0.01, or_greater, suffix = "cells")];
    /// The body's height, with [member FlyingAgent2D.fit_to_body] off.
    height: f64, get_height, set_height, [range = (0.1, 8.0, 0.01, or_greater, suffix = "cells")];

    impl {}
}

impl_sanitized!(FlyingProfile(FlightProfile));
