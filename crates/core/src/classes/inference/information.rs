//! The observed information of a fit, and its inverse.
//!
//! An E-step gives the exact gradient, so one pass with a parameter nudged gives a column of the
//! information. A column of the sandwich's filling is a gradient too: that of the rows, each weighted by
//! its cluster's score. So nothing is held per row and parameter. A plain model of items needs only one
//! pass for all the columns of an item: see [`super::item_responses`].

use super::coefficients::coefficients;
use super::coordinates::{Coordinate, coordinates};
use super::covariance::{Covariance, Jacobian};
use super::item_responses::{Item, ItemResponses};
use super::sweep::Sweep;
use crate::classes::margins::{Margin, margins};
use crate::classes::model::{Model, Statistics};
use crate::parallel;
use crate::simd::add_scaled;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A direction with less than this share of the information of known classes counts as flat.
const LEAST_PIVOT: f64 = 1e-5;

pub struct Request {
    pub parameters: Vec<f64>,
    /// Each input row's cluster, from 0, for sandwich errors.
    pub clusters: Option<Vec<u32>>,
    /// Holds the measurements fixed. That is enough to find separation, but understates the errors.
    pub links_only: bool,
}

/// What one nudge shows.
struct Column {
    index: usize,
    information: Vec<f64>,
    filling: Option<Vec<f64>>,
    changes: Vec<(usize, f64)>,
}

/// The coordinates whose columns are worked out together.
struct Batch {
    coordinates: Vec<usize>,
    item: Option<usize>,
}

/// The fit, and what every nudge is compared with.
pub struct Base {
    pub model: Arc<Model>,
    pub request: Request,
    pub coordinates: Vec<Coordinate>,
    pub is_boundary: Vec<bool>,
    gradient: Vec<f64>,
    pub pattern_log_liks: Vec<f64>,
    /// The parameters, the margins' shares and the coefficients.
    estimates: Vec<f64>,
    responses: Option<ItemResponses>,
    batches: Vec<Batch>,
}

fn batches(coordinates: &[Coordinate], responses: Option<&ItemResponses>) -> Vec<Batch> {
    let spans = responses.map_or(&[][..], |responses| &responses.spans);
    let of_item = |item| Batch { coordinates: Vec::new(), item: Some(item) };
    let mut batches = Vec::from_iter((0..spans.len()).map(of_item));
    for (index, Coordinate { span, .. }) in coordinates.iter().enumerate() {
        match spans.iter().position(|item| item.contains(&span.start)) {
            Some(item) => batches[item].coordinates.push(index),
            None => batches.push(Batch { coordinates: vec![index], item: None }),
        }
    }
    batches
}

pub fn shares(model: &Model, parameters: &[f64]) -> Vec<(f64, f64)> {
    margins(model, parameters).iter().flatten().flat_map(Margin::shares).collect()
}

fn with_derived(model: &Model, mut parameters: Vec<f64>, is_boundary: &[bool]) -> Vec<f64> {
    let (shares, coefficients) =
        (shares(model, &parameters), coefficients(model, &parameters, is_boundary));
    parameters.extend(shares.iter().map(|share| share.0));
    parameters.extend(coefficients.iter().map(|coefficient| coefficient.estimate));
    parameters
}

impl Base {
    pub fn new(model: Arc<Model>, request: Request) -> Self {
        let parameters = &request.parameters;
        let statistics = model.expect(parameters, model.all_shards());
        let (mut coordinates, is_boundary) = coordinates(&model, parameters, &statistics);
        coordinates
            .retain(|coordinate| !request.links_only || coordinate.span.start < model.layout.links);
        // Of the two values for a pair, that from nudging the larger has less rounding error.
        coordinates.sort_by(|a, b| a.information.total_cmp(&b.information));
        let responses = ItemResponses::new(&model, parameters);
        Self {
            batches: batches(&coordinates, responses.as_ref()),
            responses,
            gradient: model.score(&statistics, parameters),
            pattern_log_liks: model.pattern_log_liks(parameters),
            estimates: with_derived(&model, parameters.clone(), &is_boundary),
            coordinates,
            is_boundary,
            model,
            request,
        }
    }

    fn slopes(&self, gradient: &[f64]) -> Vec<f64> {
        self.coordinates.iter().map(|coordinate| coordinate.slope(gradient)).collect()
    }

    /// How much the gradient along each coordinate is lower at these parameters.
    pub fn drop_at(&self, moved: &[f64], step: f64) -> Vec<f64> {
        self.drop_with(&self.model.expect(moved, self.model.all_shards()), moved, step)
    }

    fn drop_with(&self, statistics: &Statistics, moved: &[f64], step: f64) -> Vec<f64> {
        let mut drop = self.model.score(statistics, moved);
        drop.iter_mut()
            .zip(&self.gradient)
            .for_each(|(after, before)| *after = (before - *after) / step);
        self.slopes(&drop)
    }

