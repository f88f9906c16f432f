//! From a press to an order. Events only take note, and the next physics tick casts the rays.

use crate::support::reentry::Reentrant;
use godot::classes::{
    CharacterBody3D, InputEvent, InputEventMouse, InputEventMouseButton, InputMap,
};
use godot::global::MouseButton;
use godot::prelude::*;

use super::approach::Approach;
use super::blockers::PointerBlockers;
use super::pick::{self, Intent, Ray};
use super::{ClickInput, REORDER_DISTANCE, REORDER_TIME};
use crate::support::optional::OptionalCallable;
use crate::support::warnings::label;
use crate::topdown::checks::Checks;
use crate::topdown::marker::MoveMarker3D;
use crate::topdown::mover::ClickToMove;
use crate::topdown::unit;

impl ClickInput {
    /// Sees every event, since a release over a button still ends a hold.
    pub(super) fn observe(&mut self, event: Gd<InputEvent>) {
        if let Ok(mouse) = event.clone().try_cast::<InputEventMouse>() {
            self.pointer = Some(mouse.get_position());
        }
        if self.is_held && event.is_released() && self.is_command(&event) {
            self.is_held = false;
        }
    }

    pub(super) fn take_press(&mut self, event: Gd<InputEvent>) {
        if event.is_pressed()
            && !event.is_echo()
            && self.is_command(&event)
            && !self.is_blocked(true)
        {
            self.is_held = true;
            (self.press, self.steered_to) = (self.ray(), None);
        }
    }

    pub(super) fn tick(&mut self) {
        let is_steering = self.hold_to_move && self.is_held && self.steered_to.is_some();
        if self.press.is_none() && self.approach.is_none() && !is_steering {
            return;
        }
        self.since_order += self.base().get_physics_process_delta_time();
        let (press, mut approach) = (self.press.take(), self.approach.take());
        let (Some(mut mover), Some(body)) =
            (ClickToMove::beside(self), unit::body_of(&self.base()))
        else {
            return;
        };
        let node = self.node();
        let reentrant = (self.keep_alive(), self.base_mut());
        let is_owner = mover.bind_mut().is_owner(&node);
        drop(reentrant);
        if !is_owner {
            return self.log(|| "ignored, since another peer owns the unit".into());
        }
        // A blocker may have taken the mouse on the very event that this node saw first.
        if let Some(ray) = press.filter(|_| !self.is_blocked(true)) {
            let target = body.is_instance_valid().then(|| self.target_on(ray, &body));
            let Some(target) =
                target.filter(|_| body.is_instance_valid() && mover.is_instance_valid())
            else {
                return;
            };
            match target {
                Some((target, intent)) => approach = Some(Approach::new(&target, intent, &mover)),
                None => match ray.cast(&body, self.ground_mask.0, None) {
                    Some(hit) => return self.move_on_ground(&mut mover, hit.position, true),
                    None => {
                        self.log(|| "did nothing, since the ray met no body on ground_mask".into())
                    }
                },
            }
        } else if is_steering {
            self.steer(&body, &mut mover);
        }
        if let Some(approach) =
            approach.filter(|_| body.is_instance_valid() && mover.is_instance_valid())
        {
            self.approach(approach, &body, mover);
        }
    }

    pub(super) fn order(&mut self, mover: &mut Gd<ClickToMove>, position: Vector3) {
        self.since_order = 0.0;
        let _reentrant = (self.keep_alive(), self.base_mut());
        mover
            .bind_mut()
            .move_to(position, OptionalCallable::none(), true);
    }

    pub(super) fn log(&self, text: impl FnOnce() -> String) {
        if self.debug_logs {
            godot_print!("ClickInput \"{}\": {}", label(&self.node()), text());
        }
    }

    pub(super) fn complain_of_call(&mut self, target: &Gd<Node3D>, method: &str) {
        let name = target.get_name();
        self.complain(
            method,
            format!(
                "{method} cannot be called on \"{name}\". Declare it with one argument, the unit"
            ),
        );
    }

