//! How well each new word suits each topic of a base model.

use super::infer::{FINAL, document_shares};
use super::ranking::top_words;
use super::{Corpus, Topics};
use crate::simd::{TopicRows, add_scaled_rows};
use crate::vectors::Directions;

/// A base word belongs to the topics that hold at least this share of its mentions.
const BELONGING: f32 = 0.3;

pub struct Affinities {
    /// By new word: its mean cosine with each topic's top words.
    pub similarities: TopicRows,
    /// By topic: those top words.
    pub tops: Vec<Vec<u32>>,
    /// The mean of those for the base's own words: with the topics that they belong to, and with the others.
    pub own_level: f32,
    pub other_level: f32,
}

/// By new word: the summed topic shares of the documents that have it, judged by their base words.
fn company(base: &Topics, corpus: &Corpus) -> TopicRows {
    let known = base.counts.len();
    let mut by_word = TopicRows::zeros(corpus.words, base.len());
    add_scaled_rows(&mut by_word, &base.probabilities(), (0..known).map(|word| (word, word, 1.0)));
    by_word.rows_mut().skip(known).for_each(|row| row.fill(1.0));
    let mut sums = TopicRows::zeros(corpus.words - known, base.len());
    for documents in corpus.documents.chunks(4096) {
        let shares = document_shares(&by_word, &base.alpha, &corpus.counts, documents, FINAL);
        let mentions = documents.iter().enumerate().flat_map(|(row, &document)| {
            corpus
                .counts
                .row(document as usize)
                .filter_map(move |(word, _)| Some((word.checked_sub(known)?, row, 1.0)))
        });
        add_scaled_rows(&mut sums, &shares, mentions);
    }
    sums
}

/// `corpus` and `vectors` number the base's words first.
pub fn affinities(base: &Topics, corpus: &Corpus, vectors: &Directions) -> Affinities {
    let known = base.counts.len();
    // A topic of few words has others at its top only by the prior.
    let real = |(topic, words): (usize, Vec<u32>)| {
        Vec::from_iter(
            words.into_iter().filter(|&word| base.counts.row(word as usize)[topic] >= 0.5),
        )
    };
    let tops = Vec::from_iter(top_words(&base.counts).into_iter().enumerate().map(real));
    let all = vectors.mean_cosines(&tops);

    let mut sums = [(0.0, 0.0); 2];
    for (counts, similarities) in base.counts.rows().zip(all.rows()) {
        let least = BELONGING * counts.iter().sum::<f32>();
        for (&count, &similarity) in
            counts.iter().zip(similarities).filter(|(_, similarity)| !similarity.is_nan())
        {
            let (sum, pairs) = &mut sums[usize::from(count < least)];
            (*sum, *pairs) = (*sum + f64::from(similarity), *pairs + 1.0);
        }
    }
    let [own_level, other_level] = match sums.map(|(sum, pairs)| (sum / pairs) as f32) {
        [own, other] if own > other => [own, other],
        _ => [0.5, 0.0],
    };

    let mut similarities = TopicRows::zeros(corpus.words - known, base.len());
    similarities
        .rows_mut()
        .zip(all.rows().skip(known))
        .for_each(|(to, from)| to.copy_from_slice(from));
    if similarities.rows().flatten().any(|similarity| similarity.is_nan()) {
        // Without vectors, the leading topic of a word's documents counts as its own.
        for (row, shares) in similarities.rows_mut().zip(company(base, corpus).rows()) {
            let most = shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            for (similarity, share) in
                row.iter_mut().zip(shares).filter(|(similarity, _)| similarity.is_nan())
            {
                *similarity = other_level + (own_level - other_level) * share / most;
            }
        }
    }
    Affinities { similarities, tops, own_level, other_level }
}
