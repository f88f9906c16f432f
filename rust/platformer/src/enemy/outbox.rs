//! What a brain has decided and not yet said.

use std::collections::VecDeque;

use crate::ballistics::Shot;
use crate::geometry::Vec2;

use super::group::{Claims, Turn};
use super::{Actor, Perception};

/// Pixels to one side that a target must be for an enemy to turn to it.
const FACING_SLACK: f64 = 1.0;

/// The numbers are the addon's `STATE_` constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Idle = 0,
    Patrol = 1,
    Chase = 2,
    Attack = 3,
    Return = 4,
    Stunned = 5,
    Search = 6,
}

/// For the agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    MoveTo(Vec2),
    /// The same, or as near as it can get.
    MoveNear(Vec2),
    Follow {
        target: i64,
        distance: f64,
    },
    Dash {
        point: Vec2,
        speed: f64,
    },
    Stop,
    Face(i8),
    Suspend(f64),
}

/// For the game. Targets are given by id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    StateChanged(State),
    Detected(i64),
    Lost,
    AttackStarted(i64),
    Hit(i64),
    Fired(i64, Shot),
}

/// Something that an enemy has decided, for the engine to carry out or to signal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Command(Command),
    Event(Event),
}

/// An enemy's outputs that have yet to be taken.
#[derive(Debug, Default)]
pub struct Outbox {
    queue: VecDeque<Output>,
    state: State,
    /// The share of its speed that the agent should move at, if not all.
    pub(super) pace: Option<f64>,
    /// The side of its target that the agent should follow on, or 0 for either.
    pub(super) side: i8,
    pub(super) claims: Claims,
    pub(super) turn: Turn,
}

impl Outbox {
    pub(super) fn state(&self) -> State {
        self.state
    }

    pub(super) fn pop(&mut self) -> Option<Output> {
        self.queue.pop_front()
    }

    pub(super) fn command(&mut self, command: Command) {
        self.queue.push_back(Output::Command(command));
    }

    pub(super) fn tell(&mut self, event: Event) {
        self.queue.push_back(Output::Event(event));
    }

    pub(super) fn set_state(&mut self, state: State) {
        if std::mem::replace(&mut self.state, state) != state {
            self.tell(Event::StateChanged(state));
        }
    }

    pub(super) fn begin_attack(&mut self, target: i64) {
        self.set_state(State::Attack);
        self.tell(Event::AttackStarted(target));
    }

    pub(super) fn end_attack(&mut self) {
        if self.state == State::Attack {
            self.turn.end();
            self.set_state(State::Chase);
        }
    }

    /// Gives up its place and its turn.
    pub(super) fn drop_claims(&mut self) {
        (self.side, self.claims, self.turn) = Default::default();
    }

    /// Follows `target`, and faces it whenever it stands in line.
    pub(super) fn follow(&mut self, perception: &Perception, target: &Actor, distance: f64) {
        self.command(Command::Follow {
            target: target.id,
            distance,
        });
        if perception.agent.is_still
            && perception.agent.is_route_complete == Some(true)
            && self.side != 0
        {
            self.face(perception, target);
        }
    }

    pub(super) fn halt(&mut self, perception: &Perception) {
        if perception.agent.has_order {
            self.command(Command::Stop);
        }
    }

    pub(super) fn face(&mut self, perception: &Perception, target: &Actor) {
        let aside = target.feet.x - perception.me.feet.x;
        if aside.abs() > FACING_SLACK {
            self.command(Command::Face(aside.signum() as i8));
        }
    }

    /// Takes back what has not been done yet, for when a handler of an earlier event interrupts.
    pub(super) fn withdraw(&mut self) {
        self.queue.retain(|output| {
            matches!(
                output,
                Output::Event(Event::StateChanged(_) | Event::Detected(_) | Event::Lost)
            )
        });
    }
}
