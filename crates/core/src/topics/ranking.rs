//! Each topic's words, ranked in several ways.

use super::{Topics, fast_math::ln};
use crate::{parallel, simd::TopicRows};

pub const TOP_WORDS: usize = 30;
/// Words with fewer expected mentions in a topic are there by the prior alone.
const LEAST_MENTIONS: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct RankedWord {
    pub word: u32,
    pub probability: f32,
    /// The word's probability in the whole corpus.
    pub overall: f32,
    /// The harmonic mean of the word's percentiles in the topic by probability and by exclusivity.
    pub frex: f32,
}

/// The highest first. The lower word wins a tie.
fn leading(mut words: Vec<u32>, score: impl Fn(usize) -> f32) -> Vec<u32> {
    let order = |a: &u32, b: &u32| score(*b as usize).total_cmp(&score(*a as usize)).then(a.cmp(b));
    if words.len() > TOP_WORDS {
        words.select_nth_unstable_by(TOP_WORDS, order);
        words.truncate(TOP_WORDS);
    }
    words.sort_by(order);
    words
}

/// Each topic's most probable words.
pub fn top_words(by_word: &TopicRows) -> Vec<Vec<u32>> {
    let mut tops: Vec<Vec<(f32, u32)>> = vec![Vec::new(); by_word.topics()];
    let mut cutoffs = vec![0.0; by_word.topics()];
    for (word, row) in (0..).zip(by_word.rows()) {
        for ((top, cutoff), &probability) in tops.iter_mut().zip(&mut cutoffs).zip(row) {
            if probability > *cutoff {
                top.insert(
                    top.partition_point(|other| other.0 >= probability),
                    (probability, word),
                );
                top.truncate(TOP_WORDS);
                *cutoff = top.get(TOP_WORDS - 1).map_or(0.0, |last| last.0);
            }
        }
    }
    tops.into_iter().map(|top| top.into_iter().map(|(_, word)| word).collect()).collect()
}

/// The topic's mean share of these words' probability summed over topics.
pub fn exclusivity(by_word: &TopicRows, topic: usize, words: &[u32]) -> f64 {
    let share = |row: &[f32]| f64::from(row[topic] / row.iter().sum::<f32>());
    words.iter().map(|&word| share(by_word.row(word as usize))).sum::<f64>() / words.len() as f64
}

/// For each topic, most probable first, every word that leads it by FREX or by relevance (Sievert
/// and Shirley 2014) at any of the weights 0, 0.1, …, 1.
pub fn notable_words(topics: &Topics, by_word: &TopicRows) -> Vec<Vec<RankedWord>> {
    let shares = topics.shares();
    let overall: Vec<f32> = by_word
        .rows()
        .map(|row| row.iter().zip(&shares).map(|(p, &share)| p * share as f32).sum())
        .collect();
    let totals: Vec<f32> = by_word.rows().map(|row| row.iter().sum()).collect();
    let log_overall: Vec<f32> = overall.iter().map(|&p| ln(p)).collect();
    let tops =
        by_word.columns().into_iter().zip(top_words(by_word)).zip(topics.counts.column_sums());
    parallel::map_items(tops.collect(), |((column, top), size)| {
        let least =
            (LEAST_MENTIONS + topics.eta as f32) / (size + topics.eta * column.len() as f64) as f32;
        let used: Vec<u32> = (0..column.len() as u32)
            .filter(|&word| column[word as usize] >= least || top.contains(&word))
            .collect();
        let exclusivities: Vec<f32> =
            column.iter().zip(&totals).map(|(p, total)| p / total).collect();
        let (by_probability, by_exclusivity) =
            (percentiles(&column, &used), percentiles(&exclusivities, &used));
        let mut scores = vec![0.0; column.len()];
        let mut chosen = top;
        for weight in (0..10).map(|step| step as f32 / 10.0) {
            used.iter().map(|&word| word as usize).for_each(|word| {
                scores[word] = ln(column[word]) - (1.0 - weight) * log_overall[word]
            });
            chosen.extend(leading(used.clone(), |word| scores[word]));
        }
        for (at, &word) in used.iter().enumerate() {
            scores[word as usize] = 2.0 / (1.0 / by_probability[at] + 1.0 / by_exclusivity[at]);
        }
        chosen.extend(leading(used, |word| scores[word]));
        chosen.sort_by(|&a, &b| column[b as usize].total_cmp(&column[a as usize]).then(a.cmp(&b)));
        chosen.dedup();
        let ranked = |word: u32| {
            let at = word as usize;
            RankedWord { word, probability: column[at], overall: overall[at], frex: scores[at] }
        };
        chosen.into_iter().map(ranked).collect()
    })
}

/// For some words, the share of all values that are no higher than theirs.
fn percentiles(values: &[f32], words: &[u32]) -> Vec<f32> {
    let lowest = words.iter().map(|&word| values[word as usize]).fold(f32::INFINITY, f32::min);
    // Positive floats sort as their bits do.
    let mut high: Vec<u32> =
        values.iter().filter(|&&value| value >= lowest).map(|value| value.to_bits()).collect();
    high.sort_unstable();
    let above = |word: u32| {
        high.len() - high.partition_point(|&bits| bits <= values[word as usize].to_bits())
    };
    words.iter().map(|&word| 1.0 - above(word) as f32 / values.len() as f32).collect()
}
