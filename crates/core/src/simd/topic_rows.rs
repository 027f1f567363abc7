use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};
use serde::{Deserialize, Serialize};

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Lanes(pub [f32; LANES]);

/// A single-precision matrix with one column per topic, or per dimension of a word vector. Rows are padded with zeros to whole vectors.
#[derive(Clone, Serialize, Deserialize)]
pub struct TopicRows {
    #[serde(with = "crate::saved::plain")]
    pub(super) lanes: Vec<Lanes>,
    topics: usize,
}

impl TopicRows {
    pub fn zeros(rows: usize, topics: usize) -> Self {
        Self { lanes: vec![Lanes::zeroed(); rows * topics.div_ceil(LANES)], topics }
    }

    /// A matrix of one row.
    pub fn single(values: impl ExactSizeIterator<Item = f32>) -> Self {
        let mut row = Self::zeros(1, values.len());
        row.row_mut(0).iter_mut().zip(values).for_each(|(to, value)| *to = value);
        row
    }

    pub fn topics(&self) -> usize {
        self.topics
    }

    pub fn len(&self) -> usize {
        self.lanes.len() / self.width()
    }

    pub fn is_empty(&self) -> bool {
        self.lanes.is_empty()
    }

    /// Adds rows of zeros, up to this many.
    pub fn grow(&mut self, rows: usize) {
        self.lanes.resize(rows * self.width(), Lanes::zeroed());
    }

    pub fn clear(&mut self) {
        self.lanes.fill(Lanes::zeroed());
    }

    /// Multiplies element by element.
    pub fn multiply(&mut self, other: &Self) {
        let (ours, theirs): (&mut [f32], &[f32]) =
            (bytemuck::cast_slice_mut(&mut self.lanes), bytemuck::cast_slice(&other.lanes));
        ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours *= theirs);
    }

    /// The same matrix with each element changed.
    #[inline(always)]
    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        let mut changed = self.clone();
        changed.rows_mut().for_each(|row| row.iter_mut().for_each(|value| *value = change(*value)));
        changed
    }

    /// From values row by row, without padding.
    pub fn from_flat(values: &[f32], topics: usize) -> Self {
        let mut matrix = Self::zeros(values.len() / topics, topics);
        matrix
            .rows_mut()
            .zip(values.chunks_exact(topics))
            .for_each(|(to, from)| to.copy_from_slice(from));
        matrix
    }

    pub fn to_flat(&self) -> Vec<f32> {
        Vec::from_iter(self.rows()).concat()
    }

    /// The columns, each as its own vector.
    pub fn columns(&self) -> Vec<Vec<f32>> {
        let mut columns = vec![Vec::with_capacity(self.len()); self.topics];
        for row in self.rows() {
            columns.iter_mut().zip(row).for_each(|(column, &value)| column.push(value));
        }
        columns
    }

    /// Vectors per row.
    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.topics.div_ceil(LANES)
    }

    #[inline(always)]
    pub(super) fn vectors(&self, row: usize, width: usize) -> &[Lanes] {
        &self.lanes[row * width..][..width]
    }

    #[inline(always)]
    pub(super) fn vectors_mut(&mut self, row: usize, width: usize) -> &mut [Lanes] {
        &mut self.lanes[row * width..][..width]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &bytemuck::cast_slice(self.vectors(row, self.width()))[..self.topics]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let (width, topics) = (self.width(), self.topics);
        &mut bytemuck::cast_slice_mut(self.vectors_mut(row, width))[..topics]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        self.lanes.chunks_exact(self.width()).map(|row| &bytemuck::cast_slice(row)[..self.topics])
    }

    pub fn rows_mut(&mut self) -> impl ExactSizeIterator<Item = &mut [f32]> {
        let (width, topics) = (self.width(), self.topics);
        self.lanes
            .chunks_exact_mut(width)
            .map(move |row| &mut bytemuck::cast_slice_mut(row)[..topics])
    }

    pub fn column_sums(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.topics];
        for row in self.rows() {
            sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        sums
    }

    /// The dot product of each column here with each column of `other`.
    pub fn cross_products(&self, other: &Self) -> Vec<Vec<f64>> {
        // Short stretches of rows stay in the cache, and keep single-precision sums accurate.
        const STRETCH: usize = 64;
        let width = other.width();
        let of_columns = |first: usize| {
            let columns = first..self.topics.min(first + LANES);
            let mut products = vec![vec![0.0; width * LANES]; columns.len()];
            with_simd!(simd => {
                for start in (0..self.len()).step_by(STRETCH) {
                    for vector in 0..width {
                        let mut sums = [f32x8::splat(simd, 0.0); LANES];
                        for row in start..self.len().min(start + STRETCH) {
                            let theirs = f32x8::load_array(simd, other.lanes[row * width + vector].0);
                            let ours = &self.lanes[row * self.width() + first / LANES].0;
                            for (sum, &value) in sums.iter_mut().zip(ours) {
                                *sum += theirs * value;
                            }
                        }
                        for (totals, sum) in products.iter_mut().zip(sums) {
                            for (total, part) in totals[vector * LANES..].iter_mut().zip(sum.to_array()) {
                                *total += f64::from(part);
                            }
                        }
                    }
                }
            });
            products.iter_mut().for_each(|row| row.truncate(other.topics));
            products
        };
        crate::parallel::map(self.width(), |vector| of_columns(vector * LANES)).concat()
    }
}

/// Calls a kernel with scratch rows of this many vectors. Narrow ones have a fixed size, so that the
/// compiler unrolls the loops over them and keeps them in registers.
macro_rules! by_width {
    ($width:expr, $kernel:ident::<$rows:tt>($($argument:expr),*)) => {
        with_simd!(simd => {
            let zero = fearless_simd::f32x8::splat(simd, 0.0);
            match $width {
                // JavaScript engines do not optimise a function as long as all these together.
                width if cfg!(all(target_family = "wasm", not(target_feature = "simd128"))) => {
                    $kernel(simd, &mut vec![zero; width * $rows], $($argument),*)
                }
                1 => $kernel(simd, &mut [zero; $rows], $($argument),*),
                2 => $kernel(simd, &mut [zero; 2 * $rows], $($argument),*),
                3 => $kernel(simd, &mut [zero; 3 * $rows], $($argument),*),
                4 => $kernel(simd, &mut [zero; 4 * $rows], $($argument),*),
                width => $kernel(simd, &mut vec![zero; width * $rows], $($argument),*),
            }
        })
    };
}
pub(super) use by_width;
