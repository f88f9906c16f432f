use crate::agent::Outcome;
use crate::geometry::{Aabb, Span, Vec2};
use crate::terrain::{Belt, Level};
use crate::testing::{Clockwork, Machine, Simulation, bake, drawn, feet, spec};
use crate::{LinkKind, Profile};

/// The belt crosses a chunk's border.
const BELT: Span = Span::new(400.0, 640.0);
const FLOOR: &str = "##################################################";

fn level(rows: &[&str], speed: f64) -> Level {
    let area = Aabb::new(BELT, Span::new(16.0, 32.0));
    Level {
        belts: vec![Belt {
            area,
            speed,
            layers: 1,
        }],
        ..drawn(rows)
    }
}

fn on_belt(speed: f64, jump_height: f64, start: Vec2) -> Simulation {
    let profile = Profile {
        jump_height,
        ..Profile::DEFAULT
    };
    Simulation::new(&bake(&level(&["", FLOOR], speed), spec(profile)), start)
}

#[test]
fn it_arrives_on_a_belt_in_the_time_that_it_says_and_holds_its_place() {
    for speed in [-70.0, -50.0, -25.0, 25.0, 50.0, 70.0] {
        for (start, jump_height) in [(feet(22, 0), 0.0), (feet(43, 0), 0.0), (feet(22, 0), 3.25)] {
            let mut sim = on_belt(speed, jump_height, start);
            let expected = sim.find_path(feet(33, 0)).duration;
            assert_eq!(sim.trip(feet(33, 0)), Some(Outcome::Arrived), "{speed}");
            assert!(
                (sim.time - expected).abs() < 0.45,
                "{} for {expected} at {speed}",
                sim.time
            );
            sim.run(3.0);
            assert!(
                sim.feet().distance(feet(33, 0)) < 1.0,
                "at {} for {speed}",
                sim.feet()
            );
            assert_eq!(sim.agent.setbacks(), 0);
        }
    }
}

#[test]
fn a_belt_that_is_too_fast_is_one_way_on_foot_and_is_jumped_along() {
    let (west, east) = (feet(20, 0), feet(45, 0));
    let mut walker = on_belt(-100.0, 0.0, east);
    walker.assert_trip(west);
    assert_eq!(walker.trip(east), Some(Outcome::Unreachable));
    walker.agent.move_to(east, true);
    assert_eq!(walker.finish(), Some(Outcome::Partial));
    assert!(
        (385.0..394.0).contains(&walker.feet().x),
        "at {}",
        walker.feet()
    );

    let mut jumper = on_belt(-100.0, 3.25, west);
    jumper.assert_trip(east);
    assert!(
        jumper
            .links()
            .iter()
            .filter(|it| **it == LinkKind::Jump)
            .count()
            >= 4
    );
    for start in [west, east] {
        let mut sim = on_belt(-100.0, 3.25, start);
        assert_eq!(sim.trip(feet(33, 0)), Some(Outcome::Arrived));
        assert!(sim.feet().distance(feet(33, 0)) < 1.0 && sim.agent.setbacks() == 0);
    }
}

#[test]
fn it_takes_off_from_the_end_of_a_belt_that_runs_either_way() {
    let rows = ["", "########################################   #######"];
    for speed in [-60.0, 60.0, 200.0] {
        Simulation::new(
            &bake(&level(&rows, speed), spec(Profile::DEFAULT)),
            feet(20, 0),
        )
        .assert_trip(feet(47, 0));
    }
}

#[test]
fn one_that_was_never_sent_anywhere_is_carried() {
    let mut sim = on_belt(40.0, 3.25, feet(27, 0));
    sim.run(1.0);
    assert!((sim.feet().x - feet(27, 0).x - 40.0).abs() < 2.0);
}

#[test]
fn a_flame_over_a_belt_is_timed_by_the_speed_on_it() {
    let flame = Machine::blinker([32.0, 200.0], [520.0, -184.0], 1.0, 1.5)
        .of_kind(crate::terrain::Kind::Hazard);
    let profile = Profile {
        jump_height: 0.0,
        ..Profile::DEFAULT
    };
    for (speed, fits) in [(-30.0, true), (30.0, true), (-55.0, false)] {
        let mut world = Clockwork::new(
            level(&["", FLOOR], speed),
            spec(profile),
            vec![flame.clone()],
            feet(22, 0),
        );
        if fits {
            world.assert_trip(feet(45, 0));
        } else {
            assert_eq!(world.trip(feet(45, 0)), Some(Outcome::Unreachable));
        }
    }
}
