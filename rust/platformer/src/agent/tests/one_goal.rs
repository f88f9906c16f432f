use crate::agent::{Map, Outcome, Tick, WalkingAgent};
use crate::motor::{KinematicMotor, State, StepContext};
use crate::testing::{self, feet};
use crate::{Profile, budget};

#[test]
fn a_crowd_that_is_sent_to_one_goal_sets_out_at_once_on_few_searches_and_arrives() {
    let is_tile = |x: i32, y: i32| y == 30 || (x + 5 * y).rem_euclid(9) < 6;
    let cells = (0..=10).flat_map(|row| (0..90).map(move |x| (x, 3 * row)));
    let tiles: Vec<_> = cells.filter(|(x, y)| is_tile(*x, *y)).collect();
    let level = testing::level_of(tiles.iter().map(|(x, y)| (*x, *y, '#')));
    let graph = testing::bake(&level, testing::spec(Profile::DEFAULT));
    let mut crowd: Vec<_> = (tiles.iter().step_by(2))
        .map(|(x, y)| (WalkingAgent::default(), KinematicMotor::at(feet(*x, y - 1))))
        .collect();
    let tick = Tick {
        context: StepContext {
            dt: graph.walker().dt,
            walker: graph.walker(),
            speed_multiplier: 1.0,
            platforms: &[],
        },
        map: Map::Ready(&graph),
        target: None,
    };
    budget::take_searches();
    for number in 0..2400 {
        budget::enter_tick(number);
        for (agent, motor) in &mut crowd {
            if number == 3 {
                agent.move_to(feet(1, -1), false);
            }
            agent.drive(motor, &graph, tick);
            assert!(number != 4 || agent.state() != State::Idle);
        }
    }
    assert!(budget::take_searches() < 40);
    for (agent, _) in &crowd {
        assert_eq!(
            (agent.last_outcome(), agent.setbacks()),
            (Some(Outcome::Arrived), 0)
        );
    }
}
