//! Walkers that have left the lanes, and move through the terrain with a motor until they are back.

use crate::agent::{Outcome, Suspension, Tick, WalkingAgent};
use crate::geometry::{Aabb, Convex, Vec2};
use crate::graph::{Graph, NavLocation};
use crate::margins;
use crate::motor::{KinematicMotor, Motion, State};
use crate::terrain::{Kind, Piece};

use super::guide::Guide;
use super::lanes::Access;
use super::member::{self, Member, Mode};

/// Cells under the lowest piece of the level at which a walker has left it.
const DEPTH: f64 = 2.0;

/// One that falls or slides, with no steering.
pub(super) struct Thrown {
    motor: KinematicMotor,
    suspension: Suspension,
}

/// One that is an agent of its own, to get past a mover, ride one, or find its way back to the graph.
pub(super) struct Solo {
    agent: WalkingAgent,
    motor: KinematicMotor,
    /// The lane that it has come from.
    pub origin: Option<u32>,
    /// It follows the target by itself for as long as that is on this part.
    quarry: Option<u32>,
}

impl Thrown {
    pub fn new(feet: Vec2, velocity: Vec2) -> Box<Self> {
        let mut motor = KinematicMotor::at(feet - Vec2::Y * margins::LEVEL);
        motor.body.velocity = velocity;
        Box::new(Self {
            motor,
            suspension: Suspension::default(),
        })
    }

    pub fn knock_back(&mut self, velocity: Vec2, seconds: f64) {
        self.motor.body.velocity = velocity;
        self.suspension.knock_back(seconds);
    }

    fn step(&mut self, guide: &Guide, tick: &Tick) -> State {
        let mut velocity = self.motor.body.velocity;
        let motion = if self.motor.body.on_floor && velocity.y >= 0.0 {
            let share = self.suspension.knockback_fade(tick.dt).unwrap_or(0.0);
            Motion::along_floor(velocity.x * share, tick)
        } else {
            velocity.y = tick.walker.gravity.pull(velocity.y, tick.dt);
            Motion {
                velocity,
                duration: tick.dt,
                ..Motion::default()
            }
        };
        let crouches = guide.graph.is_too_low_for(&self.motor.body);
        let body = (self.motor).apply_on(&Motion { crouches, ..motion }, &guide.graph, tick);
        self.suspension.pass(tick.dt);
        match (self.suspension.is_active(), body.on_floor) {
            (true, _) => State::Suspended,
            (false, true) => State::Idle,
            (false, false) if body.velocity.y < 0.0 => State::Jumping,
            (false, false) => State::Falling,
        }
    }
}

impl Solo {
    /// One at `from` that goes to `to`. With `None` it follows the target for as long as that stays put.
    pub fn new(from: NavLocation, to: Option<NavLocation>, guide: &Guide) -> Box<Self> {
        let graph = &guide.graph;
        let feet = graph.position(from) - Vec2::Y * margins::LEVEL;
        let mut solo = Self::astray(KinematicMotor::at(feet));
        if graph.is_ladder(from.surface) {
            solo.agent.hold_ladder();
        }
        let part = guide.part(guide.lanes.part_at(from));
        if part.access != Access::Timed {
            solo.origin = Some(part.lane);
            solo.quarry = guide.goal.filter(|_| to.is_none()).map(|it| it.0);
        }
        if let Some(to) = to {
            solo.agent
                .move_to(graph.position(graph.steadied(to)), false);
        }
        solo
    }

    /// For a new graph.
    pub fn forget_lanes(&mut self) {
        (self.origin, self.quarry) = (None, None);
    }

    fn astray(motor: KinematicMotor) -> Box<Self> {
        Box::new(Self {
            agent: WalkingAgent::default(),
            motor,
            origin: None,
            quarry: None,
        })
    }

