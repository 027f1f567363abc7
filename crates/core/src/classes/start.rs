//! Where a run begins. Starts are made by assigning rows to classes, so they suit every family.

use super::link;
use super::model::{Model, Statistics};
use super::tree::Block;
use crate::random::Random;
use crate::simd::{Grid, QUAD};
use rand::RngExt;

/// The parameters of these assignments, with some copies of the average row in each class. Links
/// with covariates step on from those of `from`.
pub fn estimate(
    model: &Model,
    mut statistics: Statistics,
    from: &[f64],
    average_rows: f64,
) -> Vec<f64> {
    let mut parameters = from[..model.layout.links].to_vec();
    parameters.resize(model.layout.len, 1.0);
    model.constrain(&mut parameters);
    model.smooth(&mut statistics, &parameters, average_rows);
    model.maximise(&statistics, &mut parameters);
    parameters
}

fn pick(count: usize, random: &mut Random) -> usize {
    random.random_range(0..count as u32) as usize
}

/// Each class grows from one to eight random rows.
pub fn from_random_rows(model: &Model, random: &mut Random) -> Vec<f64> {
    let rows_per_class = 1 << pick(4, random);
    let mut sums = Vec::new();
    for (measurement, &Block { classes, .. }) in model.measurements() {
        let rows =
            measurement.weights.iter().rposition(|&weight| weight > 0.0).map_or(0, |last| last + 1);
        let mut tables = measurement.design.empty_sums(classes);
        for class in (0..classes).cycle().take(classes * rows_per_class) {
            let row = pick(rows, random);
            let mut quad = Grid::zeros(QUAD, classes);
            // Unequal weights keep two classes apart even if they draw the same rows.
            quad.row_mut(row % QUAD)[class] = random.random_range(0.5..1.5);
            measurement.design.accumulate(row - row % QUAD, &quad, &mut tables);
        }
        sums.push(measurement.design.flatten(&tables, classes));
    }
    let (mut links, mut even) = (link::LinkSums::new(&model.layout), vec![0.0; model.layout.links]);
    model.layout.tables.iter().for_each(|table| even[table.span.clone()].fill(1.0));
    if model.data.is_plain() {
        links.counts.copy_from_slice(&sums[0][..model.layout.links]);
    }
    let statistics = Statistics { log_lik: 0.0, links, sums };
    let mut parameters = estimate(model, statistics, &even, rows_per_class as f64);
    if !model.data.is_plain() {
        disturb_links(model, &mut parameters, 1.0, random);
        if random.random() {
            repeat_measurements(model, &mut parameters);
        }
    }
    parameters
}

/// Waves and groups with parameters of their own are usually much alike.
fn repeat_measurements(model: &Model, parameters: &mut [f64]) {
    for block in &model.layout.measurements {
        if let Some(first) = model.first_like(block) {
            parameters.copy_within(first.span.clone(), block.span.start);
        }
    }
}

/// Moves each table this share of the way to a random one. Classes without indicators of their own
/// are told apart by nothing else.
fn disturb_links(model: &Model, parameters: &mut [f64], share: f64, random: &mut Random) {
    let nodes = &model.data.tree.nodes;
    for table in &model.layout.tables {
        let is_blind =
            nodes[table.node].parent.is_some_and(|parent| nodes[parent].kinds.is_empty());
        let evenness = if is_blind { 0.05 } else { 1.0 };
        for row in table.rows() {
            let mut drawn: Vec<f64> =
                row.clone().map(|_| evenness + random.random::<f64>()).collect();
            link::normalise(&mut drawn);
            row.zip(drawn)
                .for_each(|(at, drawn)| parameters[at] += share * (drawn - parameters[at]));
        }
    }
    model.layout.regressions.iter().for_each(|block| parameters[block.span.clone()].fill(0.0));
}

/// Disturbs one measurement, and in a tree the links.
pub fn shaken(model: &Model, mut parameters: Vec<f64>, random: &mut Random) -> Vec<f64> {
    if model.data.is_plain() {
        return with_classes_shaken(model, 0, parameters, random);
    }
    disturb_links(model, &mut parameters, random.random_range(0.3..1.0), random);
    if random.random_bool(0.3) {
        return parameters;
    }
    with_classes_shaken(model, pick(model.layout.measurements.len(), random), parameters, random)
}

/// Drops one class and splits another, or moves many rows to random classes.
fn with_classes_shaken(
    model: &Model,
    measurement: usize,
    mut parameters: Vec<f64>,
    random: &mut Random,
) -> Vec<f64> {
    let Block { span, classes, .. } = &model.layout.measurements[measurement];
    let (mut dropped, split) = (pick(*classes, random), pick(*classes, random));
    if model.data.is_plain() {
        // A class that can be spared is more often small.
        let other = pick(*classes, random);
        dropped = if parameters[other] < parameters[dropped] { other } else { dropped };
    }
    if dropped != split && random.random_bool(0.7) {
        let first = if model.data.is_plain() { 0 } else { span.start };
        parameters[first..span.end].chunks_mut(*classes).for_each(|row| row[dropped] = row[split]);
        return reassigned(model, measurement, &parameters, |shares, _| {
            let (to, from) = if random.random() { (dropped, split) } else { (split, dropped) };
            shares[to] += std::mem::take(&mut shares[from]);
        });
    }
    let moved = random.random_range(0.1..0.9);
    reassigned(model, measurement, &parameters, |shares, weight| {
        if random.random_bool(moved) {
            shares.fill(0.0);
            shares[pick(*classes, random)] = weight;
        }
    })
}

/// `change` gets each row's weight in every class, and their sum.
fn reassigned(
    model: &Model,
    measurement: usize,
    parameters: &[f64],
    mut change: impl FnMut(&mut [f64], f64),
) -> Vec<f64> {
    let weights = &model.data.measurements[measurement].weights;
    let statistics =
        model.expect_adjusted(parameters, model.all_shards(), &mut |of, first, tile| {
            if of == measurement {
                (0..tile.rows()).for_each(|at| change(tile.row_mut(at), weights[first + at]));
            }
        });
    estimate(model, statistics, parameters, 1.0)
}
