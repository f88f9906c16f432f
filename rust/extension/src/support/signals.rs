//! Connects closures to signals, for code that runs in the editor too.
//!
//! There, godot-rust notes each connection of its own making, and warns about hot reloading when
//! the editor quits. This library is not reloadable, so these go through the engine's method.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

pub fn connect<T: Inherits<Object>>(object: &Gd<T>, signal: &str, listener: &Callable) {
    let mut object = object.clone().upcast::<Object>();
    object.call("connect", vslice![signal, *listener]);
}

pub fn connect_once<T: Inherits<Object>>(object: &Gd<T>, signal: &str, listener: &Callable) {
    let mut object = object.clone().upcast::<Object>();
    object.call(
        "connect",
        vslice![signal, *listener, ConnectFlags::ONE_SHOT],
    );
}

/// Connects `listener` for as long as `object` lives.
pub fn on<T: Inherits<Object>>(
    object: &Gd<T>,
    signal: &'static str,
    listener: impl FnMut(&[&Variant]) + 'static,
) {
    connect(object, signal, &Callable::from_fn(signal, listener));
}

/// A callable that any of the engine's threads may call, if it has threads.
pub fn for_any_thread(
    name: &'static str,
    listener: impl FnMut(&[&Variant]) + Send + Sync + 'static,
) -> Callable {
    #[cfg(feature = "engine-threads")]
    return Callable::from_sync_fn(name, listener);
    #[cfg(not(feature = "engine-threads"))]
    Callable::from_fn(name, listener)
}

/// Tells whether a signal has been emitted since it was made.
pub struct Latch {
    is_set: Arc<AtomicBool>,
    object: InstanceId,
    signal: &'static str,
    listener: Callable,
}

impl Latch {
    pub fn on<T: Inherits<Object>>(object: &Gd<T>, signal: &'static str) -> Self {
        let is_set = Arc::new(AtomicBool::new(false));
        let flag = is_set.clone();
        let listener = for_any_thread(signal, move |_| flag.store(true, Ordering::Relaxed));
        connect(object, signal, &listener);
        Self {
            is_set,
            object: object.instance_id(),
            signal,
            listener,
        }
    }

    pub fn is_set(&self) -> bool {
        self.is_set.load(Ordering::Relaxed)
    }
}

impl Drop for Latch {
    fn drop(&mut self) {
        if let Ok(mut object) = Gd::<Object>::try_from_instance_id(self.object) {
            object.disconnect(self.signal, &self.listener);
        }
    }
}
