//! A whole tick of a walker that has no physics body.

use std::sync::Arc;

use crate::agent::tick::Tick;
use crate::graph::Graph;
use crate::motor::{Body, KinematicMotor, State};

use super::WalkingAgent;

impl WalkingAgent {
    /// Planned ticks that one engine tick may fly, which bounds the work at a huge `time_scale`.
    pub const MAX_STEPS: usize = 32;

    /// Has a body that is new on a ladder hold on to it.
    pub(crate) fn hold_ladder(&mut self) {
        self.locomotion.follower.hold_ladder();
    }

    /// Whether it stands or hangs somewhere, and is in the middle of nothing.
    pub(crate) fn is_between_links(&self, body: &Body) -> bool {
        let follower = &self.locomotion.follower;
        follower.is_grounded(body)
            && !(follower.is_committed() || follower.is_crossing() || self.is_on_link())
            && self.state() != State::Riding
    }

    /// Steps, has `motor` carry out the motion, and observes, until the tick's time is used up.
    pub fn drive(&mut self, motor: &mut KinematicMotor, graph: &Arc<Graph>, mut tick: Tick) {
        for _ in 0..Self::MAX_STEPS {
            let before = motor.body;
            let motion = self.step(&before, &tick);
            let after = motor.apply_on(&motion, graph, &tick);
            self.observe(before.feet, &motion, &after, &tick);
            tick.context.dt -= motion.duration;
            if tick.dt <= 0.0 || !self.is_on_arc() {
                break;
            }
        }
    }
}
