//! Walkers with inertia, moved by the agent or by a controller's buttons.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::agent::{Event, Outcome};
use crate::geometry::Vec2;
use crate::graph::NavLocation;
use crate::input::{Calibration, CalibrationError, CalibrationStep};
use crate::motor::StepContext;
use crate::terrain::Level;
use crate::testing::{self, CELL, Controller, Simulation, feet};
use crate::{Control, Graph, Handling, LinkKind, Move, Moves, Profile, Route, Walker};

const CONTROLS: [Control; 3] = [Control::Body, Control::Stick, Control::Keys];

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

/// Takes every `step`th link that `is_wanted`. Gives how many that were, and what went wrong.
fn audit(
    graph: &Arc<Graph>,
    step: usize,
    is_wanted: impl Fn(crate::LinkId) -> bool,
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
        simulation
            .agent
            .take(Route::across(graph, &[link], goal.x).unwrap(), from);
        simulation.run_until(20.0, |it| !it.agent.has_order() || it.agent.setbacks() > 0);
        taken += 1;
        if simulation.outcomes() != [Outcome::Arrived] || simulation.agent.setbacks() > 0 {
            let trail: Vec<String> = simulation
                .trail
                .iter()
                .skip(6)
                .take(120)
                .map(|it| format!("{:.1},{:.1}", it.x, it.y))
                .collect();
            faults.push(format!("{:.1?}\n{}", graph.link(link), trail.join(" ")));
        }
    }
    (taken, faults)
}

#[test]
fn explore() {
    let show = std::env::var("SHOW").unwrap_or_default();
    let mut cases = Vec::new();
    for control in CONTROLS {
        cases.push((format!("heavy{control:?}"), heavy(control), 1.0, false));
        let mut instant = heavy(control);
        (instant.acceleration, instant.move_speed, instant.handling) = (
            0.0,
            14.0,
            Handling {
                control,
                ..Handling::DEFAULT
            },
        );
        cases.push((format!("instant{control:?}"), instant, 1.0, false));
        for (name, moves) in [
            (
                "air",
                Moves {
                    air_jumps: 1,
                    ..Moves::NONE
                },
            ),
            (
                "wall",
                Moves {
                    wall_jump_height: 2.0,
                    ..Moves::NONE
                },
            ),
            (
                "dash",
                Moves {
                    dash_distance: 4.0,
                    dash_speed: 20.0,
                    ..Moves::NONE
                },
            ),
        ] {
            cases.push((
                format!("{name}{control:?}"),
                Profile {
                    moves,
                    jump_height: 2.2,
                    ..heavy(control)
                },
                1.0,
                false,
            ));
        }
    }
    cases.push(("weak".into(), heavy(Control::Stick), 0.95, false));
    cases.push(("strong".into(), heavy(Control::Stick), 1.05, false));
    cases.push(("lerp".into(), heavy(Control::Stick), 1.0, true));
    for (name, profile, scale, eases) in cases {
        let (mut total, mut bad, mut links) = (0, Vec::new(), 0);
        for level in random_levels(4) {
            let graph = testing::bake(&level, testing::spec(profile));
            links += graph.link_count();
            let (taken, faults) = audit(
                &graph,
                1,
                |it| graph.has_moves(it) == (profile.moves != Moves::NONE),
                |it| {
                    if let Some(own) = &mut it.controller {
                        *own = controller(Profile {
                            move_speed: profile.move_speed * scale,
                            jump_height: profile.jump_height * scale,
                            ..profile
                        });
                        own.eases = eases;
                    }
                },
            );
            total += taken;
            bad.extend(faults);
        }
        println!("{name}: {} of {total}, {links} links", bad.len());
        for fault in bad
            .iter()
            .step_by(bad.len() / 3 + 1)
            .filter(|_| show.split(',').any(|it| it == name))
        {
            let (a, b) = fault.split_once("heights:").unwrap_or((fault, "gates"));
            println!(
                "{a} {}",
                b.split_once("gates")
                    .unwrap()
                    .1
                    .replace("Span { lo: ", "<")
                    .replace("Gate { first: ", "{")
            );
        }
    }
}
