use proptest::prelude::*;

use super::*;
use crate::agent::Event;
use crate::avoidance::Solidity;
use crate::testing::{CELL, drawn, feet, level_of};

/// Solid walkers, each with a start and a goal.
fn solid(level: &Level, trips: impl IntoIterator<Item = [Vec2; 2]>) -> Troop {
    let (starts, goals): (Vec<_>, Vec<_>) = trips.into_iter().map(|[a, b]| (a, b)).unzip();
    let mut troop = Troop::new(level, Traits::default(), starts);
    for (body, (_, traits)) in (0..).zip(&mut troop.members) {
        (traits.solidity, traits.body) = (Solidity { layer: 1, mask: 1 }, body);
    }
    troop.run(0.1);
    for (walker, goal) in troop.walkers.iter_mut().zip(goals) {
        walker.agent.move_to(goal, false);
    }
    troop
}

impl Troop {
    /// Until all orders have ended, with no setback. Gives the ticks in which any two bodies overlapped,
    /// which they must have been told to. With `leaves`, each is taken away as it arrives.
    #[track_caller]
    fn finish(&mut self, seconds: f64, leaves: bool) -> usize {
        let size = self.graph.walker().size() - 0.5;
        let mut overlaps = 0;
        while self.walkers.iter().any(|it| it.agent.has_order()) {
            self.tick();
            let feet = self.feet();
            let pairs = (0..feet.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
            let mut touching = pairs
                .filter(|(a, b)| (feet[*a] - feet[*b]).abs().cmplt(size).all())
                .peekable();
            overlaps += usize::from(touching.peek().is_some());
            for (a, b) in touching {
                let passing = self.walkers[a].agent.bodies_to_pass();
                assert!(
                    passing.contains(&self.members[b].1.body),
                    "{a} is in {b}: {feet:.1?}"
                );
            }
            assert!(
                self.walkers.iter().all(|it| it.agent.setbacks() == 0),
                "{feet:.1?}"
            );
            assert!(
                self.walkers[0].time < seconds,
                "{:.1?}",
                self.walkers
                    .iter()
                    .filter(|it| it.agent.has_order())
                    .map(|it| (it.feet(), it.agent.state()))
                    .collect::<Vec<_>>()
            );
            let has_arrived = |it: &Simulation| it.outcomes() == [Outcome::Arrived];
            if let Some(index) = self.walkers.iter().position(has_arrived).filter(|_| leaves) {
                self.walkers.remove(index);
                self.crowd.leave(self.members.remove(index).0);
            }
        }
        self.assert_all_have_arrived();
        overlaps
    }

    fn jumps(&self) -> usize {
        self.walkers.iter().map(|it| it.count(Event::Jumped)).sum()
    }
}

/// A floor on row 12, and a ladder in column 30 up to another on row 4.
fn two_storeys() -> Level {
    let lower = (0..60).map(|x| (x, 12, '#'));
    let upper = (0..60).map(|x| (x, 4, if x == 30 { 'H' } else { '#' }));
    level_of(lower.chain(upper).chain((5..12).map(|y| (30, y, 'H'))))
}

#[test]
fn two_that_reach_a_ladder_together_from_either_side_both_get_up() {
    let trips = [[feet(25, 11), feet(35, 3)], [feet(35, 11), feet(25, 3)]];
    assert_eq!(solid(&two_storeys(), trips).finish(10.0, false), 0);
}

#[test]
fn those_going_up_and_down_one_ladder_take_turns() {
    let up = (0..3).map(|it| [feet(26 - it, 11), feet(50 - 2 * it, 3)]);
    let down = (0..3).map(|it| [feet(26 - it, 3), feet(50 - 2 * it, 11)]);
    assert_eq!(solid(&two_storeys(), up.chain(down)).finish(25.0, false), 0);
}

#[test]
fn two_that_meet_head_on_pass_with_one_hop() {
    let trips = [[feet(5, 11), feet(25, 11)], [feet(25, 11), feet(5, 11)]];
    let mut troop = solid(&two_storeys(), trips);
    assert_eq!((troop.finish(6.0, false), troop.jumps()), (0, 1));
}

#[test]
fn two_files_that_meet_head_on_make_room_for_each_others_hops() {
    let right = (0..3).map(|it| [feet(7 - it, 11), feet(27 - 2 * it, 11)]);
    let left = (0..3).map(|it| [feet(20 + it, 11), feet(1 + 2 * it, 11)]);
    assert_eq!(
        solid(&two_storeys(), right.chain(left)).finish(15.0, false),
        0
    );
}

#[test]
fn one_that_stands_in_the_way_is_hopped_over_and_stays_where_it_is() {
    let trips = [[feet(5, 11), feet(25, 11)], [feet(15, 11); 2]];
    let mut troop = solid(&two_storeys(), trips);
    assert_eq!((troop.finish(6.0, false), troop.jumps()), (0, 1));
    assert!(troop.feet()[1].distance(feet(15, 11)) < 0.1);
}

#[test]
fn one_backs_out_of_a_tunnel_for_the_other() {
    let roof = format!("{}{}", " ".repeat(10), "#".repeat(10));
    let level = drawn(&[&roof, &roof, &roof, &roof, &roof, "", &"#".repeat(30)]);
    let trips = [[feet(2, 5), feet(28, 5)], [feet(27, 5), feet(1, 5)]];
    assert_eq!(solid(&level, trips).finish(12.0, false), 0);
}

#[test]
fn two_that_meet_with_no_room_at_all_are_stuck() {
    let level = drawn(&[&"#".repeat(30), "", &"#".repeat(30)]);
    let trips = [[feet(2, 1), feet(28, 1)], [feet(27, 1), feet(1, 1)]];
    let mut troop = solid(&level, trips);
    troop.run(8.0);
    for walker in &troop.walkers {
        assert_eq!(walker.outcomes(), [Outcome::Stuck]);
    }
}

#[test]
fn one_that_stands_in_a_tunnel_is_squeezed_past() {
    let level = drawn(&[&"#".repeat(30), "", &"#".repeat(30)]);
    let trips = [[feet(2, 1), feet(28, 1)], [feet(15, 1); 2]];
    assert!(solid(&level, trips).finish(10.0, false) > 0);
}

#[test]
fn one_that_stands_on_a_landing_steps_aside() {
    let level = drawn(&["", "", "", "", "######  ######"]);
    let trips = [[feet(1, 3), feet(12, 3)], [feet(8, 3); 2]];
    assert_eq!(solid(&level, trips).finish(8.0, false), 0);
}

#[test]
fn fifty_cross_a_level_with_one_ladder_and_one_lift() {
    let lower = (-60..32).map(|x| (x, 12, '#'));
    let upper = (30..45).map(|x| (x, 4, if x == 30 { 'H' } else { '#' }));
    let top = (49..110).map(|x| (x, -6, '#'));
    let mut level = level_of((lower.chain(upper).chain(top)).chain((5..12).map(|y| (30, y, 'H'))));
    let stops = [[46.5 * CELL, 4.0 * CELL], [47.5 * CELL, -6.0 * CELL]];
    level.platforms.push(testing::shuttle(&stops, 1.5));
    let trips = (0..50).map(|it| [feet(25 - it, 11), feet(60, -7)]);
    assert_eq!(solid(&level, trips).finish(400.0, true), 0);
}

proptest! {
    #![proptest_config(testing::seeded(12))]

    #[test]
    fn on_any_level_nobody_deadlocks(
        level in testing::any_furnished_level(),
        points in prop::collection::vec(testing::any_point(), 12),
    ) {
        let graph = testing::bake(&level, testing::spec(Profile::DEFAULT));
        let hub = graph.closest_location(feet(0, 21)).unwrap().surface;
        let places: Vec<Vec2> = (points.iter().filter_map(|it| graph.closest_location(*it)))
            .filter(|it| graph.is_floor(it.surface))
            .filter(|it| graph.components().leads(hub, it.surface) && graph.components().leads(it.surface, hub))
            .map(|it| graph.position(it))
            .collect();
        let trips = places.iter().zip(places.iter().rev()).map(|(a, b)| [*a, *b]);
        solid(&level, trips).finish(120.0, false);
    }
}
