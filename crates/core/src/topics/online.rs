//! Online variational Bayes: the topics move a little towards each small batch of documents.

use super::infer::{Inference, Precision, Rule};
use super::{Corpus, alpha, fast_math::ln};
use crate::simd::{TopicRows, add_scaled_rows};
use crate::{parallel, random::Random, text::Counts};
use rand::seq::SliceRandom;

const PRECISION: Precision = Precision { most_iterations: 25, tolerance: 0.01 };
/// A fit has converged when a pass gains less log-likelihood per token than this.
pub const TOLERANCE: f64 = 1e-3;
pub const MOST_PASSES: usize = 100;
const DOCUMENTS_PER_TASK: usize = 32;
pub const UNSEEN: u32 = u32::MAX;

/// Update `t`, from 0, has weight `(tau + t)^-kappa`.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub rule: Rule,
    pub batch_size: usize,
    pub tau: f64,
    pub kappa: f64,
}

/// The topics' words, as the online loop needs them.
pub trait WordModel {
    /// The weight of each of these words in each topic. `places` gives a word's row, or `UNSEEN`.
    fn weights(&self, words: &[usize], places: &[u32]) -> TopicRows;
    /// Keeps `1 − rho` of what it has learned, and adds `gain` times the expected counts of a batch.
    fn learn(&mut self, batch: &Expected, rho: f64, gain: f64);
    /// Whether what it learns starts from nothing.
    fn starts_empty(&self) -> bool;
}

/// What a batch expects of its words.
pub struct Expected<'a> {
    pub words: &'a [usize],
    pub places: &'a [u32],
    pub counts: TopicRows,
    /// Each topic's count in each part of the batch.
    pub sizes: Vec<Vec<f64>>,
}

pub struct OnlineFit<M> {
    pub model: M,
    pub alpha: Vec<f64>,
    schedule: Schedule,
    learns_alpha: bool,
    order: Vec<u32>,
    done: usize,
    pub updates: usize,
    /// Each word's row in the current batch.
    places: Vec<u32>,
    log_lik: f64,
    tokens: f64,
}

/// What some documents of a batch found.
struct Findings {
    weights: TopicRows,
    counts: TopicRows,
    /// The word's row in the batch, the document's row here, and the ratio.
    terms: Vec<(u32, u32, f32)>,
    log_lik: f64,
    tokens: f64,
}

impl<M: WordModel + Sync> OnlineFit<M> {
    pub fn new(
        model: M,
        alpha: Vec<f64>,
        learns_alpha: bool,
        corpus: &Corpus,
        documents: Vec<u32>,
        schedule: Schedule,
    ) -> Self {
        let places = vec![UNSEEN; corpus.words];
        Self {
            model,
            alpha,
            schedule,
            learns_alpha,
            order: documents,
            done: 0,
            updates: 0,
            places,
            log_lik: 0.0,
            tokens: 0.0,
        }
    }

    /// One batch. After the last of a pass, returns the pass's log-likelihood per token.
    pub fn advance(&mut self, corpus: &Counts, random: &mut Random) -> Option<f64> {
        if self.done == 0 {
            self.order.shuffle(random);
        }
        // Batches of one size, so that a short last one is not blown up to stand for the corpus.
        let left = self.order.len() - self.done;
        let batch = self.order[self.done..]
            [..left.div_ceil(left.div_ceil(self.schedule.batch_size))]
            .to_vec();
        let words = self.place_words(corpus, &batch);
        let by_word = self.model.weights(&words, &self.places);
        let findings =
            parallel::map_items(batch.chunks(DOCUMENTS_PER_TASK).collect(), |documents| {
                self.infer(corpus, documents, &by_word)
            });
        self.update(&words, &by_word, &findings, batch.len());
        words.iter().for_each(|&word| self.places[word] = UNSEEN);
        self.done = (self.done + batch.len()) % self.order.len();
        (self.done == 0)
            .then(|| std::mem::take(&mut self.log_lik) / std::mem::take(&mut self.tokens))
    }

    fn place_words(&mut self, corpus: &Counts, batch: &[u32]) -> Vec<usize> {
        let mut words = Vec::new();
        for (word, _) in batch.iter().flat_map(|&document| corpus.row(document as usize)) {
            if self.places[word] == UNSEEN {
                self.places[word] = words.len() as u32;
                words.push(word);
            }
        }
        words
    }

    fn infer(&self, corpus: &Counts, documents: &[u32], by_word: &TopicRows) -> Findings {
        let mut inference = Inference::new(by_word, &self.alpha, self.schedule.rule, PRECISION);
        let rows = || TopicRows::zeros(documents.len(), self.alpha.len());
        let mut found = Findings {
            weights: rows(),
            counts: rows(),
            terms: Vec::new(),
            log_lik: 0.0,
            tokens: 0.0,
        };
        for (row, &document) in documents.iter().enumerate() {
            let words = corpus
                .row(document as usize)
                .map(|(word, count)| (self.places[word] as usize, count));
            found.counts.row_mut(row).copy_from_slice(inference.counts(words));
            found.weights.row_mut(row).copy_from_slice(inference.weights.row(0));
            let total: f32 = inference.weights.row(0).iter().sum();
            for (&(word, count), &ratio) in inference.words.iter().zip(&inference.ratios) {
                found.terms.push((word, row as u32, ratio));
                found.log_lik += f64::from(count * ln(count / (ratio * total)));
                found.tokens += f64::from(count);
            }
        }
        found
    }

    fn update(
        &mut self,
        words: &[usize],
        by_word: &TopicRows,
        findings: &[Findings],
        batch_size: usize,
    ) {
        let Schedule { tau, kappa, .. } = self.schedule;
        let mut rho = libm::pow(tau + self.updates as f64, -kappa);
        if self.model.starts_empty() {
            // These documents' counts start from nothing, so the first updates must make them whole.
            rho = rho.max(1.0 / (1.0 + self.updates as f64));
        }
        let rho = rho.min(0.9999);
        let gain = rho * self.order.len() as f64 / batch_size as f64;
        self.updates += 1;

        let mut counts = TopicRows::zeros(words.len(), self.alpha.len());
        for found in findings {
            let terms =
                found.terms.iter().map(|&(word, row, ratio)| (word as usize, row as usize, ratio));
            add_scaled_rows(&mut counts, &found.weights, terms);
            self.log_lik += found.log_lik;
            self.tokens += found.tokens;
        }
        counts.multiply(by_word);
        let sizes = findings.iter().map(|found| found.counts.column_sums()).collect();
        self.model.learn(&Expected { words, places: &self.places, counts, sizes }, rho, gain);
        if self.learns_alpha {
            let target = alpha::improve(
                &self.alpha,
                findings.iter().flat_map(|found| found.counts.rows()),
                1.0,
            );
            self.alpha
                .iter_mut()
                .zip(target)
                .for_each(|(alpha, target)| *alpha += rho * (target - *alpha));
        }
    }
}
