use crate::agent::Event;
use crate::testing::{feet, simulate};

const LEVEL: &[&str] = &["", "#####         ########"];

#[test]
fn a_follower_that_is_cut_off_appears_beside_its_target_once() {
    for (column, expected) in [(18, 16), (14, 16)] {
        let mut simulation = simulate(LEVEL, feet(0, 0));
        simulation.agent.warp_after = 2.0;
        simulation.place_target(feet(column, 0));
        simulation.agent.follow(32.0, false);
        assert!(simulation.run_until(3.0, |it| it.count(Event::Warped) == 1));
        assert!((2.0..2.1).contains(&simulation.time));
        simulation.run(5.0);
        assert!(simulation.feet().distance(feet(expected, 0)) < 0.2);
        let told = [false, true].map(|it| simulation.count(Event::ReachabilityChanged(it)));
        assert_eq!((simulation.count(Event::Warped), told), (1, [1, 1]));
    }
}

#[test]
fn it_does_not_warp_when_off_or_suspended_or_where_there_is_no_floor() {
    for case in 0..3 {
        let mut simulation = simulate(LEVEL, feet(0, 0));
        simulation.agent.warp_after = if case == 0 { 0.0 } else { 1.0 };
        simulation.place_target(feet(if case == 2 { 40 } else { 18 }, 0));
        simulation.agent.follow(32.0, false);
        simulation.run(0.5);
        if case == 1 {
            simulation.agent.suspend(-1.0);
        }
        simulation.run(4.0);
        assert_eq!(simulation.count(Event::Warped), 0, "case {case}");
    }
}
