//! The inner loop that finds a document's topics when the topics' words are known.

use super::topic_rows::{TopicRows, by_width};
use fearless_simd::{Simd, f32x8, prelude::*};

/// With `p = Σ weights · by_word[word]`, writes each word's `count / p` to `ratios`, and each topic's
/// expected count `weights · Σ ratio · by_word[word]` to `expected`.
pub fn weigh_words(
    by_word: &TopicRows,
    words: &[(u32, f32)],
    weights: &TopicRows,
    ratios: &mut [f32],
    expected: &mut TopicRows,
) {
    by_width!(by_word.width(), weigh::<2>(by_word, words, weights, ratios, expected));
}

#[inline(always)]
fn weigh<S: Simd>(
    simd: S,
    scratch: &mut [f32x8<S>],
    by_word: &TopicRows,
    words: &[(u32, f32)],
    weights: &TopicRows,
    ratios: &mut [f32],
    expected: &mut TopicRows,
) {
    let width = scratch.len() / 2;
    let (theta, sums) = scratch.split_at_mut(width);
    let (sums, load) = (&mut sums[..width], |values| f32x8::load_array(simd, values));
    for (theta, weights) in theta.iter_mut().zip(weights.vectors(0, width)) {
        *theta = load(weights.0);
    }
    // Two short loops overlap better in the processor than one long chain per word.
    for (&(word, count), ratio) in words.iter().zip(&mut *ratios) {
        let row = by_word.vectors(word as usize, width);
        let mut total = theta[0] * load(row[0].0);
        for v in 1..width {
            total += theta[v] * load(row[v].0);
        }
        *ratio = count / (total.reduce_sum() + 1e-30);
    }
    for (&(word, _), &ratio) in words.iter().zip(&*ratios) {
        let row = by_word.vectors(word as usize, width);
        for v in 0..width {
            sums[v] += load(row[v].0) * ratio;
        }
    }
    for (v, expected) in expected.vectors_mut(0, width).iter_mut().enumerate() {
        (sums[v] * theta[v]).store_array(&mut expected.0);
    }
}

/// `to[row] += factor · from[from_row]` for each `(row, from_row, factor)`.
pub fn add_scaled_rows(
    to: &mut TopicRows,
    from: &TopicRows,
    terms: impl Iterator<Item = (usize, usize, f32)>,
) {
    let width = to.width();
    fearless_simd::dispatch!(fearless_simd::Level::new(), simd => {
        for (row, from_row, factor) in terms {
            for (to, from) in to.vectors_mut(row, width).iter_mut().zip(from.vectors(from_row, width)) {
                (f32x8::load_array(simd, to.0) + f32x8::load_array(simd, from.0) * factor).store_array(&mut to.0);
            }
        }
    });
}
