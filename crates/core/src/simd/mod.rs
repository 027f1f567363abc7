//! The only place with vector code. The instruction set is chosen at run time.
//!
//! Kernels put the classes or topics of one row in the lanes of a vector. Those for classes work on a
//! *quad* of four rows at once, so that four chains of arithmetic overlap.

/// Runs the body with the machine's best instruction set.
macro_rules! with_simd {
    ($simd:ident => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => {
            $crate::simd::apart(#[inline(always)] || $body)
        })
    };
}

/// Calls a kernel with the vector type that suits a [`Grid`] of this stride.
macro_rules! by_stride {
    ($stride:expr, $kernel:ident $(::<$($flag:tt),*>)? ($($argument:expr),*)) => {{
        use fearless_simd::{f64x2, f64x4, f64x8};
        match $stride {
            2 => with_simd!(simd => $kernel::<_, f64x2<_> $($(, $flag)*)?>(simd, $($argument),*)),
            4 => with_simd!(simd => $kernel::<_, f64x4<_> $($(, $flag)*)?>(simd, $($argument),*)),
            _ => with_simd!(simd => match $stride {
                // The same kernel, in which the compiler now knows the stride.
                8 => $kernel::<_, f64x8<_> $($(, $flag)*)?>(simd, $($argument),*),
                _ => $kernel::<_, f64x8<_> $($(, $flag)*)?>(simd, $($argument),*),
            }),
        }
    }};
}

mod collapsed;
mod columns;
mod dense;
mod elementwise;
mod grid;
mod inference;
mod lookups;
mod quads;
mod skip_gram;
mod sparse;
mod topic_rows;
mod triangle;

pub use collapsed::{Block, Entry, Sweep, UNIT};
pub use columns::{Columns, combine, compare_products};
pub use dense::Dense;
pub use elementwise::{add_scaled, dot, ln_in_place, vectorised};
pub use grid::Grid;
pub use inference::{add_scaled_rows, weigh_words};
pub use lookups::Lookups;
pub use skip_gram::{TARGETS, Window, learn_window};
pub use sparse::Sparse;
pub use topic_rows::TopicRows;
pub use triangle::add_outer_products;

use fearless_simd::{Simd, SimdFloat};

/// Rows that a kernel handles together.
pub const QUAD: usize = 4;
/// The rows in one vector of [`Columns`]. A data set is padded to a multiple of it.
pub const OCTET: usize = 8;

/// How a row's densities are held while they are combined.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Scale {
    /// As they are. Needs no `exp`, but can underflow.
    Product,
    Log,
}

trait Vector<S: Simd>: SimdFloat<S, Element = f64> {
    #[inline(always)]
    fn read(simd: S, values: &[f64], at: usize) -> Self {
        Self::from_slice(simd, &values[at..at + Self::LEN])
    }

    #[inline(always)]
    fn write(self, values: &mut [f64], at: usize) {
        self.store_slice(&mut values[at..at + Self::LEN]);
    }

    #[inline(always)]
    fn read_quad(simd: S, quad: &[f64], stride: usize, lane: usize) -> [Self; QUAD] {
        [
            Self::read(simd, quad, lane),
            Self::read(simd, quad, stride + lane),
            Self::read(simd, quad, 2 * stride + lane),
            Self::read(simd, quad, 3 * stride + lane),
        ]
    }

    #[inline(always)]
    fn write_quad(rows: [Self; QUAD], quad: &mut [f64], stride: usize, lane: usize) {
        for (row, vector) in rows.iter().enumerate() {
            vector.write(quad, row * stride + lane);
        }
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f64>> Vector<S> for V {}

/// Asks for an element to be brought into the cache. It may lie past the end.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch<T>(values: &[T], at: usize) {
    // SAFETY: a prefetch reads nothing, whatever its address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_add(at).cast());
    }
}

/// Keeps a kernel a function of its own in JavaScript, whose engines do not optimise very long ones.
#[cfg_attr(all(target_family = "wasm", not(target_feature = "simd128")), inline(never))]
#[cfg_attr(any(not(target_family = "wasm"), target_feature = "simd128"), inline(always))]
fn apart<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}
