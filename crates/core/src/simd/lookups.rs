use super::quads::Quads;
use super::{Grid, QUAD, Scale, Vector};
use fearless_simd::Simd;
use std::ops::Range;

/// A matrix of ones and zeros, held as the features that each row has.
pub struct Lookups {
    features: usize,
    /// Every index is below `table_rows`. The unchecked accesses rely on it.
    quads: Quads<u32>,
}

impl Lookups {
    pub fn new(features: usize) -> Self {
        // With a spare feature each, the short rows of a quad do not wait for one another's sums.
        Self { features, quads: Quads::new(std::array::from_fn(|row| (features + row) as u32)) }
    }

    /// Gives the open row a feature.
    #[inline]
    pub fn push(&mut self, feature: usize) {
        assert!(feature < self.features);
        self.quads.push(feature as u32);
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.quads.end_row();
    }

    pub fn shrink_to_fit(&mut self) {
        self.quads.shrink_to_fit();
    }

    /// A table has a row for each feature, and then some for padding, which must be neutral.
    pub fn table_rows(&self) -> usize {
        self.features + QUAD
    }

    pub fn entries(&self) -> usize {
        self.quads.entries().len()
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = usize> {
        let features =
            self.quads.of_quad(row / QUAD).iter().map(move |slot| slot[row % QUAD] as usize);
        features.take_while(|&feature| feature < self.features)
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

    /// The same for these rows, whose weights are in their order.
    pub fn accumulate_chosen(&self, rows: &[u32], weights: &Grid, sums: &mut Grid) {
        by_stride!(sums.stride(), accumulate_chosen(self, rows, weights, sums));
    }

    fn check(&self, first_row: usize, by_feature: &Grid, by_row: &Grid) -> Range<usize> {
        assert!(by_feature.rows() >= self.table_rows() && by_feature.stride() == by_row.stride());
        first_row / QUAD..(first_row + by_row.rows()) / QUAD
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
            for slot in lookups.quads.of_quad(quad) {
                for (row, &feature) in rows.iter_mut().zip(slot) {
                    let at = feature as usize * stride;
                    // SAFETY: `push` bounds the feature, and `check` the table.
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
            for slot in lookups.quads.of_quad(quad) {
                let places = slot.map(|feature| feature as usize * stride);
                for (&row, &at) in rows.iter().zip(&places) {
                    // SAFETY: `push` bounds the feature, and `check` the sums.
                    let sum = unsafe { sums.get_unchecked_mut(at..at + V::LEN) };
                    (V::from_slice(simd, sum) + row).store_slice(sum);
                }
            }
        }
    }
}

#[inline(always)]
fn accumulate_chosen<S: Simd, V: Vector<S>>(
    simd: S,
    lookups: &Lookups,
    rows: &[u32],
    weights: &Grid,
    sums: &mut Grid,
) {
    let (stride, sums) = (sums.stride(), sums.padded_mut());
    for (&row, weights) in rows.iter().zip(weights.padded().chunks_exact(stride)) {
        for slot in lookups.quads.of_quad(row as usize / QUAD) {
            let sums = &mut sums[slot[row as usize % QUAD] as usize * stride..][..stride];
            for (sum, weight) in sums.chunks_exact_mut(V::LEN).zip(weights.chunks_exact(V::LEN)) {
                (V::from_slice(simd, sum) + V::from_slice(simd, weight)).store_slice(sum);
            }
        }
    }
}
