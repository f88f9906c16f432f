//! Lets the game's code run in the middle of one of our methods, and call or free the node.
//!
//! godot-rust aborts the process if an object is destroyed while one of its methods is running. So
//! a node that is freed while it has a [`KeepAlive`] cancels the last step of that. The engine still
//! takes it out of the tree and frees its children at once. What is left emits no more signals, and
//! is destroyed with the next deferred calls, before the frame ends.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::ClassDb;
use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

thread_local! {
    /// The nodes that have a [`KeepAlive`] on this thread's stack.
    static RUNNING: RefCell<Vec<InstanceId>> = const { RefCell::new(Vec::new()) };
}

/// The nodes that the game has freed, and that are not yet destroyed.
static FREED: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

/// Puts off the destruction of a node whose class calls [`Reentrant::begin_notification`].
#[must_use = "it protects the node only until it is dropped"]
pub struct KeepAlive(InstanceId);

/// What a node needs in order to run the game's code: signal handlers, callbacks and script hooks.
pub trait Reentrant: WithBaseField {
    /// The first line of every `on_notification`. Hold the result until that returns.
    fn begin_notification(&mut self, what: impl Into<i32>) -> Option<KeepAlive>;

    /// Hold the result while emitting typed signals from a method that a script can call.
    fn keep_alive(&self) -> KeepAlive;

    /// Runs `work`, in which the game may call this node or free it. Afterwards the node may be
    /// outside the tree, and any other node may be gone.
    fn call_out<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let _alive = self.keep_alive();
        let _reentrant = self.base_mut();
        work()
    }
}

impl<T: WithBaseField<Base: Inherits<Node>>> Reentrant for T {
    fn begin_notification(&mut self, what: impl Into<i32>) -> Option<KeepAlive> {
        match NodeNotification::from(what.into()) {
            // The base object cannot be used yet.
            NodeNotification::POSTINITIALIZE => None,
            NodeNotification::PREDELETE => {
                let id = self.base().instance_id_unchecked();
                if RUNNING.with_borrow(|running| running.contains(&id)) {
                    self.call_out(|| postpone_free(Gd::from_instance_id(id)));
                }
                None
            }
            _ => Some(self.keep_alive()),
        }
    }

    fn keep_alive(&self) -> KeepAlive {
        KeepAlive::new(self.base().instance_id_unchecked())
    }
}

impl KeepAlive {
    pub fn new(node: InstanceId) -> Self {
        RUNNING.with_borrow_mut(|running| running.push(node));
        Self(node)
    }
}

impl Drop for KeepAlive {
    fn drop(&mut self) {
        RUNNING.with_borrow_mut(|running| {
            if let Some(index) = running.iter().rposition(|id| *id == self.0) {
                running.remove(index);
            }
        });
    }
}

/// Whether the game has freed `node`, which lives on only until its running methods have returned.
pub fn is_freed(node: InstanceId) -> bool {
    freed().contains(&node)
}

fn postpone_free(mut node: Gd<Node>) {
    node.cancel_free();
    let id = node.instance_id();
    if is_freed(id) {
        return;
    }
    freed().push(id);
    disconnect_own_signals(&mut node);
    // So that a script which still holds the node can tell that it is going.
    node.queue_free();
    let destroy = Callable::from_fn("Surefoot free", move |_| {
        if let Ok(mut node) = Gd::<Node>::try_from_instance_id(id) {
            // Its script has had NOTIFICATION_PREDELETE, and must not get it twice.
            node.set_script(Gd::null_arg());
            node.free();
        }
        freed().retain(|other| *other != id);
    });
    destroy.call_deferred(&[]);
}

/// The signals of the engine's classes stay connected, since `tree_exited` may be yet to come.
fn disconnect_own_signals(node: &mut Gd<Node>) {
    let signals = ClassDb::singleton()
        .class_get_signal_list_ex(&StringName::from(&node.get_class()))
        .no_inheritance(true)
        .done();
    for signal in signals.iter_shared() {
        let name: StringName = signal.at("name").try_to_relaxed().unwrap_or_default();
        for connection in node.get_signal_connection_list(&name).iter_shared() {
            let listener: Callable = connection.at("callable").to();
            // A connection with CONNECT_REFERENCE_COUNTED may have been made several times.
            while node.is_connected(&name, &listener) {
                node.disconnect(&name, &listener);
            }
        }
    }
}

fn freed() -> MutexGuard<'static, Vec<InstanceId>> {
    FREED.lock().unwrap_or_else(PoisonError::into_inner)
}
