//! The inner loop of collapsed variational Bayes of order zero.
//!
//! The usual update leaves one token out of the counts. This leaves out all mentions of the word in
//! the document, so that a repeated word cannot hold itself in a topic. It converges sooner, and to
//! topics that predict better.

use super::prefetch;
use super::topic_rows::{LANES, TopicRows, by_width};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, f32x8, prelude::*};
use serde::{Deserialize, Serialize};

/// One token, in the units of the counts. A token's share of each topic is a whole number of units,
/// which takes half the memory of a float.
pub const UNIT: f32 = 64_000.0;
/// Adding this to a small number rounds it, and leaves the integer in the low bits.
const ROUNDER: f32 = (1 << 23) as f32;
/// Entries that are all weighed before any is updated, so that their divisions overlap.
const RUN: usize = 8;
/// Vectors of shares that are asked for early. The processor's own guesses stop at each page.
const SHARES_AHEAD: usize = 128;

/// All the mentions of one word in one document.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub word: u32,
    pub count: f32,
}

/// The entries of some documents for some words, with the topics of each.
#[derive(Default, Serialize, Deserialize)]
pub struct Block {
    /// Where each document's entries end.
    pub ends: Vec<u32>,
    #[serde(with = "crate::saved::plain")]
    pub entries: Vec<Entry>,
    #[serde(with = "crate::saved::plain")]
    shares: Vec<[u16; LANES]>,
}

/// What one sweep over a block reads and updates. All are in units.
pub struct Sweep<'a> {
    pub words: &'a mut TopicRows,
    pub documents: &'a mut TopicRows,
    pub alpha: &'a TopicRows,
    pub eta: f32,
    /// One over each topic's size, its prior included.
    pub inverse_sizes: &'a TopicRows,
    /// How far the shares go, where 1 is just to their update. Beyond it, they need not sum to one.
    pub stride: f32,
}

impl Block {
    /// Gives every token no topic at all.
    pub fn reset(&mut self, topics: usize) {
        // Unlike `vec!`, this writes to each page, which would else fault twice in the first sweep.
        self.shares.clear();
        self.shares.resize(self.entries.len() * topics.div_ceil(LANES), [0; LANES]);
    }

    /// Updates every entry. Returns each topic's growth, and the total change in the documents.
    pub fn sweep(&mut self, mut sweep: Sweep) -> (TopicRows, f32) {
        let mut growth = TopicRows::zeros(1, sweep.words.topics());
        let moved = by_width!(
            sweep.words.width(),
            sweep_block::<{ 2 + RUN }>(self, &mut sweep, &mut growth)
        );
        (growth, moved)
    }

    /// Adds the shares of the tokens to the counts of their words.
    pub fn count_words(&self, words: &mut TopicRows) {
        let width = words.width();
        super::vectorised(
            #[inline(always)]
            || {
                for (entry, shares) in self.entries.iter().zip(self.shares.chunks_exact(width)) {
                    for (sums, shares) in
                        words.vectors_mut(entry.word as usize, width).iter_mut().zip(shares)
                    {
                        sums.0 = std::array::from_fn(|lane| {
                            sums.0[lane] + entry.count * f32::from(shares[lane])
                        });
                    }
                }
            },
        );
    }
}

/// A document's counts change once, after all its entries here. So the entries do not wait for each
/// other, and a block holds so little of a document that it costs no convergence.
#[inline(always)]
fn sweep_block<S: Simd>(
    simd: S,
    scratch: &mut [f32x8<S>],
    block: &mut Block,
    sweep: &mut Sweep,
    growth: &mut TopicRows,
) -> f32 {
    let width = scratch.len() / (2 + RUN);
    let (document, rest) = scratch.split_at_mut(width);
    let (change, weights) = rest.split_at_mut(width);
    let mut scales = [0.0; RUN];
    let load = |values| f32x8::load_array(simd, values);
    let (alpha, inverse_sizes) =
        (sweep.alpha.vectors(0, width), sweep.inverse_sizes.vectors(0, width));
    let (zero, growth) = (f32x8::splat(simd, 0.0), growth.vectors_mut(0, width));
    let (eta, stride, mut moved, mut start) = (sweep.eta, sweep.stride, zero, 0);
    let whole = f32x8::splat(simd, UNIT);
    for (row, &end) in block.ends.iter().enumerate() {
        let entries = std::mem::replace(&mut start, end as usize)..end as usize;
        let counts = sweep.documents.vectors_mut(row, width);
        for v in 0..width {
            prefetch(counts, 2 * width + v);
            (document[v], change[v]) = (load(counts[v].0) + load(alpha[v].0), zero);
        }
        for first in entries.clone().step_by(RUN) {
            let run = first..entries.end.min(first + RUN);
            for ((at, weights), scale) in
                run.clone().zip(weights.chunks_exact_mut(width)).zip(&mut scales)
            {
                let Entry { word, count } = block.entries[at];
                let word = sweep.words.vectors(word as usize, width);
                let shares = &block.shares[at * width..][..width];
                let later = block.entries.get(at + RUN).map_or(0, |entry| entry.word as usize);
                let mut total = zero;
                for v in 0..width {
                    prefetch(&sweep.words.lanes, later * width + v);
                    prefetch(shares, SHARES_AHEAD + v);
                    let own = load(shares[v].map(f32::from)) * count;
                    let by_word = (load(word[v].0) - own + eta) * load(inverse_sizes[v].0);
                    // Rounding can leave a large count a little below what was added to it.
                    weights[v] = (by_word * (document[v] - own)).abs();
                    total += weights[v];
                }
                *scale = stride * UNIT / (total.reduce_sum() + 1e-20);
            }
            for ((at, weights), &scale) in run.zip(weights.chunks_exact(width)).zip(&scales) {
                let Entry { word, count } = block.entries[at];
                let word = sweep.words.vectors_mut(word as usize, width);
                let shares = &mut block.shares[at * width..][..width];
                for v in 0..width {
                    let before = load(shares[v].map(f32::from));
                    let after = weights[v] * scale + before * (1.0 - stride);
                    // Only native code has a quick `max` and `min`.
                    let after = after.simd_lt(zero).select(zero, after);
                    let rounded = whole.simd_lt(after).select(whole, after) + ROUNDER;
                    let gain = (rounded - ROUNDER - before) * count;
                    shares[v] = rounded.to_bits().to_array().map(|bits| bits as u16);
                    (load(word[v].0) + gain).store_array(&mut word[v].0);
                    change[v] += gain;
                }
            }
        }
        for v in 0..width {
            (load(counts[v].0) + change[v]).store_array(&mut counts[v].0);
            (load(growth[v].0) + change[v]).store_array(&mut growth[v].0);
            moved += change[v].abs();
        }
    }
    moved.reduce_sum()
}
