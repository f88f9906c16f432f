use proptest::prelude::*;

use crate::agent::{Event, Outcome};
use crate::motor::State;
use crate::testing::{self, Simulation, feet, simulate};

const LEVEL: &[&str] = &[
    "",
    "########################################  #####         ##",
];

fn tour(start: i32, columns: &[i32]) -> Simulation {
    let mut simulation = simulate(LEVEL, feet(start, 0));
    for column in columns {
        simulation.agent.queue_move(feet(*column, 0));
    }
    simulation
}

#[test]
fn waypoints_on_the_way_cost_no_time() {
    let mut direct = tour(0, &[45]);
    direct.finish();
    let mut queued = tour(0, &[3, 10, 31, 32, 38, 45]);
    assert_eq!(queued.finish(), Some(Outcome::Arrived));
    assert_eq!(queued.trail.len(), direct.trail.len());
    assert_eq!(queued.outcomes().len(), 1);
    let reached = |column| queued.count(Event::WaypointReached(feet(column, 0)));
    assert_eq!([3, 10, 31, 32, 38, 45].map(reached), [1, 1, 1, 1, 1, 0]);
}

#[test]
fn it_turns_at_each_waypoint_and_is_never_idle_between() {
    let columns = [44, 36, 39, 34];
    let mut simulation = tour(35, &columns);
    let path = (simulation.agent).path(&simulation.graph, &[], simulation.feet(), None, false);
    let expected = (simulation.agent).remaining_time(&simulation.graph, &[], &path, 1.0);
    for column in &columns[..3] {
        assert!(
            simulation.run_until(9.0, |it| it.count(Event::WaypointReached(feet(*column, 0)))
                == 1)
        );
        assert!(simulation.feet().distance(feet(*column, 0)) < 1.5);
        assert!(!simulation.has_been(State::Idle));
    }
    assert_eq!(simulation.finish(), Some(Outcome::Arrived));
    assert!(
        (expected..expected + 1.0).contains(&simulation.time),
        "{expected}"
    );
}

#[test]
fn a_waypoint_out_of_reach_ends_the_order_there() {
    let mut simulation = tour(35, &[38, 56, 30]);
    assert_eq!(simulation.finish(), Some(Outcome::Unreachable));
    assert!(simulation.feet().distance(feet(38, 0)) < 0.1);
    assert_eq!(simulation.count(Event::ReachabilityChanged(false)), 1);
}

#[test]
fn only_an_order_with_another_goal_is_a_replacement() {
    let mut simulation = tour(0, &[5]);
    let agent = &mut simulation.agent;
    agent.move_to(feet(5, 0), true);
    agent.queue_move(feet(9, 0));
    assert!(!agent.take_replacement());
    agent.move_to(feet(5, 0), true);
    assert!(agent.take_replacement() && agent.goals().count() == 1);
    agent.follow(0.0, false);
    assert!(agent.take_replacement());
    agent.follow(9.0, true);
    assert!(!agent.take_replacement());
    agent.flee(9.0, true);
    assert!(agent.take_replacement());
    agent.queue_move(feet(2, 0));
    assert!(agent.take_replacement() && !agent.has_target());
}

proptest! {
    #![proptest_config(testing::seeded(24))]

    #[test]
    fn every_waypoint_of_a_random_tour_is_touched(
        level in testing::any_furnished_level(),
        spec in testing::any_walker(),
        points in prop::collection::vec(testing::any_point(), 16),
    ) {
        let graph = testing::bake(&level, spec);
        let mut stops: Vec<_> = points.iter().filter_map(|it| graph.floor_for(*it)).collect();
        stops.dedup_by(|next, kept| !graph.components().leads(kept.surface, next.surface));
        let stops: Vec<_> = stops.into_iter().map(|it| graph.position(it)).collect();
        prop_assume!(stops.len() > 2);
        let mut simulation = Simulation::new(&graph, stops[0]);
        for stop in &stops[1..] {
            simulation.agent.queue_move(*stop);
        }
        for (stop, left) in stops[1..].iter().zip((0..stops.len() - 1).rev()) {
            prop_assert!(simulation.run_until(120.0, |it| it.agent.goals().count() == left));
            prop_assert!(simulation.feet().distance(*stop) < 2.0 * graph.walker().stride() + 1.0, "at {} for {stop}", simulation.feet());
        }
        let mut one_by_one = Simulation::new(&graph, stops[0]);
        for stop in &stops[1..] {
            one_by_one.trip(*stop);
        }
        prop_assert_eq!(simulation.outcomes(), [Outcome::Arrived]);
        prop_assert!(simulation.agent.setbacks() <= one_by_one.agent.setbacks());
    }
}
