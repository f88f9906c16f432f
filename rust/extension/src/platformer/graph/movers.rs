//! How `NavGraph2D` keeps up with what moves.

use godot::classes::Engine;
use godot::prelude::*;

use super::NavGraph2D;
use crate::support::monitors::Stopwatch;
use crate::support::node_ref::NodeRef;
use crate::support::reentry::KeepAlive;
use crate::support::signals;

#[godot_api(secondary)]
impl NavGraph2D {
    /// The seconds that one cycle of `node` takes, or 0 while the graph has not learned it. `node` is
    /// the body, tile layer or hazard itself.
    #[func]
    fn get_motion_period(&self, node: Option<Gd<Node>>) -> f64 {
        node.and_then(|it| self.motion.period_of(it.instance_id()))
            .unwrap_or(0.0)
    }
}

impl NavGraph2D {
    /// Seconds: the longest cycle to learn, or zero for none.
    pub(super) fn longest_cycle(&self) -> f64 {
        if self.auto_learn_motion && self.auto_rebake {
            self.max_learn_period
        } else {
            0.0
        }
    }

    /// Has the watched nodes looked at when the next tick begins, so that the order of nodes does not matter.
    pub(super) fn await_tick(&mut self) {
        let is_needed = !self.awaits_tick
            && self.motion.is_watching()
            && godot::init::is_main_thread()
            && !Engine::singleton().is_editor_hint();
        let Some(tree) = is_needed.then(|| self.base().get_tree_or_null()).flatten() else {
            return;
        };
        self.awaits_tick = true;
        let graph = NodeRef::new(Some(&self.to_gd()));
        let listener = Callable::from_fn("NavGraph2D movers", move |_| {
            graph.get().into_iter().for_each(Self::begin_tick)
        });
        signals::connect_once(&tree, "physics_frame", &listener);
    }

    fn begin_tick(mut this: Gd<Self>) {
        let _alive = KeepAlive::new(this.instance_id());
        let learned = Self::emit_after(this.clone(), Self::look_at_movers);
        for node in learned
            .into_iter()
            .filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok())
        {
            this.emit_signal("motion_learned", vslice![node]);
        }
    }

    /// Gives the nodes that agents can use from now on.
    fn look_at_movers(&mut self) -> Vec<InstanceId> {
        let _stopwatch = Stopwatch::start();
        self.awaits_tick = false;
        let node = self.node();
        let delta = node.get_physics_process_delta_time();
        if node.is_inside_tree() && node.can_process() && delta.is_normal() && delta > 0.0 {
            let is_bake_due = self.motion.tick(delta, node.get_process_delta_time());
            if is_bake_due && self.auto_rebake && self.is_baked {
                self.rebake(self.timing());
            }
        }
        let terrain = self.cache.terrain().cloned();
        terrain.map_or(Vec::new(), |it| self.motion.take_learned(it.movers()))
    }
}
