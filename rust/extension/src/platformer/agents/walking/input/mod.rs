//! `NavAgent2D` with `CONTROL_INPUT`: it reads the body, and presses buttons for the game's controller.

mod actions;
mod calibrating;

use godot::classes::{CharacterBody2D, Engine, ProjectSettings};
use godot::prelude::*;
use surefoot_platformer::agent::Tick;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::input::{Buttons, Calibration};
use surefoot_platformer::motor::{Body, StepContext};
use surefoot_platformer::{Control, Crawl, Profile, Walker};

use super::NavAgent2D;
use super::drive::map_of;
use crate::platformer::agents::crowd::Frame;
use crate::platformer::agents::node::AgentNode;
use crate::platformer::agents::orders;
use crate::platformer::graph::GraphStatus;
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::platformer::scene::DEFAULT_CELL_SIZE;
use crate::support::convert::{to_core, to_engine};
use crate::support::reentry::Reentrant;
use actions::{Actions, Held};

const NO_CONTROLLER: &str = "CONTROL_INPUT needs a CharacterBody2D that a script moves. Make it a child of one, or set control to CONTROL_BODY";

/// How far from the body's priority it ticks, to be clear of the nodes of a state machine too.
const PRIORITY_GAP: i32 = 1000;

/// What it presses, and what it keeps from tick to tick in order to.
#[derive(Default)]
pub struct Pad {
    buttons: Buttons,
    was_jump_pressed: bool,
    actions: Actions,
    /// The hash of `input_actions` when they were read.
    actions_hash: Option<u32>,
    held: Held,
    /// The physics priority that the game had given the agent, while it has another.
    own_priority: Option<i32>,
    /// The profile that links have failed with, and its revision.
    tried_profile: Option<(InstanceId, u64)>,
    calibration: Option<Box<Calibration>>,
    measured: Option<Gd<MovementProfile>>,
}

#[godot_api(secondary)]
impl NavAgent2D {
    /// The direction that it presses in this tick, with [constant CONTROL_INPUT]. x is left and right,
    /// from -1 to 1. y is -1 to climb, and 1 to climb down, drop through a floor or crouch.
    #[func]
    fn get_input_vector(&self) -> Vector2 {
        to_engine(self.pad.buttons.direction)
    }

    /// Whether it holds jump in this tick. It lets go early for a low jump; see
    /// [member MovementProfile.jump_cut].
    #[func]
    fn is_jump_pressed(&self) -> bool {
        self.pad.buttons.jump
    }

    /// Whether it has pressed jump in this tick: on the ground, in the air or at a wall.
    #[func]
    fn is_jump_just_pressed(&self) -> bool {
        self.pad.buttons.jump && !self.pad.was_jump_pressed
    }

    /// Whether it has pressed dash in this tick. [method get_input_vector] has the direction.
    #[func]
    fn is_dash_just_pressed(&self) -> bool {
        self.pad.buttons.dash
    }
}

impl Pad {
    /// Whether the controller may have made the body's shape lower than it stands.
    pub fn is_crouching(&self) -> bool {
        self.buttons.crouch
    }

    pub fn is_calibrating(&self) -> bool {
        self.calibration.is_some()
    }
}

impl NavAgent2D {
    pub(super) fn change_control(&mut self, control: i32) {
        if ![Self::CONTROL_BODY, Self::CONTROL_INPUT].contains(&control) {
            let message = format!("control cannot be {control}. Set it to a CONTROL_ constant");
            self.warn_once("control", message);
        } else if control != self.control && self.check_thread("set_control") {
            self.control = control;
            orders::release_body(self);
            self.shared.core.forget_controller();
            self.binding.handle = None;
            self.take_turn();
            self.base_mut().update_configuration_warnings();
        }
    }

    /// Sets its place in the order of a physics tick. That is before the body, unless it presses
    /// actions: Godot reports those as just pressed only in the next tick, so it presses them at the end
    /// of the one before.
    pub(super) fn take_turn(&mut self) {
        if Engine::singleton().is_editor_hint() {
            return;
        }
        let now = self.base().get_physics_process_priority();
        let wanted = match self.body().filter(|_| self.is_by_input()) {
            Some(body) => {
                self.pad.own_priority.get_or_insert(now);
                let side = if self.input_actions.is_empty() { -1 } else { 1 };
                (body.get_physics_process_priority()).saturating_add(side * PRIORITY_GAP)
            }
            None => self.pad.own_priority.take().unwrap_or(now),
        };
        if wanted != now {
            self.base_mut().set_physics_process_priority(wanted);
        }
    }

    /// One tick.
    pub(super) fn press_buttons(&mut self, status: &GraphStatus, frame: Frame) {
        self.take_turn();
        self.notice_profile();
        let body = self.body().filter(|_| self.shared.body_shape.is_some());
        let body = body.map(|it| self.read(&it));
        let buttons = match body.filter(|it| it.feet.is_finite() && it.velocity.is_finite()) {
            Some(body) if self.pad.is_calibrating() => {
                self.take_measurements(&body, status, frame.delta)
            }
            Some(body) => self.choose_buttons(&body, status, frame),
            None => {
                if self.host().is_some() && self.body().is_none() {
                    self.warn_once("controller", NO_CONTROLLER);
                }
                self.cancel_calibration();
                self.shared.stand_by(frame.delta, false);
                Buttons::default()
            }
        };
        self.hold(buttons);
        self.announce_profile();
    }

