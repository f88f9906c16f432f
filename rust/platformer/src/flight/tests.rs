use std::sync::Arc;

use pathfinding::prelude::dijkstra;
use proptest::prelude::*;

use super::*;
use crate::agent::{Event, Outcome};
use crate::geometry::{Aabb, Convex, Span, Vec2, polyline};
use crate::terrain::{Level, Terrain, ZoneRules};
use crate::testing::{self, CELL};

const SIDE: i32 = 40;

fn airspace(level: &Level, size: Vec2) -> Arc<Airspace> {
    let area = Aabb::new(Span::at(0.0).grown(size.x / 2.0), Span::new(-size.y, 0.0));
    let spec = AirSpec {
        outline: Convex::rectangle(area),
        mask: 1,
        passes_one_way: true,
    };
    Arc::new(Airspace::new(Arc::new(Terrain::new(level).unwrap()), spec).unwrap())
}

fn small(level: &Level) -> Arc<Airspace> {
    airspace(level, Vec2::splat(0.8 * CELL))
}

/// The feet of a small flyer in the middle of a cell.
fn feet((x, y): (i32, i32)) -> Vec2 {
    Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.9) * CELL
}

fn path(air: &Airspace, from: Vec2, to: Vec2, accept_partial: bool) -> (bool, Vec<Vec2>) {
    let mut points = Vec::new();
    (air.find_path(from, to, accept_partial, &mut points), points)
}

/// The walls of a box, with its corners at these cells.
fn hollow(min: i32, max: i32) -> Level {
    testing::level_of(
        (min..=max)
            .flat_map(|it| [(it, min), (it, max), (min, it), (max, it)].map(|(x, y)| (x, y, '#'))),
    )
}

#[test]
fn a_gap_that_is_off_the_grid_is_found() {
    let wall = |y: Span| crate::terrain::Piece {
        shape: Convex::rectangle(Aabb::new(Span::new(160.0, 176.0), y)),
        kind: crate::terrain::Kind::Solid,
        layers: 1,
    };
    for top in 100..116 {
        let top = f64::from(top);
        let pieces = vec![
            wall(Span::new(0.0, top)),
            wall(Span::new(top + 14.0, 320.0)),
        ];
        let air = small(&Level {
            pieces,
            ..hollow(0, 20)
        });
        assert!(
            air.connects(feet((3, 15)), feet((17, 15))),
            "the gap at {top}"
        );
    }
}

#[test]
fn a_sealed_room_is_searched_once() {
    let air = small(&hollow(0, 60));
    assert_eq!(
        path(&air, feet((-20, 5)), feet((30, 30)), false),
        (false, Vec::new())
    );
    let work = air.work();
    assert!(
        !air.connects(feet((70, 50)), feet((10, 10))) && !air.connects(feet((9, 9)), feet((-5, 0)))
    );
    assert_eq!(air.work(), work);
}

#[test]
fn a_partial_path_ends_against_the_wall_nearest_the_goal() {
    let (is_complete, points) = path(&small(&hollow(0, 20)), feet((-9, 10)), feet((18, 10)), true);
    assert!(!is_complete);
    assert!(
        points[points.len() - 1].distance(feet((21, 10))) < 2.0,
        "{points:?}"
    );
}

#[test]
fn open_air_costs_little_however_far_the_goal() {
    let air = small(&hollow(0, 20));
    assert!(air.connects(feet((-3, 10)), feet((100_000, 10))));
    assert!(air.work() < 5000, "{} nodes", air.work());
}

#[test]
fn flyers_that_are_ordered_at_once_share_the_search_budget_and_all_set_out() {
    let air = small(&testing::level_of((0..SIDE).map(|y| (5, y, '#'))));
    let tick = Tick {
        dt: 1.0 / 60.0,
        air: Some(&air),
        is_baking: false,
        links: None,
        cell: CELL,
        profile: FlightProfile::default(),
        speed_multiplier: 1.0,
        target: None,
    };
    let mut flyers: Vec<Flyer> = (0..100).map(|_| Flyer::default()).collect();
    let mut under_way = Vec::new();
    for number in 1..=30 {
        crate::budget::enter_tick(number);
        for flyer in &mut flyers {
            flyer.move_to(feet((10, SIDE / 2)), false);
            let at = feet((0, SIDE / 2));
            let step = flyer.step(at, &tick);
            flyer.observe(at, step, at, false, &tick);
        }
        under_way.push(flyers.iter().filter_map(Flyer::is_route_complete).count());
    }
    assert!((1..50).contains(&under_way[0]), "{under_way:?}");
    assert_eq!(under_way.last(), Some(&100));
}

