//! The mistakes in a level that the editor shows as configuration warnings.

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

pub fn note_platforms(terrain: &Terrain, riders: &[(String, WalkerSpec)]) {
    for platform in terrain.platforms() {
        let Some(node) = platforms::node_of(platform) else {
            continue;
        };
        let stops = platform.stops.iter().enumerate();
        for (stop, _) in stops.filter(|(_, at)| !terrain.is_dock(**at, platform.width, u32::MAX)) {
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
