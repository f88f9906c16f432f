use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::agent::TargetState;
use crate::geometry::{Aabb, Convex};
use crate::motor::{State, StepContext};
use crate::terrain::{Kind, Level, ZoneRules};
use crate::testing::{self, CELL, Clockwork, Machine, Simulation, drawn, feet};
use crate::{Moves, Profile, Route, Workers};

const STEPS: [&str; 7] = [
    "",
    "                         ####",
    "",
    "                  #####      ",
    "",
    "           #####             ",
    "##########################################",
];

/// A swarm, and a simulation that keeps the time, the graph and the platforms for it.
struct Horde {
    swarm: Swarm,
    world: Clockwork,
    target: Option<Vec2>,
    events: Vec<SwarmEvent>,
    states: Vec<State>,
}

impl Horde {
    fn new(level: Level, profile: Profile, machines: Vec<Machine>) -> Self {
        let world = Clockwork::new(level, testing::spec(profile), machines, Vec2::splat(-900.0));
        Self {
            swarm: Swarm::default(),
            world,
            target: None,
            events: Vec::new(),
            states: Vec::new(),
        }
    }

    fn on(graph: &Arc<Graph>) -> Self {
        let mut horde = Self::drawn(&["#"]);
        horde.world.sim = Simulation::new(graph, Vec2::splat(-900.0));
        horde
    }

    fn drawn(rows: &[&str]) -> Self {
        Self::new(drawn(rows), Profile::DEFAULT, Vec::new())
    }

    fn add(&mut self, count: usize, at: Vec2) {
        for _ in 0..count {
            self.swarm.add(at);
        }
    }

    fn tick(&mut self) {
        self.world.tick();
        let (graph, platforms) = (&self.world.sim.graph, self.world.sim.platforms());
        self.swarm.step(&Tick {
            context: StepContext {
                dt: graph.walker().dt,
                walker: graph.walker(),
                speed_multiplier: 1.0,
                platforms: &platforms,
            },
            map: Map::Ready(graph),
            target: self.target.map(|feet| TargetState {
                feet,
                on_floor: true,
                solid_radius: None,
            }),
        });
        self.events.extend(self.swarm.take_events());
        for state in self.swarm.members().map(Member::state) {
            if !self.states.contains(&state) {
                self.states.push(state);
            }
        }
    }

    fn run(&mut self, seconds: f64) {
        let end = self.world.sim.time + seconds;
        while self.world.sim.time < end {
            self.tick();
        }
    }

    fn feet(&self) -> Vec<Vec2> {
        self.swarm.members().map(Member::feet).collect()
    }

    #[track_caller]
    fn assert_trip(&mut self, to: Vec2, seconds: f64) {
        self.swarm.settings.point = Some(to);
        self.run(seconds);
        assert!(
            self.feet().iter().all(|it| it.distance(to) < 1.0),
            "{:?}",
            self.feet()
        );
    }

