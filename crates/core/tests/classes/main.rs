//! Checks the core against the definition of its models.

mod case;
mod density;

use case::{Case, Random, plain, tree, wide};
use latentkit_core::classes::*;
use latentkit_core::jobs::Jobs;
use latentkit_core::parallel::with_threads;
use proptest::{prelude::*, test_runner::RngSeed};
use rand::SeedableRng;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::sync::Arc;

fn fit(
    model: &Arc<Model>,
    origins: Vec<Origin>,
    effort: Effort,
    passes_per_step: usize,
) -> Vec<Outcome> {
    let runs = origins
        .into_iter()
        .zip(0..)
        .map(|(origin, stream)| run(model.clone(), origin, 1, stream, effort));
    let mut jobs = Jobs::new(runs);
    std::iter::repeat_with(|| jobs.step(passes_per_step)).flatten().next().unwrap()
}

const PRECISE: Effort = Effort { tolerance: 1e-13, max_iterations: 3000, sparse: false };

fn check_posteriors(case: &Case) -> Result<(), TestCaseError> {
    let model = case.model(&case.classes);
    let (log_lik, nodes) = classify(&model, &case.parameters);
    prop_assert!((log_lik - case.log_lik(&case.parameters)).abs() < 1e-7);
    let (given, effort) =
        (Origin::Given(case.parameters.clone()), Effort { max_iterations: 1, ..PRECISE });
    prop_assert!((fit(&model, vec![given], effort, 10)[0].log_lik - log_lik).abs() < 1e-7);
    let likeliest = likeliest_paths(&model, &case.parameters);
    for row in (0..likeliest[0].len()).filter(|&row| likeliest[0][row].is_some()) {
        let paths = case.paths(&case.parameters, row);
        let total: f64 = paths.iter().map(|path| path.1).sum();
        for (node, found) in nodes.iter().enumerate() {
            for class in 0..case.classes[node] {
                let z = found.of_class(class).nth(row).flatten().unwrap();
                let through = paths.iter().filter(|path| path.0[node] == class);
                prop_assert!((z - through.map(|path| path.1).sum::<f64>() / total).abs() < 1e-9);
            }
        }
        let chosen = Vec::from_iter(likeliest.iter().map(|node| usize::from(node[row].unwrap())));
        let joint = paths.iter().find(|path| path.0 == chosen).unwrap().1;
        prop_assert!(paths.iter().all(|path| path.1 <= joint * (1.0 + 1e-9)));
    }
    Ok(())
}

fn check_climb(model: &Arc<Model>) -> Result<(), TestCaseError> {
    let after = |max_iterations| {
        fit(model, vec![Origin::Random], Effort { max_iterations, ..PRECISE }, 1000).remove(0)
    };
    let path: Vec<Outcome> =
        (1..25).map(after).take_while(|outcome| outcome.collapse.is_none()).collect();
    prop_assert!(path.windows(2).all(|pair| pair[1].log_lik >= pair[0].log_lik - 1e-8));
    Ok(())
}

fn check_maximum(case: &Case, seed: u64) -> Result<(), TestCaseError> {
    let model = case.model(&case.classes);
    let outcome =
        fit(&model, vec![Origin::Given(case.parameters.clone())], PRECISE, 1000).remove(0);
    prop_assume!(outcome.collapse.is_none());
    // Separation has no maximum to converge to.
    prop_assert!(outcome.converged || !case.tree.bases.is_empty());
    // statrs loses digits at the boundary where a negative binomial is a Poisson.
    let mut kinds = case.tree.nodes.iter().flat_map(|node| &node.kinds);
    let noise =
        if kinds.any(|kind| matches!(kind, Kind::NegativeBinomial { .. })) { 0.2 } else { 1e-7 };
    prop_assert!((outcome.log_lik - case.log_lik(&outcome.parameters)).abs() < noise);
    let random = &mut Random::seed_from_u64(seed);
    for _ in 0..10 {
        let other = case.random_parameters(random).0;
        let nearby =
            Vec::from_iter(outcome.parameters.iter().zip(other).map(|(a, b)| a + 1e-4 * (b - a)));
        prop_assert!(classify(&model, &nearby).0 < outcome.log_lik + 1e-7);
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 96, failure_persistence: None, ..Default::default() })]

    #[test]
    fn likelihood_and_posteriors_follow_the_definition(
        seed: u64, families in prop_oneof![Just(1u8), 1..32u8], classes in 1..18usize, rows in 1..90usize,
    ) {
        check_posteriors(&plain(seed, families, classes, rows))?;
    }

    #[test]
    fn the_pass_through_a_tree_equals_enumeration(seed: u64, rows in 4..200usize) {
        check_posteriors(&tree(seed, rows))?;
    }

    #[test]
    fn more_iterations_never_lower_the_likelihood(seed: u64, families in 1..32u8, classes in 1..5usize) {
        check_climb(&plain(seed, families, 3, 120).model(&[classes]))?;
    }

    #[test]
    fn no_nearby_parameters_beat_a_converged_fit(seed: u64, families in 1..32u8) {
        check_maximum(&plain(seed, families, 2, 150), seed)?;
    }

    #[test]
    fn putting_classes_in_order_keeps_the_likelihood(seed: u64) {
        let case = tree(seed, 60);
        let ordered = in_order(&case.model(&case.classes), case.parameters.clone());
        prop_assert!((case.log_lik(&ordered) - case.log_lik(&case.parameters)).abs() < 1e-7);
    }

    #[test]
    fn chi_squared_tails_equal_those_of_statrs(df in prop_oneof![1..12u32, 1..3000u32], ratio in 0.01..6.0) {
        let statistic = ratio * f64::from(df);
        let expected = ChiSquared::new(df.into()).unwrap().sf(statistic);
        prop_assert!((inference::chi_squared_tail(statistic, df) - expected).abs() <= 1e-8 * expected + 1e-300);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, failure_persistence: None, ..Default::default() })]

    #[test]
    fn more_iterations_never_lower_a_trees_likelihood(seed: u64) {
        let case = tree(seed, 120);
        check_climb(&case.model(&case.classes))?;
    }

    #[test]
    fn many_items_mostly_missing_follow_the_definition(seed: u64) {
        let case = wide(seed, 60);
        check_posteriors(&case)?;
        check_maximum(&case, seed)?;
    }

    #[test]
    fn no_nearby_parameters_beat_a_converged_tree(seed: u64) {
        check_maximum(&tree(seed, 300), seed)?;
    }
}

