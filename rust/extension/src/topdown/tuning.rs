use godot::prelude::*;
use surefoot_topdown::tuning::Tuning;

use crate::support::settings::settings_resource;

settings_resource! {
    /// How a [ClickToMove] or a [ClickToMove2D] handles: speeding up, turning, falling and getting unstuck.
    ///
    /// Share one between units. An edit applies to all of them on the next tick. In 2D, a metre
    /// is 32 pixels and there is no gravity.
    class MovementTuning(Tuning);

    group "Handling"
    /// How quickly it speeds up, and brakes for the goal. 0 is instant.
    acceleration: f64, get_acceleration, set_acceleration, [range = (0.0, 200.0, 0.1, or_greater, suffix = "m/s²")];
    /// How quickly it turns to face the way that it walks. Turning never changes its route. 0 leaves
    /// the body's rotation to your own script.
    rotation_speed: f64, get_rotation_speed, set_rotation_speed, [range = (0.0, 2160.0, 1.0, or_greater, suffix = "°/s")];
    /// Pulls it down while it is off the ground. With 0 it keeps its height.
    gravity: f64, get_gravity, set_gravity, [range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s²")];

    group "Getting Unstuck"
    /// How long it pushes against something before it steps aside and asks for a new path.
    stuck_time: f64, get_stuck_time, set_stuck_time, [range = (0.05, 5.0, 0.01, or_greater, suffix = "s")];
    /// How often it does so at one obstacle, before it gives up with [constant ClickToMove.RESULT_STUCK].
    max_stuck_recoveries: i64, get_max_stuck_recoveries, set_max_stuck_recoveries, [range = (0.0, 10.0, 1.0, or_greater)];

    impl {}
}

impl MovementTuning {
    /// The numbers of `tuning`, unless one of them is bad.
    pub fn if_sound(tuning: &Gd<Self>) -> Option<Tuning> {
        let values = tuning.bind().values;
        Some(values).filter(|it| it.repaired(|_| {}) == values)
    }

    /// The numbers of `tuning`, or the defaults without one. A bad number reads as its default, with
    /// one warning in the name of the first `user` to meet it.
    pub fn checked(tuning: Option<&Gd<Self>>, user: impl Fn() -> Gd<Node>) -> Tuning {
        let Some(tuning) = tuning else {
            return Tuning::DEFAULT;
        };
        let values = tuning.bind().values;
        values.repaired(|name| {
            let message = format!("its tuning's {name} is negative or not finite, so the default is used. Set it to 0 or more");
            tuning.clone().bind_mut().warnings.once(&user(), name, message);
        })
    }
}