    /// The least distance between two that are at one height.
    fn least_gap(&self) -> f64 {
        let feet = self.feet();
        let pairs = (0..feet.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        (pairs.map(|(a, b)| (feet[a] - feet[b]).abs()))
            .filter(|it| it.y < 1.0)
            .fold(f64::INFINITY, |least, it| least.min(it.x))
    }

    /// Asks the terrain, and not the graph, whether any walker is in a wall or stands on nothing.
    fn fault(&self) -> Option<String> {
        let graph = &self.world.sim.graph;
        let (terrain, walker) = (graph.terrain(), graph.walker());
        let is_held = |feet: Vec2| {
            let around = walker
                .outline
                .bounds()
                .plus(Aabb::at(feet))
                .grown(Vec2::ONE);
            terrain.pieces_in(around, 1).any(|piece| {
                let grown: Convex = piece.shape.plus(&walker.outline.reflected());
                !piece.kind.is_keep_out() && grown.contains(feet + Vec2::Y * 0.5, 0.5)
            })
        };
        let is_wrong = |it: &&Member| {
            let stands = matches!(it.state(), State::Idle | State::Walking | State::Waiting);
            (it.state() != State::OnLink && terrain.buries(&walker.outline, it.feet(), 1))
                || (stands && !is_held(it.feet()))
        };
        let wrong = self.swarm.members().find(is_wrong)?;
        Some(format!(
            "{} is {:?} at {}",
            wrong.id(),
            wrong.state(),
            wrong.feet()
        ))
    }
}

#[test]
fn a_walker_is_small() {
    assert!(size_of::<Member>() <= 56);
}

#[test]
fn they_line_up_on_both_sides_spill_onto_other_floors_and_then_keep_still() {
    let mut horde = Horde::drawn(&STEPS);
    horde.swarm.settings.spacing = 10.0;
    horde.add(40, feet(2, 5));
    horde.target = Some(feet(26, 0));
    horde.run(30.0);
    let rest = horde.feet();
    let on_row = |row| rest.iter().filter(move |it| it.y == feet(0, row).y);
    assert!(on_row(0).any(|it| it.x < feet(25, 0).x) && on_row(0).any(|it| it.x > feet(27, 0).x));
    assert_eq!([0, 2].map(|row| on_row(row).count()), [7, 9]);
    assert!(horde.least_gap() > 9.9, "{}", horde.least_gap());
    horde.run(2.0);
    assert_eq!(horde.feet(), rest);
    horde.target = Some(feet(20, 5));
    horde.run(20.0);
    assert!(horde.feet().iter().all(|it| it.y == feet(0, 5).y) && horde.least_gap() > 9.9);
}

#[test]
fn a_column_keeps_its_spacing_and_its_speed_across_chunks() {
    let mut horde = Horde::drawn(&["", &"#".repeat(100)]);
    horde.swarm.settings.spacing = 8.0;
    horde.add(10, feet(10, 0));
    horde.run(1.0);
    let start = horde.feet();
    horde.swarm.settings.point = Some(feet(95, 0));
    for _ in 0..600 {
        horde.tick();
        assert!(horde.least_gap() > 7.9);
    }
    let expected = 10.0 * horde.world.sim.graph.walker().speed;
    assert!((start.iter().zip(horde.feet())).all(|(a, b)| (b.x - a.x - expected).abs() < 0.1));
}

#[test]
fn a_closed_zone_holds_them_back_until_it_opens_and_nobody_is_pushed_in() {
    let door = testing::zone(10, 1, 2, 2);
    let set = |layers| {
        door.rules.set(ZoneRules {
            cost_scale: 1.0,
            layers,
        })
    };
    set(0b10);
    let level = Level {
        zones: vec![door.clone()],
        ..drawn(&[&"#".repeat(24), "#", "#", &"#".repeat(24)])
    };
    let mut horde = Horde::new(level, Profile::DEFAULT, Vec::new());
    horde.swarm.settings.spacing = 8.0;
    horde.add(10, feet(2, 2));
    horde.target = Some(feet(18, 2));
    horde.run(8.0);
    let front = horde.feet().iter().fold(0.0, |most, it| it.x.max(most));
    assert!(
        (151.0..153.6).contains(&front) && horde.least_gap() > 7.9,
        "{front}"
    );
    set(0b11);
    horde.run(8.0);
    assert!(horde.feet().iter().all(|it| it.x > 14.0 * CELL));
}

#[test]
fn they_climb_crouch_and_use_their_moves_and_the_games_links() {
    let with = |moves| Profile {
        moves,
        ..Profile::DEFAULT
    };
    let dash = with(Moves {
        dash_distance: 4.0,
        ..Moves::NONE
    });
    let crouch = with(Moves {
        crouch_height: 0.4,
        ..Moves::NONE
    });
    let mut tunnel = drawn(&["    #", "    #", "    #", "    #", "", "#########"]);
    tunnel.pieces.push(crate::terrain::Piece {
        shape: Convex::rectangle(Aabb::around([Vec2::new(64.0, 64.0), Vec2::new(80.0, 72.0)])),
        kind: Kind::Solid,
        layers: 1,
    });
    let ladder = drawn(&["", "  H###", "  H", "  H", "  H", "  H", "######"]);
    let cases = [
        (
            ladder,
            Profile::DEFAULT,
            [feet(0, 5), feet(5, 0)],
            State::Climbing,
        ),
        (
            drawn(&["", "###       ###"]),
            dash,
            [feet(0, 0), feet(12, 0)],
            State::Dashing,
        ),
        (tunnel, crouch, [feet(0, 4), feet(8, 4)], State::Crouching),
    ];
    for (level, profile, [from, to], state) in cases {
        let mut horde = Horde::new(level, profile, Vec::new());
        horde.add(2, from);
        horde.assert_trip(to, 8.0);
        assert!(horde.states.contains(&state), "{state:?}");
    }
    let islands = testing::bake(
        &drawn(&["", "###                 ###"]),
        testing::spec(Profile::DEFAULT),
    );
    let link = testing::link(feet(2, 0), feet(20, 0));
    let mut horde = Horde::on(&Arc::new(islands.with_links(&[link])));
    horde.add(2, feet(0, 0));
    horde.assert_trip(feet(22, 0), 2.0);
}

#[test]
fn they_time_their_way_past_a_flame_at_any_phase() {
    let mut has_waited = false;
    for phase in [0.0, 0.65, 1.3, 1.95] {
        let flame = || {
            Machine::blinker([32.0, 16.0], [160.0, 16.0], 1.5, 1.1)
                .ahead_by(phase)
                .of_kind(Kind::Hazard)
        };
        let corridor = drawn(&[&"#".repeat(20), "#", &"#".repeat(20)]);
        let (mut horde, flame) = (
            Horde::new(corridor, Profile::DEFAULT, vec![flame()]),
            flame(),
        );
        horde.swarm.settings.spacing = 2.0;
        horde.add(12, feet(2, 1));
        horde.target = Some(feet(18, 1));
        for _ in 0..900 {
            horde.tick();
            let is_inside = horde.feet().iter().any(|it| (it.x - 160.0).abs() < 22.0);
            assert!(
                !(is_inside && flame.pose(horde.world.sim.time).is_on),
                "{phase}"
            );
        }
        assert!(
            horde.feet().len() == 12
                && horde
                    .feet()
                    .iter()
                    .all(|it| it.distance(feet(18, 1)) < 16.0)
        );
        has_waited |= horde.states.contains(&State::Waiting);
    }
    assert!(has_waited);
}

#[test]
fn they_ride_platforms_that_dock_and_ones_that_do_not() {
    let banks = || drawn(&["", "####            ####"]);
    let mut docks = banks();
    (docks.platforms).push(testing::shuttle(&[[88.0, 16.0], [232.0, 16.0]], 1.0));
    let ferry = Machine::sine([40.0, 8.0], [[104.0, 20.0], [216.0, 20.0]], 5.0);
    for (level, machines) in [(docks, vec![]), (banks(), vec![ferry])] {
        let mut horde = Horde::new(level, Profile::DEFAULT, machines);
        horde.swarm.settings.spacing = 2.0;
        horde.add(12, feet(1, 0));
        horde.target = Some(feet(18, 0));
        horde.run(30.0);
        assert!(
            horde
                .feet()
                .iter()
                .all(|it| it.distance(feet(18, 0)) < 16.0),
            "{:?}",
            horde.feet()
        );
        assert!(horde.least_gap() > 1.9 && horde.states.contains(&State::Waiting));
        assert!(
            !horde
                .events
                .iter()
                .any(|it| matches!(it, SwarmEvent::Fell(_)))
        );
    }
}

#[test]
fn a_knockback_throws_one_as_it_does_an_agent_and_a_hazard_or_the_void_takes_it() {
    let rows = ["", "", "", "~  ", "############"];
    let mut horde = Horde::drawn(&rows);
    horde.add(3, feet(5, 3));
    horde.tick();
    let pushes = [(60.0, -150.0), (-300.0, 0.0), (400.0, -200.0)].map(Vec2::from);
    (1..)
        .zip(pushes)
        .for_each(|(id, push)| assert!(horde.swarm.knock_back(id, push, 0.6)));
    horde.run(2.0);
    let mut agent = testing::simulate(&rows, feet(5, 3));
    agent.knock_back(pushes[0], 0.6);
    agent.run(2.0);
    assert!(horde.feet()[0].distance(agent.feet()) < 0.5);
    assert_eq!(horde.events, [SwarmEvent::Fell(2), SwarmEvent::Fell(3)]);
}

#[test]
fn many_questions_about_circles_get_the_same_answers_as_few() {
    let mut swarm = Swarm::default();
    for index in 0..200 {
        swarm.add(Vec2::new(f64::from(index * 37 % 100), f64::from(index % 7)));
    }
    swarm.remove(1);
    let first = swarm.within(Vec2::new(5.0, 2.0), 6.0);
    assert!(first.len() > 10 && !first.contains(&1));
    assert!((0..30).all(|_| swarm.within(Vec2::new(5.0, 2.0), 6.0) == first));
}

proptest! {
    #![proptest_config(testing::seeded(10))]

    #[test]
    fn all_that_have_a_path_arrive_in_its_time_and_keep_to_the_terrain(
        level in testing::any_sprung_level(),
        spec in prop_oneof![3 => testing::any_walker(), 1 => testing::any_agile_walker()],
        points in prop::collection::vec(testing::any_point(), 12),
    ) {
        let graph = testing::bake(&level, spec);
        let mut places = points.iter().filter_map(|it| graph.closest_location(*it));
        let goal = graph.position(places.next().unwrap());
        let mut horde = Horde::on(&graph);
        horde.swarm.settings.point = Some(goal);
        let mut due = Vec::new();
        for from in places {
            let path = Route::toward(&graph, from, goal).path(from, false);
            let id = horde.swarm.add(graph.position(from)).unwrap();
            due.extend(path.is_complete.then_some((id, 1.15 * path.duration + 0.5)));
        }
        while !due.is_empty() {
            horde.tick();
            prop_assert_eq!(horde.fault(), None);
            due.retain(|it| horde.swarm.get(it.0).unwrap().feet().distance(goal) > 1.0);
            let late = due.iter().find(|it| it.1 < horde.world.sim.time);
            prop_assert_eq!(late.map(|it| horde.swarm.get(it.0).unwrap().feet()), None);
        }
    }

    #[test]
    fn while_tiles_come_and_go_they_keep_to_the_terrain_alike_on_any_number_of_threads(
        runs in prop::collection::vec(testing::any_run(), 60),
        points in prop::collection::vec(testing::any_point(), 40),
    ) {
        let floor = (-25..57).map(|x| (x, 22, '#'));
        let mut hordes = [Workers::default(), Workers::new(4)].map(|it| (Horde::drawn(&["#"]), it));
        for turn in 0..8 {
            let cells = runs[3 * turn..][..36].iter().flatten().copied();
            let level = testing::level_of(cells.chain(floor.clone()));
            for (horde, workers) in &mut hordes {
                let (spec, old) = (testing::spec(Profile::DEFAULT), &horde.world.sim.graph);
                horde.world.sim.graph = testing::bake_with(&level, spec, Some(old), workers);
                horde.swarm.settings.spacing = 6.0;
                horde.swarm.settings.point = Some(points[turn]);
                points[5 * turn..][..5].iter().for_each(|it| horde.add(3, *it));
                for _ in 0..40 {
                    horde.tick();
                    prop_assert_eq!(horde.fault(), None);
                }
            }
            prop_assert_eq!(hordes[0].0.feet(), hordes[1].0.feet());
        }
    }
}
