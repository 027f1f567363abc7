//! The E-step and the M-step.

use super::design::{Design, Tables};
use super::family::{self, Categorical, FLOOR, Family, Update};
use super::{Indicators, Kind, patterns::Patterns};
use crate::parallel;
use crate::simd::{self, Grid, QUAD, Scale};
use std::ops::Range;

/// Scores held at once: few enough to stay in the fastest cache.
const TILE_VALUES: usize = 2048;
/// A row whose best class is at least this likely loses nothing to underflow on the product scale.
const SAFE_DENSITY: f64 = 1e-250;

struct Member {
    kind: Kind,
    family: Box<dyn Family>,
    parameter_rows: Range<usize>,
    features: Range<usize>,
}

/// Data prepared for fitting with any number of classes.
pub struct Dataset {
    pub(super) patterns: Patterns,
    pub(super) design: Design,
    members: Vec<Member>,
    /// The mean of each feature over all rows.
    average_row: Vec<f64>,
    total_weight: f64,
}

/// A class has shrunk to a point on this column of this set of indicators.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collapse {
    pub set: usize,
    pub column: usize,
}

/// What an E-step yields.
pub(super) struct Statistics {
    pub log_lik: f64,
    /// The sum of each feature in each class. The first row holds the class sizes.
    pub sums: Vec<f64>,
}

/// Parameters in the form that the kernels read.
pub(super) struct Densities {
    pub tables: Tables,
    pub scale: Scale,
    classes: usize,
}

fn span(rows: &Range<usize>, classes: usize) -> Range<usize> {
    rows.start * classes..rows.end * classes
}

impl Dataset {
    pub fn new(indicators: Vec<Indicators>, weights: Option<&[f64]>) -> Self {
        let patterns = Patterns::new(&indicators, weights);
        let (mut design, mut members) = (Design { parts: Vec::new() }, Vec::<Member>::new());
        for set in indicators {
            let (family, parts) = family::encode(&set, &patterns);
            let first_row = members.last().map_or(1, |member| member.parameter_rows.end);
            let first_feature = design.features();
            design.parts.extend(parts);
            let parameter_rows = first_row..first_row + set.kind.parameter_rows();
            let features = first_feature..design.features();
            members.push(Member { kind: set.kind, family, parameter_rows, features });
        }
        let (mut weights, mut sums) = (Grid::zeros(patterns.rows.len(), 1), design.empty_sums(1));
        weights.copy_from(&patterns.weights);
        design.accumulate(0, &weights, &mut sums);
        let sums = design.flatten(&sums, 1);
        let average_row = sums.iter().map(|sum| sum / sums[0]).collect();
        Self { patterns, design, members, average_row, total_weight: sums[0] }
    }

    pub fn total_weight(&self) -> f64 {
        self.total_weight
    }

    pub fn distinct_rows(&self) -> usize {
        self.patterns.distinct
    }

    /// The cost of a pass with one class, in values read.
    pub fn work(&self) -> usize {
        self.design.entries() + 2 * self.patterns.rows.len() + 8 * self.design.features()
    }

    pub fn parameter_rows(&self) -> usize {
        self.members.last().map_or(1, |member| member.parameter_rows.end)
    }

    pub fn free_parameters(&self, classes: usize) -> usize {
        let of_families = self.members.iter().map(|member| member.family.free_parameters(classes));
        classes - 1 + of_families.sum::<usize>()
    }

    pub(super) fn classes_of(&self, parameters: &[f64]) -> usize {
        parameters.len() / self.parameter_rows()
    }

    pub(super) fn all_shards(&self) -> Range<usize> {
        0..self.patterns.shards.len()
    }

    pub(super) fn densities(&self, parameters: &[f64]) -> Densities {
        let classes = self.classes_of(parameters);
        if self.products_are_safe(parameters, classes) {
            let tables = self.design.tabulate(parameters, classes, Scale::Product);
            return Densities { tables, scale: Scale::Product, classes };
        }
        let mut intercepts = parameters[..classes].to_vec();
        simd::ln_in_place(&mut intercepts);
        let mut slopes = vec![0.0; self.average_row.len() * classes];
        for Member { family, parameter_rows, features, .. } in &self.members {
            let slopes = &mut slopes[span(features, classes)];
            family.log_density(&parameters[span(parameter_rows, classes)], slopes, &mut intercepts);
        }
        slopes[..classes].copy_from_slice(&intercepts);
        let tables = self.design.tabulate(&slopes, classes, Scale::Log);
        Densities { tables, scale: Scale::Log, classes }
    }

    fn products_are_safe(&self, parameters: &[f64], classes: usize) -> bool {
        let [Member { kind: Kind::Categorical { levels }, .. }] = self.members.as_slice() else {
            return false;
        };
        let (shares, items) = parameters.split_at(classes);
        (0..classes).any(|class| {
            shares[class] * Categorical::least_density(levels, items, classes, class) > SAFE_DENSITY
        })
    }

