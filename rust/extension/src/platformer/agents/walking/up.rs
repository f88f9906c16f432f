//! Which way is up for `NavAgent2D`: its body's `up_direction`, as the game has set it.

use godot::classes::character_body_2d::MotionMode;
use godot::prelude::*;
use surefoot_platformer::geometry::{Up, Vec2};
use surefoot_platformer::motor::State;

use super::NavAgent2D;
use crate::platformer::agents::node::AgentNode;
use crate::support::convert::{to_core, to_engine};

const OFF_AXIS: &str =
    "its body's up_direction is along no axis, and is not used. Point it up, down, left or right";

impl NavAgent2D {
    /// The one that it has, unless the game has set another that it can use.
    pub(super) fn body_up(&self) -> Up {
        let wanted = self.wanted_up().and_then(|it| Up::along(to_core(it)));
        wanted.unwrap_or(self.shared.core.up())
    }

    pub(super) fn up_fault(&self) -> Option<&'static str> {
        let wanted = self.wanted_up()?;
        Up::along(to_core(wanted)).is_none().then_some(OFF_AXIS)
    }

    /// Turns to the body's way up if that has changed, and gives up the graph that it has.
    pub(super) fn turn_with_body(&mut self) {
        if let Some(motor) = &mut self.shared.motor {
            motor.notice_up();
        }
        let old = self.shared.core.up();
        let Some(wanted) = self.wanted_up() else {
            return;
        };
        match Up::along(to_core(wanted)) {
            None => self.warn_once("up", OFF_AXIS),
            Some(up) if up != old => {
                let shared = &mut self.shared;
                shared.core.set_up(up);
                shared.stance.stand();
                shared.body_shape = shared.body_shape.take().map(|it| it.standing(up));
                shared.rebind_soon();
                let kept = &mut self.binding.former[old as usize];
                *kept = self.binding.handle.take().or(kept.take());
            }
            Some(_) => {}
        }
    }

    pub(super) fn surface_normal(&self) -> Vector2 {
        let core = &self.shared.core;
        let on_floor = || {
            self.floor_normal()
                .filter(|_| core.state() != State::Climbing)
        };
        let normal = core.face_normal().or_else(on_floor);
        to_engine(normal.unwrap_or_else(|| self.body_up().direction()))
    }

    fn floor_normal(&self) -> Option<Vec2> {
        match &self.shared.bodiless {
            Some(node) => {
                let body = Some(node.motor.body).filter(|it| it.on_floor)?;
                self.graph_in_use()?.floor_normal(body.feet)
            }
            None => {
                (self.body().filter(|it| it.is_on_floor())).map(|it| to_core(it.get_floor_normal()))
            }
        }
    }

    /// `None` with no body, and for a floating one, whose `up_direction` Godot hides and ignores.
    fn wanted_up(&self) -> Option<Vector2> {
        let (mode, up) = match &self.shared.motor {
            Some(motor) => motor.game_mode_and_up(),
            None if self.shared.bodiless.is_some() => return None,
            None => self
                .body()
                .map(|it| (it.get_motion_mode(), it.get_up_direction()))?,
        };
        (mode == MotionMode::GROUNDED).then_some(up)
    }
}
