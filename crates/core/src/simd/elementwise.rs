use super::Vector;
use fearless_simd::{Simd, f64x8, prelude::*};
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this to a small number rounds it, and leaves the integer in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
/// ln 2 in two parts, the first short enough that a multiple of it is exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0xffff_ffff);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;
/// Far below anything that counts, and far above the subnormal numbers, which are slow.
const LOWEST_EXPONENT: f64 = -300.0;

/// eˣ for x ≤ 0, by its Taylor series around the nearest power of two. Relative error under 1e-14.
#[inline(always)]
pub(super) fn exp<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    let x = x.max(LOWEST_EXPONENT);
    let rounded = x * LOG2_E + ROUNDER;
    let power = rounded - ROUNDER;
    let r = x - power * LN_2_HIGH - power * LN_2_LOW;
    let r2 = r * r;
    let r4 = r2 * r2;
    let low = (r + 1.0) + r2 * (r * (1.0 / 6.0) + 0.5);
    let middle = (r * (1.0 / 120.0) + 1.0 / 24.0) + r2 * (r * (1.0 / 5040.0) + 1.0 / 720.0);
    let high = (r * (1.0 / 362_880.0) + 1.0 / 40_320.0)
        + r2 * (r * (1.0 / 39_916_800.0) + 1.0 / 3_628_800.0);
    let series = low + r4 * (middle + r4 * high);
    f64x8::from_bits(series.to_bits() + (rounded.to_bits() << 52))
}

/// For normal positive x, the largest p with 2ᵖ ≤ x, and 2⁻ᵖ.
#[inline(always)]
pub(super) fn split_power<S: Simd>(x: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let biased = x.to_bits() >> 52;
    let power = f64x8::from_bits(biased | ROUNDER.to_bits()) - (ROUNDER + 1023.0);
    (power, f64x8::from_bits(((biased ^ 2047) - 1) << 52))
}

/// ln x for normal positive x, by the series of 2·artanh((m − 1)/(m + 1)) for its mantissa m.
#[inline(always)]
pub(super) fn ln<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    let shifted = x.to_bits() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let (power, _) = split_power(f64x8::from_bits(shifted));
    let mantissa = f64x8::from_bits((shifted & ((1u64 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let s2 = s * s;
    let s4 = s2 * s2;
    let low = (s2 * (2.0 / 5.0) + 2.0 / 3.0) + s4 * (s2 * (2.0 / 9.0) + 2.0 / 7.0);
    let high = (s2 * (2.0 / 13.0) + 2.0 / 11.0) + s4 * (s2 * (2.0 / 17.0) + 2.0 / 15.0);
    power * LN_2 + s * (s2 * (low + s4 * s4 * high) + 2.0)
}

/// Replaces normal positive numbers by their natural logarithms.
pub fn ln_in_place(values: &mut [f64]) {
    with_simd!(simd => {
        let (whole, rest) = values.as_chunks_mut::<8>();
        for chunk in whole {
            ln(f64x8::load_array(simd, *chunk)).store_array(chunk);
        }
        if !rest.is_empty() {
            let mut padded = [1.0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            rest.copy_from_slice(&ln(f64x8::load_array(simd, padded)).as_slice()[..rest.len()]);
        }
    });
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    with_simd!(simd => {
        let mut lanes = f64x8::splat(simd, 0.0);
        for (a, b) in a.chunks_exact(8).zip(b.chunks_exact(8)) {
            lanes += f64x8::read(simd, a, 0) * f64x8::read(simd, b, 0);
        }
        let whole = a.len() / 8 * 8;
        a[whole..].iter().zip(&b[whole..]).fold(lanes.reduce_sum(), |sum, (a, b)| sum + a * b)
    })
}

/// `to += factor · from`
pub fn add_scaled(to: &mut [f64], factor: f64, from: &[f64]) {
    vectorised(
        #[inline(always)]
        || to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from),
    );
}

/// Lets the compiler use the machine's widest instructions for the plain loops of `work`, which
/// must be marked `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    with_simd!(_simd => work())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 5000, ..Default::default() })]

        #[test]
        fn exp_equals_libm(x in LOWEST_EXPONENT..=0.0) {
            let ours = with_simd!(simd => exp(f64x8::splat(simd, x))[0]);
            prop_assert!((ours / libm::exp(x) - 1.0).abs() < 1e-14);
        }

        #[test]
        fn ln_equals_libm(power in -700.0..700.0, near_one in 0.5..2.0) {
            for x in [libm::exp(power), near_one] {
                let mut ours = [x; 9];
                ln_in_place(&mut ours);
                prop_assert_eq!(ours[0], ours[8]);
                prop_assert!((ours[0] - libm::log(x)).abs() <= 2e-15 * libm::log(x).abs());
            }
        }
    }
}
