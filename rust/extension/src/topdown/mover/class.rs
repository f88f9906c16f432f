//! `ClickToMove` and `ClickToMove2D`, as scripts and the inspector see them.

use godot::classes::notify::NodeNotification;
use godot::classes::{INode, NavigationLink2D, NavigationLink3D};
use godot::prelude::*;
use surefoot_topdown::crowd::Avoidance;
use surefoot_topdown::mover::{Goal, Outcome};
use surefoot_topdown::order::{Finish, Order};
use surefoot_topdown::space::{WORLD_LIMIT, flat, with_height};
use surefoot_topdown::tuning::{Tuning, is_amount};
use surefoot_topdown::unit::LinkMode;

use super::lent::Lent;
use super::{Driver, MoverState, Properties, parts};
use crate::support::optional::OptionalCallable;
use crate::support::reentry::Reentrant;
use crate::support::results::result_constants;
use crate::support::warnings::WarnOnce;
use crate::topdown::checks::Checks;
use crate::topdown::component::{Component, impl_host};
use crate::topdown::convert::Vector;
use crate::topdown::tuning::MovementTuning;
use crate::topdown::unit;

const AVOIDANCES: [Avoidance; 3] = [Avoidance::Colliding, Avoidance::All, Avoidance::None];
const LINK_MODES: [LinkMode; 3] = [LinkMode::Jump, LinkMode::Teleport, LinkMode::Script];

