//! Either kind of agent, as a behaviour uses it.

use godot::prelude::*;
use surefoot_platformer::enemy::{Actor, Command, Footing, NavQuery, Status};
use surefoot_platformer::motor::State;

use super::handover::Stun;
use crate::platformer::agents::FlyingAgent2D;
use crate::platformer::agents::NavAgent2D;
use crate::platformer::agents::host::Host;
use crate::platformer::agents::node::AgentNode;
use crate::platformer::agents::ownership::Ownership;
use crate::platformer::graph::registry;
use crate::support::convert::{to_core, to_engine};

/// A `NavAgent2D` or a `FlyingAgent2D`.
#[derive(Clone, PartialEq)]
pub enum AnyAgent {
    Walker(Gd<NavAgent2D>),
    Flyer(Gd<FlyingAgent2D>),
}

/// How a behaviour wants its orders carried out.
pub struct Manner {
    /// The share of its speed.
    pub pace: f64,
    /// Pixels from its allies.
    pub spacing: f64,
    /// Of a target that it follows: -1, 1, or 0 for either.
    pub side: i8,
    /// Whether it stays where it has stopped, however near its allies are.
    pub holds_place: bool,
}

impl Default for Manner {
    fn default() -> Self {
        Self {
            pace: 1.0,
            spacing: 0.0,
            side: 0,
            holds_place: false,
        }
    }
}

/// Runs `$work` with `$agent` bound to whichever it is.
macro_rules! either {
    ($any:expr, $agent:ident => $work:expr) => {
        match $any {
            AnyAgent::Walker($agent) => {
                let $agent = &mut *$agent.bind_mut();
                $work
            }
            AnyAgent::Flyer($agent) => {
                let $agent = &mut *$agent.bind_mut();
                $work
            }
        }
    };
}

