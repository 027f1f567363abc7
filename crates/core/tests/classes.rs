//! Checks the core against the model's definition, evaluated directly with statrs.

use latentkit_core::classes::*;
use latentkit_core::jobs::Jobs;
use latentkit_core::parallel::with_threads;
use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use statrs::distribution::{Continuous, Discrete, NegativeBinomial, Normal, Poisson};
use statrs::function::factorial::ln_factorial;
use std::sync::Arc;

struct Case {
    classes: usize,
    parameters: Vec<f64>,
    indicators: Vec<Indicators>,
    weights: Vec<f64>,
}

fn all_kinds(random: &mut Random) -> Vec<Kind> {
    let items = random.random_range(1..12);
    vec![
        Kind::Categorical { levels: (0..items).map(|_| random.random_range(1..7)).collect() },
        Kind::Poisson { columns: 3 },
        Kind::NegativeBinomial { columns: 2 },
        Kind::Normal { columns: 2, equal_variances: random.random() },
        Kind::Text { words: 12, given_length: random.random() },
    ]
}

fn random_parameters(kinds: &[Kind], classes: usize, random: &mut Random) -> Vec<f64> {
    let mut rows = |count: usize, low: f64, high: f64| -> Vec<f64> {
        (0..count * classes).map(|_| random.random_range(low..high)).collect()
    };
    let by_class = |values: Vec<f64>| -> Vec<f64> {
        let total = |class: usize| values[class..].iter().step_by(classes).sum::<f64>();
        values.iter().enumerate().map(|(at, value)| value / total(at % classes)).collect()
    };
    let tied = |values: Vec<f64>| {
        values.chunks(classes).flat_map(|row| vec![row[0]; classes]).collect::<Vec<_>>()
    };
    let shares = rows(1, 0.5, 1.0);
    let mut parameters: Vec<f64> =
        shares.iter().map(|share| share / shares.iter().sum::<f64>()).collect();
    for kind in kinds {
        parameters.extend(match *kind {
            Kind::Categorical { ref levels } => {
                levels.iter().flat_map(|&count| by_class(rows(count, 0.01, 1.0))).collect()
            }
            Kind::Poisson { columns } => rows(columns, 0.05, 6.0),
            Kind::NegativeBinomial { columns } => {
                let dispersions = rows(columns, -7.0, 0.0).into_iter().map(f64::exp).collect();
                [rows(columns, 0.5, 30.0), tied(dispersions)].concat()
            }
            Kind::Normal { columns, .. } => {
                [rows(columns, 995.0, 1005.0), tied(rows(columns, 0.5, 3.0))].concat()
            }
            Kind::Text { words, given_length: true } => by_class(rows(words, 0.01, 1.0)),
            Kind::Text { words, .. } => rows(words, 0.01, 0.8),
        });
    }
    parameters
}

/// `families` picks kinds by its bits. A tenth of the answers are missing.
fn case(seed: u64, families: u8, classes: usize, rows: usize) -> Case {
    let random = &mut Random::seed_from_u64(seed);
    let chosen =
        all_kinds(random).into_iter().enumerate().filter(|(bit, _)| families >> bit & 1 == 1);
    let kinds: Vec<Kind> = chosen.map(|(_, kind)| kind).collect();
    let parameters = random_parameters(&kinds, classes, random);
    let mut values = simulate(&kinds, &parameters, rows, seed as u32, 0).1;
    for values in &mut values {
        let mut is_lost = || random.random_bool(0.1);
        match values {
            Values::Levels(columns) => columns
                .iter_mut()
                .flat_map(|c| &mut c[1..])
                .filter(|_| is_lost())
                .for_each(|v| *v = MISSING_LEVEL),
            Values::Numbers(columns) => columns
                .iter_mut()
                .flat_map(|c| &mut c[1..])
                .filter(|_| is_lost())
                .for_each(|v| *v = f64::NAN),
            Values::Words { counts, missing } => {
                (1..rows).for_each(|row| missing[row] = counts.row(row).len() == 0 && is_lost())
            }
        }
    }
    let indicators =
        kinds.into_iter().zip(values).map(|(kind, values)| Indicators { kind, values }).collect();
    Case {
        classes,
        parameters,
        indicators,
        weights: (0..rows).map(|_| random.random_range(0.5..2.0)).collect(),
    }
}

