//! `NavAgent2D`, as scripts and the inspector see it.

mod binding;
mod bodiless;
mod drive;
mod input;
mod motor;
mod rest;
mod up;

pub use rest::Sleep;

use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::classes::{INode, Shape2D};
use surefoot_platformer::agent::Walking;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::motor::{KinematicMotor, State};
use surefoot_platformer::{Graph, Path, PlatformState, ReachMap};

use super::class::prelude::*;
use super::crowd::Frame;
use super::{setup, tick};
use crate::platformer::graph::GraphStatus;
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::support::lenient::Table;
use crate::support::reentry::Reentrant;
use crate::support::warnings;
use binding::GraphBinding;
use motor::BodyMotor;

agent_class! {
    /// Moves its parent, a [CharacterBody2D], through a level that has a [NavGraph2D].
    ///
    /// Call [method move_to] or [method follow], and the body walks, jumps, drops, climbs and rides its way
    /// there. The agent applies gravity and calls `move_and_slide` itself, so the body's script should not.
    ///
    /// To have the body's own script move it instead, set [member control] to [constant CONTROL_INPUT].
    ///
    /// Under a plain [Node2D] or an [Area2D] it uses no physics, and moves the node through the baked
    /// terrain itself. The size is then that of the area's shapes, or else the profile's.
    ///
    /// Positions are global, in pixels, and mean the feet: the bottom centre of the body's shape. Down is
    /// away from the body's [member CharacterBody2D.up_direction], which may be along any axis.
    class NavAgent2D(MovementProfile);

    fields {
        /// The body's shape while it crouches: a rectangle, capsule, circle or convex polygon, which is put
        /// with its bottom centre at the feet. Empty cuts the body's own shape off at
        /// [member MovementProfile.crouch_height], which must be above 0 either way.
        #[export]
        crouch_shape: Option<Gd<Shape2D>>,
        /// What moves the body, as a `CONTROL_` constant.
        #[export(enum = (Body = 0, Input = 1))]
        #[var(set)]
        control: i32,
        /// With [constant CONTROL_INPUT], the Input Map actions that it presses, under the keys `left`,
        /// `right`, `up`, `down`, `jump` and `dash`. A player's script then needs no change. Without `up` it
        /// does not climb, without `down` it does not drop or crouch, and without `dash` it does not dash.
        ///
        /// It releases them when it stops, even in mid-air, and when it is paused or leaves the tree.
        #[export]
        #[var(set)]
        input_actions: Table,
        /// With [constant CONTROL_INPUT], a direction is only ever -1, 0 or 1, as on a keyboard. Turn it on
        /// for a controller that does not go at half speed for half a direction.
        #[export]
        #[var(get = is_digital_input_enabled)]
        digital_input: bool,
        /// With [constant CONTROL_INPUT], it drops through a floor by down and jump together, not down alone.
        #[export]
        #[var(get = is_drop_with_jump_enabled)]
        drop_with_jump: bool,
        pad: input::Pad,
    }

    impl {
        /// The agent moves the body.
        #[constant]
        const CONTROL_BODY: i32 = 0;
        /// The agent presses buttons, and the body's own script moves it. That script reads
        /// [method get_input_vector], or the actions in [member input_actions]. The profile must describe it;
        /// see [method calibrate].
        ///
        /// [method apply_knockback] then only suspends the agent, and the only links that it takes are
        /// those of [constant NavLink2D.KIND_SCRIPT]. It sets its own [member Node.process_physics_priority].
        #[constant]
        const CONTROL_INPUT: i32 = 1;

        /// Standing still.
        #[constant]
        const STATE_IDLE: i32 = State::Idle as i32;
        /// Moving along the ground.
        #[constant]
        const STATE_WALKING: i32 = State::Walking as i32;
        /// In the air, going up.
        #[constant]
        const STATE_JUMPING: i32 = State::Jumping as i32;
        /// In the air, coming down.
        #[constant]
        const STATE_FALLING: i32 = State::Falling as i32;
        /// On a ladder.
        #[constant]
        const STATE_CLIMBING: i32 = State::Climbing as i32;
        /// Waiting for a moving platform, or for another agent to move on.
        #[constant]
        const STATE_WAITING: i32 = State::Waiting as i32;
        /// On a moving platform.
        #[constant]
        const STATE_RIDING: i32 = State::Riding as i32;
        /// Not steering, after [method suspend] or [method apply_knockback].
        #[constant]
        const STATE_SUSPENDED: i32 = State::Suspended as i32;
        /// Crouched on the ground, whether it is moving or not.
        #[constant]
        const STATE_CROUCHING: i32 = State::Crouching as i32;
        /// Sliding down a wall that it faces, before it jumps or drops from it.
        #[constant]
        const STATE_WALL_SLIDING: i32 = State::WallSliding as i32;
        /// In a dash, on the ground or in the air.
        #[constant]
        const STATE_DASHING: i32 = State::Dashing as i32;
        /// Hanging from a ledge, or pulling itself up.
        #[constant]
        const STATE_HANGING: i32 = State::Hanging as i32;
        /// On a [NavLink2D].
        #[constant]
        const STATE_ON_LINK: i32 = State::OnLink as i32;
        /// On a wall or a ceiling, whether it is moving or not. See [member MovementProfile.can_crawl_walls].
        #[constant]
        const STATE_CRAWLING: i32 = State::Crawling as i32;

        /// Points away from the floor, wall or ceiling that it is on, and is its body's up in the air or on
        /// a ladder. To stand a sprite on that surface, set its rotation to this angle plus `PI / 2`.
        /// [method get_facing] is then the sprite's own left or right.
        #[func]
        fn get_surface_normal(&mut self) -> Vector2 {
            if self.check_thread("get_surface_normal") {
                self.surface_normal()
            } else {
                Vector2::UP
            }
        }

        /// It has begun a part of its path, of this [NavPath2D] `LINK_` type.
        #[signal]
        fn link_started(link_type: i32);
        /// It has left the ground in a jump.
        #[signal]
        fn jumped();
        /// It is back on the ground after a jump, fall, drop or knockback.
        #[signal]
        fn landed();
        /// It has jumped again in the air.
        #[signal]
        fn air_jumped();
        /// It has jumped off a wall, to the left (-1) or to the right (1).
        #[signal]
        fn wall_jumped(direction: i32);
        /// It has begun a dash, to the left (-1) or to the right (1).
        #[signal]
        fn dashed(direction: i32);
        /// It has caught hold of a ledge, and will pull itself up.
        #[signal]
        fn ledge_grabbed();
        /// [method calibrate] has ended. `profile` is null if it failed, with a warning, or was stopped.
        #[signal]
        fn calibrated(profile: Option<Gd<MovementProfile>>);

        #[func]
        fn set_control(&mut self, control: i32) {
            self.change_control(control);
        }

        #[func]
        fn set_input_actions(&mut self, actions: Table) {
            self.input_actions = actions;
            self.take_turn();
            self.shared.rebind_soon();
        }

        #[func]
        fn is_digital_input_enabled(&self) -> bool {
            self.digital_input
        }

        #[func]
        fn is_drop_with_jump_enabled(&self) -> bool {
            self.drop_with_jump
        }
    }
}

