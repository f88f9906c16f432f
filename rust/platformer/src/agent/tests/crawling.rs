use std::sync::Arc;

use proptest::prelude::*;

use crate::agent::{Event, Outcome};
use crate::geometry::{Convex, Vec2};
use crate::motor::State;
use crate::terrain::{Kind, Level, Piece, ZoneRules};
use crate::testing::{self, CELL, Clockwork, Machine, Simulation, drawn, feet};
use crate::{Crawl, Graph, LinkKind, NavLocation, Profile, Route, WalkerSpec, Workers};

const ROOM: [&str; 10] = [
    "################",
    "#              #",
    "#              #",
    "#              #",
    "#              #",
    "#              #",
    "#              #",
    "#              #",
    "#              #",
    "################",
];
/// On the room's ceiling, and where the feet are there.
const OVERHEAD: Vec2 = Vec2::new(128.0, 16.0);
const HANGING: Vec2 = Vec2::new(128.0, 30.5);

fn crawler(can_crawl_walls: bool, can_crawl_ceilings: bool, jump_height: f64) -> WalkerSpec {
    testing::spec(Profile {
        jump_height,
        crawl: Crawl {
            can_crawl_walls,
            can_crawl_ceilings,
            ..Crawl::NONE
        },
        ..Profile::DEFAULT
    })
}

fn slug(level: &Level, start: Vec2) -> Simulation {
    Simulation::new(&testing::bake(level, crawler(true, true, 0.0)), start)
}

#[track_caller]
fn assert_hangs(simulation: &mut Simulation, goal: Vec2, feet: Vec2, normal: Vec2) {
    assert_eq!(simulation.trip(goal), Some(Outcome::Arrived));
    simulation.run(0.5);
    assert!(
        simulation.feet().distance(feet) < 0.5,
        "at {}",
        simulation.feet()
    );
    assert_eq!(simulation.agent.state(), State::Crawling);
    assert!(simulation.agent.face_normal().unwrap().distance(normal) < 1e-6);
    assert_eq!(simulation.agent.setbacks(), 0);
}

fn any_crawler() -> impl Strategy<Value = WalkerSpec> {
    let kinds =
        prop::sample::select(&[(true, true), (true, true), (true, false), (false, true)][..]);
    (testing::any_walker(), kinds, 2.0..12.0).prop_map(|(mut spec, (walls, ceilings), speed)| {
        spec.profile.crawl = Crawl {
            can_crawl_walls: walls,
            can_crawl_ceilings: ceilings,
            crawl_speed: speed,
        };
        spec
    })
}

/// With some solid polygons of any shape among its tiles.
fn any_rocky_level() -> impl Strategy<Value = Level> {
    let corners = prop::collection::vec([-50.0..50.0, -50.0..50.0], 3..7);
    let rocks = prop::collection::vec((testing::any_point(), corners), 0..10);
    (testing::any_furnished_level(), rocks).prop_map(|(mut level, rocks)| {
        level
            .pieces
            .extend(rocks.into_iter().map(|(at, corners)| Piece {
                shape:
                    Convex::hull(corners.into_iter().map(|it| at + Vec2::from_array(it))).unwrap(),
                kind: Kind::Solid,
                layers: 1,
            }));
        level
    })
}

#[test]
fn it_goes_up_a_wall_and_along_the_ceiling_in_the_time_that_its_path_says() {
    let mut simulation = slug(&drawn(&ROOM), feet(3, 8));
    let path = simulation.find_path(OVERHEAD);
    assert_eq!(path.kinds[0], LinkKind::Walk);
    assert!(path.kinds[1..].iter().all(|it| *it == LinkKind::Crawl));
    let crawled = (144.0 - 30.5) + (128.0 - 22.6);
    assert!((path.duration - 33.0 / 80.0 - crawled / 48.0).abs() < 0.1);
    assert_hangs(&mut simulation, OVERHEAD, HANGING, Vec2::Y);
    assert!((simulation.time - 0.5 - path.duration).abs() < 0.25);
    assert_eq!(simulation.links(), [LinkKind::Crawl]);
    assert_eq!(simulation.count(Event::StateChanged(State::Crawling)), 1);
    // Upside down, its right is the screen's left.
    assert_eq!(simulation.agent.facing(), -1);
}

