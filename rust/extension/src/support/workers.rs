//! The one set of bake threads, started on first use and joined before the library is unloaded.

use std::sync::{Arc, Mutex, PoisonError};

use surefoot_platformer::Workers;

/// More would take cores from the game for little gain.
const MAX_THREADS: usize = 8;

static WORKERS: Mutex<Option<Arc<Workers>>> = Mutex::new(None);

pub fn get() -> Arc<Workers> {
    let mut workers = WORKERS.lock().unwrap_or_else(PoisonError::into_inner);
    let start = || {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Arc::new(Workers::new(cores.min(MAX_THREADS)))
    };
    workers.get_or_insert_with(start).clone()
}

pub fn shut_down() {
    WORKERS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take();
}
