use super::*;
use crate::agent::TargetState;
use crate::flight::{AirSpec, Airspace, FlightProfile, Flyer, Tick};
use crate::geometry::{Aabb, Convex, Span};
use crate::terrain::Terrain;
use crate::testing::{CELL, drawn, feet, level_of};

struct Flock {
    air: Arc<Airspace>,
    crowd: Crowd,
    flyers: Vec<(Flyer, MemberId, Vec2)>,
    target: Option<TargetState>,
    ticks: u64,
}

impl Flock {
    fn new(level: &Level, start: Vec2, count: usize) -> Self {
        let spec = AirSpec {
            outline: Convex::rectangle(Aabb::new(Span::new(-6.0, 6.0), Span::new(-12.0, 0.0))),
            mask: 1,
            passes_one_way: true,
        };
        let mut crowd = Crowd::default();
        Self {
            air: Arc::new(Airspace::new(Arc::new(Terrain::new(level).unwrap()), spec).unwrap()),
            flyers: (0..count)
                .map(|_| (Flyer::default(), crowd.join(), start))
                .collect(),
            crowd,
            target: None,
            ticks: 0,
        }
    }

    fn follow(&mut self, feet: Vec2, distance: f64) {
        self.target = Some(TargetState {
            feet,
            on_floor: false,
            solid_radius: None,
        });
        (self.flyers.iter_mut()).for_each(|it| it.0.follow(distance, true));
    }

    fn run(&mut self, ticks: usize) {
        let tick = Tick {
            dt: 1.0 / 60.0,
            air: Some(&self.air),
            links: None,
            is_baking: false,
            cell: CELL,
            profile: FlightProfile::default(),
            speed_multiplier: 1.0,
            target: self.target,
        };
        for _ in 0..ticks {
            self.ticks += 1;
            crate::budget::enter_tick(self.ticks);
            self.crowd.enter_tick(self.ticks, tick.dt);
            for (flyer, id, at) in &mut self.flyers {
                self.crowd.advise(id, spaced(), flyer);
                let step = flyer.step(*at, &tick);
                flyer.observe(*at, step, *at + step, false, &tick);
                *at += step;
                assert!(
                    self.air.has_clear_line(*at, *at),
                    "it is in something at {at}"
                );
                self.crowd.hear(id, flyer);
            }
        }
    }

    fn feet(&self) -> Vec<Vec2> {
        self.flyers.iter().map(|it| it.2).collect()
    }

    /// They are apart, within `radius` of `middle`, and stay where they are.
    #[track_caller]
    fn assert_at_rest(&mut self, middle: Vec2, radius: f64) {
        let before = self.feet();
        assert!(least_gap(&before) > SPACING - 1.0, "{before:.0?}");
        assert!(
            before.iter().all(|it| it.distance(middle) <= radius),
            "{before:.0?}"
        );
        for _ in 0..120 {
            self.run(1);
            assert!(
                self.feet()
                    .iter()
                    .zip(&before)
                    .all(|(a, b)| a.distance(*b) < 1e-3)
            );
        }
    }
}

fn ground() -> Level {
    level_of((0..60).map(|x| (x, 20, if x == 31 { '~' } else { '#' })))
}

#[test]
fn followers_surround_their_target_wherever_it_goes() {
    let mut flock = Flock::new(&ground(), feet(2, 10), 18);
    flock.follow(feet(30, 10), 16.0);
    flock.run(900);
    flock.assert_at_rest(feet(30, 10), 50.0);
    for step in 0..=144 {
        flock.follow(feet(30, 10) + Vec2::Y * f64::from(step), 16.0);
        flock.run(1);
    }
    flock.run(400);
    flock.assert_at_rest(feet(30, 19), 66.0);
}

#[test]
fn those_sent_to_one_point_arrive_round_it() {
    let mut flock = Flock::new(&ground(), feet(2, 10), 7);
    for flyer in &mut flock.flyers {
        flyer.0.move_to(feet(30, 10), false);
    }
    flock.run(240);
    assert!(
        least_gap(&flock.feet()) > SPACING - 2.0,
        "{:.0?}",
        flock.feet()
    );
    flock.run(400);
    assert!(
        flock
            .flyers
            .iter()
            .all(|it| it.0.last_outcome() == Some(Outcome::Arrived))
    );
    flock.assert_at_rest(feet(30, 10), 17.0);
}

#[test]
fn they_line_a_corridor_and_spread_before_a_wall_that_cuts_them_off() {
    let level = drawn(&[
        "##############################",
        "#                   #        #",
        "##############################",
    ]);
    for (target, is_reachable) in [(feet(12, 1), true), (feet(25, 1), false)] {
        let mut flock = Flock::new(&level, feet(2, 1) - Vec2::Y, 7);
        flock.follow(target, 0.0);
        flock.run(900);
        assert!(
            flock
                .flyers
                .iter()
                .all(|it| it.0.is_target_reachable() == Some(is_reachable))
        );
        flock.assert_at_rest(target, if is_reachable { 66.0 } else { 220.0 });
    }
}

#[test]
fn idle_ones_drift_apart() {
    let mut flock = Flock::new(&ground(), feet(30, 10), 12);
    flock.run(180);
    flock.assert_at_rest(feet(30, 10), 50.0);
}
