use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::tests::{FIELD, RADIUS, World, at, goal};
use super::*;
use crate::crowd::Obstacle;
use crate::formation::{Formation, GroupMove};
use crate::navmesh::tests::mesh;
use crate::order::Order;

/// Two rooms, joined along the X axis by a passage of this length, and of this width for the centres.
fn rooms(length: f64, width: f64) -> World {
    let (x, z) = (length / 2.0, width / 2.0);
    World::new(&[
        [-30.0, -15.0, -x, 15.0],
        [-x, -z, x, z],
        [x, -15.0, 30.0, 15.0],
    ])
}

/// Sends a block of units from round `x` to the same places round `-x`.
fn send_block(world: &mut World, columns: u32, rows: u32, x: f64) {
    for index in 0..columns * rows {
        let offset = at(
            f64::from(index / rows) - f64::from(columns - 1) / 2.0,
            f64::from(index % rows) - f64::from(rows - 1) / 2.0,
        ) * 1.2;
        world
            .add(at(x, 0.0) + offset, 0.5)
            .send(at(-x, 0.0) + offset);
    }
}

/// Checks that all arrive within `limit`, keep to the mesh and apart, and then stand still.
#[track_caller]
fn assert_all_arrive(world: &mut World, limit: f64) {
    assert_all_arrive_and_rest(world, limit, 12.0);
}

#[track_caller]
fn assert_all_arrive_and_rest(world: &mut World, limit: f64, settling: f64) {
    let mut time = 0.0;
    while world.walkers.iter().any(|it| it.unit.has_order()) && time < 90.0 {
        world.run(0.25);
        time += 0.25;
        for (index, it) in world.walkers.iter().enumerate() {
            assert!(
                mesh(&world.regions).contains(it.position),
                "{} is off the mesh",
                it.position
            );
            let overlap = world.walkers[..index]
                .iter()
                .find(|other| other.position.distance(it.position) < 1.9 * RADIUS);
            assert!(
                overlap.is_none(),
                "{} overlaps another after {time} s",
                it.position
            );
        }
    }
    let failed = world.walkers.iter().filter(|it| {
        !it.events.iter().all(|it| {
            matches!(
                it,
                Event::Finished(Outcome::Arrived) | Event::WaypointReached(_)
            )
        })
    });
    assert_eq!(failed.map(|it| it.position).collect::<Vec<_>>(), []);
    assert!(time <= limit, "it took {time} s");
    world.run(settling);
    assert!(world.walkers.iter().all(|it| it.unit.is_at_rest()));
}

#[test]
fn a_hundred_get_through_a_door() {
    for (width, limit) in [(1.5, 25.0), (0.3, 50.0)] {
        let mut world = rooms(1.5, width);
        send_block(&mut world, 10, 10, -12.0);
        assert_all_arrive(&mut world, limit);
    }
}

#[test]
fn two_blocks_cross_at_any_tick_rate() {
    for rate in [20.0, 60.0, 120.0] {
        let mut world = World::new(&[FIELD]);
        world.dt = 1.0 / rate;
        send_block(&mut world, 5, 10, -12.0);
        send_block(&mut world, 5, 10, 12.0);
        assert_all_arrive(&mut world, 12.0);
    }
}

#[test]
fn a_bridge_is_crossed_both_ways_even_in_single_file() {
    for (width, limit) in [(2.0, 20.0), (1.0, 25.0), (0.5, 45.0)] {
        let mut world = rooms(10.0, width);
        send_block(&mut world, 4, 5, -12.0);
        send_block(&mut world, 4, 5, 12.0);
        assert_all_arrive(&mut world, limit);
    }
}

#[test]
fn units_sent_to_one_point_pack_round_it() {
    for (count, limit) in [(30, 6.0), (200, 15.0)] {
        let mut world = World::new(&[FIELD]);
        for index in 0..count {
            world
                .add(
                    at(-10.0 - f64::from(index / 10), f64::from(index % 10) - 4.5),
                    0.5,
                )
                .send(Vec3::ZERO);
        }
        assert_all_arrive(&mut world, limit);
        let reach = world
            .walkers
            .iter()
            .map(|it| it.position.length())
            .fold(0.0, f64::max);
        assert!(
            reach < 2.5 * RADIUS * f64::from(count).sqrt(),
            "the pack reaches {reach} m"
        );
    }
}

#[test]
fn an_idle_unit_steps_aside_and_comes_back_unless_it_holds_its_position() {
    for (width, holds) in [(9.0, false), (1.0, false), (0.2, false), (9.0, true)] {
        let mut world = rooms(4.0, width);
        world.add(Vec3::ZERO, 0.5).settings.holds_position = holds;
        world.add(at(-6.0, 0.0), 0.5).send(at(9.0, 0.0));
        let strays = (0..400).map(|_| {
            world.tick();
            world.walkers[0].position.length()
        });
        let furthest = strays.fold(0.0, f64::max);
        assert_eq!(furthest > 0.3, !holds, "{furthest}");
        assert_all_arrive(&mut world, 0.0);
        world.walkers[0].assert_at(Vec3::ZERO, 0.01);
        assert_eq!(world.walkers[0].events, []);
    }
}