#[test]
fn a_goal_is_on_a_face_if_it_is_at_one_and_nearer_to_that_than_to_the_floor() {
    let graph = testing::bake(&drawn(&ROOM), crawler(true, true, 0.0));
    let on_wall = Vec2::new(22.65, 80.0);
    for (point, place) in [
        (OVERHEAD, HANGING),
        (HANGING, HANGING),
        (OVERHEAD - Vec2::Y * 4.0, HANGING),
        (OVERHEAD + Vec2::Y * 8.0, HANGING),
        (Vec2::new(16.0, 80.0), on_wall),
        (Vec2::new(10.0, 80.0), on_wall),
        (Vec2::new(128.0, 80.0), Vec2::new(128.0, 144.0)),
        (feet(1, 8) - Vec2::Y * 5.0, feet(1, 8)),
    ] {
        let found = graph.position(graph.locate(point).unwrap());
        assert!(found.distance(place) < 0.1, "{point} means {found}");
    }
}

#[test]
fn it_keeps_to_the_kind_of_face_that_it_may_hold() {
    let on_wall = Vec2::new(16.0, 40.0);
    for (walls, ceilings, jump) in [(true, false, 0.0), (false, true, 0.0), (false, true, 8.0)] {
        let graph = testing::bake(&drawn(&ROOM), crawler(walls, ceilings, jump));
        let simulation = Simulation::new(&graph, feet(8, 8));
        let gets_up_to = |goal: Vec2| {
            let path = simulation.find_path(goal);
            path.is_complete && path.points.last().unwrap().y < 100.0
        };
        assert_eq!(gets_up_to(on_wall + Vec2::Y * 30.0), walls);
        assert_eq!(gets_up_to(OVERHEAD), ceilings && jump > 0.0);
    }
}

#[test]
fn it_goes_all_round_a_polygon_and_over_the_bumps_of_uneven_tiles() {
    let mut level = drawn(&[]);
    let corners = [
        [0.0, 0.0],
        [70.0, -10.0],
        [95.0, 30.0],
        [50.0, 80.0],
        [-20.0, 45.0],
    ];
    level.pieces.push(Piece {
        shape: Convex::hull(corners.map(Vec2::from_array)).unwrap(),
        kind: Kind::Solid,
        layers: 1,
    });
    let mut simulation = slug(&level, Vec2::new(35.0, -6.0));
    simulation.run(0.2);
    for goal in [[83.0, 10.0], [72.0, 56.0], [15.0, 63.0], [-10.0, 22.0]] {
        assert_eq!(
            simulation.trip(Vec2::from_array(goal)),
            Some(Outcome::Arrived)
        );
        assert_eq!(simulation.agent.state(), State::Crawling);
    }
    assert_eq!(simulation.agent.setbacks(), 0);

    let level = drawn(&["", "   #", "   i", "   #", "   i", "   #", "####"]);
    let mut simulation = Simulation::new(
        &testing::bake(&level, crawler(true, false, 0.0)),
        feet(0, 5),
    );
    simulation.assert_trip(feet(3, 0));
    assert_eq!(simulation.count(Event::StateChanged(State::Crawling)), 1);
}

