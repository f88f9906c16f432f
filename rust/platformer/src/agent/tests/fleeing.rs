use proptest::prelude::*;

use crate::geometry::Vec2;
use crate::testing::{self, Simulation, feet, simulate};

fn fleeing(rows: &[&str], start: Vec2, threat: Vec2) -> Simulation {
    let mut simulation = simulate(rows, start);
    simulation.place_target(threat);
    simulation.agent.flee(96.0, false);
    simulation.run(4.0);
    simulation
}

#[test]
fn it_keeps_its_distance_from_a_threat_that_comes_nearer_and_jumps_to_do_so() {
    let rows = ["", "####################  ####################"];
    let mut simulation = fleeing(&rows, feet(8, 0), feet(0, 0));
    assert!(simulation.feet().distance(feet(8, 0)) < 0.1);
    for step in 0..600 {
        let threat = feet(0, 0) + Vec2::X * f64::from(step) * 0.5;
        simulation.place_target(threat);
        simulation.tick();
        assert!(simulation.feet().distance(threat) > 90.0, "at step {step}");
    }
    assert!(simulation.feet().x > feet(22, 0).x);
    assert_eq!(
        (simulation.outcomes(), simulation.agent.setbacks()),
        (vec![], 0)
    );
}

#[test]
fn cornered_it_goes_neither_through_the_threat_nor_into_a_pit() {
    let mut rows = vec![
        "",
        "                ####################",
        "",
        "",
        "",
        "",
        "",
    ];
    rows.push("################");
    let simulation = fleeing(&rows, feet(19, 0), feet(21, 0));
    assert!(simulation.feet().x < feet(17, 0).x);
    assert!((simulation.trail.iter()).all(|it| it.x <= feet(19, 0).x && it.y <= feet(0, 0).y));
}

#[test]
fn it_drops_to_a_floor_that_has_a_way_back() {
    let rows = [
        "",
        "                ####################",
        "",
        "################",
    ];
    let simulation = fleeing(&rows, feet(19, 0), feet(21, 0));
    assert!(simulation.feet().distance(feet(21, 0)) >= 96.0);
}

proptest! {
    #![proptest_config(testing::seeded(24))]

    #[test]
    fn on_a_random_level_it_gets_no_nearer_and_can_come_back(
        level in testing::any_furnished_level(),
        spec in testing::any_walker(),
        points in prop::collection::vec((testing::any_point(), -48.0..48.0), 4),
    ) {
        let graph = testing::bake(&level, spec);
        let floor = |point| graph.floor_for(point).map(|it| graph.position(it));
        for (point, aside) in points {
            let Some((start, threat)) = floor(point).and_then(|it| Some((it, floor(it + Vec2::new(aside, -4.0))?))) else {
                continue;
            };
            let mut simulation = Simulation::new(&graph, start);
            simulation.place_target(threat);
            simulation.agent.flee(96.0, false);
            simulation.run(8.0);
            let distance = start.distance(threat).min(96.0);
            prop_assert!(simulation.trail.iter().all(|it| it.distance(threat) > 0.5 * distance - 1.0));
            prop_assert!(simulation.feet().distance(threat) > distance - 1.0);
            prop_assert!(simulation.find_path(start).is_complete);
        }
    }
}
