use super::data::{Stack, select};
use super::measurement::Measurement;
use super::patterns::Patterns;
use super::{Basis, Kind, Observations, Tree};
use std::ops::Range;

/// The nodes and patterns whose rows a measurement holds, in order.
type Sites = Vec<(usize, Range<usize>)>;

/// Data prepared for fitting a tree with any numbers of classes.
pub struct Dataset {
    pub tree: Tree,
    /// Of texts, only the lengths: their words are in the measurements.
    pub(super) observations: Observations,
    pub(super) patterns: Patterns,
    pub(super) measurements: Vec<Measurement>,
    /// By node and segment, the row of its measurement at which the segment begins.
    pub(super) first_rows: Vec<Vec<usize>>,
    /// By node, term and pattern, in its regression's basis.
    pub(super) covariates: Vec<Vec<Vec<f64>>>,
    /// By node and pattern, whether it lacks a covariate of that node or one above. Empty if none does.
    pub(super) gaps: Vec<Vec<bool>>,
    pub(super) group_weights: Vec<f64>,
}

impl Dataset {
    pub fn new(mut tree: Tree, mut observations: Observations) -> Self {
        let users = tree.first_users(|node| &node.measurements);
        let parameter_rows = users.iter().map(|&(node, _)| tree.nodes[node].parameter_rows()).sum();
        let patterns = Patterns::new(&observations, parameter_rows);
        let covariates = prepare_covariates(&mut tree, &observations, &patterns);

        let mut stacks = vec![Vec::new(); users.len()];
        let mut heights = vec![0; users.len()];
        let mut first_rows = vec![Vec::new(); tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate() {
            for segment in &patterns.segments {
                let Some(measurement) = node.measurement(segment.group) else { continue };
                first_rows[index].push(heights[measurement]);
                heights[measurement] += segment.patterns.len();
                stacks[measurement].push((index, segment.patterns.clone()));
            }
        }
        let measurement = |(&(first, _), sites): (&(usize, usize), Sites)| {
            let stack = |set: usize| {
                let pieces = sites.iter().map(|(node, range)| {
                    (&observations.values[*node][set], &patterns.rows[range.clone()])
                });
                // In new rows a group may be absent, and the stack must still know its columns.
                Stack(pieces.chain([(&observations.values[first][set], &[][..])]).collect())
            };
            let weights = sites.iter().flat_map(|(_, range)| &patterns.weights[range.clone()]);
            Measurement::new(
                tree.nodes[first].kinds.iter().cloned().zip((0..).map(stack)),
                weights.copied().collect(),
            )
        };
        let measurements = users.iter().zip(stacks).map(measurement).collect();
        observations.values.iter_mut().flatten().for_each(|set| set.forget_words());
        let mut group_weights = vec![0.0; tree.groups()];
        for segment in &patterns.segments {
            group_weights[segment.group] +=
                patterns.weights[segment.patterns.clone()].iter().sum::<f64>();
        }
        let gaps = find_gaps(&tree, &observations, &patterns);
        Self {
            tree,
            observations,
            patterns,
            measurements,
            first_rows,
            covariates,
            gaps,
            group_weights,
        }
    }

    pub fn total_weight(&self) -> f64 {
        self.group_weights.iter().sum()
    }

    pub fn distinct_rows(&self) -> usize {
        self.patterns.distinct
    }

    /// Whether it is one variable with one set of shares, which needs no pass through a tree.
    pub(super) fn is_plain(&self) -> bool {
        self.tree.nodes.len() == 1 && self.tree.groups() == 1 && self.tree.bases.is_empty()
    }

    /// The levels of each item, if it is plain and has nothing but items.
    pub(super) fn plain_items(&self) -> Option<&[usize]> {
        match self.tree.nodes[0].kinds.as_slice() {
            [Kind::Categorical { levels }] if self.is_plain() => Some(levels),
            _ => None,
        }
    }

    /// Sets `flags` to 1 for each of these patterns that has no gap at this node, and else to 0.
    pub(super) fn flag_complete(&self, node: usize, patterns: Range<usize>, flags: &mut Vec<f64>) {
        flags.clear();
        let gaps = self.gaps[node].get(patterns.clone()).unwrap_or_default();
        flags.extend(gaps.iter().map(|&is_gap| f64::from(!is_gap)));
        flags.resize(patterns.len(), 1.0);
    }

    /// The cost of a pass per class, in values read.
    pub fn work(&self) -> usize {
        let designs = self.measurements.iter().map(|measurement| &measurement.design);
        let of_link = |node| 8 + 4 * self.tree.terms(node);
        let per_row =
            if self.is_plain() { 4 } else { (0..self.tree.nodes.len()).map(of_link).sum() };
        designs.map(|design| design.entries() + 8 * design.features()).sum::<usize>()
            + per_row * self.patterns.rows.len()
    }
}

fn find_gaps(tree: &Tree, observations: &Observations, patterns: &Patterns) -> Vec<Vec<bool>> {
    let mut all: Vec<Vec<bool>> = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        let mut gaps = node.parent.map_or(Vec::new(), |parent| all[parent].clone());
        for term in observations.predictors.covariates.get(index).into_iter().flatten() {
            for (pattern, _) in
                patterns.rows.iter().enumerate().filter(|(_, row)| term[**row].is_nan())
            {
                gaps.resize(patterns.rows.len(), false);
                gaps[pattern] = true;
            }
        }
        all.push(gaps);
    }
    all
}

fn prepare_covariates(
    tree: &mut Tree,
    observations: &Observations,
    patterns: &Patterns,
) -> Vec<Vec<Vec<f64>>> {
    let of_node = |node: usize| {
        let terms = observations.predictors.covariates.get(node).into_iter().flatten();
        Vec::from_iter(terms.map(|term| select(term, &patterns.rows)))
    };
    let mut covariates: Vec<_> = (0..tree.nodes.len()).map(of_node).collect();
    let users = tree.first_users(|node| node.regression.as_slice());
    for (regression, &(first, _)) in users.iter().enumerate().skip(tree.bases.len()) {
        let (mut stacked, mut weights) = (vec![Vec::new(); covariates[first].len()], Vec::new());
        for (node, terms) in tree.nodes.iter().zip(&covariates) {
            if node.regression == Some(regression) {
                stacked.iter_mut().zip(terms).for_each(|(all, term)| all.extend(term));
                weights.extend(&patterns.weights);
            }
        }
        tree.bases.push(Basis::of(&stacked, &weights));
    }
    for (node, terms) in tree.nodes.iter().zip(&mut covariates) {
        if let Some(regression) = node.regression {
            *terms = tree.bases[regression].apply(terms);
        }
    }
    covariates
}
