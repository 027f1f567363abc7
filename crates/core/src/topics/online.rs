//! Online variational Bayes: the topics move a little towards each small batch of documents.

use super::infer::{Inference, Precision, Rule};
use super::{Topics, alpha, fast_math::ln};
use crate::simd::{TopicRows, add_scaled_rows, vectorised};
use crate::{parallel, random::Random, text::Counts};
use rand::seq::SliceRandom;

const PRECISION: Precision = Precision { most_iterations: 25, tolerance: 0.01 };
const DOCUMENTS_PER_TASK: usize = 32;
const UNSEEN: u32 = u32::MAX;

/// Update `t`, from 0, has weight `(tau + t)^-kappa`.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub rule: Rule,
    pub batch_size: usize,
    pub tau: f64,
    pub kappa: f64,
}

pub struct OnlineFit {
    schedule: Schedule,
    /// Counts from documents of an earlier fit, which stay as they are.
    earlier: Option<TopicRows>,
    /// Times `scale`, the counts from these documents. So decaying them all is one multiplication.
    stored: TopicRows,
    scale: f64,
    sizes: Vec<f64>,
    earlier_sizes: Vec<f64>,
    alpha: Vec<f64>,
    learns_alpha: bool,
    eta: f64,
    order: Vec<u32>,
    done: usize,
    updates: usize,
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

impl OnlineFit {
    /// `start` holds a first guess at the counts of these documents.
    pub fn new(
        start: Topics,
        earlier: Option<TopicRows>,
        documents: Vec<u32>,
        learns_alpha: bool,
        schedule: Schedule,
    ) -> Self {
        let Topics { counts: stored, alpha, eta } = start;
        Self {
            schedule,
            sizes: stored.column_sums(),
            earlier_sizes: earlier.as_ref().map_or(vec![0.0; alpha.len()], TopicRows::column_sums),
            places: vec![UNSEEN; stored.len()],
            earlier,
            stored,
            scale: 1.0,
            alpha,
            learns_alpha,
            eta,
            order: documents,
            done: 0,
            updates: 0,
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
        let by_word = self.word_weights(&words);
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

    fn word_weights(&self, words: &[usize]) -> TopicRows {
        let (rule, scale, eta) = (self.schedule.rule, self.scale as f32, self.eta as f32);
        let prior = self.eta * self.stored.len() as f64;
        let sizes = self.sizes.iter().zip(&self.earlier_sizes);
        let inverse: Vec<f32> = sizes
            .map(|(size, earlier)| 1.0 / rule.weight((size + earlier + prior) as f32))
            .collect();
        let mut by_word = TopicRows::zeros(words.len(), self.alpha.len());
        let rows = || words.iter().enumerate();
        add_scaled_rows(&mut by_word, &self.stored, rows().map(|(row, &word)| (row, word, scale)));
        if let Some(earlier) = &self.earlier {
            add_scaled_rows(&mut by_word, earlier, rows().map(|(row, &word)| (row, word, 1.0)));
        }
        vectorised(
            #[inline(always)]
            || {
                for row in by_word.rows_mut() {
                    row.iter_mut()
                        .zip(&inverse)
                        .for_each(|(count, inverse)| *count = rule.weight(*count + eta) * inverse);
                }
            },
        );
        by_word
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
        if self.earlier.is_some() {
            // These documents' counts start from nothing, so the first updates must make them whole.
            rho = rho.max(1.0 / (1.0 + self.updates as f64));
        }
        let rho = rho.min(0.9999);
        let gain = rho * self.order.len() as f64 / batch_size as f64;
        self.updates += 1;
        self.scale *= 1.0 - rho;
        self.sizes.iter_mut().for_each(|size| *size *= 1.0 - rho);

        let mut expected = TopicRows::zeros(words.len(), self.alpha.len());
        for found in findings {
            let terms =
                found.terms.iter().map(|&(word, row, ratio)| (word as usize, row as usize, ratio));
            add_scaled_rows(&mut expected, &found.weights, terms);
            self.sizes
                .iter_mut()
                .zip(found.counts.column_sums())
                .for_each(|(size, sum)| *size += gain * sum);
            self.log_lik += found.log_lik;
            self.tokens += found.tokens;
        }
        expected.multiply(by_word);
        let factor = (gain / self.scale) as f32;
        add_scaled_rows(
            &mut self.stored,
            &expected,
            words.iter().enumerate().map(|(row, &word)| (word, row, factor)),
        );
        if self.scale < 1e-8 {
            self.settle();
        }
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

    /// Folds the scale into the counts. Dropping the negligible keeps them from turning subnormal.
    fn settle(&mut self) {
        let scale = std::mem::replace(&mut self.scale, 1.0) as f32;
        for count in self.stored.rows_mut().flatten() {
            *count = if *count * scale < 1e-12 { 0.0 } else { *count * scale };
        }
    }

    pub fn finish(&mut self) -> Topics {
        self.settle();
        if let Some(earlier) = &self.earlier {
            add_scaled_rows(
                &mut self.stored,
                earlier,
                (0..earlier.len()).map(|word| (word, word, 1.0)),
            );
        }
        Topics { counts: self.stored.clone(), alpha: self.alpha.clone(), eta: self.eta }
    }
}
