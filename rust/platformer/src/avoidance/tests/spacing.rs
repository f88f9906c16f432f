use proptest::prelude::*;

use super::*;
use crate::avoidance::Place;
use crate::motor::State;
use crate::terrain::ZoneRules;
use crate::testing::Simulation;
use crate::testing::{drawn, feet, level_of};

fn plain(length: i32) -> Level {
    level_of((0..length).map(|x| (x, 1, '#')))
}

fn offsets(troop: &Troop, from: Vec2) -> Vec<i32> {
    let mut offsets: Vec<i32> = (troop.feet().iter())
        .map(|it| (it.x - from.x).round() as i32)
        .collect();
    offsets.sort_unstable();
    offsets
}

#[test]
fn followers_from_one_side_line_up_on_both_sides_and_face_their_target() {
    let mut troop = Troop::new(&plain(80), spaced(), [feet(2, 0); 6]);
    troop.follow(feet(40, 0), 12.0);
    troop.run(14.0);
    assert_eq!(offsets(&troop, feet(40, 0)), [-44, -28, -12, 12, 28, 44]);
    for walker in &troop.walkers {
        assert_eq!(walker.agent.facing() < 0, walker.feet().x > feet(40, 0).x);
    }
    troop.assert_at_rest(SPACING);
}

#[test]
fn those_sent_to_one_point_take_the_nearest_free_places() {
    let mut troop = Troop::new(&plain(80), spaced(), (0..7).map(|it| feet(4 * it, 0)));
    troop.send(feet(40, 0));
    troop.run(12.0);
    troop.assert_all_have_arrived();
    assert_eq!(offsets(&troop, feet(40, 0)), [-48, -32, -16, 0, 16, 32, 48]);
    troop.assert_at_rest(SPACING);
}

#[test]
fn an_order_that_is_repeated_to_a_creeping_point_is_spaced_too() {
    let mut troop = Troop::new(&plain(80), spaced(), [feet(30, 0); 4]);
    for tick in 0..400 {
        troop.send(feet(40, 0) + Vec2::X * 0.05 * f64::from(tick));
        troop.tick();
    }
    assert!(
        least_gap(&troop.feet()) > SPACING - 2.0,
        "{:?}",
        troop.feet()
    );
}

#[test]
fn they_walk_the_same_way_apart_and_pass_those_who_come_the_other_way() {
    let starts = [[feet(2, 0); 5], [feet(77, 0); 5]].concat();
    let mut troop = Troop::new(&plain(80), spaced(), starts);
    for (index, walker) in troop.walkers.iter_mut().enumerate() {
        walker
            .agent
            .move_to(feet(if index < 5 { 70 } else { 8 }, 0), false);
    }
    troop.run(3.0);
    for _ in 0..480 {
        let before = troop.feet();
        troop.tick();
        let after = troop.feet();
        assert!(
            after.chunks(5).all(|it| least_gap(it) > SPACING - 0.5),
            "{after:?}"
        );
        assert!(before.iter().zip(&after).all(|(a, b)| a.distance(*b) > 1.2));
    }
    troop.run(6.0);
    troop.assert_all_have_arrived();
}

#[test]
fn followers_of_a_pacing_target_stay_apart_and_come_to_rest() {
    let mut troop = Troop::new(&plain(120), spaced(), (0..12).map(|it| feet(20 + it, 0)));
    let mut target = feet(40, 0);
    for speed in [0.0, 0.5, -0.4, 1.0] {
        for _ in 0..240 {
            target.x += speed;
            troop.follow(target, 12.0);
            troop.tick();
        }
    }
    assert!(
        least_gap(&troop.feet()) > SPACING - 2.0,
        "{:?}",
        troop.feet()
    );
    troop.run(5.0);
    troop.assert_at_rest(SPACING);
}

#[test]
fn those_with_no_room_spill_onto_nearby_floors_and_come_back_when_there_is_some() {
    let level = drawn(&[
        "                              ",
        "             ####             ",
        "                              ",
        "##########~~########~~########",
        "##############################",
    ]);
    let mut troop = Troop::new(&level, spaced(), [feet(2, 2); 14]);
    troop.follow(feet(14, 0), 0.0);
    troop.run(20.0);
    let on_top = |troop: &Troop| troop.feet().iter().filter(|it| it.y < 17.0).count();
    assert_eq!(on_top(&troop), 4, "{:.0?}", troop.feet());
    assert!(troop.walkers.iter().all(|it| it.agent.setbacks() == 0));
    assert!(
        troop
            .walkers
            .iter()
            .all(|it| it.agent.is_target_reachable() == Some(true))
    );
    troop.assert_at_rest(SPACING);

    let gone = troop.feet().iter().position(|it| it.y < 17.0).unwrap();
    troop.walkers.remove(gone);
    troop.crowd.leave(troop.members.remove(gone).0);
    troop.run(10.0);
    assert_eq!(on_top(&troop), 4, "{:.0?}", troop.feet());
    troop.assert_at_rest(SPACING);
}

