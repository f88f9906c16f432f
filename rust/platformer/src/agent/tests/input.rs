//! Walkers with inertia, moved by the agent or by a controller's buttons.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::agent::Outcome;
use crate::graph::NavLocation;
use crate::input::{Calibration, CalibrationError, CalibrationStep};
use crate::motor::{KinematicMotor, StepContext};
use crate::terrain::Level;
use crate::testing::{self, CELL, Controller, Simulation, feet};
use crate::{Control, Graph, Handling, LinkId, Moves, Profile, Route, Walker};

/// Takes an eighth of a second to get up to speed, and a quarter in the air.
fn heavy(control: Control) -> Profile {
    Profile {
        move_speed: 8.0,
        acceleration: 64.0,
        step_height: 0.0,
        handling: Handling {
            air_acceleration: 32.0,
            deceleration: 100.0,
            air_deceleration: 20.0,
            jump_cut: 0.5,
            control,
        },
        ..Profile::DEFAULT
    }
}

fn bake(rows: &[&str], profile: Profile) -> Arc<Graph> {
    testing::bake(&testing::drawn(rows), testing::spec(profile))
}

fn controller(profile: Profile) -> Controller {
    Controller::like(&Walker::new(testing::spec(profile), CELL).unwrap())
}

fn random_levels(count: usize) -> Vec<Level> {
    let wider = std::env::var("SUREFOOT_AUDIT_LEVELS").map_or(0, |it| it.parse().unwrap());
    let mut runner = TestRunner::new(testing::seeded(1));
    let level = |_| {
        testing::any_level()
            .new_tree(&mut runner)
            .unwrap()
            .current()
    };
    (0..count.max(wider)).map(level).collect()
}

/// Takes every `step`th link that `is_wanted`. Gives how many that were, and those that went wrong.
fn audit(
    graph: &Arc<Graph>,
    step: usize,
    is_wanted: impl Fn(LinkId) -> bool,
    prepare: impl Fn(&mut Simulation),
) -> (usize, Vec<String>) {
    let links = (graph.surfaces()).flat_map(|from| graph.exits(from).map(move |link| (from, link)));
    let links = links.filter(|(_, link)| !graph.link(*link).is_step() && is_wanted(*link));
    let (mut taken, mut faults) = (0, Vec::new());
    for (surface, link) in links.step_by(step) {
        let (takeoff, landing, to) = graph.link_windows(link);
        let side = if taken % 2 == 0 { -1.0 } else { 1.0 };
        let from = graph.steadied(NavLocation {
            surface,
            x: takeoff.end(side),
        });
        let goal = graph.steadied(NavLocation {
            surface: to,
            x: landing.end(-side),
        });
        let mut simulation = Simulation::new(graph, graph.position(from));
        prepare(&mut simulation);
        simulation.run(0.1);
        (simulation.agent).take(Route::across(graph, &[link], goal.x).unwrap(), from);
        simulation.run_until(20.0, |it| !it.agent.has_order() || it.agent.setbacks() > 0);
        taken += 1;
        if simulation.outcomes() != [Outcome::Arrived] || simulation.agent.setbacks() > 0 {
            faults.push(format!("{:.1?}", graph.link(link)));
        }
    }
    (taken, faults)
}

/// The share of the links on random levels that `profile` misses at its first try. With moves, those are
/// all that it takes.
fn missed_share(profile: Profile, prepare: impl Fn(&mut Simulation)) -> f64 {
    let has_moves = profile.moves != Moves::NONE;
    let (mut taken, mut missed) = (0, 0);
    for level in random_levels(3) {
        let graph = testing::bake(&level, testing::spec(profile));
        let step = if has_moves { 1 } else { 3 };
        let found = audit(
            &graph,
            step,
            |it| graph.has_moves(it) == has_moves,
            &prepare,
        );
        (taken, missed) = (taken + found.0, missed + found.1.len());
    }
    assert!(taken > 50, "only {taken} links");
    println!("{missed} of {taken} missed: {:?}", profile.handling.control);
    missed as f64 / taken as f64
}

fn agile(control: Control) -> Profile {
    let moves = Moves {
        air_jumps: 1,
        wall_jump_height: 2.0,
        dash_distance: 4.0,
        dash_speed: 20.0,
        ..Moves::NONE
    };
    Profile {
        moves,
        jump_height: 2.2,
        ..heavy(control)
    }
}

#[test]
fn a_heavy_body_lands_every_link_first_time() {
    for profile in [heavy(Control::Body), agile(Control::Body)] {
        assert_eq!(missed_share(profile, |_| ()), 0.0);
    }
}