/// Items in two sets are the same model, but take a whole E-step for each parameter.
#[test]
fn errors_of_items_equal_those_from_a_pass_per_parameter() {
    let errors = |case: &Case, parameters: &[f64]| {
        let request = inference::Request {
            parameters: parameters.to_vec(),
            clusters: None,
            links_only: false,
        };
        let job = inference::standard_errors(case.model(&case.classes), request, Vec::new());
        let errors = Jobs::new([job]).step(100_000).unwrap().remove(0);
        [errors.parameters, errors.margins].concat()
    };
    let mut compared = 0;
    for mut case in
        [wide(0, 1500), plain(1, 1, 3, 1500), plain(2, 1, 4, 1500), plain(11, 1, 6, 1500)]
    {
        let ([Kind::Categorical { levels }], [Values::Levels(columns)]) =
            (&case.tree.nodes[0].kinds[..], &case.observations.values[0][..])
        else {
            panic!("the case has only items")
        };
        let (mut levels, mut columns) = (levels.clone(), columns.clone());
        let origins = vec![Origin::Given(case.parameters.clone())];
        let fitted = fit(&case.model(&case.classes), origins, PRECISE, 1000).remove(0).parameters;
        let by_item = errors(&case, &fitted);
        let (more_levels, more_columns) = (levels.split_off(3), columns.split_off(3));
        case.tree.nodes[0].kinds =
            [levels, more_levels].map(|levels| Kind::Categorical { levels }).into();
        case.observations.values[0] = [columns, more_columns].map(Values::Levels).into();
        for (ours, theirs) in by_item.into_iter().zip(errors(&case, &fitted)) {
            assert_eq!(ours.is_nan(), theirs.is_nan());
            assert!(ours.is_nan() || (ours / theirs - 1.0).abs() < 1e-5, "{ours} {theirs}");
            compared += usize::from(!ours.is_nan());
        }
    }
    assert!(compared > 900, "{compared}");
}

#[test]
fn neither_threads_nor_pauses_change_a_digit() {
    let has_all = |seed: &u64| {
        let tree = tree(*seed, 10).tree;
        tree.nodes.len() == 3 && tree.groups() == 2 && !tree.bases.is_empty()
    };
    // Enough rows for several shards.
    for case in [plain(5, 0b11011, 3, 40_000), tree((0..).find(has_all).unwrap(), 20_000)] {
        let model = case.model(&case.classes);
        let effort = Effort { tolerance: 1e-7, max_iterations: 60, sparse: true };
        let run = |threads, passes| {
            let outcomes =
                with_threads(threads, || fit(&model, vec![Origin::Random; 3], effort, passes));
            Vec::from_iter(
                outcomes.into_iter().map(|outcome| (outcome.log_lik, outcome.parameters)),
            )
        };
        let alone = run(1, 1_000_000);
        assert_eq!(alone, run(2, 7));
        assert_eq!(alone, run(5, 1));
    }
}

#[test]
fn adjusted_rand_index_equals_a_count_of_pairs() {
    let (mut one, other) = (plain(1, 0b10, 3, 60), plain(2, 0b10, 4, 60));
    one.observations.weights = None;
    let (three, four) = (one.model(&[3]), one.model(&[4]));
    let (a, b) = (
        classify(&three, &one.parameters).1.remove(0),
        classify(&four, &other.parameters).1.remove(0),
    );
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
