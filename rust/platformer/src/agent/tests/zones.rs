use std::sync::Arc;

use proptest::prelude::*;

use crate::agent::Outcome;
use crate::geometry::Vec2;
use crate::plan::QueryFilter;
use crate::terrain::{Level, NavigationLayers, Zone, ZoneRules};
use crate::testing::{self, Simulation, feet, zone};
use crate::{Asset, Graph, LinkKind, Profile, Route, Snapshot, Workers};

const CORRIDOR: [&str; 4] = [
    "########################",
    "#                      #",
    "#                      #",
    "########################",
];
const FIELD: [&str; 3] = ["", "", "########################"];

fn bake(rows: &[&str], zones: &[&Zone]) -> Arc<Graph> {
    let level = Level {
        zones: zones.iter().copied().cloned().collect(),
        ..testing::drawn(rows)
    };
    testing::bake(&level, testing::spec(Profile::DEFAULT))
}

fn set(zone: &Zone, cost_scale: f32, layers: u32) {
    zone.rules.set(ZoneRules { cost_scale, layers });
}

fn is_in(simulation: &Simulation, zone: &Zone, feet: Vec2) -> bool {
    (zone.grown(&simulation.graph.walker().outline, 0.01)).contains(feet)
}

fn has_touched(simulation: &Simulation, zone: &Zone) -> bool {
    let shape = zone.grown(&simulation.graph.walker().outline, 0.01);
    simulation.trail.iter().any(|feet| shape.contains(*feet))
}

#[test]
fn a_door_lets_through_only_those_who_share_a_layer() {
    let door = zone(10, 1, 2, 2);
    set(&door, 1.0, 0b10);
    let mut simulation = Simulation::new(&bake(&CORRIDOR, &[&door]), feet(2, 2));
    assert_eq!(simulation.trip(feet(20, 2)), Some(Outcome::Unreachable));
    simulation.agent.move_to(feet(20, 2), true);
    assert_eq!(simulation.finish(), Some(Outcome::Partial));
    assert!(simulation.feet().x > feet(9, 2).x - 1.0 && !has_touched(&simulation, &door));
    simulation
        .agent
        .set_navigation_layers(NavigationLayers(0b11));
    simulation.assert_trip(feet(20, 2));
}

#[test]
fn a_closed_or_dear_patch_of_floor_is_jumped_over_and_an_open_one_walked() {
    for (cost_scale, layers, jumps) in [(1.0, 1, 0), (1.0, 0, 1), (8.0, 1, 1)] {
        let patch = zone(10, 1, 1, 1);
        let mut simulation = Simulation::new(&bake(&FIELD, &[&patch]), feet(2, 1));
        set(&patch, cost_scale, layers);
        simulation.assert_trip(feet(20, 1));
        assert_eq!(simulation.links(), vec![LinkKind::Jump; jumps]);
        assert_eq!(has_touched(&simulation, &patch), jumps == 0);
    }
}

#[test]
fn a_jump_goes_over_a_closed_zone_through_an_open_one() {
    let (fire, smoke) = (zone(10, 1, 1, 1), zone(8, -4, 5, 5));
    let mut simulation = Simulation::new(&bake(&FIELD, &[&fire, &smoke]), feet(2, 1));
    set(&fire, 1.0, 0);
    simulation.assert_trip(feet(20, 1));
    assert!(has_touched(&simulation, &smoke) && !has_touched(&simulation, &fire));
    set(&smoke, 1.0, 0);
    assert_eq!(simulation.trip(feet(2, 1)), Some(Outcome::Unreachable));
}

#[test]
fn a_zone_too_wide_for_a_jump_is_crossed_with_an_air_jump() {
    let patch = zone(10, 1, 4, 1);
    set(&patch, 1.0, 0);
    let level = Level {
        zones: vec![patch.clone()],
        ..testing::drawn(&FIELD)
    };
    for (air_jumps, outcome) in [(0, Outcome::Unreachable), (1, Outcome::Arrived)] {
        let mut spec = testing::spec(Profile::DEFAULT);
        spec.profile.moves.air_jumps = air_jumps;
        let mut simulation = Simulation::new(&testing::bake(&level, spec), feet(2, 1));
        assert_eq!(simulation.trip(feet(20, 1)), Some(outcome));
        assert!(!has_touched(&simulation, &patch));
    }
}

