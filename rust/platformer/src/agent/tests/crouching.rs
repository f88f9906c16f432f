use std::sync::Arc;

use proptest::prelude::*;

use crate::agent::Outcome;
use crate::geometry::{Aabb, Convex, Span, Vec2};
use crate::motor::State;
use crate::terrain::{Level, ZoneRules};
use crate::testing::{self, CELL, Simulation, feet};
use crate::{Asset, Graph, LinkKind, Moves, Profile, Snapshot, WalkerSpec, Workers};

const TUNNEL: [&str; 6] = [
    "        ########",
    "        ########",
    "        ########",
    "        ########",
    "",
    "########################",
];

fn croucher() -> WalkerSpec {
    testing::spec(Profile {
        height: 1.6,
        moves: Moves {
            crouch_height: 0.8,
            ..Moves::NONE
        },
        ..Profile::DEFAULT
    })
}

fn simulate(rows: &[&str], start: Vec2) -> Simulation {
    Simulation::new(&testing::bake(&testing::drawn(rows), croucher()), start)
}

#[test]
fn a_tunnel_is_passed_crouched_and_in_the_time_that_the_path_says() {
    let mut simulation = simulate(&TUNNEL, feet(2, 4));
    let path = simulation.find_path(feet(20, 4));
    assert_eq!(
        path.kinds,
        [LinkKind::Walk, LinkKind::Crouch, LinkKind::Walk]
    );
    simulation.assert_trip(feet(20, 4));
    assert_eq!(simulation.links(), [LinkKind::Crouch]);
    assert!((simulation.time - 0.5 - path.duration).abs() < 0.3);
    assert!(simulation.has_been(State::Crouching) && !simulation.motor.body.is_crouched);
}

#[test]
fn a_tunnel_of_just_its_own_height_takes_crouching_too() {
    let mut spec = croucher();
    spec.profile.height = 1.0;
    let mut simulation =
        Simulation::new(&testing::bake(&testing::drawn(&TUNNEL), spec), feet(2, 4));
    simulation.assert_trip(feet(12, 4));
    assert_eq!(simulation.agent.state(), State::Crouching);
}

#[test]
fn it_dashes_up_to_a_tunnel_and_not_into_it() {
    let mut spec = croucher();
    (
        spec.profile.moves.dash_distance,
        spec.profile.moves.dash_cooldown,
    ) = (4.0, 0.0);
    let mut simulation =
        Simulation::new(&testing::bake(&testing::drawn(&TUNNEL), spec), feet(1, 4));
    let walk = simulation.find_path(feet(22, 4)).duration;
    simulation.assert_trip(feet(22, 4));
    assert!(simulation.has_been(State::Dashing) && simulation.time > walk - 1.5);
}

#[test]
fn it_stays_down_in_a_tunnel_whatever_stops_it() {
    let interruptions: [fn(&mut Simulation); 3] = [
        |it| it.agent.finish(Outcome::Cancelled),
        |it| it.agent.suspend(0.5),
        |it| it.knock_back(Vec2::new(-60.0, -120.0), 0.5),
    ];
    for interrupt in interruptions {
        let mut simulation = simulate(&TUNNEL, feet(6, 4));
        simulation.agent.move_to(feet(20, 4), false);
        simulation.run_until(9.0, |it| it.feet().x > feet(12, 4).x);
        interrupt(&mut simulation);
        assert!(!simulation.run_until(1.0, |it| !it.motor.body.is_crouched));
        assert_eq!(simulation.agent.state(), State::Crouching);
        simulation.assert_trip(feet(20, 4));
    }
}

#[test]
fn it_falls_crouched_out_of_a_hole_in_a_wall() {
    let rows = [
        "    ####",
        "    ####",
        "    ####",
        "    ####",
        "",
        "########",
        "########",
        "########",
        "##############",
    ];
    let mut simulation = simulate(&rows, feet(1, 4));
    simulation.assert_trip(feet(12, 7));
    assert_eq!(simulation.links(), [LinkKind::Crouch, LinkKind::Fall]);
}

#[test]
fn the_cost_of_a_move_and_the_crouch_speed_decide_between_under_and_over() {
    let level = testing::drawn(&["        #", "", "################"]);
    for (crouch_speed, move_cost, goes_under) in
        [(5.0, 0.0, true), (5.0, 2.0, false), (0.5, 0.0, false)]
    {
        let mut spec = croucher();
        spec.profile.jump_height = 3.0;
        spec.profile.moves.crouch_speed = crouch_speed;
        spec.profile.moves.move_cost = move_cost;
        let simulation = Simulation::new(&testing::bake(&level, spec), feet(2, 1));
        let kinds = simulation.find_path(feet(14, 1)).kinds;
        assert_eq!(kinds.contains(&LinkKind::Crouch), goes_under, "{kinds:?}");
    }
}