    /// Calls `visit` with the first row and the weighted posteriors of each tile of `rows`, and
    /// returns their log-likelihood less its constant.
    pub(super) fn visit_posteriors(
        &self,
        densities: &Densities,
        rows: Range<usize>,
        mut visit: impl FnMut(usize, &mut Grid),
    ) -> f64 {
        let &Densities { ref tables, scale, classes } = densities;
        let tile_rows = (TILE_VALUES / classes.max(4)).next_multiple_of(QUAD);
        let mut tile = Grid::zeros(tile_rows.min(rows.len()), classes);
        let mut log_lik = 0.0;
        for first in rows.clone().step_by(tile_rows) {
            let count = tile_rows.min(rows.end - first);
            self.design.score(first, count, tables, scale, &mut tile);
            log_lik += simd::normalise(&mut tile, scale, &self.patterns.weights[first..][..count]);
            visit(first, &mut tile);
        }
        log_lik
    }

    pub(super) fn constant(&self) -> f64 {
        self.members.iter().map(|member| member.family.constant()).sum()
    }

    /// The E-step over some shards.
    pub(super) fn expect(&self, parameters: &[f64], shards: Range<usize>) -> Statistics {
        let densities = self.densities(parameters);
        let of_shard = |shard: usize| {
            let mut sums = self.design.empty_sums(densities.classes);
            let rows = self.patterns.shards[shard].clone();
            let log_lik = self.visit_posteriors(&densities, rows, |first, tile| {
                self.design.accumulate(first, tile, &mut sums);
            });
            (log_lik, sums)
        };
        let merge = |(log_lik, mut sums): (f64, Tables), other: (f64, Tables)| {
            sums.add(&other.1);
            (log_lik + other.0, sums)
        };
        // Alone, a thread merges as it goes and so holds only two shards' sums.
        let merged = if parallel::is_spread() {
            parallel::map(shards.len(), |i| of_shard(shards.start + i)).into_iter().reduce(merge)
        } else {
            shards.map(of_shard).reduce(merge)
        };
        let (log_lik, sums) = merged.expect("there is a shard");
        Statistics {
            log_lik: log_lik + self.constant(),
            sums: self.design.flatten(&sums, densities.classes),
        }
    }

    /// Gives every class this many copies of the average row, which keeps estimates off zero.
    pub(super) fn smooth(&self, sums: &mut [f64], copies: f64) {
        let classes = sums.len() / self.average_row.len();
        for (row, average) in sums.chunks_exact_mut(classes).zip(&self.average_row) {
            row.iter_mut().for_each(|sum| *sum += copies * average);
        }
    }

    /// The M-step. Returns the information described at [`Update`].
    pub(super) fn maximise(&self, sums: &[f64], parameters: &mut [f64]) -> Vec<f64> {
        let classes = self.classes_of(parameters);
        let sizes = &sums[..classes];
        let total: f64 = sizes.iter().sum();
        let mut information = vec![0.0; parameters.len()];
        for class in 0..classes {
            parameters[class] = (sizes[class] / total).max(FLOOR);
            information[class] = 4.0 * total;
        }
        for Member { family, parameter_rows, features, .. } in &self.members {
            family.maximise(Update {
                sizes,
                sums: &sums[span(features, classes)],
                parameters: &mut parameters[span(parameter_rows, classes)],
                information: &mut information[span(parameter_rows, classes)],
            });
        }
        information
    }

    pub(super) fn constrain(&self, parameters: &mut [f64]) {
        let classes = self.classes_of(parameters);
        let total: f64 = parameters[..classes].iter().sum();
        parameters[..classes].iter_mut().for_each(|share| *share = (*share / total).max(FLOOR));
        for Member { family, parameter_rows, .. } in &self.members {
            family.constrain(&mut parameters[span(parameter_rows, classes)], classes);
        }
    }

    /// The spans of the parameters that can be negative.
    pub(super) fn signed_spans(&self, classes: usize) -> impl Iterator<Item = Range<usize>> {
        self.members.iter().map(move |Member { family, parameter_rows, .. }| {
            span(&(parameter_rows.start..parameter_rows.start + family.signed_rows()), classes)
        })
    }

    /// Whether each feature is a tally, such as the count of a word.
    pub(super) fn tallies(&self) -> Vec<bool> {
        let mut tallies = vec![false; self.average_row.len()];
        for Member { family, features, .. } in &self.members {
            tallies[features.start..][..family.tallies()].fill(true);
        }
        tallies
    }

    pub(super) fn collapse(&self, parameters: &[f64]) -> Option<Collapse> {
        let classes = self.classes_of(parameters);
        self.members.iter().enumerate().find_map(|(set, Member { family, parameter_rows, .. })| {
            let column =
                family.collapsed_column(&parameters[span(parameter_rows, classes)], classes)?;
            Some(Collapse { set, column })
        })
    }
}
