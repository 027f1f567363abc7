//! Measures of how distinct a model's topics are. All take each word's probability in each topic.

use super::{fast_math::ln, matching::cosines};
use crate::simd::TopicRows;
use nalgebra::DMatrix;

fn mean_over_pairs(topics: usize, measure: impl Fn(usize, usize) -> f64) -> Option<f64> {
    let total: f64 =
        (0..topics).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| measure(a, b)).sum();
    (topics > 1).then(|| total / (topics * (topics - 1) / 2) as f64)
}

/// The mean cosine between topics (Cao et al. 2009). Lower is better.
pub fn cao(by_word: &TopicRows) -> Option<f64> {
    let cosines = cosines(by_word, by_word);
    mean_over_pairs(by_word.topics(), |a, b| cosines[a][b])
}

/// The mean over pairs of half their symmetric divergence (Deveaud et al. 2014). Higher is better.
pub fn deveaud(by_word: &TopicRows) -> Option<f64> {
    let logs = by_word.cross_products(&by_word.map(ln));
    mean_over_pairs(by_word.topics(), |a, b| {
        (logs[a][a] - logs[a][b] + logs[b][b] - logs[b][a]) / 2.0
    })
}

/// The symmetric divergence between the singular values of the topics and their shares of the
/// corpus, both sorted and scaled to sum to one (Arun et al. 2010). Lower is better.
pub fn arun(by_word: &TopicRows, shares: &[f64]) -> f64 {
    let distribution = |mut values: Vec<f64>| {
        let total: f64 = values.iter().sum();
        values.sort_by(f64::total_cmp);
        values.into_iter().map(move |value| (value / total).max(1e-12))
    };
    let products = by_word.cross_products(by_word);
    let squares =
        DMatrix::from_fn(shares.len(), shares.len(), |a, b| products[a][b]).symmetric_eigenvalues();
    let singular = distribution(squares.iter().map(|square| square.max(0.0).sqrt()).collect());
    singular.zip(distribution(shares.to_vec())).map(|(p, q)| (p - q) * libm::log(p / q)).sum()
}

/// A place for each topic on a plane, by classical scaling of their Hellinger distances. Those are
/// distances between points in a real space, so the coordinates are always real.
pub fn map(by_word: &TopicRows) -> Vec<[f64; 2]> {
    let (roots, topics) = (by_word.map(f32::sqrt), by_word.topics());
    let products = roots.cross_products(&roots);
    let means: Vec<f64> =
        products.iter().map(|row| row.iter().sum::<f64>() / topics as f64).collect();
    let mean = means.iter().sum::<f64>() / topics as f64;
    let centred = DMatrix::from_fn(topics, topics, |a, b| {
        (products[a][b] - means[a] - means[b] + mean) / 2.0
    });
    let eigen = centred.symmetric_eigen();
    let mut axes: Vec<usize> = (0..topics).collect();
    axes.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let coordinate = |topic: usize, axis: Option<&usize>| {
        // An axis points the way that puts the largest topic on its positive side.
        axis.map_or(0.0, |&axis| {
            eigen.eigenvectors[(topic, axis)]
                * eigen.eigenvalues[axis].max(0.0).sqrt().copysign(eigen.eigenvectors[(0, axis)])
        })
    };
    (0..topics)
        .map(|topic| [coordinate(topic, axes.first()), coordinate(topic, axes.get(1))])
        .collect()
}
