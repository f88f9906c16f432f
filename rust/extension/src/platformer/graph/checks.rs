//! The mistakes in a level that the editor shows as configuration warnings.

use std::sync::Arc;

use godot::prelude::*;
use surefoot_platformer::terrain::{Platform, Terrain};
use surefoot_platformer::{Walker, WalkerSpec};

use super::bake_warnings::lack_of_terrain;
use super::input::BakeInput;
use crate::platformer::scene::{LevelScan, platforms};
use crate::support::warnings::{label, warn};

pub fn note_parts(graph: &Gd<Node>, scan: &LevelScan) {
    for (node, part) in scan.nodes() {
        let name = label(&node);
        if let Some(fix) = &part.problem {
            warn(graph, format!("\"{name}\" is left out. {fix}"));
        }
        for tile in &part.disputed_tiles {
            let message = format!(
                "the override in tile_types for tile {tile} of \"{name}\" disagrees with its collider, so agents may not manage their paths there. Change the override's kind, or the tile's collision polygon"
            );
            warn(graph, message);
        }
    }
}

pub fn note_terrain(graph: &Gd<Node>, terrain: &Terrain, mask: u32, scene: &BakeInput) {
    if let Some(message) = lack_of_terrain(terrain, mask) {
        warn(graph, message);
    }
    for (spec, user) in scene.listed.iter().chain(&scene.agents) {
        if let Err(error) = Walker::new(spec.clone(), terrain.cell_size()) {
            warn(user, error);
        }
    }
    for (spec, agent) in &scene.agents {
        if terrain.collision_layers() != 0 && lack_of_terrain(terrain, spec.mask).is_some() {
            let message = "no terrain is on a layer in its body's collision_mask. Add the terrain's physics layer to the mask";
            warn(agent, message);
        }
    }
}

/// `frames` are one terrain, for one or more ways up.
pub fn note_platforms(frames: &[Arc<Terrain>], riders: &[(String, WalkerSpec)]) {
    let terrain = &frames[0];
    for (index, platform) in terrain.platforms().iter().enumerate() {
        let Some(node) = platforms::node_of(platform) else {
            continue;
        };
        for stop in (0..platform.stops.len()).filter(|stop| !is_dock(frames, index, *stop)) {
            let message = format!(
                "stop {stop} docks nowhere, so agents cannot step on or off there. Drag it to where the deck is level with a ledge, and beside it"
            );
            warn(&node, message);
        }
        let slowest = slowest_rider(platform, terrain, riders);
        if let Some((name, seconds)) = slowest.filter(|it| it.1 > platform.dwell()) {
            let seconds = (seconds * 10.0).ceil() / 10.0;
            let message = format!(
                "it leaves before \"{name}\" can step on. Raise wait_time to {seconds} s or more"
            );
            warn(&node, message);
        }
    }
}

/// Whether a stop of the platform with this index is a dock in any of `frames`.
pub fn is_dock(frames: &[Arc<Terrain>], platform: usize, stop: usize) -> bool {
    frames.iter().any(|terrain| {
        let platform = terrain.platforms().get(platform);
        platform.is_some_and(|it| terrain.is_dock(it.stops[stop], it.width, u32::MAX))
    })
}

fn slowest_rider<'a>(
    platform: &Platform,
    terrain: &Terrain,
    walkers: &'a [(String, WalkerSpec)],
) -> Option<(&'a str, f64)> {
    (walkers.iter())
        .filter(|(_, spec)| spec.profile.can_ride_platforms && spec.mask & platform.layers != 0)
        .filter_map(|(name, spec)| {
            let walker = Walker::new(spec.clone(), terrain.cell_size()).ok()?;
            Some((name.as_str(), walker.least_boarding_time()))
        })
        .max_by(|a, b| a.1.total_cmp(&b.1))
}
