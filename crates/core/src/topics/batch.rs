//! Collapsed variational Bayes of order zero, for a corpus in memory.
//!
//! Plain updates creep the same way for many passes. So until a fit settles, each token goes up to
//! twice as far as its update (over-relaxation), which takes about a third of the passes.

use super::blocks::Assignments;
use super::{Bags, Priors, Topics, alpha};
use crate::random::Random;
use crate::simd::UNIT;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

/// α is learned once the topics have taken shape, and from this many documents.
const PASSES_BEFORE_ALPHA: usize = 3;
const ALPHA_DOCUMENTS: usize = 4096;
/// Some tokens swing for ever on long strides, so those shorten to plain ones over this many passes.
const STRIDING_PASSES: f64 = 100.0;
const SMOOTHING_KEPT: f64 = 0.6;

/// A first guess that a topic has so many mentions of a word.
#[derive(Clone, Copy)]
pub struct Suggestion {
    pub word: u32,
    pub topic: u32,
    pub mentions: f32,
}

#[derive(Serialize, Deserialize)]
pub struct BatchFit {
    state: Assignments,
    priors: Priors,
    alpha: Vec<f64>,
    /// Stands in for η while it is larger, and fades with each pass.
    smoothing: f64,
    /// Makes only plain updates from then on. A fit must end with one, for its counts to add up.
    pub is_settling: bool,
    pub passes: usize,
    moved: f64,
}

impl BatchFit {
    pub fn new(
        bags: &Bags,
        documents: &[u32],
        topics: usize,
        priors: Priors,
        start: &[Suggestion],
    ) -> Self {
        let mut state = Assignments::new(&bags.counts, bags.words, documents, topics);
        start.iter().for_each(|guess| {
            state.suggest(guess.word as usize, guess.topic as usize, guess.mentions)
        });
        let alpha = vec![priors.alpha.unwrap_or(alpha::first_alpha(topics)); topics];
        Self { state, priors, alpha, smoothing: 0.0, is_settling: false, passes: 0, moved: 0.0 }
    }

    /// Each topic grows from one random document.
    pub fn at_random(
        bags: &Bags,
        documents: &[u32],
        topics: usize,
        priors: Priors,
        random: &mut Random,
    ) -> Self {
        let topic_size = bags.tokens(documents) / topics as f64;
        let seeds: Vec<u32> = documents.sample(random, topics).copied().collect();
        let suggest = |(topic, &seed): (u32, &u32)| {
            let scale = (topic_size / bags.tokens(&[seed])) as f32;
            let words = bags.counts.row(seed as usize);
            words.map(move |(word, count)| Suggestion {
                word: word as u32,
                topic,
                mentions: scale * count as f32,
            })
        };
        let start: Vec<Suggestion> = (0..).zip(&seeds).flat_map(suggest).collect();
        Self { smoothing: 1.0, ..Self::new(bags, documents, topics, priors, &start) }
    }

    /// A part of a pass. After the last, returns the share of the tokens that the pass moved.
    pub fn advance(&mut self) -> Option<f64> {
        let eta = self.priors.eta.max(self.smoothing);
        self.moved += self.state.sweep(&self.alpha, eta, self.stride());
        if !self.state.is_between_passes() {
            return None;
        }
        self.passes += 1;
        self.smoothing *= SMOOTHING_KEPT;
        // After the first pass, this takes the suggestions away.
        if self.passes % 100 == 1 {
            self.state.recount();
        }
        if self.priors.alpha.is_none() && self.passes >= PASSES_BEFORE_ALPHA {
            let documents = self.state.document_counts().take(ALPHA_DOCUMENTS);
            self.alpha = alpha::Evidence::of(&self.alpha, documents, UNIT).improve(&self.alpha);
        }
        Some(std::mem::take(&mut self.moved) / self.state.tokens())
    }

    fn stride(&self) -> f64 {
        // Before the first pass, the tokens have no topics to come from.
        let is_plain = self.is_settling || self.passes == 0;
        if is_plain { 1.0 } else { (2.0 - self.passes as f64 / STRIDING_PASSES).max(1.0) }
    }

    pub fn topics(&self) -> Topics {
        Topics { counts: self.state.word_counts(), alpha: self.alpha.clone(), eta: self.priors.eta }
    }
}
