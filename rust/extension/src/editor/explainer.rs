//! Works out in the background why one probe cannot reach the other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use surefoot_platformer::{Explanation, Question};

use crate::support::workers;

/// Dropping it abandons the question, and waits for its thread to notice.
pub struct Explainer {
    /// Until the thread has been started.
    question: Option<Question>,
    thread: Option<JoinHandle<Option<Explanation>>>,
    is_cancelled: Arc<AtomicBool>,
    pub answer: Option<Explanation>,
}

impl Explainer {
    pub fn new(question: Question) -> Self {
        Self {
            question: Some(question),
            thread: None,
            is_cancelled: Arc::default(),
            answer: None,
        }
    }

    /// Starts the work if that is yet to be done, and says whether it has just ended.
    pub fn advance(&mut self) -> bool {
        if let Some(question) = self.question.take() {
            let (is_cancelled, workers) = (self.is_cancelled.clone(), workers::get());
            let work = move || question.explain(&workers, &|| is_cancelled.load(Ordering::Relaxed));
            self.thread = thread::Builder::new()
                .name("surefoot-explain".into())
                .spawn(work)
                .ok();
        }
        let Some(thread) = self.thread.take_if(|it| it.is_finished()) else {
            return false;
        };
        self.answer = thread.join().ok().flatten();
        true
    }
}

impl Drop for Explainer {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        // Its answer is not wanted, and a panic in it has been printed.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
