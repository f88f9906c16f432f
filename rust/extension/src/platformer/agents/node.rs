//! The state that both agents have, and what each class supplies to the code that they share.

use std::fmt::Display;

use godot::classes::{CharacterBody2D, CollisionObject2D};
use godot::init::is_main_thread;
use godot::obj::WithBaseField;
use godot::prelude::*;
use surefoot_platformer::agent::{Agent, Event, Locomotion, Outcome, TargetState};
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::{Move, Path, ReachMap};

use super::bodiless::BodilessNode;
use super::company::Company;
use super::crowd::{self, Frame, Headcount, Seat};
use super::host::Host;
use super::links;
use super::ownership::Ownership;
use super::target::FollowTarget;
use super::walking::Sleep;
use crate::platformer::body_shape::{BodyShape, FilledShapes, Stance};
use crate::platformer::graph::registry::BodilessUser;
use crate::platformer::graph::{NavGraph2D, registry};
use crate::platformer::scene::carriers::Carrier;
use crate::support::convert::{to_core, to_engine};
use crate::support::node_ref::NodeRef;
use crate::support::overlay::Overlay;
use crate::support::reentry::Reentrant;
use crate::support::threads;
use crate::support::warnings::WarnOnce;

/// The fields of an agent of the class `A` that do not depend on how it gets about.
pub struct Shared<A: AgentNode> {
    pub core: Agent<A::Locomotion>,
    pub enabled: bool,
    pub fit_to_body: bool,
    /// As the game has set it.
    pub speed_multiplier: f64,
    /// The share of its speed that an enemy's behaviour asks for.
    pub pace: f64,
    /// Pixels between agents, as the game has set it.
    pub spacing: f64,
    /// The same as an enemy's behaviour asks for, which counts if the game's is zero.
    pub group_spacing: f64,
    /// Its behaviour has chosen where it stands.
    pub holds_place: bool,
    /// While it is in a tree, and has had spacing or a body that others may collide with.
    pub company: Option<Company>,
    pub assigned_graph: NodeRef<NavGraph2D>,
    pub ownership: Ownership,
    pub target: FollowTarget,
    pub is_announcing_replacement: bool,
    /// The last that the body had, since games disable shapes for a while.
    pub body_shape: Option<BodyShape>,
    /// While it has control of the body.
    pub motor: Option<A::Motor>,
    /// The same for a parent that is no body.
    pub bodiless: Option<BodilessNode<A::BodilessMotor>>,
    /// The velocity that a knockback has given such a parent since the last tick.
    pub push: Option<Vec2>,
    /// While it is in a tree.
    pub presence: Option<Presence>,
    /// While the crowd's loop ticks it.
    pub seat: Option<Seat>,
    /// The physics frame of its last tick.
    pub ticked_in: Option<u64>,
    pub filled: FilledShapes,
    pub stance: Stance,
    /// Seconds until it next checks that its graph suits its body, profile and place.
    pub rebind_in: f64,
    pub overlay: Option<Overlay>,
    pub warnings: WarnOnce,
}

/// Moves a `CharacterBody2D`, and holds the settings that the game had given it.
pub trait Motor {
    fn attach(body: Gd<CharacterBody2D>) -> Self;

    /// Gives the body its own settings back.
    fn restore(self);
}

/// Moves a parent that is no body.
pub trait BodilessMotor: Default {
    /// Gives it this velocity.
    fn push(&mut self, velocity: Vec2);
}

/// What holds for as long as an agent is in a tree.
pub struct Presence {
    pub host: Option<Host>,
    _headcount: Headcount,
    _bodiless: Option<(Carrier, BodilessUser)>,
}

impl Presence {
    pub fn of(agent: &Gd<Node>) -> Self {
        let host = Host::of(agent);
        let bodiless = match &host {
            Some(Host::Bodiless(node)) => Some((
                Carrier::new(node.instance_id()),
                BodilessUser::new(agent.instance_id()),
            )),
            Some(Host::Body(_)) | None => None,
        };
        Self {
            host,
            _headcount: Headcount::new(),
            _bodiless: bodiless,
        }
    }
}

/// An agent's class. It supplies the members that have no body here.
pub trait AgentNode: WithBaseField<Base = Node> + Inherits<Node> {
    type Locomotion: Locomotion;
    type Motor: Motor;
    type BodilessMotor: BodilessMotor;
    /// What it keeps in order to find its graph.
    type Binding: Default;
    /// What it has to move by in one tick.
    type Map;

    fn shared(&self) -> &Shared<Self>;

    /// It wakes an agent that sleeps.
    fn shared_mut(&mut self) -> &mut Shared<Self>;

    fn binding_mut(&mut self) -> &mut Self::Binding;

