use crate::Reply;
use crate::handles::{self, Handle};
use latentkit_core::jobs::{Job, Jobs};
use latentkit_core::parallel::with_threads;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

wire! {
    pub struct Budget {
        jobs: Handle,
        steps: usize,
        threads: usize,
    }

    pub struct SoFar<T> {
        finished: usize,
        /// Rounds of work so far, where the jobs count them.
        rounds: usize,
        /// Given once all have finished.
        outcomes: Option<Vec<T>>,
    }
}

pub fn hold<T: Send + 'static>(
    jobs: impl IntoIterator<Item = Job<T>>,
    rounds: Arc<AtomicUsize>,
) -> Handle {
    handles::hold((Jobs::new(jobs), rounds))
}

/// Advances jobs that yield a `T`, which crosses the boundary as a `W`.
pub fn step<T: Send + 'static, W: From<T>>(
    Budget { jobs, steps, threads }: Budget,
) -> Reply<SoFar<W>> {
    handles::with(jobs, |(jobs, rounds): &mut (Jobs<T>, Arc<AtomicUsize>)| {
        let outcomes = with_threads(threads, || jobs.step(steps));
        SoFar {
            finished: outcomes.as_ref().map_or(jobs.finished(), Vec::len),
            rounds: rounds.load(Ordering::Relaxed),
            outcomes: outcomes.map(|outcomes| outcomes.into_iter().map(Into::into).collect()),
        }
    })
}
