use proptest::prelude::*;

use super::*;
use crate::terrain::Terrain;
use crate::testing;

const TICK: f64 = 1.0 / 60.0;
const GUN: Gun = Gun {
    speed: 192.0,
    gravity: 0.0,
    prefers_high: false,
    lifetime: 3.0,
    radius: 3.0,
    mask: 1,
    passes_one_way: true,
    tick: TICK,
};
const MORTAR: Gun = Gun {
    gravity: 240.0,
    ..GUN
};

fn flown(velocity: Vec2, gravity: f64, mut seconds: f64, tick: f64) -> Vec2 {
    let mut projectile = Projectile::new(velocity, gravity);
    std::iter::from_fn(|| projectile.advance(&mut seconds, tick)).sum()
}

/// From the left of a column of tiles that spans y 0 to 32, to the right of it.
fn shoot_past(symbol: &str, gun: Gun, y: f64) -> Option<Shot> {
    let terrain = Terrain::new(&testing::drawn(&[symbol, symbol])).unwrap();
    let mark = Mark {
        center: Vec2::new(56.0, y),
        radius: 6.0,
        velocity: Vec2::ZERO,
    };
    gun.aim(&terrain, |_, _| false, Vec2::new(-40.0, y), mark)
}

#[test]
fn reach_on_level_ground_is_about_speed_squared_over_gravity() {
    let reaches = |x: f64| solve_arc(Vec2::X * x, 200.0, 250.0, false, TICK).is_some();
    assert!(reaches(155.0) && !reaches(161.0));
}

#[test]
fn a_line_that_clears_a_ledge_by_half_the_radius_is_no_shot() {
    assert_eq!(shoot_past("#", GUN, -1.5), None);
    assert!(shoot_past("#", GUN, -3.5).is_some());
}

#[test]
fn a_one_way_floor_is_in_the_way_only_of_a_projectile_that_it_stops() {
    let stopped = Gun {
        passes_one_way: false,
        ..GUN
    };
    assert!(shoot_past("-", GUN, 2.0).is_some());
    assert_eq!(shoot_past("-", stopped, 2.0), None);
}

#[test]
fn the_other_arc_is_taken_when_the_preferred_one_is_blocked() {
    let is_steep = |shot: Shot| -shot.velocity.y > shot.velocity.x;
    assert_eq!(shoot_past(" ", MORTAR, 24.0).map(is_steep), Some(false));
    assert_eq!(shoot_past("#", MORTAR, 24.0).map(is_steep), Some(true));
}

#[test]
fn a_shot_that_would_expire_on_the_way_is_not_taken() {
    let brief = Gun {
        lifetime: 0.4,
        ..GUN
    };
    assert_eq!(shoot_past("#", brief, -20.0), None);
}

#[test]
fn slow_motion_does_not_bend_the_course() {
    let velocity = Vec2::new(90.0, -150.0);
    let mut projectile = Projectile::new(velocity, 240.0);
    let mut at = Vec2::ZERO;
    for _ in 0..200 {
        let mut seconds = TICK * 0.3;
        at += std::iter::from_fn(|| projectile.advance(&mut seconds, TICK)).sum::<Vec2>();
    }
    assert!(at.distance(flown(velocity, 240.0, 1.0, TICK)) < 1e-6);
}

proptest! {
    #![proptest_config(testing::seeded(512))]

    #[test]
    fn whatever_a_projectile_can_reach_is_solved_and_hit(
        angle in 0.0..std::f64::consts::TAU,
        speed in 20.0..2000.0,
        gravity in prop_oneof![30.0..2000.0, -500.0..-30.0],
        ticks in 1..200,
        rate in 20.0..240.0,
    ) {
        let tick = 1.0 / rate;
        let offset = flown(Vec2::from_angle(angle) * speed * 0.999, gravity, f64::from(ticks) * tick, tick);
        let [low, high] = [false, true].map(|high| solve_arc(offset, speed, gravity, high, tick).unwrap());
        prop_assert!(low.seconds <= high.seconds);
        for launch in [low, high] {
            prop_assert!(launch.velocity.length() <= speed);
            prop_assert!(flown(launch.velocity, gravity, launch.seconds, tick).distance(offset) < 1e-4);
        }
    }
}
