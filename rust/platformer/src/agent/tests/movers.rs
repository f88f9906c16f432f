use proptest::prelude::*;

use crate::agent::{Outcome, TargetState};
use crate::geometry::{Transform, Vec2};
use crate::motor::State;
use crate::terrain::Kind;
use crate::testing::{self, Clockwork, Machine, drawn, feet, level_of, spec};
use crate::{LinkKind, Moves, Profile, WalkerSpec};

const CORRIDOR: [&str; 4] = [
    "####################",
    "#                  #",
    "#                  #",
    "####################",
];
const BANKS: [&str; 2] = ["", "####            ####"];
const DECK: [f64; 2] = [40.0, 8.0];

fn among(rows: &[&str], machines: Vec<Machine>, start: Vec2) -> Clockwork {
    Clockwork::new(drawn(rows), spec(Profile::DEFAULT), machines, start)
}

/// Its underside goes from the corridor's ceiling to its floor.
fn crusher(x: f64, leg: f64, pause: f64) -> Machine {
    Machine::shuttle([32.0, 32.0], [[x, -16.0], [x, 16.0]], leg, pause)
}

fn flame(x: f64, on: f64, off: f64) -> Machine {
    Machine::blinker([32.0, 32.0], [x, 16.0], on, off).of_kind(Kind::Hazard)
}

fn ferry() -> Machine {
    Machine::sine(DECK, [[104.0, 20.0], [216.0, 20.0]], 5.0)
}

fn phases(machine: &Machine) -> impl Iterator<Item = Machine> {
    (0..12).map(|step| {
        machine
            .clone()
            .ahead_by(machine.period * f64::from(step) / 12.0)
    })
}

#[test]
fn it_passes_a_crusher_or_a_flame_at_any_phase_and_waits_if_it_must() {
    for machine in [crusher(160.0, 0.4, 0.8), flame(160.0, 1.5, 1.1)] {
        let waits = phases(&machine).filter(|machine| {
            let mut world = among(&CORRIDOR, vec![machine.clone()], feet(1, 2));
            let expected = world.sim.find_path(feet(18, 2)).duration;
            world.assert_trip(feet(18, 2));
            assert!(
                (world.sim.time - expected).abs() < 0.4,
                "{} for {expected}",
                world.sim.time
            );
            world.sim.has_been(State::Waiting)
        });
        assert!((6..12).contains(&waits.count()));
    }
}

#[test]
fn there_is_no_path_where_the_crossing_never_fits_and_a_partial_one_ends_before_it() {
    let mut world = among(&CORRIDOR, vec![flame(160.0, 1.5, 0.5)], feet(1, 2));
    assert_eq!(world.trip(feet(18, 2)), Some(Outcome::Unreachable));
    world.sim.agent.move_to(feet(18, 2), true);
    assert_eq!(world.finish(), Some(Outcome::Partial));
    assert!((130.0..137.0).contains(&world.sim.feet().x) && world.hits.is_empty());
}

#[test]
fn it_goes_through_a_row_of_flames_that_are_never_off_together() {
    let row = |phase: f64| {
        (0..3).map(move |it| {
            flame(120.0 + 32.0 * f64::from(it), 1.0, 2.0).ahead_by(phase - f64::from(it))
        })
    };
    for phase in [0.0, 0.7, 1.4, 2.1] {
        among(&CORRIDOR, row(phase).collect(), feet(1, 2)).assert_trip(feet(18, 2));
    }
}

#[test]
fn it_takes_a_way_round_only_if_that_beats_the_wait() {
    let rows = ["", "     ---#####---    ", "", "", "####################"];
    let gate = Machine::blinker([16.0, 32.0], [168.0, 32.0], 8.0, 8.0).of_kind(Kind::Hazard);
    for (phase, goes_round) in [(0.0, true), (8.0, false)] {
        let mut world = among(&rows, vec![gate.clone().ahead_by(phase)], feet(1, 3));
        world.assert_trip(feet(18, 3));
        assert_eq!(world.sim.links().contains(&LinkKind::Jump), goes_round);
    }
}

