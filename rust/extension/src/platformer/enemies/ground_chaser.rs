//! `GroundChaser`.

use surefoot_platformer::enemy::{Actor, Melee};
use surefoot_platformer::geometry::Up;

use super::behaviour_class::prelude::*;
use super::settings::ChaserSettings;
use crate::support::sanitized::Sanitized;

behaviour_class! {
    /// An enemy that runs its target down and strikes at close range.
    ///
    /// Put it beside a [NavAgent2D], under the same [CharacterBody2D]. It patrols until it detects a
    /// target, follows it by any way that the agent can, stops in range, winds up, and emits
    /// [signal attack_hit] if the target is still in range with no wall between.
    class GroundChaser(Melee);

    struct {
        /// How it attacks. Empty uses the defaults. It can be swapped or edited at any time.
        #[export]
        settings: Option<Gd<ChaserSettings>>,
    }

    impl {}
}

impl Behaviour for GroundChaser {
    fn prepare(&mut self, _: &Actor, _: Up) {
        self.shared.brain.tactic.settings =
            ChaserSettings::sanitized(self.settings.as_ref(), &self.node());
    }

    fn fault(&self) -> Option<String> {
        ChaserSettings::fault(self.settings.as_ref())
    }
}
