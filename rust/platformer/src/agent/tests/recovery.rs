use std::sync::Arc;

use crate::agent::Outcome;
use crate::geometry::Vec2;
use crate::motor::State;
use crate::terrain::Terrain;
use crate::testing::{self, Simulation, drawn, feet, simulate, spec};
use crate::{LinkKind, Profile};

/// Each `?` stops the body, and is not in the graph.
fn with_unbaked(rows: &[&str], start: Vec2) -> Simulation {
    let mut simulation = simulate(rows, start);
    let real: Vec<String> = rows.iter().map(|row| row.replace('?', "#")).collect();
    let real: Vec<&str> = real.iter().map(String::as_str).collect();
    simulation.world = Arc::new(Terrain::new(&drawn(&real)).unwrap());
    simulation
}

#[test]
fn a_crate_in_the_way_is_hopped_over() {
    let mut simulation = with_unbaked(&["     ?", "############"], feet(0, 0));
    assert_eq!(simulation.trip(feet(11, 0)), Some(Outcome::Arrived));
    assert_eq!(simulation.agent.setbacks(), 1);
}

#[test]
fn a_shut_door_ends_the_order_as_stuck_after_a_few_tries() {
    let mut simulation = with_unbaked(
        &[
            "############",
            "#    ?     #",
            "#    ?     #",
            "############",
        ],
        feet(1, 2),
    );
    assert_eq!(simulation.trip(feet(10, 2)), Some(Outcome::Stuck));
    assert!(simulation.time < 5.0);
    assert!(simulation.agent.take_dead_end().is_some());
}

#[test]
fn a_shut_door_is_gone_round_where_there_is_a_way() {
    let rows = ["", "", "   #######", "      ?", "      ?", "#############"];
    let mut simulation = with_unbaked(&rows, feet(4, 4));
    assert_eq!(simulation.trip(feet(8, 4)), Some(Outcome::Arrived));
    assert!(simulation.links().contains(&LinkKind::Jump));
}

#[test]
fn after_a_knockback_it_plans_again_from_where_it_lands() {
    let mut simulation = simulate(&["", "    ########", "", "############"], feet(5, 0));
    simulation.agent.move_to(feet(11, 0), false);
    simulation.run(0.1);
    simulation.knock_back(Vec2::new(-120.0, -100.0), 1.0);
    simulation.run(0.9);
    assert_eq!(simulation.agent.state(), State::Suspended);
    assert!(simulation.feet().y > feet(0, 1).y);
    assert_eq!(simulation.finish(), Some(Outcome::Arrived));
    assert_eq!(simulation.agent.setbacks(), 0);
}

#[test]
fn a_rebake_that_cuts_the_way_ends_the_order_on_firm_ground() {
    let mut simulation = simulate(&["", &"#".repeat(30)], feet(0, 0));
    simulation.agent.move_to(feet(29, 0), false);
    simulation.run(0.5);
    simulation.graph = testing::bake(
        &drawn(&["", "########              ########"]),
        spec(Profile::DEFAULT),
    );
    simulation.world = simulation.graph.terrain().clone();
    assert_eq!(simulation.finish(), Some(Outcome::Unreachable));
    simulation.run(1.0);
    assert!(simulation.motor.body.on_floor);
}