#[test]
fn nobody_stays_where_something_will_come() {
    let machine = crusher(160.0, 0.4, 1.0);
    let mut idle = among(&CORRIDOR, vec![machine.clone()], Vec2::new(165.0, 48.0));
    let mut stopped = among(&CORRIDOR, vec![machine], feet(1, 2));
    assert_eq!(
        stopped.trip(Vec2::new(160.0, 48.0)),
        Some(Outcome::Unreachable)
    );
    stopped.sim.agent.move_to(feet(18, 2), false);
    assert!(stopped.run_until(20.0, |it| it.feet().x > 150.0));
    stopped.sim.agent.finish(Outcome::Cancelled);
    for world in [&mut idle, &mut stopped] {
        world.run(8.0);
        assert!(
            (182.4..200.0).contains(&world.sim.feet().x),
            "at {}",
            world.sim.feet()
        );
        assert_eq!(
            (world.hits.first(), world.sim.agent.state()),
            (None, State::Idle)
        );
    }
}

#[test]
fn orders_that_change_on_every_tick_still_get_it_across() {
    let mut world = among(&BANKS, vec![ferry()], feet(0, 0));
    for tick in 0..1200 {
        world
            .sim
            .agent
            .move_to(feet(18, 0) + Vec2::X * f64::from(tick % 7), false);
        world.tick();
    }
    assert!(world.sim.feet().distance(feet(18, 0)) < 8.0 && world.sim.agent.setbacks() == 0);
}

#[test]
fn it_jumps_on_and_off_a_ferry_and_a_lift_that_never_dock() {
    let one_way = Kind::one_way(&Transform::IDENTITY, 1.0);
    for ferry in phases(&ferry()).chain(phases(&ferry().of_kind(one_way))) {
        let mut world = among(&BANKS, vec![ferry], feet(0, 0));
        world.assert_trip(feet(19, 0));
        world.assert_trip(feet(0, 0));
        assert!(world.sim.has_been(State::Riding));
    }
    let shaft = level_of(
        (0..4)
            .map(|x| (x, 14, '#'))
            .chain((8..12).map(|x| (x, 1, '#'))),
    );
    for lift in phases(&Machine::shuttle(
        DECK,
        [[96.0, 215.0], [96.0, 5.0]],
        2.0,
        0.0,
    )) {
        let mut world = Clockwork::new(
            shaft.clone(),
            spec(Profile::DEFAULT),
            vec![lift],
            feet(0, 13),
        );
        world.assert_trip(feet(11, 0));
        world.assert_trip(feet(0, 13));
    }
}

#[test]
fn a_walker_that_cannot_jump_steps_onto_a_deck_that_comes_level() {
    let flush = Machine::shuttle(DECK, [[84.0, 16.0], [236.0, 16.0]], 2.0, 1.0);
    let profile = Profile {
        jump_height: 0.0,
        ..Profile::DEFAULT
    };
    for ferry in phases(&flush) {
        let mut world = Clockwork::new(drawn(&BANKS), spec(profile), vec![ferry], feet(0, 0));
        world.assert_trip(feet(19, 0));
        assert_eq!(
            world.sim.links(),
            [LinkKind::Ride; 3][..world.sim.links().len()]
        );
    }
}

#[test]
fn it_changes_decks_and_crosses_platforms_that_vanish() {
    let rows = ["", "####                    ####"];
    let pair = [
        Machine::sine(DECK, [[100.0, 16.0], [190.0, 16.0]], 4.0),
        Machine::sine(DECK, [[350.0, 10.0], [260.0, 10.0]], 3.1),
    ];
    let stones = (0..5).map(|it| {
        Machine::blinker([24.0, 8.0], [104.0 + 60.0 * f64::from(it), 16.0], 2.0, 1.0)
            .ahead_by(-f64::from(it))
    });
    for machines in [pair.to_vec(), stones.collect()] {
        for phase in [0.0, 0.9, 1.7, 2.6] {
            let machines = machines
                .iter()
                .map(|it| it.clone().ahead_by(phase))
                .collect();
            among(&rows, machines, feet(0, 0)).assert_trip(feet(27, 0));
        }
    }
}

#[test]
fn it_uses_an_air_jump_for_a_deck_that_is_too_high_without() {
    let high = Machine::sine(DECK, [[80.0, -60.0], [240.0, -60.0]], 6.0);
    let moves = Moves {
        air_jumps: 1,
        ..Moves::NONE
    };
    let mut plain = among(&BANKS, vec![high.clone()], feet(0, 0));
    assert_eq!(plain.trip(feet(19, 0)), Some(Outcome::Unreachable));
    Clockwork::new(
        drawn(&BANKS),
        spec(Profile {
            moves,
            ..Profile::DEFAULT
        }),
        vec![high],
        feet(0, 0),
    )
    .assert_trip(feet(19, 0));
}

