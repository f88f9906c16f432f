use pathfinding::prelude::dijkstra;

use super::*;
use crate::crowd::{AgentSettings, Avoidance};
use crate::navmesh::Region;
use crate::navmesh::tests::{mesh, region_of};
use crate::order::Order;
use crate::path::{Link, Path};
use crate::space::flat_distance;

pub const DT: f64 = 1.0 / 60.0;
pub const RADIUS: f64 = 0.4;
pub const FIELD: [f64; 4] = [-40.0, -40.0, 40.0, 40.0];

/// A unit with no body.
pub struct Walker {
    pub unit: Unit,
    pub agent: AgentId,
    pub position: Vec3,
    pub settings: Settings,
    pub events: Vec<Event>,
    pub target: Option<Vec3>,
}

/// Level ground made of rectangles, on which paths lead from corner to corner.
pub struct World {
    pub crowd: Crowd,
    pub walkers: Vec<Walker>,
    pub regions: [Region; 1],
    corners: Vec<Vec3>,
    pub dt: f64,
    /// Replaces the search.
    pub path: Option<Path>,
}

pub fn at(x: f64, z: f64) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub fn goal(destination: Vec3) -> Goal {
    Goal {
        destination,
        accept_partial: false,
    }
}

impl World {
    pub fn new(rectangles: &[[f64; 4]]) -> Self {
        let corners = rectangles.iter().flat_map(|it| {
            [
                at(it[0], it[1]),
                at(it[2], it[1]),
                at(it[2], it[3]),
                at(it[0], it[3]),
            ]
        });
        Self {
            crowd: Crowd::default(),
            walkers: Vec::new(),
            regions: [region_of(1, rectangles)],
            corners: corners.collect(),
            dt: DT,
            path: None,
        }
    }

    pub fn add(&mut self, position: Vec3, priority: f64) -> &mut Walker {
        let settings = AgentSettings {
            radius: RADIUS,
            avoidance: Avoidance::All,
            priority,
            ..AgentSettings::default()
        };
        self.walkers.push(Walker {
            unit: Unit::default(),
            agent: self.crowd.add(settings, position),
            position,
            settings: Settings {
                top_speed: 5.0,
                ..Settings::default()
            },
            events: Vec::new(),
            target: None,
        });
        self.walkers.last_mut().unwrap()
    }

    pub fn tick(&mut self) {
        self.crowd.begin_tick(self.dt);
        let ground = mesh(&self.regions);
        for it in &mut self.walkers {
            it.unit
                .prepare(it.position, it.target.map(|it| (it, 0.0)), self.dt);
            if let Some(to) = (!it.unit.is_on_link())
                .then(|| it.unit.mover.take_request(it.position))
                .flatten()
            {
                let path = self.path.take().unwrap_or_else(|| {
                    search(
                        &ground,
                        &self.corners,
                        it.position.with_y(0.0),
                        to.with_y(0.0),
                    )
                });
                it.unit.answer(&path, it.position);
            }
            let body = Body {
                position: it.position,
                radius: RADIUS,
                is_grounded: true,
                ..Body::default()
            };
            let mut around = Surroundings {
                crowd: &mut self.crowd,
                agent: it.agent,
                ground: &ground,
                body,
                settings: it.settings,
                dt: self.dt,
            };
            match it.unit.step(&mut around) {
                Step::Slide(displacement) => it.position += displacement.with_y(0.0),
                Step::Fly(to) | Step::Hop(to) => it.position = to,
                Step::Leave => {}
            }
            it.events
                .extend(std::iter::from_fn(|| it.unit.take_event()));
        }
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / self.dt).round() as usize).for_each(|_| self.tick());
    }
}

impl Walker {
    pub fn obey(&mut self, order: Order) {
        self.unit.obey(&order, Issuer::Authority, self.position);
    }

    pub fn send(&mut self, to: Vec3) {
        self.obey(Order::Move(goal(to)));
    }

    #[track_caller]
    pub fn assert_at(&self, point: Vec3, tolerance: f64) {
        assert!(
            flat_distance(self.position, point) <= tolerance,
            "{} is not {point}",
            self.position
        );
    }
}

fn search(ground: &dyn Walkable, corners: &[Vec3], from: Vec3, to: Vec3) -> Path {
    let to = ground.nearest(to, 9.0).map_or(to, |it| it.position);
    let points = [&[from, to], corners].concat();
    let sees = |a: Vec3, b: Vec3| {
        let count = (a.distance(b) / 0.1).ceil().max(1.0);
        (1..=count as usize).all(|it| ground.contains(a.lerp(b, it as f64 / count)))
    };
    if sees(from, to) {
        return Path::through(vec![from, to]);
    }
    let next = |&index: &usize| {
        let seen = (0..points.len()).filter(|&it| sees(points[index], points[it]));
        seen.map(|it| (it, (points[index].distance(points[it]) * 1e3) as u64 + 1))
            .collect::<Vec<_>>()
    };
    dijkstra(&0, next, |&it| it == 1).map_or(Path::default(), |it| {
        Path::through(it.0.iter().map(|&it| points[it]).collect())
    })
}

