//! Local avoidance: from the move that a unit prefers to one that it can make among the others.
//!
//! Units take their turns one after another, and each sees where the others are now. A turn has three
//! stages. *Steering* samples directions, and weighs turning against the time to a collision.
//! *Contact* cuts the move so that it enters no neighbour and stays on the navmesh. *Shoving* asks
//! those in the way, and of lower rank, to make room on their own turn. They pass the rank on to
//! those in their way, so that a jam in a door or on a bridge always gives in one direction.

mod contact;
mod grid;
mod neighbours;
mod obstacle;
mod right_of_way;
mod steering;
mod turn;
mod yielding;

pub use obstacle::Obstacle;
pub use steering::Tactic;
pub use turn::{Avoided, Wish};

use crate::space::{Vec2, Vec3, flat, with_height};
use grid::Grid;
use neighbours::Neighbour;

/// The room that units leave between them, so that their bodies do not collide.
const SKIN: f64 = 0.02;
const CELL_SIZE: f64 = 2.5;

/// Whom a unit avoids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Avoidance {
    /// The units on the layers of its mask, and obstacles.
    #[default]
    Colliding = 0,
    All = 1,
    None = 2,
}

/// What a unit is like, as far as avoidance goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AgentSettings {
    pub radius: f64,
    pub avoidance: Avoidance,
    /// The lower gives way.
    pub priority: f64,
    pub layer: u32,
    pub mask: u32,
    /// The caller's name for its body.
    pub id: u64,
    /// The bodies that it does not collide with, and the obstacles that are part of it.
    pub exceptions: Vec<u64>,
}

/// What a unit is doing, as far as avoidance goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    /// It gives way to nobody.
    #[default]
    Fixed,
    /// It steps aside for anyone.
    Idle,
    /// It is going back to where it stood before it stepped aside.
    Returning,
    Walking,
}

/// A unit's place in a [`Crowd`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentId(usize);

impl AgentId {
    /// No two units of a crowd have the same.
    pub fn index(self) -> usize {
        self.0
    }
}

/// Who has the right of way. The fields count in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Rank {
    priority: f64,
    /// Less the least distance that has been left, so that the one who wins goes on winning.
    nearness: f64,
    /// Less the number of units that have passed this rank on.
    directness: i32,
    /// When the unit whose rank it is last asserted it.
    asserted_at: f64,
}

impl Rank {
    const LOWEST: Self = Self {
        priority: f64::NEG_INFINITY,
        nearness: 0.0,
        directness: 0,
        asserted_at: 0.0,
    };
}

/// A request to make room.
#[derive(Clone, Copy, Debug)]
struct Shove {
    velocity: Vec2,
    /// It comes from one that can get no nearer. That goes before a request from afar, whatever the rank.
    is_pressing: bool,
    rank: Rank,
}

#[derive(Default)]
struct Agent {
    is_present: bool,
    feet: Vec3,
    settings: AgentSettings,
    stance: Stance,
    velocity: Vec2,
    /// The way that it wants to go.
    heading: Vec2,
    /// The move that it last tried for, before contact.
    intent: Vec2,
    rank: Rank,
    /// Until when it counts as backing away from someone, rather than queueing.
    retreats_until: f64,
    /// Where it stands when it is left alone.
    home: Option<Vec2>,
    /// Where it was last sent, if it is at rest because it has come as near to that as it can.
    goal: Option<Vec2>,
    /// The angle from its heading that it last chose.
    swerve: f64,
    tactic: Tactic,
    shove: Option<Shove>,
    /// Its last turn answered a pressing shove.
    is_pressed: bool,
    /// When it, or anyone in the queue that it is part of, last got anywhere.
    flowed_at: f64,
    /// When it last said where it is.
    placed_at: f64,
}

/// The units and the obstacles of one world.
#[derive(Default)]
pub struct Crowd {
    agents: Vec<Agent>,
    vacant: Vec<usize>,
    obstacles: Vec<Obstacle>,
    grid: Grid,
    is_grid_stale: bool,
    largest_radius: f64,
    /// Of the layers of all agents.
    layers: u32,
    now: f64,
    /// Kept from turn to turn, to save allocating it.
    neighbours: Vec<Neighbour>,
}