#[test]
fn a_closed_zone_cuts_a_ladder() {
    let mut rows = ["    H"; 9];
    (rows[1], rows[8]) = ("####H####", "#########");
    rows[0] = "";
    let hatch = zone(4, 4, 1, 1);
    let mut simulation = Simulation::new(&bake(&rows, &[&hatch]), feet(1, 7));
    set(&hatch, 1.0, 0);
    assert_eq!(simulation.trip(feet(7, 0)), Some(Outcome::Unreachable));
    set(&hatch, 1.0, 1);
    simulation.assert_trip(feet(7, 0));
}

#[test]
fn closing_a_zone_on_the_path_ends_the_order_on_the_next_tick() {
    let door = zone(15, 1, 1, 2);
    let mut simulation = Simulation::new(&bake(&CORRIDOR, &[&door]), feet(2, 2));
    simulation.agent.move_to(feet(20, 2), false);
    simulation.run(0.5);
    set(&door, 1.0, 0);
    simulation.tick();
    assert_eq!(simulation.outcomes(), [Outcome::Unreachable]);
}

#[test]
fn a_follower_waits_at_a_door_that_its_target_has_gone_through_until_it_opens() {
    let door = zone(10, 1, 1, 2);
    set(&door, 1.0, 0);
    let mut simulation = Simulation::new(&bake(&CORRIDOR, &[&door]), feet(2, 2));
    simulation.agent.follow(0.0, false);
    for step in 0..300 {
        simulation.target = Some(crate::agent::TargetState {
            feet: feet(3, 2) + Vec2::X * f64::from(step),
            on_floor: true,
            solid_radius: None,
        });
        simulation.tick();
    }
    assert!(!has_touched(&simulation, &door));
    set(&door, 1.0, 1);
    simulation.run(4.0);
    assert!(simulation.feet().x > feet(21, 2).x);
}

#[test]
fn one_that_is_caught_goes_on_to_its_goal_or_else_leaves_by_the_nearer_side() {
    let room = zone(8, 1, 8, 2);
    set(&room, 1.0, 0);
    let graph = bake(&CORRIDOR, &[&room]);
    let mut ordered = Simulation::new(&graph, feet(9, 2));
    ordered.assert_trip(feet(20, 2));

    for goal in [None, Some(feet(12, 2))] {
        let mut idle = Simulation::new(&graph, feet(9, 2));
        goal.inspect(|goal| assert_eq!(idle.trip(*goal), Some(Outcome::Unreachable)));
        idle.run(2.0);
        assert!(idle.feet().distance(feet(7, 2)) < 2.0 && !is_in(&idle, &room, idle.feet()));
        assert_eq!(idle.outcomes().len(), usize::from(goal.is_some()));
    }
}

#[test]
fn one_that_is_knocked_into_a_closed_zone_does_not_get_through_it() {
    let door = zone(10, 1, 4, 2);
    set(&door, 1.0, 0);
    let mut simulation = Simulation::new(&bake(&CORRIDOR, &[&door]), feet(9, 2));
    simulation.run(0.1);
    simulation.knock_back(Vec2::X * 100.0, 0.2);
    simulation.agent.move_to(feet(20, 2), true);
    assert_eq!(simulation.finish(), Some(Outcome::Partial));
    assert!(has_touched(&simulation, &door) && !is_in(&simulation, &door, simulation.feet()));
    assert!(simulation.feet().x < feet(10, 2).x);
}

#[test]
fn an_asset_and_a_snapshot_give_the_graph_that_a_bake_does() {
    let (patch, workers) = (zone(10, 1, 1, 1), Workers::default());
    set(&patch, 2.5, 0b101);
    let graph = bake(&FIELD, &[&patch]);
    let plain = bake(&FIELD, &[]);
    let asset = Asset::new(plain.terrain(), std::slice::from_ref(&plain), &workers).unwrap();
    assert_eq!(asset.check(graph.terrain(), []), Ok(()));
    assert!(asset.graphs(graph.terrain(), &workers).unwrap()[0] == *graph);

    let text = Snapshot::new(graph.terrain(), [graph.walker().spec().clone()])
        .to_ron()
        .unwrap();
    let repeated = Snapshot::parse(&text)
        .unwrap()
        .bake(&workers)
        .unwrap()
        .remove(0);
    assert!(repeated == *graph);
    assert_eq!(repeated.terrain().zones()[0].rules.get(), patch.rules.get());
    let error = Snapshot::parse(&text.replace("cost_scale: 2.5", "cost_scale: NaN")).unwrap_err();
    assert!(error.to_string().contains("cost_scale is NaN"), "{error}");
}

