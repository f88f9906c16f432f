//! An agent, a kinematic body and the level's platforms, stepped together.

use std::sync::Arc;

use crate::agent::{Event, Map, Outcome, TargetState, Tick, WalkingAgent};
use crate::geometry::Vec2;
use crate::motor::{KinematicMotor, State, StepContext};
use crate::terrain::{Docking, Platform, PlatformState, Terrain};
use crate::{Graph, LinkKind, Path, budget};

use super::Controller;

pub struct Simulation {
    pub agent: WalkingAgent,
    pub motor: KinematicMotor,
    pub graph: Arc<Graph>,
    /// What the motor moves, where that is not the graph's walker.
    pub body: Option<crate::Walker>,
    /// What stops the body, which may be more than the graph knows of.
    pub world: Arc<Terrain>,
    pub target: Option<TargetState>,
    pub speed_multiplier: f64,
    /// Moves the body, for a walker that plays by input.
    pub controller: Option<Controller>,
    pub time: f64,
    pub events: Vec<Event<State>>,
    /// The feet after every tick.
    pub trail: Vec<Vec2>,
}

impl Simulation {
    /// A body that has come to rest at `feet`. Its motor, trail and target are in the graph's frame.
    pub fn new(graph: &Arc<Graph>, feet: Vec2) -> Self {
        let mut simulation = Self {
            agent: WalkingAgent::default(),
            motor: KinematicMotor::at(graph.walker().up().to_frame(feet) - Vec2::Y * 0.05),
            graph: graph.clone(),
            body: None,
            world: graph.terrain().clone(),
            target: None,
            speed_multiplier: 1.0,
            controller: graph
                .walker()
                .is_by_input()
                .then(|| Controller::like(graph.walker())),
            time: 0.0,
            events: Vec::new(),
            trail: Vec::new(),
        };
        simulation.agent.set_up(graph.walker().up());
        simulation.tick();
        simulation.events.clear();
        simulation
    }

    /// In the world.
    pub fn feet(&self) -> Vec2 {
        self.agent.up().to_world(self.motor.body.feet)
    }

    pub fn tick(&mut self) {
        let walker = self.graph.walker();
        self.time += walker.dt;
        budget::enter_tick(self.trail.len() as u64);
        let platforms = self.platforms();
        let tick = Tick {
            context: StepContext {
                dt: walker.dt,
                walker,
                speed_multiplier: self.speed_multiplier * self.agent.shared_pace(),
                platforms: &platforms,
            },
            map: Map::Ready(&self.graph),
            target: self.target,
        };
        let before = self.motor.body;
        if let Some(controller) = self
            .controller
            .as_mut()
            .filter(|_| !self.agent.is_on_link())
        {
            let buttons = self.agent.press(&before, &tick);
            controller.step(buttons, &mut self.motor, &self.graph, &tick);
        } else if !self.agent.is_on_link() {
            let motion = self.agent.step(&before, &tick);
            let own = StepContext {
                walker: self.body.as_ref().unwrap_or(walker),
                ..tick.context
            };
            let after = self.motor.apply(&motion, &self.world, &own);
            self.agent.observe(before.feet, &motion, &after, &tick);
        } else if let Some(feet) = self.agent.cross(self.feet(), tick.dt) {
            self.motor = KinematicMotor::at(walker.up().to_frame(feet));
        }
        if let Some(feet) = self.agent.take_relocation() {
            self.motor = KinematicMotor::at(walker.up().to_frame(feet));
        }
        self.trail.push(self.motor.body.feet);
        self.events
            .extend(std::iter::from_fn(|| self.agent.next_event()));
    }

    pub fn run(&mut self, seconds: f64) {
        self.run_until(seconds, |_| false);
    }

    /// Says whether `is_done` came true in time.
    pub fn run_until(&mut self, seconds: f64, is_done: impl Fn(&Self) -> bool) -> bool {
        let end = self.time + seconds;
        while self.time < end && !is_done(self) {
            self.tick();
        }
        is_done(self)
    }

    /// How the order ends, or `None` if it has not after ten minutes.
    pub fn finish(&mut self) -> Option<Outcome> {
        self.run_until(600.0, |it| !it.agent.has_order());
        self.outcomes().pop().filter(|_| !self.agent.has_order())
    }

    pub fn trip(&mut self, to: Vec2) -> Option<Outcome> {
        self.agent.move_to(to, false);
        self.finish()
    }

    /// Makes a trip that must go without a setback, and end standing or hanging at `to`.
    #[track_caller]
    pub fn assert_trip(&mut self, to: Vec2) {
        let setbacks = self.agent.setbacks();
        assert_eq!(self.trip(to), Some(Outcome::Arrived), "at {}", self.feet());
        self.run(0.5);
        assert!(
            self.feet().distance(to) < 1.0,
            "at {}, not {to}",
            self.feet()
        );
        assert_eq!(self.agent.setbacks(), setbacks);
    }

    pub fn knock_back(&mut self, velocity: Vec2, seconds: f64) {
        self.motor.body.velocity = velocity;
        self.agent.knock_back(velocity, seconds);
    }

    /// Has the target stand at `feet` from now on.
    pub fn place_target(&mut self, feet: Vec2) {
        self.target = Some(TargetState {
            feet,
            on_floor: true,
            solid_radius: None,
        });
    }

    pub fn count(&self, event: Event<State>) -> usize {
        self.events.iter().filter(|it| **it == event).count()
    }

    pub fn find_path(&self, to: Vec2) -> Path {
        (self.agent).find_path(&self.graph, &self.platforms(), self.feet(), to, false)
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        let outcome = |event: &Event<State>| match event {
            Event::Finished(outcome) => Some(*outcome),
            _ => None,
        };
        self.events.iter().filter_map(outcome).collect()
    }

    /// The links that it has started, without the walks between them.
    pub fn links(&self) -> Vec<LinkKind> {
        let link = |event: &Event<State>| match event {
            Event::LinkStarted(kind) if *kind != LinkKind::Walk => Some(*kind),
            _ => None,
        };
        self.events.iter().filter_map(link).collect()
    }

    pub fn has_been(&self, state: State) -> bool {
        self.events.contains(&Event::StateChanged(state))
    }

    pub fn platforms(&self) -> Vec<PlatformState> {
        let platforms = self.world.platforms().iter();
        platforms.map(|it| state_at(it, self.time)).collect()
    }
}

/// Where a platform that keeps to its timetable is, `time` seconds after it came to its first stop.
fn state_at(platform: &Platform, time: f64) -> PlatformState {
    let (visits, dwell) = (platform.visits(), platform.dwell());
    let (mut index, mut seconds) = (0, time % platform.timetable.cycle);
    while index + 1 < visits.len() && seconds >= dwell + visits[index].travel {
        seconds -= dwell + visits[index].travel;
        index += 1;
    }
    let [before, visit, next] =
        [visits.len() - 1, 0, 1].map(|it| visits[(index + it) % visits.len()]);
    let [from, to] = [visit, next].map(|it| platform.stops[it.stop]);
    let velocity = (to - from) / visit.travel;
    let is_docked = seconds < dwell;
    PlatformState {
        id: platform.id,
        top_center: from + velocity * (seconds - dwell).max(0.0),
        width: platform.width,
        velocity: if is_docked { Vec2::ZERO } else { velocity },
        docking: is_docked.then_some(Docking {
            stop: visit.stop,
            after: Some(before.stop),
            seconds,
        }),
    }
}
