//! `NavPath2D`, the answer to a path query.

use godot::prelude::*;
use surefoot_platformer::{Answer, LinkKind};

use crate::support::convert::points_to_engine;

/// A way through a level, from [method NavGraph2D.find_path] or a [NavAgent2D].
///
/// It is a copy: it does not change as the agent moves or the level is rebaked.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub struct NavPath2D {
    answer: Answer,
}

#[godot_api]
impl NavPath2D {
    /// Along the ground, slopes and lips included.
    #[constant]
    const LINK_WALK: i32 = LinkKind::Walk as i32;
    /// A jump, whether it lands higher or lower, with any moves that are made in the air.
    #[constant]
    const LINK_JUMP: i32 = LinkKind::Jump as i32;
    /// Off the end of a floor, at a walk or a dash, with any moves that are made in the air.
    #[constant]
    const LINK_FALL: i32 = LinkKind::Fall as i32;
    /// Down through a one-way floor.
    #[constant]
    const LINK_DROP: i32 = LinkKind::Drop as i32;
    /// Along a ladder.
    #[constant]
    const LINK_CLIMB: i32 = LinkKind::Climb as i32;
    /// On a moving platform.
    #[constant]
    const LINK_RIDE: i32 = LinkKind::Ride as i32;
    /// Along the ground, crouched.
    #[constant]
    const LINK_CROUCH: i32 = LinkKind::Crouch as i32;
    /// Onto a [NavSpring2D], and on to the landing after it.
    #[constant]
    const LINK_SPRING: i32 = LinkKind::Spring as i32;

    /// Through a [NavLink2D].
    #[constant]
    const LINK_CUSTOM: i32 = LinkKind::Custom as i32;
    /// Along a wall or a ceiling. A jump to or from one is a [constant LINK_JUMP], and letting go is a
    /// [constant LINK_FALL].
    #[constant]
    const LINK_CRAWL: i32 = LinkKind::Crawl as i32;

    /// Whether it reaches the goal. If not, it ends at the nearest spot that can be reached, or is
    /// empty where there was no floor to start from.
    #[func]
    fn is_complete(&self) -> bool {
        self.answer.is_complete()
    }

    /// Global positions of the feet: the start, each bend, take-off and landing, and the end.
    #[func]
    fn get_points(&self) -> PackedVector2Array {
        points_to_engine(&self.answer.path().points)
    }

    /// One `LINK_` constant for each pair of neighbouring points: entry 0 leads from point 0 to
    /// point 1.
    #[func]
    fn get_link_types(&self) -> PackedInt32Array {
        self.answer
            .path()
            .kinds
            .iter()
            .map(|kind| *kind as i32)
            .collect()
    }

    /// Seconds that it takes at full speed. Speeding up and braking add a little.
    #[func]
    fn get_duration(&self) -> f64 {
        self.answer.path().duration
    }
}

impl NavPath2D {
    pub fn wrap(answer: impl Into<Answer>) -> Gd<Self> {
        Gd::from_object(Self {
            answer: answer.into(),
        })
    }
}
