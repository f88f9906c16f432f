//! `NavBallistics`, which aims shots for scripts.

use godot::prelude::*;
use surefoot_platformer::ballistics;

use crate::support::convert::{to_core, to_engine};
use crate::support::tick_rate;

/// The arc solver that a [RangedShooter] aims with, for your own scripts.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct NavBallistics;

#[godot_api]
impl NavBallistics {
    /// The velocity, of `max_speed` at most, that takes a projectile from `from` to `to` under
    /// `gravity`, all in pixels and seconds. It is zero when `to` is out of reach, which on level ground
    /// is about `max_speed * max_speed / gravity`. `high` asks for the lob rather than the flat shot.
    ///
    /// It is exact for an [EnemyProjectile2D], and for anything else that on each physics tick adds
    /// gravity to its velocity and then moves. It knows nothing of terrain.
    #[func]
    fn solve_arc(
        from: Vector2,
        to: Vector2,
        max_speed: f64,
        gravity: f64,
        #[opt(default = false)] high: bool,
    ) -> Vector2 {
        let tick = 1.0 / f64::from(tick_rate::get());
        let launch =
            ballistics::solve_arc(to_core(to) - to_core(from), max_speed, gravity, high, tick);
        launch
            .map(|it| to_engine(it.velocity))
            .filter(|it| it.is_finite())
            .unwrap_or_default()
    }
}
