//! The inner loop that finds a document's topics when the topics' words are known.

use super::QUAD;
use super::topic_rows::{Lanes, TopicRows, by_width};
use fearless_simd::{Simd, f32x8, prelude::*};

/// Words whose rows stay in the fastest cache from their first use to their second.
const STRETCH: usize = 32;

/// With `p = Σ weights · by_word[word]`, writes each word's `count / p` to `ratios`. A word's part of a
/// topic is then `weights · ratio · by_word[word]`. The first row of `expected` gets the sum of those
/// parts, and a second, if there is one, the sum of their squares.
pub fn weigh_words(
    by_word: &TopicRows,
    words: &[(u32, f32)],
    weights: &TopicRows,
    ratios: &mut [f32],
    expected: &mut TopicRows,
) {
    by_width!(by_word.width(), weigh::<3>(by_word, words, weights, ratios, expected));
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
    let (width, has_squares) = (scratch.len() / 3, expected.len() > 1);
    let (theta, rest) = scratch.split_at_mut(width);
    let (sums, squares) = rest.split_at_mut(width);
    let (squares, load) = (&mut squares[..width], |values| f32x8::load_array(simd, values));
    for (theta, weights) in theta.iter_mut().zip(weights.vectors(0, width)) {
        *theta = load(weights.0);
    }
    // Two short loops overlap better in the processor than one long chain per word.
    for (words, ratios) in words.chunks(STRETCH).zip(ratios.chunks_mut(STRETCH)) {
        let ((quads, rest), (quad_ratios, rest_ratios)) =
            (words.as_chunks::<QUAD>(), ratios.as_chunks_mut::<QUAD>());
        for (words, ratios) in quads.iter().zip(&mut *quad_ratios) {
            *ratios = find_ratios(simd, theta, by_word, words);
        }
        for (word, ratio) in rest.iter().zip(&mut *rest_ratios) {
            [*ratio] = find_ratios(simd, theta, by_word, &[*word]);
        }
        for (words, ratios) in quads.iter().zip(&*quad_ratios) {
            add_words(simd, sums, has_squares.then_some(squares), by_word, words, ratios);
        }
        for (word, ratio) in rest.iter().zip(&*rest_ratios) {
            add_words(simd, sums, has_squares.then_some(squares), by_word, &[*word], &[*ratio]);
        }
    }
    for (v, expected) in expected.vectors_mut(0, width).iter_mut().enumerate() {
        (sums[v] * theta[v]).store_array(&mut expected.0);
    }
    if has_squares {
        for (v, expected) in expected.vectors_mut(1, width).iter_mut().enumerate() {
            (squares[v] * theta[v] * theta[v]).store_array(&mut expected.0);
        }
    }
}

#[inline(always)]
fn rows_of<'a, const N: usize>(
    by_word: &'a TopicRows,
    words: &[(u32, f32); N],
    width: usize,
) -> [&'a [Lanes]; N] {
    let mut rows = [&[][..]; N];
    for (row, &(word, _)) in rows.iter_mut().zip(words) {
        *row = by_word.vectors(word as usize, width);
    }
    rows
}

/// Several words at once share each load of the weights.
#[inline(always)]
fn find_ratios<S: Simd, const N: usize>(
    simd: S,
    theta: &[f32x8<S>],
    by_word: &TopicRows,
    words: &[(u32, f32); N],
) -> [f32; N] {
    let rows = rows_of(by_word, words, theta.len());
    let (mut totals, mut ratios) = ([theta[0]; N], [0.0; N]);
    for i in 0..N {
        totals[i] *= f32x8::load_array(simd, rows[i][0].0);
    }
    for (v, &theta) in theta.iter().enumerate().skip(1) {
        for i in 0..N {
            totals[i] += theta * f32x8::load_array(simd, rows[i][v].0);
        }
    }
    for i in 0..N {
        ratios[i] = words[i].1 / (totals[i].reduce_sum() + 1e-30);
    }
    ratios
}

#[inline(always)]
fn add_words<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [f32x8<S>],
    squares: Option<&mut [f32x8<S>]>,
    by_word: &TopicRows,
    words: &[(u32, f32); N],
    ratios: &[f32; N],
) {
    let rows = rows_of(by_word, words, sums.len());
    let Some(squares) = squares else {
        for (v, sum) in sums.iter_mut().enumerate() {
            let mut total = *sum;
            for i in 0..N {
                total += f32x8::load_array(simd, rows[i][v].0) * ratios[i];
            }
            *sum = total;
        }
        return;
    };
    for (v, (sum, square)) in sums.iter_mut().zip(squares).enumerate() {
        let (mut total, mut of_squares) = (*sum, *square);
        for i in 0..N {
            let part = f32x8::load_array(simd, rows[i][v].0) * ratios[i];
            total += part;
            of_squares += part * part;
        }
        (*sum, *square) = (total, of_squares);
    }
}

/// `to[row] += factor · from[from_row]` for each `(row, from_row, factor)`.
pub fn add_scaled_rows(
    to: &mut TopicRows,
    from: &TopicRows,
    terms: impl Iterator<Item = (usize, usize, f32)>,
) {
    let width = to.width();
    with_simd!(simd => {
        for (row, from_row, factor) in terms {
            for (to, from) in to.vectors_mut(row, width).iter_mut().zip(from.vectors(from_row, width)) {
                (f32x8::load_array(simd, to.0) + f32x8::load_array(simd, from.0) * factor).store_array(&mut to.0);
            }
        }
    });
}