macro_rules! mover_class {
    (
        $(#[doc = $doc:tt])*
        $class:ident($vector:ident, $points:ident, $node:ident, $link:ident),
        length $length:tt up to $most:tt, speed $speed_unit:tt from $speed:tt, rotates $rotates:tt
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, tool, base = Node)]
        pub struct $class {
            /// The top speed before modifiers. A change applies on the next tick.
            #[export(range = (0.0, $most, 0.01, or_greater, suffix = $speed_unit))]
            #[var(set)]
            #[init(val = $speed)]
            move_speed: f64,
            /// Scales [method get_effective_move_speed], for strolling or sprinting.
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            #[var(set)]
            #[init(val = 1.0)]
            speed_multiplier: f64,
            /// Acceleration, turning, gravity and getting unstuck. Empty uses the defaults.
            #[export]
            #[var(get, set)]
            tuning: PhantomVar<Option<Gd<MovementTuning>>>,
            /// Any object with `request_path(from, to, on_complete)`. Empty finds one among the siblings,
            /// and with none the unit walks in a straight line. Assigning another, or null, while the game
            /// runs also replans the current order.
            #[var(get, set, hint = NODE_TYPE, hint_string = "Node", usage_flags = [DEFAULT])]
            path_provider: PhantomVar<Option<Gd<Object>>>,
            /// A move ends this far short of its destination, measured along the path. Of queued moves,
            /// only the last does.
            #[export(range = (0.0, $most, 0.01, or_greater, suffix = $length))]
            #[var(set)]
            stop_distance: f64,
            /// Turns the body to face the way that it goes. Off leaves the body's rotation to your game,
            /// which can read [method get_facing].
            #[export]
            #[var(get = is_rotate_body_enabled, set)]
            #[init(val = $rotates)]
            rotate_body: bool,
            /// Lets a knockback or a dash take the unit off the navmesh, over a ledge for example.
            #[export]
            #[var(get = is_can_leave_navmesh_enabled, set)]
            can_leave_navmesh: bool,
            /// How it crosses a navigation link: one of the `LINK_` constants.
            #[export(enum = (Jump = 0, Teleport = 1, Script = 2))]
            #[var(set)]
            link_mode: i32,
            /// Draws the current path, the queued moves, and the circle that other units keep out of.
            #[export]
            #[var(get = is_debug_draw_enabled, set)]
            debug_draw: bool,

            #[export_group(name = "Crowds")]
            /// Whom it steers round: one of the `AVOID_` constants.
            #[export(enum = (Colliding = 0, All = 1, None = 2))]
            #[var(set)]
            avoidance: i32,
            /// Of two units that meet, the one with the lower priority gives way.
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(set)]
            #[init(val = 0.5)]
            avoidance_priority: f64,
            /// How much room it takes. 0 measures the collision shapes under the body, and with none is
            /// 0.4 m, or about 13 pixels in 2D.
            #[export(range = (0.0, $most, 0.01, or_greater, suffix = $length))]
            #[var(set)]
            avoidance_radius: f64,
            /// Keeps an idle unit where it is. Otherwise it steps aside for others, and comes back.
            #[export]
            #[var(get = is_hold_position_enabled, set)]
            hold_position: bool,

            state: Lent,
            #[init(val = "measured_speed_changed".into())]
            speed_signal: StringName,
            warnings: WarnOnce,
            base: Base<Node>,
        }

        impl_host!($class, MoverState, $vector);

        #[godot_api]
        impl INode for $class {
            // Notifications rather than virtual methods, which an attached script would replace.
            fn on_notification(&mut self, what: NodeNotification) {
                let _alive = self.begin_notification(what);
                match what {
                    NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                        let has_speed = Component(self).tick();
                        if has_speed && self.base().has_connections(&self.speed_signal) {
                            let (signal, speed) = (self.speed_signal.clone(), self.get_measured_speed());
                            self.base_mut().emit_signal(&signal, vslice![speed]);
                        }
                        let is_batched = Component(self).belongs_in_batch();
                        self.set_batched(is_batched);
                    }
                    NodeNotification::READY if unit::is_game() => {
                        self.base_mut().set_physics_process_internal(true);
                        unit::once_parent_is_ready(self, |this| Component(this).find_parts());
                    }
                    NodeNotification::EXIT_TREE | NodeNotification::UNPARENTED => {
                        self.set_batched(false);
                        self.state.leave_body();
                    }
                    NodeNotification::UNPAUSED | NodeNotification::ENABLED => self.state.speedometer = Default::default(),
                    NodeNotification::POSTINITIALIZE | NodeNotification::PREDELETE => {}
                    // The batch does not ask whether a unit that has lent its state is paused.
                    _ => self.state.recall(),
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                parts::configuration_warnings(&self.node(), $vector::DIMENSION)
            }
        }

        #[godot_api]
        impl $class {
            /// It avoids navigation obstacles, and the units that its body collides with. A unit with no
            /// physics body collides with none.
            #[constant]
            const AVOID_COLLIDING: i32 = Avoidance::Colliding as i32;
            /// It avoids navigation obstacles, and every unit.
            #[constant]
            const AVOID_ALL: i32 = Avoidance::All as i32;
            /// It keeps to its path, and gives way to nobody. Others still avoid it.
            #[constant]
            const AVOID_NONE: i32 = Avoidance::None as i32;

            /// It jumps to the other end of a link, through anything in the way. With no gravity, as in
            /// 2D, the jump is a straight glide.
            #[constant]
            const LINK_JUMP: i32 = LinkMode::Jump as i32;
            /// It appears at the other end of a link.
            #[constant]
            const LINK_TELEPORT: i32 = LinkMode::Teleport as i32;
            /// It leaves the body to your script, from [signal link_reached] until [method finish_link].
            #[constant]
            const LINK_SCRIPT: i32 = LinkMode::Script as i32;

            /// It has stopped following its path: at the goal, at the end of a partial path, or on giving up
            /// stuck. Not emitted after [method stop], nor when there was no path.
            #[signal]
            fn arrived();
            /// An order has ended, with one of the `RESULT_` constants. An order that a new one replaces
            /// ends without it, and a queue of moves is one order.
            #[signal]
            fn move_finished(result: i32);
            /// A new order with another goal has replaced one that had not ended.
            #[signal]
            fn order_replaced();
            /// It has come to a destination that another follows in the queue.
            #[signal]
            fn waypoint_reached(position: $vector);
            /// It is about to cross `link`, as [member link_mode] says. `from` and `to` are on the navmesh.
            /// `link` is null for one that was made on the server, with no node.
            #[signal]
            fn link_reached(link: Gd<$link>, from: $vector, to: $vector);
            /// Emitted on every physics tick with [method get_measured_speed], for animation, footsteps and dust.
            #[signal]
            fn measured_speed_changed(speed: f64);

            /// Goes to `destination`, and emits [signal move_finished] on a later tick. `on_arrived` is
            /// called, with no arguments, when [signal arrived] is emitted.
            ///
            /// It replaces the current order, its callback and its queue. With `accept_partial`, it goes as
            /// near as it can to a goal that it cannot reach. Repeating an order on every tick costs no
            /// progress.
            #[func]
            fn move_to(
                &mut self,
                destination: $vector,
                #[opt(default = OptionalCallable::none())] on_arrived: OptionalCallable,
                #[opt(default = false)] accept_partial: bool,
            ) {
                let (goal, finish) = self.trip("move_to", destination, accept_partial);
                self.drive("move_to", |it| it.command(Order::moving(goal, finish), on_arrived.given()));
            }

            /// Goes to `destination` after the moves that it has, without stopping between. It emits
            /// [signal waypoint_reached] on the way, and [signal move_finished] at the last or at the first
            /// that fails. Up to 64 can wait. It replaces [method follow], which never ends.
            #[func]
            fn queue_move(&mut self, destination: $vector, #[opt(default = false)] accept_partial: bool) {
                let (goal, finish) = self.trip("queue_move", destination, accept_partial);
                self.drive("queue_move", |it| it.command(Order::Queue(goal, finish), None));
            }

            /// Keeps going to `target`, or as near as it can get, and stops `distance` short along the path.
            /// The order ends only as [constant RESULT_CANCELLED], which it also does if the target is freed.
            #[func]
            fn follow(&mut self, target: Option<Gd<$node>>, #[opt(default = 0.0)] distance: f64) {
                if target.is_none() {
                    self.complain("target", concat!("follow was given no target. Pass a ", stringify!($node)));
                }
                let distance = Self::metres(self.at_least("follow's distance", distance, 0.0).unwrap_or(0.0));
                self.drive("follow", |it| it.follow(target.map(Gd::upcast), distance));
            }

            /// Cancels the order, its queue and any request for a path, emitting [signal move_finished] before
            /// it returns if there was an order. A jump across a link is finished first.
            #[func]
            fn stop(&mut self) {
                self.drive("stop", |it| it.command(Order::Stop, None));
            }

            /// Puts the body at `position`, at rest, and ends the order as [method stop] does. The measured
            /// speed does not spike, and physics interpolation is reset. While it waits for
            /// [method finish_link], the order is kept.
            #[func]
            fn teleport(&mut self, position: $vector) {
                if let Some(position) = self.point("teleport", position) {
                    self.drive("teleport", |it| it.teleport(position));
                }
            }

            /// Asks for a new path to the current destination. A navmesh provider's paths are renewed without
            /// this whenever the map changes.
            #[func]
            fn replan(&mut self) {
                self.drive("replan", |it| it.replan_on_mesh());
            }

            /// Ends the wait at a link in [constant LINK_SCRIPT] mode. If your script has left the body
            /// short of the other end, it glides there.
            #[func]
            fn finish_link(&mut self) {
                self.drive("finish_link", |it| it.unit.finish_link());
            }

            /// Turns toward `position`, at the tuning's rotation speed, as soon as it is not walking. A new
            /// order cancels that.
            #[func]
            fn face(&mut self, position: $vector) {
                if let Some(position) = self.point("face", position) {
                    self.drive("face", |it| it.command(Order::Face(position), None));
                }
            }

            /// Throws the unit with `velocity`, which fades over `seconds`, and suspends it for that long.
            /// It collides, and stays on the navmesh unless [member can_leave_navmesh] is on. Then the order
            /// resumes from where it is. With a [PredictedMovementExecutor], it holds only on the server.
            #[func]
            fn apply_knockback(&mut self, velocity: $vector, seconds: f64) {
                let velocity = self.point("apply_knockback", velocity);
                if let Some((velocity, seconds)) = velocity.zip(self.at_least("apply_knockback's seconds", seconds, 0.0)) {
                    self.drive("apply_knockback", |it| it.unit.knock_back(velocity, seconds));
                }
            }

            /// Rushes `distance` along `direction` at `speed`, facing that way. It collides, and stays on the
            /// navmesh unless [member can_leave_navmesh] is on. Then the order resumes from where it is. With
            /// a [PredictedMovementExecutor], it holds only on the server.
            #[func]
            fn dash(&mut self, direction: $vector, distance: f64, speed: f64) {
                let heading = flat(direction.to_core()).try_normalize();
                match heading.filter(|_| is_amount(distance) && is_amount(speed) && speed > 0.0) {
                    Some(heading) => self.drive("dash", |it| it.unit.dash(heading, Self::metres(distance), Self::metres(speed))),
                    None => self.complain("dash", format!(
                        "dash was given {direction}, {distance} and {speed}. Pass a direction along the ground, a distance, and a speed above 0"
                    )),
                }
            }

            /// Stops walking for `seconds`, or until [method resume] if that is negative. The order is kept,
            /// and the unit still falls and turns to [method face]. Of overlapping suspensions and
            /// knockbacks, the one that ends last counts.
            #[func]
            fn suspend(&mut self, #[opt(default = -1.0)] seconds: f64) {
                if seconds.is_nan() {
                    return self.complain("suspend", "suspend was given NaN. Pass a number of seconds, or -1");
                }
                let seconds = if seconds < 0.0 { f64::INFINITY } else { seconds };
                self.drive("suspend", |it| it.command(Order::Suspend(seconds), None));
            }

            /// Ends any suspension or knockback now. A client cannot end one that the server began.
            #[func]
            fn resume(&mut self) {
                self.drive("resume", |it| it.command(Order::Resume, None));
            }

            /// Whether [method suspend] or [method apply_knockback] is in force.
            #[func]
            fn is_suspended(&self) -> bool {
                self.state.unit.is_suspended() || self.state.is_suspended_remotely
            }

            /// Whether it has an order, even while it waits for a path, is suspended or stands by its target.
            /// Stepping aside for another unit is no order.
            #[func]
            fn is_moving(&self) -> bool {
                self.state.unit.is_moving()
            }

            /// The direction that it faces along the ground, of length 1. It turns even with
            /// [member rotate_body] off.
            #[func]
            fn get_facing(&mut self) -> $vector {
                $vector::from_core(with_height(Component(self).facing(), 0.0) / $vector::DIMENSION.scale())
            }

            /// Where its order ends: the last queued destination, or the followed target. With no order it is
            /// the body's position.
            #[func]
            fn get_destination(&mut self) -> $vector {
                let unit = &self.state.unit;
                let destination = unit.last_stop().or(unit.destination()).filter(|_| unit.has_order());
                $vector::from_core(destination.unwrap_or_else(|| Component(self).position()))
            }

            /// How far it has still to walk to [method get_destination], less any stop distance: along the
            /// path, and in straight lines where it has none yet. 0 with no order.
            #[func]
            fn get_remaining_distance(&mut self) -> f64 {
                let position = Component(self).position();
                self.state.unit.remaining_distance(position) * $vector::DIMENSION.scale()
            }

            /// The `RESULT_` constant that the last order ended with. -1 while an order runs, and before the
            /// first. For behaviour trees that poll.
            #[func]
            fn get_last_result(&self) -> i32 {
                self.state.unit.last_outcome().map_or(-1, |it| it as i32)
            }

            /// How fast the body really moved along the ground in the last tick, in the units of
            /// [member move_speed].
            #[func]
            fn get_measured_speed(&self) -> f64 {
                self.state.speedometer.speed() * $vector::DIMENSION.scale()
            }

            /// The points of the path that are still ahead. Empty when there is none.
            #[func]
            fn get_current_path(&mut self) -> $points {
                self.drive("get_current_path", |it| it.take_reply(0.0));
                let unit = &self.state.unit;
                unit.mover.points_ahead().iter().filter(|_| unit.has_order()).copied().map($vector::from_core).collect()
            }

            /// Adds a buff or a slow, or replaces the one with this `id`. `flat` is in the units of
            /// [member move_speed], and `percent` in percent: 20 is a fifth faster, and -100 holds the unit
            /// still with its order kept.
            #[func]
            fn set_speed_modifier(&mut self, id: StringName, flat: f64, percent: f64) {
                if is_amount(flat.abs()) && is_amount(percent.abs()) {
                    self.state.modifiers.set(id.to_string(), flat / $vector::DIMENSION.scale(), percent);
                } else {
                    self.complain("modifier", format!("set_speed_modifier was given {flat} and {percent}. Pass finite numbers"));
                }
            }

            /// Removes the modifier with this `id`, if there is one.
            #[func]
            fn remove_speed_modifier(&mut self, id: StringName) {
                self.state.modifiers.remove(&id.to_string());
            }

            /// ([member move_speed] + the flat modifiers) × (1 + the percent modifiers / 100), and never
            /// negative. It leaves out [member speed_multiplier].
            #[func]
            fn get_effective_move_speed(&self) -> f64 {
                let scale = $vector::DIMENSION.scale();
                self.state.modifiers.apply(self.move_speed / scale) * scale
            }

            /// The [member MovementTuning.acceleration] in use, in the units of [member move_speed] a second.
            #[func]
            fn get_acceleration(&self) -> f64 {
                self.checked_tuning().acceleration * $vector::DIMENSION.scale()
            }

            /// The [member MovementTuning.rotation_speed] in use.
            #[func]
            fn get_rotation_speed(&self) -> f64 {
                self.checked_tuning().rotation_speed
            }

            /// The sibling that carries out moves: any node with `move(displacement)`, `teleport(position)`
            /// and `is_grounded()`. Where there is none, a [LocalMovementExecutor] is added under a character
            /// body, and a [NavMeshMovementExecutor] under any other node.
            #[func]
            fn get_executor(&mut self) -> Option<Gd<Node>> {
                self.may_call("get_executor").then(|| Component(self).executor_node())?
            }

            #[func]
            fn set_move_speed(&mut self, speed: f64) {
                self.move_speed = self.amount("move_speed", speed).unwrap_or(self.move_speed);
                self.state.recall();
            }

            #[func]
            fn set_speed_multiplier(&mut self, multiplier: f64) {
                self.speed_multiplier = self.amount("speed_multiplier", multiplier).unwrap_or(self.speed_multiplier);
                self.state.recall();
            }

            #[func]
            fn get_tuning(&self) -> Option<Gd<MovementTuning>> {
                self.state.tuning.clone()
            }

            #[func]
            fn set_tuning(&mut self, tuning: Option<Gd<MovementTuning>>) {
                self.state.tuning = tuning;
                self.state.wake();
            }

            #[func]
            fn get_path_provider(&self) -> Option<Gd<Object>> {
                self.state.provider(&self.node())
            }

            #[func]
            fn set_path_provider(&mut self, provider: Option<Gd<Object>>) {
                Component(self).assign_provider(provider);
            }

            #[func]
            fn set_stop_distance(&mut self, distance: f64) {
                self.stop_distance = self.amount("stop_distance", distance).unwrap_or(self.stop_distance);
            }

            #[func]
            fn set_link_mode(&mut self, mode: i32) {
                self.link_mode = self.choice("link_mode", mode, LINK_MODES.len(), "LINK_").unwrap_or(self.link_mode);
                self.state.recall();
            }

            #[func]
            fn set_avoidance(&mut self, mode: i32) {
                self.avoidance = self.choice("avoidance", mode, AVOIDANCES.len(), "AVOID_").unwrap_or(self.avoidance);
                self.state.wake();
            }

            #[func]
            fn set_avoidance_priority(&mut self, priority: f64) {
                self.avoidance_priority = self.amount("avoidance_priority", priority).unwrap_or(self.avoidance_priority);
                self.state.wake();
            }

            #[func]
            fn set_avoidance_radius(&mut self, radius: f64) {
                self.avoidance_radius = self.amount("avoidance_radius", radius).unwrap_or(self.avoidance_radius);
                self.state.wake();
            }

            #[func]
            fn set_rotate_body(&mut self, rotate_body: bool) {
                self.rotate_body = rotate_body;
                self.state.recall();
            }

            #[func]
            fn is_rotate_body_enabled(&self) -> bool {
                self.rotate_body
            }

            #[func]
            fn set_can_leave_navmesh(&mut self, can_leave_navmesh: bool) {
                self.can_leave_navmesh = can_leave_navmesh;
                self.state.recall();
            }

            #[func]
            fn is_can_leave_navmesh_enabled(&self) -> bool {
                self.can_leave_navmesh
            }

            #[func]
            fn set_hold_position(&mut self, hold_position: bool) {
                self.hold_position = hold_position;
                self.state.recall();
            }

            #[func]
            fn is_hold_position_enabled(&self) -> bool {
                self.hold_position
            }

            #[func]
            fn set_debug_draw(&mut self, debug_draw: bool) {
                self.debug_draw = debug_draw;
                self.state.recall();
            }

            #[func]
            fn is_debug_draw_enabled(&self) -> bool {
                self.debug_draw
            }
        }

        result_constants! {
            $class(Outcome);
            /// There is no path, the map has changed and left none, or the provider gave no usable answer
            /// within 5 s.
            RESULT_UNREACHABLE;
            /// Something that is not in the navmesh blocked it, and it has run out of recoveries.
            RESULT_STUCK;
            /// [method stop], [method teleport] or the server ended the order, the followed target is gone,
            /// or this peer does not move the unit.
            RESULT_CANCELLED;
        }

        impl $class {
            /// Leaves its ticks to the batch, or takes them back.
            fn set_batched(&mut self, is_batched: bool) {
                if is_batched != self.state.is_seated() {
                    self.base_mut().set_physics_process_internal(!is_batched);
                    let node = is_batched.then(|| self.node());
                    self.state.change_seat(node);
                }
                if is_batched {
                    let properties = self.read_properties();
                    self.state.lend(properties);
                }
            }

            fn metres(length: f64) -> f64 {
                (length / $vector::DIMENSION.scale()).min(WORLD_LIMIT)
            }

            /// Does `work` unless this is the editor, or the wrong thread.
            fn drive(&mut self, method: &str, work: impl FnOnce(&mut Driver)) {
                if unit::is_game() && self.may_call(method) {
                    work(&mut Component(self));
                }
            }

            /// A bad destination gets a warning here, and then ends as unreachable.
            fn trip(&mut self, method: &str, destination: $vector, accept_partial: bool) -> (Goal, Finish) {
                self.point(method, destination);
                let goal = Goal { destination: destination.to_core(), accept_partial };
                (goal, Finish { stop_distance: Self::metres(self.stop_distance), facing: None })
            }

            fn checked_tuning(&self) -> Tuning {
                MovementTuning::checked(self.state.tuning.as_ref(), || self.node())
            }

            fn read_properties(&self) -> Properties {
                Properties {
                    move_speed: self.move_speed / $vector::DIMENSION.scale(),
                    speed_multiplier: self.speed_multiplier,
                    stop_distance: Self::metres(self.stop_distance),
                    rotate_body: self.rotate_body,
                    can_leave_navmesh: self.can_leave_navmesh,
                    link_mode: LINK_MODES[self.link_mode as usize],
                    avoidance: AVOIDANCES[self.avoidance as usize],
                    avoidance_priority: self.avoidance_priority,
                    avoidance_radius: Self::metres(self.avoidance_radius),
                    hold_position: self.hold_position,
                    debug_draw: self.debug_draw,
                }
            }
        }
    };
}