#[godot_api]
impl INode for NavAgent2D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if self.is_by_input() => self.take_turn(),
            NodeNotification::PAUSED | NodeNotification::DISABLED => self.lift_actions(),
            _ => {}
        }
        tick::on_notification(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.node();
        let (_, of_profile) =
            warnings::collect(|| MovementProfile::checked(self.profile.as_ref(), &node));
        let of_profile = of_profile.into_iter().map(|it| it.message);
        let of_shape = self.crouch_shape_fault().map(String::from);
        warnings::as_warnings(
            setup::mistakes(&node)
                .into_iter()
                .chain(of_profile)
                .chain(of_shape)
                .chain(self.up_fault().map(String::from))
                .chain(self.input_mistakes()),
        )
    }
}

impl AgentNode for NavAgent2D {
    type Locomotion = Walking;
    type Motor = BodyMotor;
    type BodilessMotor = KinematicMotor;
    type Binding = GraphBinding;
    type Map = GraphStatus;

    fn shared(&self) -> &Shared<Self> {
        &self.shared
    }

    fn shared_mut(&mut self) -> &mut Shared<Self> {
        self.shared.wake();
        &mut self.shared
    }

    fn binding_mut(&mut self) -> &mut GraphBinding {
        &mut self.binding
    }

    fn state_constant(state: State) -> i32 {
        state as i32
    }

