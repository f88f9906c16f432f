use proptest::prelude::*;

use crate::agent::{Event, Outcome};
use crate::geometry::{Up, Vec2};
use crate::terrain::{Level, Terrain};
use crate::testing::{self, CELL, Clockwork, Machine, Simulation, drawn, feet};
use crate::{LinkKind, Profile, WalkerSpec};

const ROOM: [&str; 8] = [
    "############",
    "#          #",
    "#          #",
    "#   ---    #",
    "#          #",
    "#          #",
    "#          #",
    "############",
];

fn with_up(up: Up) -> WalkerSpec {
    WalkerSpec {
        up,
        ..testing::spec(Profile::DEFAULT)
    }
}

/// What looks like `level` to a body with this `up`.
fn turned_for(level: &Level, up: Up) -> Level {
    let terrain = std::sync::Arc::new(Terrain::new(level).unwrap()).facing(up.inverse());
    Level {
        cell_size: CELL,
        pieces: terrain.pieces().cloned().collect(),
        ladders: terrain.ladders().to_vec(),
        platforms: terrain.platforms().to_vec(),
        ..Level::default()
    }
}

#[test]
fn a_one_way_floor_holds_only_a_body_whose_up_it_faces() {
    for up in Up::ALL {
        let graph = testing::bake(&drawn(&ROOM), with_up(up));
        let place = graph.locate(up.to_frame(Vec2::new(88.0, 50.0) + up.direction() * 30.0));
        let floor = up.to_world(graph.position(place.unwrap()));
        let expected = [[88.0, 48.0], [16.0, 50.0], [88.0, 16.0], [176.0, 50.0]];
        assert_eq!(floor, Vec2::from_array(expected[up as usize]), "{up:?}");
    }
}

#[test]
fn an_order_and_its_queue_stay_where_they_are_in_the_world_when_up_changes() {
    let level = drawn(&ROOM);
    let mut simulation = Simulation::new(&testing::bake(&level, with_up(Up::Up)), feet(1, 6));
    let goals = [Vec2::new(150.0, 80.0), Vec2::new(40.0, 80.0)];
    goals
        .into_iter()
        .for_each(|it| assert!(simulation.agent.queue_move(it)));
    simulation.run(0.1);
    let head = simulation.feet() - Vec2::Y * 14.4;
    simulation.graph = testing::bake(&level, with_up(Up::Down));
    simulation.world = simulation.graph.terrain().clone();
    simulation.motor = crate::motor::KinematicMotor::at(Up::Down.to_frame(head));
    simulation.agent.set_up(Up::Down);
    assert_eq!(Vec::from_iter(simulation.agent.goals()), goals);
    assert_eq!(simulation.finish(), Some(Outcome::Arrived));
    assert_eq!(simulation.count(Event::WaypointReached(goals[0])), 1);
    assert!(simulation.feet().distance(Vec2::new(40.0, 16.0)) < 0.1);
}

#[test]
fn upside_down_it_rides_the_underside_of_a_learned_deck() {
    let ferry = Machine::sine([40.0, 8.0], [[104.0, 20.0], [216.0, 20.0]], 5.0);
    let level = drawn(&["", "####            ####"]);
    let mut world = Clockwork::new(level, with_up(Up::Down), vec![ferry], feet(1, 1));
    world.sim.agent.move_to(feet(18, 1), false);
    world.run_until(30.0, |it| !it.agent.has_order());
    assert_eq!(world.sim.outcomes(), [Outcome::Arrived]);
    assert!(world.sim.feet().distance(feet(18, 1)) < 0.1);
    assert!(world.sim.links().contains(&LinkKind::Ride));
}

proptest! {
    #![proptest_config(testing::seeded(testing::audit_levels(9)))]

    #[test]
    fn a_turned_level_is_to_a_turned_body_what_the_level_is_to_an_upright_one(
        level in testing::any_furnished_level(),
        spec in testing::any_walker(),
        up in prop::sample::select(&Up::ALL[1..]),
        start in testing::any_point(),
        goals in prop::collection::vec(testing::any_point(), 3),
    ) {
        let upright = testing::bake(&level, spec.clone());
        let graph = testing::bake(&turned_for(&level, up), WalkerSpec { up, ..spec });
        let start = upright.position(upright.closest_location(start).unwrap());
        let mut simulation = Simulation::new(&graph, up.to_world(start));
        for goal in goals {
            let expected = Simulation::new(&upright, up.to_frame(simulation.feet())).find_path(goal);
            let path = simulation.find_path(up.to_world(goal));
            let end = path.points[path.points.len() - 1];
            prop_assert_eq!(path.is_complete, expected.is_complete);
            prop_assert!(end.distance(up.to_world(expected.points[expected.points.len() - 1])) < 1.0);
            simulation.agent.move_to(up.to_world(goal), true);
            prop_assert_eq!(simulation.finish(), Some(Outcome::at_end(path.is_complete)));
            prop_assert_eq!(simulation.agent.setbacks(), 0);
            prop_assert!(simulation.feet().distance(end) < 1.0);
        }
    }
}
