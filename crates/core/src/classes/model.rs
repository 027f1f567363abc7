//! The E-step and the M-step.

use super::Dataset;
use super::design::Tables;
use super::family::Family;
use super::link::{self, LinkSums};
use super::measurement::{Densities, Measurement, span};
use super::pass::{self, LOWEST_EVIDENCE, Pass};
use super::split::by_halves;
use super::tree::{Block, Layout};
use crate::simd::{self, Columns, Grid, OCTET, Scale};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// Scores held at once: few enough to stay in the fastest cache.
const TILE_VALUES: usize = 2048;
/// A row whose best class is at least this likely loses nothing to underflow on the product scale.
const SAFE_DENSITY: f64 = 1e-250;

/// A data set, with a number of classes for each node.
pub struct Model {
    pub(super) data: Arc<Dataset>,
    pub(super) layout: Layout,
}

/// A class has shrunk to a point on this column of this set of indicators.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collapse {
    pub node: usize,
    pub set: usize,
    pub column: usize,
}

/// What an E-step yields.
#[derive(Clone)]
pub(super) struct Statistics {
    pub log_lik: f64,
    pub links: LinkSums,
    /// By measurement, the sum of each feature in each class. The first row holds the class sizes.
    pub sums: Vec<Vec<f64>>,
}

/// The same while it is gathered. Those of different shards merge by addition.
#[derive(Serialize, Deserialize)]
pub(super) struct Sums {
    log_lik: f64,
    links: LinkSums,
    tables: Vec<Tables>,
}

impl Sums {
    pub fn merged(mut self, other: Self) -> Self {
        self.log_lik += other.log_lik;
        self.links.add(&other.links);
        self.tables.iter_mut().zip(&other.tables).for_each(|(ours, theirs)| ours.add(theirs));
        self
    }
}

/// May change the weighted posteriors of some rows of a measurement before they are summed. It gets
/// the measurement and the first of the rows.
pub(super) type Adjust<'a> = &'a mut dyn FnMut(usize, usize, &mut Grid);

impl Model {
    pub fn new(data: Arc<Dataset>, classes: &[usize]) -> Self {
        Self { layout: data.tree.layout(classes), data }
    }

    pub fn free_parameters(&self) -> usize {
        let links = self.layout.tables.iter().chain(&self.layout.regressions);
        let of_link = |block: &Block| block.span.len() / block.classes * (block.classes - 1);
        let estimated =
            self.families().filter(|(block, ..)| !self.data.tree.nodes[block.node].is_known);
        links.map(of_link).sum::<usize>()
            + estimated
                .map(|(block, family, _)| family.free_parameters(block.classes))
                .sum::<usize>()
    }

    pub(super) fn all_shards(&self) -> Range<usize> {
        0..self.data.patterns.shards.len()
    }

    pub(super) fn measurements(&self) -> impl Iterator<Item = (&Measurement, &Block)> {
        self.data.measurements.iter().zip(&self.layout.measurements)
    }

    /// Each set of indicators, with its measurement's block and its own span of the parameters.
    pub(super) fn families(&self) -> impl Iterator<Item = (&Block, &dyn Family, Range<usize>)> {
        self.measurements().flat_map(|(measurement, block)| {
            measurement.members.iter().map(move |member| {
                let Range { start, end } = span(&member.parameter_rows, block.classes);
                (block, &*member.family, block.span.start + start..block.span.start + end)
            })
        })
    }

    /// For a [`Pass`].
    pub(super) fn evidence(&self, parameters: &[f64]) -> Vec<Densities> {
        let densities = |(measurement, block): (&Measurement, &Block)| {
            let prior = vec![1.0; block.classes];
            measurement.densities(&parameters[block.span.clone()], &prior, pass::SAFE_DENSITY)
        };
        self.measurements().map(densities).collect()
    }

    /// For an E-step. Those of a plain model include its shares.
    pub(super) fn densities(&self, parameters: &[f64]) -> Vec<Densities> {
        if !self.data.is_plain() {
            return self.evidence(parameters);
        }
        let (shares, rest) = parameters.split_at(self.layout.links);
        vec![self.data.measurements[0].densities(rest, shares, SAFE_DENSITY)]
    }

