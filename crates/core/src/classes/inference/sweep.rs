use crate::parallel;
use crate::simd::{add_outer_products, add_scaled};
use serde::{Deserialize, Serialize};

/// A large matrix is read once for this many pivots.
const BATCH: usize = 32;

/// Inverts a symmetric matrix by the sweep operator (Goodnight 1979), a few pivots at a time. It
/// takes the largest pivot first, so whatever makes the matrix singular is left at the end.
#[derive(Serialize, Deserialize)]
pub struct Sweep {
    /// The lower triangle.
    rows: Vec<Vec<f64>>,
    is_swept: Vec<bool>,
    least_pivot: f64,
}

impl Sweep {
    /// The diagonal should be of the order of 1.
    pub fn new(lower_triangle: Vec<Vec<f64>>, least_pivot: f64) -> Self {
        Self { is_swept: vec![false; lower_triangle.len()], rows: lower_triangle, least_pivot }
    }

    fn at(&self, a: usize, b: usize) -> f64 {
        self.rows[a.max(b)][a.min(b)]
    }

    fn unswept(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&at| !self.is_swept[at])
    }

    /// Returns whether there was a pivot left.
    pub fn advance(&mut self) -> bool {
        let size = self.rows.len();
        let mut diagonal = Vec::from_iter((0..size).map(|at| self.at(at, at)));
        // With 1 taken off its pivot d, a column u sweeps the matrix by u·uᵀ/d, and the pivot by 2 more.
        let mut batch: Vec<(Vec<f64>, f64)> = Vec::new();
        while batch.len() < BATCH {
            let usable = self.unswept().filter(|&at| diagonal[at] > self.least_pivot);
            let Some(pivot) = usable.max_by(|&a, &b| diagonal[a].total_cmp(&diagonal[b])) else {
                break;
            };
            let mut column = Vec::from_iter((0..size).map(|at| self.at(at, pivot)));
            for (earlier, factor) in &batch {
                add_scaled(&mut column, factor * earlier[pivot], earlier);
            }
            let factor = -1.0 / column[pivot];
            column[pivot] -= 1.0;
            diagonal.iter_mut().zip(&column).for_each(|(own, u)| *own += factor * u * u);
            self.rows[pivot][pivot] -= 2.0;
            self.is_swept[pivot] = true;
            batch.push((column, factor));
        }
        if batch.is_empty() {
            return false;
        }
        parallel::map_items(self.rows.chunks_mut(256).collect(), |rows| {
            add_outer_products(rows, &batch);
        });
        true
    }

    pub fn rank(&self) -> usize {
        self.rows.len() - self.unswept().count()
    }

    /// An entry of a generalised inverse.
    pub fn inverse(&self, a: usize, b: usize) -> f64 {
        if self.is_swept[a] && self.is_swept[b] { -self.at(a, b) } else { 0.0 }
    }

    pub fn inverse_row(&self, row: usize) -> Vec<f64> {
        (0..self.rows.len()).map(|at| self.inverse(row, at)).collect()
    }

    /// Unit vectors that span the directions in which the matrix is flat.
    pub fn flat_directions(&self) -> Vec<Vec<f64>> {
        let direction = |free: usize| {
            let entry = |at: usize| {
                if self.is_swept[at] { -self.at(at, free) } else { f64::from(at == free) }
            };
            let vector: Vec<f64> = (0..self.rows.len()).map(entry).collect();
            let length = vector.iter().map(|value| value * value).sum::<f64>().sqrt();
            vector.iter().map(|value| value / length).collect()
        };
        self.unswept().map(direction).collect()
    }
}
