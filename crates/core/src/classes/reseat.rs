//! Frees rows that hold themselves in a class.
//!
//! A row with a rare word gives that word a rate in its own class, while the rate elsewhere is zero.
//! EM can then never move the row, even if the likelihood would rise once the rates followed it.
//! Here each row is scored as if the rates did follow it. Many items, or many levels, hold a row in
//! the same way.

use super::family::FLOOR;
use super::measurement::{Densities, Measurement};
use super::model::{Model, Statistics};
use super::pass::LOWEST_EVIDENCE;
use crate::random::Random;
use crate::simd::{Grid, Scale, ln_in_place};
use rand::RngExt;
use rand_distr::Gumbel;
use std::f64::consts::E;
use std::ops::Range;

/// A row is left alone if its own class stays this far ahead of every other.
const SAFE_LEAD: f64 = 6.0;
/// A row is left alone if less than this much of its posterior would move.
const LEAST_MOVE: f64 = 0.15;
/// A row changes no rate if every class has this many times its own count.
const NEGLIGIBLE: f64 = 500.0;

/// The statistics after moving such rows. `noise` lets a row try a class that looks a little worse.
pub fn reseat(
    model: &Model,
    (parameters, shards): (&[f64], Range<usize>),
    noise: f64,
    random: &mut Random,
) -> Statistics {
    let statistics = model.expect(parameters, shards.clone());
    let telling =
        Vec::from_iter(model.data.measurements.iter().zip(&statistics.sums).map(telling_counts));
    // Scores must come from the rates that these totals give, or the ratios below would not cancel.
    let mut fitted = parameters.to_vec();
    model.maximise(&statistics, &mut fitted);
    let (current, fitted) = (model.densities(parameters), model.densities(&fitted));
    let has_only_items = model.data.plain_items().is_some();
    let gumbel = Gumbel::new(0.0, 1.0).expect("the scale is positive");
    let (mut powers, mut ratios) = (Vec::new(), Vec::new());
    model.expect_adjusted(parameters, shards, &mut |measurement, first, tile| {
        let Measurement { design, weights, .. } = &model.data.measurements[measurement];
        let (telling, totals, classes) =
            (&telling[measurement], &statistics.sums[measurement], tile.classes());
        let score = |Densities { tables, scale }: &Densities| {
            let mut scores = Grid::zeros(tile.rows(), classes);
            design.score(first, tile.rows(), tables, *scale, &mut scores);
            if *scale == Scale::Product {
                for row in 0..scores.rows() {
                    let densities = scores.row_mut(row);
                    densities.iter_mut().for_each(|value| *value = value.max(f64::MIN_POSITIVE));
                    ln_in_place(densities);
                }
            }
            scores
        };
        let mut scores = score(&fitted[measurement]);
        if !model.data.is_plain() {
            add_rest_of_tree(&mut scores, tile, &score(&current[measurement]));
        }
        for (at, &weight) in (0..tile.rows()).zip(&weights[first..]) {
            let (shares, scores) = (tile.row_mut(at), scores.row_mut(at));
            powers.clear();
            ratios.clear();
            let mut add = |feature: usize, count: f64, power: f64| {
                powers.push(power);
                let by_class = totals[feature * classes..].iter().zip(&*shares).zip(totals);
                ratios.extend(by_class.map(|((total, share), size)| {
                    tally_on_joining(total - share * count, weight * count)
                        / total.max(FLOOR * size)
                }));
            };
            if has_only_items {
                let mut answers = 0.0;
                design.answers(first + at, |feature| {
                    answers += 1.0;
                    add(feature, 1.0, 1.0);
                });
                // The size of the class divides the tally of each answer.
                add(0, 1.0, -answers);
            }
            design.sparse_row(first + at, |feature, count| {
                if weight * count > telling[feature] {
                    add(feature, count, count);
                }
            });
            if powers.is_empty() || weight == 0.0 {
                continue;
            }
            ln_in_place(&mut ratios);
            for (power, logs) in powers.iter().zip(ratios.chunks_exact(classes)) {
                scores.iter_mut().zip(logs).for_each(|(score, log)| *score += power * log);
            }
            if would_move(scores, shares, weight) {
                scores
                    .iter_mut()
                    .for_each(|score| *score += noise * random.sample::<f64, _>(gumbel));
                shares.fill(0.0);
                shares[super::classify::modal(scores)] = weight;
            }
        }
    })
}

/// For each feature, the count from which a row moves its rates. Only tallies have any.
fn telling_counts((measurement, totals): (&Measurement, &Vec<f64>)) -> Vec<f64> {
    let tallies = measurement.tallies();
    let least = |(&is_tally, totals): (&bool, &[f64])| {
        totals.iter().filter(|_| is_tally).fold(f64::INFINITY, |a, &b| b.min(a)) / NEGLIGIBLE
    };
    tallies.iter().zip(totals.chunks(totals.len() / tallies.len())).map(least).collect()
}

/// What the other nodes say of a row's class is its posterior without its own evidence.
fn add_rest_of_tree(scores: &mut Grid, posteriors: &Grid, evidence: &Grid) {
    for row in 0..scores.rows() {
        let best = evidence.row(row).iter().fold(f64::MIN, |a, &b| b.max(a));
        let known = posteriors.row(row).iter().zip(evidence.row(row));
        for (score, (posterior, own)) in scores.row_mut(row).iter_mut().zip(known) {
            *score +=
                libm::log(posterior.max(f64::MIN_POSITIVE)) - (own - best).max(LOWEST_EVIDENCE);
        }
    }
}

/// The geometric mean of a class's tally as it grows from `others` by `own`, to within 1%. Scoring
/// with it gives the change in the maximised likelihood.
fn tally_on_joining(others: f64, own: f64) -> f64 {
    let others = others.max(0.0);
    others + own * (1.0 / E + (0.5 - 1.0 / E) * others / (others + 0.3 * own))
}

fn would_move(scores: &[f64], shares: &[f64], weight: f64) -> bool {
    let best = scores.iter().fold(f64::MIN, |a, &b| b.max(a));
    let odds = |score: &f64| if *score < best - SAFE_LEAD { 0.0 } else { libm::exp(score - best) };
    let total: f64 = scores.iter().map(odds).sum();
    let gains =
        scores.iter().zip(shares).map(|(score, share)| odds(score) / total - share / weight);
    gains.map(|gain| gain.max(0.0)).sum::<f64>() >= LEAST_MOVE
}