#[test]
fn an_idle_unit_at_a_wall_is_not_driven_along_it() {
    for inset in [0.0, 0.05, 0.2] {
        let mut world = World::new(&[[-12.0, 0.0, 12.0, 12.0]]);
        world.add(Vec3::ZERO, 0.5);
        world.add(at(-6.0, inset), 0.5).send(at(9.0, inset));
        let strays = (0..300).map(|_| {
            world.tick();
            world.walkers[0].position.length()
        });
        let furthest = strays.fold(0.0, f64::max);
        assert!(furthest < 4.0 * RADIUS, "{furthest} m at {inset}");
        assert_all_arrive(&mut world, 0.0);
        world.walkers[0].assert_at(Vec3::ZERO, 0.01);
    }
}

#[test]
fn a_staggered_file_of_idle_units_does_not_wedge_in_a_corridor() {
    for width in [0.4, 0.5, 0.6, 0.7] {
        for rows in 1..4 {
            let mut world = rooms(7.0, width);
            for (index, side) in [0.5, -0.5, 0.5, -0.5].into_iter().enumerate() {
                world.add(at(index as f64 * 0.8 - 3.0, side * width), 0.5);
            }
            send_block(&mut world, 3, rows, -12.0);
            assert_all_arrive(&mut world, 15.0);
        }
    }
}

#[test]
fn idle_units_are_pushed_out_of_a_corridor_however_they_stand() {
    let in_line: &[(f64, f64)] = &[(0.0, -0.15), (0.82, -0.15)];
    let in_an_arch = &[(2.16, -0.64), (2.16, 0.64), (2.69, 0.0)];
    let at_the_corner = &[
        (1.685, -0.23),
        (2.363, 0.23),
        (3.041, -0.23),
        (3.377, 0.518),
    ];
    for (width, idlers) in [(0.3, in_line), (1.28, in_an_arch), (0.46, at_the_corner)] {
        for side in [-0.5, 0.0, 0.5] {
            let mut world = rooms(6.2, width);
            for &(x, z) in idlers {
                world.add(at(x, z), 0.5);
            }
            world
                .add(at(-2.0, side * width), 0.5)
                .send(at(12.0, side * width));
            assert_all_arrive(&mut world, 5.0);
        }
    }
}

#[test]
fn one_that_is_jammed_by_idle_units_tries_both_going_round_and_pushing() {
    for (length, width, [columns, rows], idlers) in [
        (
            4.24,
            1.16,
            [3, 2],
            [(1.42, -0.52), (-1.82, 0.04), (-0.76, 0.04)],
        ),
        (
            5.88,
            1.3,
            [2, 3],
            [(-0.3, 0.42), (-2.46, 0.58), (-1.38, -0.08)],
        ),
    ] {
        let mut world = rooms(length, width);
        for (x, z) in idlers {
            world.add(at(x, z), 0.5);
        }
        send_block(&mut world, columns, rows, -12.0);
        assert_all_arrive(&mut world, 30.0);
    }
}

#[test]
fn idle_units_that_have_been_pushed_through_a_corridor_come_to_rest() {
    let idlers = [
        (2.45, -0.12),
        (-0.56, 0.25),
        (-1.32, -0.29),
        (1.73, 0.33),
        (-2.98, 0.23),
    ];
    // Two only just fit side by side.
    for width in (0..12).map(|it| 0.8 + f64::from(it) * 0.002) {
        let mut world = rooms(6.2, width);
        for (x, z) in idlers {
            world.add(at(x, z), 0.5);
        }
        send_block(&mut world, 3, 2, -12.0);
        // Those that were pushed out come back in the wrong order, and take a while to give up.
        assert_all_arrive_and_rest(&mut world, 30.0, 25.0);
    }
}

#[test]
fn the_lower_priority_gives_way() {
    for width in [9.0, 0.2] {
        let mut world = rooms(6.0, width);
        world.add(at(-8.0, 0.0), 0.9).send(at(9.0, 0.0));
        world.add(at(4.0, 0.0), 0.1).send(at(-6.0, 0.0));
        world.run(4.5);
        world.walkers[0].assert_at(at(9.0, 0.0), 0.01);
        assert_all_arrive(&mut world, 6.0);
    }
}

