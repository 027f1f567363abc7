//! Threads, where the target has them. Results always come back in the order of their indices.

pub use target::{map_items, thread_count, with_threads};

pub fn map<T: Send>(count: usize, task: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    map_items((0..count).collect(), task)
}

/// Runs `work` so that `map` inside it stays on this thread, unless `spread` is set.
pub fn spreading<T>(spread: bool, work: impl FnOnce() -> T) -> T {
    let before = CONFINED.replace(!spread);
    let result = work();
    CONFINED.set(before);
    result
}

/// Whether `map` would use other threads here.
pub fn is_spread() -> bool {
    thread_count() > 1 && !CONFINED.get()
}

thread_local! {
    static CONFINED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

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

    pub fn map_items<I: Send, T: Send>(
        items: Vec<I>,
        task: impl Fn(I) -> T + Send + Sync,
    ) -> Vec<T> {
        if items.len() == 1 || !super::is_spread() {
            return items.into_iter().map(task).collect();
        }
        items.into_par_iter().with_max_len(1).map(task).collect()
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

    pub fn map_items<I, T>(items: Vec<I>, task: impl Fn(I) -> T) -> Vec<T> {
        items.into_iter().map(task).collect()
    }
}
