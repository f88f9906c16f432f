use std::sync::Arc;

use super::*;
use crate::settings::{Fault, Settings};
use crate::testing::{self, CELL};
use crate::{Graph, Profile};

const DT: f64 = 1.0 / 60.0;
const PLAYER: i64 = 7;
const ROWS: [&str; 7] = [
    "            --                          ",
    "                                        ",
    "                                        ",
    "    #                                   ",
    "    #                                   ",
    "    #                                   ",
    "########################################",
];

/// An enemy whose agent is wherever it is sent at once, and follows nowhere.
struct Stage<T> {
    brain: Brain<T>,
    query: NavQuery,
    me: Actor,
    player: Option<Actor>,
    agent: Status,
    detection: Detection,
    suspended_for: f64,
    events: Vec<Event>,
    visited: Vec<Vec2>,
}

fn actor(id: i64, column: f64, row: f64) -> Actor {
    Actor {
        id,
        feet: Vec2::new(column + 0.5, row + 1.0) * CELL,
        size: Vec2::splat(13.0),
        is_airborne: false,
    }
}

fn graph() -> Arc<Graph> {
    testing::bake(
        &testing::drawn(&ROWS),
        testing::spec(Profile {
            jump_height: 1.0,
            ..Profile::DEFAULT
        }),
    )
}

impl<T: Tactic> Stage<T> {
    fn new(player_column: f64) -> Self {
        Self {
            brain: Brain::default(),
            query: NavQuery::Ground(graph(), Default::default()),
            me: actor(1, 8.0, 5.0),
            player: Some(actor(PLAYER, player_column, 5.0)),
            agent: Status::default(),
            detection: Detection {
                patrol_radius: 0.0,
                ..Detection::default()
            },
            suspended_for: 0.0,
            events: Vec::new(),
            visited: Vec::new(),
        }
    }

    /// Returns the events of that time, without the changes of state.
    fn run(&mut self, seconds: f64) -> Vec<Event> {
        for _ in 0..(seconds / DT).round() as usize {
            self.obey();
            self.suspended_for -= DT;
            self.agent.is_suspended = self.suspended_for > 0.0;
            self.brain.step(&Perception {
                scenery: &(),
                dt: DT,
                query: &self.query,
                me: self.me,
                agent: self.agent,
                detection: self.detection,
                group: Grouping::default(),
                allies: Allies::default(),
                candidates: self.player.as_slice(),
                patrol_points: &[],
            });
        }
        self.obey();
        self.events
            .drain(..)
            .filter(|it| !matches!(it, Event::StateChanged(_)))
            .collect()
    }

    fn obey(&mut self) {
        while let Some(output) = self.brain.next_output() {
            match output {
                Output::Event(event) => self.events.push(event),
                Output::Command(Command::MoveTo(point) | Command::MoveNear(point)) => {
                    (self.me.feet, self.agent) = (point, Status::default());
                    self.visited.push(point);
                }
                Output::Command(Command::Follow { .. }) => {
                    self.agent.has_order = true;
                    self.agent.is_route_complete = self
                        .player
                        .map(|it| self.query.connects(self.me.feet, it.feet));
                }
                Output::Command(Command::Stop) => self.agent = Status::default(),
                Output::Command(Command::Suspend(seconds)) => self.suspended_for = seconds,
                Output::Command(Command::Face(_) | Command::Dash { .. }) => {}
            }
        }
    }
}

#[test]
fn a_target_is_noticed_only_in_range_and_in_sight() {
    for (column, needs_sight, is_noticed) in [
        (15.9, true, true),
        (16.1, true, false),
        (2.0, true, false),
        (2.0, false, true),
    ] {
        let mut stage = Stage::<Melee>::new(column);
        stage.detection.require_line_of_sight = needs_sight;
        assert_eq!(
            stage.run(1.0).contains(&Event::Detected(PLAYER)),
            is_noticed,
            "column {column}"
        );
    }
}