fn any_zones() -> impl Strategy<Value = Vec<(Zone, bool)>> {
    let one = (-20..50, -10..22, 1..6, 1..6, any::<bool>());
    prop::collection::vec(
        one.prop_map(|(x, y, w, h, closed)| (zone(x, y, w, h), closed)),
        1..14,
    )
}

fn with_zones(level: Level, zones: &[(Zone, bool)]) -> Level {
    for (zone, is_closed) in zones {
        set(zone, 3.0, u32::from(!is_closed));
    }
    Level {
        zones: zones.iter().map(|it| it.0.clone()).collect(),
        ..level
    }
}

proptest! {
    #![proptest_config(testing::seeded(10))]

    #[test]
    fn every_offered_path_is_completed_without_touching_a_closed_zone(
        level in testing::any_furnished_level(),
        zones in any_zones(),
        spec in prop_oneof![testing::any_walker(), testing::any_agile_walker()],
        start in testing::any_point(),
        goals in prop::collection::vec(testing::any_point(), 6),
    ) {
        let graph = testing::bake(&with_zones(level, &zones), spec);
        let start = graph.closest_location(start).unwrap();
        prop_assume!(!QueryFilter::default().is_closed(&graph, start));
        let mut simulation = Simulation::new(&graph, graph.position(start));
        for goal in goals {
            let (from, path) = (simulation.feet(), simulation.find_path(goal));
            simulation.agent.move_to(goal, true);
            let outcome = simulation.finish();
            let trip = format!("from {from} for {goal}, ended at {}", simulation.feet());
            prop_assert_eq!(outcome, Some(Outcome::at_end(path.is_complete)), "{}", trip);
            prop_assert_eq!(simulation.agent.setbacks(), 0, "{}", trip);
            prop_assert!(!zones.iter().any(|(zone, closed)| *closed && has_touched(&simulation, zone)), "{}", trip);
        }
    }

    #[test]
    fn closed_zones_leave_every_way_that_hazards_would(
        level in testing::any_level(),
        zones in any_zones(),
        spec in testing::any_walker(),
        ends in prop::collection::vec([testing::any_point(), testing::any_point()], 30),
    ) {
        let zones: Vec<_> = zones.into_iter().map(|(zone, _)| (zone, true)).collect();
        let graph = testing::bake(&with_zones(level, &zones), spec);
        let terrain = Arc::new(graph.terrain().with_hazards_for(|_| true));
        let hazardous = crate::bake(terrain, graph.walker().clone(), None, &Workers::default()).unwrap();
        let filter = QueryFilter::default();
        for pair in ends {
            let [a, b] = pair.map(|point| hazardous.closest_location(point).unwrap());
            let [from, to] = [a, b].map(|it| graph.location_under(hazardous.position(it)).unwrap());
            let is_found = Route::between(&graph, from, to, &filter).is_some();
            prop_assert!(is_found || !hazardous.components().leads(a.surface, b.surface), "{from:?} {to:?}");
            prop_assert_eq!(filter.connects(&graph, from, to), is_found);
        }
    }

    #[test]
    fn moving_a_zone_rebakes_to_the_graph_of_a_fresh_bake(
        level in testing::any_level(),
        mut zones in any_zones(),
        spec in testing::any_walker(),
        (x, y) in (-20..50, -10..22),
    ) {
        let before = testing::bake(&with_zones(level.clone(), &zones), spec.clone());
        zones[0].0 = zone(x, y, 2, 2);
        let level = with_zones(level, &zones);
        let after = testing::bake_with(&level, spec.clone(), Some(&before), &Workers::default());
        prop_assert!(after == testing::bake(&level, spec));
        prop_assert!(after.chunks().iter().zip(before.chunks()).all(|(a, b)| Arc::ptr_eq(&a.links, &b.links)));
    }
}
