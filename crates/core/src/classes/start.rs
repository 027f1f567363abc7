//! Where a run begins. Starts are made by assigning rows to classes, so they suit every family.

use super::{design::Tables, model::Dataset};
use crate::random::Random;
use crate::simd::{Grid, QUAD};
use rand::RngExt;

/// The parameters of these assignments, with some copies of the average row in each class.
pub fn estimate(data: &Dataset, sums: &Tables, classes: usize, average_rows: f64) -> Vec<f64> {
    let mut sums = data.design.flatten(sums, classes);
    data.smooth(&mut sums, average_rows);
    let mut parameters = vec![1.0; data.parameter_rows() * classes];
    data.constrain(&mut parameters);
    data.maximise(&sums, &mut parameters);
    parameters
}

fn pick(count: usize, random: &mut Random) -> usize {
    random.random_range(0..count as u32) as usize
}

/// Each class grows from one to eight random rows.
pub fn from_random_rows(data: &Dataset, classes: usize, random: &mut Random) -> Vec<f64> {
    let rows_per_class = 1 << pick(4, random);
    let mut sums = data.design.empty_sums(classes);
    for class in (0..classes).cycle().take(classes * rows_per_class) {
        let row = pick(data.distinct_rows(), random);
        let mut quad = Grid::zeros(QUAD, classes);
        // Unequal weights keep two classes apart even if they draw the same rows.
        quad.row_mut(row % QUAD)[class] = random.random_range(0.5..1.5);
        data.design.accumulate(row - row % QUAD, &quad, &mut sums);
    }
    estimate(data, &sums, classes, rows_per_class as f64)
}

/// Drops one class and splits another, or moves many rows to random classes.
pub fn shaken(data: &Dataset, mut parameters: Vec<f64>, random: &mut Random) -> Vec<f64> {
    let classes = data.classes_of(&parameters);
    let (dropped, split) = (pick(classes, random), pick(classes, random));
    if dropped != split && random.random_bool(0.7) {
        parameters.chunks_mut(classes).for_each(|row| row[dropped] = row[split]);
        return reassigned(data, &parameters, |shares, _| {
            let (to, from) = if random.random() { (dropped, split) } else { (split, dropped) };
            shares[to] += std::mem::take(&mut shares[from]);
        });
    }
    let moved = random.random_range(0.3..0.9);
    reassigned(data, &parameters, |shares, weight| {
        if random.random_bool(moved) {
            shares.fill(0.0);
            shares[pick(classes, random)] = weight;
        }
    })
}

/// `change` gets each row's weight in every class, and their sum.
fn reassigned(
    data: &Dataset,
    parameters: &[f64],
    mut change: impl FnMut(&mut [f64], f64),
) -> Vec<f64> {
    let classes = data.classes_of(parameters);
    let mut sums = data.design.empty_sums(classes);
    data.visit_posteriors(
        &data.densities(parameters),
        0..data.patterns.rows.len(),
        |first, tile| {
            for at in 0..tile.rows() {
                change(tile.row_mut(at), data.patterns.weights[first + at]);
            }
            data.design.accumulate(first, tile, &mut sums);
        },
    );
    estimate(data, &sums, classes, 1.0)
}
