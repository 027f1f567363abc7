//! The inner loop of word2vec. All the words around one centre share its negative samples (Ji et
//! al. 2016), so each vector that is read serves several products.

use super::topic_rows::{LANES, TopicRows};
use crate::topics::fast_math::exp;
use fearless_simd::{Simd, f32x8, prelude::*};

/// A centre word, and then its negative samples.
pub const TARGETS: usize = 6;

pub struct Window<'a> {
    pub contexts: &'a [u32],
    pub targets: [u32; TARGETS],
    pub rate: f32,
}

/// One step of gradient ascent. `steps` is scratch space.
pub fn learn_window(
    inputs: &mut TopicRows,
    outputs: &mut TopicRows,
    window: &Window,
    steps: &mut Vec<[f32; LANES]>,
) {
    with_simd!(simd => {
        find_steps(simd, inputs, outputs, window, steps);
        take_steps(simd, inputs, outputs, window, steps);
    });
}

#[inline(always)]
fn find_steps<S: Simd>(
    simd: S,
    inputs: &TopicRows,
    outputs: &TopicRows,
    window: &Window,
    steps: &mut Vec<[f32; LANES]>,
) {
    let width = inputs.width();
    let targets: [_; TARGETS] =
        std::array::from_fn(|t| outputs.vectors(window.targets[t] as usize, width));
    steps.clear();
    for &context in window.contexts {
        let input = inputs.vectors(context as usize, width);
        let mut sums = [f32x8::splat(simd, 0.0); TARGETS];
        for v in 0..width {
            let value = f32x8::load_array(simd, input[v].0);
            for t in 0..TARGETS {
                sums[t] += value * f32x8::load_array(simd, targets[t][v].0);
            }
        }
        let mut scores = [0.0; LANES];
        for t in 0..TARGETS {
            scores[t] = sums[t].reduce_sum();
        }
        steps.push(scores);
    }
    // A sample that happens to be the centre itself teaches nothing.
    let is_live =
        |t: usize| t == 0 || window.targets.get(t).is_some_and(|&word| word != window.targets[0]);
    let rates: [f32; LANES] = std::array::from_fn(|t| if is_live(t) { window.rate } else { 0.0 });
    const LABELS: [f32; LANES] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    for scores in steps {
        for t in 0..LANES {
            let odds = exp(-scores[t].abs());
            let probability = if scores[t] < 0.0 { odds } else { 1.0 } / (1.0 + odds);
            scores[t] = rates[t] * (LABELS[t] - probability);
        }
    }
}

#[inline(always)]
fn take_steps<S: Simd>(
    simd: S,
    inputs: &mut TopicRows,
    outputs: &mut TopicRows,
    window: &Window,
    steps: &[[f32; LANES]],
) {
    let (width, zero) = (inputs.width(), f32x8::splat(simd, 0.0));
    for v in 0..width {
        let (mut targets, mut changes) = ([zero; TARGETS], [zero; TARGETS]);
        for (target, &word) in targets.iter_mut().zip(&window.targets) {
            *target = f32x8::load_array(simd, outputs.lanes[word as usize * width + v].0);
        }
        for (&context, step) in window.contexts.iter().zip(steps) {
            let place = &mut inputs.lanes[context as usize * width + v].0;
            let value = f32x8::load_array(simd, *place);
            let mut moved = value;
            for t in 0..TARGETS {
                moved += targets[t] * step[t];
                changes[t] += value * step[t];
            }
            moved.store_array(place);
        }
        for (change, &word) in changes.into_iter().zip(&window.targets) {
            let place = &mut outputs.lanes[word as usize * width + v].0;
            (f32x8::load_array(simd, *place) + change).store_array(place);
        }
    }
}

impl TopicRows {
    /// The dot product of a row here with a row of `other`.
    pub fn dot(&self, row: usize, other: &Self, other_row: usize) -> f32 {
        let (ours, theirs) =
            (self.vectors(row, self.width()), other.vectors(other_row, self.width()));
        with_simd!(simd => {
            let mut sum = f32x8::splat(simd, 0.0);
            for (ours, theirs) in ours.iter().zip(theirs) {
                sum += f32x8::load_array(simd, ours.0) * f32x8::load_array(simd, theirs.0);
            }
            sum.reduce_sum()
        })
    }
}
