use super::{Grid, QUAD, Scale, Vector};
use fearless_simd::Simd;
use std::ops::Range;

/// A matrix of ones and zeros, held as the features that each row has.
pub struct Lookups {
    features: usize,
    quad_starts: Vec<usize>,
    /// Every index is below `features`. The unchecked accesses rely on it.
    slots: Vec<[u32; QUAD]>,
}

impl Lookups {
    /// Takes, for each quad, the features of its four rows side by side.
    pub fn new<Q>(features: usize, quads: impl Iterator<Item = Q>) -> Self
    where
        Q: Iterator<Item = [u32; QUAD]>,
    {
        let (mut quad_starts, mut slots) = (vec![0], Vec::new());
        for quad in quads {
            slots.extend(quad);
            quad_starts.push(slots.len());
        }
        assert!(slots.as_flattened().iter().all(|&feature| (feature as usize) < features));
        slots.shrink_to_fit();
        Self { features, quad_starts, slots }
    }

    pub fn features(&self) -> usize {
        self.features
    }

    pub fn entries(&self) -> usize {
        self.slots.len() * QUAD
    }

    /// Multiplies into each row of `scores`, or adds to it, the table rows of its features.
    pub fn score(&self, first_row: usize, table: &Grid, scale: Scale, scores: &mut Grid) {
        let quads = self.check(first_row, table, scores);
        match scale {
            Scale::Product => by_stride!(table.stride(), score::<true>(self, quads, table, scores)),
            Scale::Log => by_stride!(table.stride(), score::<false>(self, quads, table, scores)),
        }
    }

    /// Adds each row of `weights` to the sums of its features.
    pub fn accumulate(&self, first_row: usize, weights: &Grid, sums: &mut Grid) {
        let quads = self.check(first_row, sums, weights);
        by_stride!(sums.stride(), accumulate(self, quads, weights, sums));
    }

    fn check(&self, first_row: usize, by_feature: &Grid, by_row: &Grid) -> Range<usize> {
        assert!(by_feature.rows() >= self.features && by_feature.stride() == by_row.stride());
        first_row / QUAD..(first_row + by_row.rows()) / QUAD
    }

    #[inline(always)]
    fn of_quad(&self, quad: usize) -> &[[u32; QUAD]] {
        &self.slots[self.quad_starts[quad]..self.quad_starts[quad + 1]]
    }
}

#[inline(always)]
fn score<S: Simd, V: Vector<S>, const PRODUCT: bool>(
    simd: S,
    lookups: &Lookups,
    quads: Range<usize>,
    table: &Grid,
    scores: &mut Grid,
) {
    let stride = table.stride();
    for lane in (0..stride).step_by(V::LEN) {
        let table = &table.padded()[lane..];
        for (quad, out) in quads.clone().zip(scores.padded_mut().chunks_exact_mut(QUAD * stride)) {
            let mut rows = V::read_quad(simd, out, stride, lane);
            for slot in lookups.of_quad(quad) {
                for (row, &feature) in rows.iter_mut().zip(slot) {
                    let at = feature as usize * stride;
                    // SAFETY: `new` bounds the feature, and `check` the table.
                    let term = V::from_slice(simd, unsafe { table.get_unchecked(at..at + V::LEN) });
                    *row = if PRODUCT { *row * term } else { *row + term };
                }
            }
            V::write_quad(rows, out, stride, lane);
        }
    }
}

#[inline(always)]
fn accumulate<S: Simd, V: Vector<S>>(
    simd: S,
    lookups: &Lookups,
    quads: Range<usize>,
    weights: &Grid,
    sums: &mut Grid,
) {
    let stride = sums.stride();
    for lane in (0..stride).step_by(V::LEN) {
        let sums = &mut sums.padded_mut()[lane..];
        for (quad, weights) in quads.clone().zip(weights.padded().chunks_exact(QUAD * stride)) {
            let rows = V::read_quad(simd, weights, stride, lane);
            for slot in lookups.of_quad(quad) {
                for (&row, &feature) in rows.iter().zip(slot) {
                    let at = feature as usize * stride;
                    // SAFETY: `new` bounds the feature, and `check` the sums.
                    let sum = unsafe { sums.get_unchecked_mut(at..at + V::LEN) };
                    (V::from_slice(simd, sum) + row).store_slice(sum);
                }
            }
        }
    }
}