#[test]
fn a_glimpse_of_the_target_renews_its_memory() {
    let mut stage = Stage::<Melee>::new(12.0);
    for _ in 0..3 {
        stage.player = Some(actor(PLAYER, 12.0, 5.0));
        stage.run(0.2);
        stage.player = Some(actor(PLAYER, 30.0, 5.0));
        assert_eq!(stage.run(2.9), []);
    }
    assert_eq!(stage.run(0.2), [Event::Lost]);
    assert_eq!(stage.visited, [stage.me.feet]);
}

#[test]
fn an_unreachable_target_is_given_up_once() {
    let mut stage = Stage::<Melee>::new(0.0);
    stage.player = Some(actor(PLAYER, 12.0, -1.0));
    assert_eq!(stage.run(20.0), [Event::Detected(PLAYER), Event::Lost]);
    stage.player = Some(actor(PLAYER, 12.0, 5.0));
    assert_eq!(stage.run(1.0), [Event::Detected(PLAYER)]);
}

#[test]
fn a_stun_takes_back_a_blow_that_has_not_been_told() {
    let mut stage = Stage::<Melee>::new(8.5);
    stage.brain.tactic.settings.attack_windup = 0.0;
    let (query, me, detection) = (&stage.query, stage.me, stage.detection);
    let candidates = stage.player.as_slice();
    stage.brain.step(&Perception {
        scenery: &(),
        dt: DT,
        query,
        me,
        agent: stage.agent,
        detection,
        group: Grouping::default(),
        allies: Allies::default(),
        candidates,
        patrol_points: &[],
    });
    while stage.brain.next_output().unwrap() != Output::Event(Event::AttackStarted(PLAYER)) {}
    stage.brain.stun(2.0);
    assert_eq!(stage.run(1.9), []);
    assert_eq!(stage.brain.state(), State::Stunned);
    assert_eq!(
        stage.run(0.2),
        [Event::AttackStarted(PLAYER), Event::Hit(PLAYER)]
    );
}

#[test]
fn a_target_that_has_got_away_during_a_stun_is_not_chased() {
    let mut stage = Stage::<Melee>::new(12.0);
    stage.run(0.5);
    stage.brain.stun(0.5);
    stage.player = Some(actor(PLAYER, 30.0, 5.0));
    assert_eq!(stage.run(0.6), [Event::Lost]);
    assert_eq!(stage.brain.state(), State::Idle);
}

#[test]
fn it_wanders_only_where_it_can_get_to() {
    let mut stage = Stage::<Melee>::new(39.0);
    let home = stage.me.feet;
    stage.detection.patrol_radius = 8.0;
    stage.run(60.0);
    assert!(stage.visited.len() > 40);
    assert!(
        stage
            .visited
            .iter()
            .all(|it| it.x > 5.0 * CELL && it.y == home.y && it.distance(home) <= 8.0 * CELL)
    );
}

#[test]
fn a_shooter_backs_into_its_band_and_fires_at_its_own_pace() {
    let mut stage = Stage::<Ranged>::new(10.0);
    stage.brain.tactic.tick = DT;
    stage.brain.tactic.ammunition = Ammunition {
        radius: 3.0,
        mask: 1,
        passes_one_way: true,
        ..Ammunition::default()
    };
    let shots = stage
        .run(10.0)
        .into_iter()
        .filter(|it| matches!(it, Event::Fired(..)))
        .count();
    assert_eq!(shots, 6);
    assert!(
        matches!(stage.visited[..], [place] if place.x <= 6.5 * CELL),
        "{:?}",
        stage.visited
    );
}

#[test]
fn nonsense_settings_are_put_right_and_the_first_is_named() {
    let (sanitized, fault) = RangedSettings {
        min_range: 9.0,
        max_range: 2.0,
        ..RangedSettings::default()
    }
    .sanitized();
    assert_eq!((sanitized.min_range, sanitized.max_range), (2.0, 9.0));
    assert_eq!(fault, Some(Fault::Order("min_range", "max_range")));
    let (sanitized, fault) = Detection {
        memory_time: f64::NAN,
        patrol_wait: -1.0,
        ..Detection::default()
    }
    .sanitized();
    assert_eq!(sanitized, Detection::default());
    assert_eq!(fault.map(|it| it.setting()), Some("memory_time"));
}