#[test]
fn an_order_waits_for_a_mover_that_is_being_learned_but_not_for_ever() {
    let mut world = Clockwork::unlearned(
        drawn(&BANKS),
        spec(Profile::DEFAULT),
        vec![ferry()],
        feet(0, 0),
    );
    world.assert_trip(feet(19, 0));
    assert!(world.sim.time > 10.0);

    let slow = Machine::sine(DECK, [[104.0, 20.0], [216.0, 20.0]], 50.0);
    let mut world = Clockwork::unlearned(
        drawn(&BANKS),
        spec(Profile::DEFAULT),
        vec![slow],
        feet(0, 0),
    );
    assert_eq!(world.trip(feet(19, 0)), Some(Outcome::Unreachable));
    assert!(world.sim.time < 63.0 && world.sim.feet().distance(feet(0, 0)) < 1.0);
}

#[test]
fn a_leap_at_a_deck_that_leaves_its_cycle_turns_back() {
    let mut world = among(&BANKS, vec![ferry()], feet(0, 0));
    world.sim.agent.move_to(feet(19, 0), false);
    assert!(world.run_until(20.0, |it| it.agent.is_on_arc()));
    world.run(0.1);
    world.machines[0] = Machine::blinker(DECK, [160.0, 300.0], 1e3, 1.0);
    assert_eq!(world.finish(), Some(Outcome::Unreachable));
    assert!(
        world.sim.feet().distance(feet(3, 0)) < 16.0,
        "at {}",
        world.sim.feet()
    );
}

#[test]
fn it_follows_a_target_onto_a_deck() {
    let mut world = among(&BANKS, vec![ferry()], feet(0, 0));
    world.sim.agent.follow(0.0, false);
    for _ in 0..900 {
        let feet = (ferry().place)(world.sim.time + 1.0 / 60.0).unwrap() + Vec2::X * 6.0;
        world.sim.target = Some(TargetState {
            feet,
            on_floor: true,
            solid_radius: None,
        });
        world.tick();
    }
    assert!(world.sim.feet().distance(world.sim.target.unwrap().feet) < 1.0);
}

fn any_machine() -> impl Strategy<Value = Machine> {
    let ends = (testing::any_point(), [-90.0..90.0, -90.0..90.0f64]);
    (0..6, ends, 0.7..3.0f64, 0.0..1.5f64, 0.0..9.0).prop_map(
        |(kind, (at, way), leg, pause, phase)| {
            let ends = [at.to_array(), (at + Vec2::from(way)).to_array()];
            let machine = match kind {
                0 => Machine::shuttle(DECK, ends, leg, pause),
                1 => Machine::sine(DECK, ends, 2.0 * leg),
                2 => Machine::sine(DECK, ends, 2.0 * leg)
                    .of_kind(Kind::one_way(&Transform::IDENTITY, 1.0)),
                3 => Machine::blinker(DECK, ends[0], leg + 0.5, pause + 0.3),
                4 => {
                    Machine::blinker([24.0, 48.0], ends[0], pause + 0.3, leg).of_kind(Kind::Hazard)
                }
                _ => Machine::sine([16.0, 16.0], ends, 2.0 * leg).of_kind(Kind::Hazard),
            };
            machine.ahead_by(phase)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..testing::seeded(std::env::var("SUREFOOT_AUDIT_LEVELS").map_or(12, |it| it.parse().unwrap())) })]

    #[test]
    fn every_timed_path_that_is_offered_is_completed_untouched(
        level in testing::any_level(),
        walker in testing::any_walker(),
        machines in prop::collection::vec(any_machine(), 40),
        goals in prop::collection::vec(testing::any_point(), 8),
    ) {
        let walker = WalkerSpec { profile: Profile { jump_height: walker.profile.jump_height.max(1.5), ..walker.profile }, ..walker };
        // The floor's end, which nothing comes to.
        let start = feet(-45, 21);
        let mut level = level;
        level.tile_layers.extend(level_of((-46..-20).map(|x| (x, 22, '#'))).tile_layers);
        let mut world = Clockwork::new(level, walker, machines, start);
        for goal in goals {
            let path = world.sim.find_path(goal);
            let is_aboard = world.sim.graph.deck_below(goal, &[]).is_some();
            if let Some(end) = path.points.last().filter(|_| path.is_complete && !is_aboard) {
                world.assert_trip(*end);
            }
        }
    }
}