impl Crowd {
    pub fn add(&mut self, settings: AgentSettings, feet: Vec3) -> AgentId {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.agents.push(Agent::default());
            self.agents.len() - 1
        });
        self.agents[index] = Agent {
            is_present: true,
            feet,
            settings,
            ..Agent::default()
        };
        self.is_grid_stale = true;
        AgentId(index)
    }

    pub fn remove(&mut self, id: AgentId) {
        self.agents[id.0] = Agent::default();
        self.vacant.push(id.0);
    }

    pub fn population(&self) -> usize {
        self.agents.len() - self.vacant.len()
    }

    pub fn configure(&mut self, id: AgentId, settings: AgentSettings) {
        self.agents[id.0].settings = settings;
    }

    pub fn set_obstacles(&mut self, obstacles: Vec<Obstacle>) {
        self.obstacles = obstacles;
    }

    /// Called before any unit takes its turn.
    pub fn begin_tick(&mut self, dt: f64) {
        self.now += dt;
        self.is_grid_stale = true;
    }

    /// Says where a unit really is.
    pub fn place(&mut self, id: AgentId, feet: Vec3) {
        let agent = &mut self.agents[id.0];
        (agent.feet, agent.placed_at) = (feet, self.now);
    }

    /// The unit's turn is put off until a later tick. The others go by its last.
    pub fn wait(&mut self, id: AgentId) {
        self.agents[id.0].placed_at = self.now;
    }

    /// For a unit that takes no turn.
    pub fn skip_turn(&mut self, id: AgentId, stance: Stance, velocity: Vec2) {
        let agent = &mut self.agents[id.0];
        (agent.stance, agent.velocity, agent.shove) = (stance, velocity, None);
        (agent.heading, agent.intent, agent.rank) = (Vec2::ZERO, Vec2::ZERO, Rank::LOWEST);
    }

    /// Says where a unit belongs while it stands aside, and which goal it has packed round.
    pub fn settle(&mut self, id: AgentId, home: Option<Vec2>, goal: Option<Vec2>) {
        let agent = &mut self.agents[id.0];
        (agent.home, agent.goal) = (home, goal);
    }

    /// Whether someone has asked it to make room.
    pub fn is_shoved(&self, id: AgentId) -> bool {
        self.agents[id.0].shove.is_some()
    }

    /// The unit has got somewhere, which those who queue with it will hear of.
    pub fn note_progress(&mut self, id: AgentId) {
        self.agents[id.0].flowed_at = self.now;
    }

    /// How long it is since the unit, or the queue that it is in, got anywhere.
    pub fn stalled_for(&self, id: AgentId) -> f64 {
        self.now - self.agents[id.0].flowed_at
    }

    /// A place at or beside `point` that `is_usable`, and where the unit would overlap nobody.
    pub fn free_spot(
        &mut self,
        id: AgentId,
        point: Vec3,
        is_usable: impl Fn(Vec3) -> bool,
    ) -> Option<Vec3> {
        self.refresh_grid();
        let me = &self.agents[id.0];
        let spacing = 2.0 * (me.settings.radius + 2.0 * SKIN);
        let ring = |count: u8, radius: f64| {
            (0..count).map(move |it| {
                Vec2::from_angle(std::f64::consts::TAU * f64::from(it) / f64::from(count)) * radius
            })
        };
        let offsets = ring(1, 0.0)
            .chain(ring(6, spacing))
            .chain(ring(12, 2.0 * spacing));
        offsets
            .map(|it| point + with_height(it, 0.0))
            .find(|&spot| {
                let mut is_free = true;
                // A unit that has just taken off is not yet listed where it will land.
                for (index, other) in self.agents.iter().enumerate() {
                    let reach = me.settings.radius + other.settings.radius;
                    is_free &= index == id.0
                        || !me.meets(spot, other)
                        || flat(other.feet - spot).length() >= reach;
                }
                is_free && (spot == point || is_usable(spot))
            })
    }

    fn refresh_grid(&mut self) {
        if !std::mem::take(&mut self.is_grid_stale) {
            return;
        }
        let present = self
            .agents
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_present);
        (self.largest_radius, self.layers) =
            present.clone().fold((0.0, 0), |(radius, layers), (_, it)| {
                (it.settings.radius.max(radius), layers | it.settings.layer)
            });
        self.grid
            .rebuild(CELL_SIZE, present.map(|(index, it)| (index, flat(it.feet))));
    }
}