    fn notice_up(&mut self) {
        self.turn_with_body();
    }

    fn update_binding(&mut self, delta: f64) -> GraphStatus {
        self.rebind_if_due(delta)
    }

    fn drive(&mut self, status: &GraphStatus, frame: Frame) {
        self.move_body(status, frame);
    }

    fn drive_bodiless(&mut self, status: &GraphStatus, frame: Frame) {
        self.move_bodiless(status, frame);
    }

    fn is_by_input(&self) -> bool {
        self.control == Self::CONTROL_INPUT
    }

    fn drive_by_input(&mut self, status: &GraphStatus, frame: Frame) {
        self.press_buttons(status, frame);
    }

    fn release_input(&mut self, is_stop: bool) {
        if is_stop {
            self.stop_pressing();
        } else {
            self.release_buttons();
        }
    }

    fn has_short_ticks(&self) -> bool {
        match &self.shared.motor {
            Some(motor) => motor.rest.is_resting() && !self.shared.core.has_order(),
            None => self.shared.bodiless.is_some() && self.binding.handle.is_some(),
        }
    }

    fn sleep(&self) -> Option<Sleep> {
        let motor = self.shared.motor.as_ref()?;
        (self.shared.core.is_dormant()).then(|| motor.rest.sleep(motor.node()))?
    }

    fn path_to_draw(&mut self, status: &GraphStatus) -> Option<(Path, f64)> {
        match status {
            GraphStatus::Ready(graph) if self.debug_draw => {
                Some((self.path(graph, true), graph.terrain().cell_size()))
            }
            _ => None,
        }
    }

    fn current_path(&mut self) -> Path {
        self.graph_in_use()
            .map(|graph| self.path(&graph, false))
            .unwrap_or_default()
    }

    fn remaining_time(&mut self) -> Option<f64> {
        let graph = self.graph_in_use().or_else(|| self.graph_now())?;
        let (path, platforms) = (self.path(&graph, false), self.platforms(&graph));
        Some((self.shared.core).remaining_time(
            &graph,
            &platforms,
            &path,
            self.shared.speed_scale() * self.shared.core.shared_pace(),
        ))
    }

    fn reach(&mut self, max_seconds: f64) -> Option<Box<dyn ReachMap>> {
        let graph = self.graph_now()?;
        let platforms = self.platforms(&graph);
        Some(Box::new((self.shared.core).reach(
            &graph,
            &platforms,
            self.feet(),
            max_seconds,
        )?))
    }

    fn path_to(&mut self, to: Vec2) -> Option<Path> {
        let graph = self.graph_toward(to)?;
        let platforms = self.platforms(&graph);
        Some(
            self.shared
                .core
                .find_path(&graph, &platforms, self.feet(), to, false),
        )
    }
}

impl NavAgent2D {
    fn path(&mut self, graph: &Arc<Graph>, every_tick: bool) -> Path {
        let platforms = self.platforms(graph);
        self.shared.core.path(
            graph,
            &platforms,
            self.feet(),
            self.shared.target.read().map(|target| target.feet),
            every_tick,
        )
    }

    /// Where the graph's platforms are now.
    fn platforms(&mut self, graph: &Graph) -> Arc<[PlatformState]> {
        let has_any = !graph.terrain().platforms().is_empty();
        let Some(platforms) = self
            .binding
            .handle
            .as_ref()
            .filter(|_| has_any)
            .map(|handle| handle.platforms.clone())
        else {
            return Arc::default();
        };
        let delta = self.base().get_physics_process_delta_time();
        // A platform's script may run.
        self.call_out(|| platforms.now(graph.terrain(), delta))
    }
}