    /// The `STATE_` constant of `state`.
    fn state_constant(state: <Self::Locomotion as Locomotion>::State) -> i32;

    /// Lets a tick pass, and changes to another graph if that suits it better.
    fn update_binding(&mut self, delta: f64) -> Self::Map;

    /// Steps the core and moves the body, for one tick.
    fn drive(&mut self, map: &Self::Map, frame: Frame);

    /// The same for a parent that is no body.
    fn drive_bodiless(&mut self, map: &Self::Map, frame: Frame);

    /// Whether the game's own controller moves the body.
    fn is_by_input(&self) -> bool {
        false
    }

    /// One tick of pressing buttons for that controller.
    fn drive_by_input(&mut self, _map: &Self::Map, _frame: Frame) {}

    /// Lets go of those buttons, because it is told to stop or else because it gives up the body.
    fn release_input(&mut self, _is_stop: bool) {}

    /// Whether its ticks are so short that the engine's notifications would be most of their cost.
    fn has_short_ticks(&self) -> bool;

    /// For one that has nothing to do until it is called, or its body is disturbed.
    fn sleep(&self) -> Option<Sleep> {
        None
    }

    /// With `debug_draw` on, the path to draw and the cell size.
    fn path_to_draw(&mut self, map: &Self::Map) -> Option<(Path, f64)>;

    /// What is left of the path that it is following.
    fn current_path(&mut self) -> Path;

    /// The path that it would take to `to`, after any bake that it needs.
    fn path_to(&mut self, to: Vec2) -> Option<Path>;

    /// Seconds to the last goal of its order, after any bake that it needs.
    fn remaining_time(&mut self) -> Option<f64>;

    /// All that it can get to in `max_seconds`, after any bake that it needs.
    fn reach(&mut self, max_seconds: f64) -> Option<Box<dyn ReachMap>>;

    /// Takes on the body's way up, if that has changed.
    fn notice_up(&mut self) {}

    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    /// The node that it moves.
    fn host(&self) -> Option<Host> {
        match &self.shared().presence {
            Some(presence) => presence.host.clone(),
            None => Host::of(&self.node()),
        }
    }

    fn body(&self) -> Option<Gd<CharacterBody2D>> {
        self.host()?.into_body()
    }

    fn feet(&self) -> Vec2 {
        let origin = self
            .host()
            .map(|it| to_core(it.node().get_global_position()));
        origin.map_or(Vec2::ZERO, |origin| origin + self.shared().feet_offset())
    }

    /// Puts off the next check of what cannot be watched cheaply: shapes, masks and the tick rate.
    fn postpone_rebind(&mut self) {
        // Agents that were made in the same frame must not all check in the same tick ever after.
        let stagger = self.base().instance_id().to_i64().rem_euclid(13) as f64;
        let shared = self.shared_mut();
        shared.rebind_in = match shared.seat {
            Some(_) => 1.0 + 0.07 * stagger,
            None => 0.25 + 0.01 * stagger,
        };
    }

    /// Emits a signal for each of the core's events. Handlers may call the agent, or free it.
    fn emit_events(&mut self) {
        // The events of a call from another thread wait for the next tick.
        if !is_main_thread() && !threads::can_access(&self.node()) {
            return;
        }
        while let Some(event) = self.shared_mut().core.next_event() {
            let (signal, argument) = match event {
                Event::Finished(outcome) => ("move_finished", Some((outcome as i32).to_variant())),
                Event::StateChanged(state) => (
                    "state_changed",
                    Some(Self::state_constant(state).to_variant()),
                ),
                Event::FacingChanged(direction) => ("facing_changed", Some(direction.to_variant())),
                Event::WaypointReached(point) => {
                    ("waypoint_reached", Some(to_engine(point).to_variant()))
                }
                Event::ReachabilityChanged(is_reachable) => {
                    ("reachability_changed", Some(is_reachable.to_variant()))
                }
                Event::Warped => ("warped", None),
                Event::LinkEntered(passage) => {
                    links::emit_on_link(self, passage, "entered");
                    continue;
                }
                Event::LinkExited(passage) => {
                    links::emit_on_link(self, passage, "exited");
                    continue;
                }
                Event::LinkReached(passage) => {
                    links::hand_over(self, passage);
                    continue;
                }
                Event::LinkStarted(kind) => ("link_started", Some((kind as i32).to_variant())),
                Event::Jumped => ("jumped", None),
                Event::Landed => ("landed", None),
                Event::MoveMade(Move::Jump) => ("jumped", None),
                Event::MoveMade(Move::AirJump) => ("air_jumped", None),
                Event::MoveMade(Move::WallJump(way)) => ("wall_jumped", Some(way.to_variant())),
                Event::MoveMade(Move::Dash(way)) => ("dashed", Some(way.to_variant())),
                Event::MoveMade(Move::LedgeGrab(_)) => ("ledge_grabbed", None),
                Event::MoveMade(Move::WallSlide(_) | Move::Spring) => continue,
            };
            let mut node = self.node();
            self.call_out(|| node.emit_signal(signal, argument.as_slice()));
        }
    }

