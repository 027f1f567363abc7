use super::{Grid, QUAD, Vector};
use fearless_simd::Simd;

#[derive(Clone, Copy, Default)]
struct Slot {
    features: [u32; QUAD],
    values: [f64; QUAD],
}

/// A sparse matrix. The rows of a quad are padded with zeros to the longest of them.
pub struct Sparse {
    quad_starts: Vec<usize>,
    slots: Vec<Slot>,
}

impl Sparse {
    /// Takes each row's pairs of feature and value.
    pub fn new<R: Iterator<Item = (usize, f64)>>(rows: impl Iterator<Item = R>) -> Self {
        let (mut quad_starts, mut slots) = (vec![0], Vec::new());
        for (row, entries) in rows.enumerate() {
            for (at, (feature, value)) in (quad_starts[row / QUAD]..).zip(entries) {
                if at == slots.len() {
                    slots.push(Slot::default());
                }
                slots[at].features[row % QUAD] = feature as u32;
                slots[at].values[row % QUAD] = value;
            }
            if row % QUAD == QUAD - 1 {
                quad_starts.push(slots.len());
            }
        }
        slots.shrink_to_fit();
        Self { quad_starts, slots }
    }

    pub fn entries(&self) -> usize {
        self.slots.len() * QUAD
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let entry =
            move |slot: &Slot| (slot.features[row % QUAD] as usize, slot.values[row % QUAD]);
        self.of_quad(row / QUAD).iter().map(entry).filter(|&(_, value)| value != 0.0)
    }

    /// `scores += self · table`, for the rows from `first_row` on.
    pub fn score(&self, first_row: usize, table: &Grid, scores: &mut Grid) {
        by_stride!(table.stride(), score(self, first_row / QUAD, table, scores));
    }

    /// `sums += selfᵀ · weights`, for the rows from `first_row` on.
    pub fn accumulate(&self, first_row: usize, weights: &Grid, sums: &mut Grid) {
        by_stride!(sums.stride(), accumulate(self, first_row / QUAD, weights, sums));
    }

    #[inline(always)]
    fn of_quad(&self, quad: usize) -> &[Slot] {
        &self.slots[self.quad_starts[quad]..self.quad_starts[quad + 1]]
    }
}

#[inline(always)]
fn score<S: Simd, V: Vector<S>>(
    simd: S,
    sparse: &Sparse,
    first_quad: usize,
    table: &Grid,
    scores: &mut Grid,
) {
    let (stride, table) = (table.stride(), table.padded());
    for (quad, out) in (first_quad..).zip(scores.padded_mut().chunks_exact_mut(QUAD * stride)) {
        for lane in (0..stride).step_by(V::LEN) {
            let mut rows = V::read_quad(simd, out, stride, lane);
            for slot in sparse.of_quad(quad) {
                for (i, row) in rows.iter_mut().enumerate() {
                    let at = slot.features[i] as usize * stride + lane;
                    *row += V::read(simd, table, at) * slot.values[i];
                }
            }
            V::write_quad(rows, out, stride, lane);
        }
    }
}

#[inline(always)]
fn accumulate<S: Simd, V: Vector<S>>(
    simd: S,
    sparse: &Sparse,
    first_quad: usize,
    weights: &Grid,
    sums: &mut Grid,
) {
    let (stride, sums) = (sums.stride(), sums.padded_mut());
    for (quad, weights) in (first_quad..).zip(weights.padded().chunks_exact(QUAD * stride)) {
        for lane in (0..stride).step_by(V::LEN) {
            let rows = V::read_quad(simd, weights, stride, lane);
            for slot in sparse.of_quad(quad) {
                for (i, &row) in rows.iter().enumerate() {
                    let at = slot.features[i] as usize * stride + lane;
                    (V::read(simd, sums, at) + row * slot.values[i]).write(sums, at);
                }
            }
        }
    }
}