#[test]
fn it_lets_go_and_jumps_when_that_is_faster() {
    let mut simulation = slug(&drawn(&ROOM), HANGING);
    assert_eq!(simulation.agent.state(), State::Crawling);
    simulation.assert_trip(feet(8, 8));
    assert!(simulation.links().contains(&LinkKind::Fall) && simulation.time < 1.8);

    let shaft = ["#    #"; 12];
    let graph = testing::bake(&drawn(&shaft), crawler(true, false, 3.25));
    let mut simulation = Simulation::new(&graph, Vec2::new(22.7, 120.0));
    assert_hangs(
        &mut simulation,
        Vec2::new(80.0, 90.0),
        Vec2::new(73.4, 90.0),
        Vec2::NEG_X,
    );
    assert_eq!(simulation.count(Event::Jumped), 1);

    let graph = testing::bake(&drawn(&ROOM), crawler(true, true, 3.25));
    let mut simulation = Simulation::new(&graph, feet(5, 8));
    assert_hangs(
        &mut simulation,
        Vec2::new(16.0, 80.0),
        Vec2::new(22.6, 80.0),
        Vec2::X,
    );
    assert_eq!(simulation.links()[0], LinkKind::Jump);
}

#[test]
fn it_falls_when_it_is_hit_but_not_when_it_is_suspended_and_then_goes_on() {
    let hits: [fn(&mut Simulation); 2] = [
        |it| it.knock_back(Vec2::ZERO, 1.0),
        |it| {
            it.agent.lose_grip();
            it.agent.suspend(1.0);
        },
    ];
    for hit in hits {
        let mut simulation = slug(&drawn(&ROOM), HANGING);
        simulation.agent.move_to(OVERHEAD + Vec2::X * 40.0, false);
        simulation.agent.suspend(0.5);
        simulation.run(0.4);
        assert!(simulation.feet().distance(HANGING) < 0.1);
        hit(&mut simulation);
        simulation.run(0.9);
        assert!((simulation.feet().y - 144.0).abs() < 0.1);
        assert_eq!(simulation.finish(), Some(Outcome::Arrived));
        assert!(simulation.feet().distance(HANGING + Vec2::X * 40.0) < 0.1);
    }
}

#[test]
fn it_takes_the_other_wall_for_a_hazard_a_closed_zone_or_something_unbaked() {
    let (zone, mut levels) = (testing::zone(1, 4, 1, 1), [(); 3].map(|()| drawn(&ROOM)));
    zone.rules.set(ZoneRules {
        cost_scale: 1.0,
        layers: 0,
    });
    let piece = Piece::hazard(zone.shapes[0].clone());
    levels[0].pieces.push(piece.clone());
    levels[1].zones.push(zone.clone());
    for (index, level) in levels.iter().enumerate() {
        let mut simulation = slug(level, feet(2, 8));
        if index == 2 {
            let mut world = level.clone();
            world.pieces.push(Piece {
                kind: Kind::Solid,
                ..piece.clone()
            });
            simulation.world = slug(&world, feet(2, 8)).world;
        }
        assert_eq!(simulation.trip(OVERHEAD), Some(Outcome::Arrived), "{index}");
        let inside = zone.grown(&simulation.graph.walker().outline, 0.001);
        assert!(!simulation.trail.iter().any(|it| inside.contains(*it)));
        assert!(simulation.trail.iter().any(|it| it.x > 230.0));
    }
}

#[test]
fn it_waits_on_a_wall_for_a_flame_to_go_out() {
    let level = drawn(&["", "", "#", "#", "#", "#", "#", "#", "#", "#", "####"]);
    for step in 0..6 {
        let flame = Machine::blinker([16.0, 16.0], [24.0, 80.0], 1.5, 1.5).of_kind(Kind::Hazard);
        let flame = flame.ahead_by(f64::from(step) / 2.0);
        let mut world = Clockwork::new(
            level.clone(),
            crawler(true, true, 0.0),
            vec![flame],
            feet(2, 9),
        );
        world.assert_trip(feet(0, 1));
    }
}

#[test]
fn it_stays_through_a_rebake_and_falls_when_its_ceiling_is_gone() {
    let mut simulation = slug(&drawn(&ROOM), HANGING);
    for (rows, state) in [
        (&ROOM[..9], State::Crawling),
        (&["", "#"][..], State::Falling),
    ] {
        simulation.graph = testing::bake(&drawn(rows), crawler(true, true, 0.0));
        simulation.world = simulation.graph.terrain().clone();
        simulation.run(0.2);
        assert_eq!(simulation.agent.state(), state);
    }
}

