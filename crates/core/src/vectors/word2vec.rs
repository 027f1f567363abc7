//! Skip-gram with negative sampling (Mikolov et al. 2013). It runs on one thread, so that a seed
//! always gives the same vectors.

use crate::jobs::Job;
use crate::random::{self, Random};
use crate::simd::{TARGETS, TopicRows, Window, learn_window};
use rand::{RngExt, seq::SliceRandom};
use rand_distr::{Distribution, weighted::WeightedAliasIndex};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const RATES: [f32; 2] = [0.025, 0.0001];
/// Words more frequent than this are skipped some of the time.
const COMMON_SHARE: f64 = 1e-3;
/// A longer document is learned in parts, so that a step is always short.
const LONGEST_PART: usize = 2000;

/// Documents as their words in order.
#[derive(Default)]
pub struct Sequences {
    pub ends: Vec<u32>,
    pub words: Vec<u32>,
}

pub struct Training {
    pub sequences: Sequences,
    /// Whether the order within a document means nothing, so that it is drawn anew in each pass.
    pub are_bags: bool,
    pub words: usize,
    pub dimensions: usize,
    pub window: u32,
    pub passes: usize,
    pub seed: u32,
}

struct Learner {
    training: Training,
    inputs: TopicRows,
    outputs: TopicRows,
    negatives: WeightedAliasIndex<f32>,
    /// By word, the chance that a mention is used.
    chances: Vec<f32>,
    random: Random,
    tokens_done: usize,
}

impl Learner {
    fn new(training: Training) -> Self {
        let mut random = random::stream(training.seed, 0);
        let mut counts = vec![0.0; training.words];
        training.sequences.words.iter().for_each(|&word| counts[word as usize] += 1.0);
        let common = COMMON_SHARE * training.sequences.words.len() as f64;
        let chances = counts
            .iter()
            .map(|count| (((count / common).sqrt() + 1.0) * common / count) as f32)
            .collect();
        let weights = counts.iter().map(|&count| libm::pow(count, 0.75) as f32).collect();
        let mut inputs = TopicRows::zeros(training.words, training.dimensions);
        // A word that never occurs keeps a vector of zeros, which stands for none.
        for (row, _) in inputs.rows_mut().zip(&counts).filter(|&(_, &count)| count > 0.0) {
            row.fill_with(|| (2.0 * random.random::<f32>() - 1.0) / training.dimensions as f32);
        }
        Self {
            outputs: TopicRows::zeros(training.words, training.dimensions),
            negatives: WeightedAliasIndex::new(weights).expect("the corpus has words"),
            training,
            inputs,
            chances,
            random,
            tokens_done: 0,
        }
    }

    fn learn(&mut self, part: std::ops::Range<usize>) {
        let Self { training, random, .. } = self;
        let progress = self.tokens_done as f32
            / (training.passes as f32 * training.sequences.words.len() as f32);
        let rate = RATES[0] + (RATES[1] - RATES[0]) * progress.min(1.0);
        self.tokens_done = self.tokens_done.saturating_add(part.len());
        let mut kept = training.sequences.words[part].to_vec();
        kept.retain(|&word| random.random::<f32>() < self.chances[word as usize]);
        if training.are_bags {
            kept.shuffle(random);
        }
        let (mut contexts, mut steps) = (Vec::new(), Vec::new());
        for (place, &centre) in kept.iter().enumerate() {
            let reach = random.random_range(1..=training.window) as usize;
            contexts.clear();
            contexts.extend(&kept[place.saturating_sub(reach)..place]);
            contexts.extend(&kept[place + 1..kept.len().min(place + 1 + reach)]);
            let mut targets = [centre; TARGETS];
            targets[1..].fill_with(|| self.negatives.sample(random) as u32);
            learn_window(
                &mut self.inputs,
                &mut self.outputs,
                &Window { contexts: &contexts, targets, rate },
                &mut steps,
            );
        }
    }
}

impl Training {
    /// Gives each word's vector. `rounds` counts the passes.
    pub fn job(self, rounds: Arc<AtomicUsize>) -> Job<TopicRows> {
        Job::new(move || {
            let ends = self.sequences.ends.iter().map(|&end| end as usize);
            let cut = |(start, end): (usize, usize)| {
                (start..end)
                    .step_by(LONGEST_PART)
                    .map(move |from| from..end.min(from + LONGEST_PART))
            };
            let mut parts =
                Vec::from_iter(std::iter::once(0).chain(ends.clone()).zip(ends).flat_map(cut));
            let (mut learner, mut next, mut passes) = (Learner::new(self), 0, 0);
            move || {
                // A corpus that is sorted by date or subject would otherwise end on its last one.
                if next == 0 {
                    parts.shuffle(&mut learner.random);
                }
                learner.learn(parts[next].clone());
                next = (next + 1) % parts.len();
                passes += usize::from(next == 0);
                rounds.store(passes, Ordering::Relaxed);
                (passes == learner.training.passes).then(|| learner.inputs.clone())
            }
        })
    }
}
