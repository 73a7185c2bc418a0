//! A job's threads.
//!
//! A forked child, such as a worker of Python's `multiprocessing`, has a copy of its parent's pool and none of its
//! threads. Work sent to that copy would wait for ever, so a pool knows which process started it.

use std::process;
use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The threads and their process. They are absent before first use, and `None` where one thread does the work.
#[derive(Default)]
pub(super) struct Pool(OnceLock<Option<(ThreadPool, u32)>>);

impl Pool {
    pub fn get(&self, threads: impl FnOnce() -> usize) -> Option<&ThreadPool> {
        let start = || match threads() {
            ..=1 => None,
            threads => Some((ThreadPoolBuilder::new().num_threads(threads).build().ok()?, process::id())),
        };
        let (pool, owner) = self.0.get_or_init(start).as_ref()?;
        (*owner == process::id()).then_some(pool)
    }

    pub fn renew_after_fork(&mut self) {
        if matches!(self.0.get(), Some(Some((_, owner))) if *owner != process::id()) {
            // To drop it would take locks that the parent's threads may have held.
            std::mem::forget(self.0.take());
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.renew_after_fork();
    }
}