    fn warn_once(&mut self, topic: &str, message: impl Display) {
        let node = self.node();
        self.shared_mut().warnings.once(&node, topic, message);
    }

    /// Returns `is_finite`, and warns of what `method` was `given` if that is false.
    fn check_finite(&mut self, method: &str, is_finite: bool, given: impl Display) -> bool {
        if !is_finite {
            self.warn_once(
                method,
                format!("{method} was given {given}. Pass finite numbers"),
            );
        }
        is_finite
    }

    /// Whether this thread may use the body. If not, it warns in the name of `method`.
    fn check_thread(&mut self, method: &str) -> bool {
        threads::check(&self.node(), method, &mut self.shared_mut().warnings)
    }
}

impl<A: AgentNode> Default for Shared<A> {
    fn default() -> Self {
        Self {
            core: Agent::default(),
            enabled: true,
            fit_to_body: true,
            speed_multiplier: 1.0,
            pace: 1.0,
            spacing: 0.0,
            group_spacing: 0.0,
            holds_place: false,
            company: None,
            assigned_graph: NodeRef::default(),
            ownership: Ownership::default(),
            target: FollowTarget::default(),
            is_announcing_replacement: false,
            body_shape: None,
            motor: None,
            bodiless: None,
            push: None,
            presence: None,
            seat: None,
            ticked_in: None,
            filled: FilledShapes::default(),
            stance: Stance::default(),
            rebind_in: 0.0,
            overlay: None,
            warnings: WarnOnce::default(),
        }
    }
}

impl<A: AgentNode> Shared<A> {
    /// The game's multiplier and the behaviour's pace together.
    pub fn speed_scale(&self) -> f64 {
        self.speed_multiplier * self.pace
    }

    /// Has the next tick check which graph suits it.
    pub fn rebind_soon(&mut self) {
        self.rebind_in = 0.0;
        self.wake();
    }

    pub fn wake(&self) {
        self.seat.iter().for_each(Seat::wake);
    }

    /// The same after a new order, unless it is one of a crowd with no shapes and no choice of graph.
    pub fn rebind_for_order(&mut self) {
        let is_plain = self.bodiless.is_some() && self.body_shape.is_none();
        if self.seat.is_some() && is_plain && crowd::is_crowded() && registry::has_one() {
            self.target.measure(0, self.core.up());
        } else {
            self.rebind_soon();
        }
    }

    /// The target of its order, if that has one, in the frame of its up.
    pub fn target_in(&self, frame: Frame) -> Option<TargetState> {
        let target = (self.core.has_target()).then(|| self.target.read_in(frame.number))??;
        Some(TargetState {
            feet: self.core.up().to_frame(target.feet),
            ..target
        })
    }

    /// For a tick in which it cannot move. An order to a point fails, unless a graph is on its way.
    pub fn stand_by(&mut self, delta: f64, is_baking: bool) {
        self.core.sit_out(delta);
        if !self.core.has_target() && !is_baking {
            self.core.finish(Outcome::Unreachable);
        }
    }

    /// Reads the body's shapes, which is too slow to do on every tick. A crouched body has lent them.
    pub fn measure(&mut self, host: &Host) {
        self.read_solidity(host);
        if self.stance.is_crouched() {
            return;
        }
        if let (Host::Body(body), Some(_)) = (host, &self.motor) {
            self.filled.fill(body);
        }
        let shape = shape_of(host).or(self.body_shape.take());
        self.body_shape = shape.map(|it| it.standing(self.core.up()));
    }

    /// From the body's origin.
    pub fn feet_offset(&self) -> Vec2 {
        let shape = self.body_shape.as_ref().filter(|_| self.fit_to_body);
        shape.map_or(Vec2::ZERO, |shape| shape.feet)
    }

    /// The assigned graph, or else the nearest.
    pub fn find_graph(&self, host: &Host) -> Option<Gd<NavGraph2D>> {
        let assigned = self
            .assigned_graph
            .get()
            .filter(|graph| graph.is_inside_tree());
        (host.node().is_inside_tree())
            .then(|| assigned.or_else(|| registry::nearest(&host.clone().into_node())))?
    }
}

/// `None` for a node that can have no shapes, or has none.
pub fn shape_of(host: &Host) -> Option<BodyShape> {
    match host {
        Host::Body(body) => BodyShape::of(&body.clone().upcast()),
        Host::Bodiless(node) => BodyShape::of(&node.clone().try_cast::<CollisionObject2D>().ok()?),
    }
}
