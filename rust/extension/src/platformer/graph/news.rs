//! Whom `NavGraph2D` tells of a bake, and when. It holds no borrow meanwhile, so that a game which
//! awaits a bake can do anything next, even free the level.

use godot::init::is_main_thread;
use godot::prelude::*;

use super::NavGraph2D;
use crate::support::node_ref::NodeRef;
use crate::support::reentry::KeepAlive;
use crate::support::signals;

#[derive(Default)]
pub struct News {
    pub callbacks: Vec<Callable>,
    pub is_due: bool,
    is_being_told: bool,
    awaits_frame: bool,
}

impl NavGraph2D {
    /// Does `work`, and then emits `baked` and calls the callbacks if the newest bake has ended.
    pub(super) fn tell_after<R>(mut this: Gd<Self>, work: impl FnOnce(&mut Self) -> R) -> R {
        let _alive = KeepAlive::new(this.instance_id());
        let result = work(&mut this.bind_mut());
        let Some(callbacks) = this.bind_mut().begin_telling() else {
            return result;
        };
        this.emit_signal("baked", &[]);
        for callback in callbacks.iter().filter(|it| it.is_valid()) {
            callback.call(&[]);
        }
        this.bind_mut().news.is_being_told = false;
        result
    }

    /// By the tree's signal, which goes on while a loading screen has the game paused.
    pub(super) fn await_frame(&mut self) {
        let Some(tree) = self
            .base()
            .get_tree_or_null()
            .filter(|_| !self.news.awaits_frame && is_main_thread())
        else {
            return;
        };
        self.news.awaits_frame = true;
        let resume = self.callable(|graph| {
            graph.news.awaits_frame = false;
            graph.library.poll();
            graph.report();
        });
        signals::connect_once(&tree, "process_frame", &resume);
    }

    /// Does nothing once the graph has been freed.
    pub(super) fn callable(&self, work: fn(&mut Self)) -> Callable {
        let graph = NodeRef::new(Some(&self.to_gd()));
        Callable::from_fn("NavGraph2D bake", move |_| {
            if let Some(graph) = graph.get() {
                Self::tell_after(graph, work);
            }
        })
    }

    fn begin_telling(&mut self) -> Option<Vec<Callable>> {
        if !is_main_thread() {
            return None;
        }
        let has_ended = self.news.is_due && !self.library.is_baking();
        self.is_baked |= has_ended;
        // A handler that bakes again hears of that on the next frame, and so cannot recurse.
        if self.library.is_baking() || self.news.is_being_told {
            self.await_frame();
            return None;
        }
        has_ended.then(|| {
            (self.news.is_due, self.news.is_being_told) = (false, true);
            self.redraw();
            std::mem::take(&mut self.news.callbacks)
        })
    }
}
