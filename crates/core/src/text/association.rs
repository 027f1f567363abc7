/// How often two things occur together, each alone, and not at all.
#[derive(Clone, Copy, Debug)]
pub struct Table2x2 {
    pub o11: f64,
    pub o10: f64,
    pub o01: f64,
    pub o00: f64,
}

/// docs/collocations.md has the formulas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Observed,
    Expected,
    LogLikelihood,
    SimpleLogLikelihood,
    ChiSquared,
    ChiSquaredYates,
    Phi,
    TScore,
    ZScore,
    OeRatio,
    Pmi,
    Npmi,
    Dice,
    WeightedEuclidean,
    LogLikelihoodP,
    ChiSquaredP,
    ChiSquaredYatesP,
    FisherLog10P,
}

/// `o · ln(o / e)` from `o − e`, which keeps its digits where both are near a billion.
fn log_ratio_term(o: f64, e: f64, excess: f64) -> f64 {
    match o {
        0.0 => 0.0,
        _ if excess.abs() < 0.5 * e => o * libm::log1p(excess / e),
        _ => o * libm::log(o / e),
    }
}

impl Table2x2 {
    pub fn observed(&self) -> [f64; 4] {
        [self.o11, self.o10, self.o01, self.o00]
    }

    /// The totals of the two rows, and of the two columns.
    pub(super) fn margins(&self) -> [f64; 4] {
        let Self { o11, o10, o01, o00 } = *self;
        [o11 + o10, o01 + o00, o11 + o01, o10 + o00]
    }

    pub(super) fn total(&self) -> f64 {
        self.observed().iter().sum()
    }

    fn expected(&self) -> [f64; 4] {
        let (margins, total) = (self.margins(), self.total());
        [0, 1, 2, 3].map(|cell| margins[cell / 2] * margins[2 + cell % 2] / total)
    }

    /// `o11 − e11`. Every cell is this far from what is expected.
    pub fn excess(&self) -> f64 {
        (self.o11 * self.o00 - self.o10 * self.o01) / self.total()
    }

    pub fn smoothed(&self, by: f64) -> Self {
        let [o11, o10, o01, o00] = self.observed().map(|count| count + by);
        Self { o11, o10, o01, o00 }
    }

    /// Dunning's G².
    pub fn log_likelihood(&self) -> f64 {
        let (observed, expected, excess) = (self.observed(), self.expected(), self.excess());
        let signs = [1.0, -1.0, -1.0, 1.0];
        let terms =
            (0..4).map(|cell| log_ratio_term(observed[cell], expected[cell], signs[cell] * excess));
        (2.0 * terms.sum::<f64>()).max(0.0)
    }

    /// G², made negative when the two occur together less than chance would have it.
    pub fn signed_log_likelihood(&self) -> f64 {
        self.log_likelihood().copysign(self.o11 * self.o00 - self.o10 * self.o01)
    }

    /// Not finite where it is undefined. Fisher's test and the count itself are never smoothed.
    pub fn measure(&self, measure: Measure, smoothing: f64) -> f64 {
        let table = self.smoothed(smoothing);
        let (Self { o11, o10, o01, .. }, expected, excess) =
            (table, table.expected(), table.excess());
        let chi_squared = |gap: f64| expected.iter().map(|e| gap * gap / e).sum::<f64>();
        let tail = |statistic| libm::erfc((self.measure(statistic, smoothing) / 2.0).sqrt());
        match measure {
            Measure::Observed => self.o11,
            Measure::Expected => expected[0],
            Measure::LogLikelihood => table.log_likelihood(),
            Measure::SimpleLogLikelihood => {
                2.0 * (log_ratio_term(o11, expected[0], excess) - excess)
            }
            Measure::ChiSquared => chi_squared(excess),
            Measure::ChiSquaredYates => chi_squared((excess.abs() - 0.5).max(0.0)),
            Measure::Phi => excess * table.total() / table.margins().iter().product::<f64>().sqrt(),
            Measure::TScore => excess / o11.sqrt(),
            Measure::ZScore => excess / expected[0].sqrt(),
            Measure::OeRatio => o11 / expected[0],
            Measure::Pmi => libm::log2(o11 / expected[0]),
            Measure::Npmi => libm::log(o11 / expected[0]) / libm::log(table.total() / o11),
            Measure::Dice => 2.0 * o11 / (2.0 * o11 + o10 + o01),
            Measure::WeightedEuclidean => {
                let sums = table.observed().into_iter().zip(expected).map(|(o, e)| o + e);
                sums.filter(|&sum| sum > 0.0).map(|sum| excess * excess / sum).sum::<f64>().sqrt()
            }
            Measure::LogLikelihoodP => tail(Measure::LogLikelihood),
            Measure::ChiSquaredP => tail(Measure::ChiSquared),
            Measure::ChiSquaredYatesP => tail(Measure::ChiSquaredYates),
            Measure::FisherLog10P => super::fisher::log_p(self) / std::f64::consts::LN_10,
        }
    }

    /// Higher for a pair that the measure finds more remarkable, on either side of chance.
    pub fn strength(&self, measure: Measure, smoothing: f64) -> f64 {
        if measure == Measure::LogLikelihood {
            return self.smoothed(smoothing).log_likelihood();
        }
        let value = self.measure(measure, smoothing);
        match measure {
            Measure::Phi | Measure::TScore | Measure::ZScore | Measure::Pmi | Measure::Npmi => {
                value.abs()
            }
            Measure::OeRatio | Measure::Dice if self.excess() < 0.0 => -value,
            Measure::FisherLog10P => -value,
            _ => value,
        }
    }
}

/// From each group's count of every word, each word's signed G² for that group against the rest.
pub fn keywords(groups: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let words = groups.first().map_or(0, Vec::len);
    let word_totals: Vec<f64> =
        (0..words).map(|word| groups.iter().map(|group| group[word]).sum()).collect();
    let total: f64 = word_totals.iter().sum();
    let of_group = |group: &Vec<f64>| {
        let size: f64 = group.iter().sum();
        let score = |(&o11, word_total): (&f64, &f64)| {
            let (o10, o01) = (size - o11, word_total - o11);
            Table2x2 { o11, o10, o01, o00: (total - size - o01).max(0.0) }.signed_log_likelihood()
        };
        group.iter().zip(&word_totals).map(score).collect()
    };
    groups.iter().map(of_group).collect()
}
