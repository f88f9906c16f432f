//! From input events to presses. Events only take note, and the next physics tick casts the rays.

use godot::classes::{
    Input, InputEvent, InputEventJoypadMotion, InputEventMouse, InputEventMouseButton,
    InputEventScreenDrag, InputEventScreenTouch, InputEventWithModifiers, InputMap,
};
use godot::global::{Key, MouseButton};
use godot::prelude::*;

use super::blockers::PointerBlockers;
use super::pick::Aim;
use super::{Clicker, InputState, Press};
use crate::topdown::body::Body;
use crate::topdown::checks::Checks;
use crate::topdown::convert::Vector;

/// A finger that moves further than this, in pixels, drags rather than taps.
const TAP_SLOP: f32 = 24.0;

/// The mouse or the finger.
#[derive(Default)]
pub struct Pointer {
    position: Option<Vector2>,
    pub is_held: bool,
    /// A stick sends an event for each change, so only the first past the dead zone is a press.
    is_axis_down: bool,
    /// Where a finger went down that may yet turn out to tap.
    tap: Option<Vector2>,
}

impl InputState {
    pub(super) fn release(&mut self) {
        self.press = self
            .press
            .take()
            .filter(|it| matches!(it, Press::Command(_)));
        self.pointer = Pointer {
            position: self.pointer.position,
            ..Pointer::default()
        };
    }
}

impl Clicker<'_> {
    /// Sees every event, since a release over a button still ends a hold.
    pub(super) fn observe(&mut self, event: &Gd<InputEvent>) {
        let is_real = event.get_device() != InputEvent::DEVICE_ID_EMULATION;
        let pointer = &mut self.pointer;
        match_class! { event.clone(),
            it @ InputEventMouse => pointer.position = Some(it.get_position()),
            it @ InputEventScreenDrag => if is_real && it.get_index() == 0 {
                pointer.position = Some(it.get_position());
                pointer.tap = pointer.tap.filter(|start| start.distance_to(it.get_position()) < TAP_SLOP);
            },
            it @ InputEventScreenTouch => if is_real && it.get_index() == 0 {
                pointer.position = Some(it.get_position());
                pointer.is_held &= it.is_pressed();
                pointer.tap = pointer.tap.filter(|_| it.is_released());
            } else if is_real {
                // A second finger makes it a gesture.
                pointer.tap = None;
            },
            _ => {},
        }
        if (self.pointer.is_held || self.pointer.is_axis_down)
            && self.command_state(event) == Some(false)
        {
            (self.pointer.is_held, self.pointer.is_axis_down) = (false, false);
        }
    }

    /// For an event that the UI has left.
    pub(super) fn take_event(&mut self, event: &Gd<InputEvent>) {
        self.observe(event);
        if let Ok(touch) = event.clone().try_cast::<InputEventScreenTouch>() {
            return self.take_touch(&touch);
        }
        if event.is_echo() || self.command_state(event) != Some(true) {
            return;
        }
        let is_axis = event.clone().try_cast::<InputEventJoypadMotion>().is_ok();
        if !(is_axis && std::mem::replace(&mut self.pointer.is_axis_down, true)) {
            let modifiers = event.clone().try_cast::<InputEventWithModifiers>();
            // The click that the engine makes of a touch stands for it.
            self.pointer.tap = None;
            self.click(modifiers.is_ok_and(|it| it.is_shift_pressed()), true);
        }
    }

    pub(super) fn is_blocked(&mut self, is_press: bool) -> bool {
        let node = self.node();
        let is_blocked = self.call_out(|| PointerBlockers::is_blocked(Some(node)));
        if is_blocked && is_press {
            self.log(|| "ignored, since a sibling blocks the pointer".into());
        }
        is_blocked
    }

    /// What the pointer is at now.
    pub(super) fn aim(&mut self) -> Option<Aim> {
        let viewport = self.node().get_viewport()?;
        let pointer = self
            .pointer
            .position
            .unwrap_or_else(|| viewport.get_mouse_position());
        if let Body::Bare2D(body) = Body::of(&self.node(), self.dimension())?.without_physics() {
            return Some(Aim::Point(
                (body.get_canvas_transform().affine_inverse() * pointer).to_core(),
            ));
        }
        let Some(camera) = viewport.get_camera_3d() else {
            self.complain(
                "camera",
                "it cannot tell what was clicked. Add a Camera3D to the viewport",
            );
            return None;
        };
        let from = camera.project_ray_origin(pointer).to_core();
        Some(Aim::Ray(
            from,
            from + camera.project_ray_normal(pointer).to_core() * self.properties().ray_distance,
        ))
    }

    /// A tap counts on release, so that a drag can pan the view. A hold has to begin at once.
    fn take_touch(&mut self, touch: &Gd<InputEventScreenTouch>) {
        if touch.get_index() != 0
            || touch.get_device() == InputEvent::DEVICE_ID_EMULATION
            || self.pointer.is_held
        {
            return;
        }
        if !touch.is_pressed() {
            if self
                .pointer
                .tap
                .take()
                .is_some_and(|it| it.distance_to(touch.get_position()) < TAP_SLOP)
                && !touch.is_canceled()
            {
                self.click(false, false);
            }
        } else if self.properties().hold_to_move {
            self.click(false, true);
        } else {
            self.pointer.tap = Some(touch.get_position());
        }
    }

    fn click(&mut self, has_shift: bool, is_held: bool) {
        if !self.is_blocked(true) {
            let is_queued = has_shift || Input::singleton().is_key_pressed(Key::SHIFT);
            self.press = self.aim().map(|aim| Press::Click { aim, is_queued });
            (self.pointer.is_held, self.steered_to) = (is_held, None);
        }
    }

    /// Whether the event presses or releases the command. None if it does neither.
    fn command_state(&mut self, event: &Gd<InputEvent>) -> Option<bool> {
        let action = self.properties().command_action;
        if !action.is_empty() {
            if InputMap::singleton().has_action(&action) {
                return event
                    .is_action(&action)
                    .then(|| !event.is_action_released(&action));
            }
            self.complain("action", format!("there is no action \"{action}\", so the right mouse button is used. Add it to the Input Map"));
        }
        let button = event.clone().try_cast::<InputEventMouseButton>().ok();
        button
            .filter(|it| it.get_button_index() == MouseButton::RIGHT)
            .map(|it| it.is_pressed())
    }
}