    pub(super) fn constant(&self) -> f64 {
        self.data.measurements.iter().map(Measurement::constant).sum()
    }

    fn gather(
        &self,
        (parameters, densities): (&[f64], &[Densities]),
        shards: Range<usize>,
        weights: &[f64],
        adjust: Adjust,
    ) -> Sums {
        let tables = self.measurements().map(|(of, block)| of.design.empty_sums(block.classes));
        let mut sums =
            Sums { log_lik: 0.0, links: LinkSums::new(&self.layout), tables: tables.collect() };
        let mut add = |measurement: usize, first: usize, tile: &mut Grid| {
            adjust(measurement, first, tile);
            self.data.measurements[measurement].design.accumulate(
                first,
                tile,
                &mut sums.tables[measurement],
            );
        };
        if self.data.is_plain() {
            let (Densities { tables, scale }, classes) = (&densities[0], self.layout.classes[0]);
            let tile_rows = (TILE_VALUES / classes.max(4)).next_multiple_of(OCTET);
            let mut tile = Grid::zeros(tile_rows.min(weights.len()), classes);
            let (mut columns, mut log_liks) = (Columns::default(), Vec::new());
            for rows in self.data.patterns.segments[shards].iter().map(|segment| &segment.patterns)
            {
                for first in rows.clone().step_by(tile_rows) {
                    let count = tile_rows.min(rows.end - first);
                    self.data.measurements[0].design.score(first, count, tables, *scale, &mut tile);
                    log_liks.clear();
                    log_liks.resize(count, 0.0);
                    if *scale == Scale::Log {
                        columns.read(&tile);
                        columns.exponentiate(LOWEST_EVIDENCE, &mut log_liks);
                        columns.write(&mut tile);
                    }
                    tile.share_out(&weights[first..][..count], &mut log_liks);
                    sums.log_lik += simd::dot(&log_liks, &weights[first..][..count]);
                    add(0, first, &mut tile);
                }
            }
            return sums;
        }
        let mut pass = Pass::new(self, parameters);
        for tile in self.tiles(shards) {
            let weights = &weights[tile.patterns.clone()];
            pass.load(densities, &tile);
            pass.upward();
            sums.log_lik += simd::dot(&pass.log_liks, weights);
            pass.downward(weights, Some(&mut sums.links));
            for (node, state) in pass.nodes.iter_mut().enumerate() {
                if let Some((measurement, first)) = self.site(node, &tile) {
                    state.posterior.write(&mut state.grid);
                    add(measurement, first, &mut state.grid);
                }
            }
        }
        sums
    }

    pub(super) fn statistics(&self, Sums { log_lik, mut links, tables }: Sums) -> Statistics {
        let flat = |((of, block), tables): ((&Measurement, &Block), &Tables)| {
            of.design.flatten(tables, block.classes)
        };
        let sums: Vec<Vec<f64>> = self.measurements().zip(&tables).map(flat).collect();
        if self.data.is_plain() {
            links.counts.copy_from_slice(&sums[0][..self.layout.links]);
        }
        Statistics { log_lik: log_lik + self.constant(), links, sums }
    }

    /// The E-step over some shards.
    pub(super) fn expect(&self, parameters: &[f64], shards: Range<usize>) -> Statistics {
        self.expect_weighted(parameters, shards, &self.data.patterns.weights)
    }

    /// The E-step with other weights for the patterns.
    pub(super) fn expect_weighted(
        &self,
        parameters: &[f64],
        shards: Range<usize>,
        weights: &[f64],
    ) -> Statistics {
        self.statistics(self.sum(parameters, shards, weights))
    }

    pub(super) fn sum(&self, parameters: &[f64], shards: Range<usize>, weights: &[f64]) -> Sums {
        let densities = self.densities(parameters);
        by_halves(shards, &|shard| {
            self.gather((parameters, &densities), shard..shard + 1, weights, &mut |_, _, _| ())
        })
    }

    /// The E-step with posteriors that `adjust` may change.
    pub(super) fn expect_adjusted(
        &self,
        parameters: &[f64],
        shards: Range<usize>,
        adjust: Adjust,
    ) -> Statistics {
        let (densities, weights) = (self.densities(parameters), &self.data.patterns.weights);
        self.statistics(self.gather((parameters, &densities), shards, weights, adjust))
    }

