//! A simulation among things that move, which are learned as the addon learns them.

use std::rc::Rc;

use crate::agent::Outcome;
use crate::geometry::{Aabb, Convex, Span, Transform, Vec2};
use crate::mover::{Clock, FRAME, Forecast, Learner, Moment, MoverShape, Pose, Status, patience};
use crate::terrain::{Kind, Level, Piece};
use crate::{WalkerSpec, Workers};

use super::{CELL, Simulation, bake_with};

const LONGEST: f64 = 30.0;

/// A box that moves or switches. Its origin is the middle of its top.
#[derive(Clone)]
pub struct Machine {
    pub size: Vec2,
    pub kind: Kind,
    pub period: f64,
    /// Its place at a time, or `None` while it is off.
    pub place: Rc<dyn Fn(f64) -> Option<Vec2>>,
}

pub struct Clockwork {
    pub sim: Simulation,
    pub machines: Vec<Machine>,
    /// The times at which the body was in a machine.
    pub hits: Vec<f64>,
    learners: Vec<Learner>,
    statuses: Vec<Status>,
    level: Level,
    epoch: u64,
}

impl Machine {
    /// Goes from `a` to `b` and back at an even speed, and rests for `pause` seconds at each.
    pub fn shuttle(size: [f64; 2], [a, b]: [[f64; 2]; 2], leg: f64, pause: f64) -> Self {
        let period = 2.0 * (leg + pause);
        let share = move |time: f64| {
            let time = time.rem_euclid(period);
            ((time - pause) / leg)
                .min((period - time) / leg)
                .clamp(0.0, 1.0)
        };
        Self {
            size: size.into(),
            kind: Kind::Solid,
            period,
            place: Rc::new(move |time| Some(Vec2::from(a).lerp(b.into(), share(time)))),
        }
    }

    pub fn sine(size: [f64; 2], [a, b]: [[f64; 2]; 2], period: f64) -> Self {
        let share = move |time: f64| (1.0 - (time / period * std::f64::consts::TAU).cos()) / 2.0;
        Self {
            size: size.into(),
            kind: Kind::Solid,
            period,
            place: Rc::new(move |time| Some(Vec2::from(a).lerp(b.into(), share(time)))),
        }
    }

    /// Is there for `on` seconds, and then gone for `off`.
    pub fn blinker(size: [f64; 2], at: [f64; 2], on: f64, off: f64) -> Self {
        Self {
            size: size.into(),
            kind: Kind::Solid,
            period: on + off,
            place: Rc::new(move |time| (time.rem_euclid(on + off) < on).then_some(at.into())),
        }
    }

    pub fn of_kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub fn ahead_by(self, seconds: f64) -> Self {
        let place = self.place.clone();
        Self {
            place: Rc::new(move |time| place(time + seconds)),
            ..self
        }
    }

    pub fn pose(&self, time: f64) -> Pose {
        let place = (self.place)(time);
        let parked = || (0..2000).find_map(|frame| (self.place)(f64::from(frame) * FRAME));
        Pose {
            transform: Transform::from_translation(place.or_else(parked).unwrap()),
            is_on: place.is_some(),
        }
    }

    pub fn learner(&self, node: u64) -> Learner {
        let shape = MoverShape {
            pieces: vec![self.piece(Vec2::ZERO)],
            placed: Transform::IDENTITY,
            carries: true,
            cell: CELL,
        };
        Learner::new(node, shape, 0.0, true)
    }

    fn area(&self, at: Vec2) -> Aabb {
        Aabb::new(
            Span::at(at.x).grown(self.size.x / 2.0),
            Span::new(at.y, at.y + self.size.y),
        )
    }

    fn piece(&self, at: Vec2) -> Piece {
        Piece {
            shape: Convex::rectangle(self.area(at)),
            kind: self.kind,
            layers: if self.kind == Kind::Hazard {
                u32::MAX
            } else {
                1
            },
        }
    }
}

impl Clockwork {
    /// With cycles that are known at once.
    pub fn new(level: Level, spec: WalkerSpec, machines: Vec<Machine>, start: Vec2) -> Self {
        let mut clockwork = Self::unlearned(level, spec, machines, start);
        let now = clockwork.sim.time;
        for (machine, learner) in clockwork.machines.iter().zip(&mut clockwork.learners) {
            let frames = (machine.period / FRAME).round();
            let poses =
                (0..frames as usize).map(|it| machine.pose(machine.period * it as f64 / frames));
            learner.observe(now, machine.pose(now), FRAME, LONGEST);
            learner.foresee(&Forecast {
                period: machine.period,
                elapsed: now,
                poses: poses.collect(),
            });
        }
        clockwork.tick();
        clockwork
    }