#[test]
fn a_controller_lands_nearly_every_link_first_time() {
    for control in [Control::Stick, Control::Keys] {
        assert!(missed_share(heavy(control), |_| ()) < 0.02);
        assert!(missed_share(agile(control), |_| ()) < 0.04);
    }
}

#[test]
fn a_controller_that_is_a_little_off_or_eases_still_gets_across_a_level() {
    let rows = [
        "                      ###",
        "",
        "               ####",
        "",
        "######    ####",
    ];
    let profile = heavy(Control::Stick);
    for (scale, eases) in [(0.95, false), (1.05, false), (1.0, true)] {
        let real = Profile {
            move_speed: profile.move_speed * scale,
            jump_height: profile.jump_height * scale,
            ..profile
        };
        let prepare = |simulation: &mut Simulation| {
            let mut own = controller(real);
            own.eases = eases;
            simulation.controller = Some(own);
        };
        let mut simulation = Simulation::new(&bake(&rows, profile), feet(1, 3));
        prepare(&mut simulation);
        simulation.assert_trip(feet(23, -1));
        assert!(missed_share(profile, prepare) < 0.1);
    }
}

#[test]
fn a_gap_that_takes_a_run_up_is_offered_only_with_room_for_one() {
    let mut sluggish = heavy(Control::Body);
    (sluggish.acceleration, sluggish.handling.air_acceleration) = (8.0, 2.0);
    for (rows, is_offered) in [
        (["", "#########     #########"], true),
        (["", "        #     #########"], false),
    ] {
        let mut simulation = Simulation::new(&bake(&rows, sluggish), feet(8, 0));
        assert_eq!(simulation.find_path(feet(20, 0)).is_complete, is_offered);
        if is_offered {
            simulation.assert_trip(feet(20, 0));
            assert!(simulation.trail.iter().any(|it| it.x < feet(7, 0).x));
        }
    }
}

#[test]
fn a_link_that_fails_twice_is_left_out_and_the_wrong_number_is_named() {
    let profile = heavy(Control::Stick);
    let graph = bake(
        &["      ###", "      ###", "      ###", "#########"],
        profile,
    );
    let mut simulation = Simulation::new(&graph, feet(1, 2));
    simulation.controller = Some(controller(Profile {
        jump_height: 2.0,
        ..profile
    }));
    assert_ne!(simulation.trip(feet(7, -1)), Some(Outcome::Arrived));
    assert_eq!(
        simulation.agent.take_mismatch().and_then(|it| it.setting),
        Some("jump_height")
    );
    assert!(!simulation.find_path(feet(7, -1)).is_complete);
}

fn calibrate(rows: &[&str], real: Profile) -> Result<Profile, CalibrationError> {
    let graph = bake(rows, Profile::DEFAULT);
    let walker = graph.walker();
    let context = StepContext {
        dt: walker.dt,
        walker,
        speed_multiplier: 1.0,
        platforms: &[],
    };
    let mut motor = KinematicMotor::at(feet(0, rows.len() as i32 - 2) - 0.05);
    let (mut controller, mut calibration) = (controller(real), Calibration::default());
    loop {
        match calibration.step(&motor.body, &graph, Profile::DEFAULT, walker.dt)? {
            CalibrationStep::Press(buttons) => {
                controller.step(buttons, &mut motor, &graph, &context)
            }
            CalibrationStep::Done(profile, _) => return Ok(*profile),
        }
    }
}

#[test]
fn calibrating_finds_a_controllers_numbers_or_says_what_it_lacks() {
    let (real, floor) = (heavy(Control::Stick), "#".repeat(20));
    let numbers = |it: Profile| {
        let Handling {
            air_acceleration,
            deceleration,
            jump_cut,
            ..
        } = it.handling;
        [
            it.move_speed,
            it.jump_height,
            it.gravity,
            it.acceleration,
            air_acceleration,
            deceleration,
            jump_cut,
        ]
    };
    let found = numbers(calibrate(&["", &floor], real).unwrap());
    let is_near = |(found, real): (&f64, f64)| (found / real - 1.0).abs() < 0.03;
    assert!(found.iter().zip(numbers(real)).all(is_near), "{found:?}");
    assert_eq!(calibrate(&["", "#"], real), Err(CalibrationError::NoRoom));
    assert_eq!(
        calibrate(&[&floor, "", "", &floor], real),
        Err(CalibrationError::NoHeadroom)
    );
}
