//! Independent pieces of work that can pause. Neither threads nor pauses change what a job finds.

use crate::parallel;
use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, Ordering};

type Advance<T> = Box<dyn FnMut() -> Option<T> + Send>;

pub enum Job<T> {
    /// Holds next to no memory yet.
    Waiting(Box<dyn FnOnce() -> Advance<T> + Send>),
    Running(Advance<T>),
}

impl<T> Job<T> {
    /// `begin` returns a function that does one small step, and gives the result after the last.
    pub fn new<A>(begin: impl FnOnce() -> A + Send + 'static) -> Self
    where
        A: FnMut() -> Option<T> + Send + 'static,
    {
        Self::Waiting(Box::new(|| Box::new(begin())))
    }
}

pub struct Jobs<T> {
    queue: Mutex<VecDeque<(usize, Job<T>)>>,
    results: Vec<Option<T>>,
}

impl<T: Send> Jobs<T> {
    pub fn new(jobs: impl IntoIterator<Item = Job<T>>) -> Self {
        let queue: VecDeque<_> = jobs.into_iter().enumerate().collect();
        Self { results: queue.iter().map(|_| None).collect(), queue: Mutex::new(queue) }
    }

    /// Makes at most this many steps. Returns the results, in order, once every job has finished.
    pub fn step(&mut self, steps: usize) -> Option<Vec<T>> {
        let (budget, queue) = (AtomicIsize::new(steps as isize), &self.queue);
        let workers = parallel::thread_count().min(self.results.len() - self.finished());
        for (index, result) in
            parallel::map(workers, |_| work(queue, &budget)).into_iter().flatten()
        {
            self.results[index] = Some(result);
        }
        (self.finished() == self.results.len())
            .then(|| self.results.iter_mut().flat_map(Option::take).collect())
    }

    pub fn finished(&self) -> usize {
        self.results.iter().flatten().count()
    }
}

fn work<T>(queue: &Mutex<VecDeque<(usize, Job<T>)>>, budget: &AtomicIsize) -> Vec<(usize, T)> {
    let queue = || queue.lock().expect("no job panics while it holds the queue");
    let mut finished = Vec::new();
    'jobs: while budget.load(Ordering::Relaxed) > 0 {
        let Some((index, job)) = queue().pop_front() else { break };
        // Once no job is waiting, idle threads help with the parts of the others.
        let is_last = || queue().is_empty();
        let mut advance = match job {
            Job::Running(advance) => advance,
            Job::Waiting(begin) => parallel::spreading(is_last(), begin),
        };
        while budget.fetch_sub(1, Ordering::Relaxed) > 0 {
            if let Some(result) = parallel::spreading(is_last(), &mut advance) {
                finished.push((index, result));
                continue 'jobs;
            }
        }
        queue().push_front((index, Job::Running(advance)));
    }
    finished
}
