//! The members that `NavAgent2D` and `FlyingAgent2D` have in common, declared once.

/// Declares an agent's class, with the properties, constants, signals and methods that all agents
/// have. `fields` and `impl` hold its own. The logic is in `orders`, `questions` and `tick`.
///
/// The class gets the fields `shared` and `binding`, and implements `AgentNode` and `INode` itself.
/// The names in [`prelude`] must be in scope.
macro_rules! agent_class {
    (
        $(#[doc = $class_doc:tt])*
        class $class:ident($profile:ident);
        $(fields { $($fields:tt)* })?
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
            enabled: PhantomVar<bool>,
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
            fit_to_body: PhantomVar<bool>,
            /// Scales the speed of walking, climbing, crawling and flying. Jumps and dashes stay as they are.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[var(get, set)]
            speed_multiplier: PhantomVar<f64>,
            /// It enters only the zones, and takes only the links, that share one of these layers. A change
            /// needs no bake, and makes it plan again.
            #[export(flags_2d_navigation)]
            #[var(get, set)]
            navigation_layers: PhantomVar<Layers>,
            /// A follower that has had no way to its target for this long, or has been stuck, appears beside
            /// it and emits [signal warped]. A walker waits until there is a floor there. 0 is never.
            #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
            #[var(get, set)]
            warp_after: PhantomVar<f64>,
            /// Keeps its feet this far from those of other agents that have spacing, when they stand or go the
            /// same way. Followers of one target line up round it, and agents that are sent to one point each
            /// arrive at the nearest free place. Walkers and flyers do not mind each other. 0 is off.
            ///
            /// Agents whose bodies collide with each other keep apart and take turns without it.
            #[export(range = (0.0, 128.0, 0.5, or_greater, suffix = "px"))]
            #[var(get, set)]
            spacing: PhantomVar<f64>,
            $($($fields)*)?
            /// Draws the current path.
            #[export]
            #[var(get = is_debug_draw_enabled)]
            debug_draw: bool,

            pub shared: Shared<$class>,
            binding: <$class as AgentNode>::Binding,
            base: Base<Node>,
        }

        $crate::support::results::result_constants! {
            $class(Outcome);
            /// There is no path. It did not set out, or a rebake or a knockback cut the way.
            RESULT_UNREACHABLE;
            /// Something that is not in the graph blocked it, and it has run out of things to try.
            RESULT_STUCK;
            /// [method stop] or [method teleport] ended the order, or the target or the threat was freed.
            RESULT_CANCELLED;
        }

        #[godot_api]
        impl $class {
            /// An order has ended, with one of the `RESULT_` constants. An order that a new one replaces
            /// emits [signal order_replaced] instead.
            #[signal]
            fn move_finished(result: i32);
            /// [method get_state] has changed to this `STATE_` constant.
            #[signal]
            fn state_changed(state: i32);
            /// It has turned to face left (-1) or right (1).
            #[signal]
            fn facing_changed(direction: i32);
            /// It has come to a goal that has another queued after it. See [method queue_move].
            #[signal]
            fn waypoint_reached(position: Vector2);
            /// A new order with another goal has taken the place of one that had not ended. It is emitted
            /// before the call that gave the order returns, and not for an order from its own handler.
            #[signal]
            fn order_replaced();
            /// It has found that there is no way to its goal or target, or that there is one again.
            #[signal]
            fn reachability_changed(reachable: bool);
            /// It has appeared beside its target. See [member warp_after].
            #[signal]
            fn warped();
            /// It has come to a link of [constant NavLink2D.KIND_SCRIPT], and let go of its body. Move the feet
            /// from `from` to `to`, and call [method finish_link].
            #[signal]
            fn link_reached(link: Gd<NavLink2D>, from: Vector2, to: Vector2);
            $($members)*

            /// Goes to `position`, and emits [signal move_finished] on a later tick.
            ///
            /// A point inside terrain means the nearest place within two cells. With `accept_partial`, it
            /// goes as near as it can to a goal that it cannot reach. Repeating an order on every tick does
            /// no harm. For a [NavAgent2D], a point in the air means the floor below it, and an order given
            /// in mid-air takes effect on landing.
            #[func]
            pub fn move_to(&mut self, position: Vector2, #[opt(default = false)] accept_partial: bool) {
                orders::move_to(self, position, accept_partial);
            }

            /// Keeps going to the feet of `target`, or as near as it can get, and stops `distance` pixels
            /// short. The order ends only as [constant RESULT_CANCELLED].
            #[func]
            pub fn follow(&mut self, target: Option<Gd<Node2D>>, #[opt(default = 0.0)] distance: f64) {
                orders::follow(self, target, distance);
            }

            /// Goes to `position` after the current and the queued goals, without stopping between. There is
            /// one [signal move_finished], at the last goal or at the first that it fails to get to. With no
            /// order, or one that never ends, this is [method move_to]. Any other order empties the queue.
            #[func]
            pub fn queue_move(&mut self, position: Vector2) {
                orders::queue_move(self, position);
            }

            /// Keeps `distance` pixels from the feet of `threat`, or as far as it can get. It does not go
            /// through the threat, or anywhere that it could not come back from. The order ends only as
            /// [constant RESULT_CANCELLED].
            #[func]
            pub fn flee(&mut self, threat: Option<Gd<Node2D>>, distance: f64) {
                orders::flee(self, threat, distance);
            }

            /// Takes the body back after [signal link_reached], and goes on from wherever it is. A link that twice
            /// leaves it nearer the start than the end is not tried again in this order. At any other time,
            /// it does nothing.
            #[func]
            pub fn finish_link(&mut self) {
                links::finish(self);
            }

            /// Where its order leads: the last queued goal, the feet of its target, or the place that it
            /// flees to. With no order, its own feet.
            #[func]
            pub fn get_destination(&mut self) -> Vector2 {
                questions::destination(self)
            }

            /// Seconds to [method get_destination] at its present [member speed_multiplier], with no time for
            /// speeding up or waiting. 0 with no order, and `INF` if there is no way.
            #[func]
            pub fn get_remaining_time(&mut self) -> f64 {
                questions::remaining_time(self)
            }

            /// The `RESULT_` constant that the last order ended with. -1 while there is an order, and before
            /// the first.
            #[func]
            pub fn get_last_result(&self) -> i32 {
                self.shared.core.last_outcome().map_or(-1, |it| it as i32)
            }

            /// All that it can get to from where it is, in `max_seconds` at full speed.
            #[func]
            pub fn get_reach(&mut self, #[opt(default = f64::INFINITY)] max_seconds: f64) -> Gd<NavReach2D> {
                questions::reach(self, max_seconds)
            }

            /// Whether the current order's target or position can be reached. With no order, whether the
            /// last one ended as [constant RESULT_ARRIVED].
            #[func]
            pub fn is_target_reachable(&mut self) -> bool {
                questions::is_target_reachable(self)
            }

            /// Ends the order, emitting [signal move_finished] before it returns if there was one. A jump
            /// in progress still lands.
            #[func]
            pub fn stop(&mut self) {
                orders::stop(self);
            }

            /// Puts the feet at `position`, at rest, and ends the order as [method stop] does.
            #[func]
            pub fn teleport(&mut self, position: Vector2) {
                orders::teleport(self, position);
            }

            /// Stops steering for `seconds`, or until [method resume] if that is negative. The order is
            /// kept. A walker still falls, and lands a jump in progress; a flyer hovers. Of overlapping
            /// suspensions, knockbacks and stuns, the one that ends last counts.
            #[func]
            pub fn suspend(&mut self, #[opt(default = -1.0)] seconds: f64) {
                orders::suspend(self, seconds);
            }

            /// Ends any suspension or knockback now.
            #[func]
            pub fn resume(&mut self) {
                orders::resume(self);
            }

            /// Whether it is suspended or knocked back.
            #[func]
            pub fn is_suspended(&self) -> bool {
                self.shared.core.is_suspended()
            }

            /// Sets the body's velocity, in pixels a second, and stops steering for `seconds`. On the
            /// ground, and for a flyer, the push fades over that time. Then it plans again from there.
            #[func]
            pub fn apply_knockback(&mut self, velocity: Vector2, seconds: f64) {
                orders::apply_knockback(self, velocity, seconds);
            }

            /// Whether it has an order, even while it waits, is suspended or stands by its target.
            #[func]
            pub fn is_moving(&self) -> bool {
                self.shared.core.has_order()
            }

            /// What the body is doing, as a `STATE_` constant.
            #[func]
            pub fn get_state(&self) -> i32 {
                Self::state_constant(self.shared.core.state())
            }

            /// -1 when it faces left, and 1 when it faces right.
            #[func]
            pub fn get_facing(&self) -> i32 {
                self.shared.core.facing().into()
            }

            /// Turns it to face left if `direction` is negative, or right if it is positive, until it next
            /// moves the other way. It starts out facing right.
            #[func]
            fn face(&mut self, direction: f64) {
                if direction.abs() > 0.0 && self.check_thread("face") {
                    self.shared.core.face(direction.signum() as i8);
                    self.emit_events();
                }
            }

            /// The bottom centre of the body's shape, as a global position.
            #[func]
            pub fn get_feet_position(&mut self) -> Vector2 {
                questions::feet_position(self)
            }

            /// What is left of the path that it is following. It is empty when there is none.
            #[func]
            pub fn get_current_path(&mut self) -> Gd<NavPath2D> {
                questions::current_path(self)
            }

            /// The path that it would take to `to`. The current order is not affected.
            #[func]
            pub fn find_path(&mut self, to: Vector2) -> Gd<NavPath2D> {
                questions::find_path(self, to)
            }

            #[func]
            pub fn is_enabled(&self) -> bool {
                self.shared.enabled
            }

            #[func]
            pub fn set_enabled(&mut self, enabled: bool) {
                orders::set_enabled(self, enabled);
            }

            #[func]
            pub fn set_profile(&mut self, profile: Option<Gd<$profile>>) {
                self.profile = profile;
                self.shared.rebind_soon();
            }

            #[func]
            pub fn get_graph(&self) -> Option<Gd<NavGraph2D>> {
                self.shared.assigned_graph.get()
            }

            #[func]
            pub fn set_graph(&mut self, graph: Option<Gd<NavGraph2D>>) {
                self.shared.assigned_graph = NodeRef::new(graph.as_ref());
                self.shared.rebind_soon();
            }

            #[func]
            pub fn is_fit_to_body_enabled(&self) -> bool {
                self.shared.fit_to_body
            }

            #[func]
            pub fn set_fit_to_body(&mut self, on: bool) {
                self.shared.fit_to_body = on;
                self.shared.rebind_soon();
            }

            #[func]
            pub fn get_speed_multiplier(&self) -> f64 {
                self.shared.speed_multiplier
            }

            #[func]
            pub fn set_speed_multiplier(&mut self, multiplier: f64) {
                orders::set_speed_multiplier(self, multiplier);
            }

            #[func]
            pub fn get_navigation_layers(&self) -> Layers {
                Layers(self.shared.core.navigation_layers().0)
            }

            #[func]
            pub fn set_navigation_layers(&mut self, layers: Layers) {
                self.shared.core.set_navigation_layers(NavigationLayers(layers.0));
            }

            #[func]
            pub fn get_warp_after(&self) -> f64 {
                self.shared.core.warp_after
            }

            #[func]
            pub fn set_warp_after(&mut self, seconds: f64) {
                orders::set_warp_after(self, seconds);
            }

            #[func]
            pub fn get_spacing(&self) -> f64 {
                self.shared.spacing
            }

            #[func]
            pub fn set_spacing(&mut self, pixels: f64) {
                orders::set_spacing(self, pixels);
            }

            #[func]
            pub fn is_debug_draw_enabled(&self) -> bool {
                self.debug_draw
            }
        }
    };
}

pub(crate) use agent_class;

/// The names that [`agent_class`] needs in scope.
pub(super) mod prelude {
    pub use godot::prelude::*;
    pub use surefoot_platformer::NavigationLayers;
    pub use surefoot_platformer::agent::Outcome;

    pub(crate) use super::agent_class;

    pub use crate::platformer::agents::node::{AgentNode, Shared};
    pub(in crate::platformer::agents) use crate::platformer::agents::{links, orders, questions};
    pub use crate::platformer::graph::NavGraph2D;
    pub use crate::platformer::resources::nav_path::NavPath2D;
    pub use crate::platformer::resources::nav_reach::NavReach2D;
    pub use crate::platformer::scene::link::NavLink2D;
    pub use crate::support::lenient::Layers;
    pub use crate::support::node_ref::NodeRef;
}