fn log_density(
    Indicators { kind, values }: &Indicators,
    row: usize,
    parameter: impl Fn(usize) -> f64,
) -> f64 {
    let poisson = |rate: f64, count: f64| Poisson::new(rate).unwrap().ln_pmf(count as u64);
    match (kind, values) {
        (Kind::Categorical { levels }, Values::Levels(columns)) => (0..levels.len())
            .filter(|&j| columns[j][row] != MISSING_LEVEL)
            .map(|j| parameter(levels[..j].iter().sum::<usize>() + columns[j][row] as usize).ln())
            .sum(),
        (_, Values::Numbers(columns)) => {
            let density = |(j, value): (usize, f64)| match kind {
                Kind::Poisson { .. } => poisson(parameter(j), value),
                Kind::Normal { .. } => {
                    Normal::new(parameter(j), parameter(columns.len() + j).sqrt())
                        .unwrap()
                        .ln_pdf(value)
                }
                _ => {
                    let size = 1.0 / parameter(columns.len() + j);
                    NegativeBinomial::new(size, size / (size + parameter(j)))
                        .unwrap()
                        .ln_pmf(value as u64)
                }
            };
            columns
                .iter()
                .map(|column| column[row])
                .enumerate()
                .filter(|cell| !cell.1.is_nan())
                .map(density)
                .sum()
        }
        (_, Values::Words { missing, .. }) if missing[row] => 0.0,
        (Kind::Text { given_length: true, .. }, Values::Words { counts, .. }) => {
            let terms = counts
                .row(row)
                .map(|(word, n)| f64::from(n) * parameter(word).ln() - ln_factorial(n.into()));
            terms.sum::<f64>() + ln_factorial(counts.row(row).map(|(_, n)| u64::from(n)).sum())
        }
        (Kind::Text { words, .. }, Values::Words { counts, .. }) => {
            let count =
                |word| counts.row(row).find(|entry| entry.0 == word).map_or(0, |entry| entry.1);
            (0..*words).map(|word| poisson(parameter(word), count(word).into())).sum()
        }
        _ => unreachable!(),
    }
}

impl Case {
    fn dataset(&self) -> Arc<Dataset> {
        Arc::new(Dataset::new(self.indicators.clone(), Some(&self.weights)))
    }

    fn joint(&self, parameters: &[f64], row: usize) -> Vec<f64> {
        let of_class = |class: usize| {
            let (mut first, mut log) = (1, parameters[class].ln());
            for set in &self.indicators {
                log += log_density(set, row, |at| parameters[(first + at) * self.classes + class]);
                first += set.kind.parameter_rows();
            }
            log.exp()
        };
        (0..self.classes).map(of_class).collect()
    }

    fn log_lik(&self, parameters: &[f64]) -> f64 {
        let of_row = |(row, weight): (usize, &f64)| {
            weight * self.joint(parameters, row).iter().sum::<f64>().ln()
        };
        self.weights.iter().enumerate().map(of_row).sum()
    }
}

fn fit(
    data: &Arc<Dataset>,
    origins: Vec<Origin>,
    effort: Effort,
    passes_per_step: usize,
) -> Vec<Outcome> {
    let runs = origins
        .into_iter()
        .zip(0..)
        .map(|(origin, stream)| run(data.clone(), origin, 1, stream, effort));
    let mut jobs = Jobs::new(runs);
    std::iter::repeat_with(|| jobs.step(passes_per_step)).flatten().next().unwrap()
}

