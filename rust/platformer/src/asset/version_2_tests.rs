//! The stored files of version 2. Both hold one level and three walkers, with all that the version added.

use std::sync::Arc;

use crate::agent::Event;
use crate::testing::{Simulation, feet};
use crate::{Asset, Graph, LinkKind, Move, Snapshot, Workers};

const SNAPSHOT: &str = include_str!("../../fixtures/snapshot_v2.ron");
const ASSET: &[u8] = include_bytes!("../../fixtures/asset_v2.bin");

fn baked() -> Vec<Graph> {
    let snapshot = Snapshot::parse(SNAPSHOT).unwrap();
    snapshot.bake(&Workers::default()).unwrap()
}

/// Through a tunnel, up by a spring, and over a gap with moves.
fn assert_crosses_the_level(graph: Graph) {
    let mut simulation = Simulation::new(&Arc::new(graph), feet(0, 19));
    simulation.assert_trip(feet(30, 0));
    assert!(simulation.links().contains(&LinkKind::Crouch));
    for what in [Move::Spring, Move::Dash(1)] {
        assert!(
            simulation.events.contains(&Event::MoveMade(what)),
            "{what:?}"
        );
    }
}

#[test]
fn the_snapshot_opens_whole() {
    let snapshot = Snapshot::parse(SNAPSHOT).unwrap();
    assert_eq!(snapshot.to_ron().unwrap(), SNAPSHOT);
    assert_crosses_the_level(baked().remove(0));
}

#[test]
fn the_asset_loads_without_a_bake_and_is_followed() {
    let (fresh, workers) = (baked(), Workers::default());
    let asset = Asset::decode(2, ASSET, &workers).unwrap();
    let (terrain, specs) = (
        fresh[0].terrain(),
        fresh.iter().map(|it| it.walker().spec()),
    );
    assert_eq!(asset.check(terrain, specs), Ok(()));
    let mut loaded = asset.graphs(terrain, &workers).unwrap();
    assert_eq!(loaded.len(), 3);
    for (graph, stored) in loaded.iter().zip(&asset.graphs) {
        for (used, stored) in graph.chunks().iter().zip(&stored.1) {
            assert!(Arc::ptr_eq(&used.links, &stored.links));
        }
    }
    assert!(loaded[1].surfaces().any(|it| loaded[1].is_face(it)));
    let mut player = Simulation::new(&Arc::new(loaded.remove(2)), feet(16, 0));
    player.assert_trip(feet(30, 0));
    assert_crosses_the_level(loaded.remove(0));
}