#[test]
fn it_goes_round_obstacles_and_a_wall_of_units() {
    let square = [(-1.0, -3.0), (1.0, -3.0), (1.0, 3.0), (-1.0, 3.0)].map(Vec2::from);
    let disc = Obstacle {
        radius: 2.0,
        ..Obstacle::default()
    };
    for obstacle in [
        Some(disc),
        Some(Obstacle {
            outline: square.into(),
            ..Obstacle::default()
        }),
        None,
    ] {
        let mut world = World::new(&[FIELD]);
        world.add(at(-8.0, 0.0), 0.5).send(at(8.0, 0.0));
        for z in (-4..=4).filter(|_| obstacle.is_none()) {
            world
                .add(at(0.0, f64::from(z)), 0.5)
                .settings
                .holds_position = true;
        }
        world.crowd.set_obstacles(obstacle.into_iter().collect());
        assert_all_arrive(&mut world, 6.0);
    }
}

#[test]
fn a_unit_that_blocks_the_only_way_for_good_makes_it_stuck() {
    let mut world = rooms(4.0, 0.4);
    world.add(Vec3::ZERO, 0.5).settings.holds_position = true;
    world.add(at(-6.0, 0.0), 0.5).send(at(9.0, 0.0));
    world.run(25.0);
    assert_eq!(world.walkers[1].events, [Event::Finished(Outcome::Stuck)]);
}

#[test]
fn units_that_start_on_one_spot_part() {
    let mut world = World::new(&[FIELD]);
    for _ in 0..12 {
        world.add(Vec3::ZERO, 0.5);
    }
    world.run(5.0);
    world.walkers[0].send(Vec3::X * 9.0);
    assert_all_arrive(&mut world, 4.0);
}

#[test]
fn a_pack_that_a_unit_has_pushed_through_comes_to_rest_again() {
    for x in [-3.0, -2.2, -1.5, -0.7, 0.4] {
        let mut world = World::new(&[FIELD]);
        for index in 0..60 {
            world
                .add(
                    at(-10.0 - f64::from(index / 10), f64::from(index % 10) - 4.5),
                    0.5,
                )
                .send(Vec3::ZERO);
        }
        world.run(10.0);
        world.add(at(x, -9.0), 0.5).send(at(x, 9.0));
        assert_all_arrive(&mut world, 8.0);
    }
}

/// Each stop is an x, a z and the angle that the group is to face.
fn assert_group_arrives(count: u32, formation: Formation, stops: &[(f64, f64, f64)]) {
    let mut world = World::new(&[[-12.0, -12.0, 12.0, 12.0]]);
    let mut places: Vec<_> = (0..count)
        .map(|it| {
            world
                .add(at(f64::from(it % 5), f64::from(it / 5)), 0.5)
                .position
        })
        .collect();
    for &(x, z, angle) in stops {
        let destination = at(x.clamp(-12.0, 12.0), z.clamp(-12.0, 12.0));
        let group = GroupMove {
            formation,
            units: &places,
            radius: RADIUS,
            destination,
            facing: Vec2::from_angle(angle),
        };
        places = group.places(&mesh(&world.regions));
        for (walker, &place) in world.walkers.iter_mut().zip(&places) {
            walker.obey(Order::Queue(goal(place), Finish::default()));
        }
    }
    assert_all_arrive(&mut world, 20.0);
    for (walker, place) in world.walkers.iter().zip(places) {
        walker.assert_at(place, 5.0 * RADIUS);
    }
}

#[test]
fn one_that_idle_units_jam_against_a_wall_near_its_place_has_arrived() {
    let stops = [
        (13.77347509593846, 0.7581213430658195, 5.182501413585078),
        (-11.471377839753552, 4.210226552810434, 5.484210341750865),
    ];
    assert_group_arrives(27, Formation::Line, &stops);
}

#[test]
fn those_that_are_pushed_out_of_a_formation_at_a_wall_get_back() {
    let stops = [
        (-11.914993913763997, -2.519848536406947, 2.405477365848486),
        (9.612650298018218, -13.476500264455536, 0.7577149917108996),
    ];
    assert_group_arrives(7, Formation::Cluster, &stops);
    let stops = [
        (-3.272817744910103, -5.389553129623619, 0.16050439081933668),
        (13.565425814927476, -12.603593728056957, 4.6596436672122294),
    ];
    assert_group_arrives(17, Formation::Line, &stops);
}

#[test]
fn one_that_is_squeezed_out_of_a_formation_keeps_trying_to_get_back() {
    let stops = [
        (
            12.083427367485124,
            -13.349991971344378,
            0.0006626051749582368,
        ),
        (3.935754802405908, -14.555900154700314, 1.3422716512086794),
    ];
    assert_group_arrives(27, Formation::Cluster, &stops);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 96,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_group_arrives_in_any_formation_even_against_a_wall(
        count in 2..30u32,
        formation in prop::sample::select(vec![Formation::Cluster, Formation::Line, Formation::Grid]),
        stops in prop::collection::vec((-15.0..15.0f64, -15.0..15.0f64, 0.0..6.3), 1..3),
    ) {
        assert_group_arrives(count, formation, &stops);
    }
}
