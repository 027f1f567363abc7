use super::elementwise::{exp, split_power, vectorised};
use super::grid::CacheLine;
use super::{Grid, OCTET, Vector};
use fearless_simd::{Simd, f64x8, prelude::*};
use std::f64::consts::LN_2;

/// A matrix held column by column, so that the lanes of a vector hold different rows. That suits
/// sums over a row's classes, and products with a small table of classes by classes.
#[derive(Default)]
pub struct Columns {
    octets: Vec<CacheLine>,
    /// In octets.
    height: usize,
}

impl Columns {
    /// Leaves the values as they happen to be. `rows` must be whole octets.
    pub fn reshape(&mut self, columns: usize, rows: usize) {
        self.height = rows / OCTET;
        self.octets.resize(columns * self.height, CacheLine([0.0; OCTET]));
    }

    #[inline(always)]
    pub fn reset(&mut self, columns: usize, rows: usize, value: f64) {
        self.reshape(columns, rows);
        self.octets.fill(CacheLine([value; OCTET]));
    }

    #[inline(always)]
    pub fn column(&self, column: usize) -> &[f64] {
        bytemuck::cast_slice(&self.octets[column * self.height..][..self.height])
    }

    #[inline(always)]
    pub fn column_mut(&mut self, column: usize) -> &mut [f64] {
        bytemuck::cast_slice_mut(&mut self.octets[column * self.height..][..self.height])
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        self.octets[row / OCTET..].iter().step_by(self.height).map(move |line| line.0[row % OCTET])
    }

    fn values_mut(&mut self) -> &mut [f64] {
        bytemuck::cast_slice_mut(&mut self.octets)
    }

    pub fn read(&mut self, grid: &Grid) {
        self.reshape(grid.classes(), grid.rows());
        with_simd!(simd => match grid.stride() {
            2 => read::<_, 2>(simd, grid, self),
            4 => read::<_, 4>(simd, grid, self),
            _ => read::<_, 8>(simd, grid, self),
        });
    }

    pub fn write(&self, grid: &mut Grid) {
        with_simd!(simd => match grid.stride() {
            2 => write::<_, 2>(simd, self, grid),
            4 => write::<_, 4>(simd, self, grid),
            _ => write::<_, 8>(simd, self, grid),
        });
    }

    pub fn multiply(&mut self, by: &Columns) {
        combine(self.values_mut(), bytemuck::cast_slice(&by.octets), |value, by| value * by);
    }

    /// Replaces each value by its counterpart in `numerators` divided by it.
    pub fn divide_into(&mut self, numerators: &Columns) {
        let numerators = bytemuck::cast_slice(&numerators.octets);
        combine(self.values_mut(), numerators, |value, numerator| numerator / value);
    }

    /// Turns logarithms into numbers of which each row's largest is 1, and none is below
    /// e^`lowest`. Adds what it subtracted to `logs`.
    pub fn exponentiate(&mut self, lowest: f64, logs: &mut [f64]) {
        with_simd!(simd => {
            for (at, logs) in logs.chunks_exact_mut(OCTET).enumerate() {
                let mut largest = self.octets[at].get(simd);
                for other in across(at + self.height, self) {
                    largest = largest.max(self.octets[other].get(simd));
                }
                for own in across(at, self) {
                    let own = &mut self.octets[own];
                    own.set((own.get(simd) - largest).max(lowest));
                }
                (f64x8::from_slice(simd, logs) + largest).store_slice(logs);
            }
            // Separate short loops overlap better in the processor than one long chain per row.
            for own in &mut self.octets {
                own.set(exp(own.get(simd)));
            }
        });
    }

    /// Makes each row sum to 1.
    pub fn normalise(&mut self) {
        with_simd!(simd => {
            for at in 0..self.height {
                let total = self.total(simd, at);
                self.scale(at, f64x8::splat(simd, 1.0) / total);
            }
        });
    }

    /// Brings each row's sum near 1 with a power of two, and adds the logarithm of that to `logs`.
    pub fn rescale(&mut self, logs: &mut [f64]) {
        with_simd!(simd => {
            for (at, logs) in logs.chunks_exact_mut(OCTET).enumerate() {
                let (power, inverse) = split_power(self.total(simd, at));
                self.scale(at, inverse);
                (f64x8::from_slice(simd, logs) + power * LN_2).store_slice(logs);
            }
        });
    }

