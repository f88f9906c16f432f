//! Vertical motion, tick by tick. The bake and the follower both use this, and so agree exactly.
//!
//! A tick adds gravity to the speed and then moves, as a Godot character script does. That rises
//! less than v²/2g, by an amount that depends on the tick rate.

/// Pixels and seconds, with y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gravity {
    pub rising: f64,
    pub falling: f64,
    pub max_fall_speed: f64,
}

impl Gravity {
    /// The vertical speed for a tick of `dt` seconds that follows one at `speed`.
    pub fn pull(self, speed: f64, dt: f64) -> f64 {
        let gravity = if speed < 0.0 {
            self.rising
        } else {
            self.falling
        };
        (speed + gravity * dt).min(self.max_fall_speed)
    }

    /// The speed, negative, from which [`Self::pull`] peaks exactly `height` up.
    pub fn launch_speed(self, height: f64, dt: f64) -> f64 {
        let loss = self.rising * dt;
        let ticks = (((1.0 + 8.0 * height / (loss * dt)).sqrt() - 1.0) / 2.0)
            .ceil()
            .max(1.0);
        -(height / (ticks * dt) + loss * (ticks + 1.0) / 2.0)
    }

    /// About how long it takes to rise by `height` and come down by `descent`.
    pub fn air_time(self, height: f64, descent: f64) -> f64 {
        let speeding_up = descent.min(self.max_fall_speed.powi(2) / (2.0 * self.falling));
        (2.0 * height / self.rising).sqrt()
            + (2.0 * speeding_up / self.falling).sqrt()
            + (descent - speeding_up) / self.max_fall_speed
    }
}

/// How far a jump at `speed`, of either sign, really rises.
pub fn jump_height(speed: f64, gravity: f64, dt: f64) -> f64 {
    let ticks = (speed.abs() / (gravity * dt)).floor();
    dt * ticks * (speed.abs() - gravity * dt * (ticks + 1.0) / 2.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_jump_rises_as_far_as_it_does_in_godot() {
        for (rate, measured) in [(30.0, 41.0), (60.0, 43.5), (120.0, 44.7)] {
            assert!((jump_height(-300.0, 980.0, 1.0 / rate) - measured).abs() < 0.05);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_solved_jump_peaks_at_the_height_asked_for(
            height in 0.01..500.0,
            rising in 100.0..5000.0,
            rate in 10.0..240.0,
        ) {
            let gravity = Gravity { rising, falling: rising * 2.0, max_fall_speed: 500.0 };
            let dt = 1.0 / rate;
            let mut speed = gravity.pull(gravity.launch_speed(height, dt), dt);
            let mut risen = 0.0;
            while speed < 0.0 {
                risen -= speed * dt;
                speed = gravity.pull(speed, dt);
            }
            prop_assert!((risen - height).abs() < 1e-6);
        }
    }
}
