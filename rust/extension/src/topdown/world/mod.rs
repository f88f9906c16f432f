//! What the units of one world share. It lasts for as long as one of them uses it.

mod crowd;
mod map;
mod polygons;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

pub use crowd::Membership;
use godot::prelude::*;
pub use map::{Ground, Lag, MapCopy};

/// Evaluates `$work` with `$server` as the navigation server of a dimension.
macro_rules! on_server {
    ($dimension:expr, $server:ident => $work:expr) => {
        match $dimension {
            $crate::topdown::convert::Dimension::Two => {
                let $server = godot::classes::NavigationServer2D::singleton();
                $work
            }
            $crate::topdown::convert::Dimension::Three => {
                let $server = godot::classes::NavigationServer3D::singleton();
                $work
            }
        }
    };
}

pub(super) use on_server;

/// A handle to something shared. No script may run while it is locked.
pub struct Shared<T>(Arc<Mutex<T>>);

/// The shared things of one kind, by the engine's id of what they belong to.
struct Registry<T>(Mutex<Vec<(Rid, Weak<Mutex<T>>)>>);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Shared<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Registry<T> {
    const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn get(&self, key: Rid, make: impl FnOnce() -> T) -> Shared<T> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|it| it.1.strong_count() > 0);
        let found = all
            .iter()
            .find(|it| it.0 == key)
            .and_then(|it| it.1.upgrade());
        Shared(found.unwrap_or_else(|| {
            let made = Arc::new(Mutex::new(make()));
            all.push((key, Arc::downgrade(&made)));
            made
        }))
    }
}
