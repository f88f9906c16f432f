//! Either agent on a `NavLink2D`.

use godot::prelude::*;
use surefoot_platformer::Passage;

use super::node::AgentNode;
use super::orders;
use crate::platformer::scene::link::NavLink2D;
use crate::support::convert::to_engine;
use crate::support::reentry::{KeepAlive, Reentrant};
use crate::support::warnings;

/// One tick on a link, in place of driving the body.
pub fn cross(agent: &mut impl AgentNode, delta: f64) {
    let feet = agent.feet();
    let shared = agent.shared_mut();
    let script_link = shared.core.script_link().map(NavLink2D::of);
    if let Some(None) = script_link {
        return shared.core.abandon_link();
    }
    let offset = shared.feet_offset();
    if let Some((to, host)) = shared.core.cross(feet, delta).zip(agent.host()) {
        if let Some(mut body) = agent.body() {
            body.set_velocity(to_engine((to - feet) / delta));
        }
        agent.call_out(|| host.into_node().set_global_position(to_engine(to - offset)));
    }
    if let Some(link) = script_link
        .flatten()
        .filter(|_| !agent.shared().core.is_on_link())
    {
        let message = format!(
            "\"{}\" has timed out. On link_reached, move the body and call finish_link, or raise the link's timeout",
            warnings::label(&link.upcast())
        );
        agent.warn_once("timeout", message);
    }
}

pub fn finish(agent: &mut impl AgentNode) {
    if agent.check_thread("finish_link") {
        let feet = agent.feet();
        agent.shared_mut().core.finish_link(feet);
        agent.emit_events();
    }
}

/// Has the link of `passage` emit `signal`, unless it has been freed.
pub fn emit_on_link(agent: &mut impl AgentNode, passage: Passage, signal: &str) {
    if let Some(mut link) = NavLink2D::of(passage.link) {
        let (node, _alive) = (agent.node(), KeepAlive::new(link.instance_id()));
        agent.call_out(|| link.emit_signal(signal, vslice![node]));
    }
}

/// Gives the game the body, unless a handler has ended the link meanwhile.
pub fn hand_over(agent: &mut impl AgentNode, passage: Passage) {
    let is_current = agent.shared().core.script_link() == Some(passage.link);
    let Some(link) = NavLink2D::of(passage.link).filter(|_| is_current) else {
        return;
    };
    let mut node = agent.node();
    orders::release_body(agent);
    if let Some(mut body) = agent.body().filter(|_| !agent.is_by_input()) {
        body.set_velocity(Vector2::ZERO);
    }
    let [from, to] = [passage.from, passage.to].map(to_engine);
    agent.call_out(|| node.emit_signal("link_reached", vslice![link, from, to]));
}
