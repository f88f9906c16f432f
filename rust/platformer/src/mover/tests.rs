use std::rc::Rc;

use proptest::prelude::*;

use crate::geometry::Vec2;
use crate::testing::{self, Machine};

use super::{FRAME, Learner, Status};

const LONGEST: f64 = 30.0;

/// Watches from one time to another, and gives the times at which it was learned or unlearned.
fn watch(learner: &mut Learner, machine: &Machine, rate: f64, [from, to]: [f64; 2]) -> Vec<f64> {
    let ticks = (from * rate) as usize + 1..=(to * rate) as usize;
    let changes = |time: &f64| {
        let was_learned = learner.running().is_some();
        learner.observe(*time, machine.pose(*time), FRAME.max(1.0 / rate), LONGEST);
        was_learned != learner.running().is_some()
    };
    ticks
        .map(|tick| tick as f64 / rate)
        .filter(changes)
        .collect()
}

fn driven_by(place: impl Fn(f64) -> Vec2 + 'static) -> Machine {
    Machine {
        place: Rc::new(move |time| Some(place(time))),
        ..lift()
    }
}

fn lift() -> Machine {
    Machine::shuttle([32.0, 8.0], [[0.0, 0.0], [0.0, -90.0]], 1.5, 0.7)
}

fn any_machine() -> impl Strategy<Value = Machine> {
    (0..4, 0.4..6.0f64, 0.0..3.0f64, 20.0..200.0f64, 0.0..9.0).prop_map(
        |(kind, leg, pause, way, phase)| {
            let (size, ends) = ([32.0, 8.0], [[0.0, 0.0], [way, -way / 3.0]]);
            let machine = match kind {
                0 => Machine::shuttle(size, ends, leg, pause),
                1 => Machine::sine(size, ends, 2.0 * leg),
                2 => Machine::blinker(size, ends[0], leg, pause + 0.3),
                _ => Machine {
                    period: leg,
                    ..driven_by(move |time| Vec2::Y * (time / leg).fract() * (way + 60.0))
                },
            };
            machine.ahead_by(phase)
        },
    )
}

proptest! {
    #![proptest_config(testing::seeded(96))]

    #[test]
    fn a_cycle_is_learned_after_two_and_is_kept(machine in any_machine(), rate in prop::sample::select(&[30.0, 60.0, 120.0][..])) {
        let (mut learner, period) = (machine.learner(1), machine.period);
        let changes = watch(&mut learner, &machine, rate, [0.0, 30.0 * period]);
        prop_assert_eq!(changes.len(), 1, "{:?} for {:?} at {} Hz", changes, machine, rate);
        prop_assert!((2.0 * period - 0.1..2.0 * period + 0.7).contains(&changes[0]), "at {} for {period}", changes[0]);
        let running = learner.running().unwrap();
        prop_assert!((running.period - period).abs() < 0.02, "{} for {period}", running.period);
    }
}

impl std::fmt::Debug for Machine {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{:?} of {} s by {:?}",
            self.kind,
            self.period,
            [0.0, 0.3, 0.6].map(|it| (self.place)(it * self.period))
        )
    }
}

#[test]
fn a_mover_that_stops_or_changes_its_speed_is_unlearned_at_once() {
    let place = lift().place;
    for (warp, within) in [(0.0, 0.15), (1.5, 0.3), (1.05, 2.0)] {
        let place = place.clone();
        let machine =
            driven_by(move |time| place(time.min(14.2) + (time - 14.2).max(0.0) * warp).unwrap());
        let changes = watch(&mut machine.learner(1), &machine, 60.0, [0.0, 17.0]);
        assert!(
            matches!(changes[..], [_, at] if at > 14.2 && at < 14.2 + within),
            "{changes:?}"
        );
    }
}

#[test]
fn what_drifts_or_never_repeats_or_is_too_slow_is_not_learned_over_and_over() {
    let place = lift().place;
    let on_a_switch = {
        let place = place.clone();
        let starts: Vec<f64> = (0..40)
            .map(|run| f64::from(run) * 7.0 + f64::from(run * run % 11) * 0.2)
            .collect();
        driven_by(move |time| {
            place((time - starts.iter().rfind(|it| **it <= time).unwrap()).min(4.4)).unwrap()
        })
    };
    let machines = [
        driven_by(move |time| place(time).unwrap() + Vec2::X * time * 0.2),
        driven_by(|time| Vec2::X * 40.0 * (time.sin() + (time * time * 0.05).sin())),
        driven_by(|time| Vec2::X * time * 0.05),
        Machine::sine([32.0, 8.0], [[0.0, 0.0], [200.0, 0.0]], 33.0),
        on_a_switch,
    ];
    for (number, machine) in machines.iter().enumerate() {
        let changes = watch(&mut machine.learner(1), machine, 60.0, [0.0, 150.0]);
        assert!(
            changes.len() <= if number == 4 { 2 } else { 0 },
            "{number}: {changes:?}"
        );
    }
}

#[test]
fn what_has_rested_for_half_a_second_is_terrain_each_time() {
    let door = driven_by(|time| {
        Vec2::Y
            * [1.0, 3.0, 7.5]
                .map(|start: f64| (time - start).clamp(0.0, 0.5))
                .iter()
                .sum::<f64>()
            * 60.0
    });
    let mut learner = door.learner(1);
    let mut from = 0.0;
    for (to, status) in [
        (0.9, Status::Resting),
        (1.2, Status::Moving),
        (2.0, Status::Resting),
        (3.4, Status::Moving),
        (4.0, Status::Resting),
        (7.7, Status::Moving),
        (8.5, Status::Resting),
    ] {
        watch(
            &mut learner,
            &door,
            60.0,
            [std::mem::replace(&mut from, to), to],
        );
        assert_eq!(learner.status(), status, "at {to}");
    }
}
