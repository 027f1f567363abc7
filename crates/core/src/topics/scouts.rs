//! Short fits to random parts of a corpus, whose consensus starts the real fit.
//!
//! One fit ends in whichever of many near-equal optima its seed leads to. The topics that many
//! fits agree on depend far less on the seed, and on which documents happen to be there.

use super::batch::{BatchFit, Suggestion};
use super::{Bags, Priors, consensus};
use crate::jobs::{Job, Jobs};
use crate::parallel;
use crate::random::{self, Random};
use rand::{RngExt, seq::IndexedRandom};
use std::sync::Arc;

/// Fewer than this could not outvote a mistake.
const LEAST_SCOUTS: usize = 4;
const MOST_SCOUTS: usize = 44;
/// With more passes or a larger α, scouts agree to spend a topic on common words and merge two others.
const PASSES: usize = 8;
/// Among more topics than this they do so sooner, and get fewer passes.
const MANY_TOPICS: usize = 20;
const PASSES_FOR_MANY_TOPICS: usize = 6;
const MOST_ALPHA: f64 = 0.15;
/// Larger than is usually learned, which makes scouts slower to freeze.
const TOTAL_ALPHA: f64 = 5.4;
/// The consensus counts as this share of the corpus in the first pass of the real fit.
const START_WEIGHT: f64 = 0.1;
/// The consensus compares all the scouts' topics with each other.
const MOST_POOLED_TOPICS: usize = 1000;
const LEAST_MENTIONS: f32 = 0.5;
/// Vectors updated in one step of a thread: some milliseconds' worth.
const WORK_PER_STEP: usize = 4_000_000;

pub struct Scouts {
    jobs: Jobs<Vec<Suggestion>>,
    topics: usize,
    tokens: f64,
    steps_at_once: usize,
}

impl Scouts {
    /// `None` if the allowance, in passes over all the documents, is too small for a consensus.
    pub fn new(
        bags: &Arc<Bags>,
        topics: usize,
        allowance: f64,
        random: &mut Random,
    ) -> Option<Self> {
        let documents = bags.documents();
        let sample_size = sample_size(documents.len(), topics);
        let share = sample_size as f64 / documents.len() as f64;
        let passes = if topics > MANY_TOPICS { PASSES_FOR_MANY_TOPICS } else { PASSES };
        // Clamped first, because the JavaScript back end does not saturate casts.
        let affordable = (allowance / (share * passes as f64)).min(MOST_SCOUTS as f64) as usize;
        let count = affordable.min(MOST_POOLED_TOPICS / topics);
        if count < LEAST_SCOUTS || topics == 1 {
            return None;
        }
        let priors =
            Priors { alpha: Some((TOTAL_ALPHA / topics as f64).min(MOST_ALPHA)), eta: 0.01 };
        let (seed, all): (u32, Arc<[u32]>) = (random.random(), documents.into());
        let scout = |stream| {
            let (bags, all) = (Arc::clone(bags), Arc::clone(&all));
            Job::new(move || {
                let random = &mut random::stream(seed, stream);
                let sample: Vec<u32> = all.sample(random, sample_size).copied().collect();
                let mut fit = BatchFit::at_random(&bags, &sample, topics, priors, random);
                move || {
                    fit.advance()?;
                    fit.is_settling = fit.passes + 1 == passes;
                    (fit.passes == passes).then(|| findings(&fit))
                }
            })
        };
        // A step of a scout is a quarter of its pass at most.
        let step_work =
            (share * (bags.counts.words.len() * topics.div_ceil(8)) as f64 / 4.0) as usize;
        Some(Self {
            jobs: Jobs::new((0..count as u32).map(scout)),
            topics,
            tokens: bags.counts.tokens(),
            steps_at_once: WORK_PER_STEP.div_ceil(step_work.max(1)),
        })
    }

    pub fn finished(&self) -> usize {
        self.jobs.finished()
    }

    /// Returns the consensus once every scout has finished.
    pub fn advance(&mut self) -> Option<Vec<Suggestion>> {
        let found = self.jobs.step(self.steps_at_once * parallel::thread_count())?;
        let groups = consensus::group_topics(&found, self.topics);
        let scale = (START_WEIGHT * self.tokens
            / found.iter().flatten().map(|guess| f64::from(guess.mentions)).sum::<f64>())
            as f32;
        let regrouped =
            found.iter().zip(groups.chunks(self.topics)).flat_map(|(guesses, groups)| {
                guesses.iter().map(move |guess| Suggestion {
                    topic: groups[guess.topic as usize] as u32,
                    mentions: scale * guess.mentions,
                    ..*guess
                })
            });
        Some(regrouped.collect())
    }
}

/// Two fifths of the documents, but enough for the topics, and no more than they need.
fn sample_size(documents: usize, topics: usize) -> usize {
    (2 * documents / 5).clamp(25 * topics, 6000.max(100 * topics)).min(documents)
}

fn findings(fit: &BatchFit) -> Vec<Suggestion> {
    let mut found = Vec::new();
    for (word, row) in (0..).zip(fit.topics().counts.rows()) {
        let present = (0..).zip(row).filter(|&(_, &mentions)| mentions >= LEAST_MENTIONS);
        found.extend(present.map(|(topic, &mentions)| Suggestion { word, topic, mentions }));
    }
    found
}