#[test]
fn a_zone_over_a_tunnel_does_not_close_it_and_one_in_it_does() {
    let zones = vec![testing::zone(10, 2, 2, 2), testing::zone(13, 4, 1, 1)];
    let closed = ZoneRules {
        cost_scale: 1.0,
        layers: 0,
    };
    let level = Level {
        zones: zones.clone(),
        ..testing::drawn(&TUNNEL)
    };
    let simulation = Simulation::new(&testing::bake(&level, croucher()), feet(2, 4));
    for (zone, is_open) in zones.iter().zip([true, false]) {
        zone.rules.set(closed);
        assert_eq!(simulation.find_path(feet(20, 4)).is_complete, is_open);
    }
}

/// Tall enough to need it often. A third have a crouched shape of another width.
fn any_croucher() -> impl Strategy<Value = WalkerSpec> {
    let tall = testing::any_walker().prop_filter("too short", |it| it.profile.height > 1.1);
    (tall, 0.4..0.95, prop::option::weighted(0.33, 3.0..9.0)).prop_map(
        |(mut spec, height, half_width)| {
            spec.profile.moves.crouch_height = height;
            spec.crouch_outline = half_width.and_then(|half: f64| {
                Convex::hull(
                    Aabb::new(Span::new(-half, half), Span::new(-height * CELL, 0.0)).corners(),
                )
            });
            spec
        },
    )
}

/// Runs of tiles, half of them with a ceiling one cell over a part.
fn any_low_level() -> impl Strategy<Value = Vec<(i32, i32, char)>> {
    prop::collection::vec((testing::any_run(), any::<bool>()), 30..70).prop_map(|runs| {
        let cells = runs.into_iter().flat_map(|(run, is_roofed)| {
            let roof = run.iter().skip(2).take(if is_roofed { 3 } else { 0 });
            let roof: Vec<_> = roof.map(|(x, y, _)| (*x, y - 2, '#')).collect();
            run.into_iter().chain(roof)
        });
        cells.chain((-20..52).map(|x| (x, 22, '#'))).collect()
    })
}

fn low_places(graph: &Graph) -> Vec<Vec2> {
    let low = graph.surfaces().filter(|it| graph.is_low(*it));
    low.map(|it| graph.line(it)[0].midpoint(graph.line(it)[1]))
        .collect()
}

proptest! {
    #![proptest_config(testing::seeded(16))]

    #[test]
    fn every_offered_path_among_tunnels_is_completed(
        cells in any_low_level(),
        spec in any_croucher(),
        trips in prop::collection::vec((any::<prop::sample::Index>(), testing::any_point()), 5),
    ) {
        let graph = testing::bake(&testing::level_of(cells), spec);
        let low = low_places(&graph);
        for (index, far) in trips {
            let start = graph.position(graph.closest_location(*index.get(&low)).unwrap());
            let mut simulation = Simulation::new(&graph, start);
            simulation.run(1.5);
            for goal in [far, start] {
                let (from, path) = (simulation.feet(), simulation.find_path(goal));
                simulation.agent.move_to(goal, true);
                let outcome = simulation.finish();
                let trip = format!("from {from} for {goal}, ended at {}", simulation.feet());
                prop_assert_eq!(outcome, Some(Outcome::at_end(path.is_complete)), "{}", trip);
                prop_assert_eq!(simulation.agent.setbacks(), 0, "{}", trip);
            }
        }
    }

    #[test]
    fn a_rebake_an_asset_and_a_snapshot_give_the_graph_of_a_fresh_bake(
        cells in any_low_level(),
        edit in testing::any_run(),
        spec in any_croucher(),
    ) {
        let workers = Workers::default();
        let before = testing::bake(&testing::level_of(cells.clone()), spec.clone());
        let level = testing::level_of(cells.into_iter().chain(edit));
        let graph = testing::bake(&level, spec.clone());
        prop_assert!(testing::bake_with(&level, spec.clone(), Some(&before), &workers) == graph);

        let bytes = Asset::new(graph.terrain(), &[Arc::clone(&graph)], &workers).unwrap().encode();
        let asset = Asset::decode(Asset::VERSION, &bytes, &workers).unwrap();
        prop_assert!(asset.graphs(graph.terrain(), &workers).unwrap()[0] == *graph);
        let text = Snapshot::new(graph.terrain(), [spec]).to_ron().unwrap();
        prop_assert!(Snapshot::parse(&text).unwrap().bake(&workers).unwrap()[0] == *graph);
    }
}