mover_class! {
    /// Moves its parent, a [CharacterBody3D] or any other [Node3D], to where it is sent: the one entry
    /// point for players, AI and the network.
    ///
    /// A path provider beside it supplies the route, such as a [NavMeshPathProvider], and an executor
    /// carries out each tick's move. Between them this node speeds up, turns, falls, avoids other units
    /// and gets unstuck, so the body's script should not call `move_and_slide`. Positions are global,
    /// lengths are in metres, and -Z is forward.
    ClickToMove(Vector3, PackedVector3Array, Node3D, NavigationLink3D),
    length "m" up to 30.0, speed "m/s" from 5.0, rotates true
}

mover_class! {
    /// Moves its parent, a [CharacterBody2D] or any other [Node2D], to where it is sent, in a game that
    /// is seen from above.
    ///
    /// A path provider beside it supplies the route, such as a [NavMeshPathProvider2D], and an executor
    /// carries out each tick's move. Between them this node speeds up, turns, avoids other units and
    /// gets unstuck, so the body's script should not call `move_and_slide`. It sets the body's motion
    /// mode to floating. Positions are global, lengths are in pixels, and +X is forward.
    ClickToMove2D(Vector2, PackedVector2Array, Node2D, NavigationLink2D),
    length "px" up to 1000.0, speed "px/s" from 160.0, rotates false
}