    #[inline(always)]
    fn total<S: Simd>(&self, simd: S, at: usize) -> f64x8<S> {
        let mut total = f64x8::splat(simd, 0.0);
        for own in across(at, self) {
            total += self.octets[own].get(simd);
        }
        total
    }

    #[inline(always)]
    fn scale<S: Simd>(&mut self, at: usize, factor: f64x8<S>) {
        for own in across(at, self) {
            let own = &mut self.octets[own];
            own.set(own.get(factor.simd) * factor);
        }
    }
}

/// The places of one octet in every column from its own on. `step_by` would divide.
#[inline(always)]
fn across(first: usize, columns: &Columns) -> impl Iterator<Item = usize> + use<> {
    let (height, end) = (columns.height, columns.octets.len());
    std::iter::successors(Some(first), move |at| Some(at + height)).take_while(move |&at| at < end)
}

/// Transposes eight rows of `WIDTH` classes at a time, by dealing their values into odd and even.
#[inline(always)]
fn read<S: Simd, const WIDTH: usize>(simd: S, grid: &Grid, to: &mut Columns) {
    let (stride, height) = (grid.stride(), to.height);
    for (block, columns) in to.octets.chunks_mut(WIDTH * height).enumerate() {
        for (at, rows) in grid.lines().chunks_exact(stride).enumerate() {
            let mut vectors = [f64x8::splat(simd, 0.0); WIDTH];
            for (i, vector) in vectors.iter_mut().enumerate() {
                *vector = rows[i * (stride / WIDTH) + block].get(simd);
            }
            for _ in 0..WIDTH.ilog2() {
                let before = vectors;
                for i in 0..WIDTH / 2 {
                    (vectors[i], vectors[WIDTH / 2 + i]) =
                        before[2 * i].deinterleave(before[2 * i + 1]);
                }
            }
            for (class, vector) in vectors.iter().enumerate() {
                if let Some(octet) = columns.get_mut(class * height + at) {
                    octet.set(*vector);
                }
            }
        }
    }
}

#[inline(always)]
fn write<S: Simd, const WIDTH: usize>(simd: S, from: &Columns, grid: &mut Grid) {
    let (stride, height) = (grid.stride(), from.height);
    for (block, columns) in from.octets.chunks(WIDTH * height).enumerate() {
        for (at, rows) in grid.lines_mut().chunks_exact_mut(stride).enumerate() {
            let mut vectors = [f64x8::splat(simd, 0.0); WIDTH];
            for (class, vector) in vectors.iter_mut().enumerate() {
                if let Some(octet) = columns.get(class * height + at) {
                    *vector = octet.get(simd);
                }
            }
            for _ in 0..WIDTH.ilog2() {
                let before = vectors;
                for i in 0..WIDTH / 2 {
                    (vectors[2 * i], vectors[2 * i + 1]) =
                        before[i].interleave(before[WIDTH / 2 + i]);
                }
            }
            for (i, vector) in vectors.iter().enumerate() {
                rows[i * (stride / WIDTH) + block].set(*vector);
            }
        }
    }
}

/// `to = change(to, with)`, value by value.
#[inline(always)]
pub fn combine(to: &mut [f64], with: &[f64], change: impl Fn(f64, f64) -> f64) {
    vectorised(
        #[inline(always)]
        || to.iter_mut().zip(with).for_each(|(to, &with)| *to = change(*to, with)),
    );
}

/// Sets `differences` to `a · b · shares − c · shares`, and returns the sums of those two products.
pub fn compare_products([a, b, c, shares]: [&[f64]; 4], differences: &mut [f64]) -> [f64; 2] {
    with_simd!(simd => {
        let [mut firsts, mut seconds] = [f64x8::splat(simd, 0.0); 2];
        for at in (0..differences.len()).step_by(OCTET) {
            let share = f64x8::read(simd, shares, at);
            let first = f64x8::read(simd, a, at) * f64x8::read(simd, b, at) * share;
            let second = f64x8::read(simd, c, at) * share;
            (first - second).write(differences, at);
            firsts += first;
            seconds += second;
        }
        [firsts.reduce_sum(), seconds.reduce_sum()]
    })
}