    fn step(&mut self, guide: &Guide, tick: &Tick) {
        let agent = &mut self.agent;
        agent.set_navigation_layers(guide.layers);
        if guide.target.is_none() {
            agent.finish(Outcome::Cancelled);
        } else if !agent.has_order() {
            agent.follow(0.0, true);
        }
        let feet = self.motor.body.feet;
        if agent.script_link().is_some() {
            let end = agent.beyond_link(feet) - Vec2::Y * margins::PUT_DOWN;
            self.motor.place(end);
            agent.finish_link(end);
        } else if !agent.is_on_link() {
            let target = guide.target;
            agent.drive(&mut self.motor, &guide.graph, Tick { target, ..*tick });
        } else if let Some(feet) = agent.cross(feet, tick.dt) {
            self.motor.place(feet);
        }
        if let Some(feet) = agent.take_relocation() {
            self.motor.place(feet);
        }
        while agent.next_event().is_some() {}
        // The field's way never fits the timing, and the agent may know of another.
        if matches!(
            agent.last_outcome(),
            Some(Outcome::Unreachable | Outcome::Stuck)
        ) {
            self.quarry = guide.goal.map(|it| it.0);
        }
    }

    /// Where it can join the lanes again, if it has done what it left them for.
    fn place_to_rejoin(&self, guide: &Guide) -> Option<NavLocation> {
        let agent = &self.agent;
        let is_busy = (agent.has_order() && !agent.has_target())
            || (self.quarry.is_some() && self.quarry == guide.goal.map(|it| it.0));
        (!is_busy && agent.is_between_links(&self.motor.body)).then_some(())?;
        let is_hanging = !self.motor.body.on_floor;
        let location = member::hold_at(&guide.graph, self.motor.body.feet, is_hanging)?;
        (guide.part(guide.lanes.part_at(location)).access != Access::Timed).then_some(location)
    }
}

impl Member {
    /// One tick of a walker that is thrown or solo. Says whether it has fallen.
    pub(super) fn step_loose(&mut self, guide: &Guide, tick: &Tick) -> bool {
        let (feet, place) = match &mut self.mode {
            Mode::Thrown(thrown) => {
                self.state = thrown.step(guide, tick);
                let (feet, has_landed) = (thrown.motor.body.feet, self.state == State::Idle);
                let place = has_landed.then(|| member::hold_at(&guide.graph, feet, false));
                if place == Some(None) {
                    // It may only have glanced off a corner.
                    self.state = State::Falling;
                    self.mode = Mode::Solo(Solo::astray(std::mem::take(&mut thrown.motor)));
                }
                (feet, place.flatten())
            }
            Mode::Solo(solo) => {
                solo.step(guide, tick);
                self.state = solo.agent.state();
                if solo.motor.body.velocity.x != 0.0 {
                    self.faces_left = solo.agent.facing() < 0;
                }
                (solo.motor.body.feet, solo.place_to_rejoin(guide))
            }
            _ => return false,
        };
        self.set_feet(feet);
        if self.state != State::OnLink && has_fallen(&guide.graph, feet) {
            self.mode = Mode::Fallen;
        } else if let Some(location) = place {
            self.stand_at(location, guide);
        }
        matches!(self.mode, Mode::Fallen)
    }
}

/// Whether a body at `feet` is under the level, or touches a hazard that is on.
fn has_fallen(graph: &Graph, feet: Vec2) -> bool {
    let (terrain, walker) = (graph.terrain(), graph.walker());
    let outline: &Convex = &walker.in_stance(true).outline;
    let body = outline.bounds().plus(Aabb::at(feet));
    let hurts = |piece: &Piece| {
        piece.kind == Kind::Hazard
            && piece.shape.bounds().overlaps(body)
            && (piece.shape.plus(&outline.reflected())).contains(feet, -margins::SIDE)
    };
    let is_hit = || {
        terrain.moment().is_some_and(|moment| {
            let running = moment.running.iter();
            (running.filter(|it| it.mover.is_hazard() && it.mover.sweep.overlaps(body)))
                .any(|it| it.pieces().any(|piece| hurts(&piece)))
        })
    };
    let decks = terrain.movers().iter().map(|it| it.sweep.max.y);
    let bottom = decks.fold(terrain.bounds().max.y, f64::max);
    body.min.y > bottom + DEPTH * walker.cell
        || terrain.pieces_in(body, u32::MAX).any(hurts)
        || is_hit()
}