    fn target_on(&mut self, ray: Ray, body: &Gd<CharacterBody3D>) -> Option<(Gd<Node3D>, Intent)> {
        let hit = ray.cast(
            body,
            self.click_mask.0,
            Some(&|area| pick::subject(area, body).is_some()),
        );
        let Some(collider) = hit.and_then(|it| it.node) else {
            self.log(|| "hit nothing on click_mask".into());
            return None;
        };
        let name = label(&collider);
        let target = pick::subject(&collider, body);
        let is_interactable = target.as_ref().is_some_and(|it| pick::is_interactable(it));
        let is_hostile = target.as_ref().is_some_and(|target| {
            let reentrant = (self.keep_alive(), self.base_mut());
            let answer = pick::is_hostile(target, body);
            drop(reentrant);
            answer.unwrap_or_else(|method| {
                self.complain_of_call(target, method);
                false
            })
        });
        self.log(|| {
            format!("hit \"{name}\", hostile: {is_hostile}, interactable: {is_interactable}")
        });
        let target =
            target.filter(|it| it.is_instance_valid() && (is_hostile || is_interactable))?;
        let (intent, verb) = if is_hostile {
            (Intent::Attack, "attack")
        } else {
            (Intent::Interact, "interact with")
        };
        self.log(|| format!("going to {verb} \"{}\"", target.get_name()));
        Some((target, intent))
    }

    fn steer(&mut self, body: &Gd<CharacterBody3D>, mover: &mut Gd<ClickToMove>) {
        if self.since_order < REORDER_TIME
            || mover.bind().core().is_busy()
            || self.is_blocked(false)
            || !body.is_instance_valid()
        {
            return;
        }
        let hit = self
            .ray()
            .and_then(|ray| ray.cast(body, self.ground_mask.0, None));
        let is_new = |position: &Vector3| {
            self.steered_to
                .is_some_and(|it| it.distance_to(*position) > REORDER_DISTANCE)
        };
        if let Some(position) = hit.map(|it| it.position).filter(is_new) {
            self.move_on_ground(mover, position, false);
        }
    }

    fn move_on_ground(&mut self, mover: &mut Gd<ClickToMove>, position: Vector3, is_press: bool) {
        self.steered_to = Some(position);
        self.order(mover, position);
        if is_press {
            self.log(|| format!("moving to {position}"));
        }
        if is_press && self.spawn_move_marker && self.base().is_inside_tree() {
            let node = self.node();
            let _reentrant = (self.keep_alive(), self.base_mut());
            MoveMarker3D::spawn(Some(node), position);
        }
        self.signals().move_ordered().emit(position);
    }

    fn is_command(&mut self, event: &Gd<InputEvent>) -> bool {
        let action = self.command_action.clone();
        if !action.is_empty() {
            if InputMap::singleton().has_action(&action) {
                return event.is_action(&action);
            }
            self.complain("action", format!("there is no action \"{action}\", so the right mouse button is used. Add it to the Input Map"));
        }
        event
            .clone()
            .try_cast::<InputEventMouseButton>()
            .is_ok_and(|it| it.get_button_index() == MouseButton::RIGHT)
    }

    fn is_blocked(&mut self, is_press: bool) -> bool {
        let node = self.node();
        let reentrant = (self.keep_alive(), self.base_mut());
        let is_blocked = PointerBlockers::is_blocked(Some(node));
        drop(reentrant);
        if is_blocked && is_press {
            self.log(|| "ignored, since a sibling blocks the pointer".into());
        }
        is_blocked
    }

    fn ray(&mut self) -> Option<Ray> {
        let viewport = self.base().get_viewport()?;
        let Some(camera) = viewport.get_camera_3d() else {
            self.complain(
                "camera",
                "it cannot tell what was clicked. Add a Camera3D to the viewport",
            );
            return None;
        };
        let pointer = self
            .pointer
            .unwrap_or_else(|| viewport.get_mouse_position());
        let from = camera.project_ray_origin(pointer);
        Some(Ray {
            from,
            to: from + camera.project_ray_normal(pointer) * self.ray_distance as f32,
        })
    }
}
