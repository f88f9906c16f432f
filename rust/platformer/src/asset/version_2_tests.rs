//! The stored files of version 2. Both hold one level, which has all that the version added.

use std::sync::Arc;

use crate::agent::Event;
use crate::testing::{Simulation, feet};
use crate::{Asset, Graph, LinkKind, Move, Snapshot, Workers};

const SNAPSHOT: &str = include_str!("../../fixtures/snapshot_v2.ron");
const ASSET: &[u8] = include_bytes!("../../fixtures/asset_v2.bin");

fn baked() -> Graph {
    let snapshot = Snapshot::parse(SNAPSHOT).unwrap();
    snapshot.bake(&Workers::default()).unwrap().remove(0)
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
    assert_crosses_the_level(baked());
}

#[test]
fn the_asset_loads_without_a_bake_and_is_followed() {
    let (fresh, workers) = (baked(), Workers::default());
    let asset = Asset::decode(2, ASSET, &workers).unwrap();
    assert_eq!(
        asset.check(fresh.terrain(), [fresh.walker().spec()]),
        Ok(())
    );
    let loaded = asset.graphs(fresh.terrain(), &workers).unwrap().remove(0);
    for (used, stored) in loaded.chunks().iter().zip(&asset.graphs[0].1) {
        assert!(Arc::ptr_eq(&used.links, &stored.links));
    }
    assert_crosses_the_level(loaded);
}
