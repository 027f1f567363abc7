//! Takes a set of starts to their maxima, a few passes at a time.

use super::model::Dataset;
use super::run::{Effort, Origin, Outcome, Run};
use crate::parallel;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::sync::{Arc, Mutex};

enum Job {
    Waiting(Origin),
    Running(Box<Run>),
}

/// A set of runs. Each depends on its origin, seed and stream alone, so neither threads nor pauses
/// change what it finds.
pub struct Runs {
    data: Arc<Dataset>,
    seed: u32,
    first_stream: u32,
    effort: Effort,
    queue: Mutex<VecDeque<(usize, Job)>>,
    outcomes: Vec<Option<Outcome>>,
}

impl Runs {
    /// The runs take consecutive random streams of the seed.
    pub fn new(
        data: Arc<Dataset>,
        origins: Vec<Origin>,
        seed: u32,
        first_stream: u32,
        effort: Effort,
    ) -> Self {
        let outcomes = vec![None; origins.len()];
        let queue = Mutex::new(origins.into_iter().map(Job::Waiting).enumerate().collect());
        Self { data, seed, first_stream, effort, queue, outcomes }
    }

    /// Makes at most this many passes, and returns how many runs have finished so far.
    pub fn step(&mut self, passes: usize) -> usize {
        let budget = AtomicIsize::new(passes as isize);
        for (index, outcome) in
            parallel::map(parallel::thread_count(), |_| self.work(&budget)).concat()
        {
            self.outcomes[index] = Some(outcome);
        }
        self.outcomes.iter().flatten().count()
    }

    /// The outcomes in the order of their origins, once every run has finished.
    pub fn outcomes(&self) -> Option<Vec<&Outcome>> {
        self.outcomes.iter().map(Option::as_ref).collect()
    }

    fn work(&self, budget: &AtomicIsize) -> Vec<(usize, Outcome)> {
        let queue = || self.queue.lock().expect("no run panics while it holds the queue");
        let mut finished = Vec::new();
        'jobs: while budget.load(Ordering::Relaxed) > 0 {
            let Some((index, job)) = queue().pop_front() else { break };
            let mut run = match job {
                Job::Running(run) => run,
                Job::Waiting(origin) => {
                    let stream = self.first_stream + index as u32;
                    Box::new(Run::new(&self.data, origin, self.seed, stream, self.effort))
                }
            };
            while budget.fetch_sub(1, Ordering::Relaxed) > 0 {
                // Once no run is waiting, idle threads help with the shards of the others.
                let spread = parallel::thread_count() > 1 && queue().is_empty();
                if let Some(outcome) = run.advance(&self.data, spread) {
                    finished.push((index, outcome));
                    continue 'jobs;
                }
            }
            queue().push_front((index, Job::Running(run)));
        }
        finished
    }
}
