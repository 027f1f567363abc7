//! The stages of one topic fit.

use super::batch::BatchFit;
use super::fixed_vocabulary::FixedVocabulary;
use super::online::{self, OnlineFit, Schedule};
use super::scouts::Scouts;
use super::{Bags, Corpus, Priors, Topics};
use crate::{errands::Errands, random::Random};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A batch fit has converged when a pass moves less than this share of the tokens.
const BATCH_TOLERANCE: f64 = 5e-4;
const BRIEF_TOLERANCE: f64 = 4e-3;
/// It settles within this many times the tolerance.
const SETTLING: f64 = 4.0;
const BATCH_PASSES: std::ops::RangeInclusive<usize> = 10..=2000;
/// Of a given number of passes, scouts may cost as many again as exceed this.
const PASSES_WITHOUT_SCOUTS: f64 = 40.0;
/// So few vector updates take no time that anyone would notice.
const FREE_WORK: f64 = 1e7;
const BRIEF_SCOUTING_PASSES: f64 = 72.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    pub topics: usize,
    pub priors: Priors,
    /// `None` goes on until convergence.
    pub passes: Option<usize>,
    /// Trades a little steadiness for speed, for studies of many fits.
    pub brief: bool,
    pub online: Option<Schedule>,
    /// A model for an online fit to go on from.
    pub earlier: Option<Topics>,
}

pub struct Fitted {
    pub topics: Topics,
    pub passes: usize,
    pub converged: bool,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Batch(BatchFit),
    /// An online fit starts from a batch fit to a sample, scaled up by this much.
    Sampling(Box<Fit>, f32),
    Online {
        fit: Box<OnlineFit<FixedVocabulary>>,
        passes: usize,
        last_log_lik: f64,
    },
    /// It is short, and begins again after a checkpoint. Serde needs a skipped variant to be last.
    #[serde(skip)]
    Scouting(Scouts, Arc<Bags>),
}

#[derive(Serialize, Deserialize)]
pub struct Fit {
    #[serde(with = "crate::saved::plain")]
    documents: Vec<u32>,
    plan: Plan,
    random: Random,
    stage: Stage,
}

impl Fit {
    pub fn new(
        corpus: &Corpus,
        mut documents: Vec<u32>,
        mut plan: Plan,
        mut random: Random,
    ) -> Self {
        let stage = match (plan.online, plan.earlier.take()) {
            (Some(schedule), Some(Topics { counts, mut alpha, eta })) => {
                if let Some(fixed) = plan.priors.alpha {
                    alpha.fill(fixed);
                }
                let model = FixedVocabulary::from_earlier(counts, eta, schedule.rule);
                Stage::online(OnlineFit::new(
                    model,
                    alpha,
                    false,
                    corpus,
                    std::mem::take(&mut documents),
                    schedule,
                ))
            }
            (Some(_), None) => Stage::sampling(corpus, &documents, &plan, &mut random),
            (None, _) => Stage::batch(corpus.bags(&documents), &plan, &mut random),
        };
        Self { documents, plan, random, stage }
    }

    /// The scouts or the passes that the current stage has finished.
    pub fn rounds(&self) -> usize {
        match &self.stage {
            Stage::Scouting(scouts, _) => scouts.finished(),
            Stage::Batch(fit) => fit.passes,
            Stage::Sampling(fit, _) => fit.rounds(),
            Stage::Online { passes, .. } => *passes,
        }
    }

