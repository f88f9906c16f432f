use proptest::prelude::*;

use super::*;
use crate::testing::{self, drawn, spec};
use crate::{Profile, Route};

const ROWS: &[&str] = &[
    "",
    "###-##   /#",
    "   H     ##",
    "   H  ~  ##",
    "###########",
];

fn asset_of(graph: &Arc<Graph>) -> Asset {
    Asset::new(
        graph.terrain(),
        std::slice::from_ref(graph),
        &Workers::default(),
    )
    .unwrap()
}

fn decode(version: u32, bytes: &[u8]) -> Result<Asset, AssetError> {
    Asset::decode(version, bytes, &Workers::default())
}

fn load(bytes: &[u8], terrain: &Arc<Terrain>) -> Result<Vec<Graph>, AssetError> {
    decode(Asset::VERSION, bytes)?.graphs(terrain, &Workers::default())
}

#[test]
fn loading_bakes_nothing_and_gives_the_graph_that_was_saved() {
    let graph = testing::bake(&drawn(ROWS), spec(Profile::DEFAULT));
    let asset = decode(Asset::VERSION, &asset_of(&graph).encode()).unwrap();
    assert_eq!(
        asset.check(graph.terrain(), [graph.walker().spec()]),
        Ok(())
    );
    let loaded = asset.graphs(graph.terrain(), &Workers::default()).unwrap();
    assert!(loaded[0] == *graph);
    for (used, stored) in loaded[0].chunks().iter().zip(&asset.graphs[0].1) {
        assert!(
            Arc::ptr_eq(&used.floors, &stored.floors) && Arc::ptr_eq(&used.links, &stored.links)
        );
    }
}

#[test]
fn an_asset_of_another_revision_loads_as_it_is_and_a_rebake_keeps_none_of_it() {
    let graph = testing::bake(&drawn(ROWS), spec(Profile::DEFAULT));
    let mut old = asset_of(&graph);
    old.revision -= 1;
    // An older bake may have found other links.
    for chunk in &mut old.graphs[0].1 {
        Arc::make_mut(&mut chunk.links).links.clear();
    }
    let loaded = Arc::new(load(&old.encode(), graph.terrain()).unwrap().remove(0));
    assert!(loaded.link_count() < graph.link_count());
    let spec = spec(Profile::DEFAULT);
    let rebaked = testing::bake_with(&drawn(ROWS), spec, Some(&loaded), &Workers::default());
    assert!(rebaked == graph);
    assert_eq!(asset_of(&loaded).encode(), asset_of(&graph).encode());
}

#[test]
fn platforms_are_not_stored_and_are_laid_over_what_is() {
    let mut level = drawn(&["", "###      ###", "", "", "############"]);
    let without = testing::bake(&level, spec(Profile::DEFAULT));
    level
        .platforms
        .push(testing::shuttle(&[[72.0, 16.0], [120.0, 16.0]], 1.0));
    let with = testing::bake(&level, spec(Profile::DEFAULT));
    let bytes = asset_of(&with).encode();
    assert_eq!(bytes, asset_of(&without).encode());
    assert!(load(&bytes, with.terrain()).unwrap()[0] == *with);
}

#[test]
fn any_change_to_what_was_baked_makes_it_stale() {
    let asset = asset_of(&testing::bake(&drawn(ROWS), spec(Profile::DEFAULT)));
    for (old, new) in [("H", " "), ("~", " "), ("-", "#")] {
        let rows: Vec<String> = ROWS.iter().map(|row| row.replacen(old, new, 1)).collect();
        let level = drawn(&rows.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(
            asset.check(&Terrain::new(&level).unwrap(), []),
            Err(AssetError::StaleLevel)
        );
    }
    let faster = WalkerSpec {
        tick_rate: 120,
        ..spec(Profile::DEFAULT)
    };
    assert_eq!(
        asset.check(&Terrain::new(&drawn(ROWS)).unwrap(), [&faster]),
        Err(AssetError::StaleWalker)
    );
}

#[test]
fn every_cut_and_every_flipped_bit_is_damage() {
    let bytes = asset_of(&testing::bake(&drawn(ROWS), spec(Profile::DEFAULT))).encode();
    for index in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1 << (index % 8);
        for damaged in [&bytes[..index], &flipped] {
            assert_eq!(
                decode(Asset::VERSION, damaged).unwrap_err(),
                AssetError::Damaged
            );
        }
    }
    assert_eq!(
        decode(Asset::VERSION + 1, &bytes).unwrap_err(),
        AssetError::Newer(Asset::VERSION + 1)
    );
}

proptest! {
    #![proptest_config(testing::seeded(2000))]

    #[test]
    fn rubbish_with_a_right_checksum_is_refused_or_harmless(edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let graph = testing::bake(&drawn(ROWS), spec(Profile::DEFAULT));
        let mut body = asset_of(&graph).encode().split_off(8);
        for (index, byte) in edits {
            *index.get_mut(&mut body) = byte;
        }
        let bytes = [&xxh3_64(&body).to_le_bytes()[..], &body].concat();
        for loaded in load(&bytes, graph.terrain()).into_iter().flatten().map(Arc::new) {
            let far = loaded.terrain().bounds().max;
            for from in loaded.closest_location(far).into_iter().chain(loaded.closest_location(-far)) {
                prop_assert!(!Route::toward(&loaded, from, far / 2.0).path(from, true).points.is_empty());
            }
        }
    }
}
