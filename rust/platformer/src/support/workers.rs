//! The threads that bake. They are our own rather than rayon's global pool, which never ends and so
//! would keep the library from being unloaded.

#[cfg(feature = "threads")]
use std::thread::JoinHandle;

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// The default has no threads and works on the caller's. Dropping it waits for the threads to end.
#[derive(Default)]
pub struct Workers {
    #[cfg(feature = "threads")]
    pool: Option<(rayon::ThreadPool, Vec<JoinHandle<()>>)>,
    /// Makes every piece of work panic, for the tests of what a fault in the bake leads to.
    #[cfg(any(test, feature = "faults"))]
    pub is_faulty: std::sync::atomic::AtomicBool,
}

impl Workers {
    /// Where threads are not built in or cannot be started, there are none.
    #[cfg_attr(not(feature = "threads"), expect(unused_variables))]
    pub fn new(threads: usize) -> Self {
        Self {
            #[cfg(feature = "threads")]
            pool: start(threads),
            #[cfg(any(test, feature = "faults"))]
            is_faulty: false.into(),
        }
    }

    /// `work` applied to each item, with the results in the items' order.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        #[cfg(any(test, feature = "faults"))]
        let work = |item: &T| {
            if self.is_faulty.load(std::sync::atomic::Ordering::Relaxed) {
                std::panic::resume_unwind(Box::new("a test's fault"));
            }
            work(item)
        };
        #[cfg(feature = "threads")]
        if let (Some((pool, _)), [_, _, ..]) = (&self.pool, items) {
            return pool.install(|| items.par_iter().with_max_len(1).map(&work).collect());
        }
        items.iter().map(work).collect()
    }
}

#[cfg(feature = "threads")]
impl Drop for Workers {
    fn drop(&mut self) {
        if let Some((pool, threads)) = self.pool.take() {
            drop(pool);
            for thread in threads {
                // A worker's panic has already reached whoever gave it the job.
                let _ = thread.join();
            }
        }
    }
}

#[cfg(feature = "threads")]
fn start(count: usize) -> Option<(rayon::ThreadPool, Vec<JoinHandle<()>>)> {
    let mut threads = Vec::new();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(count.max(1))
        .spawn_handler(|worker| {
            let builder = std::thread::Builder::new().name("surefoot-bake".into());
            threads.push(builder.spawn(|| worker.run())?);
            Ok(())
        })
        .build()
        .ok()?;
    Some((pool, threads))
}
