//! `NavReach2D`, the answer to a question of reach.

use godot::prelude::*;
use surefoot_platformer::ReachMap;

use crate::support::convert::{points_to_engine, to_core, to_engine};

/// All that a body can get to from one place, from [method NavGraph2D.get_reach] or an agent.
///
/// It says which coins can be collected, and where one can get trapped. It is a copy: it does not
/// change as the agent moves or the level is rebaked.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NavReach2D {
    /// `None` if there was nowhere to start from.
    map: Option<Box<dyn ReachMap>>,
}

#[godot_api]
impl NavReach2D {
    /// Whether the body can get to `point` in time. For a walker, a point in the air counts if a jump
    /// from the floor below touches it, or one of the graph's jumps and falls passes through it.
    #[func]
    fn has_point(&self, point: Vector2) -> bool {
        self.get_time_to(point).is_finite()
    }

    /// The least seconds to `point` at full speed, or `INF` if [method has_point] is false. An agent's
    /// path may take a little longer, since it avoids needless jumps.
    #[func]
    fn get_time_to(&self, point: Vector2) -> f64 {
        let seconds = self.map.as_ref().and_then(|it| it.time_to(to_core(point)));
        seconds.unwrap_or(f64::INFINITY)
    }

    /// Whether the body can get to `point`, and from there back to the start, however long that takes.
    #[func]
    fn has_way_back(&self, point: Vector2) -> bool {
        (self.map.as_ref()).is_some_and(|it| it.has_way_back(to_core(point)))
    }

    /// Somewhere to stand, or for a flyer to hover, that is in reach. It follows the global `seed`. It
    /// is `Vector2.INF` if there was no floor to start from.
    #[func]
    fn get_random_point(&self) -> Vector2 {
        let point = (self.map.as_ref()).and_then(|it| it.random_point(&mut godot::global::randf));
        point.map_or(Vector2::INF, to_engine)
    }

    /// The floors and ladders in reach, as pairs of global points for [method CanvasItem.draw_multiline].
    /// A flyer has none.
    #[func]
    fn get_segments(&self) -> PackedVector2Array {
        let segments = self.map.as_ref().map(|it| it.segments());
        points_to_engine(segments.unwrap_or_default().as_flattened())
    }
}

impl NavReach2D {
    pub fn wrap(map: Option<Box<dyn ReachMap>>) -> Gd<Self> {
        Gd::from_object(Self { map })
    }
}

/// The warning for a limit that `get_reach` cannot use.
pub fn fault_of(max_seconds: f64) -> Option<String> {
    (max_seconds.is_nan() || max_seconds < 0.0)
        .then(|| format!("get_reach was given {max_seconds} seconds. Pass 0 or more, or INF"))
}