    pub fn unlearned(level: Level, spec: WalkerSpec, machines: Vec<Machine>, start: Vec2) -> Self {
        let level = Level {
            clock: Clock::started(),
            ..level
        };
        Self {
            sim: Simulation::new(&super::bake(&level, spec), start),
            learners: machines
                .iter()
                .zip(1000..)
                .map(|(it, node)| it.learner(node))
                .collect(),
            machines,
            hits: Vec::new(),
            statuses: Vec::new(),
            level,
            epoch: 0,
        }
    }

    pub fn tick(&mut self) {
        let walker = self.sim.graph.walker().clone();
        let now = self.sim.time + walker.dt;
        for (machine, learner) in self.machines.iter().zip(&mut self.learners) {
            learner.observe(now, machine.pose(now), walker.dt.max(FRAME), LONGEST);
        }
        let statuses: Vec<Status> = self.learners.iter().map(Learner::status).collect();
        if statuses != self.statuses {
            self.statuses = statuses;
            self.rebake(now);
        }
        self.level.clock.set(Moment {
            now,
            dt: walker.dt,
            patience: patience(LONGEST),
            epoch: self.epoch,
            running: self
                .learners
                .iter()
                .filter_map(|it| it.running().cloned())
                .collect(),
            loose: self
                .learners
                .iter()
                .filter_map(|it| it.loose(LONGEST))
                .collect(),
        });

        let before = self.sim.feet();
        self.sim.tick();
        let is_in = |machine: &Machine, feet: Vec2, depth: f64| {
            let area = (machine.place)(now).map(|at| Convex::rectangle(machine.area(at)));
            area.is_some_and(|it| it.plus(&walker.outline.reflected()).contains(feet, -depth))
        };
        // What has run into the body has pushed it away by now, but a deck may have lifted it.
        let is_hit = |machine: &Machine| match machine.kind {
            Kind::Hazard | Kind::Spring { .. } => is_in(machine, self.sim.feet(), 0.0),
            Kind::Solid | Kind::Blocker => {
                let is_above =
                    (machine.place)(now).is_some_and(|top| self.sim.feet().y <= top.y + 1.0);
                is_in(machine, self.sim.feet(), 0.1)
                    || (!is_above && self.sim.motor.body.on_floor && is_in(machine, before, 0.1))
            }
            Kind::OneWay { .. } => false,
        };
        self.hits
            .extend(self.machines.iter().any(is_hit).then_some(now));
    }

    pub fn run(&mut self, seconds: f64) {
        self.run_until(seconds, |_| false);
    }

    pub fn run_until(&mut self, seconds: f64, is_done: impl Fn(&Simulation) -> bool) -> bool {
        let end = self.sim.time + seconds;
        while self.sim.time < end && !is_done(&self.sim) {
            self.tick();
        }
        is_done(&self.sim)
    }

    pub fn finish(&mut self) -> Option<Outcome> {
        self.run_until(200.0, |it| !it.agent.has_order());
        self.sim
            .outcomes()
            .pop()
            .filter(|_| !self.sim.agent.has_order())
    }

    pub fn trip(&mut self, to: Vec2) -> Option<Outcome> {
        self.sim.agent.move_to(to, false);
        self.finish()
    }

    /// Makes a trip that must end at `to`, with no setback and no hit.
    #[track_caller]
    pub fn assert_trip(&mut self, to: Vec2) {
        let (setbacks, outcome) = (self.sim.agent.setbacks(), self.trip(to));
        let place = format!(
            "at {} after {:.2} s, by {:?}",
            self.sim.feet(),
            self.sim.time,
            self.sim.links()
        );
        assert_eq!(outcome, Some(Outcome::Arrived), "{place}");
        assert!(self.sim.feet().distance(to) < 1.0, "{place}");
        assert_eq!(
            (self.sim.agent.setbacks(), self.hits.first()),
            (setbacks, None),
            "{place}"
        );
    }

    fn rebake(&mut self, now: f64) {
        let mut level = self.level.clone();
        for (machine, status) in self.machines.iter().zip(&self.statuses) {
            match status {
                Status::Resting => level
                    .pieces
                    .extend((machine.place)(now).map(|at| machine.piece(at))),
                Status::Moving => {}
                Status::Learned(mover) => level.movers.push(mover.clone()),
            }
        }
        let old = &self.sim.graph;
        self.epoch += u64::from(old.terrain().movers() != level.movers);
        self.sim.graph = bake_with(
            &level,
            old.walker().spec().clone(),
            Some(old),
            &Workers::default(),
        );
        self.sim.world = self.sim.graph.terrain().clone();
    }
}
