//! `ClickToMove`, as scripts and the inspector see it.

mod overlay;
mod parts;
mod requests;
mod tick;

use crate::support::reentry::Reentrant;
use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use surefoot_topdown::mover::{Goal, Mover, Outcome};
use surefoot_topdown::speed::{Modifiers, Speedometer};
use surefoot_topdown::tuning::{Tuning, is_amount};

use super::checks::{Checks, impl_checks};
use super::convert::{points_to_engine, to_core};
use super::executors::{Executor, Peer, Rest, slide};
use super::tuning::MovementTuning;
use super::unit;
use crate::support::optional::OptionalCallable;
use crate::support::warnings::WarnOnce;
use overlay::PathOverlay;
use parts::{Parts, Spare};
use requests::{Assigned, Landing, Pending};

/// Moves its parent, a [CharacterBody3D], to where it is sent: the one entry point for players, AI
/// and the network.
///
/// A path provider beside it supplies the route, such as a [NavMeshPathProvider], and an executor
/// carries out each tick's move. Between them this node speeds up, turns, falls and gets unstuck,
/// so the body's script should not call `move_and_slide`. Positions are global, and -Z is forward.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct ClickToMove {
    /// The top speed before modifiers. A change applies on the next tick.
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 5.0)]
    move_speed: f64,
    /// Scales [method get_effective_move_speed], for strolling or sprinting.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    speed_multiplier: f64,
    /// Acceleration, turning, gravity and getting unstuck. Empty uses the defaults.
    #[export]
    #[var(set)]
    tuning: Option<Gd<MovementTuning>>,
    /// Any object with `request_path(from, to, on_complete)`. Empty finds one among the siblings,
    /// and with none the unit walks in a straight line. Assigning another, or null, while the game
    /// runs also replans the current order.
    #[var(get, set, hint = NODE_TYPE, hint_string = "Node", usage_flags = [DEFAULT])]
    path_provider: PhantomVar<Option<Gd<Object>>>,
    /// Draws the current path.
    #[export]
    #[var(get = is_debug_draw_enabled)]
    debug_draw: bool,

    core: Mover,
    modifiers: Modifiers,
    speedometer: Speedometer,
    on_arrived: Option<Callable>,
    /// Counts the times that an order was given or cancelled.
    orders: u64,
    /// An order that the executor has not been told of, since the unit was out of the tree.
    is_untold: bool,
    assigned: Assigned,
    pending: Option<Pending>,
    landing: Landing,
    parts: Option<Parts>,
    spare: Spare,
    rest: Option<Rest>,
    peer: Peer,
    overlay: Option<PathOverlay>,
    #[init(val = "measured_speed_changed".into())]
    speed_signal: StringName,
    warnings: WarnOnce,
    base: Base<Node>,
}

impl_checks!(ClickToMove);

#[godot_api]
impl INode for ClickToMove {
    // Notifications rather than virtual methods, which an attached script would replace.
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
        match what {
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            NodeNotification::READY if unit::is_game() => {
                self.base_mut().set_physics_process_internal(true);
                unit::once_parent_is_ready(self, Self::find_parts);
            }
            NodeNotification::EXIT_TREE | NodeNotification::UNPARENTED => {
                (self.parts, self.rest, self.overlay) = (None, None, None);
                self.speedometer = Speedometer::default();
                self.landing = Landing::default();
                self.core.halt();
                self.replan();
            }
            NodeNotification::UNPAUSED | NodeNotification::ENABLED => {
                self.speedometer = Speedometer::default()
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = unit::warnings(&self.base());
        for (fault, fix) in self.faults() {
            warnings.push(&format!("The body {fault}. {fix}."));
        }
        warnings
    }
}

#[godot_api]
impl ClickToMove {
    /// At the goal, and at rest.
    #[constant]
    const RESULT_ARRIVED: i32 = Outcome::Arrived as i32;
    /// `accept_partial` was set, and it is as near to the goal as it can get.
    #[constant]
    const RESULT_PARTIAL: i32 = Outcome::Partial as i32;
    /// There is no path, or the provider gave no usable answer within 5 s.
    #[constant]
    const RESULT_UNREACHABLE: i32 = Outcome::Unreachable as i32;
    /// Something that is not in the navmesh blocked it, and it has run out of recoveries.
    #[constant]
    const RESULT_STUCK: i32 = Outcome::Stuck as i32;
    /// [method stop], [method teleport] or the server ended the order, or this peer does not move the unit.
    #[constant]
    const RESULT_CANCELLED: i32 = Outcome::Cancelled as i32;

