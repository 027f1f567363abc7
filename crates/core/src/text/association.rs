/// How often two things occur together, each alone, and not at all.
#[derive(Clone, Copy, Debug)]
pub struct Table2x2 {
    pub o11: f64,
    pub o10: f64,
    pub o01: f64,
    pub o00: f64,
}

impl Table2x2 {
    fn observed(&self) -> [f64; 4] {
        [self.o11, self.o10, self.o01, self.o00]
    }

    fn expected(&self) -> [f64; 4] {
        let Self { o11, o10, o01, o00 } = *self;
        let (rows, columns) = ([o11 + o10, o01 + o00], [o11 + o01, o10 + o00]);
        [0, 1, 2, 3].map(|cell| rows[cell / 2] * columns[cell % 2] / (rows[0] + rows[1]))
    }

    /// Dunning's G².
    pub fn log_likelihood(&self) -> f64 {
        let cells = self.observed().into_iter().zip(self.expected()).filter(|&(o, _)| o > 0.0);
        (2.0 * cells.map(|(o, e)| o * libm::log(o / e)).sum::<f64>()).max(0.0)
    }

    /// G², made negative when the two occur together less than chance would have it.
    pub fn signed_log_likelihood(&self) -> f64 {
        self.log_likelihood().copysign(self.o11 * self.o00 - self.o10 * self.o01)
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
