//! One physics tick of any behaviour: read the engine, step the mind, command the agent, emit signals.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;
use surefoot_platformer::ballistics::Shot;
use surefoot_platformer::enemy::{Actor, Brain, Command, Event, Output, Perception, State, Tactic};
use surefoot_platformer::geometry::Vec2;

use super::handover::{Handover, Stun};
use super::mover::Mover;
use super::settings::DetectionSettings;
use super::targets::{self, Search, Targets};
use crate::platformer::tenancy::Claim;
use crate::support::convert::to_core;
use crate::support::reentry::Reentrant;
use crate::support::sanitized::Sanitized;
use crate::support::warnings::WarnOnce;

const GROUP: &str = "enemy_behaviours";
/// Seconds that it waits for a level before it says that there is none.
const GRAPH_PATIENCE: f64 = 1.0;

/// The state that all behaviours have.
#[derive(Default)]
pub struct Shared<T> {
    pub mind: Brain<T>,
    pub targets: Targets,
    pub warnings: WarnOnce,
    /// The agent that it drives.
    mover: Option<Mover>,
    stun: Option<Stun>,
    /// Whether `target_detected` has been emitted, and `target_lost` not yet.
    has_told_of_target: bool,
    time_without_graph: f64,
}

/// The properties that all behaviours have.
pub struct Parts<'a, T> {
    pub enabled: bool,
    pub target_group: &'a StringName,
    pub detection: Option<&'a Gd<DetectionSettings>>,
    pub patrol_points: &'a Array<Option<Gd<Node2D>>>,
    pub shared: &'a mut Shared<T>,
}

/// Implemented by `behaviour_class!`.
pub trait HasParts: WithBaseField<Base = Node> + Inherits<Node> {
    type Tactic: Tactic;

    fn parts(&mut self) -> Parts<'_, Self::Tactic>;
}

/// A behaviour of any class. Implemented by `behaviour_class!`.
pub trait AnyBehaviour {
    fn is_switched_on(&self) -> bool;
}

/// Each class supplies the first few members, where it differs.
pub trait Behaviour: HasParts {
    const MUST_FLY: bool = false;

    /// Brings the tactic up to date with the node's own properties.
    fn prepare(&mut self, _me: &Actor) {}

    /// After the mind's step, with all its output delivered.
    fn act(&mut self, _agent: &mut Mover, _delta: f64) {}

    fn fire(&mut self, _target: Gd<Node2D>, _shot: Shot) {}

