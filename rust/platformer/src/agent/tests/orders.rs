use crate::agent::{Outcome, TargetState};
use crate::motor::State;
use crate::testing::{feet, simulate};

const LEVEL: &[&str] = &["", "#####  #####         ##"];

#[test]
fn a_goal_out_of_reach_is_refused_on_the_spot_or_approached() {
    let mut simulation = simulate(LEVEL, feet(0, 0));
    assert_eq!(simulation.trip(feet(22, 0)), Some(Outcome::Unreachable));
    assert!(simulation.feet().distance(feet(0, 0)) < 0.1);
    simulation.agent.move_to(feet(22, 0), true);
    assert_eq!(simulation.finish(), Some(Outcome::Partial));
    assert!(simulation.feet().x > feet(11, 0).x);
}

#[test]
fn the_target_stays_reachable_after_arriving_and_after_no_other_end() {
    let mut simulation = simulate(LEVEL, feet(0, 0));
    assert_eq!(simulation.agent.is_target_reachable(), Some(false));
    for (goal, accept_partial, is_reachable) in [
        (9, false, true),
        (22, true, false),
        (2, true, true),
        (22, false, false),
    ] {
        simulation.agent.move_to(feet(goal, 0), accept_partial);
        simulation.finish();
        assert_eq!(simulation.agent.is_target_reachable(), Some(is_reachable));
    }
}

#[test]
fn an_order_repeated_on_every_tick_costs_no_time() {
    let mut once = simulate(LEVEL, feet(0, 0));
    once.trip(feet(10, 0));
    let mut repeated = simulate(LEVEL, feet(0, 0));
    while repeated.outcomes().is_empty() && repeated.time < 10.0 {
        repeated.agent.move_to(feet(10, 0), false);
        repeated.tick();
    }
    assert_eq!(repeated.trail, once.trail);
}

#[test]
fn a_jump_lands_whether_the_order_is_replaced_cancelled_or_suspended() {
    for case in 0..3 {
        let mut simulation = simulate(LEVEL, feet(0, 0));
        simulation.agent.move_to(feet(10, 0), false);
        assert!(simulation.run_until(5.0, |it| it.agent.state() == State::Jumping));
        match case {
            0 => drop(simulation.agent.move_to(feet(1, 0), false)),
            1 => simulation.agent.finish(Outcome::Cancelled),
            _ => simulation.agent.suspend(2.0),
        }
        assert!(simulation.run_until(2.0, |it| it.motor.body.on_floor));
        assert!(simulation.feet().x > feet(6, 0).x);
        simulation.finish();
        let expected = if case == 1 {
            Outcome::Cancelled
        } else {
            Outcome::Arrived
        };
        assert_eq!(simulation.outcomes(), [expected]);
    }
}

#[test]
fn a_follower_keeps_its_distance_and_never_finishes() {
    let mut simulation = simulate(LEVEL, feet(0, 0));
    simulation.agent.follow(20.0, false);
    for column in [10, 1, 9] {
        simulation.target = Some(TargetState {
            feet: feet(column, 0),
            on_floor: true,
            solid_radius: None,
        });
        simulation.run(4.0);
        let distance = simulation.feet().distance(feet(column, 0));
        assert!((15.0..20.5).contains(&distance), "{distance}");
    }
    assert_eq!(simulation.outcomes(), []);
}
