//! The notifications of `NavSwarm2D`, and its physics tick: find the graph, move, emit, draw.

use std::sync::Arc;

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use surefoot_platformer::agent::{Map, Tick};
use surefoot_platformer::geometry::{Aabb, Vec2};
use surefoot_platformer::motor::StepContext;
use surefoot_platformer::swarm::SwarmEvent;
use surefoot_platformer::{Graph, LinkKind, WalkerSpec};

use super::NavSwarm2D;
use crate::platformer::agents::setup::NO_GRAPH;
use crate::platformer::graph::registry::{self, BodilessUser};
use crate::platformer::graph::{
    GraphHandle, GraphStatus, GraphUser, LinkTracker, NavGraph2D, drawing,
};
use crate::platformer::resources::movement_profile::MovementProfile;
use crate::support::overlay::{Lines, Overlay};
use crate::support::reentry::Reentrant;
use crate::support::{monitors, tick_rate};

/// Seconds between two checks of the profile, the tick rate, the nearest graph and the target's shape.
const CHECK_INTERVAL: f64 = 0.25;
const MAX_DEBUG_BOXES: usize = 2000;

/// A swarm's hold on its graph.
#[derive(Default)]
pub(super) struct GraphBinding {
    handle: Option<Arc<GraphHandle>>,
    /// The one before, which the walkers keep to while that is baking.
    former: Option<Arc<GraphHandle>>,
    links: Arc<LinkTracker>,
    check_in: f64,
    presence: Option<BodilessUser>,
}

impl GraphBinding {
    pub fn check_soon(&mut self) {
        self.check_in = 0.0;
    }
}

#[godot_dyn]
impl GraphUser for NavSwarm2D {
    fn spec(&self, box_mask: u32) -> Option<WalkerSpec> {
        Some(WalkerSpec {
            profile: MovementProfile::checked(self.profile.as_ref(), &self.node())?,
            outline: None,
            crouch_outline: None,
            mask: box_mask,
            tick_rate: tick_rate::get(),
            up: Default::default(),
        })
    }

    fn is_for(&self, graph: &Gd<NavGraph2D>) -> bool {
        self.assigned_graph.get().is_none_or(|it| it == *graph)
    }
}

impl NavSwarm2D {
    pub(super) fn notice(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            CanvasItemNotification::ENTER_TREE => {
                self.binding.presence = Some(BodilessUser::new(self.base().instance_id()));
            }
            CanvasItemNotification::READY => {
                let is_in_game = !Engine::singleton().is_editor_hint();
                self.base_mut().set_physics_process_internal(is_in_game);
            }
            CanvasItemNotification::EXIT_TREE => {
                (self.binding, self.overlay) = (GraphBinding::default(), None);
            }
            CanvasItemNotification::DRAW => self.draw_walkers(),
            _ => {}
        }
    }

    fn tick(&mut self) {
        let dt = self.base().get_physics_process_delta_time();
        if !dt.is_normal() || dt < 0.0 {
            return;
        }
        let frame = Engine::singleton().get_physics_frames();
        let found = self.current_graph(dt);
        if let Some((handle, graph)) = &found {
            // A platform's script may run.
            let platforms = self.call_out(|| handle.platforms.now(graph.terrain(), dt));
            let _stopwatch = monitors::begin_ticks(frame);
            monitors::count_agent_ticks(self.core.len() as u64);
            self.core.step(&Tick {
                context: StepContext {
                    dt,
                    walker: graph.walker(),
                    speed_multiplier: 1.0,
                    platforms: &platforms,
                },
                map: Map::Ready(graph),
                target: self.followed.read(),
            });
        }
        self.emit_events();
        if self.base().is_inside_tree() {
            let _stopwatch = monitors::Stopwatch::start();
            self.fill_multimeshes();
            self.draw_debug(found.as_ref().map(|it| &*it.1));
        }
    }

    /// Handlers may add or remove any walker, or free the swarm.
    fn emit_events(&mut self) {
        let mut node = self.node();
        let (reached, fell) = (
            StringName::from("walker_reached"),
            StringName::from("walker_fell"),
        );
        for event in self.core.take_events() {
            let (signal, id) = match event {
                SwarmEvent::Reached(id) => (&reached, id),
                SwarmEvent::Fell(id) => (&fell, id),
            };
            if self.core.get(id).is_some() {
                self.call_out(|| node.emit_signal(signal, vslice![id as i64]));
            }
            if event == SwarmEvent::Fell(id) {
                self.core.remove(id);
            }
        }
    }

    /// Lets a tick pass, and gives the graph to move on with the links that are open to the walkers.
    fn current_graph(&mut self, dt: f64) -> Option<(Arc<GraphHandle>, Arc<Graph>)> {
        self.binding.check_in -= dt;
        let status = self.binding.handle.as_ref().map(|it| it.state());
        if self.binding.check_in <= 0.0 || matches!(status, Some(GraphStatus::Abandoned)) {
            self.binding.check_in = CHECK_INTERVAL;
            self.followed.measure(0, Default::default());
            let handle = self.find_handle();
            let old = std::mem::replace(&mut self.binding.handle, handle);
            self.binding.former = old
                .filter(|it| it.graph().is_some())
                .or(self.binding.former.take());
        }
        let binding = &mut self.binding;
        if !matches!(binding.handle.as_ref()?.state(), GraphStatus::Baking) {
            binding.former = None;
        }
        let handle = binding.former.as_ref().or(binding.handle.as_ref())?;
        let graph = (binding.links).lay_over(handle.graph()?, self.core.settings.layers);
        Some((handle.clone(), graph))
    }

    fn find_handle(&mut self) -> Option<Arc<GraphHandle>> {
        let assigned = self.assigned_graph.get().filter(|it| it.is_inside_tree());
        let Some(mut graph) = assigned.or_else(|| registry::nearest(&self.to_gd().upcast())) else {
            if !self.core.is_empty() {
                self.warn_once("graph", NO_GRAPH);
            }
            return None;
        };
        let (spec, node) = (self.spec(graph.bind().box_mask())?, self.node());
        self.binding.links = graph.bind().links().clone();
        Some(self.call_out(|| graph.bind_mut().handle_for(spec, &node, false)))
    }

    fn draw_debug(&mut self, graph: Option<&Graph>) {
        let Some(graph) = graph.filter(|_| self.debug_draw) else {
            self.overlay = None;
            return;
        };
        let mut lines = Lines::default();
        for (kind, track) in self.core.ways() {
            lines.add(&track, drawing::color(kind));
        }
        let size = graph.walker().size();
        for member in self.core.members().take(MAX_DEBUG_BOXES) {
            let middle = member.feet() - Vec2::Y * size.y / 2.0;
            let [a, b, c, d] = Aabb::at(middle).grown(size / 2.0).corners();
            lines.add(&[a, b, c, d, a], drawing::color(LinkKind::Walk));
        }
        let canvas = self.base().get_canvas();
        let overlay = self.overlay.get_or_insert_with(|| Overlay::new(canvas));
        overlay.clear();
        overlay.draw(&lines, -1.0);
    }
}
