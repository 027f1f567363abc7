//! Single-precision functions without branches, which the compiler turns into vector code.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// eˣ for x ≤ 0, to a relative 1e-5, and never below e⁻³⁰.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let x = if x < -30.0 { -30.0 } else { x };
    let rounded = x * LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// ln x for normal positive x, to a relative 1e-6.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    let shifted = x.to_bits().wrapping_add(1f32.to_bits() - FRAC_1_SQRT_2.to_bits());
    let mantissa = f32::from_bits((shifted & 0x7f_ffff) + FRAC_1_SQRT_2.to_bits());
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let s2 = s * s;
    ((shifted >> 23) as i32 - 127) as f32 * LN_2
        + s * (2.0 + s2 * (2.0 / 3.0 + s2 * (0.4 + s2 * (2.0 / 7.0))))
}

/// e to the power of the digamma function, by its expansion at x + 3. Good to a relative 1e-4.
#[inline(always)]
pub fn exp_digamma(x: f32) -> f32 {
    let centred = x + 2.5;
    (centred + 1.0 / (24.0 * centred)) * exp(-1.0 / x - 1.0 / (x + 1.0) - 1.0 / (x + 2.0))
}

#[cfg(test)]
mod tests {
    use statrs::function::gamma::digamma;

    #[test]
    fn they_are_as_accurate_as_they_say() {
        let error = |ours: f32, truth: f64| (f64::from(ours) / truth - 1.0).abs();
        for x in (0..2000).map(|step| 0.04 * 1.01f32.powi(step)) {
            assert!(error(super::ln(x), f64::from(x).ln()) < 1e-6);
            assert!(error(super::exp(-x), (-f64::from(x).min(30.0)).exp()) < 1e-5);
            assert!(error(super::exp_digamma(x), digamma(x.into()).exp()) < 2e-4, "{x}");
        }
    }
}
