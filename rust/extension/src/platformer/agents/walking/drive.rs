//! One physics tick of `NavAgent2D`: read the body, step the core, and apply the result.

use surefoot_platformer::Walker;
use surefoot_platformer::agent::{Map, Tick, WalkingAgent};
use surefoot_platformer::motor::StepContext;

use super::NavAgent2D;
use crate::platformer::agents::crowd::Frame;
use crate::platformer::agents::node::AgentNode;
use crate::platformer::graph::GraphStatus;
use crate::platformer::scene::DEFAULT_CELL_SIZE;

impl NavAgent2D {
    pub(super) fn move_body(&mut self, status: &GraphStatus, frame: Frame) {
        let (map, delta) = (map_of(status), frame.delta);
        let target = self.shared.target_in(frame);
        let feet = self.shared.feet_offset();
        let platforms = map
            .graph()
            .map(|graph| self.platforms(graph))
            .unwrap_or_default();
        let speed_multiplier = self.shared.speed_scale() * self.shared.core.shared_pace();
        let Some(motor) = &mut self.shared.motor else {
            return;
        };
        let graph = map.graph().map(|graph| &**graph);
        let fallback;
        let walker = match graph {
            Some(graph) => graph.walker(),
            None => {
                let spec = self
                    .binding
                    .handle
                    .as_ref()
                    .map(|handle| handle.spec.clone());
                fallback = Walker::without_graph(spec, DEFAULT_CELL_SIZE);
                &fallback
            }
        };
        let up = self.shared.core.up();
        let (feet_in_world, feet) = (feet, up.to_frame(feet));
        motor.configure(
            walker,
            up,
            graph.map_or(DEFAULT_CELL_SIZE, |it| it.terrain().cell_size()),
        );
        motor.find_deck(feet, graph, &platforms, delta);
        let mut tick = Tick {
            context: StepContext {
                dt: delta,
                walker,
                speed_multiplier,
                platforms: &platforms,
            },
            map,
            target,
        };
        let stance = &mut self.shared.stance;
        motor.is_crouched = stance.is_crouched();
        let mut body = motor.read(feet);
        if !body.feet.is_finite() || !body.velocity.is_finite() {
            motor.halt();
            self.shared.core.sit_out(delta);
            let message = "its body's position or velocity is not finite. Look for a division by zero in the script that sets it";
            return self.warn_once("body", message);
        } else if self.shared.core.awaits_hold(&body, &tick) {
            return self.shared.core.sit_out(delta);
        }
        for _ in 0..WalkingAgent::MAX_STEPS {
            let motion = self.shared.core.step(&body, &tick);
            if motion.crouches {
                stance.crouch(
                    motor.node(),
                    walker,
                    self.crouch_shape.as_ref(),
                    feet_in_world,
                );
            } else {
                stance.stand_if_room();
            }
            motor.is_crouched = stance.is_crouched();
            let after = motor.apply_unless_resting(&motion, &body, feet, frame, graph);
            self.shared.core.observe(body.feet, &motion, &after, &tick);
            body = after;
            tick.context.dt -= motion.duration;
            if tick.dt <= 0.0 || !self.shared.core.is_on_arc() {
                break;
            }
        }
    }
}

pub(super) fn map_of(state: &GraphStatus) -> Map<'_> {
    match state {
        GraphStatus::Ready(graph) => Map::Ready(graph),
        GraphStatus::Baking => Map::Baking,
        GraphStatus::Failed | GraphStatus::Abandoned => Map::Missing,
    }
}
