//! `CustomBehaviour2D`.

use surefoot_platformer::enemy::{Command, Scripted};

use super::behaviour;
use super::behaviour_class::prelude::*;

behaviour_class! {
    /// An enemy whose way of fighting is your script.
    ///
    /// It detects, patrols, gives up and is stunned like the other behaviours, beside either kind of
    /// agent. Extend it and override [method _engage]:
    ///
    /// ```gdscript
    /// extends CustomBehaviour2D
    ///
    /// func _engage(target: Node2D, _delta: float) -> void:
    ///     get_agent().follow(target, 48.0)
    /// ```
    class CustomBehaviour2D(Scripted);

    struct {}

    impl {
        /// Runs on each physics tick while it has a target and is not stunned. Give the agent its orders
        /// here. If it is not overridden, the agent follows the target. It does not run while the enemy
        /// waits its turn ([member GroupSettings.max_attackers]), or makes for where it last saw the
        /// target ([member DetectionSettings.search_time]).
        #[func(virtual, gd_self)]
        fn engage(this: Gd<Self>, target: Gd<Node2D>, delta: f64) {
            let _ = delta;
            if let Some(mut agent) = AnyAgent::beside(&this.upcast(), false) {
                agent.execute(Command::Follow { target: target.instance_id().to_i64(), distance: 0.0 });
            }
        }

        /// Enters [constant STATE_ATTACK] and emits [signal attack_started]. It does nothing unless the
        /// state is [constant STATE_CHASE] and [method _engage] is being run. Emit [signal attack_hit]
        /// yourself when the attack lands.
        #[func]
        fn begin_attack(&mut self) {
            self.shared.brain.begin_attack();
            self.flush_outputs();
        }

        /// Goes back from [constant STATE_ATTACK] to [constant STATE_CHASE]. A stun or a lost target ends
        /// an attack too, so check [method get_state] after an `await`.
        #[func]
        fn end_attack(&mut self) {
            self.shared.brain.end_attack();
            self.flush_outputs();
        }

        /// The enabled behaviour under `body`, of any of the four classes, or null.
        #[func]
        fn find_active(body: Option<Gd<Node>>) -> Option<Gd<Node>> {
            body?.get_children().iter_shared().find(behaviour::is_active)
        }
    }
}

impl Behaviour for CustomBehaviour2D {
    fn act(&mut self, agent: &mut AnyAgent, delta: f64) {
        let is_held = self.is_stunned() || self.shared.brain.is_holding_back();
        if let Some(target) = self.current_target().filter(|_| !is_held) {
            let this = self.to_gd();
            self.call_out(|| agent.order(|_| Self::engage(this, target, delta)));
        }
    }
}