#[test]
fn they_spread_out_under_a_target_that_they_cannot_reach() {
    let level = level_of((0..40).map(|x| (x, 9, '#')).chain([(20, 1, '#')]));
    let mut troop = Troop::new(&level, spaced(), [feet(2, 8); 6]);
    troop.follow(feet(20, 0), 12.0);
    troop.run(10.0);
    assert!(
        troop
            .walkers
            .iter()
            .all(|it| it.agent.is_target_reachable() == Some(false))
    );
    assert!(offsets(&troop, feet(20, 0)).iter().all(|it| it.abs() <= 48));
    troop.assert_at_rest(SPACING);
}

#[test]
fn one_that_is_to_come_nearer_passes_those_who_wait_and_a_side_can_be_asked_for() {
    let mut troop = Troop::new(&plain(80), spaced(), (0..3).map(|it| feet(30 - it, 0)));
    (troop.walkers.iter_mut()).for_each(|it| it.agent.side = -1);
    troop.follow(feet(40, 0), 48.0);
    troop.run(4.0);
    assert_eq!(offsets(&troop, feet(40, 0)), [-80, -64, -48]);
    troop.walkers[2].agent.follow(10.0, true);
    troop.walkers[1].agent.side = 1;
    troop.run(4.0);
    assert_eq!(offsets(&troop, feet(40, 0)), [-48, -10, 48]);
    troop.assert_at_rest(SPACING);
}

#[test]
fn idle_ones_move_apart_with_no_result_and_stay_on_their_ledge_and_out_of_closed_zones() {
    let zone = testing::zone(7, 0, 2, 1);
    zone.rules.set(ZoneRules {
        cost_scale: 1.0,
        layers: 0,
    });
    let level = Level {
        zones: vec![zone],
        ..plain(12)
    };
    let mut troop = Troop::new(&level, spaced(), [feet(3, 0); 6]);
    troop.run(3.0);
    assert!(troop.walkers.iter().all(|it| it.outcomes().is_empty()));
    troop.assert_at_rest(SPACING);

    let mut troop = Troop::new(&level, spaced(), [feet(3, 0); 40]);
    troop.run(5.0);
    for feet in troop.walkers.iter().flat_map(|it| &it.trail) {
        assert!((0.0..106.0).contains(&feet.x) && feet.y < 16.1, "{feet}");
    }
    troop.assert_at_rest(0.0);
}

#[test]
fn they_climb_apart_and_queue_under_a_target_on_a_ladder() {
    let cells = (0..20)
        .map(|x| (x, 12, '#'))
        .chain((0..12).map(|y| (10, y, 'H')));
    let mut troop = Troop::new(&level_of(cells), spaced(), [feet(2, 11); 5]);
    troop.follow(feet(10, 1), 0.0);
    troop.run(10.0);
    assert!(
        troop
            .walkers
            .iter()
            .all(|it| it.agent.state() == State::Climbing)
    );
    troop.assert_at_rest(SPACING);
}

proptest! {
    #![proptest_config(testing::seeded(testing::audit_levels(48)))]

    #[test]
    fn on_any_level_they_follow_with_no_setback_and_come_to_rest(
        level in testing::any_level(),
        target in testing::any_point(),
    ) {
        let graph = testing::bake(&level, testing::spec(Profile::DEFAULT));
        let on_floor = |point| graph.position(graph.closest_location(point).unwrap());
        let (start, target) = (on_floor(feet(0, 21)), on_floor(target));
        let mut troop = Troop::on(graph, spaced(), [start; 12]);
        troop.follow(target, 8.0);
        troop.run(60.0);
        prop_assert!(troop.walkers.iter().all(|it| it.agent.setbacks() == 0));
        // A pit or a perch with no way back may have no place for most of them.
        let has_place = |it: &&Simulation| it.agent.company.advice.place != Place::InQueue;
        let placed: Vec<_> = troop.walkers.iter().filter(has_place).map(Simulation::feet).collect();
        prop_assert!(least_gap(&placed) >= SPACING / 2.0 - 1.0, "{placed:.1?}");
        troop.assert_at_rest(0.0);
    }
}
