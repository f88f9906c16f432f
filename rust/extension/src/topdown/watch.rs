use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;

/// Tells, with no engine call, whether a signal has been emitted.
pub struct Watch {
    object: Gd<Object>,
    signal: &'static str,
    callable: Callable,
    has_changed: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(mut object: Gd<Object>, signal: &'static str) -> Self {
        let has_changed = Arc::new(AtomicBool::new(false));
        let flag = has_changed.clone();
        let callable = crate::support::signals::for_any_thread("watch", move |_| {
            flag.store(true, Ordering::Relaxed)
        });
        object.connect(signal, &callable);
        Self {
            object,
            signal,
            callable,
            has_changed,
        }
    }

    pub fn has_changed(&self) -> bool {
        self.has_changed.load(Ordering::Relaxed)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if self.object.is_instance_valid() && self.object.is_connected(self.signal, &self.callable)
        {
            self.object.disconnect(self.signal, &self.callable);
        }
    }
}
