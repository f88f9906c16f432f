//! `FlyingAgent2D`, as scripts and the inspector see it.

mod binding;
mod bodiless;
mod drive;
mod motor;
mod profile;

use godot::classes::INode;
use godot::classes::notify::NodeNotification;
use surefoot_platformer::flight::{AirReach, Flying, State};
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::motor::FloatingMotor;
use surefoot_platformer::{Path, ReachMap};

use super::class::prelude::*;
use super::crowd::Frame;
use super::{setup, tick};
use crate::support::convert::to_core;
use crate::support::sanitized::Sanitized;
use crate::support::warnings;
use binding::GraphBinding;
use motor::BodyMotor;
use profile::FlyingProfile;

agent_class! {
    /// Flies its parent, a [CharacterBody2D], through the open air of a level that has a [NavGraph2D].
    ///
    /// It takes the same orders as a [NavAgent2D], and gives the same results. Its paths leave room for
    /// the body and keep off hazards. The agent calls `move_and_slide` itself, and applies no gravity.
    ///
    /// Under a plain [Node2D] or an [Area2D] it uses no physics, and moves the node through the baked
    /// terrain itself. The size is then that of the area's shapes, or else the profile's.
    ///
    /// Positions are global, in pixels, and mean the feet: the bottom centre of the body's shape.
    class FlyingAgent2D(FlyingProfile);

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
        /// On a [NavLink2D].
        #[constant]
        const STATE_ON_LINK: i32 = State::OnLink as i32;

        /// Flies the feet straight to `target` at `speed` pixels a second, with no planning and no
        /// regard for hazards. A wall or a body in the way ends it as [constant RESULT_STUCK].
        #[func]
        pub fn dash(&mut self, target: Vector2, speed: f64) {
            let is_usable = target.is_finite() && speed.is_finite() && speed > 0.0;
            self.shared.ownership.note_order();
            if is_usable {
                self.shared.core.dash(to_core(target), speed);
            } else {
                let message = format!("dash was given {target} and {speed}. Pass a finite position, and a speed above 0");
                self.warn_once("dash", message);
                // So that it ends as unreachable on the next tick, for whoever awaits it.
                self.shared.core.move_to(Vec2::NAN, false);
            }
            orders::announce_replacement(self);
        }

        /// Whether its order is a [method dash].
        #[func]
        pub fn is_dashing(&self) -> bool {
            self.shared.core.is_dashing()
        }

        /// Whether the body could fly straight from one position of its feet to the other, touching no
        /// terrain and no hazard.
        #[func]
        fn has_clear_line(&mut self, from: Vector2, to: Vector2) -> bool {
            let is_finite = from.is_finite() && to.is_finite();
            self.check_finite("has_clear_line", is_finite, format_args!("{from} and {to}"))
                && self.check_thread("has_clear_line")
                && self.air_now().is_some_and(|air| air.has_clear_line(to_core(from), to_core(to)))
        }
    }
}

#[godot_api]
impl INode for FlyingAgent2D {
    fn on_notification(&mut self, what: NodeNotification) {
        tick::on_notification(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = warnings::as_warnings(setup::mistakes(&self.node()));
        warnings.extend(
            FlyingProfile::fault(self.profile.as_ref())
                .iter()
                .map(GString::from),
        );
        warnings
    }
}

impl AgentNode for FlyingAgent2D {
    type Locomotion = Flying;
    type Motor = BodyMotor;
    type BodilessMotor = FloatingMotor;
    type Binding = GraphBinding;
    type Map = ();

    fn shared(&self) -> &Shared<Self> {
        &self.shared
    }

    fn shared_mut(&mut self) -> &mut Shared<Self> {
        &mut self.shared
    }

    fn binding_mut(&mut self) -> &mut GraphBinding {
        &mut self.binding
    }

    fn state_constant(state: State) -> i32 {
        state as i32
    }

    fn update_binding(&mut self, delta: f64) {
        self.rebind_if_due(delta);
    }

    fn drive(&mut self, (): &(), frame: Frame) {
        self.move_body(frame);
    }

    fn drive_bodiless(&mut self, (): &(), frame: Frame) {
        self.move_bodiless(frame);
    }

    fn has_short_ticks(&self) -> bool {
        self.shared.bodiless.is_some() && self.binding.has_air()
    }

    fn path_to_draw(&mut self, (): &()) -> Option<(Path, f64)> {
        let air = self.debug_draw.then(|| self.air())??;
        Some((self.current_path(), air.terrain().cell_size()))
    }

    fn current_path(&mut self) -> Path {
        let target = self.shared.target.read();
        self.shared.core.path(
            self.feet(),
            &self.binding.tick(0.0, self.shared.speed_scale(), target),
        )
    }

    fn remaining_time(&mut self) -> Option<f64> {
        if self.air().is_none() {
            self.air_now();
        }
        let path = self.current_path();
        let tick = self.binding.tick(0.0, self.shared.speed_scale(), None);
        Some(self.shared.core.remaining_time(&path, &tick))
    }

    fn reach(&mut self, max_seconds: f64) -> Option<Box<dyn ReachMap>> {
        self.air_now()?;
        Some(Box::new(AirReach {
            airways: self.binding.tick(0.0, 1.0, None).airways()?,
            from: self.feet(),
            max_seconds,
        }))
    }

    fn path_to(&mut self, to: Vec2) -> Option<Path> {
        self.air_now()?;
        Some(
            self.binding
                .tick(0.0, self.shared.speed_scale(), None)
                .find_path(self.feet(), to, true),
        )
    }
}
