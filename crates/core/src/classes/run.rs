//! One start's way to its maximum.

use super::ascent::Ascent;
use super::model::{Collapse, Model};
use super::{reseat::reseat, start};
use crate::errands::Errands;
use crate::jobs::Job;
use crate::random::{self, Random};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// With this many shards, a random start first climbs on one of them alone.
const SHARDS_FOR_A_TRIAL: usize = 4;
const TRIAL: Stage = Stage::Climb { tolerance: 1e-5, most_passes: 200 };
/// Ends the work on a sample, which may lack words and answers that other rows have.
const OFF_ZERO: Stage = Stage::Smoothed { average_rows: 1.0 };
const ROUGH_CLIMB: Stage = Stage::Climb { tolerance: 1e-3, most_passes: 50 };
/// Smoothing begins at this share of a class's rows, and fades until it is a tenth of a row.
const FIRST_SMOOTHING: f64 = 0.05;
/// In rows. It frees the rare answers that a refit inherits at zero; more would wash out a small class.
const MOST_REFIT_SMOOTHING: f64 = 50.0;
const SCARCE_ANSWERS: f64 = 0.25;
const FADING: f64 = 0.7;
const LAST_SMOOTHING: f64 = 0.1;
/// A random start takes those steps, and reseats rows, on a sample of at most this many shards.
const MOST_SPARSE_SHARDS: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Origin {
    /// An independent random start.
    Random,
    /// A disturbed copy of a solution, to look for a better one near it.
    Shaken(Vec<f64>),
    /// These very parameters.
    Given(Vec<f64>),
}

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Converged means gaining less log-likelihood than this per row and pass.
    pub tolerance: f64,
    pub max_iterations: usize,
    /// Whether to add the steps that help sparse counts out of the trap of zero rates.
    pub sparse: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub parameters: Vec<f64>,
    pub log_lik: f64,
    /// Passes over all rows.
    pub iterations: usize,
    /// The same, with those over some rows counted in part.
    pub effort: f64,
    pub converged: bool,
    pub collapse: Option<Collapse>,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    /// One EM step with this many copies of the average row in each class.
    Smoothed {
        average_rows: f64,
    },
    Reseat {
        noise: f64,
    },
    Climb {
        tolerance: f64,
        most_passes: u32,
    },
}

/// A run that takes this random stream of the seed.
pub fn run(
    model: Arc<Model>,
    origin: Origin,
    seed: u32,
    stream: u32,
    effort: Effort,
) -> Job<Outcome> {
    Job::savable(move || {
        let run = Run::new(&model, origin, seed, stream, effort);
        (run, move |run: &mut Run, errands: &mut Errands| run.advance(&model, errands))
    })
}

#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    /// Each stage, with the shards that it reads.
    plan: VecDeque<(Stage, Range<usize>)>,
    parameters: Vec<f64>,
    ascent: Option<Ascent>,
    random: Random,
    iterations: usize,
    effort: f64,
    max_iterations: usize,
}

impl Run {
    pub fn new(model: &Model, origin: Origin, seed: u32, stream: u32, effort: Effort) -> Self {
        let mut random = random::stream(seed, stream);
        let (mut plan, mut stages) = (VecDeque::new(), Vec::new());
        let parameters = match origin {
            Origin::Given(parameters) => parameters,
            Origin::Shaken(from) if effort.sparse && random.random_bool(0.6) => {
                stages.push(Stage::Reseat { noise: random.random_range(0.0..1.5) });
                from
            }
            Origin::Shaken(from) if has_scarce_answers(model) && random.random_bool(0.3) => {
                stages.push(Stage::Reseat { noise: random.random_range(0.0..2.0) });
                from
            }
            Origin::Shaken(from) => {
                if effort.sparse {
                    stages.extend([ROUGH_CLIMB, Stage::Reseat { noise: 0.0 }]);
                } else if random.random_bool(0.8) {
                    let most = MOST_REFIT_SMOOTHING.min(FIRST_SMOOTHING * class_rows(model));
                    stages.extend(fading(most * random.random_range(0.3..1.0)));
                }
                start::shaken(model, from, &mut random)
            }
            Origin::Random => {
                let shards = model.all_shards().len();
                let sample = |width: usize| {
                    let first = stream as usize % shards / width * width;
                    first..first + width
                };
                if shards >= SHARDS_FOR_A_TRIAL {
                    plan.extend([TRIAL, OFF_ZERO].map(|stage| (stage, sample(1))));
                }
                if effort.sparse {
                    let width = shards.min(MOST_SPARSE_SHARDS);
                    let rows = class_rows(model) / (shards / width) as f64;
                    stages.extend(fading(FIRST_SMOOTHING * rows));
                    stages.extend([ROUGH_CLIMB, Stage::Reseat { noise: 0.0 }]);
                    if width < shards {
                        stages.extend([TRIAL, OFF_ZERO]);
                        plan.extend(stages.drain(..).map(|stage| (stage, sample(width))));
                    }
                }
                start::from_random_rows(model, &mut random)
            }
        };
        stages.push(Stage::Climb { tolerance: effort.tolerance, most_passes: u32::MAX });
        plan.extend(stages.into_iter().map(|stage| (stage, model.all_shards())));
        let max_iterations = effort.max_iterations;
        Self { plan, parameters, ascent: None, random, iterations: 0, effort: 0.0, max_iterations }
    }

