use latentkit_core::simd::TopicRows;
use latentkit_core::topics::{area_under_curve, best_matches};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

fn cosine(a: &TopicRows, i: usize, b: &TopicRows, j: usize) -> f64 {
    let dot = |x: &TopicRows, p: usize, y: &TopicRows, q: usize| -> f64 {
        x.rows().zip(y.rows()).map(|(x, y)| f64::from(x[p]) * f64::from(y[q])).sum()
    };
    dot(a, i, b, j) / (dot(a, i, a, i) * dot(b, j, b, j)).sqrt()
}

/// The highest total over all ways to pair the topics from `topic` on with those still free.
fn best_total(a: &TopicRows, b: &TopicRows, topic: usize, free: &[usize]) -> f64 {
    let with = |&partner: &usize| {
        let rest: Vec<usize> = free.iter().copied().filter(|&other| other != partner).collect();
        cosine(a, topic, b, partner) + best_total(a, b, topic + 1, &rest)
    };
    free.iter().map(with).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, failure_persistence: None, ..Default::default() })]

    #[test]
    fn matching_equals_trying_every_pairing(topics in 1..6usize, values in vec(0.001f32..1.0, 120)) {
        let [a, b] = [0, 60].map(|first| TopicRows::from_flat(&values[first..][..60], topics).map(|value| value.powi(4)));
        let matches = best_matches(&a, &b);
        let total: f64 = matches.iter().enumerate().map(|(topic, &(partner, _))| cosine(&a, topic, &b, partner)).sum();
        prop_assert!((total - best_total(&a, &b, 0, &Vec::from_iter(0..topics))).abs() < 1e-4);
        prop_assert!((total - matches.iter().map(|found| found.1).sum::<f64>()).abs() < 1e-4);
    }

    #[test]
    fn cross_products_equal_plain_sums(topics in 1..30usize, values in vec(-1f32..1.0, 3000)) {
        let rows = TopicRows::from_flat(&values, topics);
        for (i, products) in rows.cross_products(&rows).iter().enumerate() {
            for (j, product) in products.iter().enumerate() {
                prop_assert!((product - rows.rows().map(|row| f64::from(row[i] * row[j])).sum::<f64>()).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn auc_equals_a_count_of_pairs(cases in vec((0..6u8, any::<bool>()), 0..30)) {
        let of = |wanted: bool| cases.iter().filter(move |case| case.1 == wanted).map(|case| case.0);
        let wins: Vec<f64> = of(true).flat_map(|p| of(false).map(move |n| f64::from(p.cmp(&n) as i8 + 1) / 2.0)).collect();
        let expected = (!wins.is_empty()).then(|| wins.iter().sum::<f64>() / wins.len() as f64);
        prop_assert_eq!(area_under_curve(cases.iter().map(|&(score, is)| (score.into(), is))), expected);
    }
}
