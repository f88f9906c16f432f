use crate::geometry::Vec2;
use crate::testing::{Simulation, feet, simulate};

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
