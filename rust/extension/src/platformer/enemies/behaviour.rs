//! One physics tick of any behaviour: read the engine, step the brain, command the agent, emit signals.

use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;
use surefoot_platformer::ballistics::Shot;
use surefoot_platformer::enemy::{Actor, Brain, Command, Event, Output, Perception, State, Tactic};
use surefoot_platformer::geometry::{Up, Vec2};

use super::any_agent::{AnyAgent, Manner};
use super::handover::{Handover, Stun};
use super::membership::Membership;
use super::settings::{DetectionSettings, GroupSettings};
use super::targets::{self, Search, Targets};
use crate::platformer::agents::ownership::Claim;
use crate::support::convert::to_core;
use crate::support::overlay::Overlay;
use crate::support::reentry::Reentrant;
use crate::support::sanitized::Sanitized;
use crate::support::warnings::WarnOnce;

const GROUP: &str = "enemy_behaviours";
/// Seconds that it waits for a level before it says that there is none.
const GRAPH_TIMEOUT: f64 = 1.0;

/// The state that all behaviours have.
#[derive(Default)]
pub struct Shared<T> {
    pub brain: Brain<T>,
    pub targets: Targets,
    pub warnings: WarnOnce,
    /// The agent that it drives.
    agent: Option<AnyAgent>,
    stun: Option<Stun>,
    /// Whether `target_detected` has been emitted, and `target_lost` not yet.
    is_target_announced: bool,
    time_without_graph: f64,
    /// While it is in a tree, enabled or not.
    membership: Option<Membership>,
    /// Pixels within which its allies hear of a target.
    earshot: f64,
    overlay: Option<Overlay>,
}

/// The properties that all behaviours have.
pub struct Parts<'a, T> {
    pub enabled: bool,
    pub target_group: &'a StringName,
    pub detection: Option<&'a Gd<DetectionSettings>>,
    pub group_settings: Option<&'a Gd<GroupSettings>>,
    pub patrol_points: &'a Array<Option<Gd<Node2D>>>,
    pub shared: &'a mut Shared<T>,
}

/// Gives the shared logic the class's properties. Implemented by `behaviour_class!`.
pub trait HasParts: WithBaseField<Base = Node> + Inherits<Node> {
    type Tactic: Tactic;

    fn parts(&mut self) -> Parts<'_, Self::Tactic>;
}

/// A behaviour of any class. Implemented by `behaviour_class!`.
pub trait AnyBehaviour {
    fn is_switched_on(&self) -> bool;

    fn hunted_group(&self) -> StringName;
}

/// The logic of a behaviour. A class overrides the first few members, where it differs.
pub trait Behaviour: HasParts {
    const MUST_FLY: bool = false;

    /// Brings the tactic up to date with the node's own properties.
    fn prepare(&mut self, _me: &Actor, _up: Up) {}

    /// Runs after the brain's step, when all its outputs have been carried out.
    fn act(&mut self, _agent: &mut AnyAgent, _delta: f64) {}

    fn fire(&mut self, _target: Gd<Node2D>, _shot: Shot) {}

    /// A configuration warning about the node's own properties.
    fn fault(&self) -> Option<String> {
        None
    }

    fn node(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }

    fn handle_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            NodeNotification::PARENTED => self.base_mut().add_to_group(GROUP),
            NodeNotification::READY => {
                self.base_mut()
                    .set_physics_process_internal(!Engine::singleton().is_editor_hint());
            }
            NodeNotification::EXIT_TREE => {
                self.release();
                self.parts().shared.membership = None;
            }
            _ => {}
        }
    }

    /// Lets go of the agent, and leaves what it knows for the next behaviour on its body.
    fn release(&mut self) {
        let (from, body) = (self.base().instance_id(), self.base().get_parent());
        let stun = self.note_stun();
        let shared = self.parts().shared;
        let memory = shared.brain.release();
        shared.overlay = None;
        if let Some(agent) = shared.agent.take() {
            if let Some(body) = body {
                Handover { from, memory, stun }.leave_on(body.instance_id());
            }
            self.release_agent(agent);
        }
    }

    /// Ends the order that it gave an agent that it no longer drives.
    fn release_agent(&mut self, mut agent: AnyAgent) {
        let id = self.base().instance_id();
        if agent.is_alive() {
            agent.set_manner(Manner::default());
            if agent.with_ownership(|it| it.leave(id)) {
                self.call_out(|| agent.execute(Command::Stop));
            }
        }
    }

    fn note_stun(&mut self) -> Option<Stun> {
        let shared = self.parts().shared;
        if shared.brain.state() != State::Stunned {
            shared.stun = None;
        } else if let Some(agent) = shared.agent.as_mut().filter(|it| it.is_alive()) {
            shared.stun = Some(agent.stun());
        }
        shared.stun
    }

    fn stun_for(&mut self, seconds: f64) {
        if seconds.is_nan() {
            self.warn_once("stun", "stun was given nan. Pass a number of seconds");
        } else if self.parts().enabled && self.claim().is_some() {
            self.parts().shared.brain.stun(seconds);
            self.flush_outputs();
            self.note_stun();
        }
    }

    /// Carries out the brain's outputs one at a time, since a signal's handler may change the rest.
    fn flush_outputs(&mut self) {
        while let Some(output) = self.parts().shared.brain.next_output() {
            match output {
                Output::Command(command) => {
                    if let Some(mut agent) =
                        self.parts().shared.agent.clone().filter(AnyAgent::is_alive)
                    {
                        self.call_out(|| agent.execute(command));
                    }
                }
                Output::Event(event) => self.emit_event(event),
            }
        }
    }

    fn emit_event(&mut self, event: Event) {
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
        let is_announced = &mut self.parts().shared.is_target_announced;
        *is_announced |= matches!(event, Event::Detected(_)) && argument.is_some();
        if argument.is_some() || (event == Event::Lost && std::mem::take(is_announced)) {
            let mut node = self.node();
            self.call_out(|| node.emit_signal(signal, argument.as_slice()));
        }
    }

    fn warn_once(&mut self, topic: &str, message: &str) {
        let node = self.node();
        self.parts().shared.warnings.once(&node, topic, message);
    }

    fn current_target(&mut self) -> Option<Gd<Node2D>> {
        targets::node_with(self.parts().shared.brain.target()?)
    }

    /// Takes the agent beside it, unless there is none or another behaviour has it.
    fn claim(&mut self) -> Option<AnyAgent> {
        let node = self.node();
        let held = self.parts().shared.agent.clone();
        let is_usable = |it: &AnyAgent| {
            it.is_alive() && it.is_enabled() && it.node().get_parent() == node.get_parent()
        };
        if held.as_ref().is_some_and(is_usable) {
            return held;
        }
        let Some(mut agent) = AnyAgent::beside(&node, Self::MUST_FLY) else {
            self.release();
            self.warn_once("agent", &format!("it {}", no_agent(Self::MUST_FLY)));
            return None;
        };
        match agent.with_ownership(|it| it.claim(node.instance_id())) {
            Claim::Held => {}
            Claim::New => self.take_agent(agent),
            Claim::TakenBy(other) => {
                self.warn_once("rival", &rival(&other));
                self.release();
            }
        }
        self.parts().shared.agent.clone().filter(AnyAgent::is_alive)
    }

    /// Starts to drive `agent`, carrying on from its own last agent or from the body's last behaviour.
    fn take_agent(&mut self, mut agent: AnyAgent) {
        let (node, mut stun) = (self.node(), self.note_stun());
        let shared = self.parts().shared;
        let last = shared.agent.replace(agent.clone());
        if last.is_some() {
            shared.brain.change_agent();
        } else {
            let handover = (node.get_parent())
                .and_then(|body| Handover::take(body.instance_id(), node.instance_id()));
            let memory;
            (memory, stun) = handover.map(|it| (it.memory, it.stun)).unwrap_or_default();
            let mut seed = DefaultHasher::new();
            crate::support::warnings::label(&node).hash(&mut seed);
            shared.brain.start(seed.finish(), memory);
        }
        if let Some(stun) = stun {
            self.call_out(|| agent.take_over(stun));
        }
        if let Some(last) = last {
            self.release_agent(last);
        }
    }

    fn tick(&mut self) {
        let delta = self.base().get_physics_process_delta_time();
        if !delta.is_normal() || delta < 0.0 {
            return;
        }
        self.talk_to_squad();
        if !self.parts().enabled {
            return self.parts().shared.stand_in(delta);
        }
        let mut agent = self.claim();
        let has_stepped = agent
            .as_mut()
            .is_some_and(|agent| self.step_brain(agent, delta).is_some());
        if !has_stepped {
            let is_suspended = agent
                .as_mut()
                .is_some_and(|it| it.is_alive() && it.is_suspended());
            self.parts().shared.brain.stand_by(is_suspended);
            self.parts().shared.stand_in(delta);
        }
        self.flush_outputs();
        self.note_stun();
        if let Some(mut agent) = agent.filter(|it| has_stepped && it.is_alive()) {
            self.act(&mut agent, delta);
        }
    }

    /// Keeps it in the right squad, and passes alarms both ways. Its own goes out a tick late, when
    /// allies that were made in the same frame have joined.
    fn talk_to_squad(&mut self) {
        let node = self.node();
        let Parts {
            enabled,
            target_group,
            shared,
            ..
        } = self.parts();
        if !(shared.membership.as_ref()).is_some_and(|it| it.is_for(target_group)) {
            shared.membership = Membership::join(&node, target_group);
        }
        let Some(member) = &shared.membership else {
            return;
        };
        let mut squad = member.squad.lock();
        if let Some(target) = shared.brain.take_cry().filter(|_| shared.earshot > 0.0) {
            squad.raise_alarm(member.id, target, shared.earshot);
        }
        if let Some(target) = squad.take_alarm(member.id).filter(|_| enabled) {
            shared.brain.hear_of(target);
        }
    }

    /// Steps the brain with what it perceives. `None` if the agent cannot be used.
    fn step_brain(&mut self, agent: &mut AnyAgent, delta: f64) -> Option<()> {
        let node = self.node();
        let body = node
            .get_parent()?
            .try_cast::<Node2D>()
            .ok()
            .filter(|_| agent.is_enabled())?;
        let Some(query) = agent.query() else {
            let waited = &mut self.parts().shared.time_without_graph;
            *waited += delta;
            if *waited > GRAPH_TIMEOUT && !agent.has_graph(&body) {
                self.warn_once(
                    "graph",
                    "there is no NavGraph2D in its world. Add one to the level",
                );
            }
            return None;
        };
        let (me, status) = Some(agent.read(&query)).filter(|it| it.0.feet.is_finite())?;
        let me = Actor {
            id: body.instance_id().to_i64(),
            ..me
        };
        let (up, cell) = (query.terrain().up(), query.terrain().cell_size());
        self.prepare(&me, up);
        // Preparing can instantiate a scene, whose script may have freed the body.
        agent.is_alive().then_some(())?;
        let current = self.current_target();
        let Parts {
            target_group,
            detection,
            group_settings,
            patrol_points,
            shared,
            ..
        } = self.parts();
        let detection = DetectionSettings::sanitized(detection, &node);
        let group = GroupSettings::sanitized(group_settings, &node);
        let (brain, member) = (&mut shared.brain, shared.membership.as_mut()?);
        member.report(Some((me, up)), delta);
        shared.earshot = group.alert_radius * cell;
        shared.time_without_graph = 0.0;
        shared.targets.gather(Search {
            body: &body,
            group: target_group,
            current,
            rumoured: brain.rumoured().and_then(targets::node_with),
            reach: brain.is_looking().then_some(detection.give_up_range),
            cell,
            up,
        });
        let may_set_out = matches!(brain.state(), State::Idle | State::Stunned);
        let patrol_points = if may_set_out {
            positions(patrol_points, up)
        } else {
            Vec::new()
        };
        let mut squad = member.squad.lock();
        let allies = squad.allies_of(member.id);
        let perception = Perception {
            dt: delta,
            query: &query,
            scenery: &super::scenery::PhysicsScenery::new(&body, query.terrain()),
            me,
            agent: status,
            detection,
            group,
            allies,
            candidates: &shared.targets.found,
            patrol_points: &patrol_points,
        };
        brain.step(&perception);
        if agent.is_debug_drawn() {
            let overlay = (shared.overlay).get_or_insert_with(|| Overlay::new(body.get_canvas()));
            overlay.clear();
            overlay.draw(
                &super::drawing::senses(&perception, brain.place_of_interest()),
                -1.0,
            );
        } else {
            shared.overlay = None;
        }
        agent.set_manner(Manner {
            pace: brain.pace(),
            spacing: if allies.is_empty() {
                0.0
            } else {
                group.spacing * cell
            },
            side: brain.side(),
            holds_place: brain.target().is_some(),
        });
        squad.post(member.id, brain.claims());
        Some(())
    }

    fn warnings(
        &self,
        is_enabled: bool,
        detection: Option<&Gd<DetectionSettings>>,
        group_settings: Option<&Gd<GroupSettings>>,
    ) -> PackedStringArray {
        let node = self.node();
        let agent = AnyAgent::beside(&node, Self::MUST_FLY)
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
            GroupSettings::fault(group_settings),
            self.fault(),
        ];
        warnings.iter().flatten().map(GString::from).collect()
    }
}