    /// Releases all that it presses, and ends any calibration.
    pub(super) fn release_buttons(&mut self) {
        self.cancel_calibration();
        self.hold(Buttons::default());
    }

    /// After `stop`. Actions are released in the middle of a jump too, since a person may be taking over.
    pub(super) fn stop_pressing(&mut self) {
        if self.is_by_input() && self.check_thread("stop") {
            if !self.pad.actions.is_empty() && self.shared.core.is_committed() {
                self.shared.core.let_go();
            }
            if !self.shared.core.is_committed() {
                self.release_buttons();
            }
        }
    }

    /// Keeps a paused game's menus free of its actions. The next tick presses them again.
    pub(super) fn lift_actions(&mut self) {
        self.pad.held.change_to(Vec::new());
    }

    /// `profile` as far as its controller can be made to follow it.
    pub(super) fn playable(&self, mut profile: Profile) -> Profile {
        let Some(body) = self.body().filter(|_| self.is_by_input()) else {
            return profile;
        };
        profile.handling.control = match self.digital_input {
            true => Control::Keys,
            false => Control::Stick,
        };
        // There is no button for holding on to a wall.
        profile.crawl = Crawl::NONE;
        // Rounded, since the engine keeps the angle in single precision.
        let steepest = (f64::from(body.get_floor_max_angle()).to_degrees() * 100.0).round() / 100.0;
        profile.max_slope_degrees = profile.max_slope_degrees.min(steepest.max(0.0));
        let (actions, _) = Actions::read(&self.input_actions, |_| true);
        self.shared.core.playable(actions.limit(profile))
    }

    /// Its configuration warnings about playing by input.
    pub(super) fn input_mistakes(&self) -> Vec<String> {
        if !self.is_by_input() {
            return Vec::new();
        }
        // The editor's Input Map is its own.
        let is_in_project = |action: &StringName| {
            ProjectSettings::singleton().has_setting(&format!("input/{action}"))
        };
        let (_, mut mistakes) = Actions::read(&self.input_actions, is_in_project);
        if self.host().is_some() && self.body().is_none() {
            mistakes.push(NO_CONTROLLER.into());
        }
        mistakes
    }

    fn read(&self, body: &Gd<CharacterBody2D>) -> Body {
        let (on_floor, up) = (body.is_on_floor(), self.shared.core.up());
        Body {
            feet: up.to_frame(to_core(body.get_global_position()) + self.shared.feet_offset()),
            velocity: up.to_frame(to_core(body.get_velocity())),
            carry: match on_floor {
                true => up.to_frame(to_core(body.get_platform_velocity())),
                false => Vec2::ZERO,
            },
            on_floor,
            is_crouched: self.pad.is_crouching(),
        }
    }

    fn choose_buttons(&mut self, body: &Body, status: &GraphStatus, frame: Frame) -> Buttons {
        let map = map_of(status);
        let platforms = (map.graph().map(|graph| self.platforms(graph))).unwrap_or_default();
        let fallback;
        let walker = match map.graph() {
            Some(graph) => graph.walker(),
            None => {
                let spec = self.binding.handle.as_ref().map(|it| it.spec.clone());
                fallback = Walker::without_graph(spec, DEFAULT_CELL_SIZE);
                &fallback
            }
        };
        let tick = Tick {
            context: StepContext {
                dt: frame.delta,
                walker,
                speed_multiplier: self.shared.speed_scale().min(1.0),
                platforms: &platforms,
            },
            map,
            target: self.shared.target_in(frame),
        };
        let mut buttons = self.shared.core.press(body, &tick);
        buttons.jump |= buttons.drop && self.drop_with_jump;
        if let Some(mismatch) = self.shared.core.take_mismatch() {
            self.warn_once(mismatch.setting.unwrap_or("mismatch"), &mismatch);
            self.shared.rebind_soon();
        }
        buttons
    }

    /// Links that have failed get another chance with other numbers.
    fn notice_profile(&mut self) {
        let now = (self.profile.as_ref()).map(|it| (it.instance_id(), it.bind().revision()));
        if std::mem::replace(&mut self.pad.tried_profile, now) != now {
            self.shared.core.forgive_controller();
        }
    }

    fn hold(&mut self, buttons: Buttons) {
        let pad = &mut self.pad;
        pad.was_jump_pressed = std::mem::replace(&mut pad.buttons, buttons).jump;
        if buttons != Buttons::default() {
            self.read_actions();
        }
        let events = (self.pad.held).change_to(self.pad.actions.pressed_by(buttons));
        if let Some(body) = self.body().filter(|_| !events.is_empty()) {
            self.call_out(|| actions::deliver(&events, &body.upcast()));
        }
    }

    /// A script may have edited the dictionary in place.
    fn read_actions(&mut self) {
        let hash = Some(self.input_actions.hash_u32());
        if std::mem::replace(&mut self.pad.actions_hash, hash) != hash {
            let (actions, faults) = Actions::read(&self.input_actions, actions::is_mapped);
            self.pad.actions = actions;
            faults.iter().for_each(|it| self.warn_once(it, it));
        }
    }
}
