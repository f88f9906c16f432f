//! What scripts can ask of either agent. `class` has the help.

use godot::prelude::*;
use surefoot_platformer::Path;

use super::node::AgentNode;
use crate::platformer::resources::nav_path::NavPath2D;
use crate::platformer::resources::nav_reach::{self, NavReach2D};
use crate::support::convert::{to_core, to_engine};

pub fn is_target_reachable(agent: &mut impl AgentNode) -> bool {
    let known = agent.shared().core.is_target_reachable();
    agent.check_thread("is_target_reachable")
        && known.unwrap_or_else(|| agent.current_path().is_complete)
}

pub fn feet_position(agent: &mut impl AgentNode) -> Vector2 {
    if !agent.check_thread("get_feet_position") {
        return Vector2::ZERO;
    }
    agent.notice_up();
    let is_driving = agent.shared().motor.is_some() || agent.shared().bodiless.is_some();
    if let Some(host) = agent.host().filter(|_| !is_driving) {
        agent.shared_mut().measure(&host);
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

pub fn destination(agent: &mut impl AgentNode) -> Vector2 {
    if !agent.check_thread("get_destination") {
        return Vector2::ZERO;
    }
    let shared = agent.shared();
    let point = if shared.core.is_fleeing() {
        agent.current_path().points.pop()
    } else if shared.core.has_target() {
        shared.target.read().map(|target| target.feet)
    } else {
        shared.core.goals().last()
    };
    point.map_or_else(|| feet_position(agent), to_engine)
}

pub fn remaining_time(agent: &mut impl AgentNode) -> f64 {
    if agent.shared().core.has_order() && agent.check_thread("get_remaining_time") {
        agent.remaining_time().unwrap_or(f64::INFINITY)
    } else {
        0.0
    }
}

pub fn reach(agent: &mut impl AgentNode, max_seconds: f64) -> Gd<NavReach2D> {
    let fault = nav_reach::fault_of(max_seconds);
    fault.iter().for_each(|it| agent.warn_once("get_reach", it));
    let is_allowed = fault.is_none() && agent.check_thread("get_reach");
    NavReach2D::wrap(is_allowed.then(|| agent.reach(max_seconds)).flatten())
}