    /// Gives every class this many copies of the average row, which keeps estimates off zero.
    pub(super) fn smooth(&self, statistics: &mut Statistics, parameters: &[f64], copies: f64) {
        let LinkSums { counts, expected } = &mut statistics.links;
        for table in &self.layout.tables {
            for at in table.span.clone() {
                counts[at] += copies;
                expected[at] += copies * table.classes as f64 * parameters[at];
            }
        }
        for (measurement, sums) in self.data.measurements.iter().zip(&mut statistics.sums) {
            measurement.smooth(sums, copies);
        }
    }

    /// The M-step. Returns the information described at [`super::family::Update`].
    pub(super) fn maximise(&self, statistics: &Statistics, parameters: &mut [f64]) -> Vec<f64> {
        let (tree, mut information) = (&self.data.tree, vec![0.0; parameters.len()]);
        link::maximise(
            tree,
            &self.layout,
            self.data.total_weight(),
            &statistics.links,
            parameters,
            &mut information,
        );
        for ((measurement, Block { span, node, .. }), sums) in
            self.measurements().zip(&statistics.sums)
        {
            if !tree.nodes[*node].is_known {
                measurement.maximise(
                    sums,
                    &mut parameters[span.clone()],
                    &mut information[span.clone()],
                );
            }
        }
        information
    }

    /// The gradient described at [`super::family::Score`].
    pub(super) fn score(&self, statistics: &Statistics, parameters: &[f64]) -> Vec<f64> {
        let LinkSums { counts, expected } = &statistics.links;
        let mut gradient = counts.clone();
        gradient.resize(parameters.len(), 0.0);
        for table in &self.layout.tables {
            let is_tilted = self.data.tree.nodes[table.node].regression.is_some();
            for row in table.rows() {
                let total: f64 = counts[row.clone()].iter().sum();
                row.for_each(|at| {
                    gradient[at] -= if is_tilted { expected[at] } else { total * parameters[at] }
                });
            }
        }
        for ((measurement, Block { span, .. }), sums) in self.measurements().zip(&statistics.sums) {
            measurement.score(sums, &parameters[span.clone()], &mut gradient[span.clone()]);
        }
        gradient
    }

    /// With covariates the M-step is cautious, so its length says too little of the gradient.
    pub(super) fn set_regression_gradient(
        &self,
        statistics: &Statistics,
        parameters: &[f64],
        gradient: &mut [f64],
    ) {
        let LinkSums { counts, expected } = &statistics.links;
        for (regression, Block { span, .. }) in self.layout.regressions.iter().enumerate() {
            gradient[span.clone()].copy_from_slice(&counts[span.clone()]);
            for at in link::tables_of(&self.data.tree, &self.layout, regression)
                .flat_map(|table| table.span.clone())
            {
                gradient[at] = 4.0 * ((counts[at] * expected[at]).sqrt() - expected[at])
                    / parameters[at].sqrt();
            }
        }
    }

    pub(super) fn constrain(&self, parameters: &mut [f64]) {
        for row in self.layout.tables.iter().flat_map(Block::rows) {
            link::normalise(&mut parameters[row]);
        }
        for (block, family, span) in self.families() {
            family.constrain(&mut parameters[span], block.classes);
        }
    }

    /// The spans of the parameters that can be negative.
    pub(super) fn signed_spans(&self) -> impl Iterator<Item = Range<usize>> {
        let means = self.families().map(|(block, family, span)| {
            span.start..span.start + family.signed_rows() * block.classes
        });
        self.layout.regressions.iter().map(|block| block.span.clone()).chain(means)
    }

    pub(super) fn collapse(&self, parameters: &[f64]) -> Option<Collapse> {
        self.measurements().find_map(|(measurement, block)| {
            measurement.members.iter().enumerate().find_map(|(set, member)| {
                let own =
                    &parameters[block.span.clone()][span(&member.parameter_rows, block.classes)];
                let column = member.family.collapsed_column(own, block.classes)?;
                Some(Collapse { node: block.node, set, column })
            })
        })
    }
}
