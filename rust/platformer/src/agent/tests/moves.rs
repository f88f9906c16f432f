use std::sync::Arc;

use proptest::prelude::*;

use crate::agent::{Event, Outcome};
use crate::geometry::{Aabb, Vec2};
use crate::motor::State;
use crate::terrain::Level;
use crate::testing::{self, CELL, Simulation, drawn, feet, spring};
use crate::{Graph, LinkKind, Move, Moves, Profile, WalkerSpec, Workers};

const NONE: Moves = Moves::NONE;
const DOUBLE: Moves = Moves {
    air_jumps: 1,
    ..NONE
};
const WALL: Moves = Moves {
    wall_jump_height: 3.0,
    ..NONE
};
const DASH: Moves = Moves {
    dash_distance: 4.0,
    ..NONE
};
const LEDGE: Moves = Moves {
    ledge_grab: true,
    ..NONE
};
const GRAB: Moves = Moves {
    can_grab_ladders: true,
    ..NONE
};

fn bake(level: &Level, moves: Moves, tick_rate: u32) -> Arc<Graph> {
    let spec = testing::spec(Profile {
        moves,
        ..Profile::DEFAULT
    });
    testing::bake(level, WalkerSpec { tick_rate, ..spec })
}

fn has_path(level: &Level, moves: Moves, from: Vec2, to: Vec2) -> bool {
    Simulation::new(&bake(level, moves, 60), from)
        .find_path(to)
        .is_complete
}

/// Makes the trip at three tick rates, which must be out of reach without `moves`, and returns the last.
#[track_caller]
fn trip(level: &Level, moves: Moves, from: Vec2, to: Vec2) -> Simulation {
    assert!(moves == NONE || !has_path(level, NONE, from, to));
    let [_, _, last] = [30, 120, 60].map(|tick_rate| {
        let mut simulation = Simulation::new(&bake(level, moves, tick_rate), from);
        simulation.assert_trip(to);
        simulation
    });
    last
}

fn made(simulation: &Simulation) -> Vec<Move> {
    let what = |event: &Event<State>| match event {
        Event::MoveMade(what) => Some(*what),
        _ => None,
    };
    simulation.events.iter().filter_map(what).collect()
}

/// A floor on row `rise + 1`, and a slab that much higher with nothing beside it.
fn shelf(rise: i32) -> Level {
    let floor = (0..12).map(|x| (x, rise + 1, '#'));
    testing::level_of(floor.chain((6..9).map(|x| (x, 1, '#'))))
}

/// Two banks on row 1, with a gap between that starts at column 3.
fn gap(width: i32) -> Level {
    testing::level_of((0..3).chain(3 + width..6 + width).map(|x| (x, 1, '#')))
}

fn with(mut level: Level, springs: &[(Vec2, Vec2)]) -> Level {
    level
        .pieces
        .extend(springs.iter().map(|(at, velocity)| spring(*at, *velocity)));
    level
}

#[test]
fn air_jumps_add_their_heights_and_no_more() {
    for (air_jumps, rise) in [(1, 6), (3, 12), (8, 28)] {
        let moves = Moves { air_jumps, ..NONE };
        let simulation = trip(&shelf(rise), moves, feet(1, rise), feet(7, 0));
        assert_eq!(made(&simulation), vec![Move::AirJump; air_jumps as usize]);
        assert_eq!(simulation.links(), [LinkKind::Jump]);
        assert!(!has_path(
            &shelf(rise + 2),
            moves,
            feet(1, rise + 2),
            feet(7, 0)
        ));
    }
}

#[test]
fn a_walker_with_no_jump_makes_its_air_jump_after_walking_off_a_ledge() {
    let moves = Moves {
        air_jump_height: 3.0,
        ..DOUBLE
    };
    let profile = Profile {
        jump_height: 0.0,
        moves,
        ..Profile::DEFAULT
    };
    let mut simulation =
        Simulation::new(&testing::bake(&gap(3), testing::spec(profile)), feet(0, 0));
    simulation.assert_trip(feet(8, 0));
    assert_eq!(
        (simulation.links(), made(&simulation)),
        (vec![LinkKind::Fall], vec![Move::AirJump])
    );
}

#[test]
fn a_plain_jump_is_preferred() {
    let all = Moves {
        air_jumps: 1,
        ledge_grab: true,
        ..WALL
    };
    let mut simulation = Simulation::new(&bake(&shelf(3), all, 60), feet(1, 3));
    simulation.assert_trip(feet(7, 0));
    assert_eq!(made(&simulation), []);
}

