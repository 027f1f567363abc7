//! How an E-step's sums respond when a probability of an item is nudged, in a plain model of items.
//!
//! Raising the log-density of class d by δ moves a share δ·z(c)·z(d) of a row there from each other
//! class c, where z is the row's posterior. So one reading of the rows that gave an answer, weighted by
//! those products, serves that answer's probability in every class.

use crate::classes::Values;
use crate::classes::design::Tables;
use crate::classes::model::{Model, Statistics};
use crate::simd::{Grid, QUAD, add_scaled};
use std::ops::Range;

/// Products held at once: few enough to stay in the fastest caches.
const TILE_VALUES: usize = 16_384;

pub struct ItemResponses {
    /// The parameters of each item.
    pub spans: Vec<Range<usize>>,
    /// By pattern and class, the posterior times the root of the pattern's weight.
    posteriors: Vec<f64>,
    statistics: Statistics,
}

/// By feature and pair of classes, the sum of the products of their posteriors.
pub struct Item<'a> {
    of: &'a ItemResponses,
    first: usize,
    classes: usize,
    by_level: Vec<Vec<f64>>,
    all_levels: Vec<f64>,
}

/// Where a pair of different classes is among all pairs.
fn pair(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) - 1) / 2 + a.min(b)
}

impl ItemResponses {
    /// `None` for any other kind of model.
    pub fn new(model: &Model, parameters: &[f64]) -> Option<Self> {
        let (data, classes) = (&model.data, model.layout.classes[0]);
        let levels = data.plain_items().filter(|_| classes > 1)?;
        let mut posteriors = Vec::with_capacity(data.patterns.weights.len() * classes);
        model.expect_adjusted(parameters, model.all_shards(), &mut |_, first, tile| {
            for (row, weight) in (0..tile.rows()).zip(&data.patterns.weights[first..]) {
                let scale = if *weight > 0.0 { 1.0 / weight.sqrt() } else { 0.0 };
                posteriors.extend(tile.row(row).iter().map(|share| share * scale));
            }
        });
        let mut end = model.layout.links;
        let span = |levels: &usize| {
            end += levels * classes;
            end - levels * classes..end
        };
        let statistics = model.expect(parameters, model.all_shards());
        Some(Self { spans: levels.iter().map(span).collect(), posteriors, statistics })
    }

    pub fn of_item(&self, model: &Model, item: usize) -> Item<'_> {
        let (data, classes) = (&model.data, model.layout.classes[0]);
        let Values::Levels(columns) = &data.observations.values[0][0] else { unreachable!() };
        let mut givers = vec![Vec::new(); self.spans[item].len() / classes];
        for (pattern, &row) in data.patterns.rows.iter().enumerate() {
            if let Some(givers) = givers.get_mut(usize::from(columns[item][row])) {
                givers.push(pattern as u32);
            }
        }
        let design = &data.measurements[0].design;
        let sum =
            |givers: &Vec<u32>| design.flatten(&self.sum_products(model, givers), pair(classes, 0));
        let by_level = Vec::from_iter(givers.iter().map(sum));
        let mut all_levels = vec![0.0; by_level[0].len()];
        by_level.iter().for_each(|sums| add_scaled(&mut all_levels, 1.0, sums));
        Item { of: self, first: self.spans[item].start, classes, by_level, all_levels }
    }

    fn sum_products(&self, model: &Model, patterns: &[u32]) -> Tables {
        let (design, classes) = (&model.data.measurements[0].design, model.layout.classes[0]);
        let pairs = pair(classes, 0);
        let mut sums = design.empty_sums(pairs);
        for patterns in patterns.chunks((TILE_VALUES / pairs).clamp(64, 1024)) {
            let mut tile = Grid::zeros(patterns.len().next_multiple_of(QUAD), pairs);
            for (row, &pattern) in patterns.iter().enumerate() {
                let shares = &self.posteriors[pattern as usize * classes..][..classes];
                let products = tile.row_mut(row);
                for (class, own) in shares.iter().enumerate().skip(1) {
                    let earlier = products[pair(class, 0)..].iter_mut().zip(&shares[..class]);
                    earlier.for_each(|(product, other)| *product = own * other);
                }
            }
            design.accumulate_items(patterns, &tile, &mut sums);
        }
        sums
    }
}

impl Item<'_> {
    /// The statistics, to first order, once the probability `at` has moved and its fellows have made
    /// room in proportion. The log-likelihood is not kept up.
    pub fn statistics(&self, at: usize, parameters: &[f64], moved: &[f64]) -> Statistics {
        let Self { first, classes, .. } = *self;
        let (level, class) = ((at - first) / classes, (at - first) % classes);
        let fellow = if level == 0 { at + classes } else { at - classes };
        let [own, others] = [at, fellow].map(|at| (moved[at] - parameters[at]) / parameters[at]);
        let mut statistics = self.of.statistics.clone();
        let pairs = pair(classes, 0);
        let products = self.by_level[level].chunks(pairs).zip(self.all_levels.chunks(pairs));
        for (sums, (of_level, of_all)) in statistics.sums[0].chunks_mut(classes).zip(products) {
            let mut gained = 0.0;
            for other in (0..classes).filter(|&other| other != class) {
                let pair = pair(class, other);
                let lost = (own - others) * of_level[pair] + others * of_all[pair];
                sums[other] -= lost;
                gained += lost;
            }
            sums[class] += gained;
        }
        statistics.links.counts.copy_from_slice(&statistics.sums[0][..classes]);
        statistics
    }
}
