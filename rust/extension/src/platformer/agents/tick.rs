//! The notifications of either agent, and its physics tick: find the graph, move, draw, emit.

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use surefoot_platformer::agent::Outcome;

use super::node::{AgentNode, Motor};
use super::{links, orders};
use crate::platformer::graph::drawing;
use crate::support::monitors;
use crate::support::overlay::Overlay;
use crate::support::reentry::Reentrant;

/// Agents use notifications rather than virtual methods, which an attached script would replace.
pub fn on_notification(agent: &mut impl AgentNode, what: NodeNotification) {
    let _alive = agent.begin_notification(what);
    match what {
        NodeNotification::INTERNAL_PHYSICS_PROCESS => tick(agent),
        NodeNotification::READY => {
            let is_in_game = !Engine::singleton().is_editor_hint();
            agent.base_mut().set_physics_process_internal(is_in_game);
        }
        NodeNotification::EXIT_TREE => {
            agent.shared_mut().stance.stand();
            orders::release_body(agent);
        }
        NodeNotification::UNPARENTED => {
            *agent.binding_mut() = Default::default();
            agent.shared_mut().body_shape = None;
            agent.shared_mut().rebind_soon();
        }
        _ => {}
    }
}

fn tick(agent: &mut impl AgentNode) {
    let delta = agent.base().get_physics_process_delta_time();
    if !delta.is_normal() || delta < 0.0 {
        return;
    }
    let shared = agent.shared_mut();
    if !shared.enabled {
        shared.stance.stand_if_room();
        shared.core.sit_out(delta);
        return agent.emit_events();
    }
    let stopwatch = monitors::begin_agent_tick();
    if shared.core.has_target() && shared.target.node.get().is_none() {
        shared.core.finish(Outcome::Cancelled);
    }
    let map = agent.update_binding(delta);
    let is_on_link = agent.shared().core.is_on_link();
    if !is_on_link && agent.shared().motor.is_none() && agent.shared().body_shape.is_some() {
        take_body(agent);
    }
    let shared = agent.shared_mut();
    if is_on_link {
        links::cross(agent, delta);
    } else if shared.motor.is_some() {
        agent.drive(&map, delta);
    } else {
        shared.core.sit_out(delta);
        if !shared.core.has_target() {
            shared.core.finish(Outcome::Unreachable);
        }
    }
    if let Some(feet) = agent.shared_mut().core.take_relocation() {
        orders::place_body(agent, feet);
    }
    redraw(agent, &map);
    drop(stopwatch);
    agent.emit_events();
}

fn take_body<A: AgentNode>(agent: &mut A) {
    let Some(body) = agent.body() else { return };
    // Two agents would each move the body, and take the other's moves for the game's.
    let (node, siblings) = (agent.node(), body.get_children());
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
    shared.filled.fill(&body);
    shared.motor = Some(A::Motor::attach(body));
}

fn redraw<A: AgentNode>(agent: &mut A, map: &A::Map) {
    let drawn = agent
        .path_to_draw(map)
        .and_then(|path| Some((path, agent.body()?)));
    let overlay = &mut agent.shared_mut().overlay;
    let Some(((path, cell_size), body)) = drawn else {
        *overlay = None;
        return;
    };
    let overlay = overlay.get_or_insert_with(|| Overlay::new(body.get_canvas()));
    overlay.clear();
    drawing::draw_path(&path, cell_size, overlay);
}
