use super::elementwise::{exp, ln};
use super::{Grid, QUAD, Scale, Vector};
use fearless_simd::{Simd, f64x4, prelude::*};

/// Turns each row of joint densities into its posterior times its weight, and returns the weighted
/// log-likelihood of the rows.
pub fn normalise(scores: &mut Grid, scale: Scale, weights: &[f64]) -> f64 {
    let mut log_lik = 0.0;
    if scale == Scale::Log {
        log_lik = by_stride!(scores.stride(), exponentiate(scores, weights));
    }
    log_lik + by_stride!(scores.stride(), divide_by_totals(scores, weights))
}

/// Adds all rows of `weights` to the first row of `sums`.
pub fn add_column_sums(weights: &Grid, sums: &mut Grid) {
    by_stride!(weights.stride(), column_sums(weights, sums));
}

/// Takes each row's largest score out first, so that any number of indicators is safe. Returns the
/// weighted sum of what was taken out.
#[inline(always)]
fn exponentiate<S: Simd, V: Vector<S>>(simd: S, scores: &mut Grid, weights: &[f64]) -> f64 {
    let stride = scores.stride();
    let mut taken_out = 0.0;
    for (row, weight) in scores.padded_mut().chunks_exact_mut(stride).zip(weights) {
        let mut largest = V::read(simd, row, 0);
        for lanes in row[V::LEN..].chunks_exact(V::LEN) {
            largest = largest.max(V::from_slice(simd, lanes));
        }
        let largest = largest.reduce_max();
        taken_out += weight * largest;
        for lanes in row.chunks_exact_mut(V::LEN) {
            (V::from_slice(simd, lanes) - largest).store_slice(lanes);
        }
    }
    for chunk in scores.padded_mut().as_chunks_mut::<4>().0 {
        exp(f64x4::load_array(simd, *chunk)).store_array(chunk);
    }
    taken_out
}

#[inline(always)]
fn divide_by_totals<S: Simd, V: Vector<S>>(simd: S, scores: &mut Grid, weights: &[f64]) -> f64 {
    // Separate short loops overlap better in the processor than one long chain per row.
    const ROWS: usize = 64;
    let stride = scores.stride();
    let mut log_lik = f64x4::splat(simd, 0.0);
    let mut factors = [0.0; ROWS];
    for (rows, weights) in scores.padded_mut().chunks_mut(ROWS * stride).zip(weights.chunks(ROWS)) {
        for (row, total) in rows.chunks_exact(stride).zip(&mut factors) {
            let mut sum = V::read(simd, row, 0);
            for lanes in row[V::LEN..].chunks_exact(V::LEN) {
                sum += V::from_slice(simd, lanes);
            }
            *total = sum.reduce_sum();
        }
        for (totals, weights) in factors.chunks_exact_mut(QUAD).zip(weights.chunks_exact(QUAD)) {
            let (total, weight) =
                (f64x4::from_slice(simd, totals), f64x4::from_slice(simd, weights));
            log_lik += weight * ln(total);
            (weight / total).store_slice(totals);
        }
        for (row, &factor) in rows.chunks_exact_mut(stride).zip(&factors) {
            for lanes in row.chunks_exact_mut(V::LEN) {
                (V::from_slice(simd, lanes) * factor).store_slice(lanes);
            }
        }
    }
    log_lik.reduce_sum()
}

#[inline(always)]
fn column_sums<S: Simd, V: Vector<S>>(simd: S, weights: &Grid, sums: &mut Grid) {
    let stride = weights.stride();
    for lane in (0..stride).step_by(V::LEN) {
        let mut sum = V::read(simd, sums.padded(), lane);
        for quad in weights.padded().chunks_exact(QUAD * stride) {
            let [a, b, c, d] = V::read_quad(simd, quad, stride, lane);
            sum += (a + b) + (c + d);
        }
        sum.write(sums.padded_mut(), lane);
    }
}
