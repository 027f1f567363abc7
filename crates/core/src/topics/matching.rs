//! Pairs the topics of two models.

use crate::simd::TopicRows;
use pathfinding::prelude::{Matrix, kuhn_munkres};

/// The cosine between each topic of `ours` and each of `theirs`.
pub fn cosines(ours: &TopicRows, theirs: &TopicRows) -> Vec<Vec<f64>> {
    let lengths = |rows: &TopicRows| {
        Vec::from_iter(rows.map(|value| value * value).column_sums().into_iter().map(f64::sqrt))
    };
    let (our_lengths, their_lengths) = (lengths(ours), lengths(theirs));
    let mut products = ours.cross_products(theirs);
    for (row, our_length) in products.iter_mut().zip(our_lengths) {
        row.iter_mut()
            .zip(&their_lengths)
            .for_each(|(value, length)| *value = (*value / (our_length * length)).min(1.0));
    }
    products
}

/// For each topic of `ours`, its partner and their cosine, one to one with the highest total.
pub fn best_matches(ours: &TopicRows, theirs: &TopicRows) -> Vec<(usize, f64)> {
    let cosines = cosines(ours, theirs);
    let weights =
        Matrix::from_fn(ours.topics(), theirs.topics(), |(a, b)| (cosines[a][b] * 1e6) as i32);
    kuhn_munkres(&weights)
        .1
        .into_iter()
        .zip(&cosines)
        .map(|(partner, row)| (partner, row[partner]))
        .collect()
}

/// The chance that a random positive scores above a random negative, with ties counting half.
/// `None` without both kinds.
pub fn area_under_curve(scores: impl Iterator<Item = (f32, bool)>) -> Option<f64> {
    let (mut positives, mut negatives) = (Vec::new(), Vec::new());
    scores.for_each(|(score, is_positive)| {
        if is_positive { &mut positives } else { &mut negatives }.push(score)
    });
    positives.sort_unstable_by(f32::total_cmp);
    let halves_above = |&negative: &f32| {
        let below = positives.partition_point(|&positive| positive < negative);
        let tied = positives[below..].iter().take_while(|&&positive| positive == negative).count();
        (2 * (positives.len() - below) - tied) as f64
    };
    let pairs = positives.len() as f64 * negatives.len() as f64;
    (pairs > 0.0).then(|| negatives.iter().map(halves_above).sum::<f64>() / (2.0 * pairs))
}
