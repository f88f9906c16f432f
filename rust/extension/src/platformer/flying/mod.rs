//! `FlyingAgent2D`, as scripts and the inspector see it.

mod body;
mod fitting;
mod profile;
mod tick;

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, INode};
use godot::prelude::*;
use surefoot_platformer::Path;
use surefoot_platformer::flight::{Flyer, State};

use super::agent_class::prelude::*;
use super::agent_warnings;
use crate::support::sanitized::Sanitized;
use crate::support::warnings;
use body::Controls;
use fitting::Fitting;
use profile::FlyingProfile;

agent_class! {
    /// Flies its parent, a [CharacterBody2D], through the open air of a level that has a [NavGraph2D].
    ///
    /// It takes the same orders as a [NavAgent2D], and gives the same results. Its paths leave room for
    /// the body and keep off hazards. The agent calls `move_and_slide` itself, and applies no gravity.
    ///
    /// Positions are global, in pixels, and mean the feet: the bottom centre of the body's shape.
    class FlyingAgent2D(FlyingProfile, Flyer, Fitting, Controls);

    impl {
        /// Hovering.
        #[constant]
        const STATE_IDLE: i32 = State::Idle as i32;
        /// On its way.
        #[constant]
        const STATE_FLYING: i32 = State::Flying as i32;
        /// In a [method dash].
        #[constant]
        const STATE_DASHING: i32 = State::Dashing as i32;
        /// Not steering, after [method suspend] or [method apply_knockback].
        #[constant]
        const STATE_SUSPENDED: i32 = State::Suspended as i32;

        /// Flies the feet straight to `target` at `speed` pixels a second, with no planning and no
        /// regard for hazards. A wall or a body in the way ends it as [constant RESULT_STUCK].
        #[func]
        pub fn dash(&mut self, target: Vector2, speed: f64) {
            let is_usable = target.is_finite() && speed.is_finite() && speed > 0.0;
            self.tenancy.count_order();
            if is_usable {
                self.core.dash(to_core(target), speed);
            } else {
                let message = format!("dash was given {target} and {speed}. Pass a finite position, and a speed above 0");
                self.warnings.once(&self.node(), "dash", message);
                // So that it ends as unreachable on the next tick, for whoever awaits it.
                self.core.move_to(Vec2::NAN, false);
            }
        }

        /// Whether its order is a [method dash].
        #[func]
        pub fn is_dashing(&self) -> bool {
            self.core.is_dashing()
        }

        /// Whether the body could fly straight from one position of its feet to the other, touching no
        /// terrain and no hazard.
        #[func]
        fn has_clear_line(&mut self, from: Vector2, to: Vector2) -> bool {
            let is_finite = from.is_finite() && to.is_finite();
            self.is_finite("has_clear_line", is_finite, format_args!("{from} and {to}"))
                && self.check_thread("has_clear_line")
                && self.air_now().is_some_and(|air| air.has_clear_line(to_core(from), to_core(to)))
        }
    }
}

#[godot_api]
impl INode for FlyingAgent2D {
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
        let mut warnings = warnings::as_warnings(agent_warnings::mistakes(&self.node()));
        warnings.extend(
            FlyingProfile::fault(self.profile.as_ref())
                .iter()
                .map(GString::from),
        );
        warnings
    }
}

impl FlyingAgent2D {
    fn current_path(&mut self) -> Path {
        let target = self.quarry.read();
        self.core.path(
            self.feet(),
            &self.fitting.tick(0.0, self.speed_multiplier, target),
        )
    }

    fn path_to(&mut self, to: Vec2) -> Option<Path> {
        self.air_now()?;
        Some(
            self.fitting
                .tick(0.0, self.speed_multiplier, None)
                .find_path(self.feet(), to, true),
        )
    }
}
