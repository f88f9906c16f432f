//! `FlyingChaser`.

use surefoot_platformer::enemy::{Actor, Swoop};
use surefoot_platformer::geometry::Up;

use super::behaviour_class::prelude::*;
use super::settings::FlyerSettings;
use crate::support::sanitized::Sanitized;

behaviour_class! {
    /// An enemy that hovers over its target and dives through it.
    ///
    /// Put it beside a [FlyingAgent2D], under the same [CharacterBody2D]. It takes up a perch diagonally
    /// over the target, winds up, dashes, and rests. Each dive emits [signal attack_hit] once at most.
    /// [member FlyerSettings.cover_mode] says what it does about a target under a roof.
    class FlyingChaser(Swoop);

    struct {
        /// How it attacks. Empty uses the defaults. It can be swapped or edited at any time.
        #[export]
        settings: Option<Gd<FlyerSettings>>,
    }

    impl {
        /// Whether it has taken up its place beside its target's shelter, with
        /// [constant FlyerSettings.COVER_WAIT_NEARBY].
        #[func]
        fn is_waiting(&self) -> bool {
            self.shared.brain.tactic.is_waiting()
        }
    }
}

impl Behaviour for FlyingChaser {
    const MUST_FLY: bool = true;

    fn prepare(&mut self, _: &Actor, _: Up) {
        self.shared.brain.tactic.settings =
            FlyerSettings::sanitized(self.settings.as_ref(), &self.node());
    }

    fn fault(&self) -> Option<String> {
        FlyerSettings::fault(self.settings.as_ref())
    }
}
