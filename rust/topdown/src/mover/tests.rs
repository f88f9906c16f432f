use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::space::distance_to_segment;

/// A body on level ground, which cannot pass x = `wall`.
struct Rig {
    mover: Mover,
    body: Body,
    tuning: Tuning,
    speed: f64,
    dt: f64,
    wall: f64,
    corners: Vec<Vec3>,
    requests: usize,
}

impl Rig {
    fn sent_to(destination: Vec3) -> Self {
        let mut mover = Mover::default();
        mover.move_to(Goal {
            destination,
            accept_partial: false,
        });
        Self {
            mover,
            body: Body {
                is_grounded: true,
                ..Body::default()
            },
            tuning: Tuning::DEFAULT,
            speed: 5.0,
            dt: 1.0 / 60.0,
            wall: f64::INFINITY,
            corners: Vec::new(),
            requests: 0,
        }
    }

    fn tick(&mut self) -> Motion {
        let from = self.body.position;
        if let Some(to) = self.mover.take_request(from) {
            self.requests += 1;
            let path = [&[from], &self.corners[..], &[to]].concat();
            self.mover.answer(&Path::through(path), from);
        }
        let motion = self
            .mover
            .step(&self.body, self.speed, &self.tuning, self.dt);
        self.body.position += motion.displacement.with_y(0.0);
        self.body.position.x = self.body.position.x.min(self.wall);
        motion
    }

    fn run(&mut self, seconds: f64) -> Option<Outcome> {
        (0..(seconds / self.dt) as usize).find_map(|_| self.tick().outcome)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn at_any_speed_and_rate_it_keeps_to_the_path_and_ends_on_the_goal(
        points in prop::collection::vec((-9.0..9.0, -9.0..9.0), 1..6),
        speed in 2.0..150.0,
        rate in 10.0..240.0f64,
        acceleration in prop_oneof![Just(0.0), 2.0..5000.0],
    ) {
        let mut path = vec![Vec3::ZERO];
        path.extend(points.iter().map(|&(x, z)| Vec3::new(x, 0.4, z)));
        let goal = path[path.len() - 1];
        let mut rig = Rig::sent_to(goal);
        rig.corners = path[1..path.len() - 1].to_vec();
        (rig.speed, rig.dt, rig.tuning.acceleration) = (speed, 1.0 / rate, acceleration);
        let length: f64 = path.windows(2).map(|it| space::flat_distance(it[0], it[1])).sum();
        let (mut walked, mut outcome) = (0.0, None);
        for _ in 0..(100.0 * rate) as usize {
            let motion = rig.tick();
            let step = flat(motion.displacement);
            walked += step.length();
            prop_assert!(step.length() <= speed * rig.dt + 1e-3);
            let middle = flat(rig.body.position) - step / 2.0;
            let is_near = |it: &[Vec3]| distance_to_segment(middle, flat(it[0]), flat(it[1])) < 0.06;
            prop_assert!(path.windows(2).any(is_near));
            outcome = motion.outcome;
            if outcome.is_some() {
                break;
            }
        }
        prop_assert_eq!((outcome, rig.requests), (Some(Outcome::Arrived), 1));
        prop_assert!(space::flat_distance(rig.body.position, goal) < 0.01);
        prop_assert!(walked <= length + 1e-6);
    }
}

#[test]
fn a_wall_ends_the_order_after_the_allowed_recoveries() {
    let mut rig = Rig::sent_to(Vec3::X * 10.0);
    rig.wall = 2.0;
    assert_eq!(rig.run(20.0), Some(Outcome::Stuck));
    assert_eq!(rig.requests, 1 + 2 * 3);
}

#[test]
fn repeating_an_order_does_not_hide_being_stuck() {
    let destination = Vec3::X * 10.0;
    let mut rig = Rig::sent_to(destination);
    rig.wall = 2.0;
    let outcome = (0..1200).find_map(|_| {
        assert!(!rig.mover.move_to(Goal {
            destination,
            accept_partial: false
        }));
        rig.tick().outcome
    });
    assert_eq!(outcome, Some(Outcome::Stuck));
}

#[test]
fn a_goal_just_inside_a_wall_is_reached() {
    let mut rig = Rig::sent_to(Vec3::X * 2.1);
    rig.wall = 2.0;
    assert_eq!(rig.run(1.0), Some(Outcome::Arrived));
}

#[test]
fn being_slowed_to_nothing_is_not_being_stuck() {
    let mut rig = Rig::sent_to(Vec3::X * 10.0);
    rig.speed = 0.0;
    assert_eq!(rig.run(30.0), None);
    rig.speed = 5.0;
    assert_eq!((rig.run(3.0), rig.requests), (Some(Outcome::Arrived), 1));
}

#[test]
fn a_goal_overhead_is_not_reached() {
    assert_eq!(
        Rig::sent_to(Vec3::new(2.0, 3.0, 0.0)).run(9.0),
        Some(Outcome::Stuck)
    );
}

#[test]
fn points_that_snapped_behind_the_body_are_skipped() {
    let mut route = Route::default();
    let points = [-0.2, -0.1, 5.0].map(|x| Vec3::X * x);
    route.set(&Path::through(points.to_vec()), Vec3::ZERO, Vec3::ZERO);
    assert_eq!(route.ahead(), &points[2..]);
}

#[test]
fn a_path_that_leaves_out_the_start_keeps_its_first_point() {
    let mut route = Route::default();
    let points = [5.0, -5.0].map(|x| Vec3::X * x);
    route.set(&Path::through(points.to_vec()), Vec3::ZERO, Vec3::ZERO);
    assert_eq!(route.ahead(), points);
}

#[test]
fn swinging_to_and_fro_along_a_wall_is_being_stuck() {
    let mut progress = Progress::default();
    let is_stuck = |tick: i32| {
        let position = Vec2::Y * 0.05 * f64::from(tick % 2 * 2 - 1);
        let is_stuck = progress.is_stuck(position, 0.5);
        progress.expect(
            position,
            (Vec2::X * 0.05 - position).normalize() * 0.1,
            1.0 / 60.0,
        );
        is_stuck
    };
    assert!((0..40).any(is_stuck));
}
