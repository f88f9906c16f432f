//! One physics tick of a `NavAgent2D` whose parent is no physics body.

use surefoot_platformer::agent::{Map, Tick};
use surefoot_platformer::geometry::Vec2;
use surefoot_platformer::motor::{KinematicMotor, StepContext};

use super::NavAgent2D;
use crate::platformer::agents::crowd::Frame;
use crate::platformer::agents::node::{AgentNode, BodilessMotor};
use crate::platformer::agents::setup::NOWHERE;
use crate::platformer::graph::GraphStatus;

impl BodilessMotor for KinematicMotor {
    fn push(&mut self, velocity: Vec2) {
        self.body.velocity = velocity;
    }
}

impl NavAgent2D {
    /// With no graph it has nothing to stand on, and so stays where it is.
    pub(super) fn move_bodiless(&mut self, status: &GraphStatus, frame: Frame) {
        let GraphStatus::Ready(graph) = status else {
            let is_baking = matches!(status, GraphStatus::Baking);
            return self.shared.stand_by(frame.delta, is_baking);
        };
        let platforms = self.platforms(graph);
        let offset = self.shared.feet_offset();
        let speed_multiplier = self.shared.speed_scale() * self.shared.core.shared_pace();
        let target = self.shared.target_in(frame);
        let Some(node) = &mut self.shared.bodiless else {
            return;
        };
        let (feet, has_been_moved) = node.read(offset);
        if !feet.is_finite() {
            self.shared.core.sit_out(frame.delta);
            return self.warn_once("body", NOWHERE);
        } else if has_been_moved {
            node.motor.place(feet);
        }
        let tick = Tick {
            context: StepContext {
                dt: frame.delta,
                walker: graph.walker(),
                speed_multiplier,
                platforms: &platforms,
            },
            map: Map::Ready(graph),
            target,
        };
        self.shared.core.drive(&mut node.motor, graph, tick);
        node.write(node.motor.body.feet, offset);
    }
}
