//! Threads, where the target has them. Results always come back in the order of their indices.

pub use target::{map, thread_count, with_threads};

#[cfg(not(target_family = "wasm"))]
mod target {
    use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
    use std::sync::{Arc, Mutex};

    static LAST_POOL: Mutex<Option<Arc<ThreadPool>>> = Mutex::new(None);

    /// Runs `work` so that `map` inside it uses this many threads.
    pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
        if threads <= 1 {
            return work();
        }
        let pool = {
            let mut last = LAST_POOL.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            last.take_if(|pool| pool.current_num_threads() != threads);
            let start = || ThreadPoolBuilder::new().num_threads(threads).build();
            Arc::clone(last.get_or_insert_with(|| Arc::new(start().expect("threads can start"))))
        };
        pool.install(work)
    }

    pub fn thread_count() -> usize {
        rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
    }

    pub fn map<T: Send>(count: usize, task: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
        if count == 1 || thread_count() == 1 {
            return (0..count).map(task).collect();
        }
        (0..count).into_par_iter().with_max_len(1).map(task).collect()
    }
}

#[cfg(target_family = "wasm")]
mod target {
    pub fn with_threads<T>(_threads: usize, work: impl FnOnce() -> T) -> T {
        work()
    }

    pub fn thread_count() -> usize {
        1
    }

    pub fn map<T>(count: usize, task: impl Fn(usize) -> T) -> Vec<T> {
        (0..count).map(task).collect()
    }
}