/// Takes every `stride`th link that has a face at an end, and goes on a little.
fn assert_links_are_taken(graph: &Arc<Graph>, stride: usize) -> Result<(), TestCaseError> {
    let links = (graph.surfaces()).flat_map(|from| graph.exits(from).map(move |it| (from, it)));
    let links =
        links.filter(|(from, it)| graph.is_face(*from) || graph.is_face(graph.edge(*it).to));
    for (surface, link) in links.step_by(stride) {
        let ends = graph.link_ends(link);
        let from = NavLocation {
            surface,
            x: ends.start_x,
        };
        // A crawler that is put at the foot of a face stands on the floor there.
        let mut simulation = Simulation::new(graph, graph.position(from));
        if graph.is_face(surface) && simulation.agent.state() != State::Crawling {
            continue;
        }
        let goal = graph.steadied(ends.end);
        simulation
            .agent
            .take(Route::across(graph, &[link], goal.x).unwrap(), from);
        let outcome = simulation.finish();
        let what = format!("{:?}, ended at {}", graph.link(link), simulation.feet());
        prop_assert_eq!(
            (outcome, simulation.agent.setbacks()),
            (Some(Outcome::Arrived), 0),
            "{}",
            what
        );
        prop_assert!(
            simulation.feet().distance(graph.position(goal)) < 1.0,
            "{}",
            what
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(testing::seeded(testing::audit_levels(6)))]

    #[test]
    fn every_offered_path_and_link_is_completed_and_touches_no_hazard(
        level in any_rocky_level(),
        spec in any_crawler(),
        places in prop::collection::vec(testing::any_point(), 5),
    ) {
        let graph = testing::bake(&level, spec);
        assert_links_are_taken(&graph, 15)?;
        let mut places = places.into_iter().map(|it| graph.position(graph.closest_location(it).unwrap()));
        let mut simulation = Simulation::new(&graph, places.next().unwrap());
        for goal in places {
            let (from, path) = (simulation.feet(), simulation.find_path(goal));
            simulation.agent.move_to(goal, true);
            let outcome = simulation.finish();
            let trip = format!("from {from} for {goal}, ended at {}", simulation.feet());
            prop_assert_eq!(outcome, Some(Outcome::at_end(path.is_complete)), "{}", trip);
            prop_assert_eq!(simulation.agent.setbacks(), 0, "{}", trip);
            prop_assert!(simulation.feet().distance(path.points[path.points.len() - 1]) < 1.0, "{}", trip);
        }
        for hazard in level.pieces.iter().filter(|it| it.kind == Kind::Hazard) {
            let inside = hazard.shape.plus(&graph.walker().outline.reflected());
            let bounds = inside.bounds();
            prop_assert!(!simulation.trail.iter().any(|it| bounds.distance_to(*it) == 0.0 && inside.contains(*it, 0.0)));
        }
    }

    #[test]
    fn a_rebake_and_an_asset_equal_a_full_bake(
        mut level in any_rocky_level(),
        spec in any_crawler(),
        edit in testing::any_run(),
    ) {
        level.platforms.clear();
        let before = testing::bake(&level, spec.clone());
        let loaded = testing::through_an_asset(&before);
        prop_assert!(loaded == *before);
        let mut far_off = drawn(&["#"]).tile_layers;
        Arc::make_mut(&mut far_off[0]).cells[0].0.x = 400.0 * CELL;
        level.tile_layers.extend(testing::level_of(edit).tile_layers);
        let after = testing::bake_with(&level, spec.clone(), Some(&loaded), &Workers::default());
        prop_assert!(after == testing::bake(&level, spec.clone()));
        level.tile_layers.extend(far_off);
        let last = testing::bake_with(&level, spec, Some(&after), &Workers::default());
        for old in after.chunks() {
            let new = last.chunks().iter().find(|it| it.key == old.key).unwrap();
            let [old, new] = [old, new].map(|it| &it.crawl.as_ref().unwrap().links);
            prop_assert!(Arc::ptr_eq(old, new));
        }
    }
}
