//! The graphs that are in a tree, for agents that have none assigned.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use surefoot_platformer::geometry::Vec2;

use super::NavGraph2D;
use crate::support::convert::to_core;

/// Cells around a level's terrain that still count as being in the level.
const SURROUND: f64 = 8.0;

static GRAPHS: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

/// The agents and swarms in a tree that have no body, by which a scan of the level would find them.
static BODILESS_USERS: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

/// Has graphs bake ahead for a node that has no body, until it is dropped.
pub struct BodilessUser(InstanceId);

impl BodilessUser {
    pub fn new(node: InstanceId) -> Self {
        bodiless_ids().insert(node);
        Self(node)
    }
}

impl Drop for BodilessUser {
    fn drop(&mut self) {
        bodiless_ids().remove(&self.0);
    }
}

pub fn bodiless_users_under(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let lookup = |id: &InstanceId| Gd::try_from_instance_id(*id).ok();
    let mut users: Vec<Gd<Node>> = bodiless_ids().iter().filter_map(lookup).collect();
    users.retain(|it| root.is_ancestor_of(it));
    users
}

/// Whether there is just one graph to choose from.
pub fn has_one() -> bool {
    graphs().len() == 1
}

pub fn add(graph: InstanceId) {
    graphs().push(graph);
}

pub fn remove(graph: InstanceId) {
    graphs().retain(|it| *it != graph);
}

pub fn all() -> Vec<Gd<NavGraph2D>> {
    let lookup = |id: &InstanceId| Gd::try_from_instance_id(*id).ok();
    graphs().iter().filter_map(lookup).collect()
}

/// The graph in `body`'s world whose bounds, or else terrain, is nearest to it. Among those that it is in the midst
/// of, the one that is its closest kin in the tree, and then the one whose node is nearest.
pub fn nearest(body: &Gd<Node2D>) -> Option<Gd<NavGraph2D>> {
    let world = body.get_world_2d();
    let mut found = all();
    found.retain(|graph| graph.get_world_2d() == world);
    if found.len() < 2 {
        return found.pop();
    }
    let position = to_core(body.get_global_position());
    let rank = |graph: &Gd<NavGraph2D>| {
        let terrain = graph.bind().cache.terrain().cloned();
        let by_terrain = terrain.map_or(0.0, |terrain| {
            let area = terrain
                .bounds()
                .grown(Vec2::splat(SURROUND * terrain.cell_size()));
            if area.is_empty() {
                f64::MAX
            } else {
                area.distance_to(position)
            }
        });
        let room = graph.bind().room();
        let outside = room.map_or(by_terrain, |room| room.distance_to(position));
        let ancestors = std::iter::successors(body.get_parent(), |node| node.get_parent());
        let generations = ancestors
            .take_while(|node| !node.is_ancestor_of(graph))
            .count();
        [
            outside,
            generations as f64,
            to_core(graph.get_global_position()).distance(position),
        ]
    };
    let ranked = found.into_iter().map(|graph| (rank(&graph), graph));
    ranked
        .min_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal))
        .map(|(_, graph)| graph)
}

fn bodiless_ids() -> MutexGuard<'static, BTreeSet<InstanceId>> {
    BODILESS_USERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
}

fn graphs() -> MutexGuard<'static, Vec<InstanceId>> {
    GRAPHS.lock().unwrap_or_else(PoisonError::into_inner)
}