impl<T: Tactic> Shared<T> {
    /// For a tick with no step. Its body is still there for its allies' shots to hit.
    fn stand_in(&mut self, delta: f64) {
        if let Some(member) = &mut self.membership {
            member.report(None, delta);
            member.squad.lock().post(member.id, self.brain.claims());
        }
    }
}

/// The `target_group` of a behaviour under `body`: an enabled one, if there are several.
pub fn group_hunted_by(body: &Gd<Node2D>) -> Option<StringName> {
    (body.get_children().iter_shared())
        .filter_map(|it| it.try_dynify::<dyn AnyBehaviour>().ok())
        .min_by_key(|it| !it.dyn_bind().is_switched_on())
        .map(|it| it.dyn_bind().hunted_group())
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
    format!(
        "has no agent to drive. Put it beside a {class}, under a CharacterBody2D, a Node2D or an Area2D"
    )
}

fn rival(other: &Gd<Node>) -> String {
    format!(
        "\"{}\" is enabled too, and only one behaviour can drive a body. Disable one of the two",
        other.get_name()
    )
}

/// Read as variants, since a typed read of a freed node panics.
fn positions(points: &Array<Option<Gd<Node2D>>>, up: Up) -> Vec<Vec2> {
    let nodes = points.clone().upcast_any_array();
    (nodes.iter_shared())
        .filter_map(|it| it.try_to::<Gd<Node2D>>().ok())
        .filter(|node| node.is_inside_tree())
        .map(|node| up.to_frame(to_core(node.get_global_position())))
        .filter(|point| point.is_finite())
        .collect()
}
