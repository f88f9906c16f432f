//! What scripts and behaviours can tell either agent to do. `class` has the help.

use godot::prelude::*;
use surefoot_platformer::agent::Outcome;
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::limits::{MAX_QUEUED_GOALS, MAX_SPACING};

use super::node::{AgentNode, Motor};

use crate::support::convert::{to_core, to_engine};
use crate::support::node_ref::NodeRef;
use crate::support::reentry::Reentrant;
use crate::support::threads;

pub fn move_to(agent: &mut impl AgentNode, position: Vector2, accept_partial: bool) {
    // A bad position is an order all the same, and ends as unreachable for whoever awaits it.
    agent.check_finite("move_to", position.is_finite(), position);
    let shared = agent.shared_mut();
    shared.ownership.note_order();
    if shared.core.move_to(to_core(position), accept_partial) {
        shared.rebind_for_order();
    }
    announce_replacement(agent);
}

pub fn queue_move(agent: &mut impl AgentNode, position: Vector2) {
    agent.check_finite("queue_move", position.is_finite(), position);
    let shared = agent.shared_mut();
    shared.ownership.note_order();
    if !shared.core.has_order() {
        shared.rebind_for_order();
    }
    if !shared.core.queue_move(to_core(position)) {
        let message = format!(
            "queue_move was ignored, because {MAX_QUEUED_GOALS} goals are waiting. Queue more on waypoint_reached"
        );
        agent.warn_once("queue", message);
    }
    announce_replacement(agent);
}

pub fn follow(agent: &mut impl AgentNode, target: Option<Gd<Node2D>>, distance: f64) {
    let (distance, is_same) = take_target(agent, "follow", target, distance);
    agent.shared_mut().core.follow(distance, is_same);
    announce_replacement(agent);
}

pub fn flee(agent: &mut impl AgentNode, threat: Option<Gd<Node2D>>, distance: f64) {
    let (distance, is_same) = take_target(agent, "flee", threat, distance);
    agent.shared_mut().core.flee(distance, is_same);
    announce_replacement(agent);
}

/// Gives the distance to keep, and whether `target` is that of the present order.
fn take_target(
    agent: &mut impl AgentNode,
    method: &str,
    target: Option<Gd<Node2D>>,
    distance: f64,
) -> (f64, bool) {
    if target.is_none() {
        agent.warn_once(
            "target",
            format!("{method} was given no target. Pass a Node2D"),
        );
    }
    let is_finite = agent.check_finite(method, distance.is_finite(), distance);
    let shared = agent.shared_mut();
    let is_same =
        shared.core.has_target() && target.as_ref().is_some_and(|it| shared.target.node.is(it));
    if !is_same {
        shared.target.node = NodeRef::new(target.as_ref());
        shared.rebind_for_order();
    }
    shared.ownership.note_order();
    (if is_finite { distance.max(0.0) } else { 0.0 }, is_same)
}

/// Emits `order_replaced` at once, so that it cannot reach code that awaits the end of the new order.
pub fn announce_replacement(agent: &mut impl AgentNode) {
    let shared = agent.shared_mut();
    if !shared.core.take_replacement() || shared.is_announcing_replacement {
        return;
    }
    let mut node = agent.node();
    if threads::can_access(&node) {
        agent.shared_mut().is_announcing_replacement = true;
        agent.call_out(|| node.emit_signal("order_replaced", &[]));
        agent.shared_mut().is_announcing_replacement = false;
    } else {
        node.call_deferred("emit_signal", vslice!["order_replaced"]);
    }
}

pub fn stop(agent: &mut impl AgentNode) {
    agent.shared_mut().core.finish(Outcome::Cancelled);
    agent.release_input(true);
    agent.emit_events();
}

pub fn teleport(agent: &mut impl AgentNode, position: Vector2) {
    if !agent.check_finite("teleport", position.is_finite(), position)
        || !agent.check_thread("teleport")
    {
        return;
    }
    agent.notice_up();
    if let Some(host) = agent.host() {
        agent.shared_mut().measure(&host);
    }
    place_body(agent, to_core(position));
    agent.shared_mut().core.abandon_link();
    agent.shared_mut().core.let_go();
    agent.shared_mut().rebind_soon();
    stop(agent);
}

