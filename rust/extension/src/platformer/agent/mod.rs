//! `NavAgent2D`, as scripts and the inspector see it.

mod body;
mod fitting;
mod quarry;
mod tick;

use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode};
use godot::prelude::*;
use surefoot_platformer::follow::{Agent, Outcome, State};
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::{Graph, Path};

use super::graph::NavGraph2D;
use super::movement_profile::MovementProfile;
use super::nav_path::NavPath2D;
use crate::support::complaints::Complaints;
use crate::support::convert::{to_core, to_engine};
use crate::support::node_ref::NodeRef;
use crate::support::overlay::Overlay;
use body::Controls;
use fitting::Fitting;
use quarry::Quarry;

/// Moves its parent, a [CharacterBody2D], through a level that has a [NavGraph2D].
///
/// Call [method move_to] or [method follow], and the body walks, jumps, falls and drops its way
/// there. The agent applies gravity and calls `move_and_slide` itself, so the body's script should not.
///
/// Positions are global, in pixels, and mean the feet: the bottom centre of the body's shape.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct NavAgent2D {
    /// Off hands the body back to the game, with no gravity and no movement. An order waits until
    /// it is on again.
    #[export]
    #[var(get = is_enabled, set)]
    #[init(val = true)]
    enabled: bool,
    /// How it moves. Empty uses the defaults. It can be swapped or edited at any time; a jump in
    /// progress ends on the old numbers.
    #[export]
    #[var(set)]
    profile: Option<Gd<MovementProfile>>,
    /// Empty finds the nearest graph in the same world.
    #[export]
    #[var(get, set)]
    graph: PhantomVar<Option<Gd<NavGraph2D>>>,
    /// Takes the outline and the feet from the body's collision shapes. Off takes the profile's box,
    /// with the feet at the body's origin, and then it is up to you that the two agree.
    #[export]
    #[var(get = is_fit_to_body, set)]
    #[init(val = true)]
    fit_to_body: bool,
    /// Scales the speed of walking and climbing. Jumps stay as they are, so they still land.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    speed_multiplier: f64,
    /// Draws the current path.
    #[export]
    #[var(get = is_debug_draw)]
    debug_draw: bool,

    pub(super) core: Agent,
    assigned_graph: NodeRef<NavGraph2D>,
    fitting: Fitting,
    controls: Option<Controls>,
    quarry: Quarry,
    overlay: Option<Overlay>,
    complaints: Complaints,
    base: Base<Node>,
}

#[godot_api]
impl INode for NavAgent2D {
    // Notifications rather than virtual methods, which an attached script would replace.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            NodeNotification::READY => {
                self.base_mut()
                    .set_physics_process_internal(!Engine::singleton().is_editor_hint());
            }
            NodeNotification::EXIT_TREE => self.let_go(),
            NodeNotification::UNPARENTED => self.fitting = Fitting::default(),
            _ => {}
        }
    }
}

#[godot_api]
impl NavAgent2D {
    /// At the goal, and at rest.
    #[constant]
    const RESULT_ARRIVED: i32 = Outcome::Arrived as i32;
    /// `accept_partial` was set, and it is as near to the goal as it can get.
    #[constant]
    const RESULT_PARTIAL: i32 = Outcome::Partial as i32;
    /// There is no path. It did not set out, or a rebake or a knockback cut the way.
    #[constant]
    const RESULT_UNREACHABLE: i32 = Outcome::Unreachable as i32;
    /// Something that is not in the graph blocked it, and it has run out of things to try.
    #[constant]
    const RESULT_STUCK: i32 = Outcome::Stuck as i32;
    /// [method stop] or [method teleport] ended the order, or the followed target was freed.
    #[constant]
    const RESULT_CANCELLED: i32 = Outcome::Cancelled as i32;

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
    /// Waiting for a moving platform.
    #[constant]
    const STATE_WAITING: i32 = State::Waiting as i32;
    /// On a moving platform.
    #[constant]
    const STATE_RIDING: i32 = State::Riding as i32;
    /// Not steering, after [method suspend] or [method apply_knockback].
    #[constant]
    const STATE_SUSPENDED: i32 = State::Suspended as i32;

