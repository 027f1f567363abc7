use super::model::Dataset;
use crate::parallel;
use crate::simd::{dot, ln_in_place};

/// The posteriors of a data set under some parameters.
pub struct Classification<'a> {
    data: &'a Dataset,
    classes: usize,
    /// One row per pattern, in one matrix per shard.
    shards: Vec<Vec<f64>>,
    pub log_lik: f64,
}

pub fn classify<'a>(data: &'a Dataset, parameters: &[f64]) -> Classification<'a> {
    let (densities, classes) = (data.densities(parameters), data.classes_of(parameters));
    let of_shard = |shard: usize| {
        let rows = data.patterns.shards[shard].clone();
        let mut posteriors = Vec::with_capacity(rows.len() * classes);
        let log_lik = data.visit_posteriors(&densities, rows, |first, tile| {
            for (row, &weight) in (0..tile.rows()).zip(&data.patterns.weights[first..]) {
                let share = |z: &f64| if weight > 0.0 { (z / weight).min(1.0) } else { 0.0 };
                posteriors.extend(tile.row(row).iter().map(share));
            }
        });
        (log_lik, posteriors)
    };
    let (log_liks, shards): (Vec<f64>, _) =
        parallel::map(data.all_shards().len(), of_shard).into_iter().unzip();
    Classification {
        data,
        classes,
        shards,
        log_lik: log_liks.iter().sum::<f64>() + data.constant(),
    }
}

/// The first of the most likely classes.
pub(super) fn modal(posterior: &[f64]) -> usize {
    (1..posterior.len())
        .fold(0, |best, class| if posterior[class] > posterior[best] { class } else { best })
}

impl Classification<'_> {
    fn weighted_patterns(&self) -> impl Iterator<Item = (&[f64], f64)> {
        let rows = self.shards.iter().flat_map(|shard| shard.chunks_exact(self.classes));
        rows.zip(self.data.patterns.weights.iter().copied())
    }

    /// The posterior of each input row, or `None` for a row that was left out.
    pub fn rows(&self) -> impl Iterator<Item = Option<&[f64]>> {
        let patterns = &self.data.patterns;
        patterns.of_row.iter().map(|&pattern| {
            let pattern = pattern? as usize;
            let shard = patterns.shards.partition_point(|shard| shard.end <= pattern);
            let start = (pattern - patterns.shards[shard].start) * self.classes;
            Some(&self.shards[shard][start..start + self.classes])
        })
    }

    pub fn modal_classes(&self) -> impl Iterator<Item = Option<usize>> {
        self.rows().map(|row| row.map(modal))
    }

    /// 1 when every row's class is certain, and 0 when the rows say nothing. Undefined for one class.
    pub fn relative_entropy(&self) -> Option<f64> {
        let mut logs = vec![0.0; self.classes];
        let negative_entropy = self.weighted_patterns().map(|(posterior, weight)| {
            logs.iter_mut().zip(posterior).for_each(|(log, z)| *log = z.max(f64::MIN_POSITIVE));
            ln_in_place(&mut logs);
            weight * dot(&logs, posterior)
        });
        let most = self.data.total_weight() * libm::log(self.classes as f64);
        (self.classes > 1).then(|| (1.0 + negative_entropy.sum::<f64>() / most).max(0.0))
    }

    /// For the rows assigned to each class, the sum of their posteriors.
    pub fn table(&self) -> Vec<Vec<f64>> {
        let mut table = vec![vec![0.0; self.classes]; self.classes];
        for (posterior, weight) in self.weighted_patterns() {
            table[modal(posterior)]
                .iter_mut()
                .zip(posterior)
                .for_each(|(sum, z)| *sum += weight * z);
        }
        table
    }

    /// Each class's sum of a value per input row.
    pub fn totals(&self, values: &[f64]) -> Vec<f64> {
        let mut totals = vec![0.0; self.classes];
        for (posterior, value) in self.rows().zip(values) {
            totals
                .iter_mut()
                .zip(posterior.unwrap_or_default())
                .for_each(|(sum, z)| *sum += value * z);
        }
        totals
    }
}

/// How well two solutions agree on which rows belong together (Hubert and Arabie 1985): 1 for the
/// same classes, 0 for chance.
pub fn adjusted_rand_index(a: &Classification, b: &Classification) -> f64 {
    let (mut in_both, mut in_a, mut in_b) =
        (vec![0.0; a.classes * b.classes], vec![0.0; a.classes], vec![0.0; b.classes]);
    for ((of_a, weight), (of_b, _)) in a.weighted_patterns().zip(b.weighted_patterns()) {
        let (row, column) = (modal(of_a), modal(of_b));
        in_both[row * b.classes + column] += weight;
        in_a[row] += weight;
        in_b[column] += weight;
    }
    let pairs = |sizes: &[f64]| sizes.iter().map(|n| n * (n - 1.0) / 2.0).sum::<f64>();
    let expected = pairs(&in_a) * pairs(&in_b) / pairs(&[a.data.total_weight()]);
    let room = (pairs(&in_a) + pairs(&in_b)) / 2.0 - expected;
    if room > 0.0 { (pairs(&in_both) - expected) / room } else { 1.0 }
}
