use crate::LinkKind::{Climb, Drop, Fall, Jump, Ride};
use crate::agent::{Event, Outcome};
use crate::geometry::Vec2;
use crate::motor::State;
use crate::testing::{self, CELL, Simulation, drawn, feet, simulate, spec};
use crate::{Profile, WalkerSpec};

const TOWER: &[&str] = &[
    "#       #",
    "####-####",
    "#   H   #",
    "#   H   #",
    "#   H   #",
    "#   H   #",
    "#   H   #",
    "#########",
];

#[test]
fn a_walk_over_slopes_and_lips_never_leaves_the_ground() {
    let mut simulation = simulate(
        &["", "      /#\\", "  _  /###\\", "#############"],
        feet(0, 2),
    );
    simulation.assert_trip(feet(12, 2));
    simulation.assert_trip(feet(0, 2));
    assert_eq!(simulation.links(), []);
    assert!(!simulation.has_been(State::Falling) && !simulation.has_been(State::Jumping));
}

#[test]
fn a_walk_keeps_to_its_speed_times_the_multiplier() {
    for multiplier in [0.5, 1.0, 2.0] {
        let mut simulation = simulate(&["", &"#".repeat(42)], feet(0, 0));
        simulation.speed_multiplier = multiplier;
        assert_eq!(simulation.trip(feet(40, 0)), Some(Outcome::Arrived));
        let least = 40.0 / (Profile::DEFAULT.move_speed * multiplier);
        assert!(
            (least..least + 0.4).contains(&simulation.time),
            "{}",
            simulation.time
        );
    }
}

#[test]
fn it_jumps_drops_and_falls_at_any_tick_rate() {
    let level = drawn(&[
        "",
        "     #---#",
        "###  #   #",
        "     #   #",
        "     ####",
        "",
        "        ####",
    ]);
    for tick_rate in [30, 60, 120] {
        let graph = testing::bake(
            &level,
            WalkerSpec {
                tick_rate,
                ..spec(Profile::DEFAULT)
            },
        );
        let mut simulation = Simulation::new(&graph, feet(0, 1));
        simulation.assert_trip(feet(7, 0));
        simulation.assert_trip(feet(7, 3));
        assert_eq!(simulation.links(), [Jump, Drop]);
        let mut simulation = Simulation::new(&graph, feet(9, 0));
        simulation.assert_trip(feet(11, 5));
        assert_eq!(simulation.links(), [Fall]);
        assert_eq!(
            simulation
                .events
                .iter()
                .filter(|it| **it == Event::Landed)
                .count(),
            1
        );
    }
}

#[test]
fn it_climbs_through_a_cap_and_hangs_half_way_down() {
    let mut simulation = simulate(TOWER, feet(1, 6));
    simulation.assert_trip(feet(7, 0));
    assert_eq!(simulation.links(), [Climb]);
    simulation.assert_trip(feet(4, 3));
    assert_eq!(simulation.agent.state(), State::Climbing);
    simulation.assert_trip(feet(1, 6));
    assert!(!simulation.links().contains(&Drop));
}

#[test]
fn it_waits_for_a_ferry_or_a_lift_and_rides_it_from_any_phase() {
    let ferry = (
        drawn(&["", "###            ###"]),
        [[72.0, 16.0], [216.0, 16.0]],
        feet(0, 0),
        feet(17, 0),
    );
    let shaft = drawn(&["", "      ###", "", "", "", "", "", "###"]);
    let lift = (shaft, [[72.0, 112.0], [72.0, 16.0]], feet(0, 6), feet(8, 0));
    for (mut level, stops, from, to) in [ferry, lift] {
        level.platforms.push(testing::shuttle(&stops, 1.0));
        let graph = testing::bake(&level, spec(Profile::DEFAULT));
        for delay in 1..7 {
            let mut simulation = Simulation::new(&graph, from);
            simulation.run(f64::from(delay) * 0.7);
            simulation.assert_trip(to);
            assert_eq!(simulation.links(), [Ride]);
            assert!(simulation.has_been(State::Waiting) && simulation.has_been(State::Riding));
        }
    }
}

#[test]
fn an_idle_rider_is_carried_without_slipping() {
    let mut level = drawn(&["", "###            ###"]);
    level
        .platforms
        .push(testing::shuttle(&[[72.0, 16.0], [216.0, 16.0]], 1.0));
    let graph = testing::bake(&level, spec(Profile::DEFAULT));
    let mut simulation = Simulation::new(&graph, Vec2::new(76.0, CELL));
    simulation.run(4.5);
    assert!(
        simulation.feet().distance(Vec2::new(220.0, CELL)) < 0.1,
        "{}",
        simulation.feet()
    );
}