impl AnyAgent {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        (node.try_cast().map(Self::Walker))
            .or_else(|node| node.try_cast().map(Self::Flyer))
            .ok()
    }

    /// The agent beside `behaviour`: an enabled one, if there are several.
    pub fn beside(behaviour: &Gd<Node>, must_fly: bool) -> Option<Self> {
        let siblings = Host::of(behaviour)?.node().get_children();
        let agents = siblings.iter_shared().filter_map(Self::of);
        agents
            .filter(|it| !must_fly || matches!(it, Self::Flyer(_)))
            .min_by_key(|it| !it.is_enabled())
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Walker(agent) => agent.clone().upcast(),
            Self::Flyer(agent) => agent.clone().upcast(),
        }
    }

    pub fn is_enabled(&self) -> bool {
        match self {
            Self::Walker(agent) => agent.bind().is_enabled(),
            Self::Flyer(agent) => agent.bind().is_enabled(),
        }
    }

    pub fn has_graph(&mut self, body: &Gd<Node2D>) -> bool {
        either!(self, agent => agent.get_graph())
            .or_else(|| registry::nearest(body))
            .is_some()
    }

    /// `None` until it has a graph.
    pub fn query(&self) -> Option<NavQuery> {
        match self {
            Self::Walker(agent) => {
                let agent = agent.bind();
                let layers = agent.shared.core.navigation_layers();
                Some(NavQuery::Ground(agent.graph_in_use()?, layers))
            }
            Self::Flyer(agent) => agent.bind().air().map(NavQuery::Air),
        }
    }

    /// In the frame of the agent's up, as all that a brain knows is.
    pub fn read(&mut self, query: &NavQuery) -> (Actor, Status) {
        let (footing, is_dashing) = match self {
            Self::Walker(agent) => match agent.bind().shared.core.state() {
                State::Jumping
                | State::Falling
                | State::WallSliding
                | State::Dashing
                | State::Hanging => (Footing::Airborne, false),
                State::Climbing | State::Riding | State::OnLink => (Footing::Passing, false),
                State::Idle
                | State::Walking
                | State::Waiting
                | State::Suspended
                | State::Crawling
                | State::Crouching => (Footing::Firm, false),
            },
            Self::Flyer(agent) => (Footing::Firm, agent.bind().is_dashing()),
        };
        either!(self, agent => {
            let feet = query.terrain().up().to_frame(to_core(agent.get_feet_position()));
            let status = Status {
                has_order: agent.shared.core.has_order(),
                is_dashing,
                is_suspended: agent.shared.core.is_suspended(),
                is_still: agent.shared.core.state() == Default::default(),
                facing: agent.shared.core.facing(),
                footing,
                is_route_complete: agent.shared.core.is_route_complete(),
                dead_end: agent.shared.core.take_dead_end().map(|it| query.terrain().up().to_frame(it)),
            };
            (Actor { feet, size: query.body_size(), ..Actor::default() }, status)
        })
    }

    pub fn is_suspended(&mut self) -> bool {
        either!(self, agent => agent.shared.core.is_suspended())
    }

    /// The agent's suspension, as a stun that can be handed over.
    pub fn stun(&mut self) -> Stun {
        Stun {
            agent: self.node().instance_id(),
            seconds_left: either!(self, agent => agent.shared.core.suspension_left()),
        }
    }

    /// Takes what is left of `stun` off the agent that has it. Both may emit signals.
    pub fn take_over(&mut self, stun: Stun) {
        let mut other = Gd::try_from_instance_id(stun.agent).ok().and_then(Self::of);
        if other.as_ref() == Some(self) {
            return;
        }
        let left = other.as_mut().map_or(stun, Self::stun);
        self.execute(Command::Suspend(left.seconds_left));
        if let Some(other) = other.as_mut().filter(|it| it.is_alive()) {
            either!(other, agent => agent.resume());
        }
    }

    pub fn set_manner(&mut self, manner: Manner) {
        either!(self, agent => {
            (agent.shared.pace, agent.shared.holds_place) = (manner.pace, manner.holds_place);
            (agent.shared.group_spacing, agent.shared.core.side) = (manner.spacing, manner.side);
        });
    }

    pub fn is_debug_drawn(&mut self) -> bool {
        either!(self, agent => agent.is_debug_draw_enabled())
    }

    pub fn with_ownership<R>(&mut self, work: impl FnOnce(&mut Ownership) -> R) -> R {
        either!(self, agent => work(&mut agent.shared.ownership))
    }

    /// The agent may emit signals, so the caller must be ready to be called back.
    pub fn execute(&mut self, command: Command) {
        match command {
            Command::MoveTo(point) | Command::MoveNear(point) => {
                let accept_partial = matches!(command, Command::MoveNear(_));
                self.order(|it| either!(it, agent => agent.move_to(to_engine(agent.shared.core.up().to_world(point)), accept_partial)))
            }
            Command::Follow { target, distance } => {
                if let Ok(target) = Gd::try_from_instance_id(InstanceId::from_i64(target)) {
                    self.order(|it| either!(it, agent => agent.follow(Some(target), distance)));
                }
            }
            Command::Dash { point, speed } => self.order(|it| {
                if let Self::Flyer(agent) = it {
                    agent.bind_mut().dash(to_engine(point), speed);
                }
            }),
            Command::Stop => either!(self, agent => agent.stop()),
            Command::Suspend(seconds) => {
                if let Self::Walker(agent) = self {
                    agent.bind_mut().shared.core.lose_grip();
                }
                either!(self, agent => agent.suspend(seconds))
            }
            Command::Face(direction) => either!(self, agent => {
                agent.shared.core.face(direction);
                agent.emit_events();
            }),
        }
    }

    /// Runs `work`, whose orders count as the behaviour's own.
    pub fn order(&mut self, work: impl FnOnce(&mut Self)) {
        self.with_ownership(|it| it.set_owner_ordering(true));
        work(self);
        if self.is_alive() {
            self.with_ownership(|it| it.set_owner_ordering(false));
        }
    }

    pub fn is_alive(&self) -> bool {
        match self {
            Self::Walker(agent) => agent.is_instance_valid(),
            Self::Flyer(agent) => agent.is_instance_valid(),
        }
    }
}