    /// Returns the outcome after the last step. Every step costs about one pass over all rows, so that
    /// the caller can tell how many it has time for.
    pub fn advance(&mut self, model: &Model, errands: &mut Errands) -> Option<Outcome> {
        let before = self.effort;
        while self.plan[0].1 != model.all_shards() && self.effort < before + 1.0 {
            self.pass(model, errands);
        }
        if self.effort > before { None } else { self.pass(model, errands) }
    }

    fn pass(&mut self, model: &Model, errands: &mut Errands) -> Option<Outcome> {
        // Under a low limit on iterations, keep half of them for the last climb.
        if self.plan.len() > 1 && self.iterations >= self.max_iterations / 2 {
            self.end_stage();
            return None;
        }
        let (stage, shards) = self.plan.front_mut().expect("a finished run is not advanced");
        let mut statistics = if let Stage::Reseat { noise } = stage {
            reseat(model, (&self.parameters, shards.clone()), *noise, &mut self.random)
        } else {
            let at = self.ascent.as_ref().map_or(&self.parameters, |ascent| &ascent.candidate);
            model.expect_or_ask(at, shards.clone(), errands)?
        };
        self.iterations += usize::from(*shards == model.all_shards());
        let share = shards.len() as f64 / model.all_shards().len() as f64;
        self.effort += share;
        match stage {
            Stage::Smoothed { average_rows } => {
                model.smooth(&mut statistics, &self.parameters, *average_rows);
                model.maximise(&statistics, &mut self.parameters);
            }
            Stage::Reseat { .. } => {
                self.parameters = start::estimate(model, statistics, &self.parameters, 1.0);
            }
            Stage::Climb { tolerance, most_passes } => {
                let least_gain = *tolerance * share * model.data.total_weight();
                let ascent = self
                    .ascent
                    .get_or_insert_with(|| Ascent::new(self.parameters.clone(), least_gain));
                let converged = ascent.advance(model, &statistics);
                *most_passes -= 1;
                if !converged && *most_passes > 0 && self.iterations < self.max_iterations {
                    return None;
                }
                if self.plan.len() == 1 {
                    let (parameters, log_lik) = self.ascent.take()?.finish();
                    let (collapse, iterations, effort) =
                        (model.collapse(&parameters), self.iterations, self.effort);
                    return Some(Outcome {
                        parameters,
                        log_lik,
                        iterations,
                        effort,
                        converged,
                        collapse,
                    });
                }
            }
        }
        self.end_stage();
        None
    }

    fn end_stage(&mut self) {
        if let Some(ascent) = self.ascent.take() {
            self.parameters = ascent.finish().0;
        }
        self.plan.pop_front();
    }
}

fn class_rows(model: &Model) -> f64 {
    model.data.total_weight() / model.layout.measurements[0].classes as f64
}

/// Whether a row's own answers raise its log-likelihood in its class by much. They do so by about the
/// parameters per row.
fn has_scarce_answers(model: &Model) -> bool {
    let per_row = model.free_parameters() as f64 / model.data.total_weight();
    model.data.plain_items().is_some() && per_row > SCARCE_ANSWERS
}

fn fading(first: f64) -> impl Iterator<Item = Stage> {
    std::iter::successors(Some(first), |rows| Some(rows * FADING))
        .take_while(|&rows| rows > LAST_SMOOTHING)
        .map(|average_rows| Stage::Smoothed { average_rows })
}
