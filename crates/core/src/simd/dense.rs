use super::{Grid, QUAD, Vector};
use fearless_simd::Simd;

/// A dense matrix that also stands for its squares: column `j` is feature `2j`, its square `2j + 1`.
pub struct Dense {
    columns: usize,
    slots: Vec<[f64; QUAD]>,
}

impl Dense {
    pub fn new(rows: usize, columns: usize, value: impl Fn(usize, usize) -> f64) -> Self {
        let mut slots = vec![[0.0; QUAD]; rows / QUAD * columns];
        for column in 0..columns {
            for row in 0..rows {
                slots[row / QUAD * columns + column][row % QUAD] = value(row, column);
            }
        }
        Self { columns, slots }
    }

    pub fn entries(&self) -> usize {
        self.slots.len() * QUAD
    }

    /// `scores += self · table`, for the rows from `first_row` on.
    pub fn score(&self, first_row: usize, table: &Grid, scores: &mut Grid) {
        by_stride!(table.stride(), score(self.quads_from(first_row), table, scores));
    }

    /// `sums += selfᵀ · weights`, for the rows from `first_row` on.
    pub fn accumulate(&self, first_row: usize, weights: &Grid, sums: &mut Grid) {
        by_stride!(sums.stride(), accumulate(self.quads_from(first_row), weights, sums));
    }

    fn quads_from(&self, first_row: usize) -> Quads<'_> {
        self.slots[first_row / QUAD * self.columns..].chunks_exact(self.columns)
    }
}

type Quads<'a> = std::slice::ChunksExact<'a, [f64; QUAD]>;

#[inline(always)]
fn score<S: Simd, V: Vector<S>>(simd: S, quads: Quads, table: &Grid, scores: &mut Grid) {
    let (stride, table) = (table.stride(), table.padded());
    for (quad, out) in quads.zip(scores.padded_mut().chunks_exact_mut(QUAD * stride)) {
        for lane in (0..stride).step_by(V::LEN) {
            let mut rows = V::read_quad(simd, out, stride, lane);
            for (values, pair) in quad.iter().zip(table.chunks_exact(2 * stride)) {
                let (linear, square) =
                    (V::read(simd, pair, lane), V::read(simd, pair, stride + lane));
                for (row, &value) in rows.iter_mut().zip(values) {
                    *row += (square * value + linear) * value;
                }
            }
            V::write_quad(rows, out, stride, lane);
        }
    }
}

#[inline(always)]
fn accumulate<S: Simd, V: Vector<S>>(simd: S, quads: Quads, weights: &Grid, sums: &mut Grid) {
    let (stride, sums) = (sums.stride(), sums.padded_mut());
    for (quad, weights) in quads.zip(weights.padded().chunks_exact(QUAD * stride)) {
        for lane in (0..stride).step_by(V::LEN) {
            let rows = V::read_quad(simd, weights, stride, lane);
            for (values, pair) in quad.iter().zip(sums.chunks_exact_mut(2 * stride)) {
                let mut linear = V::read(simd, pair, lane);
                let mut square = V::read(simd, pair, stride + lane);
                for (&row, &value) in rows.iter().zip(values) {
                    let term = row * value;
                    linear += term;
                    square += term * value;
                }
                linear.write(pair, lane);
                square.write(pair, stride + lane);
            }
        }
    }
}