const ARRIVED: Event = Event::Finished(Outcome::Arrived);

fn one_unit() -> World {
    let mut world = World::new(&[[-9.0, -2.0, 9.0, 2.0]]);
    world.add(Vec3::ZERO, 0.5);
    world
}

#[test]
fn it_turns_the_short_way_at_the_given_rate() {
    let mut world = one_unit();
    world.walkers[0].send(Vec3::X);
    world.tick();
    let yaw = crate::space::yaw_of(world.walkers[0].unit.facing.direction());
    assert!((yaw.to_degrees() + 12.0).abs() < 1e-9, "{yaw}");
}

#[test]
fn a_queue_is_one_order_and_stops_short_only_at_its_end() {
    let mut world = one_unit();
    let stops = [at(3.0, 0.0), at(3.0, 1.5), at(-3.0, 1.5)];
    for stop in stops {
        world.walkers[0].obey(Order::Queue(
            goal(stop),
            Finish {
                stop_distance: 1.0,
                facing: Some(Vec2::Y),
            },
        ));
    }
    world.run(5.0);
    let walker = &world.walkers[0];
    assert_eq!(
        walker.events,
        [&stops.map(Event::WaypointReached)[..2], &[ARRIVED]].concat()
    );
    walker.assert_at(at(-2.0, 1.5), 0.01);
    assert_eq!(walker.unit.facing.direction(), Vec2::Y);
}

#[test]
fn it_does_not_slow_down_for_a_waypoint() {
    let mut world = one_unit();
    for x in [2.0, 4.0, 8.0] {
        world.walkers[0].obey(Order::Queue(goal(at(x, 0.0)), Finish::default()));
    }
    assert_eq!(world.walkers[0].unit.remaining_distance(Vec3::ZERO), 8.0);
    world.run(1.3);
    world.walkers[0].assert_at(at(6.0, 0.0), 0.15);
}

#[test]
fn a_dash_and_a_knockback_cover_the_same_ground_at_any_tick_rate() {
    for rate in [20.0, 60.0, 144.0] {
        let mut world = one_unit();
        world.dt = 1.0 / rate;
        world.walkers[0].unit.dash(Vec2::X * 7.0, 3.0, 17.0);
        world.run(1.0);
        world.walkers[0].assert_at(at(3.0, 0.0), 1e-6);
        world.walkers[0].unit.knock_back(at(-10.0, 10.0), 0.5);
        world.run(1.0);
        world.walkers[0].assert_at(at(0.5, 2.0), 1e-6);
    }
}

#[test]
fn an_owner_cannot_end_the_servers_stun() {
    let mut unit = Unit::default();
    unit.obey(&Order::Suspend(9.0), Issuer::Authority, Vec3::ZERO);
    unit.obey(&Order::Resume, Issuer::Owner, Vec3::ZERO);
    assert!(unit.is_suspended());
}

#[test]
fn a_follower_keeps_its_distance_until_its_target_is_gone() {
    let mut world = one_unit();
    world.walkers[0].obey(Order::Follow {
        target: String::new(),
        distance: 2.0,
    });
    for x in [8.0, -7.0] {
        world.walkers[0].target = Some(at(x, 0.0));
        world.run(4.0);
        world.walkers[0].assert_at(at(x - 2.0 * x.signum(), 0.0), 0.01);
    }
    world.walkers[0].target = None;
    world.tick();
    assert_eq!(
        world.walkers[0].events,
        [Event::Finished(Outcome::Cancelled)]
    );
}

#[test]
fn a_link_is_crossed_once_in_each_mode() {
    for mode in [LinkMode::Jump, LinkMode::Teleport, LinkMode::Script] {
        let mut world = World::new(&[[-1.0, -1.0, 2.0, 1.0], [6.0, -1.0, 9.0, 1.0]]);
        let points = [0.0, 2.0, 6.0, 8.0].map(|x| at(x, 0.0));
        world.path = Some(Path {
            links: vec![Link { start: 1, id: 7 }],
            ..Path::through(points.into())
        });
        world.add(Vec3::ZERO, 0.5).settings.link_mode = mode;
        world.walkers[0].send(points[3]);
        world.run(3.0);
        assert_eq!(world.walkers[0].unit.has_order(), mode == LinkMode::Script);
        world.walkers[0].unit.finish_link();
        world.run(3.0);
        let reached = Event::LinkReached {
            id: 7,
            from: points[1],
            to: points[2],
        };
        assert_eq!(world.walkers[0].events, [reached, ARRIVED]);
        world.walkers[0].assert_at(points[3], 0.01);
    }
}