#[test]
fn wall_jumps_go_up_one_wall_and_between_two() {
    let wall = |x: i32| (1..40).map(move |y| (x, y, '#'));
    let floor = || (0..8).map(|x| (x, 40, '#'));
    let one = testing::level_of(floor().chain(wall(5)));
    let moves = made(&trip(&one, WALL, feet(1, 39), feet(5, 0)));
    assert!(moves.len() > 10 && moves.iter().all(|it| *it == Move::WallJump(-1)));

    // The push is too strong to come back to the same wall any higher.
    let strong = Moves {
        wall_jump_speed: 9.0,
        wall_jump_lock: 0.4,
        ..WALL
    };
    assert!(!has_path(&one, strong, feet(1, 39), feet(5, 0)));
    let shaft = testing::level_of(floor().chain(wall(5)).chain(wall(2)));
    let moves = made(&trip(&shaft, strong, feet(3, 39), feet(5, 0)));
    assert!(moves.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_wall_jump_goes_round_an_overhang() {
    let mut rows = vec!["", "    ###"];
    rows.extend(["     ##"; 8]);
    rows.push("#######");
    trip(&drawn(&rows), WALL, feet(1, 9), feet(6, 0));
}

#[test]
fn one_way_tiles_and_hazards_are_no_walls() {
    for symbol in ['-', '~'] {
        let column = (2..12)
            .map(|y| (5, y, symbol))
            .filter(|it| symbol == '~' || it.1 < 7);
        let level = testing::level_of(column.chain([(5, 1, '#'), (4, 12, '#'), (3, 12, '#')]));
        assert!(!has_path(&level, WALL, feet(3, 11), feet(5, 0)), "{symbol}");
    }
}

#[test]
fn a_body_that_can_slide_does_so_before_each_wall_jump() {
    let level = testing::level_of(
        (0..8)
            .map(|x| (x, 10, '#'))
            .chain((1..10).map(|y| (5, y, '#'))),
    );
    let moves = Moves {
        wall_slide_speed: 1.0,
        ..WALL
    };
    let mut simulation = Simulation::new(&bake(&level, moves, 60), feet(1, 9));
    simulation.agent.move_to(feet(5, 0), false);
    assert!(simulation.run_until(5.0, |it| it.agent.state() == State::WallSliding));
    assert_eq!(simulation.agent.facing(), 1);
    assert!((0.0..=CELL + 0.01).contains(&simulation.motor.body.velocity.y));
    assert_eq!(simulation.finish(), Some(Outcome::Arrived));
}

#[test]
fn a_slide_slows_a_fall_enough_to_steer_in_under_a_block() {
    let block = (1..7).flat_map(|y| (0..6).map(move |x| (x, y, '#')));
    let level = testing::level_of(block.chain([(4, 10, '#')]));
    let slide = Moves {
        wall_slide_speed: 1.0,
        ..NONE
    };
    assert_eq!(
        made(&trip(&level, slide, feet(3, 0), feet(4, 9))),
        [Move::WallSlide(-1)]
    );
}

#[test]
fn a_dash_is_level_and_runs_its_full_length() {
    let mut simulation = Simulation::new(&bake(&gap(7), DASH, 60), feet(2, 0));
    simulation.agent.move_to(feet(10, 0), false);
    assert!(simulation.run_until(5.0, |it| it.agent.state() == State::Dashing));
    let start = simulation.trail[simulation.trail.len() - 2];
    simulation.run_until(5.0, |it| it.agent.state() != State::Dashing);
    let end = simulation.trail[simulation.trail.len() - 2];
    assert!((end - start).distance(Vec2::X * 4.0 * CELL) < 0.01);
    assert_eq!(simulation.finish(), Some(Outcome::Arrived));
    trip(&gap(7), DASH, feet(0, 0), feet(11, 0));
    assert!(!has_path(&gap(9), DASH, feet(0, 0), feet(13, 0)));
}

#[test]
fn a_wall_ends_a_dash() {
    let level = drawn(&["#########", "#       #", "##     ##", "##~~~~~##"]);
    let long = Moves {
        dash_distance: 9.0,
        ..NONE
    };
    assert_eq!(
        made(&trip(&level, long, feet(1, 1), feet(7, 1))),
        [Move::Dash(1)]
    );
}

#[test]
fn dashes_on_the_ground_and_in_the_air_wait_for_the_cooldown() {
    let floors = (0..80).filter(|x| !(20..27).contains(x) && !(28..35).contains(x));
    let level = testing::level_of(floors.map(|x| (x, 1, '#')));
    let moves = Moves {
        dash_cooldown: 1.5,
        ..DASH
    };
    let mut simulation = Simulation::new(&bake(&level, moves, 60), feet(0, 0));
    simulation.agent.move_to(feet(79, 0), false);
    let mut dashes = Vec::new();
    while simulation.run_until(9.0, |it| it.agent.state() == State::Dashing) {
        let start = simulation.time;
        simulation.run_until(9.0, |it| it.agent.state() != State::Dashing);
        dashes.push((start, simulation.time));
    }
    assert_eq!(simulation.outcomes(), [Outcome::Arrived]);
    assert!(dashes.len() >= 6 && simulation.agent.setbacks() == 0);
    assert!(
        dashes
            .windows(2)
            .all(|pair| pair[1].0 - pair[0].1 > 1.5 - 0.02),
        "{dashes:?}"
    );
}

#[test]
fn a_dear_or_slowed_walker_does_not_dash_along_the_floor() {
    let level = drawn(&["", &"#".repeat(30)]);
    for (move_cost, multiplier, dashes) in
        [(0.25, 1.0, true), (1.0, 1.0, false), (0.25, 0.5, false)]
    {
        let mut simulation =
            Simulation::new(&bake(&level, Moves { move_cost, ..DASH }, 60), feet(0, 0));
        simulation.speed_multiplier = multiplier;
        simulation.assert_trip(feet(29, 0));
        assert_eq!(simulation.has_been(State::Dashing), dashes);
        assert!(!simulation.events.contains(&Event::Landed));
    }
}

#[test]
fn a_ledge_is_grabbed_if_the_top_of_the_body_reaches_it_and_there_is_room() {
    let simulation = trip(&shelf(4), LEDGE, feet(1, 4), feet(7, 0));
    assert_eq!(made(&simulation), [Move::LedgeGrab(1)]);
    assert!(simulation.has_been(State::Hanging));
    assert!(!has_path(&shelf(5), LEDGE, feet(1, 5), feet(7, 0)));
    let spiked = drawn(&["      ~ ~", "      ###", "", "", "", "############"]);
    assert!(!has_path(&spiked, LEDGE, feet(1, 4), feet(7, 0)));
}

#[test]
fn moves_combine_in_one_trip_through_the_air() {
    let cliff = (-7..1).map(|y| (13, y, '#'));
    let level = testing::level_of((0..3).map(|x| (x, 1, '#')).chain(cliff));
    let all = Moves {
        air_jumps: 1,
        dash_distance: 4.0,
        ledge_grab: true,
        ..WALL
    };
    let simulation = trip(&level, all, feet(0, 0), feet(13, -8));
    assert_eq!(simulation.links().len(), 1);
    for what in [Move::AirJump, Move::Dash(1), Move::WallJump(-1)] {
        assert!(made(&simulation).contains(&what), "{:?}", made(&simulation));
    }
}

#[test]
fn a_trip_can_dip_under_the_whole_level() {
    let barrier = (-12..4).map(|y| (4, y, '#'));
    let level = testing::level_of(barrier.chain([(2, 1, '#'), (6, 3, '#')]));
    trip(
        &level,
        Moves {
            air_jumps: 2,
            ..NONE
        },
        feet(2, 0),
        feet(6, 2),
    );
}

#[test]
fn a_fall_with_moves_is_no_longer_than_max_fall_height() {
    for (depth, is_allowed) in [(10, true), (11, false)] {
        let level = testing::level_of([(0, 1, '#'), (7, 1 + depth, '#')]);
        let all = Moves {
            air_jumps: 2,
            ..DASH
        };
        assert_eq!(
            has_path(&level, all, feet(0, 0), feet(7, depth)),
            is_allowed
        );
    }
}

#[test]
fn ladders_are_caught_in_the_air_and_jumped_from() {
    let mut rows = vec!["", "          ###"];
    rows.extend(["       H"; 5]);
    rows.extend(["    H  H"; 2]);
    rows.extend(["    H"; 4]);
    rows.extend(["", "", "######"]);
    let level = drawn(&rows);
    let simulation = trip(&level, GRAB, feet(0, 14), feet(11, 0));
    use LinkKind::{Climb, Jump};
    assert_eq!(simulation.links(), [Jump, Climb, Jump, Climb, Jump]);
}

#[test]
fn springs_are_used_one_after_another() {
    let up = Vec2::new(0.0, -480.0);
    let one = with(shelf(7), &[(feet(3, 7), up)]);
    assert_eq!(
        trip(&one, NONE, feet(0, 7), feet(7, 0)).links(),
        [LinkKind::Spring]
    );
    let two = with(shelf(13), &[(feet(3, 13), up), (feet(4, 7), up)]);
    assert!(made(&trip(&two, NONE, feet(11, 13), feet(7, 0))).ends_with(&[Move::Spring; 2]));
    trip(
        &with(shelf(10), &[(feet(3, 10), up)]),
        DOUBLE,
        feet(0, 10),
        feet(7, 0),
    );
}

#[test]
fn a_spring_throws_sideways_and_against_a_ceiling() {
    let mut level = with(gap(9), &[(feet(2, 0), Vec2::new(500.0, -600.0))]);
    level
        .tile_layers
        .extend(testing::level_of((0..20).map(|x| (x, -4, '#'))).tile_layers);
    assert_eq!(
        trip(&level, NONE, feet(0, 0), feet(13, 0)).links(),
        [LinkKind::Spring]
    );
}

#[test]
fn no_path_touches_a_spring_that_it_does_not_use() {
    let level = with(
        drawn(&["", "##########"]),
        &[(feet(5, 0), Vec2::new(0.0, -900.0))],
    );
    let simulation = trip(&level, NONE, feet(0, 0), feet(9, 0));
    let outline = simulation.graph.walker().outline.bounds();
    let is_on_it = |feet: &Vec2| {
        simulation
            .world
            .spring_in(Aabb::at(*feet).plus(outline))
            .is_some()
    };
    assert!(!simulation.trail.iter().any(is_on_it));
}

#[test]
fn springs_that_throw_at_each_other_for_ever_bake_and_lead_nowhere() {
    let level = drawn(&["#####", "#   #", "#   #", "#   #", "#####", "", "###"]);
    let springs = [
        (feet(1, 3), Vec2::new(200.0, -200.0)),
        (feet(3, 3), Vec2::new(-200.0, -200.0)),
    ];
    let wild = [
        (feet(2, 1), Vec2::new(15_000.0, 3000.0)),
        (feet(2, 5), Vec2::NAN),
    ];
    assert!(!has_path(
        &with(with(level, &springs), &wild),
        DOUBLE,
        feet(2, 3),
        feet(0, 5)
    ));
}

proptest! {
    #![proptest_config(testing::seeded(5))]

    #[test]
    fn every_link_with_moves_lands_first_time(
        level in testing::any_sprung_level(),
        spec in testing::any_agile_walker(),
    ) {
        let graph = testing::bake(&level, spec);
        let floors = graph.surfaces().filter(|it| !graph.is_ladder(*it));
        let links = floors.flat_map(|from| graph.exits(from).map(move |link| (from, link)));
        for (index, (surface, link)) in links.filter(|it| !graph.link(it.1).is_plain()).enumerate().step_by(3) {
            let (takeoff, landing, _) = graph.link_windows(link);
            let way = if index % 2 == 0 { 1.0 } else { -1.0 };
            let from = crate::NavLocation { surface, x: takeoff.end(way) };
            let mut simulation = Simulation::new(&graph, graph.position(from));
            simulation.agent.take(crate::Route::across(&graph, &[link], landing.end(-way)).unwrap(), from);
            let outcome = (simulation.finish(), simulation.agent.setbacks());
            prop_assert_eq!(outcome, (Some(Outcome::Arrived), 0), "{:?}", graph.link(link));
        }
    }

    #[test]
    fn every_offered_path_with_moves_is_completed(
        level in testing::any_sprung_level(),
        spec in testing::any_agile_walker(),
        points in prop::collection::vec(testing::any_point(), 12),
    ) {
        let graph = testing::bake(&level, spec);
        let mut simulation = Simulation::new(&graph, graph.position(graph.closest_location(points[0]).unwrap()));
        for goal in points {
            let expected = Outcome::at_end(simulation.find_path(goal).is_complete);
            simulation.agent.move_to(goal, true);
            prop_assert_eq!((simulation.finish(), simulation.agent.setbacks()), (Some(expected), 0), "for {}", goal);
        }
    }

    #[test]
    fn a_rebake_with_moves_equals_a_fresh_bake_and_an_asset_holds_it(
        before in testing::any_sprung_level(),
        run in testing::any_run(),
        keeps_springs: bool,
        spec in testing::any_agile_walker(),
    ) {
        let mut after = before.clone();
        after.tile_layers.extend(testing::level_of(run).tile_layers);
        after.pieces.retain(|_| keeps_springs);
        let old = testing::bake(&before, spec.clone());
        let rebaked = testing::bake_with(&after, spec.clone(), Some(&old), &Workers::default());
        prop_assert!(rebaked == testing::bake(&after, spec));
        prop_assert!(testing::through_an_asset(&rebaked) == *rebaked);
    }
}
