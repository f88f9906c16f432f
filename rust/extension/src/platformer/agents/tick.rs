//! The notifications of either agent, and its physics tick: find the graph, move, draw, emit.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use surefoot_platformer::agent::Outcome;

use super::bodiless::BodilessNode;
use super::crowd::{self, Frame};
use super::host::Host;
use super::node::{AgentNode, BodilessMotor, Motor, Presence};
use super::walking::Sleep;
use super::{links, orders};
use crate::platformer::graph::drawing;
use crate::support::monitors;
use crate::support::overlay::Overlay;
use crate::support::reentry::{KeepAlive, Reentrant};

/// Agents use notifications rather than virtual methods, which an attached script would replace.
pub fn on_notification(agent: &mut impl AgentNode, what: NodeNotification) {
    let _alive = agent.begin_notification(what);
    match what {
        NodeNotification::INTERNAL_PHYSICS_PROCESS => own_tick(agent),
        NodeNotification::ENTER_TREE => {
            agent.shared_mut().presence = Some(Presence::of(&agent.node()))
        }
        NodeNotification::READY => {
            let is_in_game = !Engine::singleton().is_editor_hint();
            agent.base_mut().set_physics_process_internal(is_in_game);
        }
        NodeNotification::EXIT_TREE => {
            agent.shared_mut().stance.stand();
            orders::release_body(agent);
            leave_crowd(agent);
            agent.shared_mut().leave_world();
            agent.shared_mut().presence = None;
        }
        NodeNotification::UNPARENTED => {
            *agent.binding_mut() = Default::default();
            agent.shared_mut().core.set_up(Default::default());
            agent.shared_mut().body_shape = None;
            agent.shared_mut().rebind_soon();
        }
        _ => {}
    }
}

fn own_tick<A: AgentNode>(agent: &mut A) {
    let frame = Frame::of(&agent.base());
    let stopwatch = monitors::begin_ticks(frame.number);
    tick(agent, frame);
    drop(stopwatch);
    agent.emit_events();
    if belongs_in_crowd(agent) && agent.base().get_physics_process_priority() == 0 {
        let mut this = agent.to_gd();
        let (node, id) = (agent.node(), this.instance_id());
        let seat = crowd::join(move |frame, slept| {
            node.can_process().then(|| {
                let _alive = KeepAlive::new(id);
                crowd_tick(&mut *this.bind_mut(), frame, slept)
            })?
        });
        agent.shared_mut().seat = Some(seat);
        agent.base_mut().set_physics_process_internal(false);
    }
}

fn crowd_tick(agent: &mut impl AgentNode, frame: Frame, slept: f64) -> Option<Sleep> {
    if agent.shared().ticked_in == Some(frame.number) {
        return None;
    }
    agent.shared_mut().rebind_in -= slept;
    tick(agent, frame);
    // A signal's handler may disturb the body, so it sleeps only after a tick that has had none.
    let sleep = agent.sleep();
    agent.emit_events();
    if !belongs_in_crowd(agent) {
        leave_crowd(agent);
    }
    sleep
}

fn belongs_in_crowd(agent: &impl AgentNode) -> bool {
    agent.has_short_ticks() && crowd::is_crowded()
}

fn leave_crowd(agent: &mut impl AgentNode) {
    if agent.shared_mut().seat.take().is_some() {
        agent.shared_mut().rebind_in = agent.shared().rebind_in.min(0.25);
        agent.base_mut().set_physics_process_internal(true);
    }
}

fn tick(agent: &mut impl AgentNode, frame: Frame) {
    let delta = frame.delta;
    if !delta.is_normal() || delta < 0.0 {
        return;
    }
    let shared = agent.shared_mut();
    shared.ticked_in = Some(frame.number);
    if !shared.enabled {
        shared.stance.stand_if_room();
        return shared.core.sit_out(delta);
    }
    monitors::count_agent_ticks(1);
    if shared.core.has_target() && shared.target.is_freed_in(frame.number) {
        shared.core.finish(Outcome::Cancelled);
    }
    let map = agent.update_binding(delta);
    let shared = agent.shared();
    let (is_on_link, is_by_input) = (shared.core.is_on_link(), agent.is_by_input());
    if !is_on_link && !is_by_input && shared.motor.is_none() && shared.bodiless.is_none() {
        take_host(agent);
    }
    let shared = agent.shared_mut();
    shared.heed_crowd(frame, is_by_input);
    if is_on_link {
        shared.push = None;
        links::cross(agent, delta);
    } else if is_by_input {
        agent.drive_by_input(&map, frame);
    } else if shared.motor.is_some() {
        let _passing = shared.pass_bodies();
        agent.drive(&map, frame);
    } else if let Some(node) = &mut shared.bodiless {
        if let Some(velocity) = shared.push.take() {
            node.motor.push(velocity);
        }
        agent.drive_bodiless(&map, frame);
    } else {
        shared.stand_by(delta, false);
    }
    agent.shared_mut().report_to_crowd();
    if let Some(feet) = agent.shared_mut().core.take_relocation() {
        orders::place_body(agent, feet);
    }
    redraw(agent, &map);
}

fn take_host<A: AgentNode>(agent: &mut A) {
    if let Some(Host::Bodiless(_)) = agent.host() {
        // A script may have built a level in the parent since the agent entered the tree.
        agent.shared_mut().presence = None;
        agent.shared_mut().presence = Some(Presence::of(&agent.node()));
    }
    let has_shape = agent.shared().body_shape.is_some();
    let is_movable = |host: &Host| has_shape || matches!(host, Host::Bodiless(_));
    let Some(host) = agent.host().filter(is_movable) else {
        return;
    };
    // Two agents would each move the body, and take the other's moves for the game's.
    let (node, siblings) = (agent.node(), host.node().get_children());
    let earlier = siblings.iter_shared().take_while(|it| *it != node);
    let is_agent = |it: &Gd<Node>| it.is_class("NavAgent2D") || it.is_class("FlyingAgent2D");
    if earlier
        .filter(is_agent)
        .any(|it| it.get("enabled").booleanize())
    {
        let message = "another agent already moves its body. Remove one, or turn its enabled off";
        agent.warn_once("rival", message);
    }
    let shared = agent.shared_mut();
    match host {
        Host::Body(body) => {
            shared.filled.fill(&body);
            shared.motor = Some(A::Motor::attach(body));
        }
        Host::Bodiless(node) => shared.bodiless = Some(BodilessNode::new(node)),
    }
}

fn redraw<A: AgentNode>(agent: &mut A, map: &A::Map) {
    let drawn = agent
        .path_to_draw(map)
        .and_then(|path| Some((path, agent.host()?)));
    let overlay = &mut agent.shared_mut().overlay;
    let Some(((path, cell_size), host)) = drawn else {
        *overlay = None;
        return;
    };
    let overlay = overlay.get_or_insert_with(|| Overlay::new(host.node().get_canvas()));
    overlay.clear();
    drawing::draw_path(&path, cell_size, overlay);
}