    /// An order has ended, with one of the `RESULT_` constants. An order that a new one replaces
    /// ends without it.
    #[signal]
    fn move_finished(result: i32);
    /// [method get_state] has changed to this `STATE_` constant.
    #[signal]
    fn state_changed(state: i32);
    /// It has turned to face left (-1) or right (1).
    #[signal]
    fn facing_changed(direction: i32);
    /// It has begun a part of its path, of this [NavPath2D] `LINK_` type.
    #[signal]
    fn link_started(r#type: i32);
    /// It has left the ground in a jump.
    #[signal]
    fn jumped();
    /// It is back on the ground after a jump, fall, drop or knockback.
    #[signal]
    fn landed();

    /// Goes to `position`, and emits [signal move_finished] on a later tick.
    ///
    /// A point in the air means the floor below it, and one inside terrain the nearest floor within
    /// two cells. With `accept_partial`, it goes as near as it can to a goal that it cannot reach.
    /// An order given in mid-air takes effect on landing. Repeating one on every tick does no harm.
    #[func]
    fn move_to(&mut self, position: Vector2, #[opt(default = false)] accept_partial: bool) {
        self.is_finite("move_to", position.is_finite(), position);
        if self.core.move_to(to_core(position), accept_partial) {
            self.fitting.expire();
        }
    }

    /// Keeps going to the feet of `target`, or as near as it can get, and stops `distance` pixels
    /// short. The order ends only as [constant RESULT_CANCELLED].
    #[func]
    fn follow(&mut self, target: Option<Gd<Node2D>>, #[opt(default = 0.0)] distance: f64) {
        if target.is_none() {
            self.complaints.once(
                &self.node(),
                "target",
                "follow was given no target. Pass a Node2D",
            );
        }
        let distance = if self.is_finite("follow", distance.is_finite(), distance) {
            distance.max(0.0)
        } else {
            0.0
        };
        let is_same =
            self.core.is_following() && target.as_ref().is_some_and(|it| self.quarry.node.is(it));
        if !is_same {
            self.quarry.node = NodeRef::new(target.as_ref());
            self.fitting.expire();
        }
        self.core.follow(distance, is_same);
    }

    /// Whether the current order's target or position can be reached. False with no order.
    #[func]
    fn is_target_reachable(&mut self) -> bool {
        self.core
            .is_route_complete()
            .unwrap_or_else(|| self.current_path().is_complete)
    }

    /// Ends the order, emitting [signal move_finished] before it returns if there was one. A jump
    /// in progress still lands.
    #[func]
    fn stop(&mut self) {
        self.core.finish(Outcome::Cancelled);
        self.emit_events();
    }

    /// Puts the feet at `position`, at rest, and ends the order as [method stop] does.
    #[func]
    fn teleport(&mut self, position: Vector2) {
        if !self.is_finite("teleport", position.is_finite(), position) {
            return;
        }
        if let Some(mut body) = self.body() {
            self.measure(&body);
            let origin = to_engine(to_core(position) - self.feet_offset());
            // The body passes this on to its children, and so back to this node.
            let _reentrant = self.base_mut();
            body.set_global_position(origin);
            body.set_velocity(Vector2::ZERO);
            body.reset_physics_interpolation();
        }
        self.core.let_go();
        self.fitting.expire();
        self.stop();
    }

    /// Stops steering for `seconds`, or until [method resume] if that is negative. The order is
    /// kept, gravity still applies, and a jump in progress still lands. Of overlapping suspensions
    /// and knockbacks, the one that ends last counts.
    #[func]
    fn suspend(&mut self, #[opt(default = -1.0)] seconds: f64) {
        if self.is_finite("suspend", !seconds.is_nan(), seconds) {
            self.core.suspend(seconds);
            self.emit_events();
        }
    }

    /// Ends any suspension or knockback now.
    #[func]
    fn resume(&mut self) {
        self.core.resume();
        self.emit_events();
    }

    /// Whether it is suspended or knocked back.
    #[func]
    fn is_suspended(&self) -> bool {
        self.core.is_suspended()
    }

    /// Sets the body's velocity, in pixels a second, and stops steering for `seconds`. On the
    /// ground the push fades over that time. Then it plans again from wherever it has landed.
    #[func]
    fn apply_knockback(&mut self, velocity: Vector2, seconds: f64) {
        let is_finite = velocity.is_finite() && seconds.is_finite();
        if self.is_finite(
            "apply_knockback",
            is_finite,
            format!("{velocity} and {seconds}"),
        ) {
            if let Some(mut body) = self.body() {
                body.set_velocity(velocity);
            }
            self.core.knock_back(to_core(velocity), seconds.max(0.0));
            self.emit_events();
        }
    }

    /// Whether it has an order, even while it waits, is suspended or stands by its target.
    #[func]
    fn is_moving(&self) -> bool {
        self.core.has_order()
    }

    /// What the body is doing, as a `STATE_` constant.
    #[func]
    fn get_state(&self) -> i32 {
        self.core.state() as i32
    }

    /// -1 when it faces left, and 1 when it faces right.
    #[func]
    fn get_facing(&self) -> i32 {
        self.core.facing().into()
    }

    /// The bottom centre of the body's shape, as a global position.
    #[func]
    fn get_feet_position(&mut self) -> Vector2 {
        if let Some(body) = self.body().filter(|_| self.controls.is_none()) {
            self.measure(&body);
        }
        to_engine(self.feet())
    }

    /// What is left of the path that it is following. It is empty when there is none.
    #[func]
    fn get_current_path(&mut self) -> Gd<NavPath2D> {
        NavPath2D::wrap(self.current_path())
    }

    /// The path that it would take to `to`. The current order is not affected.
    #[func]
    fn find_path(&mut self, to: Vector2) -> Gd<NavPath2D> {
        let graph = self
            .is_finite("find_path", to.is_finite(), to)
            .then(|| self.graph_now())
            .flatten();
        let path = graph.map(|graph| self.core.find_path(&graph, self.feet(), to_core(to), false));
        NavPath2D::wrap(path.unwrap_or_default())
    }

    #[func]
    fn is_enabled(&self) -> bool {
        self.enabled
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        if std::mem::replace(&mut self.enabled, enabled) && !enabled {
            self.let_go();
            self.emit_events();
        }
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<MovementProfile>>) {
        self.profile = profile;
        self.fitting.expire();
    }

    #[func]
    fn get_graph(&self) -> Option<Gd<NavGraph2D>> {
        self.assigned_graph.get()
    }

    #[func]
    fn set_graph(&mut self, graph: Option<Gd<NavGraph2D>>) {
        self.assigned_graph = NodeRef::new(graph.as_ref());
        self.fitting.expire();
    }

    #[func]
    fn is_fit_to_body(&self) -> bool {
        self.fit_to_body
    }

    #[func]
    fn set_fit_to_body(&mut self, on: bool) {
        self.fit_to_body = on;
        self.fitting.expire();
    }

    #[func]
    fn set_speed_multiplier(&mut self, multiplier: f64) {
        if (0.0..=f64::from(f32::MAX)).contains(&multiplier) {
            self.speed_multiplier = multiplier;
        } else {
            let message = format!("speed_multiplier cannot be {multiplier}. Set it to 0 or more");
            self.complaints
                .once(&self.node(), "speed_multiplier", message);
        }
    }

    #[func]
    fn is_debug_draw(&self) -> bool {
        self.debug_draw
    }
}

impl NavAgent2D {
    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn feet(&self) -> Vec2 {
        self.body().map_or(Vec2::ZERO, |body| {
            to_core(body.get_global_position()) + self.feet_offset()
        })
    }

    fn current_path(&mut self) -> Path {
        let graph = self.fitting.slot.as_ref().and_then(|slot| slot.graph());
        graph
            .map(|graph| self.path(&graph, false))
            .unwrap_or_default()
    }

    fn path(&self, graph: &Arc<Graph>, every_tick: bool) -> Path {
        self.core.path(
            graph,
            self.feet(),
            self.quarry.read().map(|target| target.feet),
            every_tick,
        )
    }

    fn is_finite(&mut self, method: &str, is_finite: bool, given: impl std::fmt::Display) -> bool {
        if !is_finite {
            self.complaints.once(
                &self.node(),
                method,
                format!("{method} was given {given}. Pass finite numbers"),
            );
        }
        is_finite
    }
}
