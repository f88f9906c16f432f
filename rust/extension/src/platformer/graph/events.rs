//! How `NavGraph2D` emits `baked` and calls its callbacks. It holds no borrow meanwhile, so that a game which
//! awaits a bake can do anything next, even free the level.

use godot::init::is_main_thread;
use godot::prelude::*;

use super::NavGraph2D;
use crate::support::node_ref::NodeRef;
use crate::support::reentry::KeepAlive;
use crate::support::signals;

/// The `baked` signal and the callbacks that are waiting for a bake to end.
#[derive(Default)]
pub struct BakeEvents {
    pub callbacks: Vec<Callable>,
    pub is_due: bool,
    is_emitting: bool,
    awaits_frame: bool,
}

impl NavGraph2D {
    /// Does `work`, and then emits `baked` and calls the callbacks if the newest bake has ended.
    pub(super) fn emit_after<R>(mut this: Gd<Self>, work: impl FnOnce(&mut Self) -> R) -> R {
        let _alive = KeepAlive::new(this.instance_id());
        let result = work(&mut this.bind_mut());
        this.bind_mut().await_tick();
        let Some(callbacks) = this.bind_mut().begin_emitting() else {
            return result;
        };
        this.emit_signal("baked", &[]);
        for callback in callbacks.iter().filter(|it| it.is_valid()) {
            callback.call(&[]);
        }
        this.bind_mut().events.is_emitting = false;
        result
    }

    /// Polls the bake on the next frame. It uses the tree's signal, which also comes while the game is paused.
    pub(super) fn await_frame(&mut self) {
        let Some(tree) = self
            .base()
            .get_tree_or_null()
            .filter(|_| !self.events.awaits_frame && is_main_thread())
        else {
            return;
        };
        self.events.awaits_frame = true;
        let resume = self.callable(|graph| {
            graph.events.awaits_frame = false;
            graph.cache.poll();
            graph.report();
        });
        signals::connect_once(&tree, "process_frame", &resume);
    }

    /// A callable that does `work` and emits what is due. It does nothing once the graph is freed.
    pub(super) fn callable(&self, work: fn(&mut Self)) -> Callable {
        let graph = NodeRef::new(Some(&self.to_gd()));
        Callable::from_fn("NavGraph2D bake", move |_| {
            if let Some(graph) = graph.get() {
                Self::emit_after(graph, work);
            }
        })
    }

    fn begin_emitting(&mut self) -> Option<Vec<Callable>> {
        if !is_main_thread() {
            return None;
        }
        let has_ended = self.events.is_due && !self.cache.is_baking();
        self.is_baked |= has_ended;
        // A handler that bakes again hears of that on the next frame, and so cannot recurse.
        if self.cache.is_baking() || self.events.is_emitting {
            self.await_frame();
            return None;
        }
        has_ended.then(|| {
            (self.events.is_due, self.events.is_emitting) = (false, true);
            self.redraw();
            std::mem::take(&mut self.events.callbacks)
        })
    }
}
