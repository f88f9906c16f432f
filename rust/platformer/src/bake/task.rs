//! A [`Job`] in the background: on a thread, or in slices where none can be started.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use crate::support::workers::Workers;

use super::{Job, Outcome};

/// Chunks between a thread's looks at whether it is still wanted.
const BATCH: usize = 32;

/// Dropping it abandons the job, and waits for its thread to notice.
pub struct Task {
    /// The job, where there is no thread to have it.
    sliced: Option<Job>,
    thread: Option<JoinHandle<Option<Outcome>>>,
    is_cancelled: Arc<AtomicBool>,
    workers: Arc<Workers>,
}

impl Task {
    pub fn start(job: Job, workers: Arc<Workers>) -> Self {
        let mut task = Self {
            sliced: None,
            thread: None,
            is_cancelled: Arc::default(),
            workers,
        };
        // By a channel, so that the job comes back if the thread does not start.
        let (sender, receiver) = mpsc::channel::<Job>();
        let (is_cancelled, workers) = (task.is_cancelled.clone(), task.workers.clone());
        let work = move || {
            let mut job = receiver.recv().ok()?;
            while job.advance(BATCH, &workers) {
                if is_cancelled.load(Ordering::Relaxed) {
                    return None;
                }
            }
            Some(job.finish(&workers))
        };
        let spawn = move || {
            thread::Builder::new()
                .name("surefoot-job".into())
                .spawn(work)
                .ok()
        };
        task.thread = cfg!(feature = "threads").then(spawn).flatten();
        task.sliced = sender.send(job).err().map(|unsent| unsent.0);
        task
    }

    /// The outcome, once. Without a thread, it does one slice, and more while `has_time` says so.
    pub fn poll(&mut self, mut has_time: impl FnMut() -> bool) -> Option<Outcome> {
        if let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) {
            return Some(thread.join().ok().flatten().unwrap_or_default());
        }
        while self.sliced.as_mut()?.advance(1, &self.workers) {
            if !has_time() {
                return None;
            }
        }
        Some(self.sliced.take()?.finish(&self.workers))
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        // Its outcome is not wanted, and a panic in it has been printed.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