pub fn suspend(agent: &mut impl AgentNode, seconds: f64) {
    if agent.check_finite("suspend", !seconds.is_nan(), seconds) {
        agent.shared_mut().core.suspend(seconds);
        agent.emit_events();
    }
}

pub fn resume(agent: &mut impl AgentNode) {
    agent.shared_mut().core.resume();
    agent.emit_events();
}

pub fn apply_knockback(agent: &mut impl AgentNode, velocity: Vector2, seconds: f64) {
    let (method, is_finite) = (
        "apply_knockback",
        velocity.is_finite() && seconds.is_finite(),
    );
    if agent.check_finite(method, is_finite, format_args!("{velocity} and {seconds}"))
        && agent.check_thread(method)
    {
        agent.notice_up();
        if agent.is_by_input() {
            // The push is the controller's to give.
        } else if let Some(mut body) = agent.body() {
            body.set_velocity(velocity);
        } else {
            agent.shared_mut().push = Some(to_core(velocity));
        }
        agent
            .shared_mut()
            .core
            .knock_back(to_core(velocity), seconds.max(0.0));
        agent.emit_events();
    }
}

pub fn set_enabled(agent: &mut impl AgentNode, enabled: bool) {
    if agent.check_thread("set_enabled")
        && std::mem::replace(&mut agent.shared_mut().enabled, enabled)
        && !enabled
    {
        release_body(agent);
        agent.emit_events();
    }
}

pub fn set_speed_multiplier(agent: &mut impl AgentNode, multiplier: f64) {
    if (0.0..=f64::from(f32::MAX)).contains(&multiplier) {
        agent.shared_mut().speed_multiplier = multiplier;
    } else {
        let message = format!("speed_multiplier cannot be {multiplier}. Set it to 0 or more");
        agent.warn_once("speed_multiplier", message);
    }
}

/// Hands the body back to the game, until the next tick that the agent runs.
pub fn release_body(agent: &mut impl AgentNode) {
    let body = agent.body();
    let shared = agent.shared_mut();
    shared.stance.stand_if_room();
    if let Some(motor) = shared.motor.take() {
        motor.restore();
        body.inspect(|body| std::mem::take(&mut shared.filled).restore(body));
    }
    (shared.bodiless, shared.push) = (None, None);
    shared.core.let_go();
    shared.rebind_soon();
    shared.overlay = None;
    agent.release_input(false);
}

pub fn set_warp_after(agent: &mut impl AgentNode, seconds: f64) {
    if seconds >= 0.0 {
        agent.shared_mut().core.warp_after = seconds;
    } else {
        let message = format!("warp_after cannot be {seconds}. Set it to 0 or more");
        agent.warn_once("warp_after", message);
    }
}

pub fn set_spacing(agent: &mut impl AgentNode, pixels: f64) {
    if (0.0..=MAX_SPACING).contains(&pixels) {
        agent.shared_mut().spacing = pixels;
    } else {
        let message = format!("spacing cannot be {pixels}. Set it between 0 and {MAX_SPACING}");
        agent.warn_once("spacing", message);
    }
}

/// Puts the feet at `feet`, at rest, with no slide there on the screen.
pub fn place_body(agent: &mut impl AgentNode, feet: Vec2) {
    let Some(host) = agent.host() else { return };
    let (mut node, body) = (host.clone().into_node(), host.into_body());
    agent.shared_mut().push = body.is_none().then_some(Vec2::ZERO);
    let origin = to_engine(feet - agent.shared().feet_offset());
    // The body notifies its children of this, and so calls back into the agent.
    agent.call_out(|| {
        node.set_global_position(origin);
        if let Some(mut body) = body {
            body.set_velocity(Vector2::ZERO);
        }
        node.reset_physics_interpolation();
    });
}