    /// One small step. Returns the model after the last.
    pub fn advance(&mut self, corpus: &Corpus, errands: &mut Errands) -> Option<Fitted> {
        let Self { documents, plan, random, stage } = self;
        let is_last = |passes, converged, most| {
            plan.passes.map_or(converged || passes >= most, |wanted| passes >= wanted)
        };
        let fitted = |topics: Topics, passes, converged| Fitted {
            topics: topics.largest_first(),
            passes,
            converged,
        };
        match stage {
            Stage::Scouting(scouts, bags) => {
                let start = scouts.advance()?;
                *stage = Stage::Batch(BatchFit::new(
                    bags,
                    &bags.documents(),
                    plan.topics,
                    plan.priors,
                    &start,
                ));
                None
            }
            Stage::Batch(fit) => {
                let tolerance = if plan.brief { BRIEF_TOLERANCE } else { BATCH_TOLERANCE };
                let moved = fit.advance()?;
                let converged =
                    fit.is_settling && moved < tolerance && fit.passes >= *BATCH_PASSES.start();
                fit.is_settling |=
                    moved < SETTLING * tolerance || plan.passes == Some(fit.passes + 1);
                is_last(fit.passes, converged, *BATCH_PASSES.end())
                    .then(|| fitted(fit.topics(), fit.passes, converged))
            }
            Stage::Sampling(fit, scale) => {
                let (Topics { counts, alpha, eta }, schedule) =
                    (fit.advance(corpus, errands)?.topics, plan.online?);
                let model = FixedVocabulary::from_sample(&counts, *scale, eta, schedule.rule);
                let learns_alpha = plan.priors.alpha.is_none();
                *stage = Stage::online(OnlineFit::new(
                    model,
                    alpha,
                    learns_alpha,
                    corpus,
                    std::mem::take(documents),
                    schedule,
                ));
                None
            }
            Stage::Online { fit, passes, last_log_lik } => {
                let log_lik = fit.advance(corpus, random, errands)?;
                let converged =
                    log_lik - std::mem::replace(last_log_lik, log_lik) < online::TOLERANCE;
                *passes += 1;
                is_last(*passes, converged, online::MOST_PASSES).then(|| {
                    let (counts, alpha) = (fit.model.counts(), fit.method.alpha.clone());
                    fitted(Topics { counts, alpha, eta: fit.model.eta }, *passes, converged)
                })
            }
        }
    }
}

impl Stage {
    fn batch(bags: Bags, plan: &Plan, random: &mut Random) -> Self {
        let (bags, topics, priors) = (Arc::new(bags), plan.topics, plan.priors);
        match Scouts::new(&bags, topics, allowance(&bags, plan), random) {
            Some(scouts) => Self::Scouting(scouts, bags),
            None => {
                Self::Batch(BatchFit::at_random(&bags, &bags.documents(), topics, priors, random))
            }
        }
    }

    fn online(fit: OnlineFit<FixedVocabulary>) -> Self {
        Self::Online { fit: Box::new(fit), passes: 0, last_log_lik: f64::NEG_INFINITY }
    }

    /// A given number of passes asks for speed, so its start is smaller and shorter.
    fn sampling(corpus: &Corpus, documents: &[u32], plan: &Plan, random: &mut Random) -> Self {
        let size = if plan.passes.is_some() {
            1000.max(10 * plan.topics)
        } else {
            4000.max(40 * plan.topics)
        };
        let sample: Vec<u32> = documents.sample(random, size).copied().collect();
        let share = documents.len() as f64 / corpus.documents.len() as f64;
        let scale = (share * corpus.tokens / corpus.select(&sample).tokens()) as f32;
        let passes = plan.passes.map(|passes| (10 * passes).min(100));
        let plan = Plan { passes, brief: true, online: None, earlier: None, ..*plan };
        Self::Sampling(Box::new(Fit::new(corpus, sample, plan, random.clone())), scale)
    }
}

/// What scouting may cost, in passes over all the documents.
fn allowance(bags: &Bags, plan: &Plan) -> f64 {
    let free = FREE_WORK / (bags.counts.words.len() * plan.topics.div_ceil(8)) as f64;
    let unlimited = if plan.brief { BRIEF_SCOUTING_PASSES } else { f64::INFINITY };
    plan.passes.map_or(unlimited, |passes| passes as f64 - PASSES_WITHOUT_SCOUTS).max(free)
}