    /// It has stopped following its path: at the goal, at the end of a partial path, or on giving up
    /// stuck. Not emitted after [method stop], nor when there was no path.
    #[signal]
    fn arrived();
    /// An order has ended, with one of the `RESULT_` constants. An order that a new one replaces
    /// ends without it.
    #[signal]
    fn move_finished(result: i32);
    /// Emitted on every physics tick with [method get_measured_speed], for animation, footsteps and dust.
    #[signal]
    pub fn measured_speed_changed(speed: f64);

    /// Goes to `destination`, and emits [signal move_finished] on a later tick. `on_arrived` is
    /// called, with no arguments, when [signal arrived] is emitted.
    ///
    /// It replaces the current order and its callback. With `accept_partial`, it goes as near as it
    /// can to a goal that it cannot reach. Repeating an order on every tick costs no progress.
    #[func]
    pub fn move_to(
        &mut self,
        destination: Vector3,
        #[opt(default = OptionalCallable::none())] on_arrived: OptionalCallable,
        #[opt(default = false)] accept_partial: bool,
    ) {
        if !unit::is_game() {
            return;
        }
        self.point("move_to", destination);
        let goal = Goal {
            destination: to_core(destination),
            accept_partial,
        };
        self.on_arrived = on_arrived.given();
        self.orders += 1;
        self.find_parts();
        let is_repeat = self.core.goal() == Some(goal);
        // The server is not told of a repeat, so a new path here could differ from the one there.
        if !(is_repeat && self.predicted().is_some_and(|it| it.bind().is_predicting())) {
            self.is_untold |= !is_repeat || self.predicted().is_some();
            self.core.move_to(goal);
            self.tell_executor();
            self.serve_request(0.0);
        }
    }

    /// Cancels the path and any request for one, emitting [signal move_finished] before it returns
    /// if there was an order.
    #[func]
    pub fn stop(&mut self) {
        self.find_parts();
        if let Some(mut executor) = self.predicted() {
            executor
                .bind_mut()
                .tell_of_order(None, self.core.has_order());
        }
        self.cut_short(Outcome::Cancelled);
    }

