//! `NavAgent2D`, as scripts and the inspector see it.

mod body;
mod fitting;
mod tick;

use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode};
use godot::prelude::*;
use surefoot_platformer::agent::WalkingAgent;
use surefoot_platformer::motor::State;
use surefoot_platformer::{Graph, Path, PlatformState};

use super::agent_class::prelude::*;
use super::agent_warnings;
use super::movement_profile::MovementProfile;
use crate::support::warnings;
use body::Controls;
use fitting::Fitting;

agent_class! {
    /// Moves its parent, a [CharacterBody2D], through a level that has a [NavGraph2D].
    ///
    /// Call [method move_to] or [method follow], and the body walks, jumps, drops, climbs and rides its way
    /// there. The agent applies gravity and calls `move_and_slide` itself, so the body's script should not.
    ///
    /// Positions are global, in pixels, and mean the feet: the bottom centre of the body's shape.
    class NavAgent2D(MovementProfile, WalkingAgent, Fitting, Controls);

    impl {
        /// Standing still.
        #[constant]
        const STATE_IDLE: i32 = State::Idle as i32;
        /// Moving along the ground.
        #[constant]
        const STATE_WALKING: i32 = State::Walking as i32;
        /// In the air, going up.
        #[constant]
        const STATE_JUMPING: i32 = State::Jumping as i32;
        /// In the air, coming down.
        #[constant]
        const STATE_FALLING: i32 = State::Falling as i32;
        /// On a ladder.
        #[constant]
        const STATE_CLIMBING: i32 = State::Climbing as i32;
        /// Waiting for a moving platform.
        #[constant]
        const STATE_WAITING: i32 = State::Waiting as i32;
        /// On a moving platform.
        #[constant]
        const STATE_RIDING: i32 = State::Riding as i32;
        /// Not steering, after [method suspend] or [method apply_knockback].
        #[constant]
        const STATE_SUSPENDED: i32 = State::Suspended as i32;

        /// It has begun a part of its path, of this [NavPath2D] `LINK_` type.
        #[signal]
        fn link_started(link_type: i32);
        /// It has left the ground in a jump.
        #[signal]
        fn jumped();
        /// It is back on the ground after a jump, fall, drop or knockback.
        #[signal]
        fn landed();
    }
}

#[godot_api]
impl INode for NavAgent2D {
    // Notifications rather than virtual methods, which an attached script would replace.
    fn on_notification(&mut self, what: NodeNotification) {
        let _alive = self.begin_notification(what);
        match what {
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            NodeNotification::READY => {
                self.base_mut()
                    .set_physics_process_internal(!Engine::singleton().is_editor_hint());
            }
            NodeNotification::EXIT_TREE => self.let_go(),
            NodeNotification::UNPARENTED => (self.figure, self.fitting) = Default::default(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.node();
        let (_, of_profile) =
            warnings::collect(|| MovementProfile::checked(self.profile.as_ref(), &node));
        let of_profile = of_profile.into_iter().map(|it| it.message);
        warnings::as_warnings(
            agent_warnings::mistakes(&node)
                .into_iter()
                .chain(of_profile),
        )
    }
}

impl NavAgent2D {
    pub fn graph_in_use(&self) -> Option<Arc<Graph>> {
        self.fitting.slot.as_ref()?.graph()
    }

    fn current_path(&mut self) -> Path {
        self.graph_in_use()
            .map(|graph| self.path(&graph, false))
            .unwrap_or_default()
    }

    fn path(&mut self, graph: &Arc<Graph>, every_tick: bool) -> Path {
        let decks = self.decks(graph);
        self.core.path(
            graph,
            &decks,
            self.feet(),
            self.quarry.read().map(|target| target.feet),
            every_tick,
        )
    }

    fn path_to(&mut self, to: Vec2) -> Option<Path> {
        let graph = self.graph_now()?;
        let decks = self.decks(&graph);
        Some(self.core.find_path(&graph, &decks, self.feet(), to, false))
    }

    /// Where the graph's platforms are now.
    fn decks(&mut self, graph: &Graph) -> Arc<[PlatformState]> {
        let has_any = !graph.terrain().platforms().is_empty();
        let Some(decks) = self
            .fitting
            .slot
            .as_ref()
            .filter(|_| has_any)
            .map(|slot| slot.decks.clone())
        else {
            return Arc::default();
        };
        let delta = self.base().get_physics_process_delta_time();
        // A platform's script may run.
        self.call_out(|| decks.now(graph.terrain(), delta))
    }
}
