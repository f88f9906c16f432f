//! What `NavAgent2D` and `FlyingAgent2D` have in common, declared once.

/// Declares an agent's class, with the orders, results, suspension, knockback and facing that all
/// agents have. `impl` holds its own constants, signals and methods.
///
/// The class gets `core`, `fitting` and `controls` of the types given, and supplies the methods
/// `current_path`, `path_to`, `keep_fit`, `drive`, `redraw` and `emit_events`. What `keep_fit`
/// returns is passed to the next two. The names in [`prelude`] must be in scope.
macro_rules! agent_class {
    (
        $(#[doc = $class_doc:tt])*
        class $class:ident($profile:ident, $core:ident, $fitting:ident, $controls:ident);
        impl { $($members:tt)* }
    ) => {
        $(#[doc = $class_doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub struct $class {
            /// Off hands the body back to the game, with no gravity and no movement. An order waits until
            /// it is on again, and a suspension goes on running out.
            #[export]
            #[var(get = is_enabled, set)]
            #[init(val = true)]
            enabled: bool,
            /// How it moves. Empty uses the defaults. It can be swapped or edited at any time; a jump in
            /// progress ends on the old numbers.
            #[export]
            #[var(set)]
            profile: Option<Gd<$profile>>,
            /// Empty finds the nearest graph in the same world.
            #[export]
            #[var(get, set)]
            graph: PhantomVar<Option<Gd<NavGraph2D>>>,
            /// Takes the outline and the feet from the body's collision shapes. Off takes the profile's box,
            /// with the feet at the body's origin, and then it is up to you that the two agree.
            #[export]
            #[var(get = is_fit_to_body_enabled, set)]
            #[init(val = true)]
            fit_to_body: bool,
            /// Scales the speed of walking, climbing and flying. Jumps and dashes stay as they are.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[var(get, set)]
            #[init(val = 1.0)]
            speed_multiplier: f64,
            /// Draws the current path.
            #[export]
            #[var(get = is_debug_draw_enabled)]
            debug_draw: bool,

            /// The share of its speed that an enemy's behaviour asks for.
            #[init(val = 1.0)]
            pace: f64,
            /// What the game has set and reads back. The field `speed_multiplier` includes the pace.
            #[init(val = 1.0)]
            own_multiplier: f64,
            pub(super) core: $core,
            pub(super) tenancy: Tenancy,
            assigned_graph: NodeRef<NavGraph2D>,
            /// The last that the body had, since games disable shapes for a while.
            figure: Option<Figure>,
            fitting: $fitting,
            controls: Option<$controls>,
            filled: $crate::platformer::figure::FilledShapes,
            quarry: Quarry,
            overlay: Option<Overlay>,
            warnings: WarnOnce,
            base: Base<Node>,
        }

        #[godot_api]
        impl $class {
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
            $($members)*

            /// Goes to `position`, and emits [signal move_finished] on a later tick.
            ///
            /// A point inside terrain means the nearest place within two cells. With `accept_partial`, it
            /// goes as near as it can to a goal that it cannot reach. Repeating an order on every tick does
            /// no harm. For a [NavAgent2D], a point in the air means the floor below it, and an order given
            /// in mid-air takes effect on landing.
            #[func]
            pub fn move_to(&mut self, position: Vector2, #[opt(default = false)] accept_partial: bool) {
                self.is_finite("move_to", position.is_finite(), position);
                self.tenancy.count_order();
                if self.core.move_to(to_core(position), accept_partial) {
                    self.fitting.expire();
                }
            }

            /// Keeps going to the feet of `target`, or as near as it can get, and stops `distance` pixels
            /// short. The order ends only as [constant RESULT_CANCELLED].
            #[func]
            pub fn follow(&mut self, target: Option<Gd<Node2D>>, #[opt(default = 0.0)] distance: f64) {
                if target.is_none() {
                    self.warnings.once(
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
                self.tenancy.count_order();
                self.core.follow(distance, is_same);
            }

            /// Whether the current order's target or position can be reached. With no order, whether the
            /// last one ended as [constant RESULT_ARRIVED].
            #[func]
            pub fn is_target_reachable(&mut self) -> bool {
                self.check_thread("is_target_reachable") && self.core
                    .is_target_reachable()
                    .unwrap_or_else(|| self.current_path().is_complete)
            }

            /// Ends the order, emitting [signal move_finished] before it returns if there was one. A jump
            /// in progress still lands.
            #[func]
            pub fn stop(&mut self) {
                self.core.finish(Outcome::Cancelled);
                self.emit_events();
            }

            /// Puts the feet at `position`, at rest, and ends the order as [method stop] does.
            #[func]
            pub fn teleport(&mut self, position: Vector2) {
                if !self.is_finite("teleport", position.is_finite(), position) || !self.check_thread("teleport") {
                    return;
                }
                if let Some(mut body) = self.body() {
                    self.measure(&body);
                    let origin = to_engine(to_core(position) - self.feet_offset());
                    // The body passes this on to its children, and so back to this node.
                    self.call_out(|| {
                        body.set_global_position(origin);
                        body.set_velocity(Vector2::ZERO);
                        body.reset_physics_interpolation();
                    });
                }
                self.core.let_go();
                self.fitting.expire();
                self.stop();
            }

            /// Stops steering for `seconds`, or until [method resume] if that is negative. The order is
            /// kept. A walker still falls, and lands a jump in progress; a flyer hovers. Of overlapping
            /// suspensions, knockbacks and stuns, the one that ends last counts.
            #[func]
            pub fn suspend(&mut self, #[opt(default = -1.0)] seconds: f64) {
                if self.is_finite("suspend", !seconds.is_nan(), seconds) {
                    self.core.suspend(seconds);
                    self.emit_events();
                }
            }

            /// Ends any suspension or knockback now.
            #[func]
            pub fn resume(&mut self) {
                self.core.resume();
                self.emit_events();
            }

            /// Whether it is suspended or knocked back.
            #[func]
            pub fn is_suspended(&self) -> bool {
                self.core.is_suspended()
            }

            /// Sets the body's velocity, in pixels a second, and stops steering for `seconds`. On the
            /// ground, and for a flyer, the push fades over that time. Then it plans again from there.
            #[func]
            pub fn apply_knockback(&mut self, velocity: Vector2, seconds: f64) {
                let is_finite = velocity.is_finite() && seconds.is_finite();
                if self.is_finite(
                    "apply_knockback",
                    is_finite,
                    format!("{velocity} and {seconds}"),
                ) && self.check_thread("apply_knockback") {
                    if let Some(mut body) = self.body() {
                        body.set_velocity(velocity);
                    }
                    self.core.knock_back(to_core(velocity), seconds.max(0.0));
                    self.emit_events();
                }
            }

            /// Whether it has an order, even while it waits, is suspended or stands by its target.
            #[func]
            pub fn is_moving(&self) -> bool {
                self.core.has_order()
            }

            /// What the body is doing, as a `STATE_` constant.
            #[func]
            pub fn get_state(&self) -> i32 {
                self.core.state() as i32
            }

            /// -1 when it faces left, and 1 when it faces right.
            #[func]
            pub fn get_facing(&self) -> i32 {
                self.core.facing().into()
            }

            /// The bottom centre of the body's shape, as a global position.
            #[func]
            pub fn get_feet_position(&mut self) -> Vector2 {
                if !self.check_thread("get_feet_position") {
                    return Vector2::ZERO;
                }
                if let Some(body) = self.body().filter(|_| self.controls.is_none()) {
                    self.measure(&body);
                }
                to_engine(self.feet())
            }

            /// What is left of the path that it is following. It is empty when there is none.
            #[func]
            pub fn get_current_path(&mut self) -> Gd<NavPath2D> {
                NavPath2D::wrap(if self.check_thread("get_current_path") { self.current_path() } else { Default::default() })
            }

            /// The path that it would take to `to`. The current order is not affected.
            #[func]
            pub fn find_path(&mut self, to: Vector2) -> Gd<NavPath2D> {
                let is_finite = self.is_finite("find_path", to.is_finite(), to) && self.check_thread("find_path");
                let path = is_finite.then(|| self.path_to(to_core(to))).flatten();
                NavPath2D::wrap(path.unwrap_or_default())
            }

            #[func]
            pub fn is_enabled(&self) -> bool {
                self.enabled
            }

            #[func]
            pub fn set_enabled(&mut self, enabled: bool) {
                if self.check_thread("set_enabled") && std::mem::replace(&mut self.enabled, enabled) && !enabled {
                    self.let_go();
                    self.emit_events();
                }
            }

            #[func]
            pub fn set_profile(&mut self, profile: Option<Gd<$profile>>) {
                self.profile = profile;
                self.fitting.expire();
            }

            #[func]
            pub fn get_graph(&self) -> Option<Gd<NavGraph2D>> {
                self.assigned_graph.get()
            }

            #[func]
            pub fn set_graph(&mut self, graph: Option<Gd<NavGraph2D>>) {
                self.assigned_graph = NodeRef::new(graph.as_ref());
                self.fitting.expire();
            }

            #[func]
            pub fn is_fit_to_body_enabled(&self) -> bool {
                self.fit_to_body
            }

            #[func]
            pub fn set_fit_to_body(&mut self, on: bool) {
                self.fit_to_body = on;
                self.fitting.expire();
            }

            #[func]
            pub fn get_speed_multiplier(&self) -> f64 {
                self.own_multiplier
            }

            #[func]
            pub fn set_speed_multiplier(&mut self, multiplier: f64) {
                if (0.0..=f64::from(f32::MAX)).contains(&multiplier) {
                    self.own_multiplier = multiplier;
                    self.set_pace(self.pace);
                } else {
                    let message = format!("speed_multiplier cannot be {multiplier}. Set it to 0 or more");
                    self.warnings
                        .once(&self.node(), "speed_multiplier", message);
                }
            }

            #[func]
            pub fn is_debug_draw_enabled(&self) -> bool {
                self.debug_draw
            }
        }

        impl $class {
            pub fn set_pace(&mut self, pace: f64) {
                self.pace = pace;
                self.speed_multiplier = self.own_multiplier * pace;
            }

            fn tick(&mut self) {
                let delta = self.base().get_physics_process_delta_time();
                if !delta.is_normal() || delta < 0.0 {
                    return;
                }
                if !self.enabled {
                    self.core.sit_out(delta);
                    return self.emit_events();
                }
                let stopwatch = $crate::support::monitors::begin_agent_tick();
                if self.core.is_following() && self.quarry.node.get().is_none() {
                    self.core.finish(Outcome::Cancelled);
                }
                let fit = self.keep_fit(delta);
                if self.controls.is_none() && self.figure.is_some() {
                    self.warn_of_rival();
                    self.controls = self.body().map($controls::take);
                    self.body().inspect(|body| self.measure(body));
                }
                if self.controls.is_some() {
                    self.drive(&fit, delta);
                } else {
                    self.core.sit_out(delta);
                    if !self.core.is_following() {
                        self.core.finish(Outcome::Unreachable);
                    }
                }
                self.redraw(&fit);
                drop(stopwatch);
                self.emit_events();
            }

            /// Hands the body back to the game, until the next tick that the agent runs.
            fn let_go(&mut self) {
                if let Some(controls) = self.controls.take() {
                    controls.give_back();
                    self.body().inspect(|body| std::mem::take(&mut self.filled).restore(body));
                }
                self.core.let_go();
                self.fitting.expire();
                self.overlay = None;
            }

            fn check_thread(&mut self, method: &str) -> bool {
                $crate::support::threads::check(&self.node(), method, &mut self.warnings)
            }

            fn node(&self) -> Gd<Node> {
                self.to_gd().upcast()
            }

            /// Each would move the body, and take the other's moves for the game's.
            fn warn_of_rival(&mut self) {
                let node = self.node();
                let siblings = node.get_parent().map(|it| it.get_children()).unwrap_or_default();
                let earlier = siblings.iter_shared().take_while(|it| *it != node);
                let is_agent = |it: &Gd<Node>| it.is_class("NavAgent2D") || it.is_class("FlyingAgent2D");
                if earlier.filter(is_agent).any(|it| it.get("enabled").booleanize()) {
                    let message = "another agent already moves its body. Remove one, or turn its enabled off";
                    self.warnings.once(&node, "rival", message);
                }
            }

            fn body(&self) -> Option<Gd<CharacterBody2D>> {
                self.base().get_parent()?.try_cast().ok()
            }

            fn measure(&mut self, body: &Gd<CharacterBody2D>) {
                if self.controls.is_some() {
                    self.filled.fill(body);
                }
                self.figure = Figure::of(&body.clone().upcast()).or(self.figure.take());
            }

            fn find_graph(&self, body: &Gd<CharacterBody2D>) -> Option<Gd<NavGraph2D>> {
                let assigned = self.assigned_graph.get().filter(|graph| graph.is_inside_tree());
                body.is_inside_tree()
                    .then(|| assigned.or_else(|| registry::nearest(&body.clone().upcast())))?
            }

            /// Seconds between looks at what cannot be watched cheaply: shapes, masks and the tick rate.
            /// Agents made in the same frame must not all look in the same tick ever after.
            fn check_interval(&self) -> f64 {
                0.25 + 0.01 * self.base().instance_id().to_i64().rem_euclid(13) as f64
            }

            /// From the body's origin.
            fn feet_offset(&self) -> Vec2 {
                let figure = self.figure.as_ref().filter(|_| self.fit_to_body);
                figure.map_or(Vec2::ZERO, |figure| figure.feet)
            }

            fn feet(&self) -> Vec2 {
                self.body().map_or(Vec2::ZERO, |body| {
                    to_core(body.get_global_position()) + self.feet_offset()
                })
            }

            fn is_finite(&mut self, method: &str, is_finite: bool, given: impl std::fmt::Display) -> bool {
                if !is_finite {
                    self.warnings.once(
                        &self.node(),
                        method,
                        format!("{method} was given {given}. Pass finite numbers"),
                    );
                }
                is_finite
            }
        }
    };
}

pub(crate) use agent_class;

pub(super) mod prelude {
    pub use surefoot_platformer::agent::Outcome;
    pub use surefoot_platformer::geometry::Vec2;

    pub(crate) use super::agent_class;

    pub use crate::platformer::figure::Figure;
    pub use crate::platformer::graph::{NavGraph2D, registry};
    pub use crate::platformer::nav_path::NavPath2D;
    pub use crate::platformer::quarry::Quarry;
    pub use crate::platformer::tenancy::Tenancy;
    pub use crate::support::convert::{to_core, to_engine};
    pub use crate::support::node_ref::NodeRef;
    pub use crate::support::overlay::Overlay;
    pub use crate::support::reentry::Reentrant;
    pub use crate::support::warnings::WarnOnce;
    pub use godot::classes::CharacterBody2D;
}