proptest! {
    #![proptest_config(testing::seeded(48))]

    #[test]
    fn a_path_exists_where_dijkstra_finds_one_and_is_about_as_short(
        blocked in prop::collection::hash_set((0..SIDE, 0..SIDE), 100..600),
        ends in prop::collection::vec([(0..SIDE, 0..SIDE), (0..SIDE, 0..SIDE)], 12),
    ) {
        let air = small(&testing::level_of(blocked.iter().map(|(x, y)| (*x, *y, '#'))));
        let is_free = |cell: (i32, i32)| !blocked.contains(&cell) && cell.0.min(cell.1) >= -1 && cell.0.max(cell.1) <= SIDE;
        let steps = |&(x, y): &(i32, i32)| {
            let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)));
            around
                .filter(move |(dx, dy)| [(x + dx, y + dy), (x + dx, y), (x, y + dy)].into_iter().all(is_free))
                .map(move |(dx, dy)| ((x + dx, y + dy), if dx * dy == 0 { 1000 } else { 1414 }))
        };
        for [from, to] in ends.into_iter().filter(|ends| ends.iter().all(|it| is_free(*it))) {
            let best = dijkstra(&from, steps, |cell| *cell == to).map(|it| f64::from(it.1) / 1000.0 * CELL);
            let (is_complete, points) = path(&air, feet(from), feet(to), false);
            prop_assert_eq!(is_complete, best.is_some());
            let length: f64 = polyline::segments(&points).map(|(a, b)| a.distance(b)).sum();
            prop_assert!(length <= best.unwrap_or_default() * 1.2 + 1e-6);
            prop_assert!(polyline::segments(&points).all(|(a, b)| air.has_clear_line(a, b)));
        }
    }

    #[test]
    fn a_flyer_arrives_without_touching_the_terrain_or_speeding(
        level in testing::any_level(),
        size in [4.0..50.0, 4.0..50.0],
        (fly_speed, acceleration) in (2.0..30.0, prop_oneof![Just(0.0), 3.0..100.0]),
        goals in prop::collection::vec([-320.0..800.0, -160.0..350.0], 5),
    ) {
        let size = Vec2::from_array(size);
        let air = airspace(&level, size);
        let profile = FlightProfile { fly_speed, acceleration, ..FlightProfile::default() };
        let tick = Tick { dt: 1.0 / 60.0, air: Some(&air), is_baking: false, links: None, cell: CELL, profile, speed_multiplier: 1.0, target: None };
        let (mut flyer, mut at) = (Flyer::default(), Vec2::new(0.0, -400.0));
        for goal in goals.into_iter().map(Vec2::from_array) {
            let is_reachable = air.connects(at, goal);
            flyer.move_to(goal, true);
            for _ in 0..20_000 {
                let step = flyer.step(at, &tick);
                prop_assert!(step.length() <= fly_speed * CELL * tick.dt + 1e-6);
                prop_assert!(air.body.can_escape(at, at + step));
                flyer.observe(at, step, at + step, false, &tick);
                at += step;
                if !flyer.has_order() {
                    break;
                }
            }
            let events: Vec<_> = std::iter::from_fn(|| flyer.next_event()).collect();
            let expected = if is_reachable { Outcome::Arrived } else { Outcome::Partial };
            prop_assert!(events.contains(&Event::Finished(expected)), "{:?}", events);
        }
    }
}

fn small_among_zones(level: &Level) -> Airspace {
    let air = small(level);
    let closed = air.terrain().closed_zones(Default::default());
    Airspace::with_closed_zones(air.terrain().clone(), air.spec().clone(), closed).unwrap()
}

#[test]
fn a_flyer_goes_round_a_zone_that_is_closed_or_too_dear_and_through_a_cheap_one() {
    for (cost_scale, layers, goes_round) in [(1.0, 0, true), (9.0, 1, true), (1.2, 1, false)] {
        let zone = testing::zone(8, 4, 4, 13);
        zone.rules.set(ZoneRules { cost_scale, layers });
        let air = small_among_zones(&Level {
            zones: vec![zone.clone()],
            ..hollow(0, 20)
        });
        let (is_complete, points) = path(&air, feet((3, 10)), feet((17, 10)), false);
        let shape = zone.grown(&air.spec().outline, 0.01);
        let is_outside = polyline::segments(&points).all(|(a, b)| shape.share_inside(a, b) == 0.0);
        assert!(
            is_complete && is_outside == goes_round,
            "{cost_scale}: {points:?}"
        );
        assert_eq!(
            path(&air, feet((3, 10)), feet((8, 10)), false).0,
            layers == 1
        );
    }
}

#[test]
fn a_goal_deep_in_a_very_dear_zone_under_an_open_sky_is_still_reached() {
    let zone = testing::zone(10, -40, 40, 40);
    zone.rules.set(ZoneRules {
        cost_scale: 1000.0,
        layers: 1,
    });
    let air = small_among_zones(&Level {
        zones: vec![zone],
        ..testing::drawn(&["#"])
    });
    assert!(path(&air, feet((0, -20)), feet((30, -20)), false).0);
    assert!(air.work() < 100_000);
}

#[test]
fn a_flyer_caught_in_a_closed_zone_finds_a_way_out_round_a_corner() {
    let zone = testing::zone(0, 0, 60, 6);
    zone.rules.set(ZoneRules {
        cost_scale: 1.0,
        layers: 0,
    });
    let floor = (0..60)
        .filter(|x| !(50..53).contains(x))
        .map(|x| (x, 5, '#'));
    let walls = (0..60)
        .map(|x| (x, 0, '#'))
        .chain((0..6).flat_map(|y| [(0, y, '#'), (59, y, '#')]));
    let air = small_among_zones(&Level {
        zones: vec![zone],
        ..testing::level_of(floor.chain(walls))
    });
    let (is_complete, points) = path(&air, feet((5, 2)), feet((5, 10)), false);
    let open = Airspace::new(air.terrain().clone(), air.spec().clone()).unwrap();
    assert!(is_complete && polyline::segments(&points).all(|(a, b)| open.has_clear_line(a, b)));
}