    /// A configuration warning about the node's own properties.
    fn fault(&self) -> Option<String> {
        None
    }

    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn notice(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            NodeNotification::PARENTED => self.base_mut().add_to_group(GROUP),
            NodeNotification::READY => {
                self.base_mut()
                    .set_physics_process_internal(!Engine::singleton().is_editor_hint());
            }
            NodeNotification::EXIT_TREE => self.release(),
            _ => {}
        }
    }

    /// Lets go of the agent, and leaves what it knows for the next behaviour on its body.
    fn release(&mut self) {
        let (from, body) = (self.base().instance_id(), self.base().get_parent());
        let stun = self.note_stun();
        let shared = self.parts().shared;
        let memory = shared.mind.release();
        if let Some(mover) = shared.mover.take() {
            if let Some(body) = body {
                Handover { from, memory, stun }.leave_on(body.instance_id());
            }
            self.vacate(mover);
        }
    }

    /// Ends the order that it gave an agent that it no longer drives.
    fn vacate(&mut self, mut mover: Mover) {
        let id = self.base().instance_id();
        if mover.is_alive() {
            mover.set_pace(1.0);
            if mover.with_tenancy(|it| it.leave(id)) {
                self.call_out(|| mover.obey(Command::Stop));
            }
        }
    }

    fn note_stun(&mut self) -> Option<Stun> {
        let shared = self.parts().shared;
        if shared.mind.state() != State::Stunned {
            shared.stun = None;
        } else if let Some(mover) = shared.mover.as_mut().filter(|it| it.is_alive()) {
            shared.stun = Some(mover.stun());
        }
        shared.stun
    }

    fn stun_for(&mut self, seconds: f64) {
        if seconds.is_nan() {
            self.complain("stun", "stun was given nan. Pass a number of seconds");
        } else if self.parts().enabled && self.claim().is_some() {
            self.parts().shared.mind.stun(seconds);
            self.deliver();
            self.note_stun();
        }
    }

    /// Carries out what the mind has decided, one thing at a time, as a handler may change its mind.
    fn deliver(&mut self) {
        while let Some(output) = self.parts().shared.mind.next_output() {
            match output {
                Output::Command(command) => {
                    if let Some(mut mover) =
                        self.parts().shared.mover.clone().filter(Mover::is_alive)
                    {
                        self.call_out(|| mover.obey(command));
                    }
                }
                Output::Event(event) => self.announce(event),
            }
        }
    }

    fn announce(&mut self, event: Event) {
        let node = |id: i64| targets::node_with(id).map(|node| node.to_variant());
        let (signal, argument) = match event {
            Event::StateChanged(state) => ("state_changed", Some((state as i32).to_variant())),
            Event::Detected(id) => ("target_detected", node(id)),
            Event::AttackStarted(id) => ("attack_started", node(id)),
            Event::Hit(id) => ("attack_hit", node(id)),
            Event::Lost => ("target_lost", None),
            Event::Fired(id, shot) => {
                return targets::node_with(id).map_or((), |target| self.fire(target, shot));
            }
        };
        let has_told = &mut self.parts().shared.has_told_of_target;
        *has_told |= matches!(event, Event::Detected(_)) && argument.is_some();
        if argument.is_some() || (event == Event::Lost && std::mem::take(has_told)) {
            let mut node = self.node();
            self.call_out(|| node.emit_signal(signal, argument.as_slice()));
        }
    }

    fn complain(&mut self, topic: &str, message: &str) {
        let node = self.node();
        self.parts().shared.warnings.once(&node, topic, message);
    }

    fn current_target(&mut self) -> Option<Gd<Node2D>> {
        targets::node_with(self.parts().shared.mind.target()?)
    }

    /// Its agent, unless there is none or another behaviour has it.
    fn claim(&mut self) -> Option<Mover> {
        let node = self.node();
        let held = self.parts().shared.mover.clone();
        let is_usable = |it: &Mover| {
            it.is_alive() && it.is_enabled() && it.node().get_parent() == node.get_parent()
        };
        if held.as_ref().is_some_and(is_usable) {
            return held;
        }
        let Some(mut mover) = Mover::beside(&node, Self::MUST_FLY) else {
            self.release();
            self.complain("agent", &format!("it {}", no_agent(Self::MUST_FLY)));
            return None;
        };
        match mover.with_tenancy(|it| it.claim(node.instance_id())) {
            Claim::Held => {}
            Claim::New => self.move_in(mover),
            Claim::TakenBy(other) => {
                self.complain("rival", &rival(&other));
                self.release();
            }
        }
        self.parts().shared.mover.clone().filter(Mover::is_alive)
    }

    /// Starts to drive `mover`, carrying on from its own last agent or from the body's last behaviour.
    fn move_in(&mut self, mut mover: Mover) {
        let (node, mut stun) = (self.node(), self.note_stun());
        let shared = self.parts().shared;
        let last = shared.mover.replace(mover.clone());
        if last.is_some() {
            shared.mind.change_agent();
        } else {
            let handover = (node.get_parent())
                .and_then(|body| Handover::take(body.instance_id(), node.instance_id()));
            let memory;
            (memory, stun) = handover.map(|it| (it.memory, it.stun)).unwrap_or_default();
            let mut seed = DefaultHasher::new();
            crate::support::warnings::label(&node).hash(&mut seed);
            shared.mind.start(seed.finish(), memory);
        }
        if let Some(stun) = stun {
            self.call_out(|| mover.take_over(stun));
        }
        if let Some(last) = last {
            self.vacate(last);
        }
    }

    fn tick(&mut self) {
        let delta = self.base().get_physics_process_delta_time();
        if !self.parts().enabled || !delta.is_normal() || delta < 0.0 {
            return;
        }
        let mut mover = self.claim();
        let has_thought = mover
            .as_mut()
            .is_some_and(|mover| self.think(mover, delta).is_some());
        if !has_thought {
            let is_suspended = mover
                .as_mut()
                .is_some_and(|it| it.is_alive() && it.is_suspended());
            self.parts().shared.mind.stand_by(is_suspended);
        }
        self.deliver();
        self.note_stun();
        if let Some(mut mover) = mover.filter(|it| has_thought && it.is_alive()) {
            self.act(&mut mover, delta);
        }
    }

    /// `None` if the agent is not fit for use.
    fn think(&mut self, mover: &mut Mover, delta: f64) -> Option<()> {
        let node = self.node();
        let body = node
            .get_parent()?
            .try_cast::<Node2D>()
            .ok()
            .filter(|_| mover.is_enabled())?;
        let Some(query) = mover.query() else {
            let waited = &mut self.parts().shared.time_without_graph;
            *waited += delta;
            if *waited > GRAPH_PATIENCE && !mover.has_graph(&body) {
                self.complain(
                    "graph",
                    "there is no NavGraph2D in its world. Add one to the level",
                );
            }
            return None;
        };
        let (me, agent) = Some(mover.read(&query)).filter(|it| it.0.feet.is_finite())?;
        self.prepare(&me);
        // Preparing can instantiate a scene, whose script may have freed the body.
        mover.is_alive().then_some(())?;
        let current = self.current_target();
        let Parts {
            target_group,
            detection,
            patrol_points,
            shared,
            ..
        } = self.parts();
        let detection = DetectionSettings::sanitized(detection, &node);
        let mind = &mut shared.mind;
        shared.time_without_graph = 0.0;
        shared.targets.gather(Search {
            body: &body,
            group: target_group,
            current,
            reach: mind.is_looking().then_some(detection.give_up_range),
            cell: query.terrain().cell_size(),
        });
        let may_set_out = matches!(mind.state(), State::Idle | State::Stunned);
        let patrol_points = if may_set_out {
            positions(patrol_points)
        } else {
            Vec::new()
        };
        mind.step(&Perception {
            dt: delta,
            query: &query,
            me,
            agent,
            detection,
            candidates: &shared.targets.found,
            patrol_points: &patrol_points,
        });
        mover.set_pace(mind.pace());
        Some(())
    }

    fn warnings(
        &self,
        is_enabled: bool,
        detection: Option<&Gd<DetectionSettings>>,
    ) -> PackedStringArray {
        let node = self.node();
        let agent = Mover::beside(&node, Self::MUST_FLY)
            .is_none()
            .then(|| format!("It {}.", no_agent(Self::MUST_FLY)));
        let siblings = node
            .get_parent()
            .map(|body| body.get_children())
            .unwrap_or_default();
        let other = siblings
            .iter_shared()
            .find(|it| is_enabled && *it != node && is_active(it));
        let warnings = [
            agent,
            other.map(|it| rival(&it) + "."),
            DetectionSettings::fault(detection),
            self.fault(),
        ];
        warnings.iter().flatten().map(GString::from).collect()
    }
}

/// Whether `node` is an enabled behaviour.
pub fn is_active(node: &Gd<Node>) -> bool {
    let behaviour = node.clone().try_dynify::<dyn AnyBehaviour>();
    behaviour.is_ok_and(|it| it.dyn_bind().is_switched_on())
}

fn no_agent(must_fly: bool) -> String {
    let class = if must_fly {
        "FlyingAgent2D"
    } else {
        "NavAgent2D or FlyingAgent2D"
    };
    format!("has no agent to drive. Put it beside a {class}, under a CharacterBody2D")
}

fn rival(other: &Gd<Node>) -> String {
    format!(
        "\"{}\" is enabled too, and only one behaviour can drive a body. Disable one of the two",
        other.get_name()
    )
}

/// Read as variants, since a typed read of a freed node panics.
fn positions(points: &Array<Option<Gd<Node2D>>>) -> Vec<Vec2> {
    let nodes = points.clone().upcast_any_array();
    (nodes.iter_shared())
        .filter_map(|it| it.try_to::<Gd<Node2D>>().ok())
        .filter(|node| node.is_inside_tree())
        .map(|node| to_core(node.get_global_position()))
        .filter(|point| point.is_finite())
        .collect()
}