    /// Puts the body at `position`, at rest, and ends the order as [method stop] does. The measured
    /// speed does not spike, and physics interpolation is reset.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        let Some(point) = self.point("teleport", position) else {
            return;
        };
        self.find_parts();
        match (self.executor(), unit::body_of(&self.base())) {
            (Some(Executor::Local(_)) | None, Some(mut body)) => {
                let _reentrant = (self.keep_alive(), self.base_mut());
                slide::place(&mut body, position);
            }
            (Some(executor), Some(mut body)) => {
                self.call_executor(executor.node(), "teleport", vslice![position]);
                if body.is_instance_valid() {
                    self.call_out(|| body.reset_physics_interpolation());
                }
            }
            (_, None) => {}
        }
        self.speedometer.expect_jump(point);
        self.landing = Landing::default();
        self.core.halt();
        self.stop();
    }

    /// Whether it is following a path, or waiting for one.
    #[func]
    fn is_moving(&self) -> bool {
        self.core.is_moving()
    }

    /// How fast the body really moved along the ground in the last tick, in metres a second.
    #[func]
    fn get_measured_speed(&self) -> f64 {
        self.speedometer.speed()
    }

    /// The points of the path that are still ahead. Empty when there is none.
    #[func]
    fn get_current_path(&mut self) -> PackedVector3Array {
        self.take_reply(0.0);
        points_to_engine(self.core.points_ahead())
    }

    /// Adds a buff or a slow, or replaces the one with this `id`. `flat` is in metres a second, and
    /// `percent` in percent: 20 is a fifth faster, and -100 holds the unit still with its order kept.
    #[func]
    fn set_speed_modifier(&mut self, id: StringName, flat: f64, percent: f64) {
        if is_amount(flat.abs()) && is_amount(percent.abs()) {
            self.modifiers.set(id.to_string(), flat, percent);
        } else {
            self.complain(
                "modifier",
                format!("set_speed_modifier was given {flat} and {percent}. Pass finite numbers"),
            );
        }
    }

    /// Removes the modifier with this `id`, if there is one.
    #[func]
    fn remove_speed_modifier(&mut self, id: StringName) {
        self.modifiers.remove(&id.to_string());
    }

    /// ([member move_speed] + the flat modifiers) × (1 + the percent modifiers / 100), and never
    /// negative. It leaves out [member speed_multiplier].
    #[func]
    fn get_effective_move_speed(&self) -> f64 {
        self.modifiers.apply(self.move_speed)
    }

    /// The [member MovementTuning.acceleration] in use.
    #[func]
    fn get_acceleration(&self) -> f64 {
        self.checked_tuning().acceleration
    }

    /// The [member MovementTuning.rotation_speed] in use.
    #[func]
    fn get_rotation_speed(&self) -> f64 {
        self.checked_tuning().rotation_speed
    }

    /// The sibling that carries out moves: any node with `move(displacement)`, `teleport(position)`
    /// and `is_grounded()`. A [LocalMovementExecutor] is added where there is none.
    #[func]
    fn get_executor(&mut self) -> Option<Gd<Node>> {
        self.find_parts();
        self.executor()
            .or_else(|| self.choose_executor())
            .map(|it| it.node())
    }

    #[func]
    fn set_move_speed(&mut self, speed: f64) {
        self.move_speed = self.amount("move_speed", speed).unwrap_or(self.move_speed);
    }

    #[func]
    fn set_speed_multiplier(&mut self, multiplier: f64) {
        self.speed_multiplier = self
            .amount("speed_multiplier", multiplier)
            .unwrap_or(self.speed_multiplier);
    }

    #[func]
    fn set_tuning(&mut self, tuning: Option<Gd<MovementTuning>>) {
        (self.tuning, self.rest) = (tuning, None);
    }

    #[func]
    fn get_path_provider(&self) -> Option<Gd<Object>> {
        self.provider()
    }

    #[func]
    fn set_path_provider(&mut self, provider: Option<Gd<Object>>) {
        self.assign_provider(provider);
    }

    #[func]
    fn is_debug_draw_enabled(&self) -> bool {
        self.debug_draw
    }
}

impl ClickToMove {
    /// The mover of the component's unit, which is added if there is none.
    pub fn beside(component: &mut impl Checks) -> Option<Gd<Self>> {
        let node = component.node();
        let Some(mut body) = unit::body_of(&node) else {
            component.complain("body", unit::NO_BODY);
            return None;
        };
        unit::sibling(&node).or_else(|| {
            let mover = Self::new_alloc();
            let _reentrant = (component.keep_alive(), component.base_mut());
            unit::add_component(&mut body, &mover.clone().upcast());
            Some(mover)
        })
    }

    /// Changes whenever anyone gives or cancels an order.
    pub fn orders(&self) -> u64 {
        self.orders
    }

    pub fn core(&self) -> &Mover {
        &self.core
    }

    /// Whether this peer gives the unit its orders.
    pub fn is_owner(&mut self, asker: &Node) -> bool {
        self.find_parts();
        match self.executor() {
            Some(Executor::Predicted(mut it)) => it.bind_mut().is_owner(),
            Some(Executor::ClientAuth(mut it)) => it.bind_mut().is_owner(),
            _ => self.peer.is_authority_of(asker),
        }
    }

    fn checked_tuning(&self) -> Tuning {
        MovementTuning::checked(self.tuning.as_ref(), || self.node())
    }
}
