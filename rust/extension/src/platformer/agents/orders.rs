//! What scripts and behaviours can tell either agent to do, or ask of it. `class` has the help.

use godot::prelude::*;
use surefoot_platformer::Path;
use surefoot_platformer::agent::Outcome;

use super::node::{AgentNode, Motor};
use crate::platformer::resources::nav_path::NavPath2D;
use crate::support::convert::{to_core, to_engine};
use crate::support::node_ref::NodeRef;
use crate::support::reentry::Reentrant;

pub fn move_to(agent: &mut impl AgentNode, position: Vector2, accept_partial: bool) {
    // A bad position is an order all the same, and ends as unreachable for whoever awaits it.
    agent.check_finite("move_to", position.is_finite(), position);
    let shared = agent.shared_mut();
    shared.ownership.note_order();
    if shared.core.move_to(to_core(position), accept_partial) {
        shared.rebind_soon();
    }
}

pub fn follow(agent: &mut impl AgentNode, target: Option<Gd<Node2D>>, distance: f64) {
    if target.is_none() {
        agent.warn_once("target", "follow was given no target. Pass a Node2D");
    }
    let is_finite = agent.check_finite("follow", distance.is_finite(), distance);
    let distance = if is_finite { distance.max(0.0) } else { 0.0 };
    let shared = agent.shared_mut();
    let is_same =
        shared.core.is_following() && target.as_ref().is_some_and(|it| shared.target.node.is(it));
    if !is_same {
        shared.target.node = NodeRef::new(target.as_ref());
        shared.rebind_soon();
    }
    shared.ownership.note_order();
    shared.core.follow(distance, is_same);
}

pub fn stop(agent: &mut impl AgentNode) {
    agent.shared_mut().core.finish(Outcome::Cancelled);
    agent.emit_events();
}

pub fn teleport(agent: &mut impl AgentNode, position: Vector2) {
    if !agent.check_finite("teleport", position.is_finite(), position)
        || !agent.check_thread("teleport")
    {
        return;
    }
    if let Some(mut body) = agent.body() {
        agent.shared_mut().measure(&body);
        let origin = to_engine(to_core(position) - agent.shared().feet_offset());
        // The body notifies its children of this, and so calls back into the agent.
        agent.call_out(|| {
            body.set_global_position(origin);
            body.set_velocity(Vector2::ZERO);
            body.reset_physics_interpolation();
        });
    }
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
        if let Some(mut body) = agent.body() {
            body.set_velocity(velocity);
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
    if let Some(motor) = shared.motor.take() {
        motor.restore();
        body.inspect(|body| std::mem::take(&mut shared.filled).restore(body));
    }
    shared.core.let_go();
    shared.rebind_soon();
    shared.overlay = None;
}

pub fn is_target_reachable(agent: &mut impl AgentNode) -> bool {
    let known = agent.shared().core.is_target_reachable();
    agent.check_thread("is_target_reachable")
        && known.unwrap_or_else(|| agent.current_path().is_complete)
}

pub fn feet_position(agent: &mut impl AgentNode) -> Vector2 {
    if !agent.check_thread("get_feet_position") {
        return Vector2::ZERO;
    }
    if let Some(body) = agent.body().filter(|_| agent.shared().motor.is_none()) {
        agent.shared_mut().measure(&body);
    }
    to_engine(agent.feet())
}

pub fn current_path(agent: &mut impl AgentNode) -> Gd<NavPath2D> {
    let is_allowed = agent.check_thread("get_current_path");
    NavPath2D::wrap(if is_allowed {
        agent.current_path()
    } else {
        Path::default()
    })
}

pub fn find_path(agent: &mut impl AgentNode, to: Vector2) -> Gd<NavPath2D> {
    let is_allowed =
        agent.check_finite("find_path", to.is_finite(), to) && agent.check_thread("find_path");
    let path = is_allowed.then(|| agent.path_to(to_core(to))).flatten();
    NavPath2D::wrap(path.unwrap_or_default())
}