    fn columns(&self, Batch { coordinates, item }: &Batch) -> Vec<Column> {
        let item = self.responses.as_ref().zip(*item).map(|(of, at)| of.of_item(&self.model, at));
        coordinates.iter().map(|&index| self.column(index, item.as_ref())).collect()
    }

    fn column(&self, index: usize, item: Option<&Item>) -> Column {
        let (model, parameters) = (&*self.model, &self.request.parameters);
        let coordinate = &self.coordinates[index];
        let (mut moved, step) = coordinate.nudged(parameters, model.data.total_weight());
        let statistics = match item {
            Some(item) => item.statistics(coordinate.span.start, parameters, &moved),
            None => model.expect(&moved, model.all_shards()),
        };
        let information = self.drop_with(&statistics, &moved, step)[..=index].to_vec();
        let filling =
            self.request.clusters.as_ref().map(|clusters| self.filling(clusters, &moved, step));
        if coordinate.span.start < model.layout.links {
            moved = with_derived(model, moved, &self.is_boundary);
        }
        let changes = moved.iter().zip(&self.estimates).map(|(after, before)| after - before);
        let changes = changes.enumerate().filter(|(_, change)| change.abs() > 0.0);
        let changes = changes.map(|(at, change)| (at, change / step)).collect();
        Column { index, information, filling, changes }
    }

    fn filling(&self, clusters: &[u32], moved: &[f64], step: f64) -> Vec<f64> {
        let (model, parameters) = (&*self.model, &self.request.parameters);
        let log_liks = model.pattern_log_liks(moved);
        let rows = model.data.patterns.of_row.iter().zip(clusters).enumerate().filter_map(
            |(row, (pattern, &cluster))| {
                Some(((*pattern)? as usize, cluster as usize, model.data.observations.weight(row)))
            },
        );
        let mut scores = vec![None; clusters.len()];
        for (pattern, cluster, weight) in rows.clone() {
            *scores[cluster].get_or_insert(0.0) +=
                weight * (log_liks[pattern] - self.pattern_log_liks[pattern]) / step;
        }
        let count = scores.iter().flatten().count() as f64;
        let mut weights = vec![0.0; log_liks.len()];
        for (pattern, cluster, weight) in rows {
            weights[pattern] += weight * scores[cluster].unwrap_or(0.0) * count / (count - 1.0);
        }
        self.slopes(
            &model.score(
                &model.expect_weighted(parameters, model.all_shards(), &weights),
                parameters,
            ),
        )
    }
}

#[derive(Serialize, Deserialize)]
pub struct Information {
    batches_done: usize,
    /// The lower triangle.
    information: Vec<Vec<f64>>,
    filling: Vec<Vec<f64>>,
    /// By estimate.
    pub jacobians: Vec<Jacobian>,
    sweep: Option<Sweep>,
    is_inverted: bool,
    /// The rows of the inverse times the filling.
    half_sandwich: Vec<Vec<f64>>,
}

impl Information {
    pub fn new(base: &Base) -> Self {
        let count = base.coordinates.len();
        Self {
            batches_done: 0,
            jacobians: vec![Vec::new(); base.estimates.len()],
            information: vec![Vec::new(); count],
            filling: vec![Vec::new(); if base.request.clusters.is_some() { count } else { 0 }],
            sweep: None,
            is_inverted: false,
            half_sandwich: Vec::new(),
        }
    }

    /// Does a little of the work. Returns whether it is all done.
    pub fn advance(&mut self, base: &Base) -> bool {
        let (count, batch) = (base.coordinates.len(), parallel::thread_count());
        let Some(sweep) = &mut self.sweep else {
            let next = &base.batches[self.batches_done..];
            let found = parallel::map(batch.min(next.len()), |at| base.columns(&next[at]));
            self.batches_done += found.len();
            for Column { index, information, filling, changes } in found.into_iter().flatten() {
                changes.iter().for_each(|&(at, change)| self.jacobians[at].push((index, change)));
                self.information[index] = information;
                if let Some(filling) = filling {
                    self.filling[index] = filling;
                }
            }
            if self.batches_done == base.batches.len() {
                self.sweep = Some(Sweep::new(std::mem::take(&mut self.information), LEAST_PIVOT));
            }
            return false;
        };
        if !self.is_inverted {
            self.is_inverted = !sweep.advance();
            return false;
        }
        let (sweep, done) = (&*sweep, self.half_sandwich.len());
        if done == self.filling.len() {
            return true;
        }
        let rows = parallel::map(batch.min(count - done), |at| {
            let mut row = vec![0.0; count];
            sweep
                .inverse_row(done + at)
                .iter()
                .zip(&self.filling)
                .for_each(|(&share, of)| add_scaled(&mut row, share, of));
            row
        });
        self.half_sandwich.extend(rows);
        false
    }

    pub fn covariance(&self) -> Covariance<'_> {
        Covariance::new(self.sweep.as_ref().expect("it has been swept"), &self.half_sandwich)
    }
}