const PRECISE: Effort = Effort { tolerance: 1e-13, max_iterations: 20_000, sparse: false };

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 96, failure_persistence: None, ..Default::default() })]

    #[test]
    fn likelihood_and_posteriors_follow_the_definition(
        seed: u64, families in prop_oneof![Just(1u8), 1..32u8], classes in 1..18usize, rows in 1..90usize,
    ) {
        let case = case(seed, families, classes, rows);
        let data = case.dataset();
        let found = classify(&data, &case.parameters);
        prop_assert!((found.log_lik - case.log_lik(&case.parameters)).abs() < 1e-7);
        for (row, posterior) in found.rows().enumerate() {
            let joint = case.joint(&case.parameters, row);
            for (z, density) in posterior.unwrap_or_default().iter().zip(&joint) {
                prop_assert!((z - density / joint.iter().sum::<f64>()).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn more_iterations_never_lower_the_likelihood(seed: u64, families in 1..32u8, classes in 1..5usize) {
        let data = case(seed, families, 3, 120).dataset();
        let after = |max_iterations| {
            let effort = Effort { max_iterations, ..PRECISE };
            fit(&data, vec![Origin::Random { classes }], effort, 1000).remove(0)
        };
        let path: Vec<Outcome> = (1..25).map(after).take_while(|outcome| outcome.collapse.is_none()).collect();
        prop_assert!(path.windows(2).all(|pair| pair[1].log_lik >= pair[0].log_lik - 1e-8));
    }

    #[test]
    fn no_nearby_parameters_beat_a_converged_fit(seed: u64, families in 1..32u8) {
        let case = case(seed, families, 2, 150);
        let outcome = fit(&case.dataset(), vec![Origin::Given(case.parameters.clone())], PRECISE, 1000).remove(0);
        prop_assume!(outcome.collapse.is_none());
        prop_assert!(outcome.converged);
        // statrs loses digits at the boundary where a negative binomial is a Poisson.
        let noise = if families & 4 == 0 { 1e-7 } else { 0.05 };
        prop_assert!((outcome.log_lik - case.log_lik(&outcome.parameters)).abs() < noise);
        let kinds: Vec<Kind> = case.indicators.iter().map(|set| set.kind.clone()).collect();
        let (data, random) = (case.dataset(), &mut Random::seed_from_u64(seed));
        for _ in 0..10 {
            let other = random_parameters(&kinds, 2, random);
            let nearby: Vec<f64> = outcome.parameters.iter().zip(other).map(|(a, b)| a + 1e-4 * (b - a)).collect();
            prop_assert!(classify(&data, &nearby).log_lik < outcome.log_lik + 1e-7);
        }
    }
}

#[test]
fn neither_threads_nor_pauses_change_a_digit() {
    // Enough rows for several shards.
    let data = case(5, 0b11011, 3, 40_000).dataset();
    let effort = Effort { tolerance: 1e-7, max_iterations: 60, sparse: true };
    let run = |threads, passes| {
        let outcomes = with_threads(threads, || {
            fit(&data, vec![Origin::Random { classes: 3 }; 3], effort, passes)
        });
        outcomes
            .into_iter()
            .map(|outcome| (outcome.log_lik, outcome.parameters))
            .collect::<Vec<_>>()
    };
    let alone = run(1, 1_000_000);
    assert_eq!(alone, run(2, 7));
    assert_eq!(alone, run(5, 1));
}

#[test]
fn adjusted_rand_index_equals_a_count_of_pairs() {
    let (one, other) = (case(1, 0b11, 3, 60), case(2, 0b10, 4, 60));
    let data = Dataset::new(one.indicators[1..].to_vec(), None);
    let poisson_rows = [&one.parameters[..3], &one.parameters[one.parameters.len() - 9..]].concat();
    let (a, b) = (classify(&data, &poisson_rows), classify(&data, &other.parameters));
    let labels: Vec<_> = a.modal_classes().flatten().zip(b.modal_classes().flatten()).collect();
    let mut pairs = [[0.0; 2]; 2];
    for (i, first) in labels.iter().enumerate() {
        labels[..i].iter().for_each(|second| {
            pairs[usize::from(first.0 == second.0)][usize::from(first.1 == second.1)] += 1.0
        });
    }
    let [[neither, only_b], [only_a, both]]: [[f64; 2]; 2] = pairs;
    let expected = 2.0 * (both * neither - only_a * only_b)
        / ((both + only_a) * (only_a + neither) + (both + only_b) * (only_b + neither));
    assert!(expected.abs() < 0.9);
    assert!((adjusted_rand_index(&a, &b) - expected).abs() < 1e-12);
}
